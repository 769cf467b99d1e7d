"""A graph's settings, samples, pictures and exports."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, overload

from numpy.typing import ArrayLike, NDArray

from . import _native
from ._convert import Floats, copied, flat_points, options, picture, shaped, to_json, with_gradient
from ._problems import GraphError, Problem, problems
from ._results import Shader, Texture, TextureSet
from ._source import Place, Source

Size = int | Sequence[int]
Box = Sequence[float]
Antialias = Literal["auto", "off"] | int
Slice = tuple[Literal["x", "y", "z"], float]
Preset = Literal["gltf", "godot", "bevy", "unity", "unreal"]
Target = Literal[
    "wgsl", "glsl", "glsl-es", "hlsl", "msl", "gdshaderinc", "godot", "three", "shadertoy", "html"
]

_NOTEBOOK_SIZE = 256


class Graph(Source):
    """A material, with its present parameters, seed and time.

    Any number of threads can sample one. `copy.copy` gives one with settings of its own, and it
    can be pickled.
    """

    def __repr__(self) -> str:
        return f"<matgraph.Graph {self._path.name}>"

    @property
    def dimensions(self) -> int:
        """The numbers in a point: 2, or 3 in a volume."""
        return self._engine().dimensions

    @property
    def outputs(self) -> Mapping[str, int]:
        """Each output's number of parts."""
        return MappingProxyType(self._describe()["outputs"])

    @property
    def parameters(self) -> Mapping[str, Any]:
        """Each parameter's present value, a number or a list. Colours are linear."""
        return MappingProxyType(self._describe()["parameters"])

    @property
    def variants(self) -> tuple[str, ...]:
        """The names that `set_variant` takes."""
        return tuple(self._describe()["variants"])

    @property
    def seed(self) -> int:
        """Varies the whole graph."""
        return int(self._describe()["seed"])

    @seed.setter
    def seed(self, seed: int) -> None:
        self._set(seed=seed)

    @property
    def time(self) -> float:
        """In seconds."""
        return float(self._describe()["time"])

    @time.setter
    def time(self, seconds: float) -> None:
        self._set(time=seconds)

    def set_parameters(self, /, **values: ArrayLike) -> None:
        """Sets parameters to numbers, vectors or colours such as `"#ff8800"`, with no compile."""
        self._set(parameters={**self._settings.get("parameters", {}), **copied(values)})

    def set_variant(self, name: str | None) -> None:
        """Returns every parameter to its default, and then sets those of a variant, if any."""
        self._set(variant=name, parameters={})

    def _set(self, **changes: Any) -> None:
        self._compiled = self._engine().changed(to_json(changes))
        self._settings = {**self._settings, **changes}

    def _call(self, name: str, **given: object) -> tuple[Any, list[NDArray[Any]]]:
        value, arrays = self._engine().call(name, options(**given))
        return json.loads(value), arrays

    def check(self) -> list[Problem]:
        """Raises `GraphError` if the graph has errors, and otherwise gives its warnings."""
        return problems(self._call("warnings")[0])

    def sample(self, points: ArrayLike, output: str | None = None) -> Floats:
        """An output's exact values: N or N×C of them for N×2 points, or N×3 in a volume.

        N may be any number of axes. 64-bit points keep their precision far from the origin. A
        graph with one output needs no `output`.
        """
        flat, shape = flat_points(points, self.dimensions)
        values, channels = self._engine().sample(flat, options(output=output))
        return shaped(values, shape, channels)

    def gradient(self, points: ArrayLike, output: str | None = None) -> tuple[Floats, Floats]:
        """The values that `sample` gives, and their derivatives, with one more axis for x, y, z."""
        axes = self.dimensions
        flat, shape = flat_points(points, axes)
        values, channels = self._engine().sample(flat, options(output=output, gradient=True))
        return with_gradient(values, shape, channels, axes)

    @overload
    def grid(
        self,
        size: Size,
        output: str | None = None,
        *,
        bounds: Box | None = None,
        corners: bool = False,
        gradient: Literal[False] = False,
    ) -> Floats: ...

    @overload
    def grid(
        self,
        size: Size,
        output: str | None = None,
        *,
        bounds: Box | None = None,
        corners: bool = False,
        gradient: Literal[True],
    ) -> tuple[Floats, Floats]: ...

    def grid(
        self,
        size: Size,
        output: str | None = None,
        *,
        bounds: Box | None = None,
        corners: bool = False,
        gradient: bool = False,
    ) -> Floats | tuple[Floats, Floats]:
        """Exact samples at the centres of cells, as H×W or D×H×W. It is the fastest way.

        `size` is one number or (W, H) or (W, H, D). `bounds` is the lowest corner and then the
        highest, by default of the unit square or cube. With `corners`, the first and last samples
        lie on them.
        """
        return self._grid(gradient, output=output, size=size, bounds=bounds, corners=corners)

    def volume(
        self,
        size: Size,
        output: str | None = None,
        *,
        bounds: Box | None = None,
        corners: bool = False,
    ) -> Floats:
        """The `grid` of a graph that must be a volume: D×H×W or D×H×W×C."""
        if self.dimensions != 3:
            raise ValueError(f"this graph's domain is `{self._describe()['domain']}`, not a volume")
        return self.grid(size, output, bounds=bounds, corners=corners)

    @overload
    def chunk(
        self,
        index: Sequence[int],
        extent: float,
        cells: int,
        output: str | None = None,
        *,
        gradient: Literal[False] = False,
    ) -> Floats: ...

    @overload
    def chunk(
        self,
        index: Sequence[int],
        extent: float,
        cells: int,
        output: str | None = None,
        *,
        gradient: Literal[True],
    ) -> tuple[Floats, Floats]: ...

    def chunk(
        self,
        index: Sequence[int],
        extent: float,
        cells: int,
        output: str | None = None,
        *,
        gradient: bool = False,
    ) -> Floats | tuple[Floats, Floats]:
        """The `cells` + 1 vertices along each axis of a chunk that is `extent` wide, as a `grid`.

        Chunk (0, 0) starts at the origin, and neighbours have the same bits where they meet.
        """
        return self._grid(gradient, output=output, chunk=index, extent=extent, cells=cells)

    def _grid(self, gradient: bool, **given: object) -> Floats | tuple[Floats, Floats]:
        axes = self.dimensions
        values, size, channels = self._engine().grid(options(gradient=gradient, **given))
        shape = tuple(size[-axes:])
        if gradient:
            return with_gradient(values, shape, channels, axes)
        return shaped(values, shape, channels)

    def bounds(self, box: Box, output: str | None = None) -> tuple[Floats, Floats]:
        """A floor and a ceiling that no sample in a box leaves. The box is as for `grid`."""
        ends = self._call("bounds", bounds=box, output=output)[1][0]
        return shaped(ends[0::2], (), ends.size // 2), shaped(ends[1::2], (), ends.size // 2)

    def image(
        self,
        size: Size,
        output: str | None = None,
        *,
        bounds: Box | None = None,
        antialias: Antialias = "auto",
        corners: bool = False,
        slice: Slice | None = None,
    ) -> Floats:
        """An output's picture as `matgraph bake` filters it: linear floats, H×W or H×W×C.

        `size` is one number or (W, H), and `bounds` is (x0, y0, x1, y1). A volume is shown at
        z = 0, or at a `slice` such as `("y", 3)`.
        """
        view = {"bounds": bounds, "antialias": antialias, "corners": corners, "slice": slice}
        shape, arrays = self._call("image", size=size, output=output, **view)
        return picture(arrays[0], shape)

    def bake(
        self,
        size: Size,
        preset: Preset = "gltf",
        *,
        mipmaps: bool = False,
        bounds: Box | None = None,
        antialias: Antialias = "auto",
        slice: Slice | None = None,
    ) -> TextureSet:
        """An engine's textures, as `matgraph bake --preset` packs them."""
        view = {"bounds": bounds, "antialias": antialias, "slice": slice}
        baked, arrays = self._call("bake", size=size, preset=preset, mipmaps=mipmaps, **view)
        texels, maps = iter(arrays), {}
        for each in baked["maps"]:
            levels = [picture(next(texels).view(each["type"]), level) for level in each["levels"]]
            maps[each["name"]] = Texture(levels, each["srgb"])
        return TextureSet(maps, baked["opaque"], baked["cutout"])

    def shader(
        self,
        target: Target,
        *,
        prefix: str | None = None,
        outputs: Sequence[str] | None = None,
        origin: Sequence[float] | None = None,
    ) -> Shader:
        """What `matgraph shader` writes, with the present settings as its defaults."""
        chosen = {"prefix": prefix, "outputs": outputs, "origin": origin}
        shader, arrays = self._call("shader", target=target, **chosen)
        return Shader(shader["text"], arrays[0].tobytes() if arrays else None, (*shader["notes"],))

    def _repr_png_(self) -> bytes | None:
        """The picture that a notebook shows. A half-built graph has none."""
        try:
            size, arrays = self._call("preview", size=_NOTEBOOK_SIZE)
        except GraphError:
            return None
        return _native.encode(
            arrays[0].tobytes(), size["width"], size["height"], size["channels"], 1
        )


def load(path: Place, *, resolution: int | None = None) -> Graph:
    """Reads a graph file, with its imports and images. `resolution` is that of filters' buffers."""
    graph = Graph()
    with open(path, "rb") as file:
        graph._read(file.read(_native.MOST_FILE_BYTES + 1), Path(path), {}, resolution)
    return graph


def loads(
    source: str | bytes | Mapping[str, Any],
    *,
    folder: Place = ".",
    files: Mapping[str, bytes] | None = None,
    resolution: int | None = None,
) -> Graph:
    """Reads a graph from its text or its entries. What it names is in `files`, or else `folder`."""
    graph = Graph()
    content = source.encode() if isinstance(source, str) else source
    graph._read(content, Path(folder, graph._path.name), files or {}, resolution)
    return graph
