"""What the words around a cell say about it: its name and its unit."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple
from unicodedata import normalize

from sectiongate.contract.addresses import Cell, cell_name
from sectiongate.contract.expressions import is_parameter_name
from sectiongate.sources.layout import Layout, is_general, layout_of, remembered
from sectiongate.sources.numbers import fold, numbers_in, split_unit, unit_named
from sectiongate.sources.workbook import Sheet
from sectiongate.units import SCALE

# "Radius m", "半径/m", "Level (m AOD)" and "(t, mm)". The m may also be a symbol, or end "kN m".
_LIKELY_UNIT = re.compile(
    r"(?:(?<![0-9N])(?<!per|.sq|.cu) |[^\0-~]/|[a-z]{4}/(?=[mc]m))(mm|cm|m)$"
    r"|\((mm|cm|m)(?:, [a-z. ]+| ?(?:[A-Z]{2,4}|[aA]\.?[sS]\.?[lL]\.?))\)|, ?(mm|cm|m)\)"
)
_UNIT_NOTE = re.compile(r"(?i)(?:\bunits?|단위|单位|単位) ?[:：]|dimensions (?:are )?in ")
_NOTED_UNIT = re.compile(r"(?i)(?:[:：,]|\bin )\s*(?!in )([^\s,.;)）\]]+)")
_FORMAT_LITERAL = re.compile(r'"([^"]*)"|\\(.)|(°)|_.|\*.|\[[^\]]*\]')


class Hint(NamedTuple):
    """A place that gives a cell's unit."""

    units: tuple[str, ...]  # two where it is unclear which belongs to the cell
    said_by: str  # such as 'the header "Width (m)" in C3'
    general: bool = False  # it stands over many kinds of figure, so it speaks only for those of its kind


class Description(NamedTuple):
    label: str  # "" if nothing names the cell
    unit: str | None  # one that a contract may state
    name: str  # a valid parameter name


def _number_format(sheet: Sheet, cell: Cell) -> str:
    code = sheet.markup_of_row(cell[0]).formats.get(cell, "")
    return "" if code and isinstance(sheet.value(cell), str) else code


def shows_percent(sheet: Sheet, cell: Cell) -> bool:
    """Whether Excel shows the stored value times 100."""
    return "%" in _FORMAT_LITERAL.sub("", _number_format(sheet, cell))


def unit_hints(sheet: Sheet, cell: Cell) -> list[Hint]:
    """The nearest place that gives the cell's unit: its number format, else its row, else its column."""
    code = _number_format(sheet, cell)
    if code and (unit := "%" if shows_percent(sheet, cell) else _format_unit(code)):
        return [Hint((unit,), f"its number format {code}")]
    layout = layout_of(sheet)
    return (
        (_row_hints(layout, cell) if _names_a_unit(layout, cell[0]) else [])
        or _column_hints(layout, layout.headers(cell), layout.caption(cell))
        or _distant_hints(layout, cell)
    )


def _format_unit(code: str) -> str | None:
    after = re.split("[0#]|General", code.partition(";")[0])[-1]
    words = "".join(map("".join, _FORMAT_LITERAL.findall(after))).split()
    # A comma after the digits shows thousands, so the unit is not that of the stored value.
    return unit_named(words[0]) if words and not after.startswith(",") else None


def _hint(layout: Layout, kind: str, cell: Cell, general: bool = False) -> list[Hint]:
    if not layout.is_words(cell):
        return []
    text = " ".join(layout.sheet.text(cell).split())
    unit = layout.unit_in(cell) or split_unit(layout.sheet.text(cell))[1]
    if not unit and (likely := _LIKELY_UNIT.search(text)):
        unit, general = likely[likely.lastindex or 0], True
    # "Radius (in)" beside "Radius (out)" is the inner one.
    if unit == "in" and (twin := re.sub(r"(?i)\bin\b", "out", text)) != text and layout.cells_saying(twin):
        return []
    return [Hint((unit,), f'the {kind} "{text}" in {cell_name(cell)}', general)] if unit else []


def _leftwards(layout: Layout, cell: Cell) -> Iterator[Cell]:
    """Symbols are left out: the m of "Modular ratio | m | 15" is no unit."""
    return (other for other in layout.leftwards(cell) if layout.heading(other) != "symbol")


def _follows_figure(layout: Layout, cell: Cell) -> bool:
    """In "5 | m | 300" the m belongs to the 5."""
    return bool(layout.unit_in(cell)) and any(map(layout.is_figure, islice(layout.leftwards(cell), 1)))


@remembered
def _names_a_unit(layout: Layout, row: int) -> bool:
    """Most rows of a table do not, and then none of their cells need look along them."""
    return any(_hint(layout, "label", (row, column)) for column in range(layout.sheet.width))


