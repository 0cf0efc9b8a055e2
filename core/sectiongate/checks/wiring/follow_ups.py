"""After a failure, the next cases that will help to name its cause. A sound model needs none."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sectiongate.checks.wiring.blame import suspicions
from sectiongate.checks.wiring.presence import in_trials, watched_parts
from sectiongate.checks.wiring.runs import unexplained_crashes, unsteady_faults
from sectiongate.checks.wiring.stillness import controls_of
from sectiongate.checks.wiring.trials import Trial, trials_of
from sectiongate.contract.schema import Contract
from sectiongate.evidence.runs import Case, Run

# The verdict is settled by then, and these only sharpen the message.
MOST_FOR_BLAME = 16
# A crash that is not split blocks, so more is spent on those.
MOST_FOR_CRASHES = 120


class FollowUp(NamedTuple):
    case: Case
    levers: tuple[str, ...]  # those of its moves to keep
    id: str


def next_follow_ups(contract: Contract, runs: Sequence[Run]) -> list[FollowUp]:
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
    return [
        FollowUp(case, levers, f"follow-up {number}")
        for number, (levers, case) in enumerate(list(fresh.items())[:most], spent + 1)
    ]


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
        controls = list(controls_of(name, terms)) if terms else []
        for in_frame in trials.values():
            verdicts = [{trial: bool(code) for trial, code in in_trials(name, terms, in_frame).items()}]
            verdicts += [{d.trial: d.leaks for d in control.drifts(in_frame)} for control in controls]
            if shows := next((verdict for verdict in verdicts if any(verdict.values())), None):
                yield [t for t in shows if shows[t]], [t for t in shows if not shows[t]]
                break
