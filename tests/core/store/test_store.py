import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from core.model.annotation import Annotation, AnnotationKind, Details
from core.model.player import Player, Reach
from core.store.backup import back_up, restore
from core.store.exchange import read_marks, write_marks
from core.store.records import Record
from core.store.store import Store
from core.support.errors import HardbarsError
from tests.core.store.tunes import comment, placed, saved, tune
from tests.support import ROOT

KILLED_IN_MID_WRITE = """
import os, sys
from pathlib import Path
from core.store.database import Database
with Database(Path(sys.argv[1])).writing() as db:
    db.execute("PRAGMA cache_size = 1")  # so that the change spills into the file
    db.execute("UPDATE entries SET text = hex(randomblob(500000))")
    os._exit(9)
"""


@pytest.fixture
def store():
    return Store()


@pytest.fixture
def piece(tmp_path):
    return saved(tmp_path / "piece.krn", tune(1))


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)


def test_reading_creates_nothing(piece, home):
    assert Store().load(piece) == Record()
    assert Store().player() == Player()
    assert not home.exists()


def test_reading_changes_nothing_and_writing_leaves_the_score_alone(store, piece):
    score = piece.path.read_bytes()
    comment(store, piece, 1, 2, text := "<b>'; DROP TABLE entries; -- 慢\n🎹")
    store.change_details(piece, Details(), details := Details("Mine", "Me", 4.5, 80, (0, 2)))
    database = store.database.path.read_bytes()
    read = Store().load(piece)
    assert (read.details, read.annotations) == (
        details,
        (Annotation(AnnotationKind.COMMENT, 1, 2, text),),
    )
    assert (piece.path.read_bytes(), store.database.path.read_bytes()) == (score, database)


def test_the_profile_is_kept(store):
    store.set_player(Player(Reach(12, None), 3.0))
    assert Store().player() == Player(Reach(12, None), 3.0)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_valid_text(store, tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9 100%?")
    comment(store, saved(folder / "a.krn", tune(1)), 3)
    store.add_folder(folder)
    assert store.folders() == [folder]
    assert placed(store, saved(folder / "a.krn", tune(1)[1:])) == {"Slowly": (2, 2)}


def test_two_windows_lose_none_of_each_others_work(piece):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda bar: comment(Store(), piece, bar, text=str(bar)), range(12)))
    Store().change_details(piece, Details(), Details(title="One"))
    Store().change_details(piece, Details(), Details(level=2))
    assert placed(Store(), piece) == {str(bar): (bar, bar) for bar in range(12)}
    assert Store().load(piece).details == Details(title="One", level=2)


def test_a_kill_in_mid_write_leaves_the_last_saved_state(store, piece):
    comment(store, piece, 3)
    path, before = store.database.path, store.database.path.read_bytes()
    subprocess.run([sys.executable, "-c", KILLED_IN_MID_WRITE, path], cwd=ROOT, check=False)
    assert path.read_bytes() != before
    assert placed(Store(), piece) == {"Slowly": (3, 3)}


def overwrite_a_page(path):
    with path.open("r+b") as file:
        file.seek(-4096, os.SEEK_END)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 3"), "newer Hardbars"),
        (lambda path: execute(path, "PRAGMA application_id = 7"), "damaged"),
        (lambda path: path.write_text("not a database"), "damaged"),
        (lambda path: os.truncate(path, 10_000), "damaged"),
        (overwrite_a_page, "damaged"),
    ],
)
def test_a_newer_or_damaged_store_is_never_overwritten(store, piece, spoil, cause):
    comment(store, piece, 3)
    spoil(store.database.path)
    before = store.database.path.read_bytes()
    with pytest.raises(HardbarsError, match=cause):
        Store().load(piece)
    with pytest.raises(HardbarsError, match=cause):
        comment(Store(), piece, 4)
    assert store.database.path.read_bytes() == before


def test_restoring_keeps_what_it_replaces(store, piece, tmp_path):
    comment(store, piece, 3, text="Old")
    back_up(store.database, backup := tmp_path / "backup.sqlite")
    comment(store, piece, 4, text="New")
    kept = restore(store.database, backup)
    assert list(placed(store, piece)) == ["Old"]
    assert restore(store.database, kept) != kept
    assert list(placed(store, piece)) == ["Old", "New"]


def test_restoring_moves_a_damaged_store_aside(store, piece, tmp_path):
    comment(store, piece, 3)
    back_up(store.database, backup := tmp_path / "backup.sqlite")
    store.database.path.write_text("ruined")
    assert restore(store.database, backup).read_text() == "ruined"
    assert placed(store, piece) == {"Slowly": (3, 3)}


@pytest.mark.parametrize("content", [None, b"", b"text", "the store"])
def test_what_is_no_backup_is_not_restored(store, piece, tmp_path, content):
    comment(store, piece, 3)
    backup = store.database.path if content == "the store" else tmp_path / "backup.sqlite"
    if isinstance(content, bytes):
        backup.write_bytes(content)
    with pytest.raises(HardbarsError, match="backup"):
        restore(store.database, backup)
    assert placed(store, piece) == {"Slowly": (3, 3)}


@pytest.fixture
def exported(store, piece, tmp_path):
    comment(store, piece, 0, text="Cut")
    comment(store, piece, 5, 6, text="Légèrement")
    write_marks(target := tmp_path / "marks.json", piece, "Minuet", store.load(piece))
    return target


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_marks_are_placed_in_the_pupils_edition(exported, tmp_path, encoding):
    exported.write_text(exported.read_text(encoding="utf-8"), encoding=encoding)
    read = read_marks(exported, saved(tmp_path / "pupil.krn", tune(1)[1:]))
    assert [(mark.text, mark.bars) for mark in read.marks] == [
        ("Cut", None),
        ("Légèrement", (4, 5)),
    ]


def test_another_pieces_marks_are_only_offered_on_the_same_bars(exported, tmp_path):
    read = read_marks(exported, saved(tmp_path / "other.krn", tune(2, bars=6)))
    assert (read.is_for_this_piece, read.title) == (False, "Minuet")
    assert [mark.bars for mark in read.marks] == [(0, 0), (5, 5)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer Hardbars"),
        ({"format": "other"}, "not a file of marks"),
        ({"fingerprint": "AAAA"}, "damaged"),
        ({"marks": [{"kind": "hard", "bars": [3, 99], "written_at": "", "text": ""}]}, "damaged"),
        ({"marks": [{"kind": "hard", "bars": None, "written_at": "", "text": 1}]}, "damaged"),
        ({"marks": [3]}, "damaged"),
        (
            {"edits": [{"kind": "finger", "value": 6, "note": [0, 0, 60, 1, 0]}]},
            "damaged",
        ),
    ],
)
def test_a_faulty_file_of_marks_is_refused(exported, piece, change, cause):
    exported.write_text(json.dumps(json.loads(exported.read_bytes()) | change))
    with pytest.raises(HardbarsError, match=cause):
        read_marks(exported, piece)
