import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from core.model.annotation import Annotation, AnnotationKind, Details
from core.model.player import Player, Reach
from core.piece import open_piece
from core.readers.source import load_source
from core.store.database import Database
from core.store.records import Progress, Resume, State
from core.store.store import Store
from core.store.write_queue import QueuedDatabase
from core.support.errors import HardbarsError
from gui.marks import actions, dialogs
from gui.marks.panel import MarksPanel
from gui.state.document import Document
from tests.core.store.tunes import piece_at, placed, tune, write
from tests.gui.documents import open_in


class Desk:
    def __init__(self, qtbot):
        self.qtbot, self.document, self.told = qtbot, Document(), []
        self.user_data = self.document.user_data
        self.actions = actions.MarksActions(self.document, None)
        self.panel = MarksPanel(self.document)
        self.document.told.connect(self.told.append)
        qtbot.addWidget(self.panel)
        self.panel.show()

    def open(self, path):
        open_in(self.document, path)

    def type(self, text, first, last=None):
        self.document.select(first, last)
        self.qtbot.keyClicks(self.panel.editor, text)

    def answer(self, action):
        with self.qtbot.waitSignal(self.document.told):
            action.trigger()
        return self.told[-1]

    @property
    def listed(self):
        return [self.panel.listing.item(row).text() for row in range(self.panel.listing.count())]


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "piece.krn", tune(1))


@pytest.fixture
def new_desk(qtbot, path):
    desks = []

    def make():
        desks.append(Desk(qtbot))
        desks[-1].open(path)
        return desks[-1]

    yield make
    for desk in desks:
        desk.document.close()


@pytest.fixture
def desk(new_desk):
    return new_desk()


def choose_file(monkeypatch, path):
    for name in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))


def test_a_comment_is_shown_and_saved_as_she_types(desk, path, qtbot):
    desk.type(" Loose <b>wrist ", 2, 3)
    assert desk.document.annotations == (
        Annotation(AnnotationKind.COMMENT, 2, 3, "Loose <b>wrist"),
    )
    assert desk.listed == ["Bars 3–4: Loose <b>wrist"]
    qtbot.waitUntil(lambda: placed(Store(), piece_at(path)) == {"Loose <b>wrist": (2, 3)})
    assert desk.panel.editor.toPlainText() == " Loose <b>wrist "


def test_closing_at_once_loses_nothing(desk, new_desk):
    desk.type("Quick", 0)
    desk.user_data.set_details(details := Details(title="Mine", qpm=60))
    desk.user_data.set_practice(practice := Progress(1, 2, State.DONE, 0.9))
    desk.user_data.set_resume(Resume(4))
    desk.user_data.set_player(Player(Reach(12, 14)))
    desk.document.close()
    again = new_desk()
    assert (again.listed, again.document.details) == (["Bar 1: Quick"], details)
    assert (again.user_data.record.practice, again.user_data.record.resume) == (
        (practice,),
        Resume(4),
    )
    again.qtbot.waitUntil(lambda: again.user_data.player == Player(Reach(12, 14)))


def test_a_comment_stays_with_its_piece_when_another_is_opened(desk, path, tmp_path):
    desk.type("First", 1)
    desk.open(write(tmp_path / "other.krn", tune(2)))
    assert (desk.listed, desk.document.annotations) == ([], ())
    assert not desk.actions.undo.isEnabled()
    desk.open(path)
    assert desk.listed == ["Bar 2: First"]


