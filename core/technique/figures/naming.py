"""Notes, intervals and places, as a teacher would name them at the piano."""

from collections.abc import Sequence

import numpy as np

from core.model import note_names, words
from core.model.pitch import letter_and_alteration, staff_step
from core.model.reach import OCTAVE
from core.model.score import Hand, Ints
from core.technique.figures.motion import SLACK_QUARTER, Motion

_STEPS = (
    "a semitone", "a second", "a third", "a fourth", "a fifth", "a sixth", "a seventh", "an octave",
    "a ninth", "a tenth", "an eleventh", "a twelfth", "a thirteenth", "nearly two octaves",
)  # fmt: skip
_QUICK_VALUES = (0.5, 0.25, 0.125, 0.0625)  # in quarter notes


def letters(m: Motion, notes: Ints | Sequence[int]) -> str:
    """Rows of `score.played`, such as "F-A-C"."""
    return "-".join(m.letter(note) for note in notes)


def interval_between(m: Motion, note: int, other: int) -> str:
    """Between two rows of `score.played`, as the page spells it: such as "a tenth"."""
    played = m.score.played
    pitches = int(played.pitch_midi[note]), int(played.pitch_midi[other])
    spellings = int(played.spelling_fifths[note]), int(played.spelling_fifths[other])
    steps = abs(staff_step(pitches[0], spellings[0]) - staff_step(pitches[1], spellings[1]))
    octaves, rest = divmod(steps, 7)
    name = _STEPS[steps] if octaves < 2 else f"{words.number(octaves)} octaves"
    if rest:
        return name if octaves < 2 else f"over {name}"
    return name if abs(pitches[0] - pitches[1]) == OCTAVE * octaves else f"about {name}"


def from_to(m: Motion, note: int, other: int) -> str:
    """Such as "from C up to G"."""
    pitch = m.score.played.pitch_midi
    way = "up" if pitch[other] > pitch[note] else "down"
    return f"from {m.letter(note)} {way} to {m.letter(other)}"


def bar_name(m: Motion, first_stroke: int, last_stroke: int | None = None) -> str:
    """Such as "bar 5" or "bars 5–6"."""
    bar = m.strokes.bar
    last = first_stroke if last_stroke is None else last_stroke
    return words.bar_range(m.score.bars, int(bar[first_stroke]), int(bar[last]))


def note_values(m: Motion, links: Ints) -> str:
    """Such as "sixteenth notes", if each of these strokes follows a note of that quick value."""
    if m.score.is_live or not len(links):
        return ""
    s = m.strokes
    gaps = s.gap_quarter[links]
    gap = float(gaps[0])
    # Short notes with rests between them are not written in the value of their distance.
    lengths = s.end_quarter[links - 1] - s.onset_quarter[links - 1]
    if np.abs(gaps - gap).max() > SLACK_QUARTER or lengths.min() < 0.7 * gap:
        return ""
    names = {value: note_names.notes(value) for value in _QUICK_VALUES}
    names |= {1 / 3: "triplets", 1 / 6: note_names.triplets(0.25)}
    return next((name for value, name in names.items() if abs(value - gap) < 0.004), "")


def accidental(m: Motion, note: int) -> str:
    """A note's name with its sign, even if that is a natural."""
    alteration = letter_and_alteration(int(m.score.played.spelling_fifths[note]))[1]
    return m.letter(note) + "♮" * (not alteration)


def finger_name(finger: int) -> str:
    return "the thumb" if finger == 1 else f"finger {finger}"


def hand_name(hand: Hand) -> str:
    return f"{hand.name.lower()} hand"


def other_hand(hand: Hand) -> Hand:
    return Hand.LEFT if hand is Hand.RIGHT else Hand.RIGHT


def with_article(name: str) -> str:
    """Such as "an F major scale" or "a one-octave scale": it goes by the sound."""
    is_vowel = name[0] in "aeiouAEF" and not name.startswith("one")
    return f"{'an' if is_vowel else 'a'} {name}"


def without_article(name: str) -> str:
    return name.removeprefix("a ").removeprefix("an ")


def listed(names: Sequence[str]) -> str:
    """Such as "F♯, C♯ and G♯"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
