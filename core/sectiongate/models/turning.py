"""Turns a setting of levers into a case: the changed cells, and every parameter's value."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from typing import Self

from sectiongate.contract.expressions import Expression, expression
from sectiongate.contract.parts import PartTerms
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, listed
from sectiongate.evidence.runs import Case, Move
from sectiongate.models.copies import changed_cells
from sectiongate.models.cover import bits, mask_of
from sectiongate.models.levers import FrameValues, Panel
from sectiongate.models.schedule import Setting
from sectiongate.models.steps import Level, Steps, choose, range_end, shares, stagger_turns

_SIZES = ("width", "height", "radius", "diameter", "length", "area", "count")
# When steps would make the contract itself impossible, they are shortened, and at last reversed.
_RETREATS = (1.0, 0.4, 0.15, 0.05, -1.0, -0.15)

_Retreats = Counter[tuple[int, str]]  # by lever and frame


class CaseMaker:
    """Makes cases that are compared with `start`."""

    def __init__(self, gate: Gate, panel: Panel, start: Case) -> None:
        self._gate, self.panel, self.start, self.levers = gate, panel, start, panel.levers
        self._steps = Steps(gate.contract)
        self._shapes = [(part, *shape) for part in gate.contract.parts.values() for shape in _shapes(part)]
        self._bases: dict[int, list[float]] = {}

    def starting_from(self, start: Case) -> Self:
        maker = copy(self)
        maker.start, maker._bases = start, {}
        maker.levers = tuple(
            lever._replace(
                knobs=tuple(k._replace(today=start.values[k.frame][k.parameter]) for k in lever.knobs)
            )
            for lever in self.levers
        )
        return maker

    def case(self, setting: Setting, label: str = "") -> Case:
        """`label` is its id, and makes its steps differ from those of other cases."""
        retreats: _Retreats = Counter()
        for _ in _RETREATS:
            moves = {}
            for lever, level in sorted(setting.items()):
                if (move := self._move(lever, level, label, retreats)).cells:
                    moves[self.levers[lever].name] = move
            values = self.panel.values(changed_cells(self.start.moves, moves))
            if not (impossible := set(self._impossible(values, mask_of(setting)))):
                break
            retreats.update(impossible)
        if values is None:
            raise GateError(
                self._gate.place("parameters"),
                f"a parameter's formula gives an error after a change to {listed(moves)}.",
                "Give those a smaller step, a range or choices that the workbook can calculate.",
            )
        moves = self.panel.credited(moves, self.start.values, values)
        return Case(id=label, values=values, against=self.start.id, moves=moves, held=self.start.moves)

    def _move(self, position: int, level: Level, label: str, retreats: _Retreats) -> Move:
        name, parameters, knobs = self.levers[position]
        if position not in self._bases:
            self._bases[position] = [self._steps.base(knob, self.start.values[knob.frame]) for knob in knobs]
        bases, cells = self._bases[position], []
        reach = level.number if level.kind in ("step", "mixed", "end") else 1
        for place, share in enumerate(shares(f"{name} {label}", len(knobs))):
            knob = knobs[place]
            if level.kind == "stagger" and level.number not in stagger_turns(len(knobs))[place]:
                continue
            value: float | str | None
            if knob.options:
                value = choose(knob, level)
            elif level.kind != "end" or (value := range_end(knob, reach)) is None:
                step = bases[place] * reach * _RETREATS[retreats[position, knob.frame] if retreats else 0]
                value = self._steps.stepped(
                    knob, -step if level.kind == "mixed" and place % 2 else step, share
                )
            if value != knob.today:
                cells.append((knob.address, knob.stored(value)))
        return Move(parameters=parameters, cells=tuple(cells))

    def _impossible(self, after: FrameValues | None, pool: int) -> Iterator[tuple[int, str]]:
        """The knobs whose steps take a dimension past what any model could make."""
        if after is None:
            yield from ((lever, knob.frame) for lever in bits(pool) for knob in self.levers[lever].knobs)
            return
        for part, formula, is_size in self._shapes:
            involved = self.panel.mask(formula.names) & pool
            for frame, values in after.items() if involved else ():
                if (
                    not _possible(formula.value(values), is_size)
                    and _possible(formula.value(self.start.values[frame]), is_size)
                    and part.expected_in(frame, values)
                ):
                    for lever in bits(involved):
                        # A knob that frames share goes by the name of the first.
                        owners = {knob.frame for knob in self.levers[lever].knobs}
                        yield from ((lever, owner) for owner in {frame} & owners or owners)


def _shapes(part: PartTerms) -> Iterator[tuple[Expression, bool]]:
    """Expressions that must keep a value, and whether that value is a size."""
    dimensions = part.dimensions
    for name, dimension in dimensions.items():
        yield expression(dimension.equals), name in _SIZES
    for low, high in (("min_x", "max_x"), ("min_y", "max_y")):
        if low in dimensions and high in dimensions:
            yield _span(expression(dimensions[low].equals), expression(dimensions[high].equals)), True


def _span(low: Expression, high: Expression) -> Expression:
    return Expression("", low.names + high.names, lambda values: high.term(values) - low.term(values))


def _possible(value: float | None, is_size: bool) -> bool:
    return value is not None and (value > -1e-9 or not is_size)
