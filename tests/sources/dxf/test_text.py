import pytest
from ezdxf.math import Vec2
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.sources.dxf import open_dxf
from sectiongate.sources.dxf.garbling import looks_garbled
from sectiongate.sources.dxf.wording import plain_line, plain_paragraphs
from sectiongate.sources.search import find
from tests.sources.dxf.drafting import drafted, words

NOTE = "락볼트 6.0 m 간격 설치"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "notes.dxf"


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        (r"{\fArial|b1;\C1;every} \H2.5x;6.0\~m\Pnext", "every 6.0 m\nnext"),
        (r"%%c25 %%p0.5 45%%D 100%%%", "Ø25 ±0.5 45° 100%"),
        (r"\U+AC04\U+ACA9 \U+D83D\U+DE00", "간격 😀"),
        (r"\M+3B0A3", "간"),
        (r'1{\H0.7x;\S1/2;}"', '1 1/2"'),
        (r"m\S2^ ;", "m2"),
        (r"100\S+0.1^ -0.2;", "100 +0.1 -0.2"),
        (r"C:\\plans \{a\}", r"C:\plans {a}"),
    ],
)
def test_mtext_codes_are_resolved(raw, plain):
    assert plain_paragraphs(raw) == plain


def test_a_single_line_keeps_its_braces_and_loses_its_underlining():
    assert plain_line(r"%%u{A}\P%%u %%176") == r"{A}\P °"


@given(st.lists(st.sampled_from([*"\\{}^;/#%SPUMHfp+-1 0Ax|,", "\\U+", "\\M+", "D83D", "\\S", "%%"])))
def test_any_run_of_codes_gives_text_that_can_be_saved(pieces):
    raw = "".join(pieces)
    assert len(plain_paragraphs(raw).encode()) + len(plain_line(raw).encode()) <= 8 * len(raw)


def test_text_is_read_wherever_it_hides(path):
    with drafted(path) as (document, model):
        document.layers.add("OLD").freeze()
        document.layers.add("DARK").off()
        model.add_text("frozen", dxfattribs={"layer": "old"})
        model.add_text("off", dxfattribs={"layer": "DARK"})
        document.layout("Layout1").add_mtext("on paper")
        document.blocks.new("INNER").add_text("nested")
        document.blocks.new("OUTER").add_blockref("INNER", (0, 0))
        document.blocks.new("SPARE").add_text("never placed")
        model.add_blockref("outer", (0, 0)).add_attrib("TAG", "unseen").is_invisible = True
        leader = model.add_multileader_mtext("Standard")
        leader.set_content("pointed at")
        leader.build(Vec2(5, 5))
    found = {text.text: (text.space, text.state) for text in open_dxf(path).texts() if text.handle}
    assert found == {
        "frozen": ("modelspace", "frozen layer"),
        "off": ("modelspace", "layer off"),
        "on paper": ("paperspace Layout1", ""),
        "nested": ("block INNER", ""),
        "never placed": ("block SPARE", "unused block"),
        "unseen": ("modelspace", "invisible"),
        "pointed at": ("modelspace", ""),
    }


@pytest.mark.parametrize("version", ["R2004", "R2018"])
def test_every_column_of_an_mtext_is_read_as_one_text(path, version):
    with drafted(path, version) as (_, model):
        model.add_mtext_static_columns(["install every ", "6.0 m"], width=20, gutter_width=1, height=50)
    assert len(find("every 6.0 m", [path]).hits) == 1


def test_a_table_that_is_not_drawn_gives_its_stored_cells(corpus, path):
    content = (corpus / "dxf" / "ezdxf_acad_table_simple.dxf").read_bytes()
    path.write_bytes(content.replace(b"*T1", b"*T9", content.count(b"*T1") - 1))
    assert words(path)["table"] == words(corpus / "dxf" / "ezdxf_acad_table_simple.dxf")["table"]


def test_what_may_hide_text_is_named(path):
    with drafted(path) as (document, model):
        model.add_image(document.add_image_def("table.png", (9, 9)), (0, 0), (1, 1))
        document.add_xref_def("site.dwg", "SITE")
        model.add_blockref("GONE", (0, 0))
    unread = " ".join(open_dxf(path).unread())
    assert "attached pictures" in unread
    assert "external references: SITE" in unread
    assert "lacks: GONE" in unread


@pytest.mark.parametrize("fmt", ["asc", "bin"])
def test_a_cp949_note_in_an_r2004_file_is_found(path, fmt):
    with drafted(path, "R2004", fmt) as (document, model):
        document.encoding = "cp949"
        model.add_text(NOTE)
    assert NOTE.encode("cp949") in path.read_bytes()
    assert [hit.text for hit in find("간격 설치", [path]).hits] == [NOTE]


@pytest.mark.parametrize("form", ["asc", "bin", "damaged"])
def test_a_wrong_code_page_is_reported_and_can_be_overruled(path, form):
    with drafted(path, "R2004", "bin" if form == "bin" else "asc") as (document, model):
        document.encoding = "cp949"
        model.add_text(NOTE)
    content = path.read_bytes().replace(b"ANSI_949", b"ANSI_1252")
    path.write_bytes(content.replace(b"ENDSEC", b"ENDSEC\n0\nENDSEC", form == "damaged"))
    assert len(open_dxf(path).garbled()) == 1
    assert "garbled as cp1252" in find("간격", [path]).unread[0].what
    assert words(path, "cp949") == {"TEXT": [NOTE]}
    assert open_dxf(path, "cp949").garbled() == ()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("간격", "cp949"),
        ("표 준 단 면 도", "cp949"),
        ("竖弯大样", "gbk"),
        ("面積計算書", "cp932"),
        ("Разрез", "cp1251"),
        ("Größe", "utf-8"),
        ("45°", "utf-8"),
    ],
)
def test_text_read_as_western_looks_garbled(text, encoding):
    assert looks_garbled(text.encode(encoding).decode("cp1252", "replace"))
    assert not looks_garbled(text)


@pytest.mark.parametrize("text", ["90°±1°", "Ø25 à 150", "ÄÜÖ", "SEÇÃO", "päättää", "“A”–“B”", "why??"])
def test_western_text_does_not_look_garbled(text):
    assert not looks_garbled(text)
