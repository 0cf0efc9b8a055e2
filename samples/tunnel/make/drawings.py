"""The seven drawings, set out from their own figures. They share no code or cell with the model.

Arcs are struck from tabulated centres, parallels are offsets of the drawn line, and spacings are stepped off
along it. The right-hand pipe is still drawn at 300, as it was before the workbook's revision B.
"""

from math import atan2, cos, radians, sin
from random import Random

import numpy as np
import shapely
from paper import HEAVY_PX, LIGHT_PX, MEDIUM_PX, Paper, Point
from shapely import LineString, Polygon, box

_FOOT = -1200
# The centre, radius and first and last bearing of R1, R2 and R3, on the right-hand side.
_ARCS = (((0, 600), 6500, 0, 55), ((1638, 1747), 4500, 55, 95), ((-1848, 2052), 8000, 95, 120))
# From the road's edge, outward and up.
_BARRIER = ((0, 0), (0, 75), (175, 330), (250, 810), (500, 810), (500, 0))
_LEFT_EDGE, _RIGHT_EDGE = (-3750, 75), (4000, -80)


def scans(seed: int) -> dict[str, list[bytes]]:
    """By the sheet that carries them."""
    random = Random(seed)
    return {sheet: [paper.scan(random) for paper in drawn] for sheet, drawn in papers().items()}


def papers() -> dict[str, list[Paper]]:
    return {
        "Details": [
            _side_detail(-1, _LEFT_EDGE, 700, 600),
            _side_detail(1, _RIGHT_EDGE, 500, 450),
            _barrier(),
        ],
        "T_sec_02": [_heavy_support()],
        "T_sec_07": [_lining(), _road(), _light_support()],
    }


def _bore(offset: float) -> Polygon:
    """All that lies above the feet and within `offset` of the lining's inner face."""
    right = [
        (x + radius * sin(radians(bearing)), y + radius * cos(radians(bearing)))
        for (x, y), radius, first, last in _ARCS
        for bearing in range(first, last)
    ]
    whole = Polygon([*right, *((-x, y) for x, y in reversed(right))]).buffer(offset)
    return Polygon(whole.intersection(box(-20_000, _FOOT, 20_000, 20_000)))


def _arch(offset: float) -> LineString:
    """From the left foot to the right."""
    points = set(map(tuple, shapely.get_coordinates(_bore(offset))))
    return LineString(sorted(points, key=lambda point: atan2(point[0], point[1] - 2000)))


def _stepped_off(arch: LineString, count: int, spacing: float) -> list[Point]:
    reaches = arch.length / 2 + spacing * (np.arange(count) - (count - 1) / 2)
    return list(map(tuple, shapely.get_coordinates(shapely.line_interpolate_point(arch, reaches))))


def _beside(edge: Point, outward: int, *points: Point) -> list[Point]:
    return [(edge[0] + outward * u, edge[1] + v) for u, v in points]


def _lining() -> Paper:
    paper = Paper("LINING, TYPE P-2", (-7000, -2000), (7000, 8000), 10, 0.5)
    concrete = _bore(300) - _bore(0)
    paper.hatch(concrete)
    paper.outline(HEAVY_PX, concrete)
    for name, (center, radius, first, last) in zip(("R1", "R2", "R3"), _ARCS, strict=True):
        bearing = radians(first + 0.4 * (last - first))
        tip, at = (
            (center[0] + r * sin(bearing), center[1] + r * cos(bearing)) for r in (radius, radius - 1500)
        )
        paper.leader(f"{name} = {radius}", tip, at)
    paper.leader("300 concrete", (-4150, 5990), (-5500, 7100))
    paper.dimension("7100", (0, 0), (0, 7100), 60)
    paper.dimension("10922", (-5461, _FOOT), (5461, _FOOT), -45)
    return paper


