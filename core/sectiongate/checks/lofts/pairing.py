"""Which vertex of each profile goes with which of the next: winding, start point and segment count."""

from collections.abc import Iterator, Sequence
from math import cos, radians
from statistics import mode
from typing import NamedTuple

import numpy as np

from sectiongate.checks.lofts.placing import Section
from sectiongate.checks.lofts.profiles import Problem
from sectiongate.checks.relations.edges import xy
from sectiongate.checks.relations.linework import Floats, Indices, Points
from sectiongate.contract.lofts import POLICY


class Ring(NamedTuple):
    """A loop in the loft's own view, turned to run anticlockwise from its own first vertex."""

    path: Points
    vertices: Indices
    reversed: bool
    home: int  # the vertex that goes with the first vertex of the first ring that has as many


def rings_of(body: Sequence[Section], which: int) -> list[Ring]:
    """One loop of the profile, through every section."""
    rings, last_with_count = [], dict[int, Ring]()
    for section in body:
        loop = section.loops[which]
        ring = Ring(section.in_view(loop.path), loop.vertices, not section.runs_anticlockwise(loop), 0)
        if ring.reversed:
            ring = Ring(np.roll(ring.path[::-1], 1), np.sort(-ring.vertices % len(ring.path)), True, 0)
        if before := last_with_count.get(len(ring.vertices)):
            ring = ring._replace(home=_home(before, ring))
        last_with_count[len(ring.vertices)] = ring
        rings.append(ring)
    return rings


def misfits(before: Points, after: Points) -> Floats:
    """For each point of `after` as the partner of the first of `before`: 1 less the cosine of the twist."""
    a, b = before - before.mean(), after - after.mean()
    size = np.linalg.norm(a) * np.linalg.norm(b)
    return np.asarray(1 - np.fft.ifft(np.fft.fft(a).conj() * np.fft.fft(b)).real / (size or 1))


def _home(before: Ring, ring: Ring) -> int:
    ours, theirs = np.roll(before.path[before.vertices], -before.home), ring.path[ring.vertices]
    misfit = misfits(ours, theirs)
    least = float(misfit.min())
    # A change of shape excuses a little twist. Where the shapes are alike, nothing does.
    fits = misfit <= least + (1 - cos(radians(POLICY.twist_deg)) if least > 1e-9 else 1e-9)
    # One vertex of many is hardly a twist, but it does join each sharp corner to a blunt one.
    unlike = _unlike_corners(ours, theirs)
    fits &= unlike <= 4 * unlike[fits].min() + radians(POLICY.corner_deg) ** 2
    best = int(np.argmax(fits & (misfit <= misfit[fits].min() + 1e-9)))
    return next((vertex for vertex in (0, before.home) if fits[vertex]), best)


def _unlike_corners(before: Points, after: Points) -> Floats:
    """For each start, as in `misfits`: the sum of the squared differences between partners' bends."""
    a, b = (np.angle((np.roll(p, -1) - p) * (p - np.roll(p, 1)).conj()) for p in (before, after))
    return np.asarray(a @ a + b @ b - 2 * np.fft.ifft(np.fft.fft(a).conj() * np.fft.fft(b)).real)


def out_of_step(
    body: Sequence[Section], which: int, rings: Sequence[Ring], stitched: bool
) -> Iterator[tuple[str, Problem]]:
    """By frame. What most frames do is taken as meant."""
    family = "STITCH" if stitched else "LOFT"
    usual_way, usual_count = mode(r.reversed for r in rings), mode(len(r.vertices) for r in rings)
    usual_starts = {
        count: mode(-ring.home % count for ring in rings if len(ring.vertices) == count)
        for count in {len(ring.vertices) for ring in rings}
    }
    for section, ring in zip(body, rings, strict=True):
        loop, count = section.loops[which], len(ring.vertices)
        start = (ring.home + usual_starts[count]) * (-1 if ring.reversed else 1) % count
        at_mm = xy(loop.path[loop.vertices[start]])
        noun = "hole" if loop.depth % 2 else "outline"
        it = "frame {frame}" if len(section.loops) == 1 else f"the {noun} in frame {{frame}}"
        if ring.reversed != usual_way:
            remedy = f"Reverse {it}" + f" and start it at vertex {start + 1}" * bool(start) + "."
            message = f"The {noun} runs the other way round than in the other frames."
            yield section.frame, Problem(f"{family}_WINDING", message, at_mm, remedy)
        elif start:
            message = f"The {noun} starts at another vertex than in the other frames."
            yield (
                section.frame,
                Problem(f"{family}_START_POINT", message, at_mm, f"Start {it} at vertex {start + 1}."),
            )
        if count != usual_count:
            message = f"The {noun} has {count} segments, and {usual_count} in other frames."
            remedy = f"Divide {it} into {usual_count} segments."
            yield section.frame, Problem(f"{family}_SEGMENT_COUNT", message, at_mm, remedy)
