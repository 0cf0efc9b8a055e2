"""Small gates for the tests of models and wiring."""

import re
import textwrap
import zipfile
from typing import NamedTuple

from sectiongate.checks.wiring import measure_wiring
from sectiongate.checks.wiring.follow_ups import next_follow_ups
from sectiongate.evidence.runs import Recording, Run
from sectiongate.evidence.wiring import Wiring
from sectiongate.gate.project import open_project
from sectiongate.gate.regeneration import obtain_recording
from sectiongate.geometry.snapshot import parse_frames
from sectiongate.guard.findings import findings_of
from sectiongate.guard.limits import check_faults
from sectiongate.models.plan import Plan
from tests.support import write_book

PYTHON = 'python = "model.py:build"'
COMMAND = 'command = ["{python}", "-S", "model.py", "{book}", "{out}"]'


def box(width, height=100, x=0, y=0):
    return [[[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]]


BOX = """
def box(width, height=100, x=0, y=0):
    return [[[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]]
"""

# Reads column A of every sheet with the standard library alone, which starts quickly.
COMMAND_MODEL = """
import json, re, sys, zipfile

def read(path):
    book = zipfile.ZipFile(path)
    names = re.findall(r'<sheet [^>]*?name="([^"]+)"', book.read("xl/workbook.xml").decode())
    cells = r'<c r="(\\w+)"[^>]*>(?:<f>[^<]*</f>)?<v>([^<]+)</v>'
    sheets = (book.read(f"xl/worksheets/sheet{n}.xml").decode() for n in range(1, len(names) + 1))
    return {name: {c: float(v) for c, v in re.findall(cells, xml)} for name, xml in zip(names, sheets)}

def write(frames):
    data = {"schema": 1, "units": "mm", "frames": {name: {"parts": parts} for name, parts in frames.items()}}
    with open(sys.argv[2], "w", encoding="utf-8") as file:
        json.dump(data, file)
"""


def write_gate(folder, parameters, parts, *, model="", geometry=PYTHON, frames=0, more="", cells=None):
    """`parameters` is {name: value} or {name: (value, "more keys")}, in A1, A2... of each frame's sheet."""
    column, lines = dict(cells or {}), []
    for row, (name, entry) in enumerate(parameters.items(), 1):
        value, keys = entry if isinstance(entry, tuple) else (entry, "")
        column[f"A{row}"] = value
        cell = "" if "cell" in keys else f'cell = "book:{"{frame}" if frames else "main"}!A{row}"'
        lines.append(f"{name} = {{ {', '.join(filter(None, [cell, keys, '' if 'unit' in keys else _MM]))} }}")
    folder.mkdir(exist_ok=True)
    write_book(folder / "book.xlsx", dict.fromkeys([f"S{n}" for n in range(frames)] or ["main"], column))
    prelude = COMMAND_MODEL if geometry.startswith("command") else ""
    (folder / "model.py").write_text(prelude + BOX + textwrap.dedent(model), encoding="utf-8")
    tables = [
        'schema = 1\nscope = "A test"\n[sources]\nbook = "book.xlsx"',
        '[frames]\nsheets = "book:S*"' if frames else "",
        f"[geometry]\n{geometry}\n[parameters]",
        *lines,
        *(f"[parts.{name}]\n{table}" for name, table in parts.items()),
        more,
    ]
    (folder / "gate.toml").write_text("\n".join(tables) + "\n", encoding="utf-8")
    return folder / "gate.toml"


_MM = 'unit = "mm"'


def store_results(path, results):
    """Gives formulas the results that Excel would have stored, on every sheet."""
    with zipfile.ZipFile(path) as book:
        entries = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(path, "w") as book:
        for name, content in entries.items():
            for cell, result in results.items():
                blank = f'(<c r="{cell}"[^>]*><f>[^<]*</f>)(<v ?/>|<v></v>)'
                content = re.sub(blank.encode(), f"\\1<v>{result}</v>".encode(), content)
            book.writestr(name, content)


class Result(NamedTuple):
    findings: tuple
    measured: object
    wiring: Wiring
    recording: Recording

    @property
    def faults(self):
        """Each blocking finding as (code, parts, parameters), the names joined by spaces."""
        return {(f.code, " ".join(f.parts), " ".join(f.parameters)) for f in self.findings if f.blocking}

    @property
    def codes(self):
        return {finding.code for finding in self.findings}


def judged(project, recording):
    measured, wiring = measure_wiring(project.gate, project.inputs, recording)
    of_checks = [fault for check in measured.checks for fault in check_faults(check)]
    return Result(findings_of([*recording.faults, *measured.faults, *of_checks]), measured, wiring, recording)


def run_gate(path, **options):
    """With the gate's own model, in its own process."""
    project = open_project(path)
    options = {"recording": None, "work_folder": path.parent / "unfinished"} | options
    return judged(project, obtain_recording(project.gate, project.sources, project.inputs, **options))


def run_function(project, build, *, follow_ups=True, cases=None):
    """With `build(values, frame, every frame's values)` as the model, in this process."""

    def run(case):
        try:
            raw = {
                frame: {"parts": build(values, frame, case.values)} for frame, values in case.values.items()
            }
        except ValueError as error:
            return Run(case=case, frames={}, error=str(error))
        return Run(case=case, frames=parse_frames(raw, "mm", "model"))

    plan = Plan(project.gate, project.sources, project.inputs, through_workbook=False)
    runs = [run(case) for case in cases or plan.cases]
    while follow_ups and (wanted := next_follow_ups(project.gate.contract, runs, plan.part_of)):
        runs += map(run, wanted)
    return judged(project, Recording(runs=tuple(runs)))


def try_model(folder, parameters, parts, build, **options):
    """`build(values)` is the model."""
    project = open_project(write_gate(folder, parameters, parts, **options))
    return run_function(project, lambda values, *_: build(values))
