"""Tells a host which of its curves to loft, in which order: the loops that the pre-loft check followed."""

from collections.abc import Mapping, Sequence

import shapely

from sectiongate.checks.lofts.pairing import rings_of
from sectiongate.checks.lofts.placing import Section
from sectiongate.checks.lofts.survey import loft_bodies, measure_loft
from sectiongate.checks.relations.linework import coordinates
from sectiongate.codes import CATALOGUE
from sectiongate.contract.lofts import Loft
from sectiongate.contract.schema import Gate
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.runs import Recording, Run
from sectiongate.geometry.curves import Frame
from sectiongate.geometry.topology import reverse
from sectiongate.hosts.verdicts import ids_near
from sectiongate.immutable import Immutable
from sectiongate.models.plan import baseline_case

# With these the loops are whole and paired, and whether they loft is for the host's kernel to say.
_LEFT_TO_THE_HOST = ("LOFT_SINGLE_CURVE", "LOFT_PROFILES_CROSS", "LOFT_SURFACE_CUTS_ITSELF", "STITCH_")


class Ring(Immutable):
    frame: str
    curves: list[tuple[int, bool]]  # each one's position in the part, and whether it runs forwards


class Tube(Immutable):
    outline: list[Ring]
    holes: list[list[Ring]]


class LoftPlan(Immutable, rename="camel"):
    part: str
    tubes: list[Tube] = []
    problem: str = ""  # why there are no tubes
    element_ids: list[str] = []


def loft_plans(gate: Gate, inputs: Inputs, frames: dict[str, Frame]) -> list[LoftPlan]:
    recording = Recording(runs=(Run(case=baseline_case(inputs), frames=frames),))
    return [_plan(gate, inputs, recording, loft) for loft in dict.fromkeys(gate.contract.lofts)]


def _plan(gate: Gate, inputs: Inputs, recording: Recording, loft: Loft) -> LoftPlan:
    frames = recording.baseline.frames
    for fault in measure_loft(gate, inputs, recording, loft).faults:
        if CATALOGUE[fault.code].blocking and not fault.code.startswith(_LEFT_TO_THE_HOST):
            part = frames[fault.frame].parts.get(loft.part) if fault.frame in frames else None
            problem = fault.message + f" (frame {fault.frame})" * bool(fault.frame)
            return LoftPlan(
                part=loft.part, problem=problem, element_ids=ids_near([part] if part else [], fault.at_mm)
            )
    bodies = loft_bodies(gate, inputs, recording, loft)
    if min(map(len, bodies), default=0) < 2:
        return LoftPlan(part=loft.part, problem=CATALOGUE["LOFT_TOO_FEW_PROFILES"].meaning)
    return LoftPlan(
        part=loft.part, tubes=[tube for body in bodies for tube in _tubes(body, frames, loft.part)]
    )


def _tubes(body: Sequence[Section], frames: Mapping[str, Frame], part: str) -> list[Tube]:
    loops = body[0].loops
    areas = [shapely.Polygon(coordinates(loop.path)) for loop in loops]
    return [
        Tube(
            outline=_rings(body, n, frames, part),
            holes=[
                _rings(body, inner, frames, part)
                for inner, hole in enumerate(loops)
                if hole.depth == loop.depth + 1 and areas[n].contains(areas[inner])
            ],
        )
        for n, loop in enumerate(loops)
        if not loop.depth % 2
    ]


def _rings(body: Sequence[Section], which: int, frames: Mapping[str, Frame], part: str) -> list[Ring]:
    """All run the same way from partner vertices, however they were drawn, so that the loft cannot twist."""
    rings = []
    for section, paired in zip(body, rings_of(body, which), strict=True):
        positions = {curve: n for n, curve in enumerate(frames[section.frame].parts[part].curves)}
        curves = [
            (positions[curve], True) if curve in positions else (positions[reverse(curve)], False)
            for curve in section.loops[which].chain.curves
        ]
        if paired.reversed:
            curves = [(position, not forwards) for position, forwards in reversed(curves)]
        rings.append(Ring(frame=section.frame, curves=curves[paired.home :] + curves[: paired.home]))
    return rings
