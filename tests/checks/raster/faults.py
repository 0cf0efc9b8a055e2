"""Faults to put into a part. Each takes its points, a size in mm and a place along it from 0 to 1."""

import numpy as np

from tests.checks.raster.drafting import lengths_along


def _normal(line, at):
    dx, dy = line[min(at + 3, len(line) - 1)] - line[max(at - 3, 0)]
    return np.array([-dy, dx]) / np.hypot(dx, dy)


def _index(line, place):
    return round(place * (len(line) - 1))


def dent(line, size_mm, place):
    along, at = lengths_along(line), _index(line, place)
    depth = np.cos(((along - along[at]) / size_mm).clip(-1, 1) * np.pi / 2) ** 2
    return line + size_mm * depth[:, None] * _normal(line, at)


def spur(line, size_mm, place):
    at = _index(line, place)
    return [line, np.array([line[at], line[at] + size_mm * _normal(line, at)])]


def gap(line, size_mm, place):
    """Its middle is `size_mm` from both sides."""
    along = lengths_along(line)
    from_middle = along - along[_index(line, place)]
    return [piece for piece in (line[from_middle < -size_mm], line[from_middle > size_mm]) if len(piece) > 1]


def short_end(line, size_mm, place):
    line = line if place < 0.5 else line[::-1]
    return line[lengths_along(line) > size_mm * (2 if is_closed(line) else 1)]


def chord(line, size_mm, place):
    at = _index(line, place)
    for reach in range(2, len(line)):
        first, last = max(0, at - reach), min(len(line) - 1, at + reach)
        (dx, dy), (x, y) = line[last] - line[first], (line[first:last] - line[first]).T
        if abs(x * dy - y * dx).max() > size_mm * np.hypot(dx, dy):
            return np.concatenate([line[: first + 1], line[last:]])
    return None


def overhang(line, size_mm, place):
    line = line if place < 0.5 else line[::-1]
    onward = (line[-1] - line[-4]) / np.hypot(*(line[-1] - line[-4]))
    run_mm = size_mm + 0.12 * lengths_along(line)[-1]
    return None if is_closed(line) else np.concatenate([line, [line[-1] + run_mm * onward]])


def shift(line, size_mm, place):
    across = np.linalg.svd(line - line.mean(axis=0), full_matrices=False)[2][1]
    return line + across * size_mm / 2 * (1 if place < 0.5 else -1)


def resize(line, size_mm, place):
    from_middle = line - line.mean(axis=0)
    return line + from_middle * size_mm / np.hypot(*from_middle.T).max() * (-1 if place < 0.5 else -1.5)


def mirror(line, size_mm, place):
    turned = line * (-1, 1)
    return turned if abs(turned.mean(axis=0) - line.mean(axis=0)).max() > 2 * size_mm else None


def wrong_unit(line, size_mm, place):
    return line * (0.3048, 25.4, 1000, 0.001)[int(40 * place) % 4]


def is_closed(line):
    return np.allclose(line[0], line[-1])


LOCAL = (dent, spur, gap, short_end, chord)
WHOLE = (shift, resize, overhang, mirror, wrong_unit)
