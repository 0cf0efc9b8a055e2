"""The node that shows whether the package, the geometry library and the core work together."""

from __future__ import annotations

import json
import platform
from math import dist
from pathlib import Path

import clr

from sectiongate_bridge.core import ask
from sectiongate_bridge.errors import BridgeError
from sectiongate_dynamo.conversions import (
    curves_from_dynamo,
    plane_from_dynamo,
    point_to_dynamo,
    temporary,
)
from sectiongate_dynamo.keeping import copies
from sectiongate_dynamo.kernel import proto
from sectiongate_dynamo.ports import Outputs, node
from sectiongate_dynamo.session import graph_path

_ARC_MM = [[4000.0, 0.0], [0.0, 3000.0], [-4000.0, 0.0]]
# Dynamo keeps this module until it restarts, so this is the version that is running.
_VERSION = json.loads((Path(__file__).parents[2] / "pkg.json").read_bytes())["version"]


@node(ok=False)
def self_check(refresh: object) -> Outputs:
    with temporary(point_to_dynamo([*point, 0], 1000) for point in _ARC_MM) as points:  # noqa: SIM117
        with temporary([proto.Arc.ByThreePoints(*points), proto.Plane.XY()]) as (arc, plane):
            with temporary(copies([arc])) as (copy,):  # as Gate would give it
                (converted,) = curves_from_dynamo(copy, plane, plane_from_dynamo(plane, "m"))
    sent = {"text": "터널 Ø", "curve": converted.curve}
    lines = [
        f"Package {_VERSION} on Python {platform.python_version()}, pythonnet {clr.__version__}.",
        f"Graph: {graph_path() or 'not saved'}",
    ]
    try:
        core = ask("version", 60, echo=sent)
    except BridgeError as error:
        return {"message": "\n".join([f"Could not run. {error}", *lines])}
    arc_mm = converted.curve.get("arc", ())
    tests = {
        "An arc converts exactly": bool(arc_mm) and max(map(dist, arc_mm, _ARC_MM)) < 1e-6,
        "Text and numbers return from the core unchanged": core["echo"] == sent,
        "The package and the core are one version (restart after an upgrade)": core["version"] == _VERSION,
    }
    lines.append(f"Core {core['version']} on Python {core['python']}: {core['executable']}")
    lines += [f"{test}: {'yes' if held else 'NO'}" for test, held in tests.items()]
    return {"ok": all(tests.values()), "message": "\n".join(lines)}
