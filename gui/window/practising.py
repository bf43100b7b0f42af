"""Puts the practice tools in the window, out of sight until the user asks for them."""

from PySide6.QtCore import QObject, QSettings, QTimer

from gui.practice.bar import PracticeBar
from gui.practice.practice import Practice
from gui.window.frame import Frame


class Practising(QObject):
    def __init__(self, window: Frame) -> None:
        super().__init__(window)
        self.practice = Practice(window.document, window)
        self.bar: PracticeBar | None = None
        self._window = window
        do = window.do
        self.practice.actions.fill(do.practice_menu)
        do.play.triggered.connect(self.practice.toggle_playback)
        do.heat_menu.addAction(self.practice.actions.only_above)
        for page in (do.library, do.pieces):
            page.triggered.connect(self.practice.transport.pause)
        do.practise.setChecked(
            do.practise.isChecked() or bool(QSettings().value("window/practise", False, bool))
        )
        do.practise.toggled.connect(self._show)
        actions = self.practice.actions
        for action in (do.practise, actions.loop, actions.metronome, *actions.hands.actions()):
            action.toggled.connect(self._tell_how_it_plays)
        self._tell_how_it_plays()
        self._show(do.practise.isChecked())
        # Space must sound at once, so the piano is made ready when nothing else is going on.
        self._idle = QTimer(self, singleShot=True, interval=1500)
        self._idle.timeout.connect(self._warm_up)
        self._idle.start()

    def shut_down(self) -> None:
        self._idle.stop()
        self.practice.shut_down()

    def _warm_up(self) -> None:
        if self._window.opener.is_engraving:
            self._idle.start()
        else:
            self.practice.warm_up()

    def _tell_how_it_plays(self) -> None:
        actions = self.practice.actions
        left, _, right = actions.hands.actions()
        modes = (actions.loop, left, right, actions.metronome)
        names = (each.text().replace("&", "") for each in modes if each.isChecked())
        is_in_sight = self._window.do.practise.isChecked()
        self._window.status.playing.setText("" if is_in_sight else " · ".join(names))

    def _show(self, shown: bool) -> None:
        QSettings().setValue("window/practise", shown)
        if shown and self.bar is None:
            self.bar = PracticeBar(self.practice)
            self._window.under_score.addWidget(self.bar)
            self.practice.warm_up()
        if self.bar:
            self.bar.setVisible(shown)
