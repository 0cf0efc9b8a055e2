"""What calamine leaves out of an xlsb file. Record numbers and layouts are those of [MS-XLSB]."""

import struct
from collections.abc import Iterator
from functools import cached_property

from sectiongate.contract.addresses import Area, cell_name
from sectiongate.sources.workbook.cells import COMPILED, PERCENT_FORMATS, Markup, may_show_unit
from sectiongate.sources.workbook.compiled import linked_sheets, name_target
from sectiongate.sources.workbook.contents import MAX_CELLS, DefinedName, Table, Text
from sectiongate.sources.workbook.package import Package

_ROW, _NAME, _FORMAT, _STYLE, _COLUMNS, _SHEET, _TABLE = 0, 39, 44, 47, 60, 156, 343
_SHEET_LINKS, _CELL_STYLES, _COMMENT, _COMMENT_TEXT = 362, 617, 635, 637
_SIZE, _CELLS, _FORMULAS, _RANGE_FORMULAS = 148, range(2, 12), range(8, 12), (426, 427)
_IS_OWN_BOOK = {355: False, 357: True, 358: True, 667: False}


def _varying(content: bytes, at: int) -> tuple[int, int]:
    """A number stored seven bits to the byte, and where it ends."""
    number = 0
    for shift in (0, 7, 14, 21):
        number |= (content[at] & 0x7F) << shift
        at += 1
        if content[at - 1] < 0x80:
            break
    return number, at


def _integer(record: bytes, at: int, size: int = 4) -> int:
    return int.from_bytes(record[at : at + size], "little")


def _string(record: bytes, at: int) -> tuple[str, int]:
    length = _integer(record, at)
    end = at + 4 + (0 if length == 0xFFFFFFFF else 2 * length)
    return record[at + 4 : end].decode("utf-16-le", "replace"), end


class Xlsb(Package):
    def _records(self, part: str) -> Iterator[tuple[int, bytes]]:
        content, at = self.read(part), 0
        while at < len(content):
            kind, at = _varying(content, at)
            size, at = _varying(content, at)
            yield kind, content[at : at + size]
            at += size

    @cached_property
    def sheet_parts(self) -> dict[str, str]:
        links, found = self.links(self.main), {}
        for kind, record in self._records(self.main):
            if kind == _SHEET:
                link, end = _string(record, 8)
                if link in links:
                    found[_string(record, end)[0]] = links[link].part
        return found

    @cached_property
    def _formats(self) -> list[str]:
        codes, styles = dict(PERCENT_FORMATS), []
        for part in self.linked(self.main, "styles"):
            for kind, record in self._records(part):
                if kind == _FORMAT:
                    codes[_integer(record, 0, 2)] = _string(record, 2)[0]
                elif kind == _STYLE:
                    styles.append(codes.get(_integer(record, 2, 2), ""))
                elif kind == _CELL_STYLES:
                    styles.clear()  # those so far were named styles, which cells do not count
        return [code if may_show_unit(code) else "" for code in styles]

    def oversize(self, sheet: str) -> Area | None:
        records = self._records(self.sheet_parts[sheet]) if sheet in self.sheet_parts else iter(())
        row, extent = 0, Area(0, 0, 0, 0)
        for kind, record in records:
            # The declared size counts cells that are only formatted too, so it can only rule the limit out.
            if kind == _SIZE and (_integer(record, 4) + 1) * (_integer(record, 12) + 1) <= MAX_CELLS:
                return None
            if kind == _ROW:
                row = _integer(record, 0)
            elif kind in _CELLS:
                extent = Area(0, 0, max(extent.bottom, row), max(extent.right, _integer(record, 0)))
        return extent if extent.size > MAX_CELLS else None

    def markup(self, sheet: str) -> Markup:
        markup, cell = Markup(), (0, 0)
        for kind, record in self._records(self.sheet_parts[sheet]) if sheet in self.sheet_parts else ():
            if kind == _ROW:
                cell = (_integer(record, 0), 0)
                if record[11] & 0x10:
                    markup.hidden_rows.append(cell[0])
            elif kind in _CELLS:
                cell, style = (cell[0], _integer(record, 0)), _integer(record, 4, 3)
                if style < len(self._formats) and self._formats[style]:
                    markup.formats[cell] = self._formats[style]
                if kind in _FORMULAS:
                    result_end = _string(record, 8)[1] if kind == 8 else 16 if kind == 9 else 9
                    markup.formulas[cell] = COMPILED + record[result_end + 2 :].hex()
            elif kind in _RANGE_FORMULAS and cell in markup.formulas:
                markup.formulas[cell] += record.hex()
            elif kind == _COLUMNS and record[16] & 1:
                markup.hidden_columns.append((_integer(record, 0), _integer(record, 4)))
        return markup

    def names(self) -> list[DefinedName]:
        records = list(self._records(self.main))
        sheets = [_string(record, _string(record, 8)[1])[0] for kind, record in records if kind == _SHEET]
        links = [
            link
            for kind, record in records
            if kind == _SHEET_LINKS
            for link in struct.iter_unpack("<Iii", record[4:])
        ]
        linked = linked_sheets(
            links, [_IS_OWN_BOOK[kind] for kind, _ in records if kind in _IS_OWN_BOOK], sheets
        )
        found = []
        for record in (record for kind, record in records if kind == _NAME):
            (name, end), home = _string(record, 9), _integer(record, 5)
            target = name_target(record[end + 4 : end + 4 + _integer(record, end)], "I", linked)
            found.append(
                DefinedName(name=name, sheet=sheets[home] if home < len(sheets) else "", refers_to=target)
            )
        return found

    def tables(self) -> list[Table]:
        found = []
        for sheet, sheet_part in self.sheet_parts.items():
            for part in self.linked(sheet_part, "table"):
                for record in (record for kind, record in self._records(part) if kind == _TABLE):
                    top, bottom, left, right = struct.unpack_from("<4I", record)
                    name = _string(record, _string(record, 64)[1])[0]
                    found.append(Table(name=name, sheet=sheet, range=str(Area(top, left, bottom, right))))
        return found

    def comments(self, sheet: str) -> Iterator[Text]:
        cell = (0, 0)
        for part in self.linked(self.sheet_parts[sheet], "comments"):
            for kind, record in self._records(part):
                if kind == _COMMENT:
                    cell = (_integer(record, 4), _integer(record, 12))
                elif kind == _COMMENT_TEXT:
                    yield Text(_string(record, 1)[0].strip(), "comment", f"{sheet}!{cell_name(cell)}")
