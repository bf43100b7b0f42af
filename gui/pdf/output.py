"""Puts a printout into a PDF file or onto a printer."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, qVersion
from PySide6.QtGui import QPagedPaintDevice, QPainter, QPdfWriter, QTransform

from core.difficulty import henle
from core.engraving.system import MARGIN, PAGE_WIDTH, SYSTEM_WIDTH
from core.model.tonality import Mode, score_key
from core.readers.books import file_of
from core.readers.pdf.own import CREATOR
from core.readers.suffixes import SUFFIXES
from core.support.cancellation import check_cancelled
from core.support.errors import HardbarsError
from core.support.files import replacing
from gui.pdf.pdf_file import Destination, PdfFile
from gui.pdf.pdf_painter import PdfPainter
from gui.pdf.printout import Printout
from gui.state.sheet import Sheet

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

_FORSCORE_DIFFICULTY = {"easy": 1, "medium": 2, "difficult": 3}


def write_pdf(printout: Printout, target: Path) -> None:
    if target.suffix.lower() in SUFFIXES:
        raise HardbarsError(f"{target.name} is the name of a score. Give the PDF a name in .pdf.")
    sources = {file_of(sheet.piece.source.path) for sheet in printout.sheets if sheet.piece}
    if target.exists() and any(each.exists() and target.samefile(each) for each in sources):
        raise HardbarsError(f"{target.name} is the score itself. Give the new PDF another name.")
    pdf = None
    if printout.printed:
        from gui.pdf.originals import original_pages, with_originals  # PDFium is slow to load

        pdf = with_originals(_painted(printout, original_pages(printout)), printout)
    pdf = pdf or _painted(printout)
    check_cancelled()
    with replacing(target) as scratch:
        scratch.write_bytes(pdf)


def send_to_printer(printout: Printout, printer: "QPrinter") -> None:
    printer.setDocName(printout.sheet.title)
    printer.setFullPage(True)  # the pages have margins of their own
    pages = range(printout.page_count)[max(printer.fromPage() - 1, 0) : printer.toPage() or None]
    with QPainter(printer) as painter:
        if not painter.isActive():
            raise HardbarsError("The printer would not take the job.")
        for page, area in _each_page(printer, pages):
            printout.paint(painter, page, area)


def _painted(printout: Printout, layer_only: Collection[int] = ()) -> bytes:
    """The PDF. On the pages in `layer_only`, the publisher's page is left out."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(600)
    writer.setPageSize(printout.paper)
    writer.setPageMargins(QMarginsF())
    painter = PdfPainter(writer)
    with painter:
        for page, area in _each_page(writer, range(printout.page_count)):
            painter.page = page
            printout.paint(painter, page, area, page in layer_only)
    pdf, sheet = PdfFile(bytes(buffer.data().data())), printout.sheet
    painter.write_music(pdf)
    _add_bookmarks(pdf, printout)
    pdf.set_details(
        {
            "Title": sheet.title,
            "Author": sheet.composer,
            "Creator": CREATOR,
            "Producer": f"Qt {qVersion()}",
            "Keywords": _forscore_keywords(sheet),
        }
    )
    return pdf.to_bytes()


def _each_page(device: QPagedPaintDevice, pages: range) -> Iterator[tuple[int, QRectF]]:
    for page in pages:
        check_cancelled()
        if page != pages[0]:
            device.newPage()
        yield page, QRectF(0, 0, device.width(), device.height())


def _add_bookmarks(pdf: PdfFile, printout: Printout) -> None:
    scale = printout.paper.sizePoints().width() / PAGE_WIDTH
    to_points = QTransform(scale, 0, 0, -scale, 0, printout.page_height * scale)
    outline = []
    for bookmark in printout.bookmarks:
        page, top = bookmark.target.page, (printout.page_height - bookmark.target.top) * scale
        place = Destination(page, None if page in printout.printed else top)
        outline.append((bookmark.name, place))
        if row := bookmark.link:
            area = QRectF(MARGIN, row.top, SYSTEM_WIDTH, row.block.height)
            pdf.add_link(row.page, to_points.mapRect(area), place)
    pdf.set_outline(outline)


def _forscore_keywords(sheet: Sheet) -> str:
    """The difficulty and the key, as the forScore app reads them."""
    if not (sheet.shading and sheet.analysis.score.can_be_rated):
        return ""
    level = sheet.analysis.level if sheet.own_level is None else sheet.own_level
    keywords = [f"difficulty:{_FORSCORE_DIFFICULTY[henle.band(level)]}"]
    if (key := score_key(sheet.analysis.score)).is_clear:
        keywords += [f"keysf:{key.fifths}", f"keymi:{int(key.mode is Mode.MINOR)}"]
    return ", ".join(keywords)
