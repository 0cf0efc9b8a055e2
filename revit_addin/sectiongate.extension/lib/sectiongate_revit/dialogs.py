"""Revit's own dialogs. pyRevit's forms do not work under its CPython engine."""

from __future__ import annotations

from collections.abc import Sequence

from sectiongate_revit.api import DB, UI

# All that a task dialog has room for.
MOST_CHOICES = 4


def tell(headline: str, text: str = "", choices: Sequence[str] = (), details: str = "") -> int | None:
    """The position of the choice that was taken, or None if the dialog was closed."""
    dialog = UI.TaskDialog("sectiongate")
    try:
        dialog.TitleAutoPrefix = False
        dialog.MainInstruction, dialog.MainContent = headline, text
        if details:
            dialog.ExpandedContent = details
        dialog.CommonButtons = UI.TaskDialogCommonButtons.Close
        # Enter must never approve or loft.
        dialog.DefaultButton = UI.TaskDialogResult.Close
        links = [f"CommandLink{number}" for number in range(1, len(choices) + 1)]
        for link, choice in zip(links, choices):
            dialog.AddCommandLink(getattr(UI.TaskDialogCommandLinkId, link), " ".join(choice.split()))
        result = dialog.Show()
    finally:
        dialog.Dispose()
    return next((n for n, link in enumerate(links) if result == getattr(UI.TaskDialogResult, link)), None)


def file_to_open(title: str, pattern: str) -> str | None:
    return _chosen_file(UI.FileOpenDialog(pattern), title)


def file_to_save(title: str, pattern: str, suggested: str) -> str | None:
    dialog = UI.FileSaveDialog(pattern)
    dialog.InitialFileName = suggested
    return _chosen_file(dialog, title)


def _chosen_file(dialog: UI.FileDialog, title: str) -> str | None:
    try:
        dialog.Title = title
        if dialog.Show() != UI.ItemSelectionDialogResult.Confirmed:
            return None
        return str(DB.ModelPathUtils.ConvertModelPathToUserVisiblePath(dialog.GetSelectedModelPath()))
    finally:
        dialog.Dispose()
