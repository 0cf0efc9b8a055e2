"""Which files a model is made of, and their hashes."""

import ast
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError
from sectiongate.files import explained, hash_bytes, hash_text, hash_value, read_bytes

# What Dynamo rewrites when a graph is only looked at or run.
_GRAPH_STATE = {"View", "Bindings", "Thumbnail", "Outputs"}
_NODE_STATE = {"HintPath", "WatchWidth", "WatchHeight"}


def model_hashes(gate: Gate, paths: Iterable[Path]) -> dict[str, str]:
    """By path from the contract's folder, with /."""
    return dict(sorted((relative_name(gate, path), hash_model_file(path)) for path in set(paths)))


def relative_name(gate: Gate, path: Path) -> str:
    try:
        return Path(os.path.relpath(path, gate.path.parent)).as_posix()
    except ValueError:  # on another Windows drive
        return path.as_posix()


def hash_model_file(path: Path) -> str:
    """Ignores a text file's line ends, and the node positions and view state of a Dynamo graph."""
    with explained(path, "read"), path.open("rb") as file:
        if b"\0" in file.read(8000):  # git's own test for a binary file, which may be a very large model
            file.seek(0)
            return hashlib.file_digest(file, "sha256").hexdigest()
    content = read_bytes(path)
    if path.suffix.lower() in (".dyn", ".dyf"):
        # Graphs from before Dynamo 2 are XML, and are hashed whole.
        with suppress(ValueError, TypeError, AttributeError, RecursionError):
            return _hash_graph(json.loads(content))
    return hash_text(content)


def _hash_graph(graph: dict[str, Any]) -> str:
    view = graph.get("View", {})
    logic = {key: value for key, value in graph.items() if key not in _GRAPH_STATE}
    for key, state in (("Nodes", _NODE_STATE), ("Connectors", {"IsHidden"})):
        logic[key] = sorted(
            hash_value({field: value for field, value in item.items() if field not in state})
            for item in graph.get(key, ())
        )
    # Two things are kept among the view state, and yet change the geometry.
    logic["frozen"] = sorted(node.get("Id") for node in view.get("NodeViews", ()) if node.get("Excluded"))
    logic["scale"] = view.get("Dynamo", {}).get("ScaleFactor", 1.0)
    return hash_bytes(json.dumps(logic, sort_keys=True).encode())


def declared_files(gate: Gate) -> list[Path]:
    """Those that `files` under [geometry] names."""
    found = []
    for pattern in gate.contract.geometry.files:
        whole = gate.file(pattern)
        matches = [whole] if whole.is_file() else list(_matching(whole))
        if not matches:
            raise GateError(
                gate.place("geometry.files"), f'no file matches "{pattern}".', "Check the name and folder."
            )
        found += matches
    return found


def _matching(pattern: Path) -> Iterator[Path]:
    folder = next(parent for parent in pattern.parents if parent.is_dir())
    with suppress(ValueError):
        matches = folder.glob(pattern.relative_to(folder).as_posix())
        yield from (path for path in matches if path.is_file() and "__pycache__" not in path.parts)


def imported_files(script: Path) -> list[Path]:
    """The script, and every file in its folder that it imports, directly or not. Nothing is run."""
    found = [script]
    for path in found:
        with suppress(SyntaxError, ValueError, RecursionError):
            for node in ast.walk(ast.parse(read_bytes(path))):
                for module in _modules_of(node, path, script.parent):
                    candidates = (module.with_name(f"{module.name}.py"), module / "__init__.py")
                    found += [file for file in candidates if file.is_file() and file not in found]
    return found


def _modules_of(node: ast.AST, path: Path, root: Path) -> Iterator[Path]:
    if isinstance(node, ast.Import):
        names = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        names = [f"{node.module or ''}.{alias.name}".strip(".*") for alias in node.names]
        root = path.parents[min(node.level, len(path.parents)) - 1] if node.level else root
    else:
        return
    for name in filter(None, names):
        steps = name.split(".")
        yield from (root.joinpath(*steps[:depth]) for depth in range(1, len(steps) + 1))
