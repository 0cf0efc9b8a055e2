"""Works the studio as a modeller does: by clicks and short entries."""

from contextlib import contextmanager
from threading import Thread

from playwright.sync_api import expect

from sectiongate.studio.server import Studio

expect.set_options(timeout=20_000)


@contextmanager
def serving(gate):
    with Studio(gate) as studio:
        Thread(target=studio.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield studio
        finally:
            studio.shutdown()


class Modeller:
    def __init__(self, page, studio):
        self.page, self.complaints, self.addresses = page, [], []
        page.on("console", lambda line: "Content Security" in line.text and self.complaints.append(line.text))
        page.on("request", lambda request: self.addresses.append(request.url))
        page.goto(studio.address)
        self.wait()

    @property
    def report(self):
        return self.page.frame_locator("iframe")

    @property
    def guide(self):
        return self.page.locator(".guide p")

    def wait(self):
        self.page.wait_for_selector('body[aria-busy="false"]', timeout=120_000)

    def press(self, name, within=None, wait=True):
        (within or self.page).get_by_role("button", name=name, exact=True).click()
        if wait:
            self.wait()

    def go(self, step):
        tab = self.page.locator("nav").get_by_role("link", name=step)
        tab.click()
        expect(tab).to_have_attribute("aria-current", "step")
        self.wait()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        self.wait()

    def tick(self, label, within=None):
        (within or self.page).get_by_label(label).click()
        self.wait()

    def enter(self, label, text, within=None):
        box = (within or self.page).get_by_label(label).and_(self.page.locator("input"))
        box.fill(text)
        box.press("Enter")
        self.wait()

    def begin(self, scope, workbook, model):
        self.enter("Scope", scope)
        self.tick(workbook)
        self.tick(model)

    def pick_cell(self, cell):
        self.page.locator(f'[data-cell="{cell}"]').click()
        self.wait()

    def bind(self, *cells):
        for cell in cells:
            self.pick_cell(cell)
            self.press("Bind")

    def part(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def state(self, part, moves_with=(), **formulas):
        card = self.part(part)
        for name, formula in formulas.items():
            card.get_by_label("Property").select_option(name)
            self.enter("Equals", formula, card)
        for parameter in moves_with:
            card.get_by_label("Also moves with").select_option(parameter)
            self.wait()

    def on_screen(self, pixel):
        return self.page.locator(".viewer").evaluate(
            """(svg, pixel) => {
                const { x, y } = new DOMPoint(...pixel).matrixTransform(svg.getScreenCTM());
                return [x, y];
            }""",
            list(pixel),
        )

    def click_at(self, pixel):
        """Only to the nearest pixel of the screen, and one more to the side."""
        x, y = self.on_screen(pixel)
        self.page.mouse.click(round(x) + 1, round(y) - 1)
        self.wait()

    def anchor(self, pixel, x, y):
        self.click_at(pixel)
        self.type_place(x, y)

    def type_place(self, x, y):
        for text, key in ((x, "Tab"), (y, "Enter")):
            self.page.keyboard.type(str(text))
            self.page.keyboard.press(key)
        self.wait()

    def choose_part(self, part):
        self.page.locator("aside .card select").select_option(part)
        self.wait()

    def trace(self, part, *pixels, finish=True):
        self.choose_part(part)
        for pixel in pixels:
            self.click_at(pixel)
        if finish:
            self.press("Finish trace")

    def drag(self, start, end):
        self.page.mouse.move(*self.on_screen(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(end), steps=3)
        self.page.mouse.up()
        self.wait()

    def approve(self, name):
        self.page.get_by_label("Your name").fill(name)
        self.press("Approve")
