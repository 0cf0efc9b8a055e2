"""Which cells each formula reads, and so which formulas a change feeds."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator

from sectiongate.models.workbook.cells import Area, Spot
from sectiongate.models.workbook.engine import Engine, Incalculable, lacking
from sectiongate.models.workbook.formulas import Call, Item, parse, walk
from sectiongate.models.workbook.xlsx import Xlsx


class Graph:
    def __init__(self, book: Xlsx) -> None:
        self._book = book
        self._engine = Engine(book)
        self.items = {spot: parse(book, formula, spot) for spot, formula in book.formulas.items()}
        self._reads = {spot: self._areas(items, spot, self._target) for spot, items in self.items.items()}
        self._readers: dict[Area, list[Spot]] = defaultdict(list)
        for spot, areas in self._reads.items():
            for area in areas:
                self._readers[area].append(spot)
        # A range is filed under its rows or its columns, whichever are fewer.
        self._ranges: dict[tuple[int, str, int], list[Area]] = defaultdict(list)
        for area in self._readers:
            if not area.is_cell:
                axis, lines = min(("row", area.rows), ("column", area.columns), key=lambda pair: len(pair[1]))
                for line in lines:
                    self._ranges[area.sheet, axis, line].append(area)

    def dependents(self, changed: Collection[Spot]) -> list[Spot]:
        """The formulas that `changed` feeds, nearest first. A changed cell is no longer a formula."""
        found, seen = list(changed), set(changed)
        fired: set[Area] = set()
        for spot in found:
            for line in ((spot.sheet, "row", spot.row), (spot.sheet, "column", spot.column)):
                for area in (spot.area, *self._ranges.get(line, ())):
                    if area not in fired and area.holds(spot):
                        fired.add(area)
                        readers = [reader for reader in self._readers.get(area, ()) if reader not in seen]
                        seen.update(readers)
                        found += readers
        return found[len(changed) :]

    def constants_under(self, spot: Spot) -> list[Spot]:
        """The filled cells without a formula that a cell rests on today."""
        cells = self._upstream([spot], self._reads.__getitem__, lambda _: True)
        return sorted(c for c in cells if c not in self.items and self._book.stored(c) is not None)

    def reach(self, spot: Spot) -> list[Area]:
        """All that a formula could read, whatever the values."""
        return self._areas(self.items[spot], spot, self._anywhere)

    def with_uncalculated(self, spots: Iterable[Spot]) -> set[Spot]:
        """These formulas, and those that they need which were saved without a result."""
        return self._upstream(spots, self.reach, self._is_uncalculated)

    def _is_uncalculated(self, spot: Spot) -> bool:
        return spot in self.items and self._book.stored(spot) is None

    def _upstream(
        self, spots: Iterable[Spot], reads: Callable[[Spot], list[Area]], wanted: Callable[[Spot], bool]
    ) -> set[Spot]:
        found = set(spots)
        waiting, seen = list(found), set()
        while waiting:
            spot = waiting.pop()
            for area in reads(spot) if spot in self.items else ():
                if area not in seen:
                    seen.add(area)
                    new = [cell for cell in self._book.spots(area) if cell not in found and wanted(cell)]
                    found.update(new)
                    waiting += new
        return found

    def _areas(self, items: list[Item], spot: Spot, target: Callable[[Call, Spot], list[Area]]) -> list[Area]:
        areas, joined = [], False
        for item in walk(items):
            joined |= item == ":"
            if isinstance(item, Area):
                areas.append(item)
            elif isinstance(item, Call) and item.name in ("INDIRECT", "OFFSET"):
                areas += target(item, spot)
        # A1:INDEX(C:C, 3) also reads what lies between the two.
        return list(_spans(areas) if joined else dict.fromkeys(areas))

    def _anywhere(self, call: Call, spot: Spot) -> list[Area]:
        if call.name == "INDIRECT":
            return [Area(sheet.number) for sheet in self._book.sheets]
        return [Area(area.sheet) for area in self._areas(call.arguments[0], spot, self._anywhere)]

    def _target(self, call: Call, spot: Spot) -> list[Area]:
        """Where INDIRECT or OFFSET points today.

        That is enough to tell whether a change feeds it: it cannot point elsewhere unless a change
        feeds its arguments.
        """
        reads = [area for argument in call.arguments for area in self._areas(argument, spot, self._target)]
        unknown = any(self._is_uncalculated(cell) for area in reads for cell in self._book.spots(area))
        if unknown or lacking([call]):
            return self._anywhere(call, spot)
        self._engine.load(reads)
        try:
            if call.name == "INDIRECT":
                area = self._engine.area_named(self._engine.trial(call.arguments[0], spot), spot)
                return [area] if area else []
            listed: list[Item] = []
            for name in ("ROW", "COLUMN", "ROWS", "COLUMNS"):
                listed += [Call("MIN", [[Call(name, [[call]])]]), "&", '" "', "&"]
            sizes = self._engine.trial(listed[:-1], spot)
        except Incalculable:
            sizes = None
        if not isinstance(sizes, str):
            return self._anywhere(call, spot)
        top, left, rows, columns = map(int, sizes.split())
        corners = top, left, top + rows - 1, left + columns - 1
        return [Area(sheet.sheet, *corners) for sheet in self._anywhere(call, spot)]


def _spans(areas: list[Area]) -> Iterator[Area]:
    for sheet in sorted({area.sheet for area in areas}):
        _, tops, lefts, bottoms, rights = zip(*(area for area in areas if area.sheet == sheet), strict=True)
        yield Area(sheet, min(tops), min(lefts), max(bottoms), max(rights))
