// Stand-ins for the documents, elements, parameters and transactions of RevitAPI.dll.
using System;
using System.Collections.Generic;
using System.Linq;
using Failure = Autodesk.Revit.Exceptions;

[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("RevitAPIUI")]

namespace Autodesk.Revit.DB
{
    public enum BuiltInCategory { OST_GenericModel = -2000151 }
    public enum BuiltInParameter { ALL_MODEL_INSTANCE_COMMENTS = -1010106 }

    public class ElementId
    {
        internal readonly long Number;
        public static ElementId InvalidElementId { get; } = new(-1);
        public ElementId(BuiltInCategory category) => Number = (long)category;
#if REVIT2023
        internal const long FirstNumber = 1000;
        public ElementId(int id) => Number = id;
        public int IntegerValue => (int)Number;
        internal static ElementId Of(long number) => new((int)number);
#else
        internal const long FirstNumber = 5_000_000_000;
        public ElementId(long id) => Number = id;
        public long Value => Number;
        internal static ElementId Of(long number) => new(number);
#endif
        public override bool Equals(object other) => other is ElementId id && id.Number == Number;
        public override int GetHashCode() => Number.GetHashCode();
        public override string ToString() => Number.ToString();
    }

    public class Reference { internal ElementId Id; }
    public class Category { public string Name { get; internal set; } }

    public class Document
    {
        internal readonly Dictionary<string, Element> ByUniqueId = [];
        internal readonly Dictionary<long, Element> ById = [];
        // How to take back each change, the oldest first.
        internal readonly List<Action> Journal = [];
        internal readonly List<string> UndoSteps = [];
        internal long NextNumber = ElementId.FirstNumber;
        internal int Version, OpenGroups, Regenerations;
        internal bool IsCorrupt, IsDirty;
        internal FamilyManager Family;
        // What the test's model does when it regenerates, commits and rolls back.
        internal Action OnRegenerate = () => { }, OnRollBack = () => { };
        internal Func<List<FailureMessageAccessor>> OnCommit = () => [];

        public string PathName { get; internal set; }
        public string Title => "Project1";
        public bool IsReadOnly { get; internal set; }
        public bool IsModifiable { get; internal set; }
        public bool IsFamilyDocument => Family != null;
        public FamilyManager FamilyManager => Family ?? throw new Failure.InvalidOperationException("This is a project document.");
        public Element GetElement(ElementId id) => Readable().ById.GetValueOrDefault(id.Number);
        public Element GetElement(string uniqueId) => Readable().ByUniqueId.GetValueOrDefault(uniqueId);
        public Element GetElement(Reference reference) => GetElement(reference.Id);

        internal Document Readable() =>
            IsCorrupt ? throw new Exception("The document was read after a failed regeneration.") : this;

        internal void Change(Action undo)
        {
            if (!Readable().IsModifiable) throw new Failure.ModificationOutsideTransactionException("There is no open transaction.");
            Journal.Add(undo);
            IsDirty = true;
            Version++;
        }

        internal T Add<T>(T element) where T : Element
        {
            (element.Owner, element.Id) = (this, ElementId.Of(NextNumber++));
            ById[element.Id.Number] = ByUniqueId[element.UniqueId] = element;
            if (IsModifiable) Change(() => Remove(element));
            return element;
        }

        internal void Remove(Element element)
        {
            ById.Remove(element.Id.Number);
            ByUniqueId.Remove(element.UniqueId);
        }

        public void Regenerate()
        {
            if (!IsModifiable) throw new Failure.InvalidOperationException("Modification of the document is forbidden.");
            Regenerations++;
            OnRegenerate();
            Rebuild();
        }

        internal void Rebuild()
        {
            foreach (var element in ById.Values.ToList()) element.Rebuild();
            IsDirty = false;
            Version++;
        }

        internal void UndoTo(int mark)
        {
            for (; Journal.Count > mark; Journal.RemoveAt(Journal.Count - 1)) Journal[^1]();
            IsCorrupt = false;
            OnRollBack();
            Rebuild();
        }
    }

    public class Element
    {
        internal Document Owner;
        internal readonly List<Parameter> Own = [];
        internal Element Type;
        internal Transform Placing;
        // Geometry in the element's own axes: as the parameters would give it, and as it last regenerated.
        internal Func<List<GeometryObject>> Build;
        internal List<GeometryObject> Built;

