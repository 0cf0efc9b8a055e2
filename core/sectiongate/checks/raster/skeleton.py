"""Ink thinned to lines one pixel wide, and cut into branches where they meet."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.pixels import Floats, Ints, Mask, Pixels, Points, norms, spans

_TURN_PX = 8
CORNER_COSINE = 0.8


class Branch(NamedTuple):
    pixels: Pixels  # in order
    joined: tuple[bool, bool]  # whether its first and its last pixel are next to a junction


def straightness(line: Pixels | Points) -> Floats:
    """At each point, the cosine of the turn between the stretches before and after it; 1 near the ends."""
    before, after = (
        (line[_TURN_PX:-_TURN_PX] - line[: -2 * _TURN_PX]),
        line[2 * _TURN_PX :] - line[_TURN_PX:-_TURN_PX],
    )
    cosines = np.ones(len(line))
    cosines[_TURN_PX:-_TURN_PX] = (before * after).sum(axis=1) / np.maximum(
        norms(before) * norms(after), 1e-9
    )
    return cosines.round(6)


def split_at_corners(found: list[Branch]) -> list[Branch]:
    """Two lines that only touch end to end look like one with a corner. Joining will tell which it is."""
    split = []
    for pixels, (first, last) in found:
        if len(pixels) <= 2 * _TURN_PX:
            split.append(Branch(pixels, (first, last)))
            continue
        cosines = straightness(pixels)
        corners = [
            int(start + cosines[start:end].argmin())
            for start, end in zip(*spans(cosines < CORNER_COSINE), strict=True)
        ]
        corners = [here for before, here in pairwise([0, *corners]) if here - before >= _TURN_PX]
        legs = np.split(pixels, corners)
        split += [Branch(leg, (first or n > 0, last or n < len(corners))) for n, leg in enumerate(legs)]
    return split


def eroded(mask: Mask, side: int) -> Mask:
    """True at the top left corner of every square of ink with this side."""
    for _ in range(2):
        covered = 1
        while covered < side:
            step = min(covered, side - covered)
            mask, covered = mask[:-step] & mask[step:], covered + step
        mask = mask.T
    return mask


def opened(mask: Mask, side: int) -> Mask:
    """Without whatever is too thin to hold a square of this side."""
    if side > min(mask.shape) or not (squares := eroded(mask, side)).any():
        return np.zeros_like(mask)
    return ~eroded(np.pad(~squares, side - 1, constant_values=True), side)


def _ring(width: int) -> Ints:
    """Steps to a pixel's neighbours in a flattened image, clockwise from the one above."""
    return np.array([-width, 1 - width, 1, 1 + width, width, width - 1, -1, -width - 1])


@cache
def _removable() -> tuple[Mask, Mask]:
    """Guo and Hall's two passes, as tables by the eight neighbours. Neither breaks or shortens a line."""
    n, ne, e, se, s, sw, w, nw = (np.arange(256) >> bit & 1 for bit in range(8))
    pieces = (~n & (ne | e)) + (~e & (se | s)) + (~s & (sw | w)) + (~w & (nw | n))
    pairs = np.minimum((nw | n) + (ne | e) + (se | s) + (sw | w), (n | ne) + (e | se) + (s | sw) + (w | nw))
    simple = (pieces == 1) & (pairs >= 2) & (pairs <= 3)
    return simple & ((s | sw | ~nw) & w == 0), simple & ((n | ne | ~se) & e == 0)


def thin(mask: Mask) -> Mask:
    """The mask's outermost rows and columns must be paper."""
    flat = mask.astype(np.uint8, order="C").ravel()
    ink, ring = np.flatnonzero(flat), _ring(mask.shape[1])
    before = -1
    while before != len(ink):
        before = len(ink)
        for removable in _removable():
            around = np.zeros(len(ink), np.uint8)
            for bit, step in enumerate(ring):
                around |= flat[ink + step] << bit
            gone = removable[around]
            flat[ink[gone]] = 0
            ink = ink[~gone]
    return flat.view(bool).reshape(mask.shape)


def branches(skeleton: Mask) -> list[Branch]:
    """Every line between junctions or free ends. A loop with no junction is opened at its first pixel."""
    flat, width = skeleton.ravel(), skeleton.shape[1]
    ink = np.flatnonzero(flat)
    beside = ink[:, None] + _ring(width)
    linked = flat[beside]
    # A diagonal step counts only where no two square steps do the same.
    linked[:, 1::2] &= ~(linked[:, ::2] | np.roll(linked[:, ::2], -1, axis=1))
    neighbours = np.searchsorted(ink, beside).clip(None, len(ink) - 1)
    junction = linked.sum(axis=1) > 2
    joined = (linked & junction[neighbours]).any(axis=1)
    onward = np.sort(np.where(linked & ~junction[neighbours], neighbours, -1), axis=1)[:, -2:]
    seen, steps = junction.tolist(), onward.tolist()
    pixels = np.stack([ink % width, ink // width], axis=1)
    found = []
    for start in [*np.flatnonzero(onward[:, 0] < 0).tolist(), *range(len(ink))]:
        walk, here = [], start
        while here >= 0 and not seen[here]:
            seen[here] = True
            walk.append(here)
            one, other = steps[here]
            here = one if seen[other] else other
        if walk:
            found.append(Branch(pixels[walk], (bool(joined[walk[0]]), bool(joined[walk[-1]]))))
    return found
