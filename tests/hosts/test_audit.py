import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.hosts.audit import audit
from sectiongate.hosts.audit_scripts import code_only, numbers_by_line, python_reads
from sectiongate.hosts.graph_writer import Graph, Input, Signature
from sectiongate.hosts.install_dynamo import install
from tests.hosts.dynamo.player import add, new_graph, save
from tests.support import run, write_book

EXCEL = "DSOffice.Data.OpenXMLImportExcel@string,string,int,int,bool"
CIRCLE = (
    "Autodesk.DesignScript.Geometry.Circle.ByCenterPointRadius@Autodesk.DesignScript.Geometry.Point,double"
)


@pytest.fixture
def book(tmp_path):
    cells = {"A1": "Radius", "B1": 4500, "B2": 0.35, "B3": 2, "B4": 1000, "B5": "620 mm", "B6": 0, "B7": True}
    return write_book(tmp_path / "tunnel.xlsx", {"S": cells})


def excel(graph, name="tunnel.xlsx"):
    return graph.function(EXCEL, filePath=graph.ask_file("Book", f"..\\data\\{name}"))


def audited(graph, book):
    return audit(save(graph, book.parent), [book])


def rewrite(path, change):
    content = json.loads(path.read_text(encoding="utf-8"))
    change(content)
    path.write_text(json.dumps(content), encoding="utf-8")


def test_a_wired_graph_has_no_leads_against_it(book):
    graph = new_graph()
    graph.function(CIRCLE, radius=graph.code("rows[2][1] * 1000 / 2", rows=excel(graph))[0])
    found = audited(graph, book)
    assert (found.workbook_reaches_geometry, found.literals) == ("yes", ())
    assert found.readers[0].files == ("tunnel.xlsx",)


def test_an_excel_node_that_only_feeds_a_watch(book):
    graph = new_graph()
    graph.watch("Data", excel(graph))
    graph.function(CIRCLE, radius=graph.code("4.5")[0])
    found = audited(graph, book)
    assert found.workbook_reaches_geometry == "no"
    assert [(c.value, c.cells, c.scale, c.reaches_geometry) for c in found.literals] == [
        (4.5, ("S!B1",), "the cell divided by 1000", "yes")
    ]


@pytest.mark.parametrize(("output", "reach"), [(0, "yes"), (1, "no"), (2, "yes")])
def test_each_statement_of_a_code_block_is_followed_apart(book, output, reach):
    graph = new_graph()
    outputs = graph.code("a = rows[0][1]", 'b = 4500 /* ";" */', "c = a + b", rows=excel(graph))
    graph.function(CIRCLE, radius=outputs[output])
    found = audited(graph, book)
    assert found.workbook_reaches_geometry == reach
    assert [(c.line, c.reaches_geometry) for c in found.literals] == [(2, "yes" if output else "no")]


@pytest.mark.parametrize(
    ("code", "reads"),
    [
        ("r = IN[1]\nOUT = f(r)", True),
        ("r = IN[1]\nOUT = f(4500)", False),
        ("OUT = f(IN[0], IN[10])  # IN[1]", False),
        ("dataEnteringNode = IN\nOUT = 3", False),
        ("dataEnteringNode = IN\nOUT = dataEnteringNode[1]", True),
        ("a, b = IN\nOUT = b", True),
        ("OUT = IN[-1]", True),
        ("r = IN[1]\nif x: pass\nelse: OUT = r", True),
        ("print 'old'\nOUT = IN[ 1 ]", True),
    ],
)
def test_whether_a_script_reads_an_input(code, reads):
    assert python_reads(code_only(code, "python"), 1) is reads


def test_a_python_node_that_ignores_the_workbook(book):
    graph = new_graph()
    graph.python("Ring", "rows = IN[0]\nOUT = Circle.ByCenterPointRadius(centre, 620)", excel(graph))
    found = audited(graph, book)
    assert found.workbook_reaches_geometry == "no"
    assert [(c.node, c.line, c.cells) for c in found.literals] == [("Ring", 2, ("S!B5",))]