        public ElementId Id { get; internal set; }
        public string UniqueId => $"5ec71049-0000-4000-8000-000000000000-{Id.Number:x8}";
        public string Name { get; internal set; }
        public Category Category { get; internal set; }
        public ElementId GroupId { get; internal set; } = ElementId.InvalidElementId;
        public ElementId OwnerViewId { get; internal set; } = ElementId.InvalidElementId;
        public bool ViewSpecific => OwnerViewId.Number > 0;
        public ElementId GetTypeId() => Type?.Id ?? ElementId.InvalidElementId;
        public IList<Parameter> GetParameters(string name) => Own.Where(p => p.Definition.Name == name).ToList();
        public Parameter get_Parameter(BuiltInParameter id) => GetParameters("Comments").FirstOrDefault();
        internal void Rebuild() => Built = Build?.Invoke();

        internal List<GeometryObject> Placed()
        {
            var version = Owner.Readable().Version;
            var items = Built.Select(item => item.Moved(Placing == null ? p => p : Placing.Of)).ToList();
            items.ForEach(item => item.IsCurrent = () => Owner.Version == version);
            return items;
        }

        // The geometry of a detail item comes only through its view.
        public GeometryElement get_Geometry(Options options) => Built == null || (ViewSpecific && options.View == null)
            ? null
            : new(Placing == null ? Placed() : [new GeometryInstance { Placed = new(Placed()) }]);

        public BoundingBoxXYZ get_BoundingBox(View view)
        {
            var p = Placed().OfType<Solid>().SelectMany(s => s.Loops.Concat(s.Shifted(1))).SelectMany(loop => loop.Points).ToList();
            return new() { Min = new(p.Min(c => c.X), p.Min(c => c.Y), p.Min(c => c.Z)), Max = new(p.Max(c => c.X), p.Max(c => c.Y), p.Max(c => c.Z)) };
        }
    }

    public class GraphicsStyle : Element { public Category GraphicsStyleCategory => new() { Name = Name }; }

    public class View : Element
    {
        public XYZ RightDirection { get; internal set; }
        public XYZ UpDirection { get; internal set; }
    }

    public class SketchPlane : Element
    {
        internal Plane Flat;
        public Plane GetPlane() => Flat;
    }

    public class CurveElement : Element
    {
        public Curve GeometryCurve => (Curve)Placed()[0];
        public Element LineStyle => Owner.GetElement(Built[0].GraphicsStyleId)
            ?? throw new Failure.InvalidOperationException("Failed to get the line style.");
        public SketchPlane SketchPlane { get; internal set; }
    }

    public class ModelCurve : CurveElement;
    public class DetailCurve : CurveElement;

    public class Group : Element
    {
        public IList<ElementId> GetMemberIds() => Owner.ById.Values.Where(e => e.GroupId.Equals(Id)).Select(e => e.Id).ToList();
    }

    public class FamilyInstance : Element
    {
        internal readonly List<ElementId> Nested = [];
        public Element SuperComponent { get; internal set; }
        public ICollection<ElementId> GetSubComponentIds() => Nested;
        public Transform GetTransform() => Placing;
    }

    public static class AdaptiveComponentInstanceUtils
    {
        public static bool IsAdaptiveComponentInstance(FamilyInstance famInst) => false;
    }

    public class DirectShape : Element
    {
        string applicationId = "", dataId = "";
        public string ApplicationId { get => applicationId; set { Owner.Change(() => { }); applicationId = value; } }
        public string ApplicationDataId { get => dataId; set { Owner.Change(() => { }); dataId = value; } }
        public static bool IsSupportedDocument(Document document) => true;
        public void SetName(string name) => Name = name;

        public static DirectShape CreateElement(Document document, ElementId categoryId)
        {
            if (categoryId.Number != (long)BuiltInCategory.OST_GenericModel) throw new Failure.ArgumentException("Not a DirectShape category.");
            document.Change(() => { });
            var shape = document.Add(new DirectShape());
            if (!document.IsFamilyDocument) shape.Own.Add(new Parameter { Cell = new Cell(document, "Comments", "text", "") });
            return shape;
        }

        public void SetShape(IList<GeometryObject> shapes)
        {
            Owner.Change(() => { });
            Build = shapes.ToList;
        }
    }

    public class FilteredElementCollector(Document document)
    {
        Type kind;
        public IList<Element> ToElements() => document.Readable().ById.Values.Where(kind.IsInstanceOfType).ToList();

        public FilteredElementCollector OfClass(Type type)
        {
            if (type == typeof(DetailCurve)) throw new Failure.ArgumentException("Not in Revit's native object model.");
            kind = type;
            return this;
        }
    }

