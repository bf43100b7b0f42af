"""Puts the publisher's own PDF pages, untouched, under the layers that we have painted."""

from io import BytesIO

from pypdf import PageObject, PdfReader, PdfWriter, Transformation
from pypdf.errors import PyPdfError
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject
from PySide6.QtCore import QSizeF

from core.engraving.system import PAGE_WIDTH
from core.readers.pdf.document import is_picture, rewritten
from gui.pdf.printout import Printout

_MULTIPLY = NameObject("/HardbarsMultiply")


def original_pages(printout: Printout) -> set[int]:
    """The pages that can be kept. A picture has none, so it is painted like everything else."""
    return {n for n, page in printout.printed.items() if not is_picture(page.ink.data)}


def with_originals(painted: bytes, printout: Printout) -> bytes | None:
    """None if some of the pages are too damaged to be copied."""
    layers, kept = PdfReader(BytesIO(painted)), sorted(original_pages(printout))
    for number in kept:
        _multiply(layers.pages[number])
    writer = PdfWriter(clone_from=layers)
    sources: dict[int, PdfReader] = {}  # by sheet: a piece that comes twice needs its pages twice
    try:
        for number in kept:
            ink, piece = printout.printed[number].ink, id(printout.sheets[number])
            if piece not in sources:
                sources[piece] = PdfReader(BytesIO(rewritten(ink.data)))
            page, layer = writer.pages[number], layers.pages[number]
            _become(page, sources[piece].pages[ink.page], writer)
            size = QSizeF(layer.mediabox.width, layer.mediabox.height)
            width = PAGE_WIDTH * printout.scale(number, size)
            page.merge_transformed_page(layer, _onto(page, width, size.height()))
            page.compress_content_streams()
        writer.write(output := BytesIO())
    except (PyPdfError, LookupError, ValueError):
        return None
    return output.getvalue()


def _become(page: PageObject, original: PageObject, writer: PdfWriter) -> None:
    """In place, since bookmarks and links lead to `page`."""
    parent = page.raw_get("/Parent")
    copy = original.clone(writer, ignore_fields=["/Parent", "/StructParents", "/AA", "/B"])
    page.clear()
    page.update({**copy, NameObject("/Parent"): parent})


def _multiply(layer: PageObject) -> None:
    """So that the heat, which lies on top, hides no ink."""
    resources = layer["/Resources"].get_object()
    assert isinstance(resources, DictionaryObject)
    states = resources.setdefault(NameObject("/ExtGState"), DictionaryObject()).get_object()
    states[_MULTIPLY] = DictionaryObject({NameObject("/BM"): NameObject("/Multiply")})
    content, stream = layer.get_contents(), DecodedStreamObject()
    stream.set_data(f"{_MULTIPLY} gs\n".encode() + (b"" if content is None else content.get_data()))
    layer[NameObject("/Contents")] = stream


def _onto(page: PageObject, layer_width: float, layer_top: float) -> Transformation:
    """From the top left of the layer to the page as it is displayed, cropped and turned."""
    crop, media = (
        [*sorted(map(float, box[::2])), *sorted(map(float, box[1::2]))]
        for box in (list(page.cropbox), list(page.mediabox))
    )
    left, right = max(crop[0], media[0]), min(crop[1], media[1])
    bottom, top = max(crop[2], media[2]), min(crop[3], media[3])
    turns = page.rotation // 90 % 4
    width, height = (top - bottom, right - left) if turns % 2 else (right - left, top - bottom)
    corner = [(left, bottom), (right, bottom), (right, top), (left, top)][turns]
    shown = (
        Transformation().translate(0, -layer_top).scale(width / layer_width).translate(0, height)
    )
    return shown.rotate(90 * turns).translate(*corner)
