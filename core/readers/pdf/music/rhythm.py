"""When each chord of a bar begins and how long it lasts.

Chords that stand above one another sound together, and each begins where an earlier one ends.
The search goes through the columns from the left, and keeps the cheapest few ways to time them.
A chord's length is settled only when a later chord, or the barline, has to follow it.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from core.readers.pdf.music.columns import columns_of, shares_of
from core.readers.pdf.music.lengths import (
    Context,
    Reading,
    figures_from_rests,
    is_multiple,
    readings,
)
from core.readers.pdf.music.written import Bar, Chord, runs_of

_WAYS_KEPT = 14
_PLAIN = 0.11  # a cost under which the first way found needs no rival
_SAME = 1e-4
_NEAR = 2.6  # spaces between two columns that may yet begin together
_WORSE = 3.2  # than the cheapest way at a column, beyond which a way is given up
_USUAL_CHORDS = 16  # in a bar
_MOST_CHORDS = 400  # in a bar; more get the first way found

# What each oddity costs, on the scale of `lengths`.
_NEW_VOICE, _VOICE_ENDS, _OTHER_STAFF = 0.45, 0.2, 0.3
_SILENCE, _BROKEN_BEAM, _CUT_SHORT = 0.9, 2.5, 1.6
_TOO_LONG, _TOO_SHORT, _UPBEAT = 3.0, 1.3, 0.1
_SHORT_SCAN, _NOTHING_ENDS, _OFFBEAT, _ILL_SPACED = 2.5, 0.7, 0.8, 0.55  # in scans alone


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

    @property
    def strain(self) -> float:
        """The cost for a bar of the usual size. A long one gathers costs even when read well."""
        return self.cost / max(len(self.timings) / _USUAL_CHORDS, 1)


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
def time_bar(bar: Bar, space: float, context: Context) -> Rhythm:
    """With no metre, the bar is as long as its notes make it."""
    full = context.metre.bar_quarter if context.metre else 4.0
    chords = [c for c in bar.chords if not c.is_grace and not _fills_bar(c, bar, full)]
    if not chords:
        return Rhythm({}, full, 0.0, 0.0)
    search = _Search(chords, bar, space, context)
    way = search.best(1, math.inf)
    assert way is not None
    if way.cost > _PLAIN and len(chords) <= _MOST_CHORDS:
        way = search.best(_WAYS_KEPT, way.cost) or way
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
    def __init__(self, chords: list[Chord], bar: Bar, space: float, context: Context) -> None:
        self.context = context
        self.full = context.metre.bar_quarter if context.metre else None
        beams = runs_of(chords)
        self.group = {chord: group for group in beams for chord in group}
        self.previous = {b: a for group in beams for a, b in pairwise(group)}
        self.figure = self.group | figures_from_rests(beams)
        self.continued = set(self.previous.values())
        self.columns = columns_of(chords, space, context.is_scan)
        self.gaps = [9.0, *((b[0].x - a[-1].x) / space for a, b in pairwise(self.columns)), 9.0]
        self.shares = shares_of(self.columns, bar.right, space)
        for column in self.columns:
            column.sort(key=lambda chord: chord not in self.previous)
        self._readings: dict[tuple[Chord, float, float], tuple[Reading, ...]] = {}

    def best(self, kept: int, limit: float) -> _Way | None:
        """The cheapest way found that costs less than `limit`, keeping so many at each column."""
        ways = [self._step(_Way(0.0, 0.0, (), (), None), 0, 0.0)]
        for index in range(1, len(self.columns)):
            found: dict[object, _Way] = {}
            bound = limit
            for way in ways:
                for time in self._times(way, index, kept > 1):
                    if way.cost + self._spacing_cost(way, index, time) >= bound:
                        continue
                    new = self._step(way, index, time)
                    bound = min(bound, new.cost + _WORSE)
                    key = (round(time, 4), *(round(each.end, 4) for each in new.sounding))
                    if new.cost < (found[key].cost if key in found else bound):
                        found[key] = new
            ways = sorted(found.values(), key=lambda way: self._promise(way, index))[:kept]
        closed = [self._close(way, time) for way in ways for time in self._lengths(way)]
        return min(
            (way for way in closed if way.cost < limit), key=lambda way: way.cost, default=None
        )

    def _promise(self, way: _Way, index: int) -> float:
        """Its cost, and more if its time is far from what the column's place suggests."""
        if self.full is None:
            return way.cost
        ahead = way.time / self.full - self.shares[index]
        behind = -ahead if self.context.is_scan and self.context.is_whole else 0
        return way.cost + 6 * max(ahead - 0.1, behind - 0.1, 0)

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
            if self.context.is_scan and self.full and not any(leaders):  # or after a missed one
                unit = min(max(column[0].value, 0.25), 0.5)
                before = self.full * self.shares[index] // unit * unit
                times.update((before, before + unit))
        times = {round(time, 7) for time in times if time > way.time + _SAME}
        if self.gaps[index] < _NEAR and not any(c in leaders for c in self.columns[index - 1]):
            times.add(way.time)
        return times or {way.time + min(chord.length for chord in self.columns[index - 1])}

    def _spacing_cost(self, way: _Way, index: int, time: float) -> float:
        if index == 0:
            return 0.0
        gap = self.gaps[index]
        if time == way.time:  # a chord is moved aside only where it would touch another
            before = {chord.staff for chord in self.columns[index - 1] if chord.notes}
            is_crowded = any(chord.staff in before for chord in self.columns[index])
            if gap < 0.8:
                return 0.03
            return 0.1 + 0.4 * max(gap - 1.5, 0) if is_crowded else 0.1 + 0.5 * gap
        passes_end = self.full is not None and way.time < self.full - _SAME <= time
        cost = _TOO_LONG * passes_end + 0.5 * max(0.9 - gap, 0)
        if self.context.is_scan and self.full and self.context.is_whole:
            expected = self.full * (self.shares[index] - self.shares[index - 1])
            cost += _ILL_SPACED * max(abs(math.log((time - way.time) / expected)) - 0.4, 0)
        return cost

    def _step(self, way: _Way, index: int, time: float) -> _Way:
        """The way on from `way` if this column begins at `time`."""
        column = self.columns[index]
        cost = way.cost + self._spacing_cost(way, index, time)
        waiting, started, settled = list(way.sounding), [], []
        for chord in column:
            price, leader, reading = self._leader(chord, waiting, way, time)
            cost += price + self._offbeat_cost(chord, time)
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

    def _offbeat_cost(self, chord: Chord, time: float) -> float:
        """In a scan, a misread length is likelier than a chord or a beam at an odd moment."""
        if not self.context.is_scan or chord in self.previous or chord.tuplet:
            return 0.0
        span = sum(each.value for each in self.group[chord])
        unit = 0.5 if span >= 1 else 0.25 if span >= 0.5 else chord.value
        if is_multiple(time, unit):
            return 0.0
        return _OFFBEAT / (2 if is_multiple(time, unit / 2) or is_multiple(time, 1 / 3) else 1)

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
        best: tuple[float, _Sounding | None, Reading | None] = (
            entry * chord.confidence,
            None,
            None,
        )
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
            found = readings(chord, self.figure[chord], start, inherited, self.context)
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
        reaching = [each for each in way.sounding if each.ending_at(time)]
        for each in way.sounding:
            reading = each.readings[0]
            if each.end > time + _SAME:
                price, reading = _CUT_SHORT, reading._replace(length=time - each.start)
            elif any(o is not each and o.chord.staff == each.chord.staff for o in reaching):
                price = reading.cost + _VOICE_ENDS
            else:
                price = reading.cost + _SILENCE
            if (exact := each.ending_at(time)) and exact.cost <= price:
                price, reading = exact.cost, exact
            cost += price
            settled.append((each, reading))
        cost += _NOTHING_ENDS * (self.context.is_scan and not reaching)
        if self.full is not None and time < self.full - _SAME:
            too_short = _SHORT_SCAN if self.context.is_scan else _TOO_SHORT
            is_expected = self.context.may_be_short or abs(time - self.context.lacking) < _SAME
            cost += _UPBEAT if is_expected else too_short
        elif self.full is not None and way.time < self.full - _SAME < time - 2 * _SAME:
            cost += _TOO_LONG
        return _Way(cost, time, (), tuple(settled), way)
