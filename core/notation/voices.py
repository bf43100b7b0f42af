"""One hand's notes as chords in at most two voices. Time is in ticks from the piece's start."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple


class Head(NamedTuple):
    """A struck note."""

    onset: int
    end: int
    pitch_midi: int
    spelling_fifths: int
    step: int  # lines and spaces above the C of octave 0
    bar: int
    flags: int
    written_id: int
    grace_order: int
    finger: int = 0


@dataclass(slots=True)
class Chord:
    onset: int
    end: int
    heads: list[Head]  # from the lowest
    graces: list[list[Head]] = field(default_factory=list)

    @property
    def height(self) -> float:
        return (self.heads[0].pitch_midi + self.heads[-1].pitch_midi) / 2


def two_voices(heads: list[Head], overlap: int) -> tuple[list[Chord], list[Chord]]:
    """The upper and the lower voice, from heads in order of onset and pitch.

    A note that lasts over `overlap` ticks into the next onset is held, and needs a voice of its
    own. Where that would take a third voice, a held note is cut short.
    """
    moments = _moments(heads)
    voices: tuple[list[Chord], list[Chord]] = ([], [])
    for (struck, graces), (coming, _) in zip(moments, [*moments[1:], ([], [])], strict=False):
        onset = struck[0].onset
        busy = [bool(voice) and voice[-1].end > onset + overlap for voice in voices]
        limit = coming[0].onset + overlap if coming else max(head.end for head in struck)
        chords = _by_length(struck, limit, overlap, may_split=busy[0] == busy[1])
        if len(chords) == 1 and _continues_both(voices, struck, overlap):
            chords = [Chord(onset, head.end, [head]) for head in reversed(struck)]
        if len(chords) == 2:
            places = [0, 1]
        elif busy[0] != busy[1]:
            places = [busy.index(False)]
        elif not busy[0] and chords[0].end > limit:
            places = [int(chords[0].height < coming[0].pitch_midi)]
        else:
            places = [_nearer_voice(voices, chords[0])]
        chords[0].graces = graces
        for place, chord in zip(places, chords, strict=True):
            voices[place].append(chord)
    return voices


def _moments(heads: list[Head]) -> list[tuple[list[Head], list[list[Head]]]]:
    """What is struck at each onset, and the grace chords that lead to it."""
    moments: list[tuple[list[Head], list[list[Head]]]] = []
    graces: list[list[Head]] = []
    for _, group in groupby(heads, key=lambda head: head.onset):
        together = list(group)
        struck = [head for head in together if not head.grace_order]
        if len(struck) < len(together):
            turns = sorted({head.grace_order for head in together} - {0})
            graces += [[head for head in together if head.grace_order == turn] for turn in turns]
        if struck:
            moments.append((struck, graces))
            graces = []
    if graces:  # nothing follows, so the last of them takes the beat
        moments.append((sorted(graces[-1]), graces[:-1]))
    return moments


def _by_length(struck: list[Head], limit: int, overlap: int, may_split: bool) -> list[Chord]:
    """One chord, or an upper and a lower one if some notes are held longer than the rest."""
    onset = struck[0].onset
    if len(struck) == 1:
        return [Chord(onset, struck[0].end, struck)]
    shortest = max(min(head.end for head in struck) + overlap, limit)
    held = [head for head in struck if head.end > shortest]
    short = [head for head in struck if head.end <= shortest]
    end = max(head.end for head in short)
    if not held or not may_split:
        return [Chord(onset, end, struck)]
    chords = [Chord(onset, end, short), Chord(onset, max(head.end for head in held), held)]
    return sorted(chords, key=lambda chord: -chord.height)


def _continues_both(
    voices: tuple[list[Chord], list[Chord]], struck: list[Head], slack: int
) -> bool:
    """Whether two notes carry on two independent lines, whose thread a chord would lose."""
    if len(struck) != 2 or not all(voices):
        return False
    upper, lower = (voice[-1] for voice in voices)
    arrive = all(
        len(c.heads) == 1 and abs(c.end - struck[0].onset) <= slack for c in (upper, lower)
    )
    return arrive and (upper.onset != lower.onset or upper.heads[0].bar == struck[0].bar)


def _nearer_voice(voices: tuple[list[Chord], list[Chord]], chord: Chord) -> int:
    """The upper voice, unless the lower one has sounded in this bar and is nearer."""
    distances = [
        abs(voice[-1].height - chord.height)
        if voice and (voice[-1].heads[0].bar == chord.heads[0].bar or voice[-1].end > chord.onset)
        else float("inf")
        for voice in voices
    ]
    return int(distances[1] < distances[0])
