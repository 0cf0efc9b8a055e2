"""Takes lighter lines, speckle and hatching out of a box's ink, and joins the dots of dotted lines."""

import numpy as np

from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import (
    Floats,
    Ints,
    Mask,
    Pixels,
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
from sectiongate.checks.raster.skeleton import Branch, opened
from sectiongate.contract.drawings import RasterPolicy

# This many dots, evenly spaced in a row, do not happen by chance in speckle.
_DOTS_IN_A_ROW = 6
_DOT_PX = 12
_SPECK_PX = 5
_WIDEST_DOT_SPACING_PX = 48
_FEWEST_HATCH_LINES = 4


def heaviest_pen(ink: Mask, box: Window) -> tuple[Mask, int]:
    """The ink of the heaviest pen that spans the box, and roughly that pen's width."""
    pixels, labels, low, high = _blots(ink)
    lines = _without(ink, pixels[((high - low).max(axis=1) < _SPECK_PX)[labels]])
    pen_px = 1
    for side in (3, 4, 5, 6, 8, 12):
        heavy = opened(lines, side)[box.top : box.bottom, box.left : box.right]
        spanned = max(heavy.any(axis=0).sum(), heavy.any(axis=1).sum()) / box.long_side
        if spanned < 0.3:
            break
        # Hairlines hold a small square wherever they cross, so a light pen must span more to be believed.
        if side > 4 or spanned >= 0.6:
            pen_px = side
    # A slanting line holds a smaller square than a level one of the same pen.
    return (opened(ink, round(0.6 * pen_px)) if pen_px > 1 else ink), pen_px


def without_specks(ink: Mask, box: Window, heavy: bool, policy: RasterPolicy) -> tuple[Mask, Points]:
    """Drops every small blot, and draws a line through those that stand evenly in a row.

    Also gives the blots that are on no such line, but are dots and not speckle: those of a heavy pen, or the
    few that a dotted line leaves over at its corners.
    """
    pixels, labels, low, high = _blots(ink)
    areas, sizes = np.bincount(labels), (high - low).max(axis=1) + 1
    round_dot = (sizes <= policy.widest_pen_px) & (areas > 0.55 * sizes**2)
    small = (round_dot | (sizes <= _DOT_PX)) & (sizes < box.long_side / 5)
    kept = _without(ink, pixels[small[labels]])
    middles = (low + high) / 2
    segments = _dotted_lines(middles[small], np.sqrt(areas[small]), kept)
    x, y = draw(segments).T
    kept[y, x] = True
    x, y = nearest_pixels(middles).T
    over = small & ~kept[y, x]
    return kept, middles[over & ((heavy & (areas > _SPECK_PX**2)) | (4 * over.sum() < small.sum()))]


def _blots(ink: Mask) -> tuple[Pixels, Ints, Pixels, Pixels]:
    pixels = pixels_of(ink)
    labels = label_pieces(pixels)
    return pixels, labels, *piece_extents(pixels, labels)


def _without(ink: Mask, pixels: Pixels) -> Mask:
    kept = ink.copy()
    kept[pixels[:, 1], pixels[:, 0]] = False
    return kept


def _dotted_lines(dots: Points, widths: Floats, lines: Mask) -> Floats:
    """Segments from dot to dot. On clean enough paper, a dot or two may be hidden under lines."""
    if len(dots) < _DOTS_IN_A_ROW:
        return np.empty((0, 2, 2))
    # The denser the speckle, the nearer a dot's neighbours are sought, and the truer and longer its row.
    room_px = (lines.size / len(dots)) ** 0.5
    first, second = near_pairs(dots, min(_WIDEST_DOT_SPACING_PX, 3 * room_px))
    alike = abs(widths[first] - widths[second]) <= 0.5 + 0.2 * widths[first]
    first, second = (np.concatenate([a[alike], b[alike]]) for a, b in ((first, second), (second, first)))
    rows, width, hidden = (
        np.stack([dots[first], dots[second]], axis=1),
        widths[first],
        np.zeros(len(first), int),
    )
    index, last = PixelIndex(nearest_pixels(dots)), np.array(lines.shape[::-1]) - 3
    while rows.shape[1] < _DOTS_IN_A_ROW + (3 if room_px < 1.5 * _DOT_PX else 0):
        step = rows[:, -1] - rows[:, -2]
        expected = (rows[:, -1] + step).clip(2, last)
        found = index.nearest(nearest_pixels(expected))[1]
        slack_px = np.maximum(
            1.6, np.minimum(np.where(width > _SPECK_PX, width, 0.15 * room_px), 0.45 * norms(step))
        )
        seen = (norms(dots[found] - expected) <= slack_px) & (abs(widths[found] - width) <= 0.5 + 0.2 * width)
        x, y = nearest_pixels(expected).T
        hidden = hidden + ~seen
        kept = seen | (lines[y, x] & (hidden <= min(2, room_px // _DOT_PX)))
        onward = np.where(seen[:, None], dots[found], expected)
        rows, width, hidden = np.concatenate([rows, onward[:, None]], axis=1)[kept], width[kept], hidden[kept]
    # Every second dot of a row is a row too. Only the closest spacing follows the line.
    steps = np.stack([rows[:, :-1], rows[:, 1:]], axis=2).reshape(-1, 2, 2)
    lengths = norms(steps[:, 1] - steps[:, 0])
    ends = index.nearest(nearest_pixels(steps.reshape(-1, 2)))[1]
    shortest = np.full(len(dots), np.inf)
    np.minimum.at(shortest, ends, lengths.repeat(2))
    closest: Floats = steps[lengths < 1.6 * shortest[ends].reshape(-1, 2).max(axis=1)]
    return closest


def hatching(branches: list[Branch], frame: Window) -> tuple[list[Branch], list[Floats]]:
    """The straight branches in a family of evenly spaced parallel lines, and each family's direction.

    A line that stands alone inside `frame` is never hatching, so a row of bolts is kept.
    """
    long = [branch for branch in branches if len(branch.pixels) >= 8]
    ends = np.array([branch.pixels[[0, -1]] for branch in long], float).reshape(-1, 2)
    alone = frame.holds(ends)
    alone[np.concatenate(near_pairs(ends, _DOT_PX))] = False
    straight = [
        branch
        for branch, is_alone in zip(long, alone[::2] & alone[1::2], strict=True)
        if not is_alone and _bow_px(branch.pixels) <= 2
    ]
    if len(straight) < _FEWEST_HATCH_LINES:
        return [], []
    along = np.array([main_axes(branch.pixels)[0] for branch in straight])
    middles = np.array([branch.pixels.mean(axis=0) for branch in straight])
    lengths = np.array([len(branch.pixels) for branch in straight])
    unsorted, hatched = np.ones(len(straight), bool), np.zeros(len(straight), bool)
    directions = []
    # Longest first, since a long branch gives its family's direction best.
    for leader in np.argsort(-lengths, kind="stable")[:64]:
        if unsorted[leader]:
            family = abs((along * along[leader, ::-1] * (-1, 1)).sum(axis=1)) <= 0.02 + 1.5 / lengths
            signed = along[family] * np.sign((along[family] * along[leader]).sum(axis=1))[:, None]
            direction = np.average(signed, axis=0, weights=lengths[family] ** 2)
            across = direction[::-1] * (-1, 1)
            unsorted &= ~family
            spacings = np.diff(np.sort((middles[family] * across).sum(axis=1)))
            spacings = spacings[spacings > 3]
            if len(spacings) >= _FEWEST_HATCH_LINES - 1:
                even = (abs(spacings - np.median(spacings)) <= 2).sum()
                if even >= max(_FEWEST_HATCH_LINES - 1, len(spacings) / 2):
                    hatched |= family
                    directions.append(direction)
    return [branch for branch, is_hatched in zip(straight, hatched, strict=True) if is_hatched], directions


def run_outs(line: Points, ink: Mask, frame: Window) -> list[Points]:
    """Where unbroken ink, carrying a straight line on from either end, leaves the frame."""
    (along, across), middle = main_axes(line), line.mean(axis=0)
    # The direction of a short line is uncertain, so a narrow fan is tried.
    leans = np.linspace(-1.5, 1.5, 7)[:, None] / len(line) * across
    exits = []
    for way in (along, -along):
        ray = middle + np.arange(0, 1.5 * frame.long_side, 3)[:, None] * way
        steps = 3.0 * np.arange(frame.holds(ray).sum())
        fan = middle + steps[:, None, None, None] * (way + leans)[:, None] + across * [[-1], [0], [1]]
        x, y = nearest_pixels(fan).clip(0, np.subtract(ink.shape[::-1], 1)).T
        if len(steps) and ink[y, x].any(axis=0).mean(axis=1).max() > 0.97:
            exits.append(middle + steps[-1] * way)
    return exits


def _bow_px(line: Points | Pixels) -> float:
    """How far it strays from the straight line between its ends."""
    (x, y), (dx, dy) = (line - line[0]).T, line[-1] - line[0]
    return float(abs(x * dy - y * dx).max() / max(1.0, (dx * dx + dy * dy) ** 0.5))
