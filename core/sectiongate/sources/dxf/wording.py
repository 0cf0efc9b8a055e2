"""DXF text as a person reads it: formatting taken out and escapes resolved."""

import re

from ezdxf.lldxf.encoding import decode_mif_to_unicode
from ezdxf.tools.text import MTextParser, TokenType, caret_decode

_UNICODE = re.compile(r"\\[Uu]\+([0-9A-Fa-f]{4})")
_PERCENT = re.compile(r"%%(\d{3}|[cdpouk%])", re.IGNORECASE)
_SYMBOLS = {"c": "Ø", "d": "°", "p": "±", "%": "%", "o": "", "u": "", "k": ""}
_MARKUP = re.compile(r"[\\{}^]")
_BREAKS = {
    TokenType.SPACE: " ",
    TokenType.NBSP: " ",
    TokenType.TABULATOR: "\t",
    TokenType.NEW_PARAGRAPH: "\n",
    TokenType.NEW_COLUMN: "\n",
    TokenType.WRAP_AT_DIMLINE: "\n",
}


def plain_name(raw: str) -> str:
    """Resolves the escapes that stand for characters outside the file's code page."""
    if "\\" not in raw:
        return raw
    text = _UNICODE.sub(lambda found: chr(int(found[1], 16)), decode_mif_to_unicode(raw))
    # A character beyond U+FFFF is escaped as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def plain_line(raw: str) -> str:
    """The text of a TEXT or an attribute."""
    return _symbols(caret_decode(plain_name(raw)))


def plain_paragraphs(raw: str) -> str:
    """The text of an MTEXT, and of leaders, cells and dimensions, which share its codes."""
    text = _symbols(plain_name(raw))
    if not _MARKUP.search(text):
        return text
    pieces = []
    for token in MTextParser(text):
        if token.type == TokenType.WORD:
            pieces.append(token.data)
        elif token.type == TokenType.STACK:
            upper, lower, divider = token.data
            # The space keeps 1 and a stacked 1/2 from reading as 11/2, and 10 squared as 102.
            gap = " " if "".join(pieces[-1:])[-1:].isdigit() else ""
            pieces.append(gap + (f"{upper} {lower}".strip() if divider == "^" else f"{upper}/{lower}"))
        else:
            pieces.append(_BREAKS.get(token.type, ""))
    return "".join(pieces)


def _symbols(text: str) -> str:
    return _PERCENT.sub(
        lambda code: chr(int(code[1])) if code[1].isdigit() else _SYMBOLS[code[1].lower()], text
    )
