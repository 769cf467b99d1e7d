"""What bakes and exports give."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Texture:
    """One map of a material."""

    levels: list[NDArray[Any]] = field(repr=False)
    """The picture and then any mipmaps, each H×W or H×W×C. Emission is `float16`, heights and
    your own outputs are `float32`, and the rest are `uint8`."""
    srgb: bool
    """Whether its red, green and blue are sRGB. All else is linear."""

    @property
    def pixels(self) -> NDArray[Any]:
        """The picture at its full size."""
        return self.levels[0]


@dataclass(frozen=True, eq=False)
class TextureSet:
    """A material's maps, packed as an engine wants them."""

    maps: dict[str, Texture]
    """By name, such as `albedo`, `orm` and `normal`."""
    opaque: bool
    """Whether the alpha is proven to be 1 everywhere."""
    cutout: bool
    """Whether the alpha is only ever 0 or 1."""


@dataclass(frozen=True)
class Shader:
    """A shader file."""

    text: str = field(repr=False)
    buffers: bytes | None = field(repr=False)
    """For a graph with images or filters, the PNG to save beside it as `NAME_buffers.png`."""
    notes: tuple[str, ...]
    """What its user should know, such as the settings that the texture has frozen."""
