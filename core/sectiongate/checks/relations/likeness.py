"""How far a part is from being a copy, a trace or a mirror image."""

from collections.abc import Sequence

from sectiongate.checks.relations.clearances import center
from sectiongate.checks.relations.linework import Found, Linework, Points, linework
from sectiongate.geometry.curves import Part


def _strays(points: Points, lines: Linework) -> Found:
    distances_mm = lines.nearest(points).distance_mm
    return Found(float(distances_mm.max()), points[distances_mm.argmax()])


def _size(found: Found) -> float:
    return found.figure or 0.0


def from_copy(part: Part, originals: Sequence[Part]) -> Found:
    """Near zero if either lies wholly on the other, or if the two differ only in where they stand."""
    ours, found = linework(part), []
    for original in originals:
        theirs, shift = linework(original), center(original) - center(part)
        found += [_strays(ours.samples, theirs), _strays(theirs.samples, ours)]
        moved = _strays(ours.samples + shift, theirs), _strays(theirs.samples - shift, ours)
        found.append(Found(max(map(_size, moved)), center(part)))
    return min(found, key=_size)


def from_mirror(part: Part, other: Part, about_x_mm: float | None) -> Found:
    """Near zero if each is the other's image in an upright line, by default the one midway between them."""
    ours, theirs = linework(part), linework(other)
    twice_x_mm = (center(part) + center(other)).real if about_x_mm is None else 2 * about_x_mm
    forward = _strays(twice_x_mm - theirs.samples.conj(), ours)
    back = _strays(twice_x_mm - ours.samples.conj(), theirs)
    if _size(forward) >= _size(back) or back.at is None:
        return forward
    return Found(back.figure, twice_x_mm - back.at.conjugate())
