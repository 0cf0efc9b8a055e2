from math import cos, dist, exp, nan, pi, sin, sqrt, tau

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from sectiongate_bridge.curves import ACCURACY_MM, convert_curve
from sectiongate_bridge.errors import BridgeError
from sectiongate_bridge.planes import plane_of
from sectiongate_bridge.snapshots import frame_data, named

FLAT = plane_of((0, 0, 0), (1, 0, 0), (0, 1, 0), "mm")


def convert(shape, **options):
    """The snapshot curve of a 2D `shape`, and how many evaluations it took."""
    shares = []
    converted = convert_curve(lambda t: shares.append(t) or (*shape(t), 0.0), FLAT, **options)
    assert len(shares) == len(set(shares))
    return converted.curve, len(shares)


def worst_mm(shape, curve):
    chords = shapely.linestrings(np.stack([curve["points"][:-1], curve["points"][1:]], axis=1))
    truth = shapely.points([shape(t) for t in np.linspace(0, 1, 4001)])
    return shapely.STRtree(chords).query_nearest(truth, return_distance=True)[1].max()


def arc(radius, turn):
    return lambda t: (100 + radius * cos(turn * t), 200 + radius * sin(turn * t))


@pytest.mark.parametrize(("length", "evaluations"), [(5000, 3), (None, 19)])
def test_a_straight_curve_is_a_line_however_it_is_parametrised(length, evaluations):
    found = convert(lambda t: (3000 * t**3, 4000 * t**3), length=length)
    assert found == ({"points": [[0, 0], [3000, 4000]]}, evaluations)


@pytest.mark.parametrize("turn", [0.001, 1, -pi, 6, tau - 1e-5])
@pytest.mark.parametrize("with_length", [True, False])
def test_an_arc_stays_an_arc(turn, with_length):
    shape = arc(5000, turn)
    curve, evaluations = convert(shape, length=5000 * abs(turn) if with_length else None)
    start, middle, end = curve["arc"]
    assert (start, end) == (list(shape(0)), list(shape(1)))
    assert dist(middle, (100, 200)) == pytest.approx(5000, abs=1e-9)
    assert evaluations == (5 if with_length else 19)


def test_a_closed_arc_is_a_circle():
    curve, _ = convert(arc(150, -tau), length=150 * tau)
    assert curve == {"circle": {"center": pytest.approx([100, 200]), "radius": pytest.approx(150)}}


def test_an_ellipse_is_closed_and_takes_few_evaluations():
    def shape(t):
        return 6000 * cos(tau * t), 4000 * sin(tau * t)

    curve, evaluations = convert(shape)
    assert curve["accuracy"] == ACCURACY_MM
    assert curve["points"][0] == curve["points"][-1]
    assert worst_mm(shape, curve) <= ACCURACY_MM
    fewest = tau * sqrt(5000 / (8 * ACCURACY_MM))
    assert evaluations < 1.7 * fewest


def test_a_nearly_round_ellipse_is_not_taken_for_a_circle():
    curve, _ = convert(lambda t: (5000.01 * cos(tau * t), 5000 * sin(tau * t)), length=5000.005 * tau)
    assert "points" in curve


def test_a_dent_between_close_knots_is_found():
    def shape(t):
        return 10_000 * t, 3 * exp(-(((t - 0.285) / 0.001) ** 2))

    curve, _ = convert(shape, length=10_000.5, breaks=lambda: [0.281, 0.285, 0.289])
    assert worst_mm(shape, curve) <= ACCURACY_MM


@given(st.floats(0.03, 0.97), st.floats(-3, 3), st.floats(0, 2000))
def test_a_corner_that_the_host_does_not_announce_is_kept(at, slope, bow):
    def shape(t):
        return 8000 * t, 8000 * slope * max(t - at, 0) + bow * t * t

    curve, _ = convert(shape)
    assert "arc" in curve or worst_mm(shape, curve) <= ACCURACY_MM


@given(st.lists(st.tuples(st.integers(-9000, 9000), st.integers(-9000, 9000)), min_size=4, max_size=4))
def test_any_cubic_is_sampled_within_the_stated_accuracy(controls):
    def shape(t):
        weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
        return tuple(
            sum(w * point[axis] for w, point in zip(weights, controls, strict=True)) for axis in (0, 1)
        )

    curve, _ = convert(shape)
    assert worst_mm(shape, curve) <= ACCURACY_MM


def test_feet_on_a_tilted_plane_far_from_the_origin_keep_an_arc_exact():
    origin = np.array([1.5e6, 1.3e7, 300.0])
    plane = plane_of(tuple(origin), (3, 4, 0), (-0.04, 0.03, 1), "ft")

    def evaluate(t):
        local = 10 * cos(t) * np.array(plane.x_axis) + 10 * sin(t) * np.array(plane.y_axis)
        return tuple(origin + local + np.array(plane.normal) / 304.8)

    converted = convert_curve(evaluate, plane, length=10)
    assert converted.curve["arc"][0] == pytest.approx([3048, 0], abs=1e-5)
    assert converted.off_plane_mm == pytest.approx(1, abs=1e-5)


def test_a_curve_that_bows_out_of_the_plane_says_how_far():
    converted = convert_curve(lambda t: (1000 * t, 0, 7 * sin(pi * t)), FLAT)
    assert converted.off_plane_mm == pytest.approx(7, abs=ACCURACY_MM)


def test_a_frame_is_in_millimetres_and_names_its_elements():
    plane = plane_of((0, 2, 0), (1, 0, 0), (0, 0, 1), " M ")
    line = named(convert_curve(lambda t: (t, 2.001, 0), plane, length=1), "wall")
    frame = frame_data({"road": [line], "none": []}, plane, station=2)
    assert frame["station"] == 2000
    assert frame["plane"] == {"origin": [0, 2000, 0], "x_axis": [1, 0, 0], "y_axis": [0, 0, 1]}
    assert frame["parts"] == {
        "road": {"curves": [{"points": [[0, 0], [1000, 0]], "id": "wall"}], "off_plane": pytest.approx(1)},
        "none": {"curves": [], "off_plane": 0},
    }


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: convert(lambda t: (t, nan)), "not a number"),
        (lambda: convert(lambda t: (6e9 * cos(tau * t), 4e9 * sin(tau * t))), "Check the unit"),
        (lambda: plane_of((0, 0, 0), (1, 0, 0), (2, 0, 0), "mm"), "parallel"),
        (lambda: plane_of((0, 0, 0), (1, 0, 0), (0, 1, 0), None), "not a unit"),
    ],
)
def test_unusable_input_gets_a_message(attempt, words):
    with pytest.raises(BridgeError, match=words):
        attempt()
