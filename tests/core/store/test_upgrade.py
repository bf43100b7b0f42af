"""What version 1 stored opens whole."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from core.model.annotation import AnnotationKind, Details
from core.model.player import Player, Reach
from core.store import database, schema
from core.store.backup import back_up, restore
from core.store.exchange import read_marks
from core.store.records import Progress, Resume, State
from core.store.store import Store
from tests.core.store.tunes import piece_at
from tests.support import CASES, ROOT

RELEASED = CASES / "format-1"
LIBRARY = RELEASED / "library.sqlite"
MARKS = [
    (AnnotationKind.NOT_HARD, (0, 0), ""),
    (AnnotationKind.COMMENT, (2, 2), "Keep the wrist loose, and count “1 + 2”."),
    (AnnotationKind.HARD, (4, 5), ""),
]
KILLED_IN_MID_UPGRADE = """
import os
from core.store import schema
from core.store.database import Database

def upgrade_and_die(connection, version, upgrade=schema.upgrade):
    connection.execute("PRAGMA cache_size = 1")  # so that the change spills into the file
    upgrade(connection, version)
    connection.execute("UPDATE entries SET text = hex(randomblob(500000))")
    os._exit(9)

schema.upgrade = upgrade_and_die
with Database().writing():
    pass
"""


@pytest.fixture
def piece():
    return piece_at(RELEASED / "piece.musicxml")


@pytest.fixture
def library(home):
    (home / "data").mkdir(parents=True)
    return Path(shutil.copy(LIBRARY, home / "data"))


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())


def assert_whole(piece):
    store, record = Store(), Store().load(piece)
    assert [(mark.kind, mark.bars, mark.text) for mark in record.marks] == MARKS
    assert record.details == Details("My Own Title", "My Own Composer", 2.0, 66.0)
    assert record.tags == ("Recital", "Tuesday")
    assert record.practice == (Progress(4, 5, State.WORKING, 0.7),)
    assert record.resume == Resume(4, (4, 5), 0.7)
    assert (store.player(), store.folders()) == (Player(Reach(12, 14), 3.0), [Path("/scores")])


def test_reading_leaves_it_as_it_is(library, piece):
    assert_whole(piece)
    assert [path.read_bytes() for path in library.parent.iterdir()] == [LIBRARY.read_bytes()]


def test_the_first_write_upgrades_it_and_keeps_a_copy(library, piece):
    for _ in range(2):
        Store().change_tags([piece], add=["Tuesday"])
    assert_whole(piece)
    (copy,) = library.parent.glob("before-upgrade-*.sqlite")
    assert (dump(library)[0], dump(copy)) == (schema.VERSION, dump(LIBRARY))


def test_a_kill_in_mid_upgrade_loses_nothing(library, piece):
    subprocess.run([sys.executable, "-c", KILLED_IN_MID_UPGRADE], cwd=ROOT, check=False)
    assert library.read_bytes() != LIBRARY.read_bytes()
    assert_whole(piece)
    Store().change_tags([piece], add=["Tuesday"])
    assert_whole(piece)


def test_its_backup_is_restored_and_not_changed(tmp_path, piece):
    backup = Path(shutil.copy(LIBRARY, tmp_path))
    restore(Store().database, backup)
    assert_whole(piece)
    assert backup.read_bytes() == LIBRARY.read_bytes()


def test_its_file_of_marks_is_imported(piece):
    read = read_marks(RELEASED / "marks.json", piece)
    assert {(mark.kind, mark.bars, mark.text) for mark in read.marks} == set(MARKS)


def test_sqlite_is_given_a_plain_path_and_keywords(library, piece, tmp_path, monkeypatch):
    """A Windows share has no URI that SQLite takes, and Python 3.15 takes only keywords."""

    def connect(name, *, real=sqlite3.connect, **options):
        assert not options.get("uri")
        return real(name, **options)

    monkeypatch.setattr(database.sqlite3, "connect", connect)
    back_up(Store().database, tmp_path / "100% a?b#c.sqlite")
    restore(Store().database, tmp_path / "100% a?b#c.sqlite")
    assert_whole(piece)


@pytest.mark.parametrize("part", [0, 1])
def test_its_choice_of_a_part_is_kept(library, piece, part):
    with closing(sqlite3.connect(library)) as db, db:
        db.execute("UPDATE pieces SET part = ?, parts = 2", (part,))
    assert Store().load(replace(piece, parts=2)).details.parts == (part,)
