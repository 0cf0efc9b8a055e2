"""What the add-in remembers about a document. It is kept outside the document, which must not change."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path
from typing import Any

# A document that was never saved has no lasting name, so it is remembered only until Revit closes.
_unsaved: dict[str, dict[str, Any]] = {}


class Memory:
    """Holds "contract", "elements" (those last checked), "findings" and "shown"."""

    def __init__(self, document: Any) -> None:
        name = document.PathName or document.Title
        key = hashlib.sha256(name.casefold().encode()).hexdigest()[:16]
        self.folder = Path(
            os.environ.get("LOCALAPPDATA") or Path.home() / ".cache", "sectiongate", "revit", key
        )
        self._file = self.folder / "document.json" if document.PathName else None
        self._items = _unsaved.setdefault(name, {}) if self._file is None else _read(self._file)

    def get(self, key: str) -> Any:
        return self._items.get(key)

    def keep(self, **items: object) -> None:
        self._items.update(items)
        if self._file:
            self.folder.mkdir(parents=True, exist_ok=True)
            draft = self._file.with_suffix(f".{os.getpid()}.tmp")
            draft.write_text(json.dumps(self._items), encoding="utf-8")
            draft.replace(self._file)


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
