import random
from itertools import pairwise
from math import cos, pi, sin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate_bridge.grouping import SHARES, Trace, group_sections, stations_of
from sectiongate_bridge.planes import plane_of

BOX = [(-2, 0), (2, 0), (2, 3), (-2, 3), (-2, 0)]


def line(a, b, **known):
    return Trace([tuple(p + (q - p) * share for p, q in zip(a, b, strict=True)) for share in SHARES], **known)


def section(place, **known):
    """A box, and a road inside it that touches nothing."""
    return [line(place(*a), place(*b), **known) for a, b in [*pairwise(BOX), ((-1, 1), (1, 1))]]


@given(st.integers(0, 1000))
def test_shuffled_curves_fall_into_sections_in_order(seed):
    traces = [trace for y in (0, 0.2, 30, 31) for trace in section(lambda x, z, y=y: (x, y, z))]
    random.Random(seed).shuffle(traces)
    sections = group_sections(traces, "m")
    assert [len(found.positions) for found in sections] == [5] * 4
    assert stations_of(sections) == pytest.approx([0, 0.2, 30, 31])
    assert all(found.plane[1:3] == ((1, 0, 0), (0, 0, 1)) for found in sections)
    assert sections[2].plane.project((2, 30, 3)) == pytest.approx((2000, 3000, 0))


def test_round_a_hairpin_x_keeps_to_one_side():
    angles = [step * pi / 7 for step in (3, 0, 6, 1, 5, 2, 4)]
    traces = [t for a in angles for t in section(lambda x, z, a=a: ((50 + x) * cos(a), (50 + x) * sin(a), z))]
    sections = group_sections(traces, "m")
    assert [angles[found.positions[0] // 5] for found in sections] == sorted(angles, reverse=True)
    assert len({round(found.plane.project(found.centre)[0]) for found in sections}) == 1


def test_a_line_slightly_off_the_plane_stays_in_its_section():
    traces = [*section(lambda x, z: (x, 0, z)), line((0, 0.01, 2), (1, 0.02, 2), drawn_normal=(0, 0, 1))]
    assert len(group_sections(traces, "m")) == 1


def test_a_lone_line_takes_its_work_plane_or_else_an_upright_one():
    [drawn] = group_sections([line((0, 0, 5), (1, 0, 5), drawn_normal=(0, 0, -1))], "m")
    [bare] = group_sections([line((0, 0, 5), (1, 0, 5))], "m")
    assert (drawn.plane.y_axis, bare.plane.y_axis) == ((0, 1, 0), (0, 0, 1))


def test_labels_part_sections_that_share_a_plane_and_own_axes_are_kept():
    own = plane_of((20, 0, 0), (0, 1, 0), (-1, 0, 0), "m")
    traces = section(lambda x, y: (x, y, 0), label="A")
    traces += section(lambda x, y: (20 + x, y, 0), label="B", own_plane=own)
    first, second = group_sections(traces, "m")
    assert (first.label, second.label, second.plane) == ("A", "B", own)


def test_no_curves_make_no_sections():
    assert group_sections([], "m") == []
