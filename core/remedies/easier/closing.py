"""Operations that keep an accompaniment's rhythm and bring its notes under the left hand.

Each takes a bar, a hand and that hand's tones as they now stand, and gives its new tones.
"""

from itertools import pairwise

from core.model.pitch import MIDDLE_C
from core.model.reach import OCTAVE
from core.remedies.easier.bars import Bar, Tone, Tones, strokes
from core.remedies.easier.harmony import Segment, find_segments
from core.remedies.easier.voicing import (
    LOW_BASS,
    LOWEST_THIRD,
    bass_pitch,
    chord_tones,
    in_place_of,
    is_safe,
)

_SIXTH = 9


def bring_down(bar: Bar, hand: int, tones: Tones) -> Tones:
    """An accompaniment that lies above middle C moves down an octave, to the bass staff."""
    lows = [stroke[0].pitch for stroke in strokes(tones)]
    is_high = lows and min(lows) >= MIDDLE_C - 2 and max(t.pitch for t in tones) > MIDDLE_C + 4
    if not is_high or any(tone.rank for tone in tones):
        return tones
    return [tone._replace(pitch=tone.pitch - OCTAVE) for tone in tones]


def close_up(bar: Bar, hand: int, tones: Tones) -> Tones:
    """The same rhythm, with each harmony under the hand and the bass notes near each other."""
    closed: Tones = []
    before = None
    span = min(bar.reach[hand], OCTAVE)
    for segment in find_segments(bar, tones):
        bass, pitches = segment.bass, [tone.pitch for tone in segment.tones]
        is_far = before is not None and before - bass.pitch > _SIXTH
        if max(pitches) - min(pitches) <= span and min(pitches) >= LOW_BASS - 4 and not is_far:
            closed += segment.tones
            before = bass.pitch
            continue
        ceiling = max(bar.ceiling(segment.start, segment.end), bass.pitch)
        above = {(pitch - bass.pitch) % OCTAVE for pitch in pitches} - {0}
        before = bass_pitch(bass.pitch, above, ceiling, before)
        closed += _folded(bar, segment, before, min(ceiling, before + span))
    return closed


def _folded(bar: Bar, segment: Segment, bass: int, top: int) -> Tones:
    """The segment between two keys. A note with no place there becomes another of its chord."""
    places = {bass: segment.bass._replace(pitch=bass)}
    for tone in chord_tones(bar, segment):
        if (pitch := bass + (tone.pitch - bass) % OCTAVE) <= top:
            places[pitch] = tone._replace(pitch=pitch)
    shift = bass - segment.bass.pitch
    if all(bass <= tone.pitch + shift <= top for tone in segment.tones):
        return [tone._replace(pitch=tone.pitch + shift) for tone in segment.tones]
    if len(places) < 3 and bass + OCTAVE <= top:
        places[bass + OCTAVE] = segment.bass._replace(pitch=bass + OCTAVE)

    def fold(tone: Tone) -> int:
        is_octave = tone.pitch_class == bass % OCTAVE and tone.pitch > segment.bass.pitch
        return bass + (OCTAVE if is_octave else (tone.pitch - bass) % OCTAVE)

    if all(len(stroke) == 1 for stroke in segment.strokes):
        line = segment.tones
        pitches = [fold(tone) for tone in line]
        moves = zip(pairwise(line), pairwise(pitches), strict=True)
        stalls = any(a.pitch != b.pitch and p == q for (a, b), (p, q) in moves)
        if stalls or max(pitches) > top or pitches[1:2] == [bass + OCTAVE]:
            return _walked(bar, segment, places)
        return [_cut(t._replace(pitch=p), segment) for t, p in zip(line, pitches, strict=True)]
    folded: Tones = []
    for stroke in segment.strokes:
        chord = {p: t._replace(pitch=p) for t in stroke if (p := fold(t)) <= top}
        upper = [places[pitch] for pitch in sorted(places) if pitch != bass]
        if bass + OCTAVE in chord and len(chord) > 1:  # a third or a fifth says more
            del chord[bass + OCTAVE]
            spare = [t for t in upper if t.pitch not in chord and is_safe(bar, t.pitch, stroke[0])]
            spare = [t for t in spare if all(abs(t.pitch - p) > 2 for p in chord)]
            chord |= {t.pitch: in_place_of(stroke[-1], t) for t in spare[:1]}
        if bass in chord and bass < LOWEST_THIRD:
            chord = {pitch: tone for pitch, tone in chord.items() if not 0 < pitch - bass <= 4}
        stand_in = next((t for t in upper if is_safe(bar, t.pitch, stroke[0])), places[bass])
        folded += chord.values() or [in_place_of(stroke[0], stand_in)]
    return [_cut(tone, segment) for tone in folded]


def _walked(bar: Bar, segment: Segment, places: dict[int, Tone]) -> Tones:
    """A broken chord that follows the original's rise and fall, and turns round at the edges."""
    keys = sorted(places)
    index, heading, turn = 0, 1, 1
    walked = [_cut(places[keys[0]], segment)]
    for before, tone in pairwise(segment.tones):
        if tone.pitch == segment.bass.pitch:
            index, turn = 0, 1
        elif tone.pitch != before.pitch and len(keys) > 1:
            heading = turn * (1 if tone.pitch > before.pitch else -1)
            if not 0 <= index + heading < len(keys):
                heading, turn = -heading, -turn
            index += heading
        options = [keys[index], *(key for key in keys[::-1] if key != walked[-1].pitch)]
        key = next((key for key in options if is_safe(bar, key, tone)), keys[index])
        walked.append(_cut(in_place_of(tone, places[key]), segment))
    return walked


def _cut(tone: Tone, segment: Segment) -> Tone:
    """Let go as the next stroke comes, so that no finger has to hold while others move."""
    later = (stroke[0].start for stroke in segment.strokes if stroke[0].start > tone.start)
    return tone._replace(end=min(tone.end, next(later, tone.end)))


def single_notes(bar: Bar, hand: int, tones: Tones) -> Tones:
    """The bass, and then one note of each chord: the one that the harmony lacks most."""
    line = [tone for segment in find_segments(bar, tones) for tone in _single_notes(segment)]
    return line if len(line) < len(tones) else tones


def _single_notes(segment: Segment) -> Tones:
    line = [_cut(segment.bass, segment)]

    def merit(tone: Tone) -> float:
        heard = sum(each.pitch_class == tone.pitch_class for each in line)
        move = abs(tone.pitch - line[-1].pitch)
        return segment.harmony.need(tone.pitch) - 2.5 * heard - 3 * (move == 0) - (move <= 2)

    for stroke in segment.strokes[1:]:
        line.append(_cut(max(stroke, key=merit), segment))
    return line
