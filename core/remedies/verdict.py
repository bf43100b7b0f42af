"""Whether a piece suits a player, why, and what would bring it within her reach."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from core.difficulty import grades
from core.difficulty.analysis import Analysis
from core.difficulty.henle import EASIEST
from core.difficulty.passages import Kind, Passage
from core.model import words
from core.model.bar_range import BarRange
from core.model.player import Player
from core.model.score import Floats
from core.remedies.verdict_kind import (
    VerdictKind,
    kinds_by_level,
    kinds_by_reach,
    level_needed,
    verdict_kinds,
)
from core.remedies.wide_chords import Remedy, WideChord, beyond_reach, count_spans
from core.support.text import capitalised

_PERCENTS = range(90, 55, -5)  # any slower is a way to practise a piece, and not to play it
_FEW_BARS, _FEW_PLACES = 0.25, 4  # a share of the piece; and how many runs of bars


class HelpKind(StrEnum):
    SLOWER = "slower"
    EASIER_BARS = "easier-bars"
    HANDS_SEPARATELY = "hands-separately"
    WIDE_CHORDS = "wide-chords"
    LATER = "later"


@dataclass(frozen=True)
class Help:
    """One thing that would bring a piece nearer."""

    kind: HelpKind
    text: str  # a sentence
    tempo: float | None = None  # for SLOWER, the factor on the score's own
    bars: tuple[BarRange, ...] = ()  # for EASIER_BARS and WIDE_CHORDS


@dataclass(frozen=True)
class Verdict:
    kind: VerdictKind
    reason: str  # one to three sentences
    helps: tuple[Help, ...] = ()  # the best first

    @property
    def is_known(self) -> bool:
        """Whether the piece and the player each have a level."""
        return self.kind is not VerdictKind.UNKNOWN

    @property
    def headline(self) -> str:
        """Such as "A stretch"."""
        return capitalised(self.kind.words)

    @property
    def advice(self) -> str:
        return " ".join(each.text for each in self.helps)


def find_verdict(
    analysis: Analysis, player: Player, own_level: float | None = None, name: str = ""
) -> Verdict:
    """The verdict on the piece at its own tempo, whatever the analysis's practice tempo.

    `own_level` is the user's level for the piece, which overrules the estimate of the whole and
    of its passages. `name` is the pupil's; without one, the sentences say "your".
    """
    analysis = analysis.as_written
    whose, score = f"{name}'s" if name else "your", analysis.score
    if not (score.can_be_rated and len(score.played)):
        return _without_notes(player, own_level, whose)
    needed = own_level or float(
        level_needed(analysis.level, analysis.peak_level, player.level or np.nan)
    )
    spans = count_spans(analysis.workload.strokes)
    kind = VerdictKind(int(verdict_kinds(needed, spans, player)))
    chords, chord_helps = "", []
    by_reach = VerdictKind(int(kinds_by_reach(spans, player.reach)))
    if wide := beyond_reach(score, player.reach):
        chords, chord_help = _wide_chords(analysis, wide, by_reach, whose)
        chord_helps = [chord_help]
    if player.level is None:
        return Verdict(kind, f"{_no_player_level(whose)} {chords}".strip(), tuple(chord_helps))
    judge = _Judge(analysis, player.level, needed, own_level, whose)
    helps = list(judge.helps())
    helps = [*chord_helps, *map(_after_chords, helps)] if by_reach else [*helps, *chord_helps]
    return Verdict(kind, f"{judge.reason()} {chords}".strip(), tuple(helps))


def _after_chords(by_level: Help) -> Help:
    """What a slower tempo or easier bars achieve is true only once the wide chords are mended."""
    if by_level.kind is HelpKind.LATER:
        return by_level
    text = by_level.text
    return replace(by_level, text=f"After that, {text[0].lower()}{text[1:]}")


def _without_notes(player: Player, own_level: float | None, whose: str) -> Verdict:
    """For pages that could not be read, of which only the user's own level can tell."""
    if own_level is None:
        return Verdict(VerdictKind.UNKNOWN, "The piece has no level. You can give it your own.")
    if player.level is None:
        return Verdict(VerdictKind.UNKNOWN, _no_player_level(whose))
    kind = _kind_by_level(own_level, player.level)
    helps = (_later(own_level, player.level),) if kind else ()
    return Verdict(kind, _compared(own_level, True, player.level, whose) + ".", helps)


