"""Times fBm on one thread: from Python, from Rust, and by pyfastnoiselite.

Each figure is the best of some repeats, in the process's CPU time. The sides take turns, so that
a change in the machine's load falls on all alike. Rust fills one buffer again and again, while
both Python packages give a new array. Usage: compare.py IN_RUST
"""

import subprocess
import sys
import time
from collections.abc import Callable

import matgraph
import numpy as np
from pyfastnoiselite import pyfastnoiselite as peer  # type: ignore[import-not-found]

CELLS, OCTAVES = 8, 5
REPEATS, PEER_REPEATS = 30, 3
NOISES = {"gradient_noise": "NoiseType_Perlin", "simplex_noise": "NoiseType_OpenSimplex2"}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def compare(kind: str, layout: str, side: int) -> None:
    graph = matgraph.Graph("plane")
    source = graph.add_node("noise", kind, frequency=CELLS)
    graph.set_outputs(height=graph.add_node("layers", "fractal", source=source, octaves=OCTAVES))

    noise = peer.FastNoiseLite(1)
    noise.noise_type = getattr(peer.NoiseType, NOISES[kind])
    noise.fractal_type = peer.FractalType.FractalType_FBm
    noise.fractal_octaves, noise.frequency = OCTAVES, CELLS

    if layout == "grid":
        places = (np.indices((side, side))[::-1].reshape(2, -1).T + 0.5) / side
    else:
        places = np.outer(np.arange(side * side), [0.7548776662466927, 0.5698402909980532]) % 1
    points = np.ascontiguousarray(places, np.float32)
    planes = np.ascontiguousarray(points.T)

    def sample() -> object:
        return graph.grid(side) if layout == "grid" else graph.sample(points)

    python, rust, other = [], [], []
    command = [sys.argv[1], graph.to_json(), layout, str(side)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as run:
        assert run.stdin and run.stdout
        for repeat in range(REPEATS):
            python.append(seconds(sample))
            run.stdin.write(b"\n")
            rust.append(float(run.stdout.readline()))
            if repeat % (REPEATS // PEER_REPEATS) == 0:
                other.append(seconds(lambda: noise.gen_from_coords(planes)))
    ours, native, theirs = (side * side / min(times) / 1e6 for times in (python, rust, other))
    print(
        f"| {kind}, {layout} of {side}² | {ours:.0f} | {native:.0f} | {theirs:.1f} "
        f"| {ours / native:.2f} | {ours / theirs:.1f} |"
    )


def main() -> None:
    matgraph.set_threads(1)
    print(f"Millions of samples a second, of {OCTAVES} octaves\n")
    print("| case | Python | Rust | pyfastnoiselite | × Rust | × pyfastnoiselite |")
    print("|---|---|---|---|---|---|")
    for kind in NOISES:
        for layout, side in [("grid", 256), ("grid", 1024), ("grid", 2048), ("points", 1024)]:
            compare(kind, layout, side)


if __name__ == "__main__":
    main()
