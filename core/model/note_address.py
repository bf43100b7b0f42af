"""A name for a note that outlasts edits to the file, for whatever is stored about single notes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from core.model.score import Ints, Notes, Score

TICKS = 96  # to a quarter note, in everything that is stored


class NoteAddress(NamedTuple):
    bar: int  # position
    tick: int  # from the bar's start
    pitch_midi: int
    voice: int
    grace_order: int


def ticks_into_bar(score: Score, notes: Notes) -> Ints:
    into_bar = notes.onset_quarter - score.bars.start_quarter[notes.bar]
    return np.asarray(np.round(into_bar * TICKS).astype(np.int64))


def addresses_of(score: Score, notes: Notes) -> list[NoteAddress]:
    """`notes` are some of the score's."""
    ticks = ticks_into_bar(score, notes)
    columns = (notes.bar, ticks, notes.pitch_midi, notes.voice, notes.grace_order)
    return list(map(NoteAddress, *(column.tolist() for column in columns)))


def find_notes(score: Score, notes: Notes, wanted: Iterable[NoteAddress]) -> list[int | None]:
    """For each address, its row in `notes`, or None where there is no such note.

    Editors renumber voices as they save, so the voice only decides between notes otherwise alike.
    """
    wanted = list(wanted)
    rows = np.flatnonzero(np.isin(notes.bar, [address.bar for address in wanted]))
    exact = dict(zip(addresses_of(score, notes.take(rows)), rows.tolist(), strict=True))
    in_any_voice = {address._replace(voice=0): row for address, row in exact.items()}
    return [exact.get(each, in_any_voice.get(each._replace(voice=0))) for each in wanted]
