// A stand-in for Dynamo Player. Each line of standard input names a graph to run and values for its inputs;
// each line of output has the Watch nodes' values. It knows only the nodes that the package's graphs use.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using System.Xml.Linq;
using Autodesk.DesignScript.Geometry;

record Session(string CurrentWorkspacePath) : Dynamo.Session.IExecutionSession;

class Graph
{
    public record Node(JsonNode Json, string Type, string Name, string[] Inputs, string[] Outputs);

    public readonly string Uuid, Name, Folder;
    public readonly Node[] Nodes;
    public readonly Dictionary<string, string> Feeds;
    public readonly Dictionary<string, Node> Owners;

    public Graph(string path)
    {
        var json = JsonNode.Parse(File.ReadAllText(path));
        (Uuid, Name, Folder) = ((string)json["Uuid"], (string)json["Name"], Path.GetDirectoryName(path));
        var names = json["View"]["NodeViews"].AsArray()
            .ToDictionary(view => (string)view["Id"], view => (string)view["Name"]);
        string[] Ids(JsonNode ports) => ports.AsArray().Select(port => (string)port["Id"]).ToArray();
        Nodes = json["Nodes"].AsArray().Select(node => new Node(
            node, ((string)node["ConcreteType"]).Split(',')[0].Split('.')[^1], names[(string)node["Id"]],
            Ids(node["Inputs"]), Ids(node["Outputs"]))).ToArray();
        Feeds = json["Connectors"].AsArray()
            .ToDictionary(wire => (string)wire["End"], wire => (string)wire["Start"]);
        Owners = Nodes.SelectMany(node => node.Outputs, (node, port) => (port, node)).ToDictionary();
    }

    public Node[] OfType(string type) => Nodes.Where(node => node.Type == type).ToArray();
}

class GraphRunner(JsonNode request, string packageFolder)
{
    readonly Plane defaultPlane = Plane.XY();
    readonly Dictionary<string, Graph> customNodes = new();
    readonly List<string> warnings = new();
    readonly Dictionary<string, double> seconds = new();
    readonly Dictionary<string, int> undisposed = new();

    static void Main()
    {
        PythonNodes.Start();
        while (Console.ReadLine() is string line)
        {
            var request = JsonNode.Parse(line);
            Console.WriteLine(JsonSerializer.Serialize(new GraphRunner(request, (string)request["package"]).Play()));
        }
        // pythonnet's own shutdown needs a serializer that .NET 8 forbids.
        Process.GetCurrentProcess().Kill();
    }

    object Play()
    {
        var path = (string)request["graph"];
        var graph = new Graph(path);
        foreach (var folder in new[] { Path.Combine(packageFolder, "dyf"), graph.Folder })
            foreach (var node in Directory.GetFiles(folder, "*.dyf").Select(file => new Graph(file)))
                customNodes[node.Uuid] = node;
        Dynamo.Events.ExecutionEvents.ActiveSession = new Session((bool)request["saved"] ? path : "");
        var values = Evaluate(graph, new());
        var watches = graph.OfType("Watch").ToDictionary(node => node.Name, node => Shown(values[node][0]));
        Collect(values.Values, []);
        return new { watches, warnings, seconds, undisposed };
    }

    // Dynamo disposes of the geometry that it has seen and can no longer reach. It does not look in dictionaries.
    void Collect(IEnumerable<object> seen, IEnumerable<object> reachable)
    {
        IEnumerable<DesignScriptEntity> Within(object value) => value is IEnumerable<object> items
            ? items.SelectMany(Within) : value is DesignScriptEntity entity ? [entity] : [];
        foreach (var entity in Within(seen).Except(Within(reachable)).Except([defaultPlane]))
            DesignScriptEntity.Collect(entity);
    }

    static object Shown(object value) => value switch
    {
        List<object> items => items.Select(Shown).ToList(),
        Dictionary<string, object> entries => entries.ToDictionary(entry => entry.Key, entry => Shown(entry.Value)),
        DesignScriptEntity geometry => geometry.ToString(),
        _ => value,
    };

    Dictionary<Graph.Node, object[]> Evaluate(Graph graph, Dictionary<Graph.Node, object[]> values)
    {
        object[] Outputs(Graph.Node node)
        {
            if (values.TryGetValue(node, out var known)) return known;
            var inputs = node.Inputs.Select(port => graph.Feeds.TryGetValue(port, out var start)
                ? Outputs(graph.Owners[start])[Array.IndexOf(graph.Owners[start].Outputs, start)]
                : Type.Missing).ToList();
            var (began, alive) = (Stopwatch.GetTimestamp(), DesignScriptEntity.Undisposed);
            try
            {
                values[node] = Run(graph, node, inputs);
            }
            catch (Exception error)
            {
                warnings.Add($"{graph.Name}, {node.Name}: {error.Message}\n{error.StackTrace}");
                values[node] = new object[Math.Max(1, node.Outputs.Length)];
            }
            seconds[node.Name] = seconds.GetValueOrDefault(node.Name) + Stopwatch.GetElapsedTime(began).TotalSeconds;
            undisposed[node.Name] = undisposed.GetValueOrDefault(node.Name) + DesignScriptEntity.Undisposed - alive;
            return values[node];
        }
        foreach (var node in graph.Nodes) Outputs(node);
        return values;
    }

