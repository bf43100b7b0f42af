from dataclasses import replace

import pytest
from hypothesis import given

from core.difficulty import skills
from core.difficulty.analysis import analyse
from core.difficulty.events import quick_notes
from core.difficulty.observations import HandBars
from core.difficulty.reasons import Reason, Side, each_reason
from core.difficulty.topics import TOPICS
from core.model.bar_range import BarRange
from core.model.score import Hand, NoteFlag
from core.readers.find import find_scores
from core.readers.read import read_score
from tests.core.difficulty.music import CALM, piece
from tests.core.difficulty.recount.claims import false_claims
from tests.core.technique.test_figures import BARS
from tests.core.technique.tunes import times, tune
from tests.support import CASES, DATA, needs_data

UP_AND_DOWN = "C4 D4 E4 F4 G4 A4 B4 C5 D5 C5 B4 A4 G4 F4 E4 D4"
JUMPS = "C2 G3 " * 4


def with_middle(right="E4 F4 G4 F4", left="C3 D3"):
    """Bars 9-10 of 18 calm ones are replaced."""
    hands = (
        f"{times(calm, 8)} | {times(hard, 2)} | {times(calm, 8)}"
        for calm, hard in (("E4 F4 G4 F4", right), ("C3 D3", left))
    )
    return analyse(tune(*hands, qpm=120))


def everything_observed(analysis, bars):
    """Whatever could be said of the bars, and not only what the rating would choose."""
    for hand in (Hand.RIGHT, Hand.LEFT):
        where = HandBars.of(analysis, hand, bars)
        for topic in TOPICS if len(where.rows) else ():
            if observation := topic.observe(where):
                yield Reason(skills.SPEED, 0, topic, observation, where, 1)


@pytest.mark.parametrize(
    ("middle", "opening", "short"),
    [
        ({"left": JUMPS}, "left hand: 15 leaps, the widest a twelfth, from C up to G", "leaps"),
        ({"right": UP_AND_DOWN}, "right hand: scales in sixteenth notes", "scales"),
        (
            {"right": "G5 G4 " * 4},
            "right hand: broken octaves in eighth notes, on G",
            "broken octaves",
        ),
        (
            {"right": "C4+C5 D4+D5 E4+E5 D4+D5 " * 2},
            "right hand: octaves in eighth notes",
            "octaves",
        ),
        (
            {"left": "C2+E3 D2+F3"},
            "left hand: a stretch of a tenth, from C up to E",
            "stretch of a tenth",
        ),
        (
            {"left": "C3 G3 E3 G3 " * 4},
            "left hand: an Alberti bass in sixteenth notes",
            "Alberti bass",
        ),
    ],
)
def test_a_passage_leads_with_its_hand_and_its_figure(middle, opening, short):
    passage = with_middle(**middle).passages[0]
    assert passage.bars.overlaps(BarRange(8, 9))
    assert passage.reason.startswith(opening)
    assert passage.short == short
    assert "a second" not in passage.reason


def test_what_both_hands_do_is_said_once():
    passage = with_middle(UP_AND_DOWN, UP_AND_DOWN.replace("4", "2").replace("5", "3")).passages[0]
    assert passage.hand is Side.BOTH
    assert passage.reason.startswith("both hands: scales")


def test_the_rate_is_a_detail_that_follows_the_tempo():
    analysis = with_middle(right=UP_AND_DOWN)
    details = [next(each_reason(analysis.at_tempo(factor), 8, 9)).detail for factor in (1, 0.5)]
    assert details == ["eight notes a second", "four notes a second"]


def test_reasons_add_up_and_point_at_their_notes():
    analysis = with_middle(left="C2 G3 F3 E3 D3 C3 B2 C3")
    found = list(each_reason(analysis, 8, 8))
    shares = [reason.contribution for reason in found]
    assert shares == sorted(shares, reverse=True)
    assert 1 + sum(shares) == pytest.approx(analysis.level_between(8, 8), abs=0.25)
    leaps = next(reason for reason in found if reason.skill is skills.LEAPS)
    assert leaps.hand is Side.LEFT
    assert analysis.score.played.pitch_midi[leaps.notes].tolist()[-2:] == [36, 55]


