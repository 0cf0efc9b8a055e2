"""Whether the ruled surface between two profiles cuts itself.

A kernel chooses how to pair the points of two profiles. The surface counts as cutting itself only if it
does so under each likely choice: segment to segment, by length along the loop, and by nearness.
"""

from collections.abc import Callable, Sequence

import numpy as np

from sectiongate.checks.lofts.contacts import Rules, contact_shares
from sectiongate.checks.lofts.pairing import Ring, misfits
from sectiongate.checks.lofts.profiles import first_crossing
from sectiongate.checks.relations.linework import Floats, Points

_STEPS = 256
_EVEN = np.arange(_STEPS) / _STEPS
_LEAST_CORNER_RAD = np.radians(1)

# For each point of two rings, how far round the loft it lies. One whole turn is 1.
Shares = tuple[Floats, Floats]


def first_cut(pairs: Sequence[tuple[Ring, Ring]], stitched: bool) -> complex | None:
    """The point of the earlier profile, in the loft's view, whose rule runs nearest to the cut."""
    bound = [
        len(a.vertices) == len(b.vertices) and (stitched or (_is_polygon(a) and _is_polygon(b)))
        for a, b in pairs
    ]
    choices: list[Callable[[Ring, Ring], Shares]] = [_by_segment, _by_length, _by_nearness]
    cuts = []
    for choice in choices[: 1 if all(bound) else None]:
        rules = [
            _rules(a, b, _by_segment if fixed else choice) for (a, b), fixed in zip(pairs, bound, strict=True)
        ]
        if (cut := _cut(rules)) is None:
            return None
        cuts.append(cut)
    return cuts[0]


def _is_polygon(ring: Ring) -> bool:
    """Two polygons with as many corners leave no choice: corner goes to corner."""
    if len(ring.path) != len(ring.vertices):
        return False
    sides = np.roll(ring.path, -1) - ring.path
    return bool((abs(np.angle(sides * np.roll(sides, 1).conj())) > _LEAST_CORNER_RAD).all())


def _rules(a: Ring, b: Ring, choice: Callable[[Ring, Ring], Shares]) -> Rules:
    shares_a, shares_b = choice(a, b)
    shares = np.unique(np.round(np.concatenate([shares_a, shares_b]) % 1, 9) % 1)
    return _at(shares, shares_a, a.path), _at(shares, shares_b, b.path)


def _at(shares: Floats, known: Floats, path: Points) -> Points:
    return np.interp(shares, known, path, period=1)


def _cut(rules: Sequence[Rules]) -> complex | None:
    # From the first point, which keeps the digits that survey coordinates would take up.
    origin = complex(rules[0][0][0])
    rules = [(start - origin, end - origin) for start, end in rules]
    contacts = contact_shares(rules)
    # Between two contacts every section crosses itself or none does, so one speaks for all.
    for share in (0.5, *(contacts[:-1] + contacts[1:]) / 2, *contacts):
        section = [start + share * (end - start) for start, end in rules]
        if crossing := first_crossing(section):
            nearest = abs(np.concatenate(section) - crossing[0]).argmin()
            return origin + complex(np.concatenate([start for start, _ in rules])[nearest])
    return None


def _reach(path: Points) -> Floats:
    """The share of the loop's length that lies before each point."""
    reach = np.concatenate([[0], np.cumsum(abs(np.diff(path, append=path[0])))])
    return np.asarray(reach[:-1] / reach[-1])


def _by_segment(a: Ring, b: Ring) -> Shares:
    count = len(a.vertices)
    if count != len(b.vertices) or count == 1:
        return _by_length(a, b)

    def shares(ring: Ring) -> Floats:
        reach = _reach(ring.path)
        return (np.interp(reach, [*reach[ring.vertices], 1], range(count + 1)) - ring.home) / count

    return shares(a), shares(b)


def _by_length(a: Ring, b: Ring) -> Shares:
    reach_a, reach_b = _reach(a.path), _reach(b.path)
    misfit = misfits(_at(_EVEN, reach_a, a.path), _at(_EVEN, reach_b, b.path))
    return reach_a, (reach_b - _EVEN[misfit.argmin()]) % 1


def _by_nearness(a: Ring, b: Ring) -> Shares:
    """Dynamic time warping, of loops scaled to one box, on place and on direction."""
    reach_a, reach_b = _by_length(a, b)
    (place_a, way_a), (place_b, way_b) = (
        _traits(_at(_EVEN, reach_a, a.path)),
        _traits(_at(_EVEN, reach_b, b.path)),
    )
    cost = abs(place_a[:, None] - place_b) + abs(way_a[:, None] - way_b)
    # Start where the two are most alike, among points that are about as far round.
    i = int(cost.diagonal().argmin())
    cost = np.roll(cost, (-i, -i), (0, 1))
    total = cost.cumsum(axis=1)
    for row in range(1, _STEPS):
        above = np.minimum(total[row - 1], np.concatenate([[np.inf], total[row - 1, :-1]]))
        total[row] += np.minimum.accumulate(above + cost[row] - total[row])
    trail = [(_STEPS, _STEPS), (_STEPS - 1, _STEPS - 1)]
    while trail[-1] != (0, 0):
        row, column = trail[-1]
        steps = ((row - 1, column - 1), (row - 1, column), (row, column - 1))
        trail.append(min((step for step in steps if min(step) >= 0), key=total.__getitem__))
    along = np.array(trail[::-1]) / _STEPS
    both = along.mean(axis=1)
    # A little of the mean keeps each loop moving, so that no stretch of one maps to a single point.
    along = 0.95 * along + 0.05 * both[:, None]
    return (
        np.interp((reach_a - _EVEN[i]) % 1, along[:, 0], both),
        np.interp((reach_b - _EVEN[i]) % 1, along[:, 1], both),
    )


def _traits(points: Points) -> tuple[Points, Points]:
    x, y = points.real, points.imag
    scaled = (x - x.min()) / np.ptp(x) + 1j * (y - y.min()) / np.ptp(y)
    return scaled, np.exp(1j * np.angle(np.roll(scaled, -1) - scaled))
