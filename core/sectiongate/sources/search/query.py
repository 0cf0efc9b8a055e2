"""What counts as a hit: the same words however they are typed, or the same quantity in any unit."""

import re
from bisect import bisect, bisect_left
from collections.abc import Sequence
from math import inf, isclose
from typing import NamedTuple

from sectiongate.errors import GateError
from sectiongate.sources.numbers import WORTH, Quantity, fold, is_chainage, numbers_in, read_chainage

MAX_QUERY_CHARACTERS = 1000
# As a unit: whichever would make the number a hit. It picks the cells whose labels are worth reading.
ANY_UNIT = "any"
# A formula's result is seldom the very number that a person types.
_CLOSE = 1e-9
# Drafters type any of four characters for a diameter, and word processors change quotes and x.
_LOOKALIKES = str.maketrans("∅⌀φ‘’“”×", "øøø''\"\"x", "\xad")
# "rock-bolt", "rock_bolt" and "R=5850" are also written with a space, or with nothing.
_JOINER = re.compile(r"[_=]|(?<=[^\W\d])[-‐‑–](?=\s*[^\W\d]|$)")
# The 6 of "B-6" or "P6-1" is no length, but "H-300", "EL-12.5" and the bars "T16-200" may hold one.
_MARK = re.compile(
    r"(?![DHNTY][0-9]{2}-[0-9]{3})[A-Za-z](?:[0-9]{1,2}-[0-9]+|[-_][0-9]{1,2})(?![0-9]|[.,][0-9])"
)
_LIST = re.compile(r"[0-9][0-9.,]{3,}[0-9]")
_LENGTHS = ("mm", "cm", "dm", "m", "km", "in", "ft")
_ANGLES = ("deg", "rad", "gon")
_RATIOS = ("%", "‰")
_ALIKE = {unit: kind for kind in (_LENGTHS, _ANGLES, _RATIOS) for unit in kind}
# The units that a number without one is likely to be in. Trying all would find 600 and 60 for 6 m.
_UNSTATED = {_LENGTHS: ("mm", "m"), _ANGLES: ("deg",), _RATIOS: ("%", "none")}
_FEET_AND_INCHES = ("in", "ft")


def _spaced(text: str) -> str:
    return " ".join(map(fold, _JOINER.sub(" ", text).split())).translate(_LOOKALIKES)


def _folded(text: str) -> str:
    folded = fold(_JOINER.sub(" ", text))
    return folded if folded.isascii() else folded.translate(_LOOKALIKES)


class Phrase:
    """Words, in which a number matches only the whole of a number, in any unit."""

    edges: Sequence[float] = ()

    def __init__(self, text: str) -> None:
        self._text, self._needle = text, _folded(text)
        self._words = [_folded(word) for word in re.findall(r"[^\W\d_]{2,}", text)]
        before = r"(?<![0-9])(?<![0-9][.,])" if self._needle[0].isdigit() else ""
        after = r"(?![0-9]|[.,]0*[1-9])" if self._needle[-1].isdigit() else ""
        if any(number.unit and number.end == len(text) for number in numbers_in(text)):
            after = "(?![a-z])"  # so that 6 m is not the start of 6 mm
        self._pattern = re.compile(before + " *".join(map(re.escape, self._needle)) + after)
        self._in_inner_units = _in_inner_units(text, None)
        self._longest_word = max(self._in_inner_units.split("\0")[::2], key=len)

    def in_text(self, text: str, decimal: str | None = None, unit: str | None = None) -> bool:
        folded = _folded(text)
        if self._needle in folded and self._pattern.search(_spaced(text)):
            return True
        return (
            "\0" in self._in_inner_units
            and self._longest_word in folded
            and self._in_inner_units in _in_inner_units(text, decimal)
        )

    def is_number(self, value: float, unit: str | None = None) -> bool:
        return False

    def may_be_partly_in(self, text: str) -> bool:
        folded = _folded(text)
        return bool(folded) and (folded in self._needle or any(word in folded for word in self._words))

    def run_in(self, texts: Sequence[str], decimal: str | None = None) -> slice | None:
        """The fewest neighbouring texts that hold the phrase between them."""

        def holds(start: int, stop: int) -> bool:
            return self.in_text(" ".join(texts[start:stop]), decimal)

        if not holds(0, len(texts)):
            return None
        stop = bisect_left(range(len(texts)), True, key=lambda stop: holds(0, stop))
        return slice(bisect_left(range(stop), True, key=lambda start: not holds(start, stop)) - 1, stop)

    def as_stored(self) -> "Number | None":
        """A cell that shows K1+200 may hold 1200, with the rest in its number format."""
        try:
            chainage = is_chainage(self._text) and read_chainage(self._text, "m", bare=True)
        except ValueError:
            return None
        return Number("", Quantity((chainage[0],), "m", 0, 0)) if chainage else None


def _in_inner_units(text: str, decimal: str | None) -> str:
    """Folded text with each number spelled one way, between a pair of null characters."""
    pieces, done = [], 0
    for number in numbers_in(text, decimal):
        if len(number.meanings) == 1:
            size = number.meanings[0] * WORTH[number.unit or "none"]
            kind = _ALIKE[number.unit][0] if number.unit else ""
            pieces += [_folded(text[done : number.start]), f"{size:.9g}{kind}"]
            done = number.end
    return "\0".join([*pieces, _folded(text[done:])])


