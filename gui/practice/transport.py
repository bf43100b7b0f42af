"""Plays what is selected in the document, and keeps its cursor and tempo in step."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from core.model.score import Score
from core.playback.messages import Ended, Moment
from core.playback.player import AudioPlayer
from core.playback.request import Excerpt, Options
from gui.practice.actions import PracticeActions
from gui.state.document import Document
from gui.state.shown_score import ShownScore


class Transport(QObject):
    playing_changed = Signal()
    heard_changed = Signal()
    moved = Signal()  # `moment`
    played_through = Signal(Excerpt, float)  # with the tempo factor

    def __init__(
        self, document: Document, actions: PracticeActions, player: AudioPlayer, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.soundfont: Path | None = None
        self.moment: Moment | None = None
        self._document, self._actions, self._player = document, actions, player
        self.heard: ShownScore = document  # or an exercise or an easier version of it
        self._playing: tuple[Score, Excerpt] | None = None
        self._options = Options()
        self._poll = QTimer(self, interval=15)
        self._poll.timeout.connect(self._listen)
        # A drag across bars changes the selection many times, and only the last is meant.
        self._settling = QTimer(self, singleShot=True, interval=150)
        self._settling.timeout.connect(self._follow_selection)
        self.follow(document)
        actions.hands.triggered.connect(self._adjust)
        for action in (actions.metronome, actions.trainer, actions.loop):
            action.toggled.connect(self._adjust)
        actions.loop.toggled.connect(lambda looping: self._reconsider() if looping else None)

    @property
    def is_playing(self) -> bool:
        return self._playing is not None

    @property
    def excerpt(self) -> Excerpt:
        """What Play would play. One selected bar is a place to start from, unless it is looped."""
        if (selection := self.heard.selection) is None:
            return Excerpt()
        is_passage = selection.first < selection.last or self._actions.loop.isChecked()
        return Excerpt(selection.first, selection.last if is_passage else None)

    @property
    def bar(self) -> int | None:
        """The bar that is being heard."""
        if self._playing is None or self.moment is None:
            return None
        return int(self._playing[0].bars.start_quarter.searchsorted(self.moment.quarter)) - 1

    def play(self) -> None:
        if analysis := self.heard.analysis:
            self._options = self._actions.options(analysis.tempo)
            self._player.play(analysis.score, self.excerpt, self._options, self.soundfont)
            self._playing, self.moment = (analysis.score, self.excerpt), None
            self._poll.start()
            self.playing_changed.emit()

    def follow(self, shown: ShownScore) -> None:
        """Keep in step with a score that may come to be heard."""
        shown.opened.connect(lambda: self.stop() if shown is self.heard else None)
        shown.analysed.connect(self._adjust)
        shown.selection_changed.connect(self._reconsider)

    def listen_to(self, shown: ShownScore, from_same_bar: bool = False) -> None:
        """Make it the score that is played. If the music was playing, it goes on in that score."""
        if shown is not self.heard:
            was_playing = self.is_playing
            self.pause() if from_same_bar else self.stop()
            self.heard = shown
            self.heard_changed.emit()
            if was_playing and from_same_bar:
                self.play()

    def pause(self) -> None:
        """Stop, so that Play goes on from this bar. A passage starts again from its beginning."""
        bar, is_passage = self.bar, self.excerpt.last is not None or self._options.loop
        self.stop()
        if bar is not None and not is_passage:
            self.heard.select(bar)

    def stop(self) -> None:
        if self._playing:
            self._player.stop()
            self._poll.stop()
            self._settling.stop()
            self._playing = self.moment = None
            self.heard.move_cursor(None)
            self.playing_changed.emit()
            self.moved.emit()

    def _reconsider(self) -> None:
        if self._playing:
            self._settling.start()

    def _follow_selection(self) -> None:
        is_wanted = self.heard.selection or self._options.loop
        if self._playing and is_wanted and self.excerpt != self._playing[1]:
            self.play()

    def _adjust(self) -> None:
        if self._playing and (analysis := self.heard.analysis):
            if analysis.score is not self._playing[0]:
                self.play()
            elif (options := self._actions.options(analysis.tempo)) != self._options:
                self._options = options
                self._player.adjust(options)

    def _listen(self) -> None:
        before = self.moment
        for event in self._player.events():
            if isinstance(event, Ended):
                self._end(event.problem)
                return
            if self.moment and event.lap > self.moment.lap:
                self._finish_lap()
                if event.tempo != self.moment.tempo and self._options.trainer:
                    self._options = replace(self._options, tempo=event.tempo)
                    self._document.set_tempo(event.tempo)
            self.moment = event
        if self.moment and self.moment is not before:
            if self.moment.quarter != self.heard.cursor_quarter:
                self.heard.move_cursor(self.moment.quarter)
            self.moved.emit()

    def _end(self, problem: str) -> None:
        if problem:
            self._document.told.emit(problem)
        else:
            self._finish_lap()
        self.stop()

    def _finish_lap(self) -> None:
        if self._playing and self.moment and self.heard is self._document:
            self.played_through.emit(self._playing[1], self.moment.tempo)
