import multiprocessing
import os
import shutil
from itertools import product
from pathlib import Path

import pytest

from core.difficulty.analysis import analyse
from core.library import scan as scanning
from core.library.scan import apply_settings, scan
from core.library.snapshot import Query, load_snapshot
from core.model.annotation import Details
from core.model.player import Player, Reach
from core.piece import open_piece
from core.readers.read import read_score
from core.readers.source import load_source
from core.remedies.verdict import find_verdict
from core.remedies.verdict_kind import VerdictKind
from core.store.store import Store
from tests.core.store.tunes import comment, piece_at, placed, tune, write
from tests.support import CASES


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "samples", tuple)
    folder = tmp_path.resolve() / "scores"
    write(folder / "a.krn", tune(1), title="Minuet")
    write(folder / "deep" / "er" / "untitled.krn", tune(2))
    Store().add_folder(folder)
    return folder


def scanned(**options):
    list(scan(Store(), **options))
    return load_snapshot(Store())


def titles(snapshot):
    return sorted(entry.title for entry in snapshot.entries)


def without_workers(monkeypatch):
    def map_paths(task, paths, cancelled=None):
        assert list(paths) == []
        yield from ()

    monkeypatch.setattr(scanning, "map_paths", map_paths)


def test_new_changed_removed_and_bad_files_are_noticed(folder):
    (folder / "bad.krn").write_text("")
    snapshot = scanned()
    assert titles(snapshot) == ["Minuet", "untitled"]
    assert [file.failure for file in snapshot.failures] == ["Cannot read bad.krn: it is empty."]
    entry = snapshot.entries[snapshot.rows[str(folder / "a.krn")]]
    assert entry.summary.level == pytest.approx(analyse(read_score(folder / "a.krn")).level)
    assert list(scan(Store())) == []

    before = (folder / "a.krn").stat()
    write(folder / "a.krn", tune(1), title="Menuet")
    os.utime(
        folder / "a.krn", ns=(before.st_atime_ns, before.st_mtime_ns + (os.name == "nt") * 100)
    )
    write(folder / "bad.krn", tune(3))
    shutil.rmtree(folder / "deep")
    snapshot = scanned()
    assert (titles(snapshot), snapshot.failures) == (["Menuet", "bad"], [])


def test_a_moved_file_is_not_read_again_and_a_missing_folder_is_named(folder, monkeypatch):
    scanned()
    without_workers(monkeypatch)
    (folder / "deep" / "er" / "untitled.krn").rename(folder / "renamed.krn")
    assert titles(scanned()) == ["Minuet", "renamed"]
    away = folder.rename(folder.with_name("away"))
    snapshot = scanned()
    assert (titles(snapshot), [file.path for file in snapshot.failures]) == ([], [str(folder)])
    away.rename(folder)
    assert titles(scanned()) == ["Minuet", "renamed"]


def test_a_killed_worker_stops_nothing(folder):
    killed = []

    def kill_one():
        for worker in [] if killed else multiprocessing.active_children()[:1]:
            worker.kill()
            killed.append(worker)
        return False

    assert titles(scanned(cancelled=kill_one)) == ["Minuet", "untitled"]
    assert killed


@pytest.mark.parametrize("spoil", [os.remove, lambda path: path.write_text("junk" * 99)])
def test_tags_follow_an_edit_and_outlive_the_cache(folder, home, spoil):
    store, piece = Store(), piece_at(folder / "a.krn")
    store.change_tags([piece], add=["Anna"])
    comment(store, piece, 5)
    list(scan(store, cancelled=lambda: True))
    write(folder / "a.krn", tune(1)[1:], title="Minuet")
    (cache,) = (home / "cache").rglob("*.sqlite")
    spoil(cache)
    tags = {entry.title: entry.tags for entry in scanned().entries}
    assert tags == {"Minuet": ("Anna",), "untitled": ()}
    assert placed(store, piece_at(folder / "a.krn")) == {"Slowly": (4, 4)}


def test_her_own_tempo_applies_to_the_level(folder):
    store, path = Store(), folder / "a.krn"
    store.change_details(piece_at(path), Details(), Details(qpm=200))
    assert scanned().awaits_analysis
    list(apply_settings(store))
    snapshot = load_snapshot(store)
    summary = snapshot.entries[snapshot.rows[str(path)]].summary
    assert not snapshot.awaits_analysis
    assert summary.seconds == pytest.approx(16 * 4 * 60 / 200)
    assert summary.level == pytest.approx(analyse(read_score(path), tempo=2).level)


def test_subfolders_are_listed_and_searched(folder):
    def found(text):
        return [snapshot.entries[row].folder for row in snapshot.matching(Query(text))]

    write(folder / "Études 10" / "b.krn", tune(3))
    write(folder / "Études 2" / "c.krn", tune(4))
    (folder / "empty").mkdir()
    snapshot = scanned()
    tree = [("scores", 0), ("deep", 1), ("er", 2), ("Études 2", 1), ("Études 10", 1)]
    assert [(each.name, each.depth) for each in snapshot.tree] == tree
    assert (found("etudes 10"), found("deep"), found("scores")) == (
        ["Études 10"],
        ["deep / er"],
        [],
    )

    write(folder.parent / "other" / "scores" / "d.krn", tune(5))
    Store().add_folder(folder.parent / "other" / "scores")
    snapshot = scanned()
    assert found("deep") == ["scores / deep / er"]
    assert str(folder) in [each.name for each in snapshot.tree]


def test_the_verdict_is_that_of_the_opened_piece(folder):
    for name in ("edits/mary-alberti.musicxml", "two-note-tremolo.musicxml", "held-chord.mid"):
        shutil.copy(CASES / name, folder)
    store, kinds = Store(), set()
    scanned()
    store.change_details(piece_at(folder / "a.krn"), Details(), Details(qpm=300))
    store.change_details(piece_at(folder / "held-chord.mid"), Details(), Details(level=3))
    store.set_player(Player(level=2))
    waiting = load_snapshot(store)
    assert waiting.entries[waiting.rows[str(folder / "a.krn")]].verdict is VerdictKind.UNKNOWN
    list(apply_settings(store))
    pieces = [open_piece(load_source(Path(path)), saved=store.load) for path in waiting.rows]
    for level, reach in product(
        [None, *(n / 10 for n in range(10, 45, 3))], [Reach(), Reach(5, 5)]
    ):
        store.set_player(player := Player(reach, level))
        opened = [find_verdict(p.analysis, player, p.record.details.level).kind for p in pieces]
        assert [entry.verdict for entry in load_snapshot(store).entries] == opened
        kinds.update(opened)
    assert kinds == set(VerdictKind)
