"""Changes terms in a contract's text, and leaves its comments, order and layout as they are."""

import tomllib
from collections.abc import Iterator
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Table, Whitespace

from sectiongate.errors import GateError

Key = tuple[str | int, ...]
Change = tuple[Key, Any]  # None removes the term; the position after a list's last item adds one
Raw = dict[str, Any]


def term_at(terms: Any, key: Key) -> Any:
    for name in key:
        try:
            terms = terms[name]
        except (LookupError, TypeError):
            return None
    return terms


def _differences(old: Any, new: Any, key: Key = ()) -> Iterator[Change]:
    """The changes that make `new` of `old`. A list changes as a whole."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _differences(old.get(name), new.get(name), (*key, name))
    elif old != new:
        yield key, new


def changed(text: str, key: Key, value: Any) -> str:
    old = term_at(terms := tomllib.loads(text), key)
    if isinstance(old, dict) and isinstance(value, dict):
        for inner_key, inner in _differences(old, value, key):
            text = changed(text, inner_key, inner)
        return text
    if old == value:
        return text
    if len(key) > 1 and term_at(terms, key[:-1]) is None:
        return changed(text, key[:-1], [value] if isinstance(key[-1], int) else {key[-1]: value})
    try:
        _put(term_at(terms, key[:-1]), key[-1], value)
        document = tomlkit.parse(text)
        _change(document, key, value)
        # TOML can spell one table in many ways, so the outcome is read back rather than trusted.
        if _without_empty_tables(tomllib.loads(text := document.as_string())) == _without_empty_tables(terms):
            return text
    except (ValueError, LookupError, TypeError, AttributeError, TOMLKitError):
        pass
    problem = "the studio cannot change this, the way that it is written."
    raise GateError(".".join(map(str, key)), problem, "Change it under Contract text.")


def _without_empty_tables(value: Any) -> Any:
    """`[parts]` exists only through `[parts.slab]`, and goes with it."""
    if not isinstance(value, dict):
        return value
    return {name: kept for name, item in value.items() if (kept := _without_empty_tables(item)) != {}}


def _put(holder: Any, name: str | int, value: Any) -> None:
    if value is None:
        del holder[name]
    elif name == len(holder):
        holder.append(value)
    else:
        holder[name] = value


def _change(document: Container, key: Key, value: Any) -> None:
    holder, name = term_at(document, key[:-1]), key[-1]
    old = term_at(holder, (name,))
    container = holder.value if isinstance(holder, Table) else holder
    if not isinstance(container, Container):
        _put(holder, name, None if value is None else _inline(value))
    elif value is None and isinstance(old, Table):
        place = next(number for number, (_, item) in enumerate(container.body) if item is old)
        tail = _take_tail(old.value)
        del holder[name]
        container.body[place] = (None, Whitespace(tail.lstrip("\n")))
    elif value is None:
        del holder[name]
    else:
        item = _item(key, value)
        tail = _take_tail(container) if old is None and isinstance(holder, Table) else ""
        own = _last_container(container)
        holder[name] = item
        (_last_container(container) if isinstance(item, Table) else own).body.append((None, Whitespace(tail)))


def _last_container(container: Container) -> Container:
    last = container.body[-1][1] if container.body else None
    return _last_container(last.value) if isinstance(last, Table) else container


def _take_tail(container: Container) -> str:
    """Removes what follows a table's last term and a blank line: it belongs to the next heading."""
    body = _last_container(container).body
    start = len(body)
    for number in reversed(range(len(body))):
        if body[number][0] is not None:
            break
        if isinstance(body[number][1], Whitespace):
            start = number
    tail = "".join(item.as_string() for _, item in body[start:])
    del body[start:]
    return tail


def _item(key: Key, value: Any) -> Any:
    """Tables get headings where a person would give them one."""
    headed = len(key) == 1 or (key[0] in ("parts", "drawings") and key[2:] in ((), ("roles",)))
    if not (headed and isinstance(value, dict)):
        return _inline(value)
    table = tomlkit.table(is_super_table=key in (("parts",), ("drawings",)))
    for name, inner in value.items():
        table[name] = _item((*key, name), inner)
    return table


def _inline(value: Any) -> Any:
    return tomlkit.value(_spelt(value))


def _spelt(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(name).as_string()} = {_spelt(item)}" for name, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + "".join(f"  {_spelt(item)},\n" for item in value) + "]"
    if isinstance(value, list):
        return f"[{', '.join(map(_spelt, value))}]"
    text: str = tomlkit.item(value).as_string()
    return text
