"""Takes lighter lines, speckle and hatching out of a box's ink, and joins the dots of dotted lines."""

import numpy as np

from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import (
    Floats,
    Mask,
    Points,
    Window,
    draw,
    label_pieces,
    main_axes,
    near_pairs,
    nearest_pixels,
    norms,
    piece_extents,
    pixels_of,
)
from sectiongate.checks.raster.skeleton import Branch, eroded, opened

# This many dots, evenly spaced in a row, do not happen by chance in speckle.
_DOTS_IN_A_ROW = 6
_DOT_PX = 12
_WIDEST_DOT_SPACING_PX = 48
_FEWEST_HATCH_LINES = 4


def heaviest_pen(ink: Mask, box: Window) -> tuple[Mask, int]:
    """The ink of the heaviest pen that spans the box, and roughly that pen's width."""
    pen_px = 1
    for side in (3, 4, 6, 9, 13):
        core = (
            eroded(ink, side)[box.top : box.bottom, box.left : box.right]
            if side < min(ink.shape)
            else ink[:0]
        )
        spanned = max(core.any(axis=0).sum(), core.any(axis=1).sum())
        if spanned < 0.45 * box.long_side:
            break
        pen_px = side
    # A slanting line holds a smaller square than a level one of the same pen.
    return (opened(ink, round(0.55 * pen_px)) if pen_px > 1 else ink), pen_px


def without_specks(ink: Mask, box: Window, pen_px: int) -> Mask:
    """Drops every small blot, and draws a line through those that stand evenly in a row."""
    pixels = pixels_of(ink)
    if not len(pixels):
        return ink
    labels = label_pieces(pixels)
    low, high = piece_extents(pixels, labels)
    small = (high - low).max(axis=1) < min(max(_DOT_PX, 2 * pen_px), box.long_side / 5)
    kept = ink.copy()
    x, y = pixels[small[labels]].T
    kept[y, x] = False
    x, y = draw(_dotted_lines((low + high)[small] / 2, ink.shape)).T
    kept[y, x] = True
    return kept


def _dotted_lines(dots: Points, shape: tuple[int, ...]) -> Floats:
    if len(dots) < _DOTS_IN_A_ROW:
        return np.empty((0, 2, 2))
    # Looking no further than about a dozen neighbours keeps heavy speckle cheap.
    radius = min(_WIDEST_DOT_SPACING_PX, 2 * (shape[0] * shape[1] / len(dots)) ** 0.5)
    first, second = near_pairs(dots, radius)
    rows = np.stack([np.concatenate([first, second]), np.concatenate([second, first])], axis=1)
    index = PixelIndex(nearest_pixels(dots))
    while rows.shape[1] < _DOTS_IN_A_ROW:
        # The mean of the last steps follows a curve, and evens out the rounding of dots to pixels.
        back = min(2, rows.shape[1] - 1)
        step = (dots[rows[:, -1]] - dots[rows[:, -1 - back]]) / back
        expected = dots[rows[:, -1]] + step
        found = index.nearest(nearest_pixels(expected))[1]
        even = norms(dots[found] - expected) <= 1.2 + 0.05 * norms(step)
        rows = np.column_stack([rows, found])[even]
    # Every second dot of a row is a row too. Only the closest spacing follows the line.
    steps = np.stack([rows[:, :-1].ravel(), rows[:, 1:].ravel()], axis=1)
    lengths = norms(dots[steps[:, 0]] - dots[steps[:, 1]])
    shortest = np.full(len(dots), np.inf)
    np.minimum.at(shortest, steps.ravel(), lengths.repeat(2))
    return dots[steps[lengths < 1.6 * shortest[steps].max(axis=1)]]


def hatching(branches: list[Branch], frame: Window) -> list[Branch]:
    """The straight branches that belong to a family of evenly spaced parallel lines.

    A line that stands alone inside `frame` is never hatching, so a row of bolts is kept.
    """
    straight = [
        branch
        for branch in branches
        if len(branch.pixels) >= 8
        and (any(branch.joined) or not frame.holds(branch.pixels[[0, -1]]).all())
        and _bow_px(branch) <= 2
    ]
    if len(straight) < _FEWEST_HATCH_LINES:
        return []
    along = np.array([main_axes(branch.pixels)[0] for branch in straight])
    middles = np.array([branch.pixels.mean(axis=0) for branch in straight])
    lengths = np.array([len(branch.pixels) for branch in straight])
    unsorted, hatched = np.ones(len(straight), bool), np.zeros(len(straight), bool)
    # Longest first, since a long branch gives its family's direction best.
    for leader in np.argsort(-lengths, kind="stable")[:64]:
        if unsorted[leader]:
            across = along[leader, ::-1] * (-1, 1)
            family = abs((along * across).sum(axis=1)) <= 0.02 + 1.5 / lengths
            unsorted &= ~family
            spacings = np.diff(np.sort((middles[family] * across).sum(axis=1)))
            spacings = spacings[spacings > 3]
            if len(spacings) >= _FEWEST_HATCH_LINES - 1:
                even = (abs(spacings - np.median(spacings)) <= 2).sum()
                hatched |= family & (even >= max(_FEWEST_HATCH_LINES - 1, len(spacings) / 2))
    return [branch for branch, is_hatched in zip(straight, hatched, strict=True) if is_hatched]


def _bow_px(branch: Branch) -> float:
    (x, y), (dx, dy) = (branch.pixels - branch.pixels[0]).T, branch.pixels[-1] - branch.pixels[0]
    return float(abs(x * dy - y * dx).max() / max(1.0, (dx * dx + dy * dy) ** 0.5))
