"""A pupil's pieces as one printout: a contents page, and then each piece with its marks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from core.engraving.batch import BatchEngraver
from core.engraving.system import SYSTEM_WIDTH
from core.store.assignments import Status
from core.support.cancellation import check_cancelled
from core.support.errors import HardbarsError
from core.support.text import capitalised
from gui.common.theme import INK, QUIET
from gui.pages import phrases
from gui.pages.layout import RULE, Block, Line, Placed, paginate, paragraph
from gui.pages.text import font, wrapped, write
from gui.pdf.options import PrintOptions
from gui.pdf.piece import make_printout
from gui.pdf.printout import Bookmark, Printout, after, height_of, pages_in
from gui.state.sheet import Sheet

_STATUS_WIDTH, _PAGE_NUMBER_WIDTH = 200.0, 170.0
_LONGEST_TITLE = 300


@dataclass(frozen=True)
class BookletEntry:
    title: str  # stands in the contents if the piece cannot be opened
    load: Callable[[], Sheet]  # called off the GUI thread; it may raise HardbarsError
    status: Status = Status.PLANNED
    note: str = ""
    # One line. As a function it is given the loaded sheet, also off the GUI thread.
    verdict: str | Callable[[Sheet], str] = ""


def booklet_title(pupil: str) -> str:
    return f"Pieces for {pupil}" if pupil else "My pieces"


def make_booklet(
    entries: Sequence[BookletEntry], options: PrintOptions, engraver: BatchEngraver
) -> Printout:
    """A piece that cannot be opened is named in the contents and in `left_out`."""
    options = replace(options, practice_sheet=False, ranges=(), summary=False)
    cover = Sheet(title=booklet_title(options.pupil))
    blocks: list[Block] = [*paragraph(cover.title, font(64, serif=True), align=0.5, space_above=40)]
    blocks += paragraph(" ", font(40))
    pieces: dict[_Heading, Printout] = {}
    left_out = []
    for entry in entries:
        check_cancelled()
        try:
            sheet = entry.load()
            piece = make_printout(sheet, options, engraver)
        except HardbarsError as error:
            left_out.append(str(error))
            heading, facts = (
                _Heading(entry.title, entry.status),
                ["This piece could not be opened."],
            )
        else:
            heading = _Heading(sheet.title, entry.status)
            verdict = entry.verdict if isinstance(entry.verdict, str) else entry.verdict(sheet)
            facts = [" · ".join(filter(None, (sheet.composer, phrases.rating(sheet)))), verdict]
            pieces[heading] = piece
        blocks += [heading, *_details(facts, entry.note)]
    blocks += paragraph(phrases.LEVELS_AND_GRADES, font(22), QUIET, space_above=60)

    placed = paginate(blocks, height_of(options.paper))
    rows, sheets = {each.block: each for each in placed}, [cover] * pages_in(placed)
    bookmarks = [Bookmark("Contents", placed[0])]
    for heading, piece in pieces.items():
        pages: list[Placed] = after(placed, piece.placed)
        heading.page = pages[0].page
        bookmarks.append(Bookmark(piece.sheet.title, pages[0], rows[heading]))
        placed, sheets = placed + pages, [*sheets, *piece.sheets]
    return Printout(sheets, options.paper, placed, bookmarks, True, left_out)


def _details(facts: Sequence[str], note: str) -> list[Line]:
    def lines(text: str, face: QFont, colour: QColor) -> list[Line]:
        return [*paragraph(text, face, colour, indent=_STATUS_WIDTH, space_above=4)]

    quiet = [line for fact in facts for line in lines(fact, font(27), QUIET)]
    return quiet + lines(note.strip(), font(31, serif=True, italic=True), INK)


class _Heading(Block):
    """A piece's first row in the contents: its status, its title and its page."""

    def __init__(self, title: str, status: Status) -> None:
        self.page: int | None = None  # once the piece has been placed
        self._status, self._face = status, font(40, serif=True, bold=True)
        width = SYSTEM_WIDTH - _STATUS_WIDTH - _PAGE_NUMBER_WIDTH
        self._lines = wrapped(" ".join(title.split())[:_LONGEST_TITLE], self._face, width)
        self.height = 52 + 48 * max(len(self._lines), 1)

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        painter.setPen(QPen(RULE, 1.5))
        painter.drawLine(QLineF(0, 26, SYSTEM_WIDTH, 26))
        is_current = self._status is Status.CURRENT
        if is_current:
            painter.setPen(QPen(INK, 2.5))
            painter.drawRoundedRect(QRectF(1, 54, 158, 48), 10, 10)
        name, colour = capitalised(self._status), INK if is_current else QUIET
        write(painter, 80, 87, name, font(26, bold=is_current), colour, align=0.5)
        for number, line in enumerate(self._lines):
            write(painter, _STATUS_WIDTH, 89 + 48 * number, line, self._face)
        if self.page is not None:
            write(painter, SYSTEM_WIDTH, 89, f"page {self.page + 1}", font(28), align=1.0)
