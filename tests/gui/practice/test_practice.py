"""The practice room as a learner uses it, with real storage and a silent audio device."""

import subprocess
import sys
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.model.annotation import AnnotationKind
from core.model.player import Player, Reach
from core.model.score import Hand
from core.playback.player import AudioPlayer
from core.readers.read import read_score
from core.store import records
from core.store.records import State
from gui.common.widgets import column
from gui.common.worker import Worker
from gui.inspector.chords import ChordList
from gui.inspector.piece import PiecePanel
from gui.practice.bar import PracticeBar
from gui.practice.practice import Practice
from gui.practice.progress import ProgressButton
from gui.state.document import Document
from tests.core.playback.scores import kern
from tests.gui.documents import open_in
from tests.support import ROOT

PATIENCE_MS = 20_000
LINES = "=1; 2C | 2c; =2; 2D | 2d; =3; 2C 2e | 2ggg; =4; 2F | 2f; =5; 2G | 2g"


class Room(QWidget):
    def __init__(self, qtbot, path):
        super().__init__()
        self.wait = lambda condition: qtbot.waitUntil(
            lambda: bool(condition()), timeout=PATIENCE_MS
        )
        self.click = lambda widget: qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.document = Document(self)
        self.told = []
        self.document.told.connect(self.told.append)
        self.practice = Practice(self.document, self, AudioPlayer(silent=True))
        self.do, self.transport = self.practice.actions, self.practice.transport
        self.bar = PracticeBar(self.practice)
        self.open(path)
        self.panel, self.progress = PiecePanel(self.document), ProgressButton(self.document)
        self.chords = ChordList(self.document)
        layout = column(self)
        for widget in (self.bar, self.panel, self.progress, self.chords):
            layout.addWidget(widget)
        self.show()

    def open(self, path):
        open_in(self.document, path)

    def closeEvent(self, event):
        self.practice.shut_down()
        self.document.close()


@pytest.fixture
def piece(tmp_path):
    (path := tmp_path / "study.krn").write_text(kern(LINES, metre="2/4", qpm=300))
    return path


@pytest.fixture
def room(qtbot, piece):
    with closing(Room(qtbot, piece)) as room:
        yield room


def test_play_goes_from_the_selected_bar_with_cursor_and_keys(room):
    cursor, lit = [], set()
    room.document.cursor_moved.connect(lambda: cursor.append(room.document.cursor_quarter))
    room.transport.moved.connect(lambda: lit.update(room.bar.keyboard.down))
    room.document.select(3)
    assert room.bar.keyboard.marked == {(53, Hand.LEFT), (65, Hand.RIGHT)}
    assert room.bar.status.text() == "From bar 4 at 100%"
    room.do.hands.actions()[0].trigger()
    room.click(room.bar.play)
    assert room.bar.play.text() == "Stop"
    room.wait(lambda: room.bar.play.text() == "Play")
    assert cursor == [pytest.approx(6), pytest.approx(8), None]
    assert lit == {(53, Hand.LEFT), (55, Hand.LEFT)}
    assert room.told == []


def test_closing_in_the_middle_keeps_the_place(qtbot, piece):
    with closing(Room(qtbot, piece)) as room:
        room.document.set_tempo(0.5)
        room.practice.toggle_playback()
        room.wait(lambda: room.transport.bar)
        bar = room.transport.bar
    with closing(Room(qtbot, piece)) as room:
        assert room.document.bars_in_focus == (bar, bar)
        assert not room.do.loop.isChecked()


def test_training_moves_the_slider_and_all_is_there_tomorrow(qtbot, piece):
    with closing(Room(qtbot, piece)) as room:
        room.document.select(0, 1)
        room.document.set_tempo(0.92)
        room.do.trainer.trigger()
        room.do.metronome.trigger()
        room.do.hands.actions()[2].trigger()
        room.practice.toggle_playback()
        room.wait(lambda: room.document.user_data.record.progress((0, 1)).tempo == 1)
        assert room.document.analysis.tempo == 1
        room.document.set_tempo(0.7)
    with closing(Room(qtbot, piece)) as room:
        assert (room.document.bars_in_focus, room.document.analysis.tempo) == ((0, 1), 0.7)
        assert room.do.loop.isChecked()
        assert room.do.metronome.isChecked()
        assert room.progress.text() == "Working, 100%"
        assert room.do.hand is Hand.RIGHT


