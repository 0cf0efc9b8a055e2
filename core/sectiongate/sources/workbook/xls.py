"""What calamine leaves out of an xls file. Record numbers and layouts are those of [MS-XLS]."""

import struct
from collections.abc import Iterator
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import olefile

from sectiongate.contract.addresses import cell_name
from sectiongate.errors import GateError
from sectiongate.sources.workbook.cells import COMPILED, PERCENT_FORMATS, Markup, may_show_unit
from sectiongate.sources.workbook.compiled import linked_sheets, name_target
from sectiongate.sources.workbook.contents import Contents, DefinedName, Picture, Text
from sectiongate.sources.workbook.office_art import placed_pictures, stored_images

_BEGIN, _END, _CONTINUE, _PASSWORD, _SHEET = 0x809, 0x0A, 0x3C, 0x2F, 0x85
_NAME, _SHEET_LINKS, _BOOK_LINK, _FORMAT, _STYLE = 0x18, 0x17, 0x1AE, 0x41E, 0xE0
_ROW, _COLUMNS, _FORMULA, _NUMBER_RUN = 0x208, 0x7D, 0x06, 0xBD
_NUMBERS, _RANGE_FORMULAS = (0x203, 0x27E, _FORMULA), (0x4BC, 0x221)
_DRAWING_GROUP, _DRAWING, _OBJECT, _OBJECT_TEXT, _COMMENT = 0xEB, 0xEC, 0x5D, 0x1B6, 0x1C
_EXCEL_97 = 0x600
_BUILT_IN_NAMES = {"\x06": "_xlnm.Print_Area", "\x07": "_xlnm.Print_Titles", "\x0d": "_xlnm._FilterDatabase"}


class _Record(NamedTuple):
    kind: int
    body: bytes
    more: list[bytes]  # the records that continue it

    def word(self, at: int) -> int:
        return int.from_bytes(self.body[at : at + 2], "little")

    @property
    def whole(self) -> bytes:
        return self.body + b"".join(self.more)


def _string(body: bytes, at: int, length: int) -> tuple[str, int]:
    """Text after the byte that says whether it is wide, and where it ends."""
    end = at + 1 + length * (1 + (body[at] & 1))
    return body[at + 1 : end].decode("utf-16-le" if body[at] & 1 else "latin-1", "replace"), end


