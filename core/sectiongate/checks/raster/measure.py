"""Measures every drawing of a contract."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from sectiongate.checks.raster.blind_spots import blind_spots
from sectiongate.checks.raster.conditions import calibration_faults, is_drawn, length_px, shared_px
from sectiongate.checks.raster.floors import Passes
from sectiongate.checks.raster.matching import Match
from sectiongate.checks.raster.overlay import Overlay, RoleLayers, reduced_paper
from sectiongate.checks.raster.page import Page, prepare_page, region_of
from sectiongate.checks.raster.pixels import NO_PIXELS, Pixels, Window
from sectiongate.checks.raster.placing import Placed
from sectiongate.checks.raster.scoring import hash_pixels, role_use, score_roles
from sectiongate.contract.drawings import Drawing
from sectiongate.contract.policy import POLICY
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, listed, suggest
from sectiongate.evidence.drawings import BlindSpot, DrawingEvidence, RoleEvidence, millimetres
from sectiongate.evidence.inputs import FrameInputs, Inputs
from sectiongate.evidence.readings import Fault
from sectiongate.files import hash_value
from sectiongate.geometry.curves import Frame
from sectiongate.sources.drawings import Sheet, open_drawing
from sectiongate.sources.dxf.naming import names_dxf
from sectiongate.sources.library import Sources

_RASTER = POLICY.raster
# Roles that share this much of their ink are one piece of evidence.
_SAME_STROKE_SHARE = 0.8
# Strokes that cross or meet share a few pixels without being the same stroke.
_TOUCHING_PX = 24


class _Table(NamedTuple):
    """One [drawings] table, with its frame settled."""

    name: str
    drawing: Drawing
    frame: FrameInputs


class _Scored(NamedTuple):
    table: _Table
    page: Page
    evidence: DrawingEvidence
    overlay: Overlay


def measure_drawings(
    gate: Gate, sources: Sources, inputs: Inputs, frames: Mapping[str, Frame], passes: Passes
) -> list[tuple[DrawingEvidence, Overlay]]:
    """In order of name. `passes` is the guard's rule, asked only to find floors and what to diagnose."""
    tables = [_table(gate, inputs, name) for name in sorted(gate.contract.drawings)]
    by_image: dict[object, list[_Table]] = {}
    for table in tables:
        # The picture of a DXF is framed on each drawing's own roles.
        own_picture = names_dxf(gate, table.drawing.image)
        by_image.setdefault(
            table.name if own_picture else (table.drawing.image, table.drawing.dpi), []
        ).append(table)
    # Grouped again by content, since one picture can go by several names.
    by_content: dict[object, list[_Scored]] = {}
    for sharing in by_image.values():
        sheet = open_drawing(gate, sources, sharing[0].drawing)
        for table in sharing:
            scored = _score(gate, table, tables, sheet, frames, passes)
            by_content.setdefault((sheet.content_hash, scored.page.extent), []).append(scored)
        # Two large scans may not fit in memory together.
        del sheet
    invalid_ids = {
        entity: (one.table.name, role.name)
        for group in by_content.values()
        for one in group
        for role in one.evidence.roles
        if role.use == "invalid"
        for entity in role.source_ids
    }
    results = {
        one.table.name: _among(one, group, invalid_ids) for group in by_content.values() for one in group
    }
    return [results[table.name] for table in tables]


def _table(gate: Gate, inputs: Inputs, name: str) -> _Table:
    drawing, known = gate.contract.drawings[name], {frame.name: frame for frame in inputs.frames}
    if drawing.frame is None and len(known) > 1:
        remedy = f'Add frame = "..." with one of {listed(known)}.'
        raise GateError(gate.place(f"drawings.{name}"), "this does not say which frame it shows.", remedy)
    frame = next(iter(known)) if drawing.frame is None else drawing.frame
    if frame not in known:
        raise GateError(
            gate.place(f"drawings.{name}.frame"), f'there is no frame "{frame}".', suggest(frame, known)
        )
    return _Table(name, replace(drawing, image=drawing.image.replace("{frame}", frame)), known[frame])


