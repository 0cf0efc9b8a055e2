"""Plans the cases: few regenerations, in which every parameter is seen against every part."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from sectiongate.contract.coverage import parts_without_controls, used_by_rules
from sectiongate.contract.expressions import Expression, expression
from sectiongate.contract.parts import PartTerms
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, listed
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.readings import BASELINE
from sectiongate.evidence.runs import REPEAT, Case, Move
from sectiongate.models.copies import changed_cells
from sectiongate.models.cover import bits
from sectiongate.models.demands import Demands
from sectiongate.models.levers import FrameValues, Lever, Panel
from sectiongate.models.schedule import Setting, levels_of, option_count, schedule
from sectiongate.models.steps import DOWN, UP, Level, Steps, choose, range_end, shares
from sectiongate.sources.library import Sources

_SIZES = ("width", "height", "radius", "diameter", "length", "area", "count")
# When steps would make the contract itself impossible, they are shortened, and at last reversed.
_RETREATS = (1.0, 0.4, 0.15, -1.0, -0.15)
_MOST_SETTINGS_TRIED = 256  # in search of one under which a part exists


def plan_cases(gate: Gate, sources: Sources, inputs: Inputs, through_workbook: bool) -> tuple[Case, ...]:
    """The baseline first and its repeat last. The same contract and values always give the same plan."""
    return Plan(gate, sources, inputs, through_workbook).cases


def baseline_case(inputs: Inputs) -> Case:
    values = {f.name: {name: value.value for name, value in sorted(f.values.items())} for f in inputs.frames}
    return Case(id=BASELINE, values=values)


class _Variant(NamedTuple):
    """Switches and choices that bring out what today's values hide."""

    setting: Setting
    parts: dict[str, bool]  # and whether each needs its negative controls here


