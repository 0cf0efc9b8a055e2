"""The rule that one role must meet, from its histograms and raw lengths alone."""

from msgspec.structs import replace

from sectiongate.contract.drawings import RasterPolicy
from sectiongate.evidence.drawings import (
    DrawingEvidence,
    Histogram,
    Overhang,
    RoleEvidence,
    coverage,
    millimetres,
    percentile_px,
)
from sectiongate.evidence.readings import Fault

_LACKING = {
    "part": ("ROLE_PART_MISSING", "the model has no curves for this part"),
    "paper": ("ROLE_CANNOT_FAIL", "its region is solid ink, which agrees with anything"),
}
_NO_INK = ("ROLE_HAS_NO_INK", "its region holds no stroke")


def role_passes(role: RoleEvidence, policy: RasterPolicy) -> bool:
    """False where either direction was not measured."""
    directions = _directions(role)
    return (
        len(directions) == 2
        and not percentile_breaches(role, policy)
        and _worst_px(role) <= policy.worst_px
        and not _long_overhangs(role, policy)
    )


def percentile_breaches(role: RoleEvidence, policy: RasterPolicy) -> list[str]:
    """Each figure that breaks the p95 and coverage rule, as a phrase."""
    breaches = []
    for direction, histogram in _directions(role).items():
        if (p95_px := percentile_px(histogram, 95)) > policy.p95_px:
            breaches.append(f"95 % within {p95_px:g} px from {direction}")
        if (share := coverage(histogram, policy.coverage_within_px)) < policy.coverage_share:
            breaches.append(f"{int(100 * share)} % within {policy.coverage_within_px} px from {direction}")
    return breaches


def role_faults(drawing: DrawingEvidence, role: RoleEvidence, policy: RasterPolicy) -> list[Fault]:
    """Why the role does not count as a pass. A calibration role is not judged."""
    if role.use == "calibration":
        return []
    # The key leaves the drawing out, so that one fault on every frame's sheet is one finding.
    base = Fault(
        code="",
        key=f"drawings.roles.{role.name}",
        message=f'Role "{role.name}" of drawing "{drawing.name}"',
        parts=(role.part,),
        frame=role.frame,
        at_mm=role.at_mm,
    )
    if role.use == "invalid":
        return [_told(base, "ROLE_RULED_INVALID", f"is not scored: {role.reason.rstrip('.')}.")]
    if len(_directions(role)) < 2:
        code, why = _LACKING.get(role.lacking, _NO_INK)
        return [_told(base, code, f"was not measured: {why}.")]
    faults = _distance_faults(base, role, policy) + _overhang_faults(base, role, policy)
    if not faults and role.detection_floor_mm is None:
        return [_told(base, "ROLE_CANNOT_FAIL", "still passed when the model was moved well off its stroke.")]
    if faults and role.use == "authority_diff":
        told = f"differs from the cell that rules it ({role.reason}). {role.diagnosis}"
        first = faults[0]
        return [_told(base, "NUMERIC_AUTHORITY_DIFF", told, first.expected, first.found, first.size)]
    return faults


def _told(
    base: Fault, code: str, told: str, expected: str = "", found: str = "", size: float | None = None
) -> Fault:
    message = f"{base.message} {told}".rstrip()
    return replace(base, code=code, message=message, expected=expected, found=found, size=size)


def _directions(role: RoleEvidence) -> dict[str, Histogram]:
    both = {"model to ink": role.forward, "ink to model": role.reverse}
    return {
        name: distances.histogram
        for name, distances in both.items()
        if distances and distances.histogram and all(count > 0 for _, count in distances.histogram)
    }


def _worst_px(role: RoleEvidence) -> int:
    return max(px for histogram in _directions(role).values() for px, _ in histogram)


def _overhang_limit_px(role: RoleEvidence, policy: RasterPolicy) -> float:
    return max(policy.overhang_px, policy.overhang_share * role.stroke_px)


def _long_overhangs(role: RoleEvidence, policy: RasterPolicy) -> list[Overhang]:
    limit_px = _overhang_limit_px(role, policy)
    return [] if role.partial else [end for end in role.overhangs if end.length_px > limit_px]


def _distance_faults(base: Fault, role: RoleEvidence, policy: RasterPolicy) -> list[Fault]:
    worst_px, diagnosed = _worst_px(role), replace(base, diagnosis=role.diagnosis)
    if breaches := percentile_breaches(role, policy):
        expected = (
            f"95 % within {policy.p95_px:g} px and {100 * policy.coverage_share:g} % "
            f"within {policy.coverage_within_px} px, both ways"
        )
        told = f"does not match the drawing. {role.diagnosis}"
        return [_told(diagnosed, "RASTER_MISMATCH", told, expected, ", ".join(breaches), worst_px)]
    if worst_px > policy.worst_px:
        told = f"leaves the drawing locally. {role.diagnosis}"
        expected = f"every pixel within {policy.worst_px:g} px"
        return [_told(diagnosed, "RASTER_LOCAL_FAULT", told, expected, f"{worst_px} px", worst_px)]
    return []


def _overhang_faults(base: Fault, role: RoleEvidence, policy: RasterPolicy) -> list[Fault]:
    return [
        _told(
            replace(base, at_mm=end.at_mm),
            "RASTER_OVERHANG",
            f"overhangs its stroke by {millimetres(end.length_mm)} at pixel {end.pixel}.",
            f"at most {_overhang_limit_px(role, policy):.0f} px",
            f"{end.length_px:g} px",
            end.length_px,
        )
        for end in _long_overhangs(role, policy)
    ]