class Number:
    """A quantity. Where the query or the text is ambiguous, as "1,200" is, either meaning is a hit."""

    def __init__(self, text: str, wanted: Quantity) -> None:
        self._text, self._wanted = text, wanted
        # In "EL-800" the dash may be a sign, which only the query can say.
        self._as_typed = Phrase(text) if text.startswith("-") else None
        unit = wanted.unit
        likely = self._in_units(_likely_units(unit)) if unit else list(wanted.meanings)
        possible = self._sizes_in_any_unit()
        self._likely, self._telltale = _edges(likely), _telltale(possible)
        self.edges: Sequence[float] = _edges(possible)  # of what is a hit in some unit

    def _in_units(self, units: tuple[str, ...]) -> list[float]:
        worth = WORTH[self._wanted.unit or "none"]
        return [size * worth / WORTH[unit] for size in self._wanted.meanings for unit in units]

    def _sizes_in_any_unit(self) -> list[float]:
        if self._wanted.unit:
            return self._in_units(_ALIKE[self._wanted.unit])
        return [
            size * WORTH[assumed] / WORTH[unit]
            for size in self._wanted.meanings
            for unit in _ALIKE
            for assumed in _likely_units(unit)
        ]

    def is_number(self, value: float, unit: str | None = None) -> bool:
        if unit is None or unit == ANY_UNIT:
            return bisect(self.edges if unit else self._likely, value) % 2 == 1
        own = self._wanted.unit
        if own and _ALIKE[own] != _ALIKE[unit]:
            return False
        return any(
            isclose(size * WORTH[assumed], value * WORTH[unit], rel_tol=_CLOSE)
            for size in self._wanted.meanings
            for assumed in ((own,) if own else _likely_units(unit))
        )

    def as_stored(self) -> "Rounded | None":
        """A cell that shows 12.35 may hold 12.3456. With under three digits, too much would round to it."""
        size, decimals = self._wanted.meanings[0], re.search(r"[.,]([0-9]+)[^0-9]*$", self._text)
        step = 10.0 ** -len(decimals[1]) if decimals else inf
        return Rounded((size - step / 2, size + step / 2)) if abs(size) >= 100 * step else None

    def in_text(self, text: str, decimal: str | None = None, unit: str | None = None) -> bool:
        """`unit` is that of the numbers in the text that have none of their own."""
        if not self._telltale.search(text):
            return False
        # "700 200" is one number to some drafters and two to others.
        readings = {text, re.sub(r"(?<=[0-9]{2}) (?=[0-9])", "\t", text), _LIST.sub(_spread_out, text)}
        marks = [mark.span() for mark in _MARK.finditer(text)] if self._wanted.unit else []
        numbers = (
            number
            for reading in readings
            for number in numbers_in(reading, decimal)
            if number.unit or not any(start <= number.start < end for start, end in marks)
        )
        if any(self.is_number(size, number.unit or unit) for number in numbers for size in number.meanings):
            return True
        return self._as_typed is not None and self._as_typed.in_text(text, decimal)


class Rounded(NamedTuple):
    """The stored numbers that show as the query does, once they are rounded."""

    edges: Sequence[float]

    def is_number(self, value: float, unit: str | None = None) -> bool:
        return self.edges[0] <= value < self.edges[1]

    def in_text(self, text: str, decimal: str | None = None, unit: str | None = None) -> bool:
        return False


def _spread_out(figures: re.Match[str]) -> str:
    """What makes no sense as one number, such as "16,20,25" or "3.5,4.5", is a list."""
    return figures[0] if numbers_in(figures[0])[0].meanings else figures[0].replace(",", "\t")


def _likely_units(unit: str) -> tuple[str, ...]:
    return (unit, *_UNSTATED[_ALIKE[unit]], *(_FEET_AND_INCHES if unit in _FEET_AND_INCHES else ()))


def _edges(sizes: list[float]) -> list[float]:
    """Each size's lower and upper limit, in order, so that one bisection tests a cell against them all."""
    distinct = sorted({float(f"{size:.12g}") for size in sizes})
    return [size + side * (abs(size) * _CLOSE + 1e-12) for size in distinct for side in (-1, 1)]


def _telltale(sizes: list[float]) -> re.Pattern[str]:
    """What a text must hold to be worth parsing: a size's first digits, or another way to write it."""
    starts = set()
    for size in sizes:
        digits = f"{abs(size):.9e}".replace(".", "")[:10].rstrip("0") or "0"
        starts.add(r"\D?".join(digits[:3]) + "(?![1-9])" * (len(digits) <= 3))
    return re.compile(f"[/'’′０-９]|9{{7}}|(?<![1-9])(?:{'|'.join(sorted(starts))})")


Query = Phrase | Number


def parse_query(text: str) -> Query:
    text = text.strip()
    if not _folded(text):
        raise GateError("find", "there is nothing to look for.", "Give some text or a number.")
    if len(text) > MAX_QUERY_CHARACTERS:
        raise GateError("find", f"the text is over {MAX_QUERY_CHARACTERS} characters.", "Give a part of it.")
    spaced = " ".join(text.split())
    match numbers_in(spaced):
        case [number] if number.meanings and number.end - number.start == len(spaced):
            return Number(spaced, number)
    return Phrase(text)
