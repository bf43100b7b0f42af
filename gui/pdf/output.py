"""Puts a printout into a PDF file or onto a printer."""

from collections.abc import Collection
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from pypdf import PdfWriter
from pypdf.annotations import Link
from pypdf.generic import ArrayObject, Fit, NameObject
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF
from PySide6.QtGui import QPagedPaintDevice, QPainter, QPdfWriter

from core.difficulty import henle
from core.engraving.system import MARGIN, PAGE_WIDTH, SYSTEM_WIDTH
from core.model.tonality import Mode, score_key
from core.readers.books import file_of
from core.readers.pdf.own import CREATOR
from core.readers.suffixes import SUFFIXES
from core.support.cancellation import check_cancelled
from core.support.errors import HardbarsError
from core.support.files import replacing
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
    writer = None
    if printout.printed:
        from gui.pdf.originals import original_pages, with_originals  # PDFium is slow to load

        writer = with_originals(_painted(printout, original_pages(printout)), printout)
    pdf = _finished(writer or PdfWriter(clone_from=BytesIO(_painted(printout))), printout)
    check_cancelled()
    with replacing(target) as scratch:
        scratch.write_bytes(pdf)


def _painted(printout: Printout, layer_only: Collection[int] = ()) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(600)
    writer.setPageSize(printout.paper)
    writer.setPageMargins(QMarginsF())
    _paint_pages(writer, printout, range(printout.page_count), layer_only)
    return bytes(buffer.data().data())


def send_to_printer(printout: Printout, printer: "QPrinter") -> None:
    printer.setDocName(printout.sheet.title)
    printer.setFullPage(True)  # the pages have margins of their own
    pages = range(printout.page_count)[max(printer.fromPage() - 1, 0) : printer.toPage() or None]
    _paint_pages(printer, printout, pages)


def _paint_pages(
    device: QPagedPaintDevice, printout: Printout, pages: range, layer_only: Collection[int] = ()
) -> None:
    with QPainter(device) as painter:
        if not painter.isActive():
            raise HardbarsError("The printer would not take the job.")
        for number, page in enumerate(pages):
            if number:
                device.newPage()
            check_cancelled()
            area = QRectF(0, 0, device.width(), device.height())
            printout.paint(painter, page, area, page in layer_only)


def _finished(writer: PdfWriter, printout: Printout) -> bytes:
    """Add what Qt cannot write: keywords, bookmarks and links between pages."""
    sheet, scale = printout.sheet, printout.paper.sizePoints().width() / PAGE_WIDTH
    writer.xmp_metadata = None  # Qt's has no title, and some readers would prefer it
    writer.add_metadata(
        {
            "/Title": sheet.title,
            "/Author": sheet.composer,
            "/Creator": CREATOR,
            "/Keywords": _forscore_keywords(sheet),
        }
    )
    for bookmark in printout.bookmarks:
        page = bookmark.target.page
        fit = Fit.xyz(top=(printout.page_height - bookmark.target.top) * scale)
        fit = Fit.fit() if page in printout.printed else fit
        writer.add_outline_item(title=bookmark.name, page_number=page, fit=fit)
        if bookmark.link:
            area = QRectF(MARGIN, bookmark.link.top, SYSTEM_WIDTH, bookmark.link.block.height)
            low, high = (printout.page_height - y for y in (area.bottom(), area.top()))
            rect = (area.left() * scale, low * scale, area.right() * scale, high * scale)
            link = Link(rect=rect, target_page_index=page, fit=fit)
            added = writer.add_annotation(bookmark.link.page, link)
            # pypdf writes the page's number where the format requires a reference to the page.
            target = [writer.pages[page].indirect_reference, fit.fit_type, *fit.fit_args]
            added[NameObject("/Dest")] = ArrayObject(target)
    output = BytesIO()
    writer.write(output)
    return output.getvalue()


def _forscore_keywords(sheet: Sheet) -> str:
    """The difficulty and the key, as the forScore app reads them."""
    if not (sheet.shading and sheet.analysis.score.can_be_rated):
        return ""
    level = sheet.analysis.level if sheet.own_level is None else sheet.own_level
    keywords = [f"difficulty:{_FORSCORE_DIFFICULTY[henle.band(level)]}"]
    if (key := score_key(sheet.analysis.score)).is_clear:
        keywords += [f"keysf:{key.fifths}", f"keymi:{int(key.mode is Mode.MINOR)}"]
    return ", ".join(keywords)
