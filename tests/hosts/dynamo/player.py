"""Drives the C# stand-in for Dynamo Player, which runs the installed package on an embedded Python."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from sectiongate.hosts.dynamo_package import node_signatures
from sectiongate.hosts.graph_writer import Graph
from tests.hosts import toolchain

NODES = {node.name.partition(".")[2]: node for node in node_signatures().values()}

# Short ways to make geometry in a Python node.
PRELUDE = """
import clr
clr.AddReference("ProtoGeometry")
from Autodesk.DesignScript.Geometry import *
from System import Array, Double
def P(x, y, z=0): return Point.ByCoordinates(float(x), float(y), float(z))
def V(x, y, z): return Vector.ByCoordinates(float(x), float(y), float(z))
def points(*rows): return Array[Point]([P(*row) for row in rows])
def line(a, b): return Line.ByStartPointEndPoint(P(*a), P(*b))
def arc(*rows): return Arc.ByThreePoints(*points(*rows))
def polygon(*rows): return Polygon.ByPoints(points(*rows))
def joined(*curves): return PolyCurve.ByJoinedCurves(Array[Curve](curves), 1e-6)
def plane(origin, x, y): return Plane.ByOriginXAxisYAxis(P(*origin), V(*x), V(*y))
def nurbs(rows, weights, knots, degree):
    numbers = Array[Double](weights), Array[Double](knots)
    return NurbsCurve.ByControlPointsWeightsKnots(points(*rows), *numbers, degree)
"""


class Code(str):
    """An input that is a Python expression, not a text."""


class Played(NamedTuple):
    watches: dict
    warnings: list
    seconds: dict  # by node name
    undisposed: dict


class Player:
    def __init__(self, package, oldest=True):
        self.package = package
        here, python = Path(__file__).parent, toolchain.python(oldest)
        if not python.library.exists():
            pytest.skip(f"{python.executable} has no shared library to embed")
        libraries = [
            toolchain.compile_csharp(name, [here / f"{name}.cs"])
            for name in ("ProtoGeometry", "DynamoServices")
        ]
        sources = [here / "GraphRunner.cs", here / "PythonNodes.cs"]
        program = toolchain.compile_csharp(
            "Player", sources, [*libraries, python.runtime_assembly], program=True
        )
        environment = {name: value for name, value in toolchain.environment().items() if name != "PYTHONPATH"}
        environment |= {"PYTHONNET_PYDLL": str(python.library), "PYTHONHOME": str(python.home)}
        environment |= {"BROWSER": "true", "TMPDIR": str(package.parent)}
        self._process = subprocess.Popen(
            [toolchain.dotnet(), program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def play(self, graph, inputs=None, saved=True):
        request = {"graph": str(graph), "package": str(self.package), "inputs": inputs or {}, "saved": saved}
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        self._process.stdin.flush()
        return Played(**json.loads(self._process.stdout.readline()))

    def call(self, folder, node, saved=True, **inputs):
        """Runs one node on plain values or Code. Its outputs are the watches."""
        graph = new_graph()
        watch_all(graph, add(graph, node, **inputs))
        played = self.play(save(graph, folder), saved=saved)
        assert played.warnings == []
        return played


def new_graph():
    return Graph("model", "A test.", "CPython3")


def add(graph, node, **inputs):
    """Adds a package node. An input is a wire, Code, or a plain value."""

    def wire(value):
        if hasattr(value, "port_id"):
            return value
        return graph.python("Value", f"{PRELUDE}OUT = {value if isinstance(value, Code) else repr(value)}")

    return graph.call(NODES[node], **{name: wire(value) for name, value in inputs.items()})


def watch_all(graph, outputs, prefix=""):
    for name, wire in outputs.items():
        graph.watch(prefix + name, wire)


def save(graph, folder):
    path = folder / f"{graph.name}.dyn"
    path.write_bytes(graph.encode())
    return path
