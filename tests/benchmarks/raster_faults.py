"""Catch and false-alarm rates of the raster gate: python -m tests.benchmarks.raster_faults [SEED...]

Every sound case is a new drawing: a random section, pen, line type, clutter and scan, with roles as rough
traces or as boxes. Each then gets one local fault, 16 to 40 px in size, and one fault of a whole part.
"""

import sys
from collections import Counter
from typing import NamedTuple

import numpy as np

from sectiongate.guard.roles import percentile_breaches
from tests.checks.raster.drafting import POLICY, SECTIONS, Scan, codes, draft, score
from tests.checks.raster.faults import LOCAL, WHOLE

DRAWINGS = 150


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


def main():
    for seed in [int(word) for word in sys.argv[1:]] or [1]:
        outcomes = [outcome for number in range(DRAWINGS) for outcome in trial(seed, number)]
        groups = {
            kind: [one for one in outcomes if one.kind == kind]
            for kind in sorted(Counter(one.kind for one in outcomes))
        }
        groups["ALL FAULTS"] = [one for one in outcomes if not one.kind.startswith("sound")]
        groups["ALL SOUND"] = [one for one in outcomes if one.kind.startswith("sound")]
        print(f"\nseed {seed:<11}{'cases':>6}{'gate alarms':>18}{'percentiles alone':>22}")
        for kind, group in groups.items():
            alarms, by_percentiles = (sum(one[column] for one in group) for column in (1, 2))
            print(
                f"{kind:<16}{len(group):>6}{alarms:>10} {alarms / len(group):7.1%}"
                f"{by_percentiles:>14} {by_percentiles / len(group):7.1%}"
            )


if __name__ == "__main__":
    main()
