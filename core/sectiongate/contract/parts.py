"""[geometry], [mutation] and [parts]: the model, and what its parts must measure."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from math import sqrt
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from sectiongate.contract.expressions import Formula, Values, expression
from sectiongate.contract.terms import NotNegative, Positive, Reference, Terms, Words, parameters_in
from sectiongate.geometry.measure import PROPERTIES
from sectiongate.units import LengthUnit

ModelKind = Literal["python", "command", "snapshot", "dxf", "host"]
_MODEL_KINDS: tuple[ModelKind, ...] = ("python", "command", "snapshot", "dxf", "host")
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


class WiringPolicy(Terms, rename="camel"):
    dimension_mm: float = 0.5
    response_mm: float = 2.0
    still_mm: float = 1e-6
    # The model states its own accuracy, so without a cap it could excuse any leak.
    accuracy_cap_mm: float = 0.5


_DEFAULTS = WiringPolicy()


def _in_own_unit(limit_mm: float, name: str, size: float | None) -> float:
    """A limit in mm, for the property `name`. For an area: a strip that wide round a square of its size."""
    if name == "area":
        return round(limit_mm * 4 * sqrt(max(size or 0.0, 1.0)), 9)
    return 0.0 if name == "count" else limit_mm


class Geometry(Terms):
    python: Words | None = None
    command: tuple[str, ...] | None = None
    snapshot: Words | None = None
    dxf: Words | None = None
    host: Literal["dynamo", "revit"] | None = None
    unit: LengthUnit | None = None  # of a DXF model, whose header is often absent or wrong
    files: tuple[Words, ...] = ()  # patterns for more files that the model is made of
    time_limit_s: Positive = 900.0  # for each case; a real regeneration takes about 150 s

    def __post_init__(self) -> None:
        if sum(getattr(self, kind) is not None for kind in _MODEL_KINDS) != 1:
            raise ValueError(f"give exactly one of {', '.join(_MODEL_KINDS)}.")
        if self.python and not re.fullmatch(r".+\.py:\w+", self.python, re.IGNORECASE):
            raise ValueError('python must name a file and a function, as in "model.py:build".')
        if self.command is not None and not any("{out}" in word for word in self.command[1:]):
            raise ValueError(
                "the command is not told where to write its snapshot. Give it word by word, with {out}, "
                'as in ["make-model", "{book}", "{out}"].'
            )
        if self.unit and not self.dxf:
            raise ValueError("unit is for a dxf model only: a snapshot states its own, and python gives mm.")

    @property
    def kind(self) -> ModelKind:
        return next(kind for kind in _MODEL_KINDS if getattr(self, kind) is not None)

    def references(self) -> Iterator[Reference]:
        # Braces inside a longer word may be the program's own, as in a line of code.
        for word in self.command or ():
            if (match := re.fullmatch(r"(?:[-/][\w-]+[=:])?\{(\w+)\}", word)) and match[1] not in (
                "out",
                "python",
            ):
                yield Reference("source", match[1])


class Mutation(Terms):
    skip: Words | None = None
    # Up to this many are spent on running every control both ways: an hour for a real model.
    regenerations: Annotated[int, msgspec.Meta(ge=4, le=1000)] = 25


class Dimension(Terms):
    equals: Formula
    tolerance: NotNegative | None = None
    response_tolerance: NotNegative | None = None
    authority: Words | None = None  # who says so, such as "sheet 4, detail B"

    def __post_init__(self) -> None:
        self.normalise_formulas("equals")

    def references(self) -> Iterator[Reference]:
        return parameters_in(self.equals)

    @property
    def names(self) -> tuple[str, ...]:
        return expression(self.equals).names

    def limits(self, name: str, size: float | None) -> tuple[float, float]:
        """The tolerances of the dimension and of its response, in the unit of the property `name`."""
        dimension, response = self.tolerance, self.response_tolerance
        return (
            _in_own_unit(_DEFAULTS.dimension_mm, name, size) if dimension is None else dimension,
            _in_own_unit(_DEFAULTS.response_mm, name, size) if response is None else response,
        )


Measure = Formula | Dimension | None


def _completed(name: str, stated: Formula | Dimension) -> Dimension:
    try:
        dimension = stated if isinstance(stated, Dimension) else Dimension(equals=stated)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if name == "area":  # whose defaults depend on its size
        return dimension
    tolerance, response = dimension.limits(name, None)
    return replace(dimension, tolerance=tolerance, response_tolerance=response)


class PartTerms(Terms):
    width: Measure = None
    height: Measure = None
    min_x: Measure = None
    max_x: Measure = None
    min_y: Measure = None
    max_y: Measure = None
    center_x: Measure = None
    center_y: Measure = None
    radius: Measure = None
    diameter: Measure = None
    arc_center_x: Measure = None
    arc_center_y: Measure = None
    length: Measure = None
    area: Measure = None
    count: Measure = None
    moves_with: tuple[str, ...] = ()
    may_move_with: tuple[str, ...] = ()
    unchecked: Words | None = None
    reference: bool = False
    when: Formula | None = None  # the part exists exactly where this is not zero
    frames: tuple[str, ...] = ()  # patterns for the frames that have the part; empty for all

    def __post_init__(self) -> None:
        for name in PROPERTIES:
            if (stated := getattr(self, name)) is not None:
                self.normalise(name, _completed(name, stated))
        self.normalise_formulas("when")
        for field in ("moves_with", "may_move_with", "frames"):
            self.normalise(field, tuple(sorted(set(getattr(self, field)))))
        if self.unchecked and (self.dimensions or self.moves_with or self.may_move_with):
            raise ValueError("the part is marked unchecked, but has checks. Remove one or the other.")
        if both := set(self.moves_with) & set(self.may_move_with):
            raise ValueError(f'"{min(both)}" is under both moves_with and may_move_with. Keep one.')

    def references(self) -> Iterator[Reference]:
        yield from parameters_in(self.when)
        yield from (Reference("parameter", name) for name in self.moves_with + self.may_move_with)

    @property
    def dimensions(self) -> dict[str, Dimension]:
        """By property."""
        return {name: stated for name in PROPERTIES if isinstance(stated := getattr(self, name), Dimension)}

    @property
    def drivers(self) -> frozenset[str]:
        """Every parameter that the table names. The part must stay still under all the others."""
        in_dimensions = (name for dimension in self.dimensions.values() for name in dimension.names)
        return frozenset((*in_dimensions, *(reference.name for reference in self.references())))

    @property
    def condition_names(self) -> tuple[str, ...]:
        """The parameters that say whether the part exists."""
        return tuple(dict.fromkeys(name for formula in self.conditions for name in expression(formula).names))

    @property
    def conditions(self) -> tuple[Formula, ...]:
        """The part exists where none of these is zero. With a count of none, there is nothing to make."""
        count = self.count.equals if isinstance(self.count, Dimension) else None
        return tuple(formula for formula in (self.when, count) if formula is not None)

    def in_frame(self, frame_name: str) -> bool:
        return not self.frames or any(
            frame_name == pattern or fnmatchcase(frame_name, pattern) for pattern in self.frames
        )

    def expected_in(self, frame_name: str, values: Values) -> bool:
        """Whether the model must make this part. A condition with no answer does not excuse it."""
        return self.in_frame(frame_name) and all(expression(c).value(values) != 0 for c in self.conditions)
