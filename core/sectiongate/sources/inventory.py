"""What a source file holds, the hidden parts above all, and its pictures as files."""

import re
from collections import Counter
from io import BytesIO
from itertools import groupby
from math import ceil
from pathlib import Path

from python_calamine import CellError

from sectiongate.contract.addresses import Area, cell_name, column_name
from sectiongate.errors import GateError
from sectiongate.files import read_bytes, write_atomically
from sectiongate.immutable import Immutable
from sectiongate.sources.dxf import is_cad, open_dxf
from sectiongate.sources.dxf.contents import DxfInventory
from sectiongate.sources.search import PICTURE_SUFFIXES
from sectiongate.sources.workbook import Sheet, Workbook, open_workbook
from sectiongate.sources.workbook.contents import DefinedName, Picture, Table, Text, image_format

_DPI = 200  # what a drawing has unless it states another


class SheetInventory(Immutable, rename="camel"):
    name: str
    state: str
    range: str  # from A1 to the last value; "" if it has none
    cells: int
    formulas: int
    hidden_rows: tuple[str, ...]  # runs, such as "4:9"
    hidden_columns: tuple[str, ...]
    merged: tuple[str, ...]
    errors: tuple[str, ...]
    uncalculated: tuple[str, ...]  # formulas with no stored result


class Note(Immutable):
    where: str
    text: str


class WorkbookInventory(Immutable, rename="camel"):
    format: str
    sheets: tuple[SheetInventory, ...]
    defined_names: tuple[DefinedName, ...]
    tables: tuple[Table, ...]
    comments: tuple[Note, ...]
    text_boxes: tuple[Note, ...]
    pictures: tuple[Picture, ...]
    stored_images: dict[str, int]  # by format; an image may be placed many times, or not at all
    unread: tuple[str, ...]


class Page(Immutable, rename="camel"):
    number: int
    width_px: int
    height_px: int


class DrawingInventory(Immutable):
    format: str
    pages: tuple[Page, ...]
    dpi: float | None  # at which a PDF or a metafile has these sizes


def inspect_file(
    path: Path, encoding: str | None = None
) -> WorkbookInventory | DxfInventory | DrawingInventory:
    if is_cad(path):
        return open_dxf(path, encoding).inventory()
    if path.suffix.lower() in (".pdf", *PICTURE_SUFFIXES):
        return _drawing(path)
    return workbook_inventory(open_workbook(path, encoding))


def workbook_inventory(book: Workbook) -> WorkbookInventory:
    notes = book.notes()
    return WorkbookInventory(
        format=book.format,
        sheets=tuple(map(_sheet, book.sheets)),
        defined_names=tuple(book.names),
        tables=tuple(book.tables),
        comments=_notes(notes, "comment"),
        text_boxes=_notes(notes, "text box"),
        pictures=book.pictures(),
        stored_images=dict(Counter(map(image_format, book.images.values()))),
        unread=tuple(book.unread()),
    )


def _notes(notes: list[Text], kind: str) -> tuple[Note, ...]:
    return tuple(Note(where=note.where, text=note.text) for note in notes if note.kind == kind)


def _sheet(sheet: Sheet) -> SheetInventory:
    markup = sheet.markup
    runs = [
        [row for _, row in run]
        for _, run in groupby(enumerate(markup.hidden_rows), lambda pair: pair[1] - pair[0])
    ]
    # A picture in a cell is stored as an error value, for programs that cannot show it.
    errors = (
        cell for cell, value in sheet.filled() if isinstance(value, CellError) and cell not in markup.pictures
    )
    return SheetInventory(
        name=sheet.name,
        state=sheet.state,
        range=str(Area(0, 0, len(sheet.rows) - 1, sheet.width - 1)) if sheet.width else "",
        cells=sum(len(row) - row.count("") for row in sheet.rows),
        formulas=len(markup.formulas),
        hidden_rows=tuple(f"{run[0] + 1}:{run[-1] + 1}" for run in runs),
        hidden_columns=tuple(":".join(map(column_name, run)) for run in markup.hidden_columns),
        merged=tuple(map(str, sheet.merged)),
        errors=tuple(map(cell_name, errors)),
        uncalculated=tuple(map(cell_name, markup.uncalculated)),
    )


def _drawing(path: Path) -> DrawingInventory:
    from PIL import Image

    from sectiongate.sources.images import read_image
    from sectiongate.sources.pdf import open_pdf

    content = read_bytes(path)
    kind = "pdf" if b"%PDF-" in content[:1024] else image_format(content)
    if kind == "pdf":
        with open_pdf(content, path) as document:
            sizes = [[ceil(side * (_DPI / 72)) for side in page.get_size()] for page in document]
    else:
        sizes = [list(read_image(content, path, 1, _DPI).grey.shape[::-1])]
        if kind == "tiff":
            later = range(2, getattr(Image.open(BytesIO(content)), "n_frames", 1) + 1)
            sizes += [list(read_image(content, path, page).grey.shape[::-1]) for page in later]
    pages = tuple(
        Page(number=number, width_px=size[0], height_px=size[1]) for number, size in enumerate(sizes, 1)
    )
    return DrawingInventory(format=kind, pages=pages, dpi=_DPI if kind in ("pdf", "emf", "wmf") else None)


def extract_pictures(path: Path, folder: Path) -> list[Path]:
    """Writes each picture as SHEET-NUMBER, and each image that no sheet shows as stored-NUMBER."""
    book = open_workbook(path)
    files: dict[Path, bytes] = {}
    taken: set[str] = set()
    shown = {picture.image for picture in book.pictures()}
    named = [(f"{picture.sheet}-{picture.number}", picture.image) for picture in book.pictures()]
    named += [
        (f"stored-{number}", image) for number, image in enumerate(sorted(book.images.keys() - shown), 1)
    ]
    for name, image in named:
        # Only what every file system accepts, and never two names that differ in case alone.
        name = re.sub(r"[^\w -]", "_", name)
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        files[folder / f"{name}.{image_format(book.images[image])}"] = book.images[image]
    for target, content in files.items():
        if target.exists() and read_bytes(target) != content:
            raise GateError(target, "a different file is already there.", "Move it, or choose another --out.")
    for target, content in files.items():
        write_atomically(target, content)
    return list(files)
