"""The key that the user names, or the easiest one nearby."""

import re
from dataclasses import replace

import numpy as np

from core.difficulty.analysis import analyse
from core.editing.transposing import SAME_KEY, Transposition, transposed
from core.model.pitch import LETTER_FIFTHS, PIANO_KEYS
from core.model.score import Score
from core.model.tonality import score_key
from core.support.errors import HardbarsError

EASIEST_KEY = "easiest"
_NAME = re.compile(r"([A-G])[ -]?(#|♯|sharp|b|♭|flat)? ?(major|minor|m)?", re.IGNORECASE)
_MOST_SHARPS = 7
_SIGN_LEVELS = 0.1  # what each sharp or flat of the signature counts, beside the rating
_SEMITONE_LEVELS = 0.02  # and each semitone away from the composer's key


def find_key(score: Score, name: str, tempo: float) -> tuple[Transposition, str]:
    """The transposition to that key in the same mode, and its name, or "" if nothing moves."""
    key = score_key(score)
    if name.lower() == EASIEST_KEY:
        near = [Transposition.by_fifths(fifths - key.fifths) for fifths in range(-2, 3)]
        options = [each for each in (SAME_KEY, *near) if _fits(score, each)]
        by = min(options or [SAME_KEY], key=lambda each: _effort(score, each, tempo))
    else:
        if not (match := _NAME.fullmatch(name.strip())):
            raise HardbarsError(
                f"“{name}” is not a key: give one such as G, Bb or F#, or “easiest”."
            )
        letter, sign, mode = (each.lower() for each in match.groups(""))
        if mode and (mode == "major") != (key.mode == "major"):
            raise HardbarsError(f"The piece is in {key.name}, and stays {key.mode} in any key.")
        sharps = 0 if not sign else 1 if sign in ("#", "♯", "sharp") else -1
        by = Transposition.by_fifths(LETTER_FIFTHS[letter.upper()] + 7 * sharps - key.tonic_fifths)
        if abs(key.fifths + by.fifths) > _MOST_SHARPS:
            raise HardbarsError(f"{name} {key.mode} would need more than seven sharps or flats.")
        if not _fits(score, by):
            by = by._replace(semitones=by.semitones - 12 * int(np.sign(by.semitones)))
        if not _fits(score, by):
            raise HardbarsError(f"In {name} {key.mode} the piece would not fit on the keyboard.")
    return by, replace(key, fifths=key.fifths + by.fifths).name if any(by) else ""


def _fits(score: Score, by: Transposition) -> bool:
    pitches = score.played.pitch_midi + by.semitones
    return not any(by) or {int(pitches.min()), int(pitches.max())} <= set(PIANO_KEYS)


def _effort(score: Score, by: Transposition, tempo: float) -> float:
    moved = transposed(score, by)
    signs = float(np.abs(moved.bars.key_fifths).mean())
    return analyse(moved, tempo).level + _SIGN_LEVELS * signs + _SEMITONE_LEVELS * abs(by.semitones)
