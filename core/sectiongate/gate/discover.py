"""`discover`: which cells move which parts, with no contract, and a draft of one."""

from collections.abc import Sequence
from itertools import islice
from os.path import isfile
from pathlib import Path
from typing import NamedTuple

from sectiongate.contract.addresses import cell_name, split_region
from sectiongate.errors import GateError, listed
from sectiongate.evidence.runs import Run
from sectiongate.gate.drafting.candidates import (
    Candidate,
    Place,
    asked_names,
    describe,
    matched,
    places,
    python_model,
    unclear_cells,
)
from sectiongate.gate.drafting.document import Draft
from sectiongate.gate.drafting.frames import Home, guess_frames, homes_of, write_frames
from sectiongate.gate.drafting.parts import write_parts
from sectiongate.gate.drafting.trials import PartIn, Trials, run_baseline
from sectiongate.models.runner import Progress, Runner
from sectiongate.models.workbook.editor import WorkbookEditor
from sectiongate.sources.inputs import read_inputs
from sectiongate.sources.library import Sources
from sectiongate.sources.workbook import Workbook, open_workbook

# So many cells take about eighty regenerations. Like cells of all frames count once.
MAX_CELLS = 2000


class Discovery(NamedTuple):
    moves: dict[str, list[str]]  # by cell and label, the parts that it moves
    inert_cells: list[str]
    untried_cells: dict[str, str]  # and why
    still_parts: list[str]
    regenerations: int
    contract: Path | None  # there is no draft when no cell moves anything


def discover(
    workbook: Path,
    model: Sequence[str],
    contract: Path,
    *,
    within: Sequence[str] = (),
    progress: Progress | None = None,
) -> Discovery:
    """Runs the model, which is ["model.py:build"] or the words of a command, given from the current folder.

    `within` limits the cells to these sheets or ranges, such as "Section!B4:B20".
    """
    draft = Draft(contract, f"Wiring from {workbook.name}")
    draft.note((), "This draft mirrors the model, with any faults that the model has.")
    draft.set(("sources",), "book", draft.relative(workbook))
    book = open_workbook(workbook)
    if next(places(book, []), None) is None:
        raise GateError(
            workbook, "there is no numeric cell to try.", "Name the workbook that has the inputs."
        )
    if len(model) == 1:
        file, function = python_model(model[0])
        draft.set(("geometry",), "python", f"{draft.relative(file)}:{function}")
        asked, baseline = asked_names(file, function), None
    else:
        draft.set(("geometry",), "command", _command(draft, model, workbook))
        asked, baseline = [], _first_run(draft, book)
    # A command names its frames itself; a function is told them.
    frames = list(baseline.frames) if baseline else guess_frames(book, asked)
    write_frames(draft, book, frames, homes := homes_of(book, frames))
    wanted, others = matched(describe(book, _places(book, homes, within)), asked)
    constants = [candidate for candidate in others if not candidate.place.is_formula]
    untried = unclear_cells(book) | (_incalculable(workbook, constants) if baseline else {})
    candidates = wanted + [candidate for candidate in constants if str(candidate) not in untried]

    trials, drivers = _investigate(draft, candidates, wanted, baseline, progress)
    moves = {c.name: sorted({key.part for key in drivers if c.name in drivers[key]}) for c in candidates}
    for candidate in candidates:
        if error := trials.breaking.get(candidate.name):
            untried[str(candidate)] = f"the model fails when it changes: {error.splitlines()[-1]}"
    feeding = _feeding(book, [c.place for c in wanted if c.place.is_formula and moves[c.name]])
    unused = [c for c in candidates if not moves[c.name] and feeding.isdisjoint(_cells(c.place))]
    found = Discovery(
        moves={str(candidate): moves[candidate.name] for candidate in candidates if moves[candidate.name]},
        inert_cells=[str(candidate) for candidate in unused if str(candidate) not in untried],
        untried_cells=untried,
        still_parts=sorted({key.part for key in drivers}.difference(*moves.values())),
        regenerations=trials.count,
        contract=draft.path if any(moves.values()) else None,
    )
    if found.contract:
        _write_leftovers(draft, found)
        draft.save()
    return found


