"""Estimates a tempo that the file does not give, from the rhythm, the tempo word and the genre.

Three opinions are weighed: what note values and metre suggest, what the word says, and how fast
the dance named in the title goes. All parts count alike, so the choice of parts and hands makes no
difference. Tempos are handled as logarithms of their ratio to `ASSUMED_QPM`.
"""

import json
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

import resources
from core.model.metre import Metre
from core.model.score import Bools, Floats, NoteFlag, Score, TempoOrigin
from core.readers.tempo.tempo_map import ASSUMED_QPM
from core.readers.tempo.tempo_words import Cue, Meaning, interpret, interpret_heading

SHIPPED = Path(resources.__file__).with_name("tempo.json")
# Moments at which notes are struck. Trust in the notes grows from the first count to the second.
_FEWEST_MOMENTS, _ENOUGH_MOMENTS = 24, 64
# Scores without any mark are other music than the marked ones that the weights were fitted to.
_TRUST_IN_NOTES = 0.7
_SLOWEST_QPM, _FASTEST_QPM = 30, 320
_NOTE_VALUES = np.arange(-3, 2)  # doublings of a quarter note: from 32nd notes to half notes
_GENRES = (
    re.compile(r"\b(fug(a|e|ue|hett[ae])|inventi(o|on)|sinfonia|pr(e|é|ä|ae)lud\w+)\b", re.I),
    re.compile(r"\b([eé]t[uü]de|study|toccata)\b", re.I),
)


@dataclass(frozen=True, eq=False)
class Clues:
    """What a stretch of music at one tempo says about that tempo."""

    moments: int
    music: Floats  # its note values, metre, length and genre
    word: Floats | None  # the word's pace, and its pace as read with the metre
    dance: float | None  # the dance's usual tempo

    def without_words(self) -> "Clues":
        music = np.append(self.music[: -len(_GENRES)], np.zeros(len(_GENRES)))
        return Clues(self.moments, music, None, None)

    @property
    def stock_qpm(self) -> float:
        """The tempo that the word or the dance gives without a look at the notes."""
        return float(ASSUMED_QPM * np.exp((self.dance or 0) if self.word is None else self.word[1]))

    def opinions(self, of_music: float) -> Floats:
        """What `TempoModel.dance` weighs if there is a dance, or else `TempoModel.word`."""
        pace, in_metre = (0.0, 0.0) if self.word is None else self.word
        if self.dance is None:
            return np.array([1, of_music, pace, in_metre])
        # Slow and quick words count apart: a slow mazurka is still danced.
        return np.array([1, of_music, self.dance, min(pace, 0), max(pace, 0)])


@dataclass(frozen=True, eq=False)
class TempoModel:
    """Linear weights. The first of each is a constant."""

    music: Floats
    word: Floats
    dance: Floats

    def qpm(self, clues: Clues, stock_qpm: float) -> float:
        """The less music there is, the nearer the estimate stays to `stock_qpm`."""
        estimate = float(self.music[0] + self.music[1:] @ clues.music)
        if clues.dance is not None:
            estimate = float(self.dance @ clues.opinions(estimate))
        elif clues.word is not None:
            estimate = float(self.word @ clues.opinions(estimate))
        else:
            estimate *= _TRUST_IN_NOTES
        qpm = np.clip(ASSUMED_QPM * np.exp(estimate), _SLOWEST_QPM, _FASTEST_QPM)
        trust = np.interp(clues.moments, (_FEWEST_MOMENTS, _ENOUGH_MOMENTS), (0, 1))
        return float(stock_qpm * (qpm / stock_qpm) ** trust)


@cache
def shipped_tempo_model() -> TempoModel:
    weights = json.loads(SHIPPED.read_bytes())["tempo"]
    return TempoModel(**{name: np.array(values) for name, values in weights.items()})