def test_each_piece_has_its_own_place(room, piece, tmp_path):
    (other := tmp_path / "other.krn").write_text(kern("=1; 1A | 1a; =2; 1B | 1b"))
    room.document.select(2, 3)
    room.document.set_tempo(0.5)
    room.do.loop.trigger()
    room.practice.toggle_playback()
    room.open(other)
    assert not room.transport.is_playing
    assert not room.do.loop.isChecked()
    assert (room.document.selection, room.document.analysis.tempo) == (None, 1)
    assert room.document.user_data.record.resume is None
    room.open(piece)
    assert (room.document.bars_in_focus, room.document.analysis.tempo) == ((2, 3), 0.5)
    assert room.do.loop.isChecked()


def test_a_passage_is_looped_at_its_tempo_marked_done_and_forgotten(room):
    room.document.user_data.set_practice(records.Progress(3, 4, State.WORKING, 0.8))
    room.click(room.panel.passages.buttons[room.document.practice_passages.index((3, 4))])
    room.practice.loop(room.document.bars_in_focus)
    assert room.bar.status.text() == "Bars 4–5 at 80%"
    assert room.transport.is_playing
    room.transport.stop()
    choices = {action.text(): action for action in room.progress.menu().actions()}
    choices["Done"].trigger()
    assert room.document.user_data.record.practice == (records.Progress(3, 4, State.DONE, 0.8),)
    assert "1 of" in room.panel.caption.text()
    choices["Forget this progress"].trigger()
    assert (3, 4) not in room.document.practice_passages


def test_a_loop_follows_the_selection(room):
    room.practice.loop((0, 0))
    room.wait(lambda: room.transport.bar == 0)
    room.document.select(4)
    room.wait(lambda: room.transport.bar == 4)


def test_bars_marked_as_hard_are_listed(room):
    room.document.user_data.toggle((0, 1), AnnotationKind.HARD)
    room.click(room.panel.passages.buttons[0])
    assert room.document.bars_in_focus == (0, 1)


def test_reach_flags_the_page_and_fills_the_list(room):
    room.document.user_data.set_player(Player(Reach(left=14)))
    room.wait(lambda: room.document.annotations)
    (flag,) = room.document.annotations
    assert (flag.kind, flag.first, flag.text) == (AnnotationKind.REACH, 2, "LH tenth: roll it")
    (button,) = room.chords.cards.buttons
    assert (button.card.heading, button.card.text) == ("Left hand, a tenth", "Bar 3: roll it.")
    room.click(button)
    assert (room.document.bars_in_focus, room.document.highlighted) == ((2, 2), set(flag.notes))
    room.document.user_data.set_player(Player(Reach(left=16)))
    room.wait(lambda: room.document.annotations == ())
    assert room.chords.isHidden()


def test_tint_only_above_my_level(room):
    assert not room.do.only_above.isEnabled()
    room.document.user_data.set_player(Player(level=4.0))
    room.do.only_above.trigger()
    assert room.document.heat.only_above == 4
    room.document.user_data.set_player(Player())
    assert room.document.heat.only_above is None


def test_export_writes_the_selection(room, tmp_path):
    room.document.select(1)
    room.do.loop.trigger()
    room.practice.files.export(target := tmp_path / "bar.mid", room.do.options(1.0))
    room.wait(lambda: room.told[-1].startswith("Saved"))
    assert read_score(target).notes.pitch_midi.tolist() == [50, 62]


def test_a_file_that_is_no_soundfont_is_not_kept(room, piece):
    room.practice.files.try_soundfont(piece)
    room.wait(lambda: room.told)
    assert "not an .sf2 file" in room.told[0]
    assert room.practice.files.soundfont is None


def test_the_widgets_fit(room):
    assert room.bar.sizeHint().height() <= 100
    assert room.bar.minimumSizeHint().width() <= 900
    assert room.panel.minimumSizeHint().width() <= 320


def test_the_window_loads_no_audio_library():
    code = "import sys, gui.practice.bar; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "gui.practice.transport" in loaded
    assert not {"miniaudio", "midirenderer", "mido"}.intersection(loaded)


def test_a_closed_document_leaves_no_work_to_begin(room):
    room.document.select(1)
    workers = room.document.findChildren(Worker)
    assert any(each.is_busy for each in workers)
    room.close()
    assert not any(each.is_busy for each in workers)
