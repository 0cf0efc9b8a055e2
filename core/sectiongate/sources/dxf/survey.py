"""One pass over a drawing for every piece of text, and for whatever may hide some."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ezdxf.document import Drawing
from ezdxf.entities.attrib import AttDef, BaseAttrib
from ezdxf.entities.dimension import Dimension
from ezdxf.entities.dxfentity import DXFEntity, DXFTagStorage
from ezdxf.entities.insert import Insert
from ezdxf.entities.mleader import MultiLeader
from ezdxf.entities.mtext import MText
from ezdxf.entities.text import Text
from ezdxf.layouts.blocklayout import BlockLayout
from msgspec.structs import asdict

from sectiongate.errors import listed
from sectiongate.sources.dxf.contents import (
    DxfDimension,
    DxfInventory,
    DxfLayer,
    DxfText,
    DxfWording,
    Located,
    State,
)
from sectiongate.sources.dxf.dimensions import read_dimension
from sectiongate.sources.dxf.garbling import looks_garbled
from sectiongate.sources.dxf.loading import MALFORMED, Loaded
from sectiongate.sources.dxf.passages import Piece, passages, piece_of
from sectiongate.sources.dxf.wording import plain_line, plain_name, plain_paragraphs

_WORDLESS = frozenset(
    [
        "LINE",
        "ARC",
        "CIRCLE",
        "ELLIPSE",
        "SPLINE",
        "HELIX",
        "LWPOLYLINE",
        "POLYLINE",
        "MLINE",
        "POINT",
        "XLINE",
        "RAY",
        "HATCH",
        "MPOLYGON",
        "SOLID",
        "TRACE",
        "3DFACE",
        "MESH",
        "3DSOLID",
        "REGION",
        "BODY",
        "SURFACE",
        "EXTRUDEDSURFACE",
        "LOFTEDSURFACE",
        "REVOLVEDSURFACE",
        "SWEPTSURFACE",
        "PLANESURFACE",
        "NURBSURFACE",
        "LEADER",
        "VIEWPORT",
        "WIPEOUT",
        "SHAPE",
        "LIGHT",
    ]
)
_OPAQUE = {
    "IMAGE": "attached pictures",
    "OLE2FRAME": "embedded objects, such as pasted Excel tables",
    "PDFUNDERLAY": "PDF underlays",
    "ACAD_PROXY_ENTITY": "objects of another program, such as Civil 3D labels",
}
_LAYER_STATES: dict[str, State] = {"frozen": "frozen layer", "off": "layer off"}


class Layers(dict[str, DxfLayer]):
    """By folded name, since CAD ignores the case of layer names."""

    def __init__(self, document: Drawing) -> None:
        for layer in document.layers:
            name = plain_name(layer.dxf.name or "")
            self[name.casefold()] = DxfLayer(
                name=name, state="frozen" if layer.is_frozen() else "off" if layer.is_off() else "on"
            )

    def of(self, entity: DXFEntity) -> DxfLayer:
        """An entity may name a layer that the table lacks, which then exists."""
        name = plain_name(_graphic(entity, "layer") or "0")
        if name.casefold() not in self:
            self[name.casefold()] = DxfLayer(name=name, state="on")
        return self[name.casefold()]


def read_wording(loaded: Loaded) -> DxfWording:
    document = loaded.document
    found = _Survey(document)
    names = (
        ("LAYER table", "layer name", [layer.name for layer in found.layers.values()]),
        ("BLOCK table", "block name", _block_names(document)),
        ("layouts", "layout name", _layout_names(loaded)),
    )
    texts = found.texts + [
        DxfText(space=space, kind=kind, text=name) for space, kind, some in names for name in some
    ]
    unread = [f"text in {what}: {listed(places, 3)}" for what, places in found.unread.items()]
    if losses := loaded.losses():
        unread.append(f"whatever was lost in repairing the file: {listed(losses, 3)}")
    if garbled := [text for text in texts if looks_garbled(text.text)]:
        unread.append(
            f'text garbled as {loaded.encoding} ({len(garbled)}), such as "{garbled[0].text[:40]}" '
            f"in {garbled[0].place}: state the encoding, for example cp949, cp932, gbk, cp1251 or utf-8"
        )
    return DxfWording(
        texts=tuple(texts),
        passages=tuple(passages(found.pieces)),
        dimensions=tuple(found.dimensions),
        unread=tuple(unread),
    )


def take_inventory(loaded: Loaded, wording: DxfWording) -> DxfInventory:
    document, header = loaded.document, loaded.header
    return DxfInventory(
        version=header.version,
        binary=header.binary,
        code_page=header.code_page,
        encoding=loaded.encoding,
        insunits=header.insunits,
        layouts=_layout_names(loaded),
        layers=tuple(_Survey(document).layers.values()),
        blocks=_block_names(document),
        entities=dict(Counter(entity.dxftype() for entity in document.modelspace()).most_common()),
        text_count=len(wording.texts),
        dimensions=wording.dimensions,
        repairs=loaded.repairs,
        unread=wording.unread,
    )


def _block_names(document: Drawing) -> tuple[str, ...]:
    """Those that a person gave. CAD's own start with a star or, for arrowheads, an underscore."""
    return tuple(plain_name(block.name) for block in document.blocks if not block.name.startswith(("*", "_")))


