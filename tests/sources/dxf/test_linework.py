from math import hypot, pi

import pytest
import shapely
from ezdxf import disassemble, xclip
from hypothesis import given, settings
from hypothesis import strategies as st

from sectiongate.errors import GateError
from sectiongate.geometry.curves import Arc, Circle, Part, flatten
from sectiongate.geometry.measure import bounds, measure
from sectiongate.sources.dxf import linework, open_dxf
from tests.sources.dxf.drafting import drafted, layers


@pytest.fixture
def path(tmp_path):
    return tmp_path / "section.dxf"


def box(part):
    return pytest.approx(tuple(bounds(part)), abs=1e-6)


def test_an_arc_in_a_block_with_x_scale_minus_one_lands_mirrored(path):
    with drafted(path) as (document, model):
        document.blocks.new("HAUNCH").add_arc((10, 0), 5, 0, 90)
        model.add_blockref("HAUNCH", (100, 0), {"xscale": -1, "layer": "wall"})
    (arc,) = layers(path)["wall"].curves
    assert isinstance(arc, Arc)
    assert (*arc.start, *arc.end) == pytest.approx((85, 0, 90, 5))
    assert box(Part((arc,))) == (85, 0, 90, 5)


def test_a_negative_extrusion_mirrors_arcs_and_bulges_but_not_lines(path):
    with drafted(path) as (_, model):
        down = {"extrusion": (0, 0, -1)}
        model.add_arc((10, 0), 5, 0, 90, dxfattribs=down | {"layer": "arc"})
        model.add_lwpolyline([(10, 0, 1), (10, 4, 0)], "xyb", dxfattribs=down | {"layer": "bulge"})
        model.add_line((10, 0), (12, 1), down | {"layer": "line"})
    parts = layers(path)
    assert box(parts["arc"]) == (-15, 0, -10, 5)
    assert box(parts["bulge"]) == (-12, 0, -10, 4)
    assert box(parts["line"]) == (10, 0, 12, 1)


@pytest.mark.parametrize(
    ("version", "fmt"), [("R12", "asc"), ("R12", "bin"), ("R2000", "bin"), ("R2018", "asc")]
)
def test_survey_coordinates_in_metres_keep_their_digits(path, version, fmt):
    x, y = 785_000.0, 4_120_000.0
    with drafted(path, version, fmt) as (_, model):
        model.add_polyline2d([(x + 5.85, y, 1), (x - 5.85, y, 0)], "xyb", close=True)
        model.add_circle((x, y), 0.15, {"layer": "drain"})
    parts = layers(path, 1000)
    assert measure(parts["0"], "length") == pytest.approx(5850 * (pi + 2), abs=1e-4)
    assert measure(parts["0"], "area") == pytest.approx(pi * 5850**2 / 2, rel=1e-8)
    assert parts["drain"].curves == (Circle((x * 1000, y * 1000), 150),)
    assert box(open_dxf(path).linework(1000, (x, y)).select("drain")) == (-150, -150, 150, 150)


def test_a_stretched_circle_is_sampled_within_its_stated_accuracy(path):
    with drafted(path) as (document, model):
        document.blocks.new("RING").add_circle((0, 0), 1000)
        model.add_blockref("RING", (0, 0), {"xscale": 3})
    (curve,) = layers(path)["0"].curves
    assert curve.points[0] == curve.points[-1]
    assert all(hypot(x / 3, y) == pytest.approx(1000) for x, y in curve.points)
    true = shapely.affinity.scale(shapely.Point(0, 0).buffer(1000, quad_segs=1500).exterior, 3, 1)
    stray = shapely.distance(shapely.points(true.coords[:1500]), shapely.LineString(curve.points)).max()
    assert 0 < stray <= curve.accuracy_mm == 0.01


def test_a_spline_is_sampled_within_its_stated_accuracy(path):
    with drafted(path) as (_, model):
        spline = model.add_open_spline([(0, 0), (1, 3), (2, -3), (3, 0), (5, 1)])
        true = [(point.x * 1000, point.y * 1000) for point in spline.construction_tool().approximate(997)]
    (curve,) = layers(path, 1000)["0"].curves
    assert (
        0
        < shapely.distance(shapely.points(true), shapely.LineString(curve.points)).max()
        <= curve.accuracy_mm
    )


scales = st.sampled_from([1, -1, 2, -0.5])
placements = st.tuples(scales, scales, st.integers(0, 359), st.sampled_from([1, -1]))


@settings(max_examples=15)
@given(outer=placements, inner=placements)
def test_nested_blocks_land_where_ezdxf_puts_them(tmp_path_factory, outer, inner):
    def attributes(x_scale, y_scale, rotation, up):
        return {"xscale": x_scale, "yscale": y_scale, "rotation": rotation, "extrusion": (0, 0, up)}

    path = tmp_path_factory.mktemp("nested") / "a.dxf"
    with drafted(path) as (document, model):
        shapes = document.blocks.new("SHAPES", base_point=(3, 1))
        shapes.add_arc((10, 0), 5, 300, 100)
        shapes.add_lwpolyline([(0, 0, -0.4), (8, 2, 0), (8, 9, 2)], "xyb", close=True)
        shapes.add_ellipse((0, 20), (6, 2), 0.5, 1, 4)
        within = document.blocks.new("HOLDER").add_blockref("SHAPES", (7, 0), attributes(*inner))
        placed = model.add_blockref("HOLDER", (50, 60), attributes(*outer))
    matrix = within.matrix44() @ placed.matrix44()
    theirs = shapely.MultiLineString(
        [
            [point.vec2 for point in matrix.transform_vertices(piece.flattening(0.005))]
            for piece in disassemble.to_paths(disassemble.to_primitives(shapes))
        ]
    )
    ours = shapely.MultiLineString([flatten(curve, 0.01) for curve in layers(path)["0"].curves])
    assert ours.hausdorff_distance(theirs) < 0.1


