"""Leads from a saved graph: does the workbook reach the geometry, and what is typed in instead?"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from sectiongate.evidence.readings import Record
from sectiongate.hosts.audit_flow import Step, read_steps, upstream
from sectiongate.sources.numbers import is_number, numbers_in
from sectiongate.sources.workbook import open_workbook

Reach = Literal["yes", "perhaps", "no"]  # "perhaps": it feeds a custom node that could not be opened

MOST_CELLS = 20  # listed for one literal
_SCALES = {"": 1.0, "the cell times 1000": 1e-3, "the cell divided by 1000": 1e3}


class Reader(Record):
    node: str
    node_id: str
    files: tuple[str, ...]  # the names of workbooks that are typed in or before it
    reaches_geometry: Reach


class Copy(Record):
    """A number in the graph that equals a workbook value."""

    node: str
    node_id: str
    line: int | None
    value: float
    scale: str  # "" where they are equal as they stand
    cells: tuple[str, ...]
    cell_count: int
    reaches_geometry: Reach


class Audit(Record):
    workbook_reaches_geometry: Reach
    readers: tuple[Reader, ...]
    literals: tuple[Copy, ...]  # those that reach the geometry first
    unopened: tuple[str, ...]
    leads: tuple[str, ...]  # about the wiring, in words


def audit(graph: Path, workbooks: Sequence[Path]) -> Audit:
    steps = read_steps(graph)
    surely = upstream(step for step in steps if step.makes_geometry)
    perhaps = upstream(step for step in steps if step.unopened)

    def reach(*some: Step) -> Reach:
        return "yes" if not surely.isdisjoint(some) else "no" if perhaps.isdisjoint(some) else "perhaps"

    reading = [step for step in steps if step.reads_workbook]
    readers = [
        Reader(node=step.name, node_id=step.node_id, files=_files_before(step), reaches_geometry=reach(step))
        for step in reading
    ]
    cells = _cells_by_value(workbooks)
    # A custom node that is used twice is one place to repair.
    literals: dict[tuple[str, int, float], Copy] = {}
    for step in sorted(steps, key=lambda step: (step not in surely, step not in perhaps)):
        for line, value in step.numbers:
            if match := _match(value, cells):
                copy = Copy(
                    node=step.name,
                    node_id=step.node_id,
                    line=line or None,
                    value=value,
                    scale=match[0],
                    cells=tuple(match[1][:MOST_CELLS]),
                    cell_count=len(match[1]),
                    reaches_geometry=reach(step),
                )
                literals.setdefault((step.node_id, line, value), copy)
    return Audit(
        workbook_reaches_geometry=reach(*reading),
        readers=tuple(readers),
        literals=tuple(literals.values()),
        unopened=tuple(dict.fromkeys(step.name for step in steps if step.unopened)),
        leads=tuple(_leads(readers, workbooks, has_geometry=bool(surely))),
    )


def _files_before(reader: Step) -> tuple[str, ...]:
    return tuple(sorted({name for step in upstream([reader]) for name in step.workbook_names}))


def _leads(readers: Sequence[Reader], workbooks: Sequence[Path], has_geometry: bool) -> list[str]:
    leads = [] if readers else ["No node reads a workbook."]
    if not has_geometry:
        leads.append("No node that makes geometry was recognised.")
    given = {path.name.casefold() for path in workbooks}
    for reader in readers:
        leads.append(
            f'"{reader.node}" reads a workbook, '
            + {
                "yes": "and its wires reach the geometry.",
                "perhaps": "and feeds a custom node that was not opened.",
                "no": "but nothing from it reaches the geometry.",
            }[reader.reaches_geometry]
        )
        if reader.files and given and given.isdisjoint(name.casefold() for name in reader.files):
            leads.append(f'"{reader.node}" reads {", ".join(reader.files)}, not the workbook that you named.')
    return list(dict.fromkeys(leads))


def _key(value: float) -> str:
    # Seven digits let a typed figure match a formula's result, whose last digits are noise.
    return f"{abs(value):.7g}"


def _cells_by_value(workbooks: Sequence[Path]) -> dict[str, list[str]]:
    cells = defaultdict(list)
    for path in workbooks:
        book = open_workbook(path)
        prefix = f"{path.name}:" if len(workbooks) > 1 else ""
        for sheet in book.sheets:
            for cell, value in sheet.filled():
                for number in _cell_numbers(value, book.decimal):
                    cells[_key(number)].append(prefix + sheet.place(cell))
    return cells


def _cell_numbers(value: object, decimal: str | None) -> Sequence[float]:
    if isinstance(value, str) and is_number(value):
        return [meaning for quantity in numbers_in(value, decimal) for meaning in quantity.meanings]
    return [value] if isinstance(value, int | float) and not isinstance(value, bool) else []


def _match(value: float, cells: dict[str, list[str]]) -> tuple[str, list[str]] | None:
    if value:
        for scale, factor in _SCALES.items():
            if _key(value * factor) in cells:
                return scale, cells[_key(value * factor)]
    return None
