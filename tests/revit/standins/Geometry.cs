// Stand-ins for the geometry of RevitAPI.dll. They enforce what Autodesk's reference states about calls and
// types. They are no geometry kernel: a loft's volume is only its areas times its lengths.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Failure = Autodesk.Revit.Exceptions;

namespace Autodesk.Revit.Exceptions
{
    public class ApplicationException(string message) : Exception(message);
    public class ArgumentException(string message) : ApplicationException(message);
    public class ArgumentOutOfRangeException(string message) : ArgumentException(message);
    public class ArgumentsInconsistentException(string message) : ArgumentException(message);
    public class InvalidOperationException(string message) : ApplicationException(message);
    public class InvalidObjectException(string message) : InvalidOperationException(message);
    public class ModificationOutsideTransactionException(string message) : InvalidOperationException(message);
    public class RegenerationFailedException(string message) : InvalidOperationException(message);
    public class OperationCanceledException(string message) : ApplicationException(message);
}

namespace Autodesk.Revit.ApplicationServices
{
    public class Application
    {
        internal static double ShortCurve, Vertex;
        public double ShortCurveTolerance => ShortCurve;
        public double VertexTolerance => Vertex;
        public string Username => "Checker";
        public string VersionBuild => "stand-in";
#if REVIT2023
        public string VersionNumber => "2023";
#else
        public string VersionNumber => "2026";
#endif
    }
}

namespace Autodesk.Revit.DB
{
    using static ApplicationServices.Application;

    public class XYZ(double x, double y, double z)
    {
        public double X => x;
        public double Y => y;
        public double Z => z;
        public XYZ Add(XYZ o) => new(x + o.X, y + o.Y, z + o.Z);
        public XYZ Subtract(XYZ o) => Add(o.Multiply(-1));
        public XYZ Multiply(double f) => new(x * f, y * f, z * f);
        internal double Dot(XYZ o) => x * o.X + y * o.Y + z * o.Z;
        internal XYZ Cross(XYZ o) => new(y * o.Z - z * o.Y, z * o.X - x * o.Z, x * o.Y - y * o.X);
        internal double Size => Math.Sqrt(Dot(this));
        internal double To(XYZ o) => Subtract(o).Size;
    }

    public class Transform
    {
        public XYZ Origin { get; set; }
        public XYZ BasisX { get; set; }
        public XYZ BasisY { get; set; }
        public XYZ BasisZ { get; set; }
        internal XYZ Of(XYZ p) => Origin.Add(BasisX.Multiply(p.X)).Add(BasisY.Multiply(p.Y)).Add(BasisZ.Multiply(p.Z));
    }

    public class Plane
    {
        public XYZ Normal { get; private init; }
        public XYZ Origin { get; private init; }
        public static Plane CreateByNormalAndOrigin(XYZ normal, XYZ origin) => new() { Normal = normal, Origin = origin };
    }

    public class GeometryObject
    {
        internal Func<bool> IsCurrent = () => true;
        public ElementId GraphicsStyleId { get; internal set; } = ElementId.InvalidElementId;

        internal void Use()
        {
            if (!IsCurrent()) throw new Failure.InvalidObjectException("This geometry is from before a change.");
        }

        internal virtual GeometryObject Moved(Func<XYZ, XYZ> move) => (GeometryObject)MemberwiseClone();
    }

    public class Curve : GeometryObject
    {
        internal Func<double, XYZ> At;
        internal double First, Last, Cycle;
        public bool IsBound { get; internal set; } = true;
        public bool IsClosed => IsBound ? Share(0).To(Share(1)) < 1e-9 : Cycle > 0;
        public double Period => Cycle > 0 ? Cycle : throw new Failure.InvalidOperationException("The curve is not cyclic.");

        // Lines and arcs move at a constant speed; the rest is summed from chords.
        public virtual double Length => Enumerable.Range(0, 500).Sum(n => Share(n / 500.0).To(Share((n + 1) / 500.0)));
        internal XYZ Share(double share) => At(First + share * (Last - First));

        public XYZ Evaluate(double parameter, bool normalized)
        {
            Use();
            if (normalized && !(IsBound && parameter is >= 0 and <= 1))
                throw new Failure.ArgumentOutOfRangeException("Unbound, or not a normalized parameter.");
            return normalized ? Share(parameter) : At(parameter);
        }

