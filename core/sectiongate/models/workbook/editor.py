"""Changed copies of a user's workbook. The workbook itself is only ever read."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sectiongate.errors import GateError
from sectiongate.files import read_bytes, write_atomically
from sectiongate.models.workbook.cells import Content, Entry, Error, Spot, area_of
from sectiongate.models.workbook.delimited import patched_csv
from sectiongate.models.workbook.patch import patched
from sectiongate.models.workbook.recalculation import Recalculation
from sectiongate.models.workbook.spelling import spelled_like
from sectiongate.models.workbook.xlsx import Xlsx
from sectiongate.sources.workbook import open_workbook
from sectiongate.sources.workbook.book import reading
from sectiongate.sources.workbook.cells import show
from sectiongate.sources.workbook.package import Package

Cell = tuple[str, str]  # a sheet's name, and an address such as "C4"
Changes = Mapping[Cell, Entry]


class WorkbookEditor:
    """Changes are always to the file as it was read; they do not add up from call to call.

    Raises GateError when a formula that a change feeds cannot be calculated as Excel did, and when
    the stored result of a watched formula is stale.
    """

    def __init__(
        self,
        path: Path,
        watched: Iterable[Cell] = (),
        encoding: str | None = None,
        decimal: str | None = None,
    ) -> None:
        self.path, self._encoding = path, encoding or "utf-8"
        self._lock = threading.Lock()
        self._workbook, self._original = open_workbook(path, encoding), read_bytes(path)
        if self._workbook.format not in ("xlsx", "csv"):
            problem = f"changed copies cannot be made of an .{self._workbook.format} file."
            raise GateError(path, problem, "Open it in Excel and save it as .xlsx, or .xlsm to keep macros.")
        self._decimal = decimal or self._workbook.decimal
        self._sheet_numbers = {sheet.name: number for number, sheet in enumerate(self._workbook.sheets)}
        self._spots: dict[Cell, Spot] = {}
        self._watched = {cell: self._spot(cell) for cell in watched}
        self._formulas: Recalculation | None = None  # a CSV file has none
        if isinstance(package := self._workbook.contents, Package):
            with self._reading():
                self._formulas = Recalculation(path, Xlsx(package), self._watched.values())

    def is_formula(self, cell: Cell) -> bool:
        return self._formulas is not None and self._spot(cell) in self._formulas.book.formulas

    def stored(self, cell: Cell) -> Entry | None:
        """None where the cell is empty or holds an error."""
        with self._reading():
            return _entry(self._stored(self._spot(cell)))

    def inputs_of(self, cell: Cell) -> tuple[Cell, ...]:
        """The constants that the cell rests on, in workbook order. A constant rests on itself."""
        with self._reading():
            spot = self._spot(cell)
            spots = self._formulas.graph.constants_under(spot) if self._formulas else [spot]
        return tuple((self._workbook.sheets[spot.sheet].name, spot.a1) for spot in spots)

    def values_after(self, changes: Changes) -> dict[Cell, Entry | None]:
        """What the watched cells would hold."""
        with self._reading():
            typed = self._typed(changes)
            contents = self._formulas.contents_after(typed) if self._formulas else typed
            return {
                cell: _entry(contents[spot] if spot in contents else self._stored(spot))
                for cell, spot in self._watched.items()
            }

    def write(self, changes: Changes, target: Path) -> None:
        if target.exists() and target.samefile(self.path):
            raise GateError(target, "a changed copy cannot replace the workbook.", "Choose another folder.")
        with self._reading():
            typed = self._typed(changes)
            if self._formulas:
                copy = patched(
                    self._original, self._formulas.book, self._formulas.contents_after(typed), typed
                )
            else:
                copy = self._csv_copy(typed)
        write_atomically(target, copy)

    def _csv_copy(self, typed: dict[Spot, Entry]) -> bytes:
        text = patched_csv(self._original.decode(self._encoding), self._workbook.delimiter, typed)
        try:
            return text.encode(self._encoding)
        except UnicodeError as error:
            problem = f"a value to try cannot be written in {self._encoding}."
            raise GateError(self.path, problem, 'Save the file as "CSV UTF-8".') from error

    def _spot(self, cell: Cell) -> Spot:
        if cell not in self._spots:
            sheet = self._workbook.sheet("" if self._workbook.format == "csv" else cell[0])
            self._spots[cell] = area_of(self._sheet_numbers[sheet.name], cell[1]).first
        return self._spots[cell]

    def _stored(self, spot: Spot) -> Content:
        if self._formulas:
            return self._formulas.book.stored(spot)
        return show(self._workbook.sheets[0].value((spot.row - 1, spot.column - 1))) or None

    def _typed(self, changes: Changes) -> dict[Spot, Entry]:
        typed = {}
        for cell, entry in changes.items():
            spot = self._spot(cell)
            if (old := self._stored(spot)) is None and not self.is_formula(cell):
                place = f"{self.path}, {cell[0]}!{spot.a1}"
                raise GateError(place, "this cell is empty, so it cannot be changed.", "Give it a value.")
            typed[spot] = spelled_like(old, entry, self._decimal)
        return typed

    @contextmanager
    def _reading(self) -> Iterator[None]:
        # Rows are read when first wanted, so damage can show in any call.
        with self._lock, reading(self.path):
            yield


def _entry(content: Content) -> Entry | None:
    return None if isinstance(content, Error) else content
