import pytest

from sectiongate.errors import GateError
from sectiongate.gate.check import check
from tests.sources.dxf.drafting import drafted
from tests.support import edit, write_book

CONTRACT = """
schema = 1
scope = "Test"
sources.book = "book.xlsx"
frames.sheets = "book:S*"
geometry = { dxf = 'cad\\{frame}.dxf', unit = "m" }
mutation.skip = "Drawn in CAD"
parameters.r = { cell = "book:{frame}!A1", unit = "mm" }
parts.crown.radius = "r"
"""


def export(path, radius_m, extra=lambda model: None):
    with drafted(path, "R12") as (_, model):
        model.add_arc((785_000, 0), radius_m, 0, 180, dxfattribs={"layer": "CROWN"})
        model.add_text("a note is no part", dxfattribs={"layer": "NOTES"})
        extra(model)


@pytest.fixture
def folder(tmp_path):
    write_book(tmp_path / "book.xlsx", {"S1": {"A1": 5850}, "S2": {"A1": 6000}})
    (tmp_path / "gate.toml").write_text(CONTRACT, encoding="utf-8")
    (tmp_path / "cad").mkdir()
    export(tmp_path / "cad" / "S1.dxf", 5.85)
    export(tmp_path / "cad" / "S2.dxf", 6)
    return tmp_path


def blocking(folder):
    return [finding for finding in check(folder / "gate.toml").findings if finding.blocking]


def test_each_frame_is_measured_in_its_own_file(folder):
    assert blocking(folder) == []
    export(folder / "cad" / "S2.dxf", 6.002)
    (finding,) = blocking(folder)
    assert (finding.parts, [place.frame for place in finding.places]) == (("crown",), ["S2"])


def test_a_layer_that_the_contract_ignores_blocks(folder):
    export(folder / "cad" / "S1.dxf", 5.85, lambda model: model.add_circle((0, 0), 1, {"layer": "DRAIN"}))
    assert [finding.parts for finding in blocking(folder)] == [("DRAIN",)]


def test_a_layer_that_cannot_be_read_whole_blocks(folder):
    export(folder / "cad" / "S1.dxf", 5.85, lambda model: model.add_polymesh((2, 2), {"layer": "CROWN"}))
    assert any("POLYLINE" in finding.message for finding in blocking(folder))


def test_a_number_that_recovery_would_guess_is_refused(folder):
    export(folder / "cad" / "S2.dxf", 6.125)
    edit(folder / "cad" / "S2.dxf", "\n6.125\n", "\n6,125\n")
    with pytest.raises(GateError, match=r'S2\.dxf.*"6,125"'):
        blocking(folder)


def test_a_frame_without_a_file_is_refused(folder):
    (folder / "cad" / "S2.dxf").unlink()
    with pytest.raises(GateError, match=r"S2\.dxf: cannot read"):
        blocking(folder)