        public Transform ComputeDerivatives(double parameter, bool normalized) => normalized
            ? throw new NotSupportedException("The reference leaves the scale of this open.")
            : new() { Origin = At(parameter), BasisX = At(parameter + 1e-4).Subtract(At(parameter - 1e-4)).Multiply(5e3) };

        public double GetEndParameter(int index) =>
            IsBound ? (index == 0 ? First : Last) : throw new Failure.ArgumentException("The curve is unbound.");

        public void MakeBound(double first, double last) => (First, Last, IsBound) = (first, last, true);
        public Curve Clone() => (Curve)Moved(point => point);

        public Curve CreateReversed()
        {
            var (copy, sum) = (Clone(), First + Last);
            copy.At = t => At(sum - t);
            return copy;
        }

        internal override GeometryObject Moved(Func<XYZ, XYZ> move)
        {
            Use();
            var copy = (Curve)MemberwiseClone();
            (copy.At, copy.IsCurrent) = (t => move(At(t)), () => true);
            return copy;
        }
    }

    public class Line : Curve
    {
        public override double Length => Last - First;

        public static Line CreateBound(XYZ a, XYZ b) => a.To(b) >= ShortCurve
            ? Through(a, b)
            : throw new Failure.ArgumentsInconsistentException("Curve length is too small for Revit's tolerance.");

        internal static Line Through(XYZ a, XYZ b) =>
            new() { Last = a.To(b), At = t => a.Add(b.Subtract(a).Multiply(t / a.To(b))) };
    }

    public class Arc : Curve
    {
        double radius;
        public override double Length => radius * (Last - First);

        public static Arc Create(XYZ center, double radius, double start, double end, XYZ x, XYZ y) => new()
        {
            radius = radius, First = start, Last = end, Cycle = Math.Tau, IsBound = end - start < Math.Tau,
            At = t => center.Add(x.Multiply(radius * Math.Cos(t))).Add(y.Multiply(radius * Math.Sin(t))),
        };
    }

    public class DoubleArray(IEnumerable<double> items) : IEnumerable
    {
        public IEnumerator GetEnumerator() => items.GetEnumerator();
    }

    public class NurbSpline : Curve { public DoubleArray Knots { get; internal set; } }
    public class HermiteSpline : Curve { public DoubleArray Parameters { get; internal set; } }

    public class PolyLine : GeometryObject
    {
        internal List<XYZ> Points;
        public IList<XYZ> GetCoordinates() => Points;

        internal override GeometryObject Moved(Func<XYZ, XYZ> move) =>
            new PolyLine { Points = Points.Select(move).ToList(), GraphicsStyleId = GraphicsStyleId };
    }

    public class CurveLoop : IEnumerable<Curve>
    {
        internal readonly List<Curve> Curves = [];
        public IEnumerator<Curve> GetEnumerator() => Curves.GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        public void Append(Curve curve)
        {
            curve.Use();
            if (Curves.Count > 0 && !(curve.IsBound && Curves[^1].Share(1).To(curve.Share(0)) <= Vertex))
                throw new Failure.ArgumentException("This curve will make the loop not contiguous.");
            Curves.Add(curve);
        }

        internal List<XYZ> Points => Curves.SelectMany(c => Enumerable.Range(0, 200).Select(n => c.Share(n / 200.0))).ToList();
        internal bool IsOpen => Curves[^1].Share(1).To(Curves[0].Share(0)) > Vertex;

        // Square to the loop, and as long as its area.
        internal XYZ Area
        {
            get
            {
                var p = Points;
                return p.Zip(p.Skip(1), (a, b) => a.Subtract(p[0]).Cross(b.Subtract(p[0])).Multiply(0.5)).Aggregate((a, b) => a.Add(b));
            }
        }

        internal CurveLoop Moved(Func<XYZ, XYZ> move)
        {
            var loop = new CurveLoop();
            loop.Curves.AddRange(Curves.Select(curve => (Curve)curve.Moved(move)));
            return loop;
        }
    }

    public class Face : GeometryObject
    {
        internal List<CurveLoop> Loops = [];
        public IList<CurveLoop> GetEdgesAsCurveLoops() => Loops;
    }

    public class PlanarFace : Face
    {
        public XYZ FaceNormal { get; internal set; }
        public XYZ Origin => Loops[0].Curves[0].Share(0);
    }

    public class FaceArray(List<Face> faces) : IEnumerable
    {
        public int Size => faces.Count;
        public IEnumerator GetEnumerator() => faces.GetEnumerator();
    }

