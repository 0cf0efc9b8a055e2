"""The files of the Dynamo package, generated from the code and the port list in dynamo_nodes/."""

import json
import tomllib
from pathlib import Path

import msgspec

from sectiongate.files import bundled, read_text
from sectiongate.hosts.bridge_copy import bridge_files
from sectiongate.hosts.graph_examples import example_files
from sectiongate.hosts.graph_writer import OLDEST_DYNAMO, PACKAGE, Engine, Graph, Signature
from sectiongate.hosts.installation import folder_files
from sectiongate.version import __version__

# The path is appended: before each node, Dynamo cuts sys.path back to its first three entries.
_CALL = """import sys
sys.path.append({library!a})
from sectiongate_dynamo.{module} import {function}
OUT = {function}(*IN)
"""


def node_signatures() -> dict[str, Signature]:
    """By "module.function". An input with no terms of its own is the shared port of that name."""
    listing = tomllib.loads(read_text(bundled("dynamo_nodes") / "nodes.toml"))
    for node in listing["nodes"].values():
        node["name"] = f"{PACKAGE.title()}.{node['name']}"
        node["inputs"] = {name: terms or listing["ports"][name] for name, terms in node["inputs"].items()}
        node["outputs"]["message"] = "What happened, in words."
    return msgspec.convert(listing["nodes"], dict[str, Signature])


def package_files(folder: Path, engine: Engine) -> dict[str, bytes]:
    """The package that will work from `folder`, by path within it."""
    signatures = node_signatures()
    files = bridge_files() | folder_files(
        bundled("dynamo_nodes") / "sectiongate_dynamo", "sectiongate_dynamo"
    )
    files |= example_files({node.name.partition(".")[2]: node for node in signatures.values()}, engine)
    return {
        **{f"extra/{name}": content for name, content in files.items()},
        **{
            f"dyf/{node.name}.dyf": _custom_node(call, node, folder, engine)
            for call, node in signatures.items()
        },
        "pkg.json": _manifest(signatures),
    }


def _custom_node(call: str, node: Signature, folder: Path, engine: Engine) -> bytes:
    module, function = call.split(".")
    graph = Graph(node.name, node.description, engine)
    inputs = [graph.input(name, port) for name, port in node.inputs.items()]
    code = _CALL.format(library=str(folder / "extra"), module=module, function=function)
    answer = graph.python(function, code, *inputs)
    values = graph.code(*(f'answer["{name}"]' for name in node.outputs), answer=answer)
    for (name, description), value in zip(node.outputs.items(), values, strict=True):
        graph.output(name, description, value)
    return graph.encode(category=f"{PACKAGE.title()}.Actions")


def _manifest(signatures: dict[str, Signature]) -> bytes:
    manifest = {
        "license": "MIT",
        "file_hash": None,
        "name": PACKAGE,
        "version": __version__,
        "description": "Proves that generated sections follow their workbook and drawings.",
        "group": "",
        "keywords": ["check", "section", "tunnel", "bridge", "excel", "loft"],
        "dependencies": [],
        "host_dependencies": [],
        "contents": ", ".join(node.name for node in signatures.values()),
        "engine_version": OLDEST_DYNAMO,
        "engine": "dynamo",
        "engine_metadata": "",
        "site_url": "",
        "repository_url": "",
        "contains_binaries": False,
        "node_libraries": [],
        "copyright_holder": "",
        "copyright_year": "",
    }
    return json.dumps(manifest, indent=2).encode()
