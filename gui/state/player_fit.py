"""What the piece on show asks of the player's hands and level."""

from functools import lru_cache, partial

from PySide6.QtCore import QObject, Signal

from core.difficulty.analysis import Analysis
from core.model.bar_range import BarRange
from core.model.player import Player
from core.remedies.tempo_ladder import tempo_at_level
from core.remedies.verdict import Verdict, find_verdict
from core.remedies.wide_chords import WideChord, beyond_reach, reach_annotations
from gui.common.worker import Worker
from gui.state.players import Players
from gui.state.shown_score import SLOWEST_PERCENT, ShownScore
from gui.state.user_data import UserData


class PlayerFit(QObject):
    changed = Signal()  # `verdict` and `chords`
    paced = Signal()  # `start_tempo` has its answer ready for the selected bars

    def __init__(self, shown: ShownScore, user_data: UserData, players: Players) -> None:
        super().__init__(shown)
        self.verdict: Verdict | None = None  # None while it is being found, or nothing is known
        self.chords: tuple[WideChord, ...] = ()
        self._shown, self._user_data, self._players = shown, user_data, players
        self._judge, self._pacer = (
            Worker(self, waits_for_paint=True),
            Worker(self, waits_for_paint=True),
        )
        self._judged: object = None
        self._tempo_at_level = lru_cache(maxsize=8)(_tempo_at_level)
        shown.opened.connect(self._forget)
        user_data.switched.connect(self._forget)
        for signal in (
            shown.analysed,
            user_data.changed,
            user_data.player_changed,
            players.changed,
        ):
            signal.connect(self._refresh)
        for signal in (shown.selection_changed, user_data.changed, self.changed):
            signal.connect(self._pace)
        self._refresh()

    def start_tempo(self, bars: BarRange) -> float | None:
        """The tempo that she last reached in those bars, or else where they are at her level."""
        if self._shown.selection is None:  # for the whole piece, the verdict names a tempo
            return None
        if reached := self._user_data.record.progress(bars).tempo:
            return max(reached, SLOWEST_PERCENT / 100)
        return self._tempo_at_level(self._shown.as_written, bars, self._user_data.player.level)

    def _forget(self) -> None:
        self._judged = None
        self._tempo_at_level.cache_clear()
        self._take((None, ()))

    def _refresh(self) -> None:
        analysis, player = self._shown.as_written, self._user_data.player
        asked = player, self._user_data.record.details.level, self._players.name
        if analysis and (analysis, asked) != self._judged:
            self._judged = analysis, asked
            if player == Player():
                self._judge.cancel()
                self._take((None, ()))
            else:
                self._judge.run(partial(_judged, analysis, *asked), self._take)

    def _take(self, found: tuple[Verdict | None, tuple[WideChord, ...]]) -> None:
        self.verdict, self.chords = found
        self._shown.annotate("reach", reach_annotations(self.chords))
        self.changed.emit()

    def _pace(self) -> None:
        asked = self._shown.as_written, self._shown.bars_in_focus, self._user_data.player.level
        self._pacer.run(partial(self._tempo_at_level, *asked), lambda _: self.paced.emit())


def _judged(
    analysis: Analysis, player: Player, own_level: float | None, name: str
) -> tuple[Verdict, tuple[WideChord, ...]]:
    chords = beyond_reach(analysis.score, player.reach)
    return find_verdict(analysis, player, own_level, name), chords


def _tempo_at_level(analysis: Analysis | None, bars: BarRange, level: float | None) -> float | None:
    if analysis is None or level is None:
        return None
    return tempo_at_level(analysis, bars, level)
