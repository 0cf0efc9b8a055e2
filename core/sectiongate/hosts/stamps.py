"""The files that an answer rests on. While none of them changes, the bridge repeats it from memory."""

from collections.abc import Iterable
from pathlib import Path

from sectiongate import version
from sectiongate.contract.load import contract_path, load_gate

Stamps = dict[str, tuple[int, int] | None]


def stamps_of(paths: Iterable[Path]) -> Stamps:
    return {str(path): _stamp(path) for path in paths}


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_size, stat.st_mtime_ns


def input_stamps(gate_path: str) -> Stamps:
    """Take these before reading the files, so that a save in the meantime voids the answer."""
    stamps = stamps_of([contract_path(Path(gate_path)), Path(version.__file__)])
    gate = load_gate(Path(gate_path))
    names = [gate.contract.source(name).path for name in gate.contract.sources]
    for drawing in gate.contract.drawings.values():
        names += [drawing.image, drawing.image.rpartition("#")[0] or drawing.image]
    return stamps | stamps_of(map(gate.file, names))