@pytest.mark.parametrize(
    ("score", "facts"),
    [
        (tune(times("E4 F4 G4 F4", 4), flags=NoteFlag.TRILL), "eight trills"),
        (tune(times("E4 F4 G4 " * 4, 4), times("C3 D3 " * 4, 4)), "three against two"),
        (tune(times("C4 - - D4 " * 4, 4)), "dotted rhythms"),
        (tune(times("C4 E4 D4 F4 E4", 4), beats=5), "5/4 time"),
        (tune(times("C4 C#4 D4 D#4 E4 F4 F#4 G4 " * 2, 4)), "chromatic runs"),
        (tune(times("G4 G5 A4 G5 B4 G5 C5 G5 D5 G5 E5 G5 D5 G5 B4 G5", 4)), "going back to G"),
        (tune(times("C5 " * 16, 4)), "repeated Cs"),
        (tune(times("C4+E4 D4+F4 E4+G4 D4+F4 " * 4, 4)), "thirds in sixteenth notes"),
        (tune("", times("A2 C#3 E3 A3 - - " + "A3 - - - - - " * 3, 4), beats=2), "rolled chords"),
        (tune(times("B5 A#5 C6 A5 " * 4, 4)), "the pattern B-A♯-C-A, eight times over"),
    ],
)
def test_what_a_teacher_would_point_out_is_among_the_reasons(score, facts):
    assert any(facts in reason.text for reason in each_reason(analyse(score), 1, 2))


def test_plain_music_is_not_blamed_for_what_it_lacks():
    found = list(each_reason(analyse(piece([CALM * 2] * 4, [[48, 50]] * 4)), 1, 2))
    assert found
    assert not {r.topic.key for r in found} & {"leap", "jump", "wide-chord", "crossing", "thick"}


@pytest.mark.parametrize(
    ("true", "false"),
    [("a twelfth", "a tenth"), ("C up to G", "C down to G"), ("bar 9", "bar 3"),
     ("leaps", "octaves"), ("leaps", "tricky leaps")],
)  # fmt: skip
def test_the_recount_catches_a_false_word(true, false):
    analysis = with_middle(left=JUMPS)
    reason = next(r for r in each_reason(analysis, 8, 9) if r.topic.key == "leap")
    assert not false_claims(analysis.score, reason)
    wrong = replace(reason.observation, text=reason.observation.text.replace(true, false))
    assert false_claims(analysis.score, replace(reason, observation=wrong))


@pytest.mark.parametrize("path", find_scores([CASES / "figures"]), ids=lambda path: path.stem)
def test_all_that_can_be_said_of_the_cases_is_true(path):
    analysis = analyse(read_score(path))
    said = [*everything_observed(analysis, BarRange(0, 1))]
    assert len(said) > 2
    assert not [claim for reason in said for claim in false_claims(analysis.score, reason)]


@needs_data
@pytest.mark.parametrize(
    "name", ["burgmuller-arabesque.mxl", "chopin-nocturne-9-2.mxl", "clementi-36-1.xml"]
)
def test_all_that_can_be_said_of_real_pieces_is_true(name):
    analysis = analyse(read_score(DATA / "everyday" / name))
    for first in range(0, len(analysis.score.bars) - 1, 2):
        for reason in everything_observed(analysis, BarRange(first, first + 1)):
            assert not false_claims(analysis.score, reason), reason.text


@given(BARS.filter(len), BARS)
def test_any_bars_can_be_talked_about(right, left):
    analysis = analyse(piece(right, left))
    for bar in range(len(analysis.score.bars)):
        for reason in everything_observed(analysis, BarRange(bar, bar)):
            assert reason.short
            assert set(analysis.score.played.hand[reason.notes]) == {reason.where.hand}
    assert all(passage.reason for passage in analysis.passages)


@needs_data
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("burgmuller-arabesque.mxl", "a leap of over two octaves, from A down to E in bars 31–32"),
        ("clementi-36-1.xml", "broken octaves"),
        ("entertainer.xml", "syncopation"),
        ("rondo-alla-turca.mid", "rolled chords"),
    ],
)
def test_well_known_troubles_are_called_by_their_names(name, words):
    analysis = analyse(read_score(DATA / "everyday" / name))
    said = [passage.reason for passage in analysis.passages]
    said += [reason.text for reason in each_reason(analysis, *analysis.passages[0].bars)]
    assert any(words in text for text in said)


def test_only_the_bar_that_speeds_up_is_a_change_of_gear():
    calm, quick = times("E4 F4 G4 F4", 12), "E4 G4 F4 A4 G4 B4 A4 F4"
    analysis = analyse(tune(f"{calm} | {quick} | {quick} | {calm}"))
    first, second = (
        quick_notes(HandBars.of(analysis, Hand.RIGHT, BarRange(n, n))) for n in (12, 13)
    )
    assert (first.text, second) == ("a change of gear into eighth notes, starting on E", None)
