"""Takes lighter lines and speckle out of a box's ink, and joins the dots of dotted lines."""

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
    keys_of,
    label_pieces,
    near_pairs,
    nearest_pixels,
    norms,
    piece_extents,
    piece_spreads,
    pixels_of,
)
from sectiongate.checks.raster.skeleton import eroded, opened
from sectiongate.contract.drawings import RasterPolicy

# This many dots, evenly spaced in a row, do not happen by chance in speckle.
_DOTS_IN_A_ROW = 6
_DOT_PX, _DASH_PX = 12, 7
_SPECK_PX = 5
# The pen, the margin and a loose hand, on both sides.
_OUTLINE_SLACK_PX = 30
_WIDEST_DOT_SPACING_PX = 48
# More dots than this are speckle, or else long enough rows to be found as rows.
_MOST_STRUNG = 400


def heaviest_pen(ink: Mask, box: Window) -> int:
    """Roughly the width of the heaviest pen that spans the box."""
    pixels, labels, low, high = _blots(ink)
    lines = _without(ink, pixels[((high - low).max(axis=1) < _SPECK_PX)[labels]])
    pen_px, squares, held = 1, box.grown(_SPECK_PX).within(Window.of_image(ink)).cut(lines), 1
    for side in (3, 4, 5, 6, 8, 12):
        squares, held = eroded(squares, side - held + 1), side
        if not squares.size:
            break
        shadows = (np.convolve(squares.any(axis=axis), np.ones(side)) for axis in (0, 1))
        spanned = max(np.count_nonzero(shadow) for shadow in shadows) / box.long_side
        if spanned < min(0.9, max(0.3, 4 * side / box.long_side)):
            break
        # Hairlines hold a small square wherever they cross, so a light pen must span more to be believed.
        if side > 4 or spanned >= 0.6:
            pen_px = side
    return pen_px


def without_lighter(ink: Mask, drawn: Mask, pen_px: int) -> Mask:
    # A slanting line holds a smaller square than a level one of the same pen.
    if pen_px == 1:
        return ink
    heavy = opened(ink, round(0.6 * pen_px))
    # Lighter lines leave crumbs where they cross or swell, in rows that would pass for dotted lines.
    pixels, labels, low, high = _blots(heavy)
    x, y = pixels.T
    penned = np.bincount(labels, opened(drawn, pen_px)[y, x]) > 0
    crumbs = pixels[(~penned & ((high - low).max(axis=1) <= _SPECK_PX))[labels]]
    if not len(crumbs):
        return heavy
    pixels, labels, low, high = _blots(ink)
    blots = labels[keys_of(pixels).searchsorted(keys_of(crumbs))]
    return _without(heavy, crumbs[(high - low).max(axis=1)[blots] > 2 * _DOT_PX])


def enclosing(ink: Mask, box: Window) -> Mask:
    """The closed outline that fills the box, without the lines that touch it; or else all of `ink`."""
    paper, labels, low, high = _blots(~ink)
    holes = paper[(box.holds(low) & box.holds(high))[labels]]
    if not len(holes) or (np.subtract(box[2:], box[:2]) - np.ptp(holes, axis=0) > _OUTLINE_SLACK_PX).any():
        return ink
    pixels = pixels_of(ink)
    depths = norms(pixels - holes[PixelIndex(holes).nearest(pixels)[1]])
    # The outline ends at the depth where its rings of pixels thin out.
    rings = np.bincount(np.ceil(depths - 0.4).astype(np.int64))[1:]
    return _without(ink, pixels[depths > np.argmax(np.append(rings, 0) < 0.5 * rings[0]) + 0.5])


def without_specks(
    ink: Mask, drawn: Mask, box: Window, heavy: bool, policy: RasterPolicy
) -> tuple[Mask, Points]:
    """Drops every small blot, and draws a line through those that stand evenly in a row.

    Also gives the blots that are on no such line, but are dots and not speckle: those of a heavy pen, or the
    few that a dotted line leaves over at its corners.
    """
    pixels, labels, low, high = _blots(ink)
    areas, sizes = np.bincount(labels), (high - low).max(axis=1) + 1
    round_dot = (sizes <= policy.widest_pen_px) & (areas > 0.55 * sizes**2)
    small = (round_dot | (sizes <= _DOT_PX)) & (sizes < box.long_side / 5)
    middles = (low + high) / 2
    if areas[small].sum() > 0.6 * np.count_nonzero(drawn) and len(segments := _strung(middles[small])):
        kept, (x, y) = _without(ink, pixels[small[labels]]), draw(segments).T
        kept[y, x] = True
        x, y = nearest_pixels(middles).T
        return kept, middles[small & ~kept[y, x]]
    lengths, breadths, _ = piece_spreads(pixels, labels)
    dashes = (lengths >= _DASH_PX) & (lengths > 1.7 * breadths)
    if dashes.sum() >= max(_DOTS_IN_A_ROW, len(areas) / 5):
        # Too many to be specks that touch. A short dash has a direction, and is joined by it.
        small &= ~dashes
    kept = _without(ink, pixels[small[labels]])
    lines, widths = _without(drawn, pixels[small[labels]]), np.sqrt(areas)
    # Dots that are heavier than the speckle are sought again without it, where they have more room.
    large = small & (widths > 0.7 * np.sort(widths[small])[-_DOTS_IN_A_ROW:].min(initial=np.inf))
    groups = [small, large] if 0 < large.sum() < 0.8 * small.sum() else [small]
    segments = np.concatenate([_dotted_lines(middles[dots], widths[dots], lines) for dots in groups])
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


def _strung(dots: Points) -> Floats:
    """Segments from dot to dot, round any bend, if nearly every dot lies midway between just two others."""
    nothing = np.empty((0, 2, 2))
    if not _DOTS_IN_A_ROW <= len(dots) <= _MOST_STRUNG:
        return nothing
    apart = norms(dots[:, None] - dots)
    nearest = np.argsort(apart, axis=1, kind="stable")[:, 1:4]
    first, second, third = np.take_along_axis(apart, nearest, axis=1).T
    spacing_px = min(np.median(second), _WIDEST_DOT_SPACING_PX)
    if np.mean((first > 0.7 * spacing_px) & (second < 1.25 * spacing_px) & (third > 1.3 * first)) < 0.65:
        return nothing
    one, other = np.arange(len(dots)).repeat(2), nearest[:, :2].ravel()
    mutual = (nearest[other, :2] == one[:, None]).any(axis=1) & (apart[one, other] < 1.4 * spacing_px)
    return np.stack([dots[one[mutual]], dots[other[mutual]]], axis=1)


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
