"""Builds Dynamo's .dyn and .dyf files, field for field as Dynamo 2.16 saves them."""

import json
import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from sectiongate.immutable import Immutable
from sectiongate.version import __version__

Engine = Literal["CPython3", "PythonNet3"]

PACKAGE = "sectiongate"
OLDEST_DYNAMO = "2.16.0.0"
# Users' graphs refer to a custom node by an id made from this and the node's name. Neither may change.
_ID_SPACE = uuid.UUID("6f0d1c52-93b7-4c0e-8a55-2f4e7d9b1a36")


class Input(Immutable, forbid_unknown_fields=True):
    type: str  # as DesignScript writes it: "string", "string[]", or "var[]..[]" for any depth
    description: str
    default: str | None = None  # DesignScript source


class Signature(Immutable, forbid_unknown_fields=True):
    """What a custom node looks like from outside."""

    name: str
    description: str
    inputs: dict[str, Input] = {}
    outputs: dict[str, str]  # descriptions


class Wire(NamedTuple):
    """An output port, which any number of inputs can take."""

    port_id: str
    column: int


def _id(*names: object) -> uuid.UUID:
    return uuid.uuid5(_ID_SPACE, "/".join(map(str, names)))


class Graph:
    """Each method adds a node, to the right of those that feed it, and returns its outputs."""

    def __init__(self, name: str, description: str, engine: Engine) -> None:
        self.name, self.description, self.engine = name, description, engine
        self._nodes: list[dict[str, Any]] = []
        self._views: list[dict[str, Any]] = []
        self._connectors: list[dict[str, str]] = []
        self._player_inputs: list[dict[str, str]] = []
        self._player_outputs: list[dict[str, str]] = []
        self._package_nodes: list[str] = []
        self._column_heights: Counter[int] = Counter()

    def _add(
        self,
        name: str,
        concrete_type: str,
        node_type: str,
        inputs: Mapping[str, Wire | None],
        outputs: Sequence[str],
        **fields: object,
    ) -> list[Wire]:
        node_id = _id(self.name, len(self._nodes)).hex
        column = max((wire.column + 1 for wire in inputs.values() if wire), default=0)
        in_ports = [_port(_id(node_id, "in", port).hex, port, not wire) for port, wire in inputs.items()]
        out_ports = [_port(_id(node_id, "out", number).hex, port) for number, port in enumerate(outputs)]
        self._connectors += [
            {"Start": wire.port_id, "End": port["Id"], "Id": _id(port["Id"]).hex, "IsHidden": "False"}
            for wire, port in zip(inputs.values(), in_ports, strict=True)
            if wire
        ]
        common = {"Id": node_id, "Inputs": in_ports, "Outputs": out_ports, "Replication": "Disabled"}
        self._nodes.append(
            {"ConcreteType": concrete_type, "NodeType": node_type, **common, "Description": name, **fields}
        )
        flags = {"IsSetAsInput": False, "IsSetAsOutput": False, "Excluded": False, "ShowGeometry": True}
        position = {"X": 420.0 * column, "Y": float(self._column_heights[column])}
        self._views.append({"Id": node_id, "Name": name, **flags, **position})
        self._column_heights[column] += 170 + 35 * max(len(inputs), len(outputs))
        return [Wire(port["Id"], column) for port in out_ports]

    def _offer_input(self, kind: str, value: str, newer_kind: str = "") -> None:
        view = self._views[-1]
        view["IsSetAsInput"] = True
        named = {"Id": view["Id"], "Name": view["Name"], "Description": view["Name"]}
        self._player_inputs.append({**named, "Type": kind, "Type2": newer_kind or kind, "Value": value})

    def ask(self, name: str, value: str | bool) -> Wire:
        """A text or a switch that Dynamo Player offers."""
        model, kind = ("BoolSelector", "Boolean") if isinstance(value, bool) else ("StringInput", "String")
        concrete_type = f"CoreNodeModels.Input.{model}, CoreNodeModels"
        (wire,) = self._add(name, concrete_type, f"{kind}InputNode", {}, [""], InputValue=value)
        self._offer_input(kind.lower(), json.dumps(value) if isinstance(value, bool) else value)
        return wire

    def ask_file(self, name: str, path: str) -> Wire:
        concrete_type = "CoreNodeModels.Input.Filename, CoreNodeModels"
        (wire,) = self._add(name, concrete_type, "ExtensionNode", {}, [""], InputValue=path, HintPath=path)
        self._offer_input("string", path)
        return wire

    def ask_elements(self, name: str) -> Wire:
        concrete_type = "Dynamo.Nodes.DSModelElementsSelection, DSRevitNodesUI"
        (wire,) = self._add(name, concrete_type, "ExtensionNode", {}, ["Elements"], InstanceId=[])
        self._offer_input("selection", "", "hostSelection")
        return wire

    def watch(self, name: str, value: Wire) -> None:
        """A result that Dynamo Player shows."""
        self._add(name, "CoreNodeModels.Watch, CoreNodeModels", "ExtensionNode", {"": value}, [""])
        view = self._views[-1]
        view["IsSetAsOutput"] = True
        self._player_outputs.append(
            {"Id": view["Id"], "Name": name, "Type": "unknown", "InitialValue": "", "Description": name}
        )

    def code(self, *statements: str, **variables: Wire) -> list[Wire]:
        """A code block with one output for each statement. Give `variables` in the order of first use."""
        concrete_type = "Dynamo.Graph.Nodes.CodeBlockNodeModel, DynamoCore"
        text = "\n".join(f"{statement};" for statement in statements)
        return self._add(
            "Code Block", concrete_type, "CodeBlockNode", variables, [""] * len(statements), Code=text
        )

    def python(self, name: str, code: str, *inputs: Wire) -> Wire:
        concrete_type = "PythonNodeModels.PythonNode, PythonNodeModels"
        ports = {f"IN[{number}]": wire for number, wire in enumerate(inputs)}
        fields = {"Code": code, "Engine": self.engine, "EngineName": self.engine, "VariableInputPorts": True}
        return self._add(name, concrete_type, "PythonScriptNode", ports, ["OUT"], **fields)[0]

    def function(self, signature: str, **inputs: Wire | None) -> Wire:
        """One of Dynamo's own nodes. An input of None takes its default."""
        *_, owner, name = signature.partition("@")[0].split(".")
        concrete_type = "Dynamo.Graph.Nodes.ZeroTouch.DSFunction, DynamoCore"
        fields = {"FunctionSignature": signature, "Replication": "Auto"}
        return self._add(f"{owner}.{name}", concrete_type, "FunctionNode", inputs, [name], **fields)[0]

    def call(self, node: Signature, **inputs: Wire) -> dict[str, Wire]:
        """A custom node. Inputs that are left out take their defaults."""
        wires = self._add(
            node.name,
            "Dynamo.Graph.Nodes.CustomNodes.Function, DynamoCore",
            "FunctionNode",
            dict.fromkeys(node.inputs) | inputs,
            list(node.outputs),
            FunctionSignature=str(_id(node.name)),
            FunctionType="Graph",
            Replication="Auto",
            Description=node.description,
        )
        if node.name.startswith(f"{PACKAGE.title()}."):
            self._package_nodes.append(self._nodes[-1]["Id"])
        return dict(zip(node.outputs, wires, strict=True))

    def input(self, name: str, port: Input) -> Wire:
        parameter = {
            "Name": name,
            "TypeName": port.type.partition("[")[0],
            "TypeRank": -1 if ".." in port.type else port.type.count("[]"),
            "DefaultValue": port.default,
            "Description": port.description,
        }
        concrete_type = "Dynamo.Graph.Nodes.CustomNodes.Symbol, DynamoCore"
        return self._add("Input", concrete_type, "InputNode", {}, [""], Parameter=parameter)[0]

    def output(self, name: str, description: str, value: Wire) -> None:
        concrete_type = "Dynamo.Graph.Nodes.CustomNodes.Output, DynamoCore"
        fields = {"Symbol": f"// {description}\n{name}", "ElementResolver": None}
        self._add("Output", concrete_type, "OutputNode", {"": value}, [], **fields)

    def encode(self, category: str = "") -> bytes:
        """A .dyn file, or a .dyf file when given its `category` in the library."""
        called = (node["FunctionSignature"] for node in self._nodes if "FunctionType" in node)
        package = {"Name": PACKAGE, "Version": __version__, "ReferenceType": "Package"}
        camera = {"EyeX": -17.0, "EyeY": 24.0, "EyeZ": 50.0, "LookX": 12.0, "LookY": -13.0, "LookZ": -58.0}
        content = {
            "Uuid": str(_id(self.name)),
            "IsCustomNode": bool(category),
            **({"Category": category} if category else {}),
            "Description": self.description,
            "Name": self.name,
            "ElementResolver": {"ResolutionMap": {}},
            "Inputs": self._player_inputs,
            "Outputs": self._player_outputs,
            "Nodes": self._nodes,
            "Connectors": self._connectors,
            "Dependencies": list(dict.fromkeys(called)),
            "NodeLibraryDependencies": [package | {"Nodes": self._package_nodes}]
            if self._package_nodes
            else [],
            "Bindings": [],
            "View": {
                "Dynamo": {
                    "ScaleFactor": 1.0,
                    "HasRunWithoutCrash": True,
                    "IsVisibleInDynamoLibrary": True,
                    "Version": OLDEST_DYNAMO,
                    "RunType": "Manual",
                    "RunPeriod": "1000",
                },
                "Camera": {"Name": "Background Preview", **camera, "UpX": 0.0, "UpY": 1.0, "UpZ": 0.0},
                "NodeViews": self._views,
                "Annotations": [],
                "X": 40.0,
                "Y": 40.0,
                "Zoom": 0.5,
            },
        }
        return json.dumps(content, indent=2).encode()


def _port(port_id: str, name: str, uses_default: bool = False) -> dict[str, Any]:
    levels = {"Level": 2, "UseLevels": False, "KeepListStructure": False}
    return {"Id": port_id, "Name": name, "Description": name, "UsingDefaultValue": uses_default, **levels}
