"""Browsing workbooks, and binding cells."""

import tomllib

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support import ROOT, copy_writable, write_book


def saved(user, gate):
    user.press("Save")
    return tomllib.loads(gate.read_text("utf-8"))


@pytest.fixture
def sections(slab):
    """Five like sheets. The third has a row more, and the fourth a word in place of a figure."""
    rows = [("Radius (m)", 6.5), ("Lining (mm)", 300), ("Cover (mm)", 50), ("Kerb (mm)", 150)]
    sheets = {}
    for number in range(1, 6):
        own = [*rows[:3], ("Drain (mm)", 200), rows[3]] if number == 3 else rows
        sheets[f"S{number}"] = {
            f"{c}{r}": v for r, row in enumerate(own, 1) for c, v in zip("AB", row, strict=True)
        }
        sheets[f"S{number}"] |= {
            f"{c}{r}": v for r in range(7, 13) for c, v in (("A", f"Other {r}"), ("B", r))
        }
    sheets["S4"]["B3"] = "see note"
    book = openpyxl.load_workbook(write_book(slab / "book.xlsx", sheets | {"Rules": {"A1": "Gap", "B1": 20}}))
    book["Rules"].sheet_state = "veryHidden"
    book.save(slab / "book.xlsx")
    (slab / "gate.toml").write_text('schema = 1\n[sources]\nbook = "book.xlsx"\n')
    return slab


def test_a_cell_is_applied_to_like_sheets_and_the_exceptions_are_shown(sections, sit_down, page):
    user, card = sit_down(sections), page.locator("form.card")
    user.go("Cells")
    user.pick_cell("B1")
    expect(card.get_by_label("Name")).to_have_value("radius")
    expect(card.get_by_label("Unit")).to_have_value("m")
    expect(card).to_contain_text("Read in all 5 frames, with no exception")
    user.press("Bind")

    user.pick_cell("B3")
    expect(card).to_contain_text("1 of 5 frames is an exception")
    expect(card.locator("tr.odd").first).to_contain_text("S4see note")

    user.pick_cell("B4")
    user.tick("B4, on each of 5 like sheets")
    expect(card.locator("tr.odd").first).to_contain_text('S3200Its label is not "Kerb"')
    user.tick('Beside "Kerb"')
    expect(card).to_contain_text("with no exception")
    user.press("Bind")

    user.tab("Rules hidden")
    user.pick_cell("B1")
    user.press("Bind")
    expect(card).to_be_visible()  # the workbook gives no unit, and none is assumed
    card.get_by_label("Unit").select_option("mm")
    user.press("Bind")

    terms = saved(user, sections / "gate.toml")
    assert terms["frames"] == {"sheets": "book:S*"}
    assert terms["parameters"] == {
        "radius": {"label": "Radius", "sheet": "book:{sheet}", "unit": "m"},
        "kerb": {"label": "Kerb", "sheet": "book:{sheet}", "unit": "mm"},
        "gap": {"cell": "book:Rules!B1", "unit": "mm"},
    }


def test_the_tunnel_is_bound_by_keyboard_and_by_its_support_type(tmp_path, sit_down, page):
    tunnel = copy_writable(ROOT / "samples/tunnel", tmp_path / "tunnel")
    user = sit_down(tunnel / "mine.toml")
    user.begin("Tunnel", "tunnel.xlsx", "model.py:build")
    user.go("Cells")
    expect(page.get_by_role("tab")).to_have_count(39)
    user.enter("Find text", "crown half")
    expect(page.get_by_role("tab", selected=True)).to_have_text("T_sec_01")
    for key in ("ArrowRight", "Enter"):
        page.get_by_role("grid").press(key)
    expect(page.locator("form.card")).to_contain_text("Read in all 33 frames")
    page.keyboard.press("Enter")
    user.wait()

    user.tab("Supports")
    user.pick_cell("E6")
    expect(page.get_by_label('in the row for each sheet\'s "Support type"')).to_be_checked()
    user.enter("Name", "bolt_length")
    expect(page.locator(".items")).to_contain_text("3000 mm to 5000 mm")
    before = saved(user, tunnel / "mine.toml")
    assert before["parameters"].keys() == {"crown_angle", "bolt_length"}

    user.bind("E7")
    assert saved(user, tunnel / "mine.toml") == before
    user.pick_cell("C6")
    page.get_by_label("Name").fill("bolt_length")
    expect(page.locator("form.card")).to_contain_text("bolt_length is bound already")
    expect(page.get_by_role("button", name="Replace")).to_be_visible()


