"""The pre-loft check: what would stop a part from being lofted through the frames."""

from sectiongate.contract.schema import Gate
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.readings import Measured
from sectiongate.evidence.runs import Recording


def measure_lofts(gate: Gate, inputs: Inputs, recording: Recording) -> Measured:
    if not gate.contract.lofts:
        return Measured()
    # Here, so that a contract without lofts does not wait for shapely to load.
    from sectiongate.checks.lofts.survey import measure_loft

    limits = ["A pass of the pre-loft check does not promise that a geometry kernel will loft."]
    if len(recording.runs) > 1:
        limits.append("In the mutation cases, lofts were checked only for profiles that stay closed.")
    if not any(frame.plane for frame in recording.baseline.frames.values()):
        limits.append("No frame carries a plane, so lofts were checked on a straight line.")
    measured = Measured(not_checked=tuple(limits))
    lofts = dict.fromkeys(gate.contract.lofts)
    return sum((measure_loft(gate, inputs, recording, loft) for loft in lofts), measured)
