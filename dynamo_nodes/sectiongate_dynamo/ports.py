"""What crosses a node's ports: checks on the way in, and safe values on the way out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import wraps
from math import isfinite
from typing import Any, Callable

from sectiongate_bridge.errors import BridgeError

# By port name. Dynamo's dictionaries take only text as keys, and do not keep their order.
Outputs = dict[str, Any]


def node(**shut: object) -> Callable[[Callable[..., Outputs]], Callable[..., Outputs]]:
    """Gives a node that could not run its `shut` outputs, and the reason on `message`."""

    def decorate(function: Callable[..., Outputs]) -> Callable[..., Outputs]:
        @wraps(function)
        def run(*inputs: object) -> Outputs:
            try:
                return {**shut, **function(*inputs)}
            except BridgeError as error:
                return {**shut, "message": f"Could not run. {error}"}

        return run

    return decorate


def flattened(value: object) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from flattened(item)
    else:
        yield value


def wrong(port: str, value: object, wanted: str) -> BridgeError:
    if value is None:
        return BridgeError(f'"{port}" received null, so a node before it gave nothing. It needs {wanted}.')
    if isinstance(value, (str, int, float)):
        found = repr(value)[:60]
    else:
        found = "a dictionary" if isinstance(value, dict) else f"a {type(value).__name__}"
    return BridgeError(f'"{port}" received {found}. It needs {wanted}.')


def text(port: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise wrong(port, value, "text")
    return value.strip()


def number(port: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not isfinite(value):
        raise wrong(port, value, "a number")
    return float(value)


def switch(port: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise wrong(port, value, "true or false")
    return value


def made_by(maker: str, port: str, value: object) -> dict[str, Any]:
    """A dictionary that another node of this package gave. Each is marked with its kind."""
    if not isinstance(value, dict) or value.get("kind") != maker:
        raise wrong(port, value, f"a {maker} from a Sectiongate node")
    return value


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
