"""After a failure, the next cases that will help to name its cause. A sound model needs none."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice

from sectiongate.checks.wiring.blame import suspicions
from sectiongate.checks.wiring.presence import in_trials, watched_parts
from sectiongate.checks.wiring.runs import unexplained_crashes, unsteady_faults
from sectiongate.checks.wiring.stillness import Control, controls_of
from sectiongate.checks.wiring.trials import Trial, trials_of
from sectiongate.contract.parts import PartTerms
from sectiongate.contract.schema import Contract
from sectiongate.evidence.runs import Case, Run

# The verdict is settled by then, and these only sharpen the message.
MOST_FOR_BLAME = 16
# A crash that is not split blocks, so more is spent on those.
MOST_FOR_CRASHES = 120


def next_follow_ups(
    contract: Contract, runs: Sequence[Run], part_of: Callable[[Case, Collection[str], str], Case | None]
) -> list[Case]:
    """`part_of` makes a case with a new id from some of the moves of another."""
    spent = sum(1 for run in runs if run.case.follows)
    crashes = unexplained_crashes(runs)
    settled = any(len(run.case.moves) == 1 for run in crashes)
    pooled = [run.case for run in crashes if len(run.case.moves) > 1]
    if pooled and spent < (2 * MOST_FOR_BLAME if settled else MOST_FOR_CRASHES):
        # One at a time, and the smallest first: what it reveals may account for the rest.
        case = min(pooled, key=lambda case: len(case.moves))
        levers = tuple(case.moves)
        wanted = [(case, levers[: len(levers) // 2]), (case, levers[len(levers) // 2 :])]
    else:
        wanted = list(_narrowings(contract, runs))
    done = {(run.case.follows, tuple(sorted(run.case.moves))) for run in runs}
    fresh = {levers: case for case, levers in wanted if (case.id, tuple(sorted(levers))) not in done}
    most = 2 if pooled else max(MOST_FOR_BLAME - spent, 0)
    cases: list[Case] = []
    for levers, parent in list(fresh.items())[:most]:
        if follow_up := part_of(parent, levers, f"follow-up {spent + len(cases) + 1}"):
            cases.append(follow_up)
    return cases


def _narrowings(contract: Contract, runs: Sequence[Run]) -> Iterator[tuple[Case, tuple[str, ...]]]:
    """Half of the suspects for each symptom, until one lever has shown it alone."""
    if any(unsteady_faults(contract, runs)):
        return
    for failing, passing in _symptoms(contract, trials_of(runs)):
        for trial, levers in suspicions(failing, passing):
            if len(trial.case.moves) > 1:
                yield trial.case, levers[: max(len(levers) // 2, 1)]


def _symptoms(
    contract: Contract, trials: dict[str, list[Trial]]
) -> Iterator[tuple[list[Trial], list[Trial]]]:
    """The trials in which each shows and does not, in the first frame that has it."""
    for name, terms in watched_parts(contract).items():
        # A property that only one other parameter of its part could have moved needs no narrowing.
        controls = [
            control
            for control in (controls_of(name, terms) if terms else ())
            if not control.property_name or len(control.drivers - control.free) > 1
        ]
        shown = (
            symptom for in_frame in trials.values() for symptom in _in_frame(name, terms, controls, in_frame)
        )
        yield from islice(shown, 1)


def _in_frame(
    name: str, terms: PartTerms | None, controls: list[Control], trials: list[Trial]
) -> Iterator[tuple[list[Trial], list[Trial]]]:
    codes = in_trials(name, terms, trials)
    if any(codes.values()):
        yield [trial for trial in codes if codes[trial]], [trial for trial in codes if not codes[trial]]
    for control in controls:
        if leaking := [drift.trial for drift in control.drifts(trials) if drift.leaks]:
            yield leaking, control.passing(trials, leaking)
