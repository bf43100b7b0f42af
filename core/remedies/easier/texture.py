"""A Score as the bars that the arranger works on, in which equal bars are one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np

from core.model.player import Reach
from core.model.reach import OCTAVE
from core.model.score import Bools, Floats, Hand, Ints, NoteFlag, Notes, Score
from core.notation.grid import FINEST, QUARTER
from core.notation.note_values import bar_shapes
from core.remedies.easier.bars import SHARED, Bar, Tone, Tones
from core.remedies.easier.melody import find_melody

_CONTEXT = 5  # strokes from the bars on either side, enough to tell a run from a short group


class Texture:
    """`kinds` gives each bar the position of the first bar that has the same notes."""

    def __init__(self, score: Score, reach: Reach, tempo: float) -> None:
        self.score = score
        notes, bars = score.played, score.bars
        melody = find_melody(score)
        self.roles, self._shapes = melody.roles, bar_shapes(bars)
        self._reach = reach.right or OCTAVE, reach.left or OCTAVE
        self._seconds = (60 / tempo / score.tempo.qpm_at(bars.start_quarter)).tolist()
        self._theme_seconds = melody.theme_seconds / tempo
        self.starts = ticks(bars.start_quarter)
        flagged = replace(notes, flags=notes.flags | SHARED * melody.is_shared)
        self.tones = self._tones(flagged, melody.ranks)
        others = score.notes.take(score.notes.hand == Hand.NONE)
        self._others = self._tones(others, np.zeros(len(others), dtype=np.int64))
        self._add_held_notes()
        struck = ~notes.has(NoteFlag.GRACE)
        self._onsets = [
            np.unique(ticks(notes.onset_quarter[struck & (notes.hand == hand)])) for hand in (0, 1)
        ]
        first: dict[object, int] = {}
        self.kinds = [
            first.setdefault((shape, *(tone[:-1] for tone in tones)), position)
            for position, (shape, tones) in enumerate(zip(self._shapes, self.tones, strict=True))
        ]
        self._alike = defaultdict(list)
        for position, kind in enumerate(self.kinds):
            self._alike[kind].append(position)
        # A bar whose length no note values add up to cannot be written anew.
        self.is_writable = (ticks(bars.length_quarter) % FINEST == 0).tolist()

    def bar(self, kind: int) -> Bar:
        """The bar of this kind. Each note has the highest rank that it has in any equal bar."""
        shape, start = self._shapes[kind], int(self.starts[kind])
        copies = [self.tones[position] for position in self._alike[kind]]
        onsets = []
        for own in self._onsets:
            first, stop = np.searchsorted(own, (start, start + shape.length))
            onsets.append((own[max(first - _CONTEXT, 0) : stop + _CONTEXT] - start).tolist())
        return Bar(
            length=shape.length,
            missing=shape.missing,
            metre=shape.metre,
            quarter_seconds=self._seconds[kind],
            tones=[max(same) for same in zip(*copies, strict=True)],
            others=sorted({tone for each in self._alike[kind] for tone in self._others[each]}),
            roles=self.roles[kind],
            theme_seconds=self._theme_seconds,
            reach=self._reach,
            onsets=(onsets[0], onsets[1]),
        )

    def score_with(self, changed: Sequence[tuple[int, Ints]], shown: Bools | None = None) -> Score:
        """The score in which some bars, by position, have these tones as rows of a table.

        With `shown`, the other bars are silent unless it is true for them.
        """
        notes = self.score.played
        stays = np.ones(len(self.tones), dtype=bool) if shown is None else shown.copy()
        positions = np.array([position for position, _ in changed], dtype=np.int64)
        stays[positions] = False
        table = np.concatenate([as_table([]), *(tones for _, tones in changed)])
        bar = np.repeat(positions, [len(tones) for _, tones in changed])
        start, pitch, end, spelling, hand, flags, grace, _ = table.T
        # What is not given here, such as the part and the staff, is as in that hand's first note.
        like = np.array([np.argmax(notes.hand == each) for each in (Hand.RIGHT, Hand.LEFT)])
        new = replace(
            notes.take(like[hand]),
            onset_quarter=(self.starts[bar] + start) / QUARTER,
            duration_quarter=(end - start) / QUARTER,
            pitch_midi=pitch,
            spelling_fifths=spelling,
            bar=bar,
            hand=hand,
            flags=flags & ~SHARED,
            grace_order=grace,
            finger=np.zeros_like(bar),
            written_id=self.score.notes.written_id.max() + 1 + np.arange(len(bar)),
        )
        old = notes.take(stays[notes.bar])
        old = replace(old, onset_quarter=ticks(old.onset_quarter) / QUARTER)
        names = [column.name for column in fields(Notes)]
        both = Notes(*(np.append(getattr(old, name), getattr(new, name)) for name in names))
        order = np.lexsort((both.pitch_midi, both.onset_quarter))
        return replace(self.score, notes=both.take(order))

    def _tones(self, notes: Notes, ranks: Ints) -> list[Tones]:
        start = self.starts[notes.bar]
        onset, end = notes.onset_quarter, notes.onset_quarter + notes.duration_quarter
        columns = (ticks(onset) - start, notes.pitch_midi, ticks(end) - start)
        more = (notes.spelling_fifths, notes.hand, notes.flags, notes.grace_order, ranks)
        by_bar: list[Tones] = [[] for _ in self._shapes]
        rows = np.column_stack([*columns, *more]).tolist()
        for bar, row in zip(notes.bar.tolist(), rows, strict=True):
            by_bar[bar].append(Tone(*row))
        return [sorted(tones) for tones in by_bar]

    def _add_held_notes(self) -> None:
        lengths = np.diff(self.starts).tolist()
        for position, length in enumerate(lengths):
            self._others[position + 1] += [
                tone._replace(start=tone.start - length, end=tone.end - length)
                for tone in self.tones[position] + self._others[position]
                if tone.end > length
            ]


def ticks(quarters: Floats) -> Ints:
    return np.rint(quarters * QUARTER).astype(np.int64)


def as_table(tones: Tones) -> Ints:
    return np.array(tones, dtype=np.int64).reshape(-1, len(Tone._fields))
