"""The contract as it stands in the studio: its undo history, and saving that loses nobody's work."""

import os
import tomllib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from sectiongate.cache import cache_folder
from sectiongate.errors import GateError
from sectiongate.files import hash_bytes, read_bytes, read_text, write_atomically
from sectiongate.studio.editing import Key, Raw, changed, term_at


class Conflict(GateError):
    """The file was changed elsewhere since it was read."""


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._load()

    @classmethod
    def resumed(cls, path: Path) -> "Document":
        """With any changes that were unsaved when the studio last stopped. Undo drops them."""
        document = cls(path)
        with suppress(GateError, msgspec.DecodeError):
            seen, saved, text = msgspec.msgpack.decode(read_bytes(_spare(path)), type=tuple[bytes, str, str])
            if text != document.text:
                document._seen, document._saved, document.text = seen, saved, text
                document.past, document.recovered = [saved], True
        return document

    def _keep_spare(self) -> None:
        # Closing the console's window is how most people stop a program, and it gives no time to write.
        self.recovered = False
        with suppress(GateError, OSError):
            if self.unsaved:
                write_atomically(
                    _spare(self.path), msgspec.msgpack.encode((self._seen, self._saved, self.text))
                )
            else:
                _spare(self.path).unlink(missing_ok=True)

    def _stored(self) -> bytes:
        return read_bytes(self.path) if self.path.exists() else b""

    def _load(self) -> None:
        stored = self._stored()
        self.text = self._saved = read_text(self.path).replace("\r\n", "\n") if stored else ""
        self._seen, self.recovered = stored, False
        # An older text, once saved, would take back what was written elsewhere.
        self.past: list[str] = []
        self.future: list[str] = []

    @property
    def unsaved(self) -> bool:
        return self.text != self._saved

    @property
    def revision(self) -> str:
        return hash_bytes(self.text.encode())

    def terms(self) -> Raw:
        return parsed(self.text, self.path)

    def follow_file(self) -> None:
        """Takes up an edit made elsewhere, if that costs nothing."""
        if not self.unsaved and self._stored() != self._seen:
            self._load()

    def write(self, text: str) -> None:
        if text != self.text:
            self.past.append(self.text)
            self.text, self.future = text, []
        self._keep_spare()

    def undo(self) -> None:
        if self.past:
            self.future.append(self.text)
            self.text = self.past.pop()
            self._keep_spare()

    def redo(self) -> None:
        if self.future:
            self.past.append(self.text)
            self.text = self.future.pop()
            self._keep_spare()

    def save(self) -> None:
        self.follow_file()
        if not self.unsaved:
            return
        if self._stored() != self._seen:
            raise Conflict(self.path, "this was changed elsewhere.", "Nothing has been overwritten.")
        text = self.text.replace("\n", "\r\n") if b"\r\n" in self._seen else self.text
        content = BOM_UTF8 * self._seen.startswith(BOM_UTF8) + text.encode()
        write_atomically(self.path.resolve(), content)
        self._seen, self._saved = content, self.text
        self._keep_spare()

    def _set_aside(self) -> Path:
        """Writes the unsaved text to a new file beside the contract."""
        names = (self.path.with_suffix(f".unsaved-{number}.toml") for number in count(1))
        write_atomically(copy := next(name for name in names if not name.exists()), self.text.encode())
        return copy

    def combine(self) -> str:
        """Makes the unsaved changes again on the file as it is now. Says what could not be carried over."""
        theirs = Document(self.path)
        text, left_out = theirs.text, []
        try:
            for key, value, clashes in _my_changes(
                parsed(self._saved, self.path), self.terms(), theirs.terms()
            ):
                if clashes:
                    left_out.append(".".join(map(str, key)))
                else:
                    text = changed(text, key, value)
        except GateError:
            text, left_out = theirs.text, ["the whole contract"]
        if not _comments(self.text) - _comments(self._saved) <= _comments(text):
            left_out.append("comments")
        note = ""
        if left_out:
            note = (
                f"The file's version stands for {', '.join(left_out)}. Yours is in {self._set_aside().name}."
            )
        vars(self).update(vars(theirs))
        self.write(text)
        return note


def _spare(path: Path) -> Path:
    return cache_folder() / f"{hash_bytes(os.fsencode(path))}.unsaved"


def _my_changes(saved: Any, mine: Any, theirs: Any, key: Key = ()) -> Iterator[tuple[Key, Any, bool]]:
    """Each with whether the other side changed the same term in another way."""
    if isinstance(mine, dict) and isinstance(theirs, dict):
        for name in mine | theirs:
            yield from _my_changes(term_at(saved, (name,)), mine.get(name), theirs.get(name), (*key, name))
    elif mine not in (saved, theirs):
        yield key, mine, theirs != saved


def _comments(text: str) -> set[str]:
    return {line.partition("# ")[2] for line in text.splitlines()} - {""}


def parsed(text: str, path: Path) -> Raw:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise GateError(path, f"this is not valid TOML: {error}.", "Mend it under Contract text.") from error
