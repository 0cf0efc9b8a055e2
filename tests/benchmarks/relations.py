"""Relations and lofts at the size of a road tunnel: python -m tests.benchmarks.relations"""

from math import degrees
from time import process_time

from sectiongate.checks.lofts import measure_lofts
from sectiongate.checks.relations import measure_relations
from sectiongate.evidence.runs import Case, Recording, Run
from sectiongate.geometry.curves import Frame
from sectiongate.geometry.snapshot import parse_part
from sectiongate.memory import few_collections
from tests.checks.relations.scenes import arc, box, circle, gate_of, inputs_of, polar, raised

VALUES = {
    **{"r1": 6000, "r2": 3000, "lining": 350, "overbreak": 100, "bolt": 3000, "pitch": 1200, "bolts": 9},
    **{"left_w": 700, "right_w": 800, "left_h": 500, "right_h": 550, "pipe": 100, "road_w": 4000},
    **{"slab": 250, "barrier": 800, "envelope": 4200, "grout": 2000},
    **{f"other_{number}": 100 for number in range(7)},
}
RELATIONS = """
crown: radius = "r1"
haunch: radius = "r2"
crown: tangent_to = "haunch", end = "right"
crown: meets = "haunch", end = "right"
outer: offset_from = "inner", by = "lining"
excavation: offset_from = "outer", by = "overbreak"
grouting: offset_from = "excavation", by = "grout"
lining: closed = true
left: polygon_sides = 4
right: polygon_sides = 4
left: axis_aligned = true
right: axis_aligned = true
left: not_mirror_of = "right", unless_equal = [["left_w", "right_w"]]
pipe: inside = "left"
pipe: centered_on = "left"
envelope: clear_of = "inner", by = 100
barrier: not_overlapping = "slab"
pipe: distance_to = "inner", at_least = 50
bolts: count = "bolts"
bolts: each_length = "bolt"
bolts: spacing = "pitch", along = "excavation"
bolts: angle_to = "excavation", equals = 90
bolts: ends_on = "excavation", end = "one"
slab: required = true
outer: not_copy_of = "inner"
"""
LOFTED = ("lining", "slab", "barrier", "left", "right")


def section(v):
    centers = [polar(v["r1"] - v["r2"], angle) for angle in (30, 150)]

    def face(out):
        haunches = [
            arc(v["r2"] + out, *span, c) for span, c in zip(((-30, 30), (150, 210)), centers, strict=True)
        ]
        return [arc(v["r1"] + out, 30, 150), *haunches]

    dug = v["lining"] + v["overbreak"]
    feet = [
        [polar(v["r2"] + out, a, c) for out in (0, v["lining"])]
        for a, c in zip((-30, 210), centers, strict=True)
    ]
    step = degrees(v["pitch"] / (v["r1"] + dug))
    angles = [90 + step * (n - (v["bolts"] - 1) / 2) for n in range(int(v["bolts"]))]
    return {
        "crown": face(0)[:1],
        "haunch": face(0)[1:2],
        "inner": face(0),
        "outer": face(v["lining"]),
        "excavation": face(dug),
        "grouting": face(dug + v["grout"]),
        "lining": face(0) + face(v["lining"]) + feet,
        "left": [box(-4000 - v["left_w"], 0, -4000, v["left_h"])],
        "right": [box(4000, 0, 4000 + v["right_w"], v["right_h"])],
        "pipe": [circle(v["pipe"], (-4000 - v["left_w"] / 2, v["left_h"] / 2))],
        "slab": [box(-v["road_w"], -v["slab"], v["road_w"], 0)],
        "barrier": [box(v["road_w"] - 400, 0, v["road_w"], v["barrier"])],
        "envelope": [box(-3500, 0, 3500, v["envelope"])],
        "bolts": [[polar(v["r1"] + dug + out, angle) for out in (0, v["bolt"])] for angle in angles],
    }


def recording(frame_count, type_count):
    """A baseline, and a case for each parameter. Equal parts are one object, as in a real run."""
    known, runs = {}, []
    for moved in ("baseline", *VALUES):
        values, frames = {}, {}
        for number in range(frame_count):
            kind = number * type_count // frame_count
            v = {
                name: value if name == "bolts" else value + kind % 7 + kind / 9
                for name, value in VALUES.items()
            }
            values[str(number)] = v = v | ({moved: v[moved] + 2} if moved in v else {})
            parts = {
                name: known.setdefault(part := parse_part(raw), part) for name, raw in section(v).items()
            }
            frames[str(number)] = Frame(parts, 5000.0 * number)
        runs.append(Run(case=Case(id=moved, values=values), frames=frames))
    return Recording(runs=tuple(runs))


@few_collections()
def main():
    rows = (line.split(": ") for line in RELATIONS.strip().splitlines())
    tables = "".join(f'r{n} = {{ part = "{part}", {keys} }}\n' for n, (part, keys) in enumerate(rows))
    gate = gate_of(f"[relations]\n{tables}" + "".join(f'[[lofts]]\npart = "{p}"\n' for p in LOFTED), VALUES)
    print("frames  different  relations s  lofts s")
    for frame_count, type_count in ((2, 1), (66, 15), (66, 33), (660, 330)):
        # Apart by a little, so that no row finds the parts of the row before in a cache.
        VALUES["r1"] += 1.5
        recorded, seconds = recording(frame_count, type_count), []
        for measure in (measure_relations, measure_lofts):
            start = process_time()
            measured = measure(gate, inputs_of(VALUES), recorded)
            seconds.append(process_time() - start)
            assert not raised(measured), raised(measured)
        print(f"{frame_count:6}  {type_count:9}  {seconds[0]:11.2f}  {seconds[1]:7.2f}")


if __name__ == "__main__":
    main()
