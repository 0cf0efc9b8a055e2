"""Reads snapshots. A part that comes again, in another frame or case, is not parsed again."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any, TypedDict

import msgspec

from sectiongate.errors import GateError
from sectiongate.geometry.curves import Frame, Part
from sectiongate.geometry.snapshot import parse_frames, unpack_part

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


def pack_snapshot(text: str, where: object) -> bytes:
    """What a SnapshotReader takes: MessagePack, which keeps every digit and need not spell any out."""
    data = decode_snapshot(text, where)
    # What is no snapshot is refused in the words of the format.
    parse_frames(data.get("frames"), data.get("units"), where, lambda *_: Part(()))
    try:
        return msgspec.msgpack.encode({"units": data["units"], "frames": data["frames"]})
    except (OverflowError, ValueError, RecursionError) as error:
        raise GateError(where, f"it holds something that is no curve ({error}).", _SEE_FORMAT) from error


class _PackedFrame(TypedDict, total=False):
    parts: dict[str, msgspec.Raw]
    station: Any
    plane: Any


class _Packed(msgspec.Struct):
    units: str
    frames: dict[str, _PackedFrame]


class SnapshotReader:
    """Equal parts become one object, so that they are measured once and compared at no cost."""

    def __init__(self) -> None:
        self._decoder = msgspec.msgpack.Decoder(_Packed)
        self._known: dict[str, dict[bytes, Part]] = {}  # by unit
        self._order: dict[str, list[str]] = {}  # of each frame's parts, the first time

    def frames(self, packed: bytes, where: object) -> dict[str, Frame]:
        data = self._decoder.decode(packed)
        known = self._known.setdefault(data.units, {})

        def read_part(raw: msgspec.Raw, scale: float) -> Part:
            if (part := known.get(content := bytes(raw))) is None:
                part = known[content] = unpack_part(content, scale)
            return part

        frames = parse_frames(data.frames, data.units, where, read_part)
        for name, frame in frames.items():
            # A recording gives the parts back in the baseline's order, and a replay must not differ.
            if self._order.setdefault(name, order := list(frame.parts)) != order:
                first = {part: frame.parts[part] for part in self._order[name] if part in frame.parts}
                frames[name] = msgspec.structs.replace(frame, parts=first | frame.parts)
        return frames
