"""From the bar numbers that a user reads on the page to bar positions."""

import re

from core.model.bar_range import BarRange
from core.model.score import Bars
from core.support.errors import HardbarsError


def find_bars(bars: Bars, text: str) -> BarRange:
    """The first and last position of "12", "9-16" or "9-". Where numbers restart, the earliest."""
    labels: list[str] = bars.label.tolist()
    text = text.strip()
    ends = [text] if text in labels else re.split(r"\s*(?:-|–|\.\.|to)\s*", text, maxsplit=1)
    places = [0]
    for end in ends:
        if not end and len(places) == 2:
            return BarRange(places[1], len(labels) - 1)
        if end not in labels[places[-1] :]:
            after = f" after bar {ends[0]}" if end in labels else ""
            raise HardbarsError(
                f"There is no bar “{end}”{after}: this piece runs from bar {labels[0]} "
                f"to bar {labels[-1]}."
            )
        places.append(labels.index(end, places[-1]))
    first, last = places[1], places[-1]
    # Both halves of a split bar can carry its number.
    return BarRange(first, last + (labels[last + 1 : last + 2] == [labels[last]]))


def find_ranges(bars: Bars, text: str) -> tuple[BarRange, ...]:
    """Such as "9-16, 40"."""
    return tuple(find_bars(bars, each) for each in text.split(",") if each.strip())
