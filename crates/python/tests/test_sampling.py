"""Exact samples, against `matgraph eval`."""

from pathlib import Path

import matgraph
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from program import EXAMPLES, RESOLUTION, TERRAIN, evaluate

POINTS = np.random.default_rng(1).uniform(-2, 2, (50, 3))
FLAT = POINTS[:, :2]


def test_the_gallery_is_there() -> None:
    assert TERRAIN in EXAMPLES


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_the_gallery_has_the_same_bits(path: Path) -> None:
    graph = matgraph.load(path, resolution=RESOLUTION)
    points = POINTS[:, : graph.dimensions]
    assert graph.outputs
    for output, parts in graph.outputs.items():
        expected = evaluate(path, output, points)
        assert expected.shape == (len(points), parts)
        assert_array_equal(graph.sample(points, output=output), expected.squeeze(), strict=True)


def test_settings(plane: Path) -> None:
    graph = matgraph.load(plane)
    plain = graph.sample(FLAT, "albedo")
    graph.set_variant("fine")
    graph.set_parameters(paint="#ff8800")
    graph.seed, graph.time = 4_000_000_000, 1.5
    flags = ["--variant", "fine", "--set", "paint=#ff8800", "--seed", 4_000_000_000, "--time", 1.5]
    expected = evaluate(plane, "albedo", FLAT, *flags)
    assert_array_equal(graph.sample(FLAT, "albedo"), expected)
    assert (graph.parameters["size"], graph.variants, graph.time) == (9, ("fine",), 1.5)

    graph.add_node("unused", "value_noise")
    assert_array_equal(graph.sample(FLAT, "albedo"), expected)
    graph.set_variant(None)
    graph.seed, graph.time = 0, 0
    assert_array_equal(graph.sample(FLAT, "albedo"), plain)


@pytest.mark.parametrize("output", ["height", "albedo"])
def test_gradients(volume: Path, output: str) -> None:
    values, slopes = matgraph.load(volume).gradient(POINTS, output)
    assert slopes.shape == (*values.shape, 3)
    joined = np.column_stack([values, slopes.reshape(len(POINTS), -1)])
    assert_array_equal(joined, evaluate(volume, output, POINTS, "--gradient"))


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f4", ">f8", "g", "i1", "i8"])
def test_any_type_and_layout(plane: Path, dtype: str) -> None:
    graph, points = matgraph.load(plane), FLAT.astype(dtype)
    expected = evaluate(plane, "height", points)[:, 0]
    unaligned = np.frombuffer(b" " + points.tobytes(), dtype, offset=1).reshape(-1, 2)
    for same in (np.asfortranarray(points), points.repeat(2, 1)[:, ::2], unaligned):
        assert_array_equal(graph.sample(same, "height"), expected)
    assert_array_equal(graph.sample(points[::-1], "height"), expected[::-1])
    assert_array_equal(graph.sample(points.reshape(5, 10, 2), "height"), expected.reshape(5, 10))
    assert graph.sample(points[0], "height").shape == ()
    assert graph.sample(points[:0], "albedo").shape == (0, 3)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_many_points_near_and_far(plane: Path, dtype: str) -> None:
    points = np.tile(FLAT, (600, 1))
    points[20_000:] += 1e9 if dtype == "f8" else 1e4
    points = points.astype(dtype)
    heights = matgraph.load(plane).sample(points, "height")
    assert_array_equal(heights[::97], evaluate(plane, "height", points[::97])[:, 0])
    assert len(np.unique(heights[-50:])) == 50


def test_a_volume_has_x_last(volume: Path) -> None:
    graph = matgraph.load(volume)
    colors = graph.volume((5, 4, 3), "albedo", bounds=(0, 1, 2, 4, 4, 4), corners=True)
    points = np.indices((3, 4, 5))[::-1].reshape(3, -1).T + [0, 1, 2]
    assert_allclose(colors, evaluate(volume, "albedo", points).reshape(3, 4, 5, 3), atol=1e-5)


def test_a_large_grid_with_slopes(plane: Path) -> None:
    heights, slopes = matgraph.load(plane).grid((200, 100), "height", gradient=True)
    rows, columns = np.random.default_rng(2).integers((100, 200), size=(50, 2)).T
    points = np.column_stack([(columns + 0.5) / 200, (rows + 0.5) / 100])
    expected = evaluate(plane, "height", points, "--gradient")
    assert_allclose(heights[rows, columns], expected[:, 0], atol=1e-5)
    assert_allclose(slopes[rows, columns], expected[:, 1:], atol=1e-3)


def test_far_chunks_meet_and_are_bounded(plane: Path) -> None:
    graph, far = matgraph.load(plane), 80_000_000
    left, right = (graph.chunk((x, -1), 0.125, 16, "height") for x in (far, far + 1))
    assert_array_equal(left[:, -1], right[:, 0])
    top = [(far / 8 + column / 128, -0.125) for column in range(17)]
    assert_allclose(left[0], evaluate(plane, "height", top)[:, 0], atol=1e-4)
    floor, ceiling = graph.bounds((far / 8, -0.125, far / 8 + 0.125, 0), "height")
    assert floor <= left.min() and left.max() <= ceiling < floor + 0.9
