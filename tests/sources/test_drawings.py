import numpy as np
import openpyxl
import pytest
from openpyxl.drawing.image import Image as SheetImage
from PIL import Image

from sectiongate.contract.load import parse_gate
from sectiongate.errors import GateError
from sectiongate.gate.check import check
from sectiongate.geometry.measure import bounds
from sectiongate.sources.drawings import open_drawing
from sectiongate.sources.library import Sources
from tests.sources.dxf.drafting import drafted
from tests.support import blocking_codes, edit

HEAD = """
schema = 1
scope = "Test"
sources = { book = "book.xlsx", plan = { path = "plan.dxf", unit = "m" } }
"""
BOX = (
    "roles.wall.box = [0, 0, 9, 9]\nanchors = [{pixel = [0, 0], at = [0, 0]}, {pixel = [9, 0], at = [9, 0]}]"
)
SIDES = {
    "floor": [(-2, 0), (2, 0)],
    "roof": [(-2, 3), (2, 3)],
    "left": [(-2, 0), (-2, 3)],
    "right": [(2, 0), (2, 3)],
}


@pytest.fixture
def folder(tmp_path):
    scan = Image.new("L", (60, 40), 255)
    scan.paste(0, (10, 5, 50, 7))
    scan.save(tmp_path / "scan #a.png")
    scan.save(tmp_path / "set.pdf", save_all=True, append_images=[scan.rotate(180)])
    book, picture = openpyxl.Workbook(), SheetImage(tmp_path / "scan #a.png")
    picture.width = picture.height = 15
    book.active.add_image(picture, "B2")
    book.save(tmp_path / "book.xlsx")
    with drafted(tmp_path / "plan.dxf") as (_, model):
        for layer, points in SIDES.items():
            model.add_lwpolyline([(x + 785_000, y) for x, y in points], dxfattribs={"layer": layer.upper()})
        model.add_line((0, 1), (2e6, 1), {"layer": "GRID"})
    return tmp_path


def contract(image, terms):
    return f'{HEAD}geometry.python = "model.py:build"\n[drawings.a]\nimage = "{image}"\n{terms}'


def sheet(folder, image, terms=BOX):
    gate = parse_gate(contract(image, terms), folder / "gate.toml")
    return open_drawing(gate, Sources(gate), gate.contract.drawings["a"])


def test_a_workbook_picture_is_its_stored_pixels(folder):
    placed, plain = sheet(folder, "book:Sheet#1"), sheet(folder, "scan #a.png")
    assert placed.grey.shape == (40, 60)
    assert np.array_equal(placed.grey, plain.grey)
    assert placed.content_hash == plain.content_hash


def test_two_pages_of_a_pdf_are_two_drawings(folder):
    first, second = (sheet(folder, f"set.pdf#{page}", f"dpi = 144\n{BOX}") for page in (1, 2))
    assert (first.grey[12, 60] < 180, second.grey[12, 60] < 180) == (True, False)
    assert first.content_hash != second.content_hash


def test_a_dxf_is_framed_on_its_roles_in_the_models_coordinates(folder):
    found = sheet(
        folder, "plan", 'origin = [785000, 0]\nscale = 2\nmm_per_px = 20\nroles.roof.layer = "roof"'
    )
    assert bounds(found.cad.roles["roof"]) == (-4000, 6000, 4000, 6000)
    assert found.cad.pixel((-4000, 6000)) == (100, 100)
    assert found.grey.shape == (201, 601)
    assert np.flatnonzero(found.grey[100] == 0).tolist() == list(range(100, 501))
    assert np.flatnonzero(found.grey[200] == 0).tolist() == [100, 500]


@pytest.mark.parametrize(
    ("image", "terms", "cause"),
    [
        ("absent.png", BOX, "cannot read"),
        ("book:Sheet", BOX, "which of the sheet's pictures"),
        ("book:Sheet#2", BOX, "no picture 2"),
        ("bok:Sheet#1", BOX, 'Did you mean "book"'),
        ("plan.dxf", 'roles.a.layer = "roof"', "needs its unit"),
        ("plan", 'unit = "mm"\nroles.a.layer = "roof"', "mm here, but m under"),
        ("plan", 'roles.a.layer = "rof"', 'Did you mean "ROOF"'),
        ("plan", 'roles.a.layer = "grid"', "raise mm_per_px"),
    ],
)
def test_a_drawing_that_cannot_be_opened_says_why(folder, image, terms, cause):
    with pytest.raises(GateError, match=cause):
        sheet(folder, image, terms)


def test_a_dxf_cannot_be_its_own_drawing(folder):
    with drafted(folder / "plan.dxf") as (_, model):
        for layer, points in SIDES.items():
            model.add_lwpolyline(points, dxfattribs={"layer": layer})
    gate, roles = folder / "gate.toml", "\n".join(f'roles.{name}.layer = "{name}"' for name in SIDES)
    gate.write_text(contract("plan", roles), encoding="utf-8")
    edit(gate, 'geometry.python = "model.py:build"', 'geometry.dxf = "plan"\nmutation.skip = "Drawn in CAD"')
    assert blocking_codes(check(gate)) == {"SOURCE_VECTOR_TRACE_REUSED_FOR_RESIDUAL"}


def test_a_model_is_checked_against_a_dxf_with_no_anchors(folder):
    parts = {name: [[(x * 1000, y * 1000) for x, y in points]] for name, points in SIDES.items()}
    (folder / "model.py").write_text(f"def build(parameters):\n    return {parts}\n", encoding="utf-8")
    roles = "\n".join(f'roles.{name}.layer = "{name}"' for name in SIDES)
    gate = folder / "gate.toml"
    gate.write_text(contract("plan", f"origin = [785000, 0]\n{roles}"), encoding="utf-8")
    assert blocking_codes(check(gate)) == set()
    edit(folder / "model.py", "[(-2000, 3000), (2000, 3000)]", "[(-2000, 3100), (2000, 3100)]")
    findings = check(gate).findings
    assert {finding.parts for finding in findings if finding.blocking} == {("roof",)}
