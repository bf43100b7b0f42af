import json
import shutil
from dataclasses import replace
from zipfile import ZipFile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.model.annotation import AnnotationKind, Details
from core.model.note_address import NoteAddress
from core.model.player import Player, Reach
from core.model.score import Hand
from core.store.assignments import Assignment, Assignments, Status
from core.store.database import Database
from core.store.owners import EVERYONE
from core.store.pupil_file import adopt_pupil_file, read_pupil_file, write_pupil_file
from core.store.pupils import Pupil, Pupils
from core.store.records import Anchor, Mark, NoteMark, NoteMarkKind, Progress, Resume, State
from core.store.store import Store
from core.support.errors import HardbarsError
from tests.core.store.tunes import comment, piece_at, placed, saved, tune

TUNE = [("C", "c", "d", "e", "f"), *tune(1)]
NOTE = NoteAddress(0, 0, 60, 0, 0)


@pytest.fixture
def piece(tmp_path):
    return saved(tmp_path / "scores" / "étude.krn", TUNE)


def pupil_store(name, player=Player()):
    Pupils(Database()).save(pupil := Pupil(name, player))
    return Store(owner=pupil.id)


@pytest.fixture
def anna():
    return pupil_store("Anna", Player(Reach(11, 12), 3.0))


@pytest.fixture
def ben():
    return pupil_store("Ben")


def finger(store, piece, number):
    store.change_edits(piece, [], [NoteMark(NoteMarkKind.FINGER, piece.fingerprint, NOTE, number)])


def fingers(store, piece):
    return list(store.load(piece).values(NoteMarkKind.FINGER).values())


def assign(store, piece, *rest):
    Assignments(store).add(piece, Assignment(piece.path, piece.path.stem, *rest))


def test_each_sees_her_own_marks_and_everyones(piece, anna, ben):
    stores = {"me": Store(), "anna": anna, "ben": ben, "all": Store(owner=EVERYONE)}
    for name, store in stores.items():
        comment(store, piece, 1, text=name)
    for name, store in stores.items():
        marks = store.load(piece).marks
        assert {m.text: m.is_shared for m in marks} == {"all": True, name: False}


def test_her_finger_overrules_everyones_even_if_it_is_older(piece, anna, ben):
    finger(anna, piece, 2)
    finger(Store(owner=EVERYONE), piece, 1)
    assert (fingers(anna, piece), fingers(ben, piece)) == ([2], [1])


def test_her_marking_overrules_everyones(piece, anna, ben):
    hard = Mark(AnnotationKind.HARD, Anchor(piece.fingerprint, 1, 2), None, "", is_shared=True)
    easy = replace(hard, kind=AnnotationKind.NOT_HARD, id="hers", is_shared=False)
    anna.change_marks(piece, [], [hard, easy])
    kinds = [[each.kind for each in store.load(piece).annotations] for store in (anna, ben)]
    assert kinds == [[AnnotationKind.NOT_HARD], [AnnotationKind.HARD]]


def test_progress_place_and_level_are_never_shared(piece, anna, ben):
    resume = Resume(2, (2, 3), 0.5, Hand.RIGHT)
    for store, tempo in ((anna, 0.5), (Store(owner=EVERYONE), 0.9)):
        store.set_practice(piece, Progress(2, 3, State.WORKING, tempo))
        store.set_resume(piece, replace(resume, tempo=tempo))
    ben.set_player(Player(level=7.0))
    hers, his = anna.load(piece), ben.load(piece)
    assert (hers.practice, hers.resume) == ((Progress(2, 3, State.WORKING, 0.5),), resume)
    assert (his.practice, his.resume) == ((), None)
    assert [store.player().level for store in (anna, ben, Store())] == [3.0, 7.0, None]


def test_removing_a_pupil_removes_only_what_is_hers(piece, anna, ben):
    for store in (anna, ben):
        comment(store, piece, 1)
        assign(store, piece)
    pupils = Pupils(Database())
    pupils.remove(pupils.named(" anna "))
    assert [each.name for each in pupils.all()] == ["Ben"]
    assert (placed(anna, piece), Assignments(anna).all()) == ({}, ())
    assert (len(placed(ben, piece)), len(Assignments(ben).all())) == (1, 1)


def test_her_list_keeps_its_order_and_has_a_piece_once(tmp_path, anna, ben):
    pieces = [saved(tmp_path / f"{seed}.krn", tune(seed)) for seed in range(3)]
    for each in [*pieces, pieces[0]]:
        assign(anna, each)
    listing = Assignments(anna)
    first, second, third = listing.all()
    listing.reorder([third, first, second])
    listing.change(replace(first, status=Status.DONE, note="From memory"))
    listing.remove(second)
    assert [(each.title, each.status, each.note) for each in listing.all()] == [
        ("2", Status.PLANNED, ""),
        ("0", Status.DONE, "From memory"),
    ]
    assert Assignments(ben).all() == ()


