"""The practice room's state. It is always there, whether or not its widgets are on show."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from core.model.bar_range import BarRange
from core.model.player import Player
from core.playback.player import AudioPlayer
from core.playback.request import Excerpt
from core.remedies.wide_chords import reach_annotations
from core.store import records
from core.store.records import Resume, State
from gui.common.worker import Worker, close_workers
from gui.practice.actions import PracticeActions
from gui.practice.advice import Advice, advise
from gui.practice.files import SoundFiles
from gui.practice.hands import HandsDialog
from gui.practice.transport import Transport
from gui.state.document import Document
from gui.state.shown_score import SLOWEST_PERCENT

_FIRST_TRAINING_TEMPO = 0.6


class Practice(QObject):
    advised = Signal()  # `advice`

    def __init__(
        self,
        document: Document,
        parent: QObject | None = None,
        player: AudioPlayer | None = None,
    ) -> None:
        super().__init__(parent)
        self.document = document
        marks = self.marks = document.user_data
        self.advice = Advice()
        self.actions = actions = PracticeActions(self)
        self.files = SoundFiles(document, self)
        self._player = player or AudioPlayer()
        self.transport = Transport(document, actions, self._player, self)
        self._adviser, self._warmer = Worker(self), Worker(self)
        self._advised_on: object = None
        self._resumed: Path | None = None
        self._is_resuming = False
        document.opened.connect(self._open)
        document.analysed.connect(self._advise)
        for signal in (document.analysed, document.selection_changed, actions.loop.toggled):
            signal.connect(self._keep_place)
        marks.player_changed.connect(self._advise)
        marks.player_changed.connect(self._tint)
        self.transport.played_through.connect(self._keep_progress)
        self.files.soundfont_changed.connect(self._change_piano)
        actions.only_above.toggled.connect(self._tint)
        actions.trainer.triggered.connect(self._leave_room_to_train)
        actions.player.triggered.connect(self._ask_for_player)
        actions.export.triggered.connect(self._export)
        actions.choose_font.triggered.connect(self.files.ask_for_soundfont)
        actions.default_font.triggered.connect(lambda: self.files.use_soundfont(None))

        self._take_soundfont()
        self._advise()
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
        if tempo := self.progress(bars).tempo or dict(self.advice.easy_tempos).get(bars):
            self.document.set_tempo(max(tempo, SLOWEST_PERCENT / 100))
        self.actions.loop.setChecked(True)
        self.transport.play()

    def passages(self) -> list[BarRange]:
        """The hard passages, and then any other bars that the user has practised."""
        record, hard = self.marks.record, [passage.bars for passage in self.document.sheet.passages]
        begun = [p.bars for p in record.practice if p != records.Progress(p.first, p.last)]
        return list(dict.fromkeys([*hard, *begun]))

    def progress(self, bars: BarRange) -> records.Progress:
        kept = (each for each in self.marks.record.practice if each.bars == bars)
        return next(kept, records.Progress(*bars))

    def shut_down(self) -> None:
        """Call this before the document is closed, so that the place is kept."""
        self.transport.pause()
        close_workers(self)
        self._player.close()

    def _open(self) -> None:
        self._advised_on, self.advice = None, Advice()
        self.advised.emit()
        self._resume()

    def _resume(self) -> None:
        """The document has gone back to her bars and her tempo, which leaves the loop."""
        document, resume = self.document, self.marks.record.resume or Resume()
        if document.path != self._resumed:
            self._resumed, self._is_resuming = document.path, True
            self.actions.loop.setChecked(resume.loop == document.bars_in_focus)
            self._is_resuming = False

    def _keep_place(self) -> None:
        document, kept = self.document, self.marks.record.resume or Resume()
        if document.analysis and not self._is_resuming:
            bar = document.selection.first if document.selection else kept.bar
            loop = document.bars_in_focus if self.actions.loop.isChecked() else None
            if (resume := Resume(bar, loop, document.analysis.tempo)) != kept:
                self.marks.set_resume(resume)

    def _keep_progress(self, excerpt: Excerpt, tempo: float) -> None:
        """Bars become a passage of the user's own by being looped."""
        if excerpt.last is None:
            return
        bars = BarRange(excerpt.first, excerpt.last)
        before = self.progress(bars)
        state = State.WORKING if before.state is State.TO_DO else before.state
        after = replace(before, state=state, tempo=tempo)
        if after != before and (self.actions.loop.isChecked() or bars in self.passages()):
            self.marks.set_practice(after)

    def _advise(self) -> None:
        analysis, player = self.document.as_written, self.marks.player
        if analysis and (analysis, player) != self._advised_on:
            self._advised_on = analysis, player
            for action in (self.actions.count_in, self.actions.metronome):
                action.setEnabled(not analysis.score.is_live)  # a recording has no beat to count
            if player == Player():
                self._adviser.cancel()
                self._take_advice(Advice())
            else:
                self._adviser.run(partial(advise, analysis, player), self._take_advice)

    def _take_advice(self, advice: Advice) -> None:
        self.advice = advice
        self.document.annotate("reach", reach_annotations(advice.chords))
        self.advised.emit()

    def _tint(self) -> None:
        level, action = self.marks.player.level, self.actions.only_above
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

    def _ask_for_player(self) -> None:
        HandsDialog(self.marks, self.actions.only_above, QApplication.activeWindow()).open()

    def _export(self) -> None:
        if self.document.analysis:
            self.files.ask_to_export(self.actions.options(self.document.analysis.tempo))
