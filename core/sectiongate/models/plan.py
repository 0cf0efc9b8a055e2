"""Plans the cases: few regenerations, in which every parameter is seen against every part."""

from collections.abc import Collection
from itertools import product

from msgspec.structs import replace

from sectiongate.contract.coverage import parts_without_controls, used_by_rules
from sectiongate.contract.schema import Contract, Gate
from sectiongate.errors import GateError
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.readings import BASELINE
from sectiongate.evidence.runs import REPEAT, Case
from sectiongate.models.copies import changed_cells
from sectiongate.models.cover import bits, mask_of
from sectiongate.models.demands import Demands
from sectiongate.models.levers import Panel
from sectiongate.models.schedule import Setting, option_count, schedule
from sectiongate.models.steps import Level
from sectiongate.models.turning import CaseMaker
from sectiongate.models.variants import variants
from sectiongate.sources.library import Sources

# Steps, as multiples of the usual one, for a formula such as ROUNDUP() that a usual step does not change.
_LONGER_STEPS = (4, -4, 12, -12)


def plan_cases(gate: Gate, sources: Sources, inputs: Inputs, through_workbook: bool) -> tuple[Case, ...]:
    """The baseline first and its repeat last. The same contract and values always give the same plan."""
    return Plan(gate, sources, inputs, through_workbook).cases


def baseline_case(inputs: Inputs) -> Case:
    values = {f.name: {name: value.value for name, value in sorted(f.values.items())} for f in inputs.frames}
    return Case(id=BASELINE, values=values)


class Plan:
    def __init__(self, gate: Gate, sources: Sources, inputs: Inputs, through_workbook: bool) -> None:
        baseline = baseline_case(inputs)
        self.cases: tuple[Case, ...] = (baseline,)
        for formulas in () if gate.contract.mutation.skip else (True, False):
            try:
                self._panel = Panel(gate, sources, inputs, baseline.values, through_workbook, formulas)
                mutations = _mutations(gate.contract, CaseMaker(gate, self._panel, baseline))
                self.cases = (baseline, *mutations, replace(baseline, id=REPEAT))
                return
            except GateError:
                # A model that is handed values does not need a workbook that can be recalculated.
                if through_workbook or not formulas:
                    raise

    def part_of(self, case: Case, levers: Collection[str], case_id: str) -> Case | None:
        """A follow-up: `case` with only some of its moves. None if a formula then has no result."""
        moves = {name: move for name, move in case.moves.items() if name in levers}
        values = self._panel.values(changed_cells(case.held, moves))
        if values is None:
            return None
        start = next(planned for planned in self.cases if planned.id == case.against)
        moves = self._panel.credited(moves, start.values, values)
        return replace(case, id=case_id, values=values, moves=moves, follows=case.id)


def _mutations(contract: Contract, maker: CaseMaker) -> list[Case]:
    panel = maker.panel
    parts = {name: part for name, part in contract.parts.items() if not part.unchecked}
    unproven = ~panel.mask(name for part in parts.values() for name in part.drivers - {*part.may_move_with})
    demands = Demands(panel, unproven)
    demands.wanted[0], demands.staggered = demands.everything, demands.whole
    for part in parts.values():
        demands.add_part(part, controls=True)
    if parts_without_controls(contract):
        # Any lever may be what moves those parts. So one with nothing else to show must move alone, and so
        # must a choice, each of whose values has to make a difference somewhere.
        demands.add_alone(panel.mask(contract.parameters.keys() - used_by_rules(contract)) & unproven)
        demands.add_alone(mask_of(n for n, lever in enumerate(panel.levers) if option_count(lever) > 2))
    affordable = contract.mutation.regenerations - 2  # besides the baseline and its repeat
    later = []
    for variant in variants(maker, parts):
        own = Demands(panel, unproven)
        for name, controls in variant.parts.items():
            own.add_part(parts[name], controls=controls)
        later.append((variant.setting, own))
    # What the variants will need is not spent on second directions.
    needed = sum(1 + len(schedule(maker.levers, own, affordable, 0)) for _, own in later)
    cases: list[Case] = []
    _add_cases(cases, maker, schedule(maker.levers, demands, affordable, affordable - needed))
    for setting, own in later:
        cases.append(start := replace(maker.case(setting), id=_next_id(cases)))
        from_there = maker.starting_from(start)
        _add_cases(cases, from_there, schedule(from_there.levers, own, affordable, 0))
    for name in contract.parameters:
        _add_longer_steps(cases, maker, name)
    return cases


def _next_id(cases: list[Case]) -> str:
    return f"case {len(cases) + 1}"


def _add_cases(cases: list[Case], maker: CaseMaker, settings: list[Setting]) -> None:
    for setting in settings:
        if (case := maker.case(setting, _next_id(cases))).moves:
            cases.append(case)


def _add_longer_steps(cases: list[Case], maker: CaseMaker, name: str) -> None:
    """For a parameter that follows a formula, and has kept today's value in some frame."""
    today = maker.start.values
    unmoved = {f for f in today if all(case.values[f][name] == today[f][name] for case in cases)}
    for reach, lever in product(_LONGER_STEPS, bits(maker.panel.mask([name]))):
        knob = maker.levers[lever].knobs[0]
        # A stated step is the most that the model is known to take.
        if unmoved and not (knob.options or knob.step):
            case = maker.case({lever: Level("step", reach)}, _next_id(cases))
            if moved := {frame for frame in unmoved if case.values[frame][name] != today[frame][name]}:
                unmoved -= moved
                cases.append(case)