def with_estimated_tempo(score: Score) -> Score:
    """Replace the stock tempos of a score that opens without a number. Later numbers stay."""
    tempo = score.tempo
    # A MIDI file that was played in keeps its seconds, at MIDI's own default tempo.
    is_assumed = tempo.origin is TempoOrigin.ASSUMED and tempo.qpm[0] == ASSUMED_QPM
    if score.is_live or not (is_assumed or tempo.origin is TempoOrigin.WORD):
        return score
    stock_of_note = tempo.qpm_at(score.notes.onset_quarter)
    factors: dict[float, float] = {}  # by stock tempo, so that "Tempo I" returns to the first
    factor, estimates = 1.0, []
    for onset, stock in zip(tempo.onset_quarter.tolist(), tempo.qpm.tolist(), strict=True):
        cause = tempo.cause_at(onset)
        if cause.origin is TempoOrigin.MARKED:
            factor = 1.0
        elif stock in factors:
            factor = factors[stock]
        elif onset == 0 or _pace(cause.words):  # "Più mosso" keeps the factor of what it follows
            title = score.title if onset == 0 else ""
            clues = find_clues(score, stock_of_note == stock, cause.words, title)
            factor = shipped_tempo_model().qpm(clues, stock) / stock if clues else 1.0
        if cause.origin is not TempoOrigin.MARKED:
            factors[stock] = factor
        estimates.append(stock if factor == 1 else float(round(stock * factor)))
    return replace(score, tempo=replace(tempo, qpm=np.array(estimates)))


def find_clues(score: Score, rows: Bools, words: str, title: str) -> Clues | None:
    """From those rows of `score.notes`. None if they are too few to judge by."""
    notes = score.notes.take(rows & ~score.notes.has(NoteFlag.GRACE))
    onsets, first = np.unique(notes.onset_quarter, return_index=True)
    if len(onsets) <= _FEWEST_MOMENTS:
        return None
    bars = np.unique(notes.bar)
    metre = score.bars.metres[notes.bar[first[len(first) // 2]]]
    lengths = np.log2(np.clip(notes.duration_quarter, 1 / 16, 8))
    music = [
        *_rhythm(np.clip(np.diff(onsets), 1 / 16, 4)),
        lengths.mean(),
        lengths.std(),
        np.log2(np.clip(len(bars), 12, 300)),  # long movements are quick ones
        np.log2(np.clip(len(onsets) / len(bars), 1, 32)),
        np.log2(np.clip(metre.bar_quarter, 1, 8)),
        metre.is_compound,
        metre.beats == 3,
        metre.beat_type <= 2,
        metre.beat_type >= 8,
        *(bool(genre.search(title)) for genre in _GENRES),
    ]
    pace, dance = _pace(words), _dance(words) or _dance(title)
    if pace and dance and dance.words == "scherzo":
        # A scherzo has no steps to keep to, so its word decides.
        pace, dance = replace(pace, is_scherzo=True), None
    word = np.array([np.log(pace.value / ASSUMED_QPM), _log(pace, metre)]) if pace else None
    usual = _log(dance, metre) if dance else None
    return Clues(len(onsets), np.array(music, dtype=np.float64), word, usual)


def _rhythm(gaps_quarter: Floats) -> list[float]:
    """Means throughout, and no medians, so that a few notes more or fewer change little."""
    values = np.log2(gaps_quarter)
    rising, count = np.sort(values), len(values)
    return [
        values.mean(),
        values.std(),
        rising[: count // 10].mean(),
        rising[: count // 3].mean(),
        rising[-count // 4 :].mean(),
        np.log2(gaps_quarter.mean()),
        (np.abs(np.diff(values)) < 0.1).mean(),  # even movement
        (np.abs(values - np.rint(values)) > 0.2).mean(),  # triplets and dots
        *np.maximum(1 - np.abs(values - _NOTE_VALUES[:, None]), 0).mean(axis=1),
    ]


def _pace(words: str) -> Meaning | None:
    meaning = interpret(words)
    return meaning if meaning and meaning.cue in (Cue.PACE, Cue.MOOD) else None


def _dance(text: str) -> Meaning | None:
    """The dance that a text names, even beside a word of pace, which would otherwise win."""
    meaning = interpret_heading(text)
    if meaning is None or meaning.cue is Cue.DANCE:
        return meaning
    rest = re.sub(meaning.words.replace(" ", r"\W*"), " ", text, flags=re.I)
    return _dance(rest) if rest != text else None


def _log(meaning: Meaning, metre: Metre) -> float:
    return float(np.log(max(meaning.qpm(metre), 1) / ASSUMED_QPM))
