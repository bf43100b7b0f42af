"""The finders of figures that lie in the rhythm."""

import numpy as np

from core.model.score import Bools, Floats, Ints
from core.technique.figures.motion import SLACK_QUARTER, Motion, is_close, is_multiple
from core.technique.figures.runs import Runs, after, before, stretches

_MOST_AGAINST = 11  # notes of one hand in a cross-rhythm


def syncopation(m: Motion) -> Runs:
    """A note that starts between two beats, or half beats, and is held through the next."""
    s, beat = m.strokes, m.beat_quarter
    held = np.minimum(s.end_quarter - s.onset_quarter, m.until_next_quarter)
    is_compound = _is_compound(m)
    to_beat = beat - m.in_bar_quarter % beat
    is_plain = is_multiple(m.in_bar_quarter, beat / np.where(is_compound, 3, 4))
    over_beat = ~m.is_on_beat & is_plain & (held > to_beat + beat / 8)
    is_short_long = is_close(to_beat, 0.75 * beat) & is_close(m.until_next_quarter, beat / 2)
    over_half = ~is_compound & (beat >= 1) & is_short_long & (held > 0.4 * beat)
    # The end of a run that comes to rest off the beat displaces nothing.
    goes_on = after(s.gap_quarter > 0) & (m.until_next_quarter < 2.6 * beat)
    return stretches((over_beat | over_half) & goes_on & m.is_measured, m.within(4))


def dotted(m: Motion) -> Runs:
    """A long note, and a short one off the beat that takes a third or a seventh as long."""
    s, long = m.strokes, m.until_next_quarter
    short = after(long)
    is_pair = (is_close(long, 3 * short) | is_close(long, 7 * short)) & after(s.gap_quarter > 0)
    is_held = s.end_quarter - s.onset_quarter > 0.8 * long
    is_written = _is_plain(short) & (is_held | (long < m.beat_quarter))
    is_placed = (m.is_on_beat | is_multiple(m.in_bar_quarter, long + short + 1e-9)) & after(
        ~m.is_on_beat
    )
    is_whole_beat = _is_compound(m) & (long > m.beat_quarter - SLACK_QUARTER)
    first = (is_pair & is_written & is_placed & ~is_whole_beat & m.is_measured).nonzero()[0]
    return Runs(first, first + 1)


def triplets(m: Motion) -> Runs:
    is_third = _is_plain(3 * m.until_next_quarter)
    is_between = ~is_multiple(m.in_bar_quarter, 1 / 8) & is_multiple(m.in_bar_quarter, 1 / 24)
    ends_group = before(is_third) & is_between & (m.strokes.gap_quarter > 0)
    members = ((is_third & (is_between | after(is_between))) | ends_group) & m.is_measured
    members &= ~m.rolls.mask(len(m))
    found = stretches(members, before(is_third) & (m.strokes.gap_quarter > 0)).at_least(3)
    return found.where(found.count(is_between) >= 2)


def cross_rhythm(m: Motion) -> Runs:
    """The hands start together and fill the same time evenly, with counts that share no factor."""
    s, gap = m.strokes, m.until_next_quarter
    is_together = (s.hand[s.other] != s.hand) & (s.onset_quarter[s.other] == s.onset_quarter)
    longer, shorter = np.maximum(gap, gap[s.other]), np.minimum(gap, gap[s.other]) + 1e-9
    rows = (is_together & m.is_measured & ~is_multiple(longer, shorter)).nonzero()[0]
    if not len(rows):
        return Runs(rows, rows)
    own, theirs = counts_against(m, rows)
    is_cross = (own > 1) & (theirs > 1) & _is_steady(m, rows, own)
    is_cross &= _is_steady(m, s.other[rows], theirs)
    return Runs(rows, rows + own - 1).where(is_cross)


def counts_against(m: Motion, rows: Ints) -> tuple[Ints, Ints]:
    """How many notes each hand would play from these strokes until they meet, or else 1."""
    own, other = m.until_next_quarter[rows], m.until_next_quarter[m.strokes.other[rows]] + 1e-9
    counts = np.arange(1, _MOST_AGAINST + 1)[:, None]
    count = is_multiple(counts * own, other).argmax(axis=0) + 1
    return count, np.rint(count * own / other).astype(np.int64)


def _is_steady(m: Motion, rows: Ints, count: Ints) -> Bools:
    """Whether `count` strokes from each of `rows` are evenly spaced, and the last has its time."""
    gap, last = m.until_next_quarter, np.minimum(rows + count - 1, len(m) - 1)
    changes = (~is_close(gap, before(gap))).cumsum()
    is_even = changes[last - 1] == changes[rows]
    is_whole = (last == rows + count - 1) & (m.strokes.hand[last] == m.strokes.hand[rows])
    return np.asarray(is_even & is_whole & (gap[last] > gap[rows] - SLACK_QUARTER))


def _is_compound(m: Motion) -> Bools:
    return np.asarray((m.strokes.beats % 3 == 0) & (m.strokes.beats > 3))


def _is_plain(length: Floats) -> Bools:
    """Whether it is a half, a quarter, an eighth or the like."""
    doublings = np.log2(np.maximum(length, 1e-3))
    return np.asarray((np.abs(doublings - np.rint(doublings)) < 0.04) & (length > 0.05))
