"""Times the Dynamo nodes in the stand-in host: `python -m tests.benchmarks.dynamo`.

A call into the stand-in geometry is cheaper than one into Dynamo's kernel, so conversion is a lower bound.
"""

import os
import tempfile
from pathlib import Path

from sectiongate.hosts.graph_writer import Graph, Input, Signature
from sectiongate.hosts.install_dynamo import install
from tests.hosts.dynamo.player import PRELUDE, Player, add, new_graph, save, watch_all
from tests.support import run, write_book

FRAMES, PARAMETERS = 66, 22  # 25 cases: one for each parameter, one for all, and the baseline twice

# An arch on a box, which every parameter moves, so that no two can share a case.
SECTION = f"""{PRELUDE}
r = sum(IN[0]["parameters"].values())
OUT = [
    [arc((r, 2), (0, 2 + r), (-r, 2)), polygon((-r, 2), (-r, 0), (r, 0), (r, 2))],
    [Circle.ByPlaneRadius(Plane.XY(), 0.15), polygon((-1, -1), (1, -1), (1, -2), (-1, -2))],
]"""


def write_project(folder):
    names = [f"p{number}" for number in range(1, PARAMETERS + 1)]
    sheets = {
        f"S{frame}": {f"B{row}": 200 + frame + 3 * row for row in range(1, PARAMETERS + 1)}
        for frame in range(FRAMES)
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


def main():
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["SECTIONGATE_CACHE"] = str(folder / "cache")
        (package,) = install(folder / "packages")
        graph = write_project(folder)
        with Player(package) as player:
            first = player.play(graph)
            assert run("approve", folder, "--by", "Checker").exit_code == 0, first
            approved, unchanged = player.play(graph), player.play(graph)
    assert unchanged.watches["allowed"], unchanged
    print(first.watches["plan"], "Each frame has 10 curves.")
    print(f"{'seconds':<12}{'first run':>12}{'approved':>12}{'unchanged':>12}")
    for node in ("PlanCases", "BuildFrame", "Check", "Gate"):
        seconds = (played.seconds[f"Sectiongate.{node}"] for played in (first, approved, unchanged))
        print(f"{node:<12}" + "".join(f"{value:>12.2f}" for value in seconds))


if __name__ == "__main__":
    main()
