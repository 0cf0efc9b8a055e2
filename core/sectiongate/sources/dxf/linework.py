"""Model space with every block expanded: curves that know their layer, their blocks and their entity."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ezdxf.entities.dxfentity import DXFEntity
from ezdxf.entities.insert import Insert
from ezdxf.entities.lwpolyline import LWPolyline
from ezdxf.entities.polyline import Polyline
from ezdxf.layouts.blocklayout import BlockLayout
from ezdxf.math import Matrix44
from ezdxf.xclip import XClip

from sectiongate.errors import GateError, listed, suggest
from sectiongate.geometry.curves import Curve, Part, Point
from sectiongate.geometry.measure import bounds
from sectiongate.sources.dxf.contents import DxfLayer
from sectiongate.sources.dxf.loading import MALFORMED, Loaded
from sectiongate.sources.dxf.shapes import DRAWERS, Pen, UnreadableError
from sectiongate.sources.dxf.survey import Layers, is_invisible
from sectiongate.sources.dxf.wording import plain_name

MAX_NESTING = 32
MAX_ENTITIES = 1_000_000
MAX_POINTS = 5_000_000

# These describe or decorate a section. Any other type without a drawer is linework that is lost.
_ANNOTATION = frozenset(
    [
        "TEXT",
        "MTEXT",
        "ATTDEF",
        "ATTRIB",
        "RTEXT",
        "ARCALIGNEDTEXT",
        "DIMENSION",
        "ARC_DIMENSION",
        "LARGE_RADIAL_DIMENSION",
        "LEADER",
        "MULTILEADER",
        "MLEADER",
        "TOLERANCE",
        "ACAD_TABLE",
        "HATCH",
        "WIPEOUT",
        "POINT",
        "XLINE",
        "RAY",
        "SHAPE",
        "IMAGE",
        "OLE2FRAME",
        "PDFUNDERLAY",
        "DWFUNDERLAY",
        "DGNUNDERLAY",
        "VIEWPORT",
        "LIGHT",
    ]
)

Window = tuple[float, float, float, float]


class Stroke(NamedTuple):
    """One entity in one place."""

    layer: str
    blocks: tuple[str, ...]  # the blocks that hold it, outermost first
    handle: str  # with those of its block references in front: "2F/1A"
    curves: tuple[Curve, ...] = ()
    levels_mm: tuple[float, ...] = ()  # its lowest and highest z
    unreadable: str = ""  # what it is, when it has linework that could not be read


class _Holder(NamedTuple):
    """What the entities of a block take from the references that place it."""

    matrix: Matrix44
    layer: DxfLayer | None = None
    blocks: tuple[str, ...] = ()
    handles: str = ""


class Linework:
    def __init__(
        self, loaded: Loaded, path: Path, content_hash: str, mm_per_unit: float, origin: Point
    ) -> None:
        if losses := loaded.losses():
            problem = f"this DXF is damaged, and repairing it could change its linework: {listed(losses, 3)}."
            raise GateError(path, problem, "Export it again.")
        self._document, self._path, self._content_hash = loaded.document, path, content_hash
        self._to_mm = Matrix44.translate(-origin[0], -origin[1], 0) @ Matrix44.scale(mm_per_unit)
        self._layers = Layers(loaded.document)
        self._sizes: dict[tuple[str, int], tuple[int, int]] = {}  # by block and depth
        self._points = 0
        self._repairs = loaded.repairs
        self.strokes: list[Stroke] = []
        count, vertices = self._size(loaded.document.modelspace(), 0)
        self._admit(vertices)
        if count > MAX_ENTITIES:
            raise self._over_limit(f"its blocks expand to over {MAX_ENTITIES:,} entities")
        self._draw(loaded.document.modelspace(), _Holder(self._to_mm))

    def by_layer(self) -> dict[str, Part]:
        """A part for each layer that has linework, whether or not the layer is on show."""
        layers: dict[str, list[Stroke]] = {}
        for stroke in self.strokes:
            layers.setdefault(stroke.layer, []).append(stroke)
        return {layer: self._part(strokes) for layer, strokes in layers.items()}

    def select(
        self, layer: str | None = None, block: str | None = None, window: Window | None = None
    ) -> Part:
        """What meets every condition given. A window, in the file's coordinates, takes whole entities."""
        strokes = self.strokes
        if layer is not None:
            layer = self._known("layer", layer, (known.name for known in self._layers.values()))
            strokes = [stroke for stroke in strokes if stroke.layer == layer]
        else:
            # Superseded linework is often left on a hidden layer, under the linework that replaced it.
            strokes = self.shown()
        if block is not None:
            block = self._known("block", block, (plain_name(known.name) for known in self._document.blocks))
            strokes = [stroke for stroke in strokes if block in stroke.blocks]
        if window is not None:
            xs, ys, _ = zip(*self._to_mm.transform_vertices((window[:2], window[2:])), strict=True)
            strokes = [stroke for stroke in strokes if _lies_in(stroke, (min(xs), min(ys), max(xs), max(ys)))]
        return self._part(strokes)

    def shown(self) -> list[Stroke]:
        return [stroke for stroke in self.strokes if self._layers[stroke.layer.casefold()].state == "on"]

    def notes(self) -> tuple[str, ...]:
        """Whole sentences about what was repaired or left out."""
        lost = [stroke for stroke in self.strokes if stroke.unreadable]
        notes = [f"{self._path.name} was repaired on reading. {repair}" for repair in self._repairs[:1]]
        if lost:
            notes.append(f"Not read from {self._path.name}: {_described(lost)}.")
        return tuple(notes)

    def _known(self, kind: str, name: str, names: Iterable[str]) -> str:
        by_folded = {known.casefold(): known for known in names}
        if name.casefold() not in by_folded:
            raise GateError(self._path, f'there is no {kind} "{name}".', suggest(name, by_folded.values()))
        return by_folded[name.casefold()]

    def _part(self, strokes: list[Stroke]) -> Part:
        if lost := [stroke for stroke in strokes if stroke.unreadable]:
            remedy = "Explode that into lines and arcs, or move it to another layer."
            return Part((), defect=f"it holds {_described(lost)}, which cannot be read as curves. {remedy}")
        levels_mm = [level for stroke in strokes for level in stroke.levels_mm]
        return Part(
            curves=tuple(curve for stroke in strokes for curve in stroke.curves),
            ids=tuple(f"{self._content_hash}:{stroke.handle}" for stroke in strokes for _ in stroke.curves),
            off_plane_mm=max(levels_mm, default=0.0) - min(levels_mm, default=0.0),
        )

    def _over_limit(self, problem: str) -> GateError:
        remedy = "Export only the sections (WBLOCK), and check the unit."
        return GateError(self._path, f"{problem}, which is the limit.", remedy)

    def _size(self, entities: Iterable[DXFEntity], depth: int) -> tuple[int, int]:
        """How many entities and vertices these expand to, so that a runaway file is refused at once."""
        if depth > MAX_NESTING:
            raise self._over_limit(f"a block holds itself, or blocks nest over {MAX_NESTING} deep")
        count = vertices = 0
        for entity in entities:
            count += 1
            if isinstance(entity, LWPolyline | Polyline):
                vertices += len(entity)
            elif isinstance(entity, Insert) and (block := _block_of(entity)) is not None:
                if (block.name, depth) not in self._sizes:
                    self._sizes[block.name, depth] = self._size(block, depth + 1)
                inner_count, inner_vertices = self._sizes[block.name, depth]
                count += (inner_count + 1) * entity.mcount - 1
                vertices += inner_vertices * entity.mcount
        return count, vertices

    def _admit(self, points: int) -> None:
        if points > MAX_POINTS:
            raise self._over_limit(f"its linework has over {MAX_POINTS:,} points")

    def _draw(self, entities: Iterable[DXFEntity], holder: _Holder) -> None:
        for entity in entities:
            kind = entity.dxftype()
            if kind in _ANNOTATION or is_invisible(entity):
                continue
            layer = self._layers.of(entity)
            # Layer 0 takes the layer of the reference, and freezing that hides the whole block.
            if holder.layer is not None and (layer.name == "0" or holder.layer.state == "frozen"):
                layer = holder.layer
            stroke = Stroke(layer.name, holder.blocks, f"{holder.handles}{entity.dxf.handle}")
            try:
                if isinstance(entity, Insert):
                    self._place(entity, holder, layer, stroke.handle)
                elif kind in DRAWERS:
                    self._stroke(entity, holder.matrix, stroke)
                else:
                    raise UnreadableError
            except MALFORMED as error:
                what = str(error) if isinstance(error, UnreadableError) and error.args else kind
                self.strokes.append(stroke._replace(unreadable=what))

    def _stroke(self, entity: DXFEntity, matrix: Matrix44, stroke: Stroke) -> None:
        pen = Pen(matrix)
        DRAWERS[entity.dxftype()](pen, entity)
        self._points += len(pen.levels_mm)
        self._admit(self._points)
        if pen.curves:
            self.strokes.append(
                Stroke(*stroke[:3], tuple(pen.curves), (min(pen.levels_mm), max(pen.levels_mm)))
            )

    def _place(self, reference: Insert, holder: _Holder, layer: DxfLayer, handle: str) -> None:
        block = _block_of(reference)
        if block is None or block.block is None or block.block.is_xref:
            raise UnreadableError("an external or missing block")
        if XClip(reference).is_clipping_enabled:
            raise UnreadableError("a clipped block")
        blocks = (*holder.blocks, plain_name(self._true_name(block)))
        for copy in reference.multi_insert() if reference.mcount > 1 else (reference,):
            self._draw(block, _Holder(copy.matrix44() @ holder.matrix, layer, blocks, f"{handle}/"))

    def _true_name(self, block: BlockLayout) -> str:
        """A dynamic block that has been stretched is saved as "*U12", with a pointer to the original."""
        if block.block_record.has_xdata("AcDbBlockRepBTag"):
            for code, handle in block.block_record.get_xdata("AcDbBlockRepBTag"):
                if code == 1005 and (original := self._document.entitydb.get(handle)) is not None:
                    return str(original.dxf.name)
        return block.name


def _described(unreadable: Iterable[Stroke]) -> str:
    return listed(f"{stroke.unreadable} (handle {stroke.handle})" for stroke in unreadable)


def _block_of(reference: Insert) -> BlockLayout | None:
    return reference.block() if reference.dxf.name else None


def _lies_in(stroke: Stroke, window_mm: Window) -> bool:
    if not stroke.curves:
        return False
    box = bounds(Part(stroke.curves))
    # A window typed from the entity's own coordinates must take it, whatever the rounding.
    left, bottom, right, top = window_mm
    return min(box.min_x - left, box.min_y - bottom, right - box.max_x, top - box.max_y) >= -1e-3
