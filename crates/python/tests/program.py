"""The `matgraph` program, which is the tests' reference."""

import os
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

EXAMPLES = sorted(Path("examples").glob("*.matgraph.json"))
TERRAIN = Path("examples/terrain.matgraph.json")
BRICKS = Path("examples/bricks.matgraph.json")

# Filters are slow at their usual resolution.
RESOLUTION = 64


def run(*arguments: object, given: str = "") -> str:
    command = [os.environ["MATGRAPH"], *map(str, arguments)]
    ended = subprocess.run(command, input=given, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def evaluate(path: Path, output: str, points: ArrayLike, *flags: object) -> NDArray[np.float32]:
    """A row of numbers for each point."""
    rows = np.asarray(points, np.float64)
    given = "".join(" ".join(map(repr, row)) + "\n" for row in rows.tolist())
    flags = ("--output", output, "--backend", "cpu", "--resolution", RESOLUTION, *flags)
    return np.array(run("eval", path, *flags, given=given).split(), "f4").reshape(len(rows), -1)
