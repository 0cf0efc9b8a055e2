"""What each verb of the contract measures, and what that is compared with."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from sectiongate.checks.relations import clearances, junctions, likeness, outline, repeats
from sectiongate.checks.relations.linework import Found
from sectiongate.contract.expressions import Values, expression
from sectiongate.contract.relations import Relation
from sectiongate.evidence.readings import Rule
from sectiongate.geometry.curves import Part
from sectiongate.geometry.topology import members


class Ask(NamedTuple):
    """All that one measurement rests on."""

    terms: Relation
    part: Part
    others: tuple[Part, ...]
    figure: float
    values: Values

    @property
    def other(self) -> Part:
        return _as_one(self.others)


@lru_cache(maxsize=512)
def _as_one(parts: tuple[Part, ...]) -> Part:
    return parts[0] if len(parts) == 1 else Part(tuple(curve for part in parts for curve in part.curves))


class Measure(NamedTuple):
    code: str
    subject: str
    unit: str
    rule: Rule  # unless the table states one
    # Several results are candidates, of which the worst counts. None where it needs more than an Ask.
    take: Callable[[Ask], Found | repeats.Extremes] | None = None


def _spacings(ask: Ask) -> repeats.Extremes:
    return (
        repeats.spacings_along(ask.part, ask.other)
        if ask.terms.along
        else repeats.straight_spacings(ask.part)
    )


def _angles(ask: Ask) -> repeats.Extremes:
    found = repeats.angles(ask.part, ask.other)
    if ask.figure > 90 and ask.terms.equals is not None:
        # A line makes two angles with a face, and the contract names the wider one.
        return tuple(f if f.figure is None else f._replace(figure=180 - f.figure) for f in found)
    return found


def _margins_outside(ask: Ask) -> tuple[Found, ...]:
    # Each on its own: taken as one, a lining and its slab would enclose the tunnel.
    return tuple(clearances.margin_outside(ask.part, other) for other in ask.others)


def _from_mirror(ask: Ask) -> Found:
    if ask.terms.about_x is None:
        pairs = [
            [expression(side).value(ask.values) for side in pair] for pair in ask.terms.unless_equal or ()
        ]
        differences = [abs(a - b) for a, b in pairs if a is not None and b is not None]
        return likeness.from_mirrored_shape(ask.part, ask.other, differences)
    if (about_x_mm := expression(ask.terms.about_x).value(ask.values)) is None:
        return Found(None, note=f'"{ask.terms.about_x}" has no value here.')
    return likeness.from_mirror(ask.part, ask.other, complex(2 * about_x_mm))


MEASURES: dict[str, Measure] = {
    "closed": Measure(
        "NOT_CLOSED", "widest gap in {part}", "mm", "at_most", lambda a: outline.widest_gap(a.part)
    ),
    "polygon_sides": Measure(
        "POLYGON_SIDES", "number of sides of {part}", "", "equals", lambda a: outline.polygon_sides(a.part)
    ),
    "axis_aligned": Measure(
        "NOT_AXIS_ALIGNED", "lean of the sides of {part}", "mm", "at_most", lambda a: outline.lean(a.part)
    ),
    "radius": Measure(
        "RADIUS_DIFFERS",
        "radius of {part}",
        "mm",
        "equals",
        lambda a: outline.radius(a.part, max(a.terms.tolerance or 0, 1e-6)),
    ),
    "meets": Measure(
        "ENDS_APART",
        "gap between the ends of {part} and {other}",
        "mm",
        "at_most",
        lambda a: junctions.end_to_end(a.part, a.other, str(a.terms.end)),
    ),
    "ends_on": Measure(
        "END_MISSES",
        "gap from the end of {part} to {other}",
        "mm",
        "at_most",
        lambda a: junctions.landing(a.part, a.other, str(a.terms.end), str(a.terms.at)),
    ),
    "tangent_to": Measure(
        "NOT_TANGENT",
        "kink between {part} and {other}",
        "deg",
        "at_most",
        lambda a: junctions.kink(a.part, a.other, str(a.terms.end)),
    ),
    "offset_from": Measure(
        "OFFSET_DIFFERS",
        "offset of {part} from {other}",
        "mm",
        "equals",
        lambda a: clearances.offset(a.part, a.other, a.figure, str(a.terms.side), bool(a.terms.partial)),
    ),
    "distance_to": Measure(
        "DISTANCE_DIFFERS",
        "distance from {part} to {other}",
        "mm",
        "equals",
        lambda a: clearances.distance(a.part, a.other),
    ),
    "inside": Measure(
        "NOT_INSIDE",
        "clearance of {part} inside {other}",
        "mm",
        "at_least",
        lambda a: clearances.margin_inside(a.part, a.other),
    ),
    "clear_of": Measure(
        "NOT_CLEAR",
        "clearance between {part} and {other}",
        "mm",
        "at_least",
        _margins_outside,
    ),
    "not_overlapping": Measure(
        "PARTS_OVERLAP",
        "clearance between {part} and {other}",
        "mm",
        "at_least",
        _margins_outside,
    ),
    "centered_on": Measure(
        "OFF_CENTER",
        "distance between the centres of {part} and {other}",
        "mm",
        "at_most",
        lambda a: clearances.off_center(a.part, a.other, str(a.terms.axis)),
    ),
    "count": Measure(
        "MEMBER_COUNT", "number of members of {part}", "", "equals", lambda a: Found(len(members(a.part)))
    ),
    "each_length": Measure(
        "MEMBER_LENGTH", "length of a member of {part}", "mm", "equals", lambda a: repeats.lengths(a.part)
    ),
    "spacing": Measure("MEMBER_SPACING", "spacing of {part}", "mm", "equals", _spacings),
    "angle_to": Measure("MEMBER_ANGLE", "angle of a member of {part} to {other}", "deg", "equals", _angles),
    "required": Measure(
        "REQUIRED_PART_MISSING", "number of parts named {part}", "", "at_least", lambda _: Found(1)
    ),
    "required_frames": Measure("REQUIRED_FRAME_MISSING", "number of frames of this name", "", "at_least"),
    "not_copy_of": Measure(
        "COPY_OF_PART",
        "difference between {part} and {other}",
        "mm",
        "at_least",
        lambda a: likeness.from_copy(a.part, [a.other]),
    ),
    "not_traced_from": Measure("COPY_OF_TRACE", "difference between {part} and its trace", "mm", "at_least"),
    "not_mirror_of": Measure(
        "MIRRORED_SIDE",
        "difference between {part} and the mirror image of {other}",
        "mm",
        "at_least",
        _from_mirror,
    ),
    "python": Measure("CUSTOM_CHECK_FAILED", "result of {function} for {part}", "", "equals"),
}
