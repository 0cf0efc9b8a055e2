"""A damaged source is read as it was, or refused. SECTIONGATE_EXAMPLES sets how many are tried."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.contract.addresses import parse_area, split_region
from sectiongate.contract.expressions import expression
from sectiongate.errors import GateError
from sectiongate.models.workbook.editor import WorkbookEditor
from sectiongate.sources.dxf import open_dxf
from sectiongate.sources.inventory import inspect_file
from sectiongate.sources.numbers import is_number, numbers_in, read_chainage, read_number
from sectiongate.sources.search.query import parse_query
from sectiongate.sources.workbook import open_workbook
from tests.sources.books import value_of
from tests.sturdiness import damage, specimens
from tests.support import run

by_chance = given(chance=st.randoms(use_true_random=True))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@pytest.fixture(scope="module")
def sound(folder):
    return {
        "a.xlsx": specimens.xlsx(),
        "a.xlsb": specimens.xlsb(),
        "a.xls": specimens.xls(specimens.xls_stream()),
        "a.csv": b'Item;Size (mm)\r\nWidth;1200\r\n"a; b";1,5\r\n',
        "a.dxf": specimens.dxf(folder / "a.dxf"),
        "old.dxf": specimens.dxf(folder / "a.dxf", "R12"),
        "binary.dxf": specimens.dxf(folder / "a.dxf", fmt="bin"),
    }


def saved(path, content):
    path.write_bytes(content)
    return path


def use_in_every_way(path):
    assert run("inspect", path).exit_code in (0, 2)
    assert run("find", "every 6 m", path).exit_code in (0, 1, 2)
    assert run("find", "1.200 m", path).exit_code in (0, 1, 2)
    if path.suffix == ".dxf":
        with suppress(GateError):
            open_dxf(path).linework(1.0).by_layer()
        return
    for binding in ('label = "Width"', 'name = "book:Span"', 'row = "Width", column = "Column2"'):
        with suppress(GateError, AssertionError):
            value_of(path.parent, None, f'{binding}, unit = "mm"', sources=f'book = "{path.name}"')
    with suppress(GateError):
        WorkbookEditor(path, [("S", "C3")]).write({("S", "B2"): 5.0}, path.with_stem("copy"))


@pytest.mark.parametrize("name", ["a.xlsx", "a.xlsb", "a.xls"])
def test_the_specimens_are_read_whole(folder, sound, name):
    inventory = inspect_file(saved(folder / name, sound[name]))
    assert inventory.sheets[0].hidden_rows == ("3:3",)
    assert inventory.comments + inventory.text_boxes
    assert bool(inventory.pictures) == (name != "a.xlsb")
    assert [(table.name, table.range) for table in inventory.tables] == [("Sizes", "A1:B3")] * (
        name != "a.xls"
    )
    assert value_of(folder, None, 'name = "book:Span", unit = "mm"', sources=f'book = "{name}"') == 1200


@pytest.mark.parametrize("name", ["a.xlsx", "a.xlsb"])
@by_chance
def test_a_workbook_damaged_in_transit_is_the_same_or_refused(folder, sound, name, chance):
    def everything(content):
        book = open_workbook(saved(folder / name, content))
        return book.content_hash, book.notes(), inspect_file(book.path)

    with suppress(GateError):
        assert everything(damage.in_transit(chance, sound[name])) == everything(sound[name])


@pytest.mark.parametrize("name", ["a.xlsx", "a.xlsb"])
@by_chance
def test_a_part_that_was_written_wrongly(folder, sound, name, chance):
    parts = specimens.unzipped(sound[name])
    names = [part for part in parts if not part.startswith(("doc", "xl/theme"))]
    part = chance.choice(names + [part for part in names if "sheet1." in part or "book." in part] * 3)
    spoil = damage.in_xml if parts[part].startswith(b"<") else damage.in_bytes
    use_in_every_way(saved(folder / name, specimens.zipped(parts | {part: spoil(chance, parts[part])})))


@by_chance
def test_xls_records_that_were_written_wrongly(folder, chance):
    stream = specimens.xls_stream()
    use_in_every_way(saved(folder / "a.xls", specimens.xls(damage.in_bytes(chance, stream))))


@pytest.mark.parametrize("name", ["a.xls", "a.csv", "binary.dxf"])
@by_chance
def test_a_file_without_a_checksum_damaged_in_transit(folder, sound, name, chance):
    use_in_every_way(saved(folder / name, damage.in_transit(chance, sound[name])))


@pytest.mark.parametrize("name", ["a.dxf", "old.dxf"])
@by_chance
def test_dxf_values_that_were_written_wrongly(folder, sound, name, chance):
    start = sound[name].index(chance.choice([b"\nTABLES", b"\nBLOCKS", b"\nENTITIES"]))
    end = sound[name].index(b"\nENDSEC", start)
    pattern = chance.choice([rb"(?<=\n).+", rb" *[0-9]+\r?\n.*\n"])
    content = damage.in_matches(chance, sound[name][:end], pattern, start) + sound[name][end:]
    use_in_every_way(saved(folder / name, content))


@pytest.mark.parametrize("name", ["a.dxf", "old.dxf", "binary.dxf"])
@by_chance
def test_a_dxf_that_is_cut_short_is_the_same_or_refused(folder, sound, name, chance):
    def everything(content):
        dxf = open_dxf(saved(folder / name, content))
        return [text.text for text in dxf.texts()], dxf.linework(1.0).select().curves

    with suppress(GateError):
        assert everything(sound[name][: chance.randrange(len(sound[name]))]) == everything(sound[name])


def typed(*words):
    return st.lists(st.sampled_from(words) | st.characters(), max_size=8).map("".join)


FIGURES = typed(*"0123456789.,+-/'\" =eKR()%x", "000", "mm", "m", "ft", "e308", "９", "²", "٣", "9" * 400)


@given(FIGURES, FIGURES)
def test_any_text_is_one_finite_number_or_none(text, other):
    assert all(abs(size) < float("inf") for number in numbers_in(text) for size in number.meanings)
    with suppress(ValueError):
        read_chainage(text, "m", bare=True)
    with suppress(ValueError):
        assert read_number(text) == read_number(f" {text} ".strip()) and is_number(text)
    with suppress(GateError):
        query = parse_query(text)
        query.in_text(other), query.as_stored()
        assert query.in_text(text)


@given(typed(*"AZaz019$:!' ", "XFD", "1048576", "book:", "9" * 5000))
def test_any_address_lies_on_a_sheet_or_is_refused(text):
    with suppress(ValueError):
        area = split_region(text)[2]
        assert parse_area(str(area)) == area


@given(typed(*"a1.+-*/^(),<='# ", "min(", " if ", " else ", "not ", "1e308", "round(", "tan(90)", "lambda:"))
def test_any_expression_has_a_finite_value_or_none(text):
    try:
        parsed = expression(text)
    except ValueError:
        return
    value = parsed.value(dict.fromkeys(parsed.names, 2.0))
    assert value is None or abs(value) < float("inf")
    assert expression(parsed.text).value(dict.fromkeys(parsed.names, 2.0)) == value
