"""Telling the playback tempos that a program filled in from those that a person chose."""

from collections.abc import Sequence

from core.model.metre import Metre
from core.readers.tempo.mark import TempoMark
from core.readers.tempo.tempo_words import Cue, Meaning, interpret

_DEFAULT_QPM = 120.0
# An encoder may well mean 120 for an Allegro. This far from the word, it was left by a converter.
_FAR_FROM_THE_WORD = 1.6
# MuseScore's palette hides these behind its words, whatever the metre.
_PALETTE_QPM = {
    "grave": 35, "largo": 50, "lento": 52.5, "larghetto": 63, "adagio": 71, "andante": 92,
    "andantino": 94, "moderato": 114, "allegretto": 116, "allegro moderato": 118, "allegro": 144,
    "vivace": 172, "presto": 187, "prestissimo": 200,
}  # fmt: skip


def without_palette_tempos(marks: Sequence[TempoMark]) -> list[TempoMark]:
    """The marks of a MuseScore file, less the playback tempos that came with its stock words."""
    return [
        mark._replace(playback_qpm=None)
        if _is_about(mark.playback_qpm, _PALETTE_QPM.get(mark.text.lower().strip(". "), 0))
        else mark
        for mark in marks
    ]


def without_defaults(
    marks: Sequence[TempoMark], metres: Sequence[Metre], first_full: int, opening: Meaning | None
) -> list[TempoMark]:
    """The marks, in order, less each playback tempo of 120 that would overrule what is printed.

    One always gives way to a word or number in its own bar. It also gives way to an earlier one,
    unless the file has other playback tempos, which shows that someone has been setting them.
    `opening` is what the opening words or the title say, up to the bar `first_full`.
    """
    if not any(_is_about(mark.playback_qpm, _DEFAULT_QPM) for mark in marks):
        return list(marks)
    worded = {first_full: opening} if opening else {}
    numbered = set()
    for mark in marks:
        place = max(mark.bar, first_full)
        if mark.metronome:
            numbered.add(place)
        if (meaning := interpret(mark.text)) and meaning.cue is not Cue.PASSING:
            worded.setdefault(place, meaning)
    first_printed = min([*worded, *numbered], default=len(metres))
    are_tended = any(
        mark.playback_qpm and not mark.metronome and not _is_about(mark.playback_qpm, _DEFAULT_QPM)
        for mark in marks
    )

    def gives_way(mark: TempoMark) -> bool:
        place = max(mark.bar, first_full)
        if place in numbered:
            return True
        if mark.is_typed_by_hand:
            return place in worded and _is_far(worded[place], metres[place])
        return place in worded or (place > first_printed and not are_tended)

    return [
        mark._replace(playback_qpm=None)
        if _is_about(mark.playback_qpm, _DEFAULT_QPM) and gives_way(mark)
        else mark
        for mark in marks
    ]


def _is_about(qpm: float | None, other: float) -> bool:
    """Editors keep tempos in other units, and so export 119.9998."""
    return qpm is not None and abs(qpm - other) < 0.01


def _is_far(meaning: Meaning, metre: Metre) -> bool:
    if meaning.cue is not Cue.PACE:
        return False
    return not 1 / _FAR_FROM_THE_WORD < meaning.qpm(metre) / _DEFAULT_QPM < _FAR_FROM_THE_WORD