def _investigate(
    draft: Draft,
    candidates: Sequence[Candidate],
    wanted: Sequence[Candidate],
    baseline: Run | None,
    progress: Progress | None,
) -> tuple[Trials, dict[PartIn, list[str]]]:
    """Tries every candidate, and leaves in the draft the parameters and parts that it found."""
    _write_parameters(draft, candidates)
    inputs = read_inputs(gate := draft.gate(), sources := Sources(gate))
    finished_cases = draft.path.with_name(f".{draft.path.stem}-discover")
    # How many runs it takes depends on what they show, so the total is a guess that grows.
    guess = min(len(candidates), 5 * len(candidates).bit_length()) + 4
    guessing = progress and (lambda done, total: progress(done, max(guess, total + 1)))
    with Runner(gate, sources, inputs, 1, guessing, finished_cases) as runner:
        names = listed(gate.contract.parameters, 40)
        baseline = baseline or run_baseline(gate, runner, inputs, f"The workbook's labels give it: {names}.")
        trials = Trials(gate, sources, inputs, runner, baseline)
        drivers = trials.find_drivers()
        # A function cannot do without a parameter that it reads, even one that moves nothing.
        kept = {candidate.name for candidate in wanted}.union(*drivers.values())
        _write_parameters(draft, [candidate for candidate in candidates if candidate.name in kept])
        write_parts(draft, trials.runs, drivers)
        trials.stretch(draft.gate())
        write_parts(draft, trials.runs, drivers)
    return trials, drivers


def _command(draft: Draft, words: Sequence[str], workbook: Path) -> list[str]:
    """As the contract has it: run from the contract's folder, on a copy of the workbook."""
    written = []
    for word in words:
        option, equals, name = word.rpartition("=")
        # Unlike Path.is_file, this takes a word that is too long for a file name.
        if isfile(name):  # noqa: PTH113
            if Path(name).resolve() == workbook.resolve():
                name = "{book}"
            elif not Path(name).is_absolute():
                name = draft.relative(Path(name))
        written.append(option + equals + name)
    for placeholder in ("{book}", "{out}"):
        if not any(placeholder in word for word in written[1:]):
            remedy = 'End the line like this: -- make-model "{book}" "{out}"'
            raise GateError("discover", f"the model's command has no {placeholder}.", remedy)
    return written


def _first_run(draft: Draft, book: Workbook) -> Run:
    # The model is handed a copy of the workbook only if a parameter is bound to it.
    _write_parameters(draft, describe(book, islice(places(book, []), 1)))
    inputs = read_inputs(gate := draft.gate(), sources := Sources(gate))
    with Runner(gate, sources, inputs) as runner:
        return run_baseline(gate, runner, inputs)


def _places(book: Workbook, homes: Sequence[Home], within: Sequence[str]) -> list[Place]:
    try:
        regions = [
            (book.sheet(sheet), area) for _, sheet, area in (split_region(f"book:{w}") for w in within)
        ]
    except ValueError as error:
        raise GateError("--cells", str(error), 'Write it like "Section!B4:B20".') from error
    inside = (
        place
        for place in places(book, homes)
        if not regions
        or any(s is sheet and area.holds(cell) for s, cell in place.cells for sheet, area in regions)
    )
    found = list(islice(inside, MAX_CELLS + 1))
    if not 0 < len(found) <= MAX_CELLS:
        problem = (
            f"there are over {MAX_CELLS:,} numeric cells." if found else "there is no numeric cell to try."
        )
        raise GateError(book.path, problem, 'Say where the inputs are, as in --cells "Section!B4:B20".')
    return found


def _cells(place: Place) -> list[tuple[str, str]]:
    return [(sheet.name, cell_name(cell)) for sheet, cell in place.cells]


def _incalculable(workbook: Path, candidates: Sequence[Candidate]) -> dict[str, str]:
    """The cells that feed a formula which cannot be recalculated. They must not stop the others."""
    editor, reasons = WorkbookEditor(workbook), {}
    groups = [candidates]
    for group in groups:
        try:
            editor.values_after({cell: editor.stored(cell) or 0 for c in group for cell in _cells(c.place)})
        except GateError as error:
            if len(group) > 1:
                groups += [group[: len(group) // 2], group[len(group) // 2 :]]
            else:
                reasons[str(group[0])] = (
                    f"it feeds {error.where.removeprefix(f'{workbook}, ')}: {error.problem}"
                )
    return reasons


def _feeding(book: Workbook, formulas: Sequence[Place]) -> set[tuple[str, str]]:
    """The cells that reach a python model through these formulas."""
    if not formulas or book.format != "xlsx":
        return set()
    editor = WorkbookEditor(book.path)
    return {source for place in formulas for cell in _cells(place) for source in editor.inputs_of(cell)}


def _write_parameters(draft: Draft, candidates: Sequence[Candidate]) -> None:
    draft.clear(("parameters",))
    for candidate in candidates:
        candidate.write(draft)


def _write_leftovers(draft: Draft, found: Discovery) -> None:
    for cell in found.inert_cells:
        draft.note(("parameters",), f"Moves nothing: {cell}")
    for cell, reason in found.untried_cells.items():
        draft.note(("parameters",), f"Not tried: {cell}; {reason}")
