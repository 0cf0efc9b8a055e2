"""Reads every parameter of every frame, with where each value came from."""

from collections import defaultdict

from msgspec.structs import replace

from sectiongate.contract.parameters import Parameter, Station
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, listed
from sectiongate.evidence.inputs import FrameInputs, Inputs, Value
from sectiongate.evidence.readings import Check, Fault, Measured, Reading
from sectiongate.sources.binding import Binder, Setting
from sectiongate.sources.confirm import Confirmation
from sectiongate.sources.frames import Planned, plan_frames
from sectiongate.sources.library import Sources
from sectiongate.sources.values import limit_faults, read_choice, read_figure
from sectiongate.units import inner_unit


def read_inputs(gate: Gate, sources: Sources) -> Inputs:
    """Raises GateError for a value that cannot be read; one that is read but suspect becomes evidence."""
    files, reader = sources.files(), _Reader(sources)
    frames = tuple(map(reader.frame, plan_frames(sources)))
    checks = tuple(
        Check(
            key=f"parameters.{name}.confirm",
            kind="source",
            code="SOURCES_DISAGREE",
            subject=f"{name} against its second source",
            parts=(),
            rule="equals",
            unit=inner_unit(gate.contract.parameters[name].unit),
            readings=tuple(readings),
        )
        for name, readings in reader.readings.items()
        if readings
    )
    faults = (*reader.faults, *_garbled(sources))
    return Inputs(sources=files, frames=frames, measured=Measured(checks=checks, faults=faults))


class _Reader:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.faults: list[Fault] = []
        self.readings: dict[str, list[Reading]] = defaultdict(list)

    def frame(self, planned: Planned) -> FrameInputs:
        setting = planned.setting
        try:
            return self._frame(*planned)
        except GateError as error:
            if setting.row is None or setting.region is None:
                raise
            remedy = (
                f'{error.remedy} If the row "{setting.frame}" is a total or a note, end frames.rows above it.'
            )
            raise GateError(error.where, error.problem, remedy) from error

    def _frame(self, setting: Setting, station: Station | float | None) -> FrameInputs:
        parameters = self.sources.gate.contract.parameters
        values = {name: self._value(name, parameter, setting) for name, parameter in parameters.items()}
        if not isinstance(station, Station):
            return FrameInputs(name=setting.frame, station_mm=station, values=values)
        spot = Binder(self.sources, "frames.station", setting).locate(station)
        value, faults = read_figure(spot, "frames.station", station.unit, setting.frame, station=True)
        self.faults += faults
        return FrameInputs(name=setting.frame, station_mm=float(value.value), values=values, station=value)

    def _value(self, name: str, parameter: Parameter, setting: Setting) -> Value:
        key = f"parameters.{name}"
        spot = Binder(self.sources, key, setting).locate(parameter)
        if parameter.is_text:
            value = read_choice(spot, key, parameter)
        else:
            value, faults = read_figure(spot, key, parameter.unit, setting.frame)
            self.faults += faults
        self.faults += limit_faults(key, setting.frame, parameter, value)
        for confirm in parameter.confirms:
            second = Confirmation(
                Binder(self.sources, f"{key}.confirm", setting), parameter, confirm, spot, value
            )
            self.faults += second.faults
            self.readings[name] += second.readings
            value = replace(value, confirmed_by=(*value.confirmed_by, *second.provenance))
        return value


def _garbled(sources: Sources) -> list[Fault]:
    return [
        Fault(
            code="TEXT_GARBLED",
            key=f"sources.{name}",
            message=f"Text in {name} looks garbled: {listed((repr(text.text[:30]) for text in texts), 3)}.",
        )
        for name in filter(sources.is_dxf, sources.gate.contract.sources)
        if (texts := sources.dxf(name).garbled())
    ]
