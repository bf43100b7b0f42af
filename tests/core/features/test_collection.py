"""Many files, through real workers, the cache and the writers."""

import csv
import json
import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import hardbars
from core.features.tables import collection, parquet
from core.features.tables.settings import load_settings
from core.support import cache
from core.support.cancellation import Cancelled, cancellable
from core.support.pool import Done
from tests.core.features.music import DUO, melody
from tests.support import CASES

NOTES = "score.core.notes"


def table(paths, **options):
    return hardbars.features(paths, **{"jobs": 1, "families": "core", **options})


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def computed(monkeypatch):
    """The names of the files that were not taken from the cache. No process is started."""
    names = []

    def in_place(function, paths, *_):
        for path in paths:
            names.append(path.name)
            yield Done(path, function(path))

    monkeypatch.setattr(collection, "map_paths", in_place)
    return names


def test_a_bad_file_is_skipped_and_the_rest_keep_their_order(tmp_path):
    bad = write(tmp_path / "bad.musicxml", "<score-partwise")

    with pytest.warns(UserWarning, match="bad.musicxml"):
        frame = table([DUO, bad, CASES / "held-chord.mid", str(DUO)], jobs=2)

    assert list(frame["file"]) == [str(DUO), str(CASES / "held-chord.mid")]
    assert frame[NOTES][0] == 48
    assert list(frame.attrs["skipped"]) == [str(bad)]


def test_columns_have_one_order_whatever_the_files(computed):
    files = [DUO, CASES / "two-hands.krn"]
    both, reversed_, one = (list(table(f, families="default")) for f in (files, files[::-1], DUO))

    assert both == reversed_
    assert [name for name in both if name in set(one)] == one
    assert both[:4] == ["file", "title", "composer", "score.scoring.parts"]


def test_the_cache_is_keyed_by_content(tmp_path, computed):
    first = write(tmp_path / "a" / "same.krn", melody("1c"))
    write(tmp_path / "b" / "same.krn", melody("2c 2d"))
    assert list(table(tmp_path)[NOTES]) == [1, 2]

    before = first.stat()
    write(first, melody("1d"))
    os.utime(first, ns=(before.st_atime_ns, before.st_mtime_ns))
    shutil.copy(tmp_path / "b" / "same.krn", tmp_path / "copy.krn")
    frame = table(tmp_path)

    assert computed == ["same.krn"] * 3
    assert frame["file"].iloc[-1] == str(tmp_path / "copy.krn")


def test_the_cache_is_keyed_by_settings_and_version(computed, monkeypatch, home):
    fresh = table(DUO)
    pd.testing.assert_frame_equal(table(DUO), fresh)
    assert len(computed) == 1

    table(DUO, unfold=True)
    table(DUO, cache=False)
    monkeypatch.setattr(cache, "program_version", lambda: "retrained")
    table(DUO)

    assert len(computed) == 4
    assert len(list((home / "cache" / "features").iterdir())) == 1


@pytest.mark.parametrize("name", ["readers/kern.py", "difficulty.json"])
def test_an_edit_to_a_reader_or_a_model_is_a_new_version(tmp_path, monkeypatch, name):
    monkeypatch.setattr(cache, "package_folder", lambda _: tmp_path)
    write(tmp_path / name, "one")
    before = cache.program_version.__wrapped__()
    write(tmp_path / name, "another")

    assert cache.program_version.__wrapped__() != before


def test_a_damaged_or_unwritable_cache_does_no_harm(computed, home):
    table(DUO)
    (entry,) = (home / "cache" / "features").glob("*/*")
    entry.write_bytes(entry.read_bytes()[:-9])
    assert table(DUO)[NOTES][0] == 48

    shutil.rmtree(home)
    home.touch()
    assert table(DUO)[NOTES][0] == 48


PLUGIN = """
from dataclasses import replace
import hardbars

@hardbars.hook
def octave_up(score):
    return replace(score, notes=replace(score.notes, pitch_midi=score.notes.pitch_midi + 12))

@hardbars.feature
def ends(score):
    return {"last": score.notes.pitch_midi[-1], "word": "fine", "unknown": None}

@hardbars.feature
def doubled(score, row):
    return 2 * row["score.core.notes"] / (len(score.bars) - 1)
"""


