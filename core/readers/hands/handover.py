"""Pass what one hand cannot play to the other hand, where that one is free to take it.

There are three rules: for arpeggios written across the staves, for chords too wide to strike, and
for notes too far from a key that is held. Each returns the rows that change hands. A figure
changes hands whole or not at all, so that no hand darts in for one note of the other's pattern.
"""

import numpy as np

from core.model.reach import EASY_REACH, OCTAVE, WIDEST_CHORD
from core.model.score import Bools, Ints, NoteFlag, Notes, Pedal, Tempo
from core.readers.hands.timeline import HandKeys, Timeline

_STEP = 2  # semitones
_ARPEGGIO_STEP = 2.5  # the least mean interval of an arpeggio, which no scale reaches
_LONGEST_BREAK_SECONDS = 0.45  # between two notes of one arpeggio
_NO_ROWS = np.zeros(0, dtype=np.int64)


def hand_over(notes: Notes, left: Bools, tempo: Tempo, pedal: Pedal) -> Bools:
    """Whether each note is the left hand's, once each hand has passed on what it cannot play."""
    is_grace = notes.has(NoteFlag.GRACE)
    timeline, given, left = Timeline(notes, tempo), left, left.copy()

    def hands() -> list[HandKeys]:
        sides = (~left, left)
        return [HandKeys(timeline, np.flatnonzero(side & ~is_grace)) for side in sides]

    both = hands()
    for rule in (_across_staves, _too_wide_to_strike, _too_far_from_held):
        for is_left in (True, False):
            giver, taker = both[is_left], both[not is_left]
            if len(giver.rows) and len(rows := rule(giver, taker, is_left, pedal)):
                left[rows] = not is_left
                both = hands()
    if is_grace.any() and (moved := left != given).any():
        # Grace notes go with the note that they lead to.
        graces = np.flatnonzero(is_grace)
        stroke = timeline.line * len(timeline.quarter) + timeline.moment
        graces = graces[np.isin(stroke[graces], stroke[moved])]
        if len(graces):
            left[graces] ^= ~np.isin(stroke[graces], stroke[~moved & ~is_grace])
    return left


def _across_staves(giver: HandKeys, taker: HandKeys, is_left: bool, _: Pedal) -> Ints:
    """The stretches of an arpeggio that are printed on the staff of a hand with little to do."""
    timeline, notes = giver.timeline, giver.timeline.notes
    is_away = notes.written_staff < notes.staff if is_left else notes.written_staff > notes.staff
    if not is_away[giver.rows].any():
        return _NO_ROWS
    bars = notes.bar[is_away]
    is_near = np.zeros(notes.bar[-1] + 2, dtype=bool)
    is_near[np.concatenate([bars - 1, bars, bars + 1])] = True
    rows = giver.rows[is_near[notes.bar[giver.rows]]]
    rows = rows[np.argsort(timeline.line[rows], kind="stable")]  # voice by voice, in order of time
    away, moment = is_away[rows], timeline.moment[rows]
    is_joined, is_taxing = _moves(timeline, rows)
    continues = np.append(False, is_joined & away[:-1])
    opens = away & ~continues
    run, first = np.cumsum(opens)[away] - 1, np.flatnonzero(opens)
    last = first + np.bincount(run) - 1

    def at_either_end(of_moves: Bools) -> Bools:
        padded = np.concatenate([[False], of_moves, [False]])
        return np.asarray(padded[first] | padded[last + 1])

    is_stretched = np.bincount(run, giver.down.span[moment[away]] > OCTAVE) > 0
    needs_help = at_either_end(is_taxing) | (
        is_stretched & at_either_end(is_joined & (np.diff(moment) > 0))
    )
    own, others = (hand.strokes_within(moment[first], moment[last]) for hand in (giver, taker))
    chosen = (needs_help & (2 * others <= own))[run]
    rows, run = rows[away][chosen], run[chosen]
    if not len(rows):
        return _NO_ROWS
    return _whole_groups(rows, run, taker.can_take(rows, timeline.moment[rows], WIDEST_CHORD))


def _moves(timeline: Timeline, rows: Ints) -> tuple[Bools, Bools]:
    """For each move from one of these rows to the next: whether it stays in one unbroken line, and
    whether it is too much for one hand, as a jump or as part of a sweep wider than a tenth.
    """
    moment, pitch = timeline.moment[rows], timeline.pitch[rows]
    interval, is_later = np.diff(pitch), np.diff(moment) > 0
    is_joined = np.diff(timeline.line[rows]) == 0
    is_joined &= np.diff(timeline.seconds[moment]) <= _LONGEST_BREAK_SECONDS
    direction = np.sign(interval) * is_joined
    sweep = np.cumsum(np.diff(direction, prepend=0) != 0)
    width, moves = np.bincount(sweep, abs(interval)), np.bincount(sweep)
    is_sweep = ((width > WIDEST_CHORD) & (width > _ARPEGGIO_STEP * moves) & (moves > 1))[sweep]

    opens = np.append(True, is_later | ~is_joined)
    chord, first = np.cumsum(opens) - 1, np.flatnonzero(opens)
    low, high = np.minimum.reduceat(pitch, first)[chord], np.maximum.reduceat(pitch, first)[chord]
    way = np.maximum(high[1:] - low[:-1], high[:-1] - low[1:])
    is_jump = (way > WIDEST_CHORD) & ~timeline.allows_move(way, moment[:-1], moment[1:])
    return is_joined, is_joined & is_later & (is_sweep | is_jump)