@pytest.mark.parametrize("name", ["table.xlsx", "table.csv"])
def test_a_table_with_a_row_for_each_frame_is_bound_by_column(slab, connect, name):
    rows = [("Section", "Width (m)", "Depth (mm)"), ("A", 1.2, 300), ("B", 1.5, 350), ("C", 1.8, 400)]
    (slab / "table.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    cells = {f"{c}{r}": v for r, row in enumerate(rows, 1) for c, v in zip("ABC", row, strict=True)}
    write_book(slab / "table.xlsx", {"T": cells})
    client = connect(slab)
    client.edit(["parameters"], None)
    client.edit(["sources", "book"], name)
    (sheet,) = client.ask("sheets")
    suggested = client.ask("suggest", source="book", sheet=sheet["sheet"], cell=[2, 1])
    assert (suggested["name"], suggested["unit"]) == ("width", "m")
    way = suggested["ways"][0]
    read = client.ask("preview", parameter=way["binding"] | {"unit": "m"}, frames=way["frames"])
    assert [(one["frame"], one["value"]) for one in read] == [("A", 1200), ("B", 1500), ("C", 1800)]


def test_a_table_whose_rows_are_named_by_the_frames_is_looked_up(slab, connect):
    table = {"A1": "Section", "B1": "Drain (mm)", "A2": "S2", "B2": 250, "A3": "S1", "B3": 200}
    own = {"A1": "Width", "B1": 1200}
    write_book(slab / "book.xlsx", {"S1": own, "S2": own, "Drains": table})
    client = connect(slab)
    way = client.ask("suggest", source="book", sheet="Drains", cell=[1, 1])["ways"][0]
    read = client.ask("preview", parameter=way["binding"] | {"unit": "mm"}, frames=way["frames"])
    assert [(one["frame"], one["value"]) for one in read] == [("S1", 200), ("S2", 250)]


def test_a_workbook_that_is_saved_again_is_read_again(slab, connect):
    client = connect(slab)
    assert client.ask("state")["parameters"]["width"]["value"] == "1200 mm"
    write_book(slab / "book.xlsx", {"S": {"A1": "Width", "B1": 1500.5, "A2": "Depth", "B2": 300}})
    assert client.ask("state")["parameters"]["width"]["value"] == "1500.5 mm"


def test_users_text_stays_text(slab, sit_down, page):
    typed = '<img src=x onerror=alert(1)>"&amp; 터널 隧道 トンネル Příloha'
    write_book(slab / "book.xlsx", {"<b>단면": {"A1": typed, "B1": 1200, "C1": "mm"}})
    (slab / "gate.toml").unlink()
    user = sit_down(slab)
    user.begin(typed, "book.xlsx", "model.py:build")
    user.go("Cells")
    expect(page.locator('[data-cell="A1"]')).to_have_text(typed)
    expect(page.get_by_role("tab")).to_have_text("<b>단면")
    user.pick_cell("B1")
    user.enter("Name", "폭")
    user.go("Parts")
    user.enter("Name of another part", typed)
    user.state(typed, width="폭")
    expect(user.part(typed)).to_contain_text("1200 mm")
    user.part(typed).get_by_text("More", exact=True).click()
    user.enter("Exists only when", "폭")
    assert page.locator("img").count() == 0
    terms = saved(user, slab / "gate.toml")
    assert (terms["scope"], terms["parts"]) == (typed, {typed: {"width": "폭", "when": "폭"}})
