"""Each passing role's negative control: the model is moved across the stroke until the role fails."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from sectiongate.checks.raster.calibration import Transform
from sectiongate.checks.raster.matching import Match
from sectiongate.checks.raster.pixels import Ints, Pixels, main_axes, nearest_pixels, norms
from sectiongate.evidence.drawings import Distances, RoleEvidence, summarise

Passes = Callable[[RoleEvidence], bool]

# A role that survives this cannot be said to check anything.
_FURTHEST_PX = 32
# Most roles fail at about this, so the search starts here.
_USUAL_PX = 5
# A long stroke is moved by an even sample of about this many of its pixels.
_SAMPLE = 600


def distances_of(distances_px: Ints) -> Distances:
    counts = np.bincount(distances_px)
    present = np.flatnonzero(counts)
    return summarise(tuple(zip(present.tolist(), counts[present].tolist(), strict=True)))


def detection_floor_mm(
    role: RoleEvidence, match: Match, transform: Transform, passes: Passes
) -> float | None:
    """The move that fails the role whichever way it goes. None if one way never does."""
    # An odd stride meets both rows of a line that is two pixels wide.
    model, ink = (side.pixels[:: len(side.pixels) // _SAMPLE | 1] for side in (match.forward, match.reverse))
    across = main_axes(ink)[1]

    def fails(move: Pixels) -> bool:
        forward = distances_of(match.ink.line.distances(model + move))
        # One failing direction is enough, so the other is measured only when it must be.
        if not passes(replace(role, forward=forward)):
            return True
        return not passes(replace(role, reverse=distances_of(match.model.distances(ink - move))))

    floor_px = 0
    for way in (across, -across):
        # The second way matters only if it needs a longer move than the first.
        step_px = floor_px or _USUAL_PX
        if fails(nearest_pixels(way * step_px)):
            while step_px > floor_px + 1 and fails(nearest_pixels(way * (step_px - 1))):
                step_px -= 1
        else:
            longer = range(step_px + 1, _FURTHEST_PX + 1)
            step_px = next((px for px in longer if fails(nearest_pixels(way * px))), 0)
            if not step_px:
                return None
        floor_px = step_px
    move_mm = transform.step_mm(nearest_pixels(across * floor_px).astype(float))
    return float(f"{norms(move_mm):.3g}")
