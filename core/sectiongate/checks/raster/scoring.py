"""The evidence of every role of one drawing."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from sectiongate.checks.raster.diagnosis import Specimen, misplacement, misshape
from sectiongate.checks.raster.floors import Passes, detection_floor_mm, distances_of
from sectiongate.checks.raster.local_faults import local_faults
from sectiongate.checks.raster.matching import Match, match_part
from sectiongate.checks.raster.page import Page, region_of
from sectiongate.checks.raster.pixels import Pixels, nearest_pixels, norms
from sectiongate.checks.raster.placing import Placed
from sectiongate.contract.drawings import Drawing, RasterPolicy
from sectiongate.evidence.drawings import OVERHANGING, Overhang, RoleEvidence, Use, millimetres
from sectiongate.files import hash_bytes

# Shorter overhangs are the width of the cut, and not worth a line in the report.
_LEAST_OVERHANG_PX = 4


def role_use(drawing: Drawing, name: str) -> Use:
    role = drawing.roles[name]
    if role.invalid:
        return "invalid"
    return (
        "calibration" if role.part in drawing.calibration else "authority_diff" if role.class_ else "holdout"
    )


def score_roles(
    drawing: Drawing,
    frame: str,
    page: Page,
    parts: Mapping[str, Placed],
    passes: Passes,
    policy: RasterPolicy,
) -> tuple[dict[str, RoleEvidence], dict[str, Match]]:
    """`parts` lacks those for which the model has no curves."""
    roles = _unmeasured(drawing, frame, page, parts)
    matches: dict[str, Match] = {}
    for part, placed in parts.items():
        # An invalid stroke still marks out its own stretch, which would else be its neighbour's overhang.
        names = [name for name in page.inks if roles[name].part == part and part not in drawing.calibration]
        found = match_part(placed, [page.inks[name] for name in names], page.anchors, policy) if names else []
        matches |= {
            name: match for name, match in zip(names, found, strict=False) if roles[name].use != "invalid"
        }
    for name, match in matches.items():
        roles[name] = _measured(roles[name], match, parts[roles[name].part], page)
    failing = {name: match for name, match in matches.items() if not passes(roles[name])}
    for name in matches.keys() - failing.keys():
        floor_mm = detection_floor_mm(roles[name], matches[name], page.transform, passes)
        roles[name] = replace(roles[name], detection_floor_mm=floor_mm)
    return roles | _diagnosed(roles, matches, failing, page, parts, passes, policy), matches


def _unmeasured(
    drawing: Drawing, frame: str, page: Page, parts: Mapping[str, Placed]
) -> dict[str, RoleEvidence]:
    middles = {
        name: page.transform.to_mm(points.mean(axis=0))[0]
        for name, role in drawing.roles.items()
        if len(points := page.inks[name].pixels if name in page.inks else region_of(role))
    }
    low, high = min(middles.values(), default=0), max(middles.values(), default=0)
    # The axis is x = 0, unless the section is drawn far from it, as in survey coordinates.
    axis_mm = 0 if max(low, -high) <= high - low else (low + high) / 2
    roles = {}
    for name, role in drawing.roles.items():
        stroke, part, use = page.strokes[name], role.part or name, role_use(drawing, name)
        roles[name] = RoleEvidence(
            name=name,
            part=part,
            frame=frame,
            use=use,
            # A pixel's grace keeps a stroke that straddles the axis from changing sides with the scan.
            side="left" if middles.get(name, axis_mm) < axis_mm - 4 * page.transform.mm_per_px else "right",
            reason=role.invalid or role.reason or "",
            partial=role.partial,
            lacking="paper" if stroke.solid else "ink" if name not in page.inks else "part",
            source_ids=stroke.ids,
            model_ids=tuple(sorted(set(parts[part].part.ids))) if part in parts else (),
            stroke_px=round(stroke.length_px, 1),
            pen_px=stroke.pen_px,
        )
        if use in ("invalid", "calibration"):
            roles[name] = replace(roles[name], lacking="")
    return roles


def hash_pixels(pixels: Pixels) -> str:
    return hash_bytes(pixels.astype("<i4").tobytes())


def _measured(role: RoleEvidence, match: Match, placed: Placed, page: Page) -> RoleEvidence:
    transform = page.transform
    side = max(match.forward, match.reverse, key=lambda side: side.distances.max())
    worst = side.distances.argmax()
    overhangs = [
        Overhang(
            pixel=(int(pixel[0]), int(pixel[1])),
            at_mm=transform.place_mm(pixel.astype(float)),
            length_px=round(length_px, 1),
            length_mm=round(length_px * transform.mm_per_px, 1),
        )
        for pixel, length_px in match.overhangs
        if length_px >= _LEAST_OVERHANG_PX
    ]
    return replace(
        role,
        lacking="",
        forward=distances_of(match.forward.distances),
        reverse=distances_of(match.reverse.distances),
        geometry_hash=hash_pixels(nearest_pixels(placed.segments.clip(-1e8, 1e8).round(4) * 16)),
        render_hash=hash_pixels(placed.pixels),
        overhangs=tuple(overhangs),
        at_mm=transform.place_mm(side.pixels[worst].astype(float)),
        worst_mm=round(float(norms(transform.step_mm((side.pixels - side.nearest)[worst].astype(float)))), 1),
    )


def _diagnosed(
    roles: dict[str, RoleEvidence],
    matches: dict[str, Match],
    failing: dict[str, Match],
    page: Page,
    parts: Mapping[str, Placed],
    passes: Passes,
    policy: RasterPolicy,
) -> dict[str, RoleEvidence]:
    transform = page.transform
    sound: dict[str, list[Match]] = {part: [] for part in parts}
    for name in sorted(matches.keys() - failing.keys()):
        sound[roles[name].part].append(matches[name])
    # A part that is mostly on its stroke has a local fault, which no move or scaling would mend.
    astray = {
        name: Specimen.of(parts[roles[name].part], match, sound[roles[name].part], transform)
        for name, match in failing.items()
        if np.mean(match.reverse.distances > policy.coverage_within_px) > 0.15
    }
    # Parts seen together tell a wrong size from a shift, which one shallow arc cannot.
    shared = misplacement(list(astray.values()), transform.mm_per_px) if len(astray) > 1 else ""
    diagnosed = {}
    for name, match in failing.items():
        role = roles[name]
        told = (shared or misplacement([astray[name]], transform.mm_per_px)) if name in astray else ""
        faults = () if told else local_faults(match, transform, policy)
        if passes(replace(role, overhangs=())):
            longest_mm = max(end.length_mm for end in role.overhangs)
            told = f"{OVERHANGING}: the model runs {millimetres(longest_mm)} past the end of its stroke."
        told = told or misshape(match, faults, transform, policy)
        diagnosed[name] = replace(role, diagnosis=told, local_faults=faults)
    return diagnosed
