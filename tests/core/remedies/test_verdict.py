from dataclasses import replace

import pytest

from core.difficulty import grades
from core.difficulty.analysis import analyse
from core.model.player import Player, Reach
from core.remedies.verdict import HelpKind, find_verdict
from core.remedies.verdict_kind import VerdictKind
from tests.core.difficulty.music import CALM, SCALE, piece

RUNS = analyse(piece([[key + bar % 7 for key in SCALE] for bar in range(48)], [CALM] * 48, qpm=100))
LEAPS = [[(60, 64, 67), (84, 88, 91)] * 4]
SPIKED = analyse(piece([CALM] * 15 + LEAPS + [CALM] * 16, [[48]] * 32))


def at(analysis, below, **options):
    return find_verdict(analysis, Player(level=round(analysis.level - below, 1)), **options)


@pytest.mark.parametrize(
    ("below", "headline", "place"),
    [
        (-1, "Comfortable", "within"),
        (0.3, "Comfortable", "close to"),
        (0.4, "A stretch", "a little above"),
        (1.0, "A stretch", "a little above"),
        (1.1, "Not yet", "well above"),
    ],
)
def test_the_kind_follows_the_gap(below, headline, place):
    verdict = at(RUNS, below, name="Anna")
    assert verdict.headline == headline
    assert f"it is {place} Anna's level" in verdict.reason
    assert bool(verdict.helps) == (headline != "Comfortable")


def test_a_stated_tempo_is_the_fastest_that_makes_it_comfortable():
    player = Player(level=round(RUNS.level - 0.9, 1))
    (slower,) = find_verdict(RUNS, player).helps

    def kind_at(tempo):
        return find_verdict(analyse(RUNS.score.with_tempo(100 * tempo)), player).kind

    assert f"= {100 * slower.tempo:.0f})" in slower.text
    assert kind_at(slower.tempo) is VerdictKind.COMFORTABLE
    assert kind_at(slower.tempo + 0.05) is VerdictKind.STRETCH


def test_a_practice_tempo_changes_nothing():
    player = Player(level=2)
    assert find_verdict(RUNS.at_tempo(0.5), player) == find_verdict(RUNS, player)


def test_one_hard_bar_is_named_and_can_be_eased():
    verdict = at(SPIKED, 0)
    assert verdict.kind is VerdictKind.STRETCH
    assert "but its hardest part is far above it: bar 16" in verdict.reason
    assert (verdict.helps[0].kind, verdict.helps[0].bars) == (HelpKind.EASIER_BARS, ((15, 15),))


def test_a_far_piece_is_said_to_be_grades_away():
    fast = analyse(RUNS.score.with_tempo(140))
    (later,) = find_verdict(fast, Player(level=1)).helps
    assert later.text.endswith(" grades away.")


def test_the_distance_agrees_with_the_grade_in_the_reason():
    verdict = find_verdict(RUNS, Player(level=grades.level_of(2)), own_level=grades.level_of(6))
    assert "about grade 6" in verdict.reason
    assert verdict.helps[0].text == "As it is written, it is about four grades away."


def test_the_users_own_level_overrules_the_estimate():
    assert at(SPIKED, 0, own_level=1).kind is VerdictKind.COMFORTABLE
    verdict = at(RUNS, 0, own_level=9)
    assert verdict.kind is VerdictKind.NOT_YET
    assert "the level you gave it, 9.0" in verdict.reason


@pytest.mark.parametrize(
    ("bars", "kind"),
    [(3, VerdictKind.COMFORTABLE), (4, VerdictKind.STRETCH), (20, VerdictKind.NOT_YET)],
)
def test_chords_beyond_one_hand(bars, kind):
    octaves = analyse(piece([CALM] * 20, [[(36, 48)]] * bars))
    verdict = find_verdict(octaves, Player(Reach(left=11), 9))
    assert verdict.kind is kind
    assert "bar 1 (left hand, an octave)" in verdict.reason
    assert [each.kind for each in verdict.helps] == [HelpKind.WIDE_CHORDS]
    assert find_verdict(octaves, Player(Reach(11, 12), 9)).kind is VerdictKind.COMFORTABLE


def test_without_a_level_there_is_no_verdict():
    assert find_verdict(RUNS, Player()).kind is VerdictKind.UNKNOWN
    unread = analyse(replace(RUNS.score, doubts=dict.fromkeys(range(48), "misread")))
    assert find_verdict(unread, Player(level=3)).kind is VerdictKind.UNKNOWN
    assert find_verdict(unread, Player(level=3), own_level=4).kind is VerdictKind.STRETCH


def test_a_slower_tempo_is_not_said_to_mend_wide_chords():
    wide = analyse(piece([SCALE] * 24, [[(36, 48)]] * 24, qpm=100))
    chords, slower = find_verdict(wide, Player(Reach(left=11), round(wide.level - 0.5, 1))).helps
    assert (chords.kind, slower.kind) == (HelpKind.WIDE_CHORDS, HelpKind.SLOWER)
    assert slower.text.startswith("After that, at ")
