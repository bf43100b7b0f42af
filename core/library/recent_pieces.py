"""The Score, key and analysis of a piece, from a cache of the last few that were opened."""

from __future__ import annotations

from typing import TYPE_CHECKING

from core.difficulty.analysis import Analysis, analyse
from core.difficulty.shipped import shipped_models
from core.difficulty.skills import SKILLS
from core.difficulty.topics import TOPICS
from core.model.note_names import current_terms
from core.model.overrides import Overrides
from core.model.score import Score
from core.readers.read import read_source
from core.readers.source import Source
from core.support.recent import recent
from core.technique.figures import FIGURES

if TYPE_CHECKING:
    from core.store.records import PieceKey


def score(source: Source, overrides: Overrides) -> Score:
    key = f"{source.content_key} {overrides}"
    return recent("scores", key, lambda: read_source(source, overrides))


def piece_key(source: Source, overrides: Overrides, read: Score) -> PieceKey:
    """The key, with its fingerprint worked out. `read` is what `score` gave."""
    from core.store.records import PieceKey

    def compute() -> PieceKey:
        found = PieceKey.of(source, read)
        _ = found.fingerprint
        return found

    return recent("keys", f"{source.content_key} {overrides} {source.path.resolve()}", compute)


def analysis(source: Source, overrides: Overrides, read: Score) -> Analysis:
    """The analysis, with its passages worked out. `read` is what `score` gave."""

    def compute() -> Analysis:
        found = analyse(read)
        _ = found.passages
        return found

    key = f"{source.content_key} {overrides} {current_terms()}"  # reasons name note values
    return recent("analyses", key, compute, (read, shipped_models(), *FIGURES, *TOPICS, *SKILLS))
