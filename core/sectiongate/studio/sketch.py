"""Lets the core read a contract that is only half written, a few tables at a time."""

from copy import copy
from pathlib import Path
from typing import Any

from sectiongate.contract.load import gate_of
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError
from sectiongate.files import stamp
from sectiongate.sources.library import Sources
from sectiongate.studio.editing import Key, Raw, term_at
from sectiongate.studio.folder import Folder

# What a contract must have before any table of it can be read.
_SCAFFOLD = {"schema": 1, "scope": "A sketch", "geometry": {"host": "dynamo"}}


def table(terms: Any, *key: str) -> Raw:
    """Empty where it is missing, or is something else."""
    return found if isinstance(found := term_at(terms, key), dict) else {}


def entries(terms: Any, *key: str) -> dict[str, Raw]:
    return {name: table(terms, *key, name) for name in table(terms, *key)}


class Sketcher:
    """Keeps the workbooks open until their files or their entries change."""

    def __init__(self, path: Path, folder: Folder) -> None:
        self.path, self.folder = path, folder
        self.edition: object = None
        self._opened = Sources(self.gate({}))
        # What has been read from this edition, since each click would read every parameter again.
        self.read: dict[str, Any] = {}

    def gate(self, terms: Raw, *kept: str, **tables: Any) -> Gate:
        """A contract of nothing but the `kept` tables of `terms`, and `tables`."""
        raw = _SCAFFOLD | {name: terms[name] for name in kept if name in terms} | tables
        return gate_of(raw, self.path)

    def sources(self, terms: Raw, *kept: str, **tables: Any) -> Sources:
        gate = self.gate(terms, "sources", *kept, **tables)
        named = {name: gate.contract.source(name) for name in gate.contract.sources}
        edition = named, [stamp(self.folder.file(source.path)) for source in named.values()]
        if edition != self.edition:
            self.edition, self._opened, self.read = edition, Sources(gate), {}
        # The copy shares the open files.
        sources = copy(self._opened)
        sources.gate = gate
        return sources

    def require_sound(self, terms: Raw, key: Key) -> None:
        """Raises GateError if the parameter, part or role that holds `key` is not a valid one."""
        match key:
            case ("parameters", str(name), *_) if (entry := term_at(terms, key[:2])) is not None:
                self.gate(terms, "sources", parameters={name: entry})
            case ("parts", str(name), *_) if (entry := term_at(terms, key[:2])) is not None:
                stand_in = {"label": "any", "unit": "mm"}
                self.gate(
                    {}, parameters=dict.fromkeys(table(terms, "parameters"), stand_in), parts={name: entry}
                )
            case ("drawings", str(name), "roles", str(role), *_) if entry := term_at(terms, key[:4]):
                self.gate({}, drawings={name: {"image": "", "roles": {role: entry}}})

    def problem(self, terms: Raw, key: Key) -> str:
        try:
            self.require_sound(terms, key)
        except GateError as error:
            return advice(error)
        return ""


def advice(error: GateError) -> str:
    """For showing beside the thing at fault, where its place goes without saying."""
    return f"{error.problem[:1].upper()}{error.problem[1:]} {error.remedy}".strip()
