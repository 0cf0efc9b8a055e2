"""Revit's API, and the crossings between its types and Python's."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import clr

from sectiongate_bridge.planes import MM_PER, Vector

clr.AddReference("RevitAPI")
clr.AddReference("RevitAPIUI")

from Autodesk.Revit import DB, UI, Exceptions  # noqa: E402
from System.Collections.Generic import List  # noqa: E402

__all__ = ["DB", "MM_PER_FOOT", "UI", "Exceptions", "net_list", "number_of", "vector", "xyz"]

# The API is in feet, whatever units the project shows.
MM_PER_FOOT = MM_PER["ft"]


def net_list(kind: Any, items: Iterable[Any]) -> Any:
    """pythonnet refuses a Python list where the API asks for IList<T>."""
    made = List[kind]()
    for item in items:
        made.Add(item)
    return made


def number_of(element_id: Any) -> int:
    """Revit 2023 has no ElementId.Value and 2026 no IntegerValue, but every version prints the number."""
    return int(element_id.ToString())


def vector(point: Any) -> Vector:
    return point.X, point.Y, point.Z


def xyz(point: Iterable[float]) -> Any:
    return DB.XYZ(*map(float, point))
