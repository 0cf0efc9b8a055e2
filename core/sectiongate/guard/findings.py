"""From faults to findings, and from findings to the punch list."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf

from sectiongate.codes import AREAS, CATALOGUE
from sectiongate.evidence.readings import BASELINE, Fault
from sectiongate.evidence.report import Cause, Finding, Place
from sectiongate.files import hash_value

# The catalogue lists causes before their effects: a source before a dimension, a dimension before a drawing.
_POSITION = {code: position for position, code in enumerate(CATALOGUE)}
# These say why a part is wrong, where the others say only that it is.
_REASONS = {
    *AREAS["Sources"],
    "WRONG_PARAMETER",
    "WRONG_FRAME",
    "MIRRORED_SIDE",
    "COPY_OF_PART",
    "COPY_OF_TRACE",
}


def badness(size: float | None) -> float:
    """What could not be measured is worse than any figure. Noise in the last digits does not count."""
    return inf if size is None else round(size, 4)


def findings_of(faults: Iterable[Fault]) -> tuple[Finding, ...]:
    """One finding for the same fault in any number of frames."""
    groups = defaultdict(list)
    for fault in faults:
        groups[fault.code, fault.key, fault.parts].append(fault)
    findings = [_finding(sorted(group, key=_prominence)) for group in groups.values()]
    return tuple(sorted(findings, key=_rank))


def _prominence(fault: Fault) -> tuple[bool, float]:
    # Today's figure is the one that a modeller can see in the model.
    return fault.case not in ("", BASELINE), -badness(fault.size)


def _rank(finding: Finding) -> tuple[bool, bool, int, str, tuple[str, ...]]:
    integrity = CATALOGUE[finding.code].integrity
    return not finding.blocking, not integrity, _POSITION[finding.code], finding.key, finding.parts


def _finding(faults: list[Fault]) -> Finding:
    first, entry = faults[0], CATALOGUE[faults[0].code]
    return Finding(
        id=hash_value([first.code, first.key, first.parts])[:8],
        code=first.code,
        blocking=entry.blocking,
        message=first.message,
        parts=first.parts,
        key=first.key,
        parameters=tuple(sorted({name for fault in faults for name in fault.parameters})),
        count=len(faults),
        places=tuple(
            Place(
                frame=fault.frame,
                case=fault.case,
                at_mm=fault.at_mm,
                expected=fault.expected,
                found=fault.found,
                authority=fault.authority,
                size=fault.size,
                message="" if fault.message == first.message else fault.message,
                remedy="" if fault.remedy == first.remedy else fault.remedy,
            )
            for fault in faults
        ),
        remedy=first.remedy or entry.remedy,
        diagnosis=first.diagnosis,
    )


def punch_list(findings: Sequence[Finding]) -> tuple[Cause, ...]:
    """Blocking findings that blame one parameter, or else share a diagnosis or a part, are one cause.

    This only arranges the findings: every one stays, and blocks or not on its own.
    """
    groups: list[list[Finding]] = []
    # Those that blame a parameter go first, so that the rest can join them through a part.
    for finding in sorted(findings, key=_telling):
        if group := next((group for group in groups if _belongs(finding, group)), None):
            group.append(finding)
        else:
            groups.append([finding])
    groups = sorted(groups, key=lambda group: _rank(group[0]))
    return tuple(
        Cause(
            title=group[0].message,
            blocking=group[0].blocking,
            symptoms=sum(finding.count for finding in group),
            finding_ids=tuple(finding.id for finding in group),
        )
        for group in groups
    )


def _shows_today(finding: Finding) -> bool:
    return any(place.case in ("", BASELINE) for place in finding.places)


def _telling(finding: Finding) -> tuple[bool, bool, bool, int]:
    # A fault that shows at today's values is easier to grasp than one that needs a changed case.
    code = finding.code
    return not finding.parameters, code not in _REASONS, not _shows_today(finding), _POSITION[code]


def _belongs(finding: Finding, group: list[Finding]) -> bool:
    # Going through any member would chain unrelated faults together, part by part.
    return any(_explains(other, finding) for other in group if other.parameters or other is group[0])


def _frames(finding: Finding) -> set[str]:
    return {place.frame for place in finding.places}


def _explains(other: Finding, finding: Finding) -> bool:
    if not (finding.blocking and other.blocking):
        return False
    if other.code == "NO_GEOMETRY":
        return finding.key != "lock"
    if CATALOGUE[finding.code].integrity or CATALOGUE[other.code].integrity:
        return finding.code == other.code
    if finding.code == other.code == "WRONG_FRAME" and _frames(finding) == _frames(other):
        return True  # a frame that reads its neighbour's sheet does so for every parameter
    if finding.parameters:
        return not set(finding.parameters).isdisjoint(other.parameters)
    if finding.diagnosis and finding.diagnosis == other.diagnosis:
        return True
    if set(finding.parts).isdisjoint(other.parts) or _frames(finding).isdisjoint(_frames(other)):
        return False
    # A frozen constant, which is right today, cannot be why the part is wrong today.
    return _shows_today(other) >= _shows_today(finding)
