"""How far a part is from being a copy, a trace or a mirror image."""

from collections.abc import Sequence

from sectiongate.checks.relations.clearances import center
from sectiongate.checks.relations.linework import Found, Linework, Points, linework
from sectiongate.contract.relations import POLICY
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
        found += [_strays(ours.true_samples, theirs), _strays(theirs.true_samples, ours)]
        moved = _strays(ours.samples + shift, theirs), _strays(theirs.samples - shift, ours)
        found.append(Found(max(map(_size, moved)), center(part)))
    return min(found, key=_size)


def from_mirrored_shape(part: Part, other: Part, source_differences: Sequence[float]) -> Found:
    """Near zero if each has the other's shape in a mirror, wherever they stand.

    A crossfall sets even a mirrored side at another level. So level counts only if a source accounts for it.
    """
    shift = center(part) + center(other).conjugate()
    is_meant = any(abs(abs(shift.imag) - apart) <= POLICY.dimension_mm for apart in source_differences)
    return from_mirror(part, other, complex(shift.real) if is_meant else shift)


def from_mirror(part: Part, other: Part, shift: complex) -> Found:
    """Near zero if the part is the other's image in the y axis, moved by `shift`."""
    ours, theirs = linework(part), linework(other)
    forward = _strays(shift - theirs.samples.conj(), ours)
    back = _strays((shift - ours.samples).conj(), theirs)
    if _size(forward) >= _size(back) or back.at is None:
        return forward
    return Found(back.figure, shift - back.at.conjugate())
