"""The cells of a workbook that could be parameters, with a suggested name and unit for each."""

import ast
import operator
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from sectiongate.contract.addresses import Cell, cell_name, column_name, parse_cell, split_address
from sectiongate.contract.expressions import is_parameter_name
from sectiongate.errors import GateError
from sectiongate.files import read_bytes
from sectiongate.gate.drafting.document import Draft
from sectiongate.gate.drafting.frames import Home
from sectiongate.sources.labels import describe_cell
from sectiongate.sources.layout import layout_of
from sectiongate.sources.numbers import SWITCH_WORDS, fold, is_number, read_number, split_unit
from sectiongate.sources.workbook import Sheet, Workbook

# A whole number up to this, with no unit, is taken for a count.
_LARGEST_COUNT = 100
_SWITCHES = {word for pair in SWITCH_WORDS for word in pair if len(word) > 1}


class Place(NamedTuple):
    """One cell, or the like cell of every frame."""

    address: str  # as a contract has it, such as "book:{frame}!C4"
    cells: tuple[tuple[Sheet, Cell], ...]

    @property
    def is_formula(self) -> bool:
        return any(cell in sheet.formulas for sheet, cell in self.cells)


class Candidate(NamedTuple):
    name: str
    place: Place
    label: str
    terms: dict[str, object]  # of its entry under [parameters]

    def __str__(self) -> str:
        return f"{self.place.address.removeprefix('book:')} {self.label}".rstrip()

    def write(self, draft: Draft, *, offered: bool = False) -> None:
        sheet, cell = self.place.cells[0]
        note = f"{self.label or 'no label'}: {sheet.text(cell)}"
        if self.terms["unit"] == "none" and "choices" not in self.terms:
            note += "; the workbook gives no unit, so state one if it has any"
        draft.set(("parameters",), self.name, self.terms, note, offered=offered)


def _figure(book: Workbook, sheet: Sheet, cell: Cell) -> float | bool | None:
    value = sheet.value(cell)
    if isinstance(value, str):
        if fold(value) in _SWITCHES:
            return True
        # "R1" and "D25" can be read as numbers, but are far more often labels.
        with suppress(ValueError):
            return read_number(value, book.decimal)[0] if not value.strip()[:1].isalpha() else None
    return value if isinstance(value, int | float) else None


def places(book: Workbook, homes: Sequence[Home]) -> Iterator[Place]:
    """Every cell that holds a number or a switch. What all frames have in common comes first."""
    taken = {(home.sheet, home.key) for home in homes}
    for cell, _ in homes[0].sheet.filled() if homes else ():
        sheet, key = homes[0]
        if key and (cell[0] != key[0] or cell == key):
            continue
        cells = tuple((home.sheet, (home.key[0], cell[1]) if home.key else cell) for home in homes)
        if all(_figure(book, *like) is not None for like in cells):
            taken.update(cells)
            address = f"{sheet.name}!{column_name(cell[1])}{{row}}" if key else f"{{frame}}!{cell_name(cell)}"
            yield Place(f"book:{address}", cells)
    for sheet in book.sheets:
        for cell, _ in sheet.filled():
            if (
                (sheet, cell) not in taken
                and sheet.anchor(cell) == cell
                and _figure(book, sheet, cell) is not None
            ):
                address = cell_name(cell) if book.format == "csv" else sheet.place(cell)
                yield Place(f"book:{address}", ((sheet, cell),))


def unclear_cells(book: Workbook) -> dict[str, str]:
    """Numbers typed as text that have two meanings, such as "1,200", and why. None of them is a place."""
    unclear = {}
    for sheet in book.sheets:
        for cell, value in sheet.filled():
            if isinstance(value, str) and value.lstrip(" -")[:1].isdigit() and is_number(value):
                try:
                    read_number(value, book.decimal)
                except ValueError as error:
                    unclear[sheet.place(cell)] = str(error)
    return unclear