def test_a_script_gets_its_hooks_and_features_through_a_settings_file(tmp_path):
    write(tmp_path / "setup" / "mine.py", PLUGIN)
    write(tmp_path / "setup" / "s.toml", 'plugins = ["mine.py"]\nfamilies = ["core"]\nwindow = 2')
    script = f"""
import hardbars
table = hardbars.features({str(DUO)!r}, settings="setup/s.toml", window=0)
print(table.filter(like="custom").iloc[0].to_json())
"""
    command = [sys.executable, write(tmp_path / "script.py", script)]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    assert json.loads(run.stdout) == {
        "custom.doubled": 16,
        "custom.ends.last": 79,
        "custom.ends.unknown": None,
        "custom.ends.word": "fine",
    }


def test_a_failing_custom_feature_is_named_with_its_line(tmp_path):
    plugin = write(tmp_path / "mine.py", PLUGIN)

    with pytest.raises(hardbars.HardbarsError, match=r"doubled failed at line 15 \(ZeroDivision"):
        table(write(tmp_path / "one.krn", melody("1c")), plugins=plugin)


@pytest.mark.parametrize(
    ("text", "cause"), [("x = 1", "no function marked"), ("def (", "SyntaxError")]
)
def test_a_faulty_plugin_stops_the_run(tmp_path, text, cause):
    with pytest.raises(hardbars.HardbarsError, match=cause):
        table(DUO, plugins=write(tmp_path / "mine.py", text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("windw = 4", "no setting “windw”"),
        ('window = "4"', "must be a whole number"),
        ("window = 4\noverlap = 4", "needs a longer window"),
        ("window = 4\nwindow_seconds = 4", "not both"),
        ("window_seconds = nan", "number of seconds"),
        ('families = ["melodie"]', "no family “melodie”"),
        ("max_row_nan = 50", "from 0 to 1"),
        ("window: 4", "as TOML"),
    ],
)
def test_bad_settings_name_their_cause(tmp_path, text, cause):
    with pytest.raises(hardbars.HardbarsError, match=cause):
        load_settings(write(tmp_path / "s.toml", text), {})


def export(paths, target, progress=lambda *_: None, **more):
    settings = load_settings(None, {"families": ["core", "ambitus", "lyrics"]})
    return collection.export_features(paths, target, progress, settings=settings, **more)


def test_the_three_formats_hold_the_same_table(tmp_path, computed):
    title = "=SUM(A1), 'nan' 100% \"é\""
    files = [write(tmp_path / "a.krn", f"!!!OTL: {title}\n" + melody("1c")), DUO]
    for suffix in ("csv", "parquet", "arff"):
        export(files, tmp_path / f"t.{suffix}")
    frame = table(files, families=["core", "ambitus", "lyrics"])

    numbers = list(frame.select_dtypes("number"))
    from_csv, from_parquet = (
        pd.read_csv(tmp_path / "t.csv"),
        pd.read_parquet(tmp_path / "t.parquet"),
    )
    for read in (from_csv, from_parquet):
        assert list(read) == list(frame)
        pd.testing.assert_frame_equal(read[numbers].astype(float), frame[numbers])
    assert (from_csv["title"][0], from_parquet["title"][0]) == (f"'{title}", title)

    head, data = (tmp_path / "t.arff").read_text(encoding="utf-8").split("@data\n")
    names = [line.split("'")[1] for line in head.splitlines() if line.startswith("@attribute")]
    cells = next(csv.reader(data.splitlines(), quotechar="'", escapechar="\\"))
    row = dict(zip(names, cells, strict=True))
    assert names == list(frame)
    assert (row["title"], row[NOTES], row["score.lyrics.syllables"]) == (title, "1", "?")


def test_a_cancelled_export_leaves_the_earlier_table(tmp_path):
    target, seen = write(tmp_path / "t.csv", "earlier"), []

    with pytest.raises(Cancelled), cancellable(lambda: len(seen) > 1):
        export([DUO, CASES / "two-hands.krn"], target, lambda *step: seen.append(step))

    assert (seen, target.read_text()) == ([(0, 2), (1, 2)], "earlier")


def test_the_api_reads_and_rates_a_score_named_by_a_string():
    score = hardbars.read_score(str(CASES / "worked-example.musicxml"))

    assert len(hardbars.analyse(score).bar_levels) == 4


def test_parquet_row_groups_may_have_different_columns(tmp_path, computed, monkeypatch):
    monkeypatch.setattr(parquet, "_ROW_GROUP_CELLS", 1)
    export([DUO, CASES / "two-hands.krn"], tmp_path / "t.parquet")

    frame = pd.read_parquet(tmp_path / "t.parquet").fillna({"part_flute_1.core.notes": -1})
    assert list(frame["part_flute_1.core.notes"]) == [28, -1]