def _kind_by_level(needed: float | Floats, level: float) -> VerdictKind:
    return VerdictKind(int(kinds_by_level(needed, level)))


def _no_player_level(whose: str) -> str:
    return f"Set {whose} level to see whether the piece is within reach."


def _compared(level: float, is_own: bool, player_level: float, whose: str) -> str:
    """Such as "At level 4.7 (about grade 6), it is a little above your level of 4"."""
    gap = round(level - player_level, 1)
    place = ("close to", "a little above", "well above")[_kind_by_level(gap, 0)]
    if gap <= 0:
        place = "within"
    start = f"At {'the level you gave it,' if is_own else 'level'} {level:.1f}"
    return f"{start} ({grades.describe(level)}), it is {place} {whose} level of {player_level:g}"


def _later(needed: float, level: float, subject: str = "As it is written, it") -> Help:
    count = grades.whole_grade(needed) - grades.whole_grade(level)
    unit = "grade"
    if count < 1:  # as at the top, where grades end before levels do
        count, unit = round(needed - level), "level"
    distance = {0: f"half a {unit}", 1: f"a {unit}"}.get(count, f"{words.number(count)} {unit}s")
    return Help(HelpKind.LATER, f"{subject} is about {distance} away.")


def _wide_chords(
    analysis: Analysis, chords: Sequence[WideChord], kind: VerdictKind, whose: str
) -> tuple[str, Help]:
    """A sentence on the chords beyond her hands, and what to do about them."""
    widest = max(chords, key=lambda chord: chord.span)
    where = f"{words.bar_range(analysis.score.bars, widest.bar, widest.bar)} ({widest.problem})"
    bars = tuple(BarRange(bar, bar) for bar in sorted({chord.bar for chord in chords}))
    if len(chords) == 1:
        reason = f"One chord is beyond {whose} reach, in {where}."
        text = f"For the wide chord, {widest.suggestion}."
        return reason, Help(HelpKind.WIDE_CHORDS, text, bars=bars)
    count = capitalised(words.number(len(chords)))
    reason = f"{count} chords are beyond {whose} reach; the widest is in {where}."
    ways = {
        Remedy.OMIT: "leave out a doubled note",
        Remedy.GIVE: "give a note to the other hand",
        Remedy.ROLL: "roll the chord",
    }
    used = {chord.remedy for chord in chords}
    text = f"At each wide chord, {', or '.join(way for key, way in ways.items() if key in used)}."
    if kind is VerdictKind.NOT_YET:
        text = "With so many wide chords, it needs an easier version that drops notes to fit."
    return reason, Help(HelpKind.WIDE_CHORDS, text, bars=bars)


