"""The little that the library keeps of a piece's analysis. Workers import only this module."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.difficulty.analysis import analyse
from core.difficulty.skills import SKILLS
from core.features.similarity import SIGNATURE_LENGTH, signature
from core.model.score import Floats
from core.model.tonality import score_key
from core.model.words import tempo_unit
from core.readers.books import file_of
from core.readers.find import is_other_pdf
from core.readers.read import read_or_unread
from core.readers.source import load_source
from core.remedies.wide_chords import widest_chords
from core.store.fingerprint import Edition
from core.store.records import PieceKey, Record

STRIP_STEPS = 20  # of a level
_STRIP_CELLS = 48


@dataclass(frozen=True)
class Summary:
    """Its fields are the cache's columns, so arrays are held as their bytes."""

    title: str
    composer: str
    parts: int
    level: float  # 0 where it has none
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


def summarise(records: Mapping[Path, Record], path: Path) -> Summary | None:
    """With the settings in the path's record. None for a PDF of other things that has none."""
    if path not in records and is_other_pdf(path):
        return None
    record = records.get(path, Record())
    source = load_source(path).corrected(record.corrections)
    score = read_or_unread(source, record.overrides)
    edition = PieceKey.of(source, score).edition
    if source.span:
        score = replace(score, title=f"{score.title or file_of(path).stem}, {source.span.words}")
    if not score.can_be_rated:
        return unrated(edition, score.title, score.composer)
    analysis = analyse(score)
    key = score_key(score)
    shares = analysis.bar_shares(0, len(score.bars) - 1)
    return Summary(
        " ".join(score.title.split()),
        " ".join(score.composer.split()),
        len(score.parts),
        float(analysis.level),
        analysis.peak_level,
        analysis.seconds,
        tempo_unit(score)[1],
        key.name if key.is_clear else "",
        " ".join(analysis.figures.featured()),
        *widest_chords(score),
        np.tensordot(shares, analysis.contributions, 1).astype(np.float32).tobytes(),
        _strip(analysis.bar_levels),
        signature(score).tobytes(),
        edition.fingerprint.digest,
        edition.packed,
    )


def unrated(edition: Edition, title: str = "", composer: str = "") -> Summary:
    """For pages that are still to be read, or that could not be read well enough."""
    skills, nothing = np.zeros((2, len(SKILLS)), np.float32), np.zeros(SIGNATURE_LENGTH, np.float32)
    figures = (0, 0, skills.tobytes(), bytes(1), nothing.tobytes())
    return Summary(
        title,
        composer,
        1,
        0.0,
        0.0,
        0.0,
        1.0,
        "",
        "",
        *figures,
        edition.fingerprint.digest,
        edition.packed,
    )


def _strip(levels: Floats) -> bytes:
    cells = min(len(levels), _STRIP_CELLS)
    hardest = np.maximum.reduceat(levels, np.arange(cells) * len(levels) // cells)
    return bytes(np.clip(np.round(hardest * STRIP_STEPS), 0, 255).astype(np.uint8))
