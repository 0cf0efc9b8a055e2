"""A precast girder under a deck, in millimetres from the middle of its soffit."""

from collections.abc import Mapping


def symmetric(*right_half: tuple[float, float]) -> list[object]:
    return [[*right_half, *((-x, y) for x, y in reversed(right_half)), right_half[0]]]


def build(p: Mapping[str, float]) -> dict[str, list[object]]:
    depth, web, top, bottom = p["depth"], p["web"] / 2, p["top_flange"] / 2, p["bottom_flange"] / 2

    def duct(level: float) -> list[object]:
        return [{"circle": {"center": (0, level), "radius": p["duct"] / 2}}]

    return {
        "girder": symmetric(
            (bottom, 0), (bottom, 200), (web, 400), (web, depth - 250), (top, depth - 120), (top, depth)
        ),
        "deck": symmetric((p["deck_width"] / 2, depth), (p["deck_width"] / 2, depth + p["deck"])),
        "lower_duct": duct(p["duct_level"]),
        "upper_duct": duct(p["duct_level"] + 2 * p["duct"]),
    }
