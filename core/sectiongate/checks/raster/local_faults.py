"""Finds and names each place where a part and its stroke lie past the worst-pixel limit."""

from collections.abc import Iterator

import numpy as np

from sectiongate.checks.raster.calibration import Transform
from sectiongate.checks.raster.matching import Match, Side
from sectiongate.checks.raster.pixels import Pixels, label_clusters, label_pieces, main_axes, norms
from sectiongate.contract.drawings import RasterPolicy
from sectiongate.evidence.drawings import FaultKind, LocalFault

# Far pixels in neighbouring cells of this size are one fault.
_CELL_PX = 16
_MOST = 8


def local_faults(match: Match, transform: Transform, policy: RasterPolicy) -> tuple[LocalFault, ...]:
    """The worst few, the worst first."""
    found = [
        (side, stretch, worst)
        for side in (match.forward, match.reverse)
        for stretch, worst in _far_stretches(side, policy.worst_px)
    ]
    faults: list[LocalFault] = []
    for side, stretch, worst in sorted(found, key=lambda item: -item[0].distances[item[2]]):
        pixel, across = side.pixels[worst], side.nearest[worst]
        # A dent shows in both directions, but is one fault.
        if any(norms(pixel - fault.pixel) <= fault.radius_px + policy.worst_px for fault in faults):
            continue
        fault = LocalFault(
            kind=_kind(match, side, stretch, worst, policy),
            pixel=(int(pixel[0]), int(pixel[1])),
            at_mm=transform.place_mm(pixel.astype(float)),
            distance_px=int(side.distances[worst]),
            distance_mm=round(float(norms(transform.step_mm((pixel - across).astype(float)))), 1),
            radius_px=round(float(max(norms(stretch - pixel).max(), norms(pixel - across)))),
        )
        faults.append(fault)
    return tuple(faults[:_MOST])


def _far_stretches(side: Side, limit_px: float) -> Iterator[tuple[Pixels, int]]:
    """Each stretch, and the position in `side` of its worst pixel."""
    far = np.flatnonzero(side.distances > limit_px)
    labels = label_clusters(side.pixels[far], _CELL_PX)
    worst_first = labels[np.argsort(-side.distances[far], kind="stable")]
    for label in list(dict.fromkeys(worst_first.tolist()))[:_MOST]:
        members = far[labels == label]
        ties = members[side.distances[members] == side.distances[members].max()]
        yield side.pixels[members], int(ties[len(ties) // 2])


def _kind(match: Match, side: Side, stretch: Pixels, worst: int, policy: RasterPolicy) -> FaultKind:
    pixel, across = side.pixels[worst], side.nearest[worst]
    other = match.reverse if side is match.forward else match.forward
    # In a dent, the other side has left the line too. Beside a spur or a gap it has not.
    nearby = other.distances[norms(other.pixels - pixel) <= 1.2 * norms(pixel - across) + 4]
    if (nearby > policy.coverage_within_px + 2).any():
        model = match.forward.pixels[match.forward.distances > policy.coverage_within_px]
        model = model[norms(model - pixel) <= 2 * norms(stretch - pixel).max() + 3 * norms(pixel - across)]
        if len(model) < 8:
            return "dent"
        length, width = (np.ptp((model * axis).sum(axis=1)) for axis in main_axes(model))
        return "chord" if width <= 3 and length > 4 * policy.worst_px else "dent"
    pieces = label_pieces(side.pixels)
    apart = side.distances[pieces == pieces[worst]].min() > policy.coverage_within_px
    if side is match.forward:
        return "stray piece" if apart else "spur"
    if apart:
        return "missing piece"
    at_end = any(norms(stretch - end).min() <= policy.coverage_within_px for end in match.ink.ends)
    return "short end" if at_end else "gap"
