"""A graph's file, as it is loaded, edited and saved."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._convert import copied, image_file, options, to_json
from ._problems import GraphError

Place = str | os.PathLike[str]


class Source:
    """The half of a `Graph` that holds its nodes. Values are written as in a graph file.

    An edit only changes the file's entries, so a graph can be built in any order. It is checked
    and compiled when it is next used.
    """

    def __init__(self, domain: str = "tile", **keys: Any) -> None:
        """A graph with no nodes. `keys` are any others of a graph file, such as `loop`."""
        entries = {"matgraph": _native.FORMAT, "domain": domain, "nodes": {}, "outputs": {}}
        self._entries: dict[str, Any] | None = copied({**entries, **keys})
        """Once the graph has been edited, these stand in for the text."""
        self._text = b""
        self._path = Path("graph.matgraph.json").absolute()
        self._files: dict[str, bytes] = {}
        self._resolution: int | None = None
        self._settings: dict[str, Any] = {}
        """All that has been set, to be set again after an edit."""
        self._compiled: _native.Document | None = None

    def __getstate__(self) -> dict[str, Any]:
        entries = None if self._entries is None else copied(self._entries)
        own = {"_entries": entries, "_files": dict(self._files)}
        return {**self.__dict__, **own, "_compiled": None}

    def _read(
        self,
        content: bytes | Mapping[str, Any],
        path: Path,
        files: Mapping[str, bytes],
        resolution: int | None,
    ) -> None:
        if isinstance(content, Mapping):
            self._entries = copied(dict(content))
        else:
            self._entries, self._text = None, content
        self._path, self._files, self._resolution = path.absolute(), dict(files), resolution
        self._engine()

    def _bytes(self) -> bytes:
        return self._text if self._entries is None else to_json(self._entries).encode()

    def _engine(self) -> _native.Document:
        compiled = self._compiled
        if compiled is None:
            chosen = options(resolution=self._resolution, generated=self._entries is not None)
            compiled = _native.Document(self._bytes(), self._path, self._files, chosen)
            self._compiled = compiled = compiled.changed(to_json(self._settings))
        return compiled

    def _describe(self) -> dict[str, Any]:
        description: dict[str, Any] = json.loads(self._engine().call("describe", "{}")[0])
        return description

    def _section(self, name: str) -> dict[str, Any]:
        """One of the file's sections, to be changed."""
        if self._entries is None:
            self._entries = self.to_dict()
        self._compiled = None
        section: dict[str, Any] = self._entries.setdefault(name, {})
        return section

    def add_node(self, name: str, kind: str, /, **inputs: Any) -> str:
        """Adds a node of a type, a group or an import. Gives `"@name"`, the wire from it."""
        nodes = self._section("nodes")
        if name in nodes:
            raise ValueError(f"there is already a node named `{name}`")
        nodes[name] = copied({"type": kind, **inputs})
        return f"@{name}"

    def add_image(self, name: str, pixels: ArrayLike, /, **inputs: Any) -> str:
        """Adds an `image` node that shows a copy of an H×W or H×W×C array, and gives its wire.

        As in a file, floats are linear, and the `color` of `uint8` or `uint16` is read as sRGB.
        """
        file, content = image_file(pixels)
        wire = self.add_node(name, "image", file=file, **inputs)
        self._files[file] = content
        return wire

    def add_parameter(self, name: str, default: Any, /, **details: Any) -> str:
        """Adds a parameter, with any `min`, `max` or `note`. Gives `"$name"`, its reference."""
        parameters = self._section("parameters")
        if name in parameters:
            raise ValueError(f"there is already a parameter named `{name}`")
        parameters[name] = copied({"default": default, **details})
        return f"${name}"

    def add_import(self, name: str, path: Place) -> None:
        """Makes a file's groups the types `name.GROUP`. Its path is from the graph's folder."""
        self._section("imports")[name] = os.fspath(path)

    def set_inputs(self, node: str, /, **inputs: Any) -> None:
        """Changes a node's inputs. `None` returns one to its default."""
        nodes = self._section("nodes")
        if node not in nodes:
            raise KeyError(f"there is no node named `{node}`")
        nodes[node] = _without_nones({**nodes[node], **copied(inputs)})

    def set_outputs(self, /, **outputs: Any) -> None:
        """Adds or changes outputs. `None` removes one."""
        section = self._section("outputs")
        changed = _without_nones({**section, **copied(outputs)})
        section.clear()
        section.update(changed)

    def remove_node(self, name: str) -> None:
        """Removes a node. Wires from it are errors until they are changed."""
        if self._section("nodes").pop(name, None) is None:
            raise KeyError(f"there is no node named `{name}`")

    def to_dict(self) -> dict[str, Any]:
        """A copy of the file's entries, which `matgraph.loads` takes back."""
        entries: dict[str, Any] = json.loads(self.to_json(pack=False))
        return entries

    def to_json(self, *, pack: bool | None = None) -> str:
        """The file's text, as `matgraph fmt` writes it. What has been set is not part of it.

        With `pack`, every file that the graph needs is inside. That is the default if any of them
        is only in memory. Otherwise a graph may be half built.
        """
        if bool(self._files) if pack is None else pack:
            return self._engine().packed()
        return _native.canonical(self._bytes())

    def save(self, path: Place, *, pack: bool | None = None) -> None:
        """Writes the graph's file. It is packed by default if its files would else not be found."""
        path = Path(path)
        if pack is None and path.resolve().parent != self._path.resolve().parent:
            pack = self._names_files() or None
        path.write_bytes(self.to_json(pack=pack).encode())

    def _names_files(self) -> bool:
        try:
            return bool(self._describe()["names_files"])
        except GraphError:
            # A half-built graph cannot be packed, but can still be saved.
            return False


def _without_nones(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
