"""Scans, PDF pages and metafiles as one thing: rows of grey bytes, with dark ink on white."""

import struct
import warnings
from functools import reduce
from io import BytesIO
from math import ceil
from operator import xor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageChops, UnidentifiedImageError

from sectiongate.errors import GateError, listed

Grey = NDArray[np.uint8]

# An A0 sheet at 600 dpi has 558 million.
MAX_PIXELS = 1_000_000_000
MAX_SIDE_PX = 65_535
# Pillow's own limit would refuse such a sheet; `check_size` stands in for it.
Image.MAX_IMAGE_PIXELS = None

_BITMAP_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
_WMF_MARKS = (b"\xd7\xcd\xc6\x9a", b"\x01\x00\x09\x00", b"\x02\x00\x09\x00")
# Converting a strip at a time keeps every temporary copy small enough for the processor's cache.
_STRIP_PIXELS = 2**18
_SAMPLED_ROWS = 128
# CAD programs' dark backgrounds are under this; the greyest paper is far over it.
_DARK_BACKGROUND_GREY = 80
# By EXIF orientation: whether stored rows are shown as columns, then the steps down and across.
_ORIENTATIONS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, -1, 1),
    7: (True, -1, -1),
    8: (True, 1, -1),
}


class Picture(NamedTuple):
    grey: Grey
    notes: tuple[str, ...] = ()  # what of it could not be drawn


def read_image(content: bytes, where: object, page: int | None = None, dpi: float = 200) -> Picture:
    """Decodes by content, whatever the file is called. `dpi` matters only to PDF pages and metafiles."""
    if not content:
        raise GateError(where, "this file is empty.", "Copy or export it again.")
    if b"%PDF-" in content[:1024]:
        return Picture(_pdf_page(content, where, page, dpi))
    if content[40:44] == b" EMF" or content.startswith(_WMF_MARKS):
        _page_index(where, page, 1)
        return _metafile(content, where, dpi)
    return Picture(_bitmap(content, where, page))


def check_size(where: object, width_px: int, height_px: int, remedy: str) -> None:
    if width_px * height_px > MAX_PIXELS or max(width_px, height_px) > MAX_SIDE_PX:
        limit = f"{MAX_PIXELS:,} in all and {MAX_SIDE_PX:,} a side"
        problem = f"{width_px:,} x {height_px:,} pixels is over the limit of {limit}."
        raise GateError(where, problem, remedy)


def _page_index(where: object, page: int | None, count: int) -> int:
    if page is None and count > 1:
        raise GateError(where, f"this file has {count} pages.", 'Put the page after its name, as in "#2".')
    if page is not None and not 1 <= page <= count:
        raise GateError(where, f"there is no page {page}.", f"Pages count from 1, and the last is {count}.")
    return (page or 1) - 1


def _pdf_page(content: bytes, where: object, page: int | None, dpi: float) -> Grey:
    from sectiongate.sources.pdf import open_pdf

    with open_pdf(content, where) as document:
        sheet = document[_page_index(where, page, len(document))]
        scale = dpi / 72
        width_px, height_px = (ceil(side * scale) for side in sheet.get_size())
        check_size(where, width_px, height_px, "Lower the drawing's dpi.")
        # The default bitmap is Python's memory, so the array outlives the document.
        grey: Grey = sheet.render(scale=scale, grayscale=True).to_numpy()
    if _is_dark(grey[:: ceil(len(grey) / _SAMPLED_ROWS)]):
        np.invert(grey, out=grey)
    return grey


def _metafile(content: bytes, where: object, dpi: float) -> Picture:
    from metafile_render import MetafileError, render_metafile

    try:
        # Left to itself it would draw with Windows' own engine there, and give other pixels.
        drawn = render_metafile(_framed_wmf(content), dpi=round(dpi), backend="replay")
    except (MetafileError, ValueError, struct.error) as error:
        remedy = "Save the picture as PNG or PDF, and name that file."
        raise GateError(where, f"this metafile cannot be drawn ({error}).", remedy) from error
    flaws = dict.fromkeys(entry.message for entry in drawn.diagnostics if entry.level != "info")
    notes = (f"The metafile was not drawn exactly: {listed(flaws, 3)}.",) if flaws else ()
    return Picture(_bitmap(drawn.data, where, None), notes)


