"""`init`: a commented starting contract, from the files that a project has."""

from collections import defaultdict
from collections.abc import Sequence
from glob import escape
from itertools import islice
from pathlib import Path

from sectiongate.errors import GateError, listed
from sectiongate.files import explained, read_text
from sectiongate.gate.drafting.candidates import (
    asked_names,
    describe,
    matched,
    places,
    python_model,
    unclear_cells,
)
from sectiongate.gate.drafting.document import Draft
from sectiongate.gate.drafting.frames import guess_frames, homes_of, write_frames
from sectiongate.gate.drafting.trials import run_baseline
from sectiongate.geometry.curves import Frame, Part
from sectiongate.geometry.measure import measure
from sectiongate.geometry.snapshot import parse_frames
from sectiongate.models.plan import baseline_case
from sectiongate.models.runner import Runner
from sectiongate.models.snapshots import decode_snapshot
from sectiongate.sources.dxf import open_dxf
from sectiongate.sources.frames import MAIN
from sectiongate.sources.inputs import read_inputs
from sectiongate.sources.library import Sources
from sectiongate.sources.workbook import SUFFIXES, Workbook, open_workbook
from sectiongate.units import MM_PER, figure, inner_unit

_SUFFIXES = {
    "book": SUFFIXES,
    "plan": (".dxf", ".dwg"),
    "drawing": (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".emf", ".wmf", ".pdf"),
    "model": (".py", ".json", ".dyn", ".rvt", ".rfa"),
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}
_HOSTS = {".dyn": "dynamo", ".rvt": "revit", ".rfa": "revit"}
_HEADER_UNITS = {1: "in", 2: "ft", 4: "mm", 5: "cm", 6: "m"}  # by $INSUNITS
# A starting contract is to be read through, so it does not list a whole catalogue.
_MOST_CELLS_READ, _MOST_CELLS_LISTED, _MOST_PICTURES = 2000, 60, 3


def write_starter(files: Sequence[Path], contract: Path, geometry: str | None = None) -> list[str]:
    """Returns what is left for the user to do. A python model is run once, to learn its parts.

    `geometry` says which file is the model, where a DXF is, or a function other than `build`.
    """
    draft = Draft(contract, "Cross-sections, 2D only")
    by_kind = _sorted_out(files, geometry)
    model = geometry or next(map(str, by_kind["model"]), "")
    books = [open_workbook(path) for path in by_kind["book"]]
    for kind in ("book", "plan"):
        for number, path in enumerate(by_kind[kind], 1):
            name, source = f"{kind}{number if number > 1 else ''}", draft.relative(path)
            unit, note = _dxf_unit(path) if kind == "plan" else ("", "")
            draft.set(("sources",), name, {"path": source, "unit": unit} if unit else source, note)

    asked, frames = _write_geometry(draft, model)
    book = books[0] if books else None
    names = list(frames) or (guess_frames(book, asked) if book else [MAIN])
    to_do = _write_parameters(draft, book, names, asked)
    gate = draft.gate()
    inputs = read_inputs(gate, sources := Sources(gate))
    if gate.contract.geometry.python and not to_do:
        try:
            with Runner(gate, sources, inputs) as runner:
                frames = run_baseline(gate, runner, inputs).frames
        except GateError as error:
            to_do.append(f"Its parts are not listed, as {' '.join(error.problem.split())}")
    lengths = {
        name: [values[name] for values in baseline_case(inputs).values.values()]
        for name, parameter in gate.contract.parameters.items()
        if inner_unit(parameter.unit) == "mm"
    }
    _write_parts(draft, frames, lengths)
    _offer_drawings(draft, by_kind["drawing"], book, names)
    draft.save()
    return [*to_do, "Say under [parts] what each part must measure, and delete the line `draft = true`."]


def _sorted_out(files: Sequence[Path], geometry: str | None) -> dict[str, list[Path]]:
    by_kind: dict[str, list[Path]] = defaultdict(list)
    for path in dict.fromkeys(files):
        if not (kind := _KINDS.get(path.suffix.lower())):
            raise GateError(path, "this kind of file is not known.", f"Give any of: {', '.join(_KINDS)}.")
        if not geometry or path != Path(geometry):
            with explained(path, "read"):
                path.stat()
            by_kind[kind].append(path)
    if len(by_kind["model"]) > (0 if geometry else 1):
        models = listed(filter(None, [geometry, *map(str, by_kind["model"])]))
        raise GateError("init", f"there is more than one model: {models}.", "Give one.")
    return by_kind


def _dxf_unit(path: Path) -> tuple[str, str]:
    if unit := _HEADER_UNITS.get(open_dxf(path).inventory().insunits or 0):
        return unit, "the unit is from the file's header, which is often wrong: confirm it"
    return "mm", "the file does not give its unit: confirm it"


