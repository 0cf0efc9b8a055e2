"""The one reader of numbers and units in text. It never picks between two meanings."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from math import isfinite
from typing import NamedTuple

from sectiongate.units import SCALE

# Units that a contract cannot state are known too, so that they can contradict it.
WORTH = SCALE | {"km": 1e6, "dm": 100.0, "gon": 0.9, "‰": 0.001}
_KINDS = {"deg": "angle", "rad": "angle", "gon": "angle", "%": "ratio", "‰": "ratio", "none": "number"}
SWITCH_WORDS = (("true", "false"), ("on", "off"), ("yes", "no"), ("y", "n"))

_SPELLINGS = {
    "mm": "mm millimetre millimetres millimeter millimeters мм 毫米 ㎜",
    "cm": "cm centimetre centimetres centimeter centimeters см 厘米 ㎝",
    "dm": "dm",
    "m": "m metre metres meter meters м 米",
    "km": "km км ㎞",
    "in": "in inch inches \" ” ″ ′′ ''",
    "ft": "ft foot feet ' ’ ′",
    "deg": "deg degree degrees ° º ˚ 도 度",
    "rad": "rad radian radians",
    "gon": "gon",
    "%": "% percent pct",
    "‰": "‰",
}
_UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_UNIT = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))

# Each stays one character, so that positions in the text hold.
_PLAIN = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    # Text pasted from a web page or a PDF brings spaces of other widths, and marks of none.
    | dict.fromkeys("\u00a0\u2009\u202f\u3000\u200b\u200e\u200f\u202a\u202c\ufeff", " ")
    | {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
)
_DIGITS = r"[0-9]{1,3}(?:[ '’][0-9]{3}(?![0-9]))+(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*|(?<!\w)[.,][0-9]+"
_INCHES = r"(?:(?P<whole>[0-9]{1,9}(?:\.[0-9]+)?)[ -]?)??(?:(?P<over>[0-9]{1,3})/(?P<under>[1-9][0-9]?))?"
_NUMBER = re.compile(
    # A dash after a letter or a digit joins, as in "B-2" and "5-6".
    r"(?P<sign>(?<![\w'\"])[-+])?(?:"
    r"(?P<imperial>(?:(?P<feet>[0-9]{1,9})['’′] ?-? ?|(?=[0-9 -]{1,12}/))"
    rf"{_INCHES}(?<=[0-9])(?:[\"”″]| ?in\b))"
    rf"|(?P<digits>{_DIGITS})(?P<power>e[-+]?[0-9]{{1,3}}(?![0-9]))?"
    # "m2", "m/s" and "6 in total" hold no length.
    rf"(?:\s{{0,3}}(?P<unit>(?!in [a-z])(?:{_UNIT}))(?![a-wyz0-9²³/]|x[a-z]))?)",
    re.IGNORECASE,
)
_BEFORE = re.compile(r"(?:[^=:<>≤≥]*[^=:<>≤≥\s]\s*[=:]|[='RrDdtLHWØø⌀φΦ@]|EL\.?)?\s*")
# R6500 is a radius, but R1 and H12 are names.
_SYMBOL = re.compile(r"[A-Za-z] ?[0-9]{1,2}['’′]?")
_AFTER = re.compile(r"\.?\s*(?:\((?P<remark>[^0-9()]*)\)|(?i:ea|nos?|pcs|typ)\.?)?")
_LABEL_UNIT = re.compile(
    rf"[(\[]\s*(?:(?:units?|단위|单位|単位)\s*[:=]?\s*|in\s+)?({_UNIT})\.?\s*[)\]]"
    rf"|(?:[,\n]|_(?!in)|\sin\s|units?\s*:)\s*({_UNIT})\.?\s*:?$|(?<![0-9])\s(mm|cm|deg|%)$",
    re.IGNORECASE,
)
_DEGREES_MINUTES = re.compile(
    r"(-?)([0-9]{1,3})[°º˚] ?([0-5]?[0-9])['’′](?: ?([0-5]?[0-9](?:[.,][0-9]+)?)(?:[\"”″]|''))?"
)
_CHAINAGE = re.compile(
    r"(?:(?:sta|ch|pk)\.? ?|(?P<km>[a-z]{0,2}k|km\.?) ?)?(?P<minus>-)?(?P<head>[0-9]{1,6})(?P<k>km?)? ?"
    r"(?P<sign>[-+]) ?(?P<whole>[0-9]{1,3})(?P<fraction>[.,][0-9]+)?(?: ?m)?",
    re.IGNORECASE,
)


class Quantity(NamedTuple):
    meanings: tuple[float, ...]  # two for "1,200"; none for "1.2.3"
    unit: str | None  # a key of WORTH
    start: int
    end: int


def fold(text: str) -> str:
    """Text without what does not change its meaning: case, spacing and Unicode form."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold().split())


def kind_of(unit: str) -> str:
    """Units of one kind convert into each other."""
    return _KINDS.get(unit, "length")


def _meanings(digits: str, decimal: str | None) -> dict[str, str]:
    """The digits as Python writes them, under each decimal mark that makes sense of them."""
    if digits.isdigit():
        return {".": digits}
    found = {}
    for mark, group in (".,", ",."):
        whole, _, fraction = digits.partition(mark)
        grouped = re.fullmatch(rf"[0-9]*|[1-9][0-9]{{0,2}}(?:[{group} '’][0-9]{{3}})+", whole)
        if grouped and (fraction.isdigit() or not fraction):
            found[mark] = f"{re.sub('[^0-9]', '', whole)}.{fraction}"
    return {decimal: found[decimal]} if decimal in found and decimal else found


