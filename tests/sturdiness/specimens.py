"""Small, sound files that use every part of their format that the product reads."""

import struct
import zipfile
from io import BytesIO

import ezdxf
import xlsxwriter
import xlwt
from ezdxf.math import Vec2
from ezdxf.render.mleader import ConnectionSide
from PIL import Image
from xlwt.CompoundDoc import XlsDoc


def png():
    Image.linear_gradient("L").resize((8, 8)).save(file := BytesIO(), "png")
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(content):
    with zipfile.ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xlsx():
    with xlsxwriter.Workbook(file := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("S")
        sheet.add_table("A1:B3", {"name": "Sizes", "data": [["Width", 1200], ["Depth", 300]]})
        sheet.write("C2", 0.025, book.add_format({"num_format": "0.0%"}))
        sheet.write_formula("C3", "=SUM(Sizes[Column2])+Span", None, 2700)
        sheet.write_array_formula("D2:D3", "{=B2:B3*2}", None, 2400)
        sheet.write("D3", 600)
        sheet.write_formula("E2", "=1/0", None, "#DIV/0!")
        sheet.merge_range("A5:B5", "install every 6.0 m")
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column("D:D", options={"hidden": True})
        sheet.write_comment("A2", "inside the walls")
        sheet.insert_textbox("F1", "Issue B")
        sheet.insert_image("F5", "a.png", {"image_data": BytesIO(png())})
        sheet.embed_image("F9", "b.png", {"image_data": BytesIO(png())})
        sheet.data_validation("A7", {"validate": "list", "source": ["B-1", "B-2"], "input_message": "Class"})
        sheet.set_header("&CWest portal")
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=S!$B$2:$B$3"})
        chart.set_title({"name": "Settlement"})
        sheet.insert_chart("H1", chart)
        book.define_name("Span", "=S!$B$2")
        book.add_worksheet("Old").hide()
    return file.getvalue()


def _art(kind, body, version=0):
    return struct.pack("<2HI", version, kind, len(body)) + body


def _biff(kind, body):
    return struct.pack("<2H", kind, len(body)) + body


def xls_stream():
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    sheet.write(1, 0, "Width")
    sheet.write(1, 1, 1200)
    sheet.write(1, 2, 0.025, xlwt.easyxf(num_format_str="0.0%"))
    sheet.write(2, 1, xlwt.Formula("B2"))
    sheet.write_merge(4, 4, 0, 1, "install every 6.0 m")
    sheet.row(2).hidden = sheet.col(3).hidden = True
    stream = book.get_biff_data()
    picture = (
        _art(0xF004, b"", 0xF)
        + _art(0xF00A, bytes(8))
        + _art(0xF00B, struct.pack("<HI", 0x4104, 1), 0x13)
        + _art(0xF010, struct.pack("<9H", 0, 5, 0, 4, 0, 6, 0, 6, 0))
    )
    text_box = (
        _biff(0x5D, struct.pack("<4H18x", 0x15, 18, 6, 1))
        + _biff(0x1B6, struct.pack("<10x2H4x", 7, 16))
        + _biff(0x3C, b"\0Issue B")
        + _biff(0x3C, bytes(16))
    )
    added = (
        _biff(0xEB, _art(0xF007, bytes(36) + _art(0xF01E, bytes(17) + png(), 0x6E00)))
        + _biff(0x1AE, struct.pack("<2H", 1, 0x401))
        + _biff(0x17, struct.pack("<4H", 1, 0, 0, 0))
        + _biff(0x18, struct.pack("<3xBH9x", 4, 7) + b"Span" + struct.pack("<B3H", 0x3A, 0, 1, 1))
    )
    # The sheet's record says where the sheet starts, which is just after the end of the workbook's own.
    at = stream.index(b"\x85\0\x09\0") + 4
    (start,) = struct.unpack_from("<I", stream, at)
    head = stream[:at] + struct.pack("<I", start + len(added)) + stream[at + 4 : start - 4] + added
    return head + stream[start - 4 : -4] + _biff(0xEC, picture) + text_box + stream[-4:]


def xls(stream):
    XlsDoc().save(file := BytesIO(), stream)
    return file.getvalue()


def _record(kind, body=b""):
    return (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])) + bytes([len(body)]) + body


