"""Reads gate.toml, and says exactly where and why when it cannot."""

import math
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import msgspec

from sectiongate.contract.schema import Contract, Gate
from sectiongate.errors import GateError, suggest
from sectiongate.files import explained, read_text

_REFERENCE = "See docs/contract.md."
_PLAIN_WORDS = {
    "`object`": "a table",
    "`array`": "a list",
    "`str`": "text in quotes",
    "`float`": "a number",
    "`int`": "a whole number",
    "`bool`": "true or false",
    " | null": "",
    " matching regex '\\\\S'": " that is not blank",
    "Object missing required field": "this needs the key",
}


def load_gate(path: Path) -> Gate:
    """`path` is the contract, or the folder that holds a gate.toml."""
    path = contract_path(path)
    return parse_gate(read_text(path), path)


def contract_path(path: Path) -> Path:
    with explained(path, "read"):
        return (path / "gate.toml" if path.is_dir() else path).absolute()


def parse_gate(text: str, path: Path) -> Gate:
    try:
        raw = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        remedy = "Text needs straight quotes, numbers a decimal point, and paths / in place of \\."
        raise GateError(path, f"this is not valid TOML: {error}.", remedy) from error
    return gate_of(raw, path)


def gate_of(raw: dict[str, Any], path: Path) -> Gate:
    """From the contract's data, as TOML gives it."""
    for key in _not_finite(raw):
        raise GateError(f"{path}, {key}", "this is not a finite number.", "Write a real figure.")
    try:
        gate = Gate(path, msgspec.convert(raw, Contract))
    except msgspec.ValidationError as error:
        key, problem, remedy = _locate("", raw, Contract, error)
        raise GateError(f"{path}, {key}" if key else path, problem, remedy) from error
    known = {"parameter": set(gate.contract.parameters), "source": set(gate.contract.sources)}
    for key, (kind, name) in gate.contract.all_references():
        if kind != "part" and name not in known[kind]:
            raise GateError(
                gate.place(key), f'there is no {kind} "{name}".', suggest(name, sorted(known[kind]))
            )
    return gate


def _items(key: str, value: object) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        yield from ((f"{key}.{name}".lstrip("."), item) for name, item in value.items())
    elif isinstance(value, list):
        yield from ((f"{key}[{number}]", item) for number, item in enumerate(value, 1))


def _not_finite(raw: object) -> Iterator[str]:
    # A tolerance of inf or nan would make a check that cannot fail.
    waiting = [("", raw)]
    for key, value in waiting:
        if isinstance(value, float) and not math.isfinite(value):
            yield key
        waiting += _items(key, value)


def _locate(key: str, value: Any, kind: Any, error: msgspec.ValidationError) -> tuple[str, str, str]:
    """Descends to the innermost value at fault, because msgspec's own path leaves out table names."""
    if inner_kinds := _inner_kinds(value, kind):
        names = list(value) if isinstance(value, dict) else list(inner_kinds)
        for name, (inner_key, item) in zip(names, _items(key, value), strict=True):
            if name not in inner_kinds:
                return inner_key, f'unknown key "{name}".', suggest(name, inner_kinds)
            try:
                msgspec.convert(item, inner_kinds[name])
            except msgspec.ValidationError as inner_error:
                return _locate(inner_key, item, inner_kinds[name], inner_error)
    if error.__cause__ is not None:
        return key, str(error.__cause__), ""
    problem = re.sub(r" - at `.*`$", "", str(error))
    for jargon, words in _PLAIN_WORDS.items():
        problem = problem.replace(jargon, words)
    choices = [str(choice) for option in _options(kind) for choice in _literals(option)]
    return key, problem + ".", suggest(str(value), choices) if choices else _REFERENCE


def _options(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _literals(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) is Literal else ()


def _inner_kinds(value: Any, kind: Any) -> dict[Any, Any]:
    """The type of each key or position that `value` may hold."""
    for option in _options(kind):
        origin, arguments = get_origin(option), get_args(option)
        if isinstance(value, dict) and origin is dict:
            return dict.fromkeys(value, arguments[1])
        if isinstance(value, dict) and origin is None and issubclass(option, msgspec.Struct):
            return {field.encode_name: field.type for field in msgspec.structs.fields(option)}
        if isinstance(value, list) and origin is tuple and arguments[-1] is ...:
            return dict.fromkeys(range(len(value)), arguments[0])
    return {}
