"""Draws the ribbon icons: `python revit_addin/draw_icons.py`."""

from __future__ import annotations

from pathlib import Path
from typing import Callable

from PIL import Image, ImageDraw

PANEL = Path(__file__).parent / "sectiongate.extension" / "sectiongate.tab" / "Gate.panel"
# Mid tones, which show on both the light and the dark ribbon.
BLUE, GREEN, AMBER, GREY = "#2f86d6", "#23a55a", "#e88a12", "#8794a1"
SIZE_PX, OVERSAMPLING = 96, 8


class Pen:
    """Draws on a square of 96 units."""

    def __init__(self) -> None:
        self.image = Image.new("RGBA", (SIZE_PX * OVERSAMPLING,) * 2)
        self._draw = ImageDraw.Draw(self.image)

    def line(self, colour: str, *figures: float, width: float = 7) -> None:
        points = [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in zip(figures[::2], figures[1::2])]
        self._draw.line(points, colour, round(width * OVERSAMPLING))
        for point in points:
            self._draw.circle(point, width * OVERSAMPLING / 2, colour)

    def arc(self, colour: str, x: float, y: float, radius: float, start: float = 0, end: float = 360) -> None:
        box = [(middle + side * (radius + 3.5)) * OVERSAMPLING for side in (-1, 1) for middle in (x, y)]
        self._draw.arc(box, start, end, colour, 7 * OVERSAMPLING)

    def arch(self, colour: str, x: float, y: float, radius: float, wall: float) -> None:
        self.arc(colour, x, y, radius, 180, 360)
        self.line(colour, x - radius, y, x - radius, y + wall, x + radius, y + wall, x + radius, y)

    def tick(self, x: float, y: float, size: float) -> None:
        self.line(GREEN, x - size, y, x - size / 3, y + size * 0.7, x + size, y - size * 0.8, width=10)


def validate(pen: Pen) -> None:
    pen.arch(BLUE, 48, 48, 40, 38)
    pen.tick(48, 54, 20)


def show(pen: Pen) -> None:
    pen.arc(BLUE, 40, 40, 30)
    pen.line(BLUE, 64, 64, 86, 86, width=12)
    pen.line(AMBER, 40, 40, 40, 40, width=22)


def mutation_test(pen: Pen) -> None:
    pen.arch(BLUE, 48, 48, 40, 38)
    pen.line(AMBER, 23, 56, 73, 56)
    pen.line(AMBER, 35, 44, 23, 56, 35, 68)
    pen.line(AMBER, 61, 44, 73, 56, 61, 68)


def _tube(pen: Pen, near: str, far: str) -> None:
    pen.arc(far, 62, 34, 26, 225, 360)
    pen.line(far, 88, 34, 88, 58, 60, 86)
    pen.line(far, 16, 44, 43.6, 15.6)
    pen.arch(near, 34, 62, 26, 24)


def trial_loft(pen: Pen) -> None:
    _tube(pen, BLUE, GREY)


def loft(pen: Pen) -> None:
    for step in range(28, -1, -2):
        pen.arch(GREEN, 34 + step, 62 - step, 26, 24)
    pen.line("white", 34, 60, 34, 60, width=45)
    for x in range(15, 54, 2):
        pen.line("white", x, 62, x, 79)


def approve(pen: Pen) -> None:
    pen.arc(GREEN, 48, 48, 40)
    pen.tick(48, 49, 19)


def export(pen: Pen) -> None:
    pen.line(BLUE, 12, 56, 12, 86, 84, 86, 84, 56)
    pen.line(AMBER, 48, 64, 48, 12, width=9)
    pen.line(AMBER, 28, 32, 48, 12, 68, 32, width=9)


def contract(pen: Pen) -> None:
    pen.line(BLUE, 18, 8, 58, 8, 78, 28, 78, 88, 18, 88, 18, 8)
    for y in (38, 54, 70):
        pen.line(GREY, 33, y, 63, y)


def self_check(pen: Pen) -> None:
    pen.line(BLUE, 6, 50, 26, 50, 38, 14, 56, 82, 68, 50, 90, 50, width=9)


ICONS: dict[str, Callable[[Pen], None]] = {
    "Validate": validate,
    "Show": show,
    "Mutation": mutation_test,
    "Trial": trial_loft,
    "Approve": approve,
    "Loft": loft,
    "Export": export,
    "Contract": contract,
    "SelfCheck": self_check,
}

if __name__ == "__main__":
    for button, draw in ICONS.items():
        draw(pen := Pen())
        pen.image.reduce(OVERSAMPLING).save(PANEL / f"{button}.pushbutton" / "icon.png", optimize=True)