def test_an_array_insert_places_every_copy(path):
    with drafted(path) as (document, model):
        document.blocks.new("BOLT").add_line((0, 0), (1, 0))
        model.add_blockref("BOLT", (0, 0)).grid((2, 3), (10, 20))
    assert measure(layers(path)["0"], "count") == 6
    assert box(layers(path)["0"]) == (0, 0, 41, 10)


def test_selection_by_layer_block_and_window(path):
    with drafted(path) as (document, model):
        document.layers.add("Old").freeze()
        block = document.blocks.new("Duct")
        inside = block.add_line((0, 0), (1, 0), {"layer": "Wall"})
        block.add_line((0, 0), (900, 0), {"layer": "Wall", "invisible": 1})
        placed = model.add_blockref("Duct", (10, 0))
        model.add_blockref("Duct", (70, 0), {"layer": "Old"})
        model.add_line((20, 0), (22, 0), {"layer": "WALL"})
        model.add_text("not linework", dxfattribs={"layer": "Wall"})
    dxf = open_dxf(path)
    found = dxf.linework(1000)
    assert box(found.select(layer="wall")) == (10_000, 0, 22_000, 0)
    assert found.select(block="duct").ids == (f"{dxf.content_hash}:{placed.dxf.handle}/{inside.dxf.handle}",)
    assert box(found.select(window=(22, 1, 20, -1))) == (20_000, 0, 22_000, 0)
    assert found.select(window=(10.5, -1, 21, 1)).curves == ()
    assert box(found.select(layer="old")) == (70_000, 0, 71_000, 0)
    with pytest.raises(GateError, match=r'no layer "wal"\. Did you mean "Wall"'):
        found.select(layer="wal")


def _clipped(document, model):
    document.blocks.new("B").add_line((0, 0), (9, 9))
    xclip.XClip(model.add_blockref("B", (0, 0))).set_block_clipping_path([(0, 0), (1, 1)])


@pytest.mark.parametrize(
    ("add", "named"),
    [
        (lambda _, model: model.add_polymesh((2, 2)), "POLYLINE"),
        (lambda _, model: model.add_blockref("GONE", (0, 0)), "missing block"),
        (lambda _, model: model.add_line((0, 0), (float("nan"), 0)), "LINE"),
        (lambda _, model: model.add_circle((0, 0), 1e200), "CIRCLE"),
        (_clipped, "clipped block"),
    ],
)
def test_linework_that_cannot_be_read_spoils_its_layer_and_no_other(path, add, named):
    with drafted(path) as (document, model):
        model.add_line((0, 0), (1, 0))
        model.add_line((0, 0), (1, 0), {"layer": "sound"})
        add(document, model)
    parts = layers(path)
    assert named in parts["0"].defect
    assert parts["sound"].defect == ""
    assert named in open_dxf(path).linework(1).notes()[0]


def test_linework_out_of_the_plane_says_by_how_much(path):
    with drafted(path) as (_, model):
        model.add_line((0, 0, 5), (1, 0, 5), {"layer": "raised"})
        model.add_line((0, 0, 0), (1, 0, 3), {"layer": "sloping"})
    assert {name: part.off_plane_mm for name, part in layers(path).items()} == {"raised": 0, "sloping": 3}


def test_a_block_that_holds_itself_is_refused_but_its_text_is_read(path):
    with drafted(path) as (document, model):
        loop = document.blocks.new("LOOP")
        loop.add_blockref("LOOP", (1, 0))
        loop.add_text("once")
        model.add_blockref("LOOP", (0, 0))
    with pytest.raises(GateError, match="holds itself"):
        layers(path)
    assert [text.text for text in open_dxf(path).texts() if text.handle] == ["once"]


def test_blocks_that_multiply_are_refused_before_they_are_expanded(path):
    with drafted(path) as (document, model):
        document.blocks.new("B0").add_line((0, 0), (1, 0))
        for level in range(1, 13):
            document.blocks.new(f"B{level}").add_blockref(f"B{level - 1}", (0, 0)).grid((3, 3), (1, 1))
        model.add_blockref("B12", (0, 0))
    with pytest.raises(GateError, match="expand to over 1,000,000"):
        layers(path)


def test_too_many_points_are_refused(path, monkeypatch):
    monkeypatch.setattr(linework, "MAX_POINTS", 100)
    with drafted(path) as (_, model):
        model.add_ellipse((0, 0), (5000, 0), 0.5)
    with pytest.raises(GateError, match="over 100 points"):
        layers(path)


def test_the_real_girder_has_its_printed_dimensions(corpus):
    part = open_dxf(corpus / "dxf" / "real_girder_nu2000_half.dxf").linework(1).select()
    assert (measure(part, "height"), measure(part, "max_x")) == pytest.approx((2000, 630))
    radii = [measure(Part((curve,)), "radius") for curve in part.curves if isinstance(curve, Arc)]
    assert sorted(radii) == pytest.approx([50, 50, 200, 200])