def test_undo_and_redo_take_whole_steps(desk, path, qtbot):
    desk.type("Slowly", 1)
    desk.panel.hard.click()
    desk.panel.not_hard.click()
    assert desk.listed == ["Bar 2: Slowly", "Bar 2: marked as not hard"]
    desk.panel.editor.selectAll()
    qtbot.keyClicks(desk.panel.editor, "Fast")
    qtbot.keyClick(desk.panel.editor, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert desk.panel.editor.toPlainText() == "Slowly"
    desk.actions.undo.trigger()
    assert (desk.panel.hard.isChecked(), desk.panel.not_hard.isChecked()) == (True, False)
    desk.actions.undo.trigger()
    desk.actions.undo.trigger()
    assert desk.listed == []
    desk.actions.redo.trigger()
    assert desk.user_data.link.flush()
    assert placed(Store(), piece_at(path)) == {"Slowly": (1, 1)}


def test_an_unplaced_comment_can_be_placed_again_or_deleted(desk, path):
    desk.type("Kept", 9)
    desk.type("Lost", 4)
    desk.open(write(path, tune(1)[:4] + tune(1)[5:]))
    assert desk.listed == ["Bar 9: Kept", "Unplaced, was at bar 5: Lost"]
    assert "1 mark are no longer in this file" in desk.told[-1]
    desk.panel.listing.setCurrentRow(0)
    assert desk.document.bars_in_focus == (8, 8)
    desk.panel.listing.setCurrentRow(1)
    desk.document.select(1, 2)
    desk.panel.place.click()
    assert desk.listed == ["Bars 2–3: Lost", "Bar 9: Kept"]
    desk.panel.delete.click()
    assert desk.listed == ["Bar 9: Kept"]


def test_two_windows_see_each_others_marks(desk, new_desk, qtbot):
    other = new_desk()
    desk.type("Here", 1)
    other.type("There", 5)
    qtbot.waitUntil(lambda: desk.listed == other.listed == ["Bar 2: Here", "Bar 6: There"])


def test_a_full_disk_is_reported_and_the_comment_saved_once_there_is_room(desk, path, qtbot):
    resource = pytest.importorskip("resource")
    desk.type("Before", 0)
    assert desk.user_data.link.flush()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        desk.type("After", 1)
        assert not desk.user_data.link.flush()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    qtbot.waitUntil(desk.panel.unsaved.isVisible)
    (message,) = desk.told
    assert "the disk is full" in message
    qtbot.waitUntil(desk.panel.unsaved.isHidden)
    assert placed(Store(), piece_at(path)) == {"Before": (0, 0), "After": (1, 1)}


def test_a_comment_that_waits_is_in_the_backup_and_outlasts_a_change_of_score(
    desk, path, tmp_path, monkeypatch
):
    def full(self):
        raise HardbarsError("The disk is full.")

    desk.type("Before", 0)
    assert desk.user_data.link.flush()
    monkeypatch.setattr(QueuedDatabase, "writing", full)
    desk.type("Waiting", 1)
    desk.open(write(tmp_path / "other.krn", tune(2)))
    desk.open(path)
    assert desk.listed == ["Bar 1: Before", "Bar 2: Waiting"]
    choose_file(monkeypatch, backup := tmp_path / "backup.sqlite")
    desk.actions.back_up.trigger()
    desk.qtbot.waitUntil(lambda: any("Backed up" in message for message in desk.told))
    assert list(placed(Store(Database(backup)), piece_at(path))) == ["Before", "Waiting"]
    assert list(placed(Store(), piece_at(path))) == ["Before"]


@pytest.mark.parametrize("has_seen_it", [False, True])
def test_undo_and_redo_keep_what_another_window_added(desk, new_desk, path, qtbot, has_seen_it):
    desk.type("Slowly", 1)
    assert desk.user_data.link.flush()
    other = new_desk()
    other.type(" and softly", 1)
    assert other.user_data.link.flush()
    if has_seen_it:
        qtbot.waitUntil(lambda: desk.listed == ["Bar 2: Slowly and softly"])
    for action, text in (
        (desk.actions.undo, "and softly"),
        (desk.actions.redo, "Slowly and softly"),
    ):
        action.trigger()
        assert desk.user_data.link.flush()
        assert placed(Store(), piece_at(path)) == {text: (1, 1)}


def test_a_sentence_stays_whole_when_the_file_is_saved_again_in_the_middle_of_it(desk, path, qtbot):
    desk.type("Keep the ", 3)
    read_meanwhile = open_piece(
        load_source(write(path, [tune(2)[0], *tune(1)])), saved=Store().load
    )
    qtbot.keyClicks(desk.panel.editor, "wrist ")
    desk.document.open(read_meanwhile)
    qtbot.keyClicks(desk.panel.editor, "loose")
    assert desk.listed == ["Bar 5: Keep the wrist loose"]
    assert desk.user_data.link.flush()
    assert placed(Store(), piece_at(path)) == {"Keep the wrist loose": (4, 4)}
    desk.actions.undo.trigger()
    assert desk.listed == []


def test_marks_of_other_music_are_offered_on_import(desk, path, tmp_path, monkeypatch):
    desk.type("For Anna", 3)
    choose_file(monkeypatch, tmp_path / "marks.json")
    desk.answer(desk.actions.export_marks)
    desk.open(write(tmp_path / "other.krn", tune(2)))
    with desk.qtbot.waitSignal(desk.document.offered) as offer:
        desk.actions.import_marks.trigger()
    assert desk.listed == []
    (accept,) = offer.args[1].values()
    accept()
    assert desk.listed == ["Bar 4: For Anna"]


def test_a_damaged_store_is_reported_and_left_alone(qtbot, path, home):
    (home / "data").mkdir(parents=True)
    Store().database.path.write_text("ruined")
    desk = Desk(qtbot)
    desk.document.open(open_piece(load_source(path)))
    qtbot.waitUntil(lambda: any("damaged" in message for message in desk.told))
    desk.type("Unsaved", 0)
    assert not desk.user_data.link.flush()
    desk.document.close()
    assert Store().database.path.read_text() == "ruined"


def test_exported_marks_are_imported_once_and_never_replace_a_score(desk, path, monkeypatch):
    desk.type("For Anna", 3)
    score = path.read_bytes()
    choose_file(monkeypatch, path)
    assert desk.answer(desk.actions.export_marks).startswith("Exported 1 mark")
    assert path.read_bytes() == score
    desk.panel.delete.click()
    choose_file(monkeypatch, f"{path}.json")
    assert desk.answer(desk.actions.import_marks) == "Imported 1 mark."
    assert "you already had 1" in desk.answer(desk.actions.import_marks)
    assert desk.listed == ["Bar 4: For Anna"]


def test_a_restored_backup_shows_at_once(desk, tmp_path, monkeypatch, qtbot):
    desk.type("Old", 0)
    choose_file(monkeypatch, tmp_path / "backup.sqlite")
    desk.answer(desk.actions.back_up)
    desk.type("New", 1)
    monkeypatch.setattr(actions, "confirm", lambda *_: True)
    assert desk.answer(desk.actions.restore).startswith("Restored")
    qtbot.waitUntil(lambda: desk.listed == ["Bar 1: Old"])


def test_the_details_dialog_takes_only_sound_figures(qtbot):
    dialog = dialogs.DetailsDialog(None, ("Title", ""), Details(qpm=80, parts=(1,)), ())
    qtbot.addWidget(dialog)
    for text, is_sound in {"1": False, "nan": False, "fast": False, "72,5": True}.items():
        dialog.tempo.setText(text)
        assert dialog.save.isEnabled() is is_sound
    dialog.tempo.clear()
    dialog.level.level_box.setValue(4.5)
    assert dialog.details == Details(level=4.5, parts=(1,))


def test_the_details_dialog_takes_the_tempo_in_the_beat(qtbot):
    dialog = dialogs.DetailsDialog(None, ("Jig", ""), Details(qpm=100), (), beat_quarter=1.5)
    qtbot.addWidget(dialog)
    assert (dialog.details.qpm, "dotted quarter" in dialog.note.text()) == (100, True)
    dialog.tempo.setText("60")
    assert dialog.details.qpm == 90
