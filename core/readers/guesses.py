"""What a reader had to guess, as a few sentences for a teacher."""

from collections.abc import Iterable, Sequence
from enum import Enum

_MOST_NAMED_BARS = 3


class Guess(Enum):
    """Each kind's sentence. `{bars}` stands for "bar 3" or "bars 3 and 7"."""

    NOTE_LEFT_OUT = "What could not be read as a note in {bars} is left out."
    NOTE_LENGTH = "A damaged note in {bars} takes its length from its shape."
    DIVISIONS = "The file gives no unit for its note lengths, so they follow the notes' shapes."
    STAVES_TOGETHER = "The file has the staves of {bars} one after another; they are read together."
    METRE = "The time signature of {bars} cannot be read, so the notes decide the bar's length."
    OSSIA = "The ossia in {bars} is neither rated nor played."
    UNEVEN_LINE = "The voices do not line up in {bars}, so a note there may be missing or early."
    NO_SEGNO = "The dal segno in {bars} has no sign to go back to, so it is not followed."
    INSTRUMENT = "A track names an instrument that does not exist, and is taken for a piano."
    DAMAGED_BYTES = "A little of the file is damaged, so some notes may be missing or wrong."
    TWO_KEYS = "The tracks have different key signatures; the one with more signs is shown."
    KEY_FROM_NOTES = "The key signature is judged from the notes."
    BARS_FROM_NOTES = "The file has one beat to a bar, so the barlines are judged from the notes."


class Guesses:
    """Collects guesses, and folds all of one kind into one sentence."""

    def __init__(self) -> None:
        self._bars: dict[Guess, set[int]] = {}

    def add(self, guess: Guess, bars: Iterable[int] = ()) -> None:
        """`bars` are positions."""
        self._bars.setdefault(guess, set()).update(bars)

    def sentences(self, labels: Sequence[str]) -> tuple[str, ...]:
        """`labels` are the printed numbers of all the bars."""
        return tuple(
            guess.value.format(
                bars=_named([labels[min(at, len(labels) - 1)] for at in sorted(bars)])
            )
            for guess, bars in self._bars.items()
        )


def _named(labels: list[str]) -> str:
    labels = list(dict.fromkeys(labels))
    if len(labels) <= 1:
        return f"bar {''.join(labels)}"
    if len(labels) > _MOST_NAMED_BARS + 1:
        labels[_MOST_NAMED_BARS:] = [f"{len(labels) - _MOST_NAMED_BARS} more"]
    return f"bars {', '.join(labels[:-1])} and {labels[-1]}"
