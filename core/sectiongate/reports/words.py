"""The sentences that every format shares."""

import re
from collections.abc import Sequence

from sectiongate.errors import listed
from sectiongate.evidence.readings import BASELINE
from sectiongate.evidence.report import Finding, Place, Report
from sectiongate.units import figure

RECORD_NOT_SIGNATURE = (
    "An approval is a record, not a signature: anyone who can edit the files can write one."
)
MOST_REMEDIES = 4
_EXERCISED = {
    "workbook": "The workbook itself was changed",
    "parameters": "Only the parameters were changed, not the workbook",
}


def printable(text: str) -> str:
    """Control codes in a user's text would steer a terminal, and XML cannot hold them."""
    return re.sub("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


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
    checks = f"{counts.checks_passed} of {plural(counts.checks, 'check')}"
    roles = f"{counts.roles_passed} of {plural(counts.roles, 'drawing role')}"
    text = f"{checks} and {roles}" if counts.checks and counts.roles else roles if counts.roles else checks
    # A gate of lofts alone takes its frames from the geometry.
    measured = {reading.frame for check in report.evidence.measured.checks for reading in check.readings}
    text += f" pass, in {plural(max(len(report.evidence.frames), len(measured - {''})), 'frame')}."
    if differences := len(report.authority_differences):
        text += f" In {plural(differences, 'role')} the cell overrules the drawing."
    if wiring.exercised in _EXERCISED:
        text += f" {_EXERCISED[wiring.exercised]}, in {plural(wiring.regenerations, 'regeneration')}."
    return text


def terms_line(report: Report) -> str:
    wiring, raster = report.policy.wiring, report.policy.raster
    return (
        f"Comparison version {report.evidence.basis.comparison_version}, "
        f"evidence {report.evidence_hash[:12]}. Default limits: dimensions {wiring.dimension_mm:g} mm, "
        f"response {wiring.response_mm:g} mm, stillness {wiring.still_mm:g} mm; "
        f"drawings p95 {raster.p95_px:g} px, {raster.coverage_share:.0%} within "
        f"{raster.coverage_within_px} px, worst {raster.worst_px:g} px."
    )


def spot(place: Place) -> str:
    return f"({', '.join(figure(round(mm, 1)) for mm in place.at_mm)}) mm" if place.at_mm else ""


def where(finding: Finding) -> str:
    """Its frames, then the case and the point of its worst symptom."""
    first = finding.places[0]
    frames = [frame for frame in dict.fromkeys(place.frame for place in finding.places) if frame]
    pieces = [
        f"{len(frames)} frames ({listed(frames, 3)})" if len(frames) > 1 else frames and f"frame {frames[0]}",
        first.case not in ("", BASELINE) and first.case,
        first.at_mm and f"at {spot(first)}",
    ]
    return ", ".join(str(piece) for piece in pieces if piece)


def cells(report: Report, finding: Finding) -> str:
    """Where the parameters that it blames come from, in its worst frame."""
    frames = [frame for frame in report.evidence.frames if frame.name == finding.places[0].frame]
    values = (frames or report.evidence.frames)[0].values if finding.parameters else {}
    return "; ".join(f"{name} is {values[name].place}" for name in finding.parameters if name in values)


def messages(finding: Finding) -> list[str]:
    """Drift and the like have a sentence for each symptom; a fault across frames needs only its worst."""
    others = [place.message for place in finding.places if place.message and not place.frame]
    return list(dict.fromkeys([finding.message, *others]))


def waiver_line(finding: Finding) -> str:
    waiver = finding.waiver
    return f"Waived by {waiver.by} until {waiver.until}: {waiver.reason}" if waiver else ""


def next_step(finding: Finding, label: str = "") -> str:
    """Its waiver, or else `label` and what would mend it."""
    if finding.waiver:
        return waiver_line(finding)
    remedies = list(
        dict.fromkeys([finding.remedy, *(place.remedy for place in finding.places if place.remedy)])
    )
    more = f" And {len(remedies) - MOST_REMEDIES} more." if len(remedies) > MOST_REMEDIES else ""
    return label + " ".join(remedies[:MOST_REMEDIES]) + more


def causes(report: Report) -> list[Sequence[Finding]]:
    """The punch list, each item as its findings."""
    by_id = {finding.id: finding for finding in report.findings}
    return [[by_id[finding_id] for finding_id in cause.finding_ids] for cause in report.punch_list]
