import re
import shutil

import pytest

import hardbars
from core.library.samples import opening_sample
from tests.support import CASES, ROOT
from tests.support import hardbars as command

MANUAL = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
ODE = CASES / "edits" / "ode-v1.musicxml"


@pytest.fixture(scope="module")
def analysis():
    return hardbars.analyse(hardbars.read_score(opening_sample()))


def test_the_manual_names_all_of_it():
    assert [name for name in hardbars.__all__ if not re.search(rf"`{name}\b", MANUAL)] == []


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    shutil.copy(opening_sample(), tmp_path / "polonaise.mxl")
    monkeypatch.chdir(tmp_path)
    exec(re.findall(r"(?s)```python\n(.*?)```", MANUAL)[0], {})
    exercise = next(tmp_path.glob("exercise *.mxl"))
    assert hardbars.read_score(exercise).title.startswith("Bar")
    lengths = [len(hardbars.read_score(name).notes) for name in ("easier.mxl", "fingered.mxl")]
    assert lengths[0] < lengths[1] == len(hardbars.read_score("polonaise.musicxml").notes)


def test_fingering_is_the_commands(tmp_path):
    command("finger", ODE, "--all", "--bars", "2-3", "--reach", "sixth", "-o", tmp_path / "a.xml")
    copy = hardbars.finger(ODE, tmp_path / "b.xml", every_note=True, bars="2-3", reach="sixth")
    assert (tmp_path / "a.xml").read_bytes() == (tmp_path / "b.xml").read_bytes()
    assert set(copy.score.played.bar[copy.is_added]) == {1, 2}


def test_the_verdict_follows_the_player(analysis):
    headlines = [hardbars.verdict(analysis, grade=grade).headline for grade in (1, 10)]
    assert headlines == ["Not yet", "Comfortable"]


def test_advice_on_bars_goes_by_their_printed_numbers(analysis):
    assert re.search(r"bars 9\D+10", hardbars.advise(analysis, "9-10")[-1].text, re.I)


def test_a_conversion_replaces_no_file_of_the_users_unless_forced(tmp_path):
    (tmp_path / "mine.xml").write_text("mine")
    with pytest.raises(hardbars.HardbarsError, match="did not write"):
        hardbars.convert(ODE, tmp_path / "mine.xml")
    assert hardbars.read_score(hardbars.convert(ODE, tmp_path / "mine.xml", force=True)).title
    assert hardbars.convert(ODE, f"{tmp_path}/new/") == tmp_path / "new" / ODE.name


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"level": 12}, "level must be from"),
        ({"level": 3, "grade": 3}, "either a level"),
        ({"reach": "wide"}, "reach must be one of"),
    ],
)
def test_a_wrong_option_is_named(analysis, options, cause):
    with pytest.raises(hardbars.HardbarsError, match=cause):
        hardbars.verdict(analysis, **options)


@pytest.mark.parametrize("tempo", [0, -1, 80, float("nan")])
def test_a_tempo_that_is_no_share_is_refused(tempo):
    with pytest.raises(hardbars.HardbarsError, match="tempo"):
        hardbars.finger(ODE, tempo=tempo)
