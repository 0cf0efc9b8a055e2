import re
import struct
import zipfile
from io import BytesIO

import openpyxl
import pytest
import xlwt
from openpyxl.drawing.image import Image as SheetImage
from openpyxl.styles import Font
from PIL import Image

from sectiongate.errors import GateError
from sectiongate.sources.inventory import inspect_file
from sectiongate.sources.workbook import open_workbook
from sectiongate.sources.workbook.compiled import name_target
from tests.sources.books import book_of, codes_of, inputs_of, rewrite, value_of, with_sheet_data
from tests.sturdiness import specimens


def illustrated(path, value=1.1 * 3, formula="=A1*2", grey=0):
    book, png = book_of([[value, formula, "text"]]), BytesIO()
    Image.new("L", (4, 4), grey).save(png, "png")
    book["S"].add_image(SheetImage(png), "D2")
    book.save(path)
    return path


def old_book(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    percent = xlwt.easyxf(num_format_str="0.0%")
    for column, (value, style) in enumerate(
        [(0.025, percent), (3, xlwt.Style.default_style), (0.5, percent)]
    ):
        sheet.write(0, column, value, style)
    sheet.write(1, 0, xlwt.Formula("A1"))
    sheet.write_merge(2, 2, 0, 1, "폭")
    sheet.row(1).hidden = sheet.col(2).hidden = True
    book.add_sheet("Other").visibility = 1
    book.save(path)
    return path


def test_an_empty_row_element_keeps_later_addresses_right(tmp_path):
    rows = "<row><c><v>1</v></c></row><row/><row><c><v>3</v></c></row>"
    assert open_workbook(with_sheet_data(tmp_path / "a.xlsx", rows)).sheets[0].rows == [[1], [""], [3]]


def test_the_hash_survives_saving_again_and_restyling(tmp_path):
    book = openpyxl.load_workbook(illustrated(tmp_path / "a.xlsx"))
    book["S"]["A1"].font = book["S"]["H9"].font = Font(bold=True)
    book.properties.title = "Saved again"
    book.save(tmp_path / "b.xlsx")
    assert open_workbook(tmp_path / "a.xlsx").content_hash == open_workbook(tmp_path / "b.xlsx").content_hash


def test_the_hash_survives_another_program_saving_it(example):
    before = open_workbook(example / "section.xlsx").content_hash
    openpyxl.load_workbook(example / "section.xlsx").save(example / "section.xlsx")
    assert open_workbook(example / "section.xlsx").content_hash == before


def test_the_hash_changes_with_any_value_formula_or_picture(tmp_path):
    changes = [
        {},
        {"value": 3.3000001},
        {"value": "3.3"},
        {"value": True},
        {"value": 1},
        {"formula": "=A1+A1"},
        {"grey": 1},
    ]
    hashes = {open_workbook(illustrated(tmp_path / "a.xlsx", **change)).content_hash for change in changes}
    assert len(hashes) == len(changes)


def test_the_hash_of_a_csv_file_ignores_line_ends(tmp_path):
    hashes = set()
    for content in (b'a,1\n"b\nc",2\n', b'\xef\xbb\xbfa,1\r\n"b\r\nc",2'):
        (tmp_path / "t.csv").write_bytes(content)
        hashes.add(open_workbook(tmp_path / "t.csv").content_hash)
    assert len(hashes) == 1


def test_an_xls_file_has_formats_formulas_and_hidden_parts(tmp_path):
    first, other = inspect_file(old_book(tmp_path / "book.xls")).sheets
    assert (first.formulas, first.hidden_rows, first.hidden_columns, first.merged) == (
        1,
        ("2:2",),
        ("C:C",),
        ("A3:B3",),
    )
    assert other.state == "hidden"
    values = [
        value_of(tmp_path, None, f'cell = "book:S!{cell}", unit = "%"', sources='book = "book.xls"')
        for cell in ("A1", "B1", "C1")
    ]
    assert values == [0.025, 0.03, 0.5]
    parameter = 'p = { cell = "book:S!A1", unit = "%", confirm = { cell = "book:S!A2", unit = "%" } }'
    assert codes_of(inputs_of(tmp_path, None, parameter, sources='book = "book.xls"')) == [
        "SELF_CONFIRMATION"
    ]


def test_an_xls_file_has_comments_and_text_boxes(tmp_path):
    def record(kind, body):
        return struct.pack("<2H", kind, len(body)) + body

    def shape(number, *pieces):
        length = sum(map(len, pieces))
        text = b"".join(record(0x3C, b"\1" + piece.encode("utf-16-le")) for piece in pieces)
        header = record(0x1B6, struct.pack("<10x2H4x", length, 16))
        return (
            record(0x5D, struct.pack("<4H18x", 0x15, 18, 0x19, number))
            + header
            + text
            + record(0x3C, bytes(16))
        )

    book = xlwt.Workbook()
    book.add_sheet("S").write(0, 0, 1)
    drawn = shape(1, "간격 ", "6 m") + shape(2, "Issue B") + record(0x1C, struct.pack("<4H4x", 3, 2, 0, 1))
    stream = book.get_biff_data()
    xlwt.CompoundDoc.XlsDoc().save(str(tmp_path / "a.xls"), stream[:-4] + drawn + stream[-4:])
    notes = open_workbook(tmp_path / "a.xls").notes()
    assert notes[:2] == [("간격 6 m", "comment", "S!C4"), ("Issue B", "text box", "S")]


def test_an_xlsb_file_has_formats_and_comments(tmp_path):
    (path := tmp_path / "book.xlsb").write_bytes(specimens.xlsb())
    assert open_workbook(path).notes()[0] == ("폭 6 m", "comment", "S!A2")
    assert value_of(tmp_path, None, 'cell = "book:C3", unit = "%"', sources='book = "book.xlsb"') == 0.025


def test_a_compiled_name_is_spelt_out_only_if_it_is_fixed():
    assert name_target(struct.pack("<B3H", 0x3A, 1, 3, 2), "H", ["A", "B's"]) == "'B''s'!$C$4"
    assert name_target(struct.pack("<BH2I2H", 0x3B, 0, 0, 5, 0, 1), "I", ["A"]) == "'A'!$A$1:$B$6"
    assert "formula" in name_target(struct.pack("<B3H", 0x3A, 0, 3, 0xC002), "H", ["A"])


def test_a_workbook_under_the_wrong_extension_still_opens(tmp_path):
    assert open_workbook(illustrated(tmp_path / "a.xlsx").rename(tmp_path / "a.xls")).format == "xlsx"
    assert open_workbook(old_book(tmp_path / "b.xlsx")).format == "xls"


def zipped(name):
    with zipfile.ZipFile(buffer := BytesIO(), "w") as archive:
        archive.writestr(name, "")
    return buffer.getvalue()


def utf_16(name):
    return name.encode("utf-16-le").ljust(64, b"\0") + struct.pack("<H", 2 * len(name) + 2)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("a.xlsx", lambda xlsx, xls: b"", "empty"),
        ("a.xlsx", lambda xlsx, xls: xlsx[:-100], "cut short"),
        ("a.xls", lambda xlsx, xls: xls[:1500], "cut short"),
        ("a.xlsx", lambda xlsx, xls: xls.replace(utf_16("Workbook"), utf_16("EncryptedPackage")), "password"),
        ("a.xls", lambda xlsx, xls: xls.replace(b"\xe1\0\2\0", b"\x2f\0\2\0", 1), "password"),
        ("a.xls", lambda xlsx, xls: xls.replace(utf_16("Workbook"), utf_16("WordDocument")), "another kind"),
        ("a.xlsx", lambda xlsx, xls: zipped("word/document.xml"), "another kind"),
        ("a.xls", lambda xlsx, xls: b"<html><table>", "web page"),
        ("a.xlsx", lambda xlsx, xls: b"a,b\n1,2\n", "name it .csv"),
        ("~$a.xlsx", lambda xlsx, xls: b"\x07Checker", "lock file"),
        ("a.csv", lambda xlsx, xls: b"a,1\nb,2\0\0", "line 2 holds a null"),
        ("a.csv", lambda xlsx, xls: "폭,1".encode("cp949"), "encoding"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, change, cause):
    sound = illustrated(tmp_path / "x.xlsx").read_bytes(), old_book(tmp_path / "x.xls").read_bytes()
    (tmp_path / name).write_bytes(change(*sound))
    with pytest.raises(GateError, match=cause) as caught:
        inspect_file(tmp_path / name)
    assert name in caught.value.where


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize("stray", ["XFD1048576", "Z1000000"])
def test_a_far_away_stray_cell_is_refused(tmp_path, stray, declared):
    book = book_of([[1]] if stray.startswith("X") else [])
    book["S"][stray] = "x"
    book.save(tmp_path / "a.xlsx")
    if not declared:
        rewrite(
            tmp_path / "a.xlsx", "xl/worksheets/sheet1.xml", lambda xml: re.sub(b"<dimension.*?>", b"", xml)
        )
    with pytest.raises(GateError, match=r"a\.xlsx, S: .*limit.*stray"):
        inspect_file(tmp_path / "a.xlsx")


def test_far_away_formatting_is_harmless(tmp_path):
    book = book_of([[1]])
    book["S"]["XFD1048576"].font = Font(bold=True)
    assert value_of(tmp_path, book, 'cell = "book:A1", unit = "mm"') == 1


@pytest.mark.parametrize(
    ("cell", "lacks"),
    [('<c r="A1" t="str"><f>""</f><v></v></c>', False), ('<c r="A1"><f>1</f><v/></c>', True)],
)
def test_empty_text_is_a_formulas_result(tmp_path, cell, lacks):
    assert bool(open_workbook(with_sheet_data(tmp_path / "a.xlsx", f"<row>{cell}</row>")).unread()) == lacks


def test_one_rows_markup_is_what_the_whole_sheets_says_of_it(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(specimens.xlsx())
    whole = open_workbook(tmp_path / "a.xlsx").sheets[0].markup
    for row in range(10):
        part = open_workbook(tmp_path / "a.xlsx").sheets[0].markup_of_row(row)
        assert (part.formats.get((row, 2)), row in part.hidden_rows, part.hidden_columns) == (
            whole.formats.get((row, 2)),
            row in whole.hidden_rows,
            whole.hidden_columns,
        )


def test_a_part_whose_checksum_and_size_were_wiped_is_not_taken_for_empty(tmp_path):
    content = specimens.xlsb()
    at = content.rindex(b"xl/comments.bin") - 30
    (tmp_path / "a.xlsb").write_bytes(content[:at] + bytes(8) + content[at + 8 :])
    with pytest.raises(GateError, match="not whole"):
        open_workbook(tmp_path / "a.xlsb")
