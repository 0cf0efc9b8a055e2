import re
import shutil
import struct
import zipfile
from contextlib import suppress
from io import BytesIO

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.drawing.image import Image as SheetImage
from openpyxl.styles import Font
from PIL import Image

from sectiongate.errors import GateError
from sectiongate.sources import workbook
from sectiongate.sources.inventory import inspect_file
from sectiongate.sources.workbook import open_workbook
from sectiongate.sources.workbook.compiled import name_target
from tests.sources.books import book_of, codes_of, inputs_of, rewrite, value_of, with_sheet_data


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


def test_an_xlsb_file_has_formats_comments_and_hidden_rows(corpus, tmp_path):
    def record(kind, body):
        return (
            (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7]))
            + bytes([len(body)])
            + body
        )

    path = shutil.copyfile(corpus / "workbooks/calamine_any_sheets.xlsb", tmp_path / "book.xlsb")
    styles = record(47, bytes(16)) + record(617, bytes(4)) + record(47, struct.pack("<2H12x", 0, 10))
    row = record(0, struct.pack("<2IH3B4x", 1, 0, 300, 0, 0x10, 0)) + record(
        5, struct.pack("<2Id", 2, 0, 0.025)
    )
    sheet = (
        record(148, struct.pack("<4I", 1, 1, 2, 2))
        + record(145, b"")
        + row
        + record(146, b"")
        + record(130, b"")
    )
    comment = record(635, struct.pack("<5I16x", 0, 1, 1, 2, 2)) + record(
        637, b"\0\2\0\0\0" + "폭!".encode("utf-16-le")
    )
    link = b'<Relationship Id="c" Type="x/comments" Target="../comments1.bin"/></Relationships>'
    rewrite(
        path,
        "xl/styles.bin",
        lambda _: record(615, bytes(4)) + styles.replace(record(617, bytes(4)), record(617, b"\1\0\0\0")),
    )
    rewrite(path, "xl/worksheets/sheet1.bin", lambda _: sheet)
    rewrite(path, "xl/comments1.bin", lambda _: comment)
    rewrite(path, "xl/worksheets/_rels/sheet1.bin.rels", lambda xml: xml.replace(b"</Relationships>", link))
    inventory = inspect_file(path)
    assert (inventory.sheets[0].hidden_rows, inventory.comments[0].where, inventory.comments[0].text) == (
        ("2:2",),
        "Visible!C2",
        "폭!",
    )
    assert (
        value_of(tmp_path, None, 'cell = "book:Visible!C2", unit = "%"', sources='book = "book.xlsb"')
        == 0.025
    )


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


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(GateError, match="unpacked"):
        open_workbook(illustrated(tmp_path / "a.xlsx"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@given(st.sampled_from(["worksheets/sheet1", "workbook", "styles", "drawings/drawing1"]), st.data())
def test_a_damaged_part_is_read_or_refused(folder, part, data):
    def damage(content):
        at = data.draw(st.integers(0, len(content) - 1))
        return (
            content[:at]
            + data.draw(st.sampled_from([b"-9", b"99", b"<>", b'""', b"\xff\0"]))
            + content[at + 1 :]
        )

    rewrite(illustrated(folder / "a.xlsx"), f"xl/{part}.xml", damage)
    with suppress(GateError):
        assert len(inspect_file(folder / "a.xlsx").sheets) == 1
