"""Whether a saved result still rests on today's files, and comes out the same when measured again."""

from collections.abc import Iterator
from math import isclose
from typing import Any

import msgspec

from sectiongate.evidence.readings import Fault
from sectiongate.evidence.report import Basis, Evidence

# Sines and arc tangents differ in their last digits between Windows and Linux.
_PLATFORM_NOISE = 1e-7


def stale(what: str) -> Fault:
    return Fault(code="RESULT_STALE", key=what, message=f"{what} has changed since this result was made.")


def stale_faults(saved: Basis, current: Basis) -> list[Fault]:
    return [stale(what) for what in saved.changed_in(current)]


def replay_faults(saved: Evidence, replayed: Evidence) -> list[Fault]:
    if saved != replayed:
        for place in _differences("evidence", msgspec.to_builtins(saved), msgspec.to_builtins(replayed)):
            message = f"Measuring the saved geometry again gives another {place}."
            return [Fault(code="REPLAY_DIFFERS", key="report", message=message)]
    return []


def _differences(place: str, saved: Any, replayed: Any) -> Iterator[str]:
    if isinstance(saved, dict) and isinstance(replayed, dict):
        for key in saved | replayed:
            yield from _differences(f"{place}.{key}", saved.get(key), replayed.get(key))
    elif (
        isinstance(saved, tuple | list) and isinstance(replayed, tuple | list) and len(saved) == len(replayed)
    ):
        for position, pair in enumerate(zip(saved, replayed, strict=True)):
            yield from _differences(f"{place}[{position}]", *pair)
    elif isinstance(saved, float) and isinstance(replayed, float):
        if not isclose(saved, replayed, rel_tol=1e-12, abs_tol=_PLATFORM_NOISE):
            yield place
    elif saved != replayed:
        yield place
