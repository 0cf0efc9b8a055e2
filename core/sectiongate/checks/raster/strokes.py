"""What source preparation hands on: a role's ink, reduced to centre lines."""

from typing import NamedTuple

import numpy as np

from sectiongate.checks.raster.pixels import Pixels, Points, Window, draw, near_pairs, norms, segments_of

# Ends this close together are a joint, and not where the drawn stroke stops.
_JOINT_PX = 4.0


class Stroke(NamedTuple):
    lines: tuple[Points, ...] = ()
    pen_px: float = 0.0
    solid: bool = False  # there are no lines because the region is filled with ink
    ids: tuple[str, ...] = ()  # of the DXF entities that it came from
    set_aside: tuple[Window, ...] = ()  # ink in its box that is not compared, the largest first

    @property
    def length_px(self) -> float:
        return float(sum(norms(np.diff(line, axis=0)).sum() for line in self.lines))

    @property
    def is_closed(self) -> bool:
        """Whether its longest line ends where it began, give or take a dot."""
        longest = max(self.lines, key=len)
        return bool(norms(longest[0] - longest[-1]) < min(3 * _JOINT_PX, np.ptp(longest, axis=0).max() / 2))

    def pixels(self) -> Pixels:
        """Drawn as the model is, so that like is compared with like."""
        return draw(segments_of(self.lines))

    def free_ends(self) -> Points:
        ends = np.array([line[end] for line in self.lines for end in (0, -1)])
        first, second = near_pairs(ends, _JOINT_PX)
        return np.delete(ends, np.concatenate([first, second]), axis=0)
