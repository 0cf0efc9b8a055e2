"""Writes and removes an adapter's folder without losing a file that someone else wrote or changed."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from sectiongate.files import explained, hash_bytes, read_bytes, write_atomically

MANIFEST = "sectiongate-files.json"


def folder_files(folder: Path, prefix: str) -> dict[str, bytes]:
    """Every file that ships in `folder`, by its path under `prefix`."""
    return {
        Path(prefix, path.relative_to(folder)).as_posix(): read_bytes(path)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }


def place(folder: Path, files: Mapping[str, bytes]) -> None:
    """Installs or upgrades. A file in the way that is not as it was installed becomes a .bak beside it."""
    hashes = {name: hash_bytes(content) for name, content in files.items()}
    _clear(folder, hashes)
    # The list goes first, so that an interrupted installation can still be removed.
    write_atomically(folder / MANIFEST, msgspec.json.encode(hashes))
    for name, content in files.items():
        write_atomically(folder / name, content)


def remove(folder: Path) -> bool:
    """Says whether anything was installed there. The folder stays if it holds the user's own files."""
    if not (folder / MANIFEST).is_file():
        return False
    _clear(folder, {})
    with explained(folder, "write"):
        (folder / MANIFEST).unlink()
    _remove_empty(folder)
    return True


def _clear(folder: Path, coming: Mapping[str, str]) -> None:
    installed: dict[str, str] = {}
    with suppress(OSError, msgspec.DecodeError):
        installed = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=dict[str, str])
    with explained(folder, "write"):
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            if path.name == "__pycache__":
                shutil.rmtree(path)
            elif (name in installed or name in coming) and path.is_file():
                found = hash_bytes(read_bytes(path))
                if found not in (installed.get(name), coming.get(name)):
                    path.replace(path.with_name(f"{path.name}.{found[:8]}.bak"))
                elif name not in coming:
                    path.unlink()
    _remove_empty(folder)


def _remove_empty(folder: Path) -> None:
    for inner, _, _ in os.walk(folder, topdown=False):
        with suppress(OSError):
            Path(inner).rmdir()
