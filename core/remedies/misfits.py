"""Where no fingering fits the player's hand, and what to do there."""

from collections import defaultdict

import numpy as np

from core.model import words
from core.model.player import Reach
from core.model.reach import FINGERS
from core.model.score import Bools, Hand, NoteFlag, Score
from core.remedies.wide_chords import beyond_reach
from core.technique.figures.naming import hand_name
from core.technique.fingering.hand import reaches
from core.technique.fingering.suggest import Fingering, Origin

_MOST_BARS = 12  # named in one sentence


def misfit_sentences(
    score: Score, fingering: Fingering, reach: Reach, is_chosen: Bools
) -> tuple[str, ...]:
    """A sentence for each trouble of each hand, with its bars, for the chosen rows of `played`."""
    notes = score.played
    wide = {
        (chord.hand, chord.onset_quarter): chord
        for chord in beyond_reach(score, Reach(*reaches(reach)))
    }
    bars: dict[tuple[Hand, str], set[int]] = defaultdict(set)
    for row in np.flatnonzero(is_chosen & (fingering.is_unplayable | fingering.is_let_go)).tolist():
        hand, onset = Hand(notes.hand[row]), float(notes.onset_quarter[row])
        if not fingering.is_unplayable[row]:
            trouble = "a note cannot be held to its end, so pedal it, or change fingers on the key"
        elif chord := wide.get((hand, onset)):
            trouble = f"nothing fits {words.interval(chord.span)}, so {chord.suggestion}"
        else:
            trouble = _other_trouble(score, fingering, row)
        bars[hand, trouble].add(int(notes.bar[row]))
    return tuple(
        f"{_named(score, sorted(where))}, {hand_name(hand)}: {trouble}."
        for (hand, trouble), where in bars.items()
    )


def _other_trouble(score: Score, fingering: Fingering, row: int) -> str:
    notes = score.played
    own = np.flatnonzero(notes.hand == notes.hand[row])
    is_struck = notes.onset_quarter[own] == notes.onset_quarter[row]
    chord = own[is_struck & ~notes.has(NoteFlag.GRACE)[own]]
    if len(chord) > FINGERS:
        return "a chord has more keys than fingers, so take two with the thumb, or leave one out"
    first = int(is_struck.argmax())
    around = own[max(first - 1, 0) : first + int(is_struck.sum()) + 1]
    if (fingering.origin[around] != Origin.SUGGESTED).any():
        return "the fingers that are given do not fit this hand, but they are kept"
    return "the fingers do not spread far enough for a chord, so roll it or leave out an inner note"


def _named(score: Score, bars: list[int]) -> str:
    labels = score.bars.label[bars].tolist()
    more = f" and {len(labels) - _MOST_BARS} more" if len(labels) > _MOST_BARS else ""
    return f"{'Bars' if len(labels) > 1 else 'Bar'} {', '.join(labels[:_MOST_BARS])}{more}"
