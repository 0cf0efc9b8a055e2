"""What can be moved: the cells behind the parameters, and the values that each may take.

A lever is one parameter's cells, a knob in each frame. Parameters that share a cell share a lever.
A parameter on a formula follows the levers of the cells that the formula rests on.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from math import inf, isfinite
from operator import or_
from typing import NamedTuple

from sectiongate.contract.addresses import parse_cell
from sectiongate.contract.parameters import Parameter
from sectiongate.contract.parts import Dimension
from sectiongate.contract.schema import Gate
from sectiongate.evidence.inputs import Inputs, Value
from sectiongate.evidence.runs import Address, Move, Stored
from sectiongate.models.copies import BookCopies
from sectiongate.sources.library import Sources
from sectiongate.sources.numbers import SWITCH_WORDS, fold, is_number, read_number
from sectiongate.units import SCALE

FrameValues = dict[str, dict[str, float | str]]

# A lookup rests on a whole table, and each of its cells would cost a lever.
_MOST_INPUTS_TRIED, _MOST_INPUTS_MOVED = 12, 4
# A formula's input that is a small whole number may be a count or a flag, which a fraction would break.
_LARGEST_COUNT = 20
# Shares of a cell's value by which it is changed, to see whether a lookup heeds it.
_PROBES = (0.0137, -0.43, 0.79)


class Knob(NamedTuple):
    """One cell, in the terms of the parameter that reads it: mm, degrees or a pure number."""

    address: Address
    frame: str
    parameter: str
    today: float | str
    stored_per_value: float
    stored_offset: float = 0.0  # for a cell that reaches its parameter through a formula
    low: float = -inf
    high: float = inf
    step: float | None = None
    grain: float | None = None  # of a whole number
    options: tuple[float | str, ...] = ()
    on_and_off: tuple[Stored, ...] = ()  # as the cell of a switch spells them

    def stored(self, value: float | str) -> Stored:
        if isinstance(value, str):
            return value
        if self.on_and_off:
            return self.on_and_off[0 if value else 1]
        return float(f"{self.stored_offset + value * self.stored_per_value:.15g}")


class Lever(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    knobs: tuple[Knob, ...]


def _switch_words(raw: str) -> tuple[str, str] | None:
    return _SWITCH_PAIRS.get(raw.strip().casefold())


_SWITCH_PAIRS = {word: pair for pair in SWITCH_WORDS for word in pair}


class Panel:
    """Every lever of a gate, and the values that follow from changed cells."""

    def __init__(
        self,
        gate: Gate,
        sources: Sources,
        inputs: Inputs,
        today: FrameValues,
        through_workbook: bool,
        formulas: bool,
    ) -> None:
        """Without `formulas`, a parameter on a formula cell is changed like any other."""
        self._gate, self._sources, self._today = gate, sources, today
        self._books = BookCopies(gate, sources, inputs)
        counts = (part.count for part in gate.contract.parts.values())
        self._counted = {name for count in counts if isinstance(count, Dimension) for name in count.names}
        self._readers: dict[Address, list[tuple[str, str, Value]]] = defaultdict(list)
        for name in sorted(gate.contract.parameters):
            for frame in inputs.frames:
                value = frame.values[name]
                self._readers[value.source, value.sheet, value.cell].append((frame.name, name, value))
        self._rests_on: dict[Address, list[Address]] = {}
        for source, sheet, cell in self._readers if formulas else ():
            if parse_cell(cell) in sources.workbook(source).sheet(sheet).formulas:
                cells = self._books.editor(source).inputs_of((sheet, cell))
                self._rests_on[source, sheet, cell] = [(source, *input_cell) for input_cell in cells]
        # For each formula, the cells that it follows: those of other parameters, and later its free inputs.
        self._follows = {f: [c for c in cells if c in self._readers] for f, cells in self._rests_on.items()}
        self._narrow_lookups()
        self.levers = self._levers(through_workbook)
        self._masks: dict[str, int] = defaultdict(int)
        for position, lever in enumerate(self.levers):
            for name in lever.parameters:
                self._masks[name] |= 1 << position

    def mask(self, names: Iterable[str]) -> int:
        """The levers that these parameters follow, as bits by position."""
        return reduce(or_, (self._masks[name] for name in names), 0)

    def values(self, changes: dict[Address, Stored]) -> FrameValues | None:
        """None if a parameter's formula then has no usable result."""
        if any(not changes.keys().isdisjoint(cells) for cells in self._rests_on.values()):
            results = self._books.recalculated(changes)
            followers = {cell: results[cell] for cell in self._rests_on if cell in results}
            entries = followers | changes
        else:
            entries = dict(changes)
        values = {frame: dict(today) for frame, today in self._today.items()}
        for address, stored in entries.items():
            for frame, name, today in self._readers.get(address, ()):
                if (value := _read(stored, today)) is None:
                    return None
                values[frame][name] = value
        return values

    def credited(self, moves: dict[str, Move], before: FrameValues, after: FrameValues) -> dict[str, Move]:
        """`moves`, naming also any lookup that changed under them though it was not seen to follow them."""
        named = {name for move in moves.values() for name in move.parameters}
        for address, cells in self._rests_on.items():
            for frame, name, _ in self._readers[address]:
                if name not in named and before[frame][name] != after[frame][name]:
                    named.add(name)
                    moves = moves | {
                        lever: Move(parameters=tuple(sorted((*move.parameters, name))), cells=move.cells)
                        for lever, move in moves.items()
                        if any(cell in cells for cell, _ in move.cells)
                    }
        return moves

    def _narrow_lookups(self) -> None:
        """A lookup rests on a whole table, and follows only those parameters in it that change its result."""
        lookups = [address for address, cells in self._rests_on.items() if len(cells) > _MOST_INPUTS_TRIED]
        knobs: dict[str, list[Knob]] = defaultdict(list)
        for cell in dict.fromkeys(cell for address in lookups for cell in self._follows[address]):
            knobs[self._readers[cell][0][1]].append(self._knob(cell))
        heeded = set(self._heeded(lookups, list(knobs.values())))
        for address in lookups:
            self._follows[address] = [cell for cell in self._follows[address] if (address, cell) in heeded]

    def _heeded(self, lookups: list[Address], groups: list[list[Knob]]) -> Iterator[tuple[Address, Address]]:
        """Each lookup with the cells of each group that changes it. Groups are halved until one is left."""
        knobs, stirred = [knob for group in groups for knob in group], set[Address]()
        for turn in range(max((max(len(knob.options), len(_PROBES)) for knob in knobs), default=0)):
            results = self._books.recalculated({k.address: _probe(k, turn, n) for n, k in enumerate(knobs)})
            for address in lookups:
                today = self._readers[address][0][2]
                if address in results and _read(results[address], today) != today.value:
                    stirred.add(address)
        if len(groups) == 1:
            yield from ((address, knob.address) for address in stirred for knob in knobs)
        elif stirred:
            for half in (groups[: len(groups) // 2], groups[len(groups) // 2 :]):
                yield from self._heeded(sorted(stirred), half)

    def _levers(self, through_workbook: bool) -> tuple[Lever, ...]:
        groups: dict[str, dict[Address, Knob]] = defaultdict(dict)
        behind_formulas = self._behind_formulas(through_workbook)
        for address, readers in self._readers.items():
            if address not in self._rests_on:
                knob = self._knob(address)
                for _, name, _ in readers:
                    groups[name][address] = knob
        for name, knob in behind_formulas:
            groups[name][knob.address] = knob
        followers: dict[Address, set[str]] = defaultdict(set)
        for address, readers in self._readers.items():
            cells = self._rests_on.get(address, [])
            for cell in (address, *(self._follows[address] if len(cells) > _MOST_INPUTS_TRIED else cells)):
                followers[cell].update(name for _, name, _ in readers)
        return tuple(
            Lever(name, tuple(sorted(set().union(*(followers[cell] for cell in knobs)))), (*knobs.values(),))
            for name, knobs in _merged(groups)
        )

    def _knob(self, address: Address) -> Knob:
        """With the limits of every parameter on the cell."""
        frame, name, first = self._readers[address][0]
        knob = Knob(
            address, frame, name, first.value, first.stored_per_value, on_and_off=self._spelling(first)
        )
        for other, value in {other: value for _, other, value in self._readers[address]}.items():
            terms = self._gate.contract.parameters[other]
            scale = SCALE[terms.unit] * value.stored_per_value / first.stored_per_value
            low, high = (round(end * scale, 9) for end in terms.range) if terms.range else (-inf, inf)
            knob = knob._replace(
                low=max(knob.low, low),
                high=min(knob.high, high),
                step=knob.step or (terms.step and terms.step * scale),
                grain=knob.grain or (scale if terms.integer or self._is_count(other, value) else None),
                options=knob.options or _options(terms, value, scale) or self._as_condition(other, value),
            )
        return knob

    def _spelling(self, value: Value) -> tuple[Stored, ...]:
        if not (words := _switch_words(value.raw)):
            return ()
        if isinstance(
            self._sources.workbook(value.source).sheet(value.sheet).value(parse_cell(value.cell)), bool
        ):
            return True, False
        style = str.upper if value.raw.isupper() else str.title if value.raw.istitle() else str.lower
        return tuple(map(style, words))

    def _is_count(self, name: str, value: Value) -> bool:
        """A whole number in a part's `count` takes whole steps, though nobody said so."""
        return (
            name in self._counted
            and value.unit == "none"
            and isinstance(value.value, float)
            and not value.value % 1
        )

    def _as_condition(self, name: str, value: Value) -> tuple[float, ...]:
        """A bare 0 or 1 that is a part's whole `when` is a switch, though nobody said so."""
        terms = self._gate.contract.parameters[name]
        if terms.unit != "none" or terms.range or terms.integer or terms.step or value.value not in (0, 1):
            return ()
        conditions = (part.when for part in self._gate.contract.parts.values())
        return (0.0, 1.0) if any(when in (name, f"not {name}") for when in conditions) else ()

    def _behind_formulas(self, through_workbook: bool) -> list[tuple[str, Knob]]:
        """Knobs for the cells that formulas rest on and no parameter names, each with its lever's name.

        A formula that has none, and follows no parameter, is overwritten instead.
        """
        candidates: dict[Address, list[Address]] = {}
        for address, cells in self._rests_on.items():
            knob = self._knob(address)
            movable = (self._follows[address] or through_workbook) and not (knob.options or knob.grain)
            candidates[address] = self._free_numbers(address, cells) if movable else []
        found: dict[Address, list[Knob]] = defaultdict(list)
        taken: set[Address] = set()
        for name in sorted(self._gate.contract.parameters):
            own = [address for address in candidates if self._readers[address][0][1] == name]
            for rank in range(_MOST_INPUTS_TRIED):
                trial = {
                    address: candidates[address][rank]
                    for address in own
                    if rank < len(candidates[address]) and len(found[address]) < _MOST_INPUTS_MOVED
                }
                for address, knob in self._tried(trial):
                    found[address].append(knob)
                    if self._is_looked_up(address, knob.address):
                        candidates[address] = []
        knobs = []
        for address in candidates:
            self._follows[address] += [knob.address for knob in found[address]]
            if not self._follows[address]:
                del self._rests_on[address]
            for number, knob in enumerate(found[address], 1):
                if knob.address not in taken:
                    taken.add(knob.address)
                    knobs.append((f"{knob.parameter} (input {number})", knob))
        return knobs

    def _is_looked_up(self, formula: Address, cell: Address) -> bool:
        return len(self._rests_on[formula]) > _MOST_INPUTS_TRIED and self._stored(cell) == self._stored(
            formula
        )

    def _free_numbers(self, formula: Address, cells: list[Address]) -> list[Address]:
        """The likeliest first: in a table, the cells that hold the formula's result."""
        numbers = {cell: stored for cell in cells if isinstance(stored := self._stored(cell), float)}
        free = [cell for cell in numbers if cell not in self._readers]
        sizes = [cell for cell in free if abs(numbers[cell]) > _LARGEST_COUNT or numbers[cell] % 1]
        likely = [cell for cell in free if self._is_looked_up(formula, cell)]
        return list(dict.fromkeys([*likely, *(sizes if sizes or len(free) < len(numbers) else free)]))

    def _stored(self, cell: Address) -> Stored | None:
        return self._books.editor(cell[0]).stored(cell[1:])

    def _tried(self, trial: dict[Address, Address]) -> Iterator[tuple[Address, Knob]]:
        """Nudges one input of each formula both ways, and keeps those that the formula follows smoothly."""
        if not trial:
            return
        stored = {cell: float(self._stored(cell) or 0) for cell in trial.values()}
        nudges = {cell: (abs(number) or 1) * 0.0137 for cell, number in stored.items()}
        above, below = (
            self.values({cell: stored[cell] + sign * nudges[cell] for cell in stored}) for sign in (1, -1)
        )
        for address, cell in trial.items() if above and below else ():
            knob = self._knob(address)
            up, down = (float(side[knob.frame][knob.parameter]) for side in (above, below) if side)
            if (up - float(knob.today)) * (float(knob.today) - down) > 0:
                slope = float(f"{2 * nudges[cell] / (up - down):.9g}")
                offset = stored[cell] - float(knob.today) * slope
                yield address, knob._replace(address=cell, stored_per_value=slope, stored_offset=offset)


def _probe(knob: Knob, turn: int, position: int) -> Stored:
    """Another legal value. It differs with `position`, so that equal cells do not cancel out."""
    if knob.options:
        return knob.stored(knob.options[turn % len(knob.options)])
    today, share = float(knob.today), _PROBES[turn % len(_PROBES)]
    end = knob.high if share > 0 else knob.low
    value = end if turn and isfinite(end) else today + (abs(today) or 1) * share * (1 + position % 89 / 89)
    return knob.stored(round(value / knob.grain) * knob.grain if knob.grain else value)


def _merged(groups: dict[str, dict[Address, Knob]]) -> Iterator[tuple[str, dict[Address, Knob]]]:
    """Groups that have a cell in common become one, under the first name."""
    merged: dict[str, dict[Address, Knob]] = {}
    owners: dict[Address, str] = {}
    for name, knobs in sorted(groups.items()):
        first, *rest = sorted({owners.get(cell, name) for cell in knobs})
        joined = merged.setdefault(first, {})
        for other in rest:
            joined |= merged.pop(other, {})
        joined |= knobs
        owners |= dict.fromkeys(joined, first)
    yield from sorted(merged.items())


def _options(terms: Parameter, value: Value, scale: float) -> tuple[float | str, ...]:
    if not terms.choices and _switch_words(value.raw):
        return 0.0, 1.0
    return tuple(c if isinstance(c, str) else round(c * scale, 9) for c in terms.choices)


def _read(stored: Stored | None, today: Value) -> float | str | None:
    """The value of a parameter whose cell now holds `stored`."""
    if stored is None:
        return None
    if isinstance(today.value, str):
        text = stored if isinstance(stored, str) else f"{stored:.15g}"
        return today.value if fold(text) == fold(today.value) else text
    if isinstance(stored, str):
        if words := _switch_words(stored):
            return float(stored.strip().casefold() == words[0])
        if not is_number(stored):
            return None
        stored = read_number(stored, ".")[0]
    value = round(stored / today.stored_per_value, 9)
    # A formula that was calculated again may differ from its stored result in the last digit.
    return today.value if abs(value - today.value) <= 1e-9 + 1e-14 * abs(value) else value
