"""Procedural materials and noise from node graphs, sampled into NumPy arrays.

graph = matgraph.load("terrain.matgraph.json")
heights = graph.sample([[0.25, 0.75]], output="height")
albedo = graph.image(512, output="albedo")
"""

from ._graph import Graph, load, loads
from ._native import __version__, set_threads
from ._problems import GraphError, Problem
from ._results import Shader, Texture, TextureSet

__all__ = [
    "Graph",
    "GraphError",
    "Problem",
    "Shader",
    "Texture",
    "TextureSet",
    "__version__",
    "load",
    "loads",
    "set_threads",
]
