"""The Python API of Hardbars. Only the names here are promised to stay."""

from core.difficulty.analysis import analyse
from core.errors import HardbarsError
from core.features.api import features, read_score
from core.features.plugins import feature, hook
from core.score import Hand, NoteFlag, Score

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
]
