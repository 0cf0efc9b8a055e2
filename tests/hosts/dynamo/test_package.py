"""The installed files, against the structure of files that Dynamo itself saved."""

import ast
import json
import sys

import pytest

from sectiongate.hosts.dynamo_package import node_signatures
from sectiongate.hosts.installation import MANIFEST, place, remove
from tests.support import ROOT, run


def read(path):
    return json.loads(path.read_text(encoding="utf-8-sig"))


def shapes(graph):
    """Each kind of object in a file, with its fields and their types."""

    def fields(item):
        return {(key, type(value).__name__) for key, value in item.items()}

    yield graph["IsCustomNode"], fields(graph)
    yield "view", fields(graph["View"])
    yield "settings", fields(graph["View"]["Dynamo"])
    yield "camera", fields(graph["View"]["Camera"])
    yield from (("node view", fields(view)) for view in graph["View"]["NodeViews"])
    yield from (("connector", fields(connector)) for connector in graph["Connectors"])
    yield from (("player input", fields(item)) for item in graph["Inputs"])
    yield from (("player output", fields(item)) for item in graph["Outputs"])
    yield from (("package", fields(item)) for item in graph.get("NodeLibraryDependencies", ()))
    for node in graph["Nodes"]:
        yield (node["ConcreteType"], node["NodeType"]), fields(node)
        yield from (("port", fields(port)) for port in node["Inputs"] + node["Outputs"])


@pytest.fixture(scope="module")
def graphs(package):
    return [read(path) for path in package.rglob("*.dy[nf]")]


def test_generated_files_have_the_fields_of_real_ones(graphs, package, corpus):
    real = {}
    for path in (corpus / "dynamo").glob("*.dy[nf]"):
        if path.name != "Core.String.Create.dyn":
            for kind, fields in shapes(read(path)):
                real.setdefault(kind, []).append(fields)
    for kind, fields in (shape for graph in graphs for shape in shapes(graph)):
        if "DSModelElementsSelection" in str(kind):  # the real file selects a face, and has no description
            fields.remove(("Description", "str"))
            kind = "Dynamo.Nodes.DSFaceSelection, DSRevitNodesUI", "ExtensionNode"
        fields.discard(("EngineName", "str"))  # Dynamo 2.16 adds it; the real Python nodes are from 3.x
        assert set.intersection(*real[kind]) <= fields <= set.union(*real[kind]), kind
    assert read(package / "pkg.json").keys() == read(corpus / "dynamo" / "pkg.json").keys()


def test_every_wire_and_call_leads_somewhere(graphs):
    definitions = {graph["Uuid"]: graph for graph in graphs}
    assert len(definitions) == len(graphs)
    for graph in graphs:
        outputs = [port["Id"] for node in graph["Nodes"] for port in node["Outputs"]]
        needed = [p["Id"] for node in graph["Nodes"] for p in node["Inputs"] if not p["UsingDefaultValue"]]
        assert len(set(outputs)) == len(outputs)
        assert {wire["Start"] for wire in graph["Connectors"]} <= set(outputs)
        assert sorted(wire["End"] for wire in graph["Connectors"]) == sorted(needed)
        for node in graph["Nodes"]:
            if "FunctionType" in node:
                assert node["FunctionSignature"] in graph["Dependencies"]
                inner = definitions[node["FunctionSignature"]]["Nodes"]
                parameters = [item["Parameter"] for item in inner if "Parameter" in item]
                for port, parameter in zip(node["Inputs"], parameters, strict=True):
                    assert port["Name"] == parameter["Name"]
                    assert parameter["DefaultValue"] or not port["UsingDefaultValue"]


def test_saved_graphs_will_find_the_nodes_after_an_upgrade(package):
    assert read(package / "dyf" / "Sectiongate.Check.dyf")["Uuid"] == "7dc9c0b0-d262-5c53-870e-6e55a9fb48a2"