def _layout_names(loaded: Loaded) -> tuple[str, ...]:
    # A file from before R13 has no layouts, although ezdxf gives it two.
    has_layouts = (loaded.header.version or "") > "AC1009"
    return tuple(map(plain_name, loaded.document.layouts.names())) if has_layouts else ()


class _Survey:
    """Reads each block once, however often it is placed, so the work never exceeds the size of the file."""

    def __init__(self, document: Drawing) -> None:
        self.document = document
        self.layers = Layers(document)
        self.texts: list[DxfText] = []
        self.pieces: list[Piece] = []
        self.dimensions: list[DxfDimension] = []
        self.unread: dict[str, list[str]] = {}
        # Blocks that only draw a dimension or a table, whose text is reported with their owner.
        self._spoken_for: set[str] = set()
        self._placed: list[str] = []

        for layout in document.layouts:
            space = "modelspace" if layout.is_modelspace else f"paperspace {plain_name(layout.name)}"
            self._read(layout, space, "")
        waiting = {block.name.casefold(): block for block in document.blocks if not block.is_any_layout}
        for name in self._placed:  # grows as blocks place further blocks
            if (block := waiting.pop(name, None)) is not None:
                self._read_block(block, "")
        # A "*" block draws something that another block may yet turn out to own.
        for name in sorted(waiting, key=lambda name: name.startswith("*")):
            if name not in self._spoken_for:
                self._read_block(waiting[name], "unused block")

    def _read_block(self, block: BlockLayout, state: State) -> None:
        if block.block is not None and block.block.is_xref:
            self.unread.setdefault("external references", []).append(plain_name(block.name))
        self._read(block, f"block {plain_name(block.name)}", state)

    def _read(self, entities: Iterable[DXFEntity], space: str, state: State) -> None:
        for entity in entities:
            if entity.dxftype() in _WORDLESS:
                self.layers.of(entity)
                continue
            at = self._locate(entity, space, state)
            try:
                for kind, text in self._words(entity, at):
                    if text.strip():
                        self.texts.append(DxfText(**asdict(at), kind=kind, text=text))
                        self.pieces += filter(None, [piece_of(entity, text, space, len(self.texts) - 1)])
            except MALFORMED:
                self.unread.setdefault("damaged entities", []).append(at.place)
            if isinstance(entity, Insert):
                self._read(entity.attribs, space, at.state)

    def _locate(self, entity: DXFEntity, space: str, state: State) -> Located:
        layer = self.layers.of(entity)
        if (isinstance(entity, BaseAttrib) and entity.is_invisible) or is_invisible(entity):
            state = state or "invisible"
        state = state or _LAYER_STATES.get(layer.state, "")
        return Located(space=space, handle=entity.dxf.handle or "", layer=layer.name, state=state)

    def _words(self, entity: DXFEntity, at: Located) -> Iterator[tuple[str, str]]:
        """Pairs of kind and text."""
        if isinstance(entity, BaseAttrib):
            several_lines = entity.has_embedded_mtext_entity
            text = (
                plain_paragraphs(entity.virtual_mtext_entity().text)
                if several_lines
                else plain_line(entity.dxf.text)
            )
            if isinstance(entity, AttDef):
                yield "attribute tag", plain_line(entity.dxf.tag or "")
                yield "attribute prompt", plain_line(entity.dxf.prompt or "")
            yield (
                "attribute default" if isinstance(entity, AttDef) and not entity.is_const else "attrib",
                text,
            )
        elif isinstance(entity, Text):
            yield "TEXT", plain_line(entity.dxf.text)
        elif isinstance(entity, MText):
            # Before R2018 each further column is an entity of its own, which ezdxf takes out of the layout.
            columns = (entity, *(entity.columns.linked_columns if entity.columns else ()))
            yield "MTEXT", "\n".join(plain_paragraphs(column.text) for column in columns)
        elif isinstance(entity, Insert):
            self._placed.append(entity.dxf.name.casefold())
            if entity.block() is None:
                self.unread.setdefault("blocks that the file lacks", []).append(plain_name(entity.dxf.name))
        elif isinstance(entity, Dimension):
            dimension = read_dimension(entity, at)
            self.dimensions.append(dimension)
            self._spoken_for.add(entity.dxf.get("geometry", "").casefold())
            yield "dimension override" if dimension.overridden else "dimension", dimension.displayed
        elif isinstance(entity, MultiLeader):
            yield from (("multileader", text) for text in self._leader_words(entity))
        elif entity.dxftype() == "TOLERANCE":
            yield "tolerance", plain_paragraphs(entity.dxf.content.replace("%%v", " "))
        elif isinstance(entity, DXFTagStorage) and entity.dxftype() == "ACAD_TABLE":
            yield from (("table", text) for text in self._table_words(entity))
        elif isinstance(entity, DXFTagStorage) and entity.dxftype() in ("ARCALIGNEDTEXT", "RTEXT"):
            yield from (("TEXT", plain_line(tag.value)) for tag in entity.xtags if tag.code == 1)
        else:
            what = _OPAQUE.get(entity.dxftype(), f"{entity.dxftype()} objects")
            self.unread.setdefault(what, []).append(at.place)

    def _leader_words(self, leader: MultiLeader) -> Iterator[str]:
        if leader.context.mtext is not None:
            yield plain_paragraphs(leader.context.mtext.default_content)
        if leader.context.block is not None:
            record = self.document.entitydb.get(leader.context.block.block_record_handle or "")
            self._placed += [] if record is None else [record.dxf.name.casefold()]
        yield from (plain_paragraphs(attribute.text) for attribute in leader.block_attribs)

    def _table_words(self, table: DXFTagStorage) -> list[str]:
        """The cells as drawn, with their formulas worked out; or as stored, if the table is not drawn."""
        name = table.dxf.get("geometry", "")
        if (block := self.document.blocks.get(name)) is not None and len(block):
            self._spoken_for.add(name.casefold())
            self._placed += (cell.dxf.name.casefold() for cell in block if isinstance(cell, Insert))
            pieces = [
                piece for cell in block for piece in (cell.attribs if isinstance(cell, Insert) else [cell])
            ]
            at = Located(space="")
            return [
                text
                for piece in pieces
                if isinstance(piece, Text | MText)
                for _, text in self._words(piece, at)
            ]
        # A long cell is stored in chunks: any number with code 2 or 303, then the last with 1 or 302.
        tags = table.xtags.get_subclass("AcDbTable")
        stored = "".join(
            tag.value + "\0" * (tag.code in (1, 302)) for tag in tags if tag.code in (1, 2, 302, 303)
        )
        return [plain_paragraphs(cell) for cell in dict.fromkeys(stored.split("\0"))]


def is_invisible(entity: DXFEntity) -> bool:
    """True of whatever a dynamic block's current visibility state hides."""
    return bool(_graphic(entity, "invisible"))


def _graphic(entity: DXFEntity, attribute: str) -> Any:
    # ezdxf keeps the types that it does not know as raw tags.
    if isinstance(entity, DXFTagStorage):
        return entity.graphic_properties().get(attribute)
    return entity.dxf.get(attribute) if entity.dxf.is_supported(attribute) else None
