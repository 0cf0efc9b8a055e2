"""The Self-check button. It needs no document, and one step that fails does not hide the others."""

from __future__ import annotations

import platform
from math import isclose, tau
from typing import Any, Callable

from sectiongate_bridge.core import ask
from sectiongate_bridge.errors import BridgeError
from sectiongate_bridge.planes import plane_of
from sectiongate_bridge.snapshots import frame_data
from sectiongate_revit.api import DB, MM_PER_FOOT, xyz
from sectiongate_revit.dialogs import tell
from sectiongate_revit.lofting import loft_part
from sectiongate_revit.strokes import strokes_of


def self_check(revit: Any) -> None:
    application = revit.Application
    lines = [
        f"Revit {application.VersionNumber} ({application.VersionBuild}), Python {platform.python_version()}",
        f"Shortest curve {application.ShortCurveTolerance * MM_PER_FOOT:.4f} mm, "
        f"vertex tolerance {application.VertexTolerance * MM_PER_FOOT:.4f} mm",
    ]
    steps: dict[str, Callable[[], str]] = {"Core": _core, "Round trip": lambda: _round_trip(application)}
    headline = "Self-check passed"
    for name, step in steps.items():
        try:
            lines.append(f"{name}: {step()}")
        except Exception as error:
            headline = "Self-check failed"
            lines.append(f"{name}: " + str(error).partition("\n")[0])
    tell(headline, "\n".join(lines))


def _core() -> str:
    text = "터널 Ø 5 °"
    answer = ask("version", time_limit_s=60, echo=text)
    if answer["echo"] != text:
        raise BridgeError("text did not come back from the core as it was sent.")
    return f"sectiongate {answer['version']} on Python {answer['python']}, {answer['executable']}"


def _round_trip(application: Any) -> str:
    """Two circles go from Revit to the core and back, and are lofted into a known cylinder."""
    x_axis, y_axis = (1.0, 0.0, 0.0), (0.0, 0.0, 1.0)
    strokes, frames = {}, {}
    for name, station in (("first", 0.0), ("last", 10.0)):
        origin = (0.0, station, 0.0)
        circle = strokes_of(DB.Arc.Create(xyz(origin), 2.0, 0.0, tau, xyz(x_axis), xyz(y_axis)), name, "")
        plane = plane_of(origin, x_axis, y_axis, "ft")
        strokes[name] = {"pipe": circle}
        frames[name] = frame_data({"pipe": [half.converted(plane) for half in circle]}, plane, station)
    lofted = loft_part(application, strokes, ask("lofts", time_limit_s=60, frames=frames)["lofts"][0])
    # Revit may find the volume of a curved solid from its facets.
    if not isclose(sum(solid.Volume for solid in lofted.solids), tau / 2 * 2.0**2 * 10.0, rel_tol=0.02):
        raise BridgeError(f"a test cylinder should hold 3.558 m³. Found: {lofted.sentence}")
    return "a test cylinder was read, sent to the core and lofted."
