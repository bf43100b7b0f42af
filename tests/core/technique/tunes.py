"""Small scores written as text, with real spellings."""

import re
from dataclasses import replace

import numpy as np

from core.model.pitch import spelled
from tests.core.difficulty.music import piece


def tune(right, left="", **options):
    """Such as "C4 E4 G4+C5 - . | F#4": bars of equal strokes; "-" holds on and "." is a rest."""
    spellings, hands, holds = {}, [], {}

    def key(name):
        letter, signs, octave = re.fullmatch(r"([A-G])([#b]*)(\d)", name).groups()
        pitch, fifths = spelled(letter, signs.count("#") - signs.count("b"), int(octave))
        spellings[pitch] = fifths
        return pitch

    for hand, text in enumerate((right, left)):
        bars = [bar.split() for bar in text.split("|")] if text else []
        hands.append(
            [[None if s in "-." else [*map(key, s.split("+"))] for s in bar] for bar in bars]
        )
        tokens = "".join(s if s in "-." else "n" for bar in bars for s in bar)
        holds[hand] = [len(held) for held in re.findall("n-*", tokens)]
    score = piece(*hands, **options)
    notes, lengths = score.notes, score.notes.duration_quarter.copy()
    for hand, counts in holds.items():
        own = notes.hand == hand
        lengths[own] *= np.array(counts)[
            np.unique(notes.onset_quarter[own], return_inverse=True)[1]
        ]
    fifths = np.array([spellings[pitch] for pitch in notes.pitch_midi.tolist()], dtype=np.int64)
    notes = replace(
        notes, spelling_fifths=fifths, duration_quarter=lengths, written_id=np.arange(len(notes))
    )
    return replace(score, notes=notes)


def times(bar, count):
    return " | ".join([bar] * count)
