"""The cells, formulas and names of an .xlsx file, and where each cell stands in its XML.

Sheets are searched as bytes and a row is read only when it is wanted, so that a large sheet costs
little and a copy can keep every byte that did not change.
"""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from sectiongate.models.workbook.cells import Area, Content, Error, Spot, area_of, column_number
from sectiongate.sources.workbook.package import Package


def _element(name: bytes) -> re.Pattern[bytes]:
    return re.compile(
        rb"<(?P<prefix>(?:\w+:)?)%b(?P<attributes>\s[^>]*?)?(?:/>|>(?P<inside>.*?)</(?P=prefix)%b>)"
        % (name, name),
        re.DOTALL,
    )


CELL, FORMULA, _VALUE, _TEXT, _STRING, _PHONETIC = map(_element, (b"c", b"f", b"v", b"t", b"si", b"rPh"))
_ROW = re.compile(rb"<(?:\w+:)?row(?P<attributes>\s[^>]*)?>")
_COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)""")
_FORMULA_START = re.compile(rb"<(?:\w+:)?f[\s/>]")
_ATTRIBUTE = re.compile(r"""([\w:]+)\s*=\s*["']([^"']*)""")


class Formula(NamedTuple):
    text: str  # for a data table, its input cells
    kind: str  # "normal", "shared", "array", "spill" (an array that sizes itself) or "dataTable"
    origin: Spot  # the cell that holds the text
    area: Area  # the cells that an array or a data table fills


class Table(NamedTuple):
    area: Area
    data_rows: tuple[int, int]
    columns: list[str]


def _attributes(element: re.Match[bytes]) -> dict[str, str]:
    return dict(_ATTRIBUTE.findall((element["attributes"] or b"").decode()))


def _unescaped(text: str) -> str:
    return re.sub("_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), text)


def _text(xml: bytes | None) -> str:
    return _unescaped(html.unescape((xml or b"").decode().replace("\r\n", "\n")))


def _rich_text(xml: bytes | None) -> str:
    return "".join(_text(run["inside"]) for run in _TEXT.finditer(_PHONETIC.sub(b"", xml or b"")))


class Sheet:
    def __init__(self, number: int, xml: bytes) -> None:
        self.number, self.xml = number, xml
        self._rows: dict[int, dict[int, re.Match[bytes]]] = {}

    @cached_property
    def _index(self) -> tuple[list[int], list[int]]:
        """Each row's number and where it starts. Numbers that are left out follow on."""
        numbers, starts = [0], [0]
        for row in _ROW.finditer(self.xml):
            numbers.append(int(_attributes(row).get("r", numbers[-1] + 1)))
            starts.append(row.end())
        return numbers[1:], [*starts[1:], len(self.xml)]

    def row(self, number: int) -> dict[int, re.Match[bytes]]:
        """The row's cells by column."""
        if number not in self._rows:
            numbers, starts = self._index
            cells, column = {}, 0
            if (at := bisect_left(numbers, number)) < len(numbers) and numbers[at] == number:
                for cell in CELL.finditer(self.xml, starts[at], starts[at + 1]):
                    letters = _COLUMN.search(cell["attributes"] or b"")
                    column = column_number(letters[1].decode()) if letters else column + 1
                    cells[column] = cell
            self._rows[number] = cells
        return self._rows[number]

    def spots(self, area: Area) -> Iterator[Spot]:
        numbers = self._index[0]
        for row in numbers[bisect_left(numbers, area.top) : bisect_right(numbers, area.bottom)]:
            yield from (Spot(self.number, row, c) for c in self.row(row) if area.left <= c <= area.right)

    def formulas(self) -> Iterator[tuple[Spot, Formula]]:
        if not (found := [start.start() for start in _FORMULA_START.finditer(self.xml)]):
            return
        numbers, starts = self._index
        masters: dict[str, Formula] = {}
        rows = (numbers[at - 1] for start in found if (at := bisect_right(starts, start)))
        for row in dict.fromkeys(rows):
            for column, cell in self.row(row).items():
                if not (element := FORMULA.search(cell["inside"] or b"")):
                    continue
                spot, options = Spot(self.number, row, column), _attributes(element)
                formula = Formula(_text(element["inside"]), options.get("t", "normal"), spot, spot.area)
                if formula.kind == "shared":
                    if formula.text:
                        masters[options["si"]] = formula
                    yield spot, masters[options["si"]]
                elif formula.kind in ("array", "dataTable"):
                    formula = formula._replace(
                        text=formula.text or f"{options.get('r1', '')} {options.get('r2', '')}",
                        kind="spill" if "cm" in _attributes(cell) else formula.kind,
                        area=area_of(self.number, options.get("ref", spot.a1)),
                    )
                    yield from ((member, formula) for member in self.spots(formula.area))
                elif formula.text:
                    yield spot, formula


class Xlsx:
    """Transitional or strict. Elements are found by their local names, in which the two agree."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.sheet_names, self.sheet_parts = list(package.sheet_parts), list(package.sheet_parts.values())
        self.sheet_numbers = {name.casefold(): number for number, name in enumerate(self.sheet_names)}
        self.sheets = [Sheet(number, package.read(part)) for number, part in enumerate(self.sheet_parts)]
        self.formulas = {spot: formula for sheet in self.sheets for spot, formula in sheet.formulas()}
        options = package.xml(package.main).findall("{*}workbookPr")
        self.from_1904 = any(option.get("date1904") in ("1", "true") for option in options)
        self._names = {(name.sheet, name.name.casefold()): name.refers_to for name in package.names()}

    def definition(self, sheet: int, name: str) -> str | None:
        """What a defined name stands for. A sheet's own name hides the workbook's."""
        own = self._names.get((self.sheet_names[sheet], name.casefold()))
        return own or self._names.get(("", name.casefold()))

    @cached_property
    def tables(self) -> dict[str, Table]:
        tables = {}
        for number, sheet_part in enumerate(self.sheet_parts):
            for root in map(self.package.xml, self.package.linked(sheet_part, "table")):
                area = area_of(number, root.attrib["ref"])
                headers, totals = int(root.get("headerRowCount", 1)), int(root.get("totalsRowCount", 0))
                columns = root.findall("{*}tableColumns/{*}tableColumn")
                tables[root.attrib["displayName"].casefold()] = Table(
                    area,
                    (area.top + headers, area.bottom - totals),
                    [_unescaped(column.attrib["name"]).casefold() for column in columns],
                )
        return tables

    @cached_property
    def _strings(self) -> list[bytes]:
        parts = self.package.linked(self.package.main, "sharedStrings")
        return [item["inside"] for part in parts for item in _STRING.finditer(self.package.read(part))]

    def element(self, spot: Spot) -> re.Match[bytes] | None:
        return self.sheets[spot.sheet].row(spot.row).get(spot.column)

    def spots(self, area: Area) -> Iterator[Spot]:
        """The cells of `area` that the file has."""
        return self.sheets[area.sheet].spots(area)

    def place(self, spot: Spot) -> str:
        return f"{self.sheet_names[spot.sheet]}!{spot.a1}"

    def stored(self, spot: Spot) -> Content:
        """None for an empty cell, and for a formula that was saved without its result."""
        if not (cell := self.element(spot)) or not cell["inside"]:
            return None
        kind, value = _attributes(cell).get("t"), _VALUE.search(cell["inside"])
        if kind == "inlineStr":
            return _rich_text(cell["inside"])
        text = _text(value["inside"]) if value else ""
        if kind == "str" and value:
            return text
        if not text:
            return None
        if kind == "s":
            return _rich_text(self._strings[int(text)])
        if kind == "d":
            start = datetime(1904, 1, 1) if self.from_1904 else datetime(1899, 12, 30)
            moment = datetime.fromisoformat(text if "-" in text else f"{start:%Y-%m-%d}T{text.lstrip('T')}")
            return (moment.replace(tzinfo=None) - start) / timedelta(days=1)
        return text in ("1", "true") if kind == "b" else Error(text) if kind == "e" else float(text)
