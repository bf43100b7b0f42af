"""Making the table of `core.difficulty.grades`, and measuring it on works left out of it."""

from statistics import median_grouped

import numpy as np

from core.difficulty import grades
from core.difficulty.henle import EASIEST
from core.model.score import Floats


def median_table(levels: Floats, known_grades: Floats) -> grades.Table:
    """A row for the works from each whole level up to the next: their median level and grade.

    The two scales start together. A grade stands for all within half a grade of it, which gives
    the medians their fractions. A row that does not rise above the last is left out.
    """
    table = [(float(EASIEST), float(grades.LOWEST))]
    for whole in np.unique(levels.astype(int)):
        among = levels.astype(int) == whole
        level = round(float(np.median(levels[among])), 1)
        grade = min(round(median_grouped(known_grades[among].tolist()), 1), grades.HIGHEST)
        if level > table[-1][0] and grade > table[-1][1]:
            table.append((level, float(grade)))
    return table


def held_out_grades(levels: Floats, known_grades: Floats) -> Floats:
    """Each work's whole grade, by the table of all the other works."""
    tables = (
        median_table(np.delete(levels, work), np.delete(known_grades, work))
        for work in range(len(levels))
    )
    return np.array([int(each + 0.5) for each in map(grades.grade_of, levels, tables)], float)


def grade_report(levels: Floats, known_grades: Floats) -> str:
    """The table and its errors, beside those of giving every work the median grade."""
    errors = held_out_grades(levels, known_grades) - known_grades
    is_exam = (known_grades >= grades.FIRST_EXAM) & (known_grades <= grades.LAST_EXAM)
    parts = {
        "All works": errors,
        f"Works of grades {grades.FIRST_EXAM} to {grades.LAST_EXAM}": errors[is_exam],
        "Works up to grade 4": errors[known_grades <= 4],
        "All works, given the median grade": np.median(known_grades) - known_grades,
    }
    rows = ", ".join(map(str, median_table(levels, known_grades)))
    return "\n".join(
        [
            f"Median level and grade: {rows}",
            "",
            "| Each left out in turn | Works | Mean error | Bias | Exact | Within 1 | Within 2 |",
            "|---|---|---|---|---|---|---|",
            *(_row(name, part) for name, part in parts.items() if len(part)),
        ]
    )


def _row(name: str, errors: Floats) -> str:
    within = " | ".join(f"{np.mean(abs(errors) <= most):.0%}" for most in range(3))
    return (
        f"| {name} | {len(errors)} | {abs(errors).mean():.2f} | {errors.mean():+.2f} | {within} |"
    )
