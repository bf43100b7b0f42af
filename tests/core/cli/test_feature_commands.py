import csv
import json
import random
import re
import shutil

import pytest

from tests.core.features.music import DUO, melody
from tests.support import ROOT, hardbars


def test_a_bad_file_is_listed_and_sets_the_status(tmp_path):
    shutil.copy(DUO, tmp_path)
    shutil.copy(DUO, tmp_path / "draft.krn")
    (tmp_path / "empty.mid").touch()
    options = "--window 4 --overlap 1 --families core,lyrics --exclude draft* --fill *lyrics*=0"

    run = hardbars("features", ".", "-o", "t.csv", "--jobs", 1, *options.split(), cwd=tmp_path)

    assert run.returncode == 1
    assert run.stderr.startswith("Skipped empty.mid. Cannot read empty.mid: it is empty")
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert [(row["file"], row["first_bar"], row["score.lyrics.syllables"]) for row in rows] == [
        ("duo.krn", "1", "0"),
        ("duo.krn", "4", "0"),
    ]


def test_a_score_is_never_taken_for_the_output(tmp_path):
    score = shutil.copy(DUO, tmp_path)

    run = hardbars("features", DUO, "-o", score)

    assert (run.returncode, "must end in .csv" in run.stderr) == (1, True)
    assert (tmp_path / DUO.name).read_bytes() == DUO.read_bytes()


def test_a_run_that_describes_nothing_keeps_the_earlier_table(tmp_path):
    (tmp_path / "t.csv").write_text("earlier")

    run = hardbars("features", "missing.krn", "-o", "t.csv", cwd=tmp_path)

    assert (run.returncode, (tmp_path / "t.csv").read_text()) == (1, "earlier")


def test_classify_tells_a_telling_set_from_a_blind_one(tmp_path):
    draw = random.Random(0)
    labels, other = ["path,label,group"], ["path,constant"]
    for n, label in enumerate(["steps", "leaps"] * 6 + ["rare"]):
        pitches = draw.choices("cde" if label == "steps" else ["C", "g", "eee"], k=12)
        (tmp_path / f"{n}.krn").write_text(melody(" ".join(f"12{pitch}" for pitch in pitches)))
        labels.append(f"{n}.krn,{label},{n}")
        other.append(f"{n}.krn,1")
    (tmp_path / "labels.csv").write_text("\n".join(labels))
    (tmp_path / "other.csv").write_text("\n".join(other))
    options = "--json --folds 2 --jobs 1 --set ambitus --set other.csv --set harmony"

    run = hardbars("classify", "labels.csv", *options.split(), cwd=tmp_path)

    result = json.loads(run.stdout)
    assert (run.returncode, result["balanced_accuracy"]) == (0, 1)
    assert [(each["sets"], each["balanced_accuracy"]) for each in result["combinations"]] == [
        (["ambitus"], 1),
        (["other.csv"], 0.5),
        (["ambitus", "other.csv"], 1),
    ]
    assert (result["dropped_classes"], result["empty_sets"]) == ({"rare": 1}, ["harmony"])


@pytest.fixture
def labelled(tmp_path):
    """Six tunes of steps and six of leaps, of which one is labelled as steps."""
    draw, rows = random.Random(0), ["path,label"]
    (tmp_path / "scores").mkdir()
    for n, label in enumerate(["steps", "=leaps", "Steps", "=LEAPS"] * 3):
        pitches = draw.choices(["C", "g", "eee"] if n % 2 else "cde", k=12)
        (tmp_path / f"scores/{n}.krn").write_text(melody(" ".join(f"12{p}" for p in pitches)))
        rows.append(f"scores/{n}.krn,{'steps' if n == 11 else label}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    (tmp_path / "mine.py").write_text(manual_plugin())
    return tmp_path


def manual_plugin():
    manual = (ROOT / "docs" / "features.md").read_text(encoding="utf-8")
    return next(code for code in re.findall(r"(?s)```python\n(.*?)```", manual) if "@hard" in code)


def test_classify_takes_a_saved_table_and_writes_its_predictions(labelled):
    hardbars("features", "scores", "-o", "out/", "--families", "ambitus", "--jobs", 1, cwd=labelled)
    options = "--folds 3 --jobs 1 --set out/features.csv -o guesses.csv"

    run = hardbars("classify", "labels.csv", *options.split(), cwd=labelled)

    assert [line.split() for line in run.stdout.splitlines()[-3:]] == [
        ["True", "class", "=leaps", "steps", "Recall"],
        ["=leaps", "5", "0", "1.000"],
        ["steps", "1", "6", "0.857"],
    ]
    rows = (labelled / "guesses.csv").read_text().splitlines()
    assert (len(rows), rows[-1]) == (13, "scores/11.krn,steps,'=leaps,")


@pytest.mark.parametrize("name", ["labels.csv", "diary.csv"])
def test_predictions_replace_no_file_of_the_users(labelled, name):
    (labelled / "diary.csv").write_text("mine")
    before = (labelled / name).read_text()
    force = ["--force"] * (name == "labels.csv")

    run = hardbars("classify", "labels.csv", "-o", name, *force, cwd=labelled)

    assert (run.returncode, run.stderr.startswith(f"Cannot write {name}")) == (1, True)
    assert (labelled / name).read_text() == before


def test_a_plugins_features_are_a_set_of_their_own(labelled):
    options = "--json --folds 2 --jobs 1 --set ambitus --plugin mine.py"

    result = json.loads(hardbars("classify", "labels.csv", *options.split(), cwd=labelled).stdout)

    assert [each["columns"] for each in result["combinations"] if each["sets"] == ["custom"]] == [2]
    assert sum(result["recall"].values()) / 2 == pytest.approx(result["balanced_accuracy"])
    assert sum(result["confusion"]["steps"].values()) == 7


def test_the_manuals_plugin_needs_no_particular_family(labelled):
    (labelled / "one.krn").write_text(melody("4c 4c# 4d 4e"))
    options = "-o t.csv --jobs 1 --families melody --plugin mine.py"

    hardbars("features", "one.krn", *options.split(), cwd=labelled)

    (row,) = csv.DictReader((labelled / "t.csv").read_text().splitlines())
    assert (row["custom.shares.black"], "score.core.notes" in row) == ("0.25", False)


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("features scores -o t.csv --families tunes", 2, "no family “tunes”"),
        ("features scores -o t.csv --window 2 --overlap 2", 2, "needs a longer window"),
        ("features scores -o t.csv --max-row-nan 1,5", 2, "from 0 to 1, not 1.5"),
        ("features scores -o t.csv --settings labels.csv", 1, "as TOML"),
        ("classify labels.csv --folds 1", 2, "--folds must be"),
        ("classify labels.csv --set custom", 2, "needs a --plugin"),
    ],
)
def test_a_wrong_option_has_its_own_status(labelled, command, status, cause):
    run = hardbars(*command.split(), cwd=labelled)
    assert (run.returncode, cause in run.stderr) == (status, True)
