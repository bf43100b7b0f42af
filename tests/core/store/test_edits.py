"""Files that are saved again, moved over one another, or replaced."""

import shutil

import pytest

from core.model.annotation import Details
from core.model.note_address import NoteAddress
from core.store.exchange import read_marks, write_marks
from core.store.merging import merged_text
from core.store.records import NoteMark, NoteMarkKind, Resume
from core.store.store import Store
from tests.core.store.tunes import comment, piece_at, placed, saved, tune
from tests.support import CASES

EDITS = ["lh-simplified", "lh-octave-down", "transposed", "one-note-fixed", "bar-inserted"]


@pytest.fixture
def store():
    return Store()


@pytest.fixture
def save(tmp_path):
    def save(case, name="piece"):
        path = tmp_path / f"{name}.musicxml"
        return piece_at(shutil.copy(CASES / "edits" / f"{case}.musicxml", path))

    return save


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("backwards", [False, True])
def test_comments_stay_on_their_bars_and_can_be_imported(store, save, tmp_path, edit, backwards):
    old, new = [f"ode-{edit}", "ode-v1"] if backwards else ["ode-v1", f"ode-{edit}"]
    shift = (edit == "bar-inserted") * (-1 if backwards else 1)
    comment(store, first := save(old), 2, text="Early")
    comment(store, first, 5, 6, text="Late")
    write_marks(tmp_path / "marks.json", first, "Ode", store.load(first))
    expected = {"Early": (2 + shift, 2 + shift), "Late": (5 + shift, 6 + shift)}
    edited = save(new)
    assert placed(store, edited) == expected
    read = read_marks(tmp_path / "marks.json", edited)
    assert (read.is_for_this_piece, {m.text: m.bars for m in read.marks}) == (True, expected)


def test_a_bar_is_found_again_after_a_cut_and_a_transposition_at_once(store, tmp_path):
    bars = tune(3)
    comment(store, saved(tmp_path / "a.krn", bars), 9)
    higher = [tuple(f"{note}#" for note in bar) for bar in bars[:3] + bars[5:]]
    assert placed(store, saved(tmp_path / "a.krn", higher)) == {"Slowly": (7, 7)}


@pytest.mark.parametrize("has_own_comment", [False, True])
def test_an_edit_opened_elsewhere_and_moved_over_its_original_has_all_the_marks(
    store, save, has_own_comment
):
    comment(store, original := save("ode-v1"), 2)
    store.change_details(original, Details(), Details(title="Ode", qpm=70))
    store.set_resume(fixed := save("ode-one-note-fixed", "elsewhere"), Resume(3))
    if has_own_comment:
        comment(store, fixed, 5, text="Its own")
    moved = piece_at(fixed.path.replace(original.path))
    expected = {"Slowly": (2, 2)} | ({"Its own": (5, 5)} if has_own_comment else {})
    assert placed(store, moved) == expected
    store.follow([moved])
    assert (placed(store, moved), store.load(moved).details.qpm) == (expected, 70)
    store.change_marks(moved, store.load(moved).marks, [])
    assert placed(store, save("ode-v1")) == {}


def test_an_edit_that_was_only_looked_at_takes_over_when_its_original_goes(store, save):
    comment(store, original := save("ode-v1"), 2)
    store.set_resume(fixed := save("ode-one-note-fixed", "elsewhere"), Resume(3))
    assert placed(store, fixed) == {}
    original.path.unlink()
    assert placed(store, fixed) == {"Slowly": (2, 2)}


@pytest.mark.parametrize(("old", "new"), [("mary", "lune"), ("lune", "mary")])
def test_a_shared_accompaniment_is_not_the_same_piece(store, save, old, new):
    comment(store, first := save(f"{old}-alberti"), 1)
    store.change_details(first, Details(), Details(title="Mine", qpm=70))
    record = store.load(second := save(f"{new}-alberti"))
    assert (record.details, record.marks) == (Details(), ())
    (offered,) = record.displaced
    store.change_marks(second, [], [copy := offered.copied_to(second)])
    store.change_marks(second, [copy], [])
    store.forget_displaced(second)
    assert store.load(second).displaced == ()
    assert placed(store, save(f"{old}-alberti", "found again")) == {"Slowly": (1, 1)}


def test_a_copy_that_parts_from_its_original_takes_every_table_along(store, save):
    comment(store, save("ode-v1"), 2)
    store.follow([save("ode-v1", "copy")])
    with store.database.writing() as db:
        db.execute("CREATE TABLE later (piece INTEGER, value TEXT)")
        db.execute("INSERT INTO later SELECT id, 'kept' FROM pieces")
    store.follow([save("ode-transposed", "copy")])
    with store.database.reading() as db:
        assert db.execute("SELECT * FROM later").fetchall() == [(1, "kept"), (2, "kept")]


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "both"),
    [
        ("Slowly", "", "Slowly, and softly", ", and softly"),
        ("", "Slowly", ", and softly", "Slowly, and softly"),
        ("", "Slowly", "Softly", "Slowly Softly"),
        ("Slow and loud", "Fast and loud", "Slow and soft", "Fast and soft"),
        ("Slow", "Slow down", "Slow down here", "Slow down here"),
    ],
)
def test_two_rewordings_lose_no_added_word(base, mine, theirs, both):
    assert merged_text(base, mine, theirs) == both


def test_marks_stay_with_their_tune_when_a_file_becomes_a_book(store, tmp_path):
    tunes = ["CDEF|GABc|cBAG|FEDC|", "C2E2|G2c2|e2c2|G4|"]
    (path := tmp_path / "book.abc").write_text(f"X:1\nL:1/4\nM:4/4\nK:C\n{''.join(tunes)}\n")
    comment(store, piece_at(path), 1, text="First")
    comment(store, piece_at(path), 6, text="Second")
    path.write_text("".join(f"X:1\nL:1/4\nM:4/4\nK:C\n{each}\n\n" for each in tunes))
    found = [placed(store, piece_at(tmp_path / f"book#{number}.abc")) for number in (1, 2)]
    assert found == [{"First": (1, 1)}, {"Second": (2, 2)}]


@pytest.mark.parametrize(
    ("edit", "bar", "pitches"),
    [
        ("transposed", 2, [62, 57]),
        ("lh-octave-down", 2, [60, 43]),
        ("lh-simplified", 2, [60]),
        ("bar-inserted", 3, [60, 55]),
    ],
)
def test_fingers_follow_their_notes_through_edits_and_in_a_file_of_marks(
    store, save, tmp_path, edit, bar, pitches
):
    first, kind = save("ode-v1"), NoteMarkKind.FINGER
    notes = NoteAddress(2, 0, 60, 1, 0), NoteAddress(2, 0, 55, 5, 0)
    store.change_edits(first, [], [NoteMark(kind, first.fingerprint, n, 1) for n in notes])
    write_marks(tmp_path / "marks.json", first, "Ode", store.load(first))
    edited = save(f"ode-{edit}")
    for marks in (store.load(edited), read_marks(tmp_path / "marks.json", edited)):
        found = [mark.address[:3] for mark in marks.edits if mark.address]
        assert found == [(bar, 0, pitch) for pitch in pitches]
