import os
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "Document",
    "FORMAT",
    "MOST_FILE_BYTES",
    "MOST_IMAGE_BYTES",
    "MOST_RESULT_BYTES",
    "__version__",
    "canonical",
    "encode",
    "set_threads",
]

__version__: str
FORMAT: int
MOST_FILE_BYTES: int
MOST_IMAGE_BYTES: int
MOST_RESULT_BYTES: int

@final
class Document:
    def __new__(
        cls, text: bytes, path: os.PathLike[str], files: dict[str, bytes], options: str
    ) -> Document: ...
    @property
    def dimensions(self) -> int: ...
    def changed(self, options: str) -> Document: ...
    def packed(self) -> str: ...
    def call(self, name: str, options: str) -> tuple[str, list[NDArray[Any]]]: ...
    def sample(self, points: NDArray[Any], options: str) -> tuple[NDArray[np.float32], int]: ...
    def grid(self, options: str) -> tuple[NDArray[np.float32], list[int], int]: ...

def canonical(text: bytes) -> str: ...
def encode(pixels: bytes, width: int, height: int, channels: int, sample_bytes: int) -> bytes: ...
def set_threads(count: int | None) -> None:
    """Sets how many threads later calls use. `None` means one for each core."""
