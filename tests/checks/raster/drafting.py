"""Synthetic drawings, inked by OpenCV so that they share no code with the product's renderer.

A section is {part: array of points in mm}, close enough together that a fault can be put anywhere.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import cv2
import msgspec
import numpy as np
import shapely
from scipy.spatial import cKDTree

from sectiongate.checks.raster.page import prepare_page
from sectiongate.checks.raster.placing import Placed
from sectiongate.checks.raster.scoring import score_roles
from sectiongate.contract.drawings import Drawing, RasterPolicy
from sectiongate.evidence.drawings import DrawingEvidence
from sectiongate.geometry.curves import Part, Polyline
from sectiongate.guard.roles import role_faults, role_passes
from sectiongate.sources.drawings import Sheet

POLICY = RasterPolicy()
STEP_MM = 10.0


def lengths_along(points):
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])


def path(*corners):
    legs = [
        np.linspace(a, b, int(np.hypot(*np.subtract(b, a)) / STEP_MM) + 2)[:-1] for a, b in pairwise(corners)
    ]
    return np.concatenate([*legs, [corners[-1]]])


def arc(x, y, radius, start_deg, end_deg):
    angles = np.radians(
        np.linspace(start_deg, end_deg, int(np.radians(end_deg - start_deg) * radius / STEP_MM))
    )
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def horseshoe(rng):
    radius, foot = rng.uniform(4500, 6000), rng.uniform(15, 30)
    right, left = arc(0, 1800, radius, -foot, 40), arc(0, 1800, radius, 140, 180 + foot)
    return {
        "crown": arc(0, 1800, radius, 40, 140),
        "right_wall": right,
        "left_wall": left,
        "road": path(left[-1] + (1400, -500), right[0] + (-1400, -350)),
        "duct": arc(-1200, 2000, rng.uniform(500, 900), 0, 360),
    }


def culvert(rng):
    half, height, haunch = rng.uniform(4000, 5500), rng.uniform(4500, 6500), rng.uniform(400, 800)
    top, inner = height - 900, half - 900
    opening = [(300, 900), (inner, 900), (inner, top - haunch), (inner - haunch, top), (300, top), (300, 900)]
    return {
        "roof": path((-half, height), (half, height)),
        "right_wall": path((half, height), (half, 0)),
        "base": path((half, 0), (-half - 700, 0)),
        "left_wall": path((-half, 600), (-half, height)),
        "opening": path(*opening),
        "pipe": arc(-half / 2, height / 2, rng.uniform(700, 1100), 0, 360),
    }


def girder(rng):
    half, depth, base = rng.uniform(5000, 6000), rng.uniform(3500, 5000), rng.uniform(2000, 2800)
    return {
        "deck": path((-half, depth + 120), (0, depth + 260), (half, depth + 20)),
        "left_web": path((-half, depth - 500), (-base - 700, depth - 900), (-base, 0)),
        "right_web": path((base, 0), (base + 700, depth - 900), (half - 600, depth - 600)),
        "soffit": path((-base + 400, -400), (base - 400, -400)),
        "void": arc(300, depth / 2 - 200, rng.uniform(800, 1100), 0, 360),
    }


SECTIONS = (horseshoe, culvert, girder)
# Ink and paper by turns, in px for a fine pen.
DASHES = {
    "solid": None,
    "dashed": (24, 12),
    "long dashed": (70, 22),
    "dotted": (1, 9),
    "chain": (36, 8, 1, 8),
}


@dataclass
class Scan:
    pen_px: int = 3
    smooth: bool = True
    dashes: str = "solid"
    hatch_px: int = 0
    hatch_deg: float = 45
    leaders: int = 0
    speckle: float = 0
    jpeg: int = 0
    turn_deg: float = 0
    stretch: float = 1
    mirrored: bool = False
    boxes: bool = False
    mm_per_px: float = 10

    @classmethod
    def random(cls, rng):
        def sometimes(share, value, otherwise=0):
            return value if rng.random() < share else otherwise

        return cls(
            pen_px=int(rng.choice([1, 2, 3, 4, 6, 8, 12, 16])),
            smooth=rng.random() < 0.6,
            dashes=sometimes(0.4, str(rng.choice(list(DASHES)[1:])), "solid"),
            hatch_px=sometimes(0.3, int(rng.integers(14, 50))),
            hatch_deg=float(rng.choice([30, 45, 60, 135])),
            leaders=sometimes(0.6, int(rng.integers(3, 12))),
            speckle=sometimes(0.35, rng.uniform(0.001, 0.01)),
            jpeg=sometimes(0.3, int(rng.integers(30, 85))),
            turn_deg=sometimes(0.5, rng.uniform(-3, 3)) + sometimes(0.25, rng.choice([90, 180, 270, 33])),
            stretch=sometimes(0.3, rng.choice([0.94, 1.06]), 1),
            mirrored=rng.random() < 0.1,
            boxes=rng.random() < 0.4,
            mm_per_px=rng.uniform(8, 13),
        )


class Drafted(NamedTuple):
    grey: np.ndarray
    table: dict  # as [drawings.x] would have it
    to_px: object


def draft(section, scan, rng):
    angle = np.radians(scan.turn_deg)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    linear = np.diag([-1 if scan.mirrored else 1, -scan.stretch]) @ turn / scan.mm_per_px
    everything = np.concatenate(list(section.values()))
    (left, low), (right, high) = everything.min(axis=0) - 350, everything.max(axis=0) + 350
    places = np.array([(left, low), (right, low), (right, high)]) * 0.6
    origin = 90 + rng.random(2) - (everything @ linear.T).min(axis=0)
    origin -= np.minimum(0, (places @ linear.T + origin).min(axis=0) + 30).round()

    def to_px(points):
        return np.asarray(points) @ linear.T + origin

    width, height = np.maximum(to_px(everything).max(axis=0) + 90, to_px(places).max(axis=0) - 30).astype(int)
    grey = np.full((height, width), 255, np.uint8)
    lines = {name: to_px(points) for name, points in section.items()}
    for line in lines.values():
        for dash in _dashes(line, scan):
            ink_line(grey, dash, scan.pen_px, scan.smooth)
    grey = _scanned(_cluttered(grey, list(lines.values()), scan, rng), scan, rng)
    anchors = [{"pixel": to_px(at).round(1).tolist(), "at": at.tolist()} for at in places]
    roles = {name: _role(name, lines, scan, rng) for name in lines}
    return Drafted(grey, {"image": "scan.png", "anchors": anchors, "roles": roles}, to_px)


def ink_line(grey, points, pen_px, smooth=True):
    # OpenCV draws every thickness above 1 a pixel wider than asked.
    thickness = pen_px - 1 if pen_px > 2 else pen_px
    fixed = np.round(np.asarray(points) * 16).astype(np.int32)
    cv2.polylines(grey, [fixed], False, 0, thickness, cv2.LINE_AA if smooth else cv2.LINE_8, shift=4)


def _dashes(line, scan):
    if not (pattern := DASHES[scan.dashes]):
        return [line]
    # Round caps take a pen's width out of every gap.
    pattern = [length + scan.pen_px * (number % 2) for number, length in enumerate(pattern)]
    along = lengths_along(line)
    edges = np.cumsum([0, *pattern * int(along[-1] / sum(pattern) + 1)])
    stations = [np.linspace(a, b, 12) for a, b in zip(edges[::2], edges[1::2], strict=False) if a < along[-1]]
    return [np.column_stack([np.interp(at, along, axis) for axis in line.T]) for at in stations]


def _cluttered(grey, lines, scan, rng):
    reach = sum(grey.shape)
    if scan.hatch_px:
        along = np.array([np.cos(np.radians(scan.hatch_deg)), np.sin(np.radians(scan.hatch_deg))])
        hatch = np.full_like(grey, 255)
        for offset in range(-reach, reach, scan.hatch_px):
            middle = offset * along[::-1] * (-1, 1)
            ink_line(hatch, [middle - reach * along, middle + reach * along], 1, scan.smooth)
        # Either all over the page, or inside the section's outline.
        if rng.random() < 0.5:
            hull = cv2.convexHull(np.concatenate(lines).round().astype(np.int32))
            hatch |= cv2.fillConvexPoly(np.full_like(grey, 255), hull, 0)
        grey = np.minimum(grey, hatch)
    for _ in range(scan.leaders):
        line = lines[rng.integers(len(lines))]
        at = rng.integers(1, len(line))
        dx, dy = line[at] - line[at - 1]
        angle = np.arctan2(dy, dx) + np.radians(rng.uniform(35, 145))
        along = np.array([np.cos(angle), np.sin(angle)])
        ends = [line[at] + reach * along, line[at] - rng.choice([0, reach]) * along]
        ink_line(grey, ends, min(scan.pen_px, int(rng.integers(1, 3))), scan.smooth)
    return grey


def speckled(grey, share, rng, speck_px=1):
    specks = (rng.random(grey.shape) < share / speck_px**2).astype(np.uint8)
    return np.where(cv2.dilate(specks, np.ones((speck_px, speck_px), np.uint8)), 0, grey).astype(np.uint8)


def _scanned(grey, scan, rng):
    if scan.speckle:
        grey = speckled(grey, scan.speckle, rng, int(rng.integers(1, 4)))
    if scan.jpeg:
        grey = cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, scan.jpeg])[1], 0)
    return grey


def _role(name, lines, scan, rng):
    line = lines[name]
    low, high = line.min(axis=0) - rng.uniform(0, 5, 2), line.max(axis=0) + rng.uniform(0, 5, 2)
    others = np.concatenate([line[:0], *(other for key, other in lines.items() if key != name)])
    within = others[((others > low - 12) & (others < high + 12)).all(axis=1)]
    # Nobody would box a part together with another, beyond the place where they join.
    if scan.boxes and (not len(within) or cKDTree(line[[0, -1]]).query(within)[0].max() < 30):
        return {"box": np.concatenate([low, high]).round().tolist()}
    corners = shapely.get_coordinates(shapely.simplify(shapely.LineString(line), 2.0))
    return {"trace": (corners + rng.uniform(-1.5, 1.5, corners.shape)).round(1).tolist()}


def as_part(lines):
    lines = [lines] if isinstance(lines, np.ndarray) else lines
    return Part(tuple(Polyline(tuple(map(tuple, np.asarray(line, float).tolist()))) for line in lines))


def score(drafted, model):
    """Each role's evidence, by name. `model` is {part: points, or a list of them}."""
    drawing = msgspec.convert(drafted.table, Drawing)
    page = prepare_page(Sheet(drafted.grey, "hash"), drawing, POLICY, "drawing")
    parts = {name: Placed(as_part(lines), page.transform, page.extent, name) for name, lines in model.items()}
    return score_roles(drawing, "main", page, parts, lambda role: role_passes(role, POLICY), POLICY)[0]


def codes(roles):
    """{role: its faults' codes}, for the roles that have any."""
    drawing = DrawingEvidence(name="x", image="", image_hash="", frame="main", calibration_parts=(), roles=())
    found = {
        name: [fault.code for fault in role_faults(drawing, role, POLICY)] for name, role in roles.items()
    }
    return {name: its_codes for name, its_codes in found.items() if its_codes}
