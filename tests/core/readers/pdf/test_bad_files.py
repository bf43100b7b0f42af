"""Damaged, locked, enormous and mutated files give symbols or one sentence, and nothing else.

HARDBARS_FUZZ_ROUNDS sets how many mutations each part of a file gets.
"""

import io
import os
import random
from contextlib import suppress
from functools import partial

import pytest
from PIL import Image
from pypdf import PdfWriter

from core.readers.pdf import document
from core.readers.pdf.document import grey_page, page_count, page_sizes
from core.readers.pdf.pages import has_staves, page_symbols
from core.readers.pdf.symbols import IDENTITY
from core.readers.pdf.transcribe import transcribe
from core.readers.pdf.vector import content
from core.readers.pdf.vector.content import Interpreter
from core.readers.pdf.vector.fonts import unicode_table
from core.readers.pdf.vector.tokens import operations
from core.support.cancellation import Cancelled, cancellable
from core.support.errors import HardbarsError
from tests.core.readers.pdf.engraved import (
    dictionary,
    drawn,
    needs_musescore,
    pdf_of,
    saved,
    stream,
)
from tests.core.readers.pdf.font_formats import as_cff, as_type1, with_fonts

ROUNDS = int(os.environ.get("HARDBARS_FUZZ_ROUNDS", "6"))
WORDS = b"q Q cm re f S B* BT Tj TJ Tf Do BI ( ) < [ / % - . 0 1e9 99999999 0.00001 h c".split()


def lines(count, apart=6):
    return b" ".join(
        b"50 %d m 500 %d l S" % (700 - apart * n, 700 - apart * n) for n in range(count)
    )


def picture(size, kind="PNG", mode="L", colour=0, **options):
    file = io.BytesIO()
    Image.new(mode, size, colour).save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "data", [b"", b"%PDF-1.4\n", b"words", drawn(b"")[:200], picture((9, 9))[:20]]
)
def test_a_damaged_file(data):
    with pytest.raises(HardbarsError, match="damaged"):
        page_count(data)


def test_a_locked_file():
    writer = PdfWriter(clone_from=io.BytesIO(drawn(b"")))
    writer.encrypt("secret", algorithm="RC4-128")
    with pytest.raises(HardbarsError, match="locked with a password"):
        page_count(saved(writer))


def test_enormous_files(monkeypatch):
    monkeypatch.setattr(document, "MAX_PAGES", 2)
    monkeypatch.setattr(document, "MAX_PICTURE_PIXELS", 99)
    for data, unit in (
        (drawn(b"", pages=3), "2 pages"),
        (drawn(b"", size=(20_000, 100)), "14,400 points"),
        (picture((10, 10)), "99 pixels"),
    ):
        with pytest.raises(HardbarsError, match=f"limit of {unit}"):
            page_sizes(data)


def test_a_page_that_it_has_not_got():
    with pytest.raises(HardbarsError, match="no page 3: its last is 2"):
        list(page_symbols(drawn(b"", pages=2), [2]))


def test_a_form_that_draws_itself_runs_out_of_time_or_is_cancelled(monkeypatch):
    form = stream(b"/X Do " * 50, Subtype="/Form")
    resources = dictionary(XObject=dictionary(X=form))
    with pytest.raises(Cancelled), cancellable(lambda: True):
        Interpreter(IDENTITY, None).run(b"/X Do", resources)
    monkeypatch.setattr(content, "MAX_PAGE_SECONDS", 0)
    with pytest.raises(HardbarsError, match="seconds for a page"):
        Interpreter(IDENTITY, None).run(b"/X Do", resources)


@pytest.mark.parametrize(("count", "expected"), [(0, False), (4, False), (5, True), (30, False)])
def test_only_five_lines_make_a_staff(count, expected):
    assert has_staves(drawn(lines(count))) is expected


def test_a_photograph_is_shown_the_way_up_that_the_camera_noted():
    tags = Image.Exif()
    tags[0x0112] = 6
    data = picture((200, 100), "JPEG", exif=tags)
    assert page_sizes(data) == [(421, 842)]
    assert grey_page(data, 0, 10**6)[0].shape == (200, 100)


def test_transparent_paper_is_white():
    grey, _ = grey_page(picture((8, 8), mode="RGBA", colour=(0, 0, 0, 0)), 0, 100)
    assert grey.min() == 255


def test_strings_names_and_comments():
    found = list(operations(b"/F#31 9 Tf % (no\n[(a\\051(b)\\n) -2.5<4 1 7>]TJ"))
    assert found == [(b"Tf", ["/F1", 9]), (b"TJ", [b"a)(b)\n", -2.5, b"Ap"])]


def test_each_form_of_a_unicode_table():
    cmap = b"beginbfchar <01> <0041> endbfchar "
    cmap += b"beginbfrange <02> <03> <0061> <04> <05> [<0078> <00660069>]"
    assert unicode_table(cmap) == {1: "A", 2: "a", 3: "b", 4: "x", 5: "fi"}


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice((1, 5, 50))):
        at = chance.randrange(len(data) + 1)
        new = chance.choice((b" %s " % chance.choice(WORDS), chance.randbytes(1), b"", b"9"))
        data[at : at + chance.choice((0, len(new), len(new), 30))] = new
    return bytes(data)


def spoilt_pdf(part, spoil):
    pdf = pdf_of("changes")
    fonts = {
        "TrueType": spoil,
        "CFF": partial(as_cff, spoil=spoil),
        "Type 1": partial(as_type1, spoil=spoil),
    }
    if part in fonts:
        return with_fonts(pdf, fonts[part])
    writer = PdfWriter(clone_from=io.BytesIO(pdf))
    page = writer.pages[0]
    tables = [font.get_object()["/ToUnicode"] for font in page["/Resources"]["/Font"].values()]
    for each in {"content": [page["/Contents"]], "unicode": tables}.get(part, ()):
        each.set_data(spoil(each.get_data()))
    return spoil(saved(writer)) if part == "file" else saved(writer)


@needs_musescore
@pytest.mark.parametrize("part", ["file", "content", "unicode", "TrueType", "CFF", "Type 1"])
def test_mutations(part):
    spoil, heads = partial(mutated, chance=random.Random(part)), 0
    for _ in range(ROUNDS):
        data = spoilt_pdf(part, spoil)
        with suppress(HardbarsError):
            heads += sum(len(bar.heads) for bar in transcribe(page_symbols(data)).bars)
    assert heads or part in ("file", "CFF")  # one wrong byte can ruin a packed stream or an index
