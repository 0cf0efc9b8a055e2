"""Takes words and figures out of a box's ink, before a line can be threaded through them."""

import numpy as np

from sectiongate.checks.raster.pixels import Mask, Window, label_pieces, near_pairs, piece_extents, pixels_of

# A letter is no larger than the first, or than the second as a share of the box.
_LETTER_PX, _LETTER_SHARE = 48, 0.16
_SMALLEST_PX = 6
_LETTER_DENSITY = 0.14
# A blot's outline over that of its bounding box is 1 for a dash, an arc or a corner, and under 2 for a loop.
_LETTER_WINDING, _WORD_WINDING = 1.35, 2.2


def without_lettering(ink: Mask, box: Window) -> Mask:
    """A word is a huddle of small, winding blots, or one that winds more than any outline.

    Blots that are all alike are members, such as a bank of ducts, and so is whatever alone fills the box.
    """
    pixels = pixels_of(ink)
    labels = label_pieces(pixels)
    (low, high), (x, y) = piece_extents(pixels, labels), pixels.T
    sides, areas = high - low + 1, np.bincount(labels)
    edges = 2 - ink[y, x + 1].astype(np.int64) - ink[y + 1, x]
    windings = np.bincount(labels, edges) / sides.sum(axis=1)
    largest_px = max(_LETTER_PX, _LETTER_SHARE * box.long_side)
    sizes, heights = sides.max(axis=1), sides.min(axis=1)
    # A dash and a leader wind too, but are sparse, or run off the paper that was read.
    paper = Window.of_image(ink).grown(-4)
    dense = (areas > _LETTER_DENSITY * sides.prod(axis=1)) & paper.holds(low) & paper.holds(high)
    merged = dense & (windings > _WORD_WINDING) & (heights <= 0.7 * largest_px)
    # Two or three letters may touch.
    small = (sizes >= _SMALLEST_PX) & (heights <= largest_px) & (sizes <= 3 * largest_px)
    letter = merged | small & dense & (windings > _LETTER_WINDING) & (heights > 3) & (sizes < 3 * heights)
    if not letter.any():
        return ink
    blots = np.flatnonzero(small | merged)
    one, other = (blots[side] for side in near_pairs((low + high)[blots] / 2, 3 * largest_px))
    one, other = np.concatenate([one, other]), np.concatenate([other, one])
    gaps = np.maximum(low[one] - high[other], low[other] - high[one])
    across, gaps = gaps.argmin(axis=1), gaps.max(axis=1)
    reach_px = np.minimum(sizes, 1.6 * heights)[one]
    close = gaps <= 0.7 * reach_px
    # A plain letter stands across the row, where a dash lies along it.
    upright = sides[other, across] >= np.maximum(0.8 * sides[other, 1 - across], 0.6 * sides[one, across])
    plain = close & upright & (sizes[other] <= 1.6 * reach_px)
    beside = letter[one] & (gaps > -reach_px / 4) & (letter[other] & (gaps <= 1.8 * reach_px) | plain)
    one, other, close = one[beside], other[beside], close[beside]
    unlike = (abs(sides[one] - sides[other]).max(axis=1) > 2) | (abs(areas[one] / areas[other] - 1) > 0.1)
    in_word = merged.copy()
    in_word[one[close & unlike & (letter[other] | (abs(sizes[other] / sizes[one] - 1) < 0.2))]] = True
    # Repeated letters, and then plain ones such as 1 and L, belong to the word that they stand beside.
    for _ in range(4):
        in_word[other[in_word[one]]] = True
    rest = pixels[~in_word[labels] & (sizes >= _SMALLEST_PX)[labels] & box.holds(pixels)]
    if not len(rest) or Window.around(rest).long_side < 0.6 * box.long_side:
        return ink
    kept = ink.copy()
    kept[y[in_word[labels]], x[in_word[labels]]] = False
    return kept