    public class ForgeTypeId(string typeId)
    {
        public string TypeId => typeId;
        public override bool Equals(object other) => other is ForgeTypeId id && id.TypeId == typeId;
        public override int GetHashCode() => typeId.GetHashCode();
    }

    public static class SpecTypeId
    {
        public static ForgeTypeId Number => new("number");
        public static ForgeTypeId Slope => new("slope");
    }

    public static class UnitTypeId
    {
        public static ForgeTypeId Millimeters => new("length");
        public static ForgeTypeId Degrees => new("angle");
    }

    public static class UnitUtils
    {
        public static bool IsMeasurableSpec(ForgeTypeId spec) => spec.TypeId is not ("text" or "integer");

        public static bool IsValidUnit(ForgeTypeId spec, ForgeTypeId unit) =>
            IsMeasurableSpec(spec) ? spec.Equals(unit) : throw new Failure.ArgumentException("Not a measurable spec.");
    }

    public enum StorageType { None, Integer, Double, String, ElementId }

    public class Definition(string name, string spec)
    {
        public string Name => name;
        public ForgeTypeId GetDataType() => new(spec);
    }

    // The value behind a parameter of any kind.
    internal class Cell(Document document, string name, string spec, object value)
    {
        internal object Value = value;
        internal bool IsReadOnly, HasFormula, IsStubborn;
        internal Definition Definition => new(name, spec);
        internal StorageType Storage => spec switch { "text" => StorageType.String, "integer" => StorageType.Integer, _ => StorageType.Double };
        internal object Read() => document.Readable() == null ? null : Value;

        // The overload for another storage type sets nothing, and says so only by its result.
        internal bool Write(object value, StorageType storage)
        {
            if (IsReadOnly || HasFormula) throw new Failure.InvalidOperationException("The parameter is read-only.");
            if (storage != Storage || IsStubborn) return false;
            var old = Value;
            document.Change(() => Value = old);
            Value = value;
            return true;
        }
    }

    public class Parameter
    {
        internal Cell Cell;
        public Definition Definition => Cell.Definition;
        public StorageType StorageType => Cell.Storage;
        public bool IsReadOnly => Cell.IsReadOnly || Cell.HasFormula;
        public bool HasValue => Cell.Read() != null;
        public double AsDouble() => Cell.Read() as double? ?? 0;
        public int AsInteger() => Cell.Read() as int? ?? 0;
        public string AsString() => Cell.Read() as string;
        public bool Set(int value) => Cell.Write(value, StorageType.Integer);
        public bool Set(double value) => Cell.Write(value, StorageType.Double);
        public bool Set(string value) => Cell.Write(value, StorageType.String);
    }

    public class ParameterValue;
    public class DoubleParameterValue(double value) : ParameterValue { public double Value => value; }
    public class IntegerParameterValue(int value) : ParameterValue { public int Value => value; }
    public class StringParameterValue(string value) : ParameterValue { public string Value => value; }

    public class GlobalParameter : Element
    {
        internal Cell Cell;
        public bool IsDrivenByFormula => Cell.HasFormula;
        public bool IsReporting => Cell.IsReadOnly;
        public Definition GetDefinition() => Cell.Definition;

        public ParameterValue GetValue() => Cell.Read() switch
        {
            int whole => new IntegerParameterValue(whole),
            string text => new StringParameterValue(text),
            var number => new DoubleParameterValue((double)number),
        };

        public void SetValue(ParameterValue value)
        {
            var taken = value switch
            {
                DoubleParameterValue number => Cell.Write(number.Value, StorageType.Double),
                IntegerParameterValue whole => Cell.Write(whole.Value, StorageType.Integer),
                _ => Cell.Write(((StringParameterValue)value).Value, StorageType.String),
            };
            if (!taken) throw new Failure.ArgumentException("Not the storage type that the global parameter expects.");
        }
    }

    public static class GlobalParametersManager
    {
        public static ElementId FindByName(Document document, string name) =>
            document.ByUniqueId.GetValueOrDefault($"global {name}")?.Id ?? ElementId.InvalidElementId;
    }

    public class FamilyParameter
    {
        internal Cell Cell;
        public Definition Definition => Cell.Definition;
        public StorageType StorageType => Cell.Storage;
        public bool IsDeterminedByFormula => Cell.HasFormula;
        public bool IsReporting => Cell.IsReadOnly;
        public bool IsReadOnly => Cell.IsReadOnly || Cell.HasFormula;
    }

