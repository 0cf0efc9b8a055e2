"""The catalogue of codes, for `explain` and for docs/codes.md."""

from sectiongate.codes import AREAS, CATALOGUE
from sectiongate.codes.entry import Code
from sectiongate.errors import GateError, suggest


def explain(code: str) -> str:
    name = code.strip().upper()
    if name not in CATALOGUE:
        raise GateError(code, "there is no such code.", suggest(name, CATALOGUE))
    entry = CATALOGUE[name]
    return f"{name} ({_effect(entry)})\n{entry.meaning}\nTo do: {entry.remedy}"


def _effect(entry: Code) -> str:
    return "blocks, cannot be waived" if entry.integrity else "blocks" if entry.blocking else "does not block"


def catalogue_page() -> str:
    lines = [
        "# Finding codes",
        "",
        "Codes are stable. `sectiongate explain CODE` prints one entry, and `sectiongate explain` this page.",
    ]
    for area, codes in AREAS.items():
        lines += [
            "",
            f"## {area}",
            "",
            "| Code | Effect | Meaning | What to do |",
            "| --- | --- | --- | --- |",
        ]
        lines += [f"| `{name}` | {_effect(c)} | {c.meaning} | {c.remedy} |" for name, c in codes.items()]
    return "\n".join(lines) + "\n"
