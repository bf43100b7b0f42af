"""An analysis as text for people, and as JSON for programs."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from core.difficulty import grades, henle
from core.difficulty.analysis import Analysis
from core.difficulty.examples import example_like
from core.difficulty.paper import PAPER_FEATURES
from core.difficulty.passages import Passage, heading
from core.difficulty.skills import SKILLS
from core.model import words
from core.model.player import Player
from core.model.score import Floats
from core.readers.parts import rated_parts_sentence
from core.remedies.advice import Adviser, Step
from core.support.text import capitalised
from core.technique.strokes import HANDS

WIDTH = 96
_BARS_A_LINE = 16


def report(analysis: Analysis, name: str, player: Player = Player()) -> str:
    """The readable report on the file called `name`."""
    score, (low, high) = analysis.score, analysis.level_range
    title = " — ".join(filter(None, (score.title, score.composer)))
    base, *terms = analysis.piece_terms
    made_of = [f"{base.name.lower()} {base.levels:.1f}"]
    made_of += [f"{term.name.lower()} {term.levels:+z.1f}" for term in terms]
    counts = words.plural(len(score.bars), "bar"), words.plural(analysis.workload.notes, "note")
    features = zip(PAPER_FEATURES, analysis.dm_whole, strict=True)
    measure = ", ".join(f"{feature.name} {value:.3g}" for feature, value in features)
    grade = grades.describe(analysis.as_written.level)
    facts = {
        "Level": f"{analysis.level:.1f} of {henle.HARDEST}, {henle.band(analysis.level)} "
        f"(likely {low:.1f} to {high:.1f})",
        "Grade": f"{grade} (an estimate, and no exam board's own)",
        "Made of": ", ".join(made_of),
        "Compare": capitalised(example_like(analysis.as_written, Path(name).stem).name),
        "Length": f"{', '.join(counts)}, {words.duration(analysis.seconds)} without repeats",
        "Tempo": words.describe_tempo(score, analysis.tempo),
        "Parts": rated_parts_sentence(score),
        "Guessed": " ".join(score.guesses),
        "Doubt": words.doubt_sentence(score),
        "Paper": f"level {analysis.paper_level:.1f} from {measure}",
    }
    if not score.can_be_rated:
        facts |= dict.fromkeys(("Level", "Grade", "Made of", "Compare", "Paper"), "")
    adviser = Adviser(analysis, player)
    passages = [
        _passage(analysis, rank, passage, adviser.steps(passage))
        for rank, passage in enumerate(analysis.passages, 1)
    ]
    lines = [
        *filter(None, (printable(title), printable(name))),
        "",
        *(_hanging(f"{label:9}", text) for label, text in facts.items() if text),
        "",
        heading(analysis.passages),
        *(passages or ["  None." if score.doubts else "  None: every bar is like every other."]),
        "",
        "Level of each bar",
        *_bar_lines(analysis),
    ]
    return "\n".join(lines)


def as_json(analysis: Analysis, name: str, player: Player = Player()) -> dict[str, Any]:
    """What `hardbars analyze --json` prints for the file called `name`."""
    score, adviser = analysis.score, Adviser(analysis, player)
    rating = {
        "level": round(analysis.level, 4),
        "level_range": _rounded(np.array(analysis.level_range)),
        "grade": grades.whole_grade(analysis.as_written.level),
        "grade_words": grades.describe(analysis.as_written.level),
        "compare": example_like(analysis.as_written, Path(name).stem).name,
        "level_terms": {term.key: round(term.levels, 4) for term in analysis.piece_terms},
        "paper_level": round(analysis.paper_level, 4),
    }
    return {
        "file": name,
        "title": score.title,
        "composer": score.composer,
        **(rating if score.can_be_rated else dict.fromkeys(rating)),
        "seconds": round(analysis.seconds, 4),
        "tempo": analysis.tempo,
        "tempo_source": score.tempo.origin,
        "tempo_is_playback": score.tempo.is_playback,
        "guesses": score.guesses,
        "dm": _dm(_rounded(analysis.dm_whole)),
        "passages": [
            {
                "first": passage.first,
                "last": passage.last,
                "level": round(passage.level, 4),
                "hand": passage.hand,
                "skill": passage.skill.key,
                "reason": passage.reason,
                "advice": [step.text for step in adviser.steps(passage)],
                "kind": passage.kind,
                "short": passage.short,
                "again": [place._asdict() for place in passage.again],
                "repeats": passage.repeats and passage.repeats._asdict(),
            }
            for passage in analysis.passages
        ],
        "bars": _bars(analysis),
    }


def _bars(analysis: Analysis) -> list[dict[str, Any]]:
    bars, figures = analysis.score.bars, analysis.figures
    unread = analysis.score.unread_bars
    columns = {
        "index": range(len(bars)),
        "label": bars.label.tolist(),
        "start": bars.start_quarter.round(6).tolist(),
        "level": [
            None if bar in unread else level
            for bar, level in enumerate(_rounded(analysis.bar_levels))
        ],
        "doubtful": [bar in analysis.score.doubts for bar in range(len(bars))],
        "paper_level": _rounded(analysis.paper_bar_levels),
        "dm": [_dm(row) for row in _rounded(analysis.dm_bar)],
    }
    for hand in HANDS:
        columns[hand.name.lower()] = [
            {
                "notes": notes,
                "span": span,
                "level": level,
                "skills": _skills(shares),
                "figures": figures,
            }
            for notes, span, level, shares, figures in zip(
                analysis.hand_notes[:, hand].tolist(),
                analysis.hand_spans[:, hand].tolist(),
                _rounded(analysis.hand_levels[:, hand]),
                _rounded(analysis.contributions[:, hand]),
                figures.names_by_bar(hand),
                strict=True,
            )
        ]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _rounded(values: Floats) -> Any:
    return values.round(4).tolist()


def _dm(row: list[float]) -> dict[str, float]:
    return {feature.key: value for feature, value in zip(PAPER_FEATURES, row, strict=True)}


def _skills(row: list[float]) -> dict[str, float]:
    return {skill.key: value for skill, value in zip(SKILLS, row, strict=True)}


def _passage(analysis: Analysis, rank: int, passage: Passage, steps: Sequence[Step]) -> str:
    bars = analysis.score.bars
    name = passage.name(bars)
    like = f", much like {words.bar_range(bars, *passage.repeats)}" if passage.repeats else ""
    lines = [
        _hanging(f"{rank:3}. ", f"{capitalised(name)}{like}: level {passage.level:.1f}"),
        _hanging(" " * 5, f"{capitalised(passage.reason)}."),
        *(_hanging(" " * 5 + "- ", step.text) for step in steps),
    ]
    return "\n".join(lines)


def _bar_lines(analysis: Analysis) -> list[str]:
    labels, doubts = analysis.score.bars.label, analysis.score.doubts
    levels = [
        f"{level:.1f}{'?' * (bar in doubts)}" for bar, level in enumerate(analysis.bar_levels)
    ]
    return [
        f"{printable(labels[start]):>5}: " + " ".join(levels[start : start + _BARS_A_LINE])
        for start in range(0, len(levels), _BARS_A_LINE)
    ]


def _hanging(label: str, text: str) -> str:
    indent = " " * len(label)
    return textwrap.fill(printable(text), WIDTH, initial_indent=label, subsequent_indent=indent)


def printable(text: str) -> str:
    """With spaces for control characters, so that a score's text cannot steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
