"""Where the left hand's bass lies best, and which notes of the chord go over it."""

from core.model.pitch import MIDDLE_C
from core.model.reach import OCTAVE
from core.remedies.easier.bars import Bar, Tone, Tones
from core.remedies.easier.harmony import Segment

LOW_BASS, HIGH_BASS = MIDDLE_C - 16, MIDDLE_C - 5  # where a bass lies best: A flat to G
LOWEST_THIRD = MIDDLE_C - 14  # below this B flat, a third over the bass is mud


def bass_pitch(pitch: int, above: set[int], ceiling: int, before: int | None) -> int:
    """The octave for a bass note that is to carry the notes so many semitones above it."""

    def cost(bass: int) -> float:
        low = LOWEST_THIRD if above & {1, 2, 3, 4} else LOW_BASS
        outside = max(low - bass, 0.7 * (bass - max(HIGH_BASS, pitch)), 0)
        crowded = sum(bass + each > ceiling for each in above)
        leap = 0 if before is None else min(max(abs(bass - before) - 5, 0), 6)
        return outside + 3 * crowded + 0.6 * leap + 1.2 * ((bass - pitch) // OCTAVE) ** 2

    return min(range(pitch, max(ceiling, pitch) + 1, OCTAVE), key=cost)


def chord_tones(bar: Bar, segment: Segment) -> Tones:
    """One for each note of the harmony but the bass, the most needed first.

    They come from the hand itself, and from the other hand where that completes the chord.
    """
    harmony, own = segment.harmony, {tone.pitch_class for tone in segment.tones}
    found: dict[int, Tone] = {}
    for tone in segment.tones + bar.sounding(segment.start, segment.end):
        is_chord = (
            tone.pitch_class in harmony.classes and tone.pitch_class != segment.bass.pitch_class
        )
        is_seventh = (tone.pitch - harmony.root) % OCTAVE > 8
        if is_chord and (tone.pitch_class in own or not (tone.rank and is_seventh)):
            found.setdefault(tone.pitch_class, tone)
    sung = {t.pitch_class for t in bar.sounding(segment.start, segment.start + 1) if t.rank}

    def need(tone: Tone) -> float:
        return (
            harmony.need(tone.pitch) + (tone.pitch_class in own) - 1.2 * (tone.pitch_class in sung)
        )

    return sorted(found.values(), key=need, reverse=True)


def in_place_of(old: Tone, new: Tone) -> Tone:
    """The new note's key at the old one's time."""
    return old._replace(pitch=new.pitch, spelling=new.spelling)


def is_safe(bar: Bar, pitch: int, when: Tone) -> bool:
    """Whether the pitch makes no new clash if it sounds for as long as that note."""
    return bar.clash_at(pitch, when.start, when.end) is None
