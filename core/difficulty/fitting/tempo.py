"""Fits the tempo estimate to scores that give a tempo, and measures it by hiding their marks."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from core.model.score import Floats, Score, TempoOrigin
from core.readers.tempo.tempo_map import ASSUMED_QPM
from core.readers.tempo_estimate import Clues, TempoModel, find_clues
from core.support.errors import HardbarsError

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
    score: Score
    clues: Clues

    @property
    def qpm(self) -> float:
        return float(self.score.tempo.qpm[0])


def tempo_examples(scores: Iterable[tuple[str, Score]]) -> list[TempoExample]:
    """Of scores with their works' keys, those that open with a number and have enough music."""
    examples = []
    for key, score in scores:
        tempo = score.tempo
        if tempo.origin is TempoOrigin.MARKED and not score.is_live:
            drift = np.log(tempo.qpm_at(score.notes.onset_quarter) / tempo.qpm[0])
            if clues := find_clues(score, np.abs(drift) < _SAME_TEMPO, tempo.words, score.title):
                examples.append(TempoExample(key, score, clues))
    return examples


def fit_tempo(examples: Sequence[TempoExample]) -> TempoModel:
    """A ridge regression on the music, and then on how far to trust it beside words and dances."""
    if not examples:
        raise HardbarsError("Cannot learn tempos: no score opens with a metronome mark.")
    truth = np.log([example.qpm / ASSUMED_QPM for example in examples])
    clues = [example.clues for example in examples]
    music = np.array([each.music for each in clues])
    scaler = StandardScaler().fit(music)
    ridge = Ridge(_MUSIC_COST).fit(scaler.transform(music), truth)
    weights = ridge.coef_ / scaler.scale_
    constant = ridge.intercept_ - scaler.mean_ @ weights
    of_music = constant + music @ weights

    def weigh(rows: list[int], prior: Sequence[float]) -> Floats:
        opinions = np.reshape([clues[n].opinions(of_music[n]) for n in rows], (-1, len(prior)))
        normal = opinions.T @ opinions + _PRIOR_COST * np.eye(len(prior))
        misses = truth[rows] - opinions @ prior
        return np.asarray(prior + np.linalg.solve(normal, opinions.T @ misses))

    dances = [n for n, each in enumerate(clues) if each.dance is not None]
    worded = [n for n, each in enumerate(clues) if each.dance is None and each.word is not None]
    return TempoModel(
        np.append(constant, weights), weigh(worded, _WORD_PRIOR), weigh(dances, _DANCE_PRIOR)
    )


def held_out_tempos(examples: Sequence[TempoExample]) -> Floats:
    """Examples x 2: the estimate from the notes alone, and with the words and the title too.

    Each is by a model that saw no file of that work. There must be at least two works.
    """
    folds = np.unique([example.key for example in examples], return_inverse=True)[1] % _FOLDS
    models = {
        fold: fit_tempo([each for each, n in zip(examples, folds, strict=True) if n != fold])
        for fold in set(folds)
    }
    return np.array(
        [
            [models[fold].qpm(each.clues.without_words()), models[fold].qpm(each.clues)]
            for each, fold in zip(examples, folds, strict=True)
        ]
    )


def to_json(model: TempoModel) -> str:
    weights = {name: values.round(6).tolist() for name, values in asdict(model).items()}
    return json.dumps({"format": _FORMAT, "tempo": weights}, indent=1) + "\n"


def is_tempo_file(path: Path) -> bool:
    with path.open("rb") as file:
        return re.match(rb'{\s*"format": \d+,\s*"tempo":', file.read(100)) is not None
