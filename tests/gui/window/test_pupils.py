"""A teacher with two pupils, in the real window."""

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from core.model.annotation import AnnotationKind
from core.model.bar_range import BarRange
from core.model.player import Player, Reach
from core.store.assignments import Status
from core.store.records import NoteMarkKind
from gui.pdf.booklet_dialog import BookletDialog
from gui.pdf.dialog import ExportDialog
from gui.pupils.player_dialog import PupilDialog
from gui.window import teaching
from gui.window.application import configure
from tests.gui.window.driver import Driver
from tests.support import CASES, hardbars

Key, Modifier = Qt.Key, Qt.KeyboardModifier
CTRL_SHIFT = Modifier.ControlModifier | Modifier.ShiftModifier
ODE = CASES / "edits" / "ode-v1.musicxml"


def add_pupil(user, name, level=None, reach=None):
    user.window.teaching.add_pupil.trigger()
    dialog = next(each for each in user.window.findChildren(PupilDialog) if each.isVisible())
    user.qtbot.keyClicks(dialog.name, name)
    dialog.level.set_level(level)
    dialog.left.choose(reach)
    user.click(dialog.save)
    user.until(lambda: user.document.players.name == name)
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)


def switch(user, name):
    switcher = user.window.teaching.switcher
    switcher.setCurrentText(name)
    owner = switcher.value
    switcher.activated.emit(switcher.currentIndex())
    user.until(lambda: user.document.owner == owner)


def comment(user, bar, text):
    user.document.select(bar)
    user.press(Key.Key_C)
    user.qtbot.keyClicks(user.window.focusWidget(), text)


def comments(user):
    return sorted(e.text for e in user.document.annotations if e.kind is AnnotationKind.COMMENT)


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.fixture
def teacher(user, polonaise):
    user.open(polonaise)
    add_pupil(user, "Ben", level=8.0)
    add_pupil(user, "Anna & <b>", level=2.0, reach=11)
    return user


def test_a_learner_alone_meets_no_pupils(user, polonaise):
    window = user.open(polonaise).window
    comment(user, 1, "Slowly")
    assert not window.teaching.switcher.isVisible()
    assert not window.panels.tabs.pages["Marks"].shared.isVisible()
    assert not [
        each for each in (window.do.pupils_menu.menuAction(), window.do.pieces) if each.isVisible()
    ]


def test_a_remark_is_seen_and_printed_only_for_its_pupil(teacher, polonaise, tmp_path):
    comment(teacher, 1, "Her thumb")
    switch(teacher, "Ben")
    assert comments(teacher) == []
    assert not teacher.window.panels.marks_actions.undo.isEnabled()
    comment(teacher, 1, "Sing out")
    teacher.click(teacher.window.panels.tabs.pages["Marks"].shared)
    switch(teacher, "Anna & <b>")
    comment(teacher, 1, " again")
    assert comments(teacher) == ["Her thumb again", "Sing out"]
    switch(teacher, "Me")
    comment(teacher, 1, "Mine")
    assert comments(teacher) == ["Mine", "Sing out"]
    assert teacher.document.link.flush()
    hardbars("export", polonaise, "-o", tmp_path / "ben.pdf", "--pupil", "ben")
    printed = text_of(tmp_path / "ben.pdf")
    assert [text in printed for text in ("Sing out", "Her thumb", "Mine")] == [True, False, False]


def test_everyones_finger_can_be_overruled_but_not_taken_off_by_a_pupil(teacher):
    def fingers():
        return list(teacher.document.user_data.record.values(NoteMarkKind.FINGER).values())

    teacher.click_note(0)
    teacher.press(Key.Key_3)
    teacher.window.teaching.share.trigger()
    teacher.press(Key.Key_0)
    assert (fingers(), "for everyone" in teacher.window.banner.message.text()) == ([3], True)
    teacher.press(Key.Key_4)
    assert fingers() == [4]
    switch(teacher, "Ben")
    assert fingers() == [3]


def test_verdict_reach_and_place_follow_the_pupil(teacher):
    document, verdict = teacher.document, teacher.window.panels.piece.verdict
    teacher.until(lambda: verdict.text().startswith("Not yet for Anna && <b>"))
    assert document.fit.chords
    document.select(4, 5)
    document.set_tempo(0.5)
    switch(teacher, "Ben")
    teacher.until(lambda: verdict.text().startswith("Comfortable for Ben"))
    assert (document.annotations, document.selection, document.analysis.tempo) == ((), None, 1)
    switch(teacher, "Anna & <b>")
    assert (document.bars_in_focus.first, document.analysis.tempo) == (4, 0.5)
    assert document.user_data.player == Player(Reach(11, 11), 2.0)


