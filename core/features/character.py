"""A few features of a piece or a passage, ready to plot, and put in words."""

from dataclasses import dataclass

import numpy as np

from core.features.context import statistics as stats
from core.features.context.view import View, Work
from core.features.families.rhythm import is_tuplet
from core.model import note_names, words
from core.model.pitch import class_name, note_name, spelling_in_key
from core.model.score import Floats, Hand, Score
from core.model.tonality import Mode, outside_key
from core.support.text import capitalised

_CLEAR_KEY = 0.7  # correlation with the key's profile
_MOVES = {
    "Same": "repeated notes",
    "Step": "steps",
    "3rd": "thirds",
    "4–5th": "fourths and fifths",
    "6–7th": "sixths and sevenths",
    "8ve+": "octaves or more",
}
_MOVE_EDGES = [1, 2, 3, 5, 7]  # steps on the staff
_VALUES = {"1/32": 0.125, "1/16": 0.25, "1/8": 0.5, "1/4": 1, "1/2": 2, "1": 4}  # in quarter notes
_THICKEST = 6


@dataclass(frozen=True)
class Column:
    label: str
    name: str  # in full
    share: float
    stands_out: bool = True


@dataclass(frozen=True)
class Chart:
    summary: str
    columns: tuple[Column, ...] = ()


@dataclass(frozen=True, eq=False)
class Range:
    hand: Hand
    lowest: int
    highest: int
    summary: str
    use: Floats  # of each MIDI pitch, against the most used


@dataclass(frozen=True)
class Character:
    caption: str
    key: Chart
    ranges: tuple[Range, ...]
    moves: Chart
    values: Chart
    texture: Chart


def character(score: Score, first: int, last: int) -> Character | None:
    """Of what the pianist plays in those bars, inclusive. None where they hold only rests."""
    excerpt = Work(score, ()).bars(first, last)
    view = View(excerpt, excerpt.score.played, ())
    if not len(view.notes):
        return None
    place = "The whole piece" if excerpt.is_whole else words.bar_range(score.bars, first, last)
    hands = (hand for hand in (Hand.RIGHT, Hand.LEFT) if (view.notes.hand == hand).any())
    return Character(
        f"{_capital(place)}, {words.plural(len(view.notes), 'note')}",
        _key(view),
        tuple(_range(view, hand) for hand in hands),
        _moves(view),
        _values(view),
        _texture(view),
    )


def _key(view: View) -> Chart:
    key, notes = view.excerpt.estimated_key, view.notes
    degree = (notes.pitch_midi - key.tonic) % 12
    shares = stats.shares(degree, 12, notes.duration_quarter)
    columns = []
    for step, share in enumerate(shares):
        pitch = 60 + (key.tonic + step) % 12
        spellings = notes.spelling_fifths[degree == step]
        usual = spelling_in_key(pitch, key.fifths)
        if len(spellings):
            usual = int(np.bincount(spellings - spellings.min()).argmax() + spellings.min())
        name = class_name(usual)
        is_leading_note = key.mode is Mode.MINOR and step == 11
        in_scale = is_leading_note or not outside_key(np.array(pitch), key.fifths)
        columns.append(Column(name, name, float(share), in_scale))
    return Chart(key.name if key.certainty >= _CLEAR_KEY else f"Perhaps {key.name}", tuple(columns))


def _range(view: View, hand: Hand) -> Range:
    notes = view.notes.take(view.notes.hand == hand)
    rows = notes.pitch_midi.argmin(), notes.pitch_midi.argmax()
    pitches = [int(notes.pitch_midi[row]) for row in rows]
    names = (
        note_name(pitch, int(notes.spelling_fifths[row]))
        for pitch, row in zip(pitches, rows, strict=True)
    )
    use = stats.shares(notes.pitch_midi, 128)
    summary = f"{hand.name.capitalize()} hand {' to '.join(dict.fromkeys(names))}"
    return Range(hand, pitches[0], pitches[1], summary, use / use.max())


def _moves(view: View) -> Chart:
    steps = np.abs(view.moves.steps)
    if not len(steps):
        return Chart("No melodic movement")
    shares = stats.shares(np.digitize(steps, _MOVE_EDGES), len(_MOVES))
    return Chart(f"{shares[1]:.0%} steps, {shares[2:].sum():.0%} leaps", _columns(_MOVES, shares))


def _values(view: View) -> Chart:
    if view.score.is_live:
        return Chart("Unknown in a recording")
    # A dot lengthens the written value, and a tuplet shortens it.
    doublings = np.log2(view.notes.duration_quarter * 8)
    written = np.where(is_tuplet(view), np.ceil(doublings), np.floor(doublings + 1e-3))
    shares = stats.shares(np.maximum(written, 0).astype(np.int64), len(_VALUES))
    names = {label: note_names.notes(quarters) for label, quarters in _VALUES.items()}
    names["1/32"] += " or shorter"
    names["1"] += " or longer"
    columns = _columns(names, shares)
    commonest = columns[shares.argmax()]
    return Chart(f"{'Mostly' if commonest.share > 0.5 else 'Often'} {commonest.name}", columns)


def _texture(view: View) -> Chart:
    slices = view.slices
    shares = stats.shares(np.maximum(slices.pitch_count - 1, 0), _THICKEST, slices.heard_quarters)
    names = {str(n): words.plural(n, "note") for n in range(1, _THICKEST)}
    names[f"{_THICKEST}+"] = f"{_THICKEST} notes or more"
    mean = stats.mean(slices.pitch_count, slices.heard_quarters)
    summary = "A single line" if shares[0] > 0.95 else f"{mean:.1f} notes at once"
    return Chart(summary, _columns(names, shares))


def _columns(names: dict[str, str], shares: Floats) -> tuple[Column, ...]:
    return tuple(
        Column(label, name, float(share))
        for (label, name), share in zip(names.items(), shares, strict=True)
    )


def _capital(text: str) -> str:
    return capitalised(text)
