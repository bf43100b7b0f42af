"""The notes that a reason lights, as plain Python lists."""

from collections import namedtuple
from functools import lru_cache
from itertools import groupby, pairwise

Note = namedtuple("Note", "row onset length pitch name bar hand flags")
GRACE, TRILL, ORNAMENT, ROLLED = 1, 2, 4, 8


@lru_cache(maxsize=1)
def notes_of(score):
    played = score.played
    names = [
        "FCGDAEB"[(f + 1) % 7] + "♯" * ((f + 1) // 7) + "♭" * -((f + 1) // 7)
        for f in played.spelling_fifths.tolist()
    ]
    columns = played.onset_quarter, played.duration_quarter, played.pitch_midi
    rest = (column.tolist() for column in (played.bar, played.hand, played.flags))
    notes = list(map(Note, range(len(names)), *(c.tolist() for c in columns), names, *rest))
    return notes, [chords_of([note for note in notes if note.hand == hand]) for hand in (0, 1)]


def chords_of(notes):
    """Grace notes count only where they lead to no note."""
    found = [list(group) for _, group in groupby(notes, lambda note: (note.onset, note.bar))]
    return [[n for n in chord if not n.flags & GRACE] or chord[:1] for chord in found]


class Lit:
    def __init__(self, score, reason):
        every, hands = notes_of(score)
        self.score, self.hand = score, 0 if reason.hand == "right" else 1
        self.own, self.other = hands[self.hand], hands[1 - self.hand]
        self.notes = [every[row] for row in sorted(reason.notes.tolist())]
        self.chords = chords_of(self.notes)
        self.line = [self.outer(chord) for chord in self.chords]
        self.place = {(c[0].onset, c[0].bar): n for n, c in enumerate(self.own)}
        places = [self.place[note.onset, note.bar] for note in self.line]
        pairs = zip(pairwise(self.line), pairwise(places), strict=True)
        self.links = [pair for pair, (a, b) in pairs if b == a + 1]

    def outer(self, chord):
        return chord[0 if self.hand else -1]

    def next_gap(self, note):
        place = self.place[note.onset, note.bar] + 1
        return self.own[place][0].onset - note.onset if place < len(self.own) else note.length

    def windows(self, count):
        linked = set(self.links)
        found = (self.line[n : n + count] for n in range(len(self.line) - count + 1))
        return [window for window in found if all(pair in linked for pair in pairwise(window))]

    def all_in(self, count, holds):
        """Whether every lit stroke is in `count` successive ones whose pitches fit."""
        fitting = (w for w in self.windows(count) if holds([note.pitch for note in w]))
        return {note for window in fitting for note in window} == set(self.line)

    def stretches(self, holds):
        """The longest one-way stretches of the line whose moves fit."""
        found = []
        for a, b in self.links:
            if not holds(abs(b.pitch - a.pitch)):
                continue
            last = found[-1] if found else None
            if last and last[-1] == a and (a.pitch - last[-2].pitch) * (b.pitch - a.pitch) > 0:
                last.append(b)
            else:
                found.append([a, b])
        return found
