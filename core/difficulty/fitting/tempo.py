"""Fits the tempo estimate to scores that give a tempo, and measures it by hiding their marks."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from core.difficulty.fitting.corpus import LabelledBars, MeasuredFile, Work
from core.model.score import Floats, TempoOrigin
from core.readers.tempo.tempo_map import ASSUMED_QPM
from core.readers.tempo_estimate import Clues, TempoModel, find_clues

TEMPO_METHODS = ("Always 100", "Notes alone", "Words alone", "Notes, words and title")
_FORMAT = 1
_FOLDS = 10
_SAME_TEMPO = 0.2  # a logarithm: playback tempos wander this far within one section
_MUSIC_COST = 20.0
# The weights of `Clues.opinions` before any example. Few dances are marked, and most not at all,
# so these hold unless the examples disagree.
_WORD_PRIOR, _DANCE_PRIOR = (0, 0.4, 0.3, 0.4), (0, 0.3, 0.7, 0.3, 0.4)
_PRIOR_COST = 2.0


@dataclass(frozen=True, eq=False)
class TempoExample:
    key: str  # the work that the file belongs to
    file: MeasuredFile
    clues: Clues

    @property
    def qpm(self) -> float:
        return float(self.file.score.tempo.qpm[0])


def tempo_examples(works: Sequence[Work], marked: Sequence[LabelledBars]) -> list[TempoExample]:
    """The files that open with a number, and have enough music to judge by."""
    files = [(work.key, file) for work in works for file in work.files]
    examples = []
    for key, file in [*files, *((piece.key, piece.file) for piece in marked)]:
        score, tempo = file.score, file.score.tempo
        if tempo.origin is TempoOrigin.MARKED and not score.is_live:
            drift = np.log(tempo.qpm_at(score.notes.onset_quarter) / tempo.qpm[0])
            if clues := find_clues(score, np.abs(drift) < _SAME_TEMPO, tempo.words, score.title):
                examples.append(TempoExample(key, file, clues))
    return examples


def fit_tempo(examples: Sequence[TempoExample]) -> TempoModel:
    """A ridge regression on the music, and then on how far to trust it beside words and dances."""
    truth = np.log([example.qpm / ASSUMED_QPM for example in examples])
    clues = [example.clues for example in examples]
    music = np.array([each.music for each in clues])
    means, spreads = music.mean(axis=0), np.maximum(music.std(axis=0), 1e-3)
    weights = _ridge((music - means) / spreads, truth - truth.mean(), _MUSIC_COST) / spreads
    constant = truth.mean() - means @ weights
    of_music = constant + music @ weights

    def weigh(rows: list[int], prior: Sequence[float]) -> Floats:
        opinions = np.reshape([clues[n].opinions(of_music[n]) for n in rows], (-1, len(prior)))
        return np.add(prior, _ridge(opinions, truth[rows] - opinions @ prior, _PRIOR_COST))

    dances = [n for n, each in enumerate(clues) if each.dance is not None]
    worded = [n for n, each in enumerate(clues) if each.dance is None and each.word is not None]
    return TempoModel(
        np.append(constant, weights), weigh(worded, _WORD_PRIOR), weigh(dances, _DANCE_PRIOR)
    )


def held_out_tempos(examples: Sequence[TempoExample]) -> Floats:
    """Examples x TEMPO_METHODS, each by a model that saw no file of that work.

    There must be at least two works.
    """
    folds = np.unique([example.key for example in examples], return_inverse=True)[1] % _FOLDS
    models = {
        fold: fit_tempo([each for each, n in zip(examples, folds, strict=True) if n != fold])
        for fold in set(folds)
    }
    rows = []
    for example, fold in zip(examples, folds, strict=True):
        model, clues, stock = models[fold], example.clues, example.clues.stock_qpm
        of_notes = model.qpm(clues.without_words(), ASSUMED_QPM)
        rows.append([ASSUMED_QPM, of_notes, stock, model.qpm(clues, stock)])
    return np.array(rows)


def to_json(model: TempoModel) -> str:
    weights = {name: values.round(6).tolist() for name, values in asdict(model).items()}
    return json.dumps({"format": _FORMAT, "tempo": weights}, indent=1) + "\n"


def is_tempo_file(path: Path) -> bool:
    with path.open("rb") as file:
        return re.match(rb'{\s*"format": \d+,\s*"tempo":', file.read(100)) is not None


def _ridge(features: Floats, truth: Floats, cost: float) -> Floats:
    normal = features.T @ features + cost * np.eye(features.shape[1])
    return np.asarray(np.linalg.solve(normal, features.T @ truth), dtype=np.float64)
