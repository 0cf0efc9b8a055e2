"""Opens PDF files, for their pages' pictures and their text."""

from collections.abc import Iterator
from contextlib import contextmanager

import pypdfium2 as pdfium

from sectiongate.errors import GateError


@contextmanager
def open_pdf(content: bytes, where: object) -> Iterator[pdfium.PdfDocument]:
    try:
        with pdfium.PdfDocument(content) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise GateError(where, "this PDF is encrypted.", "Save a copy with no password.") from error
        problem = "this is not a PDF, or it is damaged or cut short."
        raise GateError(where, problem, "Copy or export it again.") from error


def page_texts(content: bytes, where: object) -> list[str]:
    with open_pdf(content, where) as document:
        return [page.get_textpage().get_text_range() for page in document]
