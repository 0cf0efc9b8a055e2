"""Each limit of docs/limits.md, tried at its real size under a cap on memory and time."""

import json
import struct
import zipfile
import zlib

import pytest
from openpyxl.workbook.defined_name import DefinedName

from tests.sources.books import book_of
from tests.sources.dxf.drafting import drafted
from tests.sturdiness import specimens
from tests.sturdiness.console import refusal, sectiongate
from tests.support import ROOT, edit, write_book

PAGE = (ROOT / "docs/limits.md").read_text(encoding="utf-8")


def states(said, figure):
    """Whether the message and the manual give the same limit."""
    return figure in said and figure in PAGE


def blank_png(path, width, height, rows):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    pixels = zlib.compress((b"\0" + b"\xff" * -(-width // 8)) * rows, 1)
    header = chunk(b"IHDR", struct.pack(">2IB4x", width, height, 1))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", pixels) + chunk(b"IEND", b""))


def test_an_a0_scan_at_600_dpi_is_read(tmp_path):
    blank_png(tmp_path / "a.png", 28_087, 19_866, 19_866)
    code, said = sectiongate(tmp_path, "inspect", "a.png", cap_mb=1536)
    assert (code, said.split()[-4:]) == (0, ["28087", "x", "19866", "px"])


@pytest.mark.parametrize(
    ("side", "other", "limit"), [(40_000, 40_000, "1,000,000,000"), (70_000, 1, "65,535")]
)
def test_pixels(tmp_path, side, other, limit):
    blank_png(tmp_path / "a.png", side, other, 1)
    assert states(refusal(tmp_path, "inspect", "a.png"), limit)


@pytest.mark.parametrize(("name", "mib"), [("a.xlsx", 1024), ("a.dxf", 500)])
def test_the_size_of_a_file(tmp_path, name, mib):
    with (tmp_path / name).open("wb") as file:
        file.truncate(mib * 2**20 + 1)
    assert states(refusal(tmp_path, "inspect", name, cap_mb=256), f"{mib:,} MiB")


@pytest.mark.parametrize(("declared", "cause"), [(2**30, "1 GiB"), (100, "damaged")])
def test_unpacked_size_whether_or_not_the_file_admits_it(tmp_path, declared, cause):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        parts = specimens.unzipped(specimens.xlsx())
        parts["xl/sharedStrings.xml"] = b" " * 2**27
        for name, content in parts.items():
            archive.writestr(name, content)
        archive.getinfo("xl/sharedStrings.xml").file_size = declared
    assert cause in refusal(tmp_path, "inspect", "a.xlsx", cap_mb=128)


@pytest.mark.parametrize("name", ["a.xlsx", "a.xlsb", "a.csv"])
def test_the_cells_of_a_sheet(tmp_path, name):
    write_book(tmp_path / "a.xlsx", {"S": {"A1": 1, "CA1000000": 1}})
    (tmp_path / "a.xlsb").write_bytes(specimens.xlsb(999_999, 78))
    (tmp_path / "a.csv").write_bytes((b"," * 1000 + b"\n") * 20_000)
    assert states(refusal(tmp_path, "find", "x", name, cap_mb=256), "20,000,000")


def test_the_cells_of_a_workbook(tmp_path):
    write_book(tmp_path / "a.xlsx", {f"S{number}": {"A1": 1, "ZZ25000": 1} for number in range(50)})
    assert states(refusal(tmp_path, "find", "x", "a.xlsx", cap_mb=1536), "50,000,000")


def test_merged_cells(tmp_path):
    parts = specimens.unzipped(write_book(tmp_path / "a.xlsx", {"S": {"J9999": 1}}).read_bytes())
    merges = b"</sheetData><mergeCells>%b</mergeCells>" % (b'<mergeCell ref="A1:XFD1048576"/>' * 999)
    sheet = parts["xl/worksheets/sheet1.xml"].replace(b"</sheetData>", merges)
    (tmp_path / "a.xlsx").write_bytes(specimens.zipped(parts | {"xl/worksheets/sheet1.xml": sheet}))
    assert states(refusal(tmp_path, "find", "1", "a.xlsx", cap_mb=256), "2,000,000")


def with_snapshot(slab, points, geometry):
    snapshot = {"schema": 1, "units": "mm", "frames": {"main": {"parts": {"slab": [points]}}}}
    (slab / "a.json").write_text(json.dumps(snapshot), encoding="utf-8")
    edit(slab / "gate.toml", 'python = "model.py:build"', geometry)


def test_names_that_multiply_in_a_formula(slab):
    book = book_of([["Width", 1200, "=n_18+B1"], ["Depth", 300]])
    for level in range(19):
        meaning = "+".join([f"n_{level - 1}"] * 9) if level else "S!$B$1"
        book.defined_names[f"n_{level}"] = DefinedName(f"n_{level}", attr_text=meaning)
    book.save(slab / "book.xlsx")
    (slab / "model.py").write_text("import shutil, sys; shutil.copy('a.json', sys.argv[2])", encoding="utf-8")
    with_snapshot(slab, [[0, 0], [1200, 300]], 'command = ["{python}", "model.py", "{book}", "{out}"]')
    assert "too many others" in refusal(slab, "check")


def cad_refusal(folder):
    contract = 'schema = 1\nscope = "x"\ngeometry = { dxf = "a.dxf", unit = "mm" }\nmutation.skip = "x"'
    (folder / "gate.toml").write_text(f"{contract}\nparts.0.width = 1", encoding="utf-8")
    return refusal(folder, "check", cap_mb=512)


@pytest.mark.parametrize(
    ("levels", "copies", "vertices", "limit"),
    [(600, 1, 2, "32"), (7, 10, 0, "1,000,000"), (4, 10, 999, "5,000,000")],
)
def test_blocks_that_nest_and_multiply(tmp_path, levels, copies, vertices, limit):
    with drafted(tmp_path / "a.dxf") as (document, model):
        document.blocks.new("B0").add_lwpolyline([(x, x % 2) for x in range(vertices)])
        for level in range(1, levels + 1):
            block = document.blocks.new(f"B{level}")
            for copy in range(copies):
                block.add_blockref(f"B{level - 1}", (copy, 0))
            # From the inside out, so that no one step down is deep.
            model.add_blockref(block.name, (0, 0))
    assert states(cad_refusal(tmp_path), limit)


def test_the_points_of_a_part(slab):
    points = [[x, 0] for x in range(1_000_001)]
    with_snapshot(slab, points, 'snapshot = "a.json"\n[mutation]\nskip = "Exported"')
    code, said = sectiongate(slab, "check")
    assert code == 1 and states(said, "1,000,000")


@pytest.mark.parametrize(
    ("formula", "limit"),
    [("-" * 900 + "width", "100"), ("[" + "~" * 900 + "1]", "100"), ("width+" * 400 + "1", "2,000")],
    ids=["deep", "deep and wrong", "long"],
)
def test_expressions(slab, formula, limit):
    edit(slab / "gate.toml", 'width = "width"', f'width = "{formula}"')
    assert states(refusal(slab, "check"), limit)


@pytest.mark.parametrize("line", ["a." * 3000 + "a = 1", "a = " + "[" * 3000], ids=["tables", "lists"])
def test_a_contract_nested_without_end(slab, line):
    edit(slab / "gate.toml", "[sources]", f"{line}\n[sources]")
    assert "gate.toml" in refusal(slab, "check")


def test_frames(slab):
    (slab / "t.csv").write_text("Name\n" + "\n".join(f"S-{n}" for n in range(20_001)), encoding="utf-8")
    edit(slab / "gate.toml", "[geometry]", 't = "t.csv"\n[frames]\nrows = "t"\nkey = "Name"\n[geometry]')
    assert states(refusal(slab, "check"), "20,000")
