import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.errors import GateError
from sectiongate.geometry.curves import Circle
from sectiongate.geometry.measure import PROPERTIES, measure
from sectiongate.geometry.snapshot import frames_data, parse_frames, parse_part, unpack_part

FRAMES = {
    "a": {
        "station": 12,
        "plane": {"origin": [1, 2, 3], "x_axis": [1, 0, 0], "y_axis": [0, 0, 1]},
        "parts": {
            "drain": [{"circle": {"center": [0, -1.2], "radius": 0.15}, "id": "e1"}],
            "road": [[[-4, 0], [4, 0]], {"points": [[0, 0], [1, 1]], "accuracy": 0.00005, "member": "b"}],
            "crown": {"curves": [{"arc": [[1, 0], [0, 1], [-1, 0]]}], "off_plane": 0.002},
            "broken": [[[0, 0]]],
        },
    }
}


def test_units_cover_curves_station_and_plane():
    frame = parse_frames(FRAMES, "m", "export.json")["a"]
    assert frame.parts["drain"].curves == (Circle((0, -1200), 150),)
    assert (frame.station_mm, frame.plane.origin) == (12000, (1000, 2000, 3000))


def test_frames_survive_json():
    frames = parse_frames(FRAMES, "m", "export.json")
    assert parse_frames(json.loads(json.dumps(frames_data(frames))), "mm", "again") == frames


@pytest.mark.parametrize("units", [None, "metres", 1])
def test_units_are_required(units):
    with pytest.raises(GateError, match=r"export\.json.*units"):
        parse_frames(FRAMES, units, "export.json")


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ([[[0, 0], [float("nan"), 1]]], "NaN"),
        ([[[0, 0], [None, 1]]], "cannot be read"),
        ([[[0, 0, 0], [1, 1, 1]]], "the point [0, 0, 0] is not [x, y]"),
        ([[0, 0], [1, 1]], "must be a list of curves"),
        ({"circle": {"center": [0, 0], "radius": 1}}, "must be a list of curves"),
        ([{"circle": {"centre": [0, 0], "radius": 1}}], "centre"),
        ([{"arc": [[0, 0], [1, 1e13], [2, 0]]}], "past a million kilometres"),
        ([[[5, 5], [5, 5]]], "no length"),
        ([{"arc": [[0, 0], [1, 1], [2, 2]]}], "one line"),
        ([{"circle": {"center": [0, 0], "radius": -1}}], "radius"),
        ([{"points": [[0, 0], [1, 1]], "accuracy": -1}], "accuracy"),
        (None, "cannot be read"),
    ],
)
def test_unusable_curves_leave_a_defect_and_nothing_to_measure(raw, cause):
    part = parse_part(raw)
    assert cause in part.defect
    assert not part.curves


POINT = st.lists(st.floats() | st.integers(-9, 9), min_size=2, max_size=2)
CURVE = (
    st.lists(POINT, max_size=6)
    | st.fixed_dictionaries({"arc": st.lists(POINT, min_size=3, max_size=3)})
    | st.fixed_dictionaries({"circle": st.fixed_dictionaries({"center": POINT, "radius": st.floats()})})
)


@given(st.lists(CURVE, max_size=3))
def test_any_curves_give_finite_figures_or_none(raw):
    part = parse_part(raw)
    assert unpack_part(msgspec.msgpack.encode(raw), 1.0) == part
    for name in PROPERTIES:
        value = measure(part, name)
        assert value is None or abs(value) < float("inf")
