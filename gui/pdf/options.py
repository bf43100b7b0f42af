"""What the user can choose about a printout."""

from dataclasses import dataclass
from enum import Enum

from PySide6.QtGui import QPageSize

from core.engraving.system import Style
from core.model.bar_range import BarRange

OWN_SIZE = "The pages of a PDF or a scan already fill the paper, so their staves keep their size."


class Fingers(Enum):
    """Which fingers are suggested. The file's own and the user's are always printed."""

    NONE = "No suggestions"
    NEEDED = "Where it matters"
    ALL = "On every note"

    @classmethod
    def of(cls, is_on: bool, every_note: bool) -> "Fingers":
        return (cls.ALL if every_note else cls.NEEDED) if is_on else cls.NONE


class Version(Enum):
    """What to print of a piece that has easier phrases."""

    ORIGINAL = "The original alone"
    BOTH = "With its easier bars"
    EASIER = "The easier piece alone"


@dataclass(frozen=True)
class PrintOptions:
    practice_sheet: bool = False
    letter: bool = False  # else A4
    grey: bool = False
    heat: bool = True  # else no tints or levels, whatever the sheet's own view
    large: bool = False  # staves; a publisher's pages keep their own size
    pupil: str = ""
    own_tempo: bool = False  # the piece's, whatever tempo the sheet is rated at
    # Ranges of bar positions. None given means the whole score, or every hard passage.
    ranges: tuple[BarRange, ...] = ()
    summary: bool = True
    marks: bool = True
    fingers: Fingers = Fingers.NONE
    version: Version = Version.BOTH
    style: Style = Style.WRITTEN

    @property
    def paper(self) -> QPageSize:
        return QPageSize(QPageSize.PageSizeId.Letter if self.letter else QPageSize.PageSizeId.A4)
