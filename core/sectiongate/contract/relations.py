"""[relations]: how parts must stand to each other. Each table is one sentence with one verb."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import msgspec

from sectiongate.contract.expressions import Formula, expression
from sectiongate.contract.terms import NotNegative, Reference, Terms, Words, parameters_in
from sectiongate.errors import listed
from sectiongate.geometry.topology import JOIN_MM

Names = Words | Annotated[tuple[Words, ...], msgspec.Meta(min_length=1)]
End = Literal["both", "one", "left", "right", "top", "bottom"]
Spot = Literal["anywhere", "corner", "center", "top_left", "top_right", "bottom_left", "bottom_right"]
Side = Literal["outside", "inside", "above", "below", "left", "right"]


class RelationPolicy(Terms, rename="camel"):
    dimension_mm: float = 0.5
    closed_mm: float = JOIN_MM
    meet_mm: float = 2.0
    tangent_deg: float = 3.0
    radius_mm: float = 2.5
    offset_mm: float = 1.5
    clearance_mm: float = 0.5
    angle_deg: float = 0.5
    # A copy of a part is exact. A copy of a trace may have been rounded to whole millimetres.
    copy_mm: float = 0.1
    trace_mm: float = 1.0
    # Two sources closer than this share of their size are the same figure, rounded.
    same_source_share: float = 0.001
    # A smaller bend is a cut in one side, and not a corner. It is Revit's AngleTolerance.
    straight_deg: float = 0.1
    # Chords of one circle stand for that circle, as long as each turns by no more than this.
    chord_turn_deg: float = 31.0
    # Chords that turn by half of that stand for a curve if its curvature changes by no more than this share.
    curvature_share: float = 0.25
    # An outline that lacks no more than this share of its length still has an inside.
    open_share: float = 0.02


POLICY = RelationPolicy()
_LIMITS = ("equals", "at_least", "at_most")


class Verb(NamedTuple):
    tolerance: float
    keys: dict[str, object] = {}  # the other keys that it takes, with their defaults


VERBS: dict[str, Verb] = {
    "closed": Verb(POLICY.closed_mm),
    "polygon_sides": Verb(0.0),
    "axis_aligned": Verb(POLICY.dimension_mm),
    "radius": Verb(POLICY.radius_mm),
    "meets": Verb(POLICY.meet_mm, {"end": "both"}),
    "ends_on": Verb(POLICY.meet_mm, {"end": "both", "at": "anywhere"}),
    "tangent_to": Verb(POLICY.tangent_deg, {"end": "both"}),
    "offset_from": Verb(POLICY.offset_mm, {"by": None, "side": "outside", "partial": False}),
    "distance_to": Verb(POLICY.dimension_mm, dict.fromkeys(_LIMITS)),
    "inside": Verb(POLICY.clearance_mm, {"by": 0.0}),
    "clear_of": Verb(POLICY.clearance_mm, {"by": 0.0}),
    "not_overlapping": Verb(POLICY.clearance_mm),
    "centered_on": Verb(POLICY.dimension_mm, {"axis": "both"}),
    "count": Verb(0.0),
    "each_length": Verb(POLICY.dimension_mm),
    "spacing": Verb(POLICY.meet_mm, {"along": None}),
    "angle_to": Verb(POLICY.angle_deg, dict.fromkeys(_LIMITS)),
    "required": Verb(0.0),
    "required_frames": Verb(0.0),
    "not_copy_of": Verb(POLICY.copy_mm),
    "not_traced_from": Verb(POLICY.trace_mm),
    "not_mirror_of": Verb(POLICY.copy_mm, {"unless_equal": None, "about_x": None}),
    "python": Verb(0.0, {**dict.fromkeys(_LIMITS), "uses": None, "unit": ""}),
}
# These state limits that sound geometry may pass when its values leave the design.
LIMITING_VERBS = ("distance_to", "inside", "clear_of", "not_overlapping", "angle_to", "python")
_COMPANIONS = tuple(dict.fromkeys(key for verb in VERBS.values() for key in verb.keys))
_OTHER_PARTS = (
    *("meets", "ends_on", "tangent_to", "offset_from", "distance_to", "inside", "clear_of"),
    *("not_overlapping", "centered_on", "along", "angle_to", "not_copy_of", "not_mirror_of", "uses"),
)
_FIGURES = ("polygon_sides", "radius", "count", "each_length", "spacing", "by", *_LIMITS)


class Relation(Terms, omit_defaults=True):
    part: Words | None = None

    closed: bool | None = None
    polygon_sides: Formula | None = None
    axis_aligned: bool | None = None
    radius: Formula | None = None
    meets: Names | None = None
    ends_on: Names | None = None
    tangent_to: Names | None = None
    offset_from: Names | None = None
    distance_to: Names | None = None
    inside: Names | None = None
    clear_of: Names | None = None
    not_overlapping: Names | None = None
    centered_on: Names | None = None
    count: Formula | None = None
    each_length: Formula | None = None
    spacing: Formula | None = None
    angle_to: Names | None = None
    required: bool | None = None
    required_frames: Names | None = None
    not_copy_of: Names | None = None
    not_traced_from: Words | None = None  # a drawing, or a DXF source with an optional ":layer"
    not_mirror_of: Names | None = None
    python: Words | None = None

    end: End | None = None
    at: Spot | None = None
    by: Formula | None = None
    side: Side | None = None
    partial: bool | None = None
    equals: Formula | None = None
    at_least: Formula | None = None
    at_most: Formula | None = None
    axis: Literal["both", "x", "y"] | None = None
    along: Names | None = None
    unless_equal: tuple[tuple[Formula, Formula], ...] | None = None
    about_x: Formula | None = None
    uses: Names | None = None
    unit: str | None = None

    tolerance: NotNegative | None = None
    when: Formula | None = None  # the relation holds wherever this is not zero
    frames: Names | None = None  # patterns for the frames in which it holds
    today_only: Words | None = None  # why it need not hold in the mutation cases

    def __post_init__(self) -> None:
        verb = self._only_verb()
        takes = VERBS[verb].keys
        for key in _COMPANIONS:
            if getattr(self, key) is None:
                self.normalise(key, takes.get(key))
            elif key not in takes:
                owners = listed(name for name, other in VERBS.items() if key in other.keys)
                own = listed([*takes, "tolerance", "when", "frames"], 9)
                raise ValueError(f'"{key}" goes with {owners}, not with {verb}, which takes: {own}.')
        if self.tolerance is None:
            self.normalise("tolerance", VERBS[verb].tolerance)
        for key in (*_OTHER_PARTS, "required_frames", "frames"):
            self.normalise(key, self.names(key) or None)
        self.normalise_formulas(*_FIGURES, "about_x", "when")
        if self.unless_equal:
            pairs = [(expression(a).text, expression(b).text) for a, b in self.unless_equal]
            self.normalise("unless_equal", tuple(pairs))
        self._require_whole_sentence(verb)
        if self.today_only and (verb not in LIMITING_VERBS or self.equals is not None):
            raise ValueError(
                "today_only is for a limit, such as a clearance. This must hold for any values, so remove it."
            )

    def _only_verb(self) -> str:
        verbs = [verb for verb in VERBS if getattr(self, verb) is not None]
        if not verbs:
            raise ValueError(f"this does not say what must hold. Add one of: {', '.join(VERBS)}.")
        if len(verbs) > 1:
            raise ValueError(f"{' and '.join(verbs)} are separate relations. Give each a table of its own.")
        if getattr(self, verbs[0]) is False:
            raise ValueError(f"{verbs[0]} = false checks nothing. Write true, or remove the table.")
        return verbs[0]

    def _require_whole_sentence(self, verb: str) -> None:
        limits = sum(getattr(self, key) is not None for key in _LIMITS)
        if verb == "required_frames":
            if self.part or self.frames or self.when:
                raise ValueError("required_frames stands alone. For a part, write required = true.")
        elif self.part is None:
            raise ValueError('this does not say which part it is about. Add part = "NAME".')
        if self.part in self.others:
            raise ValueError(f'this relates "{self.part}" to itself. Name another part.')
        if limits > 1 or (limits == 0 and verb in ("distance_to", "angle_to")):
            raise ValueError(f"{verb} takes one figure. Give one of: equals, at_least, at_most.")
        if verb == "offset_from" and self.by is None:
            raise ValueError('offset_from needs its distance. Add it like this: by = "lining".')
        if verb == "not_mirror_of" and not self.unless_equal:
            raise ValueError(
                'not_mirror_of needs the sources of each side, like unless_equal = [["left_w", "right_w"]].'
            )
        if self.python and not (self.python_file and self.python.rpartition(":")[2].isidentifier()):
            raise ValueError('name a file and a function in it, like python = "checks.py:drains_freely".')
        if self.tolerance and (verb.startswith("required") or (verb == "python" and not limits)):
            raise ValueError(f"{verb} is exact. Remove the tolerance.")
        if verb.startswith("not_") and verb != "not_overlapping" and not self.tolerance:
            raise ValueError(f"with a tolerance of 0 nothing could fail {verb}. Remove the tolerance.")

    def names(self, key: str) -> tuple[str, ...]:
        """What a key lists, whether it was written as one name or as several."""
        value: str | tuple[str, ...] | None = getattr(self, key)
        return (value,) if isinstance(value, str) else tuple(dict.fromkeys(value or ()))

    @property
    def verb(self) -> str:
        return next(verb for verb in VERBS if getattr(self, verb) is not None)

    @property
    def others(self) -> tuple[str, ...]:
        """The parts that `part` is related to, which are measured together as one."""
        return tuple(name for key in _OTHER_PARTS for name in self.names(key))

    @property
    def figure(self) -> Formula | None:
        """What the measurement is compared with, where the table states it."""
        return next((getattr(self, key) for key in _FIGURES if getattr(self, key) is not None), None)

    @property
    def python_file(self) -> str:
        return (self.python or "").rpartition(":")[0]

    def references(self) -> Iterator[Reference]:
        sources = (formula for pair in self.unless_equal or () for formula in pair)
        yield from parameters_in(self.figure, self.about_x, self.when, *sources)
        # That a part exists says nothing about its shape, so it does not count as covered by this.
        if not self.required:
            yield from (Reference("part", name) for name in (*self.names("part"), *self.others))
