"""Seeded random contracts with their models, sound or with one fault."""

from random import Random

from sectiongate.gate.project import open_project
from tests.models.gates import box, write_gate

TODAY = 1000  # every value is the same, so no miswiring shows today
FAULTS = ("frozen", "other", "gain", "clamped above", "clamped below", "rounded", "leak", "vanishes")


class RandomWiring:
    """Each part is a box: its width is a sum of parameters, and others may give its height and place."""

    def __init__(self, seed, parameter_count, part_count, fewest=1):
        self.chance = chance = Random(seed)
        self.names = names = [f"p{number}" for number in range(parameter_count)]
        self.parts = {}
        for number in range(part_count):
            # Every parameter drives something.
            own = names[number::part_count][:3]
            size = max(chance.randint(fewest, 3), len(own))
            drivers = list(dict.fromkeys([*own, *chance.sample(names, 3)]))[:size]
            roles = ["width", *(chance.choice(["width", "height", "x"]) for _ in drivers[1:])]
            self.parts[f"part{number}"] = {
                role: [name for name, its in zip(drivers, roles, strict=True) if its == role]
                for role in ("width", "height", "x")
            }

    def project(self, folder, keys="", **options):
        tables = {
            part: f'width = "{" + ".join(roles["width"])}"\n'
            f'height = "{" + ".join(["50", *roles["height"]])}"\n'
            f"moves_with = {roles['x']}"
            for part, roles in self.parts.items()
        }
        return open_project(write_gate(folder, dict.fromkeys(self.names, (TODAY, keys)), tables, **options))

    def fault(self, kind):
        """A part, the parameter to blame, and a model with that one fault."""
        part = self.chance.choice(list(self.parts))
        roles = self.parts[part]
        own = self.chance.choice(roles["width"])
        stranger = self.chance.choice(
            [n for n in self.names if all(n not in used for used in roles.values())]
        )
        misread = {
            "frozen": lambda p: TODAY,
            "other": lambda p: p[stranger],
            "gain": lambda p: TODAY + 0.9 * (p[own] - TODAY),
            "clamped above": lambda p: min(p[own], TODAY),
            "clamped below": lambda p: max(p[own], TODAY),
            "rounded": lambda p: round(p[own] / 2) * 2,
            "leak": lambda p: p[own] + 0.01 * (p[stranger] != TODAY),
            "vanishes": lambda p: p[own],
        }[kind]

        def build(values, *_):
            parts = self.build(values) | {part: _box(roles, values | {own: misread(values)})}
            if kind == "vanishes" and values[stranger] != TODAY:
                del parts[part]
            return parts

        return part, stranger if kind in ("leak", "vanishes") else own, build

    def build(self, values, *_):
        return {part: _box(roles, values) for part, roles in self.parts.items()}


def _box(roles, values):
    width, height, x = (sum(values[name] for name in roles[role]) for role in ("width", "height", "x"))
    return box(width, 50 + height, x)