    public class FamilyType
    {
        public double? AsDouble(FamilyParameter parameter) => parameter.Cell.Read() as double?;
        public int? AsInteger(FamilyParameter parameter) => parameter.Cell.Read() as int?;
        public string AsString(FamilyParameter parameter) => parameter.Cell.Read() as string;
    }

    public class FamilyManager
    {
        internal readonly Dictionary<string, FamilyParameter> ByName = [];
        public FamilyType CurrentType { get; } = new();
        public FamilyParameter get_Parameter(string name) => ByName.GetValueOrDefault(name);
        public void Set(FamilyParameter parameter, int value) => parameter.Cell.Write(value, StorageType.Integer);
        public void Set(FamilyParameter parameter, double value) => parameter.Cell.Write(value, StorageType.Double);
        public void Set(FamilyParameter parameter, string value) => parameter.Cell.Write(value, StorageType.String);
    }

    public enum TransactionStatus { Uninitialized, Started, RolledBack, Committed, Pending, Error, Proceed }
    public enum FailureProcessingResult { Continue, ProceedWithCommit, ProceedWithRollBack, WaitForUserInput }
    public interface IFailuresPreprocessor { FailureProcessingResult PreprocessFailures(FailuresAccessor failuresAccessor); }

    public class FailureMessageAccessor
    {
        internal string Text;
        internal bool IsWarning;
        public string GetDescriptionText() => Text;
    }

    public class FailuresAccessor
    {
        internal List<FailureMessageAccessor> Posted;
        public IList<FailureMessageAccessor> GetFailureMessages() => Posted;
        public void DeleteAllWarnings() => Posted.RemoveAll(message => message.IsWarning);
    }

    public class FailureHandlingOptions
    {
        internal IFailuresPreprocessor Preprocessor;
        internal bool Clears;
        public FailureHandlingOptions SetClearAfterRollback(bool flag) { Clears = flag; return this; }
        public FailureHandlingOptions SetForcedModalHandling(bool flag) => this;
        public FailureHandlingOptions SetFailuresPreprocessor(IFailuresPreprocessor preprocessor) { Preprocessor = preprocessor; return this; }
    }

    public class Transaction(Document document, string name) : IDisposable
    {
        FailureHandlingOptions options = new();
        TransactionStatus status;
        int mark;

        public TransactionStatus GetStatus() => status;
        public FailureHandlingOptions GetFailureHandlingOptions() => new();
        public void SetFailureHandlingOptions(FailureHandlingOptions value) => options = value;
        public void Dispose() { }

        public TransactionStatus Start()
        {
            if (document.IsReadOnly || document.IsModifiable || name == "")
                throw new Failure.InvalidOperationException("Starting a new transaction is not permitted.");
            (document.IsModifiable, options, mark) = (true, new(), document.Journal.Count);
            return status = TransactionStatus.Started;
        }

        public TransactionStatus Commit()
        {
            if (document.Readable().IsDirty) document.Regenerate();
            var failures = new FailuresAccessor { Posted = document.OnCommit() };
            var result = options.Preprocessor?.PreprocessFailures(failures);
            if (result == FailureProcessingResult.ProceedWithRollBack && options.Clears) return RollBack();
            if (failures.Posted.Count > 0) throw new Exception("Revit would have stopped to show its own dialog.");
            End();
            document.UndoSteps.Add(name);
            return status = TransactionStatus.Committed;
        }

        public TransactionStatus RollBack()
        {
            End();
            document.UndoTo(mark);
            return status = TransactionStatus.RolledBack;
        }

        void End() => document.IsModifiable = status == TransactionStatus.Started
            ? false
            : throw new Failure.InvalidOperationException("The transaction has not been started.");
    }

    public class TransactionGroup(Document document, string name) : IDisposable
    {
        int mark, steps;
        public void Dispose() { }

        public TransactionStatus Start()
        {
            if (document.IsReadOnly || document.IsModifiable)
                throw new Failure.InvalidOperationException($"{name} cannot be started now.");
            (mark, steps) = (document.Journal.Count, document.UndoSteps.Count);
            document.OpenGroups++;
            return TransactionStatus.Started;
        }

        public TransactionStatus RollBack()
        {
            if (document.IsModifiable) throw new Failure.InvalidOperationException("An inner transaction is still open.");
            document.UndoTo(mark);
            document.UndoSteps.RemoveRange(steps, document.UndoSteps.Count - steps);
            document.OpenGroups--;
            return TransactionStatus.RolledBack;
        }
    }

    public class ModelPath { internal string Text; }

    public static class ModelPathUtils
    {
        public static string ConvertModelPathToUserVisiblePath(ModelPath path) => path.Text;
    }
}
