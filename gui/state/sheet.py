"""All that is painted around the music, ready for the painter."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from core.engraving.geometry import BarBox, StaffLines
from core.engraving.system import Style
from core.library.samples import names
from core.model.annotation import Annotation, Details

if TYPE_CHECKING:
    from core.difficulty.analysis import Analysis
    from core.piece import Piece
    from gui.state.shading import Shading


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

    def bars_in(self, box: BarBox) -> range:
        """The positions of the bars that a box draws."""
        first = max(bisect_right(self._written_ids, box.written_id) - 1, 0)
        return range(first, min(first + box.bars, len(self._written_ids)))

    def played_staves(self, box: BarBox, style: Style) -> tuple[StaffLines, ...]:
        if style is not Style.WRITTEN or self.shading is None:
            return box.staves
        score = self.analysis.score
        if len(score.played_parts) == len(score.parts):
            return box.staves
        played = {staff for part in score.played_parts for staff in score.parts[part].staves}
        return tuple(staff for staff in box.staves if staff.number in played) or box.staves

    @cached_property
    def _written_ids(self) -> list[int]:
        return self.analysis.score.bars.written_id.tolist() if self.shading else []
