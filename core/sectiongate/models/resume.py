"""Keeps finished cases on disk until their run is over, so that a stopped run can go on."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

import msgspec

from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.runs import Case
from sectiongate.files import hash_bytes, hash_value, stamp
from sectiongate.models.hashes import hash_model_file
from sectiongate.version import __version__

_MOST_FILES_WATCHED = 5000

_Stamps = dict[str, tuple[int, int]]


class _Entry(msgspec.Struct):
    snapshot: bytes
    snapshot_hash: str
    model_hashes: dict[str, str]
    # What a command reads cannot be seen, so an edit to any file beside the contract voids the entry.
    stamps: _Stamps


class FinishedCases:
    def __init__(self, gate: Gate, inputs: Inputs, folder: Path, code_hashes: dict[str, str]) -> None:
        self._gate, self._folder = gate, folder
        geometry = gate.contract.geometry
        stations = [frame.station_mm for frame in inputs.frames]
        self._basis = [__version__, geometry.python, geometry.command, inputs.sources, stations, code_hashes]
        self._at_start = self._stamps()

    def _path(self, case: Case) -> Path:
        return self._folder / f"{hash_value([self._basis, case])[:32]}.case"

    def _stamps(self) -> _Stamps:
        def files() -> Iterator[Path]:
            for folder, folders, names in os.walk(self._gate.path.parent):
                folders[:] = sorted(n for n in folders if n[0] != "." and Path(folder, n) != self._folder)
                yield from (Path(folder, name) for name in sorted(names))

        stamps = {str(path): seen for path in islice(files(), _MOST_FILES_WATCHED) if (seen := stamp(path))}
        stamps.pop(str(self._gate.path), None)
        return stamps

    @cached_property
    def _untouched(self) -> _Stamps:
        """Files that changed while the first case ran are the model's own output, such as a log."""
        return dict(self._stamps().items() & self._at_start.items())

    def get(self, case: Case) -> tuple[bytes, str, list[Path]] | None:
        """The snapshot, its hash, and the model's files."""
        with suppress(OSError, GateError, ValueError):
            entry = msgspec.msgpack.decode(self._path(case).read_bytes(), type=_Entry)
            files = {self._gate.file(name): known for name, known in entry.model_hashes.items()}
            if (
                hash_bytes(entry.snapshot) == entry.snapshot_hash
                and all(self._at_start.get(name, then) == then for name, then in entry.stamps.items())
                and all(hash_model_file(file) == known for file, known in files.items())
            ):
                return entry.snapshot, entry.snapshot_hash, list(files)
        return None

    def put(self, case: Case, snapshot: bytes, snapshot_hash: str, model_hashes: dict[str, str]) -> None:
        """An entry that cannot be written, or is cut short, only costs time."""
        content = msgspec.msgpack.encode(_Entry(snapshot, snapshot_hash, model_hashes, self._untouched))
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path(case).write_bytes(content)

    def discard(self) -> None:
        for entry in self._folder.glob("*.case"):
            entry.unlink(missing_ok=True)
        with suppress(OSError):
            self._folder.rmdir()
