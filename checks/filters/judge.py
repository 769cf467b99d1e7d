"""Runs the program on pictures, and compares its bakes with SciPy's and Pillow's results.

Usage: judge.py PROGRAM
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

SIDE = 384

# What was compared, the greatest error, and the most that is allowed.
Verdict = tuple[str, float, float]


def bake(image: Path, domain: str, backend: str, node: dict[str, object], wire: str) -> np.ndarray:
    """The float `wire` at the image's size. The image is the node `photo`, and `node` is `it`."""
    width, height = ImageOps.exif_transpose(Image.open(image)).size
    wrap = "repeat" if domain == "tile" else "clamp"
    nodes = {"photo": {"type": "image", "file": image.name, "wrap": wrap}, "it": node}
    graph = {"matgraph": 2, "domain": domain, "nodes": nodes, "outputs": {"out": wire}}
    path = image.with_name("graph.json")
    path.write_text(json.dumps(graph))
    flags = f"--size {width}x{height} --format r32 --antialias off --backend {backend}".split()
    command = [sys.argv[1], "bake", path, "--out", image.parent, *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return np.fromfile(image.with_name("graph_out.r32"), "<f4").reshape(height, width)


def filters(folder: Path, domain: str, backend: str) -> Iterator[Verdict]:
    mode = "wrap" if domain == "tile" else "nearest"
    smooth = ndimage.gaussian_filter(np.random.default_rng(1).random((SIDE, SIDE)), 7, mode="wrap")
    levels = np.round(65535 * (smooth - smooth.min()) / np.ptp(smooth)).astype(np.uint16)
    image, picture = folder / "picture.png", levels / 65535
    Image.fromarray(levels).save(image)

    def ours(wire: str = "@it", **node: object) -> np.ndarray:
        return bake(image, domain, backend, node, wire)

    for radius in [1.5, 6, 40]:
        found = ours(type="blur", source="@photo.value", radius=radius / SIDE)
        expected = ndimage.gaussian_filter(picture, radius, mode=mode, truncate=6)
        yield f"blur by {radius}", np.abs(found - expected).max(), 0.001

    # SciPy's discs and outlines are of whole pixels, so errors are in pixels and may reach one.
    steepest = np.hypot(*np.gradient(picture)).max()
    for radius in [3, 12, -12]:
        disc = np.hypot(*np.mgrid[-12:13, -12:13]) <= abs(radius)
        extreme = ndimage.maximum_filter if radius > 0 else ndimage.minimum_filter
        found = ours(type="grow", source="@photo.value", radius=radius / SIDE)
        error = np.abs(found - extreme(picture, footprint=disc, mode=mode)).max() / steepest
        yield f"grow by {radius}", error, 1

    margin = SIDE if domain == "tile" else 0
    mask, middle = np.pad(picture > 0.5, margin, mode="wrap"), (slice(margin, margin + SIDE),) * 2
    inside, outside = (np.asarray(ndimage.distance_transform_edt(side)) for side in [mask, ~mask])
    expected = np.where(mask, 0.5 - inside, outside - 0.5)[middle]
    yield "distance", np.abs(SIDE * ours(type="distance", mask="@photo.value") - expected).max(), 1

    labels = np.zeros(mask.shape, np.int32)
    ndimage.label(mask, output=labels)
    areas = np.where(mask, np.bincount(labels.ravel())[labels], 0)[middle]
    # A region that reaches the rim of the nine tiles may be endless.
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]) if margin else []
    is_whole = ~np.isin(labels[middle], rim)
    found = SIDE**2 * ours("@it.area", type="islands", mask="@photo.value")
    yield "the areas of islands", np.abs(found - areas)[is_whole].max(), 0.1


def images(folder: Path) -> Iterator[Verdict]:
    noise = np.random.default_rng(2).integers(0, 256, (7, 9, 4), np.uint8)
    source = Image.fromarray(noise).resize((45, 31), Image.Resampling.BICUBIC)
    rgb, turned = source.convert("RGB"), Image.Exif()
    turned[0x0112] = 8
    # JPEG decoders may differ in how they round, and in how they enlarge chroma.
    for name, image, options, steps in [
        ("palette.png", source.quantize(16), {}, 0),
        ("bits.png", rgb.convert("1"), {}, 0),
        ("grey alpha.png", source.convert("LA"), {}, 0),
        ("keyed.png", rgb, {"transparency": rgb.getpixel((3, 3))}, 0),
        ("turned.png", rgb, {"exif": turned}, 0),
        ("TURNED.JPG", rgb, {"exif": turned, "subsampling": 0}, 4),
        ("progressive.jpeg", rgb, {"progressive": True, "subsampling": 0}, 4),
        ("grey.jpg", rgb.convert("L"), {}, 2),
        ("print.jpg", rgb.convert("CMYK"), {"subsampling": 0}, 4),
        ("packed.tga", source, {"compression": "tga_rle"}, 0),
        ("palette.tga", rgb.quantize(16), {}, 0),
        ("palette.bmp", rgb.quantize(16), {}, 0),
        ("lzw.tif", source, {"compression": "tiff_lzw"}, 0),
        ("turned.tif", rgb, {"exif": turned}, 0),
        ("lossy.webp", source, {}, 2),
    ]:
        image.save(folder / name, **options)
        shown = np.asarray(ImageOps.exif_transpose(Image.open(folder / name)).convert("RGBA"))
        wires = ["@photo.data.x", "@photo.data.y", "@photo.data.z", "@photo.alpha"]
        found = [bake(folder / name, "tile", "cpu", {"type": "time"}, wire) for wire in wires]
        yield name, np.abs(255 * np.dstack(found) - shown).max(), steps + 0.01


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        verdicts = [*images(Path(name))] + [
            (f"{what}, in a {domain} on the {backend}", error, limit)
            for domain in ["tile", "plane"]
            for backend in ["cpu", "gpu"]
            for what, error, limit in filters(Path(name), domain, backend)
        ]
    for what, error, limit in verdicts:
        print(f"{'ok' if error <= limit else 'FAILED'}: {what}: {error:.2g} of {limit}")
    sys.exit(not all(error <= limit for _, error, limit in verdicts))


if __name__ == "__main__":
    main()
