"""Undo what a program adds when it plays a score into a MIDI file.

Programs roll chords, play out ornaments, give grace notes time, and release keys early. The mark
of all of these is timing that no note value has, so notes on the grid keep their onsets.
"""

from dataclasses import replace

import numpy as np

from core.model.score import Bars, Bools, Floats, Ints, NoteFlag, Notes, Tempo

# Lengths are in quarters.
_ROUNDING = 1 / 200  # by which programs miss the grid, or part one note from the next
_EXACT = 1 / 1000
_QUICK = 0.145  # a little over a 32nd note: the slowest step of a roll or an ornament
_GRACE_SECONDS = 0.11
_CRUSHED_SECONDS = 0.068  # MuseScore's grace notes and rolls take 65 ms a note
_MOST_GRACES = 4
_TRILL_NOTES = 6
_MUCH_LONGER = 1.7
_RELEASE = 0.27  # the share of a note by which a release may be early or late
_LONGEST_ROLL = 1


def as_written(notes: Notes, bars: Bars, tempo: Tempo) -> Notes:
    """Notes, in order of onset and pitch, as the score that was played would have them."""
    onset = notes.onset_quarter.copy()
    end = onset + notes.duration_quarter
    pitch, flags = notes.pitch_midi.copy(), notes.flags.copy()
    kept = np.ones(len(notes), dtype=bool)
    streams = notes.part * len(notes) + notes.voice
    for stream in set(streams.tolist()):
        rows = np.flatnonzero(streams == stream)
        line = _Line(onset[rows], end[rows], pitch[rows], bars, tempo)
        line.drop_doubles()
        line.fold_ornaments()
        line.mend_rounding()
        line.gather_rolls()
        line.find_graces()
        line.find_staccatos()
        line.restore_lengths()
        onset[rows], end[rows], pitch[rows] = line.onset, line.end, line.pitch
        flags[rows], kept[rows] = line.flags, line.kept
    timed = replace(notes, onset_quarter=onset, duration_quarter=end - onset)
    return replace(timed, pitch_midi=pitch, flags=flags).take(kept)


