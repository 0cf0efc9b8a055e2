"""The project's pictures, cut into tiles so that a large scan costs the browser no more than a small one."""

from contextlib import suppress
from io import BytesIO

import numpy as np
from PIL import Image

from sectiongate.checks.raster.page import read_role
from sectiongate.contract.drawings import Drawing, Role, file_of
from sectiongate.contract.policy import POLICY
from sectiongate.errors import GateError
from sectiongate.files import stamp
from sectiongate.sources.drawings import Sheet, open_drawing
from sectiongate.sources.dxf.naming import names_dxf
from sectiongate.sources.inventory import DrawingInventory, inspect_file
from sectiongate.sources.search import PICTURE_SUFFIXES
from sectiongate.studio.editing import Raw
from sectiongate.studio.sketch import Sketcher, advice

TILE_PX = 512
_THUMBNAIL_PX, _THUMBNAIL_DPI = 360, 60
_PAGED = (".pdf", ".tif", ".tiff")
_NO_INK = "No stroke was found here. Remove the role, and click closer to the line."


class Picture:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._halvings = [Image.fromarray(sheet.grey)]
        self._inks: dict[Role, Raw] = {}

    def ink_of(self, role: Role) -> Raw:
        """The centre lines that the check will score, or why there are none."""
        if role.picks_entities:
            return {"lines": [], "problem": "Only a DXF drawing has layers, blocks and windows."}
        if role not in self._inks:
            try:
                stroke = read_role(self.sheet.grey, role, POLICY.raster, "")
                lines, problem = [line.round(1).tolist() for line in stroke.lines], _NO_INK
            except GateError as error:
                lines, problem = [], advice(error)
            self._inks[role] = {"lines": lines, "problem": "" if lines else problem}
        return self._inks[role]

    def tile(self, level: int, column: int, row: int) -> bytes:
        """Level 0 is full size, and each level is half the one before."""
        while len(self._halvings) <= level:
            self._halvings.append(self._halvings[-1].reduce(2))
        image, left, top = self._halvings[level], column * TILE_PX, row * TILE_PX
        tile = Image.new("L", (TILE_PX, TILE_PX), 255)
        tile.paste(image, (-left, -top))
        return _png(tile, level)


def _png(image: Image.Image, halvings: int) -> bytes:
    # Averaging fades a hairline, so reduced pictures are darkened again.
    shades = 255 * np.linspace(0, 1, 256) ** min(1 + 0.6 * halvings, 3)
    image.point(shades.round().astype(int).tolist()).save(content := BytesIO(), "PNG", compress_level=1)
    return content.getvalue()


class Gallery:
    """Holds one picture open, since two large scans may not fit in memory together."""

    def __init__(self, sketcher: Sketcher) -> None:
        self._sketcher = sketcher
        self._open: tuple[object, Picture] | None = None

    def names(self, terms: Raw) -> list[str]:
        """As a drawing's `image` would have them."""
        folder, names = self._sketcher.folder, []
        for name in folder.names((".pdf", *PICTURE_SUFFIXES)):
            pages = 1
            if name.lower().endswith(_PAGED):
                # A damaged file stays in the list, and says what is wrong when it is picked.
                with suppress(GateError):
                    if isinstance(inventory := inspect_file(folder.file(name)), DrawingInventory):
                        pages = len(inventory.pages)
            names += [name] if pages == 1 else [f"{name}#{page + 1}" for page in range(pages)]
        sources = self._sketcher.sources(terms)
        for source in filter(sources.is_workbook, sources.gate.contract.sources):
            with suppress(GateError):
                names += [f"{source}:{one.sheet}#{one.number}" for one in sources.workbook(source).pictures()]
        return names

    def picture(self, terms: Raw, image: str, dpi: float) -> Picture:
        self._sketcher.sources(terms)
        key = image, dpi, self._sketcher.edition, stamp(self._sketcher.folder.file(file_of(image)))
        if self._open is None or self._open[0] != key:
            self._open = None
            self._open = key, Picture(self._sheet(terms, image, dpi))
        return self._open[1]

    def thumbnail(self, terms: Raw, image: str) -> bytes:
        small = Image.fromarray(self._sheet(terms, image, _THUMBNAIL_DPI).grey)
        halvings = (max(small.size) // _THUMBNAIL_PX).bit_length()
        small.thumbnail((_THUMBNAIL_PX, _THUMBNAIL_PX), Image.Resampling.BOX)
        return _png(small, halvings)

    def _sheet(self, terms: Raw, image: str, dpi: float) -> Sheet:
        sources = self._sketcher.sources(terms)
        self._sketcher.folder.file(file_of(image))
        if names_dxf(sources.gate, image):
            problem = "a DXF drawing needs no anchors or traces: its roles name layers."
            raise GateError(image, problem, "Edit them under Contract text.")
        return open_drawing(sources.gate, sources, Drawing(image=image, dpi=dpi))
