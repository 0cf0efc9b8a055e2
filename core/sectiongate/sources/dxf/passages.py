"""Which texts a person reads as one, since a note is often typed as a TEXT for each line or word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import isfinite
from typing import NamedTuple

from ezdxf.entities.dxfentity import DXFEntity
from ezdxf.entities.mtext import MText
from ezdxf.entities.text import Text
from ezdxf.math import Vec2

# In text heights. Korean titles have wide gaps between letters, and notes are spaced up to double.
_WORD_GAP, _LINE_GAP = 4, 3.5


class Piece(NamedTuple):
    """Where a text lies, along its own direction and up from it."""

    number: int  # among the file's texts
    side: tuple[str, int]  # its space and its direction in degrees
    left: float
    right: float
    base: float
    height: float


def piece_of(entity: DXFEntity, text: str, space: str, number: int) -> Piece | None:
    if isinstance(entity, MText):
        height, angle = entity.dxf.char_height, entity.get_rotation()
    elif isinstance(entity, Text):
        height, angle = entity.dxf.height, entity.dxf.rotation
    else:
        return None
    # Programs that know no font leave the start of centred text at 0, 0.
    start = Vec2(entity.dxf.insert or (isinstance(entity, Text) and entity.dxf.align_point) or (0, 0))
    if not isfinite(start.x + start.y + height + angle):
        return None
    left, base = start.rotate_deg(-round(angle))
    # Few letters are wider than they are high.
    return Piece(number, (space, round(angle) % 360), left, left + len(text) * height, base, height)


def passages(pieces: Iterable[Piece]) -> Iterator[tuple[int, ...]]:
    """The numbers of neighbouring texts, in reading order."""
    sides = defaultdict(list)
    for piece in pieces:
        sides[piece.side].append(piece)
    for side in sides.values():
        found: list[list[int]] = []
        above: list[tuple[Piece, list[int]]] = []  # the last line of each passage that may go on
        for row in _rows(side):
            above = [entry for entry in above if entry[0].base - row[0].base <= _LINE_GAP * entry[0].height]
            lines = [(line, numbers, _take_above(above, line)) for line, numbers in _lines(row)]
            for line, numbers, passage in lines:
                found += [] if passage else [passage]
                passage += numbers
                above.append((line, passage))
        yield from (tuple(passage) for passage in found if len(passage) > 1)


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.base):
        if not rows or rows[-1][0].base - piece.base > piece.height / 2:
            rows.append([])
        rows[-1].append(piece)
    return rows


def _lines(row: list[Piece]) -> list[tuple[Piece, list[int]]]:
    """Each run of texts with no wide gap, as one piece."""
    lines: list[tuple[Piece, list[int]]] = []
    for piece in sorted(row, key=lambda piece: piece.left):
        if lines and piece.left - lines[-1][0].right <= _WORD_GAP * piece.height:
            line, numbers = lines[-1]
            lines[-1] = line._replace(right=max(line.right, piece.right)), numbers
            numbers.append(piece.number)
        else:
            lines.append((piece, [piece.number]))
    return lines


def _take_above(above: list[tuple[Piece, list[int]]], line: Piece) -> list[int]:
    """The passage that this line goes on with, or a new one."""
    for position, (last, _) in enumerate(above):
        if last.left <= line.right and line.left <= last.right:
            return above.pop(position)[1]
    return []
