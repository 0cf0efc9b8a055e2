"""Models of the corpus drawings, from their printed dimensions. Each is a model file's `build`."""

from math import asin, cos, degrees, radians, sin, sqrt


def _arc(x, y, radius, start_deg, end_deg):
    angles = map(radians, (start_deg, (start_deg + end_deg) / 2, end_deg))
    return {"arc": [[x + radius * cos(angle), y + radius * sin(angle)] for angle in angles]}


def _mirrored(curve):
    if isinstance(curve, dict):
        return {"arc": _mirrored(curve["arc"])}
    return [[-x, y] for x, y in curve]


def _both_sides(**right):
    left = {f"left_{name}": [_mirrored(curve) for curve in curves] for name, curves in right.items()}
    return left | {f"right_{name}": curves for name, curves in right.items()}


def bored_tunnel(p):
    radius, centre, half = p["radius"], p["centre"], p["trough_width"] / 2
    walkway = -800 + p["trough_depth"]
    foot = degrees(asin((walkway - centre) / radius))
    return _both_sides(
        wall=[_arc(0, centre, radius, foot, 40)],
        walkway=[[[half, walkway], [radius * cos(radians(foot)), walkway]]],
    ) | {
        "crown": [_arc(0, centre, radius, 40, 140)],
        "invert": [_arc(0, centre, radius, 180 - foot, 360 + foot)],
        "trough": [[[-half, walkway], [-half, -800], [half, -800], [half, walkway]]],
    }


def road_tunnel(p):
    """The section is tilted with the crossfall, about the middle of the road."""
    tilt = asin(0.025)

    def tilted(across, up):
        return [across * cos(tilt) - up * sin(tilt), across * sin(tilt) + up * cos(tilt)]

    x, y = tilted(0, p["crown"] - p["radius"])
    half, top = p["carriageway"] / 2, p["headroom"]
    return {
        "inner_face": [_arc(x, y, p["radius"], -18, 200)],
        "outer_face": [_arc(x, y, p["radius"] + p["lining"], 32, 150)],
        "road": [[tilted(-half + 250, 0), tilted(half - 250, 0)]],
        "clearance": [
            [
                tilted(*at)
                for at in ((-half - 500, top - 500), (-half, top), (half, top), (half + 500, top - 500))
            ]
        ],
    }


def country_road(p):
    """In feet on the sheet. The ditches' distance varies, so it is as drawn."""
    lane, verge, ditch = p["lane"], p["lane"] + 914.4, 7317
    clear = lane + p["clear_zone"]
    low = -0.02 * verge - (clear - verge) / 6
    floor = low - (ditch - clear) / 3
    return _both_sides(
        lane=[[[0, 0], [lane, -0.02 * lane]]],
        slope=[[[verge, -0.02 * verge], [clear, low], [ditch, floor]]],
        ditch=[[[ditch, floor], [ditch + p["ditch"], floor]]],
    )


def rail(p):
    height, head, web, foot = p["height"], p["head"] / 2, p["web"] / 2, p["foot"] / 2
    chin = height - p["head_depth"]
    crown = _arc(0, height - 300, 300, 90, 90 - degrees(asin(10.228 / 300)))
    shoulder = {"arc": [crown["arc"][-1], [18.2, height - 0.85], [26.03, height - 2.3]]}
    corner = {"arc": [[26.03, height - 2.3], [head - 3.2, height - 6.6], [head, height - 14.3]]}
    cheek = [[head, height - 14.3], [head + 1.05, chin + 15.6], [head - 0.9, chin + (head - 0.9) / 2.75]]
    waist = 120 - sqrt(120**2 - 19.5**2)
    side = [
        [web + waist, 111.75],
        [web + waist / 4, 102],
        [web, 92.25],
        [web, 60.25],
        [web + waist / 4, 50.5],
    ]
    knee = (31.5 - 11.5 - foot / 14) / (1 / 2.75 - 1 / 14)
    return _both_sides(
        head=[crown, shoulder, corner, cheek, [cheek[-1], [15, chin + 15 / 2.75]]],
        web=[[*side, [web + waist, 40.75]]],
        foot=[[[16, 31.5 - 16 / 2.75], [knee, 31.5 - knee / 2.75], [foot - 2, 11.6], [foot, 8], [foot, 2]]],
    ) | {"base": [[[-foot, 0], [foot, 0]]]}
