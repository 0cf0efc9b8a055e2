"""Regenerations that `discover` needs to tell which cells move which parts, against one cell at a time."""

import random
import time

from tests.gate.drafting.test_pools import settle

# Numeric cells, how many of them the model reads, parts, and the most cells that move one part.
SHAPES = [
    (5, 5, 6, 4),
    (12, 12, 6, 6),
    (40, 30, 15, 3),
    (40, 30, 15, 8),
    (200, 200, 100, 3),
    (200, 30, 15, 4),
    (2000, 40, 20, 4),
]
FIXED_RUNS = 4  # the baseline, its repeat, and two that test the expressions


def main():
    print("cells   read  parts drivers   ours  one at a time  planning s")
    for cells, read, parts, most in SHAPES:
        counts, start = [], time.process_time()
        for seed in range(5):
            chance = random.Random(seed)
            live = chance.sample(range(cells), read)
            wiring = {part: set(chance.sample(live, chance.randint(1, most))) for part in range(parts)}
            pools, count = settle(cells, wiring)
            assert {part: set(pools.drivers(part)) for part in wiring} == wiring
            counts.append(count + FIXED_RUNS)
        seconds = (time.process_time() - start) / 5
        spread = f"{min(counts)}-{max(counts)}"
        print(f"{cells:5} {read:6} {parts:6} {most:7} {spread:>6} {cells + FIXED_RUNS:14} {seconds:11.2f}")


if __name__ == "__main__":
    main()
