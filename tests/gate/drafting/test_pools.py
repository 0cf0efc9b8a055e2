import random

from hypothesis import given
from hypothesis import strategies as st

from sectiongate.gate.drafting.pools import Pools


def settle(count, wiring, crashing=()):
    """The model crashes when all the levers of any set in `crashing` move."""
    pools, runs = Pools(count), 0
    while pool := set(pools.next_pool()):
        crashed = any(levers <= pool for levers in crashing)
        pools.note(pool, None if crashed else {part for part, drivers in wiring.items() if drivers & pool})
        runs += 1
        assert runs <= 3 * count + 3
    return pools, runs


@given(st.data())
def test_pools_find_what_one_at_a_time_finds(data):
    count = data.draw(st.integers(1, 4) | st.integers(13, 30))
    levers = st.integers(0, count - 1)
    wiring = dict(enumerate(data.draw(st.lists(st.sets(levers), max_size=8))))
    crashing = data.draw(st.lists(st.sets(levers, min_size=1, max_size=2), max_size=3))
    pools, _ = settle(count, wiring, crashing)
    breaking = {min(alone) for alone in crashing if len(alone) == 1}
    assert set(pools.breaking) == breaking
    assert {part: set(pools.drivers(part)) for part in wiring} == {p: d - breaking for p, d in wiring.items()}


def test_two_hundred_cells_take_a_fraction_of_two_hundred_runs():
    chance = random.Random(1)
    wiring = {part: set(chance.sample(range(200), chance.randint(1, 3))) for part in range(100)}
    assert settle(200, wiring)[1] <= 40


def test_a_model_that_reads_nothing_takes_one_run():
    assert settle(500, {"part": set()})[1] == 1
