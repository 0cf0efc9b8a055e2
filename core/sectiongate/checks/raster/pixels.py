"""Sets of pixels held as coordinates, so that work follows the ink and not the paper."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Grey = NDArray[np.uint8]
# Rows of (x, y). A set has no repeats and is in reading order: by y, then x.
Pixels = Ints
# Rows of (x, y) in fractions of a pixel; whole numbers are pixel centres.
Points = Floats
Image = TypeVar("Image", Grey, Mask)

# Coordinates stay within this of zero, which leaves room to pack them into one integer.
REACH_PX = 2**17
ROW = 2**20
NO_PIXELS: Pixels = np.empty((0, 2), np.int64)


class Window(NamedTuple):
    """Right and bottom are one past the last pixel."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: Points | Pixels) -> "Window":
        (left, top), (right, bottom) = np.floor(points.min(axis=0)), np.ceil(points.max(axis=0)) + 1
        return cls(int(left), int(top), int(right), int(bottom))

    @classmethod
    def of_image(cls, grey: Grey | Mask) -> "Window":
        return cls(0, 0, grey.shape[1], grey.shape[0])

    @property
    def long_side(self) -> int:
        return max(self.right - self.left, self.bottom - self.top)

    def grown(self, margin: int) -> "Window":
        return Window(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, x: int, y: int) -> "Window":
        return Window(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def within(self, other: "Window") -> "Window":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Window(
            left, top, max(left, min(self.right, other.right)), max(top, min(self.bottom, other.bottom))
        )

    def holds(self, points: Points | Pixels) -> Mask:
        x, y = points.T
        inside: Mask = (x >= self.left) & (x <= self.right - 1) & (y >= self.top) & (y <= self.bottom - 1)
        return inside

    def cut(self, grey: Image) -> Image:
        return grey[self.top : self.bottom, self.left : self.right]


def keys_of(pixels: Pixels) -> Ints:
    """One integer for each pixel, which sorts in reading order."""
    return (pixels[:, 1] + REACH_PX) * ROW + (pixels[:, 0] + REACH_PX)


def as_set(pixels: Pixels) -> Pixels:
    keys = np.sort(keys_of(pixels))
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return np.stack([keys & (ROW - 1), keys // ROW], axis=1) - REACH_PX


def pixels_of(mask: Mask) -> Pixels:
    y, x = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return np.stack([x, y], axis=1)


def nearest_pixels(points: Points) -> Pixels:
    return np.floor(points + 0.5).astype(np.int64)


def norms(vectors: Points | Pixels) -> Floats:
    return np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """For `counts[i]` items of each owner i: every item's owner, and its rank within that owner."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def spans(flags: Mask) -> tuple[Ints, Ints]:
    """Where each stretch of true values starts, and one past where it ends."""
    padded = np.concatenate([[False], flags, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return edges[::2], edges[1::2]


def segments_of(lines: Iterable[Points]) -> Floats:
    """Shape (n, 2, 2): the start and the end of every segment."""
    return np.concatenate([np.empty((0, 2, 2)), *(np.stack([line[:-1], line[1:]], axis=1) for line in lines)])


def clip_segments(segments: Floats, window: Window) -> Floats:
    """The pieces that lie in the window."""
    start, step = segments[:, 0], segments[:, 1] - segments[:, 0]
    safe_step = np.where(step == 0, 1e-30, step)
    low, high = (window[:2] - start) / safe_step, (window[2:] - start) / safe_step
    enter = np.minimum(low, high).max(axis=1).clip(0, None)
    leave = np.maximum(low, high).min(axis=1).clip(None, 1)
    kept = enter <= leave
    shares = np.stack([enter[kept], leave[kept]], axis=1)
    clipped: Floats = start[kept, None] + shares[..., None] * step[kept, None]
    return clipped.clip(window[:2], window[2:])


_CORNERS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])


def draw(segments: Floats) -> Pixels:
    """The segments 2 px wide: the pixels whose centres lie within 1 px of one."""
    # Rounding keeps a line that lies exactly on a pixel's centre from falling either way with the platform.
    segments = segments.round(4)
    step = segments[:, 1] - segments[:, 0]
    lengths = norms(step)
    counts = np.ceil(lengths / 0.7).astype(np.int64) + 1
    owners, ranks = spread(counts)
    step, lengths = step[owners], lengths[owners]
    points = segments[owners, 0] + step * (ranks / np.maximum(counts - 1, 1)[owners])[:, None]
    corners = np.floor(points)
    inside = corners - points
    across = inside[:, 0] * step[:, 1] - inside[:, 1] * step[:, 0]
    origins = corners.astype(np.int64)
    near = [abs(across + dx * step[:, 1] - dy * step[:, 0]) <= lengths * (1 + 1e-9) for dx, dy in _CORNERS]
    return as_set(
        np.concatenate([origins[kept] + corner for kept, corner in zip(near, _CORNERS, strict=True)])
    )


def label_pieces(pixels: Pixels) -> Ints:
    """Numbers the connected pieces of a set from zero. Pixels that meet at a corner are connected."""
    if not len(pixels):
        return np.empty(0, np.int64)
    keys = keys_of(pixels)
    starts_run = np.diff(keys, prepend=-2) != 1
    firsts, lasts = keys[starts_run], keys[np.append(starts_run[1:], True)]
    lowest = np.searchsorted(lasts, firsts - ROW - 1)
    lower, ranks = spread(np.searchsorted(firsts, lasts - ROW + 1, side="right") - lowest)
    upper = lowest[lower] + ranks
    roots = np.arange(len(firsts))
    while len(lower):
        np.minimum.at(roots, np.maximum(lower, upper), np.minimum(lower, upper))
        while ((above := roots[roots]) != roots).any():
            roots = above
        apart = roots[lower] != roots[upper]
        lower, upper = roots[lower[apart]], roots[upper[apart]]
    numbers = np.cumsum(roots == np.arange(len(roots))) - 1
    labels: Ints = numbers[roots][np.cumsum(starts_run) - 1]
    return labels


def label_clusters(pixels: Pixels, cell_px: int) -> Ints:
    """As `label_pieces`, but pixels in neighbouring cells of this size are connected."""
    cells = pixels // cell_px
    distinct = as_set(cells)
    return label_pieces(distinct)[keys_of(distinct).searchsorted(keys_of(cells))]


def piece_extents(pixels: Pixels, labels: Ints) -> tuple[Pixels, Pixels]:
    """The lowest and the highest x and y of each piece."""
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    return np.minimum.reduceat(pixels[order], starts), np.maximum.reduceat(pixels[order], starts)


def piece_spreads(pixels: Pixels, labels: Ints) -> tuple[Floats, Floats, Floats]:
    """The length, width and slant in degrees of the bar that spreads as each piece does."""
    sizes = np.bincount(labels)
    x, y = (axis - (np.bincount(labels, axis) / sizes)[labels] for axis in pixels.T)
    xx, xy, yy = (np.bincount(labels, product) / sizes for product in (x * x, x * y, y * y))
    lean = np.hypot(xx - yy, 2 * xy)
    length, width = (np.sqrt(6 * (xx + yy + way * lean) + 1).round(6) for way in (1, -1))
    return length, width, np.degrees(np.arctan2(2 * xy, xx - yy) / 2).round(6)


def near_pairs(points: Points, radius: float) -> tuple[Ints, Ints]:
    """Every pair of points within `radius` of each other, once, by their positions."""
    keys = keys_of(np.floor(points / radius).astype(np.int64))
    order = np.argsort(keys, kind="stable")
    rows = (keys[:, None] + [-ROW, 0, ROW]).ravel()
    lowest = np.searchsorted(keys[order], rows - 1)
    owners, ranks = spread(np.searchsorted(keys[order], rows + 1, side="right") - lowest)
    first, second = owners // 3, order[lowest[owners] + ranks]
    kept = (first < second) & (norms(points[first] - points[second]) <= radius)
    return first[kept], second[kept]


def main_axes(points: Points | Pixels) -> tuple[Floats, Floats]:
    """Unit vectors along and across the direction in which the points spread most."""
    x, y = (points - points.mean(axis=0)).T
    angle = np.arctan2(2 * (x * y).sum(), (x * x).sum() - (y * y).sum()) / 2
    cos, sin = np.round([np.cos(angle), np.sin(angle)], 9)
    return np.array([cos, sin]), np.array([-sin, cos])


def closest_points(points: Points, segments: Floats) -> tuple[Points, Ints]:
    """For a few points: the exact nearest point on the segments, and the segment that it lies on."""
    start, step = segments[:, 0], segments[:, 1] - segments[:, 0]
    dx, dy = points[:, :1] - start[:, 0], points[:, 1:] - start[:, 1]
    shares = ((dx * step[:, 0] + dy * step[:, 1]) / np.maximum((step**2).sum(axis=1), 1e-30)).clip(0, 1)
    best = ((dx - shares * step[:, 0]) ** 2 + (dy - shares * step[:, 1]) ** 2).argmin(axis=1)
    return start[best] + shares[np.arange(len(points)), best, None] * step[best], best
