"""An open workbook."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from struct import error as StructError
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile
from zlib import error as ZlibError

import msgspec
from msgspec.structs import replace
from python_calamine import CalamineError

from sectiongate.cache import cached
from sectiongate.errors import GateError, suggest
from sectiongate.files import hash_bytes, hash_value
from sectiongate.sources.numbers import fold
from sectiongate.sources.workbook.cells import CellValue, Sheet, show
from sectiongate.sources.workbook.contents import Contents, DefinedName, Picture, Table, Text, image_format

_DAMAGE = (
    CalamineError,
    BadZipFile,
    ZlibError,
    ParseError,
    StructError,
    OSError,
    EOFError,
    LookupError,
    ValueError,
    RuntimeError,
    ArithmeticError,
)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns whatever a damaged file does to a parser into a GateError."""
    try:
        yield
    except BaseException as error:
        # A panic in calamine is no Exception, and its class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        remedy = "Open it in Excel, let Excel repair it, and save it again; or fetch a fresh copy."
        raise GateError(path, f"this workbook is damaged or cut short ({error}).", remedy) from error


@dataclass(eq=False)
class Workbook:
    path: Path
    format: str  # "xlsx", "xlsb", "xls" or "csv"
    file_hash: str
    sheets: tuple[Sheet, ...]
    contents: Contents
    delimiter: str = ""  # of a CSV file
    decimal: str | None = None  # the decimal mark of numbers typed as text, where it is known

    @cached_property
    def _by_name(self) -> dict[str, Sheet]:
        return {sheet.name: sheet for sheet in self.sheets}

    def has_sheet(self, name: str) -> bool:
        return name in self._by_name or any(fold(sheet.name) == fold(name) for sheet in self.sheets)

    def sheet(self, name: str) -> Sheet:
        """By name, in any case. "" is the only sheet."""
        if name in self._by_name:
            return self._by_name[name]
        found = [sheet for sheet in self.sheets if not name or fold(sheet.name) == fold(name)]
        if len(found) != 1:
            problem = f'there is no sheet "{name}".' if name else "the address must name one of its sheets."
            raise GateError(self.path, problem, suggest(name, self._by_name))
        return found[0]

    @cached_property
    def names(self) -> list[DefinedName]:
        with reading(self.path):
            return self.contents.names()

    @cached_property
    def _names(self) -> dict[tuple[str, str], DefinedName]:
        return {(name.sheet, name.name.casefold()): name for name in self.names}

    def name_seen_from(self, sheet: str, name: str) -> DefinedName | None:
        """As in Excel, a sheet's own name hides the workbook's."""
        return self._names.get((sheet, name.casefold())) or self._names.get(("", name.casefold()))

    @cached_property
    def tables(self) -> list[Table]:
        with reading(self.path):
            return self.contents.tables()

    @cached_property
    def images(self) -> dict[str, bytes]:
        """Every stored image, whether or not a sheet shows it."""
        with reading(self.path):
            return self.contents.images()

    @cached_property
    def _pictures(self) -> tuple[Picture, ...]:
        with reading(self.path):
            found = [picture for picture in self.contents.pictures() if picture.image in self.images]
        order = {name: number for number, name in enumerate(self._by_name)}
        counts: Counter[str] = Counter()
        numbered = []
        for picture in sorted(found, key=lambda picture: order.get(picture.sheet, 0)):
            counts[picture.sheet] += 1
            kind = image_format(self.images[picture.image])
            numbered.append(replace(picture, number=counts[picture.sheet], format=kind))
        return tuple(numbered)

    def pictures(self) -> tuple[Picture, ...]:
        return self._pictures

    def picture_bytes(self, sheet: str, number: int) -> bytes:
        """The stored image of a sheet's picture, counted from 1, before any cropping or turning."""
        name = self.sheet(sheet).name
        on_sheet = [picture for picture in self._pictures if picture.sheet == name]
        if not 1 <= number <= len(on_sheet):
            problem = f'sheet "{name}" has no picture {number}; it has {len(on_sheet)}.'
            raise GateError(self.path, problem, "`sectiongate inspect` lists the pictures.")
        return self.images[on_sheet[number - 1].image]

    def notes(self) -> list[Text]:
        """All the text that is not in a cell."""
        with reading(self.path):
            found = [note for note in self.contents.notes() if note.text]
        found += [Text(sheet.name, "sheet name", sheet.name) for sheet in self.sheets]
        return found + [Text(name.name, "defined name", name.refers_to) for name in self.names]

    def unread(self) -> list[str]:
        """What may hold text that no search can see."""
        shown = {picture.image for picture in self._pictures}
        found = [f"text inside picture {picture.sheet}#{picture.number}" for picture in self._pictures]
        found += [f"text inside the stored image {image}" for image in self.images if image not in shown]
        with reading(self.path):
            found += [f"the embedded file {name}" for name in self.contents.embedded_files()]
            uncalculated = [sheet.name for sheet in self.sheets if self.contents.lacks_results(sheet.name)]
        return found + [f'formulas with no stored result on sheet "{name}"' for name in uncalculated]

    @cached_property
    def content_hash(self) -> str:
        """Changes with any value, formula or picture, but not with styles or the program that saved it."""
        return cached(["workbook", self.file_hash, self.sheets[0].name], str, self._hash_content)

    def _hash_content(self) -> str:
        sheets = list(map(_hash_sheet, self.sheets))
        images = {image: hash_bytes(content) for image, content in self.images.items()}
        return hash_value([sheets, [(picture.sheet, images[picture.image]) for picture in self._pictures]])


def _hash_sheet(sheet: Sheet) -> str:
    def plain(value: CellValue) -> object:
        # Programs store from 15 to 17 digits of the same number.
        return f"{value:.13g}" if type(value) in (float, int) else [show(value)]

    rows = {
        row: filled
        for row, values in enumerate(sheet.rows)
        if (filled := {column: plain(value) for column, value in enumerate(values) if value != ""})
    }
    return hash_bytes(msgspec.json.encode([sheet.name, rows, sorted(sheet.markup.formulas.items())]))
