import numpy as np
import pytest

from core.difficulty.shipped import from_json
from tests.core.difficulty.music import write_corpus, write_marked
from tests.support import hardbars


def test_training_is_reproducible_and_finds_the_marked_pieces(tmp_path):
    manifest = write_corpus(tmp_path / "graded")
    write_marked(tmp_path / "marked")
    first = hardbars("train", manifest, cwd=tmp_path)
    hardbars("train", manifest, "-o", tmp_path / "again.json")
    assert "15 works and 2 marked pieces" in first.stdout
    text = (tmp_path / "difficulty.json").read_text(encoding="utf-8")
    assert text == (tmp_path / "again.json").read_text(encoding="utf-8")
    assert np.all(from_json(text).hardbars.weights > 0)


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (3, [], "at least 10"),
        (10, ["--marked", "nowhere"], "pieces.csv"),
        (10, ["-o", "manifest.csv"], "must end in .json"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, count, options, message):
    manifest = write_corpus(tmp_path, count)
    before = {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()}
    result = hardbars("train", manifest, *options, cwd=tmp_path)
    assert result.returncode == 1
    assert message in result.stderr
    assert {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()} == before
