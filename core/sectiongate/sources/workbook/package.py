"""The zip parts that xlsx and xlsb share: relationships, drawings and images."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile, ZipInfo

from sectiongate.contract.addresses import cell_name
from sectiongate.sources.workbook.contents import Contents, Picture, Text


class Link(NamedTuple):
    kind: str  # the last word of its type, which strict and ordinary files share
    part: str


def part_name(entry: str) -> str:
    """Programs differ in case, in slashes and in whether one comes first."""
    return entry.replace("\\", "/").lstrip("/").lower()


def local(name: str) -> str:
    return name.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """An attribute in any namespace."""
    return next((value for key, value in element.items() if local(key) == name), "")


def paragraphs(element: Element) -> str:
    lines = (
        "".join(
            "\n" if local(run.tag) == "br" else run.text or ""
            for run in line.iter()
            if local(run.tag) in ("t", "br")
        )
        for line in element.iterfind(".//{*}p")
    )
    return "\n".join(lines).strip()


def _shapes(element: Element, grouped: bool = False) -> Iterator[tuple[Element, bool]]:
    """Every picture and shape, and whether it is in a group."""
    # Alternate content says one thing twice: for new programs first, then for old ones.
    for child in element[:1] if local(element.tag) == "AlternateContent" else element:
        if local(child.tag) in ("pic", "sp"):
            yield child, grouped
        else:
            yield from _shapes(child, grouped or local(child.tag) == "grpSp")


def _unpacked(archive: ZipFile, entry: ZipInfo) -> bytes:
    # Asking for the stated size keeps a part that belies it from filling the memory.
    with archive.open(entry) as part:
        if len(content := part.read(entry.file_size + 1)) != entry.file_size:
            raise EOFError(f"{entry.filename} is not whole")
    return content


class Package(Contents, ABC):
    def __init__(self, archive: ZipFile) -> None:
        # Reading every part tests its checksum, which calamine does only if it reads to the part's end.
        self._parts = {part_name(entry.filename): _unpacked(archive, entry) for entry in archive.infolist()}
        self.main = next(self.linked("", "officeDocument"), "xl/workbook.xml")

    @property
    @abstractmethod
    def sheet_parts(self) -> dict[str, str]:
        """The part of each sheet, by name, in workbook order."""

    @abstractmethod
    def comments(self, sheet: str) -> Iterator[Text]: ...

    def read(self, part: str) -> bytes:
        return self._parts[part]

    def xml(self, part: str) -> Element:
        return fromstring(self.read(part))

    def links(self, part: str) -> dict[str, Link]:
        """What a part refers to inside the file, by id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for link in self.xml(listing) if listing in self._parts else ():
            target = posixpath.join(folder, unquote(link.get("Target", "")).replace("\\", "/"))
            if (target := part_name(posixpath.normpath(target))) in self._parts:
                found[link.get("Id", "")] = Link(link.get("Type", "").rpartition("/")[2], target)
        return found

    def linked(self, part: str, *kinds: str) -> Iterator[str]:
        return (link.part for link in self.links(part).values() if link.kind in kinds)

    @cached_property
    def _drawings(self) -> list[tuple[str, str, Element]]:
        parts = self.sheet_parts.items()
        return [
            (sheet, drawing, self.xml(drawing))
            for sheet, part in parts
            for drawing in self.linked(part, "drawing")
        ]

    def notes(self) -> list[Text]:
        found = [comment for sheet in self.sheet_parts for comment in self.comments(sheet)]
        for sheet, part, drawing in self._drawings:
            found += [Text(paragraphs(shape), "text box", sheet) for shape, _ in _shapes(drawing)]
            charts = list(self.linked(part, "chart", "chartEx", "diagramData"))
            charts += [shapes for chart in charts for shapes in self.linked(chart, "chartUserShapes")]
            found += [Text(paragraphs(self.xml(chart)), "chart", sheet) for chart in charts]
        return found

    def pictures(self) -> list[Picture]:
        return [picture for drawing in self._drawings for picture in self._floating(*drawing)] + [
            Picture(sheet=sheet, image=image, placement="object")
            for sheet, part in self.sheet_parts.items()
            for legacy in self.linked(part, "vmlDrawing")
            for image in self.linked(legacy, "image")
        ]

    def _floating(self, sheet: str, part: str, drawing: Element) -> Iterator[Picture]:
        links = self.links(part)
        for anchor in drawing:
            row, column = (int(anchor.findtext(f".//{{*}}from/{{*}}{axis}") or 0) for axis in ("row", "col"))
            for shape, grouped in _shapes(anchor):
                blip = shape.find(".//{*}blip")
                if local(shape.tag) == "pic" and blip is not None and attribute(blip, "embed") in links:
                    crops = (
                        side for crop in shape.iterfind(".//{*}srcRect") for side in crop.attrib.values()
                    )
                    yield Picture(
                        sheet=sheet,
                        image=links[attribute(blip, "embed")].part,
                        cell=cell_name((row, column)),
                        name=next((title.get("name", "") for title in shape.iterfind(".//{*}cNvPr")), ""),
                        grouped=grouped,
                        cropped=any(side.strip("0.%") for side in crops),
                        rotated=any(turn.get("rot", "0") != "0" for turn in shape.iterfind(".//{*}xfrm")),
                    )

    def images(self) -> dict[str, bytes]:
        return {part: self.read(part) for part in self._parts if "media/" in part and part[-1] != "/"}

    def embedded_files(self) -> list[str]:
        return [
            posixpath.basename(part)
            for part in self._parts
            if ("/embeddings/" in part and part[-1] != "/") or part.endswith("/vbaproject.bin")
        ]
