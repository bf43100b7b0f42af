"""Puts a booklet into a PDF file or onto a printer."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from pypdf import PdfWriter
from pypdf.annotations import Link
from pypdf.generic import ArrayObject, Fit, NameObject
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF
from PySide6.QtGui import QPagedPaintDevice, QPainter, QPdfWriter

from core.difficulty import henle
from core.engraving.system import PAGE_WIDTH
from core.model.tonality import Mode, score_key
from core.readers.books import file_of
from core.readers.pdf.own import CREATOR
from core.readers.suffixes import SUFFIXES
from core.support.errors import HardbarsError
from core.support.files import replacing
from gui.pdf.booklet import Booklet, area_of
from gui.pdf.originals import has_originals, with_originals
from gui.state.sheet import Sheet

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

_FORSCORE_DIFFICULTY = {"easy": 1, "medium": 2, "difficult": 3}


def write_pdf(booklet: Booklet, target: Path) -> None:
    if target.suffix.lower() in SUFFIXES:
        raise HardbarsError(f"{target.name} is the name of a score. Give the PDF a name in .pdf.")
    source = booklet.sheet.piece and file_of(booklet.sheet.piece.source.path)
    if source and target.exists() and source.exists() and target.samefile(source):
        raise HardbarsError(f"{target.name} is the score itself. Give the new PDF another name.")
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(600)
    writer.setPageSize(booklet.paper)
    writer.setPageMargins(QMarginsF())
    _paint_pages(writer, booklet, range(booklet.page_count), has_originals(booklet))
    with replacing(target) as scratch:
        scratch.write_bytes(_finished(bytes(buffer.data().data()), booklet))


def print_booklet(booklet: Booklet, printer: "QPrinter") -> None:
    printer.setDocName(booklet.sheet.title)
    printer.setFullPage(True)  # the pages have margins of their own
    pages = range(booklet.page_count)[max(printer.fromPage() - 1, 0) : printer.toPage() or None]
    _paint_pages(printer, booklet, pages)


def _paint_pages(
    device: QPagedPaintDevice, booklet: Booklet, pages: range, layer_only: bool = False
) -> None:
    with QPainter(device) as painter:
        if not painter.isActive():
            raise HardbarsError("The printer would not take the job.")
        for number, page in enumerate(pages):
            if number:
                device.newPage()
            booklet.paint(painter, page, QRectF(0, 0, device.width(), device.height()), layer_only)


def _finished(pdf: bytes, booklet: Booklet) -> bytes:
    """Add what Qt cannot write: keywords, bookmarks and links between pages."""
    writer = (
        with_originals(pdf, booklet)
        if has_originals(booklet)
        else PdfWriter(clone_from=BytesIO(pdf))
    )
    sheet, scale = booklet.sheet, booklet.paper.sizePoints().width() / PAGE_WIDTH
    writer.xmp_metadata = None  # Qt's has no title, and some readers would prefer it
    writer.add_metadata(
        {
            "/Title": sheet.title,
            "/Author": sheet.composer,
            "/Creator": CREATOR,
            "/Keywords": _forscore_keywords(sheet),
        }
    )
    for bookmark in booklet.bookmarks:
        page = bookmark.target.page
        fit = Fit.xyz(top=(booklet.page_height - bookmark.target.top) * scale)
        fit = Fit.fit() if page in booklet.printed else fit
        writer.add_outline_item(title=bookmark.name, page_number=page, fit=fit)
        if bookmark.link:
            area = area_of(bookmark.link)
            low, high = (booklet.page_height - y for y in (area.bottom(), area.top()))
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
    if not sheet.analysis.score.can_be_rated:
        return ""
    level = sheet.analysis.level if sheet.own_level is None else sheet.own_level
    keywords = [f"difficulty:{_FORSCORE_DIFFICULTY[henle.band(level)]}"]
    if (key := score_key(sheet.analysis.score)).is_clear:
        keywords += [f"keysf:{key.fifths}", f"keymi:{int(key.mode is Mode.MINOR)}"]
    return ", ".join(keywords)
