"""What the words around a cell say about it: its name and its unit."""

import re
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from sectiongate.contract.addresses import Cell, cell_name
from sectiongate.contract.expressions import is_parameter_name
from sectiongate.sources.layout import Layout, key_of, layout_of
from sectiongate.sources.numbers import fold, numbers_in, split_unit, unit_named
from sectiongate.sources.workbook import Sheet
from sectiongate.units import SCALE

_GENERAL_HEADER = re.compile(r"(?:all)?(?:value|dimension|size|input|data)s?")
_UNIT_HEADERS = ("unit", "units", "단위", "单位", "単位")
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
    return "" if isinstance(sheet.value(cell), str) else sheet.markup.formats.get(cell, "")


def shows_percent(sheet: Sheet, cell: Cell) -> bool:
    """Whether Excel shows the stored value times 100."""
    return "%" in _FORMAT_LITERAL.sub("", _number_format(sheet, cell))


def unit_hints(sheet: Sheet, cell: Cell) -> list[Hint]:
    """The nearest place that gives the cell's unit: its number format, else its row, else its column."""
    code = _number_format(sheet, cell)
    suffix = _FORMAT_LITERAL.findall(re.split("[0#]|General", code.partition(";")[0])[-1])
    if unit := "%" if shows_percent(sheet, cell) else unit_named("".join(map("".join, suffix))):
        return [Hint((unit,), f"its number format {code}")]
    return _row_hints(layout_of(sheet), cell) or _column_hints(layout_of(sheet), cell)


def _hint(layout: Layout, kind: str, cell: Cell, general: bool = False) -> list[Hint]:
    text = layout.sheet.text(cell)
    unit = layout.unit_in(cell) or split_unit(text)[1]
    said_by = f'the {kind} "{" ".join(text.split())}" in {cell_name(cell)}'
    return [Hint((unit,), said_by, general)] if unit and layout.is_words(cell) else []


def _follows_figure(layout: Layout, cell: Cell) -> bool:
    """In "5 | m | 300" the m belongs to the 5."""
    return bool(layout.unit_in(cell)) and any(map(layout.is_figure, islice(layout.leftwards(cell), 1)))


def _row_hints(layout: Layout, cell: Cell) -> list[Hint]:
    left = list(islice(layout.leftwards(cell), 2))
    beside = [(cell[0], layout.sheet.span(cell).right + 1)]
    if left and layout.unit_in(left[0]):
        beside += [] if _follows_figure(layout, left[0]) else left[:1]
        del left[0]
    named = [hint for other in beside if layout.unit_in(other) for hint in _hint(layout, "unit", other)]
    either = [hint._replace(units=tuple(other.units[0] for other in named)) for hint in named[:1]]
    return either + (_hint(layout, "label", left[0]) if left else [])


def _column_hints(layout: Layout, cell: Cell) -> list[Hint]:
    for header in layout.headers(cell):
        span, words = layout.header_span(header), key_of(split_unit(layout.sheet.text(header))[0])
        general = span.right > span.left or bool(_GENERAL_HEADER.fullmatch(words))
        if found := _hint(layout, "header", header, general and not layout.unit_in(header)):
            return found
    # Sections often run across the sheet, between one label and one unit for the whole row.
    row, column = cell
    while layout.is_figure((row, column)):
        column += 1
    unit_headers = layout.headers((row, column)) if layout.unit_in((row, column)) else []
    if any(key_of(layout.sheet.text(header)) in _UNIT_HEADERS for header in unit_headers):
        return _hint(layout, "unit", (row, column))
    label = next(filter(layout.is_words, layout.leftwards(cell)), None)
    return _hint(layout, "label", label, general=True) if label and not _follows_figure(layout, label) else []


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
