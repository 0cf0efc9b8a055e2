"""A per-user cache of things that are slow to compute, keyed by the content that they came from."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from sectiongate.errors import GateError
from sectiongate.files import hash_bytes, hash_value, write_atomically

T = TypeVar("T")

MAX_ENTRIES = 200


def cache_folder() -> Path:
    if folder := os.environ.get("SECTIONGATE_CACHE"):
        return Path(folder)
    from platformdirs import user_cache_path

    return user_cache_path("sectiongate", appauthor=False)


@cache
def _code_stamp() -> str:
    # Any change to the product's code, released or not, voids what it cached.
    stats = (path.stat() for path in Path(__file__).parent.rglob("*.py"))
    return hash_value(sorted((stat.st_size, stat.st_mtime_ns) for stat in stats))


def cached(key: object, kind: type[T], compute: Callable[[], T]) -> T:
    """`compute()`, or what it gave before. `key` must hold hashes of everything that it reads.

    An entry that is damaged, or cannot be written, only costs time.
    """
    name = hash_value([_code_stamp(), key])
    path = cache_folder() / f"{name}.entry"
    with suppress(OSError, msgspec.DecodeError):
        content = path.read_bytes()
        if content[:64] == hash_bytes(name.encode() + content[64:]).encode():
            return msgspec.msgpack.decode(content[64:], type=kind)
    value = compute()
    payload = msgspec.msgpack.encode(value)
    with suppress(OSError, GateError):
        write_atomically(path, hash_bytes(name.encode() + payload).encode() + payload)
        for old in sorted(path.parent.glob("*.entry"), key=os.path.getmtime)[:-MAX_ENTRIES]:
            old.unlink()
    return value
