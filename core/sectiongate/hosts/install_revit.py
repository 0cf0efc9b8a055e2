"""Installs the pyRevit extension for the present user."""

from pathlib import Path

from platformdirs import user_config_path

from sectiongate.files import bundled
from sectiongate.hosts.bridge_copy import bridge_files
from sectiongate.hosts.installation import folder_files, place, remove

EXTENSION = "sectiongate.extension"


def install(to: Path | None) -> list[Path]:
    """`to` is a folder that pyRevit searches. One copy serves every version of Revit."""
    files = folder_files(bundled("revit_addin") / EXTENSION, "")
    place(_folder(to), files | {f"lib/{name}": content for name, content in bridge_files().items()})
    return [_folder(to)]


def uninstall(to: Path | None) -> list[Path]:
    return [_folder(to)] if remove(_folder(to)) else []


def _folder(to: Path | None) -> Path:
    return (to or user_config_path("pyRevit", appauthor=False, roaming=True) / "Extensions") / EXTENSION
