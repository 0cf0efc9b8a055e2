"""Takes one loft through its frames."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from sectiongate.checks.frames import frame_names, is_expected, matching, only_in_case, values_in, why_missing
from sectiongate.checks.lofts.pairing import out_of_step, rings_of
from sectiongate.checks.lofts.placing import Section, Unplaced, bodies, placed
from sectiongate.checks.lofts.profiles import Problem, closure_problems, profile_of
from sectiongate.checks.lofts.ruled import first_cut
from sectiongate.checks.lofts.shell import EDGE_CODES, Shell
from sectiongate.checks.relations.edges import xy
from sectiongate.contract.lofts import POLICY, Loft
from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError, suggest
from sectiongate.evidence.inputs import Inputs
from sectiongate.evidence.readings import Check, Fault, Measured, Reading, Rule
from sectiongate.evidence.runs import Recording, Run
from sectiongate.geometry.curves import Part, Point
from sectiongate.units import figure


class _Limit(NamedTuple):
    key: str
    subject: str
    rule: Rule
    expected: float
    unit: str = ""


_LIMITS = {
    "LOFT_TOO_FEW_PROFILES": _Limit("profiles", "number of profiles of {}", "at_least", 2),
    "LOFT_SHORT_SEGMENT": _Limit(
        "segments", "shortest segment of {}", "at_least", POLICY.short_curve_mm, "mm"
    ),
    "LOFT_OUT_OF_PLANE": _Limit("plane", "distance of {} from its plane", "at_most", POLICY.vertex_mm, "mm"),
    "SHELL_OPEN": _Limit("closed", "number of open edges in the shell of {}", "at_most", 0),
    "SHELL_NOT_MANIFOLD": _Limit("manifold", "number of overshared edges in the shell of {}", "at_most", 0),
    "SHELL_ORIENTATION": _Limit("oriented", "number of edges between opposed faces of {}", "at_most", 0),
    "SHELL_FACE_WARPED": _Limit("faces", "warp of a face of {}", "at_most", POLICY.vertex_mm, "mm"),
    "SHELL_VOLUME": _Limit("volume", "volume of the shell of {}", "at_least", 1, "mm³"),
}


def measure_loft(gate: Gate, inputs: Inputs, recording: Recording, loft: Loft) -> Measured:
    return _Survey(gate, inputs, recording, loft).measured()


def loft_bodies(gate: Gate, inputs: Inputs, recording: Recording, loft: Loft) -> list[list[Section]]:
    """What was checked, for a host to loft: each solid as its sections in station order.

    Loop n of each section continues loop n of the one before. Outlines come before their holes.
    """
    return _Survey(gate, inputs, recording, loft).bodies


class _Survey:
    def __init__(self, gate: Gate, inputs: Inputs, recording: Recording, loft: Loft) -> None:
        self._loft, self._frames = loft, recording.baseline.frames
        self._key = f"lofts.{loft.part}" + f"[{', '.join(loft.frames)}]" * bool(loft.frames)
        self._key += f".{loft.faces}" * loft.stitched
        self._readings: dict[str, list[Reading]] = defaultdict(list)
        self._faults: list[Fault] = []
        self._with_short_segment = set[str]()
        self.bodies: list[list[Section]] = []

        if (terms := gate.contract.parts.get(loft.part)) and terms.reference:
            self._fault("", Problem("LOFT_OF_REFERENCE", f'"{loft.part}" is marked as reference linework.'))
        every_frame = frame_names(gate, inputs, recording)
        for pattern in loft.frames:
            if not matching(every_frame, (pattern,)):
                place = gate.place(f"the loft of {loft.part}")
                raise GateError(place, f'no frame matches "{pattern}".', suggest(pattern, every_frame))
        names = matching(every_frame, loft.frames)
        self._stations_mm = {f.name: f.station_mm for f in inputs.frames if f.station_mm is not None}
        self._stations_mm |= {n: f.station_mm for n, f in self._frames.items() if f.station_mm is not None}
        if all(name in self._stations_mm for name in names):
            names.sort(key=self._stations_mm.__getitem__)

        def has_part(name: str) -> bool:
            return is_expected(gate, loft.part, name, values_in(recording.baseline, name))

        # Where the contract says that the part is absent, one solid ends and another may begin.
        stretches = [list(stretch) for present, stretch in groupby(names, has_part) if present]
        for stretch in stretches:
            self._read("LOFT_TOO_FEW_PROFILES", stretch[0], len(stretch))
            self._stretch(stretch)
            for name in stretch:
                self._stays_closed(gate, recording, name)
        if not stretches:
            self._read("LOFT_TOO_FEW_PROFILES", names[0], 0)

    def measured(self) -> Measured:
        checks = (
            Check(
                key=f"{self._key}.{limit.key}",
                kind="loft",
                code=code,
                subject=limit.subject.format(self._loft.part),
                parts=(self._loft.part,),
                rule=limit.rule,
                unit=limit.unit,
                readings=tuple(self._readings[code]),
            )
            for code, limit in _LIMITS.items()
            if code in self._readings
        )
        return Measured(checks=tuple(checks), faults=tuple(dict.fromkeys(self._faults)))

    def _read(self, code: str, frame: str, found: float, at_mm: Point | None = None) -> None:
        reading = Reading(
            frame=frame,
            expected=float(_LIMITS[code].expected),
            found=float(f"{found:.6g}"),
            tolerance=0.0,
            authority="the rules for lofts",
            at_mm=at_mm and _rounded(at_mm),
        )
        self._readings[code].append(reading)

    def _fault(self, frame: str, problem: Problem, case: str = "") -> None:
        fault = Fault(
            code=problem.code,
            key=self._key,
            message=problem.message,
            parts=(self._loft.part,),
            frame=frame,
            case=case,
            at_mm=problem.at_mm and _rounded(problem.at_mm),
            size=problem.size and round(problem.size, 3),
            remedy=problem.remedy.replace("{frame}", frame),
        )
        self._faults.append(fault)

    def _stretch(self, names: Sequence[str]) -> None:
        sound = [profile for n, name in enumerate(names) if (profile := self._profile(n, name))]
        if len(names) > 1 and self._has_places(names) and sound:
            sections = placed(sound)
            for before, section in pairwise(sections):
                if problem := _loop_change(before, section):
                    self._fault(*problem)
            for body in bodies(sections):
                self.bodies.append(body)
                if len(body) > 1:
                    self._body(body)
            for before, section in pairwise(sections):
                if not _same_station(before, section) and (problem := _overlap(before, section)):
                    self._fault(*problem)

    def _profile(self, position: int, name: str) -> Unplaced | None:
        frame = self._frames.get(name)
        if not (frame and (part := frame.parts.get(self._loft.part)) and part.curves):
            self._fault(name, Problem("LOFT_PROFILE_MISSING", why_missing(frame, self._loft.part)))
            return None
        profile = profile_of(part, self._loft.stitched)
        self._read("LOFT_SHORT_SEGMENT", name, round(profile.shortest_mm, 4), profile.shortest_at_mm)
        if profile.shortest_mm < POLICY.short_curve_mm:
            self._with_short_segment.add(name)
        self._read("LOFT_OUT_OF_PLANE", name, part.off_plane_mm)
        for problem in profile.problems:
            self._fault(name, problem)
        station_mm = self._stations_mm.get(name, 0.0)
        return Unplaced(name, position, station_mm, frame.plane, profile.loops) if profile.loops else None

    def _stays_closed(self, gate: Gate, recording: Recording, name: str) -> None:
        """A sound model closes its profiles for any values. Its other faults may come of the values alone."""
        first_with: dict[Part, Run] = {}
        for run in recording.runs:
            if (frame := run.frames.get(name)) and (part := frame.parts.get(self._loft.part)) and part.curves:
                first_with.setdefault(part, run)
        for part, run in first_with.items():
            if problems := closure_problems(part):
                if run is not recording.baseline:
                    values = values_in(recording.baseline, name), values_in(run, name)
                    message = f"{problems[0].message} {only_in_case(gate, [self._loft.part], (), *values)}"
                    remedy = "Build the ends that meet from one point, so that they move together."
                    self._fault(name, problems[0]._replace(message=message, remedy=remedy), run.case.id)
                return

    def _has_places(self, names: Sequence[str]) -> bool:
        """Whether the frames can be set in order in 3D."""
        unordered = [name for name in names if name not in self._stations_mm]
        for name in unordered:
            self._fault(name, Problem("LOFT_STATION_MISSING", "The frame has no station."))
        made = [name for name in names if name in self._frames]
        flat = [name for name in made if not self._frames[name].plane]
        mixed = len(flat) < len(made)
        for name in flat if mixed else ():
            self._fault(
                name, Problem("LOFT_PLANE_MISSING", "Other frames of the loft have a plane, but not this.")
            )
        for before, name in () if unordered else pairwise(names):
            if (station_mm := self._stations_mm[name]) - self._stations_mm[before] < POLICY.short_curve_mm:
                message = f"Its station, {figure(station_mm, 'mm')}, is also that of frame {before}."
                self._fault(name, Problem("LOFT_DUPLICATE_STATION", message))
        return not unordered and not (mixed and flat)

    def _body(self, body: Sequence[Section]) -> None:
        stitched = self._loft.stitched
        tubes = [rings_of(body, which) for which in range(len(body[0].loops))]
        odd = [
            found for which, rings in enumerate(tubes) for found in out_of_step(body, which, rings, stitched)
        ]
        for frame, problem in odd:
            # Removing the short segment changes both the count and the numbering of the vertices.
            if frame not in self._with_short_segment or problem.code.endswith("WINDING"):
                self._fault(frame, problem)
        for n, (before, section) in enumerate(pairwise(body)):
            pairs = [(rings[n], rings[n + 1]) for rings in tubes]
            has_surface = section.position == before.position + 1 and not _same_station(before, section)
            # Between equal profiles the surface is a prism.
            differ = any(len(a.path) != len(b.path) or abs(a.path - b.path).max() > 1e-3 for a, b in pairs)
            if has_surface and differ and (cut := first_cut(pairs, stitched)) is not None:
                x, y = before.view @ xy(cut)
                message = f"The ruled surface from here to frame {section.frame} cuts itself."
                remedy = (
                    f"Add frames between {before.frame} and {section.frame}, or bring their shapes closer."
                )
                self._fault(before.frame, Problem("LOFT_SURFACE_CUTS_ITSELF", message, (x, y), remedy))
        if stitched:
            for code, frame, found, at_mm in Shell(body).figures(triangles=self._loft.faces == "triangles"):
                if not odd:
                    self._read(code, frame, found, at_mm)
                elif code in EDGE_CODES:
                    # The shell shows what the odd frame leads to, so it takes the blame.
                    self._read(code, odd[0][0], found, odd[0][1].at_mm)


def _rounded(point: Point) -> Point:
    return round(float(point[0]), 3) + 0.0, round(float(point[1]), 3) + 0.0


def _same_station(before: Section, section: Section) -> bool:
    return section.station_mm - before.station_mm < POLICY.short_curve_mm


def _holes(section: Section) -> int:
    return sum(loop.depth % 2 for loop in section.loops)


def _loop_change(before: Section, section: Section) -> tuple[str, Problem] | None:
    if [loop.depth for loop in before.loops] == [loop.depth for loop in section.loops]:
        return None
    if len(before.loops) == len(section.loops):
        lost = min(before, section, key=_holes)
        stray = min(lost.loops, key=lambda loop: (loop.depth % 2, abs(loop.area_mm2)))
        message = "A loop that is a hole in the neighbouring frame lies outside its outline here."
        return lost.frame, Problem("LOFT_HOLE_ESCAPES", message, xy(stray.path[0]))
    was, now = (f"{len(s.loops) - _holes(s)} and {_holes(s)}" for s in (before, section))
    message = f"The numbers of outlines and of holes are {now} here, but {was} in frame {before.frame}."
    return section.frame, Problem("LOFT_LOOP_COUNT", message, xy(section.loops[-1].path[0]))


def _overlap(before: Section, section: Section) -> tuple[str, Problem] | None:
    """Each profile must lie wholly on its own side of its neighbour's plane."""

    def depths() -> Iterator[tuple[float, Section, Section, complex]]:
        for own, other, side in ((section, before, 1), (before, section, -1)):
            points = np.concatenate([loop.path for loop in own.loops if not loop.depth])
            clear_mm = ((own.in_space(points) - other.origin) @ other.normal * side).round(3)
            yield -float(clear_mm.min()), own, other, points[clear_mm.argmin()]

    for depth_mm, own, other, point in depths():
        if depth_mm > -POLICY.vertex_mm:
            message = (
                f"The profile reaches {figure(max(depth_mm, 0), 'mm')} past the plane of frame {other.frame}."
            )
            return own.frame, Problem("LOFT_PROFILES_CROSS", message, xy(point), size=depth_mm)
    return None