class _Judge:
    """Sets a piece's levels against a player's. Each help is tried by rating the piece again."""

    def __init__(
        self, analysis: Analysis, level: float, needed: float, own_level: float | None, whose: str
    ) -> None:
        self._analysis, self._level = analysis, level
        self._own_level, self._whose = own_level, whose
        self.kind = _kind_by_level(needed, level)
        self._shown = own_level or round(analysis.level, 1)
        self._whole_kind = _kind_by_level(self._shown, level)

    def reason(self) -> str:
        whole = _compared(self._shown, self._own_level is not None, self._level, self._whose)
        hardest = max(self._analysis.passages, key=lambda passage: passage.level, default=None)
        if self._whole_kind < self.kind:
            joint = "and" if self._whole_kind else "but"
            return f"{whole}, {joint} its hardest part is far above it: {self._passage(hardest)}."
        if hardest is None or not (self.kind or self._needs_work(hardest)):
            return f"{whole}."
        return f"{whole}. {'Hardest' if self.kind else 'Most work'}: {self._passage(hardest)}."

    def _needs_work(self, passage: Passage) -> bool:
        return passage.kind is Kind.HARD and bool(_kind_by_level(passage.level, self._level))

    def _passage(self, passage: Passage | None) -> str:
        """Such as "bars 5–6, at level 4.9 (left hand, leaps)". Failing one, the hardest bar."""
        analysis = self._analysis
        bar = int(analysis.bar_levels.argmax())
        where = words.bar_range(analysis.score.bars, *(passage.bars if passage else (bar, bar)))
        level = "" if self._own_level else f", at level {analysis.peak_level:.1f}"
        demand = (
            f" ({passage.explanation.reasons[0].hand.words}: {passage.short})" if passage else ""
        )
        return where + level + demand

    def helps(self) -> Iterator[Help]:
        if self.kind is VerdictKind.COMFORTABLE:
            return
        slower, eased = self._slower(VerdictKind.COMFORTABLE), self._eased()
        if self.kind is VerdictKind.NOT_YET and not eased:
            yield self._distance()
            yield from filter(None, [slower or self._slower(VerdictKind.STRETCH)])
        elif slower or eased:
            yield from filter(None, [eased, slower])
        else:
            yield self._hands_separately() or self._distance()

    def _distance(self) -> Help:
        """How far away the piece is, or its hardest passage where that is the trouble."""
        if self._whole_kind < self.kind:
            return _later(self._analysis.peak_level, self._level, "Its hardest part")
        return _later(self._shown, self._level)

    def _kind_at(self, level: float, peak: float) -> VerdictKind:
        """The verdict if the piece had these levels. A user's own level moves with the estimate."""
        needed = level_needed(level, peak, self._level)
        if self._own_level:
            needed = np.round(self._own_level + level - self._analysis.level, 1)
        return _kind_by_level(needed, self._level)

    def _slower(self, wanted: VerdictKind) -> Help | None:
        def is_enough(percent: int) -> bool:
            slowed = self._analysis.at_tempo(percent / 100)
            return self._kind_at(slowed.level, slowed.peak_level) <= wanted

        if not is_enough(_PERCENTS[-1]):
            return None
        tempo = _PERCENTS[bisect_left(_PERCENTS[:-1], True, key=is_enough)] / 100
        score = self._analysis.score
        mark = "" if score.is_live else f" ({words.metronome_mark(score, factor=tempo)})"
        return Help(
            HelpKind.SLOWER, f"At {tempo:.0%} of the tempo{mark} it is {wanted.words}.", tempo
        )

    def _eased(self) -> Help | None:
        """The fewest hard passages without which the rest is comfortable, if they are few."""
        analysis = self._analysis
        is_eased = np.zeros(len(analysis.bar_levels), dtype=bool)
        places: list[BarRange] = []
        for passage in sorted(analysis.passages, key=lambda passage: -passage.level):
            places += passage.places
            for first, last in passage.places:
                is_eased[first : last + 1] = True
            if is_eased.mean() > _FEW_BARS or len(places) > _FEW_PLACES:
                return None
            # A bar's effort is its level less 1, or a little more at the top of the scale.
            eased = np.minimum(analysis.bar_efforts, self._level - EASIEST)
            level = analysis.level_with(np.where(is_eased, eased, analysis.bar_efforts))
            others = [each.level for each in analysis.passages if not is_eased[each.first]]
            if self._kind_at(level, max(others, default=level)) is VerdictKind.COMFORTABLE:
                bars = tuple(sorted(places))
                where = words.bar_ranges(analysis.score.bars, bars)
                text = (
                    f"With an easier version of {where} at {self._whose} level, the rest can stay."
                )
                return Help(HelpKind.EASIER_BARS, text, bars=bars)
        return None

    def _hands_separately(self) -> Help | None:
        analysis = self._analysis
        if not analysis.hand_notes.any(axis=0).all():
            return None
        added: Floats = analysis.hand_levels - EASIEST
        shares = added / np.maximum(added.sum(axis=1, keepdims=True), 1e-9)
        for share, levels in zip(shares.T, analysis.hand_levels.T, strict=True):
            if self._kind_at(analysis.level_with(share * analysis.bar_efforts), levels.max()):
                return None
        text = f"Each hand alone is within {self._whose} level, so learn it hands separately first."
        return Help(HelpKind.HANDS_SEPARATELY, text)
