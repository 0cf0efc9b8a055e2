"""Which frames a contract has, and the station of each."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sectiongate.contract.addresses import source_of, unquote
from sectiongate.contract.parameters import Frames, Station
from sectiongate.errors import GateError, listed
from sectiongate.sources.binding import Binder, Setting
from sectiongate.sources.layout import key_of
from sectiongate.sources.library import Sources
from sectiongate.sources.numbers import fold, read_chainage, read_number
from sectiongate.sources.regions import Region
from sectiongate.units import MM_PER

MAIN = "main"
MAX_FRAMES = 20_000
_TOTAL = re.compile("(?:sub-?|grand)?totals?|sum|summe|[합소총]?계|[合小总][计計]")


class Planned(NamedTuple):
    setting: Setting
    station: Station | float | None  # a number is in mm


def plan_frames(sources: Sources) -> list[Planned]:
    frames, where = sources.gate.contract.frames, sources.gate.place("frames")
    if frames is None:
        return [Planned(Setting(MAIN, MAIN), None)]
    if frames.list_:
        planned = list(_listed(frames, where))
    else:
        settings = _sheets(sources, frames.sheets) if frames.sheets else _rows(sources, frames)
        planned = [Planned(setting, frames.station) for setting in settings]
    if frames.stations:
        planned = [
            Planned(setting._replace(frame=f"{setting.frame}.{name}"), station)
            for setting, _ in planned
            for name, station in frames.stations.items()
        ]
    if len(planned) > MAX_FRAMES:
        raise GateError(
            where, f"{len(planned):,} frames are over the limit of {MAX_FRAMES:,}.", "Split the gate."
        )
    if twice := [
        name for name, count in Counter(frame.setting.frame for frame in planned).items() if count > 1
    ]:
        raise GateError(where, f"more than one frame is named {listed(twice)}.", "Give each its own name.")
    return planned


def _listed(frames: Frames, where: str) -> Iterator[Planned]:
    for frame in frames.list_:
        station = frames.station if frame.station is None else frame.station
        if frames.unit and isinstance(station, str | int | float):
            try:
                number, unit = (
                    read_chainage(station, frames.unit, bare=True) or read_number(station, ".")
                    if isinstance(station, str)
                    else (station, None)
                )
                station = float(f"{number * MM_PER[unit or frames.unit]:.15g}")
            except (ValueError, KeyError) as error:
                problem = f'the station "{station}" of {frame.name} is not one clear distance.'
                raise GateError(where, problem, 'Write it like 200.5 or "K0+200.5".') from error
        assert not isinstance(station, str)
        row = None if frame.row is None else frame.row - 1
        yield Planned(Setting(frame.name, frame.sheet or frame.name, row), station)


def _sheets(sources: Sources, address: str) -> list[Setting]:
    source, pattern = source_of(address), unquote(address.partition(":")[2].strip())
    book = sources.workbook(source)
    matcher = re.compile(
        re.escape(re.sub(r"\*+", "*", fold(pattern))).replace(r"\*", ".*").replace(r"\?", ".")
    )
    sheets = [sheet for sheet in book.sheets if matcher.fullmatch(fold(sheet.name))]
    if not sheets:
        names = listed((sheet.name for sheet in book.sheets), 20)
        problem = f'no sheet of {book.path.name} matches "{pattern}".'
        raise GateError(sources.gate.place("frames.sheets"), problem, f"Its sheets are: {names}.")
    return [Setting(sheet.name, sheet.name, region=Region(source, book, sheet)) for sheet in sheets]


def _rows(sources: Sources, frames: Frames) -> list[Setting]:
    binder, key = Binder(sources, "frames.rows", Setting("", "")), frames.key or ""
    regions = binder.regions(frames.rows)
    region, header = binder.only_span(regions, "key header", key)
    sheet, layout = region.sheet, region.layout
    columns = range(region.area.left, min(region.area.right + 1, sheet.width))
    settings: list[Setting] = []
    for row in range(header.bottom + 1, min(region.area.bottom + 1, len(sheet.rows))):
        cell = (row, header.left)
        if _TOTAL.fullmatch(key_of(name := sheet.text(cell))):
            continue
        if name and (settings or not layout.unit_in(cell)):
            settings.append(Setting(name, sheet.name, row, region))
        elif any(layout.is_figure((row, column)) for column in columns):
            # Skipping the row would leave a section unchecked, with nothing to say so.
            remedy = 'Name it, or leave it out with a range, like rows = "book:Sheet!A3:H20".'
            raise region.spot(cell).refusal(f'this row has figures but nothing under "{key}".', remedy)
    if not settings:
        raise region.spot(header[:2]).refusal(
            "there are no rows under this header.", "Add a row for each frame."
        )
    return settings
