"""The pictures of an xls file. Record numbers and layouts are those of [MS-ODRAW]."""

import struct
import zlib
from collections.abc import Iterator

from sectiongate.contract.addresses import cell_name
from sectiongate.sources.workbook.contents import MAX_UNPACKED_BYTES, Picture

_SHAPE, _STORED_IMAGE, _SHAPE_FLAGS, _PROPERTIES, _ANCHOR = 0xF004, 0xF007, 0xF00A, 0xF00B, 0xF010
_METAFILES, _BITMAP = (0xF01A, 0xF01B, 0xF01C), 0xF01F
_ROTATION, _CROPS, _IMAGE_NUMBER = 0x004, range(0x100, 0x104), 0x104


def _records(content: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The kind, instance and body of each record, those inside containers included."""
    at = 0
    while at + 8 <= len(content):
        version, kind, size = struct.unpack_from("<HHI", content, at)
        size = 0 if version & 0xF == 0xF else size
        yield kind, version >> 4, content[at + 8 : at + 8 + size]
        at += 8 + size


def image_name(number: int) -> str:
    return f"image{number}"


def stored_images(drawing_group: bytes) -> dict[str, bytes]:
    entries = (body for kind, _, body in _records(drawing_group) if kind == _STORED_IMAGE)
    images, room = {}, MAX_UNPACKED_BYTES
    for number, entry in enumerate(entries, 1):
        if record := next(_records(entry[36 + entry[33] :]), None):
            images[image_name(number)] = image = _image(*record, room)
            if (room := room - len(image)) <= 0:
                raise ValueError("its pictures unpack to over the limit of 1 GiB")
    return images


def _image(kind: int, instance: int, body: bytes, most_bytes: int) -> bytes:
    body = body[32 if instance & 1 else 16 :]  # one or two checksums
    if kind in _METAFILES:
        return zlib.decompressobj().decompress(body[34:], most_bytes) if body[32] == 0 else body[34:]
    if kind == _BITMAP:
        header, bits, packing, colours = struct.unpack_from("<I10xHI12xI", body, 1)
        palette = colours or (2**bits if bits <= 8 else 3 * (packing == 3 and header == 40))
        return b"BM" + struct.pack("<I4xI", 13 + len(body), 14 + header + 4 * palette) + body[1:]
    return body[1:]


def placed_pictures(sheet: str, drawing: bytes) -> Iterator[Picture]:
    shapes: list[dict[int, tuple[int, bytes]]] = [{}]
    for kind, instance, body in _records(drawing):
        if kind == _SHAPE:
            shapes.append({})
        shapes[-1][kind] = instance, body
    cell = ""
    for shape in shapes:
        # A shape in a group has no anchor, and keeps that of the group before it.
        if _ANCHOR in shape:
            column, row = struct.unpack_from("<2xH2xH", shape[_ANCHOR][1])
            cell = cell_name((row, column))
        count, body = shape.get(_PROPERTIES, (0, b""))
        properties = {key & 0x3FFF: value for key, value in struct.iter_unpack("<HI", body[: 6 * count])}
        if _IMAGE_NUMBER in properties:
            yield Picture(
                sheet=sheet,
                image=image_name(properties[_IMAGE_NUMBER]),
                cell=cell,
                grouped=bool(shape[_SHAPE_FLAGS][1][4] & 2),
                cropped=any(map(properties.get, _CROPS)),
                rotated=bool(properties.get(_ROTATION)),
            )
