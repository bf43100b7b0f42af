"""The chords of a bar, and the stretches of an accompaniment for which each of them lasts."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from core.model.reach import OCTAVE
from core.remedies.easier.bars import Bar, Tone, Tones, strokes

# Semitones above the root, the likeliest chord first.
_QUALITIES = (
    (0, 4, 7), (0, 3, 7), (0, 4, 7, 10), (0, 3, 6), (0, 3, 6, 9), (0, 3, 6, 10), (0, 3, 7, 10),
    (0, 4, 8), (0, 4, 7, 11), (0, 5, 7), (0, 5, 7, 10),
)  # fmt: skip
_CHORDS = [
    (root, frozenset((root + step) % OCTAVE for step in quality))
    for quality in _QUALITIES
    for root in range(OCTAVE)
]
# How much a chord needs the note that lies so many semitones above its root.
_NEED = (2.0, 1.0, 1.0, 3.0, 3.0, 2.0, 2.4, 1.0, 2.0, 2.2, 2.6, 1.5)
_LONGEST_SECONDS = 2.6  # a chord that is held for longer has died away


class Harmony(NamedTuple):
    root: int  # pitch class
    classes: frozenset[int]

    def need(self, pitch: int) -> float:
        """Thirds and sevenths matter most, and a note outside the chord least."""
        return _NEED[(pitch - self.root) % OCTAVE] if pitch % OCTAVE in self.classes else 0.5


class Segment(NamedTuple):
    """One harmony over one bass note."""

    end: int  # where its share of the bar ends
    strokes: list[Tones]
    harmony: Harmony

    @property
    def bass(self) -> Tone:
        return self.strokes[0][0]

    @property
    def start(self) -> int:
        return self.bass.start

    @property
    def tones(self) -> Tones:
        return [tone for stroke in self.strokes for tone in stroke]


def harmony_of(bar: Bar, start: int, end: int) -> Harmony:
    """The chord that best fits what sounds in that span. The melody counts for less."""
    heard = bar.sounding(start, end)
    weights = [0.0] * OCTAVE
    for tone in heard:
        share = (min(tone.end, end) - max(tone.start, start)) / (end - start)
        weights[tone.pitch_class] += share * (0.5 if tone.rank else 1.0)
    bass = min((tone.pitch for tone in heard), default=0) % OCTAVE
    total = sum(weights) or 1.0
    return _best_chord(tuple(round(24 * weight / total) for weight in weights), bass)


@lru_cache(maxsize=4096)
def _best_chord(weights: tuple[int, ...], bass: int) -> Harmony:
    def fit(chord: tuple[int, frozenset[int]]) -> float:
        root, classes = chord
        heard = sum(weights[each] or -1.0 for each in classes)
        return heard - 1.6 * len(classes) + 2 * (bass in classes) + 0.4 * (bass == root)

    return Harmony(
        *max((chord for chord in _CHORDS if weights[chord[0]] or bass in chord[1]), key=fit)
    )


def find_segments(bar: Bar, tones: Tones) -> list[Segment]:
    """Divide the bar as its metre does, until each part has one chord and one bass note."""
    return _divide(bar, strokes(tones), -bar.missing, max(bar.full - bar.missing, bar.length))


def _divide(bar: Bar, struck: list[Tones], start: int, end: int) -> list[Segment]:
    inside = [stroke for stroke in struck if start <= stroke[0].start < end]
    if not inside:
        return []
    grid = next((grid for grid in bar.grids if grid < end - start), 0)
    cuts = list(range(start + grid, end, grid)) if grid else []
    bass_returns = any(stroke[0].pitch <= inside[0][0].pitch + 2 for stroke in inside[1:])
    is_long = (
        bar.seconds(end - start) > _LONGEST_SECONDS and end - start > bar.beat and bass_returns
    )
    is_fine = grid < bar.beat and (bar.seconds(grid) < 0.2 or 2 * grid < bar.beat // 2)
    is_one = _stands_on_one_bass(inside, end - start <= bar.beat) or _is_one_chord(inside, cuts)
    if len(inside) == 1 or not cuts or is_fine or (is_one and not is_long):
        stop = min(end, bar.length)
        return [Segment(stop, inside, harmony_of(bar, inside[0][0].start, stop))]
    if len(cuts) > 1 and not is_long:  # three beats may fall into two and one
        for cut in (cuts[-1], cuts[0]):
            parts = _divide(bar, inside, start, cut) + _divide(bar, inside, cut, end)
            if len(parts) == 2:
                return parts
    return [s for a, b in pairwise([start, *cuts, end]) for s in _divide(bar, inside, a, b)]


def _stands_on_one_bass(struck: list[Tones], is_one_beat: bool) -> bool:
    """A bass and then chords well above it, or within one beat any notes above it."""
    bass = struck[0][0].pitch
    if is_one_beat:
        return all(stroke[0].pitch > bass + 2 for stroke in struck[1:])
    is_after_beat = all(len(stroke) > 1 and stroke[0].pitch > bass + 4 for stroke in struck[1:])
    return is_after_beat and len(struck) <= 3 and len({t.pitch_class for t in struck[0]}) == 1


def _is_one_chord(struck: list[Tones], cuts: list[int]) -> bool:
    bass = struck[0][0]
    counts = Counter(tone.pitch_class for stroke in struck for tone in stroke)
    if not _is_chord(frozenset(counts)):
        # One passing note in a figure of single notes does not change the harmony.
        passing = [
            now[0].pitch_class
            for now, after in pairwise(struck[1:])
            if len(now) == 1 and abs(now[0].pitch - after[0].pitch) <= 2
            if counts[now[0].pitch_class] == 1 and now[0].start not in cuts
        ]
        if not any(_is_chord(frozenset(counts) - {each}) for each in passing):
            return False
    for cut in cuts:
        early = [stroke for stroke in struck if stroke[0].start < cut]
        late = struck[len(early) :]
        if early and late and _changes(bass, early, late):
            return False
    return True


def _changes(bass: Tone, early: list[Tones], late: list[Tones]) -> bool:
    """Whether the later strokes bring a new bass note or a new chord."""
    low = late[0][0]
    is_same_chord = len(late[0]) > 1 and any(stroke[0].pitch == low.pitch for stroke in early[1:])
    if low.pitch_class != bass.pitch_class and not is_same_chord:
        if low.pitch <= bass.pitch + 2:
            return True
        is_lowest = all(stroke[0].pitch >= low.pitch for stroke in late)
        is_figure = min(len(early), len(late)) >= 3 or (
            len(late) > 1 and len(late[1]) > len(late[0])
        )
        if is_lowest and is_figure and low.pitch < max(stroke[-1].pitch for stroke in early):
            return True
    before, after = (
        {tone.pitch_class for stroke in part for tone in stroke} - {bass.pitch_class}
        for part in (early, late)
    )
    if min(len(before), len(after)) >= 2 and not (before <= after or after <= before):
        return True
    return any(abs((a - b + 6) % OCTAVE - 6) == 1 for a in before - after for b in after - before)


@lru_cache(maxsize=4096)
def _is_chord(classes: frozenset[int]) -> bool:
    return any(classes <= chord for _, chord in _CHORDS[: 8 * OCTAVE])
