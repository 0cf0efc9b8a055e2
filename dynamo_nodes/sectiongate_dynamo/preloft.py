"""The node that runs the pre-loft check on loose curves, with no contract."""

from __future__ import annotations

import tempfile
from pathlib import Path

from sectiongate_bridge.core import ask
from sectiongate_bridge.errors import BridgeError
from sectiongate_bridge.grouping import SHARES, Trace, group_sections, stations_of
from sectiongate_bridge.snapshots import frame_data
from sectiongate_dynamo.conversions import curves_from_dynamo, evaluator
from sectiongate_dynamo.keeping import copies
from sectiongate_dynamo.kernel import proto
from sectiongate_dynamo.ports import Outputs, flattened, node, text, wrong
from sectiongate_dynamo.verdicts import NO_VERDICT, shown


@node(**NO_VERDICT)
def check_loft(value: object, unit: object) -> Outputs:
    curves = list(flattened(value))
    if not curves:
        raise BridgeError('"curves" is empty. Select the curves of two or more profiles.')
    for curve in curves:
        if not isinstance(curve, proto.Curve):
            raise wrong("curves", curve, "the curves of two or more profiles")
    traces = [Trace(list(map(evaluator(curve), SHARES))) for curve in curves]
    sections = group_sections(traces, text("unit", unit))
    data, kept = {}, {}
    for number, (section, station) in enumerate(zip(sections, stations_of(sections)), 1):
        name, own = f"section {number}", [curves[position] for position in section.positions]
        converted = [piece for curve in own for piece in curves_from_dynamo(curve, None, section.plane)]
        data[name] = frame_data({"profile": converted}, section.plane, station)
        kept[name, "profile"] = own
    out = Path(tempfile.gettempdir(), "sectiongate-loft")
    verdict = ask("preloft", frames=data, out=str(out))
    return shown(verdict, {owner: copies(own) for owner, own in kept.items()})
