"""Reads a formula into a tree in which every name, table and reference has become a plain area."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from sectiongate.contract.addresses import MAX_COLUMNS, MAX_ROWS, column_name, unquote
from sectiongate.models.workbook.cells import Area, Spot, area_of, column_number
from sectiongate.models.workbook.xlsx import Formula, Xlsx

_LETTER = r"""[^\s'"!(),;+\-*/^&=<>:{}%\[\]#@$]"""
_TEXT = r'"(?:[^"]|"")*+"'
# A to XFD, and rows from 1: "Zed1" and "H0" are names.
_COLUMN, _ROW = r"\$?(?i:[A-W]?[A-Z]{1,2}|X[A-E][A-Z]|XF[A-D])", r"\$?[1-9][0-9]{0,6}"
_CELL = _COLUMN + _ROW
_TOKEN = re.compile(
    rf"""(?P<literal>{_TEXT}|\{{(?:{_TEXT}|[^}}"])*+\}})
    |(?:(?P<sheet>'(?:[^']|'')++'|(?:\[[0-9]+\])?{_LETTER}*+(?::{_LETTER}++)?|\#REF)!)?
     (?:(?P<area>{_CELL}(?::{_CELL})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?!{_LETTER}|[(\[!])
       |(?P<error>\#[A-Z/0_]+[!?]?)
       |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[Ee][-+]?[0-9]+)?)
       |(?P<call>{_LETTER}*+)\(
       |(?P<table>{_LETTER}*+\[(?:'.|[^\[\]']|\[(?:'.|[^\]'])*+\])*+\])
       |(?P<name>{_LETTER}++))
    |(?P<sign><>|<=|>=|.)""",
    re.VERBOSE | re.DOTALL,
)
_PREFIXES = re.compile(r"^(?:_XL(?:FN|WS)\.)+")
# Excel nests functions 64 deep at most.
MAX_BRACKETS = 100
MAX_NAMES_WITHIN_NAMES = 20
MAX_NAMES_USED = 10_000  # by one formula


class Call(NamedTuple):
    name: str  # in capitals; empty for plain brackets
    arguments: list[list["Item"]]


class Unreadable(NamedTuple):
    what: str  # completes "it uses ..."


# Text is an operator or a literal, as written.
Item = str | Area | Call | Unreadable


def walk(items: list[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        if isinstance(item, Call):
            for argument in item.arguments:
                yield from walk(argument)


@lru_cache(maxsize=1024)
def _tokens(text: str) -> tuple[re.Match[str], ...]:
    return tuple(_TOKEN.finditer(text))


def _moved(address: str, rows: int, columns: int) -> str:
    """As when a formula is copied: what has no $ moves, and wraps at the sheet's edge."""

    def move(part: re.Match[str]) -> str:
        if part[0][0] == "$":
            return part[0]
        if part[0].isdigit():
            return str((int(part[0]) + rows - 1) % MAX_ROWS + 1)
        return column_name((column_number(part[0]) + columns - 1) % MAX_COLUMNS)

    return re.sub(r"\$?(?:[A-Za-z]+|[0-9]+)", move, address) if rows or columns else address


def text_at(formula: Formula, spot: Spot) -> str:
    """A shared formula as Excel shows it in one of its cells."""
    shift = spot.row - formula.origin.row, spot.column - formula.origin.column
    return "".join(
        token[0].removesuffix(token["area"]) + _moved(token["area"], *shift) if token["area"] else token[0]
        for token in _tokens(formula.text)
    )


def parse(book: Xlsx, formula: Formula, spot: Spot) -> list[Item]:
    if formula.kind == "dataTable":
        inputs = [area_of(spot.sheet, cell) for cell in formula.text.split()]
        margins = formula.area._replace(top=formula.area.top - 1, left=formula.area.left - 1)
        return [Unreadable("a what-if data table"), margins, *inputs]
    spot = spot if formula.kind == "shared" else formula.origin
    return parse_text(book, formula.text, spot, formula.origin)


def parse_text(
    book: Xlsx,
    text: str,
    spot: Spot,
    origin: Spot,
    within: tuple[str, ...] = (),
    uses: Iterator[int] | None = None,
) -> list[Item]:
    """`text` was written for `origin` and now stands at `spot`, as the meaning of the names `within`."""
    stack, uses = [Call("", [[]])], uses or count()
    for token in _tokens(text):
        items, sign = stack[-1].arguments[-1], token["sign"]
        if len(stack) > MAX_BRACKETS:
            return [Unreadable(f"more than {MAX_BRACKETS} levels of brackets")]
        if token["call"] is not None:
            stack.append(Call(_PREFIXES.sub("", token["call"].upper()), [[]]))
        elif sign == "," and len(stack) > 1:
            stack[-1].arguments.append([])
        elif sign == ")" and len(stack) > 1:
            call = stack.pop()
            stack[-1].arguments[-1] += _simplified(book, call)
            if call.name and book.definition(spot.sheet, call.name):
                # What a named LAMBDA reads, its caller reads.
                stack[-1].arguments[-1] += parse_text(book, call.name, spot, origin, within, uses)
        elif token["area"] or token["name"] or token["table"]:
            items += _reference(book, token, spot, origin, within, uses)
        elif not token[0].isspace():
            items.append(token["error"] or token[0])
        elif items and isinstance(items[-1], Area) and _starts_operand(text[token.end() : token.end() + 1]):
            items.append(Unreadable("the intersection of two ranges"))
    return stack[0].arguments[0] if len(stack) == 1 else [Unreadable("a bracket that is not closed")]


def _starts_operand(character: str) -> bool:
    return bool(re.match(rf"{_LETTER}|[$']", character))


def _simplified(book: Xlsx, call: Call) -> list[Item]:
    match call:
        # These read where a range is, not what it holds.
        case Call("ROWS" | "COLUMNS" as name, [[Area() as area]]):
            return [str(len(area.rows if name == "ROWS" else area.columns))]
        case Call("ROW" | "COLUMN" as name, [[Area() as area]]) if area.is_cell:
            return [str(area.top if name == "ROW" else area.left)]
        case Call("ANCHORARRAY", [[Area() as area]]) if area.first in book.formulas:
            return [book.formulas[area.first].area]
        case Call("SUMIF" | "AVERAGEIF" as name, [[Area() as tested], test, [Area() as summed]]):
            # Excel gives the last range the size of the first.
            bottom, right = summed.top + len(tested.rows) - 1, summed.left + len(tested.columns) - 1
            summed = summed._replace(bottom=min(bottom, MAX_ROWS), right=min(right, MAX_COLUMNS))
            return [Call(name, [[tested], test, [summed]])]
        case Call("SINGLE", arguments):
            return ["@", Call("", arguments)]
    return [call]


def _reference(
    book: Xlsx, token: re.Match[str], spot: Spot, origin: Spot, within: tuple[str, ...], uses: Iterator[int]
) -> list[Item]:
    prefix = unquote(token["sheet"] or "")
    if "[" in prefix.replace("[0]", ""):
        return [Unreadable("a link to another workbook")]
    prefix = prefix.removeprefix("[0]")
    ends = [book.sheet_numbers.get(name.casefold()) for name in prefix.split(":")] if prefix else [spot.sheet]
    sheets = [sheet for sheet in ends if sheet is not None]
    if len(sheets) < len(ends):
        return ["#REF!"]
    if token["table"]:
        return [_table_area(book, token["table"], spot)]
    name = token["name"] or token["area"]
    if token["area"]:
        address = _moved(name, spot.row - origin.row, spot.column - origin.column)
        # Jan:Mar!A1 stands only in a list of arguments, so it can be spelled out.
        items: list[Item] = []
        for sheet in range(min(sheets), max(sheets) + 1):
            items += [area_of(sheet, address), ","]
        return items[:-1]
    if name.upper() in ("TRUE", "FALSE") or name.startswith("_xlpm."):
        return [name]
    if definition := book.definition(sheets[0], name):
        # Each use of a name is spelled out, so names that repeat other names multiply.
        if name in within or len(within) >= MAX_NAMES_WITHIN_NAMES or next(uses) >= MAX_NAMES_USED:
            return [Unreadable(f'the name "{name}", which is defined by itself or by too many others')]
        # A name's relative references are written for A1.
        meaning = parse_text(book, definition, spot, Spot(spot.sheet, 1, 1), (*within, name), uses)
        return meaning if len(meaning) == 1 else [Call("", [meaning])]
    if name.casefold() in book.tables:
        return [_table_area(book, f"{name}[]", spot)]
    return [Unreadable(f'the undefined name "{name}"')]


def _table_area(book: Xlsx, text: str, spot: Spot) -> Item:
    name = text.partition("[")[0]
    words = [re.sub("'(.)", r"\1", word).casefold() for word in re.findall(r"\[((?:'.|[^\[\]'])+)\]", text)]
    if not (table := book.tables.get(name.casefold())):
        return Unreadable(f'the unknown table "{name}"')
    bands = {
        "#all": (table.area.top, table.area.bottom),
        "#headers": (table.area.top,),
        "#data": table.data_rows,
        "#totals": (table.area.bottom,),
        "#this row": (spot.row,),
    }
    if any(word not in bands and word not in table.columns for word in words):
        return Unreadable(f'an unknown column of the table "{name}"')
    rows = [row for word in words for row in bands.get(word, ())] or table.data_rows
    offsets = [table.columns.index(word) for word in words if word not in bands]
    columns = [table.area.columns[offset] for offset in offsets or (0, -1)]
    return Area(table.area.sheet, min(rows), min(columns), max(rows), max(columns))
