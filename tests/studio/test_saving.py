"""Saving keeps what people wrote, here and elsewhere."""

import tomllib
from codecs import BOM_UTF8

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from sectiongate.studio.editing import changed, term_at
from tests.support import ROOT, edit

WRITTEN = """\
# Příloha 2, 터널
schema = 1
scope   = "One slab"   # agreed on site

[geometry]
python = 'model.py:build'

# Where the figures come from.
[sources]
book = "book.xlsx"

[parameters]
# The long side.
width = { cell = "book:S!B1", unit = "mm" }  # sheet 4

# What the slab measures.
[parts.slab]
width = "width"
"""


@pytest.mark.parametrize("mark", [b"", BOM_UTF8], ids=["plain", "bom"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_only_the_changed_terms_change(slab, connect, mark, line_end):
    (slab / "gate.toml").write_bytes(mark + WRITTEN.replace("\n", line_end).encode())
    client = connect(slab)
    client.edit(["scope"], '슬래브 "A"')
    client.edit(["parameters", "depth"], {"cell": "book:S!B2", "unit": "mm"})
    client.edit(["parts", "slab", "height"], "depth")
    client.ask("save")
    added = '# sheet 4\ndepth = { cell = "book:S!B2", unit = "mm" }\n'
    wanted = (
        WRITTEN.replace("One slab", '슬래브 \\"A\\"').replace("# sheet 4\n", added) + 'height = "depth"\n'
    )
    assert (slab / "gate.toml").read_bytes() == mark + wanted.replace("\n", line_end).encode()


TUNNEL = (ROOT / "samples/tunnel/gate.toml").read_text(encoding="utf-8")
CULVERT = (ROOT / "samples/culvert/gate.toml").read_text(encoding="utf-8")
ROLE = ("drawings", "section", "roles")
CHANGES = [
    (("scope",), "a\\b ' \" # 隧道"),
    (("frames",), {"list": [{"name": "a"}, {"name": "b"}]}),
    (("mutation", "skip"), "exported"),
    (("parameters", "span"), None),
    (("parameters", "폭"), {"label": "폭", "unit": "m"}),
    (("parts", "opening"), None),
    (("parts", "opening", "moves_with"), ["wall"]),
    (("parts", "levá stěna.1", "width"), "span"),
    (("parts", "pipe"), None),
    (("drawings", "section"), None),
    (("drawings", "section", "calibration"), None),
    (("drawings", "section", "exaggeration"), 2),
    (("drawings", "other"), {"image": "b.png"}),
    ((*ROLE, "pipe"), None),
    ((*ROLE, "soffit", "partial"), True),
    ((*ROLE, "new"), {"trace": [[1.5, 2], [3, 4]]}),
]


def comments(text):
    return [line for line in text.splitlines() if line.startswith("#")]


@given(st.lists(st.sampled_from(CHANGES), min_size=1, max_size=5))
def test_any_run_of_changes_takes_effect_and_keeps_the_comments(changes):
    text = CULVERT
    for key, value in changes:
        text = changed(text, key, value)
        assert term_at(tomllib.loads(text), key) == value
    assert comments(text) == comments(CULVERT)


def test_every_kind_of_table_in_a_long_contract_can_be_changed():
    text = TUNNEL
    for key, value in [
        (("parts", "new", "width"), "r1"),
        (("parts", "crown"), None),
        (("drawings", "right_side", "roles", "new"), {"box": [1, 2, 3, 4]}),
        (("drawings", "right_side", "roles", "right_pipe", "partial"), True),
        (("drawings", "lining", "anchors", 0, "at", 1), -1.5),
        (("drawings", "road", "calibration"), ["road"]),
    ]:
        text = changed(text, key, value)
        assert term_at(tomllib.loads(text), key) == value
    assert comments(text) == comments(TUNNEL)


def test_an_edit_made_elsewhere_is_taken_up_and_cannot_be_undone(slab, connect):
    client = connect(slab)
    client.edit(["scope"], "Mine")
    client.ask("save")
    edit(slab / "gate.toml", "Mine", "Theirs")
    assert client.ask("state")["terms"]["scope"] == "Theirs"
    assert client.ask("undo")["terms"]["scope"] == "Theirs"


def test_an_edit_made_elsewhere_is_never_overwritten(slab, sit_down, page):
    user = sit_down(slab)
    user.enter("Scope", "Mine")
    edit(slab / "gate.toml", "[parts.slab]", "# Theirs\n[parts.slab]\nmin_x = 0")
    theirs = (slab / "gate.toml").read_bytes()
    user.press("Save", wait=False)
    expect(page.get_by_role("dialog")).to_contain_text("gate.toml was changed elsewhere")
    user.press("Cancel")
    assert (slab / "gate.toml").read_bytes() == theirs
    user.press("Save", wait=False)
    user.press("Combine and save")
    assert (slab / "gate.toml").read_bytes() == theirs.replace(b"One slab", b"Mine")


def test_where_both_changed_a_term_both_versions_are_kept(slab, connect):
    client = connect(slab)
    client.edit(["scope"], "Mine")
    edit(slab / "gate.toml", "One slab", "Theirs")
    assert client.post("save").status == 409
    assert "gate.unsaved-1.toml" in client.ask("combine")["note"]
    assert "Theirs" in (slab / "gate.toml").read_text("utf-8")
    assert "Mine" in (slab / "gate.unsaved-1.toml").read_text("utf-8")


def test_unsaved_changes_outlive_the_studio(slab, connect):
    saved = (slab / "gate.toml").read_bytes()
    connect(slab).edit(["scope"], "Unsaved")
    state = (again := connect(slab)).ask("state")
    assert (state["terms"]["scope"], state["unsaved"], state["recovered"]) == ("Unsaved", True, True)
    again.ask("undo")
    assert connect(slab).ask("state")["terms"]["scope"] == "One slab"
    assert (slab / "gate.toml").read_bytes() == saved


def test_changes_from_last_time_do_not_overwrite_a_newer_file(slab, connect):
    connect(slab).edit(["scope"], "Unsaved")
    edit(slab / "gate.toml", "One slab", "Newer")
    assert connect(slab).post("save").status == 409


def test_a_broken_contract_opens_as_text_and_can_be_mended(slab, sit_down, page):
    sound = (slab / "gate.toml").read_text("utf-8")
    edit(slab / "gate.toml", '"One slab"', "“One slab”")
    user = sit_down(slab)
    expect(page.locator(".problem")).to_contain_text("line 3")
    page.get_by_label("Contract text").fill(sound)
    page.keyboard.press("Control+s")
    expect(page.locator(".saved")).to_have_text("Saved")
    user.wait()
    assert (slab / "gate.toml").read_text("utf-8") == sound
    expect(page.get_by_label("Contract text")).to_be_visible()
