"""The length of a MusicXML bar, which the file never states."""

import math
from dataclasses import dataclass


@dataclass(slots=True)
class Extent:
    """How far into a bar each kind of thing reaches, over all parts."""

    may_be_short: bool
    printed: float = 0.0
    padding: float = 0.0  # hidden notes and gaps
    bar_rest: float = 0.0

    def length(self, metre: tuple[int, int] | None) -> float:
        """Padding can complete a bar, but only what is printed can overfill it."""
        # Some editors give a pickup's bar rest the length of a whole bar.
        bar_rest = 0.0 if self.may_be_short and self.printed else self.bar_rest
        full = 4 * metre[0] / metre[1] if metre else math.inf
        return max(self.printed, min(max(self.padding, bar_rest), full))
