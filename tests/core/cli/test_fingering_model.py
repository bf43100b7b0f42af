from core.technique.fingering.network import from_json
from core.technique.fingering.suggest import FingeringFitter
from tests.core.difficulty.music import write_corpus
from tests.core.technique.fingering.lines import line, write_fingered
from tests.support import hardbars


def test_training_learns_the_editors_fingers_and_is_reproducible(tmp_path):
    manifest = write_corpus(tmp_path / "graded")
    write_fingered(tmp_path / "fingered")
    both = hardbars("train", manifest, cwd=tmp_path)
    assert "4 fingered scores" in both.stdout
    assert (tmp_path / "difficulty.json").exists()
    hardbars("train", manifest, "--only", "fingering", "-o", tmp_path / "again.json")
    text = (tmp_path / "fingering.json").read_text(encoding="utf-8")
    assert text == (tmp_path / "again.json").read_text(encoding="utf-8")
    score = line("c d e c " * 2, value=4, per_bar=4)
    assert FingeringFitter(score, weights=from_json(text)).fit().finger.tolist() == [2, 3, 4, 2] * 2


def test_the_fingering_is_evaluated_alone(tmp_path):
    result = hardbars("evaluate", write_fingered(tmp_path / "fingered"), "--only", "fingering")
    assert result.returncode == 0, result.stderr
    assert "| Pieces and duet parts, works held out | 1,920 | 100.0% |" in result.stdout
    assert "| Held out: book 1 | 960 | 100.0% |" in result.stdout
    assert "| Scales (book 0) | 480 |" in result.stdout
    assert "| fifth | 0 | 0 | 0 | 0 | 0 |" in result.stdout
    assert "Paper 1" not in result.stdout


def test_the_fingering_alone_needs_its_data(tmp_path):
    result = hardbars("train", write_corpus(tmp_path / "graded"), "--only=fingering", cwd=tmp_path)
    assert result.returncode == 1
    assert "needs --fingered" in result.stderr
