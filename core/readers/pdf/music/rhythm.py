"""When each chord of a bar begins and how long it lasts.

Chords that stand above one another sound together, and each begins where an earlier one ends.
The search goes through the columns from the left, and keeps the cheapest few ways to time them.
A chord's length is settled only when a later chord, or the barline, has to follow it.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from core.model.metre import Metre
from core.readers.pdf.music.columns import columns_of
from core.readers.pdf.music.lengths import Context, Reading, readings
from core.readers.pdf.music.written import Bar, Chord

_WAYS_KEPT = 14
_PLAIN = 0.11  # a cost under which the first way found needs no rival
_SAME = 1e-4
_NEW_VOICE, _VOICE_ENDS, _OTHER_STAFF = 0.45, 0.2, 0.3
_SILENCE, _BROKEN_BEAM, _CUT_SHORT, _TOO_LONG = 0.9, 2.5, 1.6, 3.0
_NEAR = 2.6  # spaces between two columns that may yet begin together
_MOST_CHORDS = 400  # in a bar; more get the first way found


class Timing(NamedTuple):
    onset: float
    length: float
    ratio: float


@dataclass(frozen=True)
class Rhythm:
    timings: dict[Chord, Timing]  # without grace notes and rests that fill the bar
    length: float
    cost: float
    worst: float  # the cost of its most doubtful step


class _Sounding(NamedTuple):
    chord: Chord
    start: float
    readings: tuple[Reading, ...]  # the cheapest first

    @property
    def end(self) -> float:
        return self.start + self.readings[0].length

    def ending_at(self, time: float) -> Reading | None:
        length = time - self.start
        for reading in self.readings:
            if -_SAME < reading.length - length < _SAME:
                return reading
        return None


class _Way(NamedTuple):
    cost: float
    time: float
    sounding: tuple[_Sounding, ...]
    settled: tuple[tuple[_Sounding, Reading], ...]  # at this step
    before: "_Way | None"


@lru_cache(maxsize=4096)
def time_bar(
    bar: Bar, space: float, metre: Metre | None, may_be_short: bool, is_scan: bool
) -> Rhythm:
    """With no `metre`, the bar is as long as its notes make it."""
    full = metre.bar_quarter if metre else 4.0
    chords = [c for c in bar.chords if not c.is_grace and not _fills_bar(c, bar, full)]
    if not chords:
        return Rhythm({}, full, 0.0, 0.0)
    search = _Search(chords, bar, space, Context(metre, is_scan), may_be_short)
    way = search.best(1)
    if way.cost > _PLAIN and len(chords) <= _MOST_CHORDS:
        way = min(way, search.best(_WAYS_KEPT), key=lambda each: each.cost)
    timings, worst = {}, 0.0
    step: _Way | None = way
    while step:
        for sounding, reading in step.settled:
            timings[sounding.chord] = Timing(sounding.start, reading.length, reading.ratio)
        worst = max(worst, step.cost - (step.before.cost if step.before else 0))
        step = step.before
    return Rhythm(timings, way.time, way.cost, worst)


def _fills_bar(chord: Chord, bar: Bar, full: float) -> bool:
    if chord.notes or chord.value != 4:
        return False
    return full <= 4 or sum(other.staff == chord.staff for other in bar.chords) == 1


class _Search:
    def __init__(
        self, chords: list[Chord], bar: Bar, space: float, context: Context, may_be_short: bool
    ) -> None:
        self.context, self.may_be_short, self.space = context, may_be_short, space
        self.full = context.metre.bar_quarter if context.metre else None
        beams: dict[object, list[Chord]] = defaultdict(list)
        for chord in chords:
            beams[chord if chord.group is None else chord.group].append(chord)
        self.group = {chord: group for group in beams.values() for chord in group}
        self.previous = {b: a for g in beams.values() for a, b in pairwise(g)}
        self.continued = set(self.previous.values())
        self.columns = columns_of(chords, space, context.is_scan)
        self.gaps = [9.0, *((b[0].x - a[-1].x) / space for a, b in pairwise(self.columns)), 9.0]
        self.places = [column[0].x for column in self.columns]
        for column in self.columns:
            column.sort(key=lambda chord: chord not in self.previous)
        self.left, self.width = chords[0].x, max(bar.right - chords[0].x, space)
        self._readings: dict[tuple[Chord, float, float], tuple[Reading, ...]] = {}

    def best(self, kept: int) -> _Way:
        ways = [self._step(_Way(0.0, 0.0, (), (), None), 0, 0.0)]
        for index in range(1, len(self.columns)):
            found: dict[object, _Way] = {}
            for way in ways:
                for time in self._times(way, index, kept > 1):
                    new = self._step(way, index, time)
                    key = (round(time, 4), *(round(each.end, 4) for each in new.sounding))
                    if key not in found or new.cost < found[key].cost:
                        found[key] = new
            share = (self.places[index] - self.left) / self.width
            ways = sorted(found.values(), key=lambda way: self._promise(way, share))[:kept]
            ways = [way for way in ways if way.cost < ways[0].cost + 3.5]
        closed = [self._close(way, time) for way in ways for time in self._lengths(way)]
        return min(closed, key=lambda way: way.cost)

    def _promise(self, way: _Way, share: float) -> float:
        """Its cost, and more if it has come much further through the bar than its place shows."""
        if self.full is None:
            return way.cost
        return way.cost + 4 * max(way.time / self.full - share - 0.15, 0)

    def _times(self, way: _Way, index: int, is_wide: bool) -> set[float]:
        column = self.columns[index]
        staves = {chord.staff for chord in column}
        leaders = [self.previous.get(chord) for chord in column]
        times = {each.end for each in way.sounding}
        if is_wide:
            for each in way.sounding:
                if each.chord in leaders or (each.chord.staff in staves and not all(leaders)):
                    times.update(each.start + reading.length for reading in each.readings)
            if not any(leaders):  # a voice that enters after an unwritten rest
                length = sum(chord.length for chord in self.group[column[0]])
                times.update(end - length for end in [*times, self.full or 0])
        times = {round(time, 7) for time in times if time > way.time + _SAME}
        if self.gaps[index] < _NEAR and not any(c in leaders for c in self.columns[index - 1]):
            times.add(way.time)
        return times or {way.time + min(chord.length for chord in self.columns[index - 1])}

    def _spacing_cost(self, way: _Way, index: int, time: float) -> float:
        if index == 0:
            return 0.0
        gap = self.gaps[index]
        if time == way.time:  # a chord is moved aside only where it would touch another
            before = {chord.staff for chord in self.columns[index - 1]}
            is_crowded = any(chord.staff in before for chord in self.columns[index])
            return 0.03 + (0.4 * max(gap - 1.5, 0) if is_crowded or gap < 0.8 else 0.5 * gap)
        passes_end = self.full is not None and way.time < self.full - _SAME <= time
        return _TOO_LONG * passes_end + 0.5 * max(0.9 - gap, 0)

    def _step(self, way: _Way, index: int, time: float) -> _Way:
        """The way on from `way` if this column begins at `time`."""
        column = self.columns[index]
        cost = way.cost + self._spacing_cost(way, index, time)
        waiting, started, settled = list(way.sounding), [], []
        for chord in column:
            price, leader, reading = self._leader(chord, waiting, way, time)
            cost += price
            if leader and reading:
                waiting.remove(leader)
                settled.append((leader, reading))
            started.append(
                _Sounding(chord, time, self._read(chord, time, reading.ratio if reading else 1))
            )
        staves = {chord.staff for chord in column}
        # A chord that ends just now may yet lead to the next column, if that is near.
        over = time + (-_SAME if self.gaps[index + 1] < _NEAR else _SAME)
        for each in waiting:
            if each.end < over and each.chord.staff in staves and each.chord not in self.continued:
                cost += each.readings[0].cost + _VOICE_ENDS * (not each.chord.is_shared)
                settled.append((each, each.readings[0]))
            else:
                started.append(each)
        return _Way(cost, time, tuple(started), tuple(settled), way)

    def _leader(
        self, chord: Chord, waiting: list[_Sounding], way: _Way, time: float
    ) -> tuple[float, _Sounding | None, Reading | None]:
        """The cost of starting the chord now, the chord that it follows, and that one's length."""
        if (before := self.previous.get(chord)) is not None:
            for each in waiting:
                if each.chord is before:
                    if reading := each.ending_at(time):
                        return reading.cost, each, reading
                    plain = each.readings[0]
                    if each.end < time:
                        return _SILENCE + 0.3, each, plain
                    return _BROKEN_BEAM, each, plain._replace(length=max(time - each.start, 1 / 64))
        is_covered = any(
            e.chord.staff == chord.staff and e.end > time - _SAME for e in way.sounding
        )
        entry = (
            0.0
            if time == 0
            else 0.05
            if chord.is_shared
            else _NEW_VOICE
            if is_covered
            else _SILENCE
        )
        best: tuple[float, _Sounding | None, Reading | None] = (entry, None, None)
        for each in waiting:
            if each.chord not in self.continued and (reading := each.ending_at(time)):
                price = reading.cost + _OTHER_STAFF * (each.chord.staff != chord.staff)
                price += 0.001 * (each.chord.stem_up != chord.stem_up)
                if price < best[0] + (
                    _VOICE_ENDS if best[1] is None and each.chord.staff == chord.staff else 0
                ):
                    best = (price, each, reading)
        return best

    def _read(self, chord: Chord, start: float, inherited: float) -> tuple[Reading, ...]:
        key = (chord, start, inherited)
        if key not in self._readings:
            found = readings(chord, self.group[chord], start, inherited, self.context)
            self._readings[key] = tuple(sorted(found, key=lambda reading: reading.cost))
        return self._readings[key]

    def _lengths(self, way: _Way) -> set[float]:
        ends = {
            each.start + reading.length for each in way.sounding for reading in each.readings[:2]
        }
        return {round(end, 7) for end in (*ends, self.full or 0) if end > way.time + _SAME}

    def _close(self, way: _Way, time: float) -> _Way:
        """The way ended by a barline at `time`."""
        cost, settled = way.cost, []
        reaching = {each.chord.staff for each in way.sounding if each.ending_at(time)}
        for each in way.sounding:
            plain = each.readings[0]
            if each.end > time + _SAME:
                price, reading = _CUT_SHORT, plain._replace(length=time - each.start)
            else:
                price, reading = (
                    plain.cost
                    + (
                        _VOICE_ENDS
                        if each.chord.staff in reaching
                        else _SILENCE
                        if not reaching
                        else 0.5
                    ),
                    plain,
                )
            if (exact := each.ending_at(time)) and exact.cost <= price:
                price, reading = exact.cost, exact
            cost += price
            settled.append((each, reading))
        if self.full is not None and time < self.full - _SAME:
            cost += 0.1 if self.may_be_short else 2.0 if self.context.is_scan else 1.3
        elif self.full is not None and way.time < self.full - _SAME < time - 2 * _SAME:
            cost += _TOO_LONG
        return _Way(cost, time, (), tuple(settled), way)
