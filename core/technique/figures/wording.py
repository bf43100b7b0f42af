"""What to say of all the figures of one kind that a hand has in some bars."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.model import words
from core.model.reach import OCTAVE
from core.model.score import Hand, Ints
from core.technique.figures import naming
from core.technique.figures.descriptions import Describe
from core.technique.figures.motion import Motion
from core.technique.figures.naming import without_article
from core.technique.figures.runs import Runs


@dataclass(frozen=True, eq=False)
class Group:
    """Figures of one kind in one hand. There is at least one."""

    motion: Motion
    runs: Runs
    plural: str
    describe: Describe
    names_bars: bool  # whether there are several bars to tell apart

    @cached_property
    def strokes(self) -> Ints:
        return self.runs.strokes()

    @cached_property
    def links(self) -> Ints:
        """The strokes that follow another of their figure."""
        return Runs(self.runs.first + 1, self.runs.last).strokes()

    @cached_property
    def longest(self) -> Ints:
        return self.run(int(self.runs.length.argmax()))

    def run(self, number: int) -> Ints:
        return np.arange(self.runs.first[number], self.runs.last[number] + 1)

    @property
    def pace(self) -> str:
        values = naming.note_values(self.motion, self.links)
        return values and f" in {values}"

    def place(self, rows: Ints) -> str:
        return f" in {naming.bar_name(self.motion, rows[0], rows[-1])}" * self.names_bars

    @property
    def count(self) -> str:
        return f"{words.number(len(self.runs))} {self.plural}"


@dataclass(frozen=True, eq=False)
class Wording:
    text: str  # "three leaps, the widest a tenth, from C up to E in bar 5"
    short: str  # "leaps"
    example: Ints  # the strokes to practise first


Tell = Callable[[Group], Wording | None]  # None if a barline has left too little of the figure


def run(g: Group) -> Wording:
    """Scales and arpeggios, by where the longest starts and ends."""
    m, rows = g.motion, g.longest
    name, way = g.describe(m, rows), naming.from_to(m, *m.line_note[rows[[0, -1]]])
    if len(g.runs) == 1:
        return Wording(f"{name}{g.pace}, {way}{g.place(rows)}", without_article(name), rows)
    is_named = without_article(name).count(" ") > g.plural.count(" ")
    longest = f"among them {name}" if is_named else "the longest"
    return Wording(f"{g.plural}{g.pace}, {longest} {way}{g.place(rows)}", g.plural, rows)


def five_finger(g: Group) -> Wording:
    m, rows = g.motion, g.run(0)
    start = naming.letters(m, m.line_note[rows[:5]])
    if len(g.runs) > 1:
        return Wording(f"{g.plural}{g.pace}, starting {start}{g.place(rows[:5])}", g.plural, rows)
    name, notes = g.describe(m, rows), "starting " * (len(rows) > 5) + start
    return Wording(f"{name}{g.pace}, {notes}{g.place(rows[:5])}", without_article(name), rows)


def broken_chords(g: Group) -> Wording:
    m, rows = g.motion, g.longest
    name = g.describe(m, rows) if len(g.runs) == 1 else g.plural
    ends = np.intersect1d(g.links, g.links + 1, assume_unique=True)
    threes = ends[:, None] - np.arange(3)
    pitches = m.pitch[threes]
    widest = int(np.ptp(pitches, axis=1).argmax())
    low, high = m.line_note[threes[widest, pitches[widest].argsort()[[0, -1]]]]
    if np.ptp(pitches[widest]) > OCTAVE:
        extent = f", spread over as much as {naming.interval_between(m, low, high)}"
    else:
        extent = f", starting {naming.letters(m, m.line_note[g.run(0)[:3]])}"
        rows = g.run(0)
    return Wording(name + g.pace + extent, without_article(name), rows)


def pattern(g: Group) -> Wording:
    """An accompaniment that keeps going, by its first notes."""
    m, rows = g.motion, g.run(0)
    name, start = g.describe(m, rows), naming.letters(m, m.line_note[rows[:4]])
    return Wording(
        f"{name}{g.pace}, starting {start}{g.place(rows[:4])}", without_article(name), rows
    )


def broken_octaves(g: Group) -> Wording:
    m, rows = g.motion, g.run(0)
    notes, classes = m.line_note[g.strokes], m.pitch[g.strokes] % OCTAVE
    start = "on" if np.ptp(classes) == 0 else "starting on"
    text = f"{g.plural}{g.pace}, {start} {m.letter(notes[0])}"
    return Wording(text + g.place(rows[:1]) * (start != "on"), g.plural, rows)


def stride(g: Group) -> Wording | None:
    m, name = g.motion, g.describe(g.motion, g.longest)
    if not (m.is_bass[g.links - 1] & ~m.is_bass[g.links]).any():
        return None
    end, size = _widest_move(g)
    if size < OCTAVE:
        return Wording(name, without_article(name), g.longest)
    jump = naming.interval_between(m, m.outer_note[end - 1], m.outer_note[end])
    rows = g.run(int(g.runs.last.searchsorted(end)))
    return Wording(f"{name} whose widest jump is {jump}", without_article(name), rows)


def leaps(g: Group) -> Wording:
    m, (end, _) = g.motion, _widest_move(g)
    rows = np.array([end - 1, end])
    size = naming.interval_between(m, *m.outer_note[rows])
    way = naming.from_to(m, *m.outer_note[rows]) + g.place(rows)
    if len(g.runs) == 1:
        return Wording(f"a leap of {size}, {way}", f"leap of {size}", rows)
    return Wording(f"{g.count}, the widest {size}, {way}", g.plural, rows)


def texture(g: Group) -> Wording:
    """Octaves, chords and the like, by their name, pace and first notes."""
    m, first = g.motion, g.strokes[:1]
    name, notes = g.describe(m, g.strokes), m.notes_of(first)
    start = m.letter(notes[0]) if name == "octaves" else naming.letters(m, notes)
    return Wording(f"{name}{g.pace}, starting on {start}{g.place(first)}", name, g.longest)


def tremolos(g: Group) -> Wording:
    m, rows = g.motion, g.longest
    notes = " and ".join(naming.letters(m, m.notes_of(rows[[n]])) for n in (0, 1))
    name = g.describe(m, rows) if len(g.runs) == 1 else f"{g.plural}, the longest"
    return Wording(f"{name} between {notes}{g.place(rows)}", "tremolo", rows)


def triplets(g: Group) -> Wording:
    rows = g.run(0)
    start = g.motion.letter(g.motion.outer_note[rows[0]])
    return Wording(f"triplets, starting on {start}{g.place(rows[:1])}", "triplets", rows)


def repeats(g: Group) -> Wording:
    rows, count = g.longest, words.number(len(g.longest))
    names = {g.describe(g.motion, g.run(number)) for number in range(len(g.runs))}
    name = names.pop() if len(names) == 1 else g.plural
    return Wording(f"{name}{g.pace}, {'up to ' * (len(g.runs) > 1)}{count} in a row", name, rows)


def trills(g: Group) -> Wording:
    rows = g.run(0)
    name = g.describe(g.motion, rows) + g.place(rows)
    if len(g.runs) == 1:
        return Wording(name, "trill", rows)
    return Wording(f"{g.count}, starting with {name}", g.plural, rows)


def voices(g: Group) -> Wording:
    m, rows = g.motion, g.longest
    held = m.letter(m.longest_note(rows[0]))
    text = f"two voices at once, with the {held}{g.place(rows[:1])} held while other notes move"
    return Wording(text, "two voices", rows)


def crossing(g: Group) -> Wording:
    m, rows = g.motion, g.run(0)
    hand = Hand(m.strokes.hand[rows[0]])
    way = "down past the left hand" if hand is Hand.RIGHT else "up past the right hand"
    note = m.letter(m.outer_note[rows[0]])
    return Wording(f"a crossing {way}, to the {note}{g.place(rows[:1])}", g.plural, rows)


def syncopation(g: Group) -> Wording:
    rows = g.run(0)
    note = g.motion.letter(g.motion.outer_note[rows[0]])
    first = "starting with" if len(g.strokes) > 1 else "on"
    return Wording(f"syncopation, {first} the off-beat {note}{g.place(rows[:1])}", g.plural, rows)


def dotted(g: Group) -> Wording:
    rows = g.run(0)
    notes = naming.letters(g.motion, g.motion.outer_note[rows]) + g.place(rows)
    if len(g.runs) == 1:
        return Wording(f"a dotted rhythm on {notes}", "dotted rhythm", rows)
    return Wording(f"dotted rhythms, starting with {notes}", g.plural, rows)


def cross_rhythms(g: Group) -> Wording:
    rows = g.run(0)
    name = g.describe(g.motion, rows)
    other = naming.hand_name(naming.other_hand(Hand(g.motion.strokes.hand[rows[0]])))
    is_one_kind = np.ptp(g.runs.length) == 0
    text = f"{name} with the {other}" if is_one_kind else f"cross-rhythms, starting with {name}"
    return Wording(text + g.place(rows[:1]), name if is_one_kind else g.plural, rows)


def _widest_move(g: Group) -> tuple[int, int]:
    """The stroke that it lands on, and its size."""
    sizes = np.abs(g.motion.outer[g.links] - g.motion.outer[g.links - 1])
    return int(g.links[sizes.argmax()]), int(sizes.max())
