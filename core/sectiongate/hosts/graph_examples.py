"""The example graphs of the Dynamo package, and the small tunnel that they check."""

from collections.abc import Mapping
from io import BytesIO

from sectiongate.files import bundled
from sectiongate.hosts.graph_writer import Engine, Graph, Input, Signature, Wire
from sectiongate.hosts.installation import folder_files

Nodes = Mapping[str, Signature]

_GEOMETRY = "Autodesk.DesignScript.Geometry"
_ROWS = {
    "Station (m)": (0, 10, 20),
    "Inner radius (m)": (4.5, 4.8, 5.2),
    "Wall height (m)": (2.4, 2.5, 2.7),
    "Lining (mm)": (350, 400, 450),
}
_PAIRS = """# The gate checks straight spans. One loft through all the sections would curve between them.
OUT = [list(pair) for pair in zip(IN[0], IN[0][1:])]
"""
_CASE = Input(type="var", description="One frame of one case. Taking one at a time makes the node fan out.")
_FROM_VALUES, _FROM_WORKBOOK = (
    Signature(
        name=f"Example.SectionFrom{source}",
        description=f"Builds one section of the example tunnel from a case's {source.lower()}.",
        inputs={"case": _CASE},
        outputs={"frame": "The section, for Check."},
    )
    for source in ("Values", "Workbook")
)


def example_files(nodes: Nodes, engine: Engine) -> dict[str, bytes]:
    """By path under extra/. Dynamo loads the custom nodes that lie beside a graph."""
    files = folder_files(bundled("dynamo_nodes") / "examples", "")
    script = files.pop("tunnel_section.py").decode() + "\n\nOUT = tunnel_section(*IN)\n"
    for signature in (_FROM_VALUES, _FROM_WORKBOOK):
        graph = Graph(signature.name, signature.description, engine)
        case = graph.input("case", _CASE)
        read = _values if signature is _FROM_VALUES else _workbook_values
        graph.output(
            "frame", signature.outputs["frame"], _section(graph, nodes, script, case, read(graph, case))
        )
        files[f"{graph.name}.dyf"] = graph.encode(category="Sectiongate.Examples")
    graphs = [_check_a_section(nodes, engine, script), *(make(nodes, engine) for make in _OTHER_GRAPHS)]
    files |= {f"{graph.name}.dyn": graph.encode() for graph in graphs}
    return {f"examples/{name}": content for name, content in (files | {"tunnel.xlsx": _workbook()}).items()}


def _workbook() -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for number in range(3):
        sheet = book.create_sheet(f"S{number + 1}")
        sheet.column_dimensions["A"].width = 20
        for label, values in _ROWS.items():
            sheet.append([label, values[number]])
    book.save(content := BytesIO())
    return content.getvalue()


def _values(graph: Graph, case: Wire) -> list[Wire]:
    sizes = (f'case["parameters"]["{name}"]' for name in ("radius", "wall", "lining"))
    return graph.code(*sizes, 'case["station"]', case=case)


def _workbook_values(graph: Graph, case: Wire) -> list[Wire]:
    path, sheet = graph.code('case["workbook"]', 'case["frame"]', case=case)
    rows = graph.function(
        "DSOffice.Data.OpenXMLImportExcel@string,string,int,int,bool",
        filePath=path,
        sheetName=sheet,
        startRow=None,
        startColumn=None,
        readAsString=None,
    )
    return graph.code("rows[1][1]", "rows[2][1]", "rows[3][1] / 1000", "rows[0][1]", rows=rows)


def _section(graph: Graph, nodes: Nodes, script: str, case: Wire, values: list[Wire]) -> Wire:
    made = graph.python("Tunnel section", script, *values)
    names, faces, unit, plane = graph.code(
        '["inner_face", "outer_face"]', "made[0]", '"m"', "made[1]", made=made
    )
    ports = {"partNames": names, "geometry": faces, "unit": unit, "plane": plane, "case": case}
    return graph.call(nodes["BuildFrame"], **ports)["frame"]


