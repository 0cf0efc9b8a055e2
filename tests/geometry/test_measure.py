import random
from itertools import pairwise
from math import cos, pi, radians, sin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.geometry.circles import corners
from sectiongate.geometry.curves import Arc, Part, Polyline, sweep
from sectiongate.geometry.measure import PROPERTIES, measure
from sectiongate.geometry.snapshot import parse_part
from sectiongate.geometry.topology import reverse


def box(x, y, width, height):
    return [[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]


def chords(radius, degrees):
    return [[radius * cos(radians(a)), radius * sin(radians(a))] for a in degrees]


ARCH = [{"arc": [[1000, 0], [0, 1000], [-1000, 0]]}]
SHAPES = {
    "arch": ARCH,
    "closed arch": [*ARCH, [[-1000, 0], [1000, 0]]],
    "box with a pipe": [box(0, 0, 400, 300), {"circle": {"center": [200, 150], "radius": 50}}],
    "chords": [chords(5850, range(0, 121, 10))],
    "ring of chords": [chords(500, range(0, 361, 10))],
    "tee": [[[0, 0], [100, 0]], [[50, 0], [50, 80]]],
    "bolts": [[[x, 0], [x, 3000]] for x in range(0, 5000, 1000)],
    "square": [box(0, 0, 100, 100)],
    "bow tie": [[[0, 0], [10, 10], [10, 0], [0, 30], [0, 0]]],
    "roof": [[[-4000, 0], [0, 100], [4000, 0]]],
}


@pytest.mark.parametrize(
    ("shape", "name", "value"),
    [
        ("arch", "height", 1000),
        ("arch", "center_y", 500),
        ("arch", "diameter", 2000),
        ("arch", "length", 1000 * pi),
        ("arch", "area", None),
        ("closed arch", "area", 500_000 * pi),
        ("closed arch", "radius", None),
        ("box with a pipe", "area", 120_000 - 2500 * pi),
        ("box with a pipe", "count", 2),
        ("chords", "radius", 5850),
        ("ring of chords", "diameter", 1000),
        ("tee", "count", 1),
        ("bolts", "count", 5),
        ("square", "radius", None),
        ("roof", "radius", None),
        ("bow tie", "area", None),
    ],
)
def test_known_answers(shape, name, value):
    assert measure(parse_part(SHAPES[shape]), name) == (value and pytest.approx(value, abs=1e-6))


@pytest.mark.parametrize("name", PROPERTIES)
def test_an_empty_part_has_no_figure(name):
    assert measure(Part(()), name) is None


def test_named_members_count_apart_even_where_they_cross():
    crossing = [[[0, 0], [10, 10]], [[0, 10], [10, 0]]]
    named = [{"points": line, "member": number} for number, line in enumerate(crossing)]
    assert (measure(parse_part(crossing), "count"), measure(parse_part(named), "count")) == (1, 2)


def recut(part, rng):
    pieces = []
    for curve in part.curves:
        if isinstance(curve, Polyline):
            for a, b in pairwise(curve.points):
                share = rng.uniform(0.1, 0.9)
                cut = (a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]))
                pieces += [Polyline((a, cut)), Polyline((cut, b))]
        else:
            arc, shares = sweep(curve), [0, rng.uniform(0.1, 0.4), rng.uniform(0.6, 0.9), 1]
            pieces += [Arc(arc.point(a), arc.point((a + b) / 2), arc.point(b)) for a, b in pairwise(shares)]
    rng.shuffle(pieces)
    return Part(tuple(reverse(piece) if rng.random() < 0.5 else piece for piece in pieces))


@pytest.mark.parametrize("shape", SHAPES)
@given(seed=st.integers(0, 2**32))
def test_cutting_order_and_direction_change_no_measurement(shape, seed):
    part = parse_part(SHAPES[shape])
    other = recut(part, random.Random(seed))
    for name in PROPERTIES:
        value = measure(part, name)
        assert measure(other, name) == (value if value is None else pytest.approx(value, abs=1e-7)), name


def on_circle(*degrees):
    return [[5000 * cos(radians(angle)), 5000 * sin(radians(angle))] for angle in degrees]


@pytest.mark.parametrize(
    ("curves", "has_radius"),
    [
        ([on_circle(*range(0, 61, 3), *range(82, 180, 3))], False),
        ([{"arc": on_circle(0, 30, 60)}, on_circle(60, 80), {"arc": on_circle(80, 120, 180)}], False),
        ([on_circle(*range(60), *range(60, 181, 10))], True),
        ([{"arc": on_circle(0, 30, 60)}, on_circle(60, 61), {"arc": on_circle(61, 120, 180)}], True),
    ],
    ids=["a flat among chords", "a flat between arcs", "fine and coarse chords", "a chord within tolerance"],
)
def test_a_flat_cut_off_an_arch_leaves_it_no_radius(curves, has_radius):
    assert measure(parse_part(curves), "radius") == (pytest.approx(5000) if has_radius else None)


def test_a_line_that_doubles_back_turns_a_corner():
    points = [(300, 0), (0, 0), (900, 0), (900, 500)]
    assert corners(points, closed=False) == points