def _row_hints(layout: Layout, cell: Cell) -> list[Hint]:
    left = list(islice(_leftwards(layout, cell), 2))
    right, edge = layout.next_right(cell), layout.sheet.span(cell).right
    # Past a margin, a unit with a figure after it belongs to that figure.
    beside = [right] if right[1] == edge + 1 or not layout.is_figure(layout.next_right(right)) else []
    if left and layout.unit_in(left[0]):
        beside += [] if _follows_figure(layout, left[0]) else left[:1]
        del left[0]
    units = (other for other in beside if layout.unit_in(other) and layout.heading(other) != "symbol")
    named = [hint for other in units for hint in _hint(layout, "unit", other)]
    either = [hint._replace(units=tuple(other.units[0] for other in named)) for hint in named[:1]]
    return either + (_hint(layout, "label", left[0]) if left else [])


@remembered
def _column_hints(layout: Layout, headers: tuple[Cell, ...], caption: Cell | None) -> list[Hint]:
    for header in headers:
        if caption and caption > header and _hint(layout, "caption", caption):
            break
        span = layout.header_span(header)
        general = span.right > span.left or is_general(layout.sheet.text(header))
        if found := _hint(layout, "header", header, general and not layout.unit_in(header)):
            return found
    return []


def _distant_hints(layout: Layout, cell: Cell) -> list[Hint]:
    """Sections often run across the sheet, between one label and one unit for the whole row."""
    row, column = cell
    units = [(row, other) for other in layout.heading_columns if layout.heading((row, other)) == "unit"]
    # Of two such columns, or across an empty one, it may belong to another table.
    if len(units) == 1 and all(
        layout.headers((row, between))
        for between in range(min(column, units[0][1]), max(column, units[0][1]))
    ):
        # It may also be the unit of a quantity, in a row that has sizes too.
        is_next = all(layout.is_figure((row, between)) for between in range(column, units[0][1]))
        return _hint(layout, "unit", units[0], general=not is_next or units[0] < cell)
    words = takewhile(layout.is_words, dropwhile(layout.is_figure, _leftwards(layout, cell)))
    labels = (label for label in islice(words, 2) if not _follows_figure(layout, label))
    for kind, other in (*(("label", label) for label in labels), ("caption", layout.caption(cell))):
        if other and (found := _hint(layout, kind, other, general=True)):
            return found
    return _noted_hints(layout, cell)


@remembered
def _unit_notes(layout: Layout) -> list[tuple[Cell, str]]:
    return [
        ((row, column), text)
        for row, values in enumerate(layout.sheet.rows)
        for column, text in enumerate(values)
        if type(text) is str and len(text) > 3 and _UNIT_NOTE.search(text)
    ]


def _noted_hints(layout: Layout, cell: Cell) -> list[Hint]:
    """A note such as "(Unit: mm)" over the table's corner, or "All dimensions are in mm" above it."""
    above = [(other, text) for other, text in _unit_notes(layout) if other[0] < cell[0]]
    notes = [(other, text) for other, text in above if other[0] == above[-1][0][0]]
    units = tuple(filter(None, (unit_named(word) for _, text in notes for word in _NOTED_UNIT.findall(text))))
    if not units:
        return []
    (place, text), caption = notes[0], layout.caption(cell)
    if caption and caption[0] > place[0] and not fold(text).startswith("all"):
        return []
    return [Hint(units, f'the note "{" ".join(text.split())}" in {cell_name(place)}', general=True)]


def describe_cell(sheet: Sheet, cell: Cell) -> Description:
    """A suggestion for a person to accept. No check rests on it."""
    layout, cell = layout_of(sheet), sheet.anchor(cell)
    beside, above = (
        [other for other in others if layout.is_words(other) and not layout.unit_in(other)][:1]
        for others in (layout.leftwards(cell), layout.headers(cell))
    )
    in_table = any(layout.is_figure((cell[0], column)) for column in (cell[1] - 1, cell[1] + 1))
    naming = beside + (above if in_table or not beside else [])
    label = " ".join(word for other in naming for word in split_unit(sheet.text(other))[0].split())
    typed = numbers_in(sheet.text(cell))[-1:] if layout.is_figure(cell) else []
    units = [number.unit for number in typed if number.unit] or [
        hint.units[0] for hint in unit_hints(sheet, cell)
    ]
    name = "_".join(map(fold, re.findall(r"[^\W_]+", normalize("NFKC", label))))
    names = (name, name and f"p_{name}", cell_name(cell).lower())
    unit = units[0] if units and units[0] in SCALE else None
    return Description(label.rstrip(" :="), unit, next(filter(is_parameter_name, names)))
