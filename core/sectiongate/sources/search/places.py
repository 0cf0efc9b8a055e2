"""Every place that holds text, in each kind of file."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sectiongate.errors import listed
from sectiongate.files import read_bytes
from sectiongate.immutable import Immutable
from sectiongate.sources.dxf import open_dxf
from sectiongate.sources.numbers import is_number
from sectiongate.sources.search.query import ANY_UNIT, Number, Query
from sectiongate.units import figure

if TYPE_CHECKING:
    from sectiongate.sources.workbook import Sheet
    from sectiongate.sources.workbook.cells import CellValue

# Working out a cell's label costs far more than finding the cell, and nobody reads this many.
_LABELLED_HITS = 200


class Hit(Immutable):
    file: str
    where: str
    kind: str
    text: str
    label: str = ""  # what the source calls it: a cell's label or headers, or an entity's layer
    state: str = ""  # why a person looking at the file would not see it


class Searched(NamedTuple):
    hits: list[Hit]
    covered: list[str]
    unread: list[str]


def search_workbook(query: Query, path: Path, encoding: str | None) -> Searched:
    from sectiongate.sources.workbook import open_workbook

    book, file = open_workbook(path, encoding), path.as_posix()
    hits: list[Hit] = []
    for sheet in book.sheets:
        hits += _cell_hits(query, file, sheet, book.decimal, _LABELLED_HITS - len(hits))
    notes = book.notes()
    hits += (
        Hit(file=file, where=note.where, kind=note.kind, text=note.text)
        for note in notes
        if query.in_text(note.text, book.decimal)
    )
    sheets = (sheet.name + f" ({sheet.state})" * (sheet.state != "visible") for sheet in book.sheets)
    covered = [f"the value of every cell, hidden or not, on: {', '.join(sheets)}"]
    return Searched(hits, [*covered, _tally(note.kind for note in notes)], book.unread())


def _cell_hits(query: Query, file: str, sheet: "Sheet", decimal: str | None, labels_left: int) -> list[Hit]:
    from sectiongate.sources.labels import describe_cell
    from sectiongate.sources.workbook.cells import show

    def matches(value: "CellValue", unit: str | None) -> bool:
        if type(value) is float or type(value) is int:
            return query.is_number(value, unit)
        return query.in_text(show(value), decimal, unit)

    # Each distinct value is tested once. A set takes TRUE for 1 and FALSE for 0, so those are added.
    distinct = (*set(chain.from_iterable(sheet.rows)), 0.0, 1.0, False, True)
    others = [value for value in distinct if type(value) is not float]
    candidates = {*query.possible_numbers(distinct), *(value for value in others if matches(value, ANY_UNIT))}
    hits: list[Hit] = []
    for row, values in enumerate(sheet.rows if candidates else ()):
        for column, value in () if candidates.isdisjoint(values) else enumerate(values):
            if value not in candidates:
                continue
            cell, plain_hit = (row, column), matches(value, None)
            few = len(hits) < labels_left
            # Words speak for themselves; it is a figure that needs its label.
            is_figure = not isinstance(value, str) or is_number(value)
            about = describe_cell(sheet, cell) if is_figure and (few or not plain_hit) else None
            # 600 is 6 m only under a label that says cm.
            if plain_hit or (about and about.unit and matches(value, about.unit)):
                label = f"{about.label} {f'[{about.unit}]' if about.unit else ''}".strip() if about else ""
                state = _state(sheet, cell, look_closely=few)
                text = show(value)
                hits.append(
                    Hit(file=file, where=sheet.place(cell), kind="cell", text=text, label=label, state=state)
                )
    return hits


def _state(sheet: "Sheet", cell: tuple[int, int], *, look_closely: bool) -> str:
    if sheet.state != "visible":
        return f"{sheet.state} sheet"
    if look_closely and cell[0] in sheet.markup.hidden_rows:
        return "hidden row"
    if look_closely and any(first <= cell[1] <= last for first, last in sheet.markup.hidden_columns):
        return "hidden column"
    return ""


def search_dxf(query: Query, path: Path, encoding: str | None) -> Searched:
    dxf, file = open_dxf(path, encoding), path.as_posix()
    texts = dxf.texts()
    matching = {text for text in {text.text for text in texts} if query.in_text(text)}
    found = [(text, text.kind, text.text) for text in texts if text.text in matching]
    shown_at = {text.place for text, _, _ in found}
    measured = [
        (dimension, "dimension measurement", f'{size} (shown as "{dimension.displayed}")')
        for dimension in dxf.dimensions()
        if isinstance(query, Number) and dimension.measured is not None and dimension.place not in shown_at
        if query.in_text(size := figure(dimension.measured, "deg" if dimension.is_angle else ""), ".")
    ]
    hits = [
        Hit(
            file=file,
            where=at.place,
            kind=kind,
            text=text,
            label=at.layer and f"layer {at.layer}",
            state=at.state,
        )
        for at, kind, text in (*found, *measured)
    ]
    covered = (
        f"model space, paper space and every block, on all layers: {_tally(text.kind for text in texts)}"
    )
    return Searched(hits, [covered], list(dxf.unread()))


def search_pdf(query: Query, path: Path) -> Searched:
    from sectiongate.sources.pdf import page_texts

    pages = page_texts(read_bytes(path), path)
    hits = []
    for number, page in enumerate(pages, 1):
        lines = [line for line in page.splitlines() if query.in_text(line)]
        # A phrase may run over the end of a line.
        for text in lines or [page] * query.in_text(page):
            hits.append(Hit(file=path.as_posix(), where=f"page {number}", kind="PDF text", text=text))
    with_text = [str(number) for number, page in enumerate(pages, 1) if page.strip()]
    covered = [f"the stored text of page {listed(with_text, 20)}"] if with_text else []
    return Searched(hits, covered, ["text that is scanned, or plotted as strokes, as most CAD fonts are"])


def _tally(kinds: Iterable[str]) -> str:
    return ", ".join(f"{kind} ({count})" for kind, count in Counter(kinds).items())