def describe(book: Workbook, found: Iterable[Place]) -> list[Candidate]:
    """Named by the workbook's own name for the cell, else by its label."""
    defined = {}
    for name in book.names:
        with suppress(ValueError):
            _, sheet_name, address = split_address(f"book:{name.refers_to}")
            defined[sheet_name, parse_cell(address)] = name.name
    candidates = []
    for place in found:
        sheet, cell = place.cells[0]
        label, unit, suggested = describe_cell(sheet, cell)
        if "{row}" in place.address:
            label, suggested = _column_title(sheet, cell) or (label, suggested)
        own = defined.get((sheet.name, cell), "")
        figures = [_figure(book, *like) or 0 for like in place.cells]
        terms: dict[str, object] = {"cell": place.address, "unit": unit or "none"}
        if any(figure is True for figure in figures) or sheet.value(cell) is False:
            terms |= {"unit": "none", "choices": [0, 1]}
        elif not unit and set(figures) <= {0, 1}:
            terms["choices"] = [0, 1]
        elif not unit and all(figure % 1 == 0 and abs(figure) <= _LARGEST_COUNT for figure in figures):
            terms["integer"] = True
        candidates.append(Candidate(own if is_parameter_name(own) else suggested, place, label, terms))
    return _distinct(candidates)


def _column_title(sheet: Sheet, cell: Cell) -> tuple[str, str] | None:
    """In a table of frames, the first frame's name is no part of a parameter's."""
    layout = layout_of(sheet)
    for header in layout.headers(cell):
        if not layout.unit_in(header):
            label = " ".join(split_unit(sheet.text(header))[0].split())
            name = "_".join(_words(label))
            return (label, name) if is_parameter_name(name) else None
    return None


def _words(text: str) -> list[str]:
    return [fold(word) for word in re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text))]


def _distinct(candidates: list[Candidate], kept: Iterable[Candidate] = ()) -> list[Candidate]:
    """Cells that share a name are told apart by their addresses."""
    taken = {candidate.name for candidate in kept}
    counts = Counter([*taken, *(candidate.name for candidate in candidates)])
    distinct = []
    for candidate in candidates:
        name = candidate.name
        if counts[name] > 1:
            name += f"_{cell_name(candidate.place.cells[0][1]).lower()}"
        free = next(n for n in chain([name], (f"{name}_{number}" for number in count(2))) if n not in taken)
        taken.add(free)
        distinct.append(candidate._replace(name=free))
    return distinct


def python_model(text: str) -> tuple[Path, str]:
    """The file and function of "model.py:make". The function is `build` if none is named."""
    if not (match := re.fullmatch(r"(.+\.py)(?::(\w+))?", text, re.IGNORECASE)):
        raise GateError(
            text, "this is no model that can be read.", "See docs/starting.md for the kinds of model."
        )
    return Path(match[1]), match[2] or "build"


def asked_names(file: Path, function: str) -> list[str]:
    """The parameters that a python model spells out, as in p["radius"]. Its code is read, not run."""
    try:
        nodes = list(ast.walk(ast.parse(read_bytes(file))))
    except (SyntaxError, ValueError, RecursionError) as error:
        raise GateError(file, f"this is not valid Python: {error}.", "Mend the model.") from error
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == function)
    mappings = {
        argument.arg for node in functions for argument in (node.args.posonlyargs + node.args.args)[:1]
    }
    names = []
    for node in nodes:
        match node:
            case ast.Subscript(ast.Name(mapping), ast.Constant(str(name)), ast.Load()) | ast.Call(
                ast.Attribute(ast.Name(mapping), "get"), [ast.Constant(str(name)), *_]
            ) if mapping in mappings and is_parameter_name(name):
                names.append(name)
    return list(dict.fromkeys(names))


def matched(candidates: list[Candidate], asked: Sequence[str]) -> tuple[list[Candidate], list[Candidate]]:
    """The cells that a model asks for, under its names for them, and the other cells.

    A name goes to the one cell that has it, or else to the one whose label has all its words.
    """
    found: dict[str, Candidate] = {}
    left = list(candidates)
    for fits in (operator.eq, operator.le):
        for name in (name for name in asked if name not in found):
            wanted = set(_words(name))
            fitting = [
                c for c in left if fits(wanted, set(_words(c.name))) or fits(wanted, set(_words(c.label)))
            ]
            if len(fitting) == 1:
                found[name] = fitting[0]._replace(name=name)
                left.remove(fitting[0])
    by_address = {candidate.place.address: candidate for candidate in found.values()}
    wanted_cells = [by_address[c.place.address] for c in candidates if c.place.address in by_address]
    return wanted_cells, _distinct(left, found.values())
