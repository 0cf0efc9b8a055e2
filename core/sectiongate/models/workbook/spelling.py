"""A new value written as the cell has its old one, so that a model reads it as it does today."""

import re
from contextlib import suppress
from math import isclose

from sectiongate.models.workbook.cells import Content, Entry
from sectiongate.sources.numbers import SWITCH_WORDS, fold, is_number, numbers_in, read_number

_FIGURES = re.compile(r"(?:(?<!\w)[-+−])?(?:[0-9]+(?:[., \u00a0'’][0-9]+)*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")


def spelled_like(old: Content, new: Entry, decimal: str | None) -> Entry:
    """`decimal` is the file's decimal mark, where that is known."""
    if isinstance(new, str):
        return new
    if not isinstance(old, str):
        return bool(new) if isinstance(old, bool) or isinstance(new, bool) else float(new)
    for on, off in SWITCH_WORDS:
        if fold(old) in (on, off):
            word = on if new else off
            return word.upper() if old.isupper() else word.title() if old.istitle() else word
    if not is_number(old):
        return float(new)
    if re.search("°.*['’′]", old):
        minutes, seconds = divmod(round(abs(new) * 3600, 6), 60)
        return f"{'-' * (new < 0)}{minutes // 60:.0f}°{minutes % 60:02.0f}'{seconds:09.6f}\""
    figures = list(_FIGURES.finditer(old))
    digits = f"{new:.15g}"
    # Three decimals could be taken for thousands.
    digits += "0" if re.search(r"\.[0-9]{3}$", digits) else ""
    has_comma = (
        figures and re.search(r",[0-9]+$", figures[-1][0]) and not re.search(r",[0-9]{3}$", figures[-1][0])
    )
    digits = digits.replace(".", decimal or ("," if has_comma else "."))
    with suppress(ValueError, IndexError):
        text = old[: figures[-1].start()] + digits + old[figures[-1].end() :]
        if isclose(read_number(text, decimal)[0], new):
            return text
    # Such as feet and inches, which have no place for the new figure.
    return f"{digits} {numbers_in(old)[-1].unit or ''}".rstrip()
