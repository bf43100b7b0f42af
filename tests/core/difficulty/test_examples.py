import re
from dataclasses import replace

import pytest

from core.difficulty.analysis import analyse
from core.difficulty.examples import example_like
from core.difficulty.repertoire import REPERTOIRE, Style
from core.readers.read import read_score
from core.support.text import fold
from tests.core.difficulty.music import CALM, SCALE, piece
from tests.support import DATA, needs_data

EXAMPLES = [each for examples in REPERTOIRE.values() for each in examples]
PLAIN = analyse(piece([SCALE] * 8, [CALM] * 8))


def like(level, title="", composer=""):
    score = replace(PLAIN.score, title=title, composer=composer)
    return example_like(replace(PLAIN, level=level, score=score))


@pytest.mark.parametrize(
    ("level", "title", "composer", "style"),
    [
        (2.4, "Innocence", "F. BURGMÜLLER", Style.STUDY),
        (2.4, "Gavotte", "Händel", Style.BAROQUE),
        (2.4, "Allegro", "Haydn", Style.CLASSICAL),
        (7.4, "Étude", "Chopin", Style.STUDY),
        (7.4, "Scherzo", "Chopin", Style.ROMANTIC),
        (5.9, "Frog Legs Rag", "", Style.POPULAR),
        (5.9, "Vision fugitive", "Prokofiev", Style.MODERN),
        (1.1, "", "", Style.BEGINNER),
    ],
)
def test_the_example_shares_the_style(level, title, composer, style):
    assert like(level, title, composer) in REPERTOIRE[style]


@pytest.mark.parametrize("composer", ["Bach", "Czerny", "Joplin", "Mozart", "Ravel", ""])
def test_nearness_of_level_comes_before_style(composer):
    levels = [tenths / 10 for tenths in range(10, 91, 4)]
    assert all(abs(like(level, "", composer).level - level) <= 0.9 for level in levels)
    assert all(min(abs(each.level - level) for each in EXAMPLES) <= 0.3 for level in levels)


def test_no_piece_is_compared_with_itself_by_title():
    named = [each for each in EXAMPLES if re.search(each.known_as, fold(each.title))]
    assert len(named) > 50
    assert all(like(each.level, each.title, each.composer) != each for each in named)


def test_an_untitled_piece_is_known_by_its_opening_in_any_key():
    def compared(tune):
        return example_like(replace(analyse(piece(tune)), level=1.3)).title

    assert compared([[66, 66, 67, 69], [69, 67, 64, 62]]).startswith("Ode to Joy")
    assert not compared([[66, 66, 67, 69], [69, 67, 66, 64]]).startswith("Ode to Joy")


@needs_data
def test_la_candeur_is_compared_with_another_easy_study():
    rating = analyse(read_score(DATA / "everyday" / "burgmuller-la-candeur.mxl"))
    assert example_like(rating).name == "Burgmüller's Arabesque"
