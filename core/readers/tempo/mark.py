"""One thing that a file says about the tempo, at one place."""

from typing import NamedTuple

from core.readers.tempo.metronome import Metronome, typed_mark
from core.readers.tempo.tempo_words import interpret


class TempoMark(NamedTuple):
    bar: int
    offset_quarter: float
    text: str = ""
    printed: Metronome | None = None
    playback_qpm: float | None = None
    is_typed_by_hand: bool = False  # the playback tempo is an encoder's, as kern's *MM is

    @property
    def metronome(self) -> Metronome | None:
        """The printed number, whether it was entered as a metronome mark or typed as text."""
        return self.printed or typed_mark(self.text)


def concerns_tempo(text: str) -> bool:
    return bool(interpret(text) or typed_mark(text))
