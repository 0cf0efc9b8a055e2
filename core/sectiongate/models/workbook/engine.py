"""The formula engine, given only the cells that matter and made to round as Excel does.

A whole workbook is never loaded into it: one formula that it cannot read would spoil the others.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from sectiongate.models.workbook.cells import Area, Content, Error, Spot, area_of
from sectiongate.models.workbook.formulas import Call, Item, Unreadable, parse_text, walk
from sectiongate.models.workbook.xlsx import Formula, Xlsx

if TYPE_CHECKING:
    from formualizer import Workbook

_ERRORS = {
    "Div": "#DIV/0!",
    "Na": "#N/A",
    "Name": "#NAME?",
    "Null": "#NULL!",
    "Num": "#NUM!",
    "Ref": "#REF!",
    "Value": "#VALUE!",
}
_ERROR_KINDS = {code: kind for kind, code in _ERRORS.items()}
# The engine has these, but their answers rest on the clock, on chance or on more than cells' values.
_UNREPEATABLE = {"NOW", "TODAY", "RAND", "RANDBETWEEN", "RANDARRAY", "CELL", "ISFORMULA", "FORMULATEXT"}
_ROUNDING = {"CEILING", "FLOOR", "CEILING.MATH", "FLOOR.MATH", "CEILING.PRECISE", "FLOOR.PRECISE"}
_READING_15_DIGITS = {"INT", "CONCATENATE", "CONCAT", "LEN", "LEFT", "MID", "RIGHT", "FIND", "SUBSTITUTE"}
_OF_ONE_VALUE = {
    "",
    "IF",
    "ABS",
    "INT",
    "ROUND",
    "ROUNDUP",
    "ROUNDDOWN",
    "SQRT",
    "RADIANS",
    "SIN",
    "COS",
    "TAN",
}
_ARITHMETIC = {"+", "-", "*", "/", "^"}
_CHAINAGE_FORMAT = re.compile(r'("[^;]*0)\\?\+(0+(?:\.0+)?)"')
_COMPARING_OR_JOINING = {"=", "<>", "<", ">", "<=", ">=", "&"}


class Incalculable(Exception):
    """The engine gave no answer that Excel could have given."""


@contextmanager
def _calculating(spot: Spot) -> Iterator[None]:
    from formualizer import ExcelEvaluationError, ParserError

    try:
        yield
    except (RuntimeError, ValueError, ExcelEvaluationError, ParserError) as error:
        raise Incalculable(spot) from error


@cache
def _has_function(name: str) -> bool:
    from formualizer import Workbook

    # IFERROR would hide the #NAME? of a missing function, so each is tried by itself.
    probe = Workbook()
    probe.add_sheet("S")
    with suppress(Incalculable), _calculating(Spot(0, 1, 1)):
        probe.set_formula("S", 1, 1, f"={name}()")
        answer = probe.evaluate_cell("S", 1, 1)
        return not (isinstance(answer, dict) and answer["kind"] in ("Name", "NImpl"))
    return False


def lacking(items: list[Item]) -> str:
    """The first thing in a formula that cannot be calculated here, or nothing."""
    for item in walk(items):
        match item:
            case Unreadable(what):
                return what
            case Call("INDIRECT", [_, style]) if style not in (["TRUE"], ["1"]):
                return "INDIRECT with R1C1 addresses"
            case Call("", [_, _, *_]):
                return "a union of ranges"
            case Call(name) if name and (name in _UNREPEATABLE or not _has_function(name)):
                return f"the function {name}"
    return ""


def _to_15_digits(value: Any) -> Any:
    if isinstance(value, list):
        return [_to_15_digits(item) for item in value]
    return float(f"{value:.15g}") if isinstance(value, float) else value


def _address(area: Area) -> str:
    # Sheets are renamed, so that no user's name needs quoting or can be mistaken for a cell.
    last = Spot(area.sheet, area.bottom, area.right)
    return f"sheet_{area.sheet}!{area.first.a1}" + ("" if area.is_cell else f":{last.a1}")


def _written(items: list[Item], spot: Spot, rounded: bool = False) -> str:
    """Excel compares numbers, and turns them into text, at 15 digits: 0.1 + 0.2 = 0.3 holds there."""
    operands: list[list[Item]] = [[]]
    signs = []
    for item in items:
        if isinstance(item, str) and item in _COMPARING_OR_JOINING:
            signs.append(item)
            operands.append([])
        else:
            operands[-1].append(item)
    texts = []
    for operand, sign in zip(operands, [*signs, ""], strict=True):
        text = "".join(_written_item(item, spot) for item in operand)
        exact = all(isinstance(i, str) or (isinstance(i, Area) and not i.is_cell) for i in operand[:1])
        texts.append(f"SG_15({text})" if (signs or rounded) and (len(operand) > 1 or not exact) else text)
        texts.append(sign)
    return "".join(texts)


def _written_item(item: Item, spot: Spot) -> str:
    match item:
        case Area():
            return _address(item)
        case Call("INDIRECT", [target, *_]):
            return f"INDIRECT(SG_ADDRESS({_written(target, spot)},{spot.sheet},{spot.row},{spot.column}))"
        case Call("OFFSET", [[Area() as anchor], *rest]) if anchor == spot.area:
            # The engine would take the formula's own address for a circle.
            return _written_item(Call("OFFSET", [[f'INDIRECT("{_address(anchor)}")'], *rest]), spot)
        case Call("TEXT", [number, [str(pattern)]]) if parts := _CHAINAGE_FORMAT.fullmatch(pattern):
            # The engine drops the + of a chainage such as 1+200.00.
            digits = f'TEXT({_written(number, spot)},{parts[1]}{parts[2]}")'
            return f'REPLACE({digits},LEN({digits})+1-{len(parts[2])},0,"+")'
        case Call(name, [number, step]) if name in _ROUNDING:
            # Left alone, the engine takes FLOOR(0.3, 0.1) for 0.2.
            size = f"{'ABS' if '.' in name else ''}({_written(step, spot)})"
            return f"SG_15({name}(SG_15(({_written(number, spot)})/{size}),1)*{size})"
        case Call(name, arguments):
            rounded = name in _READING_15_DIGITS
            return f"{name}({','.join(_written(argument, spot, rounded) for argument in arguments)})"
    return str(item)


def _one_value(items: list[Item]) -> list[Item]:
    """Outside an array formula, `=widths*2` takes the width in the formula's own row or column."""
    single: list[Item] = []
    for item in items:
        if isinstance(item, Area) and not item.is_cell:
            single.append("@")
        if isinstance(item, Call) and item.name in _OF_ONE_VALUE:
            item = Call(item.name, [_one_value(argument) for argument in item.arguments])
        single.append(item)
    return single


