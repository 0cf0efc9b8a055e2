// Runs a Python node as Dynamo documents it: one interpreter, a new scope, sys.path cut back, a stdout that
// can only write, and lists and dictionaries converted on the way in and out.
using System;
using System.Collections.Generic;
using System.Linq;
using Autodesk.DesignScript.Geometry;
using Python.Runtime;

static class PythonNodes
{
    const string Setup = """
        import sys
        sys.path = sys.path[0:3]
        sys.stdout = type("Out", (), {"write": lambda self, text: None})()
        sys.executable = "Revit.exe"
        del sys
        """;

    public static void Start()
    {
        PythonEngine.Initialize();
        PythonEngine.Exec("import clr; clr.setPreload(True)");
    }

    public static object Run(string code, List<object> inputs)
    {
        using var scope = Py.CreateScope();
        scope.Exec(Setup);
        using var converted = In(inputs);
        scope.Set("IN", converted);
        scope.Exec(code);
        return scope.Contains("OUT") ? Out(scope.Get("OUT")) : null;
    }

    static PyObject In(object value)
    {
        if (value is List<object> list)
        {
            var items = new PyList();
            foreach (var item in list)
                using (var converted = In(item)) items.Append(converted);
            return items;
        }
        if (value is not Dictionary<string, object> entries) return value.ToPython();
        var dictionary = new PyDict();
        // Dynamo's dictionaries do not keep their order, and a list or dictionary in one stays a .NET object.
        foreach (var (key, item) in entries.OrderByDescending(entry => entry.Key, StringComparer.Ordinal))
            using (var converted = item.ToPython()) dictionary[key] = converted;
        return dictionary;
    }

    // Stricter than Dynamo, which would pass any other object on as a handle that no node can read.
    static object Out(PyObject value)
    {
        using var _ = value;
        using var type = value.GetPythonType();
        return type.Name switch
        {
            "NoneType" => null,
            "bool" => value.IsTrue(),
            "int" => value.As<long>(),
            "float" => value.As<double>(),
            "str" => value.As<string>(),
            "list" or "tuple" => new PyIterable(value).Select(Out).ToList(),
            "dict" => new PyDict(value).Items().ToDictionary(pair => (string)Out(pair[0]), pair => Out(pair[1])),
            "List[Object]" or "Dictionary[String,Object]" => value.As<object>(),
            _ => value.As<DesignScriptEntity>(),
        };
    }
}
