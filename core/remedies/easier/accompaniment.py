"""Operations that give the left hand fewer strokes on the same bass and harmony.

Each takes a bar, a hand and that hand's tones as they now stand, and gives its new tones.
"""

from itertools import pairwise
from statistics import median_low

from core.model.reach import OCTAVE
from core.model.score import Hand
from core.remedies.easier.bars import Bar, Tone, Tones, strokes
from core.remedies.easier.harmony import Segment, find_segments, harmony_of
from core.remedies.easier.voicing import LOWEST_THIRD, bass_pitch, chord_tones, is_safe

_SLOW_SECONDS = 0.7  # strokes this far apart are no trouble


def slow_down(bar: Bar, hand: int, tones: Tones) -> Tones:
    """The same kind of figure in the next longer note value. Every change of harmony stays."""
    onsets = [stroke[0].start for stroke in strokes(tones)]
    if len(onsets) < 3:
        return tones
    pace = median_low(b - a for a, b in pairwise(onsets))
    grid = next((grid for grid in reversed(bar.grids) if grid > 1.2 * pace), None)
    if grid is not None and grid < bar.beat and grid % pace:  # triplets go to whole beats or halves
        grid = next((g for g in reversed(bar.grids) if g > grid and g % pace < 8), bar.beat)
    if grid is None or bar.seconds(pace) >= _SLOW_SECONDS:
        return tones
    return [tone for each in find_segments(bar, tones) for tone in _slower(bar, each, grid)]


def _slower(bar: Bar, segment: Segment, grid: int) -> Tones:
    cells: dict[int, list[Tones]] = {}
    for stroke in segment.strokes:
        cells.setdefault(bar.floor(stroke[0].start, grid), []).append(stroke)
    if len(cells) == len(segment.strokes):
        return segment.tones
    keys = [tuple(tone.pitch for tone in stroke) for stroke in segment.strokes]
    if len(set(keys)) > 1 and (len(cells) == 1 or len(keys) == 3):  # too short to be a figure
        is_thick = any(len(stroke) > 1 for stroke in segment.strokes)
        return _block(bar, segment, 1 + (is_thick or len(keys) > 2), segment.bass.pitch)
    # A figure that comes twice is played once, at half the speed.
    is_twice = len(keys) == 2 * len(cells) >= 8 and keys[: len(cells)] == keys[len(cells) :]
    slower: Tones = []
    last: Tones = []
    for index, (cell, struck) in enumerate(cells.items()):
        start, end = cell if index else segment.start, min(cell + grid, segment.end)
        if index == len(cells) - 1:
            end = max(end, struck[-1][0].end)
        heard = {tone.pitch_class for tone in slower}
        options = [segment.strokes[index]] * is_twice + struck
        options = [s for s in options if all(bar.clash_at(t.pitch, start, end) is None for t in s)]
        if index and not is_twice:
            options.sort(
                key=lambda s: (s[0].pitch == last[0].pitch, {t.pitch_class for t in s} <= heard)
            )
        last = options[0] if options and index else struck[0]
        slower += [tone._replace(start=start, end=end) for tone in last]
    return slower


def block_chords(bar: Bar, hand: int, tones: Tones, size: int) -> Tones:
    """One stroke of at most `size` notes for each harmony."""
    return _blocks(bar, find_segments(bar, tones), size)


def long_basses(bar: Bar, hand: int, tones: Tones) -> Tones:
    """Of the bass notes that belong to one chord, or pass quickly, only the first."""
    segments: list[Segment] = []
    for segment in find_segments(bar, tones):
        last = segments[-1] if segments else None
        if (
            last
            and (
                last.bass.pitch_class in segment.harmony.classes
                or not bar.is_on(segment.start, bar.beat)
            )
            and bar.clash_at(last.bass.pitch, last.start, segment.end) is None
        ):
            segments[-1] = Segment(segment.end, last.strokes + segment.strokes, last.harmony)
        else:
            segments.append(segment)
    return _blocks(bar, segments, 1)


def _blocks(bar: Bar, segments: list[Segment], size: int) -> Tones:
    blocks: Tones = []
    before = None
    for segment in segments:
        size_here = min(size, len({tone.pitch_class for tone in segment.tones}))
        wanted = chord_tones(bar, segment)[: size_here - 1]
        above = {(tone.pitch - segment.bass.pitch) % OCTAVE for tone in wanted}
        ceiling = bar.ceiling(segment.start, segment.end)
        before = bass_pitch(segment.bass.pitch, above, ceiling, before)
        blocks += _block(bar, segment, size_here, before)
    return blocks


def _block(bar: Bar, segment: Segment, size: int, pitch: int) -> Tones:
    """A chord on this bass, held for as long as the figure went on."""
    start, end = segment.start, max(tone.end for tone in segment.tones)
    end = max(segment.bass.end, min(end, segment.end))
    if len(segment.strokes) > 1:
        end = max(segment.bass.end, min(bar.floor(end - 1, _pulse(bar)) + _pulse(bar), segment.end))
    if (clash := bar.clash_at(pitch, start + 1, end)) is not None:
        return _split_block(bar, segment, size, pitch, clash)
    bass = Tone(start, pitch, end, segment.bass.spelling, Hand.LEFT)
    chord, top = [bass], min(bar.ceiling(start, end), pitch + bar.reach[Hand.LEFT])
    for tone in chord_tones(bar, segment):
        key = pitch + (tone.pitch - pitch) % OCTAVE
        is_mud = key - pitch <= 4 and pitch < LOWEST_THIRD
        nearest = min(abs(key - other.pitch) for other in chord)
        is_harsh = nearest < (2 if size > 2 else 3) or key - pitch == 11
        if (
            len(chord) < size
            and key <= top
            and not (is_mud or is_harsh)
            and is_safe(bar, key, bass)
        ):
            chord.append(bass._replace(pitch=key, spelling=tone.spelling))
    return chord


def _split_block(bar: Bar, segment: Segment, size: int, pitch: int, beat: int) -> Tones:
    """Two chords, where the bass cannot be held over a beat because it would clash there."""
    early = [
        [tone._replace(end=min(tone.end, beat)) for tone in stroke]
        for stroke in segment.strokes
        if stroke[0].start < beat
    ]
    chords = _block(bar, Segment(beat, early, segment.harmony), size, pitch)
    if late := segment.strokes[len(early) :]:
        rest = Segment(segment.end, late, harmony_of(bar, beat, segment.end))
        near = pitch + (rest.bass.pitch - pitch + 4) % OCTAVE - 4
        near -= OCTAVE * (near > max(bar.ceiling(beat, segment.end), rest.bass.pitch))
        chords += _block(bar, rest, min(size, 2), near)
    return chords


def _pulse(bar: Bar) -> int:
    return round(bar.beat * bar.metre.pulse_quarter / bar.metre.beat_quarter)
