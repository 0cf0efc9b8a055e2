"""One tunnel, modelled in each of the ways that the add-in reads. This runs inside desk.py."""

from math import cos, pi, radians, sin, tau
from time import thread_time

from Autodesk.Revit import DB
from StandIn import Rig
from System import Action, Func
from System.Collections.Generic import List

FOOT = 304.8
# Revit's name, kind of value and internal unit for each parameter of the contract.
PARAMETERS = {
    "r": ("Inner Radius", "length", FOOT),
    "lining": ("lining", "length", FOOT),
    "tilt": ("tilt", "angle", 180 / pi),
    "bolts": ("bolts", "integer", 1),
}


def net_list(kind, items):
    made = List[kind]()
    for item in items:
        made.Add(item)
    return made


def point(x_mm, y_mm, z_mm=0):
    return DB.XYZ(x_mm / FOOT, y_mm / FOOT, z_mm / FOOT)


def direction(x, y, z):
    return DB.XYZ(float(x), float(y), float(z))


class Tunnel:
    """Its sections stand upright along the model's y axis, or round a bend that starts that way.

    `frames` is {name: {"station": mm, parameter: value}}. `drawn_as` is "instances", "model lines",
    "detail lines", "import", "solids" or "family", and `holder` says who has the parameters.
    """

    def __init__(
        self,
        path,
        frames,
        drawn_as="instances",
        holder="instance",
        traits=None,
        bend_mm=None,
        alignment=False,
    ):
        self.rig, self.frames, self.bend_mm = Rig(path, drawn_as == "family"), frames, bend_mm
        self.named, self.owners, self.frozen, self.flaws = {}, {}, {}, {}
        self.traits, self.drawing_s = traits or {}, 0.0
        for frame in frames:
            instance = kind = None
            if drawn_as in ("instances", "solids"):
                kind = self.rig.AddType()
                self.named[frame] = instance = self.rig.AddInstance(self.placing(frame), kind, None)
                self.add_text(frame, "Mark", frame)
            self.add_parameters(frame, {"instance": instance, "type": kind}.get(holder), holder)
            getattr(self, f"draw_{drawn_as.replace(' ', '_')}")(frame)
        if alignment:
            self.draw_alignment()
        self.rig.Rebuild()

    def selectable(self):
        return [name for name in self.named if name != "alignment"]

    def place(self, station_mm):
        """The alignment's point, and the direction to the right of it."""
        if not self.bend_mm:
            return (0, station_mm), (1, 0)
        turn = station_mm / self.bend_mm
        return (self.bend_mm * (1 - cos(turn)), self.bend_mm * sin(turn)), (cos(turn), -sin(turn))

    def placing(self, frame):
        (x, y), (right_x, right_y) = self.place(self.frames[frame]["station"])
        placing = DB.Transform()
        placing.Origin, placing.BasisX = point(x, y), direction(right_x, right_y, 0)
        placing.BasisY, placing.BasisZ = direction(0, 0, 1), direction(right_y, -right_x, 0)
        return placing

    def add_parameters(self, frame, owner, holder):
        for parameter, (name, spec, _) in PARAMETERS.items():
            name = f"{frame} {name}" if holder == "global" else name
            trait = self.traits.get(parameter, "")
            name, spec = (
                f"{name} (old)" if trait == "missing" else name,
                "number" if trait == "number" else spec,
            )
            self.owners[frame, parameter] = owner, name
            if holder != "shared" or frame == next(iter(self.frames)):
                for _ in range(2 if trait == "twice" else 1):
                    self.rig.AddParameter(owner, name, spec, trait)
                self.put(frame, parameter, self.frames[frame][parameter])

    def value(self, frame, parameter):
        if parameter in self.frozen:
            return self.frames[frame][parameter]
        return self.rig.Get(*self.owners[frame, parameter]) * PARAMETERS[parameter][2]

    def lining(self, frame):
        """An arched outline, and a round bore that is one unbound curve."""
        inner = self.value(frame, "r")
        outer = inner + self.value(frame, "lining")
        flaw, size_mm = self.flaws.get(frame, ("", 0))
        corners = [(-outer, 0), (-outer, -outer), (outer, -outer), (outer, 0)]
        runs = [(corners[n], corners[n + 1]) for n in range(3)]
        if flaw in ("sliver", "gap"):
            runs[1:2] = [(corners[1], (1000, -outer)), ((1000 + size_mm, -outer), corners[2])]
            runs += [((1000, -outer), (1000 + size_mm, -outer))] * (flaw == "sliver")
        axes = direction(1, 0, 0), direction(0, 1, 0)
        outline = [DB.Arc.Create(point(0, 0), outer / FOOT, 0.0, pi, *axes)]
        outline += [Rig.LineOf(point(*a), point(*b)) for a, b in runs]
        if flaw == "backwards":
            outline = [curve.CreateReversed() for curve in outline[2:] + outline[:2]]
        return outline, DB.Arc.Create(point(0, 0), inner / FOOT, 0.0, tau, *axes)

    def curves(self, frame):
        outline, bore = self.lining(frame)
        tilt = radians(self.value(frame, "tilt"))
        ends = [(0, -1000), (2000 * cos(tilt), 2000 * sin(tilt) - 1000)]
        road = Rig.LineOf(*(point(*end) for end in ends))
        if self.flaws.get(frame, ("",))[0] == "rut":
            road = self.rutted(*ends)
        styled = [*((curve, "Lining") for curve in (*outline, bore)), (road, "Carriageway")]
        styled += [(self.bolt(n), "Bolts") for n in range(round(self.value(frame, "bolts")))]
        return [self.rig.Styled(curve, style) for curve, style in styled]

    def rutted(self, start, end):
        """A spline that is straight but for a dip of 30 mm between two close knots."""

        def at(knot):
            share, dip = (knot - 2) / 4, 30 * max(0, 1 - abs(knot - 2.1) / 0.01)
            return point(start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]) - dip)

        return Rig.SplineOf(Func[float, DB.XYZ](at), net_list(float, [2.0, 2.09, 2.1, 2.11, 6.0]))

    def bolt(self, number):
        return Rig.LineOf(point(200 * number, 0), point(200 * number, 500))

    def draw(self, element, build):
        def timed():
            started = thread_time()
            geometry = net_list(DB.GeometryObject, build())
            self.drawing_s += thread_time() - started
            return geometry

        Rig.Draw(element, Func[List[DB.GeometryObject]](timed))
        return element

    def draw_instances(self, frame):
        # The bolts are a shared nested family, which a box selection takes along with its host.
        host = self.draw(self.named[frame], lambda: self.curves(frame)[: self.fixed_count(frame)])
        nested = self.rig.AddInstance(self.placing(frame), None, host)
        self.named[f"{frame} bolts"] = self.draw(
            nested,
            lambda: [self.rig.Styled(self.bolt(n), "Bolts") for n in range(self.value(frame, "bolts"))],
        )

    def fixed_count(self, frame):
        return 6 + {"sliver": 2, "gap": 1}.get(self.flaws.get(frame, ("",))[0], 0)

    def draw_lines(self, frame, add, curves):
        for n in range(self.fixed_count(frame)):
            self.named[f"{frame} {n}"] = self.draw(add(), lambda n=n: curves(frame)[n : n + 1])

    def draw_model_lines(self, frame):
        self.draw_lines(frame, lambda: self.rig.AddModelLine(self.placing(frame)), self.curves)

    def draw_detail_lines(self, frame):
        view = self.rig.AddView(direction(1, 0, 0), direction(0, 1, 0))
        self.draw_lines(frame, lambda: self.rig.AddDetailLine(view), self.curves)

    def draw_import(self, frame):
        corners = [(0, 0), (1000, 0), (1000.5, 0), (3000, 0), (3000, 2000), (0, 0)]
        polyline = Rig.PolyLineOf(net_list(DB.XYZ, (point(*corner) for corner in corners)))
        self.named[frame] = self.draw(self.rig.AddImport(self.placing(frame)), lambda: [polyline])

    def draw_solids(self, frame):
        """Each reaches from its frame's station to the next; the last, 1 m back from its own."""
        stations = [values["station"] for values in self.frames.values()]
        position = list(self.frames).index(frame)
        length_mm = stations[position + 1] - stations[position] if position + 1 < len(stations) else -1000
        length_mm -= 1000 * (position + 2 == len(stations))

        def build():
            outline, bore = self.lining(frame)
            loops = [DB.CurveLoop(), DB.CurveLoop()]
            for curve in outline:
                loops[0].Append(curve)
            loops[1].Append(bore)
            return [
                self.rig.Styled(Rig.PrismOf(net_list(DB.CurveLoop, loops), point(0, 0, -length_mm)), "Lining")
            ]

        self.draw(self.named[frame], build)

    def draw_family(self, frame):
        """In the family editor, the bolts are an array, which makes and deletes elements as it flexes."""
        self.draw_model_lines(frame)
        made = []

        def flex():
            alive = [line for line in made if self.rig.Document.GetElement(line.Id) is not None]
            count = self.value(frame, "bolts")
            for line in alive[count:]:
                self.rig.Delete(line)
            for n in range(len(alive), count):
                line = self.rig.AddModelLine(self.placing(frame))
                made.append(self.draw(line, lambda n=n: [self.rig.Styled(self.bolt(n), "Bolts")]))
            return ""

        flex()
        self.named["array"] = self.rig.AddGroup(net_list(DB.Element, made))
        self.rig.Constrain(Func[str](flex))

    def draw_alignment(self):
        length_mm = max(values["station"] for values in self.frames.values())
        placing = DB.Transform()
        placing.Origin = point(0, 0)
        placing.BasisX, placing.BasisY, placing.BasisZ = (
            direction(*(n == m for m in range(3))) for n in range(3)
        )
        # Looking for the alignment meets every line of the model, and this one has no style.
        self.draw(self.rig.AddModelLine(placing), lambda: [Rig.LineOf(point(9000, 0), point(9000, 500))])
        # Two lines, of which the second was drawn backwards.
        for first, last in ((0, length_mm / 3), (length_mm / 3, length_mm)):
            if self.bend_mm:
                axes = direction(-1, 0, 0), direction(0, 1, 0)
                turns = first / self.bend_mm, last / self.bend_mm
                curve = DB.Arc.Create(point(self.bend_mm, 0), self.bend_mm / FOOT, *turns, *axes)
            else:
                curve = Rig.LineOf(point(0, first), point(0, last))
            curve = self.rig.Styled(curve.CreateReversed() if first else curve, "Centre line")
            self.named["alignment"] = self.draw(self.rig.AddModelLine(placing), lambda curve=curve: [curve])

    # What a test may do to the model.

    def put(self, frame, parameter, value):
        self.rig.Put(*self.owners[frame, parameter], value / PARAMETERS[parameter][2])

    def add_text(self, element, name, text):
        self.rig.AddParameter(self.named[element], name, "text", "")
        self.rig.PutText(self.named[element], name, text)

    def freeze(self, parameter):
        """Takes the label off a dimension, which keeps its present value."""
        self.frozen[parameter] = True

    def spoil(self, frame, flaw, size_mm=0):
        self.flaws[frame] = flaw, size_mm

    def delete(self, name):
        self.rig.Delete(self.named.pop(name))

    def constrain(self, parameter, trouble):
        """Makes Revit object, in one of the ways that Rig.Constrain lists, to any change of a parameter."""
        frame, values = next(iter(self.frames.items()))
        self.rig.Constrain(
            Func[str](lambda: trouble * (abs(self.value(frame, parameter) - values[parameter]) > 1e-6))
        )

    def leak_on_rollback(self, frame):
        self.rig.OnRollBack(Action(lambda: self.put(frame, "lining", 999)))

    def make_read_only(self):
        self.rig.MakeReadOnly()

    def set_short_curve(self, size_mm):
        Rig.SetShortCurveTolerance(size_mm / FOOT)

    def make_lofts_empty(self):
        Rig.MakeLoftsEmpty()
