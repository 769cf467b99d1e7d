"""Graphs that are built, edited and saved in code."""

import copy
import pickle
import re
from pathlib import Path

import matgraph
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from program import RESOLUTION, evaluate, run

POINTS = np.random.default_rng(3).random((40, 2))


def test_the_manual() -> None:
    examples = re.findall(r"```python\n(.*?)```", Path("python.md").read_text(), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_a_built_graph_is_saved_in_canonical_form(tmp_path: Path) -> None:
    graph, path = matgraph.Graph(resolution=RESOLUTION), tmp_path / "built.matgraph.json"
    size = graph.add_parameter("size", np.float32(4), min=1)
    graph.set_outputs(height=graph.add_node("fine", "std.high_pass", source='@a "b"'), ao=0.5)
    graph.save(path)
    graph.add_node('a "b"', "value_noise", frequency=size, seed=np.int64(3))
    graph.set_inputs('a "b"', seed=None)
    graph.add_node("spare", "bricks")
    graph.remove_node("spare")
    graph.set_outputs(ao=None)
    graph.save(path)
    run("fmt", "--check", path)
    assert graph.to_dict()["nodes"]['a "b"'] == {"type": "value_noise", "frequency": "$size"}
    assert_array_equal(graph.sample(POINTS), evaluate(path, "height", POINTS)[:, 0])


@pytest.mark.parametrize("dtype", ["u1", "u2", ">u2", "f2", "f4", "f8", "?"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_an_array_as_an_image(dtype: str, channels: int) -> None:
    top = np.iinfo(dtype).max if "u" in dtype else 1
    values = np.random.default_rng(4).uniform(0.2, 1, (7, 5, channels)) * top
    pixels = (values > 0.5 if dtype == "?" else values.astype(dtype)).transpose(1, 0, 2)
    graph = matgraph.Graph()
    image = graph.add_image("image", pixels, filter="nearest")
    graph.set_outputs(first=f"{image}.value", alpha=f"{image}.alpha")
    assert_allclose(graph.grid((7, 5), "first"), pixels[..., 0] / top, atol=1e-6)
    alpha = pixels[..., -1] / top if channels % 2 == 0 else 1
    assert_allclose(graph.grid((7, 5), "alpha"), alpha, atol=1e-6)


def test_an_array_is_saved_inside(tmp_path: Path) -> None:
    graph, heights = matgraph.Graph(), np.arange(12.0).reshape(3, 4) * 100 - 300
    graph.set_outputs(height=graph.add_image("land", heights, filter="nearest") + ".value")
    graph.save(tmp_path / "land.json")
    centres = (np.indices((3, 4))[::-1].reshape(2, -1).T + 0.5) / [4, 3]
    assert_allclose(evaluate(tmp_path / "land.json", "height", centres)[:, 0], heights.ravel())


def test_named_files_follow_a_graph_that_moves(plane: Path, tmp_path: Path) -> None:
    Image.fromarray(np.eye(8, dtype="u1") * 255).save(tmp_path / "eye.png")
    nodes = {"eye": {"type": "image", "file": "eye.png"}, "word": {"type": "text"}}
    entries = {"matgraph": 2, "nodes": nodes, "outputs": {"eye": "@eye", "word": "@word"}}
    graph = matgraph.loads(entries, folder=tmp_path, resolution=RESOLUTION)
    graph.add_import("land", plane.name)
    graph.set_outputs(land=graph.add_node("land", "land") + ".height")
    (tmp_path / "other").mkdir()
    for path, is_packed in [(tmp_path / "here.json", False), (tmp_path / "other/there.json", True)]:
        graph.save(path)
        assert ('"files"' in path.read_text()) == is_packed
        for output in graph.outputs:
            expected = evaluate(path, output, POINTS).squeeze()
            assert_array_equal(graph.sample(POINTS, output), expected)

    given = matgraph.loads(entries, files={"eye.png": (tmp_path / "eye.png").read_bytes()})
    assert_array_equal(given.sample(POINTS, "eye"), graph.sample(POINTS, "eye"))


def test_copies_are_apart(plane: Path) -> None:
    graph = matgraph.load(plane)
    graph.set_parameters(size=5)
    graph.set_inputs("hills", octaves=2)
    expected = graph.sample(POINTS, "height")
    for other in (copy.copy(graph), pickle.loads(pickle.dumps(graph))):
        assert_array_equal(other.sample(POINTS, "height"), expected)
        other.set_parameters(size=6)
        other.set_inputs("hills", octaves=1)
    graph.add_node("unused", "bricks")
    assert_array_equal(graph.sample(POINTS, "height"), expected)
