"""The cells that a formula mentions. Nothing here calculates."""

import re
from collections.abc import Iterator

from sectiongate.contract.addresses import Area, Cell, column_name, parse_area, parse_cell, unquote
from sectiongate.sources.workbook.cells import COMPILED

_STRING = r'"(?:[^"]|"")*"'
_QUOTED_SHEET = r"'(?:[^']|'')*'"
_SHIFTED = re.compile(
    rf"{_STRING}|{_QUOTED_SHEET}|(?<![\w.$])(\$?)([A-Z]{{1,3}})(\$?)([1-9][0-9]*)(?![\w(!.])"
)
_MENTION = re.compile(
    rf"{_STRING}|(?:(?P<sheet>{_QUOTED_SHEET}|[\w.:]+)!)?(?P<target>[\w.$\\]+(?::[\w$]+)?)(?P<call>\()?"
)


def shifted(formula: str, origin: Cell, cell: Cell) -> str:
    """A shared formula as it reads in another of the cells that share it."""

    def move(match: re.Match[str]) -> str:
        if not match[2]:
            return match[0]
        row, column = parse_cell(match[2] + match[4])
        row += 0 if match[3] else cell[0] - origin[0]
        column += 0 if match[1] else cell[1] - origin[1]
        return f"{match[1]}{column_name(column)}{match[3]}{row + 1}"

    return _SHIFTED.sub(move, formula)


def reaches_out(formula: str) -> bool:
    """Whether it may read another workbook."""
    return formula.startswith(COMPILED) or bool(re.search(r"\[[^\]]*\][^\[\]!(),+*/]*!", formula))


def is_traceable(formula: str) -> bool:
    """Whether every cell that it reads is written out in it, or behind a defined name."""
    hidden = r"\[|\b(?:INDIRECT|OFFSET)\(|[A-Za-z_]\w*:\w+!"
    return not formula.startswith(COMPILED) and not re.search(hidden, re.sub(_STRING, "", formula), re.I)


def mentions(formula: str) -> Iterator[tuple[str, Area | str]]:
    """Each range or name in a formula, with the sheet written before it, or ""."""
    for match in _MENTION.finditer(formula):
        if match["target"] and not match["call"]:
            sheet = unquote(match["sheet"] or "")
            try:
                yield sheet, parse_area(match["target"])
            except ValueError:
                yield sheet, match["target"]