def test_ports_are_described_in_words_that_dynamo_can_parse():
    for node in node_signatures().values():
        for description in [*(port.description for port in node.inputs.values()), *node.outputs.values()]:
            assert description.endswith(".")
            assert not set(description) & set("=\n")


def test_node_code_needs_only_the_standard_library_and_the_host():
    allowed = {
        *sys.stdlib_module_names,
        "clr",
        "System",
        "Autodesk",
        "Dynamo",
        "sectiongate_bridge",
        "sectiongate_dynamo",
    }
    for path in (ROOT / "dynamo_nodes").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes(), feature_version=(3, 9))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert getattr(node, "module", node.names[0].name).split(".")[0] in allowed, path


def engines(folder):
    return {
        node["Engine"]
        for path in folder.rglob("*.dy[nf]")
        for node in read(path)["Nodes"]
        if "Engine" in node
    }


def test_each_dynamo_gets_its_engine_and_is_left_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setenv("APPDATA", str(tmp_path))
    expected = {
        "Dynamo Revit/2.6": set(),
        "Dynamo Revit/2.13": set(),
        "Dynamo Revit/2.16": {"CPython3"},
        "Dynamo Revit/3.6": {"CPython3"},
        "Dynamo Revit/27.0": {"PythonNet3"},
        "Dynamo Revit/backup": set(),
        "Dynamo Core/4.0": {"PythonNet3"},
    }
    for name in expected:
        (tmp_path / "Dynamo" / name / "packages" / "Other").mkdir(parents=True)
    before = sorted(tmp_path.rglob("*"))
    assert run("install", "dynamo").output.count("Installed in") == 4
    assert {name: engines(tmp_path / "Dynamo" / name) for name in expected} == expected
    assert run("install", "dynamo", "--uninstall").output.count("Removed") == 4
    assert sorted(tmp_path.rglob("*")) == before
    assert "not installed" in run("install", "dynamo", "--uninstall").output


def test_with_no_dynamo_the_remedy_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("APPDATA", str(tmp_path))
    said = run("install", "dynamo")
    assert (said.exit_code, "--to" in said.output) == (2, True)
    assert run("install", "dynamo", "--to", tmp_path, "--engine", "pythonnet3").exit_code == 0
    assert engines(tmp_path) == {"PythonNet3"}
    assert run("install", "dynamo", "--to", tmp_path / "sectiongate" / "pkg.json").exit_code == 2


def test_the_revit_add_in_installs_by_the_same_command(tmp_path):
    assert run("install", "revit", "--to", tmp_path).exit_code == 0
    assert (tmp_path / "sectiongate.extension" / MANIFEST).is_file()
    assert run("install", "revit", "--to", tmp_path, "--uninstall").exit_code == 0
    assert list(tmp_path.iterdir()) == []


def contents(folder):
    return {
        path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST
    }


def test_an_upgrade_drops_old_files_and_keeps_the_users(tmp_path):
    place(tmp_path, {"dyf/old.dyf": b"1", "extra/code.py": b"1", "extra/example.dyn": b"1"})
    (tmp_path / "extra" / "example.dyn").write_bytes(b"edited")
    (tmp_path / "extra" / "mine.dyn").write_bytes(b"mine")
    (tmp_path / "extra" / "__pycache__").mkdir()
    (tmp_path / "extra" / "__pycache__" / "code.pyc").write_bytes(b"stale")
    place(tmp_path, {"extra/code.py": b"2", "extra/example.dyn": b"2"})
    (backup,) = tmp_path.glob("extra/example.dyn.*.bak")
    users = {"mine.dyn": b"mine", backup.name: b"edited"}
    assert contents(tmp_path) == {"code.py": b"2", "example.dyn": b"2", **users}
    assert remove(tmp_path)
    assert contents(tmp_path) == users


def test_a_folder_that_was_never_installed_is_not_touched(tmp_path):
    (tmp_path / "pkg.json").write_bytes(b"theirs")
    assert not remove(tmp_path)
    assert contents(tmp_path) == {"pkg.json": b"theirs"}
