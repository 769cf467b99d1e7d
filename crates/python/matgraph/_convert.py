"""Python's values and NumPy's arrays, to the engine and back."""

import hashlib
import json
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Floats = NDArray[np.float32]


def _plain(value: object) -> object:
    if isinstance(value, np.floating):
        return float(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a {type(value).__name__} is not a number, a string or a list of those")


_encoder = json.JSONEncoder(default=_plain, allow_nan=False)


def to_json(values: dict[str, Any]) -> str:
    """The text of some named values."""
    try:
        return _encoder.encode(values)
    except ValueError:
        if len(values) > 1:
            for name, value in values.items():
                to_json({name: value})
        raise ValueError(f"`{next(iter(values))}` must hold only finite numbers") from None


def options(**given: object) -> str:
    """The text of a call's options, less those that are `None`."""
    return to_json({name: value for name, value in given.items() if value is not None})


def copied(values: dict[str, Any]) -> dict[str, Any]:
    """A deep copy that holds only what JSON can."""
    copy: dict[str, Any] = json.loads(to_json(values))
    return copy


def flat_points(points: ArrayLike, axes: int) -> tuple[NDArray[Any], tuple[int, ...]]:
    """Points end to end, in 32 bits if that loses nothing and else in 64, and their shape."""
    array = np.asarray(points)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"points must be real numbers, not {array.dtype}")
    if array.shape[-1:] != (axes,):
        raise ValueError(f"this graph's points must have the shape (…, {axes}), not {array.shape}")
    # A broadcast array can stand for far more points than could be copied.
    if array.size // axes * 4 > _native.MOST_RESULT_BYTES:
        raise ValueError(f"{array.size // axes} points are too many; ask for less at a time")
    dtype = np.float32 if np.can_cast(array.dtype, np.float32) else np.float64
    return np.require(array, dtype, ["C", "A", "E"]).reshape(-1), array.shape[:-1]


def shaped(values: NDArray[Any], shape: tuple[int, ...], channels: int) -> NDArray[Any]:
    """Samples in `shape`, with one more axis unless each is a single number."""
    return values.reshape(shape if channels == 1 else (*shape, channels))


def picture(values: NDArray[Any], size: dict[str, int]) -> NDArray[Any]:
    """Pixels in the size that the engine gave with them."""
    return shaped(values, (size["height"], size["width"]), size["channels"])


def with_gradient(
    values: Floats, shape: tuple[int, ...], channels: int, axes: int
) -> tuple[Floats, Floats]:
    """Views of the values and of the derivatives in samples that hold both."""
    parts, samples = channels // (1 + axes), values.reshape(*shape, channels)
    if parts == 1:
        return samples[..., 0], samples[..., 1:]
    return samples[..., :parts], samples[..., parts:].reshape(*shape, parts, axes)


def image_file(pixels: ArrayLike) -> tuple[str, bytes]:
    """A file that holds an array's pixels, with a name that stands for them."""
    array = np.asarray(pixels)
    given = array.shape
    array = array[..., None] if array.ndim == 2 else array
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4 or array.size == 0:
        raise ValueError(f"an image must be H×W, or H×W×C with C up to 4, not {given}")
    if array.dtype.kind in "fb":
        # Files of floats are RGB or RGBA.
        parts = {1: [0, 0, 0], 2: [0, 0, 0, 1]}.get(array.shape[2], list(range(array.shape[2])))
        dtype, extension = np.dtype("f4"), "tiff"
    elif array.dtype.kind == "u" and array.itemsize <= 2:
        parts, dtype, extension = list(range(array.shape[2])), np.dtype(f"u{array.itemsize}"), "png"
    else:
        raise TypeError(f"an image must be floats, booleans, uint8 or uint16, not {array.dtype}")
    height, width = array.shape[:2]
    if height * width * len(parts) * dtype.itemsize > _native.MOST_IMAGE_BYTES:
        raise ValueError(f"an image of {width}×{height} is over the limit on a file's size")
    data = array[..., parts].astype(dtype).tobytes()
    file = _native.encode(data, width, height, len(parts), dtype.itemsize)
    return f"{hashlib.sha256(file).hexdigest()[:16]}.{extension}", file