def _too_wide_to_strike(giver: HandKeys, taker: HandKeys, is_left: bool, _: Pedal) -> Ints:
    """The inner notes of chords wider than a tenth, unless they are marked to be rolled."""
    timeline, struck = giver.timeline, giver.struck
    is_wide = struck.span > WIDEST_CHORD
    if not is_wide.any():
        return _NO_ROWS
    is_wide[timeline.moment[giver.rows[timeline.notes.has(NoteFlag.ROLLED)[giver.rows]]]] = False
    rows = giver.rows[is_wide[timeline.moment[giver.rows]]]
    moment = timeline.moment[rows]
    distance = abs(timeline.pitch[rows] - (struck.low if is_left else struck.high)[moment])
    passed = [_NO_ROWS]
    for kept in (OCTAVE, WIDEST_CHORD):
        inner = is_wide[moment] & (distance > kept)
        if inner.any():
            fits = taker.can_take(rows[inner], moment[inner], EASY_REACH)
            passed.append(_whole_groups(rows[inner], moment[inner], fits))
            is_wide[timeline.moment[passed[-1]]] = False
    return np.concatenate(passed)


def _too_far_from_held(giver: HandKeys, taker: HandKeys, is_left: bool, pedal: Pedal) -> Ints:
    """The notes that sound more than a tenth from the hand's outer key, while either is held.

    A bass under chords or an arpeggio is left to the pedal, unless the other hand is idle.
    """
    timeline, down = giver.timeline, giver.down
    is_wide = (down.span > WIDEST_CHORD) & (giver.struck.count > 0)
    is_wide &= giver.struck.span <= WIDEST_CHORD
    if len(pedal):
        latest = np.searchsorted(pedal.down_quarter, timeline.quarter) - 1
        is_wide &= (latest < 0) | (pedal.up_quarter[latest] <= timeline.quarter)
    if not is_wide.any():
        return _NO_ROWS
    rows, moments = giver.holds
    distance = abs(timeline.pitch[rows] - (down.low if is_left else down.high)[moments])
    outer_row = np.zeros(len(is_wide), dtype=np.int64)
    outer_row[moments[distance == 0]] = rows[distance == 0]
    is_outer = np.zeros(len(timeline.pitch), dtype=bool)
    is_outer[outer_row[is_wide]] = True
    near = (distance > OCTAVE) & is_outer[outer_row[moments]]
    rows, outer, distance = rows[near], outer_row[moments[near]], distance[near]

    # From the first of the two keys going down until the last comes up.
    first = np.minimum(timeline.moment[outer], timeline.moment[rows])
    last = np.maximum(*(timeline.moment[each] + timeline.lasts[each] for each in (outer, rows))) - 1
    is_idle = taker.strokes_within(first + 1, last) == 0
    is_meant = is_idle | _moves_by_step(giver, first, last, is_left)
    is_meant &= ~timeline.notes.has(NoteFlag.ROLLED)[rows]
    is_open = np.bincount(outer, ~is_meant & (distance > WIDEST_CHORD))[outer] == 0
    passed = [_NO_ROWS]
    for kept in (OCTAVE, WIDEST_CHORD):
        inner = is_open & (distance > kept)
        if inner.any():
            held, when = timeline.spread(np.unique(rows[inner]))
            refused = np.bincount(held, ~taker.can_take(held, when, EASY_REACH))
            is_open[inner] = np.bincount(outer[inner], refused[rows[inner]])[outer[inner]] > 0
            passed.append(rows[inner & ~is_open])
    return np.concatenate(passed)


def _moves_by_step(hand: HandKeys, first: Ints, last: Ints, is_left: bool) -> Bools:
    """Whether, in each stretch of moments, the hand's inner voice is one line, mostly in steps."""
    inner = (hand.down.high if is_left else hand.down.low)[hand.strokes]
    is_step = abs(np.diff(inner, prepend=inner[0])) <= _STEP
    is_step &= hand.struck.count[hand.strokes] == 1
    steps = np.zeros(len(hand.timeline.quarter), dtype=np.int64)
    steps[hand.strokes] = is_step
    steps = np.cumsum(steps)
    return np.asarray(2 * (steps[last] - steps[first]) >= hand.strokes_within(first + 1, last))


def _whole_groups(rows: Ints, group: Ints, fits: Bools) -> Ints:
    """The rows of those groups in which every row fits."""
    return np.compress(np.bincount(group, ~fits)[group] == 0, rows)
