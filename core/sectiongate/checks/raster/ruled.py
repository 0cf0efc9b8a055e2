"""The straight, unbroken lines in a box's ink. Hatching and lines that only cross the box are wiped out."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.pixels import (
    Floats,
    Ints,
    Mask,
    Pixels,
    Points,
    Window,
    main_axes,
    nearest_pixels,
    norms,
    spans,
)
from sectiongate.checks.raster.skeleton import Branch, eroded, opened

_SHORTEST_PX = 10
# Lines are followed this far to each side, so a heavier one is never hatching or a leader.
_REACH_PX = 6
_FEWEST_HATCH_LINES = 4
# Lines further apart than both of these are members, such as the webs of a girder. The share is of the box.
_HATCH_SPACING_PX, _HATCH_SPACING_SHARE = 56, 0.08


class Ruled(NamedTuple):
    ends: Points
    pen_px: float
    steady: bool  # no stretch is heavier, as the side that an extension line carries on would be
    band: Ints  # its pixels in the flattened ink


def _band(ends: Points, pen_px: float, shape: tuple[int, ...]) -> Ints:
    length_px, reach_px = float(norms(ends[1] - ends[0])), pen_px / 2 + 0.6
    lanes = np.linspace(-reach_px, reach_px, round(3 * reach_px) + 1)
    along = (ends[1] - ends[0]) / length_px
    return _sampled(ends[0], along, np.arange(-1, length_px + 1.5, 0.7), lanes, shape).ravel()


def _sampled(origin: Points, along: Floats, stations: Floats, lanes: Floats, shape: tuple[int, ...]) -> Ints:
    x, y = (origin + 0.5 + stations[:, None] * along).T
    rows = (y[:, None] + lanes * along[0]).clip(0, shape[0] - 1)
    columns = (x[:, None] - lanes * along[1]).clip(0, shape[1] - 1)
    flat: Ints = rows.astype(np.int64) * shape[1] + columns.astype(np.int64)
    return flat


def ruled_lines(ink: Mask, branches: Sequence[Branch]) -> list[Ruled]:
    """Each straight branch, carried on through its junctions for as long as the ink is unbroken."""
    ink = np.ascontiguousarray(ink)
    found, taken = [], np.zeros_like(ink)
    for pixels, _ in sorted(branches, key=lambda branch: -len(branch.pixels)):
        if len(pixels) < _SHORTEST_PX:
            break
        if taken[pixels[:, 1], pixels[:, 0]].mean() > 0.8 or _bow_px(pixels[2:-2]) > 1.5 + len(pixels) / 200:
            continue
        if line := _grown(ink, pixels[2:-2]):
            taken.put(line.band, True)
            found.append(line)
    return found


def _bow_px(line: Pixels) -> float:
    """How far it strays from the straight line between its ends."""
    (x, y), (dx, dy) = (line - line[0]).T, line[-1] - line[0]
    return float(abs(x * dy - y * dx).max() / max(1.0, (dx * dx + dy * dy) ** 0.5))


def _grown(ink: Mask, seed: Pixels) -> Ruled | None:
    middle, along, length = seed.mean(axis=0), main_axes(seed)[0], len(seed)
    lanes = np.arange(-_REACH_PX, _REACH_PX + 0.1, 0.5)
    centre = len(lanes) // 2
    while True:
        # Each round looks only as far ahead as the direction so far can be trusted.
        stations = np.arange(-2.0 * length, 2 * length + 1)
        strip = ink.take(_sampled(middle, along, stations, lanes, ink.shape))
        on = strip[:, centre - 2 : centre + 3].sum(axis=1) > 0
        on[1:-1] |= on[:-2] & on[2:]
        starts, ends = spans(on)
        if not on[2 * length]:
            return None
        run = starts.searchsorted(2 * length, side="right") - 1
        strip, stations = strip[starts[run] : ends[run]], stations[starts[run] : ends[run]]
        # Other lines pass through the strip too, so only the run nearest to its middle is measured.
        runs = np.diff(strip, axis=1, prepend=False).cumsum(axis=1)
        nearest = np.where(strip, abs(lanes), np.inf).argmin(axis=1)
        strip = strip & (runs == np.take_along_axis(runs, nearest[:, None], axis=1))
        widths = np.count_nonzero(strip, axis=1)
        pen = np.sort(widths)[len(widths) // 3]
        clean = (widths > 0) & (widths <= pen + 2)
        offsets = (strip * lanes).sum(axis=1) / np.maximum(widths, 1)
        clean &= abs(offsets) <= 2
        if clean.sum() < _SHORTEST_PX / 2 or pen >= len(lanes) - 4:
            return None
        points = middle + stations[:, None] * along + offsets[:, None] * along[::-1] * (-1, 1)
        along, across = main_axes(points[clean])
        middle = points[clean].mean(axis=0)
        tips = middle + ((points[[0, -1]] - middle) * along).sum(axis=1)[:, None] * along
        if len(stations) < 1.5 * length:
            straight = np.mean(abs(((points[clean] - middle) * across).sum(axis=1)) > 0.9) < 0.1
            starts, ends = spans((widths > pen + 2) & (abs(offsets) <= 2))
            steady = bool((ends - starts).max(initial=0) < 2 * _SHORTEST_PX)
            tips, pen_px = tips.round(4), float(widths[clean].mean() / 2)
            return Ruled(tips, pen_px, steady, _band(tips, pen_px, ink.shape)) if straight else None
        middle, length = tips.mean(axis=0), len(stations)


def hatching(lines: Sequence[Ruled], ink: Mask, box: Window) -> list[Ruled]:
    """Those in a family of close, evenly spaced parallel lines of one pen.

    Lines that all stand alone in the box are never hatching, so a row of bolts is kept.
    """
    if len(lines) < _FEWEST_HATCH_LINES:
        return []
    ends, pens = np.array([line.ends for line in lines]), np.array([line.pen_px for line in lines])
    lengths = norms(ends[:, 1] - ends[:, 0])
    along = (ends[:, 1] - ends[:, 0]) / lengths[:, None]
    unsorted, hatched = np.ones(len(lines), bool), np.zeros(len(lines), bool)
    # Longest first, since a long line gives its family's direction best.
    for leader in np.argsort(-lengths, kind="stable")[:64]:
        if not unsorted[leader]:
            continue
        across = along[leader, ::-1] * (-1, 1)
        family = abs((along * across).sum(axis=1)) <= 0.01 + 1.5 / lengths
        unsorted &= ~family | (2 * lengths < lengths[leader])
        family &= pens <= 1.3 * np.median(pens[family]) + 0.4
        middles = ends[family].mean(axis=1)
        steps = np.diff(middles[np.argsort((middles * across).sum(axis=1), kind="stable")], axis=0)
        spacings = (steps * across).sum(axis=1)
        # The dashes of one line lie end to end, and hatching side by side.
        spacings = spacings[spacings > 3 + 0.1 * np.maximum(0, norms(steps) - np.median(lengths[family]))]
        if len(spacings) < _FEWEST_HATCH_LINES - 1:
            continue
        usual_px = np.sort(spacings)[len(spacings) // 2]
        even = (abs(spacings - usual_px) <= 2).sum() >= max(_FEWEST_HATCH_LINES - 1, len(spacings) / 2)
        close = usual_px <= max(_HATCH_SPACING_PX, _HATCH_SPACING_SHARE * box.long_side)
        if even and close and not _stand_alone(list(compress(lines, family)), ink, box):
            offsets = (middles * across).sum(axis=1)
            # A line of the part may happen to lie at the same angle, but is seldom in step.
            in_step = abs(abs(offsets[:, None] - offsets) - usual_px) <= 2 + 0.05 * usual_px
            hatched[family] |= in_step.any(axis=1)
    return list(compress(lines, hatched))


def _stand_alone(lines: Sequence[Ruled], ink: Mask, box: Window) -> bool:
    """Whether hardly any of them ends outside the box or at other ink."""
    ends = np.concatenate([line.ends for line in lines])
    others, steps = wiped(ink, lines), np.arange(-6, 7)
    x, y = nearest_pixels(ends).clip(6, np.subtract(ink.shape[::-1], 7)).T[..., None, None]
    met = np.count_nonzero(others[y + steps[:, None], x + steps], axis=(1, 2)) > 6
    return bool(np.mean(met | ~box.holds(ends)) < 0.25)


def wiped(ink: Mask, lines: Sequence[Ruled]) -> Mask:
    """The lines that they cross stay whole."""
    rest = ink.copy()
    for line in lines:
        rest.put(line.band, False)
    # What is left grows back into each band, just far enough to meet in its middle.
    reaches = [int(line.pen_px / 2 + 1.3) for line in lines]
    kept = rest.copy()
    for reach in sorted(set(reaches)):
        near = ink & ~eroded(np.pad(~rest, reach, constant_values=True), 2 * reach + 1)
        band = np.concatenate([line.band for line in compress(lines, np.equal(reaches, reach))])
        kept.put(band[near.ravel()[band]], True)
    return ink & ~opened(~kept, 3)
