"""Says in words what is wrong with a role that has failed. Nothing here reaches the transform or the verdict.

Each guess (a wrong unit, a mirror image, a shift, a wrong size) is undone on a copy of the part, in the
model's millimetres. The simplest guess that puts the part back on its stroke is the diagnosis.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.calibration import Transform
from sectiongate.checks.raster.matching import Match
from sectiongate.checks.raster.pixels import REACH_PX, Floats, Points, closest_points, nearest_pixels, norms
from sectiongate.checks.raster.placing import Placed
from sectiongate.contract.drawings import RasterPolicy
from sectiongate.evidence.drawings import LocalFault, millimetres

_SAMPLES = 48
_MOST_SEGMENTS = 2000
# A guess must bring every sample of the stroke this near to the part.
_FITS_PX = 3.0
_UNIT_FACTORS = {
    1000.0: "metres and millimetres",
    304.8: "feet and millimetres",
    25.4: "inches and millimetres",
    0.3048: "feet and metres",
    10.0: "centimetres and millimetres",
    100.0: "centimetres and metres",
    12.0: "feet and inches",
}
_LOCAL_WORDS = {
    "dent": "A dent of {}",
    "chord": "An arc is flattened to a chord, {} off",
    "gap": "Incomplete: a gap, {} from the model at its middle,",
    "spur": "A spur of {}",
    "short end": "Incomplete: an end stops {} short",
    "stray piece": "A stray piece, {} from the stroke,",
    "missing piece": "Incomplete: a stroke that is not modelled, {} from the model,",
}


class Specimen(NamedTuple):
    """A part, and points along its stroke, in mm."""

    segments: Floats
    samples: Points

    @classmethod
    def of(cls, placed: Placed, match: Match, sound: Sequence[Match], transform: Transform) -> "Specimen":
        """Without what the part's `sound` roles answer for, or one bolt could stand in for another."""
        ink, segments = match.reverse.pixels, placed.segments
        if len(segments) > _MOST_SEGMENTS:
            segments = segments[:: len(segments) // _MOST_SEGMENTS + 1]
        for other in sound:
            middles = nearest_pixels(segments.mean(axis=1).clip(-REACH_PX / 2, REACH_PX / 2))
            free = other.ink.line.distances(middles) > 2 * _FITS_PX
            segments = segments[free] if free.any() else segments
        samples = ink[np.linspace(0, len(ink) - 1, _SAMPLES).astype(int)]
        return cls(transform.to_mm(segments), transform.to_mm(samples.astype(float)))


class _Fit(NamedTuple):
    scale: Floats
    shift: Floats
    misses: Floats


def misplacement(specimens: Sequence[Specimen], mm_per_px: float) -> str:
    """One sentence that explains why all these parts are off their strokes, or "" if none does."""
    limit_mm, still = _FITS_PX * mm_per_px, np.zeros(2)

    def fits_at(scale: Floats, shift: Floats, slack: float = 1) -> bool:
        return all(
            norms(closest_points(samples, segments * scale + shift)[0] - samples).max() <= slack * limit_mm
            for segments, samples in specimens
        )

    model = np.concatenate([specimen.segments.reshape(-1, 2) for specimen in specimens])
    ink = np.concatenate([specimen.samples for specimen in specimens])
    if fits_at(np.ones(2), still):
        return ""
    for factor, units in _UNIT_FACTORS.items():
        for scale, words in ((1 / factor, "multiplied"), (factor, "divided")):
            # No such factor comes near by chance, so the stroke may be a little longer than the part.
            if fits_at(np.full(2, scale), still, slack=4):
                return f"Wrong unit: the model is {words} by {factor:g}, as between {units}."
    mirrors = {"left to right": np.array([-1.0, 1.0]), "top to bottom": np.array([1.0, -1.0])}
    for words, mirror in mirrors.items():
        if fits_at(mirror, still):
            return f"Mirrored: the model is turned over {words}, about the axis."
    middles = [(points.min(axis=0) + points.max(axis=0)) / 2 for points in (model, ink)]
    if told := _shift_or_size(specimens, middles[1] - middles[0], np.ptp(ink, axis=0), mm_per_px):
        return told
    for words, mirror in mirrors.items():
        if fits_at(mirror, middles[0] * (1 - mirror)):
            return f"Mirrored: the part is turned over {words}, where it stands."
    return ""


def _shift_or_size(specimens: Sequence[Specimen], centring: Floats, size_mm: Floats, mm_per_px: float) -> str:
    limit_mm = _FITS_PX * mm_per_px
    # How the two scales may change: not at all, together, or each alone.
    freedoms = (np.zeros((2, 0)), np.ones((2, 1)), np.eye(2))
    best: _Fit | None = None
    for freedom in freedoms:
        fit = _fit(specimens, freedom, np.zeros(2))
        if fit.misses.max() > limit_mm:
            fit = _fit(specimens, freedom, centring)
        # More freedom always fits a little better, so it must fit much better to be believed.
        if fit.misses.max() <= limit_mm and (best is None or fit.misses.mean() < 0.6 * best.misses.mean()):
            best = fit
        if best and best.misses.mean() < 0.7 * mm_per_px:
            break
    if best is None:
        return ""
    if (best.scale == 1).all():
        ways = zip(-best.shift, (("right of", "left of"), ("above", "below")), strict=True)
        least_mm = max(mm_per_px, min(limit_mm, abs(best.shift).max() / 8))
        moves = [f"{millimetres(abs(mm))} {way[int(mm < 0)]}" for mm, way in ways if abs(mm) > least_mm]
        return f"Shifted: the model lies {' and '.join(moves)} its place." if moves else ""
    growths = 1 / best.scale - 1
    if growths[0] == growths[1]:
        words = "large" if growths[0] > 0 else "small"
        over = f"{millimetres(abs(growths[0]) * size_mm.max())} in {millimetres(size_mm.max())}"
        return f"Wrong size: the model is {abs(100 * growths[0]):.1f} % too {words}, or {over}."
    sizes = zip(growths * size_mm, (("wide", "narrow"), ("tall", "short")), strict=True)
    least_mm = max(limit_mm, abs(growths * size_mm).max() / 4)
    errors = [f"{millimetres(abs(mm))} too {way[int(mm < 0)]}" for mm, way in sizes if abs(mm) > least_mm]
    return f"Wrong size: the model is {' and '.join(errors)}." if errors else ""


def _fit(specimens: Sequence[Specimen], freedom: Floats, shift: Floats) -> _Fit:
    """Iterated closest points. Only misses across the part's line count, so it may not slide for nothing."""
    ink = np.concatenate([specimen.samples for specimen in specimens])
    centre, size_mm, scale = ink.mean(axis=0), np.ptp(ink, axis=0).max() + 1e-9, np.ones(2)
    for _ in range(12):
        feet, tangents = [], []
        for segments, samples in specimens:
            moved = (segments - centre) * scale + centre + shift
            points, on = closest_points(samples, moved)
            feet.append(points)
            tangents.append(moved[on, 1] - moved[on, 0])
        foot, tangent = np.concatenate(feet), np.concatenate(tangents)
        misses = ink - foot
        # Past the end of a line the miss itself is the direction to move in.
        normals = np.where(norms(misses)[:, None] > 1e-4 * size_mm, misses, tangent[:, ::-1] * (-1, 1))
        normals /= np.maximum(norms(normals), 1e-30)[:, None]
        levers = (normals * (foot - centre - shift) / size_mm) @ freedom
        step = np.linalg.lstsq(np.column_stack([normals, levers]), (misses * normals).sum(axis=1), 0.02)[0]
        if abs(step).max() < 1e-4 * size_mm:
            break
        shift, scale = shift + step[:2], scale * (1 + freedom @ step[2:] / size_mm).clip(0.5, 2)
    return _Fit(scale, shift, norms(misses))


def misshape(match: Match, faults: Sequence[LocalFault], transform: Transform, policy: RasterPolicy) -> str:
    """For a part that no move or scaling explains."""
    model_off, ink_off = (
        side.distances > policy.coverage_within_px for side in (match.forward, match.reverse)
    )
    if faults and min(model_off.mean(), ink_off.mean()) < 0.5:
        first, others = faults[0], len(faults) - 1
        words = _LOCAL_WORDS[first.kind].format(millimetres(first.distance_mm))
        more = f", and {others} more" if others else ""
        return f"{words} at ({first.at_mm[0]:g}, {first.at_mm[1]:g}) mm, pixel {first.pixel}{more}."
    if not model_off.any() and not ink_off.any():
        return ""
    if ink_off.mean() > 1 - policy.coverage_share and model_off.mean() < 0.05:
        missing_mm = ink_off.sum() / 2 * transform.mm_per_px
        return f"Incomplete: about {millimetres(missing_mm)} of the stroke is not modelled."
    side = max(match.forward, match.reverse, key=lambda side: side.distances.max())
    worst_mm = norms(transform.step_mm((side.pixels - side.nearest).astype(float))).max()
    share = max(model_off.mean(), ink_off.mean())
    off = f"{100 * share:.0f} % of it is off the stroke, by up to {millimetres(worst_mm)}"
    return f"Wrong shape or place: {off}."
