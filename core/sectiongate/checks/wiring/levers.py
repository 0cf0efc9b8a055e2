"""What each parameter was seen to move: moves_with, and the audit that every lever does something."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import combinations

from sectiongate.checks.wiring.runs import differs
from sectiongate.checks.wiring.trials import Trial, shown, what_changed
from sectiongate.contract.coverage import used_by_rules
from sectiongate.contract.policy import POLICY
from sectiongate.contract.schema import Contract
from sectiongate.evidence.readings import Check, Fault, Reading
from sectiongate.geometry.curves import Part
from sectiongate.geometry.displacement import least_displacement_mm, still_limit_mm
from sectiongate.geometry.measure import measure

_LIMITS = POLICY.wiring


def moves_with_checks(contract: Contract, name: str, trials: dict[str, list[Trial]]) -> Iterator[Check]:
    terms = contract.parts[name]
    drivers = terms.drivers
    for parameter in terms.moves_with:
        readings = []
        for in_frame in trials.values():
            alone = [
                (trial, pair)
                for trial in in_frame
                if parameter in trial.changed
                and len(trial.levers_among(drivers)) == 1
                and (pair := trial.pair(name))
            ]
            # Under another choice the part may follow other parameters, so the first setting decides.
            if alone := [item for item in alone if item[0].start is alone[0][0].start]:
                readings.append(_movement(contract, name, parameter, alone))
        if readings:
            yield Check(
                key=f"parts.{name}.moves_with.{parameter}",
                kind="response",
                code="PARAMETER_FROZEN",
                subject=f"movement of {name} with {parameter}",
                parts=(name,),
                rule="at_least",
                unit="mm",
                readings=tuple(readings),
            )


def _movement(
    contract: Contract, name: str, parameter: str, alone: Sequence[tuple[Trial, tuple[Part, Part]]]
) -> Reading:
    moved = []
    for trial, pair in alone:
        # Strictly more than a still part may move.
        limit_mm = still_limit_mm(*pair, _LIMITS.still_mm, _LIMITS.accuracy_cap_mm) + 1e-9
        moved.append((least_displacement_mm(*pair, limit_mm), round(limit_mm, 9), trial))
    terms = contract.parameters[parameter]
    # A size must move the part whichever way it goes. Of a count or a choice, some value must.
    pick = max if terms.choices or terms.integer else min
    size_mm, limit_mm, trial = pick(moved, key=lambda item: (item[0] >= item[1], round(item[0], 4)))
    if size_mm >= limit_mm:
        return Reading(frame=trial.frame, expected=limit_mm, found=size_mm, tolerance=0.0, case=trial.case.id)
    clamped = any(size >= limit for size, limit, _ in moved)
    hint = "Other values do move it: does the model hold it to a limit?" if clamped else "Is it typed in?"
    return Reading(
        frame=trial.frame,
        expected=limit_mm,
        found=size_mm,
        tolerance=0.0,
        case=trial.case.id,
        parameters=(parameter,),
        code="PARAMETER_CLAMPED" if clamped else "",
        note=f"{what_changed(contract, trial, [parameter])}, and the part {name} did not move. {hint}",
    )


def moved_pairs(contract: Contract, trials: Sequence[Trial]) -> set[tuple[str, str]]:
    """Each (part, parameter) for which some trial leaves no doubt that the one moved the other."""
    pairs: set[tuple[str, str]] = set()
    tables = {name: terms for name, terms in contract.parts.items() if not terms.unchecked}
    changing = defaultdict(list)
    for trial in trials:
        for parameter in trial.changed:
            changing[parameter].append(trial)
    for name, terms in tables.items():
        drivers, dimensions = terms.drivers, terms.dimensions
        for parameter in drivers:
            own = {key: d.names for key, d in dimensions.items() if parameter in d.names}
            for trial in (trial for trial in changing[parameter] if name in trial.altered):
                before, after = trial.parts_before.get(name), trial.parts.get(name)
                if len(trial.levers_among(drivers)) == 1:
                    seen = differs(before, after)
                elif pair := trial.pair(name):
                    keys = (key for key, names in own.items() if len(trial.levers_among(names)) == 1)
                    seen = any(
                        abs((measure(pair[1], k) or 0) - (measure(pair[0], k) or 0)) > _LIMITS.still_mm
                        for k in keys
                    )
                else:
                    switched = trial.levers_among(terms.condition_names)
                    seen = switched == trial.levers_among([parameter]) and differs(before, after)
                if seen:
                    pairs.add((name, parameter))
                    break
    for trial in (trial for trial in trials if len(trial.case.moves) == 1):
        for name in (trial.parts.keys() | trial.parts_before.keys()) - tables.keys():
            new = {(name, parameter) for parameter in trial.changed} - pairs
            if new and differs(trial.parts_before.get(name), trial.parts.get(name)):
                pairs |= new
    return pairs


def audit_faults(
    contract: Contract, trials: Sequence[Trial], moved: Iterable[tuple[str, str]], explained: Set[str]
) -> Iterator[Fault]:
    """`explained` parameters have a finding already."""
    live, for_rules = {parameter for _, parameter in moved}, used_by_rules(contract)
    for name, terms in contract.parameters.items():
        if name in explained or not (own := [trial for trial in trials if name in trial.changed]):
            continue
        parts = tuple(part for part, table in contract.parts.items() if name in table.drivers)
        key = f"parameters.{name}"
        if name in live:
            for first, second in _alike_choices(contract, name, parts, own) if len(terms.choices) > 2 else ():
                message = (
                    f"{name} gives the same geometry at {shown(contract, name, first)} "
                    f"as at {shown(contract, name, second)}."
                )
                yield Fault(code="CHOICE_INERT", key=key, message=message, parts=parts, parameters=(name,))
        elif name not in for_rules and not _feeds_or_shares(name, own[0], live | explained | for_rules):
            message = (
                f"{what_changed(contract, own[0], [name])}, and no value that was tried changed any part."
            )
            yield Fault(code="PARAMETER_INERT", key=key, message=message, parts=parts, parameters=(name,))


def _feeds_or_shares(name: str, trial: Trial, accounted: Set[str]) -> bool:
    """A cell also does its work through another parameter on it, or on a formula that rests on it."""
    moves = (trial.case.moves[lever] for lever in trial.levers_among([name]))
    return any(not accounted.isdisjoint(move.parameters) for move in moves)


def _alike_choices(
    contract: Contract, name: str, parts: Sequence[str], trials: Sequence[Trial]
) -> list[tuple[float | str, float | str]]:
    """Pairs of values that were compared with all else equal, and never gave different parts."""
    partners = frozenset().union(*(contract.parts[part].drivers for part in parts))
    settings: dict[tuple[str, str], dict[float | str, dict[str, Part]]] = {}
    untabled = False
    for trial in trials:
        untabled = untabled or any(
            p not in contract.parts or contract.parts[p].unchecked for p in trial.parts
        )
        if len(trial.case.moves if untabled else trial.levers_among({name, *partners})) == 1:
            seen = settings.setdefault(
                (trial.frame, trial.start.id), {trial.values_before[name]: trial.parts_before}
            )
            seen[trial.values[name]] = trial.parts
    alike: dict[tuple[float | str, float | str], bool] = {}
    for seen in settings.values():
        for first, second in combinations(sorted(seen), 2):
            if alike.get((first, second), True):
                a, b = seen[first], seen[second]
                names = sorted(a.keys() | b.keys()) if untabled else parts
                alike[first, second] = not any(differs(a.get(part), b.get(part)) for part in names)
    return [pair for pair, same in alike.items() if same]
