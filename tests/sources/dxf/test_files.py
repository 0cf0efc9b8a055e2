import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.errors import GateError
from sectiongate.sources.dxf import open_dxf
from tests.sources.dxf.drafting import drafted, layers, words


def write(path, version="R2018", fmt="asc", length=6):
    with drafted(path, version, fmt) as (document, model):
        model.add_text("every 6.0 m")
        model.add_line((0, 0), (length + 0.5, 0))
        document.blocks.new("B").add_arc((0, 0), 2, 0, 90)
        model.add_blockref("B", (0, 0), {"layer": "arc"})
        model.add_linear_dim((0, 1), (0, 0), (3, 0)).render()
        model.add_polyline2d([(0, 0, 1), (1, 0, 0)], "xyb", dxfattribs={"layer": "arc"})
        if version != "R12":
            model.add_spline([(0, 0), (1, 1), (2, 0)], dxfattribs={"layer": "arc"})
            model.add_mtext(r"{\C1;red}")
    return path


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "a.dxf")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"AC1032\0\0\0\0\0", "DWG file.*SAVEAS"),
        (b"PK\3\4 a workbook", "not a DXF"),
        (b"0\nSECTION\n2\nHEADER\n0\nENDSEC\n", "cut short"),
        (b"0\nSECTION\n2\nENTITIES\nno code\nLINE\n0\nENDSEC\n0\nEOF\n", "damaged past repair"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(GateError, match=cause):
        open_dxf(path).texts()


@pytest.mark.parametrize("fmt", ["asc", "bin"])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_half_a_file_is_never_taken_for_the_whole(tmp_path, fmt, share):
    path = write(tmp_path / "a.dxf", fmt=fmt)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(GateError, match="cut short"):
        open_dxf(path).texts()


def test_an_unknown_encoding_is_refused(path):
    with pytest.raises(GateError, match='"korean1" is not an encoding'):
        open_dxf(path, "korean1").texts()


def test_a_repaired_file_says_so_and_loses_nothing(path):
    before = words(path), layers(path)["arc"].curves
    assert open_dxf(path).inventory().repairs == ()
    path.write_bytes(path.read_bytes().replace(b"ENDSEC", b"ENDSEC\n0\nENDSEC", 1))
    assert (words(path), layers(path)["arc"].curves) == before
    assert "read by recovery" in open_dxf(path).inventory().repairs[0]


def test_padded_lines_change_nothing(path):
    before = words(path), layers(path)["arc"].curves
    path.write_bytes(b"  \n".join(path.read_bytes().splitlines()))
    assert (words(path), layers(path)["arc"].curves) == before


def test_a_second_entities_section_does_not_replace_the_first(path):
    sections = (f"0\nSECTION\n2\nENTITIES\n0\nTEXT\n1\n{text}\n0\nENDSEC\n" for text in ("one", "two"))
    path.write_text("".join(sections) + "0\nEOF\n", encoding="ascii")
    assert words(path) == {"TEXT": ["one", "two"]}


def test_the_hash_follows_the_drawing_and_not_the_saving(path, tmp_path):
    again = write(tmp_path / "again.dxf")
    assert again.read_bytes() != path.read_bytes()
    again.write_bytes(b"\xef\xbb\xbf" + again.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert open_dxf(again).content_hash == open_dxf(path).content_hash
    assert open_dxf(write(again, length=7)).content_hash != open_dxf(path).content_hash


def test_a_second_reading_does_not_import_ezdxf(path):
    open_dxf(path).texts()
    script = (
        "import sys; from sectiongate.sources.search import find;"
        "print(len(find('6 m', sys.argv[1:]).hits), 'ezdxf' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path], env=os.environ).split() == [
        b"1",
        b"False",
    ]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    return folder, [
        write(folder / "a.dxf", version).read_bytes().splitlines() for version in ("R12", "R2018")
    ]


@given(st.randoms(use_true_random=True))
def test_damage_gives_a_result_or_a_message(originals, random):
    folder, versions = originals
    lines = list(random.choice(versions))
    start = random.choice([0, lines.index(b"BLOCKS"), lines.index(b"ENTITIES")])
    for _ in range(3):
        at = random.randrange(start, min(start + 400, len(lines)) if start else len(lines)) | 1
        lines[at : at + 1] = random.choice(
            [[b""], [b"0"], [b"-1"], [b"nan"], [b"1e300"], [b"99999"], [b"\xff"]]
        )
    (folder / "b.dxf").write_bytes(b"\n".join(lines))
    try:
        dxf = open_dxf(folder / "b.dxf")
        assert dxf.inventory().text_count == len(dxf.texts())
        assert all(part.curves or part.defect for part in dxf.linework(1).by_layer().values())
    except GateError as error:
        assert error.remedy


def test_half_a_character_in_a_recovered_file(tmp_path):
    section = "0\nSECTION\n2\nENTITIES\n0\nTEXT\n8\n0\n1\nbolt \\U+D800\n0\nENDSEC\n"
    (tmp_path / "a.dxf").write_text(f"{section}{section}0\nEOF\n", encoding="ascii")
    assert words(tmp_path / "a.dxf")["TEXT"] == ["bolt \ufffd"] * 2
