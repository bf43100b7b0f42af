"""The finders of figures that lie in the keys: lines, broken chords, double notes and leaps."""

from functools import cached_property

import numpy as np

from core.model.reach import OCTAVE
from core.model.score import Bools, Hand, Ints, NoteFlag
from core.technique.figures.harmony import IS_IN_A_CHORD
from core.technique.figures.motion import SLACK_QUARTER, Motion, is_multiple
from core.technique.figures.runs import Runs, after, before, chains, spread_back, stretches
from core.technique.keyboard import FIFTH

_TENTH = 16
_QUICK_QUARTER = 0.26  # sixteenths: slower alternation is neither a trill nor a tremolo


class FigureFinder:
    """Each public property gives one figure's runs. The plainer figures yield to the others."""

    def __init__(self, motion: Motion) -> None:
        self.motion, self._s = motion, motion.strokes

    @cached_property
    def chromatic(self) -> Runs:
        return self._one_way(self.motion.flows & (self.motion.distance == 1)).at_least(5)

    @cached_property
    def scale(self) -> Runs:
        """More steps in one direction than five fingers can take."""
        return self._steps_one_way.at_least(6)

    @cached_property
    def five_finger(self) -> Runs:
        """Five notes or more within a fifth, mostly by step."""
        m = self.motion
        free = m.flows & ~self._links(self.scale, self.chromatic, self.trill)
        close = chains(free & (m.distance > 0) & (m.distance <= 4)).at_least(5)
        close = close.where(close.count_links(m.is_step) >= 0.6 * (close.length - 1))
        straight = self._steps_one_way.where(self._steps_one_way.length == 5)
        found = self._within_a_fifth(close).union(self._within_a_fifth(straight))
        return found.union(self._within_a_fifth(chains(free & m.is_step).at_least(5)))

    @cached_property
    def trill(self) -> Runs:
        """Marked, or written out."""
        marked = self._s.has(NoteFlag.TRILL).nonzero()[0]
        written = self._alternations.where(self.motion.is_step[self._alternations.last])
        return written.union(Runs(marked, marked))

    @cached_property
    def tremolo(self) -> Runs:
        found = self._alternations.at_least(8)
        return found.where(self._s.leap[found.last] > 2)

    @cached_property
    def broken_octaves(self) -> Runs:
        m = self.motion
        is_octave = m.flows & (m.distance == OCTAVE)
        turns = m.flows & (m.move * before(m.move) < 0)
        ends = is_octave & before(is_octave, 2) & turns & before(turns) & m.is_even
        return chains(spread_back(ends, 3))

    @cached_property
    def alberti(self) -> Runs:
        """Low, high, middle, high, at least twice."""
        m = self.motion
        up, down = before(m.move, 2), before(m.move)
        is_steady = m.flows & before(m.flows) & m.is_even
        is_shaped = (m.move == -down) & (m.move >= 2) & (up >= m.move + 2) & (up <= OCTAVE)
        gap = self._s.gap_quarter + 1e-9
        is_aligned = is_multiple(before(m.in_bar_quarter, 3), 2 * gap) & is_multiple(gap, 1 / 8)
        ends = is_steady & before(is_steady) & is_shaped & (is_aligned | ~m.is_measured)
        # In three time the last two notes come twice.
        goes_on = before(ends, 2) & m.alternates & before(m.alternates) & is_steady
        members = spread_back(ends, 4) | spread_back(goes_on, 2)
        found = stretches(members, m.is_near).at_least(8)
        # A scale that climbs under a repeated top note has the shape too, but is no chord.
        found = found.where(2 * found.count(ends & (up > m.move + 2)) > found.count(ends))
        return found.where(found.count_links(m.distance > 2) >= 0.7 * (found.length - 1))

    @cached_property
    def arpeggio(self) -> Runs:
        """Four notes or more of one chord, in one direction, past an octave."""
        m = self.motion
        onward = m.flows & before(m.flows) & (m.move * before(m.move) > 0)
        skips = (m.distance >= 2) & (m.distance <= OCTAVE)
        onward &= skips & before(skips) & m.is_even
        classes = self._last_three_classes | before(self._last_three_classes)
        is_chord = IS_IN_A_CHORD[classes] & (np.bitwise_count(classes) >= 3)
        found = self._one_way(spread_back(onward & before(onward) & is_chord, 3))
        return found.where(np.abs(m.pitch[found.last] - m.pitch[found.first]) > OCTAVE)

    @cached_property
    def broken_chord(self) -> Runs:
        m = self.motion
        taken = self._links(self.alberti, self.arpeggio, self.broken_octaves, self.tremolo)
        skips = m.flows & ~taken & (m.distance > 2) & (m.distance <= _TENTH)
        is_chord = IS_IN_A_CHORD[self._last_three_classes] & (
            np.abs(m.pitch - before(m.pitch, 2)) > 2
        )
        found = chains(skips & before(skips) & m.is_even & is_chord)
        found = Runs(found.first - 1, found.last)
        # Any line has three notes of a chord in it somewhere: they count only as a group.
        is_group = (m.is_on_beat | ~after(m.is_even) | ~m.flows)[found.first] & m.within(0.5)[
            found.last
        ]
        return found.where((found.length > 3) | is_group)

    @cached_property
    def stride(self) -> Runs:
        """A bass note or octave and then one or two chords above it, at least twice."""
        m, s = self.motion, self._s
        is_bass, links = m.is_bass, m.within(2)
        rises = (s.low >= before(s.low) + 3) & (s.high > before(s.high) + 2)
        rises &= (s.high - before(s.low) > FIFTH + 2) | (s.beats == 3)
        is_placed = m.is_on_beat | ~m.is_measured
        chord = links & ~is_bass & rises & before(is_bass & is_placed) & (s.hand == Hand.LEFT)
        second = links & ~is_bass & before(chord)
        third = links & ~is_bass & before(second) & ~s.moves
        found = stretches(after(chord) | chord | second | third, links)
        return found.where(found.count(chord) >= 2)

    @cached_property
    def leap(self) -> Runs:
        """The whole hand moves, to keys that it could not have covered."""
        m, s = self.motion, self._s
        is_far = (s.compass(2) > OCTAVE) & (s.leap > FIFTH)
        is_far &= np.abs(m.outer - before(m.outer)) > FIFTH
        # A second voice may stray far from a held note, while the hand stays by that note.
        is_held = before(s.end_quarter, 2) > before(s.onset_quarter) + s.gap_quarter / 2
        is_far &= ~(is_held & (np.abs(m.outer - before(m.outer, 2)) <= FIFTH))
        taken = self._links(self.stride, self.broken_octaves, self.tremolo)
        rest = s.onset_quarter - before(s.end_quarter)
        is_prompt = m.within(1.5) & (rest < m.beat_quarter - SLACK_QUARTER)
        ends = (is_far & is_prompt & ~taken).nonzero()[0]
        return Runs(ends - 1, ends)

    @cached_property
    def octaves(self) -> Runs:
        found = self._moving((self._s.span == OCTAVE) & (self._s.size <= 3) & ~self.motion.is_line)
        return found.where(2 * found.count(self._s.size == 2) > found.length)

    @cached_property
    def thirds(self) -> Runs:
        return self._moving(self._is_pair & ((self._s.span == 3) | (self._s.span == 4)))

    @cached_property
    def sixths(self) -> Runs:
        return self._moving(self._is_pair & ((self._s.span == 8) | (self._s.span == 9)))

    @cached_property
    def chords(self) -> Runs:
        """Three notes or more, changing."""
        return self._moving((self._s.size >= 3) & ~self.stride.mask(len(self._s)))

    @cached_property
    def repeated_notes(self) -> Runs:
        return self._repeated(self.motion.flows & (self.motion.distance == 0))

    @cached_property
    def repeated_chords(self) -> Runs:
        return self._repeated(self.motion.is_near & ~self._s.moves & (self._s.size > 1))

    @cached_property
    def voices(self) -> Runs:
        """A held note, and the two or more that the same hand plays meanwhile."""
        s = self._s
        apart = (s.end_quarter.max(initial=0) + 1) * s.hand
        # Legato in a recording overlaps the next note a little, which is no second voice.
        well_in = s.onset_quarter + 0.7 * np.minimum(
            self.motion.until_next_quarter, s.end_quarter - s.onset_quarter
        )
        last = (well_in + apart).searchsorted(s.end_quarter + apart - SLACK_QUARTER) - 1
        moving = last - np.arange(len(s)) + (self.motion.is_line & (s.size > 1))
        first = ((moving >= 2) & (last > np.arange(len(s)))).nonzero()[0]
        return Runs(first, last[first])

    @cached_property
    def crossing(self) -> Runs:
        """Wholly beyond keys that the other hand has down, in the hand further from home."""
        s = self._s
        is_right, other = s.hand == Hand.RIGHT, s.other
        is_beyond = np.where(is_right, s.high < s.low[other], s.low > s.high[other])
        is_down = s.end_quarter[other] > s.onset_quarter + SLACK_QUARTER
        rows = (is_beyond & is_down).nonzero()[0]
        crosses = np.zeros(len(s), dtype=bool)
        if len(rows):
            home = np.where(is_right, s.low[is_right].mean(), s.low[~is_right].mean())
            away = np.abs(s.low - home)
            crosses[np.where(away[rows] >= away[other[rows]], rows, other[rows])] = True
        return stretches(crosses, self.motion.within(2))

    @cached_property
    def _steps_one_way(self) -> Runs:
        return self._one_way(self.motion.is_step & ~self._links(self.chromatic))

    @cached_property
    def _alternations(self) -> Runs:
        ends = self.motion.alternates & (self._s.gap_quarter < _QUICK_QUARTER)
        found = chains(ends)
        return Runs(found.first - 1, found.last).at_least(6)

    @cached_property
    def _last_three_classes(self) -> Ints:
        bit = 1 << self.motion.pitch % 12
        return bit | before(bit) | before(bit, 2)

    @cached_property
    def _is_pair(self) -> Bools:
        return np.asarray((self._s.size == 2) & ~self.motion.is_line)

    def _links(self, *figures: Runs) -> Bools:
        first = np.concatenate([runs.first for runs in figures])
        return Runs(first, np.concatenate([runs.last for runs in figures])).links(len(self._s))

    def _one_way(self, links: Bools) -> Runs:
        """Chains that are cut wherever they turn. The note of the turn belongs to both."""
        onward = links & before(links) & (self.motion.move * before(self.motion.move) > 0)
        return Runs((links & ~onward).nonzero()[0] - 1, (links & ~after(onward)).nonzero()[0])

    def _within_a_fifth(self, runs: Runs) -> Runs:
        pitch = self.motion.pitch
        compass = runs.reduce(np.maximum, pitch) - runs.reduce(np.minimum, pitch)
        return runs.where((compass >= 3) & (compass <= FIFTH))

    def _moving(self, members: Bools) -> Runs:
        found = stretches(members, self.motion.within(2))
        return found.where(found.count_links(self._s.moves) >= 2)

    def _repeated(self, links: Bools) -> Runs:
        found = chains(links).at_least(3)
        return found.where((found.length > 3) | (found.count_links(self.motion.within(0.5)) == 2))
