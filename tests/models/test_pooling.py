"""Pooled plans against one parameter at a time, on seeded random wiring."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectiongate.evidence.runs import Case, Move
from sectiongate.models.cover import cover
from sectiongate.models.plan import plan_cases
from tests.models.gates import run_function
from tests.models.random_wiring import FAULTS, TODAY, RandomWiring


@given(st.dictionaries(st.integers(0, 2**12), st.integers(0, 2**12), max_size=20))
def test_every_demand_is_met(demands):
    pools = cover(demands)
    for quiet, wanted in demands.items():
        for lever in (1 << n for n in range(13) if (wanted & ~quiet) >> n & 1):
            assert any(pool & lever and not pool & quiet for pool in pools)


@pytest.mark.parametrize(("part_count", "keys"), [(67, ""), (200, ""), (100, "range = [500, 1500]")])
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
