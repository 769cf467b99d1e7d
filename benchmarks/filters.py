"""Times matgraph's filters beside OpenCV's, on one thread at 2048 x 2048.

Usage: filters.py PROGRAM [SEED], where PROGRAM is `compare`'s binary `filters`.
"""

import os
import subprocess
import sys
import timeit
from collections.abc import Callable

import cv2
import numpy as np

SIDE = 2048


def noise(random: np.random.Generator, cells: int) -> np.ndarray:
    """Smooth noise about 0.5, with so many cells across."""
    coarse = random.random((cells, cells), dtype=np.float32)
    return cv2.resize(coarse, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def row(label: str, radius: int, picture: np.ndarray, peer: Callable[[], object]) -> None:
    def ours(threads: int) -> float:
        command = [sys.argv[1], label.split(",")[0], str(radius), str(threads)]
        return float(subprocess.check_output(command, input=picture.tobytes()))

    theirs = 1e3 * min(timeit.repeat(peer, number=1, repeat=5))
    one, every = ours(1), ours(os.cpu_count() or 1)
    print(f"| {label} | {theirs:.1f} | {one:.1f} | {theirs / one:.2f}× | {every:.1f} |", flush=True)


def main() -> None:
    cv2.setNumThreads(1)
    random = np.random.default_rng(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    print(f"| filter | OpenCV {cv2.__version__}, ms | matgraph, ms | ratio | on all cores, ms |")
    print("|---|--:|--:|--:|--:|")
    picture, edge = noise(random, 200), cv2.BORDER_REPLICATE
    for size in [1, 2, 4, 8, 32, 128]:
        row(
            f"blur, σ = {size}",
            size,
            picture,
            lambda size=size: cv2.GaussianBlur(picture, (0, 0), size, borderType=edge),
        )
    for size in [2, 4, 16, 40]:
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * size + 1, 2 * size + 1))
        row(f"grow, radius {size}", size, picture, lambda disc=disc: cv2.dilate(picture, disc))
    for cells in [6, 40, 300]:
        picture = noise(random, cells)
        mask = (picture > 0.5).astype(np.uint8)
        # OpenCV measures on one side of the outline, so a signed distance takes two calls.
        row(
            f"distance, {cells} cells",
            0,
            picture,
            lambda sides=(mask, 1 - mask): [
                cv2.distanceTransform(side, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) for side in sides
            ],
        )
        row(
            f"islands, {cells} cells",
            0,
            picture,
            lambda mask=mask: cv2.connectedComponentsWithStats(mask, connectivity=4),
        )


if __name__ == "__main__":
    main()
