"""A saved Dynamo graph as steps that feed one another, with the custom nodes beside it opened up."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

import msgspec

from sectiongate.errors import GateError
from sectiongate.files import read_text
from sectiongate.hosts.audit_scripts import (
    Language,
    code_only,
    numbers_by_line,
    python_reads,
    statements,
    texts_in,
)
from sectiongate.immutable import Immutable
from sectiongate.sources.workbook import SUFFIXES

MAX_STEPS = 200_000

_READS_WORKBOOK = re.compile(
    r"ImportExcel|ImportCSV|Excel\.Read|Excel\.GetData|CSV\.Read|(?i:read[ _]?(?:from)?[ _]?(?:excel|csv))"
    r"|\b(?:load_workbook|open_workbook|Workbooks\.Open|csv\.(?:Dict)?[rR]eader)\b"
    r"|^Sectiongate\.(?:ReadParameters|PlanCases|NextCase)$"
)
_MAKES_GEOMETRY = re.compile(
    r"^Autodesk\.DesignScript\.Geometry\.|^Revit\.Elements\.[\w.]+\.(?:By|Set(?:Parameter|Value))"
    r"|\b(?:Point|Line|Arc|Circle|Ellipse(?:Arc)?|(?:Poly|Nurbs)?(?:Curve|Surface)|Polygon|Rectangle|Solid|Cuboid"
    r"|Cylinder|Plane|Vector|CoordinateSystem)\.(?:By|Create)\w*\s*\(|\bXYZ\s*\("
    r"|\.(?:Translate|Offset|Extrude\w*|Thicken|SetParameterByName|Set)\s*\("
)


class _Saved(Immutable, rename="pascal"):
    pass


class _Port(_Saved):
    id: str
    name: str = ""


class _Node(_Saved):
    id: str
    node_type: str = ""
    concrete_type: str = ""
    function_signature: str = ""
    code: str = ""
    input_value: object = None
    inputs: tuple[_Port, ...] = ()
    outputs: tuple[_Port, ...] = ()


class _Connector(_Saved):
    start: str
    end: str


class _NodeView(_Saved):
    id: str
    name: str = ""
    excluded: bool = False


class _View(_Saved):
    node_views: tuple[_NodeView, ...] = ()


class _Graph(_Saved):
    nodes: tuple[_Node, ...]
    connectors: tuple[_Connector, ...]
    uuid: str = ""
    view: _View = _View()


@dataclass(eq=False)
class Step:
    """A node, or one statement of a code block."""

    name: str
    node_id: str
    reads_workbook: bool = False
    makes_geometry: bool = False
    unopened: bool = False  # a custom node whose file is not beside the graph
    frozen: bool = False
    numbers: list[tuple[int, float]] = field(default_factory=list)  # by line; 0 for a number node
    workbook_names: list[str] = field(default_factory=list)
    fed_by: list["Step"] = field(default_factory=list)


def read_steps(path: Path) -> list[Step]:
    flow = _Flow(path)
    flow.add(_read_graph(path), "", ())
    return flow.steps


def upstream(starts: Iterable[Step]) -> set[Step]:
    """These steps and all that feed them. A frozen node passes nothing on."""
    seen: set[Step] = set()
    waiting = list(starts)
    while waiting:
        step = waiting.pop()
        if step not in seen and not step.frozen:
            seen.add(step)
            waiting += step.fed_by
    return seen


def _read_graph(path: Path) -> _Graph:
    text = read_text(path)
    if text.lstrip().startswith("<"):
        problem = "this is XML, as Dynamo saved graphs before version 2.0."
        raise GateError(path, problem, "Open it in Dynamo 2 or later and save it, then audit the saved file.")
    try:
        return msgspec.json.decode(text, type=_Graph)
    except (msgspec.DecodeError, RecursionError) as error:
        raise GateError(
            path, f"this is not a Dynamo graph ({error}).", "Name a .dyn or .dyf file."
        ) from error


class _Flow:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.steps: list[Step] = []
        self.custom_nodes: dict[str, _Graph] = {}
        for beside in sorted(path.parent.glob("*.dyf")):
            try:
                graph = _read_graph(beside)
            except GateError:
                continue  # if the graph uses it, the audit lists it as unopened
            self.custom_nodes[graph.uuid] = graph

    def add(self, graph: _Graph, prefix: str, within: tuple[str, ...]) -> tuple[list[Step], list[Step]]:
        """Returns the steps of its input nodes and of its output nodes."""
        views = {view.id: view for view in graph.view.node_views}
        makers: dict[str, Step] = {}
        takers: dict[str, list[Step]] = {}
        ends: dict[str, list[Step]] = {"InputNode": [], "OutputNode": []}
        for node in graph.nodes:
            view = views.get(node.id, _NodeView(id=node.id))
            first = len(self.steps)
            inputs, outputs = self._add_node(node, prefix + (view.name or node.node_type), within)
            takers.update(zip((port.id for port in node.inputs), inputs, strict=False))
            makers.update(zip((port.id for port in node.outputs), outputs, strict=False))
            if view.excluded:
                for step in self.steps[first:]:
                    step.frozen = True
            if node.node_type in ends:
                ends[node.node_type].append(self.steps[-1])
        for connector in graph.connectors:
            for step in takers.get(connector.end, ()):
                if connector.start in makers:
                    step.fed_by.append(makers[connector.start])
        return ends["InputNode"], ends["OutputNode"]

    def _add_node(
        self, node: _Node, name: str, within: tuple[str, ...]
    ) -> tuple[list[list[Step]], list[Step]]:
        """Returns the steps that each input feeds, and the step behind each output."""
        if (inner := self.custom_nodes.get(node.function_signature)) and inner.uuid not in within:
            inputs, outputs = self.add(inner, f"{name} > ", (*within, inner.uuid))
            return [[step] for step in inputs], outputs
        if node.node_type == "PythonScriptNode":
            step, code = self._script(node, name, node.code, "python"), code_only(node.code, "python")
            return [[step] * python_reads(code, port) for port in range(len(node.inputs))], [step]
        if node.node_type == "CodeBlockNode":
            return self._code_block(node, name)
        is_custom, own_name = "CustomNodes.Function" in node.concrete_type, name.rpartition(" > ")[2]
        kind = own_name if is_custom else node.function_signature or node.concrete_type
        step = self._step(node, name, kind)
        step.unopened = is_custom and not step.reads_workbook and not own_name.startswith("Sectiongate.")
        if isinstance(value := node.input_value, str):
            step.workbook_names = _workbook_names(value)
        elif isinstance(value, int | float) and not isinstance(value, bool):
            step.numbers = [(0, abs(value))]
        # BuildFrame's case only labels the frame, and would seem to carry the workbook on to the loft.
        labels = {"case"} if own_name == "Sectiongate.BuildFrame" else set()
        return [[step] * (port.name not in labels) for port in node.inputs], [step] * len(node.outputs)

    def _code_block(self, node: _Node, name: str) -> tuple[list[list[Step]], list[Step]]:
        lines = statements(node.code, len(node.outputs))
        if not lines:
            step = self._script(node, name, node.code, "designscript")
            return [[step]] * len(node.inputs), [step] * len(node.outputs)
        steps = [self._script(node, name, line.text, "designscript", line.lines_before) for line in lines]
        setters = {line.sets: step for line, step in zip(lines, steps, strict=True)}
        for line, step in zip(lines, steps, strict=True):
            step.fed_by = [setters[used] for used in line.uses & setters.keys()]
        fed = [
            [step for line, step in zip(lines, steps, strict=True) if port.name in line.uses]
            for port in node.inputs
        ]
        return fed, steps

    def _script(self, node: _Node, name: str, script: str, language: Language, lines_before: int = 0) -> Step:
        code = code_only(script, language)
        step = self._step(node, name, code)
        step.numbers = [(lines_before + line, number) for line, number in numbers_by_line(code)]
        step.workbook_names = [
            found for text in texts_in(script, language) for found in _workbook_names(text)
        ]
        return step

    def _step(self, node: _Node, name: str, kind: str) -> Step:
        if len(self.steps) >= MAX_STEPS:
            problem = f"with its custom nodes opened, this is over the limit of {MAX_STEPS:,} nodes."
            raise GateError(self.path, problem, "Audit its .dyf files one at a time.")
        self.steps.append(
            Step(name, node.id, bool(_READS_WORKBOOK.search(kind)), bool(_MAKES_GEOMETRY.search(kind)))
        )
        return self.steps[-1]


def _workbook_names(text: str) -> list[str]:
    path = PureWindowsPath(text.strip().strip("\"'"))
    return [path.name] if path.suffix.lower() in SUFFIXES else []
