"""Writes this sample's workbook and drawing. The drawing uses none of the model's code."""

from pathlib import Path

from openpyxl import Workbook
from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).parent
MM_PER_PX = 4
OVERSAMPLING = 4


def write_workbook() -> None:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Culvert"
    sheet.column_dimensions["A"].width = 24
    for row in [
        ("Item", "Value", "Unit"),
        ("Clear span", 3.0, "m"),
        ("Clear rise", 2.4, "m"),
        ("Wall thickness", 300, "mm"),
        ("Slab thickness", 350, "mm"),
        ("Haunch", 200, "mm"),
        ("Pipe diameter", 600, "mm"),
    ]:
        sheet.append(row)
    book.save(HERE / "culvert.xlsx")


def write_drawing() -> None:
    paper = Image.new("L", (1400 * OVERSAMPLING, 1200 * OVERSAMPLING), 255)
    pen = ImageDraw.Draw(paper)

    def on_paper(*mm: float) -> list[tuple[float, float]]:
        return [
            ((700.5 + x / MM_PER_PX) * OVERSAMPLING, (900.5 - y / MM_PER_PX) * OVERSAMPLING)
            for x, y in zip(mm[::2], mm[1::2], strict=True)
        ]

    def line(width_px: int, *mm: float) -> None:
        pen.line(on_paper(*mm), 0, width_px * OVERSAMPLING, joint="curve")

    def write(text: str, x: float, y: float, size_px: int = 22) -> None:
        pen.text(on_paper(x, y)[0], text, 0, ImageFont.load_default(size_px * OVERSAMPLING), anchor="ms")

    def dimension(text: str, x1: float, y1: float, x2: float, y2: float) -> None:
        line(1, x1, y1, x2, y2)
        for x, y in ((x1, y1), (x2, y2)):
            line(2, x - 30, y - 30, x + 30, y + 30)
        write(text, (x1 + x2) / 2 + (140 if x1 == x2 else 0), (y1 + y2) / 2 + 30)

    line(4, 0, 0, 1300, 0, 1500, 200, 1500, 2200, 1300, 2400, 0, 2400)
    line(4, 0, 0, -1300, 0, -1500, 200, -1500, 2200, -1300, 2400, 0, 2400)
    line(4, -1800, -350, -1800, 2750, 1800, 2750, 1800, -350)
    line(2, -1950, -350, 1950, -350, 1950, -450, -1950, -450, -1950, -350)
    pen.ellipse(on_paper(-906, 1806, -294, 1194), outline=0, width=3 * OVERSAMPLING)
    line(1, -80, 1200, 80, 1200)
    line(1, 0, 1120, 0, 1280)
    write("+1.200", 220, 1240)
    write("600 pipe", -600, 1900)
    for text, start, end in (("300", -1800, -1500), ("3000", -1500, 1500), ("300", 1500, 1800)):
        dimension(text, start, 3000, end, 3000)
    for text, start, end in (("350", -350, 0), ("2400", 0, 2400), ("350", 2400, 2750)):
        dimension(text, 2200, start, 2200, end)
    dimension("3900", -1950, -750, 1950, -750)
    write("BOX CULVERT, TYPICAL SECTION", 0, 3350, 34)
    paper.reduce(OVERSAMPLING).save(HERE / "drawing.png", optimize=True)


if __name__ == "__main__":
    write_workbook()
    write_drawing()