def _score(
    gate: Gate, table: _Table, tables: list[_Table], sheet: Sheet, frames: Mapping[str, Frame], passes: Passes
) -> _Scored:
    name, drawing, frame = table
    where = gate.place(f"drawings.{name}")
    page = prepare_page(sheet, drawing, _RASTER, where)
    model = frames[frame.name].parts if frame.name in frames else {}

    def place(part: str) -> Placed:
        return Placed(model[part], page.transform, page.extent, f"{where}, part {part}")

    parts = {part: place(part) for part in sorted(_named(drawing)) if part in model and model[part].curves}
    roles, matches = score_roles(drawing, frame.name, page, parts, passes, _RASTER)
    values = {parameter: value.value for parameter, value in frame.values.items()}
    # Neither modelled nor drawn, and rightly so: the table was copied from a frame that has the part.
    absent = [
        role.name
        for role in roles.values()
        if role.lacking == "ink"
        and role.part not in parts
        and role.part in gate.contract.parts
        and not gate.contract.parts[role.part].expected_in(frame.name, values)
    ]
    faults = list(calibration_faults(name, drawing, frame.name, page, parts, _RASTER))
    unscored = []
    for part, drawn_elsewhere in _unscored_conditional_parts(gate, table, tables, frames):
        if drawn_elsewhere or is_drawn(place(part), sheet.grey, _RASTER):
            message = (
                f'"{part}" exists only in some frames. '
                f'This frame has it, but drawing "{name}" gives it no role.'
            )
            faults.append(
                Fault(
                    code="CONDITIONAL_PART_NOT_SCORED",
                    key="drawings",
                    message=message,
                    parts=(part,),
                    frame=frame.name,
                )
            )
        else:
            unscored.append(part)
    evidence = DrawingEvidence(
        name=name,
        image=drawing.image,
        image_hash=sheet.content_hash,
        frame=frame.name,
        calibration_parts=drawing.calibration,
        roles=tuple(role for role in _with_source_hashes(roles, page, sheet) if role.name not in absent),
        calibration=page.calibration,
        faults=tuple(faults),
        not_checked=(*sheet.notes, *_not_checked(table, page, absent, unscored)),
    )
    return _Scored(table, page, evidence, _overlay(drawing, page, sheet, parts, matches))


def _named(drawing: Drawing) -> set[str]:
    return {*drawing.calibration, *(role.part or name for name, role in drawing.roles.items())}


def _unscored_conditional_parts(
    gate: Gate, table: _Table, tables: list[_Table], frames: Mapping[str, Frame]
) -> Iterator[tuple[str, bool]]:
    """Each with whether another frame's drawing shows it."""
    here = [other.drawing for other in tables if other.frame.name == table.frame.name]
    answered = {part for drawing in here for part in (*_named(drawing), *drawing.not_drawn)}
    model = frames[table.frame.name].parts if table.frame.name in frames else {}
    for name in sorted(model.keys() - answered):
        terms = gate.contract.parts.get(name)
        if not model[name].curves or (terms and (terms.unchecked or terms.reference)):
            continue
        if any(name not in frame.parts or not frame.parts[name].curves for frame in frames.values()):
            yield name, any(name in _named(other.drawing) for other in tables)


def _with_source_hashes(roles: dict[str, RoleEvidence], page: Page, sheet: Sheet) -> Iterator[RoleEvidence]:
    """Roles that select the same stroke get the same hash, so that it counts as one holdout."""
    hashes: dict[str, str] = {}
    for name, role in roles.items():
        if role.forward:
            ink = page.inks[name]
            twins = (
                known
                for other, known in hashes.items()
                if _SAME_STROKE_SHARE < length_px(ink) / length_px(page.inks[other]) < 1 / _SAME_STROKE_SHARE
                and shared_px(ink, page.inks[other]) >= _SAME_STROKE_SHARE * length_px(ink)
            )
            # The image's hash is part of it, since sound geometry may match its stroke pixel for pixel.
            hashes[name] = next(twins, hash_value([sheet.content_hash, hash_pixels(ink.pixels)]))
        yield replace(role, source_hash=hashes.get(name, ""))


def _not_checked(table: _Table, page: Page, absent: list[str], unscored: list[str]) -> Iterator[str]:
    # No sentence names the drawing where it need not, so that one repeated on every sheet is said once.
    drawing = table.drawing
    if drawing.calibration:
        yield f"Calibration parts are shown but not scored against a drawing: {listed(drawing.calibration)}."
    if page.calibration.method == "two anchors":
        yield "Two anchors cannot show unequal scales or a mirrored scan; a third would."
    if page.calibration.mirrored:
        yield f'The anchors of drawing "{table.name}" say that its image is mirrored, and it was read so.'
    if partial := sorted({role.part or name for name, role in drawing.roles.items() if role.partial}):
        yield f"Compared with a drawing only along the strokes that their roles select: {listed(partial)}."
    for name, stroke in page.strokes.items():
        if stroke.set_aside and role_use(drawing, name) in ("holdout", "authority_diff"):
            places = listed((_place(window, page) for window in stroke.set_aside), 3)
            yield (
                f'Ink in the box of role "{name}" of drawing "{table.name}" was set aside as a note or a '
                f"lighter line, and not compared: {places}. If it belongs to the part, give it a trace."
            )
    if absent:
        yield f"Roles left out in frames that neither have nor draw their part: {listed(absent)}."
    if unscored:
        yield f"Parts of some frames only, with no ink along them and no role: {listed(unscored)}."
    for part, reason in sorted(drawing.not_drawn.items()):
        yield f'"{part}" is not in drawing "{table.name}": {reason.rstrip(".")}.'


