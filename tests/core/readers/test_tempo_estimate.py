from dataclasses import replace

import numpy as np
import pytest

from core.model.overrides import Overrides
from core.model.score import TempoOrigin
from core.readers.read import read_score, read_source
from core.readers.source import load_source
from core.readers.tempo_estimate import with_estimated_tempo

TUNE = "c d e f g a b cc dd cc b a g f e d".split()  # noqa: SIM905


@pytest.fixture
def write(tmp_path):
    """A kern file of two parts in one note value. `marks` holds lines to put before some bars."""

    def write(value=8, bars=32, beats=4, title="", word="", marks=None):
        lines = [f"!!!OTL: {title}"] * bool(title) + [f"!!!OMD: {word}"] * bool(word)
        lines += [
            "**kern\t**kern",
            "*part2\t*part1",
            "*Icello\t*Ipiano",
            f"*M{beats}/4\t*M{beats}/4",
        ]
        for bar in range(bars):
            lines += [f"={bar + 1}\t={bar + 1}", *filter(None, [(marks or {}).get(bar)])]
            for n in range(beats * value // 4):
                bass = "." if n % (value // 4) else "4C"
                lines.append(f"{bass}\t{value}{TUNE[(n + bar) % 16]}")
        path = tmp_path / "piece.krn"
        path.write_text("\n".join([*lines, "*-\t*-", ""]), encoding="utf-8")
        return path

    return write


def qpm(path):
    return read_score(path).tempo.qpm[0]


def test_short_note_values_mean_a_slower_beat(write):
    assert qpm(write(32)) < qpm(write(16)) < 100 < qpm(write(8))
    assert read_score(write()).tempo.origin is TempoOrigin.ASSUMED


@pytest.mark.parametrize("title", ["", "Mazurka", "Sarabande"])
def test_quicker_words_give_quicker_tempos(write, title):
    words = ("Largo", "Andante", "Moderato", "Allegro", "Presto")
    assert np.diff([qpm(write(beats=3, title=title, word=word)) for word in words]).min() > 0


def test_lento_in_a_mazurka_is_still_a_dance(write):
    assert qpm(write(beats=3, word="Lento")) < 85
    assert 100 < qpm(write(beats=3, title="Mazurka No. 2", word="Lento")) < 135
    assert 100 < qpm(write(beats=3, title="Mazurka. Lento")) < 135
    assert qpm(write(beats=3, title="Sarabande", word="Lento")) < 75


def test_too_little_music_keeps_the_stock_tempo_and_more_leaves_it_gradually(write):
    assert (qpm(write(32, bars=1, beats=2)), qpm(write(bars=2, word="Allegro"))) == (100, 132)
    growing = [qpm(write(16, bars=bars, beats=1)) for bars in range(5, 20)]
    assert np.abs(np.diff(growing)).max() <= 8 < abs(growing[-1] - 100)


def test_numbers_are_never_changed(write):
    marked = read_score(write(16, word="Lento", marks={0: "*MM144\t*MM144"}))
    assert marked.tempo.qpm.tolist() == [144]
    later = read_score(write(32, marks={16: "*MM90\t*MM90"})).tempo.qpm
    assert later[0] < 80
    assert later[1] == 90


def test_later_words_keep_their_sense(write):
    said = {12: "Più mosso", 20: "Presto", 28: "Tempo I"}
    marks = {bar: f"!\t!LO:TX:a:t={text}" for bar, text in said.items()}
    first, quicker, presto, again = read_score(write(word="Adagio", marks=marks)).tempo.qpm
    assert quicker == pytest.approx(1.2 * first, abs=2)
    assert presto > 1.5 * first
    assert again == first


def test_the_choice_of_parts_makes_no_difference(write):
    source = load_source(write(16))
    scores = [read_source(source, Overrides(parts=parts)) for parts in ((0,), (1,), (0, 1))]
    assert len({len(score.played) for score in scores}) == 3
    assert len({score.tempo.qpm[0] for score in scores}) == 1


def test_a_few_notes_fewer_change_little(write):
    score = read_score(write(16))
    notes = score.notes.take(np.random.default_rng(0).random(len(score.notes)) > 0.05)
    thinned = replace(score, notes=notes, tempo=replace(score.tempo, qpm=np.array([100.0])))
    assert with_estimated_tempo(thinned).tempo.qpm == pytest.approx(score.tempo.qpm, rel=0.06)
