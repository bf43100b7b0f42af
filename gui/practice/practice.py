"""Ties playback to the player's place and progress, whether or not the practice bar is shown."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from core.model.bar_range import BarRange
from core.playback.player import AudioPlayer
from core.playback.request import Excerpt
from core.store.records import Resume, State
from gui.common.worker import Worker, close_workers
from gui.practice.actions import PracticeActions
from gui.practice.files import SoundFiles
from gui.practice.transport import Transport
from gui.state.document import Document

_FIRST_TRAINING_TEMPO = 0.6


class Practice(QObject):
    def __init__(
        self,
        document: Document,
        parent: QObject | None = None,
        player: AudioPlayer | None = None,
    ) -> None:
        super().__init__(parent)
        self.document = document
        self._user_data = document.user_data
        self.actions = actions = PracticeActions(self)
        self.files = SoundFiles(document, self)
        self._player = player or AudioPlayer()
        self.transport = Transport(document, actions, self._player, self)
        self._warmer = Worker(self)
        self._is_resuming = False
        document.resumed.connect(self._resume)
        document.analysed.connect(self._offer_clicks)
        for signal in (
            *(document.analysed, document.selection_changed),
            *(actions.loop.toggled, actions.hands.triggered),
        ):
            signal.connect(self._keep_place)
        self._user_data.player_changed.connect(self._tint)
        self.transport.played_through.connect(self._keep_progress)
        self.files.soundfont_changed.connect(self._change_piano)
        actions.only_above.toggled.connect(self._tint)
        actions.trainer.triggered.connect(self._leave_room_to_train)
        actions.loop.triggered.connect(self._slow_down_to_loop)
        actions.export.triggered.connect(self._export)
        actions.choose_font.triggered.connect(self.files.ask_for_soundfont)
        actions.default_font.triggered.connect(lambda: self.files.use_soundfont(None))

        self._take_soundfont()
        self._offer_clicks()
        self._tint()
        self._resume()

    def warm_up(self) -> None:
        """Start the sound's helper processes, so that the first note comes at once."""
        self._warmer.run(partial(self._player.warm_up, self.transport.soundfont), lambda _: None)

    def toggle_playback(self) -> None:
        if self.transport.is_playing:
            self.transport.pause()
        else:
            self.transport.play()

    def loop(self, bars: BarRange) -> None:
        """Loop a passage, at the tempo last reached in it, or else where it is at her level."""
        self.transport.stop()
        self.document.select(*reversed(bars))
        if tempo := self.document.fit.start_tempo(bars):
            self.document.set_tempo(tempo)
        self.actions.loop.setChecked(True)
        self.transport.play()

    def shut_down(self) -> None:
        """Call this before the document is closed, so that the place is kept."""
        self.transport.pause()
        close_workers(self)
        self._player.close()

    def _resume(self) -> None:
        """The document has gone back to her bars and tempo, which leaves the loop and hand."""
        resume, self._is_resuming = self._user_data.record.resume or Resume(), True
        self.transport.stop()
        self.actions.loop.setChecked(resume.loop == self.document.bars_in_focus)
        self.actions.choose_hand(resume.hand)
        self._is_resuming = False

    def _slow_down_to_loop(self, is_on: bool) -> None:
        """A tempo that she has set herself is left alone."""
        document, analysis = self.document, self.document.analysis
        is_untouched = analysis and analysis.tempo == 1 and self.transport.heard is document
        if is_on and is_untouched and document.selection:
            document.set_tempo(document.fit.start_tempo(document.selection.bars) or 1.0)

    def _offer_clicks(self) -> None:
        if analysis := self.document.analysis:
            for action in (self.actions.count_in, self.actions.metronome):
                action.setEnabled(not analysis.score.is_live)  # a recording has no beat to count

    def _keep_place(self) -> None:
        document, kept = self.document, self._user_data.record.resume or Resume()
        if document.analysis and not self._is_resuming:
            bar = document.selection.first if document.selection else kept.bar
            loop = document.bars_in_focus if self.actions.loop.isChecked() else None
            if (resume := Resume(bar, loop, document.analysis.tempo, self.actions.hand)) != kept:
                self._user_data.set_resume(resume)

    def _keep_progress(self, excerpt: Excerpt, tempo: float) -> None:
        """Bars become a passage of the user's own by being looped."""
        if excerpt.last is None:
            return
        bars = BarRange(excerpt.first, excerpt.last)
        before = self._user_data.record.progress(bars)
        state = State.WORKING if before.state is State.TO_DO else before.state
        after = replace(before, state=state, tempo=tempo)
        is_listed = self.actions.loop.isChecked() or bars in self.document.practice_passages
        if after != before and is_listed:
            self._user_data.set_practice(after)

    def _tint(self) -> None:
        level, action = self._user_data.player.level, self.actions.only_above
        action.setEnabled(level is not None)
        if (wanted := level if action.isChecked() else None) != self.document.heat.only_above:
            self.document.tint_only_above(wanted)

    def _leave_room_to_train(self, is_on: bool) -> None:
        if is_on and (analysis := self.document.analysis) and analysis.tempo >= 1:
            self.document.set_tempo(_FIRST_TRAINING_TEMPO)

    def _take_soundfont(self) -> None:
        self.transport.soundfont = self.files.soundfont
        self.actions.default_font.setEnabled(self.files.soundfont is not None)

    def _change_piano(self) -> None:
        self._take_soundfont()
        font = self.files.soundfont
        self.document.told.emit(f"Playing on {font.name if font else 'the standard piano'}.")
        if self.transport.is_playing:
            self.transport.pause()
            self.transport.play()
        else:
            self.warm_up()

    def _export(self) -> None:
        if self.document.analysis:
            self.files.ask_to_export(self.actions.options(self.document.analysis.tempo))
