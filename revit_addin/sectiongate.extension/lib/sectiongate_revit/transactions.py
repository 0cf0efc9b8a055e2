"""Changes that either commit in silence or leave nothing behind."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from sectiongate_bridge.errors import BridgeError
from sectiongate_revit.api import DB, Exceptions

# Revit calls the preprocessor through .NET, which need not hand back the same Python object.
_errors: list[str] = []


class RefusedError(Exception):
    """Revit would not take a change."""


class _Silence(DB.IFailuresPreprocessor):  # type: ignore[misc]
    # A .NET type name can be defined only once in a process, and pyRevit may import this module again.
    __namespace__ = f"Sectiongate{uuid4().hex}"

    def PreprocessFailures(self, accessor: Any) -> Any:
        accessor.DeleteAllWarnings()
        _errors.extend(message.GetDescriptionText() for message in accessor.GetFailureMessages())
        results = DB.FailureProcessingResult
        return results.ProceedWithRollBack if _errors else results.Continue


def require_editable(document: Any) -> None:
    if document.IsReadOnly or document.IsModifiable:
        raise BridgeError(
            "Revit cannot change the document just now. Finish the sketch or edit that is open."
        )


@contextmanager
def committed(document: Any, name: str) -> Iterator[None]:
    """One undoable step. Raises RefusedError, with everything rolled back, if Revit will not have it.

    It commits because only then does Revit look at constraints, and so refuse what it would refuse a user.
    """
    _errors.clear()
    transaction = DB.Transaction(document, name)
    try:
        transaction.Start()
        # Starting resets the options, so they come after it.
        options = transaction.GetFailureHandlingOptions().SetClearAfterRollback(True)
        transaction.SetFailureHandlingOptions(
            options.SetForcedModalHandling(True).SetFailuresPreprocessor(_Silence())
        )
        yield
        document.Regenerate()
        if transaction.Commit() != DB.TransactionStatus.Committed:
            raise RefusedError(" ".join(dict.fromkeys(_errors)) or "Revit rolled the change back.")
    except (Exceptions.InvalidOperationException, Exceptions.ArgumentException) as error:
        raise RefusedError(error.Message) from error
    finally:
        # After a failed regeneration, the document may not even be read until this is done.
        if transaction.GetStatus() == DB.TransactionStatus.Started:
            transaction.RollBack()
        transaction.Dispose()


@contextmanager
def undone(document: Any) -> Iterator[None]:
    """Whatever is committed inside is rolled back, however the block ends."""
    group = DB.TransactionGroup(document, "sectiongate mutation test")
    group.Start()
    try:
        yield
    finally:
        group.RollBack()
        group.Dispose()
