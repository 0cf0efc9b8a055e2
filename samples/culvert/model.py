"""A box culvert, in millimetres from the middle of its invert."""

from collections.abc import Mapping


def build(p: Mapping[str, float]) -> dict[str, list[object]]:
    half_span = p["span"] / 2
    rise, haunch, slab = p["rise"], p["haunch"], p["slab"]
    right = [
        [half_span - haunch, 0],
        [half_span, haunch],
        [half_span, rise - haunch],
        [half_span - haunch, rise],
    ]
    left = [[-x, y] for x, y in reversed(right)]
    face = p["span"] / 2 + p["wall"]
    edge = face + 150
    return {
        "opening": [[*right, *left, right[0]]],
        "outer_face": [[[-face, -slab], [-face, rise + slab], [face, rise + slab], [face, -slab]]],
        "blinding": [
            [[-edge, -slab], [edge, -slab], [edge, -slab - 100], [-edge, -slab - 100], [-edge, -slab]]
        ],
        "pipe": [{"circle": {"center": [-600, 1500], "radius": p["pipe"] / 2}}],
    }