def _write_geometry(draft: Draft, model: str) -> tuple[list[str], dict[str, Frame]]:
    """The parameters that a python model asks for, and the frames of an exported one."""
    table, path = ("geometry",), Path(model)
    suffix, frames = path.suffix.lower(), {}
    if not model or suffix in _HOSTS:
        note = 'or one of: host = "revit", python, command, snapshot, dxf' if not model else path.name
        draft.set(table, "host", _HOSTS.get(suffix, "dynamo"), note)
    elif suffix == ".json":
        data = decode_snapshot(read_text(path), path)
        frames = parse_frames(data.get("frames"), data.get("units"), path)
        draft.set(table, "snapshot", draft.relative(path))
        if not data.get("cases"):
            draft.set(("mutation",), "skip", "The geometry is one export, which cannot be regenerated")
    elif suffix in _SUFFIXES["plan"]:
        unit, note = _dxf_unit(path)
        frames = {MAIN: Frame(open_dxf(path).linework(MM_PER[unit]).by_layer())}
        draft.set(table, "dxf", draft.relative(path), "a part for each layer")
        draft.set(table, "unit", unit, note)
        draft.set(("mutation",), "skip", "The geometry is a DXF file, which cannot be regenerated")
    else:
        file, function = python_model(model)
        draft.set(table, "python", f"{draft.relative(file)}:{function}")
        return asked_names(file, function), {}
    return [], frames


def _write_parameters(draft: Draft, book: Workbook | None, frames: list[str], asked: list[str]) -> list[str]:
    """Returns what is left to do."""
    homes = homes_of(book, frames) if book else []
    write_frames(draft, book, frames, homes)
    candidates = describe(book, islice(places(book, homes), _MOST_CELLS_READ)) if book else []
    wanted, others = matched(candidates, asked)
    missing = [name for name in asked if name not in {candidate.name for candidate in wanted}]
    for candidate in wanted:
        candidate.write(draft)
    for name in missing:
        note = "the model reads this, and no one label fits it"
        draft.set(("parameters",), name, {"cell": "book:Sheet!A1", "unit": "mm"}, note, offered=True)
    # Labels go first. Every parameter must move something, so one that may not is only offered.
    others.sort(key=lambda candidate: not candidate.label)
    for candidate in others[:_MOST_CELLS_LISTED]:
        sure = not asked and candidate.label and len(others) <= _MOST_CELLS_LISTED
        candidate.write(draft, offered=not sure)
    for cell, reason in islice(unclear_cells(book).items() if book else (), _MOST_CELLS_LISTED):
        draft.note(("parameters",), f"Left out: {cell}; {reason}")
    if len(others) > _MOST_CELLS_LISTED:
        draft.note(
            ("parameters",), "The workbook has more numbers than these; `sectiongate find` locates one."
        )
    return [f"Bind {listed(missing)} under [parameters]: the model reads them."] if missing else []


def _write_parts(draft: Draft, frames: dict[str, Frame], lengths: dict[str, list[float | str]]) -> None:
    """Offers a dimension where it equals a parameter in every frame. That may be chance, so none is live."""
    by_name: dict[str, list[Part]] = defaultdict(list)
    for frame in frames.values():
        for name, part in frame.parts.items():
            by_name[name].append(part)
    for name, parts in by_name.items():
        table = ("parts", name)
        if len(parts) < len(frames):
            draft.set(table, "frames", [escape(key) for key, frame in frames.items() if name in frame.parts])
        draft.note(table, parts[0].defect or "Keep the lines that the design asks for, as expressions.")
        for property_name in ("radius", "width", "height", "min_x", "max_x", "min_y", "max_y"):
            sizes = [size for part in parts if (size := measure(part, property_name)) is not None]
            equal = [
                parameter
                for parameter, values in lengths.items()
                if len(values) == len(sizes)
                and all(abs(float(v) - s) < 0.01 for v, s in zip(values, sizes, strict=True))
            ]
            if equal or (sizes and "_" not in property_name):
                note = f"the model has {figure(sizes[0], 'mm')}"
                draft.set(table, property_name, equal[0] if equal else "?", note, offered=True)
    if not by_name:
        draft.offer(table := ("parts", "outer_face"))
        draft.set(table, "radius", "r1 + lining", "a table for each part that the model makes", offered=True)


def _offer_drawings(draft: Draft, files: Sequence[Path], book: Workbook | None, frames: list[str]) -> None:
    images = [draft.relative(file) + ("#1" if file.suffix.lower() == ".pdf" else "") for file in files]
    pictures = book.pictures() if book and not files else ()
    images += [f"book:{picture.sheet}#{picture.number}" for picture in pictures[:_MOST_PICTURES]]
    for number, image in enumerate(images, 1):
        draft.offer(table := ("drawings", f"drawing{number}"))
        draft.set(table, "image", image, offered=True)
        if len(frames) > 1:
            draft.set(table, "frame", next((f for f in frames if f":{f}#" in image), frames[0]), offered=True)
        draft.note(table, "A drawing also needs anchors and roles. Click them in `sectiongate studio`.")
