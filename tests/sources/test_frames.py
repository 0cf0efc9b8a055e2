import pytest

from tests.sources.books import book_of, codes_of, inputs_of, refusal_of

WIDTH = 'w = { cell = "book:{sheet}!B1", unit = "m" }'
SHEETS = {
    "T_sec_2": [["Width", 2], ["From", "K0+200"], ["To", "0+300.5"]],
    "Notes": [],
    "t_sec_10": [["Width", 10], ["From", 301], ["To", "K1+000"]],
}
TABLE = [
    ["Stations"],
    ["Name", "Chainage", "Width"],
    [None, None, "(m)"],
    ["A", "K0+000", 5],
    [],
    ["B", "12+345.6", 6],
]
BY_ROW = 'rows = "book:S"\nkey = "Name"\nstation = { column = "Chainage", unit = "m" }'


def summary(inputs):
    assert codes_of(inputs) == []
    return [
        (frame.name, frame.station_mm, *(value.value for value in frame.values.values()))
        for frame in inputs.frames
    ]


def test_without_frames_there_is_one_named_main(tmp_path):
    assert summary(inputs_of(tmp_path, [[1]], "")) == [("main", None)]


def test_matching_sheets_in_workbook_order_hidden_ones_too(tmp_path):
    book = book_of(SHEETS)
    book["t_sec_10"].sheet_state = "hidden"
    inputs = inputs_of(tmp_path, book, WIDTH.replace("sheet", "frame"), 'sheets = "book:T_sec_*"')
    assert summary(inputs) == [("T_sec_2", None, 2000), ("t_sec_10", None, 10000)]


def test_several_stations_on_each_sheet(tmp_path):
    frames = """
        sheets = "book:T_sec_*"
        stations.start = { label = "From", unit = "m" }
        stations.end = { cell = "book:{sheet}!B3", unit = "m" }
    """
    inputs = inputs_of(tmp_path, SHEETS, WIDTH, frames)
    assert summary(inputs) == [
        ("T_sec_2.start", 200_000, 2000),
        ("T_sec_2.end", 300_500, 2000),
        ("t_sec_10.start", 301_000, 10000),
        ("t_sec_10.end", 1_000_000, 10000),
    ]
    assert (inputs.frames[0].station.place, inputs.frames[0].station.raw) == ("book:T_sec_2!B2", "K0+200")
    assert inputs_of(tmp_path, None, WIDTH.replace("sheet", "frame"), frames) == inputs


def test_a_frame_for_each_row(tmp_path):
    parameters = 'a = { column = "Width", unit = "m" }\nb = { cell = "book:{sheet}!c{row}", unit = "m" }'
    assert summary(inputs_of(tmp_path, TABLE, parameters, BY_ROW)) == [
        ("A", 0, 5000, 5000),
        ("B", 12_345_600, 6000, 6000),
    ]


def test_a_list_of_frames(tmp_path):
    frames = """
        unit = "m"
        list = [
          { name = "T_sec_2", station = 0 },
          { name = "portal", sheet = "t_sec_10", station = "K0+020.5" },
          { name = "exit", sheet = "t_sec_10", station = { cell = "book:{sheet}!B3", unit = "m" } },
        ]
    """
    assert summary(inputs_of(tmp_path, SHEETS, WIDTH, frames)) == [
        ("T_sec_2", 0, 2000),
        ("portal", 20_500, 10000),
        ("exit", 1_000_000, 10000),
    ]


def test_a_chainage_contradicts_any_unit_but_metres(tmp_path):
    assert set(codes_of(inputs_of(tmp_path, TABLE, "", BY_ROW.replace('"m"', '"mm"')))) == {
        "UNIT_CONTRADICTED"
    }


@pytest.mark.parametrize(
    ("sheets", "frames", "cause"),
    [
        (SHEETS, 'sheets = "book:Sec*"', "Its sheets are: T_sec_2, Notes, t_sec_10"),
        ([*TABLE, [None, "K13+000", 7]], BY_ROW, "S!A7: this row has figures but nothing"),
        ([*TABLE, ["A", "K13+000", 7]], BY_ROW, "more than one frame is named A"),
        ([*TABLE, ["C", None, 7]], BY_ROW, "S!B7: this cell is blank"),
        ([*TABLE, ["C", "5+10", 7]], BY_ROW, "ambiguous"),
        ([*TABLE, ["See note", None, 11]], BY_ROW, 'If the row "See note" is a total'),
        (TABLE[:2], BY_ROW, "no rows under this header"),
        (TABLE, 'rows = "book:S"', "rows and key go together"),
        (TABLE, "list = []", "exactly one"),
        (TABLE, 'list = [{ name = "a", station = 1 }]', "need a unit"),
        (TABLE, 'unit = "m"\nlist = [{ name = "a", station = "far" }]', "not one clear distance"),
        (TABLE, 'sheets = "book:S"\nstation = { cell = "book:B{row}", unit = "m" }', "no {row}"),
    ],
)
def test_frames_are_never_dropped_or_invented(tmp_path, sheets, frames, cause):
    assert cause in refusal_of(tmp_path, sheets, "", frames=frames)


@pytest.mark.parametrize("name", ["Total", "SUB-TOTAL:", "합 계"])
def test_a_row_of_totals_is_no_frame(tmp_path, name):
    inputs = inputs_of(tmp_path, [*TABLE, [name, None, 11]], "", BY_ROW)
    assert [frame.name for frame in inputs.frames] == ["A", "B"]
