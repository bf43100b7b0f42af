"""What the piece on show asks of this player's hands and level."""

from dataclasses import dataclass

from core.difficulty.analysis import Analysis, tempo_for_level
from core.model.bar_range import BarRange
from core.model.player import Player
from core.remedies.wide_chords import WideChord, beyond_reach


@dataclass(frozen=True)
class Advice:
    chords: tuple[WideChord, ...] = ()
    easy_tempos: tuple[tuple[BarRange, float | None], ...] = ()  # of each hard passage


def advise(as_written: Analysis, player: Player) -> Advice:
    chords = beyond_reach(as_written.score, player.reach)
    if (level := player.level) is None:
        return Advice(chords)
    ranges = [passage.bars for passage in as_written.passages]
    return Advice(chords, tuple((b, tempo_for_level(as_written, *b, level)) for b in ranges))
