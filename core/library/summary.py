"""The little that the library keeps of a piece's analysis. Workers import only this module."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mode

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
from core.remedies.wide_chords import SPANS, count_spans, widest_chords
from core.store.fingerprint import Edition
from core.store.records import PieceKey, Record
from core.technique.strokes import HANDS

STRIP_STEPS = 20  # of a level
_STRIP_CELLS = 48


@dataclass(frozen=True)
class Summary:
    """Its fields are the cache's columns, so arrays are held as their bytes."""

    title: str
    composer: str
    digest: str
    edition: bytes  # `Edition.packed`
    parts: int = 1
    level: float = 0.0  # 0 where it has none
    peak: float = 0.0  # the hardest passage's level
    seconds: float = 0.0
    beat_quarter: float = 1.0  # the note in which its tempo is given
    key: str = ""  # empty where none is clear
    metre: str = ""  # that of most bars, such as "3/4"; empty for a recording
    figures: str = ""  # the keys of those that it features, with spaces between
    right_span: int = 0  # the widest unrolled chord, in semitones
    left_span: int = 0
    span_counts: bytes = bytes(4 * len(HANDS) * SPANS)  # int32, as `count_spans` gives them
    skills: bytes = bytes(4 * len(HANDS) * len(SKILLS))  # float32: the levels that each adds
    strip: bytes = bytes(1)  # the hardest bar of each stretch of the piece, in STRIP_STEPS
    signature: bytes = bytes(4 * SIGNATURE_LENGTH)  # float32


def summarise(records: Mapping[Path, Record], path: Path) -> Summary | None:
    """Read and rate a file, with the settings in its record if it has one.

    None for a PDF that holds no music, unless it has a record.
    """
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
    right_span, left_span = widest_chords(analysis.workload.strokes)
    return Summary(
        title=" ".join(score.title.split()),
        composer=" ".join(score.composer.split()),
        digest=edition.fingerprint.digest,
        edition=edition.packed,
        parts=len(score.parts),
        level=float(analysis.level),
        peak=analysis.peak_level,
        seconds=analysis.seconds,
        beat_quarter=tempo_unit(score)[1],
        key=key.name if key.is_clear else "",
        metre="" if score.is_live else "{}/{}".format(*mode(score.bars.metres)),
        figures=" ".join(analysis.figures.featured()),
        right_span=right_span,
        left_span=left_span,
        span_counts=count_spans(analysis.workload.strokes).astype(np.int32).tobytes(),
        skills=np.tensordot(shares, analysis.contributions, 1).astype(np.float32).tobytes(),
        strip=_strip(analysis.bar_levels),
        signature=signature(score).tobytes(),
    )


def unrated(edition: Edition, title: str = "", composer: str = "") -> Summary:
    """For pages that are still to be read, or that could not be read well enough."""
    return Summary(title, composer, edition.fingerprint.digest, edition.packed)


def _strip(levels: Floats) -> bytes:
    cells = min(len(levels), _STRIP_CELLS)
    hardest = np.maximum.reduceat(levels, np.arange(cells) * len(levels) // cells)
    return bytes(np.clip(np.round(hardest * STRIP_STEPS), 0, 255).astype(np.uint8))