def test_a_listed_piece_follows_its_file(piece, anna, tmp_path):
    assign(anna, piece)
    moved = piece.path.rename(tmp_path / "moved.krn")
    assert [each.is_missing for each in Assignments(anna).all()] == [True]
    anna.follow([piece_at(moved)])
    assert [(each.path, each.is_missing) for each in Assignments(anna).all()] == [(moved, False)]


def test_editing_a_copy_does_not_list_the_piece_twice(piece, anna, tmp_path):
    assign(anna, piece)
    anna.follow([piece_at(shutil.copy(piece.path, copy := tmp_path / "a.krn") and copy)])
    anna.follow([saved(copy, TUNE[:-1])])
    assert [each.path for each in Assignments(anna).all()] == [piece.path]


def test_an_edited_copy_can_be_listed_beside_its_original(piece, anna, tmp_path):
    assign(anna, piece)
    anna.follow([piece_at(shutil.copy(piece.path, copy := tmp_path / "a.krn") and copy)])
    for each in (edited := saved(copy, TUNE[:-1]), edited, piece):
        assign(anna, each)
    assert [each.path for each in Assignments(anna).all()] == [piece.path, copy]


def test_undo_in_one_window_cannot_touch_what_another_pupil_has_taken_over(piece, anna, ben):
    shared = replace(comment(Store(owner=EVERYONE), piece, 1), is_shared=True)
    ben.change_marks(piece, [shared], [replace(shared, is_shared=False, text="His")])
    anna.change_marks(piece, [shared], [replace(shared, is_shared=False)])
    assert (list(placed(anna, piece)), list(placed(ben, piece))) == ([], ["His"])


def test_each_pupil_is_offered_her_marks_from_what_the_file_held(piece, anna, ben):
    for store in (anna, ben):
        comment(store, piece, 1)
    other = saved(piece.path, tune(99))
    anna.change_marks(other, [], [mark.copied_to(other) for mark in anna.load(other).displaced])
    anna.forget_displaced(other, unless_others_have_marks=True)
    assert [len(store.load(other).displaced) for store in (anna, ben)] == [0, 1]


def test_other_music_saved_over_it_is_not_her_piece(piece, anna):
    assign(anna, piece)
    anna.follow([saved(piece.path, tune(99))])
    assert [each.is_missing for each in Assignments(anna).all()] == [True]


@pytest.fixture
def sent(piece, anna, ben, tmp_path):
    comment(anna, piece, 1, text="Thumb under")
    comment(Store(owner=EVERYONE), piece, 2, text="Legato")
    comment(Store(), piece, 3, text="SECRET mine")
    comment(ben, piece, 4, text="SECRET his")
    assign(ben, piece, Status.DONE, "SECRET note")
    anna.change_tags([piece], add=["SECRET tag"])
    anna.change_details(piece, Details(), Details(qpm=80.0))
    anna.set_practice(piece, Progress(2, 3, State.DONE, 0.8))
    finger(anna, piece, 3)
    assign(anna, piece, Status.CURRENT, "Hands apart")
    assign(anna, gone := saved(tmp_path / "gone.krn", tune(5)))
    gone.path.unlink()
    target = tmp_path / "Anna.hardbars"
    left_out = write_pupil_file(target, "Anna", anna, Assignments(anna).all())
    assert [each.title for each in left_out] == ["gone"]
    return target


def test_her_file_holds_nothing_of_anyone_else(sent, ben, tmp_path):
    with ZipFile(sent) as archive:
        text = "".join(name + archive.read(name).decode() for name in archive.namelist())
    assert "Thumb under" in text
    assert not [word for word in ("SECRET", "Ben", ben.owner, str(tmp_path)) if word in text]


def test_she_has_it_all_at_home_and_a_second_import_adds_nothing(sent, tmp_path):
    home = Store(Database(tmp_path / "home.sqlite"))
    for _ in range(2):
        adopt_pupil_file(read_pupil_file(sent, tmp_path / "received"), home)
    (listed,) = Assignments(home).all()
    assert (listed.status, listed.note) == (Status.CURRENT, "Hands apart")
    assert list((tmp_path / "received").iterdir()) == [listed.path]
    record = home.load(piece_at(listed.path))
    assert [(m.text, m.bars) for m in record.marks] == [("Thumb under", (1, 1)), ("Legato", (2, 2))]
    assert (record.practice, record.details.qpm) == ((Progress(2, 3, State.DONE, 0.8),), 80)
    assert ([edit.value for edit in record.edits], home.player()) == ([3], Player(Reach(11, 12), 3))


def send(store, target, home):
    write_pupil_file(target, "Anna", store, Assignments(store).all())
    adopt_pupil_file(read_pupil_file(target, target.parent / "received"), home)
    return piece_at(Assignments(home).all()[0].path)


