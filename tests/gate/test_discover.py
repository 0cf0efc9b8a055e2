import json
import random
import tomllib

import pytest

from sectiongate.gate.check import check
from sectiongate.gate.discover import discover
from tests.models.workbook.books import write_xlsx
from tests.support import blocking_codes, edit, run, write_book

COMMAND = ["{python}", "make.py", "{book}", "{out}"]
READER = """
import json, math, sys
from python_calamine import CalamineWorkbook

book = CalamineWorkbook.from_path(sys.argv[1])
sheets = {n: book.get_sheet_by_name(n, load_merged_cells=False).to_python() for n in book.sheet_names}

def box(x, y, width, height):
    return [[[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]]

%s
frames = {name: {"parts": parts} for name, parts in frames.items()}
with open(sys.argv[2], "w") as file:
    json.dump({"schema": 1, "units": "mm", "frames": frames}, file)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def table(*rows):
    return {f"{c}{n}": value for n, row in enumerate(rows, 1) for c, value in zip("ABCD", row, strict=False)}


def project(folder, sheets, body):
    write_xlsx(folder / "book.xlsx", sheets)
    (folder / "make.py").write_text(READER % body, encoding="utf-8")


def drafted(folder):
    return tomllib.loads((folder / "gate.toml").read_text(encoding="utf-8"))


def confirmed_codes(folder):
    edit(folder / "gate.toml", "draft = true", "")
    return blocking_codes(check(folder / "gate.toml"))


def test_a_draft_passes_only_once_it_is_confirmed(example, monkeypatch):
    (example / "gate.toml").unlink()
    monkeypatch.chdir(example)
    result = run("discover", "section.xlsx", "model.py:build")
    assert result.exit_code == 0
    assert "Section!B7 Trough width -> left_walkway, right_walkway, trough" in result.output
    parts = drafted(example)["parts"]
    assert parts["crown"] == {
        "radius": "radius",
        "arc_center_y": "centre_level",
        "max_y": "centre_level + radius",
    }
    assert parts["left_walkway"] == {
        "max_x": "-trough_width / 2",
        "min_y": "floor_level + trough_depth",
        "moves_with": ["centre_level", "radius"],
    }
    assert blocking_codes(check(example / "gate.toml")) == {"CONTRACT_IS_DRAFT"}
    assert confirmed_codes(example) == set()
    edit(example / "model.py", 'p["trough_width"]', "8520")
    assert not check(example / "gate.toml").technical_pass


def test_a_command_is_followed_through_formulas_and_like_sheets(folder):
    def section(radius, lining):
        outer = ("B1*1000+B2", radius * 1000 + lining)
        return table(("Radius", radius, "m"), ("Lining", lining, "mm"), ("Outer", outer), ("Cover", 50, "mm"))

    sheets = {"T_1": section(5.5, 300), "T_2": section(6.1, 400), "Notes": table(("Duct (mm)", "150"))}
    body = """
frames = {
    name: {
        "outer": [{"circle": {"center": [0, 0], "radius": rows[2][1]}}],
        "duct": box(0, 0, float(sheets["Notes"][0][1]), 80),
        "kerb": box(900, 0, 200, 120),
    }
    for name, rows in sheets.items() if name != "Notes"
}"""
    project(folder, sheets, body)
    before = (folder / "book.xlsx").read_bytes()
    found = json.loads(
        run("discover", "book.xlsx", "--json", "--", *COMMAND[:2], "book.xlsx", "{out}").stdout
    )
    assert found["moves"] == {
        "{frame}!B1 Radius": ["outer"],
        "{frame}!B2 Lining": ["outer"],
        "Notes!B1 Duct": ["duct"],
    }
    assert (found["inert_cells"], found["still_parts"]) == (["{frame}!B4 Cover"], ["kerb"])
    contract = drafted(folder)
    assert (contract["frames"], contract["geometry"]) == ({"sheets": "book:T_*"}, {"command": COMMAND})
    assert contract["parts"] == {
        "outer": {"radius": "lining + radius"},
        "duct": {"width": "duct"},
        "kerb": {"width": 200, "height": 120},
    }
    assert sorted(path.name for path in folder.iterdir()) == ["book.xlsx", "gate.toml", "make.py"]
    assert confirmed_codes(folder) == set()
    assert (folder / "book.xlsx").read_bytes() == before


def test_frames_in_rows_with_a_count_and_a_switch(folder):
    rows = [("Section", "Span (m)", "Bolts", "Fan"), ("K1", 8, 4, True), ("K2", 9.5, 6, False)]
    body = """
