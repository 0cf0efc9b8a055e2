"""Every place that holds text, in each kind of file."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sectiongate.errors import listed
from sectiongate.files import read_bytes
from sectiongate.immutable import Immutable
from sectiongate.sources.dxf import open_dxf
from sectiongate.sources.search.query import Number, Phrase, Query
from sectiongate.units import figure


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
    from sectiongate.sources.search.cells import cell_hits, near_hits
    from sectiongate.sources.workbook import open_workbook

    book = open_workbook(path, encoding)
    hits, notes = cell_hits(query, book), book.notes()
    hits += (
        Hit(file=path.as_posix(), where=note.where, kind=note.kind, text=note.text)
        for note in notes
        if query.in_text(note.text, book.decimal)
    )
    sheets = (sheet.name + f" ({sheet.state})" * (sheet.state != "visible") for sheet in book.sheets)
    covered = [f"the value of every cell, hidden or not, on: {', '.join(sheets)}"]
    tally = _tally(note.kind for note in notes)
    return Searched(hits or near_hits(query, book), [*covered, tally], book.unread())


def search_dxf(query: Query, path: Path, encoding: str | None) -> Searched:
    dxf, file = open_dxf(path, encoding), path.as_posix()
    texts = dxf.texts()
    matching = {text for text in {text.text for text in texts} if query.in_text(text)}
    found = [(text, text.kind, text.text) for text in texts if text.text in matching]
    if isinstance(query, Phrase):
        for passage in dxf.passages():
            # A text that is a hit by itself has been counted.
            words = ["|" if text.text in matching else text.text for text in passage]
            if run := query.run_in(words):
                found.append((passage[run.start], "neighbouring texts", " ".join(words[run])))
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
