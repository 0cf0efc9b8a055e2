from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from sectiongate.gate.check import check
from sectiongate.reports import sheet_canvas, sheet_text
from sectiongate.reports.sheet_canvas import FULL, Canvas, Colour
from sectiongate.reports.sheet_tags import place_tags
from sectiongate.reports.sheet_text import Style, lettering, shortened, width_px, wrapped
from tests.support import edit, set_cell

STYLE = Style(17)


@pytest.fixture
def printed(monkeypatch):
    """Every piece of text that goes onto a sheet."""
    texts = []
    monkeypatch.setattr(
        sheet_canvas, "lettering", lambda text, style: texts.append(text) or lettering(text, style)
    )
    return texts


def sheet_of(folder):
    check(folder / "gate.toml", folder / "out")
    (path,) = (folder / "out").glob("*.png")
    return np.asarray(Image.open(path))


def test_a_passing_sheet_prints_its_figures_terms_and_scope(example, printed):
    tints = sheet_of(example)
    text = " ".join(" ".join(printed).split())
    for words in (
        "PASSED",
        "Scope: Inner profile of the double-track tunnel",
        "5 of 5 blocking roles pass",
        "p95 ≤ 8 px, 75 % within 4 px",
        "8.469 mm per px",
        "Calibration parts are shown but not scored against a drawing: trough.",
        "42 mm",
    ):
        assert words in text
    assert {"Source", "Model", "Overlay", "Distance", "crown"} <= set(printed)
    assert tints[0, 0] == Colour.GREEN + FULL
    # The only red is in the legend.
    assert (tints == Colour.RED + FULL).sum() < 400


def test_a_failing_sheet_says_so_in_words_as_well_as_colour(example, printed):
    set_cell(example / "section.xlsx", "Section", "B4", 5950)
    tints = sheet_of(example)
    assert "× FAIL" in printed
    assert any("Wrong size: the model is 1.7 % too large" in text for text in printed)
    assert (tints[400:1500] == Colour.RED + FULL).sum() > 5000


def test_a_local_fault_gets_a_close_up(example, printed):
    spur = '    parts["crown"].append([[0, centre + radius], [0, centre + radius - 200]])\n'
    edit(example / "model.py", "    return parts", f"{spur}    return parts")
    sheet_of(example)
    assert any(text.startswith("1: spur, ") for text in printed)


def test_a_sheet_tells_its_own_drawings_findings_first(example, printed):
    contract = (example / "gate.toml").read_text(encoding="utf-8")
    again = contract[contract.index("[drawings.section]") :].replace("drawings.section", "drawings.other")
    edit(
        example / "gate.toml",
        "[drawings.section]",
        again.replace("[476, 1368]", "[420, 1368]") + "[drawings.section]",
    )
    check(example / "gate.toml", example / "out")
    own, elsewhere = (text for text in printed if "overhangs its stroke" in text)
    assert own.startswith('Role "left_walkway" overhangs')
    assert elsewhere.startswith('Elsewhere: Role "left_walkway" of drawing "other" overhangs')


def test_the_tags_of_crowded_roles_stay_clear_of_each_other_and_the_stroke():
    stroke = np.linspace((150, 100), (250, 100), 100)
    places = place_tags({str(number): stroke for number in range(6)}, [], (400, 200))
    centres = np.array([centre for _, centre in places.values()])
    assert all((abs(one - other) >= (36, 21)).any() for one, other in combinations(centres, 2))
    assert abs(centres[:, 1] - 100).min() >= 20


def test_a_model_off_the_page_still_gets_a_sheet(example, printed):
    edit(
        example / "model.py",
        "    return parts",
        "    return {name: [[[9e6, 0], [9e6, 9e6]]] for name in parts}",
    )
    sheet_of(example)
    assert "Nothing of the model lies in this view." in printed


@pytest.mark.parametrize("name", ["řěůč", "터널단면", "トンネル", "隧道衬砌"])
def test_names_in_other_scripts_have_glyphs_of_their_own(name):
    if not any(sheet_text._font(fonts, 17) for fonts in ("malgun.ttf", "NotoSansCJK-Regular.ttc")):
        pytest.skip("no Korean, Japanese or Chinese font is installed")
    shapes = {lettering(character, STYLE).tobytes() for character in [*name, "\U0010fffd"]}
    assert len(shapes) == len(name) + 1


@pytest.mark.parametrize("text", ["the inner face of the lining " * 9, "隧道衬砌" * 40])
def test_long_text_is_wrapped_or_shortened_to_fit(text):
    lines = list(wrapped(text, STYLE, 300))
    assert "".join(lines) == text.strip()
    assert max(width_px(line.rstrip(), STYLE) for line in [*lines, shortened(text, STYLE, 300)]) <= 300


def test_what_falls_off_the_canvas_is_left_out():
    canvas = Canvas(40, 30)
    canvas.dots(np.array([[-50.0, 5], [20, 1e5], [20, 15]]), 3, Colour.BLUE)
    canvas.write(38, 28, "far too long", STYLE)
    assert canvas.tints[15, 20] == Colour.BLUE + FULL
    assert not canvas.tints[:10].any()
