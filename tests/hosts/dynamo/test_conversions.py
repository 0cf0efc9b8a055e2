"""BuildFrame, through the generated .dyf and real pythonnet."""

import json
from math import cos, dist, hypot, sin, sqrt, tau

import pytest
import shapely

from tests.hosts.dynamo.player import Code

BOX = "polygon((0, 0), (4, 0), (4, 3), (0, 3))"
BOX_MM = [[[0, 0], [4000, 0]], [[4000, 0], [4000, 3000]], [[4000, 3000], [0, 3000]], [[0, 3000], [0, 0]]]


@pytest.fixture
def build(player, tmp_path):
    def build(geometry, **inputs):
        inputs = {"partNames": "part", "geometry": Code(geometry), "unit": "m"} | inputs
        played = player.call(tmp_path, "BuildFrame", **inputs)
        assert played.undisposed["Sectiongate.BuildFrame"] == len(played.watches["frame"].get("geometry", ()))
        return played.watches

    return build


def rounded(value):
    return json.loads(json.dumps(value), parse_float=lambda text: round(float(text), 6))


def curves(built, part="part"):
    return rounded(json.loads(built["frame"]["data"])["parts"][part]["curves"])


@pytest.mark.parametrize(
    "geometry",
    [
        BOX,
        f"Surface.ByPatch({BOX})",
        "polygon((0, 0, -1), (4, 0, -1), (4, 3, -1), (0, 3, -1)).ExtrudeAsSolid(V(0, 0, 5))",
        "[[line((0,0), (4,0))], [[joined(line((4,0), (4,3)), line((4,3), (0,3))), line((0,3), (0,0))]]]",
    ],
)
def test_every_form_of_a_box_gives_its_four_sides(build, geometry):
    assert [curve["points"] for curve in curves(build(geometry))] == BOX_MM


@pytest.mark.parametrize("wrapper", ["{}", "joined({})"])
def test_an_arc_stays_exact_even_as_a_plain_curve(build, wrapper):
    built = build(wrapper.format("arc((5, 0), (3, 4), (-5, 0))"))
    assert curves(built) == [{"arc": [[5000, 0], [0, 5000], [-5000, 0]]}]


@pytest.mark.parametrize(("unit", "radius_mm"), [("mm", 2), ("m", 2000), (" FT ", 609.6)])
def test_a_circle_in_a_stated_unit(build, unit, radius_mm):
    built = build("Circle.ByPlaneRadius(Plane.XY(), 2.0)", unit=unit)
    assert curves(built) == [{"circle": {"center": [0, 0], "radius": radius_mm}}]


def test_an_ellipse_is_sampled_within_its_accuracy(build):
    (curve,) = curves(build("Ellipse.ByPlaneRadii(Plane.XY(), 6.0, 2.5)"))
    true = shapely.points([(6000 * cos(n * tau / 3001), 2500 * sin(n * tau / 3001)) for n in range(3001)])
    assert shapely.distance(true, shapely.LineString(curve["points"])).max() <= curve["accuracy"] == 0.05
    assert curve["points"][0] == curve["points"][-1]


def test_a_spline_that_is_a_quarter_circle_is_an_arc(build):
    (curve,) = curves(build(f"nurbs([(3, 0), (3, 3), (0, 3)], [1, {sqrt(0.5)}, 1], [0, 0, 0, 1, 1, 1], 2)"))
    assert [hypot(*point) for point in curve["arc"]] == pytest.approx([3000] * 3)


@pytest.mark.parametrize("wrapper", ["{}", "joined({})"])
def test_a_notch_between_close_knots_is_not_stepped_over(build, wrapper):
    rows, knots = [(0, 0), (4, 0), (4.01, 0.02), (4.02, 0), (10, 0)], [5, 5, 9, 9.01, 9.02, 15, 15]
    (curve,) = curves(build(wrapper.format(f"nurbs({rows}, [1] * 5, {knots}, 1)")))
    assert min(dist(point, (4010, 20)) for point in curve["points"]) < 0.05


@pytest.mark.parametrize(
    "plane",
    [
        "plane((500000, 200000, 30), (3, 4, 0), (0, 0, 1))",
        "CoordinateSystem.ByOriginVectors(P(500000, 200000, 30), V(3, 4, 0), V(0, 0, 7))",
    ],
)
def test_a_solid_on_a_skew_plane_at_survey_coordinates(build, plane):
    corners = [
        (500000 + 0.6 * x - 0.8, 200000 + 0.8 * x + 0.6, 30 + y) for x, y in [(0, 0), (4, 0), (4, 3), (0, 3)]
    ]
    built = build(f"polygon(*{corners}).ExtrudeAsSolid(V(8, -6, 0))", plane=Code(plane), station=12)
    assert [curve["points"] for curve in curves(built)] == BOX_MM
    assert json.loads(built["frame"]["data"])["station"] == 12000


def test_of_a_solid_only_the_measured_cut_is_carried_on(build):
    assert build(f"{BOX}.ExtrudeAsSolid(V(0, 0, 5))")["frame"]["geometry"] == ["Surface"]


def test_names_pair_with_items_or_lists(build):
    built = build(f"[line((0, 0), (1, 0)), [{BOX}], []]", partNames=["노면", "box", "spare"], frameName="S1")
    assert [len(curves(built, part)) for part in ("노면", "box", "spare")] == [1, 4, 0]
    assert built["message"] == '3 parts in S1. "spare" is empty.'


def test_curves_off_the_plane_are_pointed_out(build):
    assert "3000.00 mm off the plane" in build("line((0, 0, 0), (1, 0, 3))")["message"]


@pytest.mark.parametrize(
    ("geometry", "inputs", "words"),
    [
        ("None", {}, '"geometry" received null'),
        ("[]", {}, '"geometry" is empty'),
        (f"[{BOX}, None]", {}, 'Part "part": "geometry" received null'),
        (f"[{BOX}, P(0, 0)]", {}, "received a Point"),
        ("4.5", {}, "received 4.5"),
        (f"[{BOX}]", {"partNames": ["a", "b"]}, '2 names and "geometry" 1 item'),
        (f"[{BOX}, {BOX}]", {"partNames": ["a", "a"]}, '"a" is in "partNames" twice'),
        (BOX, {"partNames": []}, "0 names"),
        (BOX, {"partNames": None}, '"partNames" received null'),
        (BOX, {"unit": "yd"}, "not a unit of length"),
        (BOX, {"unit": None}, '"unit" received null'),
        (BOX, {"plane": None}, '"plane" received null'),
        (BOX, {"station": Code("float('nan')")}, '"station" received nan'),
        (BOX, {"case": {"radius": 1}}, "needs a case"),
        ("line((0, 0), (float('nan'), 1))", {}, "not a number"),
        (
            f"{BOX}.ExtrudeAsSolid(V(0, 0, 1))",
            {"plane": Code("plane((0, 0, 9), (1, 0, 0), (0, 1, 0))")},
            "misses",
        ),
        (f"Solid.ByLoft(Array[Curve]([{BOX}, {BOX}]))", {}, "Unable to intersect"),
    ],
)
def test_bad_input_gives_a_message_and_no_curves(build, geometry, inputs, words):
    built = build(geometry, **inputs)
    assert words in built["message"]
    assert "data" not in built["frame"]
