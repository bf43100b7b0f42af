"""All that is painted around the music, ready for the painter."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

from core.engraving.geometry import BarBox, StaffLines
from core.engraving.system import PrintedFinger, Style
from core.library.samples import names
from core.model.annotation import Annotation, Details
from core.model.player import Player

if TYPE_CHECKING:
    from core.difficulty.analysis import Analysis
    from core.difficulty.passages import Passage
    from core.model.note_address import NoteAddress
    from core.piece import Piece
    from core.store.records import EasierPhrase
    from gui.state.shading import Shading


class Look(Enum):
    FULL = auto()
    BESIDE = auto()  # a version shown beside the piece: it has heat, but no title or brackets
    READING = auto()  # what was read from its pages, shown in the same way
    PLAIN = auto()  # an exercise: the music alone


@dataclass(frozen=True)
class FingerLabel:
    """A finger that we paint. Those that the file prints are part of the engraving."""

    finger: int
    is_above: bool  # the staff
    is_own: bool  # else it is suggested
    is_unplayable: bool = False


@dataclass(frozen=True)
class Sheet:
    """Until the analysis arrives there is no shading, and the music is drawn plain."""

    piece: Piece | None = None
    title: str = ""
    composer: str = ""
    shading: Shading | None = None
    annotations: tuple[Annotation, ...] = ()
    own_level: float | None = None
    pupil: str = ""
    brackets: bool = True
    bands: bool = False  # the heat runs above the music and not behind it
    fingers: Mapping[int, FingerLabel] = field(default_factory=dict)  # by `Notes.written_id`
    look: Look = Look.FULL
    # What a printout needs to fit a fingering, give advice and write easier bars.
    player: Player = Player()
    own_fingers: Mapping[NoteAddress, int] = field(default_factory=dict)
    easier: tuple[EasierPhrase, ...] = ()

    @classmethod
    def of(
        cls, piece: Piece, shading: Shading, details: Details, annotations: tuple[Annotation, ...]
    ) -> Sheet:
        score = shading.analysis.score
        title, composer = names(piece.source.path, score.title, score.composer)
        title, composer = details.title or title, details.composer or composer
        return cls(piece, title, composer, shading, annotations, details.level)

    @property
    def analysis(self) -> Analysis:
        assert self.shading is not None
        return self.shading.analysis

    @property
    def grey(self) -> bool:
        return self.shading is not None and self.shading.view.grey

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        """With the user's marks applied. Every list and bracket comes from here."""
        from core.remedies.marked_passages import shown_passages

        return shown_passages(self.analysis, self.annotations) if self.shading else ()

    @property
    def has_heat(self) -> bool:
        return bool(self.shading and self.look is not Look.PLAIN and len(self.analysis.score.notes))

    @property
    def has_brackets(self) -> bool:
        return self.brackets and self.look is Look.FULL

    @property
    def finger_room(self) -> tuple[PrintedFinger, ...]:
        """For the engraver, which keeps the same room whatever the finger."""
        return tuple(PrintedFinger(note, 1, label.is_above) for note, label in self.fingers.items())

    def bars_in(self, box: BarBox) -> range:
        """The positions of the bars that a box draws."""
        first = max(bisect_right(self._written_ids, box.written_id) - 1, 0)
        return range(first, min(first + box.bars, len(self._written_ids)))

    def played_staves(self, box: BarBox, style: Style) -> tuple[StaffLines, ...]:
        is_printed = self.piece is None or self.piece.source.is_pages  # has only the piano's staves
        if style is not Style.WRITTEN or self.shading is None or is_printed:
            return box.staves
        score = self.analysis.score
        if len(score.played_parts) == len(score.parts):
            return box.staves
        played = {staff for part in score.played_parts for staff in score.parts[part].staves}
        return tuple(staff for staff in box.staves if staff.number in played) or box.staves

    @cached_property
    def _written_ids(self) -> list[int]:
        return self.analysis.score.bars.written_id.tolist() if self.shading else []
