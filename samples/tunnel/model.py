"""A two-lane road tunnel, in millimetres from the road's centre line. Angles run clockwise from the crown."""

from collections.abc import Mapping
from math import acos, cos, radians, sin
from pathlib import Path
from typing import NamedTuple

# The gate hashes each file that a model reads, so a change of fault makes the last result stale.
FAULT = Path(__file__).with_name("fault.txt").read_text("utf-8-sig").partition("\n")[0].strip().lower()
FAULTS = ("none", "frozen", "mirrored", "spacing", "dent", "bolt", "sliver")
if FAULT not in FAULTS:
    raise ValueError(f'The first line of fault.txt is "{FAULT}". Choose from: {", ".join(FAULTS)}.')

Point = tuple[float, float]
Parts = dict[str, list[object]]
Values = Mapping[str, float]


class Arc(NamedTuple):
    center: Point
    radius: float
    start: float
    end: float

    def at(self, angle: float) -> Point:
        return step(self.center, angle, self.radius)

    def curve(self) -> object:
        return {"arc": [self.at(self.start), self.at((self.start + self.end) / 2), self.at(self.end)]}

    def mirrored(self) -> "Arc":
        return Arc((-self.center[0], self.center[1]), self.radius, -self.end, -self.start)


def step(point: Point, angle: float, distance: float) -> Point:
    return point[0] + distance * sin(angle), point[1] + distance * cos(angle)


def circle(center: Point, diameter: float) -> object:
    return {"circle": {"center": center, "radius": diameter / 2}}


def curves(arcs: list[Arc]) -> list[object]:
    return [arc.curve() for arc in arcs]


def face(p: Values, offset: float) -> list[Arc]:
    """Five tangent arcs, from the left foot to the right, `offset` outside the lining's inner face."""
    first = radians(p["crown_angle"])
    second = first + radians(p["shoulder_angle"])
    crown = Arc((0, p["crown_center"]), p["r1"] + offset, -first, first)
    shoulder = Arc(step(crown.center, first, p["r1"] - p["r2"]), p["r2"] + offset, first, second)
    center, radius = step(shoulder.center, second, p["r2"] - p["r3"]), p["r3"] + offset
    wall = Arc(center, radius, second, acos((-p["foot_depth"] - center[1]) / radius))
    return [wall.mirrored(), shoulder.mirrored(), crown, shoulder, wall]


def seats(arcs: list[Arc], count: float, spacing: float) -> list[tuple[Point, float]]:
    """Points along a face, centred on the crown, each with the angle that is square to the face."""
    crown, shoulder, wall = arcs[2:]
    found = []
    for number in range(int(count)):
        along = (number - (count - 1) / 2) * spacing
        rest = abs(along)
        for arc in (crown._replace(start=0), shoulder, wall):
            if arc is wall or rest <= (length := arc.radius * (arc.end - arc.start)):
                break
            rest -= length
        angle = arc.start + rest / arc.radius
        found.append((arc.at(angle), angle) if along >= 0 else (arc.mirrored().at(-angle), -angle))
    return found


def lining(p: Values, frame: str) -> Parts:
    inner, outer = face(p, 0), face(p, p["lining"])
    left_foot = [arcs[0].at(arcs[0].start) for arcs in (outer, inner)]
    right_foot = [arcs[-1].at(arcs[-1].end) for arcs in (inner, outer)]
    if FAULT == "sliver" and frame == "T_sec_17.end":
        right_foot.insert(1, (right_foot[0][0] + 0.5, right_foot[0][1]))
    names = ("left_wall", "left_shoulder", "crown", "right_shoulder", "right_wall")
    return {name: [arc.curve()] for name, arc in zip(names, inner, strict=True)} | {
        "outer_face": curves(outer),
        "lining": [*curves(inner), right_foot, *curves(outer), left_foot],
    }


