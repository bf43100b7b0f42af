"""How a score is played: its strokes, with the figures that they form and the fingers for them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.model.score import Bools, Floats, Ints, NoteFlag, Score, Tempo
from core.technique.figures import Figures, find_figures
from core.technique.fingering.suggest import Fingering, suggest_fingering
from core.technique.strokes import Strokes, find_strokes

_FINGERED_GAP_SECONDS = 0.27  # between ordinary strokes, at the tempo for which fingers are chosen


@dataclass(frozen=True, eq=False)
class Playing(Strokes):
    score: Score

    @cached_property
    def figures(self) -> Figures:
        return find_figures(self.score, self)

    @cached_property
    def fingering(self) -> Fingering:
        """Fingering for any hands, without the printed fingers, so that editions are rated alike.

        It is chosen for one flowing pace whatever the score's tempo, or else a slower tempo could
        bring other fingers, and with them a higher level.
        """
        gaps = self.gap_quarter[self.gap_quarter > 0]
        ordinary = 2 ** (np.rint(2 * np.log2(gaps).mean()) / 2) if len(gaps) else 1.0
        qpm = np.array([60 * ordinary / _FINGERED_GAP_SECONDS])
        steady = replace(self.score, tempo=Tempo(np.zeros(1), qpm, self.score.tempo.origin))
        return suggest_fingering(steady, use_printed=False)

    @cached_property
    def changes_position(self) -> Bools:
        """The hand moves to get here, other than inside a figure that lies under it."""
        moves = self.fingering.changes_position[self._note]
        return np.asarray(moves & ~self.is_in("five-finger", "alberti"))

    @cached_property
    def awkwardness(self) -> Floats:
        return np.asarray(self.fingering.awkwardness[self._note])

    @cached_property
    def finger(self) -> Ints:
        """From 1 for the thumb; 0 for a chord."""
        return np.where(self.size == 1, self.fingering.finger[self._note], 0)

    def is_in(self, *figures: str) -> Bools:
        """Whether each stroke is part of a figure with one of these names."""
        return np.asarray(np.any([self.figures.stroke_mask(name) for name in figures], axis=0))

    @cached_property
    def _note(self) -> Ints:
        """For each stroke, one of its rows in `score.played`, if possible no grace note."""
        rows = np.zeros(len(self), dtype=np.int64)
        rows[self.of_note] = np.arange(len(self.of_note))
        main = np.flatnonzero(~self.score.played.has(NoteFlag.GRACE))
        rows[self.of_note[main]] = main
        return rows


def find_playing(score: Score) -> Playing:
    return Playing(**vars(find_strokes(score)), score=score)
