"""Operations that give the left hand a simpler accompaniment on the same bass and harmony.

Each takes a bar, a hand and that hand's tones as they now stand, and gives its new tones.
"""

from itertools import pairwise
from statistics import median_low

from core.model.pitch import MIDDLE_C
from core.model.score import Hand
from core.remedies.easier.bars import OCTAVE, Bar, Tone, Tones, strokes
from core.remedies.easier.harmony import Segment, find_segments, harmony_of

_LOW_BASS, _HIGH_BASS = MIDDLE_C - 16, MIDDLE_C - 5  # where a bass lies best: A flat to G
_LOWEST_THIRD = MIDDLE_C - 14  # below this B flat, a third over the bass is mud
_FIFTH = 7
_SLOW_SECONDS = 0.7  # strokes this far apart are no trouble


def close_up(bar: Bar, hand: int, tones: Tones) -> Tones:
    """The same rhythm, with each harmony under the hand and the bass notes near each other."""
    closed: Tones = []
    before = None
    span = min(bar.reach[hand], OCTAVE)
    for segment in find_segments(bar, tones):
        bass, pitches = segment.bass, [tone.pitch for tone in segment.tones]
        is_far = before is not None and before - bass.pitch > _FIFTH + 2
        if max(pitches) - min(pitches) <= span and min(pitches) >= _LOW_BASS - 4 and not is_far:
            closed += segment.tones
            before = bass.pitch
            continue
        ceiling = max(bar.ceiling(segment.start, segment.end), bass.pitch)
        above = {(pitch - bass.pitch) % OCTAVE for pitch in pitches} - {0}
        before = _bass_pitch(bass.pitch, above, ceiling, before)
        closed += _folded(bar, segment, before, min(ceiling, before + span))
    return closed


def _bass_pitch(pitch: int, above: set[int], ceiling: int, before: int | None) -> int:
    """The octave for a bass note that is to carry the notes so many semitones above it."""

    def cost(bass: int) -> float:
        low = _LOWEST_THIRD if above & {1, 2, 3, 4} else _LOW_BASS
        outside = max(low - bass, 0.7 * (bass - max(_HIGH_BASS, pitch)), 0)
        crowded = sum(bass + each > ceiling for each in above)
        leap = 0 if before is None else max(abs(bass - before) - 5, 0)
        return outside + 3 * crowded + 0.6 * leap + 1.2 * (bass != pitch)

    return min(range(pitch, max(ceiling, pitch) + 1, OCTAVE), key=cost)


def _folded(bar: Bar, segment: Segment, bass: int, top: int) -> Tones:
    """The segment between two keys. A note with no place there becomes another of its chord."""
    places = {bass: segment.bass._replace(pitch=bass)}
    for tone in _chord_tones(bar, segment):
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
            spare = [t for t in upper if t.pitch not in chord and _is_safe(bar, t.pitch, stroke[0])]
            spare = [t for t in spare if all(abs(t.pitch - p) > 2 for p in chord)]
            chord |= {t.pitch: _in_place_of(stroke[-1], t) for t in spare[:1]}
        if bass in chord and bass < _LOWEST_THIRD:
            chord = {pitch: tone for pitch, tone in chord.items() if not 0 < pitch - bass <= 4}
        stand_in = next((t for t in upper if _is_safe(bar, t.pitch, stroke[0])), places[bass])
        folded += chord.values() or [_in_place_of(stroke[0], stand_in)]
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
        key = next((key for key in options if _is_safe(bar, key, tone)), keys[index])
        walked.append(_cut(_in_place_of(tone, places[key]), segment))
    return walked


def _in_place_of(old: Tone, new: Tone) -> Tone:
    return old._replace(pitch=new.pitch, spelling=new.spelling)


def _cut(tone: Tone, segment: Segment) -> Tone:
    """Let go as the next stroke comes, so that no finger has to hold while others move."""
    later = (stroke[0].start for stroke in segment.strokes if stroke[0].start > tone.start)
    return tone._replace(end=min(tone.end, next(later, tone.end)))


def _is_safe(bar: Bar, pitch: int, when: Tone) -> bool:
    return bar.clash_at(pitch, when.start, when.end) is None


def _chord_tones(bar: Bar, segment: Segment) -> Tones:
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
    if len(cells) == 1 and len(set(keys)) > 1:
        return _block(bar, segment, 2, segment.bass.pitch)
    # A figure that comes twice is played once, at half the speed.
    is_twice = len(keys) == 2 * len(cells) >= 8 and keys[: len(cells)] == keys[len(cells) :]
    slower: Tones = []
    last: Tones = []
    for index, (cell, struck) in enumerate(cells.items()):
        start = struck[0][0].start
        end = max(tone.end for stroke in struck for tone in stroke)
        if len(struck) > 1 and end < min(cell + grid, segment.end):
            end = min(cell + grid, segment.end) if start == cell else end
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
        wanted = _chord_tones(bar, segment)[: size_here - 1]
        above = {(tone.pitch - segment.bass.pitch) % OCTAVE for tone in wanted}
        ceiling = bar.ceiling(segment.start, segment.end)
        before = _bass_pitch(segment.bass.pitch, above, ceiling, before)
        blocks += _block(bar, segment, size_here, before)
    return blocks


def _block(bar: Bar, segment: Segment, size: int, pitch: int) -> Tones:
    """A chord on this bass, held for as long as the figure went on."""
    start, end = segment.start, max(tone.end for tone in segment.tones)
    if len(segment.strokes) > 1:
        end = max(segment.bass.end, min(bar.floor(end - 1, _pulse(bar)) + _pulse(bar), segment.end))
    chord = [Tone(start, pitch, end, segment.bass.spelling, Hand.LEFT)]
    if (clash := bar.clash_at(pitch, start + 1, end)) is not None:
        early = [stroke for stroke in segment.strokes if stroke[0].start < clash]
        late = segment.strokes[len(early) :]
        chord = _block(
            bar,
            Segment(
                clash,
                [[t._replace(end=min(t.end, clash)) for t in s] for s in early],
                segment.harmony,
            ),
            size,
            pitch,
        )
        if late:
            rest = Segment(segment.end, late, harmony_of(bar, clash, segment.end))
            near = pitch + (rest.bass.pitch - pitch + 4) % OCTAVE - 4
            near -= OCTAVE * (near > max(bar.ceiling(clash, segment.end), rest.bass.pitch))
            chord += _block(bar, rest, min(size, 2), near)
        return chord
    top = min(bar.ceiling(start, end), pitch + bar.reach[Hand.LEFT])
    for tone in _chord_tones(bar, segment):
        key = pitch + (tone.pitch - pitch) % OCTAVE
        is_mud = key - pitch <= 4 and pitch < _LOWEST_THIRD
        nearest = min(abs(key - other.pitch) for other in chord)
        is_harsh = nearest < (2 if size > 2 else 3) or (size == 2 and key - pitch == 11)
        if len(chord) < size and key <= top and not is_mud and not is_harsh:
            chord += [_in_place_of(chord[0], tone)._replace(pitch=key)] * _is_safe(
                bar, key, chord[0]
            )
    return chord


def _pulse(bar: Bar) -> int:
    return round(bar.beat * bar.metre.pulse_quarter / bar.metre.beat_quarter)
