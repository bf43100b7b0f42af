"""The transport controls and the keyboard, shown under the score."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from core.model import words
from core.model.score import Hand
from core.support.text import capitalised
from gui.common.dots import dot
from gui.common.icons import icon
from gui.common.widgets import column, status_line
from gui.practice.keyboard import HAND_COLOURS, Keyboard, Keys
from gui.practice.practice import Practice
from gui.state.sheet import Look

_LOOK_BACK = 64  # notes among which to look for those still held


class PracticeBar(QWidget):
    def __init__(self, practice: Practice) -> None:
        super().__init__()
        self._practice = practice
        self._marked_bars: object = None
        self._marked: Keys = frozenset()
        actions, document, transport = practice.actions, practice.document, practice.transport
        self.setAccessibleName("Practice controls")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.play = _button()
        self.play.setAutoRaise(False)
        self.play.setToolTip("Play or stop (Space)")
        self.play.setMinimumWidth(self.fontMetrics().horizontalAdvance("Stop") + 46)
        self.status = status_line()
        self.keyboard = Keyboard()

        row = QHBoxLayout()
        row.setSpacing(2)
        row.addWidget(self.play)
        row.addSpacing(8)
        row.addWidget(self.status, 1)
        left, _, right = hands = actions.hands.actions()
        for action, hand in ((left, Hand.LEFT), (right, Hand.RIGHT)):
            action.setIcon(dot(HAND_COLOURS[hand]))
            action.setIconVisibleInMenu(False)
        for group in (
            [actions.loop, actions.trainer],
            hands,
            [actions.count_in, actions.metronome],
        ):
            row.addSpacing(12)
            for action in group:
                row.addWidget(_button(action))
        layout = column(self, margin=5, spacing=4)
        layout.addLayout(row)
        layout.addWidget(self.keyboard)

        self.play.clicked.connect(practice.toggle_playback)
        for signal in (
            *(document.analysed, document.selection_changed, actions.loop.toggled),
            *(actions.trainer.toggled, transport.playing_changed, transport.moved),
            transport.heard_changed,
        ):
            signal.connect(self._show)
        transport.playing_changed.connect(self._show_play)
        self._show()
        self._show_play()

    def _show_play(self) -> None:
        name = "stop" if self._practice.transport.is_playing else "play"
        self.play.setIcon(icon(name))
        self.play.setText(capitalised(name))

    def _show(self) -> None:
        moment = self._practice.transport.moment
        self.status.setText(self._status())
        down = moment.keys if moment else frozenset()
        fingers = self._fingers(moment.quarter, down) if moment else {}
        self.keyboard.show_keys(self._keys_in_view(), down, fingers)

    def _fingers(self, quarter: float, down: Keys) -> dict[int, int]:
        """By pitch: the finger with which each key that is down was last struck."""
        heard = self._practice.transport.heard
        if heard.piece is None or heard.fingering is None:
            return {}
        notes = heard.piece.score.played
        stop = int(notes.onset_quarter.searchsorted(quarter, "right"))
        recent = slice(max(stop - _LOOK_BACK, 0), stop)
        struck = zip(
            notes.pitch_midi[recent].tolist(), heard.fingering.finger[recent].tolist(), strict=True
        )
        pitches = {pitch for pitch, _ in down}
        return {pitch: finger for pitch, finger in struck if pitch in pitches}

    def _status(self) -> str:
        document, actions = self._practice.transport.heard, self._practice.actions
        if (analysis := document.analysis) is None:
            return ""
        excerpt = self._practice.transport.excerpt
        what = words.bar_range(analysis.score.bars, *document.bars_in_focus)
        if document.selection is None:
            what = "exercise" if document.sheet.look is Look.PLAIN else "whole piece"
        elif excerpt.last is None:
            what = f"from {what}"
        tempo = f"{analysis.tempo:.0%}"
        if actions.trainer.isChecked():
            following = actions.options(analysis.tempo).next_tempo
            tempo += f", then {following:.0%}" if following != analysis.tempo else ", full speed"
        return f"{capitalised(what)} at {tempo}"

    def _keys_in_view(self) -> Keys:
        """Of the bar that is being heard, or else of the selected bar."""
        document, bar = self._practice.transport.heard, self._practice.transport.bar
        if bar is None and document.selection:
            bar = document.selection.end
        if document.analysis is None or bar is None:
            return frozenset()
        if (document.analysis.score, bar) != self._marked_bars:
            self._marked_bars = document.analysis.score, bar
            notes = document.analysis.score.played
            notes = notes.take(notes.bar == bar)
            self._marked = frozenset(
                zip(notes.pitch_midi.tolist(), map(Hand, notes.hand), strict=True)
            )
        return self._marked


def _button(action: QAction | None = None) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setIconSize(QSize(18, 18))
    button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
    if action:
        button.setDefaultAction(action)
        button.setAccessibleName(action.text().replace("&", ""))
    if action is None or not action.icon().isNull():
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button
