import json

import openpyxl
import pytest
from ezdxf.math import Vec2
from openpyxl.comments import Comment

from sectiongate.sources.search import find
from tests.sources.dxf.drafting import drafted
from tests.sturdiness import specimens
from tests.support import run, write_book


@pytest.fixture
def book(tmp_path):
    cells = {"A1": "Spacing (cm)", "B1": 600, "A2": "Width (mm)", "B2": 600, "B3": True, "B4": 1, "B5": -800}
    path = write_book(tmp_path / "a.xlsx", {"Main": cells, "Old": {"C7": 6000, "C8": 16000}})
    workbook = openpyxl.load_workbook(path)
    workbook["Old"].sheet_state = "veryHidden"
    workbook["Main"]["D1"].comment = Comment("was 6,0 m", "Checker")
    workbook["Main"].row_dimensions[5].hidden = workbook["Main"].column_dimensions["A"].hidden = True
    workbook.save(path)
    return path


def places(text, *paths):
    return [hit.where for hit in find(text, paths).hits]


def test_a_length_is_found_in_any_unit_and_on_any_sheet(book):
    assert [(hit.where, hit.kind, hit.label, hit.state) for hit in find("6.0 m", [book]).hits] == [
        ("Main!B1", "cell", "Spacing [cm]", ""),
        ("Old!C7", "cell", "", "veryHidden sheet"),
        ("Main!D1", "comment", "", ""),
    ]


def test_a_hit_in_a_hidden_row_or_column_says_so(book):
    assert [find(text, [book]).hits[0].state for text in ("-800", "width")] == ["hidden row", "hidden column"]


def test_true_is_not_one(book):
    assert places("1", book) == ["Main!B4"]
    assert places("true", book) == ["Main!B3"]


def test_a_csv_table_is_searched_like_a_sheet(tmp_path):
    (tmp_path / "t.csv").write_text("Type;Spacing\nB-2;1,5\nB-20;11,5\n", encoding="utf-8")
    assert places("1500 mm", tmp_path / "t.csv") == ["t!B2"]
    assert places("b-2", tmp_path / "t.csv") == ["t!A2"]


def test_a_dimension_is_found_by_what_it_shows_and_by_what_it_measures(tmp_path):
    with drafted(tmp_path / "a.dxf") as (_, model):
        model.add_linear_dim((0, 9), (0, 0), (5900, 0), text="6000").render()
    assert [hit.kind for hit in find("6 m", [tmp_path / "a.dxf"]).hits] == ["dimension override"]
    assert [hit.text for hit in find("5.9 m", [tmp_path / "a.dxf"]).hits] == ['5900 (shown as "6000")']


def test_the_stored_text_of_a_pdf_is_searched(tmp_path):
    (tmp_path / "a.pdf").write_bytes(
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 99]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<<>>stream\nBT /F 9 Tf 9 50 Td (Install every) Tj 0 -20 Td (6.0 m) Tj ET\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>"
    )
    assert places("6000 mm", tmp_path / "a.pdf") == places("every 6.0 m", tmp_path / "a.pdf") == ["page 1"]


def test_no_hit_exits_1_and_says_where_it_looked(book):
    result = run("find", "shotcrete", book, "--json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["hits"], answer["unread"]) == (1, [], [])
    assert "Main, Old (veryHidden)" in answer["searched"][0]["what"]
    assert "Old (veryHidden)" in run("find", "shotcrete", book).stdout


def test_a_negative_number_is_not_an_option(book):
    result = run("find", "-0.8 m", book)
    assert result.exit_code == 0
    assert "Main!B5" in result.stdout


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("plan.dwg", b"AC1032\0", "DWG"),
        ("cut.xlsx", b"PK\3\4", "cut short"),
        ("empty.dxf", b"", "empty"),
        ("wrong.pdf", b"text", "not a PDF"),
        ("absent.png", None, "cannot read"),
    ],
)
def test_a_file_that_cannot_be_read_never_looks_like_no_hit(book, name, content, cause):
    bad = book.with_name(name)
    if content is not None:
        bad.write_bytes(content)
    missed = run("find", "shotcrete", book, bad)
    assert missed.exit_code == 2
    assert name in missed.stderr
    assert cause in missed.stderr
    hit = run("find", "spacing", bad, book, "--json")
    assert hit.exit_code == 0
    assert cause in json.loads(hit.stdout)["unread"][0]["what"]


