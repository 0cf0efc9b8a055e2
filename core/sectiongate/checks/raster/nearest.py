"""Exact city-block distances to a set of pixels, without an image of the paper between them.

Rows are grouped into bands 1, 2, 4, 8... rows high. From anywhere above or below a band, the distance to its
pixels depends only on x and on the height, so two running minima and one binary search give the nearest.
A query asks the bands next to its own at each height in turn, and stops once its best answer is nearer
than any row that it has not asked. A miss by d pixels therefore costs about log2(d) searches.
"""

import numpy as np

from sectiongate.checks.raster.pixels import REACH_PX, ROW, Ints, Pixels

# A pixel's position in the set rides in the low bits of each distance, so a minimum also names its pixel.
_POSITION_BITS = 23
MAX_PIXELS = 2**_POSITION_BITS
_FAR = 2**62


class _Bands:
    """The set's pixels in bands of one height, ordered by band and then by x."""

    def __init__(self, pixels: Pixels, level: int) -> None:
        x, y = pixels.T
        # Bands lie end to end on one axis, so far apart that a pixel of another band never wins.
        keys = (y >> level) * ROW + x
        order = np.argsort(keys, kind="stable")
        self.keys = keys[order]
        along, height = self.keys << _POSITION_BITS, y[order] << _POSITION_BITS
        self.minima = {}
        for side, lifted in ((-1, order - height), (1, order + height)):
            before, after = np.empty((2, len(keys) + 1), np.int64)
            before[0] = after[-1] = _FAR
            np.minimum.accumulate(lifted - along, out=before[1:])
            np.minimum.accumulate((lifted + along)[::-1], out=after[-2::-1])
            self.minima[side] = before, after

    def nearest(self, keys: Ints, height: Ints, side: int) -> Ints:
        """`side` is 1 for bands further down the page than the queries, and -1 for bands further up."""
        before, after = self.minima[side]
        slots, along = self.keys.searchsorted(keys), keys << _POSITION_BITS
        best: Ints = np.minimum(before.take(slots) + along, after.take(slots) - along)
        return best - height if side > 0 else best + height


class PixelIndex:
    """Answers many queries against one set, which must not be empty."""

    def __init__(self, pixels: Pixels) -> None:
        if not 0 < len(pixels) <= MAX_PIXELS:
            raise ValueError(f"cannot measure distances to {len(pixels)} pixels")
        self.pixels = pixels
        self._rows = int(pixels[:, 1].min()), int(pixels[:, 1].max())
        self._levels: list[_Bands] = []

    def nearest(self, queries: Pixels) -> tuple[Ints, Ints]:
        """Each query's distance in px, and the position of its nearest pixel in the set."""
        x, y = queries[:, 0].copy(), queries[:, 1].clip(*self._rows)
        # A query above or below every pixel reaches them all through the set's first or last row.
        approach_px = abs(queries[:, 1] - y)
        best = self._bands(0).nearest(y * ROW + x, y << _POSITION_BITS, 1)
        waiting = np.flatnonzero(best >> _POSITION_BITS > 1)
        for level in range((2 * REACH_PX).bit_length()):
            if not len(waiting):
                break
            bands, rows = self._bands(level), y[waiting]
            keys, height = (rows >> level) * ROW + x[waiting], rows << _POSITION_BITS
            found = np.minimum(bands.nearest(keys - ROW, height, -1), bands.nearest(keys + ROW, height, 1))
            best[waiting] = np.minimum(found, best[waiting], out=found)
            if 2**level >= self._rows[1] - self._rows[0]:
                break
            waiting = waiting[found >> _POSITION_BITS > 2**level + 1]
        return (best >> _POSITION_BITS) + approach_px, best & (MAX_PIXELS - 1)

    def distances(self, queries: Pixels) -> Ints:
        return self.nearest(queries)[0]

    def _bands(self, level: int) -> _Bands:
        if level == len(self._levels):
            self._levels.append(_Bands(self.pixels, level))
        return self._levels[level]
