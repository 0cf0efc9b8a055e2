import json
import tomllib

import ezdxf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.errors import GateError
from sectiongate.gate.check import check
from sectiongate.gate.drafting.document import Draft
from sectiongate.gate.project import open_project
from tests.gate.test_discover import drafted, table
from tests.support import blocking_codes, edit, run, write_book


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def values(folder):
    frames = open_project(folder / "gate.toml").inputs.frames
    return {frame.name: {name: value.value for name, value in frame.values.items()} for frame in frames}


def test_a_python_model_gets_the_cells_that_it_asks_for(example, folder):
    files = [example / name for name in ("section.xlsx", "model.py", "drawing.png")]
    assert run("init", *files).exit_code == 0
    assert values(folder) == {
        "main": {
            "radius": 5850,
            "centre_level": 1750,
            "floor_level": -800,
            "trough_width": 8520,
            "trough_depth": 650,
        }
    }
    contract, text = drafted(folder), (folder / "gate.toml").read_text(encoding="utf-8")
    assert contract["geometry"] == {"python": "example/model.py:build"}
    assert len(contract["parts"]) == 6
    assert '# width = "trough_width"  # the model has 8520 mm' in text
    assert '# image = "example/drawing.png"' in text
    assert "CONTRACT_IS_DRAFT" in blocking_codes(check(folder / "gate.toml"))


def test_a_contract_is_never_overwritten(example, folder):
    before = (example / "gate.toml").read_bytes()
    result = run("init", example / "section.xlsx", "--to", example)
    assert (result.exit_code, "never overwritten" in result.output) == (2, True)
    assert (example / "gate.toml").read_bytes() == before
    draft = Draft(folder, "Scope")
    draft.set(("geometry",), "host", "dynamo")
    (folder / "gate.toml").write_bytes(b"written meanwhile")
    with pytest.raises(GateError, match="exists"):
        draft.save()
    assert (folder / "gate.toml").read_bytes() == b"written meanwhile"


def test_like_sheets_become_frames(folder):
    def section(radius):
        return table(("반경 (m)", radius), ("Lining", 300, "mm"), ("Lining", 50, "mm"))

    write_book(folder / "b.xlsx", {"Read me": {"A1": "Notes"}, "T_sec_1": section(5), "T_sec_12": section(6)})
    assert run("init", "b.xlsx").exit_code == 0
    assert drafted(folder)["frames"] == {"sheets": "book:T_sec_*"}
    assert values(folder)["T_sec_12"] == {"반경": 6000, "lining_b2": 300, "lining_b3": 50}


def test_rows_of_a_csv_file_become_frames(folder):
    (folder / "b.csv").write_text("Name;Span (m);Wall [mm]\nA;4,5;300\nB;5;350\n", encoding="utf-8")
    (folder / "m.py").write_text(
        'def make(p): return {"a": [[[0, 0], [p["span"], p["wall"]]]]}', encoding="utf-8"
    )
    assert run("init", "b.csv", "--geometry", "m.py:make").exit_code == 0
    assert values(folder) == {"A": {"span": 4500, "wall": 300}, "B": {"span": 5000, "wall": 350}}


@pytest.mark.parametrize(
    ("body", "said"), [('p["width"]', "Bind width under"), ("1 / 0", "ZeroDivisionError")]
)
def test_a_model_that_cannot_run_yet_still_gets_a_contract(folder, body, said):
    write_book(folder / "b.xlsx", {"S": table(("Left width", 900, "mm"), ("Right width", 950, "mm"))})
    (folder / "m.py").write_text(f"def build(p): return {body}", encoding="utf-8")
    result = run("init", "b.xlsx", "m.py")
    assert (result.exit_code, said in result.output) == (0, True)
    assert "width" not in values(folder)["main"]


def test_a_snapshot_gives_its_frames_and_parts(folder):
    write_book(folder / "b.xlsx", {"North": table(("Span", 4, "m")), "South": table(("Span", 5, "m"))})
    parts = {"North": {"slab": [[[0, 0], [4, 0]]]}, "South": {"slab": [[[0, 0], [5, 0]]]}}
    snapshot = {"schema": 1, "units": "m", "frames": {name: {"parts": p} for name, p in parts.items()}}
    (folder / "s.json").write_text(json.dumps(snapshot), encoding="utf-8")
    assert run("init", "b.xlsx", "s.json").exit_code == 0
    edit(folder / "gate.toml", '# width = "span"', 'width = "span"')
    edit(folder / "gate.toml", "draft = true", "")
    assert check(folder / "gate.toml").technical_pass


def test_a_dxf_is_notes_unless_it_is_named_as_the_geometry(folder):
    drawing = ezdxf.new(units=6)
    drawing.modelspace().add_circle((0, 0), 5.5, dxfattribs={"layer": "Outer face"})
    for name in ("notes.dxf", "model.dxf"):
        drawing.saveas(folder / name)
    assert run("init", "notes.dxf", "model.dxf", "--geometry", "model.dxf").exit_code == 0
    contract = drafted(folder)
    assert contract["sources"] == {"plan": {"path": "notes.dxf", "unit": "m"}}
    assert (contract["geometry"], list(contract["parts"])) == (
        {"dxf": "model.dxf", "unit": "m"},
        ["Outer face"],
    )
    assert "the model has 5500 mm" in (folder / "gate.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("files", "message"),
    [(["a.docx"], "not known"), (["gone.png"], "cannot read"), (["a.py", "b.py"], "more than one model")],
)
def test_wrong_files_are_explained(folder, files, message):
    for name in ("a.py", "b.py"):
        (folder / name).touch()
    result = run("init", *files)
    assert (result.exit_code, message in result.output) == (2, True)
    assert not (folder / "gate.toml").exists()


@pytest.mark.parametrize(
    "name", ["real_pile_foundation_kr.xlsx", "real_road_cross_section_survey.xlsx", "calamine_picture.xls"]
)
def test_real_workbooks_give_contracts_that_load(corpus, folder, name):
    assert run("init", corpus / "workbooks" / name).exit_code == 0
    assert open_project(folder / "gate.toml").gate.contract.draft


@given(st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from('\n\r"\\#[]=\x1b\x7f')))
def test_text_from_files_stays_text(tmp_path_factory, text):
    draft = Draft(tmp_path_factory.getbasetemp() / "unwritten.toml", "Scope")
    text += '\nunchecked = "yes"'
    draft.set(part := ("parts", text), text, {"cell": text}, text)
    draft.set(part, "offered", [text], text, offered=True)
    draft.note(part, text)
    draft.offer(offered := ("drawings", text))
    draft.note(offered, text)
    read = tomllib.loads(draft.text())
    assert read == {"schema": 1, "scope": "Scope", "draft": True, "parts": {text: {text: {"cell": text}}}}
