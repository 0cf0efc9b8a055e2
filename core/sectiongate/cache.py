"""A per-user cache of things that are slow to compute, keyed by the content that they came from."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from sectiongate.errors import GateError
from sectiongate.files import hash_bytes, hash_value, write_atomically

T = TypeVar("T")

MAX_BYTES = 256 * 2**20


def cache_folder() -> Path:
    if folder := os.environ.get("SECTIONGATE_CACHE"):
        return Path(folder)
    from platformdirs import user_cache_path

    return user_cache_path("sectiongate", appauthor=False)


@cache
def _code_stamp() -> str:
    # Any change to the product, released or not, voids what it cached. So does one to its libraries, whose
    # folder is touched whenever a package comes or goes.
    stats = [path.stat() for path in Path(__file__).parent.rglob("*.*") if path.suffix != ".pyc"]
    libraries = Path(msgspec.__file__).parents[1].stat().st_mtime_ns
    return hash_value([sys.version, libraries, sorted((stat.st_size, stat.st_mtime_ns) for stat in stats)])


def _entry(key: object) -> Path:
    return cache_folder() / f"{hash_value([_code_stamp(), key])}.entry"


def _checksum(path: Path, payload: bytes | memoryview) -> bytes:
    return hash_value([path.name, hash_bytes(payload)]).encode()


def recall(key: object, kind: type[T]) -> T | None:
    """An entry that is damaged only costs time."""
    path = _entry(key)
    with suppress(OSError, msgspec.DecodeError):
        content = memoryview(path.read_bytes())
        if content[:64] == _checksum(path, content[64:]):
            return msgspec.msgpack.decode(content[64:], type=kind)
    return None


def remember(key: object, value: object) -> None:
    """Makes room by dropping the oldest entries. One that cannot be written only costs time."""
    path, payload = _entry(key), msgspec.msgpack.encode(value)
    with suppress(OSError, GateError):
        write_atomically(path, _checksum(path, payload) + payload)
        room = MAX_BYTES
        for entry in sorted(path.parent.glob("*.entry"), key=os.path.getmtime, reverse=True):
            # The floor keeps the number of small entries down too.
            room -= max(entry.stat().st_size, 2**20)
            if room < 0:
                entry.unlink()


def cached(key: object, kind: type[T], compute: Callable[[], T]) -> T:
    """`compute()`, or what it gave before. `key` must hold hashes of everything that it reads."""
    if (value := recall(key, kind)) is None:
        remember(key, value := compute())
    return value
