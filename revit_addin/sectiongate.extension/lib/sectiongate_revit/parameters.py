"""Finds, reads and sets the Revit parameters that stand for the contract's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import degrees
from typing import Any, Callable, NamedTuple, Union

from sectiongate_revit.api import DB, MM_PER_FOOT
from sectiongate_revit.layout import Layout
from sectiongate_revit.transactions import RefusedError

Value = Union[float, str]
Values = Mapping[str, Mapping[str, Value]]  # by frame, then parameter; in mm and degrees

_FORMULA, _READ_ONLY = "REVIT_PARAMETER_FORMULA", "REVIT_PARAMETER_READ_ONLY"
_PER_INTERNAL = {"mm": MM_PER_FOOT, "deg": degrees(1.0)}
_HOLDS = {"mm": "a length", "deg": "an angle", "": "a plain number", "text": "text", "other": "another kind"}


class Slot(NamedTuple):
    """One parameter of one owner. `read` and `write` use Revit's internal units."""

    kind: str
    owner_id: str
    name: str
    definition: Any
    storage: type | None  # float, int or str
    obstacle: str  # the code of the fault that keeps it from being set
    read: Callable[[], Any]
    write: Callable[[Any], object]

    def holds(self) -> str:
        if self.storage is not float:
            return "" if self.storage is int else "text" if self.storage is str else "other"
        spec = self.definition.GetDataType()
        if DB.UnitUtils.IsMeasurableSpec(spec):
            # Section dimensions, covers and bar diameters are lengths too.
            for unit, unit_id in (("mm", DB.UnitTypeId.Millimeters), ("deg", DB.UnitTypeId.Degrees)):
                if DB.UnitUtils.IsValidUnit(spec, unit_id):
                    return unit
        return "" if spec.Equals(DB.SpecTypeId.Number) or spec.Equals(DB.SpecTypeId.Slope) else "other"


class Parameters:
    """The contract's parameters as the document has them. `faults` lists those that cannot be used."""

    def __init__(self, layout: Layout, plan: Mapping[str, Any]) -> None:
        self._units: Mapping[str, str] = plan["units"]
        self._slots: dict[tuple[str, str], list[Slot]] = {}
        self._settable: set[tuple[str, str]] = set()
        self.faults: list[dict[str, Any]] = []
        self._regenerates = len(plan["cases"]) > 1
        for frame in plan["frames"]:
            if place := layout.places.get(frame["name"]):
                elements = [layout.document.GetElement(element_id) for element_id in place.element_ids]
                owners = _owners(layout.document, elements)
                for name, value in frame["values"].items():
                    if not (target := plan["revit"]["parameters"][name])["absent"]:
                        wanted = target["name"].replace("{frame}", frame["name"])
                        found = list(_slots(layout.document, wanted, owners))
                        found = [slot for slot in found if target["kind"] in (None, slot.kind)]
                        self._adopt(frame["name"], name, wanted, value, found)

    def _adopt(self, frame: str, name: str, wanted: str, value: Value, slots: Sequence[Slot]) -> None:
        # An instance parameter that is tied to a global one of the same name only follows it.
        if any(slot.kind == "global" for slot in slots):
            slots = [slot for slot in slots if slot.kind == "global" or not slot.obstacle]
        needed = "text" if isinstance(value, str) else self._units[name]
        if not slots:
            self._fault("REVIT_PARAMETER_MISSING", frame, name, f'The document has no parameter "{wanted}".')
        elif len({s.kind for s in slots}) > 1 or len({s.owner_id for s in slots}) < len(slots):
            kinds = " and ".join(sorted({slot.kind for slot in slots}))
            self._fault(
                "REVIT_PARAMETER_AMBIGUOUS", frame, name, f'Several {kinds} parameters are named "{wanted}".'
            )
        elif wrong := {slot.holds() for slot in slots} - {needed}:
            message = f'"{wanted}" holds {_HOLDS[min(wrong)]}, but the contract needs {_HOLDS[needed]}.'
            self._fault("REVIT_PARAMETER_TYPE", frame, name, message)
        elif any(slot.read() is None for slot in slots):
            self._fault("REVIT_PARAMETER_MISSING", frame, name, f'"{wanted}" has no value.')
        else:
            self._slots[frame, name] = list(slots)
            if not (obstacle := max(slot.obstacle for slot in slots)):
                self._settable.add((frame, name))
            elif self._regenerates:
                reason = "is set by a formula" if obstacle == _FORMULA else "is read-only"
                self._fault(obstacle, frame, name, f'"{wanted}" {reason}.')

    def _fault(self, code: str, frame: str, name: str, message: str) -> None:
        fault = {
            "code": code,
            "key": f"parameters.{name}",
            "message": message,
            "frame": frame,
            "parameters": [name],
        }
        if fault not in self.faults:
            self.faults.append(fault)

    def present(self) -> dict[str, dict[str, list[Value]]]:
        """By frame and parameter, its value in each element that has it."""
        values: dict[str, dict[str, list[Value]]] = {}
        for (frame, name), slots in self._slots.items():
            scale = _PER_INTERNAL.get(self._units[name], 1.0)
            found = [slot.read() for slot in slots]
            values.setdefault(frame, {})[name] = [v if isinstance(v, str) else v * scale for v in found]
        return values

    def changes(self, baseline: Values, case: Values) -> list[tuple[Slot, Value]]:
        """What to write for a case, in Revit's units and types."""
        wanted: dict[tuple[str, str], tuple[str, Value]] = {}
        changes = []
        for (frame, name), slots in self._slots.items():
            value = case[frame][name]
            for slot in slots if (frame, name) in self._settable else ():
                first_frame, first_value = wanted.setdefault((slot.owner_id, slot.name), (frame, value))
                if first_value != value:
                    message = (
                        f'One "{slot.name}" serves this frame and {first_frame}, which need different values.'
                    )
                    self._fault("REVIT_PARAMETER_AMBIGUOUS", frame, name, message)
                elif value != baseline[frame][name] and first_frame == frame:
                    changes.append((slot, self._internal(slot, name, value)))
        return changes

    def _internal(self, slot: Slot, name: str, value: Value) -> Value:
        if isinstance(value, str):
            return value
        # The Python type picks the overload of Set, and the wrong one sets nothing.
        return round(value) if slot.storage is int else value / _PER_INTERNAL.get(self._units[name], 1.0)


