"""Finds this user's Dynamos, and puts the package into each."""

import os
import re
from pathlib import Path

from sectiongate.errors import GateError
from sectiongate.hosts.dynamo_package import package_files
from sectiongate.hosts.graph_writer import PACKAGE, Engine
from sectiongate.hosts.installation import place, remove

_OLDEST = (2, 16)  # Revit 2023.1, the first with Python 3.9
_FIRST_WITH_PYTHONNET3 = (4, 0)  # Revit 2027 names its folder 27.0


def install(to: Path | None, engine: Engine | None = None) -> dict[Path, Engine]:
    """Installs or upgrades in the packages folder `to`, or for each Dynamo that is found."""
    if not (folders := _package_folders(to)):
        raise GateError(
            "install dynamo",
            "found no Dynamo 2.16 (Revit 2023.1) or later for this user.",
            "Open Dynamo once and try again, or name its packages folder with --to.",
        )
    engines = {folder: engine or _engine(folder) for folder in folders}
    for folder, chosen in engines.items():
        place(folder, package_files(folder, chosen))
    return engines


def uninstall(to: Path | None) -> list[Path]:
    return [folder for folder in _package_folders(to) if remove(folder)]


def _package_folders(to: Path | None) -> list[Path]:
    if to is not None:
        return [to.resolve() / PACKAGE]
    if not (roaming := os.environ.get("APPDATA")):
        return []
    return [
        folder / "packages" / PACKAGE
        for product in ("Dynamo Revit", "Dynamo Core")
        for folder in sorted(Path(roaming, "Dynamo", product).glob("*/"))
        if _version(folder) >= _OLDEST
    ]


def _version(folder: Path) -> tuple[int, ...]:
    return tuple(map(int, folder.name.split("."))) if re.fullmatch(r"\d+\.\d+", folder.name) else ()


def _engine(package: Path) -> Engine:
    # Where the path gives no version CPython3 is the safer guess, since Dynamo 4 migrates it on opening.
    return "PythonNet3" if _version(package.parent.parent) >= _FIRST_WITH_PYTHONNET3 else "CPython3"