def test_the_window_opens_again_for_the_same_pupil(teacher, polonaise, qtbot):
    comment(teacher, 1, "Hers")
    teacher.window.close()
    again = Driver(qtbot).open(polonaise)
    assert (comments(again), again.window.teaching.switcher.currentText()) == (
        ["Hers"],
        "Anna & <b>",
    )
    again.window.close()


def test_two_pupils_cannot_have_one_name(teacher):
    dialog = PupilDialog(teacher.window, teaching.Pupil(""), teacher.document.players.pupils)
    for name, is_free in (("  ben ", False), ("everyone", False), (" ", False), ("Ben B", True)):
        dialog.name.setText(name)
        assert dialog.save.isEnabled() == is_free


def test_removing_a_pupil_returns_to_the_teacher(teacher, monkeypatch):
    comment(teacher, 1, "Hers")
    monkeypatch.setattr(teaching, "confirm", lambda *_: True)
    teacher.window.teaching.remove.trigger()
    teacher.until(lambda: teacher.document.owner == "" and not comments(teacher))
    assert [pupil.name for pupil in teacher.document.players.pupils] == ["Ben"]


@pytest.fixture
def listed(teacher):
    teacher.press(Key.Key_D, CTRL_SHIFT)
    teacher.open(ODE).press(Key.Key_D, CTRL_SHIFT)
    teacher.document.user_data.comment(BarRange(0, 0), "Count aloud")
    teacher.until(lambda: len(teacher.document.players.assignments) == 2)
    teacher.press(Key.Key_L, CTRL_SHIFT)
    return teacher.window.teaching.page


def test_her_list_is_kept_by_keyboard(teacher, listed, polonaise):
    table, press = listed.table, teacher.qtbot.keyClick
    teacher.until(lambda: table.item(1, 3).text() == "Comfortable")
    assert table.item(0, 3).text() == "Not yet"
    press(table, Key.Key_1)
    press(table, Key.Key_Down, Modifier.AltModifier)
    press(table, Key.Key_F2)
    teacher.qtbot.keyClicks(editor := teacher.window.focusWidget(), "For 2028")
    press(editor, Key.Key_Return)
    teacher.until(lambda: teacher.document.players.assignments[1].note == "For 2028")
    assert [(each.path, each.status) for each in teacher.document.players.assignments] == [
        (ODE, Status.CURRENT),
        (polonaise, Status.PLANNED),
    ]
    press(table, Key.Key_Return)
    teacher.settle(polonaise)
    assert teacher.view.isVisible()


def test_her_list_prints_as_one_booklet(teacher, listed, tmp_path):
    teacher.window.teaching.booklet.trigger()
    teacher.until(lambda: teacher.window.findChild(BookletDialog))
    teacher.window.findChild(BookletDialog).save(target := tmp_path / "booklet.pdf")
    teacher.until(target.exists)
    assert not [
        text for text in ("Anna & <b>", "Not yet", "Count aloud") if text not in text_of(target)
    ]


def test_her_file_opens_at_home_with_no_sign_of_pupils(
    teacher, listed, tmp_path, monkeypatch, qtbot
):
    target = tmp_path / "Anna.hardbars"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(target), ""))
    teacher.window.teaching.send.trigger()
    teacher.until(lambda: "Exported 2 pieces" in teacher.window.banner.message.text())
    teacher.window.close()
    monkeypatch.setenv("HARDBARS_HOME", str(tmp_path / "at home"))
    configure()
    anna = Driver(qtbot)
    anna.window.open(target)
    anna.until(lambda: len(anna.document.players.assignments) == 2 and anna.document.owner == "")
    anna.open(anna.document.players.assignments[1].path)
    assert comments(anna) == ["Count aloud"]
    assert (anna.window.do.pieces.iconText(), anna.window.teaching.switcher.isVisible()) == (
        "My pieces",
        False,
    )
    anna.window.close()


def test_her_comment_goes_to_no_one_else_by_sharing_or_by_printing(teacher):
    comment(teacher, 1, "Hers")
    teacher.window.teaching.share.trigger()
    switch(teacher, "Ben")
    assert comments(teacher) == []
    teacher.window.do.export.trigger()
    teacher.until(lambda: teacher.window.findChild(ExportDialog))
    dialog = teacher.window.findChild(ExportDialog)
    assert (dialog.form.pupil.text(), dialog.form.pupil.isEnabled()) == ("Ben", False)
    dialog.reject()


def test_an_easier_version_for_everyone_is_marked_on_each_pupils_page(teacher):
    model = teacher.window.panels.easing.model
    switch(teacher, "Everyone")
    teacher.press(Key.Key_N)
    teacher.press(Key.Key_E)
    teacher.until(lambda: model.proposed and not model.is_busy)
    teacher.press(Key.Key_E, Modifier.ShiftModifier)
    for name in ("Ben", "Me"):
        switch(teacher, name)
        assert "Easier version kept" in [each.text for each in teacher.document.annotations]
