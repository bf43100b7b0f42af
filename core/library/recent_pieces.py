"""The Score, key and analysis of a piece, from a cache of the last few that were opened."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from core.difficulty.analysis import Analysis, analyse
from core.difficulty.shipped import shipped_models
from core.difficulty.skills import SKILLS
from core.difficulty.topics import TOPICS
from core.model.note_names import current_terms
from core.model.overrides import Overrides
from core.model.score import Score
from core.readers.source import Source
from core.support.recent import recent
from core.technique.figures import FIGURES

if TYPE_CHECKING:
    from core.store.records import PieceKey


def score(
    source: Source, overrides: Overrides, read: Callable[[Source, Overrides], Score]
) -> Score:
    """What `read` gives. Pages get their transcription too."""
    if source.is_pages:
        source.adopt(recent("transcriptions", source.content_key, lambda: source.transcription))
    key = f"{source.content_key} {overrides} {read.__name__}"
    return recent("scores", key, lambda: read(source, overrides))


def piece_key(source: Source, overrides: Overrides, score: Score) -> PieceKey:
    """The key, with its fingerprint worked out. `score` is what `score` gave."""
    from core.store.records import PieceKey

    def compute() -> PieceKey:
        found = PieceKey.of(source, score)
        _ = found.fingerprint
        return found

    return recent("keys", f"{source.content_key} {overrides} {source.path.resolve()}", compute)


def analysis(source: Source, overrides: Overrides, score: Score) -> Analysis:
    """The analysis, with its passages worked out. `score` is what `score` gave."""

    def compute() -> Analysis:
        found = analyse(score)
        _ = found.passages
        return found

    key = f"{source.content_key} {overrides} {current_terms()}"  # reasons name note values
    return recent("analyses", key, compute, (score, shipped_models(), *FIGURES, *TOPICS, *SKILLS))
