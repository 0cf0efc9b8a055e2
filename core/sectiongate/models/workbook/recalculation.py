"""New results for the formulas that a change feeds, from an engine that has first earned our trust."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from math import isclose
from pathlib import Path

from sectiongate.errors import GateError
from sectiongate.models.workbook.cells import Content, Error, Spot
from sectiongate.models.workbook.engine import Engine, Incalculable, lacking
from sectiongate.models.workbook.graph import Graph
from sectiongate.models.workbook.xlsx import Xlsx

_WAY_ROUND = "Rewrite the formula or paste its value, or use a python model, which needs no changed workbook."
# Far below any tolerance, and well above the last digits in which two engines differ.
_SAME_SHARE, _SAME_NEAR_ZERO = 1e-10, 1e-12


def _same(a: Content, b: Content) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return isclose(a, b, rel_tol=_SAME_SHARE, abs_tol=_SAME_NEAR_ZERO)
    # LibreOffice saves TRUE as 1, which passes here.
    return a == b


def _shown(content: Content) -> str:
    if isinstance(content, float):
        return f"{content:.15g}"
    return content.code if isinstance(content, Error) else f'"{content}"'


class Recalculation:
    """The engine is loaded only when a formula is watched, or fed by a change."""

    def __init__(self, path: Path, book: Xlsx, watched: Iterable[Spot]) -> None:
        self._path, self.book, self.graph = path, book, Graph(book)
        self._reset()
        formulas = sorted(book.formulas.keys() & watched)
        self._uncalculated = [spot for spot in formulas if book.stored(spot) is None]
        # A stale result is refused now. What the engine lacks matters only once a change feeds it.
        with self._explained():
            self._reproduce([spot for spot in formulas if not lacking(self.graph.items[spot])])

    def _reset(self) -> None:
        self._engine = Engine(self.book)
        self._trusted: dict[Spot, Content] = {}  # the formulas in the engine, with today's results
        self._changed: list[Spot] = []

    def contents_after(self, changes: Mapping[Spot, Content]) -> dict[Spot, Content]:
        """The changed cells, and the formulas whose results then differ from the stored ones."""
        formulas = self.graph.dependents(changes) + [s for s in self._uncalculated if s not in changes]
        if not formulas:
            return dict(changes)
        with self._explained():
            for spot in self._changed:
                if spot in self._trusted:
                    self._install(spot)
                else:
                    self._engine.set_value(spot, self.book.stored(spot))
            self._reproduce([spot for spot in formulas if spot not in self._trusted])
            self._changed = list(changes)
            for spot, content in changes.items():
                self._engine.set_value(spot, content)
            results = self._engine.results(formulas)
        # Where nothing moved, Excel's last digits stay.
        return dict(changes) | {
            spot: result
            for spot, result in results.items()
            if result != self._trusted[spot] or self.book.stored(spot) is None
        }

    def _install(self, spot: Spot) -> None:
        self._engine.set_formula(spot, self.book.formulas[spot], self.graph.items[spot])

    def _reproduce(self, formulas: list[Spot]) -> None:
        # Nearest first, so that the cell named is the cause and not one that it feeds.
        needed = self.graph.with_uncalculated(formulas) - self._trusted.keys()
        formulas = [*formulas, *sorted(needed.difference(formulas))]
        # Values go first: each one that is set makes the engine walk through the formulas that it feeds.
        self._engine.load(area for spot in formulas for area in self.graph.reach(spot))
        for spot in formulas:
            if what := lacking(self.graph.items[spot]):
                raise self._error(spot, f"this formula cannot be recalculated: it uses {what}.", _WAY_ROUND)
            self._install(spot)
        for spot, result in self._engine.results(formulas).items():
            # Excel takes one value of the range here, and the first may agree with it by chance.
            if any(not area.is_cell for area in self.graph.reach(spot)) and self._engine.spills(spot):
                raise Incalculable(spot)
            if (stored := self.book.stored(spot)) is not None and not _same(stored, result):
                raise self._error(
                    spot,
                    f"the workbook stores {_shown(stored)} here, but the formula gives {_shown(result)}.",
                    "Open it in Excel, press Ctrl+Alt+F9 and save. If the stored result stays, "
                    f"Excel calculates this formula differently. {_WAY_ROUND}",
                )
            self._trusted[spot] = result

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Incalculable as error:
            self._reset()
            problem = (
                "this formula cannot be recalculated: it is circular, or gives a range that does not fit."
            )
            raise self._error(error.args[0], problem, _WAY_ROUND) from error
        except GateError:
            self._reset()
            raise

    def _error(self, spot: Spot, problem: str, remedy: str) -> GateError:
        return GateError(f"{self._path}, {self.book.place(spot)}", problem, remedy)
