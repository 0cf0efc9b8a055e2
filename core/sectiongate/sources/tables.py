"""Where one table on a sheet ends and the next begins. In doubt it ends: that refuses, and never misreads."""

import re
from itertools import takewhile

from sectiongate.contract.addresses import Area, Cell
from sectiongate.sources.layout import Layout, is_general, remembered

_DIGIT = re.compile("[0-9]")


@remembered
def table_end(layout: Layout, header: Area, column: int) -> int:
    """The first row below a header that belongs to another table, if any does."""
    sheet, in_body = layout.sheet, False
    for row in range(header.bottom + 1, len(sheet.rows)):
        cell = (row, column)
        if not layout.is_figure(cell) and _starts_table(layout, header, cell, in_body=in_body):
            return row
        in_body = in_body or layout.has_figures(row) or (bool(sheet.text(cell)) and not layout.is_words(cell))
    return len(sheet.rows)


def _starts_table(layout: Layout, header: Area, cell: Cell, *, in_body: bool) -> bool:
    sheet, row = layout.sheet, cell[0]
    after_gap = not _filled_in(layout, row - 1)
    if not layout.is_words(cell):
        labels = [other for other in layout.leftwards(cell) if not layout.unit_in(other)]
        return after_gap and len(labels) > 1 and not layout.has_figures(row) and not sheet.text(cell)
    is_subheading = _filled_in(layout, row) == 1 and sheet.span(cell).left <= _row_name(layout, header[:2])[1]
    if layout.unit_in(cell) or is_subheading or not (in_body or after_gap):
        return False
    if after_gap and not layout.has_figures(row):
        return True
    if _has_digit(layout, _row_name(layout, cell)):
        return False  # such as "B-1 | as required"
    if after_gap or _filled_in(layout, row - 1) == 1:
        return True
    # With nothing between them, words are a header only if they look like the one above.
    looks_alike = _has_digit(layout, cell) == _has_digit(layout, header[:2])
    return looks_alike and not layout.has_figures(row) and not is_general(sheet.text(header[:2]))


def is_data(layout: Layout, cell: Cell) -> bool:
    """Whether a figure is a table's value, and not a header such as a bar size."""
    name = _row_name(layout, cell)
    return layout.is_figure(cell) and (
        layout.is_figure((cell[0] - 1, cell[1])) or (layout.is_words(name) and _has_digit(layout, name))
    )


def keyed_rows(layout: Layout, key: Area) -> range:
    """Where it is not merged, a key is left blank on its further rows, as over "Left" and "Right"."""
    sheet, end = layout.sheet, key.bottom + 1
    if not any(layout.leftwards(key[:2])):
        while (
            not sheet.text((end, key.left))
            and layout.is_words((end, key.right + 1))
            and layout.has_figures(end)
        ):
            end += 1
    return range(key.top, end)


@remembered
def _filled_in(layout: Layout, row: int) -> int:
    cells = ((row, column) for column in range(layout.sheet.width))
    return len(set(map(layout.sheet.anchor, filter(layout.sheet.text, cells))))


def _row_name(layout: Layout, cell: Cell) -> Cell:
    """The first of the filled cells that lead up to this one."""
    before = ((cell[0], column) for column in reversed(range(cell[1])))
    return min(takewhile(layout.sheet.text, before), default=cell)


def _has_digit(layout: Layout, cell: Cell) -> bool:
    return bool(_DIGIT.search(layout.sheet.text(cell)))