@pytest.mark.parametrize(
    ("language", "code", "numbers"),
    [
        ("designscript", "0..4500..#10;", [0, 4500, 10]),
        ("designscript", 'r1[3] + "70" - .5; // 80', [0.5]),
        ("designscript", "[350, 2][i] / 1000 + 1;", [350, 2]),
        ("designscript", "w = 1000;", [1000]),
        ("python", "'''\n90\n'''\nx = [4.5e3]  # 7", [4500]),
        ("python", "return [350]", [350]),
        ("python", "a[1:3] * 2 + -620.", [620]),
    ],
)
def test_the_numbers_of_a_script(language, code, numbers):
    assert [number for _, number in numbers_by_line(code_only(code, language))] == numbers


@given(st.text("\"'\\/*#\n 1.e[];=a"), st.sampled_from(["python", "designscript"]))
def test_blanking_keeps_every_position(script, language):
    code = code_only(script, language)
    assert all(after in (before, " ") for before, after in zip(script, code, strict=True))
    assert all(line <= script.count("\n") + 1 for line, _ in numbers_by_line(code))


def test_the_case_that_labels_a_frame_does_not_count_as_wiring(book):
    graph = new_graph()
    ring = graph.function(CIRCLE, radius=graph.code("4.5")[0])
    frame = add(graph, "BuildFrame", geometry=ring, case=add(graph, "PlanCases")["cases"])["frame"]
    gate = add(graph, "Gate", result=add(graph, "Check", frames=frame)["result"])
    graph.function("Autodesk.DesignScript.Geometry.Solid.ByLoft@Curve[]", crossSections=gate["geometry"])
    assert audited(graph, book).workbook_reaches_geometry == "no"


def test_a_frozen_excel_node_reaches_nothing(book):
    graph = new_graph()
    graph.function(CIRCLE, radius=excel(graph))
    path = save(graph, book.parent)
    rewrite(path, lambda content: content["View"]["NodeViews"][1].update(Excluded=True))
    assert audit(path, [book]).workbook_reaches_geometry == "no"


def test_another_workbook_is_a_lead(book):
    graph = new_graph()
    graph.function(CIRCLE, radius=excel(graph, "tunnel (old).xlsx"))
    assert "reads tunnel (old).xlsx, not the workbook" in audited(graph, book).leads[-1]


def test_a_custom_node_is_opened_when_it_lies_beside_the_graph(book):
    port = Input(type="var", description="")
    ring = Signature(name="Ring", description="", inputs={"radius": port}, outputs={"ring": ""})
    graph = new_graph()
    for _ in range(2):
        graph.call(ring, radius=excel(graph))
    found = audited(graph, book)
    assert (found.workbook_reaches_geometry, found.unopened) == ("perhaps", ("Ring",))

    inner = Graph("Ring", "", "CPython3")
    inner.call(ring, radius=inner.input("radius", port))  # it even calls itself
    inner.output("ring", "", inner.function(CIRCLE, radius=inner.code("4500")[0]))
    (book.parent / "Ring.dyf").write_bytes(inner.encode("Tests"))
    assert [copy.node for copy in audited(graph, book).literals] == ["Ring > Code Block"]


def test_the_example_graphs_are_wired(tmp_path):
    (package,) = install(tmp_path)
    examples = package / "extra" / "examples"
    for graph in examples.glob("[123]*.dyn"):
        assert audit(graph, [examples / "tunnel.xlsx"]).workbook_reaches_geometry == "yes"


def test_real_graphs(corpus, tmp_path):
    book = write_book(tmp_path / "ascending.xlsx", {"S": {"C3": 1139274}})
    said = run("audit", corpus / "dynamo" / "run.dyn", "--against", book)
    assert said.exit_code == 0
    assert "No node reads a workbook" in said.output
    assert '1139274 in "Number": S!C3' in said.output
    said = run("audit", corpus / "dynamo" / "SingleColumnAscending_OpenXml.dyn", "--against", book, "--json")
    assert [(r["files"], r["reachesGeometry"]) for r in json.loads(said.output)["readers"]] == [
        (["ascending.xlsx"], "no")
    ]
    said = run("audit", corpus / "dynamo" / "Core.String.Create.dyn", "--against", book)
    assert said.exit_code == 2
    assert "Open it in Dynamo 2 or later" in said.output


@pytest.mark.parametrize("content", [b"", b"{}", b"[1]", b'{"Nodes": [', b"\xff\xfe{", b"[" * 100_000])
def test_what_is_not_a_graph_is_refused(tmp_path, book, content):
    (tmp_path / "a.dyn").write_bytes(content)
    said = run("audit", tmp_path / "a.dyn", "--against", book)
    assert said.exit_code == 2
    assert "a.dyn" in said.output
