"""Dividing a piece into the stretches of a few bars that get one pattern."""

from collections import Counter
from collections.abc import Sequence

from core.model.bar_range import BarRange
from core.model.score import Hand
from core.remedies.easier.bars import Role, strokes
from core.remedies.easier.texture import Texture

_BARS = 4


def find_phrases(texture: Texture) -> list[BarRange]:
    """Fours, counted afresh at each repeat sign and change of key or metre, and wherever the
    opening of an earlier phrase returns. An upbeat belongs to the phrase that it leads to."""
    score, kinds = texture.score, texture.kinds
    bars = score.bars
    is_full = (bars.length_quarter > 0.6 * bars.metre_quarter).tolist()
    signs = list(zip(bars.key_fifths.tolist(), bars.metres, strict=True))
    openings: set[tuple[int, ...]] = set()
    firsts, count = [0], 0
    for bar in range(len(bars)):
        opening = tuple(kinds[bar : bar + 2])
        is_section = bar > 0 and (
            bars.repeat_start[bar]
            or (bars.repeat_plays[bar - 1] and not bars.ending_passes[bar])
            or (bars.ending_passes[bar - 1] and not bars.ending_passes[bar])
            or signs[bar] != signs[bar - 1]
        )
        returns = count > 1 and opening in openings and len(set(opening)) > 1
        is_last = bar == len(bars) - 1 or bars.ending_passes[bar] > 1
        if count and (is_section or returns or (count >= _BARS and not is_last)):
            firsts.append(bar)
            count = 0
        if is_full[bar] and not count:
            openings.add(opening)
        count += is_full[bar]
    return [BarRange(a, b - 1) for a, b in zip(firsts, [*firsts[1:], len(bars)], strict=True)]


def first_occurrences(texture: Texture, phrases: Sequence[BarRange]) -> list[int]:
    """For each phrase, the first phrase that has at least half of its bars, which may be itself."""
    kinds = [{texture.kinds[bar] for bar in phrase.positions} for phrase in phrases]
    found: list[int] = []
    for own in kinds:
        first = next(i for i, other in enumerate(kinds) if 2 * len(own & other) >= len(own))
        found.append(found[first] if first < len(found) else first)
    return found


def accompaniment_patterns(texture: Texture, phrases: Sequence[BarRange]) -> list[int]:
    """For each phrase, the first phrase in most of whose bars the left hand has the same pattern:
    the same rhythm, with chords and single notes in the same places."""
    firsts: dict[object, int] = {}
    found = []
    for index, phrase in enumerate(phrases):
        patterns = Counter(
            tuple(
                (stroke[0].start, len({tone.pitch_class for tone in stroke}) > 1)
                for stroke in strokes(t for t in texture.tones[bar] if t.hand == Hand.LEFT)
            )
            for bar in phrase.positions
            if texture.roles[bar][Hand.LEFT] is Role.ACCOMPANIMENT
        )
        ((pattern, count),) = patterns.most_common(1) or [((), 0)]
        is_steady = len(pattern) > 2 and 2 * count >= len(phrase.positions)
        found.append(firsts.setdefault(pattern, index) if is_steady else index)
    return found