def _framed_wmf(content: bytes) -> bytes:
    """Puts in front of a placeable WMF the mapping that Windows programs set up before they play one.

    Without it, metafile-render draws a picture whose corner is not at 0, 0 off the paper.
    """
    if not content.startswith(_WMF_MARKS[0]):
        return content
    left, top, right, bottom = struct.unpack_from("<4h", content, 6)
    width, height = right - left, bottom - top
    placeable = content[:6] + struct.pack("<4h", 0, 0, abs(width), abs(height)) + content[14:20]
    checksum = struct.pack("<H", reduce(xor, struct.unpack("<10H", placeable)))
    records = (
        struct.pack("<IHh", 4, 0x0103, 8)  # SETMAPMODE anisotropic
        + struct.pack("<IH2h", 5, 0x020B, top, left)  # SETWINDOWORG
        + struct.pack("<IH2h", 5, 0x020C, height, width)  # SETWINDOWEXT
        + struct.pack("<IH2h", 5, 0x020E, abs(height), abs(width))  # SETVIEWPORTEXT
    )
    words = struct.pack("<I", (len(content) - 22 + len(records)) // 2)
    return placeable + checksum + content[22:28] + words + content[32:40] + records + content[40:]


def _bitmap(content: bytes, where: object, page: int | None) -> Grey:
    try:
        # Pillow warns of flawed metadata, which is harmless; flawed pixels raise.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(content), formats=_BITMAP_FORMATS)
            # A camera's JPEG has further frames too, but they are previews.
            pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            image.seek(_page_index(where, page, pages))
            check_size(where, *image.size, "Crop it, or scan it at a lower resolution.")
            # A JPEG stores its grey apart from its colour, which then need not be decoded.
            image.draft("L", None)
            image.load()
            return _grey(image)
    except UnidentifiedImageError as error:
        problem = "this is not a PNG, JPEG, TIFF, PDF, EMF or WMF picture, or it is cut short."
        raise GateError(where, problem, "Export it again in one of those formats.") from error
    except (OSError, SyntaxError, ValueError, TypeError, KeyError, EOFError, OverflowError) as error:
        problem = f"this picture is damaged or cut short ({error})."
        raise GateError(where, problem, "Copy or export it again.") from error


def _grey(image: Image.Image) -> Grey:
    width, height = image.size
    # Pillow has already turned a TIFF, and has dropped the tag to say so.
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    turned, down, across = _ORIENTATIONS.get(orientation, (False, 1, 1))
    grey = np.empty((width, height) if turned else (height, width), np.uint8)
    as_stored = (grey.T if turned else grey)[::down, ::across]

    white = _white_level(image)
    sample = _eight_bit(image.resize((width, min(height, _SAMPLED_ROWS)), Image.Resampling.NEAREST), white)
    light_ink = _has_light_ink(sample)
    rows = ceil(_STRIP_PIXELS / width)
    for top in range(0, height, rows):
        strip = _eight_bit(image.crop((0, top, width, min(top + rows, height))), white)
        as_stored[top : top + rows] = np.asarray(_light_ink(strip) if light_ink else _dark_ink(strip))
    return grey


def _white_level(image: Image.Image) -> float | None:
    """The value of white in a deep image. Scanners also put 10 or 12 bits into a 16-bit file."""
    if not image.mode.startswith(("I", "F")):
        return None
    peak = np.asarray(image.resize((image.width, _SAMPLED_ROWS), Image.Resampling.NEAREST)).max()
    return 2.0 ** max(int(peak), 1).bit_length() - 1


def _eight_bit(image: Image.Image, white: float | None) -> Image.Image:
    if white is not None:
        return Image.fromarray((np.asarray(image) * np.float32(255.5 / white)).clip(0, 255).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _has_light_ink(sample: Image.Image) -> bool:
    if _is_dark(np.asarray(_dark_ink(sample))):
        return True
    if sample.mode != "RGBA":
        return False
    # On a clear background the ink is the shade with more outline. Counting pixels instead would take
    # a white fill, or white paper with a clear margin, for white ink.
    seen = np.asarray(sample.getchannel("A")) >= 128
    light = seen & (np.asarray(sample.convert("L")) >= 128)
    dark = seen & ~light
    light_on_clear = np.diff(seen) & np.diff(light)
    return bool(np.count_nonzero(light_on_clear) > np.count_nonzero(np.diff(dark)))


def _is_dark(grey: Grey) -> bool:
    return bool(np.count_nonzero(grey < _DARK_BACKGROUND_GREY) > 0.7 * grey.size)


def _over(paper: int, shade: Image.Image, image: Image.Image) -> Image.Image:
    if image.mode != "RGBA":
        return shade
    sheet = Image.new("L", image.size, paper)
    sheet.paste(shade, mask=image)
    return sheet


def _dark_ink(image: Image.Image) -> Image.Image:
    return _over(255, image if image.mode == "L" else image.convert("L"), image)


def _light_ink(image: Image.Image) -> Image.Image:
    # By its brightest channel, since a red or blue line is too dim in grey to count as ink.
    shade, *others = image.split()[:3]
    for channel in others:
        shade = ImageChops.lighter(shade, channel)
    return ImageChops.invert(_over(0, shade, image))
