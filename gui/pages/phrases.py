"""Sentences about a piece that both the window and the PDFs use."""

from collections.abc import Sequence

from core.difficulty import grades, henle
from core.difficulty.analysis import Analysis
from core.difficulty.examples import example_like
from core.difficulty.passages import Kind, Passage
from core.model import words
from core.model.bar_range import BarRange
from core.readers.parts import rated_parts_sentence
from core.support.text import capitalised
from gui.state.sheet import Sheet

EVEN_PIECE = "No passage stands out."
LIVE = "This is a live recording, so its bars are only slices of time."
LEVELS_AND_GRADES = (
    f"Levels run from {henle.SCALE}. Grades are estimates from the level, and no exam board's own."
)


def rating(sheet: Sheet) -> str:
    """Such as "Level 3.4, about grade 4". At its own tempo, or the user's own level for it."""
    if sheet.own_level is None and not sheet.analysis.score.can_be_rated:
        return ""
    level = sheet.analysis.as_written.level if sheet.own_level is None else sheet.own_level
    return f"Level {level:.1f}, {grades.describe(level)}"


def headline(analysis: Analysis) -> str:
    if not analysis.score.can_be_rated:
        return "No level"
    if analysis.tempo != 1:  # a grade is for the piece at its own tempo
        own = analysis.as_written.level
        return f"Level {own:.1f}, or {analysis.level:.1f} at {analysis.tempo:.0%}"
    return f"Level {analysis.level:.1f} · {grades.describe(analysis.level)}"


def facts(sheet: Sheet) -> list[str]:
    return [*piece_facts(sheet), *cautions(sheet)]


def piece_facts(sheet: Sheet) -> list[str]:
    analysis = sheet.analysis
    low, high = analysis.level_range
    estimate = [
        f"{capitalised(henle.band(analysis.level))}: likely {low:.1f} to {high:.1f} of "
        f"{henle.HARDEST}. Lasts {words.duration(analysis.seconds)}.",
        f"Compare {example_like(analysis.as_written, f'{sheet.title} {sheet.composer}').name}.",
    ]
    return list(
        filter(None, [*(estimate if analysis.score.can_be_rated else ()), _tempo(analysis)])
    )


def cautions(sheet: Sheet) -> list[str]:
    """What the reader must know to make sense of the level."""
    score, own = sheet.analysis.score, own_level(sheet.own_level)
    lines = (own, words.doubt_sentence(score), *score.guesses, rated_parts_sentence(score))
    return list(filter(None, lines))


def own_level(level: float | None) -> str:
    return "" if level is None else f"Your own level for it: {level:g}."


def bars_name(analysis: Analysis, first: int, last: int) -> str:
    return capitalised(words.bar_range(analysis.score.bars, first, last))


def places_name(analysis: Analysis, places: Sequence[BarRange]) -> str:
    """Such as "Bars 3, 7–8, 12"."""
    if len(places) == 1:
        return bars_name(analysis, *places[0])
    names = (bars_name(analysis, *place).partition(" ")[2] for place in places)
    return f"Bars {', '.join(names)}"


def passage_name(sheet: Sheet, rank: int) -> str:
    """Such as "2. Bars 5–6, and six more times"."""
    return f"{rank + 1}. {capitalised(sheet.passages[rank].name(sheet.analysis.score.bars))}"


def passage_text(passage: Passage) -> str:
    return (
        "You marked these as hard. " * (passage.kind is Kind.MARKED)
        + f"{capitalised(passage.reason)}."
    )


def _tempo(analysis: Analysis) -> str:
    score = analysis.score
    if score.is_live:
        return LIVE
    return words.describe_tempo(score, analysis.tempo) if len(score.notes) else ""
