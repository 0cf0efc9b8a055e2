"""Which elements make which frame and part, and the plane that each frame is measured on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from sectiongate_bridge.errors import BridgeError
from sectiongate_bridge.grouping import SAME_PLANE_MM, SHARES, Section, Trace, group_sections, stations_of
from sectiongate_bridge.planes import Plane, Vector, dot, minus, plane_of, times
from sectiongate_bridge.snapshots import frame_data
from sectiongate_revit.alignment import Alignment
from sectiongate_revit.api import DB, MM_PER_FOOT, number_of, vector
from sectiongate_revit.strokes import Body, Reader, Stroke, all_of, cut, line_style, with_members

# With no contract there are no names, and everything selected is one part.
LONE_PART = "profile"
# Marks the solids that Loft makes, which are never read back as sections.
STAMP = "sectiongate"
_TOUCHING_MM = 1.0

Strokes = dict[str, dict[str, list[Stroke]]]  # by frame, then part


class Place(NamedTuple):
    plane: Plane
    station: float | None  # in feet; None leaves it to the contract
    element_ids: list[str]


class Layout:
    """Fixed when it is made, so that a part that moves in a case is seen to move.

    `contract` is the core's answer to `parameters` or `plan`, or None for the pre-loft check alone.
    """

    def __init__(self, document: Any, elements: Iterable[Any], contract: Mapping[str, Any] | None) -> None:
        self.document, self._contract = document, contract
        self._terms: Mapping[str, Any] = contract["revit"] if contract else {}
        self._reader = Reader(document)
        self._part_by_label: dict[str, str] = {
            _folded(part): part for part in (contract["parts"] if contract else ())
        }
        for part, labels in self._terms.get("parts", {}).items():
            self._part_by_label.update((_folded(label), part) for label in labels)
        self._alignment = self._find_alignment()
        # The elements that are cut, and for each of the others the frames that it has curves in.
        self._solids: list[str] = []
        self._near_solids: dict[str, list[str]] = {}  # by frame
        self._homes: dict[str, list[str]] = {}
        self._named_parts: dict[str, str] = {}
        self.places: dict[str, Place] = {}
        self._place(with_members(document, elements))
        self._present = {element.UniqueId for element in self._arrayable()}

    def strokes(self) -> Strokes:
        """The curves as they are now."""
        found: Strokes = {name: {} for name in self.places}
        # An array whose count is a parameter makes elements that nobody could have selected.
        added = [element.UniqueId for element in self._arrayable() if element.UniqueId not in self._present]
        for element_id, homes in {**self._homes, **{new: list(self.places) for new in added}}.items():
            for stroke in self._shapes(element_id)[0]:
                name = homes[0] if len(homes) == 1 else self._nearest(homes, stroke.point(0.5))
                found[name].setdefault(self._part(stroke), []).append(stroke)
        for name, stroke in self._cuts():
            found[name].setdefault(stroke.style, []).append(stroke)
        return found

    def _cuts(self) -> Iterator[tuple[str, Stroke]]:
        """By frame, the outlines of the solids, each with its part for a style."""
        bodies = {
            element_id: [body._replace(style=self._part(body)) for body in self._shapes(element_id)[1]]
            for element_id in self._solids
        }
        for name, element_ids in self._near_solids.items():
            near = (body for element_id in element_ids for body in bodies[element_id])
            yield from ((name, stroke) for stroke in cut(near, self.places[name].plane))

    def frames(self, strokes: Strokes | None = None) -> dict[str, Any]:
        """The "frames" of a snapshot. Numbers are copied at once, since any change voids Revit's curves."""
        strokes = strokes or self.strokes()
        return {
            name: frame_data(
                {part: [stroke.converted(plane) for stroke in own] for part, own in strokes[name].items()},
                plane,
                station,
            )
            for name, (plane, station, _) in self.places.items()
        }

    def _shapes(self, element_id: str) -> tuple[list[Stroke], list[Body]]:
        element = self.document.GetElement(element_id)
        return ([], []) if element is None else self._reader.shapes(element)

    def _nearest(self, names: Sequence[str], point: Vector) -> str:
        return min(names, key=lambda name: abs(self.places[name].plane.project(point)[2]))

    def _part(self, shape: Stroke | Body) -> str:
        if self._contract is None:
            return LONE_PART
        label = self._named_parts.get(shape.element_id) or shape.style
        # An unknown name goes on as it is, for the core to report as a part that nothing checks.
        return self._part_by_label.get(_folded(label), label)

    def _arrayable(self) -> list[Any]:
        kinds = (DB.CurveElement, DB.FamilyInstance) if self.document.IsFamilyDocument else ()
        return with_members(self.document, (e for kind in kinds for e in all_of(self.document, kind)))

    def _find_alignment(self) -> Alignment | None:
        if not (style := self._terms.get("alignment")):
            return None
        lines = [line for line in all_of(self.document, DB.CurveElement) if self._is_alignment(line)]
        strokes = [s for line in with_members(self.document, lines) for s in self._reader.shapes(line)[0]]
        return Alignment(strokes, style, self._terms["alignment_start_mm"] / MM_PER_FOOT)

    def _is_alignment(self, element: Any) -> bool:
        return (
            bool(style := self._terms.get("alignment"))
            and isinstance(element, DB.CurveElement)
            and not element.ViewSpecific
            and _folded(line_style(element)) == _folded(style or "")
        )

    def _place(self, elements: Sequence[Any]) -> None:
        stations = {frame["name"]: frame["station"] for frame in (self._contract or {}).get("frames", ())}
        can_cut = self._alignment is not None and None not in stations.values()
        traces: list[Trace] = []
        owners: list[str] = []
        for element in elements:
            if self._is_alignment(element) or _is_our_loft(element):
                continue
            strokes, bodies = self._reader.shapes(element)
            self._named_parts[element.UniqueId] = self._text(element, "part_parameter")
            if bodies and can_cut:
                self._solids.append(element.UniqueId)
            elif strokes:
                traces += self._traces(element, strokes)
                owners += [element.UniqueId] * len(strokes)
            elif bodies:
                raise BridgeError(
                    f"Element {number_of(element.Id)} is a solid, and nothing says where to cut it. "
                    "Give the contract [revit] alignment and each frame a station, or select profiles only."
                )
        if not traces and not self._solids:
            raise BridgeError(
                "The selection has no curves. Select model lines, detail lines or profile families."
            )
        if traces:
            self._place_sections(group_sections(traces, "ft"), owners, stations)
        if self._solids and self._alignment:
            self._place_cuts(self._alignment, stations)

    def _traces(self, element: Any, strokes: Sequence[Stroke]) -> list[Trace]:
        samples = [[stroke.point(share) for share in SHARES] for stroke in strokes]
        label = self._text(element, "frame_parameter")
        own_plane = _own_plane(self.document, element, [point for points in samples for point in points])
        if element.ViewSpecific and not label:
            # Every drafting view lies in the same plane.
            label = f"\0{element.OwnerViewId.ToString()}"
        work_plane = element.SketchPlane if isinstance(element, DB.ModelCurve) else None
        normal = None if work_plane is None else vector(work_plane.GetPlane().Normal)
        return [Trace(points, label, own_plane, normal) for points in samples]

    def _text(self, element: Any, term: str) -> str:
        """A text parameter of the element, or else of its type, its group or its view."""
        if not (name := self._terms.get(term)):
            return ""
        others = (element.GetTypeId(), element.GroupId, element.OwnerViewId)
        for owner in (element, *map(self.document.GetElement, others)):
            texts = (
                set() if owner is None else {(p.AsString() or "").strip() for p in owner.GetParameters(name)}
            )
            if len(texts := texts - {""}) > 1:
                raise BridgeError(
                    f'Element {number_of(owner.Id)} has several parameters named "{name}". Rename one.'
                )
            if texts:
                return str(texts.pop())
        return ""

    def _place_sections(
        self, sections: list[Section], owners: Sequence[str], stations: Mapping[str, float | None]
    ) -> None:
        measured = stations_of(sections)
        if self._alignment:
            crossings = [self._alignment.crossing(section.plane, section.centre) for section in sections]
            order = sorted(range(len(sections)), key=lambda n: crossings[n][0])
            measured = [crossings[n][0] for n in order]
            sections = [
                sections[n] if sections[n].has_own_axes else sections[n]._replace(plane=crossings[n][1])
                for n in order
            ]
        for name, section, station in zip(self._names(sections, owners, stations), sections, measured):
            element_ids = list(dict.fromkeys(owners[position] for position in section.positions))
            # Only an alignment says where station zero is.
            is_known = self._alignment is not None or stations.get(name) is None
            self.places[name] = Place(section.plane, station if is_known else None, element_ids)
            for element_id in element_ids:
                self._homes.setdefault(element_id, []).append(name)

    def _names(
        self, sections: Sequence[Section], owners: Sequence[str], stations: Mapping[str, float | None]
    ) -> list[str]:
        def described(section: Section) -> str:
            element = self.document.GetElement(owners[section.positions[0]])
            return f"the section with element {number_of(element.Id)}"

        if parameter := self._terms.get("frame_parameter"):
            known = {_folded(name): name for name in stations}
            named: dict[str, Section] = {}
            for section in sections:
                name = known.get(_folded(section.label), section.label)
                if name[:1] in ("", "\0"):
                    raise BridgeError(
                        f'"{parameter}" is empty for {described(section)}. Type its frame there.'
                    )
                if named.setdefault(name, section) is not section:
                    raise BridgeError(
                        f'Both {described(named[name])} and {described(section)} are "{name}". Rename one.'
                    )
            return list(named)
        if self._contract is None or self._contract["framesFromModel"]:
            return [f"section {number}" for number in range(1, len(sections) + 1)]
        if len(sections) != len(stations):
            smallest = min(sections, key=lambda section: len(section.positions))
            raise BridgeError(
                f"Sections in the selection: {len(sections)}. Frames in the contract: {len(stations)}. "
                f"The one with the fewest curves is {described(smallest)}. "
                "Select one section for each frame, or name them with [revit] frame_parameter."
            )
        return (
            list(stations) if None in stations.values() else sorted(stations, key=lambda n: stations[n] or 0)
        )

    def _place_cuts(self, alignment: Alignment, stations: Mapping[str, float | None]) -> None:
        boxes = {element_id: _corners(self.document.GetElement(element_id)) for element_id in self._solids}
        for name, station_mm in stations.items():
            station = (station_mm or 0.0) / MM_PER_FOOT
            if not alignment.covers(station):
                raise BridgeError(
                    f'The alignment does not reach the station of "{name}". '
                    "Extend it, or correct [revit] alignment_start_mm."
                )
            place = self.places.setdefault(name, Place(alignment.plane_at(station), station, []))
            self._near_solids[name] = [owner for owner, box in boxes.items() if _straddles(box, place.plane)]
        # A solid that only ends at a station does not have that frame's parameters.
        for name, stroke in self._cuts():
            if stroke.element_id not in self.places[name].element_ids:
                self.places[name].element_ids.append(stroke.element_id)


