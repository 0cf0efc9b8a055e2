"""Regenerations of a pooled plan against one parameter at a time, and the gate's own time on a tunnel.

python -m tests.benchmarks.regenerations
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from sectiongate.checks.wiring import measure_wiring
from sectiongate.gate.regeneration import obtain_recording
from sectiongate.models.plan import plan_cases
from sectiongate.models.recording import encode_recording, geometry_hash
from tests.models.random_wiring import RandomWiring

MODEL = """
PARTS = {parts}
def build(p):
    def total(names): return sum(p[name] for name in names)
    return {{n: box(total(r["width"]), 50 + total(r["height"]), total(r["x"])) for n, r in PARTS.items()}}
"""


def timed(function, *arguments, **options):
    start = process_time()
    return function(*arguments, **options), process_time() - start


def counts(folder):
    print("Regenerations, with three parameters to a part (the range is over five seeds)")
    print(
        f"{'parameters':>10} {'parts':>6} {'pooled':>9} {'one at a time':>14} {'both ways':>10} {'plan s':>7}"
    )
    for parameters, parts in ((5, 4), (20, 12), (40, 25), (200, 67), (200, 200), (200, 300), (1000, 500)):
        projects = (RandomWiring(seed, parameters, parts, fewest=3).project(folder) for seed in range(5))
        plans = [timed(plan_cases, *project[:3], False) for project in projects]
        sizes = [len(cases) for cases, _ in plans]
        print(
            f"{parameters:>10} {parts:>6} {f'{min(sizes)}-{max(sizes)}':>9} {parameters + 1:>14} "
            f"{2 * parameters + 1:>10} {max(seconds for _, seconds in plans):>7.2f}"
        )


def tunnel(folder):
    wiring = RandomWiring(0, 40, 25)
    gate, sources, inputs, _ = wiring.project(folder, frames=66, model=MODEL.format(parts=wiring.parts))
    cases, planning = timed(plan_cases, gate, sources, inputs, False)
    recording, running = timed(
        obtain_recording, gate, sources, inputs, recording=None, work_folder=folder / "work"
    )
    _, measuring = timed(measure_wiring, gate, inputs, recording)
    _, saving = timed(lambda: (geometry_hash(recording), encode_recording(gate, inputs, recording)))
    print(f"\n66 frames, 40 parameters, 25 parts, {len(cases)} cases: CPU seconds, without the model's own")
    print(f"plan {planning:.2f}, parse {running - planning:.2f}, measure {measuring:.2f}, save {saving:.2f}")


def main():
    with TemporaryDirectory() as folder:
        counts(Path(folder))
        tunnel(Path(folder))


if __name__ == "__main__":
    main()
