"""What a DXF file says, as plain data that can be cached and read without ezdxf."""

from typing import Literal

from sectiongate.evidence.readings import Record

# Why something is not on show. Empty when it is.
State = Literal["", "frozen layer", "layer off", "invisible", "unused block"]


class Located(Record):
    space: str  # "modelspace", "paperspace Layout1", "block DOOR" or "LAYER table"
    handle: str = ""
    layer: str = ""
    state: State = ""

    @property
    def place(self) -> str:
        return f"{self.space}, handle {self.handle}" if self.handle else self.space


class DxfText(Located):
    text: str  # with formatting and escapes resolved
    kind: str


class DxfDimension(Located):
    kind: str
    # From its definition points, in drawing units or degrees. None when they define nothing.
    measured: float | None
    is_angle: bool
    factor: float  # DIMLFAC, by which CAD multiplies a length before it shows it
    displayed: str
    overridden: bool  # someone typed over the number


class DxfLayer(Record):
    name: str
    state: Literal["on", "off", "frozen"]


class DxfInventory(Record):
    """Header values are None where the file has none."""

    version: str | None
    binary: bool
    code_page: str | None
    encoding: str
    insunits: int | None  # shown, never trusted
    layouts: tuple[str, ...]
    layers: tuple[DxfLayer, ...]
    blocks: tuple[str, ...]
    entities: dict[str, int]  # in model space, by type
    text_count: int
    dimensions: tuple[DxfDimension, ...]
    repairs: tuple[str, ...]  # whole sentences
    unread: tuple[str, ...]


class DxfWording(Record):
    texts: tuple[DxfText, ...]
    passages: tuple[tuple[int, ...], ...]  # neighbouring texts in reading order, by their position above
    dimensions: tuple[DxfDimension, ...]
    unread: tuple[str, ...]  # whole sentences about what may hold text that was not read
