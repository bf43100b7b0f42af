"""What a teacher points at besides the figures: a wide chord, an ornament, a change of time.

Each function gives None where the hand has no such thing in those bars.
"""

import numpy as np

from core.difficulty.observations import HandBars, Observation
from core.model import note_names, words
from core.model.reach import OCTAVE, WIDEST_CHORD
from core.model.score import NoteFlag
from core.model.tonality import outside_signature
from core.technique.figures import naming
from core.technique.figures.motion import SLACK_QUARTER
from core.technique.figures.runs import Runs, before, chains, spread_back
from core.technique.keyboard import FIFTH

_FOURTH, _SIXTH = 5, 8
_LONG_RUN, _LEAST_ROCKING = 11, 7  # notes
_MOST_NAMED = 4
_AROUND = 4  # strokes on either side of a change of position
# The moves within these figures are theirs, and no jumps.
_SKIPPING = (
    "broken-octaves", "tremolo", "alberti", "stride", "arpeggio", "broken-chord", "leap", "voices",
)  # fmt: skip


def rolls(h: HandBars) -> Observation | None:
    """Chords that are marked as rolled, or written out as a flick of quick notes."""
    m = h.motion
    found = m.rolls.where((m.rolls.first >= h.start) & (m.rolls.first < h.stop))
    marked = h.having(m.strokes.has(NoteFlag.ROLLED) & (m.strokes.size > 1))
    found = found if len(found) else Runs(marked, marked)
    if not len(found):
        return None
    rows = np.arange(found.first[0], found.last[0] + 1)
    chord = naming.letters(m, m.notes_of(rows)) + h.place(rows[0])
    text = f"rolled chords, starting with {chord}" if len(found) > 1 else f"a rolled chord, {chord}"
    return Observation(text, "rolled chord" + "s" * (len(found) > 1), found.strokes(), rows)


def graces(h: HandBars) -> Observation | None:
    m = h.motion
    rows = h.having(m.strokes.graces > 0)
    if not len(rows):
        return None
    lit = np.zeros(len(m), dtype=bool)
    lit[rows] = True
    notes, count = lit[m.strokes.of_note].nonzero()[0], int(m.strokes.graces[rows].sum())
    first = f"before the {m.letter(m.outer_note[rows[0]])}{h.place(rows[0])}"
    name = "a grace note" if count == 1 else f"{words.number(count)} grace notes"
    text = f"{name} {first}" if len(rows) == 1 else f"grace notes, the first {first}"
    short = "grace note" + "s" * (count > 1)
    return Observation(text, short, rows, rows[:1], notes, min(0.6 + 0.1 * count, 1))


def ornaments(h: HandBars) -> Observation | None:
    m = h.motion
    rows = h.having(m.strokes.has(NoteFlag.ORNAMENT))
    if not len(rows):
        return None
    notes = m.notes_with(rows, NoteFlag.ORNAMENT)
    first = f"on the {m.letter(notes[0])}{h.place(rows[0])}"
    text = f"an ornament {first}" if len(rows) == 1 else f"ornaments, the first {first}"
    return Observation(text, "ornament" + "s" * (len(rows) > 1), rows, rows[:1], notes)


def loop(h: HandBars) -> Observation | None:
    """A few notes that go round and round."""
    m = h.motion
    pitch, goes_on = m.pitch[h.span], m.flows[h.span] & (m.distance[h.span] > 0)
    for period in (3, 4, 6):
        if len(pitch) < 4 * period:
            break
        found = chains(goes_on & (pitch == before(pitch, period)))
        if not len(found) or found.length.max() <= 3 * period:
            continue
        best = int(found.length.argmax())
        first, count = h.start + found.first[best] + 1 - period, (found.length[best] - 1) // period
        rows = np.arange(first, first + (count + 1) * period)
        if not m.is_line[rows].all() or len(set(m.pitch[rows[:period]])) < 3:
            continue
        notes = m.line_note[rows]
        turn = f"{naming.letters(m, notes[:period])}, {words.number(count + 1)} times over"
        return Observation(
            f"the pattern {turn}{h.place(rows[0], rows[-1])}", "circling pattern", rows, rows, notes
        )
    return None


def pivot(h: HandBars) -> Observation | None:
    """A line that goes back to one key between its own notes."""
    m = h.motion
    returns = (m.alternates & m.flows & before(m.flows))[h.span].copy()
    returns[:2] = False
    found = chains(spread_back(returns & before(returns, 2), 4) & (h.rows > h.start))
    if not len(found):
        return None
    best = int(found.length.argmax())
    rows = h.rows[found.first[best] : found.last[best] + 1]
    fixed, moving = m.pitch[rows[::2]], m.pitch[rows[1::2]]
    if len(rows) < _LEAST_ROCKING or np.ptp(fixed) or len(set(moving.tolist())) < 3:
        return None
    if not m.flows[rows[1:]].all():
        return None
    name = m.letter(m.line_note[rows[0]])
    text = f"a line that keeps going back to {name}{h.place(rows[0], rows[-1])}"
    return Observation(text, f"rocking on {name}", rows, rows, m.line_note[rows])


