"""The library at one moment: the catalogue joined with the user's own data, ready to query."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.difficulty import grades
from core.difficulty.skills import SKILLS, Skill
from core.library import catalogue
from core.library.catalogue import File
from core.library.samples import names, samples
from core.library.skill_emphasis import SkillEmphasis
from core.library.subfolders import folder_names, folder_tree
from core.library.summary import Summary
from core.model.annotation import Details
from core.model.player import Player, Reach
from core.model.score import Bools, Hand, Ints
from core.remedies.verdict_kind import VerdictKind, level_needed, verdict_kinds
from core.remedies.wide_chords import SPANS, span_limits
from core.store.store import Store
from core.support.text import fold, natural_order
from core.technique.figures import FIGURE_NAMED
from core.technique.strokes import HANDS

_NO_DETAILS = Details()


@dataclass(frozen=True)
class Entry:
    path: str
    summary: Summary  # at her own tempo and part
    names: tuple[str, str]  # the title and composer that stand where she gives none
    details: Details
    tags: tuple[str, ...]
    main_skill: Skill
    folder: str = ""  # within the library, such as "Bach / Inventions"
    verdict: VerdictKind = VerdictKind.UNKNOWN  # for the snapshot's player

    @property
    def level(self) -> float | None:
        """The user's own level, or else the estimate as shown, so that "up to 4" takes in 4.0."""
        return self.details.level or round(self.summary.level, 1) or None

    @property
    def grade(self) -> int | None:
        return grades.whole_grade(level) if (level := self.level) else None

    @property
    def title(self) -> str:
        return self.details.title or self.names[0]

    @property
    def composer(self) -> str:
        return self.details.composer or self.names[1]

    @property
    def figures(self) -> list[str]:
        """The names of the figures that it features, the chief first."""
        return [FIGURE_NAMED[key].name for key in self.summary.figures.split()]

    @property
    def stretch(self) -> int:
        return max(self.summary.right_span, self.summary.left_span)


@dataclass(frozen=True)
class Query:
    """Every condition that is set must hold."""

    text: str = ""
    levels: tuple[float, float] | None = None  # inclusive
    most_seconds: float | None = None
    widest: int | None = None  # semitones
    reach: Reach | None = None
    skill: Skill | None = None
    hand: Hand | None = None  # that the skill is trained in
    tag: str | None = None
    folder: Path | None = None
    figure: str | None = None  # its key
    grade: int | None = None
    verdicts: tuple[VerdictKind, ...] | None = None
    key: str | None = None  # such as "G major", or only "major" or "minor"
    metre: str | None = None


class LibrarySnapshot:
    """Rows are positions in `entries`. The arrays have one each."""

    def __init__(
        self,
        entries: Sequence[Entry] = (),
        failures: Sequence[File] = (),
        folders: Sequence[Path] = (),
        player: Player = Player(),
        awaits_analysis: bool = False,
    ) -> None:
        self.entries, self.failures, self.folders = entries, failures, folders
        self.player = player
        self.awaits_analysis = awaits_analysis  # a piece does, at the user's own tempo or part
        self.rows = {entry.path: row for row, entry in enumerate(entries)}
        summaries = [entry.summary for entry in entries]
        self.levels = np.array([entry.level or np.nan for entry in entries])
        self.emphasis = SkillEmphasis(summaries)
        self._seconds = np.round([summary.seconds for summary in summaries])
        self._spans = np.array([(s.right_span, s.left_span) for s in summaries]).reshape(-1, 2)
        self._texts = [fold(_searched(entry)) for entry in entries]
        spellings = {tag.casefold(): tag for entry in entries for tag in entry.tags}
        self.tags = sorted(spellings.values(), key=fold)
        self.keys = sorted({summary.key for summary in summaries} - {""})
        self.metres = sorted({summary.metre for summary in summaries} - {""}, key=natural_order)
        self.tree = folder_tree(self.rows, folders)

    def matching(self, query: Query) -> Ints:
        keep = np.ones(len(self.entries), dtype=bool)
        for word in fold(query.text).replace(",", " ").split():
            keep &= _flags([word in text for text in self._texts])
        if query.grade is not None:
            keep &= _flags([entry.grade == query.grade for entry in self.entries])
        if query.verdicts:
            keep &= _flags([entry.verdict in query.verdicts for entry in self.entries])
        if query.key:
            keep &= _flags([entry.summary.key.endswith(query.key) for entry in self.entries])
        if query.metre:
            keep &= _flags([entry.summary.metre == query.metre for entry in self.entries])
        if query.levels:
            keep &= (min(query.levels) <= self.levels) & (self.levels <= max(query.levels))
        if query.most_seconds is not None or query.widest is not None or query.reach:
            keep &= self._seconds > 0  # nothing is known of unrated pages
        if query.most_seconds is not None:
            keep &= self._seconds < query.most_seconds
        if query.widest is not None:
            keep &= self._spans.max(axis=1) <= query.widest
        if query.reach:
            keep &= (self._spans <= span_limits(query.reach)).all(axis=1)
        if query.skill:
            keep &= self.emphasis.trains(query.skill, query.hand)
        if query.figure:
            keep &= _flags([query.figure in each.summary.figures.split() for each in self.entries])
        if query.tag is not None:
            tag = query.tag.casefold()
            keep &= _flags([tag in map(str.casefold, entry.tags) for entry in self.entries])
        if query.folder:
            inside = os.path.join(query.folder, "")  # noqa: PTH118
            keep &= _flags([entry.path.startswith(inside) for entry in self.entries])
        return np.flatnonzero(keep)


