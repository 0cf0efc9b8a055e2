// Stand-ins for the documented members of ProtoGeometry that the package calls. They check names, types
// and disposal. They are not Autodesk's kernel, and say nothing about how it behaves.
using System;
using System.Collections.Generic;
using System.Linq;

namespace Autodesk.DesignScript.Geometry;

readonly record struct V(double X, double Y, double Z)
{
    public static V operator +(V a, V b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
    public static V operator -(V a, V b) => a + b * -1;
    public static V operator *(V a, double k) => new(a.X * k, a.Y * k, a.Z * k);
    public double Dot(V b) => X * b.X + Y * b.Y + Z * b.Z;
    public V Cross(V b) => new(Y * b.Z - Z * b.Y, Z * b.X - X * b.Z, X * b.Y - Y * b.X);
    public double Size => Math.Sqrt(Dot(this));
    public V Unit => this * (1 / Size);
}

public abstract class DesignScriptEntity : IDisposable
{
    public static int Undisposed { get; private set; }
    bool disposed;
    internal DesignScriptEntity() => Undisposed++;
    internal T Live<T>(T value) => disposed ? throw new ObjectDisposedException(GetType().Name) : value;
    public void Dispose()
    {
        disposed = Live(true);
        Undisposed--;
    }
    public override string ToString() => Live(GetType().Name);
    // For the stand-in host, which may meet one object twice.
    public static void Collect(DesignScriptEntity entity)
    {
        if (!entity.disposed) entity.Dispose();
    }
    internal T Copy<T>() where T : DesignScriptEntity
    {
        Undisposed++;
        return (T)Live(MemberwiseClone());
    }
}

public class Vector : DesignScriptEntity
{
    internal V At;
    public double X => Live(At.X);
    public double Y => Live(At.Y);
    public double Z => Live(At.Z);
    public static Vector ByCoordinates(double x, double y, double z) => new() { At = new(x, y, z) };
    public static Vector XAxis() => ByCoordinates(1, 0, 0);
    public static Vector ZAxis() => ByCoordinates(0, 0, 1);
}

public abstract class Geometry : DesignScriptEntity
{
    public Geometry Translate(double xTranslation, double yTranslation, double zTranslation) =>
        (xTranslation, yTranslation, zTranslation) == (0, 0, 0) ? Copy<Geometry>() : throw new NotSupportedException();
    public virtual Geometry[] Intersect(Geometry other) => throw new ApplicationException("Unable to intersect");
}

public class Point : Geometry
{
    internal V At;
    public double X => Live(At.X);
    public double Y => Live(At.Y);
    public double Z => Live(At.Z);
    public static Point ByCoordinates(double x, double y, double z) => new() { At = new(x, y, z) };
    public override string ToString() => $"Point({X:F3}, {Y:F3}, {Z:F3})";
}

public class Plane : Geometry
{
    internal V O, U, W;
    public Point Origin => new() { At = Live(O) };
    public Vector XAxis => new() { At = U };
    public Vector YAxis => new() { At = W };
    public static Plane XY() => new() { U = new(1, 0, 0), W = new(0, 1, 0) };
    public static Plane ByOriginXAxisYAxis(Point origin, Vector xAxis, Vector yAxis) =>
        new() { O = origin.At, U = xAxis.At.Unit, W = yAxis.At.Unit };
}

public class CoordinateSystem : DesignScriptEntity
{
    V o, u, w;
    public Point Origin => new() { At = Live(o) };
    public Vector XAxis => new() { At = u };
    public Vector YAxis => new() { At = w };
    public Plane XYPlane => new() { O = o, U = u.Unit, W = w.Unit };
    public static CoordinateSystem ByOriginVectors(Point origin, Vector xAxis, Vector yAxis) =>
        new() { o = origin.At, u = xAxis.At, w = yAxis.At };
}

// A curve by its point at each share from 0 to 1. Knots are those of its form as a spline.
record Shape(Func<double, V> At, double[] Knots, double? KnownLength = null, int Degree = 1)
{
    public static readonly double[] OneSpan = { 0, 0, 1, 1 };
    public double Length => KnownLength
        ?? Enumerable.Range(0, 2000).Sum(i => (At((i + 1) / 2000.0) - At(i / 2000.0)).Size);
    public static Shape Straight(V a, V b) => new(t => a + (b - a) * t, OneSpan, (b - a).Size);
    public static Shape Round(V centre, V u, V w, double turn) => new(
        t => centre + u * Math.Cos(t * turn) + w * Math.Sin(t * turn), OneSpan,
        Math.Abs(u.Size - w.Size) < 1e-9 ? u.Size * turn : null);
}

public class Curve : Geometry
{
    internal Shape Shape;
    // Nothing documented says that the range is 0 to 1, so pieces are given another.
    internal double First, Last = 1;
    internal static Curve Piece(Shape shape) => new() { Shape = shape, First = 2, Last = 6 };
    internal virtual Shape[] Shapes => new[] { Live(Shape) };
    public double Length => Live(Shape).Length;
    public bool IsClosed => (Shape.At(0) - Live(Shape).At(1)).Size < 1e-6;
    public double StartParameter() => Live(First);
    public double EndParameter() => Live(Last);
    public Point PointAtParameter(double param) => param < First || param > Last
        ? throw new ArgumentOutOfRangeException(nameof(param))
        : new() { At = Live(Shape).At((param - First) / (Last - First)) };
    public NurbsCurve ToNurbsCurve() => new() { Shape = Live(Shape) };
    public Solid ExtrudeAsSolid(Vector direction) => new() { Profile = Shapes, Along = direction.At };
}

public class Line : Curve
{
    public static Line ByStartPointEndPoint(Point startPoint, Point endPoint) =>
        new() { Shape = Shape.Straight(startPoint.Live(startPoint.At), endPoint.Live(endPoint.At)) };
}

public class Arc : Curve
{
    public static Arc ByThreePoints(Point firstPoint, Point secondPoint, Point thirdPoint)
    {
        V a = firstPoint.At, b = secondPoint.At - a, c = thirdPoint.At - a, normal = b.Cross(c);
        var toCentre = (normal.Cross(b) * c.Dot(c) + c.Cross(normal) * b.Dot(b)) * (0.5 / normal.Dot(normal));
        V u = toCentre * -1, w = normal.Unit.Cross(u), end = c - toCentre;
        var turn = (Math.Atan2(end.Dot(w), end.Dot(u)) + Math.Tau) % Math.Tau;
        return new() { Shape = Shape.Round(a + toCentre, u, w, turn) };
    }
}

public class Circle : Curve
{
    public static Circle ByPlaneRadius(Plane plane, double radius) =>
        new() { Shape = Shape.Round(plane.O, plane.U * radius, plane.W * radius, Math.Tau) };
}

public class Ellipse : Curve
{
    public static Ellipse ByPlaneRadii(Plane plane, double xAxisRadius, double yAxisRadius) =>
        new() { Shape = Shape.Round(plane.O, plane.U * xAxisRadius, plane.W * yAxisRadius, Math.Tau) };
}

public class NurbsCurve : Curve
{
    public int Degree => Live(Shape).Degree;
    public double[] Knots() => Live(Shape).Knots;
    public static NurbsCurve ByControlPointsWeightsKnots(
        IEnumerable<Point> points, double[] weights, double[] knots, int degree)
    {
        var controls = points.Select(point => point.At).ToArray();
        double Basis(int i, int p, double t)
        {
            if (p == 0)
                return knots[i] <= t && t < knots[i + 1] || t == knots[^1] && i == controls.Length - 1 ? 1 : 0;
            double left = knots[i + p] - knots[i], right = knots[i + p + 1] - knots[i + 1];
            return (left > 0 ? (t - knots[i]) / left * Basis(i, p - 1, t) : 0)
                + (right > 0 ? (knots[i + p + 1] - t) / right * Basis(i + 1, p - 1, t) : 0);
        }
        V At(double share)
        {
            var t = knots[0] + share * (knots[^1] - knots[0]);
            var shares = weights.Select((w, i) => w * Basis(i, degree, t)).ToArray();
            return controls.Zip(shares, (point, w) => point * w).Aggregate((a, b) => a + b) * (1 / shares.Sum());
        }
        return new() { Shape = new(At, knots, null, degree) };
    }
}

public class PolyCurve : Curve
{
    Shape[] pieces;
    internal override Shape[] Shapes => Live(pieces);
    internal static T Of<T>(Shape[] pieces) where T : PolyCurve, new()
    {
        V At(double share)
        {
            var number = Math.Min((int)(share * pieces.Length), pieces.Length - 1);
            return pieces[number].At(share * pieces.Length - number);
        }
        return new() { pieces = pieces, Shape = new(At, Shape.OneSpan) };
    }
    // As in Dynamo, a piece may be a plain Curve even when it is straight or circular.
    public Curve[] Curves() => Shapes.Select(Piece).ToArray();
    public static PolyCurve ByJoinedCurves(IEnumerable<Curve> curves, double joinTolerance) =>
        Of<PolyCurve>(curves.SelectMany(curve => curve.Shapes).ToArray());
}

public class Polygon : PolyCurve
{
    public static Polygon ByPoints(IEnumerable<Point> points) => Of<Polygon>(
        points.Zip(points.Skip(1).Append(points.First()), (a, b) => Shape.Straight(a.At, b.At)).ToArray());
}

public class Surface : Geometry
{
    internal Shape[] Perimeter;
    public Curve[] PerimeterCurves() => Live(Perimeter).Select(Curve.Piece).ToArray();
    public static Surface ByPatch(Curve closedCurve) => new() { Perimeter = closedCurve.Shapes };
}

// Only a prism can be cut.
public class Solid : Geometry
{
    internal Shape[] Profile;
    internal V Along;
    public static Solid ByLoft(IEnumerable<Curve> crossSections) =>
        crossSections.Count() > 1 && crossSections.All(section => section.IsClosed)
            ? new() : throw new ApplicationException("Unable to loft");
    public override Geometry[] Intersect(Geometry other)
    {
        if (Live(Profile) == null || other is not Plane plane) return base.Intersect(other);
        var normal = plane.U.Cross(plane.W);
        double Reach(V point) => (plane.O - point).Dot(normal) / Along.Dot(normal);
        if (Reach(Profile[0].At(0)) is < 0 or > 1) return new Geometry[0];
        var cut = Profile.Select(
            edge => edge with { At = t => edge.At(t) + Along * Reach(edge.At(t)), KnownLength = null });
        return new Geometry[] { new Surface { Perimeter = cut.ToArray() } };
    }
}
