"""What can be said of almost any notes, for bars that hold no figure or event."""

from core.difficulty.observations import HandBars, Observation
from core.model import words
from core.technique.figures import naming


def compass(h: HandBars) -> Observation | None:
    m, s = h.motion, h.motion.strokes
    low = m.low_note[h.start + s.low[h.span].argmin()]
    high = m.high_note[h.start + s.high[h.span].argmax()]
    if s.high[h.span].max() - s.low[h.span].min() < 3:
        return None
    size = naming.interval_between(m, low, high)
    text = f"notes that range over {size}, {naming.from_to(m, low, high)}"
    return Observation(text, f"range of {size}", h.rows, h.opening)


def note_lengths(h: HandBars) -> Observation | None:
    gaps = h.motion.until_next_quarter[h.span]
    if gaps.max() < 1.2 * gaps.min():
        return None
    return Observation("a mixture of long and short notes", "mixed rhythm", h.rows, h.opening)


def own_part(h: HandBars) -> Observation | None:
    other = naming.other_hand(h.hand)
    if not len(HandBars.of(h.rating, other, h.bars).rows):
        return None
    text = f"its own part to fit with the {naming.hand_name(other)}"
    return Observation(text, "hands together", h.rows, h.opening)


def note_count(h: HandBars) -> Observation:
    count = int(h.motion.strokes.size[h.span].sum())
    text = f"{words.number(count)} note{'s' * (count > 1)} to learn"
    return Observation(text, "the notes", h.rows, h.opening)