class Plan:
    def __init__(self, gate: Gate, sources: Sources, inputs: Inputs, through_workbook: bool) -> None:
        self._gate, self._baseline = gate, baseline_case(inputs)
        self._parts = {name: part for name, part in gate.contract.parts.items() if not part.unchecked}
        self._steps = Steps(gate.contract)
        self.cases: tuple[Case, ...] = (self._baseline,)
        if gate.contract.mutation.skip:
            return
        for formulas in (True, False):
            try:
                self._panel = Panel(
                    gate,
                    sources,
                    inputs,
                    self._baseline.values,
                    through_workbook=through_workbook,
                    formulas=formulas,
                )
                self.cases = (
                    self._baseline,
                    *self._mutations(),
                    Case(id=REPEAT, values=self._baseline.values),
                )
                return
            except GateError:
                # A model that is handed values does not need a workbook that can be recalculated.
                if through_workbook or not formulas:
                    raise

    def part_of(self, case: Case, levers: Collection[str], case_id: str) -> Case | None:
        """A follow-up: `case` with only some of its moves. None if a formula then has no result."""
        moves = {name: move for name, move in case.moves.items() if name in levers}
        if (values := self._panel.values(changed_cells(case.held, moves))) is None:
            return None
        return Case(
            id=case_id, values=values, against=case.against, moves=moves, held=case.held, follows=case.id
        )

    def _mutations(self) -> list[Case]:
        contract, levers = self._gate.contract, self._panel.levers
        self._bases: dict[tuple[str, int], list[float]] = {}
        self._masks = Demands(levers).mask
        self._shapes = [(part, *shape) for part in self._parts.values() for shape in _shapes(part)]
        proven = self._masks(
            name for part in self._parts.values() for name in part.drivers - {*part.may_move_with}
        )
        demands = Demands(levers)
        demands.wanted[0] = demands.everything
        for part in self._parts.values():
            demands.add_part(part, controls=True, unproven=~proven)
        if parts_without_controls(contract):
            demands.add_alone(_mask([n for n, lever in enumerate(levers) if option_count(lever) > 2]))
            # Any lever may be what moves those parts, so one with nothing else to show must move alone.
            demands.add_alone(self._masks(contract.parameters.keys() - used_by_rules(contract)) & ~proven)
        cases: list[Case] = []
        self._add(cases, self._baseline, levers, demands)
        for variant in self._variants():
            cases.append(
                start := self._case(f"case {len(cases) + 1}", self._baseline, levers, variant.setting)
            )
            demands = Demands(levers)
            for name, controls in variant.parts.items():
                demands.add_part(self._parts[name], controls=controls, unproven=~proven)
            self._add(cases, start, [_standing_at(lever, start.values) for lever in levers], demands)
        return cases

    def _add(self, cases: list[Case], start: Case, levers: Sequence[Lever], demands: Demands) -> None:
        on_grid = set(range(len(levers)))
        for setting in schedule(levers, demands):
            # Each lever's first step lands off every usual grid, so that rounding cannot hide.
            first = on_grid & {lever for lever, level in setting.items() if level.kind == "step"}
            on_grid -= first
            case = self._case(f"case {len(cases) + 1}", start, levers, setting, first)
            if case.moves:
                cases.append(case)

    def _case(
        self,
        case_id: str,
        start: Case,
        levers: Sequence[Lever],
        setting: Setting,
        off_grid: Collection[int] = (),
    ) -> Case:
        retreats: Counter[tuple[int, str]] = Counter()  # by lever and frame
        values = None
        for _ in _RETREATS:
            moves = {
                levers[lever].name: move
                for lever, level in sorted(setting.items())
                if (
                    move := self._move(
                        case_id, start, lever, levers[lever], level, retreats, lever in off_grid
                    )
                ).cells
            }
            values = self._panel.values(changed_cells(start.moves, moves))
            if not (impossible := self._impossible(start.values, values, setting)):
                break
            retreats.update(impossible)
        if values is None:
            raise GateError(
                self._gate.place("parameters"),
                f"a parameter's formula gives an error when {listed(moves)} change.",
                "Give them a smaller step, a range or choices that the workbook can calculate.",
            )
        return Case(id=case_id, values=values, against=start.id, moves=moves, held=start.moves)

    def _move(
        self,
        case_id: str,
        start: Case,
        position: int,
        lever: Lever,
        level: Level,
        retreats: Counter[tuple[int, str]],
        off_grid: bool,
    ) -> Move:
        if (bases := self._bases.get((start.id, position))) is None:
            bases = [0.0 if k.options else self._steps.base(k, start.values[k.frame]) for k in lever.knobs]
            self._bases[start.id, position] = bases
        cells = []
        for place, (knob, share) in enumerate(
            zip(lever.knobs, shares(f"{lever.name} {case_id}", len(bases)), strict=True)
        ):
            if level.kind == "stagger" and not place >> level.number & 1:
                continue
            sign = level.number if level.kind in ("step", "end") else 1
            value: float | str | None
            if knob.options:
                value = choose(knob, level)
            elif level.kind != "end" or (value := range_end(knob, sign)) is None:
                retreat = _RETREATS[retreats[position, knob.frame]]
                sign = sign if retreat > 0 else -sign
                value = self._steps.stepped(knob, bases[place] * abs(retreat), sign, share, off_grid=off_grid)
            if value != knob.today:
                cells.append((knob.address, knob.stored(value)))
        return Move(parameters=lever.parameters, cells=tuple(cells))

    def _impossible(
        self, before: FrameValues, after: FrameValues | None, setting: Setting
    ) -> set[tuple[int, str]]:
        """The knobs whose steps take a dimension past what any model could make."""
        knobs: set[tuple[int, str]] = set()
        levers, pool = self._panel.levers, sum(1 << lever for lever in setting)
        if after is None:
            return {(lever, knob.frame) for lever in setting for knob in levers[lever].knobs}
        for part, formula, is_size in self._shapes:
            if not (involved := self._masks(formula.names) & pool):
                continue
            for frame, values in after.items():
                if (
                    not _possible(formula.value(values), is_size)
                    and _possible(formula.value(before[frame]), is_size)
                    and part.expected_in(frame, values)
                ):
                    # A knob that frames share goes by the name of the first.
                    for lever in bits(involved):
                        owners = {knob.frame for knob in levers[lever].knobs}
                        knobs.update((lever, owner) for owner in ({frame} & owners or owners))
        return knobs

    def _variants(self) -> list[_Variant]:
        variants: list[_Variant] = []
        for name, part in self._parts.items():
            for setting, controls in self._hidden_behind(part):
                for variant in variants:
                    joined = setting | variant.setting
                    if all(joined[lever] == level for lever, level in setting.items()) and all(
                        self._frames_with(self._parts[other], joined)
                        >= self._frames_with(self._parts[other], own)
                        for other, own in [
                            (name, setting),
                            *((other, variant.setting) for other in variant.parts),
                        ]
                        if self._masks(self._parts[other].condition_names) & _mask(joined.keys() - own.keys())
                    ):
                        variant.setting.update(setting)
                        variant.parts[name] = controls or variant.parts.get(name, False)
                        break
                else:
                    variants.append(_Variant(dict(setting), {name: controls}))
        return variants

    def _hidden_behind(self, part: PartTerms) -> Iterator[tuple[Setting, bool]]:
        """Settings under which the part exists in more frames, or may follow other parameters."""
        levers, waking = self._panel.levers, {}
        if part.when is not None:
            conditions = list(bits(self._masks(part.condition_names)))
            seen = self._frames_with(part, {})
            wanted = {frame for frame in self._baseline.values if part.in_frame(frame)}
            choices = [[None, *_absolute_levels(levers[lever])] for lever in conditions]
            for levels in islice(product(*choices), _MOST_SETTINGS_TRIED):
                setting = {lever: level for lever, level in zip(conditions, levels, strict=True) if level}
                if seen != wanted and (more := self._frames_with(part, setting) - seen):
                    seen, waking = seen | more, waking or setting
                    yield setting, True
        groups = [self._masks(dimension.names) for dimension in part.dimensions.values()]
        groups.append(self._masks(part.drivers) if part.may_move_with else 0)
        for lever in sorted({lever for group in groups if group.bit_count() > 1 for lever in bits(group)}):
            knobs = levers[lever].knobs
            # Catalogue sizes are numbers like any other; a word or a switch selects a branch.
            if knobs[0].options and (isinstance(knobs[0].today, str) or set(knobs[0].options) == {0, 1}):
                for level in _absolute_levels(levers[lever]):
                    setting = waking | {lever: level}
                    if any(choose(knob, level) != knob.today for knob in knobs) and self._frames_with(
                        part, setting
                    ):
                        yield setting, False

    def _frames_with(self, part: PartTerms, setting: Setting) -> set[str]:
        values = self._case("", self._baseline, self._panel.levers, setting).values
        return {frame for frame in values if part.expected_in(frame, values[frame])}


def _mask(levers: Collection[int]) -> int:
    return sum(1 << lever for lever in levers)


def _absolute_levels(lever: Lever) -> list[Level]:
    """Levels that mean the same in every frame."""
    if count := option_count(lever):
        return [Level("pick", option) for option in range(count)]
    return list(dict.fromkeys([UP, DOWN, *levels_of(lever)]))


def _standing_at(lever: Lever, values: FrameValues) -> Lever:
    knobs = (knob._replace(today=values[knob.frame][knob.parameter]) for knob in lever.knobs)
    return lever._replace(knobs=tuple(knobs))


def _shapes(part: PartTerms) -> Iterator[tuple[Expression, bool]]:
    """Expressions that must keep a value, and whether that value is a size."""
    dimensions = part.dimensions
    for name, dimension in dimensions.items():
        yield expression(dimension.equals), name in _SIZES
    for low, high in (("min_x", "max_x"), ("min_y", "max_y")):
        if low in dimensions and high in dimensions:
            yield expression(f"({dimensions[high].equals}) - ({dimensions[low].equals})"), True


def _possible(value: float | None, is_size: bool) -> bool:
    return value is not None and (value > -1e-9 or not is_size)