def _wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def _links(**targets):
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = (
        f'<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{to}"/>' for kind, to in targets.items()
    )
    space = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{space}">{"".join(links)}</Relationships>'


def xlsb(last_row=2, last_column=2):
    """Its last cell is a percentage in a hidden row."""
    book = [
        (131,),
        (143,),
        (156, bytes(8) + _wide("worksheet") + _wide("S")),
        (144,),
        (353,),
        (357,),
        (362, struct.pack("<4I", 1, 0, 0, 0)),
        (354,),
        (39, struct.pack("<5xi", -1) + _wide("Span") + struct.pack("<IBHIHIi", 9, 0x3A, 0, 1, 1, 0, -1)),
        (132,),
    ]
    sheet = [
        (129,),
        (148, struct.pack("<4I", 1, last_row, 0, last_column)),
        (145,),
        (0, struct.pack("<2IH3B4x", 1, 0, 300, 0, 0, 0)),
        (6, bytes(8) + _wide("Width")),
        (5, struct.pack("<2Id", 1, 0, 1200)),
        (0, struct.pack("<2IH3B4x", last_row, 0, 300, 0, 0x10, 0)),
        (5, struct.pack("<2Id", last_column, 1, 0.025)),
        (146,),
        (130,),
    ]
    styles = [(615, bytes(4)), (617, b"\2\0\0\0"), (47, bytes(16)), (47, struct.pack("<2H12x", 0, 10))]
    table = [(343, struct.pack("<4I48x", 0, 2, 0, 1) + _wide("Sizes") * 2)]
    comments = [(635, struct.pack("<5I16x", 0, 1, 1, 0, 0)), (637, b"\0" + _wide("폭 6 m"))]
    parts = {
        "xl/workbook.bin": book,
        "xl/worksheets/sheet1.bin": sheet,
        "xl/styles.bin": styles,
        "xl/table.bin": table,
        "xl/comments.bin": comments,
    }
    return zipped(
        {name: b"".join(_record(*record) for record in records) for name, records in parts.items()}
        | {
            "_rels/.rels": _links(officeDocument="xl/workbook.bin"),
            "xl/_rels/workbook.bin.rels": _links(worksheet="worksheets/sheet1.bin", styles="styles.bin"),
            "xl/worksheets/_rels/sheet1.bin.rels": _links(table="../table.bin", comments="../comments.bin"),
        }
    )


def dxf(path, version="R2018", fmt="asc"):
    document = ezdxf.new(version)
    model, bolt = document.modelspace(), document.blocks.new("BOLT")
    bolt.add_arc((0, 0), 50, 0, 90)
    bolt.add_attdef("MARK", (0, 0), "B-1")
    model.add_blockref("BOLT", (900, 0), {"xscale": -1}).add_attrib("MARK", "B-2")
    model.add_line((0, 0), (1200, 0))
    model.add_circle((600, 150), 75)
    model.add_polyline2d([(0, 0, 0.5), (0, 300, 0), (1200, 300, 0)], format="xyb")
    model.add_text("install every").set_placement((0, 10))
    model.add_text("6.0 m").set_placement((0, 6))
    model.add_aligned_dim((0, 0), (3, 4), 1, dimstyle="Standard").render()
    if version != "R12":
        model.add_lwpolyline([(0, 0, 0.2), (9, 9, 0)], format="xyb")
        model.add_ellipse((0, 0), (20, 0), 0.5)
        model.add_spline([(0, 0), (5, 9), (20, 0), (30, 9)])
        model.add_mtext(r"{\C1;Lining}\P\S1/2; %%c25")
        leader = model.add_multileader_mtext()
        leader.set_content("Drain")
        leader.add_leader_line(ConnectionSide.left, [Vec2(0, 0)])
        leader.build(Vec2(9, 9))
    document.saveas(path, fmt=fmt)
    return path.read_bytes()