def _netted(items: list[Item]) -> list[Item]:
    """Where a formula's last step cancels all but the last digits, as in =0.3-0.2-0.1, Excel gives 0."""
    signs = [item if isinstance(item, str) else "" for item in items]
    steps = [
        at for at in range(1, len(items)) if signs[at] in ("+", "-") and signs[at - 1] not in _ARITHMETIC
    ]
    if not steps or _COMPARING_OR_JOINING.intersection(signs):
        return items
    before, last = items[: steps[-1]], items[steps[-1] :]
    net = "IF(ABS(net_)<ABS(before_)*2^-50,0,net_)"
    return [Call("LET", [["before_"], before, ["net_"], ["before_", *last], [net]])]


class Engine:
    """Holds stored values, but for the cells that it is given a formula or a value for."""

    def __init__(self, book: Xlsx) -> None:
        self._book = book
        self._loaded: set[Area] = set()
        self._filled: set[Spot] = set()

    @cached_property
    def _cells(self) -> "Workbook":
        import formualizer

        options = formualizer.EvaluationConfig()
        options.enable_parallel = False
        # A formula may name a range that it stands in, as long as it does not read itself.
        options.cycle_detection = "runtime"
        options.date_system = "1904" if self._book.from_1904 else "1900"
        cells = formualizer.Workbook(
            config=formualizer.WorkbookConfig(mode=formualizer.WorkbookMode.Ephemeral, eval_config=options)
        )
        cells.set_temporal_egress("serial")
        cells.register_function("SG_15", _to_15_digits, min_args=1, max_args=1)
        cells.register_function("SG_ADDRESS", self._indirect_address, min_args=4, max_args=4)
        for sheet in self._book.sheets:
            cells.add_sheet(f"sheet_{sheet.number}")
        return cells

    def _indirect_address(self, text: object, *at: float) -> object:
        area = self.area_named(text, Spot(*map(int, at)))
        return (
            text if isinstance(text, dict) else _address(area) if area else {"type": "Error", "kind": "Ref"}
        )

    def area_named(self, text: object, spot: Spot) -> Area | None:
        """Where INDIRECT(text) points from `spot`."""
        match parse_text(self._book, str(text), spot, spot):
            case [Area() as area]:
                return area
        return None

    def load(self, areas: Iterable[Area]) -> None:
        for area in areas:
            if area not in self._loaded:
                self._loaded.add(area)
                for spot in self._book.spots(area):
                    if spot not in self._filled and (content := self._book.stored(spot)) is not None:
                        self.set_value(spot, content)

    def set_value(self, spot: Spot, content: Content) -> None:
        value: Any = content
        if isinstance(content, Error):
            value = {"type": "Error", "kind": _ERROR_KINDS.get(content.code, "Value")}
        self._filled.add(spot)
        self._cells.set_value(f"sheet_{spot.sheet}", spot.row, spot.column, value)

    def set_formula(self, spot: Spot, formula: Formula, items: list[Item]) -> None:
        if ":" in walk(items):
            # The engine follows what A1:INDEX(...) reads only in a formula that has an INDIRECT.
            items = [Call("IF", [["TRUE"], items, ['INDIRECT("")']])]
        if formula.kind not in ("array", "spill"):
            self._set(spot, _written(_netted(_one_value(items)), spot))
            return
        # Each cell picks its own element, so that any of them can be overwritten.
        rows, columns = len(formula.area.rows), len(formula.area.columns)
        row, column = spot.row - formula.origin.row + 1, spot.column - formula.origin.column + 1
        element = f"INDEX(all_,IF(ROWS(all_)=1,1,{row}),IF(COLUMNS(all_)=1,1,{column}))"
        if formula.kind == "spill":
            element = f"IF(AND(ROWS(all_)={rows},COLUMNS(all_)={columns}),{element},#SPILL!)"
        self._set(spot, f"LET(all_,{_written(items, formula.origin)},{element})")

    def _set(self, spot: Spot, text: str) -> None:
        self._filled.add(spot)
        with _calculating(spot):
            self._cells.set_formula(f"sheet_{spot.sheet}", spot.row, spot.column, f"={text}")

    def results(self, spots: Collection[Spot]) -> dict[Spot, Content]:
        """Raises Incalculable with the first cell that has no proper result."""
        results: dict[Spot, Content] = {}
        if spots:
            with _calculating(next(iter(spots))):
                self._cells.evaluate_all()
        for spot in spots:
            value: Any = self._cells.get_value(f"sheet_{spot.sheet}", spot.row, spot.column)
            if isinstance(value, dict) and value["kind"] in _ERRORS:
                results[spot] = Error(_ERRORS[value["kind"]])
            elif isinstance(value, str | bool):
                results[spot] = value
            elif isinstance(value, float | int | None):
                results[spot] = float(value or 0)
            else:
                raise Incalculable(spot)
        return results

    def spills(self, spot: Spot) -> bool:
        """Whether the formula fills more than its own cell."""
        spill = self._cells.inspect_cell(_address(spot.area), include_values=False).cell.spill
        return spill is not None and not area_of(spot.sheet, str(spill.extent).rpartition("!")[2]).is_cell

    def trial(self, items: list[Item], spot: Spot) -> Content:
        """What a piece of the formula at `spot` gives there. The engine must hold values only."""
        try:
            self._set(spot, _written(items, spot))
            return self.results([spot])[spot]
        finally:
            self.set_value(spot, self._book.stored(spot))
