"""Small models and contracts for the tests of relations and lofts."""

from math import cos, radians, sin
from pathlib import Path

from sectiongate.checks.relations import measure_relations
from sectiongate.codes import CATALOGUE
from sectiongate.contract.load import parse_gate
from sectiongate.evidence.inputs import FrameInputs, Inputs, Value
from sectiongate.evidence.readings import Measured, headroom
from sectiongate.evidence.runs import Case, Recording, Run
from sectiongate.geometry.snapshot import parse_frames


def polar(radius, degrees, center=(0, 0)):
    return [center[0] + radius * cos(radians(degrees)), center[1] + radius * sin(radians(degrees))]


def arc(radius, first=0, last=180, center=(0, 0)):
    return {"arc": [polar(radius, angle, center) for angle in (first, (first + last) / 2, last)]}


def chords(radius, first, last, count, center=(0, 0)):
    return [polar(radius, first + (last - first) * step / count, center) for step in range(count + 1)]


def circle(radius, center=(0, 0)):
    return {"circle": {"center": list(center), "radius": radius}}


def box(left, bottom, right, top):
    return [[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]]


def gate_of(tables, parameters=(), folder=Path("nowhere")):
    cells = "".join(f'{name} = {{ cell = "book:S!A1", unit = "mm" }}\n' for name in parameters)
    head = 'schema = 1\nscope = "Test"\ngeometry.snapshot = "s.json"\n[sources]\nbook = "book.xlsx"\n'
    return parse_gate(f"{head}{tables}\n[parameters]\n{cells}", folder / "gate.toml")


def inputs_of(values):
    cells = {
        name: Value(
            value=value, unit="mm", source="book", sheet="S", cell="A1", raw=str(value), stored_per_value=1
        )
        for name, value in values.items()
    }
    return Inputs(
        sources=(), frames=(FrameInputs(name="main", station_mm=None, values=cells),), measured=Measured()
    )


def run_of(frames, values=None, case="baseline"):
    return Run(case=Case(id=case, values={"main": values or {}}), frames=parse_frames(frames, "mm", "test"))


def relate(relation, *cases, folder=Path("nowhere"), **parts):
    """One relation about the part `a`. Each case is (values, parts); without any, `parts` is the baseline."""
    cases = cases or (({}, parts),)
    runs = tuple(
        run_of({"main": {"parts": made}}, values, f"case {number}" if number else "baseline")
        for number, (values, made) in enumerate(cases)
    )
    gate = gate_of(f'[relations.it]\npart = "a"\n{relation}', cases[0][0], folder)
    return measure_relations(gate, inputs_of(cases[0][0]), Recording(runs=runs))


def raised(measured):
    """Every code that the evidence raises."""
    codes = {fault.code for fault in measured.faults} | {
        reading.code or check.code
        for check in measured.checks
        for reading in check.readings
        if headroom(check.rule, reading) < 0
    }
    assert codes <= CATALOGUE.keys()
    return codes


def reading_of(measured):
    ((reading,),) = (check.readings for check in measured.checks)
    return reading


def scribble(chance):
    """Curves on so small a grid that they often coincide, double back or have no length."""

    def points(count):
        return [
            [chance.choice([0, 0, 0.1, 100, 200, 200.05]), chance.choice([0, 0, 100, 200])]
            for _ in range(count)
        ]

    kinds = (
        points(chance.randint(2, 5)),
        points(4),
        {"arc": points(3)},
        circle(chance.choice([0.01, 100]), points(1)[0]),
    )
    return chance.sample(kinds, chance.randint(1, 3))
