"""Compares the values and stations that a Revit document holds with the workbook's."""

from collections.abc import Iterator, Mapping, Sequence

from sectiongate.contract.revit import POLICY
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.readings import Fault
from sectiongate.geometry.curves import Frame
from sectiongate.units import figure, inner_unit

_TOLERANCES = {"mm": POLICY.value_mm, "deg": POLICY.value_deg, "": POLICY.value_plain}


def value_faults(inputs: Inputs, held: Mapping[str, Mapping[str, Sequence[float | str]]]) -> Iterator[Fault]:
    for frame in inputs.frames:
        for name, value in frame.values.items():
            unit = inner_unit(value.unit)
            for found in dict.fromkeys(held.get(frame.name, {}).get(name, ())):
                if isinstance(found, str) or isinstance(value.value, str):
                    size, shown = None, (f'"{found}"', f'"{value.value}"')
                    agrees = str(found).strip().casefold() == str(value.value).strip().casefold()
                else:
                    size, shown = (
                        round(abs(found - value.value), 9),
                        (figure(found, unit), figure(value.value, unit)),
                    )
                    agrees = size <= _TOLERANCES[unit]
                if not agrees:
                    yield Fault(
                        code="REVIT_VALUE_DIFFERS",
                        key=f"parameters.{name}",
                        message=f"{name} is {shown[0]} in the document, but {shown[1]} in {value.place}.",
                        frame=frame.name,
                        parameters=(name,),
                        expected=shown[1],
                        found=shown[0],
                        size=size,
                    )


def station_faults(inputs: Inputs, frames: Mapping[str, Frame]) -> Iterator[Fault]:
    for frame in inputs.frames:
        found_mm = frames[frame.name].station_mm if frame.name in frames else None
        if found_mm is None or frame.station_mm is None:
            continue
        if (size := round(abs(found_mm - frame.station_mm), 3)) > POLICY.station_mm:
            found, expected = figure(found_mm, "mm"), figure(frame.station_mm, "mm")
            yield Fault(
                code="REVIT_STATION_DIFFERS",
                key="frames.station",
                message=f"The section stands at {found} along the alignment, but its station is {expected}.",
                frame=frame.name,
                expected=expected,
                found=found,
                size=size,
            )