def long_run(h: HandBars) -> Observation | None:
    m = h.motion
    links = (m.flows & m.is_even & m.within(0.5))[h.span].copy()
    links[:2] = False
    found = chains(links)
    if not len(found):
        return None
    best = int(found.length.argmax())
    first = found.first[best] - int(m.flows[h.start + found.first[best]])
    rows = h.rows[first : found.last[best] + 1]
    if len(rows) < _LONG_RUN or not m.strokes.moves[rows].mean() > 0.7:
        return None
    values = naming.note_values(m, rows[1:])
    # The last note may be a long one, on which the run lands.
    rows = (
        rows
        if m.until_next_quarter[rows[-1]] < 1.2 * m.strokes.gap_quarter[rows[-1]]
        else rows[:-1]
    )
    # "A run of 24 32nd notes" would be hard to read.
    values = values if values in (note_names.notes(0.5), note_names.notes(0.25)) else "notes"
    start = f"starting on {m.letter(m.line_note[rows[0]])}{h.place(rows[0])}"
    text = f"a run of {words.number(len(rows))} {values} without a break, {start}"
    strength = min(0.5 + len(rows) / 48, 1)
    return Observation(text, "running notes", rows, rows, m.line_note[rows], strength)


def quick_notes(h: HandBars) -> Observation | None:
    """Notes that are quicker than most of this hand's."""
    m, s = h.motion, h.motion.strokes
    gaps = m.until_next_quarter[h.span]
    rows = h.rows[gaps < gaps.min() + SLACK_QUARTER]
    rows = rows[rows + 1 < len(s)]
    own = m.until_next_quarter[s.hand == h.hand]
    values = naming.note_values(m, rows + 1)
    if len(rows) < 2 or not values or (own > 1.2 * gaps.min()).mean() <= 0.5:
        return None
    stop = int((np.diff(rows, append=-1) != 1).argmax())
    start = f"starting on {m.letter(m.outer_note[rows[0]])}{h.place(rows[0])}"
    if 0 < s.gap_quarter[rows[0]] < 1.2 * gaps.min():  # the hand was going as fast before
        return None
    text = f"a change of gear into {values}, {start}"
    return Observation(text, values, rows, np.arange(rows[0], rows[stop] + 2))


def wide_chord(h: HandBars) -> Observation | None:
    m, s = h.motion, h.motion.strokes
    spans = s.unrolled_span[h.span]
    widest = int(spans.max())
    if widest < _SIXTH:
        return None
    rows = h.rows[spans == widest]
    low, high = m.low_note[rows[0]], m.high_note[rows[0]]
    size = naming.interval_between(m, low, high)
    text = f"a stretch of {size}, {naming.from_to(m, low, high)}{h.place(rows[0])}"
    strength = 1.0 if widest > OCTAVE else 0.45
    return Observation(text, f"stretch of {size}", rows[:1], rows[:1], strength=strength)


def open_hand(h: HandBars) -> Observation | None:
    """Three notes in a row that lie wider than five fingers."""
    m = h.motion
    ends = h.rows[2:][(m.flows[h.span] & before(m.flows[h.span]))[2:]]
    pitches = m.pitch[ends[:, None] - np.arange(3)]
    widths = np.ptp(pitches, axis=1)
    widths[widths > WIDEST_CHORD] = 0  # no hand opens so far: it leaps
    if widths.max(initial=0) <= FIFTH:
        return None
    rows = ends[widths.argmax()] - np.arange(3)[::-1]
    notes = m.line_note[rows]
    size = naming.interval_between(m, *notes[m.pitch[rows].argsort()[[0, -1]]])
    text = f"the notes {naming.letters(m, notes)}{h.place(rows[0], rows[-1])}, which cover {size}"
    return Observation(text, "wide spacing", rows, rows, notes)


def jump(h: HandBars) -> Observation | None:
    """The widest move that is no part of a figure."""
    m, rows = h.motion, h.rows
    is_free = m.within(4)[h.span].copy()
    for name in _SKIPPING:
        mask = h.figures.stroke_mask(name)
        is_free &= ~(mask[rows] & mask[rows - 1])
    sizes = np.abs(m.outer[rows] - m.outer[rows - 1]) * is_free
    sizes *= m.strokes.leap[h.span] >= _FOURTH
    if not sizes.any() or sizes.max() < _FOURTH:
        return None
    pair = rows[sizes.argmax()] - np.array([1, 0])
    size = naming.interval_between(m, *m.outer_note[pair])
    text = f"a jump of {size}, {naming.from_to(m, *m.outer_note[pair])}{h.place(*pair)}"
    return Observation(text, f"jump of {size}", pair, pair, None, min(sizes.max() / OCTAVE, 1))


