"""What the user can choose about a printout."""

from dataclasses import dataclass

from PySide6.QtGui import QPageSize

from core.engraving.system import Style
from core.model.bar_range import BarRange


@dataclass(frozen=True)
class PrintOptions:
    practice_sheet: bool = False
    letter: bool = False  # else A4
    grey: bool = False
    pupil: str = ""
    # Ranges of bar positions. None given means the whole score, or every hard passage.
    ranges: tuple[BarRange, ...] = ()
    summary: bool = True
    marks: bool = True
    style: Style = Style.WRITTEN

    @property
    def paper(self) -> QPageSize:
        return QPageSize(QPageSize.PageSizeId.Letter if self.letter else QPageSize.PageSizeId.A4)
