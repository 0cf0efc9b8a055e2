"""Bytes to an ezdxf document: in the right encoding, repaired if need be, and never half of one."""

import gc
import logging
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, StringIO
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ezdxf.document import Drawing
from ezdxf.lldxf.const import DXFError
from ezdxf.lldxf.tagger import binary_tags_loader, tag_compiler
from ezdxf.lldxf.types import DXFTag
from ezdxf.recover import Recover
from ezdxf.tools.codepage import toencoding

from sectiongate.errors import GateError
from sectiongate.sources.dxf import BINARY_MARK

# What ezdxf lets out when a file or an entity is not as it expects.
MALFORMED = (
    DXFError,
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    StopIteration,
    TypeError,
    ValueError,
    struct.error,
)
_FIRST_UTF8_VERSION = "AC1021"
# Each tag is two lines, a code and a value, and code 0 starts an entity.
_PLAIN_ENTITY = re.compile(
    rb"\n *0\n(?:LINE|ARC|CIRCLE|ELLIPSE|SPLINE|LWPOLYLINE|POINT|HATCH|SOLID|3DFACE)"
    rb"(?:\n *(?!8\n)[1-9][0-9]*\n.*)*+\n *8\n(?P<layer>.*)(?:\n *[1-9][0-9]*\n.*)*+(?=\n *0\n)"
)
_LOSS = re.compile(r"invalid floating point value \"|outside a SECTION|outside section: \(0,")
_ENTITIES = r"SECTION *\n *2 *\nENTITIES"


class Header(NamedTuple):
    """As the file has it. ezdxf fills in what is absent, and would claim metres."""

    version: str | None
    code_page: str | None
    insunits: int | None
    binary: bool


class Loaded(NamedTuple):
    document: Drawing
    header: Header
    encoding: str
    repairs: tuple[str, ...]

    def losses(self) -> list[str]:
        """The repairs that guessed a number or dropped something, and did not just mend the structure."""
        return [repair for repair in self.repairs if _LOSS.search(repair)]


def load(content: bytes, path: Path, encoding: str | None) -> Loaded:
    header = _header(content)
    declared = (
        "utf-8" if (header.version or "") >= _FIRST_UTF8_VERSION else toencoding(header.code_page or "")
    )
    encoding = encoding or declared
    try:
        b"0".decode(encoding, "replace")
    except LookupError as error:
        remedy = 'Use a name such as "cp949", "cp932", "gbk", "cp1251" or "utf-8".'
        raise GateError(path, f'"{encoding}" is not an encoding.', remedy) from error
    _check_whole(content, path, header.binary)
    try:
        with _without_collection(), _complaints() as repairs:
            if header.binary:
                document = Drawing.from_tags(tag_compiler(_binary_tags(content, declared, encoding)))
            else:
                document = _text_document(content.decode(encoding, "replace"), header.version, repairs)
            document.modelspace()
    except MALFORMED as error:
        remedy = "Open it in your CAD program with RECOVER, and save it again."
        raise GateError(path, f"this DXF is damaged past repair ({str(error)[:200]}).", remedy) from error
    return Loaded(document, header, encoding, tuple(dict.fromkeys(repairs)))


def without_plain_linework(content: bytes) -> bytes:
    """For reading text, which is a small share of a drawing. Each layer keeps one entity, for its name."""
    seen: set[bytes] = set()

    def first_on_its_layer(entity: re.Match[bytes]) -> bytes:
        if entity["layer"] in seen:
            return b""
        seen.add(entity["layer"])
        return entity[0]

    return content if content.startswith(BINARY_MARK) else _PLAIN_ENTITY.sub(first_on_its_layer, content)


def _header(content: bytes) -> Header:
    binary = content.startswith(BINARY_MARK)

    def variable(name: bytes, value: bytes) -> bytes | None:
        code = rb"\x00[\x01\x03F]\x00??" if binary else rb" *\n *\d+ *\n *"
        found = re.search(rb"\$" + name + code + b"(" + value + b")", content)
        return found[1] if found else None

    version, code_page = variable(b"ACADVER", rb"AC\d{4}"), variable(b"DWGCODEPAGE", rb"\w+")
    units = variable(b"INSUNITS", rb"[\x00-\x18](?=\x00[\x00\x09])" if binary else rb"\d{1,2}")
    return Header(
        version.decode() if version else None,
        code_page.decode() if code_page else None,
        None if units is None else units[0] if binary else int(units),
        binary,
    )


def _check_whole(content: bytes, path: Path, binary: bool) -> None:
    if not binary and not re.search(rb"(?m)^ *0 *\nSECTION *$", content):
        remedy = "Export it from your CAD program as DXF. Renaming a file does not convert it."
        raise GateError(path, "this is not a DXF file.", remedy)
    # Recovery would return whatever precedes the cut, and the rest would seem never to have been drawn.
    # Some programs do leave out the EOF mark, but they close their last section.
    closed = content.rstrip().endswith(b"\nENDSEC") and re.search(_ENTITIES.encode(), content)
    if not closed and not re.search(rb"\x00EOF\x00" if binary else rb"\n *EOF\b", content):
        raise GateError(path, "this DXF is cut short.", "Copy or export it again.")


def _binary_tags(content: bytes, declared: str, encoding: str) -> Iterator[DXFTag]:
    for tag in binary_tags_loader(content):
        if isinstance(tag.value, str) and not tag.value.isascii():
            yield DXFTag(tag.code, tag.value.encode(declared, "surrogateescape").decode(encoding, "replace"))
        else:
            yield tag


def _text_document(text: str, version: str | None, repairs: list[str]) -> Drawing:
    try:
        # ezdxf would keep the last and say nothing.
        if len(re.findall(_ENTITIES, text)) > 1:
            raise DXFError("it has several ENTITIES sections")
        # It would also lose the handles of these, which survey instruments write.
        if version == "AC1009" and "\nAcDbEntity\n" in text:
            raise DXFError("it mixes R12 with later versions")
        return Drawing.read(StringIO(text))
    except MALFORMED as error:
        repairs[:] = [f"The file is damaged ({str(error)[:200].strip()}), and was read by recovery."]
    # Recovery takes no encoding, but it resolves these escapes in any file.
    escaped = re.sub(r"[^\x00-\x7f]", lambda found: f"\\U+{min(ord(found[0]), 0xFFFD):04X}", text)
    # Half of a character, which recovery would keep, cannot be stored or printed.
    escaped = re.sub(r"(?i)\\U\+D[89A-F][0-9A-F]{2}", r"\\U+FFFD", escaped)
    # recover.read would go on to audit, which deletes sound entities such as undrawn dimensions.
    recovered = Recover.run(BytesIO(escaped.encode("ascii")))
    repairs += (message for _, message in (*recovered.errors, *recovered.fixes))
    sections = ([*chain(*section), DXFTag(0, "ENDSEC")] for section in recovered.section_dict.values())
    return Drawing.from_tags(chain(*sections, [DXFTag(0, "EOF")]))


@contextmanager
def _without_collection() -> Iterator[None]:
    # Loading makes millions of objects and frees none, so looking for garbage only costs time.
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def _complaints() -> Iterator[list[str]]:
    """What ezdxf would print about things that it ignored."""
    messages: list[str] = []

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            messages.append(record.getMessage())

    logger, listener = logging.getLogger("ezdxf"), Listener(logging.WARNING)
    logger.addHandler(listener)
    try:
        yield messages
    finally:
        logger.removeHandler(listener)
