"""The graph that is running: where it is saved, and which files make it up."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import clr

from sectiongate_bridge.errors import BridgeError
from sectiongate_dynamo.ports import text

clr.AddReference("DynamoServices")
from Dynamo.Events import ExecutionEvents  # noqa: E402


def graph_path() -> Path | None:
    session = ExecutionEvents.ActiveSession
    return Path(session.CurrentWorkspacePath) if session and session.CurrentWorkspacePath else None


def full_path(port: str, value: object) -> str:
    """A relative path starts at the graph's folder. Explorer's "Copy as path" adds the quotes."""
    path = Path(text(port, value).strip('"').replace("\\", "/"))
    if path.is_absolute():
        return str(path)
    graph = graph_path()
    if graph is None:
        raise BridgeError(f'"{port}" is the relative path {path}. Save the graph, or give the whole path.')
    return str(graph.parent / path)


def model_files() -> list[str]:
    """The saved graph, and the custom nodes beside it that it uses at any depth."""
    graph = graph_path()
    if graph is None:
        raise BridgeError("A result belongs to a graph's file, and this graph has none. Save the graph.")
    beside = {_content(path).get("Uuid"): path for path in sorted(graph.parent.glob("*.dyf"))}
    files = [graph]
    for path in files:
        files += [beside.pop(used) for used in _content(path).get("Dependencies", ()) if used in beside]
    return [str(path) for path in files]


def _content(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError):
        # An unrelated file must not stop the check. The core refuses a graph that it cannot read.
        return {}
