"""Reading, hashing and writing files, with errors that a user can act on."""

import errno
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from sectiongate.errors import GateError

T = TypeVar("T")

MAX_FILE_BYTES = 2**30
# Windows stops at 260 characters unless it is set otherwise, and a draft's name may be the longer one.
_LONG_PATH = 245


def system_refusal(path: Path, action: str, error: OSError) -> GateError:
    """The operating system's refusal to "read" or "write" a path, with what to do about it."""
    if re.search("[\b\t\n\f\r]", str(path)):
        remedy = "In a contract, write paths with / in place of \\."
    elif action == "read" and os.path.isdir(path):  # noqa: PTH112 (Path.is_dir may raise)
        remedy = "It is a folder: name a file."
    elif isinstance(error, PermissionError) or error.errno == errno.EROFS:
        remedy = f"Close any program that has it open, and check that you may {action} there."
    elif error.errno == errno.ENAMETOOLONG or (os.name == "nt" and len(str(path.absolute())) > _LONG_PATH):
        remedy = "The path may be too long: shorten the names, or move the folder nearer the top."
    elif isinstance(error, FileNotFoundError):
        remedy = "Check the name and the folder."
    else:
        remedy = "Check the path and the free space on the disk."
    return GateError(path, f"cannot {action} this ({error.strerror or error}).", remedy)


@contextmanager
def explained(path: Path, action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise system_refusal(path, action, error) from error


def read_bytes(path: Path, most_bytes: int = MAX_FILE_BYTES) -> bytes:
    if "\0" in str(path):
        raise GateError(repr(str(path)), "this is not the name of a file.", "Type it again.")
    with explained(path, "read"):
        if path.stat().st_size > most_bytes:
            problem = f"this file is over the limit of {most_bytes // 2**20:,} MiB."
            raise GateError(path, problem, "Split it, or export only what is checked.")
        return path.read_bytes()


def read_text(path: Path) -> str:
    """UTF-8 text, with or without the mark that Notepad puts first."""
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        remedy = "Save it again as UTF-8: in Notepad, under Save As, Encoding."
        raise GateError(path, "this file is not UTF-8 text.", remedy) from error


def write_atomically(path: Path, content: bytes) -> None:
    """Leaves the old file or the new one, whenever the process or the disk gives out."""
    draft = path.with_name(f".{os.urandom(4).hex()}.tmp")
    with explained(path, "write"):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def exclusively(path: Path, wait_s: float = 60) -> Iterator[None]:
    """Keeps other runs from changing `path` meanwhile. The system lets go if the process is killed."""
    from filelock import FileLock, Timeout

    busy = FileLock(path.with_name(f".{path.name}.busy"))
    with explained(path, "write"):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            busy.acquire(timeout=wait_s)
        except Timeout:
            raise GateError(path, "another run is still writing this.", "Try again when it ends.") from None
    try:
        yield
    finally:
        busy.release()


def read_stored(path: Path, kind: type[T], newest_format: int) -> T:
    """A JSON file that the product wrote for users to keep."""
    try:
        data = msgspec.json.decode(read_text(path), type=dict[str, object])
        if isinstance(version := data.get("format"), int) and version > newest_format:
            raise GateError(
                path, f"a later sectiongate wrote this (format {version}).", "Upgrade sectiongate."
            )
        return msgspec.convert(data, kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise GateError(
            path, f"this file is damaged ({error}).", "Restore it from version control."
        ) from error


def write_stored(path: Path, value: object) -> None:
    """Indented and sorted, so that version control shows what changed."""
    write_atomically(path, msgspec.json.format(msgspec.json.encode(value, order="sorted")) + b"\n")


def stamp(path: Path) -> tuple[int, int] | None:
    """Changes when the file is saved."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def hash_bytes(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()


def hash_text(content: bytes) -> str:
    """The same for a text file whichever line ends a git checkout gave it."""
    return hash_bytes(content.replace(b"\r\n", b"\n"))


def hash_value(value: object) -> str:
    """The same for equal data, whatever the order of its keys."""
    return hash_bytes(msgspec.json.encode(value, order="sorted"))


def bundled(name: str) -> Path:
    """A folder that ships with the product: beside core/ in a checkout, inside the package in a wheel."""
    package = Path(__file__).parent
    return (package.parents[1] if package.parent.name == "core" else package / "_bundled") / name
