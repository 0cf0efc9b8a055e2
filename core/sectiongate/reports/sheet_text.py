"""Lettering for the verdict sheet, in whichever installed font has each character."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Coverage = NDArray[np.uint8]

# Regular and bold, the preferred first. Windows ships all but DejaVu and Noto, which serve other systems.
_FONTS = (
    ("segoeui.ttf", "segoeuib.ttf"),
    ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    ("msyh.ttc", "msyhbd.ttc"),
    ("YuGothM.ttc", "YuGothB.ttc"),
    ("malgun.ttf", "malgunbd.ttf"),
    ("msjh.ttc", "msjhbd.ttc"),
    ("seguisym.ttf", "seguisym.ttf"),
    ("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"),
    ("Arial Unicode.ttf", "Arial Unicode.ttf"),
)
# No font has this character, so it shows what a font draws for those that it lacks.
_NO_CHARACTER = "\uffff"
# Room for a glyph that leans out of its own width.
_BEARING_PX = 3


class Style(NamedTuple):
    size_px: int
    bold: bool = False

    @property
    def line_px(self) -> int:
        return round(1.4 * self.size_px)


class _Glyph(NamedTuple):
    coverage: Coverage
    advance_px: int


@cache
def _font(name: str, size_px: int) -> ImageFont.FreeTypeFont | None:
    with suppress(OSError):
        return ImageFont.truetype(name, size_px, layout_engine=ImageFont.Layout.BASIC)
    return None


@cache
def _drawn(font: ImageFont.FreeTypeFont, character: str, style: Style) -> _Glyph:
    advance_px = round(font.getlength(character))
    image = Image.new("L", (advance_px + 2 * _BEARING_PX, style.line_px))
    ImageDraw.Draw(image).text((_BEARING_PX, 1.08 * style.size_px // 1), character, 255, font, anchor="ls")
    return _Glyph(np.asarray(image), advance_px)


@cache
def _glyph(character: str, style: Style) -> _Glyph:
    for names in _FONTS:
        if font := _font(names[style.bold], style.size_px):
            glyph = _drawn(font, character, style)
            if character == " " or not np.array_equal(
                glyph.coverage, _drawn(font, _NO_CHARACTER, style).coverage
            ):
                return glyph
    return _drawn(ImageFont.load_default(style.size_px), character, style)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def width_px(text: str, style: Style) -> int:
    return sum(_glyph(character, style).advance_px for character in text)


@lru_cache(maxsize=1024)
def lettering(text: str, style: Style) -> Coverage:
    """One line, 255 where the ink is full. Sheets repeat most of their lines, hence the cache."""
    glyphs = [_glyph(character, style) for character in _plain(text)]
    line = np.zeros((style.line_px, sum(glyph.advance_px for glyph in glyphs) + 2 * _BEARING_PX), np.uint8)
    x = 0
    for coverage, advance_px in glyphs:
        line[:, x : x + coverage.shape[1]] |= coverage
        x += advance_px
    return line


def wrapped(text: str, style: Style, most_px: int) -> Iterator[str]:
    """Breaks at spaces, and anywhere in a run that has none, as Chinese and Japanese do not."""
    text, start, space, used_px = _plain(text), 0, 0, 0
    for position, character in enumerate(text):
        used_px += _glyph(character, style).advance_px
        space = position + 1 if character == " " else space
        if used_px > most_px and position > start:
            end = space if space > start else position
            yield text[start:end]
            start, used_px = end, width_px(text[end : position + 1], style)
    yield text[start:]


def shortened(text: str, style: Style, most_px: int) -> str:
    text = _plain(text)
    if width_px(text, style) <= most_px:
        return text
    widths = np.cumsum([_glyph(character, style).advance_px for character in text])
    return text[: int((widths <= most_px - width_px("…", style)).sum())] + "…"
