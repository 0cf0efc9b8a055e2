"""Writes a copy of an .xlsx file that differs only in the cells that were changed."""

import io
import posixpath
import re
import zipfile
from collections.abc import Collection, Mapping
from html import escape
from itertools import groupby

from sectiongate.models.workbook.cells import Content, Error, Spot
from sectiongate.models.workbook.formulas import text_at
from sectiongate.models.workbook.xlsx import FORMULA, Xlsx
from sectiongate.sources.workbook.package import part_name

# The type, and the marks of a spilling formula and of a picture in a cell.
_TYPE = re.compile(rb"""\s(?:t|vm)\s*=\s*["'][^"']*["']""")
_SPILL_MARK = re.compile(rb"""\scm\s*=\s*["'][^"']*["']""")
_CHAIN_ENTRY = re.compile(rb"<(?:\w+:)?(Override|Relationship)\s[^>]*calcChain[^>]*>(?:\s*</(?:\w+:)?\1>)?")


def patched(original: bytes, book: Xlsx, contents: Mapping[Spot, Content], typed: Collection[Spot]) -> bytes:
    """`contents` are the cells' new values. Those that were `typed` in lose their formulas."""
    overwritten = {book.formulas[spot] for spot in typed if spot in book.formulas}
    # None takes a cell's formula away. The rest of an array cannot stand without the cell that was
    # overwritten, and the rest of a shared formula needs text of its own.
    formulas: dict[Spot, str | None] = {}
    for spot, formula in book.formulas.items() if overwritten else ():
        if formula in overwritten:
            formulas[spot] = (
                text_at(formula, spot) if formula.kind == "shared" and spot not in typed else None
            )
    edited = [spot for spot in sorted(contents.keys() | formulas.keys()) if book.element(spot)]
    parts: dict[str, bytes | None] = {}
    for sheet, spots in groupby(edited, key=lambda spot: spot.sheet):
        xml, pieces, done = book.sheets[sheet].xml, [], 0
        for spot in spots:
            if cell := book.element(spot):
                content = contents[spot] if spot in contents else book.stored(spot)
                pieces += [xml[done : cell.start()], _cell(cell, content, formulas.get(spot, ""))]
                done = cell.end()
        parts[book.sheet_parts[sheet]] = b"".join([*pieces, xml[done:]])
    if overwritten:
        # Excel calls a file damaged if its calculation chain lists a cell that has no formula.
        for chain in book.package.linked(book.package.main, "calcChain"):
            folder, name = posixpath.split(book.package.main)
            parts[chain] = None
            for part in ("[content_types].xml", posixpath.join(folder, "_rels", f"{name}.rels")):
                parts[part] = _CHAIN_ENTRY.sub(b"", book.package.read(part))
    return _zipped(original, parts) if parts else original


def _escaped(text: str) -> bytes:
    unsafe = r"[\x00-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)"
    return re.sub(unsafe, lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False)).encode()


def _cell(cell: re.Match[bytes], content: Content, formula: str | None) -> bytes:
    """An empty `formula` keeps the one that the cell has."""

    def element(name: bytes, inside: bytes, attributes: bytes = b"") -> bytes:
        return b"<%b%b%b>%b</%b%b>" % (cell["prefix"], name, attributes, inside, cell["prefix"], name)

    attributes, inside = _TYPE.sub(b"", cell["attributes"] or b""), b""
    if formula is None:
        attributes = _SPILL_MARK.sub(b"", attributes)
    elif formula:
        inside = element(b"f", _escaped(formula))
    elif kept := FORMULA.search(cell["inside"] or b""):
        inside = kept[0]
    match content:
        case bool():
            kind, value = b' t="b"', b"%d" % content
        case Error(code):
            kind, value = b' t="e"', code.encode()
        case str():
            kind, value = b' t="str"', _escaped(content)
        case _:
            kind, value = b"", b"" if content is None else repr(content).removesuffix(".0").encode()
    return element(b"c", inside + element(b"v", value), attributes + kind)


def _zipped(original: bytes, parts: Mapping[str, bytes | None]) -> bytes:
    """None leaves a part out."""
    source = zipfile.ZipFile(io.BytesIO(original))
    entries = sorted(source.infolist(), key=lambda entry: entry.header_offset)
    ends = [*(entry.header_offset for entry in entries[1:]), source.start_dir]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for entry, end in zip(entries, ends, strict=True):
            if (name := part_name(entry.filename)) not in parts:
                # Copied while still compressed: scans and other sheets are most of a workbook.
                packed = original[entry.header_offset : end]
                entry.header_offset = file.tell()
                archive.start_dir += file.write(packed)
                archive.filelist.append(entry)
            elif (part := parts[name]) is not None:
                archive.writestr(entry, part, compresslevel=1)
    return file.getvalue()
