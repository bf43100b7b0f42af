"""What is one player's stays hers, whatever is under way when another is chosen."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QFileDialog

from core.model.annotation import AnnotationKind
from core.model.bar_range import BarRange
from core.model.player import Player, Reach
from core.remedies.easier.request import Request
from core.store.assignments import Assignment
from core.store.database import Database
from core.store.owners import ME
from core.store.pupils import Pupil
from core.store.records import NoteMarkKind
from core.store.store import Store
from core.support.errors import HardbarsError
from core.support.folders import data_folder
from gui.common.worker import close_workers
from gui.easier.model import EasierModel
from gui.inspector.piece import PiecePanel
from gui.marks.notes import NoteActions
from gui.marks.panel import MarksPanel
from gui.pupils import transfer
from gui.pupils.reviews import open_assignment
from gui.pupils.switcher import Switcher
from gui.state.document import Document
from tests.core.store.tunes import tune, write
from tests.gui.documents import open_in

ANNA, BEN = Pupil("Anna", Player(Reach(11, 11))), Pupil("Ben")


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)


@pytest.fixture
def document(until, tmp_path):
    document = Document()
    open_in(document, write(tmp_path / "piece.krn", tune(1)))
    for pupil in (BEN, ANNA):
        document.players.save(pupil)
    until(lambda: document.players.name == "Anna")
    yield document
    close_workers(document)
    document.close()


@pytest.fixture
def switch(document, until):
    def to(owner):
        document.players.switch_to(owner)
        until(lambda: document.owner == owner)

    return to


def fail(*_):
    raise HardbarsError("The disk is full.")


def give_finger(document, number):
    document.select_notes([0])
    NoteActions(document).set_finger(number)


def fingers(document):
    return [mark.value for mark in document.user_data.record.note_marks]


def test_an_easier_version_that_is_being_made_is_dropped(document, switch):
    model = EasierModel(document, document)
    model.open()
    model.ask(Request(level=1.0))
    switch(BEN.id)
    assert (model.is_open, model.is_busy, model.phrases) == (False, False, ())


def test_her_fingers_leave_the_page_at_once(document, switch, until):
    give_finger(document, 5)
    until(lambda: any(each.is_own for each in document.sheet.fingers.values()))
    shown = []
    document.user_data.player_changed.connect(lambda: shown.extend(document.sheet.fingers.values()))
    switch(BEN.id)
    assert not any(each.is_own for each in shown)


def test_the_switcher_goes_back_if_her_data_cannot_be_read(document, until, qtbot, monkeypatch):
    qtbot.addWidget(switcher := Switcher(document.players))
    monkeypatch.setattr(Store, "load", fail)
    switcher.setCurrentText("Ben")
    switcher.activated.emit(switcher.currentIndex())
    until(lambda: switcher.currentText() == "Anna")
    assert document.owner == ANNA.id


def test_a_long_name_is_not_cut_within_an_ampersand(document, until, qtbot):
    qtbot.addWidget(panel := PiecePanel(document))
    document.players.save(Pupil(name := "A" * 29 + "&B"))
    until(lambda: document.players.name == name)
    assert f"{name[:29]}&&?" in panel.verdict.text()


def test_music_saved_over_her_piece_is_not_printed_in_its_place(document, until):
    document.players.assign([(document.piece.key, Assignment(document.path, "Piece"))])
    until(lambda: document.players.assignments)
    write(document.path, tune(99))
    with pytest.raises(HardbarsError, match="no longer at"):
        open_assignment(document.players.assignments[0], document.link.store)


def test_the_tick_shares_the_comment_that_was_just_typed(document, qtbot):
    qtbot.addWidget(panel := MarksPanel(document))
    document.select(1)
    panel.hard.click()
    qtbot.keyClicks(panel.editor, "Sing out")
    panel.shared.click()
    assert [m.text for m in document.user_data.record.marks if m.is_shared] == ["Sing out"]


def test_what_is_given_to_everyone_replaces_what_everyone_had(document, switch):
    user_data, bars = document.user_data, BarRange(0, 0)
    for number, kind in ((2, AnnotationKind.HARD), (3, AnnotationKind.NOT_HARD)):
        give_finger(document, number)
        user_data.toggle(bars, kind)
        user_data.share(bars, with_comments=True)
    switch(BEN.id)
    assert (fingers(document), [mark.kind for mark in user_data.record.marks]) == ([3], [kind])


def test_everyones_finger_can_be_taken_off_once_there_are_no_pupils(document, until):
    give_finger(document, 2)
    document.user_data.share(BarRange(0, 0), with_comments=True)
    for pupil in (ANNA, BEN):
        document.players.remove(pupil)
    until(lambda: document.owner == ME and not document.players.pupils)
    (note,) = document.user_data.record.values(NoteMarkKind.FINGER)
    document.user_data.mark_notes(NoteMarkKind.FINGER, {note: None})
    assert fingers(document) == []


def test_her_new_level_counts_while_the_disk_is_full(document, until, monkeypatch):
    monkeypatch.setattr(Database, "writing", fail)
    document.players.save(replace(ANNA, player=Player(level=4.0)))
    until(lambda: document.user_data.player == Player(level=4.0))


@pytest.fixture
def sending(document, until, tmp_path, monkeypatch):
    """A Transfer that has just begun to write Anna.hardbars."""
    document.user_data.comment(BarRange(0, 0), "Hers")
    document.players.assign([(document.piece.key, Assignment(document.path, "Piece"))])
    until(lambda: document.players.assignments)
    names = iter(("Anna", "Second"))
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / next(names)), "")
    )
    (sending := transfer.Transfer(document, document)).send()
    return sending


def test_a_second_export_does_not_cancel_the_first(document, sending, until, tmp_path):
    told = []
    document.told.connect(told.append)
    sending.send()
    until(lambda: len(told) == 2)
    assert "still being written" in told[0]
    assert told[1] == f"Exported 1 piece to {tmp_path / 'Anna.hardbars'}."


def test_a_file_that_is_declined_leaves_no_scores(document, sending, until, tmp_path, monkeypatch):
    told = []
    document.told.connect(told.append)
    until((tmp_path / "Anna.hardbars").exists)
    monkeypatch.setattr(transfer, "confirm", lambda *_: False)
    sending.receive(tmp_path / "Anna.hardbars")
    until(lambda: "Nothing was added." in told)
    assert list((data_folder() / "Received scores").iterdir()) == []


def test_a_file_can_be_adopted_and_worked_on_while_the_disk_is_full(
    document, sending, switch, until, tmp_path, monkeypatch
):
    until((tmp_path / "Anna.hardbars").exists)
    switch(BEN.id)
    players = document.players
    with monkeypatch.context() as full:
        full.setattr(Database, "writing", fail)
        full.setattr(transfer, "confirm", lambda *_: True)
        sending.receive(tmp_path / "Anna.hardbars")
        until(lambda: players.assignments and document.user_data.record.marks)
        players.change(replace(players.assignments[0], note="By heart"))
    assert document.link.flush()
    with Database().reading() as db:
        notes = db.execute("SELECT note FROM assignments WHERE owner = ?", (BEN.id,)).fetchall()
    assert notes == [("By heart",)]
