"""What calamine leaves out of an xlsx or xlsm file, strict or not."""

import re
from collections.abc import Iterator
from functools import cached_property
from html import unescape
from io import BytesIO
from xml.etree.ElementTree import Element, iterparse

from sectiongate.contract.addresses import (
    MAX_COLUMNS,
    MAX_ROWS,
    Area,
    Cell,
    cell_name,
    column_name,
    parse_area,
    parse_cell,
)
from sectiongate.sources.workbook.cells import PERCENT_FORMATS, Markup, may_show_unit
from sectiongate.sources.workbook.contents import MAX_CELLS, DefinedName, Picture, Table, Text
from sectiongate.sources.workbook.formulas import shifted
from sectiongate.sources.workbook.package import Package, attribute, local

_YES = ("1", "true")
# Parsing a sheet in Python takes five times as long as reading its values, so byte searches come first.
_MARKUP = (b"<f>", b"<f ", b":f>", b":f ", b" vm=", b'hidden="1', b'hidden="t', b"hidden='")
_ROW_NUMBER = re.compile(rb'row [^>]*?\br="([0-9]+)"')
_VALUED_CELL = re.compile(rb' r="([A-Z]+)([0-9]+)"[^>]*(?<!/)>\s*<(?!/)')
_NO_RESULT = re.compile(rb"f>\s*(?:</(?:\w+:)?c>|<v ?/>|<v></v>)")
_EMPTY_TEXT = re.compile(rb"""t=["']str["'][^>]*>\s*<f[^<]*</f>\s*(?:<v ?/>|<v></v>)""")
_VALIDATION = re.compile(
    rb' prompt(?:Title)?="([^"]+)"|formula1>(?:<xm:f>)?(?:"|&quot;)([^<]+?)(?:"|&quot;)<'
)
_PAGE_TEXT = re.compile(rb"(?:odd|even|first)(?:Header|Footer)>([^<]+)</")


