"""Approximate exam grades, for teachers who think in those and not in levels.

The scale is Piano Syllabus's, from 0 to 10, whose 1 to 8 are close to the British boards'. A grade
here is only what pieces of that level usually have: it is never a board's grade for the piece.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

LOWEST, HIGHEST = 0, 10
FIRST_EXAM, LAST_EXAM = 1, 8
SCALE = f"{LOWEST} to {HIGHEST}"
CAVEAT = "An estimate from the level, and no exam board's own grade. It is often a grade out."

# Rows of a level and a grade, both rising. `hardbars evaluate --only grades` prints them.
Table = Sequence[tuple[float, float]]
# fmt: off
MEDIANS: Table = (
    (1.0, 0.0), (1.2, 1.0), (2.7, 3.1), (3.5, 5.2), (4.6, 6.0), (5.5, 7.5), (6.4, 8.2), (7.3, 9.5),
    (8.4, 10.0),
)
# fmt: on


def grade_of(level: float, table: Table = MEDIANS) -> float:
    """The usual grade at a level, with its fraction."""
    return _interpolated(level, table)


@lru_cache(maxsize=256)  # the library asks for each of its pieces
def whole_grade(level: float) -> int:
    """The nearest grade to the level as it is shown, so that two pieces at "3.4" never differ."""
    return int(grade_of(round(level, 1)) + 0.5)


def level_of(grade: float) -> float:
    """The usual level at a grade, to one decimal. `whole_grade` gives a whole grade back."""
    return round(_interpolated(grade, [(grade, level) for level, grade in MEDIANS]), 1)


def about(grade: int) -> str:
    """Such as "about grade 4", "below grade 1" or "above grade 8"."""
    if grade < FIRST_EXAM:
        return f"below grade {FIRST_EXAM}"
    if grade > LAST_EXAM:
        return f"{'well ' * (grade == HIGHEST)}above grade {LAST_EXAM}"
    return f"about grade {grade}"


def describe(level: float) -> str:
    """A level's grade, in the words of `about`."""
    return about(whole_grade(level))


def _interpolated(x: float, points: Table) -> float:
    """On the line through the points, which is flat beyond its ends."""
    place = bisect_left(points, x, key=lambda point: point[0])
    if place in (0, len(points)):
        return float(points[min(place, len(points) - 1)][1])
    (x0, y0), (x1, y1) = points[place - 1], points[place]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
