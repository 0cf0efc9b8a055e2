"""What a contract needs to see, as demands on the pools of levers."""

from collections import defaultdict

from sectiongate.contract.parts import PartTerms
from sectiongate.models.cover import bits, mask_of
from sectiongate.models.levers import Panel


class Demands:
    """Sets of levers are bit masks. `unproven` levers have no check that says they must move something."""

    def __init__(self, panel: Panel, unproven: int) -> None:
        self._mask, self._unproven = panel.mask, unproven
        self.everything = (1 << len(panel.levers)) - 1
        self.wanted: dict[int, int] = defaultdict(int)  # by the levers that must be quiet meanwhile
        self.must_move: dict[int, int] = defaultdict(int)  # those of `wanted` that come from moves_with
        self.partners: dict[int, int] = defaultdict(int)  # for each lever, those that shape a part with it
        # Counts and choices take the same step in every frame, so a step does not tell whose it is.
        self.whole = mask_of(
            n for n, (_, _, knobs) in enumerate(panel.levers) if knobs[0].options or knobs[0].grain
        )
        self.staggered = 0  # those that must also change in only some frames at a time

    def add_part(self, part: PartTerms, *, controls: bool) -> None:
        drivers, condition = self._mask(part.drivers), self._mask(part.condition_names)
        for lever in bits(drivers):
            self.partners[lever] |= drivers & ~(1 << lever)
        self.staggered |= self.whole & drivers & ~condition
        if controls:
            self.wanted[drivers] |= self.everything
            # With no amount stated, a part that follows its neighbour's cell moves as well as a sound one.
            self.staggered |= self._mask(part.moves_with) | self._mask(part.may_move_with) & self._unproven
        for dimension in part.dimensions.values():
            named = self._mask(dimension.names) | condition
            self._apart(named, named)
            if controls:
                self.wanted[named] |= drivers
        self._apart(condition, condition)
        self._apart(self._mask(part.may_move_with) & self._unproven, drivers)
        self._apart(self._mask(part.moves_with), drivers)
        for lever in bits(self._mask(part.moves_with)):
            self.must_move[drivers & ~(1 << lever)] |= 1 << lever

    def add_alone(self, levers: int) -> None:
        self._apart(levers, self.everything)
        for lever in bits(levers):
            self.partners[lever] = self.everything & ~(1 << lever)

    def _apart(self, levers: int, among: int) -> None:
        """Each of `levers` must move while the rest of `among` are quiet."""
        for lever in bits(levers):
            self.wanted[among & ~(1 << lever)] |= 1 << lever
