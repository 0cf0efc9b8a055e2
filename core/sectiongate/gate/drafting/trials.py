"""Regenerates a model with pools of cells changed, and keeps what moved."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sectiongate.contract.policy import POLICY
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, listed
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.runs import REPEAT, Case, Move, Run
from sectiongate.gate.drafting.pools import Pools
from sectiongate.geometry.curves import Part
from sectiongate.geometry.displacement import has_moved
from sectiongate.models.copies import changed_cells
from sectiongate.models.levers import Lever, Panel
from sectiongate.models.plan import baseline_case
from sectiongate.models.runner import Runner
from sectiongate.models.steps import UP, Steps, choose, shares
from sectiongate.sources.library import Sources


class PartIn(NamedTuple):
    frame: str
    part: str


def parts_of(run: Run) -> dict[PartIn, Part]:
    frames = run.frames.items()
    return {PartIn(name, part): curves for name, frame in frames for part, curves in frame.parts.items()}


def run_baseline(gate: Gate, runner: Runner, inputs: Inputs, remedy: str = "Mend the model.") -> Run:
    (baseline,) = runner.run([baseline_case(inputs)])
    if baseline.error:
        raise GateError(gate.path.parent, f"the model fails with today's values.\n{baseline.error}\n", remedy)
    return baseline


class Trials:
    """Every parameter of `gate` is a lever, and takes the steps that `check` would give it."""

    def __init__(self, gate: Gate, sources: Sources, inputs: Inputs, runner: Runner, baseline: Run) -> None:
        self._gate, self._runner, self._today = gate, runner, baseline_case(inputs).values
        self._panel = Panel(gate, sources, inputs, self._today, through_workbook=False, formulas=False)
        self._steps, self._before = Steps(gate.contract), parts_of(baseline)
        self._levers = self._panel.levers
        self._pools = Pools(len(self._levers))
        self._only_way: dict[str, int] = {}  # of levers that the model takes in one direction only
        self.runs = [Run(case=baseline_case(inputs), frames=baseline.frames)]  # those that gave geometry
        self.count = 1
        self.breaking: dict[str, str] = {}  # by parameter, what the model said when it alone changed

    def find_drivers(self) -> dict[PartIn, list[str]]:
        """The parameters that move each part."""
        if unsteady := self._moved(self._run(Case(id=REPEAT, values=self._today))):
            problem = (
                f"two runs with the same values differ in {listed(sorted({key.part for key in unsteady}))}."
            )
            raise GateError(self._gate.path.parent, problem, "Make the model repeatable first.")
        while pool := self._pools.next_pool():
            levers = [self._levers[number] for number in pool]
            signs = self._signs(levers)
            run = self._try(levers, signs)
            if run.error and len(levers) == 1:
                self._only_way[levers[0].name] = -signs[levers[0].name]
                if (run := self._try(levers, signs)).error:
                    self.breaking[levers[0].name] = run.error
            self._pools.note(pool, None if run.error else self._moved(run))
        keys = dict.fromkeys(key for run in self.runs for key in parts_of(run))
        return {key: [self._levers[number].name for number in self._pools.drivers(key)] for key in keys}

    def stretch(self, drafted: Gate) -> None:
        """Takes the draft's longest steps both ways, so that a response which bends is not called linear."""
        self._steps = Steps(drafted.contract)
        levers = [v for v in self._levers if v.name in drafted.contract.parameters and not v.knobs[0].options]
        signs = self._signs(levers)
        for way in (1, -1) if levers else ():
            self._try(levers, {name: way * sign for name, sign in signs.items()}, longest=True)

    def _signs(self, levers: Iterable[Lever]) -> dict[str, int]:
        return {
            lever.name: 1 if shares(f"way {self.count} {lever.name}", 1)[0] < 0.5 else -1 for lever in levers
        }

    def _try(self, levers: Iterable[Lever], signs: Mapping[str, int], *, longest: bool = False) -> Run:
        moves = {}
        for lever in levers:
            sign, cells = self._only_way.get(lever.name, signs[lever.name]), []
            for knob, share in zip(
                lever.knobs, shares(f"{lever.name} {self.count}", len(lever.knobs)), strict=True
            ):
                if knob.options:
                    value = choose(knob, UP)
                else:
                    base = self._steps.base(knob, self._today[knob.frame])
                    value = self._steps.stepped(knob, base * sign, 1.0 if longest else share)
                cells.append((knob.address, knob.stored(value)))
            moves[lever.name] = Move(parameters=lever.parameters, cells=tuple(cells))
        values = self._panel.values(changed_cells(moves)) or self._today
        run = self._run(Case(id=f"case {self.count}", values=values, moves=moves))
        if not run.error:
            self.runs.append(run)
        return run

    def _run(self, case: Case) -> Run:
        self.count += 1
        return self._runner.run([case])[0]

    def _moved(self, run: Run) -> set[PartIn]:
        after, absent, policy = parts_of(run), Part(()), POLICY.wiring
        return {
            key
            for key in after.keys() | self._before.keys()
            if has_moved(
                self._before.get(key, absent), after.get(key, absent), policy.still_mm, policy.accuracy_cap_mm
            )
        }
