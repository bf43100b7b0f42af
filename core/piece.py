"""A score file as its user has set it up."""

from pathlib import Path

from core.difficulty.analysis import Analysis, analyse
from core.model.annotation import Details
from core.readers.read import read_score


def analyse_piece(path: Path, details: Details) -> Analysis:
    score = read_score(path, details.part)
    analysis = analyse(score.with_tempo(details.qpm) if details.qpm else score)
    _ = analysis.passages  # found now, or the GUI thread would have to
    return analysis
