"""What to play, and how."""

from dataclasses import dataclass

from core.model.score import Hand

TRAINER_STEP = 0.05  # of the piece's own tempo, each time round


@dataclass(frozen=True)
class Excerpt:
    """Bar positions, inclusive.

    A passage is played as it stands on the page. With no `last`, the piece is played from `first`
    to its end, through its repeats, endings and jumps.
    """

    first: int = 0
    last: int | None = None


@dataclass(frozen=True)
class Options:
    """All of these may change while the music plays."""

    tempo: float = 1.0  # a factor on the score's own
    hand: Hand | None = None  # to be heard alone
    count_in: bool = False
    metronome: bool = False
    loop: bool = False
    trainer: bool = False  # each time round is a step faster, up to the piece's own tempo

    @property
    def next_tempo(self) -> float:
        """For the next time round."""
        if not self.trainer or self.tempo >= 1:
            return self.tempo
        return min(round(self.tempo + TRAINER_STEP, 4), 1.0)
