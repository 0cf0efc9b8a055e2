"""Waivers: a finding stops blocking until a date, as long as it gets no worse."""

from collections.abc import Sequence
from datetime import date
from operator import gt

from msgspec.structs import replace

from sectiongate.codes import CATALOGUE
from sectiongate.evidence.decisions import Waiver
from sectiongate.evidence.report import Finding
from sectiongate.guard.findings import badness


def sizes_of(finding: Finding) -> dict[str, tuple[float | None, ...]]:
    sizes: dict[str, tuple[float | None, ...]] = {}
    for place in sorted(finding.places, key=lambda place: -badness(place.size)):
        sizes[place.frame] = (*sizes.get(place.frame, ()), place.size)
    return sizes


def apply_waivers(finding: Finding, waivers: Sequence[Waiver], today: date) -> Finding:
    """The newest waiver for the finding decides."""
    waiver = next((waiver for waiver in reversed(waivers) if waiver.finding_id == finding.id), None)
    if waiver is None or CATALOGUE[finding.code].integrity:
        return finding
    if today > waiver.until:
        return replace(finding, message=f"{finding.message} Its waiver expired on {waiver.until}.")
    if _worsened(finding, waiver):
        return replace(finding, message=f"{finding.message} It is worse than when {waiver.by} waived it.")
    return replace(finding, blocking=False, waiver=waiver)


def _worsened(finding: Finding, waiver: Waiver) -> bool:
    for frame, sizes in sizes_of(finding).items():
        allowed = waiver.sizes.get(frame, ())
        if len(sizes) > len(allowed) or any(map(gt, map(badness, sizes), map(badness, allowed))):
            return True
    return False
