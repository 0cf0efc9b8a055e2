"""What a contract needs to see, as demands on the pools of levers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sectiongate.contract.parts import PartTerms
from sectiongate.models.cover import bits
from sectiongate.models.levers import Lever


class Demands:
    """Sets of levers are bit masks, by position in `levers`."""

    def __init__(self, levers: Sequence[Lever]) -> None:
        self.everything = (1 << len(levers)) - 1
        self.wanted: dict[int, int] = defaultdict(int)  # by the levers that must be quiet meanwhile
        self.must_move: dict[int, int] = defaultdict(int)  # those of `wanted` that come from moves_with
        self.partners: dict[int, int] = defaultdict(int)  # for each lever, those that shape a part with it
        self._masks: dict[str, int] = defaultdict(int)
        for position, lever in enumerate(levers):
            for name in lever.parameters:
                self._masks[name] |= 1 << position

    def mask(self, names: Iterable[str]) -> int:
        found = 0
        for name in names:
            found |= self._masks[name]
        return found

    def add_part(self, part: PartTerms, *, controls: bool, unproven: int) -> None:
        """`unproven` levers have no check that says they must move something."""
        drivers, condition = self.mask(part.drivers), self.mask(part.condition_names)
        for lever in bits(drivers):
            self.partners[lever] |= drivers & ~(1 << lever)
        if controls:
            self.wanted[drivers] |= self.everything
        for dimension in part.dimensions.values():
            named = self.mask(dimension.names)
            self._apart(named, named | condition)
            if controls:
                self.wanted[named | condition] |= drivers
        self._apart(condition, condition)
        self._apart(self.mask(part.may_move_with) & unproven, drivers)
        self._apart(self.mask(part.moves_with), drivers)
        for lever in bits(self.mask(part.moves_with)):
            self.must_move[drivers & ~(1 << lever)] |= 1 << lever

    def add_alone(self, levers: int) -> None:
        self._apart(levers, self.everything)
        for lever in bits(levers):
            self.partners[lever] = self.everything & ~(1 << lever)

    def _apart(self, levers: int, among: int) -> None:
        for lever in bits(levers):
            self.wanted[among & ~(1 << lever)] |= 1 << lever