def _place(window: Window, page: Page) -> str:
    middle = (window.left + window.right) // 2, (window.top + window.bottom) // 2
    return f"{millimetres(window.long_side * page.transform.mm_per_px)} across at pixel {middle}"


def _overlay(
    drawing: Drawing, page: Page, sheet: Sheet, parts: Mapping[str, Placed], matches: Mapping[str, Match]
) -> Overlay:
    layers, none = {}, NO_PIXELS[:, 0]
    for name, role in drawing.roles.items():
        ink = page.inks[name].pixels if name in page.inks else NO_PIXELS
        if match := matches.get(name):
            layers[name] = RoleLayers(region_of(role), ink, match.reverse.distances, *match.forward[:2])
        else:
            layers[name] = RoleLayers(region_of(role), ink, none, NO_PIXELS, none)
    drawn = {name: placed.pixels for name, placed in parts.items()}
    shown = [page.anchors, *(points for role in layers.values() for points in (role.region, role.ink))]
    shown += [pixels[page.extent.holds(pixels)] for pixels in drawn.values()]
    section = Window.around(points) if len(points := np.concatenate(shown, dtype=np.float64)) else page.extent
    view = section.grown(max(32, section.long_side // 10)).within(page.extent)
    view = view if view.cut(sheet.grey).size else page.extent
    paper, step = reduced_paper(sheet.grey, view, _RASTER.ink_below_grey)
    return Overlay(view, paper, step, drawn, layers, page.anchors, NO_PIXELS)


def _among(
    one: _Scored, group: list[_Scored], invalid_ids: dict[str, tuple[str, str]]
) -> tuple[DrawingEvidence, Overlay]:
    """Adds what depends on the other drawings of the same picture."""
    same_pixels = [other for other in group if other is one or one.page.calibration.method != "exact"]
    claimed: list[Pixels] = [NO_PIXELS]
    for other in same_pixels:
        claimed += [ink.pixels for ink in other.page.inks.values()]
        claimed += [other.overlay.parts.get(part, NO_PIXELS) for part in other.table.drawing.calibration]
    pen_px = max((stroke.pen_px for stroke in one.page.strokes.values()), default=1)
    spots, unclaimed = blind_spots(one.overlay, np.concatenate(claimed), pen_px, one.page.transform, _RASTER)
    faults = (
        *one.evidence.faults,
        *_invalid_strokes(one, same_pixels, invalid_ids),
        *_unclaimed(one.table, spots),
    )
    return replace(one.evidence, blind_spots=spots, faults=faults), one.overlay._replace(unclaimed=unclaimed)


def _invalid_strokes(
    one: _Scored, same_pixels: list[_Scored], invalid_ids: dict[str, tuple[str, str]]
) -> Iterator[Fault]:
    invalid = {
        (other.table.name, name): ink
        for other in same_pixels
        for name, ink in other.page.inks.items()
        if role_use(other.table.drawing, name) == "invalid"
    }
    for role in one.evidence.roles:
        if role.forward:
            ink = one.page.inks[role.name]
            rulings = {invalid_ids[entity] for entity in role.source_ids if entity in invalid_ids} | {
                ruling
                for ruling, ruled in invalid.items()
                if shared_px(ink, ruled) > min(_TOUCHING_PX, min(length_px(ink), length_px(ruled)) / 2)
            }
            for drawing, ruling in sorted(rulings):
                yield Fault(
                    code="INVALID_STROKE_SCORED",
                    key=f"drawings.roles.{role.name}",
                    message=f'Role "{role.name}" of drawing "{one.table.name}" scores the stroke that '
                    f'role "{ruling}" of drawing "{drawing}" rules invalid.',
                    parts=(role.part,),
                    frame=role.frame,
                )


def _unclaimed(table: _Table, spots: tuple[BlindSpot, ...]) -> Iterator[Fault]:
    if spots:
        places = listed((f"{millimetres(spot.length_mm)} at pixel {spot.pixel}" for spot in spots), 3)
        message = f'No role claims these long strokes in drawing "{table.name}": {places}.'
        yield Fault(
            code="DRAWING_BLIND_SPOT",
            key="drawings",
            message=message,
            frame=table.frame.name,
            at_mm=spots[0].at_mm,
        )
