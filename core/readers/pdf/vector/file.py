"""The drawing of each page of a PDF, one page at a time."""

import io
import logging
from typing import Any

from pypdf import PdfReader

from core.readers.pdf.document import rewritten
from core.readers.pdf.symbols import IDENTITY, Matrix
from core.readers.pdf.vector.content import Interpreter
from core.readers.pdf.vector.drawing import Drawing
from core.readers.pdf.vector.fonts import Font, entry, numbers
from core.readers.pdf.vector.outline import Contour, moved
from core.support.cancellation import Cancelled
from core.support.errors import HardbarsError
from core.support.limits import MEGABYTE, check_size

MAX_PAGE_BYTES = 100 * MEGABYTE  # of drawing commands, unpacked
_FONTS_KEPT = 40

# Both libraries log each flaw that they read past, which users need not see.
for _library in ("pypdf", "fontTools"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


class VectorFile:
    def __init__(self, data: bytes) -> None:
        self._fonts: dict[Any, Font] = {}
        self._reader = _reader(data) or _reader(rewritten(data))

    def drawing(self, page: int) -> Drawing | None:
        """None for a page that cannot be taken apart, though it may yet be drawn and scanned."""
        if self._reader is None:
            return None
        try:
            source = self._reader.pages[page]
            interpreter = Interpreter(_to_displayed(source), self._font)
            interpreter.run(_content(source), entry(source, "/Resources"))
            return interpreter.drawing
        except (HardbarsError, Cancelled):
            raise
        except Exception:  # noqa: BLE001 (pypdf raises every kind of error for a damaged object)
            return None
        finally:
            # pypdf would keep every page's streams, unpacked.
            self._reader.resolved_objects.clear()
            if len(self._fonts) > _FONTS_KEPT:
                self._fonts.clear()

    def _font(self, reference: Any) -> Font:
        key = getattr(reference, "idnum", None) or ("inline", id(reference))
        if key not in self._fonts:
            self._fonts[key] = Font(reference.get_object(), _procedure_contours)
        return self._fonts[key]


def _reader(data: bytes) -> PdfReader | None:
    try:
        reader = PdfReader(io.BytesIO(data))
        return reader if not reader.is_encrypted and len(reader.pages) else None
    except Exception:  # noqa: BLE001 (as above)
        return None


def _content(page: Any) -> bytes:
    contents = entry(page, "/Contents", [])
    whole = bytearray()
    for stream in contents if isinstance(contents, list) else [contents]:
        whole += stream.get_object().get_data() + b"\n"
        check_size(len(whole), MAX_PAGE_BYTES, "has a page that unpacks to")
    return bytes(whole)


def _to_displayed(page: Any) -> Matrix:
    """From the page's own space to points from the top left of its crop box, once turned."""
    media, crop = numbers(page.mediabox), numbers(page.cropbox)
    left, bottom = (max(min(media[i::2]), min(crop[i::2])) for i in (0, 1))
    right, top = (min(max(media[i::2]), max(crop[i::2])) for i in (0, 1))
    by_quarter_turns: list[Matrix] = [
        (1, 0, 0, -1, -left, top),
        (0, 1, 1, 0, -bottom, -left),
        (-1, 0, 0, 1, right, -bottom),
        (0, -1, -1, 0, top, right),
    ]
    return by_quarter_turns[int(entry(page, "/Rotate", 0)) // 90 % 4]


def _procedure_contours(stream: bytes) -> list[Contour]:
    """The ink of one glyph of a Type 3 font, in which lines count as thin shapes."""

    def no_font(_: Any) -> Font:
        raise LookupError

    interpreter = Interpreter(IDENTITY, no_font)
    interpreter.run(stream, None)
    drawing = interpreter.drawing
    contours = [
        moved(points, (1, 0, 0, 1, mark.x, mark.y))
        for mark in drawing.marks
        for points in mark.outline.contours
    ]
    bands = [(start, y, end, y, thickness) for y, start, end, thickness in drawing.level_lines]
    for x, start, end, thickness in drawing.upright_lines:
        middle = (start + end) / 2
        bands.append((x - thickness / 2, middle, x + thickness / 2, middle, end - start))
    for x0, y0, x1, y1, thickness in [*bands, *drawing.bands]:
        half = thickness / 2
        contours.append([(x0, y0 - half), (x1, y1 - half), (x1, y1 + half), (x0, y0 + half)])
    return contours
