"""The little that the library keeps of a piece's analysis. Workers import only this module."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.difficulty.analysis import Analysis, analyse
from core.features.similarity import signature
from core.model.overrides import Overrides
from core.model.score import Floats
from core.model.tonality import score_key
from core.model.words import tempo_unit
from core.readers.read import read_source
from core.readers.source import load_source
from core.remedies.wide_chords import widest_chords
from core.store.records import PieceKey
from core.technique.figures import find_figures

STRIP_STEPS = 20  # of a level
_STRIP_CELLS = 48


@dataclass(frozen=True)
class Summary:
    """Its fields are the cache's columns, so arrays are held as their bytes."""

    title: str
    composer: str
    parts: int
    level: float
    peak: float  # the hardest passage's level
    seconds: float
    beat_quarter: float  # the note in which its tempo is given
    key: str  # empty where none is clear
    figures: str  # the keys of those that it features, with spaces between
    right_span: int  # the widest unrolled chord, in semitones
    left_span: int
    skills: bytes  # float32, hands x SKILLS: the levels that each adds
    strip: bytes  # the hardest bar of each stretch of the piece, in STRIP_STEPS
    signature: bytes  # float32
    digest: str
    edition: bytes  # `Edition.packed`


def summarise(overrides: Mapping[Path, Overrides], path: Path) -> Summary:
    score = read_source(source := load_source(path), overrides.get(path, Overrides()))
    analysis, edition = analyse(score), PieceKey.of(source, score).edition
    key = score_key(score)
    shares = analysis.bar_shares(0, len(score.bars) - 1)
    return Summary(
        " ".join(score.title.split()),
        " ".join(score.composer.split()),
        len(score.parts),
        float(analysis.level),
        _peak(analysis),
        analysis.seconds,
        tempo_unit(score)[1],
        key.name if key.is_clear else "",
        " ".join(find_figures(score).featured()),
        *widest_chords(score),
        np.tensordot(shares, analysis.contributions, 1).astype(np.float32).tobytes(),
        _strip(analysis.bar_levels),
        signature(score).tobytes(),
        edition.fingerprint.digest,
        edition.packed,
    )


def _peak(analysis: Analysis) -> float:
    """In an even piece, where no passage stands out, that of the hardest bar."""
    levels = [passage.level for passage in analysis.passages]
    return float(max(levels) if levels else analysis.bar_levels.max())


def _strip(levels: Floats) -> bytes:
    cells = min(len(levels), _STRIP_CELLS)
    hardest = np.maximum.reduceat(levels, np.arange(cells) * len(levels) // cells)
    return bytes(np.clip(np.round(hardest * STRIP_STEPS), 0, 255).astype(np.uint8))
