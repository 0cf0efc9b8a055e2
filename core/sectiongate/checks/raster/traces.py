"""The centre line of the ink along a trace. The trace only selects ink; the model plays no part.

The paper along the trace is unrolled into a strip, with one row for each pixel of its length (a station)
and one column for each pixel to the side (a lane). There the stroke runs nearly straight down one lane,
whatever its shape on the page, while leaders and hatching cut across and speckle has no lane of its own.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sectiongate.checks.raster.bowing import bowed
from sectiongate.checks.raster.pixels import Floats, Grey, Ints, Mask, Points, norms, spans, spread
from sectiongate.checks.raster.skeleton import opened
from sectiongate.checks.raster.strokes import Stroke
from sectiongate.contract.drawings import RasterPolicy

# The stroke's lane is chosen once for at least this many stations.
_BLOCK = 8
# Ink is told from clutter over this many stations, which holds several dots of a dotted line.
_STRETCH = 96
# The stroke's lane must hold more ink than its neighbours by this many times their own scatter.
_SCATTERS = 4.0
# A stretch that is mostly paper counts as a dotted line only with this many separate dots.
_FEWEST_DOTS = 5
# Gaps are a dash pattern when those of one size, or larger, make up this share of the stroke.
_DASHED_SHARE = 0.08
_HOLLOW_PX, _DOUBLE_LINE_PX = 2, 8
_SPECK_PX = 5
_HEAVY_DOT_PX = 4
# Specks do not make a run of ink this long.
_DASH_PX = 24
# Heavy pens have long dashes.
_DASH_GAP_PENS = 6


class _Marks(NamedTuple):
    """Runs of ink across the strip."""

    stations: Ints
    lanes: Floats  # of their middles
    widths: Ints

    def where(self, kept: Mask) -> "_Marks":
        return _Marks(self.stations[kept], self.lanes[kept], self.widths[kept])


def follow_trace(grey: Grey, trace: Points, policy: RasterPolicy) -> Stroke:
    """No lines unless a stroke runs along at least the locked share of the trace."""
    stroke = _follow(grey, trace, policy)
    if stroke.solid or (arcs := bowed(grey, trace, stroke, policy)) is None:
        return stroke
    return max(stroke, _follow(grey, arcs, policy), key=lambda found: found.length_px)


def _follow(grey: Grey, trace: Points, policy: RasterPolicy) -> Stroke:
    places, normals = _stations(trace)
    reach = policy.corridor_px + policy.widest_pen_px + 1
    strip = _unroll(grey, places, normals, reach, policy.ink_below_grey)
    if stroke := _read_strip(strip, places, normals, policy):
        return stroke
    # Heavy dots may stand out only once the lighter lines among them are gone.
    solid = bool(strip[:, reach].mean() > 0.5 and strip.mean() > 0.5)
    return _read_strip(opened(strip, _HEAVY_DOT_PX), places, normals, policy) or Stroke(solid=solid)


def _read_strip(strip: Mask, places: Points, normals: Points, policy: RasterPolicy) -> Stroke | None:
    reach = strip.shape[1] // 2
    marks, filled = _marks(strip, reach, policy)
    if not len(marks.stations):
        return None
    path = _best_path(marks, len(strip), reach, policy.corridor_px)
    marks = marks.where(abs(marks.lanes - path[marks.stations]) <= 2)
    if not len(marks.stations):
        return None
    pen_px = float(np.median(marks.widths))
    if filled:
        inked = np.bincount(marks.stations, minlength=len(strip)) > 0
    else:
        inked = _stands_out(_lanes(strip, path, pen_px), pen_px)
    drawn = bridged(inked, pen_px, policy)
    marks = marks.where(inked[marks.stations])
    if drawn.mean() < policy.inked_trace_share or not len(marks.stations):
        return None
    starts, ends = spans(drawn)
    # With hardly any other ink near them, a few dashes are enough.
    near = abs(np.arange(strip.shape[1]) - path[:, None]) <= pen_px / 2 + _DOUBLE_LINE_PX
    own_px = marks.widths[
        (marks.widths <= pen_px + 1) & (abs(marks.lanes - path[marks.stations]) <= 1.5)
    ].sum()
    clean = inked.mean() > 0.4 and own_px > 0.8 * np.count_nonzero(strip & near)
    if not clean and not _is_penned(inked[starts[0] : ends[-1]], pen_px, policy):
        return None
    centres = places + normals * (_centre_lanes(marks, len(strip)) - reach)[:, None]
    # Every third station is enough to draw from.
    lines = [
        centres[[*range(start, end - 1, 3), end - 1]]
        for start, end in zip(starts, ends, strict=True)
        if end - start > 1
    ]
    return Stroke(tuple(lines), pen_px)


def _stations(trace: Points) -> tuple[Points, Points]:
    steps = np.diff(trace, axis=0)
    moves = norms(steps) > 0
    starts, steps = trace[:-1][moves], steps[moves]
    lengths = norms(steps)
    reached = np.cumsum(lengths)
    along = np.linspace(0, reached[-1], round(reached[-1]) + 2)
    legs = np.searchsorted(reached, along).clip(None, len(steps) - 1)
    directions = (steps / lengths[:, None])[legs]
    places = starts[legs] + directions * (along - (reached - lengths)[legs])[:, None]
    return places, directions[:, ::-1] * (-1, 1)


def _unroll(grey: Grey, places: Points, normals: Points, reach: int, ink_below: int) -> Mask:
    # In 4096ths of a pixel: whole numbers are quick, and the same on every platform.
    starts, steps = (np.round(4096 * values).astype(np.int32) for values in (places + 0.5, normals))
    lanes = np.arange(-reach, reach + 1, dtype=np.int32)
    x, y = ((starts[:, [axis]] + steps[:, [axis]] * lanes) >> 12 for axis in (0, 1))
    height, width = grey.shape
    on_page = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    strip: Mask = on_page & (grey.ravel().take(y.astype(np.intp) * width + x, mode="clip") < ink_below)
    return strip


def _marks(strip: Mask, reach: int, policy: RasterPolicy) -> tuple[_Marks, bool]:
    """The runs that touch the corridor; or, and then True, the edge of a filled shape."""
    # A double or hollow line, such as a membrane, is one stroke.
    row = strip.shape[1] + _HOLLOW_PX + 1
    flat = np.pad(strip, ((0, 0), (0, _HOLLOW_PX + 1))).ravel()
    starts, ends = spans(flat)
    apart = np.append(True, starts[1:] - ends[:-1] > _HOLLOW_PX)[: len(starts)]
    bands = apart.cumsum() - 1
    band_px = ends[np.roll(apart, -1)] - starts[apart]
    # A wider band with as much paper in it is a stack of lines, such as a road's layers.
    apart |= ((band_px > _DOUBLE_LINE_PX) & (np.bincount(bands, ends - starts) < 0.85 * band_px))[bands]
    starts, ends = starts[apart], ends[np.roll(apart, -1)]
    stations, firsts = np.divmod(starts, row)
    widths = ends - starts
    lasts = firsts + widths - 1
    low, high = reach - policy.corridor_px, reach + policy.corridor_px
    touching = (firsts <= high) & (lasts >= low)
    penned = touching & (widths <= policy.widest_pen_px)
    edges = touching & ~penned & ((firsts >= low) != (lasts <= high))
    if edges.sum() > max(penned.sum(), len(strip) / 2):
        edge_lanes = np.where(firsts >= low, firsts, lasts).astype(float)
        return _Marks(stations, edge_lanes, np.ones_like(widths)).where(edges), True
    return _Marks(stations, (firsts + lasts) / 2, widths).where(penned), False


def _best_path(marks: _Marks, station_count: int, reach: int, corridor_px: int) -> Floats:
    """The lane at each station that meets the most marks with the least weaving (Viterbi's method)."""
    # A long trace comes from a fine scan, where the lane changes no faster on paper but slower in pixels.
    block_px = min(max(_BLOCK, station_count // 128), 4 * _BLOCK)
    blocks, lowest = -(-station_count // block_px), int(marks.lanes.min())
    lanes = np.arange(lowest, int(marks.lanes.max()) + 2)
    # Of two lines in the corridor, the heavier and then the nearer to the trace is the one meant,
    # unless only its edge is in the corridor.
    # Whole numbers, so that ties fall the same way on every platform.
    aside_px = abs(marks.lanes - reach)
    weights = 100 + 5 * np.minimum(marks.widths, 8) - 2 * aside_px - 6 * np.maximum(0, aside_px - corridor_px)
    # Marks lie on lanes or halfway between, and vote for the lanes less than 2 px from them.
    halves = 2 * len(lanes) + 6
    slots = marks.stations // block_px * halves + (2 * (marks.lanes - lowest)).astype(np.int64) + 3
    tallies = np.bincount(slots, weights, blocks * halves).reshape(blocks, halves)
    votes = (sliding_window_view(tallies, 7, axis=1)[:, ::2] * (1, 2, 3, 4, 3, 2, 1)).sum(axis=2)
    weaving = 400.0 * abs(lanes[:, None] - lanes)
    scores = np.empty_like(votes)
    scores[0] = votes[0]
    for block in range(1, blocks):
        scores[block] = (scores[block - 1] - weaving).max(axis=1) + votes[block]
    chosen = [int(scores[-1].argmax())]
    for score in scores[-2::-1]:
        chosen.append(int((score - weaving[chosen[-1]]).argmax()))
    middles = np.arange(blocks) * block_px + (block_px - 1) / 2
    path: Floats = np.interp(np.arange(station_count), middles, lanes[chosen[::-1]])
    return path


def _lanes(strip: Mask, path: Floats, pen_px: float) -> Mask:
    """The ink on the path, and then on parallel paths to one side and to the other, the nearest first."""
    count, lane_count = strip.shape
    wide = strip[:, :-2] | strip[:, 1:-1] | strip[:, 2:]
    aside = round(pen_px / 2) + 4 + 3 * np.arange(7)
    lanes = (np.round(path).astype(np.int64)[:, None] - 1 + [0, *aside, *-aside]).clip(0, lane_count - 3)
    ink: Mask = wide.ravel().take(lanes + np.arange(count)[:, None] * wide.shape[1])
    return ink


def _stands_out(ink: Mask, pen_px: float) -> Mask:
    """The stations with ink on the path, in stretches where it has clearly more than the lanes beside it.

    Hatching and speckle put as much ink on any parallel path, so they never pass for a stroke.
    """
    count, on_path = len(ink), ink[:, 0]
    dots = on_path & np.diff(on_path, prepend=False)
    # A stretch must hold enough dots, however far apart they stand.
    spacing_px = np.median(np.diff(np.flatnonzero(dots))) if dots.sum() > _FEWEST_DOTS else 0
    dotted_px = (_FEWEST_DOTS + 1) * min(spacing_px, 2 * _DASH_GAP_PENS * pen_px) * (on_path.mean() < 0.4)
    stretch = min(count, round(max(_STRETCH, 2 * _DASH_GAP_PENS * pen_px, dotted_px)))
    starts = np.append(np.arange(0, count - stretch, _BLOCK), count - stretch)
    totals = np.pad(np.column_stack([dots, ink]).cumsum(axis=0, dtype=np.int32), ((1, 0), (0, 0)))
    sums = totals[starts + stretch] - totals[starts]
    dot_counts, own, sides = sums[:, 0], sums[:, 1], np.sort(sums[:, 2:].reshape(len(sums), 2, -1), axis=2)
    usual = sides[:, :, sides.shape[2] // 2]
    strays = np.sort(abs(sides - usual[:, :, None]), axis=None)
    excess = own - usual.max(axis=1)
    # An all but unbroken line needs only one side on which specks would hardly ever line up so far.
    unbroken = (own >= 0.9 * stretch) & ((usual.min(axis=1) / stretch) ** (stretch / _SPECK_PX) < 1e-3)
    clear = excess > min(_SCATTERS * strays[3 * len(strays) // 4], 0.4 * max(stretch, _STRETCH))
    dotted = (dot_counts >= _FEWEST_DOTS) & (excess >= max(_FEWEST_DOTS, stretch / 16))
    good = starts[unbroken | clear & (dotted | (excess >= stretch / 3))]
    covering = np.bincount(good, minlength=count + 1) - np.bincount(good + stretch, minlength=count + 1)
    return on_path & (covering.cumsum()[:count] > 0)


def _is_penned(inked: Mask, pen_px: float, policy: RasterPolicy) -> bool:
    """A pen leaves long runs of ink, or short ones that repeat. Specks that happen to line up do neither."""
    starts, ends = spans(_closed(inked, 1))
    lengths = ends - starts
    if len(lengths) == 1 or pen_px > 2 * _SPECK_PX or lengths[lengths >= _DASH_PX].sum() >= 0.3 * len(inked):
        return True
    # A pixel is added to each dot, since the dots of one line stand up to a pixel out of step.
    signal = inked[:-1] | inked[1:] if inked.mean() < 0.5 else inked
    longest = min(len(signal) // 3, round(2 * _longest_gap(pen_px, policy)))
    share = signal.mean()
    likeness = np.array([(signal[:-lag] & signal[lag:]).mean() for lag in range(1, longest + 1)])
    likeness = (likeness - share**2) / max(share - share**2, 1e-9)
    # Only once the pattern has fallen out of step with itself can it fall back in.
    repeats = likeness[np.minimum.accumulate(likeness) < 0.1]
    chance = (lengths.mean() / len(signal)) ** 0.5
    return bool(repeats.max(initial=0) >= np.clip(_SCATTERS * chance, 0.25, 0.75))


def _longest_gap(pen_px: float, policy: RasterPolicy) -> float:
    return max(policy.dash_gap_px, _DASH_GAP_PENS * pen_px)


def bridged(inked: Mask, pen_px: float, policy: RasterPolicy) -> Mask:
    """Closes the gaps of a dashed or dotted line, and any short one."""
    # A hairline can slip between two samples of the strip.
    drawn = _closed(inked, 2)
    starts, ends = spans(drawn)
    lengths = ends - starts
    if not len(lengths):
        return drawn
    if lengths[lengths >= _STRETCH].sum() > 0.7 * lengths.sum():
        # In a gap of a solid line, a short touch is a line that crosses, and not a dot.
        for start, end in zip(starts[lengths < _BLOCK], ends[lengths < _BLOCK], strict=True):
            drawn[start:end] = False
        starts, ends = spans(drawn)
    longest = _longest_gap(pen_px, policy)
    gaps = np.sort(starts[1:] - ends[:-1])[::-1]
    gaps = gaps[gaps <= longest]
    recurring = gaps[1:][gaps.cumsum()[1:] >= _DASHED_SHARE * (ends[-1] - starts[0])]
    pattern = min(longest, 1.5 * recurring[0] + 2) if len(recurring) else 0
    # A dashed line may happen to stop in one of its gaps.
    drawn[: starts[0]] = starts[0] <= pattern
    drawn[ends[-1] :] = len(drawn) - ends[-1] <= pattern
    return _closed(drawn, max(policy.single_gap_px, pattern))


def _closed(flags: Mask, longest_gap: float) -> Mask:
    starts, ends = spans(flags)
    gaps = starts[1:] - ends[:-1]
    owners, ranks = spread(np.where(gaps <= longest_gap, gaps, 0))
    closed = flags.copy()
    closed[ends[owners] + ranks] = True
    return closed


def _centre_lanes(marks: _Marks, station_count: int) -> Floats:
    """Where a leader, an arrowhead or a speck changes the width, the centre is carried across."""
    pens = _running_median(marks.widths[::6].astype(float), 5).repeat(6)[: len(marks.widths)]
    clean = (marks.widths <= 1.3 * pens + 1) & (marks.widths >= 0.6 * pens - 1)
    marks = marks.where(clean) if clean.any() else marks
    lanes: Floats = np.interp(np.arange(station_count), marks.stations, _running_median(marks.lanes, 3))
    return lanes


def _running_median(values: Floats, reach: int) -> Floats:
    windows = sliding_window_view(np.pad(values, reach, mode="symmetric"), 2 * reach + 1)
    return np.sort(windows, axis=1)[:, reach]
