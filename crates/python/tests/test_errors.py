"""Bad input raises, says where, and changes nothing."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matgraph
import numpy as np
import pytest
from matgraph import GraphError

VAST = np.broadcast_to(np.float32(0), (1 << 40, 2))

MISTAKES: list[tuple[Callable[[Any], object], type[Exception], str]] = [
    (lambda graph: graph.sample([[0, 0]]), ValueError, "height, albedo"),
    (lambda graph: graph.sample([[0, 0]], "hieght"), GraphError, "`height`"),
    (lambda graph: graph.sample([[0, 0, 0]], "height"), ValueError, r"\(1, 3\)"),
    (lambda graph: graph.sample(1, "height"), ValueError, "shape"),
    (lambda graph: graph.sample([["a", "b"]], "height"), TypeError, "real numbers"),
    (lambda graph: graph.sample([[0, 0], [np.nan, 0]], "height"), ValueError, "point 1"),
    (lambda graph: graph.sample(np.full((1, 2), np.inf, "f4"), "height"), ValueError, "point 0"),
    (lambda graph: graph.sample(VAST, "height"), ValueError, "too many"),
    (lambda graph: graph.grid(0, "height"), ValueError, "`size`"),
    (lambda graph: graph.grid((2, 2, 2), "height"), ValueError, "`size`"),
    (lambda graph: graph.grid(2**31 - 1, "albedo"), ValueError, "MiB"),
    (lambda graph: graph.grid(1, "height", corners=True), ValueError, "at least two"),
    (lambda graph: graph.grid(4, "height", bounds=(0, 0, 0, 1)), ValueError, "bounds"),
    (lambda graph: graph.grid(4, "height", bounds=(0, 0, np.nan, 1)), ValueError, "`bounds`"),
    (lambda graph: graph.volume(4, "height"), ValueError, "not a volume"),
    (lambda graph: graph.chunk((0, 0), -1, 4, "height"), ValueError, "`extent`"),
    (lambda graph: graph.bounds((1, 1, 0, 0), "height"), ValueError, "bounds"),
    (lambda graph: graph.image(10**30, "height"), ValueError, "16384"),
    (lambda graph: graph.image(4.5, "height"), ValueError, "whole"),
    (lambda graph: graph.image(4, "height", antialias=1000), ValueError, "64"),
    (lambda graph: graph.image(4, "height", slice=("y", 1)), ValueError, "volume"),
    (lambda graph: graph.bake(4, "blender"), ValueError, "gltf"),
    (lambda graph: graph.shader("glsl", prefix="a b"), ValueError, "prefix"),
    (lambda graph: graph.set_parameters(size=2, pant=1), ValueError, "`paint`"),
    (lambda graph: graph.set_parameters(size=[1, 2]), ValueError, "takes 1"),
    (lambda graph: graph.set_parameters(size=1e300), ValueError, "`size`"),
    (lambda graph: graph.set_parameters(size=object()), TypeError, "object"),
    (lambda graph: graph.set_variant("fin"), GraphError, "`fine`"),
    (lambda graph: setattr(graph, "seed", -1), ValueError, "`seed`"),
    (lambda graph: setattr(graph, "time", np.inf), ValueError, "`time`"),
    (lambda graph: graph.add_node("hills", "bricks"), ValueError, "already"),
    (lambda graph: graph.set_inputs("nothing", a=1), KeyError, "nothing"),
    (lambda graph: graph.add_image("a", np.zeros((2, 2, 5))), ValueError, "H×W"),
    (lambda graph: graph.add_image("a", np.zeros((2, 2), int)), TypeError, "uint8"),
    (lambda graph: graph.add_image("a", VAST), ValueError, "limit"),
    (lambda graph: matgraph.set_threads(0), ValueError, "threads"),
    (lambda graph: matgraph.load("missing.json"), FileNotFoundError, "missing.json"),
    (lambda graph: matgraph.loads(b"\xff\x00"), GraphError, "UTF-8"),
    (lambda graph: matgraph.loads("[" * 100_000), GraphError, "64"),
]


@pytest.mark.parametrize(("mistake", "kind", "words"), MISTAKES)
def test_a_mistake(
    plane: Path, mistake: Callable[[Any], object], kind: type[Exception], words: str
) -> None:
    graph = matgraph.load(plane)
    before = graph.grid(4, "albedo")
    with pytest.raises(kind, match=words):
        mistake(graph)
    assert (graph.grid(4, "albedo") == before).all()


def test_a_problem_has_its_place() -> None:
    text = '{ "matgraph": 2, "outputs": {},\n"nodes": { "a": { "type": "fractl" } } }'
    with pytest.raises(GraphError, match="line 2.*`fractal`") as caught:
        matgraph.loads(text)
    (problem,) = pickle.loads(pickle.dumps(caught.value)).problems
    assert (problem.line, problem.path) == (2, ("nodes", "a", "type"))


def test_a_built_graph_names_the_node_and_no_line() -> None:
    graph = matgraph.Graph()
    graph.set_outputs(albedo=graph.add_node("photo", "image", file="missing.png"))
    with pytest.raises(GraphError, match="missing.png") as caught:
        graph.check()
    assert [(each.node, each.line) for each in caught.value.problems] == [("photo", None)]
    graph.set_inputs("photo", file=None)
    assert ("warning", "photo") in [(each.severity, each.node) for each in graph.check()]
