"""An exercise: a few bars of music made from a passage's own notes, as MusicXML in memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.model.metre import Metre
from core.model.score import Bars, Hand, Notes, Part, Score, Tempo, TempoOrigin
from core.readers.source import Source

_SLACK_QUARTER = 1e-6


class Key(NamedTuple):
    pitch_midi: int
    spelling_fifths: int
    finger: int  # 0 for none


@dataclass
class Sketch:
    """An exercise while it is being written. Lengths are in quarter notes."""

    hand: Hand
    key_fifths: int
    metre: Metre
    qpm: float
    now: float = 0.0
    _strokes: list[tuple[float, float, Hand, Sequence[Key]]] = field(default_factory=list)

    def put(self, keys: Sequence[Key], onset: float, length: float, hand: Hand) -> None:
        self._strokes.append((round(onset, 9), length, hand, keys))

    def play(self, keys: Sequence[Key], length: float) -> None:
        """Add the next stroke. With no keys, it is a rest."""
        self.put(keys, self.now, length, self.hand)
        self.now += length

    def land(self, keys: Sequence[Key], unit: float = 0.0) -> None:
        """Add a stroke on a beat, held to the next multiple of `unit` or the barline.

        The stroke before it is held on to that beat.
        """
        if wait := -round(self.now, 6) % 1:
            onset, length, hand, held = self._strokes.pop()
            self.put(held, onset, length + wait, hand)
            self.now += wait
        unit = unit or self.metre.bar_quarter
        self.play(keys, ceil((self.now + 1) / unit - _SLACK_QUARTER) * unit - self.now)

    def score(self, title: str) -> Score:
        rows = sorted(
            (onset, *key, length, hand)
            for onset, length, hand, keys in self._strokes
            for key in keys
        )
        table = np.array(rows, dtype=np.float64).T
        onset, length = table[0], table[4]
        pitch, spelling, finger, hand = table[[1, 2, 3, 5]].astype(np.int64)
        bar_quarter, none = self.metre.bar_quarter, np.zeros(len(rows), dtype=np.int64)
        notes = Notes(
            onset_quarter=onset,
            duration_quarter=length,
            pitch_midi=pitch,
            spelling_fifths=spelling,
            bar=(onset / bar_quarter + _SLACK_QUARTER).astype(np.int64),
            part=none,
            staff=hand,
            voice=hand,
            hand=hand,
            flags=none,
            velocity_midi=none,
            written_id=np.arange(len(rows)),
            finger=finger,
        )
        bars = self._bars(ceil((onset + length).max() / bar_quarter - _SLACK_QUARTER))
        tempo = Tempo(np.zeros(1), np.array([float(self.qpm)]), TempoOrigin.MARKED)
        return Score(title, "", (Part("Piano", range(2)),), (0,), bars, notes, tempo)

    def _bars(self, count: int) -> Bars:
        position, none = np.arange(count), np.zeros(count, dtype=np.int64)
        return Bars(
            label=(position + 1).astype(str),
            start_quarter=position.astype(np.float64) * self.metre.bar_quarter,
            length_quarter=np.full(count, self.metre.bar_quarter),
            beats=none + self.metre.beats,
            beat_type=none + self.metre.beat_type,
            key_fifths=none + self.key_fifths,
            repeat_start=none > 0,
            repeat_plays=none,
            ending_passes=none,
            written_id=position,
        )


@dataclass(frozen=True, eq=False)
class Exercise:
    """Nothing is written until `source` is asked for."""

    title: str  # "Bar 21, left hand: blocked"
    hand: Hand  # the one that it trains; the other may keep time
    sketch: Callable[[], Sketch] = field(repr=False)

    @cached_property
    def source(self) -> Source:
        """To engrave, play, loop or print like any score."""
        from core.notation.musicxml import to_musicxml

        return Source(Path("exercise.musicxml"), to_musicxml(self.sketch().score(self.title)))
