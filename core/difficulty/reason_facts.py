"""The strokes that bear a demand in some bars, and the facts that can be told of them."""

from dataclasses import dataclass

import numpy as np

from core.difficulty import loads
from core.model import words
from core.model.score import Ints, NoteFlag
from core.technique.strokes import Strokes

_MOSTLY = 0.65


@dataclass(frozen=True, eq=False)
class ReasonFacts:
    """Its properties are the fields of a demand's `facts`."""

    strokes: Strokes
    rows: Ints  # never empty
    among: Ints  # all the hand's strokes in those bars
    prevalence: float  # the share of them that bear the demand at all
    pace: float  # strokes a second, as these follow the stroke before
    seconds: float  # the length of the bars that hold them

    @property
    def speed(self) -> str:
        # "Two thirds a second" would be read as a fraction.
        kind = self.kind
        return self._paced(kind) if kind in ("notes", "chords") else f"{kind}, {self.at_pace}"

    @property
    def kind(self) -> str:
        return self.chords if np.median(self.strokes.size[self.rows]) > 1 else "notes"

    @property
    def figuration(self) -> str:
        """What kind of fast notes they are, where most are of one kind."""
        strokes, rows = self.strokes, self.rows
        if len(rows) < 4 or self.pace < 3 or self.kind != "notes":
            return ""
        leap, moves = strokes.leap[rows], strokes.moves[rows]
        kinds = {
            " in repeated notes": ~moves,
            " in broken octaves": leap == 12,
            " back and forth": strokes.shape[strokes.recent[2, rows]] == strokes.shape[rows],
            " in runs": moves & (leap <= 2),
            " in broken chords": leap > 2,
        }
        return next((kind for kind, holds in kinds.items() if holds.mean() > _MOSTLY), "")

    @property
    def at_pace(self) -> str:
        return self._paced("")

    @property
    def often(self) -> str:
        return words.rate(len(self.rows) / self.seconds)

    @property
    def share(self) -> str:
        return f"{self.prevalence:.0%} of its notes" if self.prevalence < 1 else "every note"

    @property
    def leap(self) -> str:
        return self._widest(self.strokes.leap)

    @property
    def span(self) -> str:
        return self._widest(self.strokes.span)

    @property
    def figure(self) -> str:
        return self._widest(self.strokes.compass(3))

    @property
    def distance(self) -> str:
        return self._widest(loads.distance(self.strokes))

    @property
    def compass(self) -> str:
        """Of the hand in those bars, with the figures that lead into them."""
        rows = np.append(self.among, self.strokes.recent[:4, self.rows[0]])
        return words.interval(int(self.strokes.high[rows].max() - self.strokes.low[rows].min()))

    @property
    def chords(self) -> str:
        size, span = self.strokes.size[self.rows], self.strokes.span[self.rows]
        if np.median(size) > 2:
            return "chords"
        for name, sizes in (("octaves", (12,)), ("thirds", (3, 4)), ("sixths", (8, 9))):
            if np.isin(span, sizes).mean() > _MOSTLY:
                return name
        return "double notes"

    @property
    def thickness(self) -> str:
        most = int(self.strokes.size[self.rows].max())
        return f"chords of up to {words.number(most)} notes" if most > 2 else self.chords

    @property
    def ornaments(self) -> str:
        counts = {
            "trill": self.strokes.has(NoteFlag.TRILL),
            "ornament": self.strokes.has(NoteFlag.ORNAMENT),
            "grace note": self.strokes.graces,
        }
        totals = {name: int(column[self.rows].sum()) for name, column in counts.items()}
        return ", ".join(words.plural(total, name) for name, total in totals.items() if total)

    @property
    def pitches(self) -> str:
        strokes, rows = self.strokes, self.rows
        heard = strokes.recent_classes[rows] | strokes.recent_classes[strokes.other[rows]]
        count = int(np.bitwise_count(heard).max())
        return "all twelve" if count == 12 else f"{words.number(count)} of the twelve"

    def _paced(self, things: str) -> str:
        is_burst = self.pace >= 2 and len(self.rows) < self.pace * self.seconds / 3
        return ("up to " if is_burst else "") + words.rate(self.pace, things)

    def _widest(self, semitones: Ints) -> str:
        return words.interval(int(semitones[self.rows].max()))
