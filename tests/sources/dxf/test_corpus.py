"""Every fact, value and phrase that expected.json gives for a DXF file."""

import codecs
import json
import re
from collections import Counter

import pytest

from sectiongate.sources.dxf import open_dxf
from sectiongate.sources.dxf.survey import read_wording
from sectiongate.sources.search import find
from tests.support import SHARED

_LIST = SHARED / "corpus" / "expected.json"
_ENTRIES = json.loads(_LIST.read_text(encoding="utf-8")) if _LIST.exists() else []


@pytest.fixture(
    scope="module",
    params=[entry for entry in _ENTRIES if entry["format"] == "dxf"],
    ids=lambda entry: entry["file"],
)
def sample(request, corpus):
    return request.param, open_dxf(corpus / request.param["file"])


def test_the_inventory_gives_the_header_the_layers_and_the_entities(sample):
    expected, dxf = sample
    facts, inventory = expected["facts"], dxf.inventory()
    assert inventory.version == facts["acadver"]
    assert inventory.binary == facts["binary"]
    assert inventory.code_page == facts["dwgcodepage"]
    assert codecs.lookup(inventory.encoding) == codecs.lookup(facts["text_encoding"])
    assert inventory.insunits == facts["insunits"]
    assert inventory.entities == facts["modelspace"]
    assert sorted(inventory.layouts) == sorted(sheet["name"] for sheet in expected["sheets"])
    assert [layer.name for layer in inventory.layers if layer.state == "frozen"] == facts["frozen_layers"]
    assert [layer.name for layer in inventory.layers if layer.state == "off"] == facts["off_layers"]
    assert len(inventory.dimensions) == facts.get("dimension_entities", 0)
    assert sum(each.overridden for each in inventory.dimensions) == facts.get("dimension_overrides", 0)
    assert dxf.garbled() == ()


def test_no_entity_is_lost_on_loading(sample):
    expected, dxf = sample
    counts = Counter()
    for block in dxf.loaded.document.blocks:
        for entity in block:
            kind, attribute = entity.dxftype(), entity.dxf.all_existing_dxf_attribs().get
            counts[f"{kind.lower()}_entities"] += 1
            counts["paperspace_entities"] += block.is_any_paperspace and kind != "VIEWPORT"
            counts["negative_extrusion"] += attribute("extrusion", (0, 0, 1))[2] < 0
            if kind == "INSERT":
                scales = [attribute(f"{axis}scale", 1) for axis in "xy"]
                counts["attrib_entities"] += len(entity.attribs)
                counts["negative_extrusion"] += sum(each.dxf.extrusion.z < 0 for each in entity.attribs)
                counts["nested_inserts"] += not block.is_any_layout
                counts["scaled_inserts"] += any(abs(abs(scale) - 1) > 1e-9 for scale in scales)
                counts["mirrored_inserts"] += min(scales) < 0
            elif kind == "LWPOLYLINE":
                counts["bulged"] += entity.has_arc
            elif kind == "POLYLINE":
                counts["bulged"] += sum(bool(vertex.dxf.bulge) for vertex in entity.vertices)
    wanted = {
        name: count for name, count in expected["facts"].items() if type(count) is int and name != "insunits"
    }
    points = [point for entity in dxf.loaded.document.modelspace() for point in _stored_points(entity)]
    counts["max_abs_xy"] = round(max((abs(value) for point in points for value in point[:2]), default=0))
    counts["dimension_overrides"] = sum(dimension.overridden for dimension in dxf.dimensions())
    assert {name: counts[name] for name in wanted} == wanted


def _stored_points(entity):
    if entity.dxftype() == "LWPOLYLINE":
        return entity.get_points("xy")
    return [entity.dxf.start.xyz] if entity.dxftype() == "LINE" else []


_ATTRIBUTES = {
    "radius": lambda entity: entity.dxf.radius,
    "x scale": lambda entity: entity.dxf.xscale,
    "first vertex x": lambda entity: entity[0][0],
    "start x": lambda entity: entity.dxf.start.x,
    "text height": lambda entity: entity.dxf.get("height" if entity.dxftype() == "TEXT" else "char_height"),
}


def test_values(sample):
    expected, dxf = sample
    document = dxf.loaded.document
    strokes = {stroke.handle: stroke for stroke in dxf.linework(1.0).strokes}
    assert expected["values"]
    for value in expected["values"]:
        kind, what = re.fullmatch(r"(\w+) group \d+ \((.*)\)", value["note"]).groups()
        handle = value["where"].partition("handle ")[2]
        entity = document.entitydb[handle] if handle else document.modelspace().query(kind).first
        wanted = pytest.approx(value["value"], rel=1e-9)
        if kind == "DIMENSION":
            assert [each.measured for each in dxf.dimensions() if each.handle == handle] == [wanted]
        else:
            assert _ATTRIBUTES[what](entity) == wanted
        if value["where"].startswith("modelspace") and kind == "LINE":
            assert strokes[entity.dxf.handle].curves[0].points[0][0] == wanted
        if kind == "CIRCLE" and handle in strokes:
            assert strokes[handle].curves[0].radius_mm == wanted


def test_leaving_out_the_linework_changes_no_text(sample):
    _, dxf = sample
    whole = read_wording(dxf.loaded)
    assert [(text.text, text.layer, text.state) for text in dxf.texts()] == [
        (text.text, text.layer, text.state) for text in whole.texts
    ]
    assert (dxf.dimensions(), dxf.unread()) == (whole.dimensions, whole.unread)


def test_phrases_are_found_in_their_places(sample):
    expected, dxf = sample
    assert find("no such phrase", [dxf.path]).hits == ()
    for phrase in expected["phrases"]:
        space, _, handle = phrase["where"].partition(", ")
        hits = [
            hit
            for hit in find(phrase["text"], [dxf.path]).hits
            if hit.where.startswith(space) and hit.where.endswith(handle)
        ]
        assert phrase["text"] in hits[0].text
        assert phrase["kind"] in (hits[0].kind, space.split()[0])
