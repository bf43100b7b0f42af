import json
from dataclasses import replace

import numpy as np
import pytest

from core.difficulty.fitting import tempo
from core.difficulty.fitting.corpus import read_works
from tests.core.difficulty.music import SCALE, write_corpus
from tests.support import hardbars


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """Twenty pieces whose notes all follow at the same pace, in two note values."""
    folder = tmp_path_factory.mktemp("tempos")
    for n in range(20):
        value = (8, 16)[n % 2]
        bars = [
            [f"={bar + 1}", *(f"{value}{'cdefgab'[k % 7]}" for k in SCALE[:value])]
            for bar in range(16)
        ]
        lines = ["**kern", "*M4/4", f"*MM{1120 // value}", *(x for bar in bars for x in bar), "*-"]
        (folder / f"{n}.krn").write_text("\n".join(lines) + "\n", encoding="utf-8")
    rows = "".join(f"w{n},2,{n}.krn\n" for n in range(20))
    (folder / "manifest.csv").write_text(f"work_id,level,path\n{rows}", encoding="utf-8")
    return tempo.tempo_examples(read_works(folder / "manifest.csv"), [])


def test_hidden_marks_are_estimated_from_the_note_values(examples):
    marked = np.array([example.qpm for example in examples])
    assert set(marked) == {70, 140}
    assert tempo.held_out_tempos(examples)[:, 1] == pytest.approx(marked, rel=0.2)


def test_a_works_own_mark_has_no_bearing_on_its_estimate(examples):
    first, *others = examples
    rushed = replace(first, file=replace(first.file, score=first.file.score.with_tempo(300)))
    before, after = tempo.held_out_tempos(examples), tempo.held_out_tempos([rushed, *others])
    assert after[0] == pytest.approx(before[0])
    assert after[1, 1] != pytest.approx(before[1, 1])


def test_the_command_writes_the_tempo_model_or_says_why_not(tmp_path):
    manifest = write_corpus(tmp_path, 10)
    assert "10 marked tempos" in hardbars("train", manifest, "--only=tempo", cwd=tmp_path).stdout
    written = json.loads((tmp_path / "tempo.json").read_text(encoding="utf-8"))
    assert set(written["tempo"]) == {"music", "word", "dance"}
    assert not (tmp_path / "difficulty.json").exists()
    score = tmp_path / "scores" / "0.krn"
    score.write_text(score.read_text().replace("*MM45\n", ""))
    refusal = hardbars("train", manifest, "--only=tempo", cwd=tmp_path)
    assert refusal.returncode == 1
    assert "fewer than 10 works open with a metronome mark" in refusal.stderr
