"""What the two binary formats, xls and xlsb, have in common."""

import struct

from sectiongate.contract.addresses import column_name

_RELATIVE = 0xC000
_ONE_CELL, _RANGE = 0x1A, 0x1B  # PtgRef3d and PtgArea3d, without their class bits


def name_target(tokens: bytes, row_code: str, sheets: list[str]) -> str:
    """What a defined name refers to, as xlsx writes it.

    `row_code` is the struct code of a row number, and `sheets` is what the tokens count sheets in.
    """
    count = {_ONE_CELL: 1, _RANGE: 2}.get(tokens[0] & 0x1F, 0) if tokens and tokens[0] >= 0x20 else 0
    shape = struct.Struct(f"<xH{count}{row_code}{count}H")
    if count and len(tokens) == shape.size:
        sheet, *numbers = shape.unpack(tokens)
        rows, columns = numbers[:count], numbers[count:]
        if sheet < len(sheets) and sheets[sheet] and not any(column & _RELATIVE for column in columns):
            corners = (f"${column_name(column)}${row + 1}" for row, column in zip(rows, columns, strict=True))
            return "'{}'!{}".format(sheets[sheet].replace("'", "''"), ":".join(corners))
    return "a formula or a deleted cell"


def linked_sheets(links: list[tuple[int, ...]], own_book: list[bool], names: list[str]) -> list[str]:
    """The sheet of each (book, first, last) link, or "" where it is not one sheet of this workbook."""
    return [
        names[first] if book < len(own_book) and own_book[book] and 0 <= first == last < len(names) else ""
        for book, first, last in links
    ]
