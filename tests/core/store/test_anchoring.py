import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.model.annotation import Details
from core.readers.read import read_score
from core.readers.source import load_source
from core.store import alignment
from core.store.alignment import align
from core.store.fingerprint import Edition
from core.store.records import PieceKey, Progress, Record, Resume, State
from core.store.store import Store
from tests.core.store.tunes import comment, piece_at, placed, saved, tune, write
from tests.support import CASES

NEW_BAR = ("BB", "ff", "gg", "aa", "bb")


@pytest.fixture
def store():
    return Store()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "piece.krn"


def test_marks_follow_a_file_that_is_moved_and_renamed(store, path, tmp_path):
    comment(store, saved(path, tune(1)), 3, 5)
    moved = path.rename(tmp_path / "Étude.krn")
    assert placed(Store(), piece_at(moved)) == {"Slowly": (3, 5)}


def test_marks_follow_their_bars_through_edits(store, path):
    bars = tune(1)
    piece = saved(path, bars)
    for text, where in {"gone": (2,), "range": (1, 3), "fixed": (8,), "late": (14,)}.items():
        comment(store, piece, *where, text=text)
    bars[8] = (*bars[8][:4], "gg")
    edited = [*bars[:2], *bars[3:12], NEW_BAR, NEW_BAR, *bars[12:]]
    expected = {"range": (1, 2), "fixed": (7, 7), "late": (15, 15), "gone": None}
    assert placed(store, saved(path, edited)) == expected


def test_an_unplaced_mark_is_off_the_page_and_returns_with_its_bar(store, path):
    bars = tune(1)
    comment(store, saved(path, bars), 6)
    shorter = saved(path, bars[:6] + bars[7:])
    comment(store, shorter, 10, text="Later")
    assert [each.text for each in store.load(shorter).annotations] == ["Later"]
    assert placed(store, saved(path, bars)) == {"Slowly": (6, 6), "Later": (11, 11)}


def test_a_mark_stays_in_its_own_repeat_of_the_music(store, path):
    bars = tune(1, 8) * 3
    comment(store, saved(path, bars), 12)
    bars[6] = bars[18] = NEW_BAR
    assert placed(store, saved(path, [NEW_BAR, *bars])) == {"Slowly": (13, 13)}


def test_marks_survive_a_move_and_an_edit_at_once(store, path, tmp_path):
    comment(store, saved(path, tune(1)), 3)
    path.unlink()
    assert placed(store, saved(tmp_path / "b.krn", [NEW_BAR, *tune(1)])) == {"Slowly": (4, 4)}


def test_many_small_edits_may_add_up_to_a_large_one(store, path):
    bars, other = tune(1), tune(2)
    comment(store, saved(path, bars), 15)
    for start in range(0, 14, 2):
        bars[start : start + 2] = other[start : start + 2]
        store.follow([saved(path, bars)])
    assert placed(store, piece_at(path)) == {"Slowly": (15, 15)}


def test_other_music_under_the_same_name_gets_nothing(store, path, tmp_path):
    comment(store, saved(path, tune(1)), 3)
    other = saved(path, tune(2))
    assert store.load(other).marks == ()
    comment(store, other, 0, text="Other")
    assert placed(store, saved(tmp_path / "back.krn", tune(1))) == {"Slowly": (3, 3)}


def test_the_next_exercise_on_the_same_pattern_is_another_piece(store, path):
    comment(store, saved(path, tune(1)), 3)
    assert store.load(saved(path, [(*bar[:4], "gg") for bar in tune(1)])).marks == ()


def test_a_near_copy_beside_its_original_is_another_piece(store, path, tmp_path):
    comment(store, saved(path, tune(1)), 3)
    assert store.load(saved(tmp_path / "b.krn", [*tune(1)[:-1], NEW_BAR])) == Record()


def test_a_copy_takes_the_marks_along_and_parts_from_them_once_edited(store, path, tmp_path):
    original = saved(path, tune(1))
    comment(store, original, 3)
    store.follow([piece_at(copy := shutil.copy(path, tmp_path / "copy.krn"))])
    edited = saved(copy, tune(1)[1:])
    comment(store, edited, 0, text="Copy")
    comment(store, original, 9, text="Original")
    assert placed(store, edited) == {"Copy": (0, 0), "Slowly": (2, 2)}
    assert placed(store, original) == {"Slowly": (3, 3), "Original": (9, 9)}


def test_practice_details_and_tags_are_anchored_like_marks(store, path):
    piece = saved(path, tune(1))
    store.set_practice(piece, Progress(4, 6, State.WORKING, 0.6))
    store.set_resume(piece, Resume(2, (4, 6), 0.7))
    store.change_details(piece, Details(), Details(level=3.5))
    store.change_tags([piece], add=["Anna"])
    edited = saved(path, tune(1)[:2] + tune(1)[3:])
    working = Progress(3, 5, State.WORKING, 0.6)
    resume = Resume(2, (3, 5), 0.7)
    assert store.load(edited) == Record(Details(level=3.5), ("Anna",), (), (working,), resume)
    store.set_practice(edited, done := replace(working, state=State.DONE))
    assert store.load(edited).practice == (done,)
    assert store.load(piece).practice == (replace(done, first=4, last=6),)


def test_the_choice_of_part_lapses_when_the_parts_change(store, path):
    piece = replace(saved(path, tune(1)), parts=3)
    store.change_details(piece, Details(), Details(title="Song", parts=(2,)))
    assert store.load(piece).details.parts == (2,)
    assert store.load(replace(piece, parts=2)).details == Details(title="Song")


def test_a_piece_is_the_same_whatever_its_part_and_tempo():
    path = CASES / "two-parts.musicxml"
    assert PieceKey.of(load_source(path), read_score(path, 1).with_tempo(40)) == piece_at(path)


def test_fingerprints_stay_as_stores_hold_them():
    found = Edition.of(read_score(CASES / "worked-example.musicxml")).fingerprint
    assert found.digest == "a1e0f21655b62c8d741857fecebda27c"
    assert found.bars[2].nonzero()[0].tolist() == [46, 62]


@given(st.sets(st.integers(0, 39), max_size=6), st.integers(0, 30), st.booleans())
def test_each_bar_that_is_left_is_found(tmp_path_factory, deleted, inserted_at, in_blocks):
    path = tmp_path_factory.mktemp("edit") / "piece.krn"
    bars = list(dict.fromkeys(tune(5, 60)))[:40]
    edited = [bar for place, bar in enumerate(bars) if place not in deleted]
    edited.insert(inserted_at, NEW_BAR)
    old, new = (Edition.of(read_score(write(path, each))) for each in (bars, edited))
    with pytest.MonkeyPatch.context() as patch:
        if in_blocks:  # as scores of thousands of bars are aligned
            patch.setattr(alignment, "_MOST_PAIRS", 500)
            patch.setattr(alignment, "_CUT_BARS", 8)
        moved_to = align.__wrapped__(old.fingerprint, new).moved_to
    kept = [place for place in range(40) if place not in deleted]
    assert [edited[moved_to[place]] for place in kept] == [bars[place] for place in kept]
