"""Works out which lever causes a symptom, from the cases in which it shows and those in which it does not."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sectiongate.checks.wiring.trials import Trial
from sectiongate.evidence.runs import Case

# A lever that passed with a short step may still fail at the end of its range.
_CLEARS_UP_TO = 2.5


class Suspicion(NamedTuple):
    trial: Trial  # in which the symptom shows
    levers: tuple[str, ...]  # at least one of them causes it

    @property
    def parameters(self) -> tuple[str, ...]:
        return parameters_of(self.trial.case, self.levers)


def parameters_of(case: Case, levers: Iterable[str]) -> tuple[str, ...]:
    """A lever stands for its own parameter where it has one, not for the formulas that follow it."""
    followers = {lever: case.moves[lever].parameters for lever in levers}
    return tuple(
        sorted({n for lever, names in followers.items() for n in ([lever] if lever in names else names)})
    )


def suspicions(failing: Sequence[Trial], passing: Iterable[Trial]) -> list[Suspicion]:
    """Enough to explain every failing trial, the sharpest first."""
    cleared: dict[tuple[str, object], float] = {}
    for trial in passing:
        for lever, (way, size) in trial.nudges.items():
            cleared[lever, way] = max(size * _CLEARS_UP_TO, cleared.get((lever, way), 0.0))
    left = []
    for trial in failing:
        levers = {
            lever for lever, (way, size) in trial.nudges.items() if size > cleared.get((lever, way), -1)
        }
        left.append((trial, levers or set(trial.nudges)))
    left.sort(key=lambda item: (len(item[1]), len(item[0].nudges)))
    found = []
    while left:
        trial, levers = left[0]
        for _, others in left:
            levers = levers & others or levers
        found.append(Suspicion(trial, tuple(sorted(levers))))
        left = [item for item in left[1:] if levers.isdisjoint(item[1])]
    return found


def blamed(found: Iterable[Suspicion]) -> tuple[str, ...]:
    return tuple(sorted({name for suspicion in found for name in suspicion.parameters}))
