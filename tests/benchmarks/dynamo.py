"""Times the Dynamo nodes in the stand-in host: `python -m tests.benchmarks.dynamo`.

Each frame has 10 curves, in each of 25 cases. Peak memory is the largest process's, over all three runs.
A call into the stand-in geometry is cheaper than one into Dynamo's kernel, so BuildFrame is a lower bound.
As in Dynamo Player, every node runs every time; Dynamo's editor would skip an unchanged BuildFrame.
"""

import json
import sys
import tempfile
from pathlib import Path

from sectiongate.hosts.graph_writer import Graph, Input, Signature
from sectiongate.hosts.install_dynamo import install
from tests.benchmarks.timing import cost, print_table
from tests.hosts.dynamo.player import PRELUDE, Player, add, new_graph, save, watch_all
from tests.support import run, write_book

FRAME_COUNTS, NODES = (3, 66, 660), ("PlanCases", "BuildFrame", "Check", "Gate")
PARAMETERS = 22  # 25 cases: one for each parameter, one for all, and the baseline twice

# An arch on a box, which every parameter moves, so that no two can share a case.
SECTION = f"""{PRELUDE}
r = sum(IN[0]["parameters"].Values)
OUT = [
    [arc((r, 2), (0, 2 + r), (-r, 2)), polygon((-r, 2), (-r, 0), (r, 0), (r, 2))],
    [Circle.ByPlaneRadius(Plane.XY(), 0.15), polygon((-1, -1), (1, -1), (1, -2), (-1, -2))],
]"""


def write_project(folder, frame_count):
    names = [f"p{number}" for number in range(1, PARAMETERS + 1)]
    sheets = {
        f"S{frame}": {f"B{row}": 200 + frame + 3 * row for row in range(1, PARAMETERS + 1)}
        for frame in range(frame_count)
    }
    write_book(folder / "book.xlsx", sheets)
    lines = ["schema = 1", 'scope = "Benchmark"', 'sources.book = "book.xlsx"', 'frames.sheets = "book:S*"']
    lines += [
        'geometry.host = "dynamo"',
        f'parts.lining.width = "2 * ({" + ".join(names)})"',
        "parts.drain.width = 2000",
    ]
    lines += [f'parameters.{name} = {{ cell = "book:{{frame}}!B{name[1:]}", unit = "mm" }}' for name in names]
    (folder / "gate.toml").write_text("\n".join(lines), encoding="utf-8")

    port = Input(type="var", description="")
    section = Graph("Section", "", "CPython3")
    case = section.input("case", port)
    names, unit = section.code('["lining", "drain"]', '"m"')
    geometry = section.python("Model", SECTION, case)
    section.output(
        "frame",
        "",
        add(section, "BuildFrame", partNames=names, geometry=geometry, unit=unit, case=case)["frame"],
    )
    (folder / "Section.dyf").write_bytes(section.encode("Benchmark"))

    graph = new_graph()
    plan = add(graph, "PlanCases", unit="m")
    signature = Signature(name="Section", description="", inputs={"case": port}, outputs={"frame": ""})
    check = add(graph, "Check", frames=graph.call(signature, case=plan["cases"])["frame"])
    gate = add(graph, "Gate", result=check["result"], partName="lining")
    watch_all(graph, {"plan": plan["message"], "verdict": check["message"], "allowed": gate["allowed"]})
    return save(graph, folder)


def measure(frame_count, folder):
    """Seconds by node for the first run, the one after approval, and one with nothing changed."""
    (package,) = install(folder / "packages")
    graph = write_project(folder, frame_count)
    with Player(package) as player:
        first = player.play(graph)
        assert first.watches["plan"].startswith("Planned 25 cases"), first
        assert run("approve", folder, "--by", "Checker").exit_code == 0, first
        runs = {"first": first, "approved": player.play(graph), "unchanged": player.play(graph)}
    assert runs["unchanged"].watches["allowed"], runs
    seconds = {
        name: [played.seconds[f"Sectiongate.{node}"] for node in NODES] for name, played in runs.items()
    }
    (folder / "seconds.json").write_text(json.dumps(seconds), encoding="utf-8")


def rows():
    for frame_count in FRAME_COUNTS:
        with tempfile.TemporaryDirectory() as folder:
            peak_mb = cost("-m", __spec__.name, frame_count, folder, runs=1).peak_mb
            for name, seconds in json.loads(Path(folder, "seconds.json").read_bytes()).items():
                yield frame_count, name, *(f"{value:.2f}" for value in seconds), f"{peak_mb:.0f}"


if __name__ == "__main__":
    if sys.argv[1:]:
        measure(int(sys.argv[1]), Path(sys.argv[2]))
    else:
        print_table(["Frames", "Run", *(f"{node} s" for node in NODES), "Peak MB"], rows())
