"""The steps of docs/tutorial.md. `python -m tests.studio.tutorial` retakes its screenshots."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect

from tests.browser import open_page
from tests.studio.modeller import Modeller, serving
from tests.support import ROOT, copy_writable, edit


def walk(page, folder, shoot=lambda name: None):
    with serving(folder / "mine.toml") as studio:
        user = Modeller(page, studio)
        user.begin("Box culvert, one 2D section", "culvert.xlsx", "model.py:build")
        shoot("project")

        user.go("Cells")
        user.bind("B2", "B3", "B4")
        user.pick_cell("B5")
        shoot("cells")
        user.press("Bind")
        user.bind("B6", "B7")

        user.go("Parts")
        user.press("Run the model to list its parts")
        user.state("opening", width="span", height="rise", moves_with=["haunch"])
        user.state("outer_face", width="span + 2 * wall", height="rise + 2 * slab")
        user.part("opening").evaluate("card => card.closest('.scroll').scrollTo(0, 0)")
        shoot("parts")
        user.state("blinding", width="span + 2 * wall + 300", max_y="-slab")
        user.state("pipe", diameter="pipe")

        user.go("Drawing")
        user.press("drawing.png")
        user.anchor((212, 1012), -1950, -450)
        user.anchor((1187, 1012), 1950, -450)
        user.anchor((700, 600), 0, "1.2 m")
        user.anchor((250, 212), -1800, 2750)
        user.tick("blinding")
        shoot("anchors")

        user.tab("Roles")
        user.trace("opening", (325, 600), (700, 300), (1075, 600))
        user.trace("opening", (325, 600), (700, 900), (1075, 600))
        user.tick("Box")
        user.choose_part("pipe")
        user.drag((468, 443), (632, 607))
        user.tick("Trace")
        user.trace("outer_face", (250, 985), (700, 212), (1150, 985), finish=False)
        shoot("roles")
        user.press("Finish trace")
        expect(user.guide).to_have_text("Nothing more is needed in this step.")

        user.go("Check")
        edit(folder / "model.py", 'half_span = p["span"] / 2', "half_span = 1500")
        user.press("Run the check")
        expect(user.report.locator("h1")).to_contain_text("FAILED: 1 thing to mend")
        expect(user.report.locator(".cause").first).to_contain_text("span is book:Culvert!B2")
        shoot("failed")

        edit(folder / "model.py", "half_span = 1500", 'half_span = p["span"] / 2')
        user.press("Run the check")
        expect(user.report.locator("h1")).to_contain_text("PASSED, awaiting approval")
        page.get_by_label("Your name").fill("Checker")
        shoot("passed")
        user.press("Approve")
        expect(user.report.locator("h1")).to_contain_text("approved by Checker")


def main():
    with TemporaryDirectory() as scratch, open_page() as page:

        def shoot(name):
            page.mouse.move(0, 0)
            page.wait_for_timeout(700)
            picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
            small = picture.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
            small.save(ROOT / f"docs/images/studio-{name}.png", optimize=True)

        page.set_viewport_size({"width": 1120, "height": 740})
        walk(page, copy_writable(ROOT / "samples/culvert", Path(scratch, "culvert")), shoot)


if __name__ == "__main__":
    main()
