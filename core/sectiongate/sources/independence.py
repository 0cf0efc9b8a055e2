"""Whether two cells are two sources, or one figure seen twice."""

from sectiongate.contract.addresses import Area, Cell
from sectiongate.sources.regions import Spot
from sectiongate.sources.workbook import Workbook
from sectiongate.sources.workbook.formulas import is_traceable, mentions, reaches_out

_Place = tuple[str, Cell]


def dependence(first: Spot, second: Spot) -> str:
    """Why the second cell cannot confirm the first, or "" if it can."""
    same_file = first.book is second.book or first.book.content_hash == second.book.content_hash
    places = [(spot.sheet.name, spot.cell) for spot in (first, second)]
    if same_file and places[0] == places[1]:
        return (
            "it is the same cell" if first.book is second.book else "it is the same cell of the same content"
        )
    reached = [_rests_on(spot.book, place) for spot, place in zip((first, second), places, strict=True)]
    for cells in reached:
        if any(
            not is_traceable(formula) if same_file else reaches_out(formula)
            for formula in filter(None, cells.values())
        ):
            return "a formula behind them cannot be traced (INDIRECT, OFFSET, table, link, xls or xlsb)"
    if not same_file:
        return ""
    if places[0] in reached[1] or places[1] in reached[0]:
        return "one is calculated from the other"
    typed = [{place for place, formula in cells.items() if not formula} for cells in reached]
    if all(typed) and (typed[0] <= typed[1] or typed[1] <= typed[0]):
        return "both are calculated from the same cells"
    return ""


def _rests_on(book: Workbook, start: _Place) -> dict[_Place, str]:
    """The filled cells that a cell is calculated from, and itself, each with its formula or ""."""
    found: dict[_Place, str] = {}
    waiting, seen = [start], set()
    while waiting:
        if (place := waiting.pop()) in found:
            continue
        found[place] = book.sheet(place[0]).formulas.get(place[1], "")
        formulas = [found[place]]
        while formulas:
            for sheet, target in mentions(formulas.pop()):
                sheet = sheet or place[0]
                if (sheet, target) in seen or not book.has_sheet(sheet):
                    continue
                seen.add((sheet, target))
                home = book.sheet(sheet)
                if isinstance(target, Area):
                    waiting += [
                        (home.name, cell)
                        for cell in home.cells_in(target)
                        if home.text(cell) or cell in home.formulas
                    ]
                elif name := book.name_seen_from(home.name, target):
                    formulas.append(name.refers_to)
                    found[place] += f" {name.refers_to}"
    return found
