"""The cells of a workbook that are a hit."""

from bisect import bisect
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from sectiongate.contract.addresses import Area, Cell
from sectiongate.sources.labels import describe_cell
from sectiongate.sources.numbers import is_number
from sectiongate.sources.search.places import Hit
from sectiongate.sources.search.query import ANY_UNIT, Phrase, Query, Rounded
from sectiongate.sources.workbook import Sheet, Workbook
from sectiongate.sources.workbook.cells import CellValue, show

# Working out a cell's label costs far more than finding the cell, and nobody reads this many.
_LABELLED_HITS = 200
_LINES_OF_A_NOTE = 4


def cell_hits(query: Query | Rounded, book: Workbook) -> list[Hit]:
    @cache
    def is_possible(text: str) -> bool:
        return query.in_text(text, book.decimal, ANY_UNIT)

    hits: list[Hit] = []
    edges = query.edges
    for sheet in book.sheets:
        # Written as one comprehension, because it runs for every cell.
        possible = [
            ((row, column), value)
            for row, values in enumerate(sheet.rows)
            for column, value in enumerate(values)
            if (
                edges and bisect(edges, value) & 1
                if type(value) is float or type(value) is int
                else value != "" and is_possible(value if type(value) is str else show(value))
            )
        ]
        for cell, value in possible:
            hits += _hit(query, book, sheet, cell, value, look_closely=len(hits) < _LABELLED_HITS)
    return hits


def near_hits(query: Query, book: Workbook) -> list[Hit]:
    """What a person sees in the workbook although no one cell holds it."""
    hits = list(_spread_hits(query, book)) if isinstance(query, Phrase) else []
    if stored := query.as_stored():
        hits += (replace(hit, kind="cell, if rounded or formatted") for hit in cell_hits(stored, book))
    return hits


def _hit(
    query: Query | Rounded, book: Workbook, sheet: Sheet, cell: Cell, value: CellValue, *, look_closely: bool
) -> list[Hit]:
    def matches(unit: str | None) -> bool:
        if type(value) is float or type(value) is int:
            return query.is_number(value, unit)
        return query.in_text(show(value), book.decimal, unit)

    plain_hit = matches(None)
    # Words speak for themselves; it is a figure that needs its label.
    is_figure = not isinstance(value, str) or is_number(value)
    about = describe_cell(sheet, cell) if is_figure and (look_closely or not plain_hit) else None
    # 600 is 6 m only under a label that says cm.
    if not (plain_hit or (about and about.unit and matches(about.unit))):
        return []
    label = f"{about.label} {f'[{about.unit}]' if about.unit else ''}".strip() if about else ""
    state = _state(sheet, cell, look_closely=look_closely)
    file = book.path.as_posix()
    return [Hit(file=file, where=sheet.place(cell), kind="cell", text=show(value), label=label, state=state)]


def _spread_hits(phrase: Phrase, book: Workbook) -> Iterator[Hit]:
    is_piece = cache(phrase.may_be_partly_in)
    for sheet in book.sheets:
        pieces = [
            (row, column)
            for row, values in enumerate(sheet.rows)
            for column, value in enumerate(values)
            if type(value) is str and is_piece(value)
        ]
        found = {}
        for line in _lines_through(sheet, pieces):
            texts = list(map(sheet.text, line))
            if run := phrase.run_in(texts, book.decimal):
                found[Area(*line[run][0], *line[run][-1])] = " ".join(texts[run])
        for area, text in found.items():
            yield Hit(
                file=book.path.as_posix(),
                where=f"{sheet.name}!{area}",
                kind="neighbouring cells",
                text=text,
                state=_state(sheet, area[:2], look_closely=False),
            )


def _lines_through(sheet: Sheet, cells: list[Cell]) -> Iterator[list[Cell]]:
    """The rows of these cells, and the lines of text that run on below each."""
    for row in dict.fromkeys(row for row, _ in cells):
        yield [(row, column) for column, value in enumerate(sheet.rows[row]) if value != ""]
    for row, column in cells:
        below = ((lower, column) for lower in range(row, row + _LINES_OF_A_NOTE))
        yield [cell for cell in below if sheet.anchor(cell) == cell and sheet.text(cell)]


def _state(sheet: Sheet, cell: Cell, *, look_closely: bool) -> str:
    if sheet.state != "visible":
        return f"{sheet.state} sheet"
    if not look_closely:
        return ""
    markup = sheet.markup_of_row(cell[0])
    if cell[0] in markup.hidden_rows:
        return "hidden row"
    return "hidden column" * any(first <= cell[1] <= last for first, last in markup.hidden_columns)
