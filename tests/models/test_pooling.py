"""Pooled plans against one parameter at a time, on seeded random wiring."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.contract.expressions import expression
from sectiongate.evidence.runs import Case, Move
from sectiongate.gate.project import open_project
from sectiongate.models.cover import cover
from sectiongate.models.plan import plan_cases
from tests.models.gates import box, run_function, write_gate
from tests.models.random_wiring import FAULTS, TODAY, RandomWiring
from tests.support import set_cell


@given(st.dictionaries(st.integers(0, 2**12), st.integers(0, 2**12), max_size=20))
def test_every_demand_is_met(demands):
    pools = cover(demands, 23)
    for quiet, wanted in demands.items():
        for lever in (1 << n for n in range(13) if (wanted & ~quiet) >> n & 1):
            assert any(pool & lever and not pool & quiet for pool in pools)


@pytest.mark.parametrize(("part_count", "keys"), [(67, ""), (300, ""), (200, "range = [500, 1500]")])
def test_200_parameters_take_at_most_25_regenerations_with_complete_controls(tmp_path, part_count, keys):
    wiring = RandomWiring(part_count, 200, part_count, fewest=3)
    project = wiring.project(tmp_path, keys)
    cases = plan_cases(project.gate, project.sources, project.inputs, False)
    assert len(cases) <= 25
    changed = [{name for name, value in case.values["main"].items() if value != TODAY} for case in cases]
    for terms in project.gate.contract.parts.values():
        for free in (terms.drivers, *(set(dimension.names) for dimension in terms.dimensions.values())):
            assert set().union(free, *(names for names in changed if names.isdisjoint(free))) == set(
                wiring.names
            )
    for name in wiring.names:
        values = [case.values["main"][name] for case in cases]
        assert (min(values), max(values)) == (500, 1500) if keys else min(values) < TODAY < max(values)


def one_sided_controls(project):
    """Each (part, parameter) whose control no frame sees going both up and down."""
    cases = plan_cases(*project[:3], False)
    steps = [
        {name: value > TODAY for name, value in values.items() if value != TODAY}
        for case in cases
        for values in case.values.values()
    ]
    pairs = set()
    for part, terms in project.gate.contract.parts.items():
        for free in (terms.drivers, *(set(dimension.names) for dimension in terms.dimensions.values())):
            seen = {way for step in steps if free.isdisjoint(step) for way in step.items()}
            pairs |= {(part, name) for name, up in seen if (name, not up) not in seen}
    return pairs, len(cases)


@pytest.mark.parametrize(
    ("size", "options", "most", "complete"),
    [
        (12, {}, 25, True),
        (60, {}, 25, False),
        (60, {"frames": 2}, 25, True),
        (60, {"more": "[mutation]\nregenerations = 60"}, 60, True),
    ],
)
def test_controls_go_both_ways_or_the_verdict_says_which_do_not(tmp_path, size, options, most, complete):
    wiring = RandomWiring(size, size, size, fewest=3)
    project = wiring.project(tmp_path, **options)
    pairs, regenerations = one_sided_controls(project)
    said = [line for line in run_function(project, wiring.build).measured.not_checked if "one side" in line]
    assert regenerations <= most
    assert (not pairs, not said) == (complete, complete)
    if pairs:
        assert "{1} on {0}".format(*min(pairs)) in said[0]
        assert f"{len(pairs) - 3} more" in said[0]


def one_at_a_time(names):
    today = dict.fromkeys(names, float(TODAY))
    return [Case(id="baseline", values={"main": today})] + [
        Case(
            id=f"{name} {step}",
            values={"main": today | {name: TODAY + step}},
            moves={name: Move(parameters=(name,), cells=())},
        )
        for name in names
        for step in (33.3, -26.7)
    ]


@pytest.mark.parametrize(("seed", "size"), [(1, 6), (2, 12), (3, 20), (4, 48)])
def test_pools_miss_nothing_that_one_at_a_time_catches(tmp_path, seed, size):
    wiring = RandomWiring(seed, size, size * 2 // 3)
    project = wiring.project(tmp_path)
    assert run_function(project, wiring.build).findings == ()
    for kind in FAULTS:
        part, parameter, build = wiring.fault(kind)
        pooled, single = (
            run_function(project, build),
            run_function(project, build, cases=one_at_a_time(wiring.names)),
        )
        assert {code for code, _, _ in pooled.faults} == single.codes != set(), kind
        assert {finding.parts for finding in pooled.findings} == {(part,)}, kind
        assert {f.parameters for f in pooled.findings} == {f.parameters for f in single.findings}, kind
        assert parameter in pooled.findings[0].parameters
        assert pooled.wiring.follow_ups <= 4
        # A host runs no follow-ups, and still has the culprit among its suspects.
        assert parameter in run_function(project, build, follow_ups=False).findings[0].parameters


KINDS = {
    "size": (900, ""),
    "thin": (12, ""),
    "nil": (0, "range = [0, 300]"),
    "ranged": (400, "range = [100, 2000]"),
    "count": (3, 'unit = "none", integer = true'),
    "catalogue": (300, "choices = [300, 450, 600]"),
    "fall": (2.5, 'unit = "%"'),
    "switch": (False, 'unit = "none"'),
    "word": ("A", 'unit = "none", choices = ["A", "B", "C"]'),
}
TERMS = {
    "count": "70 * {}",
    "fall": "4000 * {}",
    "switch": "(90 if {} else 0)",
    "word": "(11 * ({0} == 'B') + 37 * ({0} == 'C'))",
}


@pytest.mark.parametrize("seed", range(5))
def test_every_kind_of_parameter_at_once(tmp_path, seed):
    chance = Random(seed)
    kinds = {
        f"{kind}{n}": kind for n, kind in enumerate(chance.choices(list(KINDS), k=chance.randint(3, 14)))
    }
    switches = [name for name, kind in kinds.items() if kind == "switch"]
    parts = {}
    for name in kinds:
        when = chance.choice([None, *(switch for switch in switches if switch != name)])
        names = sorted({name, *chance.sample(list(kinds), 2)} - {when})
        parts[f"of_{name}"] = (
            when,
            names,
            " + ".join(["50", *(TERMS.get(kinds[n], "{}").format(n) for n in names)]),
        )
    tables = {
        part: f'width = "{rule}"\n' + f'when = "{when}"' * bool(when)
        for part, (when, _, rule) in parts.items()
    }
    path = write_gate(tmp_path, {name: KINDS[kind] for name, kind in kinds.items()}, tables, frames=3)
    for name in switches[:1]:
        set_cell(tmp_path / "book.xlsx", "S1", f"A{list(kinds).index(name) + 1}", True)
    project = open_project(path)

    def model(part=None, frozen=None, leak=None):
        def build(values, frame, _):
            made = {}
            for name, (when, _, rule) in parts.items():
                faulty = name == part and frame == "S2"
                today = {
                    key: project.inputs.frames[2].values[key].value
                    for key in (frozen, leak)
                    if key and faulty
                }
                seen = values | today if frozen else values
                if not when or values[when]:
                    made[name] = box(
                        expression(rule).value(seen), x=0.01 * bool(leak and today.items() - values.items())
                    )
            return made

        return build

    assert run_function(project, model()).findings == ()
    part = chance.choice(list(parts))
    when, names, _ = parts[part]
    frozen = chance.choice(names)
    assert run_function(project, model(part, frozen=frozen)).faults == {("PARAMETER_FROZEN", part, frozen)}
    for leak in sorted(kinds.keys() - {when, *names})[:2]:
        assert run_function(project, model(part, leak=leak)).faults == {("PARAMETER_LEAKS", part, leak)}
