"""Carries checked geometry from node to node inside a frame or a result.

Dynamo disposes of geometry that it has seen once only a dictionary holds it, as when a custom node returns.
So what is carried is a copy that Dynamo never sees, and what is given out is a copy of that.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

Kept = dict[tuple[str, str], list[Any]]  # by frame and part


def copies(items: Iterable[Any]) -> list[Any]:
    return [item.Translate(0.0, 0.0, 0.0) for item in items]


def packed(kept: Kept) -> dict[str, Any]:
    """Flat, because a dictionary within a dictionary comes back into Python as a .NET object."""
    return {
        "geometry": [item for items in kept.values() for item in items],
        "owners": json.dumps([[*owner, len(items)] for owner, items in kept.items()]),
    }


def unpacked(carrier: Mapping[str, Any]) -> Kept:
    items = iter(carrier["geometry"])
    return {
        (frame, part): [next(items) for _ in range(count)]
        for frame, part, count in json.loads(carrier["owners"])
    }
