"""Fitting each chord of a bar to the player's hands."""

from collections.abc import Collection

from core.model.pitch import MIDDLE_C
from core.model.player import Reach
from core.model.reach import FINGERS, OCTAVE
from core.model.score import Hand, NoteFlag
from core.remedies.easier.bars import Bar, Tone, Tones, strokes

_ROLLED = int(NoteFlag.ROLLED)
_LOWEST_CLOSE_THIRD = MIDDLE_C - 15  # below this A, a close chord is mud


def fit_to_reach(
    bar: Bar, reach: Reach, held: Collection[int]
) -> tuple[Tones, list[tuple[int, str]]]:
    """The bar's tones, and what was done, with the hand. The melody and the bass always stay.

    A note out of reach goes to the other hand, or is left out if it is doubled, or moves an octave.
    """
    tones, done = list(bar.tones), []
    for hand in (Hand.RIGHT, Hand.LEFT):
        span = reach.of(hand)
        if span is None or hand in held:
            continue
        for stroke in strokes(tone for tone in tones if tone.hand == hand):
            if stroke[-1].pitch - stroke[0].pitch <= span:
                continue
            rest = [tone for tone in tones if tone not in stroke]
            edge = _anchor(stroke)
            far = [tone for tone in stroke if abs(tone.pitch - edge.pitch) > span]
            near = [tone for tone in stroke if tone not in far]
            if 1 - hand not in held and (given := _given(bar, far, rest)):
                chord, what = near + given, "the other hand takes the notes that are out of reach"
            elif _is_doubled(far, near, rest):
                chord, what = near, "wide chords lose a doubled note"
                if (
                    hand == Hand.LEFT
                    and len(stroke) == 2
                    and far[0].pitch_class == edge.pitch_class
                ):
                    chord = [
                        edge._replace(pitch=edge.pitch + OCTAVE * (edge.pitch < MIDDLE_C - 12))
                    ]
            else:
                chord, what = _closed(stroke, rest, span), "wide chords are closed up"
            tones = rest + [tone._replace(flags=tone.flags & ~_ROLLED) for tone in chord]
            done.append((int(hand), what))
    return sorted(tones), done


def _anchor(stroke: Tones) -> Tone:
    """The end of a chord that stays where it is: the melody, or else the hand's outer note."""
    low, high = stroke[0], stroke[-1]
    return high if high.hand == Hand.RIGHT or high.rank > low.rank else low


def _given(bar: Bar, far: Tones, rest: Tones) -> Tones:
    """The notes as the other hand would play them, if it is free for them and near."""
    other, start = 1 - far[0].hand, far[0].start
    its = [tone for tone in rest + bar.others if tone.hand == other and not tone.grace]
    together = [tone for tone in its if tone.start == start]
    end = min(tone.end for tone in together or far)
    busy = [tone for tone in its if tone.start < end and tone.end > start]
    around = busy or sorted(its, key=lambda tone: abs(tone.start - start))[:1]
    keys = sorted({tone.pitch for tone in around + far})
    is_outside = (
        any((t.pitch > far[0].pitch) == (other == Hand.RIGHT) for t in around) or not around
    )
    if len(keys) > FINGERS - 1 or keys[-1] - keys[0] > bar.reach[other] or not is_outside:
        return []
    if any(tone.start > start for tone in busy) or len(keys) < len({t.pitch for t in around}) + len(
        far
    ):
        return []
    return [tone._replace(hand=other, end=end) for tone in far]


def _is_doubled(far: Tones, near: Tones, rest: Tones) -> bool:
    heard = near + [tone for tone in rest if tone.sounds_at(far[0].start)]
    return {tone.pitch_class for tone in far} <= {tone.pitch_class for tone in heard}


def _closed(stroke: Tones, rest: Tones, span: int) -> Tones:
    """The chord within an octave of its outer note. A deep bass rises to meet the rest."""
    edge = _anchor(stroke)
    taken = {tone.pitch for tone in rest if tone.sounds_at(edge.start)}
    inward = 1 if edge is stroke[0] else -1
    if edge is stroke[0]:
        ceiling = min((p for p in taken if p > stroke[-1].pitch), default=128)
        while edge.pitch < _LOWEST_CLOSE_THIRD + 3 and edge.pitch + OCTAVE < min(
            stroke[-1].pitch, ceiling
        ):
            edge = edge._replace(pitch=edge.pitch + OCTAVE)
    chord: dict[int, Tone] = {edge.pitch: edge}
    for tone in stroke:
        distance = inward * (tone.pitch - edge.pitch) % OCTAVE
        pitch = edge.pitch + inward * distance
        is_mud = distance <= 4 and min(pitch, edge.pitch) < _LOWEST_CLOSE_THIRD - 4
        if distance <= span and (
            pitch == tone.pitch or not (pitch in taken or is_mud or distance == 1)
        ):
            chord.setdefault(pitch, tone._replace(pitch=pitch))
    return list(chord.values())
