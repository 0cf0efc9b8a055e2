"""Reads snapshots. Parts that a case left alone are not parsed again."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any

import msgspec

from sectiongate.errors import GateError
from sectiongate.geometry.curves import Frame
from sectiongate.geometry.snapshot import parse_frames

_SEE_FORMAT = "See docs/snapshot.md."


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(data := dict(pairs)) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise ValueError(f'"{name}" is there twice, so one of the two would go unchecked')
    return data


def decode_snapshot(text: str, where: object, *, quickly: bool = False) -> dict[str, Any]:
    """`quickly` is for a writer that is known not to repeat a name."""
    try:
        data = None
        with suppress(msgspec.DecodeError):
            data = msgspec.json.decode(text) if quickly else None
        # Exporters write NaN, which msgspec refuses, and which must become a finding about its part.
        data = data or json.loads(text, object_pairs_hook=_once_each)
    except (ValueError, RecursionError) as error:
        raise GateError(where, f"this is not whole, valid JSON ({error}).", "Export it again.") from error
    if not isinstance(data, dict) or data.get("schema") != 1:
        raise GateError(where, 'this is not a snapshot with "schema": 1.', _SEE_FORMAT)
    return data


class SnapshotReader:
    """Compares each snapshot with the first one that it read."""

    def __init__(self) -> None:
        self._first: tuple[dict[str, Any], dict[str, Frame]] | None = None

    def frames(self, text: str, where: object) -> dict[str, Frame]:
        data = decode_snapshot(text, where, quickly=self._first is not None)
        units, raw_frames = data.get("units"), data.get("frames")
        if self._first is None or units != self._first[0]["units"] or not isinstance(raw_frames, dict):
            frames = parse_frames(raw_frames, units, where)
            self._first = self._first or (data, frames)
            return frames
        known = {}
        for name, raw in raw_frames.items():
            if name in self._first[1] and isinstance(raw, dict) and isinstance(raw.get("parts"), dict):
                before, parsed = self._first[0]["frames"][name]["parts"], self._first[1][name].parts
                same = [part for part, curves in before.items() if raw["parts"].get(part, ...) == curves]
                known[name] = {part: parsed[part] for part in same}
                for part in same:
                    del raw["parts"][part]
        frames = parse_frames(raw_frames, units, where)
        for name, kept in known.items():
            # In the order of the first snapshot, which is also how a recording gives them back.
            parts = kept | frames[name].parts
            in_order = {part: parts[part] for part in self._first[1][name].parts if part in parts}
            frames[name] = msgspec.structs.replace(frames[name], parts=in_order | parts)
        return frames