def _road() -> Paper:
    paper = Paper("ROAD AND SLAB", (-5000, -1000), (5000, 1500), 5, -0.3)
    slab = Polygon([(-3750, -5), (4000, -160), (4000, -460), (-3750, -305)])
    paper.hatch(slab, 30)
    paper.outline(MEDIUM_PX, slab)
    paper.line(HEAVY_PX, _LEFT_EDGE, _RIGHT_EDGE)
    for edge, outward in ((_LEFT_EDGE, -1), (_RIGHT_EDGE, 1)):
        paper.line(MEDIUM_PX, *_beside(edge, outward, *_BARRIER, (0, 0)))
    paper.dimension("3750", (-3750, 900), (0, 900), 40)
    paper.dimension("4000", (0, 900), (4000, 900), 40)
    paper.leader("2.0 % fall", (1500, -30), (1900, 450))
    paper.leader("300 slab", (-1500, -350), (-1900, -750))
    return paper


def _side_detail(outward: int, edge: Point, width: int, height: int) -> Paper:
    name, (low, high) = ("LEFT", (-5400, -3400)) if outward < 0 else ("RIGHT", (3600, 5600))
    paper = Paper(f"{name} SIDE DETAIL", (low, -1200), (high, 400), 2, 0.7 * outward)

    def at(*points: Point) -> list[Point]:
        return _beside(edge, outward, *points)

    slab_end = at((0, 0), (500, 0), (500, -380), (0, -380))
    opening = at((650, 150), (650 + width, 150), (650 + width, 150 - height), (650, 150 - height))
    pocket = at((350, -530), (350, -930), (-50, -930), (-50, -530))
    (pipe,) = at((150, -730))
    paper.hatch(Polygon(slab_end), 30)
    paper.line(HEAVY_PX, *slab_end)
    paper.line(HEAVY_PX, *at((500, -380), (350, -530)))
    paper.outline(HEAVY_PX, Polygon(opening))
    paper.outline(HEAVY_PX, Polygon(pocket))
    paper.circle(MEDIUM_PX, pipe, 300)
    paper.dimension(str(width), opening[0], opening[1], 40 * outward)
    paper.dimension(str(height), opening[1], opening[2], 40 * outward)
    paper.dimension("400", pocket[1], pocket[2], 40 * outward)
    paper.leader("perforated pipe", *at((290, -780), (750, -900)))
    paper.write("utility opening", *at((650 + width / 2, -100)))
    return paper


def _barrier() -> Paper:
    paper = Paper("LEFT BARRIER", (-4500, -100), (-3500, 1000), 1.25, 0.4)
    points = _beside(_LEFT_EDGE, -1, *_BARRIER)
    paper.hatch(Polygon(points), 45)
    paper.outline(HEAVY_PX, Polygon(points))
    paper.dimension("250", points[4], points[3], 40)
    paper.dimension("810", points[5], points[4], 60)
    paper.dimension("500", points[0], points[5], 60)
    return paper


def _support(paper: Paper, dug: float, grout_depth: float, bolts: int, spacing: float, length: float) -> None:
    excavation, ring, tips = _arch(dug), _arch(dug + grout_depth), _arch(dug + length)
    paper.outline(HEAVY_PX, excavation)
    paper.outline(MEDIUM_PX, ring)
    for head in _stepped_off(excavation, bolts, spacing):
        paper.outline(MEDIUM_PX, shapely.shortest_line(shapely.Point(head), tips))
    for hole in _stepped_off(ring, 13, 1500):
        paper.circle(LIGHT_PX, hole, 100)
    paper.leader("excavation line", _stepped_off(excavation, 2, 21_000)[0], (-3800, 300))
    paper.write(f"{bolts} rock bolts, L = {length / 1000:.1f} m, at {spacing / 1000:.1f} m", (0, 3000))


def _light_support() -> Paper:
    paper = Paper("SUPPORT TYPE P-2", (-9000, -2000), (9000, 11_000), 12.5, -0.6)
    _support(paper, dug=450, grout_depth=1000, bolts=7, spacing=2000, length=3000)
    return paper


def _heavy_support() -> Paper:
    paper = Paper("SUPPORT TYPE P-6", (-12_000, -2000), (12_000, 12_500), 12.5, 0.3)
    _support(paper, dug=800, grout_depth=2500, bolts=15, spacing=1500, length=4000)
    for pole in _stepped_off(_arch(1100), 18, 750):
        paper.circle(MEDIUM_PX, pole, 216)
    paper.write("18 forepoles at 750", (0, 7200))
    return paper