class Xls(Contents):
    def __init__(self, path: Path, content: bytes) -> None:
        locked = GateError(path, "this workbook is protected by a password.", "Save a copy without one.")
        with olefile.OleFileIO(BytesIO(content)) as file:
            if file.exists("EncryptedPackage"):
                raise locked
            name = next(filter(file.exists, ("Workbook", "Book")), None)
            self._stream: bytes = file.openstream(name).read() if name else b""
            self._embedded = sorted({entry[0] for entry in file.listdir() if entry[0].startswith("MBD")})
        self._globals = list(self._records(0))
        if any(record.kind == _PASSWORD for record in self._globals):
            raise locked
        if not self._globals or self._globals[0].word(0) != _EXCEL_97:
            problem = "this is another kind of document, or a workbook from before Excel 97."
            raise GateError(path, problem, "Open it in Excel and save it as .xlsx.")
        self._starts = {
            _string(record.body, 7, record.body[6])[0]: int.from_bytes(record.body[:4], "little")
            for record in self._global(_SHEET)
        }

    def _global(self, kind: int) -> list[_Record]:
        return [record for record in self._globals if record.kind == kind]

    def _records(self, at: int) -> Iterator[_Record]:
        """The records of the sheet that starts here, without those of the charts inside it."""
        depth, last = 0, None
        while at + 4 <= len(self._stream):
            kind, size = struct.unpack_from("<HH", self._stream, at)
            body, at = self._stream[at + 4 : at + 4 + size], at + 4 + size
            depth += (kind == _BEGIN) - (kind == _END)
            if kind == _CONTINUE and last:
                last.more.append(body)
                continue
            if last:
                yield last
            if depth < 1:
                return
            last = _Record(kind, body, []) if depth == 1 else None
        if depth:
            raise EOFError("a sheet has no end")

    @cached_property
    def _formats(self) -> dict[int, str]:
        codes = PERCENT_FORMATS | {
            entry.word(0): _string(entry.body, 4, entry.word(2))[0] for entry in self._global(_FORMAT)
        }
        styles = (codes.get(style.word(2), "") for style in self._global(_STYLE))
        return {number: code for number, code in enumerate(styles) if may_show_unit(code)}

    def markup(self, sheet: str) -> Markup:
        markup, cell = Markup(), (0, 0)
        for record in self._records(self._starts[sheet]):
            if record.kind in _NUMBERS or record.kind == _NUMBER_RUN:
                cell = record.word(0), record.word(2)
                styles = range(4, len(record.body) - 2, 6) if record.kind == _NUMBER_RUN else [4]
                for column, at in enumerate(styles, cell[1]):
                    if code := self._formats.get(record.word(at)):
                        markup.formats[cell[0], column] = code
                if record.kind == _FORMULA:
                    markup.formulas[cell] = COMPILED + record.body[20:].hex()
            elif record.kind in _RANGE_FORMULAS and cell in markup.formulas:
                markup.formulas[cell] += record.body.hex()
            elif record.kind == _ROW and record.word(12) & 0x20:
                markup.hidden_rows.append(record.word(0))
            elif record.kind == _COLUMNS and record.word(8) & 1:
                markup.hidden_columns.append((record.word(0), record.word(2)))
        return markup

    def names(self) -> list[DefinedName]:
        sheets = list(self._starts)
        links = [
            link
            for record in self._global(_SHEET_LINKS)
            for link in struct.iter_unpack("<Hhh", record.whole[2:])
        ]
        linked = linked_sheets(links, [book.word(2) == 0x401 for book in self._global(_BOOK_LINK)], sheets)
        found = []
        for record in self._global(_NAME):
            name, end = _string(record.body, 14, record.body[3])
            target = name_target(record.body[end : end + record.word(4)], "H", linked)
            found.append(
                DefinedName(
                    name=_BUILT_IN_NAMES.get(name, name),
                    sheet=["", *sheets][record.word(8)],
                    refers_to=target,
                )
            )
        return found

    @cached_property
    def _drawn(self) -> dict[str, list[_Record]]:
        kinds = (_DRAWING, _OBJECT, _OBJECT_TEXT, _COMMENT)
        return {
            sheet: [record for record in self._records(at) if record.kind in kinds]
            for sheet, at in self._starts.items()
        }

    def notes(self) -> list[Text]:
        found = []
        for sheet, records in self._drawn.items():
            cells = {
                note.word(6): cell_name((note.word(0), note.word(2)))
                for note in records
                if note.kind == _COMMENT
            }
            owner = -1
            for record in records:
                if record.kind == _OBJECT:
                    owner = record.word(6)
                elif record.kind == _OBJECT_TEXT:
                    kind, where = (
                        ("comment", f"{sheet}!{cells[owner]}") if owner in cells else ("text box", sheet)
                    )
                    found.append(Text(_object_text(record)[0].strip(), kind, where))
        return found

    def pictures(self) -> list[Picture]:
        return [
            picture
            for sheet, records in self._drawn.items()
            for picture in placed_pictures(sheet, b"".join(map(_drawing_bytes, records)))
        ]

    def images(self) -> dict[str, bytes]:
        return stored_images(b"".join(record.whole for record in self._global(_DRAWING_GROUP)))

    def embedded_files(self) -> list[str]:
        return self._embedded


def _object_text(record: _Record) -> tuple[str, list[bytes]]:
    """The text that continues a record, and what follows the text and its fonts."""
    text, pieces, font_bytes = "", list(record.more), record.word(12)
    while pieces and len(text.encode("utf-16-le")) < 2 * record.word(10):
        text += _string(piece := pieces.pop(0), 0, len(piece))[0]
    while pieces and font_bytes > 0:
        font_bytes -= len(pieces.pop(0))
    return text, pieces


def _drawing_bytes(record: _Record) -> bytes:
    # On a sheet with many shapes, Excel lets the drawing run on after whichever record came last.
    if record.kind == _DRAWING:
        return record.whole
    return b"".join(_object_text(record)[1] if record.kind == _OBJECT_TEXT else record.more)
