"""What the cases could not show. Unless the contract owns up to it, that blocks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from sectiongate.checks.wiring.stillness import controls_of
from sectiongate.checks.wiring.trials import Trial, shown
from sectiongate.contract.coverage import parts_named_elsewhere, used_by_rules
from sectiongate.contract.schema import Contract
from sectiongate.errors import listed
from sectiongate.evidence.readings import Fault, Measured
from sectiongate.evidence.runs import Case, Recording
from sectiongate.evidence.wiring import Wiring
from sectiongate.units import SCALE


def stated_gaps(contract: Contract) -> Measured:
    lines = [
        f"The part {name}: {terms.unchecked}" for name, terms in contract.parts.items() if terms.unchecked
    ]
    elsewhere = parts_named_elsewhere(contract)
    if reason := contract.mutation.skip:
        lines.append(f"Whether the model follows its parameters (mutation is skipped): {reason}")
    elif contract.parameters and (loose := sorted(elsewhere - contract.parts.keys())):
        lines.append(
            f"Which parameters move {listed(loose, 20)}: a part with no table has no negative control."
        )
    bare = (n for n, t in contract.parts.items() if not (t.unchecked or t.dimensions or n in elsewhere))
    if names := listed(bare, 20):
        lines.append(f"The size and place of {names}: the contract gives no dimension.")
    return Measured(not_checked=tuple(lines))


def never_made(contract: Contract, recording: Recording, frames: Sequence[str], complete: bool) -> Measured:
    """Parts for which no frame and no case calls."""
    faults, lines = [], []
    for name, terms in contract.parts.items():
        cases = (run.case.values for run in recording.runs)
        if terms.unchecked or any(terms.expected_in(f, case.get(f, {})) for case in cases for f in frames):
            continue
        if not any(map(terms.in_frame, frames)):
            message = f"No frame matches {listed(terms.frames)}, so the part {name} is never checked."
        elif contract.mutation.skip or not complete:
            lines.append(f"The part {name}: it is switched off, and no case switched it on.")
            continue
        else:
            condition = " and ".join(map(str, terms.conditions))
            message = (
                f"No value that was tried makes `{condition}` true, so the part {name} is never checked."
            )
        faults.append(Fault(code="PART_NEVER_MADE", key=f"parts.{name}", message=message, parts=(name,)))
    return Measured(faults=tuple(faults), not_checked=tuple(lines))


def unexercised(contract: Contract, trials: Sequence[Trial], wiring: Wiring) -> Measured:
    """For a recording with no case missing or crashed."""
    changed = frozenset().union(*(trial.changed for trial in trials))
    # A limit that only a rule reads is no reason to demand a model that can be regenerated.
    driving = frozenset().union(*(terms.drivers for terms in contract.parts.values()))
    faults, lines = [], []
    if idle := sorted(contract.parameters.keys() - changed - (used_by_rules(contract) - driving)):
        why = "no other value is legal, or a formula holds it" if trials else "there is only today's geometry"
        faults.append(
            Fault(
                code="MUTATION_NOT_RUN",
                key="mutation",
                message=f"Nothing shows that the model follows {listed(idle)}: {why}.",
                remedy="Widen its range, or bind it to the cell that is typed in." if trials else "",
            )
        )
    for name, tried in wiring.tried.items():
        terms = contract.parameters[name]
        if terms.range and not terms.integer and tried.least is not None and tried.most is not None:
            low, high = (end * SCALE[terms.unit] for end in terms.range)
            if max(tried.least - low, high - tried.most) > (high - low) / 1000:
                reached = f"{shown(contract, name, tried.least)} to {shown(contract, name, tried.most)}"
                lines.append(f"The ends of the range of {name}: its cells took it only from {reached}.")
        elif len(tried.choices) < len(terms.choices):
            lines.append(f"Some choices of {name}: its formula did not reach them.")
    moves = {lever: move for trial in trials for lever, move in trial.case.moves.items()}
    together = sorted({move.parameters for move in moves.values() if len(move.parameters) > 1})
    if groups := "; ".join(listed(names) for names in together):
        lines.append(
            f"Which of {groups} the model reads: they share a cell or a formula, and change together."
        )
    return Measured(faults=tuple(faults), not_checked=tuple(lines))


_Key = TypeVar("_Key")
_Ways = frozenset[tuple[str, object]]  # parameters, each with whether it went up, or with its choice


def one_sided(contract: Contract, today: Case, trials: Sequence[Trial]) -> Measured:
    """Checks that a large plan ran with a parameter going only some of the ways that it went."""
    alike: dict[tuple[frozenset[str], _Ways], list[Trial]] = defaultdict(list)
    for trial in trials:
        alike[trial.changed, _ways(contract, today, trial)].append(trial)
    controls, responses = set(), set()
    for part, terms in contract.parts.items():
        if terms.unchecked:
            continue
        made = [(ways, group) for (_, ways), group in alike.items() if any(t.pair(part) for t in group)]
        every, drivers = {way for ways, _ in made for way in ways}, terms.drivers
        for free in {control.free for control in controls_of(part, terms)}:
            seen = set().union(*(ways for ways, group in made if free.isdisjoint(group[0].changed)))
            controls |= {(part, name) for name in _partly(every, seen)}
        # Whether a value stands at a model's limit differs from frame to frame.
        taken, alone = set(), set()
        for ways, group in made if terms.moves_with else ():
            own = {((t.frame, n), way) for n, way in ways if n in terms.moves_with for t in group}
            taken |= own
            alone |= own if len(group[0].levers_among(drivers)) == 1 else set()
        responses |= {(part, name) for _, name in _partly(taken, alone)}
    lines = []
    for pairs, what in ((controls, "A leak to one side"), (responses, "A clamp under moves_with")):
        if pairs:
            examples = listed((f"{name} on {part}" for part, name in sorted(pairs)), 3)
            lines.append(
                f"{what}, for {examples}: the parameter was seen against the part going only one way, or at "
                "only some of its choices. Allow more `regenerations` under [mutation] to close this."
            )
    return Measured(not_checked=tuple(lines))


def _ways(contract: Contract, today: Case, trial: Trial) -> _Ways:
    values, before, parameters = trial.values, trial.values_before, contract.parameters
    return frozenset(
        (name, values[name] if parameters[name].choices else float(values[name]) > float(before[name]))
        for name in trial.changed
        # A switch that is thrown back shows nothing new.
        if values[name] != today.values[trial.frame][name]
    )


def _partly(every: set[tuple[_Key, object]], seen: set[tuple[_Key, object]]) -> set[_Key]:
    return {name for name, _ in every - seen} & {name for name, _ in seen} if every != seen else set()
