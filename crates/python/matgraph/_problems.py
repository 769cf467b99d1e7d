"""Errors and warnings about a graph."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Problem:
    """One thing wrong with a graph."""

    severity: Literal["error", "warning"]
    message: str
    """Its place, what is wrong, and how to put it right."""
    path: tuple[str, ...]
    """The keys that lead to it in the file, such as `nodes`, `hills`, `octaves`."""
    node: str | None
    line: int | None
    """From 1. A graph that was built or edited in code has no lines."""
    column: int | None

    def __str__(self) -> str:
        return self.message


class GraphError(ValueError):
    """A graph has errors, or lacks the output or variant that was asked for."""

    problems: tuple[Problem, ...]

    def __init__(self, message: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = tuple(problems)


def problems(entries: list[dict[str, Any]]) -> list[Problem]:
    """Reads the engine's list of them."""
    return [Problem(**{**entry, "path": tuple(entry["path"])}) for entry in entries]


def graph_error(text: str) -> GraphError:
    """What the engine raises, from its JSON."""
    error = json.loads(text)
    return GraphError(error["message"], problems(error["problems"]))
