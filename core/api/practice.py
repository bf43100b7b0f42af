"""What an analysis means for one player: a verdict, and how to practise."""

from pathlib import Path

from core.api.options import PathName, level_of, musicxml_target, reach_of
from core.difficulty import grades
from core.difficulty.analysis import Analysis
from core.difficulty.passages import Passage
from core.editing.editable import save_as_musicxml
from core.model.bar_numbers import find_ranges
from core.model.player import Player
from core.remedies.advice import Adviser, Exercise, Step
from core.remedies.verdict import Verdict, find_verdict


def grade_of(level: float) -> int:
    """The approximate exam grade, from 0 to 10, of a piece at that level."""
    return grades.whole_grade(level)


def verdict(
    analysis: Analysis,
    *,
    level: float | None = None,
    grade: float | None = None,
    reach: str | None = None,
) -> Verdict:
    """Whether the piece suits a player of that level or grade, and reach such as "octave"."""
    return find_verdict(analysis, Player(reach_of(reach), level_of(level, grade)))


def advise(
    analysis: Analysis,
    bars: Passage | str,
    *,
    level: float | None = None,
    grade: float | None = None,
    reach: str | None = None,
) -> tuple[Step, ...]:
    """The steps by which to practise one of `analysis.passages`, or printed bars such as "9-16".

    Each step has its `text`, and may have an `exercise`. The player is given as for `verdict`.
    """
    adviser = Adviser(analysis, Player(reach_of(reach), level_of(level, grade)))
    if isinstance(bars, Passage):
        return adviser.steps(bars)
    ranges = find_ranges(analysis.score.bars, bars)
    return tuple(step for each in ranges for step in adviser.steps(each))


def save_exercise(exercise: Exercise, output: PathName, *, force: bool = False) -> Path:
    """Write a step's exercise to a .musicxml or .mxl file, or into a folder. Gives the file."""
    target = musicxml_target(output, "exercise", force)
    save_as_musicxml(exercise.source, target)
    return target
