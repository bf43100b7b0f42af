"""Key signatures, also those outside the circle of fifths, such as Bartók's lone C sharp."""

from collections.abc import Mapping
from typing import NamedTuple

from core.model.pitch import LETTER_FIFTHS

_MOST_SIGNS = 7


class Signature(NamedTuple):
    signs: int  # sharps, or minus flats
    scale_fifths: tuple[int, ...]  # its seven notes on the line of fifths

    @staticmethod
    def usual(fifths: int) -> "Signature":
        return Signature(fifths, tuple(range(fifths - 1, fifths + 6)))

    @staticmethod
    def of_signs(alterations: Mapping[str, int]) -> "Signature":
        """From the semitones added to each letter. The signs count as sharps if most are."""
        count = sum(map(abs, alterations.values()))
        scale = (place + 7 * alterations.get(step, 0) for step, place in LETTER_FIFTHS.items())
        return Signature(count if sum(alterations.values()) >= 0 else -count, tuple(scale))

    def transposed(self, fifths: int) -> "Signature":
        return Signature(self.signs + fifths, tuple(note + fifths for note in self.scale_fifths))

    @property
    def key_fifths(self) -> int:
        return max(-_MOST_SIGNS, min(self.signs, _MOST_SIGNS))

    @property
    def key_exceptions(self) -> int:
        """As the column of Bars."""
        own, usual = (
            {note * 7 % 12 for note in each.scale_fifths}
            for each in (self, Signature.usual(self.key_fifths))
        )
        return sum(1 << pitch_class for pitch_class in own ^ usual)
