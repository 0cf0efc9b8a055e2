"""Every workbook fact in the corpus's expected.json, which was taken from the files' raw parts."""

import datetime
import json
import re
from collections import Counter
from functools import cache

import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904, to_excel
from python_calamine import CellError

from sectiongate.contract.addresses import parse_cell
from sectiongate.sources.inventory import workbook_inventory
from sectiongate.sources.workbook import open_workbook
from sectiongate.sources.workbook.cells import show
from tests.support import SHARED

LISTING = SHARED / "corpus" / "expected.json"
ENTRIES = json.loads(LISTING.read_text(encoding="utf-8")) if LISTING.exists() else []
# These count ways of storing a cell, and show in the values and phrases that come out.
STORAGE_FACTS = {
    "phonetic_cells",
    "date1904",
    "strict_ooxml",
    "inline_strings",
    "rich_text_cells",
    "threaded_comments",
    "shared_formula_cells",
}

each_workbook = pytest.mark.parametrize(
    "entry",
    [
        pytest.param(entry, id=entry["file"][10:])
        for entry in ENTRIES
        if entry["file"].startswith("workbooks/")
    ],
)
opened = cache(open_workbook)


@each_workbook
def test_sheets_pictures_and_facts(corpus, entry):
    inventory = workbook_inventory(opened(corpus / entry["file"]))
    sheets, floating = (
        inventory.sheets,
        [picture for picture in inventory.pictures if picture.placement == "floating"],
    )
    assert [{"name": sheet.name, "state": sheet.state} for sheet in sheets] == entry["sheets"]
    assert inventory.stored_images == entry["pictures"]
    runs = [map(int, run.split(":")) for sheet in sheets for run in sheet.hidden_rows]
    facts = Counter(
        in_cell_pictures=sum(picture.placement == "in-cell" for picture in inventory.pictures),
        placed_pictures=len(floating),
        grouped_pictures=sum(picture.grouped for picture in floating),
        cropped_pictures=sum(picture.cropped for picture in floating),
        rotated_pictures=sum(picture.rotated for picture in floating),
        shapes_with_text=len(inventory.text_boxes),
        comments=len(inventory.comments),
        defined_names=len(inventory.defined_names),
        hidden_rows=sum(last - first + 1 for first, last in runs),
        hidden_column_ranges=sum(len(sheet.hidden_columns) for sheet in sheets),
        merged_ranges=sum(len(sheet.merged) for sheet in sheets),
        error_cells=sum(len(sheet.errors) for sheet in sheets),
        formulas=sum(sheet.formulas for sheet in sheets),
        formulas_without_cached_value=sum(len(sheet.uncalculated) for sheet in sheets),
    )
    if entry["format"] != "xls":  # no facts were collected for it
        assert +facts == {fact: count for fact, count in entry["facts"].items() if fact not in STORAGE_FACTS}


@each_workbook
def test_values_and_phrases(corpus, entry):
    book = opened(corpus / entry["file"])
    for expected in entry["values"]:
        name, _, cell = expected["where"].rpartition("!")
        value = book.sheet(name).value(parse_cell(cell))
        if isinstance(value, datetime.date | datetime.timedelta):
            value = pytest.approx(to_excel(value, CALENDAR_MAC_1904))
        assert (value.value if isinstance(value, CellError) else None if value == "" else value) == expected[
            "value"
        ]
    cells = (phrase["where"].rpartition("!") for phrase in entry["phrases"] if phrase["kind"] == "cell")
    texts = book.notes() + [
        (show(book.sheet(name).value(parse_cell(cell))), "cell", f"{name}!{cell}") for name, _, cell in cells
    ]
    for phrase in entry["phrases"]:
        assert any(
            phrase["text"] in text and (kind, where) == (phrase["kind"], phrase["where"])
            for text, kind, where in texts
        )


def test_shared_formulas_read_as_openpyxl_translates_them(corpus):
    import openpyxl

    path = corpus / "workbooks/calamine_issue_565_multi_axis_shared.xlsx"
    cells = (cell for row in openpyxl.load_workbook(path).active for cell in row if cell.data_type == "f")
    assert opened(path).sheets[0].formulas == {parse_cell(cell.coordinate): cell.value[1:] for cell in cells}


def test_a_thread_replaces_the_notice_that_stands_in_for_it(corpus):
    notes = opened(corpus / "workbooks/poi_64759.xlsx").notes()
    assert ("testing", "comment", "File!C2") in notes


def test_pictures_of_an_xls_file_belong_to_their_sheets(corpus):
    book = opened(corpus / "workbooks/calamine_picture.xls")
    assert [(picture.sheet, picture.format) for picture in book.pictures()] == [
        ("Sheet1", "jpeg"),
        ("Sheet2", "png"),
    ]
    assert book.picture_bytes("sheet2", 1).endswith(b"IEND\xaeB`\x82")


def test_embedded_files_are_named_as_unread(corpus):
    unread = opened(corpus / "workbooks/poi_ExcelWithAttachments.xlsm").unread()
    assert sum(bool(re.match("the embedded file", line)) for line in unread) == 4