def write(changes: Sequence[tuple[Slot, Value]]) -> None:
    for slot, value in changes:
        if slot.write(value) is False:
            raise RefusedError(f'"{slot.name}" did not take its new value.')


def confirm(changes: Sequence[tuple[Slot, Value]]) -> None:
    """An add-in's updater can put a value back while the transaction commits."""
    for slot, value in changes:
        found = slot.read()
        if found != value and not (isinstance(found, float) and abs(found - float(value)) < 1e-9):
            raise RefusedError(f'"{slot.name}" did not keep its new value.')


def _owners(document: Any, elements: Sequence[Any]) -> list[tuple[str, Any]]:
    # A line has parameters such as Length and Radius, which only describe it.
    instances = [e for e in elements if not isinstance(e, DB.CurveElement) and not document.IsFamilyDocument]
    types = {t.UniqueId: t for e in instances if (t := document.GetElement(e.GetTypeId())) is not None}
    return [*(("instance", element) for element in instances), *(("type", t) for t in types.values())]


def _storage(parameter: Any) -> type | None:
    kinds = ((DB.StorageType.Double, float), (DB.StorageType.Integer, int), (DB.StorageType.String, str))
    return next((kind for storage, kind in kinds if parameter.StorageType == storage), None)


def _slots(document: Any, name: str, owners: Sequence[tuple[str, Any]]) -> Iterator[Slot]:
    if document.IsFamilyDocument:
        if (parameter := document.FamilyManager.get_Parameter(name)) is not None:
            yield _family_slot(document.FamilyManager, parameter, name)
    elif (
        parameter := document.GetElement(DB.GlobalParametersManager.FindByName(document, name))
    ) is not None:
        yield _global_slot(parameter, name)
    for kind, owner in owners:
        # LookupParameter would pick any one of several namesakes.
        for parameter in owner.GetParameters(name):
            yield _element_slot(kind, owner, parameter, name)


def _element_slot(kind: str, owner: Any, parameter: Any, name: str) -> Slot:
    storage = _storage(parameter)
    getter = (
        parameter.AsDouble
        if storage is float
        else parameter.AsInteger
        if storage is int
        else parameter.AsString
    )
    obstacle = _READ_ONLY if parameter.IsReadOnly else ""

    def read() -> Any:
        return getter() if parameter.HasValue else None

    return Slot(kind, owner.UniqueId, name, parameter.Definition, storage, obstacle, read, parameter.Set)


def _global_slot(parameter: Any, name: str) -> Slot:
    wrappers = {float: DB.DoubleParameterValue, int: DB.IntegerParameterValue, str: DB.StringParameterValue}
    storage = next(
        (kind for kind, wrapper in wrappers.items() if isinstance(parameter.GetValue(), wrapper)), None
    )
    return Slot(
        "global",
        parameter.UniqueId,
        name,
        parameter.GetDefinition(),
        storage,
        _FORMULA if parameter.IsDrivenByFormula else _READ_ONLY if parameter.IsReporting else "",
        lambda: parameter.GetValue().Value,
        lambda value: parameter.SetValue(wrappers[type(value)](value)),
    )


def _family_slot(manager: Any, parameter: Any, name: str) -> Slot:
    storage = _storage(parameter)

    def read() -> Any:
        if (current := manager.CurrentType) is None:
            return None
        getter = (
            current.AsDouble
            if storage is float
            else current.AsInteger
            if storage is int
            else current.AsString
        )
        return getter(parameter)

    obstacle = _FORMULA if parameter.IsDeterminedByFormula else ""
    obstacle = obstacle or (_READ_ONLY if parameter.IsReporting or parameter.IsReadOnly else "")
    return Slot(
        "family",
        "",
        name,
        parameter.Definition,
        storage,
        obstacle,
        read,
        lambda value: manager.Set(parameter, value),
    )
