"""How an easier version compares with its original. None of it uses the arranger's own code."""

from collections import defaultdict
from fractions import Fraction

import numpy as np

from core.model.score import Hand, NoteFlag

SLACK = 0.004  # quarter notes


def struck(score):
    return score.played.take(~score.played.has(NoteFlag.GRACE))


def keys_of(notes):
    """Each note as its moment and its pitch."""
    return set(zip(moments(notes.onset_quarter), notes.pitch_midi.tolist(), strict=True))


def moments(quarters):
    return np.rint(np.asarray(quarters) * 48 + 0.01).astype(int).tolist()


def beats(score):
    """A pickup's beats count back from its end."""
    bars = score.bars
    found = [
        start + np.arange(length % beat if position == 0 else 0, length - SLACK, beat)
        for position, (start, length, beat) in enumerate(
            zip(bars.start_quarter, bars.length_quarter, bars.beat_quarter, strict=True)
        )
    ]
    return np.concatenate(found)


def classes_at(score, quarters):
    """The pitch classes that sound at each of these sorted times."""
    notes, found = struck(score), [set() for _ in quarters]
    firsts = np.searchsorted(quarters, notes.onset_quarter - SLACK)
    stops = np.searchsorted(quarters, notes.onset_quarter + notes.duration_quarter - SLACK)
    for first, stop, pitch in zip(firsts, stops, notes.pitch_midi.tolist(), strict=True):
        for classes in found[first:stop]:
            classes.add(pitch % 12)
    return found


def new_silences_and_clashes(original, easier):
    """The beats that have fallen silent, and those with a semitone clash that was not there."""
    times = beats(original)
    silent, clashing = [], []
    for time, old, new in zip(
        times, *(classes_at(s, times) for s in (original, easier)), strict=True
    ):
        if old and not new:
            silent.append(float(time))
        if any(
            {each, (each + 1) % 12} <= new and not {each, (each + 1) % 12} <= old for each in new
        ):
            clashing.append(float(time))
    return silent, clashing


def bass_kept(original, easier):
    """For each bar, whether the left hand's first lowest note is still struck, in any octave."""
    notes = struck(original)
    left = notes.take(notes.hand == Hand.LEFT)
    firsts = left.take(np.unique(left.bar, return_index=True)[1])
    there = {(moment, pitch % 12) for moment, pitch in keys_of(struck(easier))}
    return [(moment, pitch % 12) in there for moment, pitch in keys_of(firsts)]


def cosines(original, easier):
    """For each bar with notes, between how long each pitch class sounds in the two."""
    tables = []
    for score in (original, easier):
        notes, table = struck(score), np.zeros((len(score.bars), 12))
        np.add.at(table, (notes.bar, notes.pitch_midi % 12), notes.duration_quarter)
        tables.append(table / np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-9))
    return (tables[0] * tables[1]).sum(axis=1)[tables[0].any(axis=1)]


def has_same_bars(original, easier):
    names = ("label", "beats", "beat_type", "repeat_start", "repeat_plays", "ending_passes")
    return (
        len(original.bars) == len(easier.bars)
        and all((getattr(original.bars, n) == getattr(easier.bars, n)).all() for n in names)
        and np.allclose(original.bars.length_quarter, easier.bars.length_quarter, atol=SLACK)
    )


def uneven_bars(root):
    """The (part, bar) of each measure with a voice that starts before it, overlaps itself, or has
    a note whose shape belies its length, or with a staff that does not reach its end."""
    values = {"breve": 8, "whole": 4, "half": 2, "quarter": 1, "eighth": Fraction(1, 2)}
    values |= {f"{2**n}{'nd' if n == 5 else 'th'}": Fraction(4, 2**n) for n in range(4, 11)}
    uneven = set()
    for index, part in enumerate(root.iterchildren("part")):
        divisions = 1
        for bar, measure in enumerate(part.iterchildren("measure")):
            divisions = Fraction(measure.findtext("attributes/divisions") or divisions)
            staff = None
            cursor, voices, staves = 0, defaultdict(int), defaultdict(int)
            for element in measure.iterchildren("note", "backup", "forward"):
                length = Fraction(element.findtext("duration") or 0) / divisions
                if element.tag != "note":
                    cursor += length if element.tag == "forward" else -length
                    if element.tag == "forward" and staff in staves:
                        staves[staff] = max(staves[staff], cursor)
                elif length and element.find("chord") is None:
                    voice, staff = element.findtext("voice"), element.findtext("staff")
                    shown = values.get(element.findtext("type"), length)
                    shown *= 2 - Fraction(1, 2 ** len(element.findall("dot")))
                    if (ratio := element.find("time-modification")) is not None:
                        shown *= Fraction(
                            *(int(ratio.findtext(f"{n}-notes")) for n in ("normal", "actual"))
                        )
                    if cursor < voices[voice, staff] or shown != length:
                        uneven.add((index, bar))
                    cursor = voices[voice, staff] = cursor + length
                    staves[staff] = max(staves[staff], cursor)
            if len(set(staves.values())) > 1:
                uneven.add((index, bar))
    return uneven
