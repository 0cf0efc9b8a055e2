"""The sheet's paper. It has a palette of sixteen tints of each colour, which saves far faster than RGB."""

import zlib
from enum import IntEnum
from io import BytesIO

import numpy as np
from PIL import Image

from sectiongate.checks.raster.pixels import Points, Window, as_set, nearest_pixels
from sectiongate.reports.sheet_text import Coverage, Style, lettering

FULL = 15


class Colour(IntEnum):
    """Each is the palette entry of its palest tint."""

    BLACK, GREY, BLUE, MAGENTA, GREEN, AMBER, RED, VIOLET = range(0, 128, 16)


# The green leans to blue and the amber is light, so the three differ for colour-blind readers and in grey.
_RGB = ("1a1d21", "6b7280", "0b63c5", "d4177f", "00856a", "e69f00", "c4161c", "8a63d2")
_PALETTE = [
    round(255 + (channel - 255) * tint / FULL)
    for rgb in _RGB
    for tint in range(FULL + 1)
    for channel in bytes.fromhex(rgb)
]


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.tints = np.zeros((height, width), np.uint8)

    def fill(self, left: int, top: int, width: int, height: int, colour: Colour, tint: int = FULL) -> None:
        self.tints[top : top + height, left : left + width] = colour + tint

    def paste(self, left: int, top: int, tints: Coverage) -> None:
        """Whatever falls off the canvas is left out."""
        tints = tints[max(0, -top) :, max(0, -left) :]
        target = self.tints[max(0, top) :, max(0, left) :][: tints.shape[0], : tints.shape[1]]
        target[:] = tints[: target.shape[0], : target.shape[1]]

    def write(self, left: int, top: int, text: str, style: Style, colour: Colour = Colour.BLACK) -> int:
        """Returns where the text ends."""
        tints = (lettering(text, style) >> 4) + np.uint8(colour)
        self.paste(left, top, tints)
        return left + int(tints.shape[1])

    def write_white(self, left: int, top: int, text: str, style: Style, ground: Colour) -> None:
        self.paste(left, top, np.uint8(ground + FULL) - (lettering(text, style) >> 4))

    def dots(self, points: Points, width_px: float, colour: Colour, tint: int = FULL) -> None:
        """A smooth round dot at each point. Close points make a line."""
        width = self.tints.shape[1]
        reach = int(width_px / 2 + 1)
        kept = Window.of_image(self.tints).grown(-reach - 1).holds(points)
        # Dots are placed to half a pixel, so that four stencils serve them all.
        halves = as_set(nearest_pixels(2 * points[kept]))
        dx, dy = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1)
        phases = np.array([[0, 0], [0.5, 0], [0, 0.5], [0.5, 0.5]])
        cover = (width_px / 2 + 0.5 - np.hypot(dx - phases[:, :1], dy - phases[:, 1:])).clip(0, 1)
        used = cover.any(axis=0)
        dx, dy, cover = dx[used], dy[used], cover[:, used]
        x, y = halves.T
        tints = np.round(cover * tint).astype(np.uint8)[(x & 1) + 2 * (y & 1)].ravel()
        places = (((y >> 1) * width + (x >> 1))[:, None] + (dy * width + dx)).ravel()
        flat = self.tints.ravel()
        # A pale edge does not wipe out darker ink beneath it.
        shows = (tints > tint // 2) | (tints > flat[places] & FULL)
        places, tints = places[shows], tints[shows]
        flat[places] = 0
        np.maximum.at(flat, places, tints + np.uint8(colour))

    def ring(self, centre: Points, radius_px: float, width_px: float, colour: Colour) -> None:
        angles = np.linspace(0, 2 * np.pi, round(8 * radius_px))
        self.dots(centre + radius_px * np.column_stack([np.cos(angles), np.sin(angles)]), width_px, colour)

    def outline(self, colour: Colour, tint: int) -> None:
        self.tints[[0, -1]] = self.tints[:, [0, -1]] = colour + tint

    def png(self) -> bytes:
        image = Image.fromarray(self.tints)
        image.putpalette(_PALETTE)
        image.save(file := BytesIO(), "PNG", compress_level=1, compress_type=zlib.Z_RLE)
        return file.getvalue()
