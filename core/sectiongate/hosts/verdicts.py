"""A verdict as a host shows it, so that an adapter has nothing left to decide or to word."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import force_setattr

from sectiongate.evidence.report import Finding, Place, Report
from sectiongate.geometry.curves import Frame, Part, Point, Vector3, flatten
from sectiongate.hosts.stamps import Stamps
from sectiongate.immutable import Immutable
from sectiongate.reports import words

State = Literal["passed", "failed", "stale", "awaiting approval"]

_CAUSES_IN_TEXT = 3
# Wide enough to take in both sides of a gap or a short segment.
_THROUGH_MM = 1.0
_AWAITS_CASES = {"CASE_MISSING", "MUTATION_NOT_RUN"}


class ShownPlace(Immutable, rename="camel"):
    frame: str
    at_mm: Point | None
    point: Vector3 | None  # in the model's own axes, in mm


class ShownFinding(Immutable, rename="camel"):
    code: str
    blocking: bool
    message: str
    parts: tuple[str, ...]
    element_ids: tuple[str, ...]
    places: tuple[ShownPlace, ...]


class Verdict(Immutable, rename="camel"):
    state: State
    headline: str
    body: str  # the top findings, the scope, and what was not checked
    text: str = ""  # both of those together
    technical_pass: bool = False
    downstream_allowed: bool = False
    report: str = ""
    evidence_hash: str = ""
    findings: tuple[ShownFinding, ...] = ()
    cases: Sequence[object] = ()  # to run, and then ask again
    lofts: Sequence[object] = ()
    along: Sequence[str] = ()  # the frames in the order of a loft
    rests_on: Stamps = {}

    def __post_init__(self) -> None:
        force_setattr(self, "text", f"{self.headline}\n\n{self.body}")


def verdict_of(
    report: Report, frames: Mapping[str, Frame], page: Path, *, baseline_only: bool = False
) -> Verdict:
    """With `baseline_only`, the cases are not missing but still to come."""
    causes = [
        [f for f in cause if not (baseline_only and f.code in _AWAITS_CASES)]
        for cause in words.causes(report)
    ]
    causes = [cause for cause in causes if cause]
    to_mend = sum(cause[0].blocking for cause in causes)
    state: State = "passed" if report.downstream_allowed else "awaiting approval"
    headline, tally = words.headline(report), words.tally(report)
    if report.technical_pass and not report.downstream_allowed:
        headline = "AWAITING APPROVAL: every check passes"
    elif to_mend:
        state, headline = "failed", f"FAILED: {words.plural(to_mend, 'thing')} to mend"
        tally += " The mutation test was not run." * any(f.code in _AWAITS_CASES for f in report.findings)
    elif not report.technical_pass:
        state, headline = "stale", "STALE: the mutation test has not been run on this geometry"
    items = [_item(number, cause[0]) for number, cause in enumerate(causes[:_CAUSES_IN_TEXT], 1)]
    if more := len(causes) - len(items):
        items.append(f"And {more} more, in the report.")
    limits = " ".join(["Not checked:", *report.not_checked]) if report.not_checked else ""
    return Verdict(
        state=state,
        headline=headline,
        body="\n\n".join([*items, f"{tally}\nScope: {report.scope}", *filter(None, [limits])]),
        technical_pass=report.technical_pass,
        downstream_allowed=report.downstream_allowed,
        report=str(page) if page.exists() else "",
        evidence_hash=report.evidence_hash,
        findings=tuple(_shown(finding, frames) for cause in causes for finding in cause),
    )


def stale_verdict(scope: str, reasons: Sequence[str], findings: Sequence[Finding] = ()) -> Verdict:
    return Verdict(
        state="stale",
        headline="STALE: run the check again",
        body="\n".join([*reasons, "", f"Scope: {scope}"]),
        findings=tuple(_shown(finding, {}) for finding in findings),
    )


def _item(number: int, finding: Finding) -> str:
    where = words.where(finding)
    lead = f"{number}. " + "Note: " * (not finding.blocking)
    return f"{lead}{finding.message}{f' ({where})' * bool(where)}\n{finding.remedy}"


def _shown(finding: Finding, frames: Mapping[str, Frame]) -> ShownFinding:
    element_ids = (
        element_id
        for place in finding.places
        if (frame := frames.get(place.frame))
        for element_id in ids_near(
            [frame.parts[n] for n in finding.parts or frame.parts if n in frame.parts], place.at_mm
        )
    )
    return ShownFinding(
        code=finding.code,
        blocking=finding.blocking,
        message=finding.message,
        parts=finding.parts,
        element_ids=tuple(dict.fromkeys(element_ids)),
        places=tuple(
            ShownPlace(frame=place.frame, at_mm=place.at_mm, point=_in_space(place, frames))
            for place in finding.places
        ),
    )


def _in_space(place: Place, frames: Mapping[str, Frame]) -> Vector3 | None:
    if not (place.at_mm and place.frame in frames and (plane := frames[place.frame].plane)):
        return None
    u, v = place.at_mm
    x, y, z = (o + u * a + v * b for o, a, b in zip(plane.origin, plane.x_axis, plane.y_axis, strict=True))
    return x, y, z


def ids_near(parts: Sequence[Part], at_mm: Point | None) -> list[str]:
    """The elements whose curves pass through a point; all of the parts' if there is none, or none does."""
    every_id = [element_id for part in parts for element_id in part.ids if element_id]
    if at_mm is None or len(set(every_id)) < 2:
        return every_id
    import shapely

    point = shapely.Point(at_mm)
    return [
        element_id
        for part in parts
        for curve, element_id in zip(part.curves, part.ids, strict=False)
        if element_id
        and shapely.dwithin(point, shapely.LineString(flatten(curve, _THROUGH_MM / 4)), _THROUGH_MM)
    ] or every_id
