"""A score file as its user has set it up."""

from pathlib import Path

from core.annotation import Details
from core.readers.read import read_score
from core.score import Score


def read_piece(path: Path, details: Details) -> Score:
    score = read_score(path, details.part)
    return score.with_tempo(details.qpm) if details.qpm else score
