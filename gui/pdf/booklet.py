"""Makes up the pages of a printout, for the preview, a PDF or a printer alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPageSize, QPainter

from core.engraving.batch import BatchEngraver
from core.engraving.system import SYSTEM_WIDTH
from gui.common.theme import QUIET
from gui.pages import phrases
from gui.pages.header_footer import paint_foot, title_blocks
from gui.pages.layout import MARGIN, PAGE_WIDTH, Block, Placed, paginate, paint_placed, paragraph
from gui.pages.music import SystemBlock, music_blocks
from gui.pages.text import font
from gui.pdf.alternatives import easier_sheet, with_alternatives
from gui.pdf.excerpts import engrave_excerpts
from gui.pdf.options import PrintOptions, Version
from gui.pdf.practice import PracticeSheet
from gui.pdf.summary import PassageRow, summary_blocks
from gui.state.shading import Shading
from gui.state.sheet import Look, Sheet


@dataclass(frozen=True)
class Bookmark:
    name: str
    target: Placed
    link: Placed | None = None  # a row that leads there when clicked


@dataclass(frozen=True)
class Booklet:
    sheet: Sheet
    paper: QPageSize
    placed: Sequence[Placed]
    bookmarks: Sequence[Bookmark]

    @property
    def page_count(self) -> int:
        return self.placed[-1].page + 1

    @property
    def page_height(self) -> float:
        return _height(self.paper)

    def paint(self, painter: QPainter, page: int, area: QRectF) -> None:
        scale = min(area.width() / PAGE_WIDTH, area.height() / self.page_height)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(area.topLeft())
        painter.scale(scale, scale)
        for placed in self.placed:
            if placed.page == page:
                paint_placed(painter, placed, self.sheet)
        paint_foot(painter, self.sheet, page, self.page_height)
        painter.restore()


def area_of(placed: Placed) -> QRectF:
    return QRectF(MARGIN, placed.top, SYSTEM_WIDTH, placed.block.height)


def make_booklet(sheet: Sheet, options: PrintOptions, engraver: BatchEngraver) -> Booklet:
    if sheet.easier and options.version is Version.EASIER:
        sheet = easier_sheet(sheet, Look.FULL)
    sheet = _for_print(sheet, options)
    if options.practice_sheet:
        return _practice_sheet(sheet, options, engraver)
    return _annotated_score(sheet, options, engraver)


def _for_print(sheet: Sheet, options: PrintOptions) -> Sheet:
    shading = sheet.shading
    assert shading is not None
    view = replace(shading.view, grey=options.grey)
    return replace(
        sheet,
        shading=Shading(shading.analysis, shading.as_written, view),
        annotations=tuple(each for each in sheet.annotations if options.marks or each.notes),
        own_fingers=sheet.own_fingers if options.marks else {},
        easier=sheet.easier if options.version is Version.BOTH else (),
        pupil=options.pupil,
        brackets=not options.practice_sheet,
        # A cheap printer dithers grey, which would blur the notes. A drill is hard throughout.
        bands=options.grey or options.practice_sheet,
    )


def _annotated_score(sheet: Sheet, options: PrintOptions, engraver: BatchEngraver) -> Booklet:
    engraved, height = (
        engrave_excerpts(sheet, options.ranges, options, engraver),
        _height(options.paper),
    )
    sheet = engraved.sheet
    blocks = with_alternatives(
        [*music_blocks(engraved.systems, sheet, height)], sheet, options, height
    )
    front = (
        paginate([*title_blocks(sheet), *summary_blocks(sheet)], height) if options.summary else []
    )
    offset = front[-1].page + 1 if front else 0
    music = [
        replace(placed, page=placed.page + offset)
        for placed in paginate([*title_blocks(sheet), *blocks], height)
    ]
    bookmarks = [Bookmark("Summary", front[0])] if front else []
    bookmarks += [Bookmark("Score", music[0]), *_passage_bookmarks(sheet, front, music)]
    return Booklet(sheet, options.paper, front + music, bookmarks)


def _passage_bookmarks(
    sheet: Sheet, front: list[Placed], music: list[Placed]
) -> Iterator[Bookmark]:
    rows = {p.block.rank: (p.block, p) for p in front if isinstance(p.block, PassageRow)}
    for rank, passage in enumerate(sheet.passages):
        for placed in music:
            block = placed.block
            if isinstance(block, SystemBlock) and block.holds(passage.first, passage.last):
                row, link = rows.get(rank, (None, None))
                if row:
                    row.page = placed.page
                yield Bookmark(phrases.passage_name(sheet, rank), placed, link)
                break


def _practice_sheet(sheet: Sheet, options: PrintOptions, engraver: BatchEngraver) -> Booklet:
    height = _height(options.paper)
    practice = PracticeSheet(sheet, options, engraver, height)
    blocks: list[Block] = [*title_blocks(sheet)]
    blocks += paragraph("Practice sheet", font(28), QUIET, align=0.5, space_above=4)
    names = {}
    for name, entry in practice.entries():
        names[len(blocks)] = name
        blocks += entry
    placed = paginate(blocks, height)
    bookmarks = [Bookmark(name, placed[number]) for number, name in names.items()]
    return Booklet(practice.sheet, options.paper, placed, bookmarks)


def _height(paper: QPageSize) -> float:
    size = paper.sizePoints()
    return PAGE_WIDTH * size.height() / size.width()