def _quantity(match: re.Match[str], decimal: str | None) -> Quantity:
    sign = -1 if match["sign"] == "-" else 1
    if match["imperial"]:
        inches = float(match["whole"] or 0) + int(match["over"] or 0) / int(match["under"] or 1)
        size, unit = (int(match["feet"]) + inches / 12, "ft") if match["feet"] else (inches, "in")
        return Quantity((sign * size,), unit, *match.span())
    sizes = {float(text + (match["power"] or "")) for text in _meanings(match["digits"], decimal).values()}
    meanings = tuple(sign * size for size in sorted(sizes) if isfinite(size))
    return Quantity(meanings, unit_named(match["unit"] or ""), *match.span())


def numbers_in(text: str, decimal: str | None = None) -> list[Quantity]:
    """Every number in running text. `decimal` is the decimal mark, where the source's is known."""
    return [_quantity(match, decimal) for match in _NUMBER.finditer(text.translate(_PLAIN))]


def one_meaning(quantity: Quantity, text: str) -> float:
    if len(quantity.meanings) > 1:
        small, large = quantity.meanings
        raise ValueError(
            f'"{text}" is ambiguous: it is {small:g} if the separator is a decimal mark, and {large:g} '
            "if it groups thousands."
        )
    if not quantity.meanings:
        raise ValueError(f'"{text}" is not a number.')
    return quantity.meanings[0]


def _alone(text: str, decimal: str | None) -> Quantity | None:
    """The number that a text is, allowing for a symbol before it and a remark after."""
    text = text.translate(_PLAIN).strip()
    if _SYMBOL.fullmatch(text):
        return None
    # Searching from the last = keeps the 1 of "R1 = 6.5 m" out.
    match = _NUMBER.search(text, max(text.rfind("="), 0))
    if match and _BEFORE.fullmatch(text, 0, match.start()) and (after := _AFTER.fullmatch(text, match.end())):
        quantity = _quantity(match, decimal)
        return quantity._replace(unit=quantity.unit or unit_named(after["remark"] or ""))
    return None


def is_number(text: str) -> bool:
    return _alone(text, None) is not None or bool(_DEGREES_MINUTES.fullmatch(text.translate(_PLAIN)))


def read_number(text: str, decimal: str | None = None) -> tuple[float, str | None]:
    """The value and unit of "R=6.5m". Raises ValueError, with the cause, unless it has one meaning."""
    if re.fullmatch("[1-9][0-9]{2} [1-9][0-9]{2}", text):
        raise ValueError(f'"{text}" is ambiguous: it may be one number or two.')
    if angle := _DEGREES_MINUTES.fullmatch(text.translate(_PLAIN)):
        degrees, minutes, seconds = (float(part.replace(",", ".")) for part in angle.groups("0")[1:])
        return (-1 if angle[1] else 1) * (degrees + minutes / 60 + seconds / 3600), "deg"
    if quantity := _alone(text, decimal):
        return one_meaning(quantity, text), quantity.unit
    several = len(numbers_in(text)) > 1
    raise ValueError(f'"{text[:80]}" ' + ("holds several numbers." if several else "is not a number."))


def is_chainage(text: str) -> bool:
    return "+" in text and bool(_CHAINAGE.fullmatch(text.translate(_PLAIN).strip()))


def read_chainage(text: str, unit: str, *, bare: bool) -> tuple[float, str] | None:
    """The value and unit of "K12+345.6", or None if it is no chainage. `bare` also allows "12+345.6"."""
    match = _CHAINAGE.fullmatch(text.translate(_PLAIN).strip())
    if not match:
        return None
    in_km = bool(match["km"] or match["k"])
    if not in_km and (match["sign"] == "-" or not bare):
        return None
    head, digits = int(match["head"]), len(match["whole"])
    if in_km or (unit != "ft" and (digits == 3 or not head)):
        per_head, unit = 1000, "m"
    elif unit == "ft" and digits == 2:
        per_head = 100
    else:
        raise ValueError(f'"{text}" is ambiguous: the part before + may count 20, 100 or 1000 {unit}.')
    size = head * per_head + float(
        match["sign"] + match["whole"] + (match["fraction"] or "").replace(",", ".")
    )
    return -size if match["minus"] else size, unit


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that the plain numbers among these texts are certain to use."""
    plain = (text.strip(" -") for text in texts if "." in text or "," in text)
    options = (_meanings(text, None) for text in plain if re.fullmatch("[0-9.,]*[0-9]", text))
    return {mark for option in options if len(option) == 1 for mark in option}


@lru_cache(maxsize=2**12)
def unit_named(text: str) -> str | None:
    """The unit that a text is and no more, such as "mm" or "[m]"."""
    word = text.translate(_PLAIN).strip().strip("()[] ").rstrip(".")
    return _UNITS.get(word) or _UNITS.get(fold(word))


@lru_cache(maxsize=2**12)
def split_unit(label: str) -> tuple[str, str | None]:
    """A label or header such as "Radius (m)" without its unit, and that unit."""
    label = label.translate(_PLAIN).strip()
    if match := _LABEL_UNIT.search(label):
        return label[: match.start()] + label[match.end() :], unit_named(match[match.lastindex or 0])
    return label, None
