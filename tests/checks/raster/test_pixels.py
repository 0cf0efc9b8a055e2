from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from scipy.spatial import cKDTree

from sectiongate.checks.raster.nearest import PixelIndex
from sectiongate.checks.raster.pixels import (
    REACH_PX,
    Window,
    as_set,
    clip_segments,
    closest_points,
    draw,
    label_pieces,
    near_pairs,
    pixels_of,
    segments_of,
)
from sectiongate.checks.raster.skeleton import branches, opened, thin

SIDE = 40


def pixel_sets(low, high):
    pixel = st.tuples(st.integers(low, high), st.integers(low, high))
    return st.lists(pixel, min_size=1, max_size=40).map(lambda pixels: as_set(np.array(pixels)))


masks = st.builds(
    lambda seed, share: np.pad(np.random.default_rng(seed).random((30, 30)) < share, 1),
    st.integers(0, 10**6),
    st.floats(0.05, 0.9),
)


def breadth_first(pixels):
    reached = dict.fromkeys(map(tuple, pixels.tolist()), 0)
    queue = deque(reached)
    while queue:
        x, y = here = queue.popleft()
        for step in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if step not in reached and min(step) >= 0 and max(step) < SIDE:
                reached[step] = reached[here] + 1
                queue.append(step)
    return reached


@given(pixel_sets(0, SIDE - 1))
def test_distances_equal_a_breadth_first_sweep(pixels):
    expected = breadth_first(pixels)
    queries = np.array(list(expected))
    distances, nearest = PixelIndex(pixels).nearest(queries)
    assert distances.tolist() == list(expected.values())
    assert (abs(pixels[nearest] - queries).sum(axis=1) == distances).all()


@given(pixel_sets(-REACH_PX, REACH_PX), pixel_sets(-REACH_PX, REACH_PX))
def test_far_misses_are_exact_too(pixels, queries):
    assert (
        PixelIndex(pixels).distances(queries) == abs(queries[:, None] - pixels).sum(axis=2).min(axis=1)
    ).all()


def test_nothing_has_no_distance():
    with pytest.raises(ValueError, match="0 pixels"):
        PixelIndex(np.empty((0, 2), np.int64))


@given(masks)
def test_pieces_are_those_that_scipy_finds(mask):
    expected, count = ndimage.label(mask, np.ones((3, 3)))
    labels = label_pieces(pixels_of(mask))
    assert len(set(zip(labels, expected[mask], strict=True))) == len(set(labels)) == count


@given(masks, st.integers(2, 5))
def test_opening_equals_scipys(mask, side):
    assert (opened(mask, side) == ndimage.binary_opening(mask, np.ones((side, side)))).all()


@given(masks)
def test_thinning_keeps_every_piece_and_branches_are_paths(mask):
    skeleton = thin(mask)
    assert not (skeleton & ~mask).any()
    assert ndimage.label(skeleton, np.ones((3, 3)))[1] == ndimage.label(mask, np.ones((3, 3)))[1]
    assert all((abs(np.diff(branch.pixels, axis=0)).max(axis=1) == 1).all() for branch in branches(skeleton))


@given(pixel_sets(-50, 50))
def test_near_pairs_equal_a_k_d_trees(pixels):
    assert set(zip(*near_pairs(pixels.astype(float), 12.5), strict=True)) == cKDTree(pixels).query_pairs(12.5)


@pytest.mark.parametrize("angle_deg", [0, 7, 30, 60, 90, 133])
def test_a_line_is_drawn_two_pixels_wide_at_any_angle(angle_deg):
    end = 500 * np.array([np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))])
    segments = segments_of([np.array([(0, 0), end])])
    pixels = draw(segments)
    assert len(pixels) == pytest.approx(1000, rel=0.02)
    assert np.hypot(*(closest_points(pixels.astype(float), segments)[0] - pixels).T).max() < 1.5
    assert np.array_equal(draw(segments[:, ::-1]), pixels)


def test_clipping_keeps_only_what_is_in_the_window():
    segments = np.array([[(-1e9, 5), (1e9, 5)], [(2, 2), (3, 3)], [(20, 0), (20, 9)]])
    expected = [[(0, 5), (10, 5)], [(2, 2), (3, 3)]]
    assert clip_segments(segments, Window(0, 0, 10, 10)) == pytest.approx(np.array(expected), abs=1e-5)
