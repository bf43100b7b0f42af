"""The Python API of Hardbars. Only the names here are promised to stay."""

from core.difficulty.analysis import analyse
from core.features.api import features, read_score
from core.features.tables.plugins import feature, hook
from core.model.score import Hand, NoteFlag, Score
from core.remedies.easier.api import simplify
from core.support.errors import HardbarsError

__all__ = [
    "Hand",
    "HardbarsError",
    "NoteFlag",
    "Score",
    "analyse",
    "feature",
    "features",
    "hook",
    "read_score",
    "simplify",
]