def road(p: Values) -> Parts:
    def across(level: float, inset: float = 0) -> list[Point]:
        return [(x, level + p["crossfall"] * x) for x in (inset - p["road_left"], p["road_right"] - inset)]

    def outline(*levels: list[Point]) -> list[object]:
        left, right = zip(*levels, strict=True)
        return [[left[0], *right, *reversed(left)]]

    return {
        "road": [across(0)],
        "slab": outline(across(-p["pavement"] - p["slab"]), across(-p["pavement"])),
        "envelope": outline(across(0), across(p["headroom"] - 600), across(p["headroom"], inset=600)),
    }


def side(p: Values, name: str) -> Parts:
    """One side's details, laid out from the road's edge: u runs away from the road, and v up."""
    outward = -1 if name == "left" else 1
    edge = outward * p[f"road_{name}"]

    def line(*points: Point) -> list[Point]:
        return [(edge + outward * u, p["crossfall"] * edge + v) for u, v in points]

    def box(u: float, v: float, width: float, depth: float) -> list[Point]:
        return line((u, v), (u + width, v), (u + width, v - depth), (u, v - depth), (u, v))

    sized = "left" if FAULT == "mirrored" else name
    base, height, soffit = p["barrier_base"], p["barrier_height"], -p["pavement"] - p["slab"]
    pocket_u, pocket_v = base - p["trim"] - p["pocket_width"], soffit - p["trim"]
    (pipe_center,) = line((pocket_u + p["pocket_width"] / 2, pocket_v - p["pocket_depth"] / 2))
    traffic_face: list[Point] = [(0, 0), (0, 75), (175, 330), (base - p["barrier_top"], height)]
    if FAULT == "dent" and name == "left":
        traffic_face[2:2] = [(80, 191.6), (118, 182), (96, 214.9)]
    parts = {
        "barrier": line(*traffic_face, (base, height), (base, 0), (0, 0)),
        "slab_end": line((0, 0), (base, 0), (base, soffit), (0, soffit)),
        "trim": line((base, soffit), (base - p["trim"], pocket_v)),
        "pocket": box(pocket_u, pocket_v, p["pocket_width"], p["pocket_depth"]),
        "pipe": circle(pipe_center, p[f"{name}_pipe"]),
        "opening": box(base + p["opening_cover"], 150, p[f"{sized}_width"], p[f"{sized}_height"]),
    }
    return {f"{name}_{part}": [curve] for part, curve in parts.items()}


def support(p: Values, frame: str) -> Parts:
    dug = p["lining"] + p["shotcrete"] + p["overbreak"]
    excavation, ring = face(p, dug), face(p, dug + p["grout_depth"])
    lean = radians(p["bolt_angle"] - 90)
    bolts: list[object] = []
    for number, (head, angle) in enumerate(seats(excavation, p["bolt_count"], p["bolt_transverse"])):
        short = 500 if FAULT == "bolt" and frame.startswith("T_sec_20") and number == 3 else 0
        bolts.append([head, step(head, angle + lean, p["bolt_length"] - short)])
    pitch = p["bolt_transverse" if FAULT == "spacing" else "bolt_longitudinal"]
    parts: Parts = {
        "excavation": curves(excavation),
        "bolts": bolts,
        # A section cannot show a spacing along the tunnel, so three rows stand in plan below it.
        "bolt_rows": [[(row * pitch, -2800), (row * pitch, -2200)] for row in (-1, 0, 1)],
        "grout_ring": curves(ring),
        "grout_holes": [circle(at, 100) for at, _ in seats(ring, p["grout_count"], p["grout_spacing"])],
    }
    if p["has_forepoling"]:
        poles = seats(face(p, dug + 300), p["pole_count"], p["pole_spacing"])
        parts["forepoling"] = [circle(at, p["pole_diameter"]) for at, _ in poles]
    return parts


def build(p: Values) -> Parts:
    frame = getattr(p, "frame", "")
    if FAULT == "frozen":
        p = {**p, "slab": 300}
    return lining(p, frame) | road(p) | side(p, "left") | side(p, "right") | support(p, frame)
