"""Compares the values that a Revit document holds with the workbook's."""

from collections.abc import Iterator, Mapping, Sequence

from sectiongate.contract.policy import POLICY
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.readings import Fault
from sectiongate.units import figure, inner_unit

# People type into Revit what its dialogs show, which is rounded: to the millimetre, or to two decimals.
_TOLERANCES = {"mm": POLICY.wiring.dimension_mm, "deg": 0.005, "": 1e-6}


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
