"""A drawing board, and a scanner that stretches, skews and soils what is drawn on it."""

from cmath import phase, rect
from io import BytesIO
from math import cos, hypot, radians, sin
from random import Random

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter, ImageFont

Point = tuple[float, float]

ANISOTROPY = 0.058
HEAVY_PX, MEDIUM_PX, LIGHT_PX = 4.0, 3.0, 1.4
_OVERSAMPLING = 3
_MARGIN_PX = 110


class Paper:
    """Takes millimetres. `low` and `high` are opposite corners of the grid, whose crosses are labelled."""

    def __init__(self, title: str, low: Point, high: Point, mm_per_px: float, skew_deg: float) -> None:
        self.mm_per_px, self._skew_rad = mm_per_px, radians(skew_deg)
        self._middle = (low[0] + high[0]) / 2, (low[1] + high[1]) / 2
        width, height = (round((b - a) / mm_per_px) + 2 * _MARGIN_PX for a, b in zip(low, high, strict=True))
        self._image = Image.new("L", (width * _OVERSAMPLING, height * _OVERSAMPLING), 255)
        self._pen = ImageDraw.Draw(self._image)
        self.crosses = [low, (high[0], low[1]), high, (low[0], high[1])]
        arm = 14 * mm_per_px
        for x, y in self.crosses:
            self.line(2, (x - arm, y), (x + arm, y))
            self.line(2, (x, y - arm), (x, y + arm))
            self.write(f"{x:g}, {y:g}", (x, y - 2.4 * arm), 16)
        self.write(title, (self._middle[0], high[1] + 55 * mm_per_px), 30)

    def _dot(self, point: Point) -> Point:
        scale = _OVERSAMPLING / self.mm_per_px
        x, y = point[0] - self._middle[0], self._middle[1] - point[1]
        return self._image.width / 2 + x * scale, self._image.height / 2 + y * scale

    def line(self, pen_px: float, *points: Point) -> None:
        self._pen.line([self._dot(point) for point in points], 0, round(pen_px * _OVERSAMPLING), "curve")

    def outline(self, pen_px: float, shape: shapely.Geometry) -> None:
        self.line(pen_px, *map(tuple, shapely.get_coordinates(shape)))

    def circle(self, pen_px: float, center: Point, diameter: float) -> None:
        self.outline(pen_px, shapely.Point(center).buffer(diameter / 2))

    def write(self, text: str, at: Point, size_px: int = 19) -> None:
        self._pen.text(self._dot(at), text, 0, ImageFont.load_default(size_px * _OVERSAMPLING), anchor="mm")

    def hatch(self, area: shapely.Geometry, pitch_px: float = 22) -> None:
        left, bottom, right, top = area.bounds
        rise = top - bottom
        for x in np.arange(left - rise, right, pitch_px * self.mm_per_px):
            for piece in shapely.get_parts(shapely.LineString([(x, bottom), (x + rise, top)]) & area):
                if piece.length:
                    self.outline(1, piece)

    def dimension(self, text: str, start: Point, end: Point, away_px: float) -> None:
        """Set off to the left of the way from `start` to `end`."""
        a, b = complex(*start), complex(*end)
        away = rect(self.mm_per_px, phase(b - a)) * (1j if away_px > 0 else -1j)
        off, tick = away * abs(away_px), away * (5 + 5j)
        for p, q in [(a + off, b + off)] + [(p + 6 * away, p + off + 8 * away) for p in (a, b)]:
            self.line(LIGHT_PX, (p.real, p.imag), (q.real, q.imag))
        for p, q in [(p + off - tick, p + off + tick) for p in (a, b)]:
            self.line(2, (p.real, p.imag), (q.real, q.imag))
        label = (a + b) / 2 + off + away * (14 + 16 * abs(cos(phase(away))))
        self.write(text, (label.real, label.imag))

    def leader(self, text: str, tip: Point, at: Point) -> None:
        """The text stands at `at`, and the line stops short of it."""
        x, y = at[0] - tip[0], at[1] - tip[1]
        share = 1 - (16 + 5 * len(text) * abs(x) / hypot(x, y)) * self.mm_per_px / hypot(x, y)
        self.line(LIGHT_PX, tip, (tip[0] + share * x, tip[1] + share * y))
        self.write(text, at)

    def scan(self, random: Random) -> bytes:
        """A grey JPEG, wider than the paper by the anisotropy."""
        page = self._image.reduce(_OVERSAMPLING)
        width, height = round(page.width * (1 + ANISOTROPY)), page.height
        c, s = cos(self._skew_rad), sin(self._skew_rad)
        a, b, d, e = c / (1 + ANISOTROPY), -s, s / (1 + ANISOTROPY), c
        x, y = (page.width - a * width - b * height) / 2, (page.height - d * width - e * height) / 2
        page = page.transform(
            (width, height),
            Image.Transform.AFFINE,
            (a, b, x, d, e, y),
            Image.Resampling.BICUBIC,
            fillcolor=255,
        )
        pen = ImageDraw.Draw(page)
        for _ in range(width * height // 2500):
            at = width * random.random(), height * random.random()
            pen.circle(at, 0.4 + 1.8 * random.random() ** 4, round(140 * random.random()))
        ink = np.asarray(page.filter(ImageFilter.GaussianBlur(0.6))) / 255
        grain = np.frombuffer(random.randbytes(ink.size), np.uint8).reshape(ink.shape) / 255 - 0.5
        paper = np.linspace(246, 228, width)  # the lamp is dimmer at one end
        grey = 30 + (paper - 30) * ink + grain * (14 + 50 * (1 - ink))
        Image.fromarray(grey.clip(0, 255).astype(np.uint8)).save(file := BytesIO(), "JPEG", quality=70)
        return file.getvalue()
