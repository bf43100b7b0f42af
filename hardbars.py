"""The Python API of Hardbars. Only the names here are promised to stay."""

from core.api.easier import simplify
from core.api.features import features
from core.api.practice import advise, grade_of, save_exercise, verdict
from core.api.scores import convert, finger, read_score
from core.difficulty.analysis import analyse
from core.features.tables.plugins import feature, hook
from core.model.score import Hand, NoteFlag, Score
from core.support.errors import HardbarsError

__all__ = [
    "Hand",
    "HardbarsError",
    "NoteFlag",
    "Score",
    "advise",
    "analyse",
    "convert",
    "feature",
    "features",
    "finger",
    "grade_of",
    "hook",
    "read_score",
    "save_exercise",
    "simplify",
    "verdict",
]
