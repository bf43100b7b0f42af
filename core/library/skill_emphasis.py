"""What each piece trains: the skills that it asks for more than other pieces of its level do.

By the levels that they add, speed and reading would lead in nearly every piece.
"""

from collections.abc import Sequence

import numpy as np

from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.skills import SKILLS, Skill
from core.library.summary import Summary
from core.model.score import Bools, Floats, Hand
from core.technique.strokes import HANDS

_NEAR_LEVELS = 1.0
_FAR_WEIGHT = 0.02  # so that a piece alone at its level still has others to be measured by
_SMALL_SHARE = 0.005  # a skill that is next to absent everywhere cannot stand out by a trace
_STANDS_OUT = 0.06  # about a quarter of real pieces reach this, in most skills


class SkillEmphasis:
    """Arrays have a row for each of the summaries."""

    def __init__(self, summaries: Sequence[Summary]) -> None:
        packed = np.frombuffer(b"".join(each.skills for each in summaries), dtype=np.float32)
        self._loads = packed.reshape(-1, len(HANDS), len(SKILLS)).astype(float)
        shares = self._loads / np.maximum(self._loads.sum(axis=(1, 2), keepdims=True), 1e-9)
        usual = _usual(shares, np.array([each.level for each in summaries]))
        self._excess = (shares - usual) / np.sqrt(usual + _SMALL_SHARE)
        in_both = np.where(shares.any(axis=1), self._excess.sum(axis=1), -np.inf)
        self.main = in_both.argmax(axis=1)  # places in SKILLS

    def load(self, skill: Skill, hand: Hand | None) -> Floats:
        """The levels that one skill adds, in one hand or in both."""
        by_hand = self._loads[:, :, SKILLS.index(skill)]
        return np.asarray(by_hand.sum(axis=1) if hand is None else by_hand[:, hand])

    def trains(self, skill: Skill, hand: Hand | None) -> Bools:
        """A piece always trains its main skill, in the hand in which that stands out more."""
        place = SKILLS.index(skill)
        excess = self._excess[:, :, place]
        is_main = (self.main == place)[:, None] & (excess == excess.max(axis=1, keepdims=True))
        by_hand = (excess > _STANDS_OUT) | is_main
        return np.asarray(by_hand.any(axis=1) if hand is None else by_hand[:, hand])


def _usual(shares: Floats, levels: Floats) -> Floats:
    """For each piece, the mean shares of the pieces near its level."""
    steps = np.arange(10 * EASIEST, 10 * HARDEST + 1) / 10
    step = steps.searchsorted(levels).clip(max=len(steps) - 1)
    totals = np.zeros((len(steps), *shares.shape[1:]))
    np.add.at(totals, step, shares)
    weights = np.exp(-0.5 * ((steps[:, None] - steps) / _NEAR_LEVELS) ** 2) + _FAR_WEIGHT
    pieces = weights @ np.bincount(step, minlength=len(steps))
    return np.asarray(np.tensordot(weights, totals, 1)[step] / pieces[step, None, None])
