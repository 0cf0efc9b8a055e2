from itertools import pairwise
from math import cos, pi, sin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.geometry.displacement import displacement, has_moved
from sectiongate.geometry.snapshot import parse_part


def on_circle(angle, radius=100):
    return [radius * cos(angle), radius * sin(angle)]


def arc(start, stop, radius=100):
    return {"arc": [on_circle(angle, radius) for angle in (start, (start + stop) / 2, stop)]}


CIRCLE = [{"circle": {"center": [0, 0], "radius": 100}}]


@pytest.mark.parametrize(
    ("before", "after", "expected_mm"),
    [
        ([[[0, 0], [100, 0]]], [[[0, 3], [100, 3]]], 3),
        ([[[0, 0], [100, 0]]], [[[0, 0], [96, 0]]], 4),
        ([[[0, 0], [100, 0]]], [[[0, 0], [10, 0]], [[10.02, 0], [100, 0]]], 0.01),
        ([arc(0, pi)], [arc(0, pi, 100.01)], 0.01),
        ([arc(0, pi)], [arc(0, 1), arc(1.0002, pi)], 0.01),
        ([arc(0, pi)], [[[100, 0], [-100, 0]]], 100),
        (CIRCLE, [arc(1, 3), arc(1 + 2 * pi, 3)], 0),
    ],
)
def test_the_farthest_point_either_way(before, after, expected_mm):
    for pair in ((before, after), (after, before)):
        assert displacement(*map(parse_part, pair))[0] == pytest.approx(expected_mm, abs=1e-7)


@given(st.lists(st.integers(1, 99), unique=True, max_size=6), st.randoms())
def test_cuts_order_and_direction_are_no_movement(cuts, chance):
    curves = []
    for start, stop in pairwise([0, *sorted(cuts), 100]):
        start, stop = chance.sample([start, stop], 2)
        curves += [arc(start * pi / 100, stop * pi / 100), [[2 * start - 100, 0], [2 * stop - 100, 0]]]
    chance.shuffle(curves)
    assert not has_moved(parse_part([arc(0, pi), [[-100, 0], [100, 0]]]), parse_part(curves), 1e-6, 0.5)


def test_long_polylines_agree_with_the_sag_of_their_chords():
    coarse, fine = (
        parse_part([[on_circle(2 * pi * n / count) for n in range(count + 1)]]) for count in (400, 800)
    )
    assert displacement(coarse, fine)[0] == pytest.approx(100 * (1 - cos(pi / 400)), abs=1e-8)
