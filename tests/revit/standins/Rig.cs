// How tests build and inspect a stand-in document. Not a part of Revit's API.
using System;
using System.Collections.Generic;
using System.Linq;
using Autodesk.Revit.ApplicationServices;
using Autodesk.Revit.DB;
using Failure = Autodesk.Revit.Exceptions;

namespace StandIn;

public class Rig
{
    readonly Dictionary<(Element, string), Cell> cells = [];
    readonly Dictionary<string, GraphicsStyle> styles = [];
    public readonly Document Document;

    public Rig(string path, bool isFamily)
    {
        Document = new() { PathName = path, Family = isFamily ? new() : null };
        (Application.ShortCurve, Application.Vertex) = (0.00256026455729167, 0.0005233832795);
        GeometryCreationUtilities.GivesNothing = false;
    }

    public static void SetShortCurveTolerance(double feet) => Application.ShortCurve = feet;
    public static void MakeLoftsEmpty() => GeometryCreationUtilities.GivesNothing = true;
    public void MakeReadOnly() => Document.IsReadOnly = true;
    public void Rebuild() => Document.Rebuild();
    public int Regenerations => Document.Regenerations;
    public bool IsMidChange => Document.IsModifiable || Document.OpenGroups > 0;
    public string[] UndoSteps => [.. Document.UndoSteps];
    public string Contents => string.Join(" ", Document.ById.Keys.Order()) + string.Join(" ", cells.Values.Select(cell => cell.Value));
    public static XYZ[] StartsOf(Solid solid) => [.. solid.Starts];

    // With no owner it is a family parameter in a family, and a global one in a project.
    public void AddParameter(Element owner, string name, string spec, string trait)
    {
        var cell = cells[(owner, name)] = new Cell(Document, name, spec, null)
        {
            IsReadOnly = trait == "read-only", HasFormula = trait == "formula", IsStubborn = trait == "stubborn",
        };
        if (owner != null) owner.Own.Add(new Parameter { Cell = cell });
        else if (Document.IsFamilyDocument) Document.Family.ByName[name] = new FamilyParameter { Cell = cell };
        else Document.ByUniqueId[$"global {name}"] = Document.Add(new GlobalParameter { Cell = cell });
    }

    public void PutText(Element owner, string name, string text) => cells[(owner, name)].Value = text;

    public void Put(Element owner, string name, double value) =>
        cells[(owner, name)].Value = cells[(owner, name)].Storage == StorageType.Integer ? (object)(int)value : value;

    public object Get(Element owner, string name) => cells[(owner, name)].Value;

    public GeometryObject Styled(GeometryObject item, string style)
    {
        if (!styles.ContainsKey(style)) styles[style] = Document.Add(new GraphicsStyle { Name = style });
        item.GraphicsStyleId = styles[style].Id;
        return item;
    }

    // A family can flex a line shorter than the API would create one.
    public static Line LineOf(XYZ a, XYZ b) => Line.Through(a, b);
    public static PolyLine PolyLineOf(List<XYZ> points) => new() { Points = points };

    public static NurbSpline SplineOf(Func<double, XYZ> at, List<double> knots) =>
        new() { At = at, First = knots[0], Last = knots[^1], Knots = new(knots) };

    public static Solid PrismOf(List<CurveLoop> loops, XYZ along) => new() { Loops = loops, Along = along };

    public Element AddType() => Document.Add(new Element());
    public View AddView(XYZ right, XYZ up) => Document.Add(new View { RightDirection = right, UpDirection = up });

    public FamilyInstance AddInstance(Transform placing, Element type, FamilyInstance host)
    {
        var instance = Document.Add(new FamilyInstance { Placing = placing, Type = type, SuperComponent = host });
        instance.Category = new() { Name = "Generic Models" };
        host?.Nested.Add(instance.Id);
        return instance;
    }

    public Element AddImport(Transform placing) => Document.Add(new Element { Placing = placing });
    public Element AddDetailLine(View view) => Document.Add(new DetailCurve { OwnerViewId = view.Id });

    public Element AddModelLine(Transform placing) => Document.Add(new ModelCurve
    {
        Placing = placing,
        SketchPlane = new() { Flat = Plane.CreateByNormalAndOrigin(placing.BasisZ, placing.Origin) },
    });

    public Element AddGroup(List<Element> members)
    {
        var group = Document.Add(new Group());
        members.ForEach(member => member.GroupId = group.Id);
        return group;
    }

    public void Delete(Element element)
    {
        if (Document.IsModifiable) Document.Change(() => Document.ById[element.Id.Number] = Document.ByUniqueId[element.UniqueId] = element);
        Document.Remove(element);
    }

    public static void Draw(Element element, Func<List<GeometryObject>> build) => element.Build = build;
    public void OnRollBack(Action action) => Document.OnRollBack = action;

    // `trouble` says what goes wrong with the values as they are: "", "fail", "cancel", "crash", "error" or "warning".
    public void Constrain(Func<string> trouble)
    {
        Document.OnRegenerate = () =>
        {
            var kind = trouble();
            Document.IsCorrupt = kind == "fail";
            if (kind == "fail") throw new Failure.RegenerationFailedException("Regeneration failed.");
            if (kind == "cancel") throw new Failure.OperationCanceledException("The operation was cancelled.");
            if (kind == "crash") throw new Exception("Another add-in failed.");
        };
        Document.OnCommit = () => trouble() switch
        {
            "error" => [new() { Text = "Constraints are not satisfied." }],
            "warning" => [new() { Text = "Line is slightly off axis.", IsWarning = true }],
            _ => [],
        };
    }
}
