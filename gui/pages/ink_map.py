"""Where a publisher's page has ink, so that our labels can keep clear of it.

A row of cells is one integer with a bit for each, so that a whole row is searched at once.
"""

from functools import reduce
from math import ceil
from operator import or_

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage

from core.engraving.system import MARGIN, PAGE_WIDTH

CELL = 2.0  # page units each way
COLUMNS = round(PAGE_WIDTH / CELL)
_DARKER = 0.8  # than the paper, for a cell to count as inked: a thin line only greys it


class InkMap:
    """As for all blocks, x runs from the left margin. Beyond the page, everything is inked."""

    def __init__(self, rows: list[int]) -> None:
        self._rows = rows

    @classmethod
    def of(cls, page: QImage) -> "InkMap":
        small = page.scaledToWidth(COLUMNS, Qt.TransformationMode.SmoothTransformation)
        grey = small.convertToFormat(QImage.Format.Format_Grayscale8)
        pixels, stride = bytes(grey.constBits()), grey.bytesPerLine()
        sample = sorted(pixels[::211])
        paper = sample[len(sample) * 2 // 3]
        digits = pixels.translate(bytes(b"01"[shade < _DARKER * paper] for shade in range(256)))
        return cls(
            [int(digits[at : at + COLUMNS][::-1], 2) for at in range(0, len(digits), stride)]
        )

    def copy(self) -> "InkMap":
        return InkMap(self._rows.copy())

    def mark(self, area: QRectF) -> None:
        """As inked, since something of ours now stands there."""
        columns = _columns(area.left(), area.right())
        for row in self._between(area.top(), area.bottom()):
            self._rows[row] |= columns

    def inked_width(self, area: QRectF) -> float:
        """How much of its width has ink somewhere in its height."""
        band = self._band(area.top(), area.bottom())
        return CELL * (band & _columns(area.left(), area.right())).bit_count()

    def gap(self, within: QRectF, width: float) -> float | None:
        """The leftmost x at which something this wide, and as high as `within`, is clear in it."""
        cells = ceil(width / CELL)
        clear = ~self._band(within.top(), within.bottom()) & _columns(within.left(), within.right())
        run = 1  # each bit that is left begins a clear run of this length
        while clear and run < cells:
            step = min(run, cells - run)
            clear, run = clear & (clear >> step), run + step
        return ((clear & -clear).bit_length() - 1) * CELL - MARGIN if clear else None

    def _band(self, top: float, bottom: float) -> int:
        if top < 0 or bottom > len(self._rows) * CELL:
            return -1
        rows = self._between(top, bottom)
        return reduce(or_, self._rows[rows.start : rows.stop], 0)

    def _between(self, top: float, bottom: float) -> range:
        return range(max(int(top / CELL), 0), min(ceil(bottom / CELL), len(self._rows)))


def _columns(left: float, right: float) -> int:
    first, stop = max(int((left + MARGIN) / CELL), 0), min(ceil((right + MARGIN) / CELL), COLUMNS)
    return (1 << stop) - (1 << first) if stop > first else 0