def _show(graph: Graph, nodes: Nodes, checked: dict[str, Wire], unit: Wire) -> None:
    """The verdict, the report, and the failing places in red."""
    graph.watch("Passed", checked["passed"])
    graph.watch("Verdict", checked["message"])
    graph.call(nodes["OpenReport"], result=checked["result"], open=graph.ask("Open the report", False))
    places = graph.call(nodes["FailingPlaces"], result=checked["result"], unit=unit)
    channels = dict(zip("rgb", graph.code("220", "30", "30"), strict=True))
    red = graph.function("DSCore.Color.ByARGB@int,int,int,int", a=None, **channels)
    for marked in (places["geometry"], places["points"]):
        colouring = f"Modifiers.GeometryColor.ByGeometryColor@{_GEOMETRY}.Geometry,DSCore.Color"
        graph.function(colouring, geometry=marked, color=red)


def _asked(graph: Graph, folder: str) -> tuple[Wire, Wire]:
    return graph.ask_file("Contract", f".\\{folder}\\gate.toml"), graph.code('"m"')[0]


def _check_a_section(nodes: Nodes, engine: Engine, script: str) -> Graph:
    graph = Graph("1 Check a section", "Builds one section and checks its dimensions.", engine)
    contract, unit = _asked(graph, "one-section")
    read = graph.call(nodes["ReadParameters"], contract=contract, unit=unit)
    graph.watch("Parameters", read["message"])
    (case,) = graph.code("cases[0]", cases=read["cases"])
    frame = _section(graph, nodes, script, case, _values(graph, case))
    _show(graph, nodes, graph.call(nodes["Check"], frames=frame, contract=contract), unit)
    return graph


def _fan_out(nodes: Nodes, engine: Engine) -> Graph:
    graph = Graph("2 Mutation by fan-out", "Reads changed copies of the workbook to test the wiring.", engine)
    contract, unit = _asked(graph, "tunnel")
    plan = graph.call(nodes["PlanCases"], contract=contract, unit=unit, throughWorkbook=graph.code("true")[0])
    frames = graph.call(_FROM_WORKBOOK, case=plan["cases"])["frame"]
    graph.watch("Plan", plan["message"])
    _show(graph, nodes, graph.call(nodes["Check"], frames=frames, contract=contract), unit)
    graph.watch("Recording", graph.call(nodes["ExportRecording"], frames=frames, contract=contract)["path"])
    return graph


def _gate_then_loft(nodes: Nodes, engine: Engine) -> Graph:
    graph = Graph("3 Gate then loft", "Lofts the tunnel once it has passed and been approved.", engine)
    contract, unit = _asked(graph, "tunnel")
    refresh = graph.ask("Switch to read the files again", False)
    plan = graph.call(nodes["PlanCases"], contract=contract, unit=unit, refresh=refresh)
    frames = graph.call(_FROM_VALUES, case=plan["cases"])["frame"]
    graph.watch("Plan", plan["message"])
    checked = graph.call(nodes["Check"], frames=frames, contract=contract)
    _show(graph, nodes, checked, unit)
    gate = graph.call(nodes["Gate"], result=checked["result"], partName=graph.code('"outer_face"')[0])
    graph.watch("Gate", gate["message"])
    spans = graph.python("Each two neighbours", _PAIRS, gate["geometry"])
    loft = graph.function(f"{_GEOMETRY}.Solid.ByLoft@{_GEOMETRY}.Curve[]", crossSections=spans)
    graph.watch("Loft", loft)
    return graph


def _check_selection(nodes: Nodes, engine: Engine) -> Graph:
    graph = Graph("4 Check before a loft", "In Revit: checks selected profiles, with no contract.", engine)
    elements = graph.ask_elements("Lines of the profiles")
    unit = graph.ask("Length unit (mm, cm, m, in or ft)", "")
    curves = graph.function("Revit.Elements.Element.Curves", element=elements)
    _show(graph, nodes, graph.call(nodes["CheckLoft"], curves=curves, unit=unit), unit)
    return graph


def _self_check(nodes: Nodes, engine: Engine) -> Graph:
    graph = Graph("0 Self-check", "Shows whether the package and the core work together.", engine)
    graph.watch("Self-check", graph.call(nodes["SelfCheck"])["message"])
    return graph


_OTHER_GRAPHS = (_fan_out, _gate_then_loft, _check_selection, _self_check)