def position_changes(h: HandBars) -> Observation | None:
    """Where the fingering moves the hand, and the notes around leave five fingers no choice."""
    m, s = h.motion, h.motion.strokes
    if s.high[h.span].max() - s.low[h.span].min() < 2:
        return None
    rows = h.having(m.within(4) & (m.outer != before(m.outer)))
    rows = rows[h.rating.fingering.changes_position[m.outer_note[rows]]]
    first, end = s.hand.searchsorted([h.hand, h.hand + 1])
    around = np.clip(rows[:, None] + np.arange(-_AROUND, _AROUND), first, end - 1)
    rows = rows[s.high[around].max(axis=1) - s.low[around].min(axis=1) > FIFTH]
    if not len(rows):
        return None
    far = int(rows[np.abs(m.outer[rows] - m.outer[rows - 1]).argmax()])
    to = f"to the {m.letter(m.outer_note[far])}{h.place(far)}"
    one, several = "a change of hand position,", "changes of hand position, the biggest"
    text = f"{one if len(rows) == 1 else several} {to}"
    return Observation(text, "change of position", rows, np.array([far - 1, far]))


def thick(h: HandBars) -> Observation | None:
    m, size = h.motion, h.motion.strokes.size
    rows = h.having(size > 1)
    if not len(rows):
        return None
    most = int(rows[size[rows].argmax()])
    chord = naming.letters(m, m.notes_of(np.array([most]))) + h.place(most)
    if len(rows) == 1:
        short = "chord" if size[most] > 2 else "two notes at once"
        text = f"the chord {chord}" if size[most] > 2 else f"{short}, {chord}"
    elif size[most] == 2:
        text, short = f"two notes at a time, starting with {chord}", "double notes"
    else:
        text, short = f"chords of up to {words.number(size[most])} notes, such as {chord}", "chords"
    example = np.arange(max(most - 1, h.start), min(most + 3, h.stop))
    is_usual = size[m.strokes.hand == h.hand].mean() > 0.7 * size[most]
    return Observation(text, short, rows, example, strength=0.35 if is_usual else 1.0)


def accidentals(h: HandBars) -> Observation | None:
    m, notes = h.motion, h.motion.notes_of(h.rows)
    notes = notes[outside_signature(m.score.played.take(notes), m.score.bars)]
    if not len(notes):
        return None
    names = list(dict.fromkeys(naming.accidental(m, note) for note in notes))
    rows = np.unique(m.strokes.of_note[notes])
    if len(names) > _MOST_NAMED:
        text = f"many accidentals, starting with {naming.listed(names[:3])}"
    else:
        text = f"the accidental{'s' * (len(names) > 1)} {naming.listed(names)}"
    return Observation(text, "accidentals", rows, rows[:1], notes, min(0.6 + len(names) / 10, 1))


def black_keys(h: HandBars) -> Observation | None:
    s = h.motion.strokes
    black, total = int(s.black[h.span].sum()), int(s.size[h.span].sum())
    if 2 * black <= total or total < 4:
        return None
    text = f"black keys for {words.number(black)} of its {words.number(total)} notes"
    text = "nothing but black keys" if black == total else text
    return Observation(text, "black keys", h.rows, h.opening)


def with_other_hand(h: HandBars) -> Observation | None:
    """Four strokes or more in a row, in which both hands move at the same moments."""
    m, s = h.motion, h.motion.strokes
    other = s.other[h.span]
    together = (s.onset_quarter[other] == s.onset_quarter[h.span]) & (s.hand[other] != h.hand)
    links = together & before(together) & (other == before(other) + 1) & m.within(2)[h.span]
    found = chains(links & s.moves[h.span] & s.moves[other]).at_least(4)
    if not len(found):
        return None
    best = int(found.length.argmax())
    rows = h.rows[found.first[best] : found.last[best] + 1]
    ways = s.step[rows[1:]] * s.step[s.other[rows[1:]]]
    name = naming.hand_name(naming.other_hand(h.hand))
    if (s.classes[rows] == s.classes[s.other[rows]]).all():
        text, short = f"the same notes as the {name}", "hands in unison"
    elif (ways < 0).all():
        text, short = f"contrary motion against the {name}", "contrary motion"
    else:
        text, short = f"a line that moves note for note with the {name}", "both hands moving"
    return Observation(text + h.place(rows[0], rows[-1]), short, rows, rows)


def metre(h: HandBars) -> Observation | None:
    s, metres = h.motion.strokes, h.motion.score.bars.metres
    changes = h.having(s.metre_changes)
    first = int(changes[0]) if len(changes) else h.start
    beats, beat_type = metres[s.bar[first]]
    if h.motion.score.is_live or not (len(changes) or s.is_in_odd_metre[first]):
        return None
    rows, time = h.having(s.bar == s.bar[first]), f"{beats}/{beat_type} time"
    text = f"a change to {time}" if len(changes) else f"the uneven metre of {time}"
    return Observation(text + h.place(first), time, rows, rows)
