import json

from openpyxl.worksheet.table import Table
from PIL import Image

from tests.sources.books import book_of
from tests.support import run


def test_inspect_shows_what_is_hidden(tmp_path):
    book = book_of({"Open": [["a", "b"], [1, "=A2"]], "Supports": [[1]]})
    book["Supports"].sheet_state = "veryHidden"
    book["Open"].row_dimensions[2].hidden = book["Open"].column_dimensions["B"].hidden = True
    book["Open"].add_table(Table(displayName="Sizes", ref="A1:B2"))
    book.save(tmp_path / "a.xlsx")
    inventory = json.loads(run("inspect", tmp_path / "a.xlsx", "--json").stdout)
    assert [(sheet["name"], sheet["state"]) for sheet in inventory["sheets"]] == [
        ("Open", "visible"),
        ("Supports", "veryHidden"),
    ]
    assert inventory["pictures"] == []
    shown = run("inspect", tmp_path / "a.xlsx").stdout
    for words in (
        "Supports: VERY HIDDEN",
        "hidden rows 2:2",
        "hidden columns B:B",
        "Sizes = Open!A1:B2",
        "no stored result in B2",
    ):
        assert words in shown


def test_inspect_reads_drawings_and_dxf_files(corpus, tmp_path):
    Image.new("1", (30, 20), 1).save(
        tmp_path / "a.tif", save_all=True, append_images=[Image.new("1", (5, 6), 1)]
    )
    assert "#1: 30 x 20 px\n  #2: 5 x 6 px" in run("inspect", tmp_path / "a.tif").stdout
    assert "px at 200 dpi" in run("inspect", corpus / "drawings/indot_road_typical_sections.pdf").stdout
    assert "(typed over), measures" in run("inspect", corpus / "dxf/dxfjs_issue42.dxf").stdout


def test_inspect_of_a_missing_file_could_not_run(tmp_path):
    result = run("inspect", tmp_path / "gone.xlsx")
    assert result.exit_code == 2 and "gone.xlsx" in result.stderr


def test_extract_writes_every_picture_and_overwrites_nothing(corpus, tmp_path):
    arguments = ("extract", corpus / "workbooks/poi_WithDrawing.xlsx", "--out", tmp_path)
    assert run(*arguments).exit_code == run(*arguments).exit_code == 0
    files = sorted(tmp_path.iterdir())
    assert [file.stem for file in files] == [f"Sheet1-{number}" for number in range(1, 6)]
    assert sorted(file.suffix for file in files) == [".emf", ".emf", ".jpeg", ".png", ".wmf"]
    files[0].write_bytes(b"marked up")
    assert run(*arguments).exit_code == 2
    assert files[0].read_bytes() == b"marked up"


def test_extract_says_when_there_is_nothing(tmp_path):
    book_of([[1]]).save(tmp_path / "a.xlsx")
    result = run("extract", tmp_path / "a.xlsx")
    assert (result.exit_code, "no pictures" in result.stdout) == (1, True)
