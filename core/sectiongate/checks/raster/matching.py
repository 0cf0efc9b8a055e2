"""Decides which of a part's pixels each of its roles answers for, and measures both ways.

The part is cut where its strokes end. A piece that runs along a stroke is scored whole, so a spur or a dent
on it stays in the score however far it strays. A piece past a cut is overhang.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import Ints, Mask, Pixels, Points, label_pieces, nearest_pixels, norms
from sectiongate.checks.raster.placing import Placed
from sectiongate.contract.drawings import RasterPolicy

# Wide enough to sever a line 2 px wide at any angle.
_CUT_PX = 2.5
# A stroke's last pixels may lie nearest to the far side of its cut, so they claim nothing.
_UNCLAIMING_PX = 8


class Ink(NamedTuple):
    """A role's stroke."""

    pixels: Pixels  # those that are scored, at least one
    line: PixelIndex  # with those at the anchors too, or what lies beside a disc would seem far from it
    ends: Points
    partial: bool


class Side(NamedTuple):
    """Pixels, and how far each lies from the other side."""

    pixels: Pixels
    distances: Ints
    nearest: Pixels


class Match(NamedTuple):
    forward: Side  # the model's pixels that this role answers for
    reverse: Side  # the stroke's pixels
    overhangs: list[tuple[Pixels, float]]  # where each begins, and its length in px
    ink: Ink
    model: PixelIndex


class _Cut(NamedTuple):
    role: int
    pixel: Pixels
    pieces: list[int]  # those that meet here


def outside_discs(pixels: Pixels, centres: Points, radius_px: float) -> Mask:
    outside = np.ones(len(pixels), bool)
    for centre in centres:
        # Pixels come in reading order, so only a few rows need asking.
        first, last = pixels[:, 1].searchsorted([centre[1] - radius_px - 1, centre[1] + radius_px + 1])
        outside[first:last] &= norms(pixels[first:last] - centre) > radius_px
    return outside


def match_part(placed: Placed, inks: Sequence[Ink], anchors: Points, policy: RasterPolicy) -> list[Match]:
    """One for each ink; none at all if the anchors' discs leave nothing of the part."""
    pixels = placed.pixels
    scorable = outside_discs(pixels, anchors, policy.anchor_disc_px)
    if not scorable.any():
        return []
    model = placed.index
    reverses = [model.nearest(ink.pixels) for ink in inks]
    labels, cuts = _cut(placed, inks)
    sizes = np.bincount(labels)
    owned = np.array(
        [_claims(ink, labels[nearest], sizes) for ink, (_, nearest) in zip(inks, reverses, strict=True)]
    )
    overhangs = _share_out(pixels, labels, cuts, owned, inks, policy)
    forwards = _forward(pixels, [scorable & pieces[labels] for pieces in owned], scorable, inks, policy)
    return [
        Match(forward, Side(ink.pixels, distances, model.pixels[nearest]), ends, ink, model)
        for ink, forward, (distances, nearest), ends in zip(inks, forwards, reverses, overhangs, strict=True)
    ]


def _cut(placed: Placed, inks: Sequence[Ink]) -> tuple[Ints, list[_Cut]]:
    """Each pixel's piece, from 1; the pixels of the cuts themselves have 0."""
    pixels = placed.pixels
    roles = [role for role, ink in enumerate(inks) for _ in ink.ends]
    places = pixels[placed.index.nearest(nearest_pixels(np.concatenate([ink.ends for ink in inks])))[1]]
    kept = outside_discs(pixels, places.astype(float), _CUT_PX)
    labels = np.zeros(len(pixels), np.int64)
    labels[kept] = label_pieces(pixels[kept]) + 1
    cuts = []
    for role, place in zip(roles, places, strict=True):
        # Twice the reach, so that two cuts that overlap see the same pieces.
        near = ~outside_discs(pixels, place[None].astype(float), 3 * _CUT_PX)
        cuts.append(_Cut(role, place, sorted(set(labels[near].tolist()) - {0})))
    return labels, cuts


def _claims(ink: Ink, nearest_pieces: Ints, sizes: Ints) -> Mask:
    """The pieces that run along this stroke."""
    inner = outside_discs(ink.pixels, ink.ends, _UNCLAIMING_PX)
    votes = np.bincount(nearest_pieces[inner] if inner.any() else nearest_pieces, minlength=len(sizes))
    votes[0] = 0
    claimed: Mask = (votes > 0) & ((4 * votes >= sizes) | (4 * votes >= votes.max()))
    return claimed


def _share_out(
    pixels: Pixels, labels: Ints, cuts: list[_Cut], owned: Mask, inks: Sequence[Ink], policy: RasterPolicy
) -> list[list[tuple[Pixels, float]]]:
    """Gives each piece that no stroke claims to a role in `owned`, or returns it as that role's overhang."""
    claimed = owned.sum(axis=0) > 0
    overhangs: list[list[tuple[Pixels, float]]] = [[] for _ in inks]
    cuts_of: dict[int, list[_Cut]] = {}
    for cut in cuts:
        for piece in cut.pieces:
            cuts_of.setdefault(piece, []).append(cut)
    for piece, its_cuts in cuts_of.items():
        if claimed[piece]:
            continue
        own, role = pixels[labels == piece], its_cuts[0].role
        if (
            [cut.role for cut in its_cuts] == [role, role]
            and len(inks[role].ends) > 2
            and not inks[role].partial
        ):
            # The part runs through an opening in the stroke.
            owned[role, piece] = True
            continue
        for cut in its_cuts:
            if claimed[cut.pieces].sum() > 1 and len(its_cuts) == sum(
                c.pieces == cut.pieces for c in its_cuts
            ):
                # The strokes carry on through this cut, so what branches off here is a spur.
                owned[cut.role, piece] = True
            else:
                # A piece between two cuts overhangs from both. Reach is exact for a straight one.
                reach_px = float(norms(own - cut.pixel).max())
                overhangs[cut.role].append((cut.pixel, max(reach_px, len(own) / 2) / len(its_cuts)))
    loose = ~claimed
    loose[[0, *cuts_of]] = False
    if loose.any():
        on_loose = loose[labels]
        gaps = np.full((len(inks), len(loose)), np.iinfo(np.int64).max)
        for role, ink in enumerate(inks):
            np.minimum.at(gaps[role], labels[on_loose], ink.line.distances(pixels[on_loose]))
        for piece in np.flatnonzero(loose).tolist():
            role = int(gaps[:, piece].argmin())
            owned[role, piece] = not inks[role].partial or gaps[role, piece] <= policy.worst_px
    return overhangs


def _forward(
    pixels: Pixels, shares: list[Mask], scorable: Mask, inks: Sequence[Ink], policy: RasterPolicy
) -> list[Side]:
    # A part so small or so far off that the cuts left nothing of it is scored whole.
    shares = [share if share.any() else scorable for share in shares]
    found = [ink.line.nearest(pixels[share]) for ink, share in zip(inks, shares, strict=True)]
    least = np.full(len(pixels), np.iinfo(np.int64).max)
    for share, (distances, _) in zip(shares, found, strict=True):
        least[share] = np.minimum(least[share], distances)
    sides = []
    for ink, share, (distances, nearest) in zip(inks, shares, found, strict=True):
        # Where roles share a piece, as at a junction, each pixel is judged by the stroke nearest to it.
        own = distances <= np.maximum(least[share], policy.coverage_within_px)
        own |= not own.any()
        sides.append(Side(pixels[share][own], distances[own], ink.line.pixels[nearest[own]]))
    return sides
