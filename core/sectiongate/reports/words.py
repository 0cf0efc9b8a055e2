"""The sentences that every format shares."""

from collections.abc import Sequence

from sectiongate.errors import listed
from sectiongate.evidence.readings import BASELINE
from sectiongate.evidence.report import Finding, Place, Report
from sectiongate.units import figure

RECORD_NOT_SIGNATURE = (
    "An approval is a record, not a signature: anyone who can edit the files can write one."
)
_EXERCISED = {
    "workbook": "The workbook itself was changed",
    "parameters": "Only the parameters were changed, not the workbook",
}


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def headline(report: Report) -> str:
    if report.approval:
        return f"PASSED and approved by {report.approval.by} on {report.approval.when[:10]}"
    if report.technical_pass:
        return "PASSED, awaiting approval"
    return f"FAILED: {plural(report.counts.causes, 'thing')} to mend"


def tally(report: Report) -> str:
    counts, wiring = report.counts, report.evidence.wiring
    text = f"{counts.checks_passed} of {plural(counts.checks, 'check')}"
    if counts.roles:
        text += f" and {counts.roles_passed} of {plural(counts.roles, 'drawing role')}"
    text += f" pass, in {plural(len(report.evidence.frames), 'frame')}."
    if wiring.exercised in _EXERCISED:
        text += f" {_EXERCISED[wiring.exercised]}, in {plural(wiring.regenerations, 'regeneration')}."
    return text


def terms_line(report: Report) -> str:
    wiring, raster = report.policy.wiring, report.policy.raster
    return (
        f"Comparison version {report.evidence.basis.comparison_version}, evidence {report.evidence_hash[:12]}. "
        f"Unless the contract says otherwise: dimensions {wiring.dimension_mm:g} mm, "
        f"response {wiring.response_mm:g} mm, stillness {wiring.still_mm:g} mm; drawings p95 {raster.p95_px:g} px, "
        f"{raster.coverage_share:.0%} within {raster.coverage_within_px} px, worst {raster.worst_px:g} px."
    )


def spot(place: Place) -> str:
    return (
        ""
        if place.at_mm is None
        else f"({figure(round(place.at_mm[0], 1))}, {figure(round(place.at_mm[1], 1))}) mm"
    )


def where(finding: Finding) -> str:
    """Its frames, then the case and the point of its worst symptom."""
    first = finding.places[0]
    frames = [frame for frame in dict.fromkeys(place.frame for place in finding.places) if frame]
    pieces = [
        f"{len(frames)} frames ({listed(frames, 3)})" if len(frames) > 1 else frames and f"frame {frames[0]}",
        first.case not in ("", BASELINE) and f"case {first.case}",
        first.at_mm and f"at {spot(first)}",
    ]
    return ", ".join(str(piece) for piece in pieces if piece)


def messages(finding: Finding) -> list[str]:
    """Drift and the like have a sentence for each symptom; a fault across frames needs only its worst."""
    others = [place.message for place in finding.places if place.message and not place.frame]
    return list(dict.fromkeys([finding.message, *others]))


def remedies(finding: Finding) -> list[str]:
    return list(dict.fromkeys([finding.remedy, *(place.remedy for place in finding.places if place.remedy)]))


def waiver_line(finding: Finding) -> str:
    waiver = finding.waiver
    return f"Waived by {waiver.by} until {waiver.until}: {waiver.reason}" if waiver else ""


def causes(report: Report) -> list[Sequence[Finding]]:
    """The punch list, each item as its findings."""
    by_id = {finding.id: finding for finding in report.findings}
    return [[by_id[finding_id] for finding_id in cause.finding_ids] for cause in report.punch_list]