@pytest.fixture
def at_home(tmp_path):
    return Store(Database(tmp_path / "home.sqlite"))


def marking(piece, kind, **rest):
    return Mark(kind, Anchor(piece.fingerprint, 1, 2), None, "", **rest)


def test_a_newer_file_changes_the_teachers_finger_but_not_her_own(piece, anna, at_home, tmp_path):
    assign(anna, piece)
    for number in (3, 2, 3):
        finger(anna, piece, number)
        hers = send(anna, tmp_path / "a.hardbars", at_home)
        assert fingers(at_home, hers) == [number]
    finger(at_home, hers, 5)
    finger(anna, piece, 1)
    assert fingers(at_home, send(anna, tmp_path / "a.hardbars", at_home)) == [5]


def test_a_newer_file_keeps_her_note_on_the_list(piece, anna, at_home, tmp_path):
    assign(anna, piece)
    send(anna, tmp_path / "a.hardbars", at_home)
    listing = Assignments(at_home)
    listing.change(replace(listing.all()[0], note="For Granny"))
    send(anna, tmp_path / "a.hardbars", at_home)
    assert [each.note for each in listing.all()] == ["For Granny"]


def test_a_marking_that_is_overruled_does_not_go_home(piece, anna, at_home, tmp_path):
    assign(anna, piece)
    hard = marking(piece, AnnotationKind.HARD, is_shared=True)
    anna.change_marks(piece, [], [hard, marking(piece, AnnotationKind.NOT_HARD)])
    record = at_home.load(send(anna, tmp_path / "a.hardbars", at_home))
    assert [each.kind for each in record.annotations] == [AnnotationKind.NOT_HARD]


def test_a_misnamed_score_opens_at_home(anna, at_home, tmp_path):
    assign(anna, piece := saved(tmp_path / "download.txt", TUNE))
    assert send(anna, tmp_path / "a.hardbars", at_home).fingerprint == piece.fingerprint


def test_music_saved_over_her_piece_is_not_sent_before_it_is_noticed(piece, anna, tmp_path):
    assign(anna, piece)
    saved(piece.path, tune(99))
    target, listed = tmp_path / "a.hardbars", Assignments(anna).all()
    assert write_pupil_file(target, "Anna", anna, listed) == list(listed)
    saved(piece.path, TUNE[:-1])
    assert write_pupil_file(target, "Anna", anna, listed) == []


def test_a_refused_file_leaves_no_scores_and_removes_none(sent, tmp_path):
    odd, folder = rewritten(sent, tmp_path / "x", lambda i: i.update(level=99)), tmp_path / "r"
    for count in (0, 1):
        with pytest.raises(HardbarsError):
            read_pupil_file(odd, folder)
        assert len(list(folder.iterdir())) == count
        read_pupil_file(sent, folder)


def test_a_file_cut_short_or_with_a_wrong_byte_is_refused_or_read(sent, tmp_path):
    data, refusals = sent.read_bytes(), []
    for at in range(0, len(data), 23):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]):
            sent.write_bytes(damaged)
            try:
                read_pupil_file(sent, tmp_path / "r")
            except HardbarsError as error:
                refusals.append(str(error))
    assert {each.partition(":")[0] for each in refusals} == {"Cannot import Anna.hardbars"}


def rewritten(sent, target, change, name=None):
    with ZipFile(sent) as old, ZipFile(target, "w") as new:
        index = json.loads(old.read("pupil.json"))
        score = old.read(index["pieces"][0]["file"])
        if name:
            index["pieces"][0]["file"] = name
        new.writestr(index["pieces"][0]["file"], score)
        change(index)
        new.writestr("pupil.json", json.dumps(index))
    return target


def test_a_name_cannot_lead_out_of_the_folder(sent, tmp_path):
    odd = rewritten(sent, tmp_path / "odd.hardbars", lambda _: None, "1/../../out.krn")
    (received,) = read_pupil_file(odd, tmp_path / "received").pieces
    assert received.key.path.parent == tmp_path / "received"


VALUES = st.sampled_from(
    [None, -1, 1e99, float("nan"), "", "../x", "\ud800", [], [[]], {}, [0, 0, 0]]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=80)
@given(st.data(), VALUES)
def test_a_damaged_file_is_refused_in_a_sentence_or_read(sent, tmp_path, data, value):
    def damage(index):
        part = data.draw(st.sampled_from([index, piece := index["pieces"][0], piece["details"]]))
        part[data.draw(st.sampled_from(sorted(part)))] = value

    home = Store(Database(tmp_path / "home.sqlite"))
    try:
        received = read_pupil_file(rewritten(sent, tmp_path / "x.hardbars", damage), tmp_path / "r")
    except HardbarsError as error:
        refusal = str(error)
    else:
        adopt_pupil_file(received, home)
        refusal = None
    assert refusal is None or refusal.startswith("Cannot import x.hardbars: ")