frames = {
    name: {"slab": box(0, 0, span * 1000, 300)}
    | {"bolts": [[[n * 100, 0], [n * 100, 50]] for n in range(int(bolts))]}
    | ({"fan": box(0, 900, span * 100, 400)} if fan else {})
    for name, span, bolts, fan in sheets["S"][1:]
}"""
    project(folder, {"S": table(*rows)}, body)
    discover(folder / "book.xlsx", COMMAND, folder)
    contract = drafted(folder)
    assert contract["frames"] == {"rows": "book:S", "key": "Section"}
    assert contract["parameters"]["bolts"] == {"cell": "book:S!C{row}", "unit": "none", "integer": True}
    assert contract["parts"]["bolts"] == {"width": "100 * bolts - 100", "count": "bolts"}
    assert contract["parts"]["fan"]["when"] == "fan"
    assert confirmed_codes(folder) == set()


def test_cells_that_cannot_be_changed_do_not_stop_the_others(folder):
    rows = [("Version", 3), ("Width (mm)", 900), ("Load", 12.5), ("Stress", ("IFERROR(BEAM(B3),0)", 4))]
    rows.append(("Depth (mm)", "1,200"))
    body = """
rows = sheets["S"]
assert rows[0][1] == 3, "unknown version"
frames = {"main": {"slab": box(0, 0, rows[1][1], 300)}}"""
    project(folder, {"S": table(*rows)}, body)
    found = discover(folder / "book.xlsx", COMMAND, folder)
    assert (found.moves, found.inert_cells) == ({"S!B2 Width": ["slab"]}, [])
    assert "ambiguous" in found.untried_cells["S!B5"]
    assert "unknown version" in found.untried_cells["S!B1 Version"]
    assert (
        "S!B4: this formula cannot be recalculated: it uses the function BEAM"
        in found.untried_cells["S!B3 Load"]
    )
    assert confirmed_codes(folder) == set()


def test_a_model_that_ignores_its_workbook_gets_no_draft(folder):
    project(
        folder,
        {"S": table(("Width (mm)", 900), ("Height (mm)", 300))},
        'frames = {"main": {"slab": box(0, 0, 900, 300)}}',
    )
    result = run("discover", "book.xlsx", "--", *COMMAND)
    assert result.exit_code == 1
    assert "Parts that no cell moves (1):\n  slab\nThat took 3 regenerations." in result.output
    assert not (folder / "gate.toml").exists()


def python_project(folder, cells, parts):
    write_xlsx(folder / "book.xlsx", {"S": cells})
    (folder / "model.py").write_text(
        f"import math, random\ndef build(p):\n    return {parts}\n", encoding="utf-8"
    )


def test_a_response_that_bends_is_not_given_an_expression(folder):
    cells = table(("A (mm)", 3000), ("B (mm)", 4000), ("C (mm)", ("B4*2", 500)), ("D (mm)", 250))
    parts = """{
        "brace": [[[0, 0], [math.hypot(p["a"], p["b"]), 0]]],
        "clamped": [[[0, 0], [min(p["a"], 3110), 0]]],
        "third": [[[0, 0], [round(p["c"] / 3, 3), 0]]]}"""
    python_project(folder, cells, parts)
    assert discover(folder / "book.xlsx", ["model.py"], folder).inert_cells == []
    assert drafted(folder)["parts"] == {
        "brace": {"moves_with": ["a", "b"]},
        "clamped": {"moves_with": ["a"]},
        "third": {"width": "c / 3"},
    }


@pytest.mark.parametrize("seed", range(4))
def test_random_wiring_is_found_and_its_draft_passes(folder, seed):
    chance = random.Random(seed)
    names = [f"size_{number}" for number in range(24)]
    wiring = {f"part{n}": chance.sample(names[:16], chance.randint(1, 3)) for n in range(8)}
    forms = ['p["{}"]', '2.5 * p["{}"]', 'p["{}"] / 2', 'p["{}"] ** 2 / 500']
    widths = {part: " + ".join(chance.choice(forms).format(n) for n in used) for part, used in wiring.items()}
    parts = ", ".join(f'"{part}": [[[0, 0], [{width}, 10]]]' for part, width in widths.items())
    python_project(folder, table(*[(n, chance.randint(300, 5000), "mm") for n in names]), f"{{{parts}}}")
    found = discover(folder / "book.xlsx", ["model.py"], folder)
    expected = {name: [part for part in wiring if name in wiring[part]] for name in names}
    assert {cell.split()[1]: moved for cell, moved in found.moves.items()} == {
        n: p for n, p in expected.items() if p
    }
    assert found.regenerations < len(names)
    for part, terms in drafted(folder)["parts"].items():
        assert ("width" in terms) == ("**" not in widths[part])
    assert confirmed_codes(folder) == set()


@pytest.mark.parametrize(
    ("parts", "arguments", "message"),
    [
        (
            '{"a": [[[0, 0], [p["width"], random.random()]]]}',
            ["model.py"],
            "two runs with the same values differ in a",
        ),
        ('{"a": p["depth"]}', ["model.py"], "labels give it: width"),
        ("{", ["model.py"], "not valid Python"),
        ("{}", ["model.exe"], "no model that can be read"),
        ("{}", ["--", "make", "{out}"], "has no {book}"),
        ("{}", ["model.py", "--cells", "S!D1:D9"], "no numeric cell"),
        ("{}", ["model.py", "--cells", "S!nowhere"], "not a cell address"),
        ("{}", ["model.py", "--to", "model.py"], "never overwritten"),
    ],
)
def test_what_stops_it_is_explained(folder, parts, arguments, message):
    python_project(folder, table(("Width (mm)", 900)), parts)
    result = run("discover", "book.xlsx", *arguments)
    assert (result.exit_code, message in result.output) == (2, True), result.output
    assert sorted(path.name for path in folder.iterdir()) == ["book.xlsx", "model.py"]


def test_a_stopped_run_goes_on_from_its_finished_cases(folder):
    python_project(folder, table(("A (mm)", 900), ("B (mm)", 500)), '{"a": [[[0, 0], [p["a"], p["b"]]]]}')
    counting = "def build(p):\n    with open('calls.txt', 'a') as log: log.write('x')"
    edit(folder / "model.py", "def build(p):", counting)

    def stop(done, total):
        assert done < total
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        discover(folder / "book.xlsx", ["model.py"], folder, progress=stop)
    found = discover(folder / "book.xlsx", ["model.py"], folder)
    assert found.moves == {"S!B1 A": ["a"], "S!B2 B": ["a"]}
    assert (folder / "calls.txt").stat().st_size == found.regenerations


def test_a_catalogue_must_be_narrowed_down(folder):
    write_book(folder / "book.xlsx", {"S": table(("Width (mm)", 900)), "List": table(*[(1, 2, 3, 4)] * 501)})
    (folder / "model.py").write_text(
        'def build(p): return {"a": [[[0, 0], [p["width"], 0]]]}', encoding="utf-8"
    )
    assert "over 2,000 numeric cells" in run("discover", "book.xlsx", "model.py").output
    assert "S!B1 Width -> a" in run("discover", "book.xlsx", "model.py", "--cells", "S").output