def _folded(name: str) -> str:
    """The style "Outer face" is the part outer_face."""
    return "_".join(name.casefold().replace("-", " ").replace("_", " ").split())


def _is_our_loft(element: Any) -> bool:
    return isinstance(element, DB.DirectShape) and element.ApplicationId == STAMP


def _own_plane(document: Any, element: Any, points: Sequence[Vector]) -> Plane | None:
    """The plane of a family instance's or a view's own axes that the points lie flat in, if there is one."""
    if isinstance(element, DB.FamilyInstance):
        # An adaptive component follows its points, and its transform says nothing about them.
        if DB.AdaptiveComponentInstanceUtils.IsAdaptiveComponentInstance(element):
            return None
        placing = element.GetTransform()
        origin, x, y, z = map(vector, (placing.Origin, placing.BasisX, placing.BasisY, placing.BasisZ))
        choices = [(x, y), (x, z), (y, z)]
    elif element.ViewSpecific:
        # A view's own origin moves with its crop, and means nothing on a plan.
        view = document.GetElement(element.OwnerViewId)
        origin, choices = (0.0, 0.0, 0.0), [(vector(view.RightDirection), vector(view.UpDirection))]
    else:
        return None
    offsets_by_axes = {}
    for axes in choices:
        normal = plane_of(origin, *axes, "ft").normal
        offsets_by_axes[axes] = sorted(dot(minus(point, origin), normal) for point in points)
    axes, offsets = min(offsets_by_axes.items(), key=lambda item: round(item[1][-1] - item[1][0], 6))
    if (offsets[-1] - offsets[0]) * MM_PER_FOOT > SAME_PLANE_MM:
        return None
    # Through the median, so that a stray curve is what lies off the plane, and not all the others.
    normal = plane_of(origin, *axes, "ft").normal
    return plane_of(minus(origin, times(normal, -offsets[len(offsets) // 2])), *axes, "ft")


def _corners(element: Any) -> list[Vector]:
    box = element.get_BoundingBox(None)
    return [] if box is None else [(x, y, z) for x, y, z in product(*zip(vector(box.Min), vector(box.Max)))]


def _straddles(corners: Sequence[Vector], plane: Plane) -> bool:
    """Spares Revit a cut for every solid at every station."""
    offsets = [plane.project(corner)[2] for corner in corners]
    return not offsets or (min(offsets) <= _TOUCHING_MM and max(offsets) >= -_TOUCHING_MM)
