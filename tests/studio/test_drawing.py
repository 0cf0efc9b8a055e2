"""Pictures, anchors and roles."""

import json
import tomllib
from io import BytesIO
from math import dist

import numpy as np
import openpyxl
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from sectiongate.contract.load import load_gate
from sectiongate.studio.desk import Desk
from sectiongate.studio.following import follow
from sectiongate.studio.snapping import snap
from tests.support import ROOT, edit


def paper(draw, size=(900, 700)):
    draw(ImageDraw.Draw(image := Image.new("L", size, 255)))
    return np.array(image)


@settings(max_examples=20)
@given(st.sampled_from([1, 3, 7]), st.integers(-6, 6), st.integers(-6, 6))
def test_a_click_near_a_corner_lands_on_it(pen_px, right, down):
    grey = paper(lambda pen: pen.line([(100, 300), (400, 300), (400, 600)], 0, pen_px, joint="curve"))
    pixel, onto = snap(grey, np.array([400.0 + right, 300 + down]), 12, to_crossing=True)
    assert (onto, dist(pixel, (400, 300)) < 1) == ("crossing", True)


def test_a_click_on_bare_paper_stays_put_and_says_so():
    pixel, onto = snap(paper(lambda pen: None), np.array([50.0, 60.0]), 12, to_crossing=True)
    assert (pixel.tolist(), onto) == ([50, 60], "paper")


def strays_px(path, truth):
    return shapely.hausdorff_distance(shapely.LineString(path), shapely.LineString(truth), densify=0.1)


@pytest.mark.parametrize("dashed", [False, True], ids=["solid", "dashed"])
def test_two_clicks_follow_an_arc_past_the_lines_that_cross_it(dashed):
    angles = np.radians(np.arange(200, 340.1, 0.5))
    arc = np.column_stack([450 + 380 * np.cos(angles), 500 + 380 * np.sin(angles)])

    def draw(pen):
        for first in range(0, len(arc) - 1, 10):
            pen.line(list(map(tuple, arc[first : first + (8 if dashed else 11)])), 0, 4)
        for line in ([(450, 50), (450, 600)], [(100, 100), (400, 450)], [(50, 300), (850, 300)]):
            pen.line(line, 0, 1)

    assert strays_px(follow(paper(draw), arc[0], arc[-1]), arc) < 3


def test_two_clicks_go_round_a_notch():
    notched = [(100, 300), (400, 300), (400, 360), (480, 360), (480, 300), (800, 300)]
    grey = paper(lambda pen: pen.line(notched, 0, 3))
    assert strays_px(follow(grey, np.array([100.0, 300]), np.array([800.0, 300])), notched) < 4


