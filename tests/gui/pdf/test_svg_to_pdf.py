"""Music that is written into a PDF directly must look as it does when Qt paints it."""

from contextlib import closing

import numpy as np
import pypdfium2
import pytest
from pypdf import PdfReader

from core.engraving.batch import BatchEngraver
from core.engraving.system import SvgInk
from core.library.samples import samples
from core.store.store import Store
from gui.common.heat import HeatView
from gui.pages.text import register_score_font
from gui.pdf.options import PrintOptions
from gui.pdf.output import write_pdf
from gui.pdf.pdf_painter import PdfPainter
from gui.pdf.piece import make_printout
from gui.pdf.sheets import saved_sheet
from gui.pdf.svg_to_pdf import drawing_of
from tests.gui.pdf.pdfs import text_of


def is_dark(path):
    return pypdfium2.PdfDocument(path)[0].render(3, grayscale=True).to_numpy().squeeze() < 110


def widened(mask):
    shifts = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1)]
    return np.any([np.roll(mask, shift, (0, 1)) for shift in shifts], axis=0)


@pytest.mark.parametrize("is_practice", [False, True])  # which cuts a line off after its landing
@pytest.mark.parametrize("sample", samples()[:2], ids=lambda sample: sample.path.name)
def test_the_ink_is_where_qt_would_put_it(qapp, monkeypatch, tmp_path, sample, is_practice):
    register_score_font()
    sheet = saved_sheet(sample.path, Store(), HeatView())
    with closing(BatchEngraver()) as engraver:
        printout = make_printout(sheet, PrintOptions(is_practice, summary=False), engraver)
    write_pdf(printout, ours := tmp_path / "ours.pdf")
    monkeypatch.setattr(PdfPainter, "take", lambda *_: False)
    write_pdf(printout, qts := tmp_path / "qts.pdf")
    direct, painted = is_dark(ours), is_dark(qts)
    stray = (direct & ~widened(painted)) | (painted & ~widened(direct))
    assert stray.sum() < painted.sum() / 500
    assert ours.stat().st_size < qts.stat().st_size / 1.5
    words = (set(text_of(*PdfReader(each, strict=True).pages).split()) for each in (ours, qts))
    assert next(words) == next(words)


@pytest.mark.parametrize(
    "shape",
    ['<circle r="5"/>', '<path d="M0 0A1 1 0 0 0 5 5"/>', '<path d="M0 0h5" stroke="red"/>'],
)
def test_what_verovio_does_not_draw_is_left_to_qt(shape):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{}</svg>'
    assert drawing_of(SvgInk(svg.format('<path d="M0 0h5"/>').encode()))
    assert drawing_of(SvgInk(svg.format(shape).encode())) is None
