import pytest

from core.api.easier import simplify
from core.difficulty.analysis import analyse
from core.library.samples import opening_sample
from core.readers.read import read_score
from core.support.errors import HardbarsError
from tests.support import hardbars


def test_it_writes_the_level_that_it_reports(tmp_path):
    level = round(analyse(read_score(opening_sample())).level - 1, 1)
    done = hardbars(
        "simplify", opening_sample(), "--level", level, "--reach", "octave", "-o", tmp_path
    )
    (written,) = tmp_path.glob("*(simplified).musicxml")
    rating = analyse(read_score(written))
    assert f"now {rating.level:.1f}." in done.stdout
    assert "\n  left hand: " in done.stdout
    assert rating.level <= level + 0.05
    assert rating.hand_spans.max() <= 12


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ([], 2, "give --level"),
        (["--reach-only"], 2, "needs --reach"),
        (["--level", "2", "--bars", "900"], 1, "There is no bar"),
    ],
)
def test_a_wrong_option_gets_a_sentence_and_no_file(tmp_path, options, code, message):
    done = hardbars("simplify", opening_sample(), "-o", tmp_path / "out.mxl", *options)
    assert (done.returncode, message in done.stderr) == (code, True)
    assert not (tmp_path / "out.mxl").exists()


def test_the_python_function_writes_a_copy_and_never_the_score_itself(tmp_path):
    score = tmp_path / "polonaise.mxl"
    score.write_bytes(data := opening_sample().read_bytes())
    result = simplify(score, tmp_path / "easy.mxl", level=2, bars="1-4", hold="melody")
    assert result.level < result.original_level
    assert len(read_score(tmp_path / "easy.mxl").played) < len(read_score(score).played)
    with pytest.raises(HardbarsError, match="it is the score itself"):
        simplify(score, score, level=2, force=True)
    with pytest.raises(HardbarsError, match="The reach must be one of"):
        simplify(score, reach="huge")
    assert score.read_bytes() == data


def test_the_python_function_takes_a_name_that_ends_in_a_slash_for_a_folder(tmp_path):
    simplify(opening_sample(), f"{tmp_path}/new/", reach="octave", bars="1-2")
    (written,) = (tmp_path / "new").iterdir()
    assert written.name == f"{opening_sample().stem} (simplified).musicxml"