    object[] Run(Graph graph, Graph.Node node, List<object> inputs)
    {
        var given = request["inputs"][node.Name] ?? node.Json["InputValue"];
        switch (node.Type)
        {
            case "Watch" or "Output": return [inputs[0]];
            case "BoolSelector": return [(bool)given];
            case "StringInput": return [(string)given];
            case "Filename": return [Path.GetFullPath(((string)given).Replace('\\', '/'), graph.Folder)];
            // A selection is given as Python that makes the selected curves.
            case "DSModelElementsSelection": return [given == null ? null : PythonNodes.Run((string)given, new())];
            case "PythonNode": return [PythonNodes.Run((string)node.Json["Code"], inputs)];
            case "DSFunction": return [Library((string)node.Json["FunctionSignature"], inputs)];
            case "CodeBlockNodeModel":
                var variables = node.Json["Inputs"].AsArray()
                    .Select(port => (string)port["Name"]).Zip(inputs).ToDictionary();
                return ((string)node.Json["Code"]).TrimEnd(';').Split(";\n")
                    .Select(code => Expression(code, variables)).ToArray();
            case "Function":
                var definition = customNodes[(string)node.Json["FunctionSignature"]];
                var parameters = definition.OfType("Symbol").Select(symbol => symbol.Json["Parameter"]).ToArray();
                return Replicate(definition, parameters, inputs.Select((value, i) => value == Type.Missing
                    ? Expression((string)parameters[i]["DefaultValue"], null) : value).ToArray());
            default: throw new NotSupportedException(node.Type);
        }
    }

    static int Depth(object value) =>
        value is List<object> items ? 1 + items.Select(Depth).DefaultIfEmpty().Max() : 0;

    // A custom node runs once for each item of every list that is deeper than its input's rank.
    object[] Replicate(Graph definition, JsonNode[] parameters, object[] inputs)
    {
        var outputs = definition.OfType("Output");
        var ranks = parameters.Select(parameter => (int)parameter["TypeRank"]).ToArray();
        var deep = inputs
            .Select((value, i) => ranks[i] >= 0 && Depth(value) > ranks[i] ? (List<object>)value : null).ToArray();
        if (deep.All(list => list == null))
        {
            var given = definition.OfType("Symbol").Zip(inputs, (symbol, value) => (symbol, new[] { value }));
            var values = Evaluate(definition, given.ToDictionary());
            var results = outputs.Select(output => values[output][0]).ToArray();
            Collect(values.Values, [inputs, results]);
            return results;
        }
        var runs = Enumerable.Range(0, deep.Min(list => list?.Count).Value)
            .Select(n => inputs.Select((value, i) => deep[i] == null ? value : deep[i][n]).ToArray())
            .Select(one => Replicate(definition, parameters, one)).ToList();
        return outputs.Select((_, i) => (object)runs.Select(run => run[i]).ToList()).ToArray();
    }

    // The DesignScript in use: a literal, or a variable with indices, perhaps divided by a number.
    object Expression(string code, Dictionary<string, object> variables)
    {
        if (code == "Autodesk.DesignScript.Geometry.Plane.XY()") return defaultPlane;
        var match = Regex.Match(code, @"^(?!true|false|null)([a-zA-Z]\w*)(?:\[([^\]]+)\])*(?: / (\d+))?$");
        if (!match.Success) return Literal(JsonDocument.Parse(code).RootElement);
        var value = variables[match.Groups[1].Value];
        foreach (Capture index in match.Groups[2].Captures)
            value = value is Dictionary<string, object> entries
                ? entries[index.Value.Trim('"')] : ((List<object>)value)[int.Parse(index.Value)];
        return match.Groups[3].Success ? Convert.ToDouble(value) / int.Parse(match.Groups[3].Value) : value;
    }

    static object Literal(JsonElement json) => json.ValueKind switch
    {
        JsonValueKind.Array => json.EnumerateArray().Select(Literal).ToList(),
        JsonValueKind.Number => json.TryGetInt64(out var whole) ? (object)whole : json.GetDouble(),
        JsonValueKind.String or JsonValueKind.Null => json.GetString(),
        _ => json.GetBoolean(),
    };

    static object Library(string signature, List<object> inputs) => signature.Split('@')[0] switch
    {
        "DSOffice.Data.OpenXMLImportExcel" => StoredCells((string)inputs[0], (string)inputs[1]),
        "Autodesk.DesignScript.Geometry.Solid.ByLoft" when Depth(inputs[0]) > 1 =>
            ((List<object>)inputs[0]).Select(sections => Library(signature, [sections])).ToList(),
        "Autodesk.DesignScript.Geometry.Solid.ByLoft" => Solid.ByLoft(((List<object>)inputs[0]).Cast<Curve>()),
        "DSCore.Color.ByARGB" => null,
        "Modifiers.GeometryColor.ByGeometryColor" or "Revit.Elements.Element.Curves" => inputs[0],
        _ => throw new NotSupportedException(signature),
    };

    // Like Dynamo's node, this reads stored results and never recalculates.
    static List<object> StoredCells(string path, string sheet)
    {
        using var book = ZipFile.OpenRead(path);
        IEnumerable<XElement> All(XContainer parent, string name) =>
            parent.Descendants().Where(item => item.Name.LocalName == name);
        XDocument Part(string name) => XDocument.Load(book.GetEntry(name).Open());
        var number = All(Part("xl/workbook.xml"), "sheet")
            .Select(item => (string)item.Attribute("name")).ToList().IndexOf(sheet) + 1;
        object Cell(XElement cell) =>
            (string)cell.Attribute("t") is null or "n" ? (double?)All(cell, "v").FirstOrDefault() : "text";
        return All(Part($"xl/worksheets/sheet{number}.xml"), "row")
            .Select(row => (object)All(row, "c").Select(Cell).ToList()).ToList();
    }
}
