"""The project: the contract's folder and all below it. The studio shows nothing else."""

import ast
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sectiongate.errors import GateError
from sectiongate.files import read_bytes

_MOST_FILES = 5000


class Folder(NamedTuple):
    root: Path  # resolved

    def file(self, relative: str) -> Path:
        path = self.root / relative.replace("\\", "/")
        if not self.holds(path):
            remedy = "Copy it into the contract's folder, or use `sectiongate check`, which has no such rule."
            raise GateError(relative, "this is outside the project, so the studio will not open it.", remedy)
        return path

    def holds(self, path: Path) -> bool:
        # The name is looked at first, since merely resolving a network path would contact its server.
        with suppress(OSError, ValueError, RuntimeError):
            return Path(os.path.normpath(path)).is_relative_to(self.root) and (
                path.resolve().is_relative_to(self.root)
            )
        return False

    def names(self, suffixes: tuple[str, ...]) -> list[str]:
        """As a contract would name them, nearest first."""
        paths = (path for path in islice(self._walk(), _MOST_FILES) if path.suffix.lower() in suffixes)
        return [
            path.relative_to(self.root).as_posix() for path in paths if self.holds(path) and path.is_file()
        ]

    def _walk(self) -> Iterator[Path]:
        for folder, inner, files in os.walk(self.root):
            inner[:] = sorted(name for name in inner if not _is_machinery(Path(folder, name)))
            # Excel's lock files start with ~$.
            yield from (Path(folder, name) for name in sorted(files) if not name.startswith((".", "~$")))

    def models(self) -> list[dict[str, str]]:
        """Each as its [geometry] table. Code is read, not run."""
        functions = (
            f"{name}:{each}" for name in self.names((".py",)) for each in _builders(self.root / name)
        )
        exports = (name for name in self.names((".json",)) if not name.endswith(".approvals.json"))
        return [
            *({"python": function} for function in functions),
            *({"snapshot": name} for name in exports),
            *({"dxf": name} for name in self.names((".dxf",))),
            {"host": "dynamo"},
            {"host": "revit"},
        ]


def _is_machinery(folder: Path) -> bool:
    return (
        folder.name.startswith((".", "__"))
        or folder.name == "node_modules"
        or any(os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "checked-geometry.json"))
    )


def _builders(file: Path) -> list[str]:
    """The functions that could be a model, since they take one argument."""
    try:
        body = ast.parse(read_bytes(file)).body
    except (GateError, SyntaxError, ValueError, RecursionError):
        return []
    names = [
        node.name
        for node in body
        if isinstance(node, ast.FunctionDef)
        and not node.name.startswith("_")
        and len(node.args.posonlyargs + node.args.args) - len(node.args.defaults) == 1
    ]
    return ["build"] if "build" in names else names
