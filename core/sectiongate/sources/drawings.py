"""The picture that a [drawings] table names: a file, a page of one, a workbook's picture, or a DXF."""

import re
from typing import NamedTuple

from sectiongate.contract.drawings import Drawing
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, suggest
from sectiongate.files import hash_bytes, read_bytes
from sectiongate.sources.cad_sheet import CadSheet, plot
from sectiongate.sources.dxf.naming import names_dxf, open_named
from sectiongate.sources.images import Grey, read_image
from sectiongate.sources.library import Sources

_NUMBERED = re.compile(r"(.*)#(\d{1,9})", re.DOTALL)


class Sheet(NamedTuple):
    grey: Grey  # dark ink on white; too large to copy lightly
    content_hash: str
    notes: tuple[str, ...] = ()  # whole sentences about what could not be drawn, or was repaired
    cad: CadSheet | None = None


def open_drawing(gate: Gate, sources: Sources, drawing: Drawing) -> Sheet:
    where = gate.place(f'image = "{drawing.image}"')
    if names_dxf(gate, drawing.image):
        dxf, mm_per_unit = open_named(gate, sources, drawing.image, drawing.unit, where)
        grey, cad, notes = plot(dxf.linework(mm_per_unit * drawing.scale, drawing.origin), drawing, where)
        return Sheet(grey, dxf.content_hash, notes, cad)

    numbered = _NUMBERED.fullmatch(drawing.image)
    name, page = (numbered[1], int(numbered[2])) if numbered else (drawing.image, None)
    source, colon, sheet = name.partition(":")
    # One letter and a colon is a Windows drive, unless a source has that name.
    if colon and (source in gate.contract.sources or len(source) > 1):
        if source not in gate.contract.sources:
            raise GateError(where, f'there is no source "{source}".', suggest(source, gate.contract.sources))
        if page is None:
            remedy = f'Write "{name}#1" for the first; `sectiongate inspect` lists them.'
            raise GateError(where, "this does not say which of the sheet's pictures.", remedy)
        content, page = sources.workbook(source).picture_bytes(sheet, page), None
    else:
        path = sources.path(name) if name in gate.contract.sources else gate.file(name)
        content, where = read_bytes(path), str(path)
    picture = read_image(content, where, page, drawing.dpi)
    # Two pages of one file are two drawings, but "scan.pdf" and "scan.pdf#1" are one.
    return Sheet(picture.grey, hash_bytes(content) + (f"#{page}" if page and page > 1 else ""), picture.notes)