def test_pictures_are_listed_as_unread(corpus):
    picture = corpus / "drawings" / "rail_60e1_scan.jpg"
    found = find("60E1", [corpus / "workbooks" / "poi_WithDrawing.xlsx", picture])
    assert sum("picture" in entry.what for entry in found.unread) == 6
    assert run("find", "60E1", picture).exit_code == 2


def test_every_phrase_of_the_real_workbooks_is_found(corpus):
    entries = json.loads((corpus / "expected.json").read_text(encoding="utf-8"))
    phrases = [
        (corpus / entry["file"], phrase)
        for entry in entries
        for phrase in entry["phrases"]
        if entry["format"] != "dxf"
    ]
    assert phrases
    for path, phrase in phrases:
        assert phrase["kind"] in {hit.kind for hit in find(phrase["text"], [path]).hits}, (path, phrase)


def test_a_file_cannot_send_commands_to_the_terminal(tmp_path):
    (tmp_path / "t.csv").write_text("note\nbolt \x1b]title\x07\n", encoding="utf-8")
    assert "bolt ]title" in run("find", "bolt", tmp_path / "t.csv").stdout


def test_a_workbook_with_error_cells_is_searched(tmp_path):
    path = write_book(tmp_path / "a.xlsx", {"S": {"A1": "#DIV/0!", "B1": 6000}})
    assert (places("6 m", path), places("#div/0!", path)) == (["S!B1"], ["S!A1"])


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("install every 6000 mm", ["S!B1:E1"]),
        ("6.0 m centres", ["S!D1:F1"]),
        ("behind the lining", ["S!A3:A4"]),
        ("install every 7 m", []),
        ("12.35", ["S!A6"]),
        ("12.34", []),
        ("12", []),
        ("K1+200", ["S!B6"]),
        ("20", ["S!C6"]),
    ],
)
def test_what_a_sheet_shows_is_found_although_no_cell_holds_it(tmp_path, text, found):
    cells = {"A1": "Note 1", "B1": "Install every", "D1": 6, "E1": "m", "F1": "centres"}
    cells |= {"A3": "Grout behind", "B3": 5, "A4": "the lining", "A6": 12.3456, "B6": 1200, "C6": "16,20,25"}
    assert places(text, write_book(tmp_path / "a.xlsx", {"S": cells})) == found


@pytest.mark.parametrize("angle", [0, 90, 217])
@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("bolts every 6000 mm", ["install rock bolts every 6.0 m"]),
        ("옹벽단면", ["옹 벽 단 면"]),
        ("rock bolts", ["install rock bolts"]),
        ("bolts mesh", []),
        ("6.0 m drain", []),
    ],
)
def test_a_phrase_runs_on_into_neighbouring_texts(tmp_path, angle, text, found):
    pieces = {
        "6.0 m": (7, -2),
        "mesh": (90, 0),
        "install rock bolts": (0, 0),
        "every": (2, -2.1),
        "drain": (0, -30),
    }
    pieces |= {letter: (3 * position, 50) for position, letter in enumerate("옹벽단면")}
    with drafted(tmp_path / "a.dxf") as (_, model):
        for words, at in pieces.items():
            model.add_text(words, height=1, rotation=angle).set_placement(Vec2(at).rotate_deg(angle))
    assert [hit.text for hit in find(text, [tmp_path / "a.dxf"]).hits] == found


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("B-2", "input list or hint"),
        ("class", "input list or hint"),
        ("west", "page header"),
        ("settle", "chart"),
    ],
)
def test_text_outside_the_cells_is_found(tmp_path, text, kind):
    (tmp_path / "a.xlsx").write_bytes(specimens.xlsx())
    assert [hit.kind for hit in find(text, [tmp_path / "a.xlsx"]).hits] == [kind]
