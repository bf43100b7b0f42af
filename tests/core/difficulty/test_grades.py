import json

import numpy as np
import pytest

from core.difficulty import grades
from core.difficulty.fitting.grade_table import held_out_grades, median_table
from tests.core.difficulty.music import write_corpus
from tests.support import CASES, hardbars


def test_grades_rise_with_the_level_and_cover_the_scale():
    found = [grades.whole_grade(tenths / 10) for tenths in range(10, 91)]
    assert found == sorted(found)
    assert set(found) == set(range(11))


@pytest.mark.parametrize("grade", range(11))
def test_a_typed_grade_is_shown_again(grade):
    assert grades.whole_grade(grades.level_of(grade)) == grade


def test_words_at_both_ends():
    assert [grades.describe(level) for level in (1, 3, 7, 9)] == [
        "below grade 1",
        "about grade 4",
        "above grade 8",
        "well above grade 8",
    ]


def test_the_table_holds_medians_and_skips_a_row_that_falls():
    levels = np.array([2.1, 2.5, 2.9, 3.5, 4.2, 4.4])
    table = median_table(levels, np.array([2.0, 3, 9, 1, 6, 6]))
    assert table == [(1, 0), (2.5, 3), (4.3, 6)]


def test_a_work_has_no_say_in_its_own_grade():
    levels, known = np.array([2.0, 3.0, 4.0]), np.array([2.0, 5.0, 6.0])
    assert held_out_grades(levels, known)[1] == 4


def test_evaluate_prints_the_table(tmp_path):
    manifest = write_corpus(tmp_path / "syllabus", 6)
    manifest.write_text(manifest.read_text().replace("level", "grade"))
    result = hardbars("evaluate", manifest, "--only", "grades")
    assert "Median level and grade: (1.0, 0.0)" in result.stdout
    assert "| All works | 6 |" in result.stdout


def test_analyze_gives_a_grade_and_takes_one():
    path = CASES / "worked-example.musicxml"
    piece = json.loads(hardbars("analyze", path, "--json", "--my-grade", "8").stdout)
    assert piece["grade"] == grades.whole_grade(piece["level"])
    assert piece["verdict"]["kind"] == "comfortable"
    assert f"your level of {grades.level_of(8)}" in piece["verdict"]["reason"]
    text = hardbars("analyze", path, "--my-level", "8").stdout
    assert f"Grade    {piece['grade_words']}" in text
    assert "Verdict: comfortable" in text


@pytest.mark.parametrize("options", ["--grade 11", "--grade x", "--grade 2 --level 2"])
def test_a_bad_grade_is_refused(options, tmp_path):
    result = hardbars("simplify", CASES / "repeat.musicxml", "-o", tmp_path, *options.split())
    assert result.returncode == 2
    assert "--grade" in result.stderr
