"""Moves a click onto the ink that it was meant for."""

from collections.abc import Iterator
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from sectiongate.checks.raster.pixels import Floats, Grey, Mask, Points, Window, main_axes, norms, pixels_of
from sectiongate.checks.raster.skeleton import thin
from sectiongate.contract.policy import POLICY

Snap = Literal["crossing", "line", "paper"]

_INK_BELOW = POLICY.raster.ink_below_grey
# How much of each line is seen beyond the click's reach.
_CONTEXT_PX = 30
_MOST_LINES, _FEWEST_PIXELS = 8, 9
# Lines that meet at a smaller angle than this (about 20°) may be two pieces of one curve.
_LEAST_SINE = 0.35
_ANGLES = np.radians(np.arange(0, 180, 1.5))


class _Line(NamedTuple):
    middle: Floats
    along: Floats
    pixels: Points


def ink_at(grey: Grey, points: Points) -> Mask:
    x, y = np.moveaxis(np.floor(points + 0.5).astype(np.int64), -1, 0)
    on_page = (x >= 0) & (y >= 0) & (x < grey.shape[1]) & (y < grey.shape[0])
    ink: Mask = on_page & (grey[y * on_page, x * on_page] < _INK_BELOW)
    return ink


def snap(grey: Grey, click: Points, reach_px: float, *, to_crossing: bool) -> tuple[Points, Snap]:
    """Onto a corner or crossing if one is wanted and within reach, else onto the middle of a line."""
    window = Window.around(click[None]).grown(round(reach_px) + _CONTEXT_PX).within(Window.of_image(grey))
    centres = pixels_of(thin(np.pad(window.cut(grey) < _INK_BELOW, 1))) + np.array(window[:2]) - 1.0
    # A click on the edge of a heavy line is far from its middle.
    reach_px = max(reach_px, POLICY.raster.widest_pen_px / 2) if ink_at(grey, click) else reach_px
    if not len(centres) or (distances := norms(centres - click)).min() > reach_px:
        return click, "paper"
    if to_crossing:
        # Long lines outweigh near ones, so that a tick or a letter does not take a corner's click.
        ranked = [
            (weight / (1 + 2 * (away / reach_px) ** 2), tuple(point))
            for point, weight in _crossings(list(_lines(grey, centres)))
            if (away := float(norms(point - click))) <= reach_px
        ]
        if ranked:
            return np.array(max(ranked)[1]), "crossing"
    return centres[distances.argmin()], "line"


def _lines(grey: Grey, centres: Points) -> Iterator[_Line]:
    """The straight lines among centre pixels, fullest first, by a Hough transform."""
    normals = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    for _ in range(_MOST_LINES):
        if len(centres) < _FEWEST_PIXELS:
            return
        offsets = (centres - centres.mean(axis=0)) @ normals
        lanes = np.floor(offsets - offsets.min()).astype(np.int64)
        count = lanes.max() + 2
        votes = np.bincount((lanes + np.arange(len(_ANGLES)) * count).ravel(), minlength=len(_ANGLES) * count)
        angle, lane = divmod(int((votes[:-1] + votes[1:]).argmax()), count)
        pixels = centres[(lanes[:, angle] == lane) | (lanes[:, angle] == lane + 1)]
        if len(pixels) < _FEWEST_PIXELS:
            return
        line = _centred(grey, pixels)
        yield line
        across = (centres - line.middle) @ (line.along[::-1] * (-1, 1))
        centres = centres[(abs(across) > 1.8) & (lanes[:, angle] != lane)]


def _centred(grey: Grey, pixels: Points) -> _Line:
    """Thinning is half a pixel out on a line of even width, and bends near a joint, so edges are used."""
    along, across = main_axes(pixels)
    steps = np.arange(0.125, POLICY.raster.widest_pen_px / 2 + 1, 0.25)[:, None] * across
    one, other = (
        ink_at(grey, pixels[:, None] + way * steps).cumprod(axis=1).sum(axis=1) / 4 for way in (1, -1)
    )
    clean = abs(one + other - np.sort(one + other)[len(one) // 2]) <= 1
    middles = (pixels + ((one - other) / 2)[:, None] * across)[clean]
    along = main_axes(middles)[0] if len(middles) >= _FEWEST_PIXELS else along
    return _Line(middles.mean(axis=0), along, pixels)


def _crossings(lines: list[_Line]) -> Iterator[tuple[Points, float]]:
    for one, other in combinations(lines, 2):
        directions = np.column_stack([one.along, -other.along])
        if (sine := abs(np.linalg.det(directions))) >= _LEAST_SINE:
            point = one.middle + one.along * np.linalg.solve(directions, other.middle - one.middle)[0]
            # Both lines must get there, give or take a heavy pen's corner or the gap of a dotted line.
            if max(norms(line.pixels - point).min() for line in (one, other)) <= 10:
                yield point, float(sine * np.sqrt(len(one.pixels) * len(other.pixels)))
