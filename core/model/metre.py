"""A time signature, its beat, and how fast that can go. Lengths are in quarter notes."""

from typing import NamedTuple

SLOWEST_QPM, FASTEST_QPM = 10, 600  # quarter notes a minute, whether in a file or from the user
SLOWEST, FASTEST = 0.05, 10.0  # factors on a piece's own tempo
BEAT_TYPES = (1, 2, 4, 8, 16, 32)
_FASTEST_CLICK = 208  # a minute; the end of a metronome's scale


class Metre(NamedTuple):
    beats: int  # the upper figure
    beat_type: int  # the lower figure

    @property
    def bar_quarter(self) -> float:
        return 4 * self.beats / self.beat_type

    @property
    def is_compound(self) -> bool:
        """Whether its beat is a dotted note, as in 6/8."""
        return self.beats % 3 == 0 and self.beats > 3

    @property
    def beat_quarter(self) -> float:
        """The beat that is counted and that a metronome clicks: 6/8 has two, and 3/8 three."""
        return (12 if self.is_compound else 4) / self.beat_type

    @property
    def pulse_quarter(self) -> float:
        """The beat that is conducted. It is the counted one, except that 3/8 has one to a bar."""
        is_one_in_a_bar = self.beats == 3 and self.beat_type >= 8
        return self.bar_quarter if is_one_in_a_bar else self.beat_quarter

    def tempo_unit_quarter(self, qpm: float) -> float:
        """The note in which a tempo is given: the beat, or the whole bar of a quick 3/8."""
        if self.beat_type not in BEAT_TYPES:
            return 1.0
        return self.pulse_quarter if qpm / self.beat_quarter > _FASTEST_CLICK else self.beat_quarter
