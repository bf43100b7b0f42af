"""What we paint around the music, and on a publisher's page."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, qGray

from core.difficulty.metrics import METRICS
from core.engraving.batch import BatchEngraver
from core.engraving.system import MARGIN, PAGE_WIDTH
from core.library.samples import opening_sample
from core.model.annotation import Annotation, AnnotationKind
from core.store.store import Store
from gui.common.heat import HeatView, tint
from gui.pages.heat import ground
from gui.pages.ink_map import InkMap
from gui.pages.music import SystemBlock
from gui.pages.page_pictures import draw_page
from gui.pdf.options import PrintOptions
from gui.pdf.output import write_pdf
from gui.pdf.piece import make_printout
from gui.pdf.sheets import saved_sheet
from tests.gui.pdf.pdfs import text_of
from tests.support import CASES, DATA, needs_data

EXAMPLE = CASES / "worked-example.musicxml"


@pytest.fixture
def make(qapp):
    with closing(BatchEngraver()) as engraver:
        yield lambda sheet, **options: make_printout(sheet, PrintOptions(**options), engraver)


def sheet_of(path, **view):
    return saved_sheet(path, Store(), HeatView(**view))


def pixels(image):
    """Rows x columns x blue, green and red."""
    return np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(int)


def painted(printout):
    """The first page at a pixel a unit, without any publisher's page under it."""
    image = QImage(round(PAGE_WIDTH), 4000, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        printout.paint(painter, 0, QRectF(image.rect()), layer_only=True)
    return pixels(image)


def words_of(printout, folder):
    write_pdf(printout, folder / "out.pdf")
    return text_of(*PdfReader(folder / "out.pdf").pages)


def test_the_hardest_bars_have_no_darker_ground_than_middling_ones():
    middling, *harder = (qGray(ground(tint(share)).rgb()) for share in (0.5, 0.75, 1))
    assert min(harder) >= middling - 1 >= 238


def test_a_ring_circles_its_note_and_prints_only_with_the_users_marks(make):
    sheet = sheet_of(EXAMPLE)
    note = int(sheet.analysis.score.played.written_id[3])
    ringed = replace(sheet, annotations=(Annotation(AnnotationKind.RING, 0, 3, notes=(note,)),))
    plain = make(sheet, summary=False)
    (row,) = (each for each in plain.placed if isinstance(each.block, SystemBlock))
    (head,) = row.block.heads({note})
    changed = np.argwhere((painted(make(ringed, summary=False)) != painted(plain)).any(axis=2))
    distances = np.hypot(*(changed - (row.top + head.y(), MARGIN + head.x())).T)
    assert 10 < distances.min() < distances.max() < 32
    assert (painted(make(ringed, summary=False, marks=False)) == painted(plain)).all()


@pytest.mark.parametrize("is_practice", [False, True])
def test_large_staves_are_over_a_third_taller(make, is_practice):
    def spaces(**options):
        printout = make(sheet_of(EXAMPLE), practice_sheet=is_practice, **options)
        blocks = (getattr(each.block, "block", each.block) for each in printout.placed)
        return {round(b.system.staff_space) for b in blocks if isinstance(b, SystemBlock)}

    assert (spaces(), spaces(large=True)) == ({15}, {21})


def test_no_view_of_the_heat_speaks_of_research(make, tmp_path):
    for metric in METRICS:
        words = words_of(make(sheet_of(EXAMPLE, metric=metric)), tmp_path).lower()
        assert not {"paper", "paper's", "model", "dm-bar"} & set(words.split())
        assert all(each in words for each in ("notes at once", "width of chords", "grade"))


def test_a_partial_repeat_has_a_bracket_and_no_row_of_its_own(make, tmp_path):
    printout = make(sheet_of(opening_sample()))
    assert "partly as in 1" in words_of(printout, tmp_path)
    assert len(printout.bookmarks) == 3


def test_the_ink_map_finds_the_first_gap_that_is_wide_enough():
    page = QImage(2100, 200, QImage.Format.Format_RGB32)
    page.fill(0xFFE8DCC0)  # old paper
    with QPainter(page) as painter:
        for x in (30, 60, 160):
            painter.fillRect(QRectF(MARGIN + x, 50, 2, 40), Qt.GlobalColor.black)
    ink, lane = InkMap.of(page), QRectF(0, 60, 200, 20)
    assert [ink.gap(lane, width) for width in (20, 50, 120)] == [0, 62, None]
    assert ink.gap(lane.translated(0, 40), 120) == 0
    ink.mark(QRectF(70, 70, 10, 4))
    assert ink.gap(lane, 50) == 80


@needs_data
@pytest.mark.parametrize(
    ("name", "numbers_its_bars"),
    [("vector/musescore3-mozart_sonfacile.pdf", True), ("scans/chopin-mazurka07-1.pdf", False)],
)
def test_our_labels_keep_clear_of_a_publishers_ink(make, name, numbers_its_bars):
    printout = make(sheet_of(DATA / "pdf" / name), summary=False)
    page = printout.printed[0]
    theirs = pixels(draw_page(page.ink, round(PAGE_WIDTH))).max(axis=2) < 128
    ours = painted(printout)[: len(theirs)].max(axis=2) < 128
    assert ours.sum() > 1000
    assert (ours & theirs).sum() < ours.sum() / 200
    staves_start = min(block.system.boxes[0].left for block, _ in page.rows)
    assert ours[:, : round(MARGIN + staves_start) - 4].any() != numbers_its_bars
