"""Catch and false-alarm rates of the raster gate: python -m tests.benchmarks.raster_faults [SEED...]

Every sound case is a new drawing: a random section, pen, line type, clutter and scan, with roles as rough
traces or as boxes. Each then gets one local fault, 16 to 40 px in size, and one fault of a whole part.
"""

import sys
from typing import NamedTuple

import numpy as np

from sectiongate.guard.roles import percentile_breaches
from tests.benchmarks.timing import print_table
from tests.checks.raster.drafting import POLICY, SECTIONS, Scan, codes, draft, score
from tests.checks.raster.faults import LOCAL, WHOLE

DRAWINGS, SEEDS = 150, (1, 2, 3)


class Outcome(NamedTuple):
    kind: str
    alarm: bool
    percentile_alarm: bool


def judge(kind, roles):
    by_percentiles = any(not role.forward or percentile_breaches(role, POLICY) for role in roles.values())
    return Outcome(kind, bool(codes(roles)), by_percentiles)


def trial(seed, number):
    rng = np.random.default_rng([seed, number])
    section, scan = SECTIONS[number % len(SECTIONS)](rng), Scan.random(rng)
    drafted = draft(section, scan, rng)
    yield judge("sound, boxes" if scan.boxes else "sound, traces", score(drafted, section))
    for faults in (LOCAL, WHOLE):
        wrong = None
        while wrong is None:
            fault, part = faults[rng.integers(len(faults))], str(rng.choice(list(section)))
            wrong = fault(section[part], rng.uniform(16, 40) * scan.mm_per_px, rng.uniform(0.15, 0.85))
        # Only the faulty part's own role may take the credit.
        alone = drafted._replace(table=drafted.table | {"roles": {part: drafted.table["roles"][part]}})
        yield judge(fault.__name__.replace("_", " "), score(alone, {part: wrong}))


def rate(group, column):
    alarms = sum(outcome[column] for outcome in group)
    return f"{alarms} ({100 * alarms / len(group):.1f} %)"


def main():
    seeds = [int(word) for word in sys.argv[1:]] or SEEDS
    outcomes = [outcome for seed in seeds for number in range(DRAWINGS) for outcome in trial(seed, number)]
    kinds = sorted({one.kind for one in outcomes}, key=lambda kind: (kind.startswith("sound"), kind))
    groups = {kind: [one for one in outcomes if one.kind == kind] for kind in kinds}
    groups["all faults"] = [one for one in outcomes if not one.kind.startswith("sound")]
    groups["all sound"] = [one for one in outcomes if one.kind.startswith("sound")]
    print_table(
        ["Case", "Count", "The gate fails it", "Percentiles alone fail it"],
        [[kind, len(group), rate(group, 1), rate(group, 2)] for kind, group in groups.items()],
    )


if __name__ == "__main__":
    main()
