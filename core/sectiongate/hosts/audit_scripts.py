"""What the text of a code block or a Python node shows: its numbers, and which inputs reach which outputs.

The code is never run or compiled, so IronPython 2 and half-written scripts are read as well.
"""

import re
from typing import Literal, NamedTuple

Language = Literal["designscript", "python"]

_QUOTED = r'"(?:[^"\\\n]|\\.)*"'
_NOT_CODE = {
    "designscript": re.compile(rf"(?P<text>{_QUOTED})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL),
    "python": re.compile(
        rf"""(?P<text>(?P<mark>'''|\"\"\").*?(?:(?P=mark)|\Z)|{_QUOTED}|'(?:[^'\\\n]|\\.)*')|#[^\n]*""",
        re.DOTALL,
    ),
}
# An index is no dimension. In "0..4500..#10" the dots make a range, not decimals.
_NUMBER = re.compile(
    r"(?<=[\w\])])(?<!return)\[\s*-?\d*\s*(?::\s*-?\d*\s*)?\]|[^\W\d]\w*"
    r"|\.\.|(?P<number>(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?)"
)
_FACTORS = {0.001, 0.5, 2, 100, 180, 360, 1000, 304.8}
_NAME = re.compile(r"[^\W\d]\w*")
_ASSIGNED = re.compile(r"\s*(?!(?:else|try|finally)\b)([^\W\d]\w*)\s*(?::[^=?]*)?=(?!=)")


class Statement(NamedTuple):
    text: str
    lines_before: int
    sets: str  # "" if it names no variable
    uses: set[str]


def code_only(script: str, language: Language) -> str:
    """The script with its comments and quoted text blanked. All else keeps its position."""
    return _NOT_CODE[language].sub(lambda match: re.sub(r"[^\n]", " ", match[0]), script)


def texts_in(script: str, language: Language) -> list[str]:
    return [match["text"] for match in _NOT_CODE[language].finditer(script) if match["text"]]


def numbers_by_line(code: str) -> list[tuple[int, float]]:
    """The numbers that could be dimensions, without their signs. Lines count from 1."""
    return [
        (line, float(match["number"]))
        for line, text in enumerate(re.sub(r"[ \t]*([-+*/%])[ \t]*", r"\1", code).split("\n"), 1)
        for match in _NUMBER.finditer(text)
        if match["number"] and not _is_arithmetic(match)
    ]


def _is_arithmetic(match: re.Match[str]) -> bool:
    """Halving, counting and converting units are in every script, and would bury the real leads."""
    around = {match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]}
    value = float(match["number"])
    return bool(around & set("+-*/%" if value == 1 else "*/%" if value in _FACTORS else ""))


def python_reads(code: str, port: int) -> bool:
    """False if the script never reads IN[port], or only gives it a name that nothing uses."""
    lines = [(line, *_names(line)) for line in code.split("\n")]
    used = {"OUT"}.union(*(uses for _, _, uses in lines))
    reading = re.compile(rf"\bIN\b(?!\s*\[\s*(?!{port}\b)\d+\s*\])")
    return any(reading.search(line) and (not sets or sets in used) for line, sets, _ in lines)


def statements(script: str, outputs: int) -> list[Statement]:
    """The statement behind each output of a code block.

    Gives none where statements and outputs do not pair off, as with definitions and imperative blocks.
    """
    code = code_only(script, "designscript")
    found, lines_before = [], 0
    for match in re.finditer(r"[^;]*;", code):
        found.append(Statement(script[match.start() : match.end()], lines_before, *_names(match[0])))
        lines_before += match[0].count("\n")
    return found if len(found) == outputs and "{" not in code else []


def _names(code: str) -> tuple[str, set[str]]:
    """The variable that a statement sets, and the names that it uses."""
    named = _ASSIGNED.match(code)
    return named[1] if named else "", set(_NAME.findall(code, named.end() if named else 0))
