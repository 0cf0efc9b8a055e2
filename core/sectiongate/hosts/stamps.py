"""The files that an answer rests on. While none of them changes, the bridge repeats it from memory."""

from collections.abc import Iterable
from pathlib import Path

from sectiongate import version
from sectiongate.contract.load import contract_path, load_gate
from sectiongate.files import stamp
from sectiongate.gate.project import decisions_path, source_files
from sectiongate.gate.results import Results
from sectiongate.guard.lock import lock_path

Stamps = dict[str, tuple[int, int] | None]


def stamps_of(paths: Iterable[Path]) -> Stamps:
    return {str(path): stamp(path) for path in paths}


def input_stamps(gate_path: str) -> Stamps:
    """Take these before reading the files, so that a save in the meantime voids the answer."""
    stamps = stamps_of([contract_path(Path(gate_path)), Path(version.__file__)])
    return stamps | stamps_of(source_files(load_gate(Path(gate_path))))


def result_stamps(gate_path: Path, results: Results) -> Stamps:
    stored = lock_path(gate_path), decisions_path(gate_path)
    return stamps_of([*stored, results.report, results.page, results.geometry])
