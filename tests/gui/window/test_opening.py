import multiprocessing
import os
import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox

from core.engraving.system import Style
from core.library.samples import samples
from core.model.annotation import Details
from core.store.records import Resume
from core.store.store import Store
from core.support.folders import package_folder
from gui.window.faults import report_fault
from tests.core.readers.building import SLOW_ABC
from tests.core.store.tunes import comment, piece_at, saved, tune, write
from tests.support import CASES, ROOT, hardbars

EXAMPLE = CASES / "worked-example.musicxml"
SONG = package_folder("music21") / "corpus/schumann_robert/opus48no2.mxl"


def test_by_menu_drop_recent_and_sample(user, polonaise, monkeypatch):
    do = user.window.do
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(polonaise), ""))
    user.press(Qt.Key.Key_O, Qt.KeyboardModifier.ControlModifier)
    user.settle(polonaise)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(EXAMPLE)])
    still = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *still))
    user.settle(EXAMPLE)
    assert user.window.windowTitle() == "worked-example – Hardbars"
    do.recent.aboutToShow.emit()
    do.recent.actions()[1].trigger()
    user.settle(polonaise)
    do.samples.actions()[1].trigger()
    user.settle(samples()[1].path)
    assert "Prelude in C" in user.window.windowTitle()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), (b"", "empty"), (EXAMPLE.read_bytes()[:900], "cut short")],
    ids=["missing", "empty", "truncated"],
)
def test_a_bad_file_is_named_and_the_score_stays(user, tmp_path, content, cause):
    systems = user.open(EXAMPLE).document.systems
    bad = tmp_path / "<b>bad.musicxml"
    if content is not None:
        bad.write_bytes(content)
    user.window.open(bad)
    user.until(user.window.banner.isVisible)
    message = user.window.banner.message
    assert "<b>bad.musicxml" in message.text()
    assert cause in message.text()
    assert message.textFormat() is Qt.TextFormat.PlainText
    assert (user.document.path, user.document.systems) == (EXAMPLE, systems)


def test_a_bad_first_file_leaves_a_usable_window(user, tmp_path):
    user.window.open(tmp_path / "gone.mxl")
    user.until(user.window.banner.isVisible)
    assert not user.window.do.export.isEnabled()
    assert user.open(EXAMPLE).window.do.export.isEnabled()
    assert not user.window.banner.isVisible()


def test_opening_another_file_cancels_the_first(user):
    user.window.open(samples()[0].path)
    user.open(EXAMPLE)
    assert sum(len(system.boxes) for system in user.document.systems) == 4


def test_a_resaved_file_reloads_in_place(user, tmp_path):
    path = tmp_path / "mine.musicxml"
    shutil.copy(EXAMPLE, path)
    user.open(path).click_bar(1)
    user.document.set_tempo(0.5)
    for qpm in (150, 60):  # the second save shows that a replaced file is still watched
        (tmp_path / "new").write_text(EXAMPLE.read_text().replace(">90<", f">{qpm}<"))
        (tmp_path / "new").replace(path)
        user.until(lambda qpm=qpm: user.document.analysis.score.tempo.qpm[0] == qpm)
        user.settle(path)
    assert b"60" in user.document.systems[0].ink.svg
    assert (user.document.bars_in_focus, user.document.analysis.tempo) == ((1, 1), 0.5)


def test_the_window_outlives_its_engraver(user, polonaise):
    before = set(multiprocessing.active_children())
    user.window.open(polonaise)
    user.until(lambda: user.window.opener.is_engraving)
    for child in set(multiprocessing.active_children()) - before:
        child.kill()
    user.settle(polonaise)
    assert user.document.systems[0].style is Style.GRAND_STAFF
    assert "could not draw" in user.window.banner.message.text()
    user.click_bar(3)
    assert user.document.bars_in_focus == (3, 3)


def test_in_a_song_only_the_chosen_part_is_tinted(user):
    user.open(SONG).until(lambda: user.window.panels)
    bar = int(user.document.analysis.bar_levels.argmax())
    assert user.tint_of(bar).name() == "#ffffff" != user.tint_of(bar, down=0.62).name()
    for row, parts in ((2, (0, 1)), (3, (0,))):
        user.window.do.parts.aboutToShow.emit()
        user.window.do.parts.actions()[row].trigger()
        user.until(lambda parts=parts: user.document.analysis.score.played_parts == parts)
    user.settle(SONG)
    assert user.tint_of(bar, down=0.98).name() == "#ffffff" != user.tint_of(bar).name()