@pytest.mark.parametrize(
    ("drawing", "role"),
    [
        ("lining", "crown"),
        ("lining", "left_wall"),
        ("barrier", "traffic_face"),
        ("heavy_support", "grout_ring"),
    ],
)
def test_three_clicks_follow_a_stroke_of_a_rough_scan(drawing, role):
    desk, table = Desk(ROOT / "samples/tunnel"), load_gate(ROOT / "samples/tunnel").contract.drawings[drawing]
    trace = table.roles[role].trace
    clicks = [
        tuple(desk.snap(table.image, 200, trace[at], 10, False)["pixel"]) for at in (0, len(trace) // 2, -1)
    ]
    legs = [desk.follow(table.image, 200, *clicks[at : at + 2]) for at in (0, 1)]
    (ink,) = desk.drawing(drawing)["roles"][role]["lines"]
    assert [leg["inked"] for leg in legs] == [True, True]
    assert strays_px(legs[0]["path"] + legs[1]["path"], ink) < 6


def test_pictures_come_from_files_pages_and_sheets(slab, sit_down, page):
    pages = [Image.new("L", (400, 300), 255), Image.new("L", (200, 500), 255)]
    pages[0].save(slab / "set.pdf", save_all=True, append_images=pages[1:], resolution=200)
    pages[0].save(content := BytesIO(), "PNG")
    book = openpyxl.load_workbook(slab / "book.xlsx")
    book.create_sheet("도면").add_image(openpyxl.drawing.image.Image(content), "B2")
    book.save(slab / "book.xlsx")
    (slab / "torn.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    user = sit_down(slab)
    user.go("Drawing")
    names = ["set.pdf, page 1", "set.pdf, page 2", "torn.png", "Sheet 도면, picture 1"]
    expect(page.locator(".pictures span")).to_have_text(names)
    for name in names[1:]:
        page.get_by_role("button", name=name).click()
        user.wait()
        expect(page.locator(".work > .problem" if name == "torn.png" else ".viewer image")).to_be_visible()
        user.press("Add a drawing")
    user.press("Save")
    drawings = tomllib.loads((slab / "gate.toml").read_text("utf-8"))["drawings"]
    assert [table["image"] for table in drawings.values()] == ["set.pdf#2", "torn.png", "book:도면#1"]


def test_a_large_scan_pans_and_zooms_a_few_tiles_at_a_time(slab, sit_down, page):
    scan = Image.new("1", (13244, 9362), 1)
    ImageDraw.Draw(scan).rectangle((9000, 6000, 11000, 8000), outline=0, width=5)
    scan.save(slab / "a0.tif", compression="group4")
    user = sit_down(slab)
    user.go("Drawing")
    user.press("a0.tif")
    page.mouse.move(*user.on_screen((9002, 6002)))
    page.mouse.wheel(0, -1400)
    expect(page.locator('.viewer image[href*="level=0"]').first).to_be_attached()
    before = user.on_screen((9002, 6002))
    user.drag((9002, 6002), (8802, 5902))
    assert user.on_screen((9002, 6002))[0] < before[0] - 100
    user.anchor((9005, 6005), 0, 0)
    user.press("Save")
    (anchor,) = tomllib.loads((slab / "gate.toml").read_text("utf-8"))["drawings"]["section"]["anchors"]
    assert dist(anchor["pixel"], (9002, 6002)) < 0.6
    assert sum("/tile?" in address for address in user.addresses) < 30


def test_a_wrong_anchor_shows_in_the_residuals_and_all_can_be_undone(culvert, sit_down, page):
    user, residuals = sit_down(culvert), page.locator(".anchors .figure")
    user.go("Drawing")
    user.anchor((250, 212), -1800, "2.75 deg")
    expect(page.get_by_role("alert")).to_contain_text("is not a length")
    user.enter("y, up", "2650")
    user.enter("x of anchor 4", "-1700")
    expect(page.locator("aside .problem")).to_contain_text("The anchors disagree by up to")
    assert max(float(text.split()[0]) for text in residuals.all_inner_texts()) > 3
    user.enter("x of anchor 4", "-1800")
    user.enter("y of anchor 4", "2,75 m")
    expect(page.locator("aside .fine")).to_contain_text("mm per pixel")
    assert max(float(text.split()[0]) for text in residuals.all_inner_texts()) < 0.5

    user.tab("Roles")
    user.trace("outer_face", (250, 900), (250, 300), (700, 212), finish=False)
    page.keyboard.press("Control+z")
    expect(page.locator(".marks polyline.pending")).to_have_count(2)
    page.keyboard.press("Escape")
    user.tick("Box")
    user.drag((760, 680), (1000, 820))
    expect(page.locator(".roles .problem")).to_contain_text("No stroke was found")
    for _ in range(5):
        user.press("Undo")
    expect(page.locator(".saved")).to_have_text("Saved")
    user.press("Redo")
    expect(page.locator(".marks .anchor")).to_have_count(4)
    user.tab("Anchors")
    page.get_by_role("button", name="Remove anchor 1").dblclick()
    user.wait()
    expect(page.locator(".marks .anchor")).to_have_count(3)


def test_anchors_and_boxes_can_be_placed_by_keyboard(culvert, sit_down, page):
    user, viewer = sit_down(culvert), page.get_by_role("application")
    user.go("Drawing")
    user.press("Remove anchor 3")
    for key in ("ArrowLeft", "ArrowRight", "+", "Space"):
        viewer.press(key)
    user.wait()
    user.type_place(0, 1200)
    page.get_by_text("The sheet has two scales").click()
    user.enter("Vertical exaggeration", "2,5")
    expect(page.locator("aside .problem")).to_contain_text("two scales differ")
    user.tab("Roles")
    user.choose_part("pipe")
    user.tick("Box")
    for key in ("Space", "ArrowLeft", "ArrowUp", "Space", "Control+s"):
        viewer.press(key)
    expect(page.locator(".roles > li")).to_have_count(5)
    user.wait()
    drawing = tomllib.loads((culvert / "gate.toml").read_text("utf-8"))["drawings"]["section"]
    assert dist(drawing["anchors"][2]["pixel"], (700, 600)) < 1
    assert (drawing["exaggeration"], drawing["roles"]["pipe2"]["box"][:2]) == (2.5, [700, 600])


def test_nothing_sent_to_the_drawing_step_depends_on_the_models_geometry(culvert, connect, sit_down):
    def sent_after_a_check():
        client = connect(culvert)
        client.finish("list_parts")
        client.finish("check")
        picture = {"image": "drawing.png", "dpi": 200}
        return client.ask("result")["state"], [
            client.ask("state"),
            client.ask("drawing", name="section"),
            client.ask("snap", **picture, click=[330, 500], reach_px=10, to_crossing=True),
            client.ask("follow", **picture, start=[325, 600], end=[700, 300]),
            client.get("tile?image=drawing.png&dpi=200&level=1&x=0&y=0").content,
        ]

    passed, with_sound_model = sent_after_a_check()
    edit(culvert / "model.py", "[-600, 1500]", "[-777, 1555]")
    failed, with_faulty_model = sent_after_a_check()
    assert (passed, failed) == ("awaiting approval", "failed")
    assert with_sound_model == with_faulty_model
    assert json.dumps(with_sound_model[1]).count("lines") == 4

    user = sit_down(culvert)
    user.go("Check")
    expect(user.report.locator("h1")).to_contain_text("FAILED")
    user.addresses.clear()
    user.go("Drawing")
    user.tab("Roles")
    user.trace("pipe", (475, 525), (625, 525))
    assert user.page.locator("iframe").count() == 0
    asked = {address.split("/")[4].partition("?")[0] for address in user.addresses}
    assert asked - {"icon.svg"} == {"state", "drawing", "tile", "snap", "follow", "edit"}