class Xlsx(Package):
    @cached_property
    def _book(self) -> Element:
        return self.xml(self.main)

    @cached_property
    def sheet_parts(self) -> dict[str, str]:
        links = self.links(self.main)
        ids = {sheet.get("name", ""): attribute(sheet, "id") for sheet in self._book.iterfind("{*}sheets/*")}
        return {name: links[link].part for name, link in ids.items() if link in links}

    @cached_property
    def _sheet_xml(self) -> dict[str, bytes]:
        return {sheet: self.read(part) for sheet, part in self.sheet_parts.items()}

    @cached_property
    def _formats(self) -> dict[str, str]:
        """The number formats that may show a unit, by the style number that cells carry."""
        found = {}
        for styles in map(self.xml, self.linked(self.main, "styles")):
            codes = PERCENT_FORMATS | {
                int(entry.get("numFmtId", 0)): entry.get("formatCode", "")
                for entry in styles.iterfind("{*}numFmts/*")
            }
            for number, style in enumerate(styles.iterfind("{*}cellXfs/*")):
                if may_show_unit(code := codes.get(int(style.get("numFmtId", 0)), "")):
                    found[str(number)] = code
        return found

    def oversize(self, sheet: str) -> Area | None:
        xml = self._sheet_xml.get(sheet, b"")
        # The size that a sheet declares may be absent or wrong, but its rows come in order.
        last_row = _ROW_NUMBER.match(xml, max(xml.rfind(b"row "), 0))
        height = int(last_row[1]) if last_row else MAX_ROWS
        letters = len(column_name(MAX_CELLS // max(height, 1)))
        if height * MAX_COLUMNS <= MAX_CELLS or not re.search(rb' r="[A-Z]{%d}' % letters, xml):
            return None
        # Cells that are only formatted do no harm.
        columns, rows = zip((b"A", b"1"), *_VALUED_CELL.findall(xml), strict=True)
        last = max(set(columns), key=lambda letters: (len(letters), letters)).decode()
        extent = parse_area(f"A1:{last}{max(map(int, rows))}")
        return extent if extent.size > MAX_CELLS else None

    def markup(self, sheet: str) -> Markup:
        return self._markup_in(self._sheet_xml.get(sheet, b""))

    def row_markup(self, sheet: str, row: int) -> Markup | None:
        xml = self._sheet_xml.get(sheet, b"")
        head, start = xml.find(b"<sheetData>"), xml.find(b'<row r="%d"' % (row + 1))
        if not 0 < head < start < (end := xml.find(b"</row>", max(start, 0))):
            return None
        return self._markup_in(xml[:head] + xml[start:end] + b"</row></worksheet>")

    def _markup_in(self, xml: bytes) -> Markup:
        markup = Markup()
        if not xml or not (self._formats or any(sign in xml for sign in _MARKUP)):
            return markup
        shared: dict[str, tuple[str, Cell]] = {}
        row = -1
        for _, element in iterparse(BytesIO(xml)):
            if element.tag.endswith("}row"):
                row = int(element.get("r", row + 2)) - 1
                if element.get("hidden") in _YES:
                    markup.hidden_rows.append(row)
                self._read_row(element, row, markup, shared)
                element.clear()
            elif element.tag.endswith("}col") and element.get("hidden") in _YES:
                markup.hidden_columns.append((int(element.get("min", 1)) - 1, int(element.get("max", 1)) - 1))
        return markup

    def _read_row(
        self, cells: Element, row: int, markup: Markup, shared: dict[str, tuple[str, Cell]]
    ) -> None:
        # A cell without an address follows the one before it.
        address, steps = "", 0
        for element in cells:
            address, steps = (element.attrib["r"], 0) if "r" in element.attrib else (address, steps + 1)
            formula = element[0] if len(element) and element[0].tag.endswith("}f") else None
            code = self._formats.get(element.get("s", "0")) if len(element) else None
            if formula is None and not code and "vm" not in element.attrib:
                continue
            cell = (row, (parse_cell(address)[1] if address else -1) + steps)
            if code:
                markup.formats[cell] = code
            if "vm" in element.attrib:
                markup.pictures[cell] = int(element.attrib["vm"])
            if formula is None:
                continue
            markup.formulas[cell] = text = formula.text or ""
            if not self._has_result(element):
                markup.uncalculated.append(cell)
            if formula.get("t") == "shared":
                text, origin = shared.setdefault(formula.get("si", ""), (text, cell))
                markup.formulas[cell] = shifted(text, origin, cell)
            elif formula.get("t") == "array":
                area = parse_area(formula.get("ref", cell_name(cell)))
                if area.size <= MAX_ROWS:
                    markup.spills |= dict.fromkeys(area.cells(), text)

    @cached_property
    def _awaits_calculation(self) -> bool:
        return any(entry.get("fullCalcOnLoad") in _YES for entry in self._book.iterfind("{*}calcPr"))

    def _has_result(self, cell: Element) -> bool:
        result = cell.findtext("{*}v")
        # Programs that cannot calculate, such as XlsxWriter, store 0 and ask Excel to put it right.
        if result == "0" and self._awaits_calculation:
            return False
        return bool(result) or (result is not None and cell.get("t") == "str") or cell.get("t") == "inlineStr"

    def lacks_results(self, sheet: str) -> bool:
        xml = self._sheet_xml.get(sheet, b"")
        if self._awaits_calculation and b"f><v>0</v>" in xml:
            return True
        # An empty result is a result where the cell's type is text, as from IF(A1, "", "x").
        blanks = {blank.end() for blank in _NO_RESULT.finditer(xml)}
        blanks -= {text.end() for text in _EMPTY_TEXT.finditer(xml if blanks else b"")}
        return bool(blanks)

    def names(self) -> list[DefinedName]:
        sheets = {str(number): name for number, name in enumerate(self.sheet_parts)}
        return [
            DefinedName(
                name=name.get("name", ""),
                sheet=sheets.get(name.get("localSheetId", ""), ""),
                refers_to=name.text or "",
            )
            for name in self._book.iterfind("{*}definedNames/*")
        ]

    def tables(self) -> list[Table]:
        return [
            Table(name=table.get("displayName", ""), sheet=sheet, range=table.get("ref", ""))
            for sheet, part in self.sheet_parts.items()
            for table in map(self.xml, self.linked(part, "table"))
        ]

    def comments(self, sheet: str) -> Iterator[Text]:
        # Excel repeats each thread in an old-style note, wrapped in a notice, so the thread replaces it.
        by_cell: dict[str, str] = {}
        for part in self.linked(self.sheet_parts[sheet], "comments"):
            for note in self.xml(part).iterfind(".//{*}comment"):
                runs = [*note.iterfind("{*}text/{*}t"), *note.iterfind("{*}text/{*}r/{*}t")]
                by_cell[note.get("ref", "")] = "".join(run.text or "" for run in runs)
        threads: dict[str, list[str]] = {}
        for part in self.linked(self.sheet_parts[sheet], "threadedComment"):
            for reply in self.xml(part).iterfind("{*}threadedComment"):
                threads.setdefault(reply.get("ref", ""), []).append(reply.findtext("{*}text", ""))
        by_cell |= {cell: "\n".join(replies) for cell, replies in threads.items()}
        return (Text(text.strip(), "comment", f"{sheet}!{cell}") for cell, text in by_cell.items())

    def notes(self) -> list[Text]:
        found = super().notes()
        for sheet, xml in self._sheet_xml.items():
            end = max(xml.rfind(b"sheetData"), 0)
            for text in _PAGE_TEXT.findall(xml, end):
                plain = re.sub(r'&(?:"[^"]*"|K\w{6}|[0-9]+|[A-Z])', " ", unescape(text.decode()))
                found.append(Text(plain.strip(), "page header", sheet))
            for prompt, choices in _VALIDATION.findall(xml, end):
                text = prompt or choices.replace(b",", b", ")
                found.append(Text(unescape(text.decode()), "input list or hint", sheet))
        return found

    def pictures(self) -> list[Picture]:
        images = self._cell_images()
        return super().pictures() + [
            Picture(sheet=sheet, image=images[number], placement="in-cell", cell=cell_name(cell))
            for sheet in (self.sheet_parts if images else ())
            for cell, number in self.markup(sheet).pictures.items()
            if number in images
        ]

    def _cell_images(self) -> dict[int, str]:
        """The image behind each metadata number. The way leads through four parts."""
        parts = {link.kind: link.part for link in self.links(self.main).values()}
        kinds = ("sheetMetadata", "rdRichValue", "rdRichValueStructure", "richValueRel")
        if not parts.keys() >= set(kinds):
            return {}
        metadata, values, structures, images = (self.xml(parts[kind]) for kind in kinds)
        links = self.links(parts["richValueRel"])
        blocks = metadata.findall("{*}futureMetadata[@name='XLRICHVALUE']//{*}rvb")
        found = {}
        for number, record in enumerate(metadata.iterfind("{*}valueMetadata/{*}bk/{*}rc"), 1):
            value = values[int(blocks[int(record.attrib["v"])].attrib["i"])]
            fields = (field for field in value if local(field.tag) == "v")
            for key, field in zip(structures[int(value.attrib["s"])], fields, strict=False):
                if key.get("n") == "_rvRel:LocalImageIdentifier":
                    found[number] = links[attribute(images[int(field.text or 0)], "id")].part
        return found
