from dataclasses import replace

import numpy as np
import pytest

from core.difficulty.demands import DEMANDS
from core.difficulty.fitting import evaluation, training
from core.difficulty.fitting.corpus import read_marked, read_works
from core.difficulty.model import work_level
from core.difficulty.shipped import Models, from_json, to_json
from tests.core.difficulty.music import write_corpus, write_marked
from tests.support import DATA, needs_data


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    return read_works(write_corpus(folder)), read_marked(write_marked(folder / "marked"))


def test_the_fits_slopes_are_those_of_its_errors(corpus):
    works, marked = corpus
    joined = replace(works[0], files=works[1].files + works[2].files)
    scales = np.ones(len(DEMANDS))
    guess = np.append(np.linspace(0.1, 0.6, len(DEMANDS)), [1.6, 0.8, 0.2, 0.1])
    levels, marks = training._Levels([joined, *works], scales), training._Marks(marked[0], scales)
    for errors in (levels.errors, lambda guess: marks.errors(guess[: len(DEMANDS)])):
        values, slopes = errors(guess)
        nudged = np.array([errors(guess + step)[0] for step in 1e-6 * np.eye(len(guess))]).T
        assert slopes == pytest.approx((nudged - values[:, None]) / 1e-6, abs=1e-3)


def test_models_come_back_from_json(corpus):
    works, marked = corpus
    models = Models(training.fit_hardbars(works, marked), training.fit_paper(works))
    back, file = from_json(to_json(models)), works[0].files[0]
    assert back.hardbars.efforts(file.amounts) == pytest.approx(
        models.hardbars.efforts(file.amounts), abs=1e-5
    )
    assert back.paper.whole(works[4].dm_bar).mean() == pytest.approx(works[4].level, abs=0.2)


def test_a_held_out_work_is_in_neither_training_set(corpus, monkeypatch):
    seen = []

    def fit(works, marked):
        seen.append({each.key for each in [*works, *marked]})
        return training.fit_hardbars(works, marked)

    monkeypatch.setattr(evaluation, "fit_hardbars", fit)
    everything = {each.key for data in corpus for each in data}
    evaluation.marked_aucs(*corpus)
    evaluation.composers_held_out(*corpus)
    even, odd = ({f"w{n}" for n in range(start, 15, 2)} for start in (0, 1))
    missing = [everything - keys for keys in seen]
    assert sorted(missing[:2], key=min) == [{"extra"}, {"w0"}]
    assert missing[2:] == [even, odd]


def test_a_work_is_a_little_harder_than_its_hardest_file():
    assert work_level([5.0]) == pytest.approx(5)
    assert 5 < work_level([2, 5]) < work_level([5, 5, 5]) < 5.5
    assert work_level([9, 9]) == 9


@needs_data
def test_fur_elise_held_out_lights_up_at_its_demisemiquavers():
    works, marked = read_works(DATA / "henle/manifest.csv"), read_marked(DATA / "marked")
    key = "x-386"
    (elise,) = (piece for piece in marked if piece.key == key)
    methods = evaluation.Methods(*([x for x in data if x.key != key] for data in (works, marked)))
    levels = methods.bar_scores(elise.file)[-1]
    assert np.convolve(levels, np.ones(4), "valid").argmax() == 32
    assert levels[32:36].min() > levels[:9].max() + 1
