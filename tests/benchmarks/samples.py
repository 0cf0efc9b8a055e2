"""Start-up, and whole checks of the example and the tunnel: python -m tests.benchmarks.samples"""

import tempfile
from pathlib import Path
from time import process_time

from sectiongate.gate.project import open_project
from sectiongate.models.plan import Plan
from sectiongate.models.worker import Parameters, loaded
from tests.benchmarks.timing import cost, print_table
from tests.support import ROOT, SHARED, copy_writable


def model_s(folder):
    """What the model's own function takes over every case."""
    gate, sources, inputs, _ = open_project(folder)
    stations, calls = {frame.name: frame.station_mm for frame in inputs.frames}, []
    for case in Plan(gate, sources, inputs, through_workbook=False).cases:
        for frame, values in case.values.items():
            calls.append(parameters := Parameters(values))
            parameters.frame, parameters.station = frame, stations[frame]
    with loaded(folder / "model.py", "build") as build:
        start = process_time()
        for parameters in calls:
            build(parameters)
        return process_time() - start


def main():
    rows = [("`--help`", cost("-m", "sectiongate", "--help", runs=9), 0.0)]
    with tempfile.TemporaryDirectory() as temporary:
        for project in (SHARED / "example", ROOT / "samples/tunnel"):
            if not project.is_dir():
                print(f"Skipped: {project} is absent.")
                continue
            folder = copy_writable(project, Path(temporary, project.name))
            for label, cache in (("", None), (", unchanged", Path(temporary, "cache"))):
                timed = cost("-m", "sectiongate", "check", folder, cache=cache, runs=5)
                rows.append((f"`check` of the {project.name}{label}", timed, model_s(folder)))
    print_table(
        ["Run", "Elapsed", "Processor time", "The model's share of it", "Peak memory"],
        (
            [
                name,
                f"{timed.wall_s:.2f} s",
                f"{timed.cpu_s:.2f} s",
                f"{own_s:.2f} s",
                f"{timed.peak_mb:.0f} MB",
            ]
            for name, timed, own_s in rows
        ),
    )


if __name__ == "__main__":
    main()
