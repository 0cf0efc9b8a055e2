"""The workbooks as they would be in each case."""

from collections import defaultdict
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from sectiongate.contract.schema import Gate
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.runs import Address, Case, Move, Stored
from sectiongate.files import read_bytes, write_atomically
from sectiongate.sources.library import Sources

if TYPE_CHECKING:
    from sectiongate.models.workbook.editor import Cell, WorkbookEditor


class BookCopies:
    """Opens each workbook once, and only when it is needed."""

    def __init__(self, gate: Gate, sources: Sources, inputs: Inputs) -> None:
        self._gate, self._sources = gate, sources
        self._bound: dict[str, dict[Cell, None]] = defaultdict(dict)
        for frame in inputs.frames:
            for value in frame.values.values():
                self._bound[value.source][value.sheet, value.cell] = None
        self._editors: dict[str, WorkbookEditor] = {}
        self._opening = Lock()

    def editor(self, source: str) -> "WorkbookEditor":
        from sectiongate.models.workbook.editor import WorkbookEditor

        with self._opening:
            if source not in self._editors:
                terms, watched = self._gate.contract.source(source), self._bound.get(source, ())
                self._editors[source] = WorkbookEditor(
                    self._sources.path(source), watched, terms.encoding, terms.decimal
                )
            return self._editors[source]

    def recalculated(self, changes: dict[Address, Stored]) -> dict[Address, Stored | None]:
        """What the parameters' cells would hold, in the workbooks that change."""
        return {
            (source, *cell): stored
            for source, cells in _by_source(changes).items()
            for cell, stored in self.editor(source).values_after(cells).items()
        }

    def write(self, case: Case, folder: Path) -> dict[str, Path]:
        """A copy of each workbook that holds a parameter, under its own file name. By source.

        The baseline gets copies too, so that a model cannot tell it from the other cases.
        """
        changes = _by_source(changed_cells(case.held, case.moves))
        copies = {}
        for number, source in enumerate(sorted({*self._bound, *changes}), 1):
            original = self._sources.path(source)
            copies[source] = folder / str(number) / original.name
            if source in changes:
                self.editor(source).write(changes[source], copies[source])
            else:
                write_atomically(copies[source], read_bytes(original))
        return copies


def changed_cells(*moves: dict[str, Move]) -> dict[Address, Stored]:
    """Later moves override earlier ones."""
    return {cell: stored for group in moves for move in group.values() for cell, stored in move.cells}


def _by_source(changes: dict[Address, Stored]) -> "dict[str, dict[Cell, Stored]]":
    grouped: dict[str, dict[Cell, Stored]] = defaultdict(dict)
    for (source, sheet, cell), stored in changes.items():
        grouped[source][sheet, cell] = stored
    return grouped
