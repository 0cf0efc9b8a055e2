"""A contract being written, with comments for the person who will finish it."""

import os
from pathlib import Path
from typing import Any

import tomlkit

from sectiongate.contract.load import contract_path, parse_gate
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError
from sectiongate.files import explained

Table = tuple[str, ...]

_ORDER = ["", "sources", "frames", "geometry", "mutation", "parameters", "parts", "drawings"]
_LONGEST_COMMENT = 300


def _comment(text: str) -> str:
    # A line break in a label would let the rest of it be read as a term of the contract.
    plain = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    return f"# {plain[:_LONGEST_COMMENT]}"


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + "".join(f"  {_value(item)},\n" for item in value) + "]"
    text: str = tomlkit.item(value).as_string()
    return text


class Draft:
    """Marked `draft = true`, so that it cannot pass until a person has been through it."""

    def __init__(self, path: Path, scope: str) -> None:
        self.path = contract_path(path)
        if os.path.lexists(self.path):
            remedy = "Name a new file with --to, or move this one away."
            raise GateError(
                self.path, "there is a contract here already, and it is never overwritten.", remedy
            )
        self._tables: dict[Table, list[str]] = {}
        self._offered: set[Table] = set()
        self.set((), "schema", 1)
        self.set((), "scope", scope, "printed on every verdict: say what is checked, and what is not")
        self.set((), "draft", True, "delete this line once you have confirmed the rest against the design")

    def relative(self, file: Path) -> str:
        try:
            return Path(os.path.relpath(file, self.path.parent)).as_posix()
        except ValueError:
            # On Windows there is no way from one drive to another.
            return file.absolute().as_posix()

    def set(self, table: Table, key: str, value: object, note: str = "", *, offered: bool = False) -> None:
        """A line that is only `offered` is written as a comment."""
        line = f"{tomlkit.key(key).as_string()} = {_value(value)}"
        lines = [f"# {text}" if offered else text for text in line.split("\n")]
        lines[-1] += f"  {_comment(note)}" if note else ""
        self._tables.setdefault(table, []).extend(lines)

    def note(self, table: Table, text: str) -> None:
        self._tables.setdefault(table, []).append(_comment(text))

    def offer(self, table: Table) -> None:
        """Writes the table's heading as a comment."""
        self._offered.add(table)

    def clear(self, table: Table) -> None:
        self._tables.pop(table, None)

    def text(self) -> str:
        blocks = []
        for table in sorted(self._tables, key=lambda table: _ORDER.index(table[0] if table else "")):
            heading = f"[{'.'.join(tomlkit.key(name).as_string() for name in table)}]"
            headings = [f"# {heading}" if table in self._offered else heading] if table else []
            blocks.append("".join(f"{line}\n" for line in headings + self._tables[table]))
        return "\n".join(blocks)

    def gate(self) -> Gate:
        return parse_gate(self.text(), self.path)

    def save(self) -> None:
        self.gate()
        content = self.text().encode()
        with explained(self.path, "write"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # "x" refuses a file that has appeared in the meantime.
            with self.path.open("xb") as file:
                file.write(content)
