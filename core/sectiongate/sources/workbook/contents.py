"""What a workbook holds besides cells, and what each file format must be able to tell."""

from typing import NamedTuple

from sectiongate.contract.addresses import Area
from sectiongate.immutable import Immutable
from sectiongate.sources.workbook.cells import Markup

# Far above real use: the steel tables of a whole standard have 0.4 million cells.
MAX_CELLS = 20_000_000  # on a sheet, from A1 to its last value
MAX_WORKBOOK_CELLS = 50_000_000
MAX_MERGED_CELLS = 2_000_000
MAX_UNPACKED_BYTES = 2**30

_SIGNATURES = {
    b"\x89PNG": "png",
    b"\xff\xd8": "jpeg",
    b"GIF8": "gif",
    b"BM": "bmp",
    b"II*\0": "tiff",
    b"MM\0*": "tiff",
    b"II\xbc": "wdp",
    b"\x01\0\0\0": "emf",
    b"\xd7\xcd\xc6\x9a": "wmf",
    b"\x01\0\x09\0": "wmf",
    b"\x02\0\x09\0": "wmf",
}


class Text(NamedTuple):
    text: str
    kind: str  # such as "comment", "text box", "chart", "page header" or "defined name"
    where: str  # "Sheet!C4", or a sheet's name


class DefinedName(Immutable, rename="camel"):
    name: str
    sheet: str  # the sheet that it is local to; "" for the whole workbook
    refers_to: str


class Table(Immutable):
    name: str
    sheet: str
    range: str


class Picture(Immutable, rename="camel"):
    sheet: str
    number: int = 0  # from 1 on each sheet, as in "book:Sheet#1"
    image: str  # the stored image, which several pictures may show
    format: str = ""
    placement: str = "floating"  # or "in-cell", or "object" for the preview of an embedded file
    cell: str = ""  # under its top left corner
    name: str = ""
    grouped: bool = False
    cropped: bool = False
    rotated: bool = False


def image_format(content: bytes) -> str:
    """Told from the content, since the names of a workbook's parts are often wrong."""
    known = (name for signature, name in _SIGNATURES.items() if content.startswith(signature))
    return next(known, "svg" if b"<svg" in content[:2000] else "bin")


class Contents:
    """The base of each format's reader. As it stands it is a file with nothing but values."""

    def oversize(self, sheet: str) -> Area | None:
        """How far the values spread, if that can be seen to be over the limit without reading them."""
        return None

    def markup(self, sheet: str) -> Markup:
        return Markup()

    def row_markup(self, sheet: str, row: int) -> Markup | None:
        """That of one row and of the columns, if the format lets it be read without the rest."""
        return None

    def lacks_results(self, sheet: str) -> bool:
        """Whether a formula was saved without being calculated."""
        return False

    def names(self) -> list[DefinedName]:
        return []

    def tables(self) -> list[Table]:
        return []

    def notes(self) -> list[Text]:
        return []

    def pictures(self) -> list[Picture]:
        return []

    def images(self) -> dict[str, bytes]:
        return {}

    def embedded_files(self) -> list[str]:
        return []
