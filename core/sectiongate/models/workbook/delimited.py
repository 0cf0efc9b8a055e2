"""Writes a copy of a CSV file that differs only in the fields that were changed."""

import re
from collections.abc import Mapping

from sectiongate.models.workbook.cells import Entry, Spot
from sectiongate.sources.workbook.cells import show


def patched_csv(text: str, delimiter: str, entries: Mapping[Spot, Entry]) -> str:
    mark = re.escape(delimiter)
    fields = re.compile(rf'( *+)("(?:[^"]|"")*+"|[^{mark}\r\n]*)({mark}|\r\n?|\n|\Z)')
    preamble = re.match(r"\ufeff?(?:sep=.\r?\n)?", text)
    pieces, row, column = [preamble[0] if preamble else ""], 1, 1
    for found in fields.finditer(text, len(pieces[0])):
        indent, field, end = found.groups()
        if (spot := Spot(0, row, column)) in entries:
            quoted, field = field.startswith('"'), show(entries[spot])
            if quoted or re.search(rf'^ |["\r\n{mark}]', field):
                field = '"' + field.replace('"', '""') + '"'
        pieces += [indent, field, end]
        row, column = (row, column + 1) if end == delimiter else (row + 1, 1)
    return "".join(pieces)