def load_snapshot(store: Store) -> LibrarySnapshot:
    files, summaries, listings = catalogue.files(), catalogue.summaries(), store.listings()
    sample_paths = {str(sample.path) for sample in samples()}
    folders, player = store.folders(), store.player()
    rows, is_waiting = [], []
    for file in files:
        if summary := summaries.get(file.content):
            listing = listings.get(summary.digest)
            details = listing.details_for(summary.parts) if listing else _NO_DETAILS
            adjusted = summaries.get(catalogue.variant(file.content, listing, summary.parts))
            is_waiting.append(bool(file.stamp and not adjusted))
            summary = adjusted or summary
            own = summary.title, summary.composer
            if not summary.title or file.path in sample_paths:
                own = names(Path(file.path), *own)
            rows.append((file.path, summary, own, details, listing.tags if listing else ()))
    shown = [row[1] for row in rows]
    skills = map(SKILLS.__getitem__, SkillEmphasis(shown).main.tolist())
    places = folder_names((row[0] for row in rows), folders)
    verdicts = _verdicts(shown, [row[3] for row in rows], is_waiting, player)
    entries = [
        Entry(*row, skill, place, verdict)
        for row, skill, place, verdict in zip(rows, skills, places, verdicts, strict=True)
    ]
    failures = [*_missing(folders), *sorted((f for f in files if f.failure), key=lambda f: f.path)]
    return LibrarySnapshot(entries, failures, folders, player, any(is_waiting))


def _verdicts(
    summaries: list[Summary], details: list[Details], is_waiting: list[bool], player: Player
) -> list[VerdictKind]:
    """A verdict for each piece: UNKNOWN while it awaits analysis with the user's settings."""
    levels = np.array([(each.level, each.peak) for each in summaries]).reshape(-1, 2)
    whole, peak = np.where(levels > 0, levels, np.nan).T
    estimated = level_needed(whole, peak, player.level or np.nan)
    own = np.array([each.level or np.nan for each in details])
    needed = np.where(_flags(is_waiting), np.nan, np.where(np.isnan(own), estimated, own))
    spans = np.frombuffer(b"".join(each.span_counts for each in summaries), dtype=np.int32)
    kinds = verdict_kinds(needed, spans.reshape(-1, len(HANDS), SPANS).astype(np.int64), player)
    return list(map(list(VerdictKind).__getitem__, kinds.tolist()))


def _missing(folders: Sequence[Path]) -> list[File]:
    cause = "This folder is not there any more. Its marks are kept for when its files turn up."
    return [File(str(f), "", failure=cause) for f in folders if not os.path.isdir(f)]  # noqa: PTH112


def _searched(entry: Entry) -> str:
    stem = entry.path.rpartition(os.sep)[2].rpartition(".")[0]
    own = entry.details.title, entry.details.composer
    return "\n".join([*own, *entry.names, *entry.tags, entry.folder, stem])


def _flags(values: list[bool]) -> Bools:
    return np.array(values, dtype=bool)
