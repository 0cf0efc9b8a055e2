"""A DXF file: its text, dimensions and linework. ezdxf is imported only when the file must be parsed."""

import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sectiongate.cache import cached
from sectiongate.errors import GateError
from sectiongate.files import hash_bytes, read_bytes
from sectiongate.geometry.curves import Point
from sectiongate.sources.dxf.contents import DxfDimension, DxfInventory, DxfText, DxfWording
from sectiongate.sources.dxf.garbling import looks_garbled

if TYPE_CHECKING:
    from sectiongate.sources.dxf.linework import Linework
    from sectiongate.sources.dxf.loading import Loaded

__all__ = ["Dxf", "DxfDimension", "DxfText", "is_cad", "open_dxf"]

# A parsed drawing takes about ten times its size in memory.
MAX_DXF_BYTES = 500 * 2**20

# What changes with every save. The second is the stamp of programs that write with ezdxf.
_HEADER_STAMP = re.compile(rb"\n\$(?:TD[A-Z]+|VERSIONGUID|FINGERPRINTGUID|HANDSEED|LASTSAVEDBY)\n.*\n.*")
_WRITER_STAMP = re.compile(rb" @ \d{4}-\d\d-\d\dT[\d:.]+\+00:00\n")
BINARY_MARK = b"AutoCAD Binary DXF\r\n\x1a\x00"


def is_cad(path: Path) -> bool:
    return path.suffix.lower() in (".dxf", ".dwg")


def open_dxf(path: Path, encoding: str | None = None) -> "Dxf":
    """`encoding` overrules the code page that the file declares."""
    content = read_bytes(path, MAX_DXF_BYTES)
    if re.match(rb"AC\d[\d.]{3}", content):
        remedy = "Save it as DXF from your CAD program (SAVEAS), or convert it with the ODA File Converter."
        raise GateError(path, "this is a DWG file, which cannot be read.", remedy)
    if not content.strip():
        raise GateError(path, "this file is empty.", "Copy or export it again.")
    if not content.startswith(BINARY_MARK):
        content = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        # Some exporters pad every line, and a padded section name would lose the whole section.
        if re.search(rb"\nENTITIES[ \t]+\n", content):
            content = b"\n".join(line.rstrip(b" \t") for line in content.split(b"\n"))
    return Dxf(path, content, encoding)


class Dxf:
    def __init__(self, path: Path, content: bytes, encoding: str | None) -> None:
        self.path, self._content, self._encoding = path, content, encoding

    @cached_property
    def content_hash(self) -> str:
        """The same whatever the line ends, and whenever a text DXF was saved."""
        return hash_bytes(_WRITER_STAMP.sub(b"\n", _HEADER_STAMP.sub(b"", self._content)))

    def texts(self) -> tuple[DxfText, ...]:
        """Every piece of text, once for each place where it is defined, shown or not."""
        return self._wording.texts

    def passages(self) -> list[list[DxfText]]:
        """The texts that stand next to each other, in reading order."""
        return [[self.texts()[number] for number in passage] for passage in self._wording.passages]

    def garbled(self) -> tuple[DxfText, ...]:
        """The texts that look as if they were written in another encoding."""
        return tuple(text for text in self.texts() if looks_garbled(text.text))

    def dimensions(self) -> tuple[DxfDimension, ...]:
        return self._wording.dimensions

    def unread(self) -> tuple[str, ...]:
        """Whole sentences about what may hold text that `texts` lacks."""
        return self._wording.unread

    def inventory(self) -> DxfInventory:
        from sectiongate.sources.dxf.survey import take_inventory

        return take_inventory(self.loaded, self._wording)

    def linework(self, mm_per_unit: float, origin: Point = (0.0, 0.0)) -> "Linework":
        """Model space with its blocks expanded, in mm from `origin`, a point in the file's coordinates."""
        from sectiongate.sources.dxf.linework import Linework

        return Linework(self.loaded, self.path, self.content_hash, mm_per_unit, origin)

    @cached_property
    def loaded(self) -> "Loaded":
        from sectiongate.sources.dxf.loading import load

        return load(self._content, self.path, self._encoding)

    @cached_property
    def _wording(self) -> DxfWording:
        def read() -> DxfWording:
            from sectiongate.sources.dxf.loading import load, without_plain_linework
            from sectiongate.sources.dxf.survey import read_wording

            return read_wording(load(without_plain_linework(self._content), self.path, self._encoding))

        return cached(["dxf", self.content_hash, self._encoding], DxfWording, read)
