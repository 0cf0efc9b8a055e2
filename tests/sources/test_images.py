import struct
import zipfile
import zlib
from io import BytesIO

import numpy as np
import pypdfium2 as pdfium
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from sectiongate.errors import GateError
from sectiongate.sources.images import read_image

# Lopsided, and tall enough to need several strips.
INK = np.zeros((704, 400), bool)
INK[40:44, 24:300] = INK[40:680, 24:28] = True


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def painted(ink, paper, dtype=np.uint8):
    return Image.fromarray(np.array([paper, ink], dtype)[INK.astype(int)])


def ink_of(content, page=None, dpi=200):
    grey = read_image(content, "scan", page, dpi).grey
    assert grey.dtype == np.uint8
    return grey < 180


def palette_with_clear_paper():
    image = painted(1, 0).convert("P")
    image.putpalette([0, 0, 0] * 2)
    return saved(image, transparency=0)


FORMS = {
    "grey": lambda: saved(painted(0, 255)),
    "grey paper": lambda: saved(painted(90, 190)),
    "colour": lambda: saved(painted((200, 0, 0), (255, 255, 240))),
    "JPEG": lambda: saved(painted((0, 0, 0), (255, 255, 255)), "JPEG", quality=95),
    "CMYK JPEG": lambda: saved(painted(0, 255).convert("CMYK"), "JPEG", quality=95),
    "1-bit fax": lambda: saved(painted(0, 255).convert("1"), "TIFF", compression="group4"),
    "1-bit, 0 is white": lambda: saved(painted(0, 255).convert("1"), "TIFF", tiffinfo={262: 0}),
    "16-bit TIFF": lambda: saved(painted(9000, 60000, np.uint16), "TIFF"),
    "16-bit big-endian TIFF": lambda: saved(
        Image.frombytes("I;16B", (400, 704), np.where(INK, 9000, 60000).astype(">u2").tobytes()), "TIFF"
    ),
    "16-bit PNG": lambda: saved(painted(9000, 60000, np.uint16)),
    "12 bits in 16": lambda: saved(painted(500, 4000, np.uint16), "TIFF"),
    "black on clear": lambda: saved(painted((0, 0, 0, 255), (0, 0, 0, 0))),
    "white on clear": lambda: saved(painted((255, 255, 255, 255), (255, 255, 255, 0))),
    "white on clear black": lambda: saved(painted((255, 255), (0, 0))),
    "clear palette entry": palette_with_clear_paper,
    "blue on a CAD screen": lambda: saved(painted((0, 0, 255), (33, 40, 48))),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_drawing_gives_the_same_ink(form):
    assert np.array_equal(ink_of(FORMS[form]()), INK)


@pytest.mark.parametrize("paper", [(10, 10, 390, 694), (24, 40, 200, 680)], ids=["margin", "fill"])
def test_white_paper_or_fill_on_a_clear_background_is_not_ink(paper):
    image = Image.new("RGBA", (400, 704))
    ImageDraw.Draw(image).rectangle(paper, "white")
    ImageDraw.Draw(image).rectangle((24, 40, 200, 680), outline="black")
    assert np.array_equal(ink_of(saved(image)), (np.asarray(image) == (0, 0, 0, 255)).all(axis=2))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_turned_as_viewers_show_it(kind, orientation):
    image = painted(0, 255)
    image.getexif()[274] = orientation
    content = saved(image, kind, exif=image.getexif(), **{"quality": 95} if kind == "JPEG" else {})
    assert np.array_equal(ink_of(content), np.asarray(ImageOps.exif_transpose(image)) < 180)


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_a_file_with_several_pages_needs_the_page(kind):
    content = saved(painted(255, 255), kind, save_all=True, append_images=[painted(0, 255).convert("1")])
    assert not ink_of(content, 1, 72).any()
    assert np.array_equal(ink_of(content, 2, 72), INK)
    with pytest.raises(GateError, match="has 2 pages"):
        ink_of(content)
    with pytest.raises(GateError, match="no page 3"):
        ink_of(content, 3)


def test_a_pdf_page_follows_its_dpi_and_its_rotation():
    document, file = pdfium.PdfDocument(saved(painted(0, 255).convert("1"), "PDF")), BytesIO()
    document[0].set_rotation(90)
    document.save(file)
    assert np.array_equal(ink_of(file.getvalue(), dpi=72), np.rot90(INK, -1))
    assert ink_of(file.getvalue(), dpi=144).shape == (800, 1408)


def test_too_many_pixels_are_refused_before_decoding():
    header = b"IHDR" + struct.pack(">II5B", 40_000, 40_000, 8, 0, 0, 0, 0)
    content = FORMS["grey"]()
    with pytest.raises(GateError, match="40,000 x 40,000 pixels is over the limit"):
        ink_of(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])
    with pytest.raises(GateError, match="Lower the drawing's dpi"):
        ink_of(saved(painted(0, 255), "PDF"), dpi=10_000)


ENCRYPTED_PDF = (
    b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\n"
    b"trailer<</Root 1 0 R/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -1"
    b"/O(" + b"o" * 32 + b")/U(" + b"u" * 32 + b")>>>>"
)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PK\3\4 a workbook", "not a PNG"),
        (ENCRYPTED_PDF, "encrypted"),
        (b"%PDF-1.7\n1 0 obj", "cut short"),
        (b"\xd7\xcd\xc6\x9a\0", "metafile cannot be drawn"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(GateError, match=cause):
        ink_of(content)


@pytest.mark.parametrize("form", ["grey", "JPEG", "1-bit fax", "16-bit TIFF"])
def test_half_a_picture_is_refused(form):
    content = FORMS[form]()
    with pytest.raises(GateError, match="cut short"):
        ink_of(content[: len(content) // 2])


@given(st.sampled_from(sorted(FORMS)), st.randoms(use_true_random=True))
def test_damage_gives_a_picture_or_a_message(form, random):
    content = bytearray(FORMS[form]())
    for _ in range(3):
        content[random.choice([1, -1]) * random.randrange(min(len(content), 160))] = random.randrange(256)
    try:
        assert ink_of(bytes(content)).ndim == 2
    except GateError as error:
        assert error.remedy


def test_every_real_drawing_has_a_little_ink(corpus):
    shares = [
        ink_of(path.read_bytes(), 2 if path.suffix == ".pdf" else None).mean()
        for path in (corpus / "drawings").iterdir()
    ]
    assert len(shares) == 7
    assert all(0.03 < share < 0.08 for share in shares)


def test_real_metafiles_fill_their_paper(corpus):
    with zipfile.ZipFile(corpus / "workbooks" / "poi_WithDrawing.xlsx") as book:
        inks = [ink_of(book.read(name)) for name in book.namelist() if name.endswith((".emf", ".wmf"))]
    assert len(inks) == 3
    assert all(ink.any(axis=0).mean() > 0.9 and 0.2 < ink.mean() < 0.6 for ink in inks)
