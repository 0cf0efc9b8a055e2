"""Writes small DXF files for tests."""

from contextlib import contextmanager

import ezdxf

from sectiongate.sources.dxf import open_dxf


@contextmanager
def drafted(path, version="R2018", fmt="asc"):
    """Gives a new document and its model space, and saves it afterwards."""
    document = ezdxf.new(version)
    yield document, document.modelspace()
    document.saveas(path, fmt=fmt)


def words(path, encoding=None):
    """Each kind of text with its texts, leaving out the names that every file has."""
    found = {}
    for text in open_dxf(path, encoding).texts():
        if not text.kind.endswith(" name"):
            found.setdefault(text.kind, []).append(text.text)
    return found


def layers(path, mm_per_unit=1.0):
    return open_dxf(path).linework(mm_per_unit).by_layer()