    // A prism, or the bare result of a loft.
    public class Solid : GeometryObject
    {
        internal List<CurveLoop> Loops = [];
        internal XYZ Along;
        internal List<XYZ> Starts = [];
        public double Volume { get; internal set; }

        public FaceArray Faces => new(Along == null ? (Volume > 0 ? [new Face()] : []) : [
            new Face(),
            new PlanarFace { FaceNormal = Along.Multiply(1 / Along.Size), Loops = Shifted(1) },
            new PlanarFace { FaceNormal = Along.Multiply(-1 / Along.Size), Loops = Loops },
        ]);

        internal List<CurveLoop> Shifted(double share) => Loops.Select(loop => loop.Moved(p => p.Add(Along.Multiply(share)))).ToList();

        internal override GeometryObject Moved(Func<XYZ, XYZ> move) => Along == null ? this : new Solid
        {
            Loops = Loops.Select(loop => loop.Moved(move)).ToList(),
            Along = move(Along).Subtract(move(new XYZ(0, 0, 0))),
            GraphicsStyleId = GraphicsStyleId,
        };
    }

    public class SolidOptions { public SolidOptions(ElementId materialId, ElementId graphicsStyleId) { } }

    public static class GeometryCreationUtilities
    {
        internal static bool GivesNothing;

        public static Solid CreateLoftGeometry(IList<CurveLoop> profileLoops, SolidOptions solidOptions)
        {
            if (profileLoops.Count < 2) throw new Failure.ArgumentException("The number of profile CurveLoops is less than 2.");
            if (profileLoops.Any(loop => loop.Curves.Count == 1 && !loop.IsOpen))
                throw new Failure.ArgumentException("No loop may contain just one closed curve.");
            if (profileLoops.SelectMany(loop => loop).Any(curve => curve.Length < ShortCurve))
                throw new Failure.InvalidOperationException("A loop is degenerate.");
            if (GivesNothing || profileLoops.All(loop => loop.IsOpen)) return new Solid();
            var sections = profileLoops.Select(loop => (area: loop.Area, start: loop.Curves[0].Share(0))).ToList();
            var pairs = sections.Zip(sections.Skip(1));
            return new Solid
            {
                Starts = sections.Select(section => section.start).ToList(),
                Volume = pairs.Sum(p => Math.Abs(p.First.area.Add(p.Second.area).Dot(p.Second.start.Subtract(p.First.start))) / 2),
            };
        }
    }

    public enum BooleanOperationsType { Union, Difference, Intersect }

    public static class BooleanOperationsUtils
    {
        public static Solid ExecuteBooleanOperation(Solid solid0, Solid solid1, BooleanOperationsType booleanType) =>
            booleanType == BooleanOperationsType.Difference
                ? new Solid { Volume = solid0.Volume - solid1.Volume, Starts = solid0.Starts }
                : throw new NotSupportedException();

        // Keeps the side that the normal points to. The plane must be square to the prism.
        public static Solid CutWithHalfSpace(Solid solid, Plane plane)
        {
            solid.Use();
            var rate = solid.Along.Dot(plane.Normal);
            var at = Math.Clamp(plane.Origin.Subtract(solid.Loops[0].Curves[0].Share(0)).Dot(plane.Normal) / rate, 0, 1);
            var (from, to) = rate > 0 ? (at, 1.0) : (0.0, at);
            return to - from < 1e-9 ? new Solid() : new Solid { Loops = solid.Shifted(from), Along = solid.Along.Multiply(to - from) };
        }
    }

    public class GeometryElement(List<GeometryObject> items) : GeometryObject, IEnumerable<GeometryObject>
    {
        public IEnumerator<GeometryObject> GetEnumerator() => items.GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }

    public class GeometryInstance : GeometryObject
    {
        internal GeometryElement Placed;
        public GeometryElement GetInstanceGeometry() => Placed;
    }

    public class BoundingBoxXYZ
    {
        public XYZ Min { get; set; }
        public XYZ Max { get; set; }
    }

    public enum ViewDetailLevel { Undefined, Coarse, Medium, Fine }

    public class Options
    {
        View view;
        public ViewDetailLevel DetailLevel { get; set; }

        public View View
        {
            get => view;
            set => view = DetailLevel == ViewDetailLevel.Undefined ? value : throw new Failure.InvalidOperationException("DetailLevel is already set.");
        }
    }
}
