import csv
import json
import random
import shutil

from tests.core.features.music import DUO, melody
from tests.support import hardbars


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
