"""The terms of a comparison as plain data, and how two sets of them differ."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from sectiongate.contract.policy import POLICY
from sectiongate.contract.schema import Contract
from sectiongate.geometry.measure import PROPERTIES

LockedTerms = dict[str, Any]
_Key = tuple[str, ...]

# A new entry in one of these is a new check, or something that one needs.
_OPEN_TABLES = {"sources", "parameters", "parts", "relations", "drawings", "lofts", "frame_names"}


def terms_of(contract: Contract, frame_names: Iterable[str]) -> LockedTerms:
    terms: LockedTerms = msgspec.json.decode(msgspec.json.encode(contract))
    # Confirming a draft is the step that a draft asks for, and a time limit can only stop a run.
    del terms["draft"], terms["geometry"]["time_limit_s"]
    lofts: LockedTerms = {}
    for loft in terms["lofts"]:
        name = " in ".join([loft["part"], *loft["frames"]])
        while name in lofts:
            name += "'"
        lofts[name] = loft
    terms |= {
        "lofts": lofts,
        "thresholds": msgspec.json.decode(msgspec.json.encode(POLICY)),
        "frame_names": dict.fromkeys(frame_names, True),
    }
    stated: LockedTerms = _stated(terms)
    return stated


def _stated(value: Any) -> Any:
    """Leaves out what is unset, so that a key which a later release adds is not drift."""
    if isinstance(value, dict):
        unset = {name for name, item in value.items() if item is None or item is False or item == []}
        return {name: _stated(item) for name, item in value.items() if name not in unset}
    return [_stated(item) for item in value] if isinstance(value, list) else value


def drift(locked: LockedTerms, current: LockedTerms) -> list[str]:
    """A line for each difference that is more than an added check."""
    return [
        _describe(key, old, new)
        for key, old, new in _differences((), locked, current)
        if old is not None or not _adds_check(key, new, locked)
    ]


def _differences(key: _Key, old: Any, new: Any) -> Iterator[tuple[_Key, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in sorted(old.keys() | new.keys()):
            yield from _differences((*key, name), old.get(name), new.get(name))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, (old_item, new_item) in enumerate(zip(old, new, strict=True), 1):
            yield from _differences((*key, str(number)), old_item, new_item)
    elif old != new:
        yield key, old, new


def _adds_check(key: _Key, new: Any, locked: LockedTerms) -> bool:
    match key:
        case ("parts", name):
            # Saying where a part exists would excuse it from the checks that already name it.
            narrows = new.keys() & {"when", "frames"} and json.dumps(name) in json.dumps(locked)
            return "unchecked" not in new and not narrows
        case ("parts", _, name):
            return name in PROPERTIES
        case ("drawings", _):
            return not any(map(_is_exempt, new["roles"].values()))
        case ("drawings", _, "roles", _):
            return not _is_exempt(new)
        case ("parameters", _, "confirm"):
            return True
        case (table, _):
            return table in _OPEN_TABLES
    return False


def _is_exempt(role: LockedTerms) -> bool:
    return "class" in role or "invalid" in role


def _describe(key: _Key, old: Any, new: Any) -> str:
    def shown(value: Any) -> str:
        text = json.dumps(value, ensure_ascii=False, sort_keys=True)
        return text if len(text) <= 200 else text[:200] + "..."

    place = ".".join(key)
    if old is None:
        return f"{place} was added: {shown(new)}."
    if new is None:
        return f"{place} was removed; it was {shown(old)}."
    return f"{place} changed from {shown(old)} to {shown(new)}."