def test_a_fault_is_logged_and_shown_once(user, home):
    for _ in range(2):
        report_fault(ValueError, ValueError("out of tune"), None)
    (box,) = user.window.findChildren(QMessageBox)
    log = home / "data" / "errors.log"
    assert "ValueError: out of tune" in log.read_text()
    assert any(str(log) in text.text() for text in box.findChildren(QLabel))
    box.close()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("stale", [{}, {"WAYLAND_DISPLAY": "gone"}], ids=["unset", "gone"])
def test_with_no_display_the_report_is_printed(stale):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    result = hardbars(env={k: v for k, v in os.environ.items() if k not in hidden} | stale)
    assert result.returncode == 0
    assert "no display" in result.stdout
    assert "Hard passages" in result.stdout


def test_a_file_caught_half_saved_is_not_complained_of_once_it_is_whole(user, polonaise):
    whole, banner = polonaise.read_bytes(), user.open(polonaise).window.banner
    polonaise.write_bytes(whole[:500])
    user.until(banner.isVisible)
    polonaise.write_bytes(whole)
    user.until(banner.isHidden)


def test_a_part_that_only_rests_cannot_be_chosen(user, tmp_path):
    (path := tmp_path / "duo.krn").write_text(
        "**kern\t**kern\t**kern\n*Icello\t*Iviola\t*Iflt\n=1\t=1\t=1\n1C\t1r\t1cc\n*-\t*-\t*-\n"
    )
    menu = user.open(path).window.do.parts
    menu.aboutToShow.emit()
    assert [action.isEnabled() for action in menu.actions()[2:]] == [True, False, True]


def test_her_tempo_and_part_are_in_effect_from_the_first_level_shown(user):
    Store().change_details(piece_at(SONG), Details(), Details(qpm=44, parts=(0,)))
    Store().set_resume(piece_at(SONG), Resume(3, None, 0.5))
    shown = set()

    def note():
        analysis = user.document.sheet.analysis
        shown.add((analysis.score.tempo.qpm[0], analysis.score.played_parts, analysis.tempo))

    user.document.appearance_changed.connect(note)
    user.open(SONG)
    assert shown == {(44, (0,), 0.5)}


def test_the_marks_of_music_that_was_saved_over_are_offered(user, tmp_path):
    comment(Store(), saved(path := tmp_path / "piece.krn", tune(1)), 3)
    banner = user.open(path).window.banner
    write(path, tune(2))
    user.until(banner.isVisible)
    assert ("1 mark" in banner.message.text(), user.document.annotations) == (True, ())
    user.click(banner.buttons[0])
    assert [(each.bars, each.text) for each in user.document.annotations] == [((3, 3), "Slowly")]


def test_a_slow_conversion_does_not_hold_up_the_next_file(user, tmp_path):
    (slow := tmp_path / "slow.abc").write_text(SLOW_ABC)
    before = set(multiprocessing.active_children())
    user.window.open(slow)
    user.until(lambda: set(multiprocessing.active_children()) - before)
    (converter,) = set(multiprocessing.active_children()) - before
    user.open(EXAMPLE)
    assert not converter.is_alive()


def test_the_window_is_built_without_numpy():
    code = (
        "import sys; from gui.cli import window; from gui.window import application as a;"
        "qt = a.Application([]); a.configure(); a.MainWindow().grab();"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0


def test_a_piece_is_chosen_from_a_book(user, tmp_path):
    tunes = (f"X:1\nT:{title}\nL:1/4\nK:C\nCDEF|\n\n" for title in ("Reel", "<b>Jig"))
    (book := tmp_path / "book.abc").write_text("".join(tunes))
    user.window.open(book)
    user.until(user.window.contents.isVisible)
    user.qtbot.keyClick(user.window.contents.pieces, Qt.Key.Key_Down)
    user.until(lambda: user.window.windowTitle() == "<b>Jig – Hardbars")
    user.open(EXAMPLE).until(user.window.contents.isHidden)
