"""The files under [sources], each opened once."""

from pathlib import Path

from sectiongate.contract.schema import Gate
from sectiongate.errors import GateError
from sectiongate.evidence.inputs import SourceFile
from sectiongate.files import hash_text, read_bytes
from sectiongate.sources.dxf import Dxf, is_cad, open_dxf
from sectiongate.sources.workbook import SUFFIXES, Workbook, open_workbook


class Sources:
    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self._workbooks: dict[str, Workbook] = {}
        self._drawings: dict[str, Dxf] = {}

    def path(self, name: str) -> Path:
        return self.gate.file(self.gate.contract.source(name).path)

    def is_workbook(self, name: str) -> bool:
        return self.path(name).suffix.lower() in SUFFIXES

    def is_dxf(self, name: str) -> bool:
        return is_cad(self.path(name))

    def workbook(self, name: str) -> Workbook:
        if name not in self._workbooks:
            if not self.is_workbook(name):
                remedy = f"Cells are read from {', '.join(SUFFIXES)} files."
                raise GateError(self.path(name), "this is not named as a workbook.", remedy)
            source = self.gate.contract.source(name)
            book = open_workbook(self.path(name), source.encoding)
            book.decimal = source.decimal or book.decimal
            self._workbooks[name] = book
        return self._workbooks[name]

    def dxf(self, name: str) -> Dxf:
        if not self.is_dxf(name):
            raise GateError(self.path(name), "this is not a DXF file.", "Name a source that is one.")
        if name not in self._drawings:
            self._drawings[name] = open_dxf(self.path(name), self.gate.contract.source(name).encoding)
        return self._drawings[name]

    def content_hash(self, name: str) -> str:
        if self.is_dxf(name):
            return self.dxf(name).content_hash
        if self.is_workbook(name):
            return self.workbook(name).content_hash
        return hash_text(read_bytes(self.path(name)))

    def files(self) -> tuple[SourceFile, ...]:
        contract = self.gate.contract
        return tuple(
            SourceFile(
                name=name,
                path=contract.source(name).path.replace("\\", "/"),
                content_hash=self.content_hash(name),
            )
            for name in contract.sources
        )