class _Line:
    """The notes of one track and channel, changed in place by each step."""

    def __init__(self, onset: Floats, end: Floats, pitch: Ints, bars: Bars, tempo: Tempo) -> None:
        self.onset, self.end, self.pitch = onset, end, pitch
        self.flags = np.zeros(len(onset), dtype=np.int64)
        self.kept = np.ones(len(onset), dtype=bool)
        self._bar_starts, self._tempo = bars.start_quarter, tempo

    def drop_doubles(self) -> None:
        """One key struck twice at once is the later, longer note."""
        order = np.lexsort((self.end, self.onset, self.pitch))
        same = (np.diff(self.pitch[order]) == 0) & (np.diff(self.onset[order]) < _ROUNDING)
        self.kept[order[:-1][same]] = False

    def fold_ornaments(self) -> None:
        """A quick shake between neighbouring keys is one note with a sign, unless measured."""
        is_quick = self.kept & (self.end - self.onset < 2 * _QUICK)
        following = self._next_neighbours(np.flatnonzero(is_quick))
        is_unmeasured = ~self._on_grid(self.onset, _EXACT, (16, 12, 5))
        # Nor does a written shake have both its keys down at once.
        is_unmeasured[1:] |= (np.diff(self.onset) == 0) & (abs(np.diff(self.pitch)) <= 2)
        rows, after = list(following), list(following.values())
        is_unmeasured[rows] |= self.end[rows] > self.onset[after] + 1 / 16
        if not is_unmeasured.any():
            return
        pitch = self.pitch.tolist()
        seen: set[int] = set()
        for first, second in following.items():
            if first in seen or not self.kept[first]:
                continue
            run = [first, second]
            while run[-1] not in seen and (row := following.get(run[-1])):
                if pitch[row] != pitch[run[-2]]:
                    break
                run.append(row)
            seen.update(run[:-1])
            if len(run) > 2 and is_unmeasured[run].any() and self._is_ornament(run):
                self._fold(run)

    def _is_ornament(self, run: list[int]) -> bool:
        """Not so if it is a short turn of phrase in a run of tuplets."""
        steps = np.diff(self.onset[run])
        comes_to_rest = self.end[run[-1]] - self.onset[run[-1]] > _MUCH_LONGER * steps[-1]
        return len(run) >= _TRILL_NOTES or comes_to_rest or abs(steps - 1 / 8).max() < _ROUNDING

    def _fold(self, run: list[int]) -> None:
        """Whatever else strikes its two keys meanwhile is the same ornament, played double."""
        first, keys = run[0], self.pitch[run[:2]]
        span = np.searchsorted(self.onset, self.onset[[first, run[-1]]] + [-_ROUNDING, _ROUNDING])
        rows = np.arange(*span)
        rows = rows[(self.pitch[rows] == keys[0]) | (self.pitch[rows] == keys[1])]
        self.kept[rows] = rows == first
        self.end[first] = self.end[rows].max()
        self.flags[first] |= NoteFlag.TRILL if len(run) >= _TRILL_NOTES else NoteFlag.ORNAMENT
        if len(run) > 3:  # it may have begun on the upper note
            self.pitch[first] = keys.min()

    def mend_rounding(self) -> None:
        for steps in (8, 12):
            nearest = self._nearest_step(self.onset, steps)
            np.copyto(self.onset, nearest, where=abs(nearest - self.onset) < _ROUNDING)

    def gather_rolls(self) -> None:
        """Keys pressed in quick, unmeasured succession and all held are one rolled chord."""
        rows, moment, time = self._moments()
        gap = np.diff(time, append=np.inf)
        is_measured = (abs(gap - 1 / 8) < _EXACT) | (abs(gap - 1 / 12) < _EXACT)
        is_quick = ((gap < _QUICK) & ~is_measured) | (self._seconds(gap, time) < _CRUSHED_SECONDS)
        is_held = _least(self.end[rows] - self.onset[rows], moment) > _MUCH_LONGER * gap
        joins = np.roll(is_quick & is_held, 1)
        leader = np.maximum.accumulate(np.where(joins, 0, np.arange(len(time))))
        spread = time - time[leader]
        leader = np.where(spread > _LONGEST_ROLL, np.arange(len(time)), leader)
        self.onset[rows] = time[leader][moment]
        # A spread of a few ticks only makes a sequenced chord sound human.
        is_rolled = np.bincount(leader, time - time[leader] > 1 / 24)[leader] > 0
        self.flags[rows[is_rolled[moment]]] |= NoteFlag.ROLLED

    def find_graces(self) -> None:
        """A few quick notes that push a longer one off the grid, or that start off it."""
        rows, moment, time = self._moments()
        gap = np.diff(time, append=self.end[rows].max())
        seconds = self._seconds(gap, time)
        is_on = self._on_grid(time, _EXACT, (8, 12))
        is_strong = self._on_grid(time, _EXACT, (4, 6))
        is_short = _least(self.end[rows] - self.onset[rows], moment) < 1.2 * gap
        is_quick = is_short & (seconds < _GRACE_SECONDS)
        leads = is_quick & (np.roll(gap, -1) > _MUCH_LONGER * gap)
        leads[-1] = False
        # A crushed note may land its main note on the grid by chance.
        is_crushed = leads & (seconds < _CRUSHED_SECONDS) & self._on_grid(time, _EXACT, (2,))
        is_crushed &= np.minimum(np.roll(gap, 1), np.roll(gap, -1)) > 2.5 * gap
        is_crushed &= ~np.roll(self._on_grid(time, _EXACT, (2,)), -1)
        starts = np.searchsorted(moment, np.arange(len(time) + 1))
        for last in np.flatnonzero(is_crushed | (leads & ~(is_on & np.roll(is_on, -1)))).tolist():
            first, main = last, last + 1
            while first and is_quick[first - 1] and not is_strong[first]:
                first -= 1
                if main - first > _MOST_GRACES:
                    break
            is_on_beat = is_crushed[last] or (is_strong[first] and not is_on[main])
            is_before_beat = is_on[main] and not is_strong[first]
            if main - first > _MOST_GRACES or not (is_on_beat or is_before_beat):
                continue
            beat = time[first if is_on_beat else main]
            self.onset[rows[starts[main] : starts[main + 1]]] = beat
            for each in range(first, main):
                chord = rows[starts[each] : starts[each + 1]]
                graces = chord[self.end[chord] - time[each] < 1.2 * gap[each]]
                self.flags[graces] |= NoteFlag.GRACE
                self.flags[graces[1:]] |= NoteFlag.GRACE_CHORD
                self.onset[graces] = self.end[graces] = beat

    def find_staccatos(self) -> None:
        """Notes released about halfway to the next, and the one that closes a run of them."""
        rows, moment, time = self._moments()
        gap = np.diff(time, append=np.inf)
        length = -_least(self.onset[rows] - self.end[rows], moment)
        is_halved = (length > 0.3 * gap) & (length < 0.55 * gap)
        # A lone halved quarter is more often an eighth and a rest.
        is_steady = is_halved & (abs(gap - 1) < _EXACT)
        is_steady &= np.roll(is_steady, 1) | np.roll(is_steady, -1)
        is_staccato = is_steady | (is_halved & (gap < 0.5 + _EXACT))
        before = np.roll(gap, 1)
        closes = np.roll(is_staccato, 1) & ~is_staccato & (gap > before)
        closes &= abs(length - np.roll(length, 1)) < _ROUNDING
        written = np.where(closes, before, gap)[moment]
        own = self.end[rows] - self.onset[rows]
        is_short = (own > 0.3 * written) & (own < 0.55 * written)
        found = is_short & ((is_staccato | closes) | (gap < 0.5 + _EXACT))[moment]
        self.flags[rows[found]] |= NoteFlag.STACCATO
        self.end[rows[found]] = self.onset[rows[found]] + written[found]

    def restore_lengths(self) -> None:
        """Move each release to the onset or beat that it stands for."""
        rows, _, time = self._moments()
        onset, end = self.onset[rows], self.end[rows]
        length = end - onset
        written = np.full(len(rows), np.nan)

        def offer(candidate: Floats, slack: Floats | float) -> None:
            fits = (
                np.isnan(written) & (abs(candidate - end) <= slack) & (candidate > onset + _EXACT)
            )
            written[fits] = candidate[fits]

        later = np.minimum(np.searchsorted(time, end), len(time) - 1)
        earlier = time[np.maximum(later - 1, 0)]
        nearest = np.where(time[later] - end < end - earlier, time[later], earlier)
        offer(nearest, _ROUNDING)
        for steps in (4, 6):
            offer(self._nearest_step(end, steps), _ROUNDING)
        slack = _RELEASE * np.minimum(length, 1) + 0.05 * length
        offer(nearest, slack)
        for steps in (1, 2, 4, 3):
            step = self._nearest_step(end, steps)
            offer(step, np.where(step > end, slack, 0.06 * length))
        self.end[rows] = np.where(np.isnan(written), np.maximum(end, onset + _ROUNDING), written)

    def _moments(self) -> tuple[Ints, Ints, Floats]:
        """The rows that take time, in order; the moment of each; and each moment's onset."""
        rows = np.flatnonzero(self.kept & (self.flags & NoteFlag.GRACE == 0))
        rows = rows[np.argsort(self.onset[rows], kind="stable")]
        opens = np.diff(self.onset[rows], prepend=-np.inf) > 0
        return rows, np.cumsum(opens) - 1, self.onset[rows][opens]

    def _seconds(self, quarters: Floats, time: Floats) -> Floats:
        return quarters * 60 / self._tempo.qpm_at(time)

    def _next_neighbours(self, rows: Ints) -> dict[int, int]:
        """For each row that has one, the first note a step away that follows it quickly."""
        first = np.searchsorted(self.onset, self.onset[rows] + 1 / 32)
        stop = np.searchsorted(self.onset, self.onset[rows] + _QUICK)
        found = np.zeros(len(rows), dtype=np.int64)
        for further in (3, 2, 1, 0):
            row = np.minimum(first + further, len(self.onset) - 1)
            step = abs(self.pitch[row] - self.pitch[rows])
            fits = (first + further < stop) & self.kept[row] & (step > 0) & (step <= 2)
            found[fits] = row[fits]
        return dict(zip(rows[found > 0].tolist(), found[found > 0].tolist(), strict=True))

    def _nearest_step(self, time: Floats, steps: int) -> Floats:
        """On a grid of so many steps a quarter, counted from each bar's start."""
        start = self._bar_starts[np.searchsorted(self._bar_starts, time + _ROUNDING) - 1]
        return np.asarray(start + np.round((time - start) * steps) / steps)

    def _on_grid(self, time: Floats, slack: float, grids: tuple[int, ...]) -> Bools:
        misses = [abs(self._nearest_step(time, steps) - time) for steps in grids]
        return np.asarray(np.min(misses, axis=0) < slack)


def _least(values: Floats, moment: Ints) -> Floats:
    return np.minimum.reduceat(values, np.flatnonzero(np.diff(moment, prepend=-1)))
