"""How to practise some bars: two or three steps that name their notes, some with an exercise."""

from core.remedies.advice.adviser import Adviser
from core.remedies.advice.exercise import Exercise
from core.remedies.advice.spot import Step

__all__ = ["Adviser", "Exercise", "Step"]
