import pytest

from core.cli.report import as_json, report
from core.difficulty import skills
from core.difficulty.analysis import analyse
from core.difficulty.reasons import Side, reasons
from core.model.score import Hand, NoteFlag
from tests.core.difficulty.music import CALM, SCALE, piece

BASS = [48, 50]
JUMPS = [36, 55] * 4
OCTAVES = [(key, key + 12) for key in SCALE]


def with_middle(right=CALM, left=BASS, qpm=120):
    """Bars 9-10 of 18 calm ones are replaced."""
    hands = ([calm] * 8 + [hard] * 2 + [calm] * 8 for calm, hard in ((CALM, right), (BASS, left)))
    return analyse(piece(*hands, qpm))


@pytest.mark.parametrize(
    ("middle", "skill", "reason"),
    [
        ({"left": JUMPS}, skills.LEAPS, "left hand: leaps of up to a twelfth, four a second"),
        ({"right": SCALE}, skills.SPEED, "right hand: eight notes a second in runs"),
        ({"right": OCTAVES}, skills.CHORDS, "right hand: moving octaves, eight a second"),
        ({"left": [(36, 52), (38, 54)]}, skills.STRETCH, "left hand: stretches of up to a tenth"),
        (
            {"right": SCALE, "left": [key - 24 for key in SCALE]},
            skills.SPEED,
            "both hands: eight notes a second in runs",
        ),
    ],
)
def test_a_passage_names_its_hand_and_its_facts(middle, skill, reason):
    (passage,) = with_middle(**middle).passages
    assert (passage.first, passage.last, passage.repeats) == (8, 9, None)
    assert (passage.skill, passage.reason) == (skill, reason)
    assert reason.startswith(passage.hand.words)


def test_facts_follow_the_tempo():
    assert "two a second" in reasons(with_middle(left=JUMPS).at_tempo(0.5), 8, 9)[0].text


@pytest.mark.parametrize("bar", [CALM, SCALE, OCTAVES])
def test_an_even_piece_has_no_passages(bar):
    assert analyse(piece([bar] * 24, [BASS] * 24, 132)).passages == ()


def test_passages_are_ranked_and_know_what_they_repeat():
    calm = [CALM] * 6
    right = [*calm, SCALE, SCALE, *calm, OCTAVES[::2] * 2, *calm, SCALE, SCALE, *calm]
    analysis = analyse(piece(right, qpm=132))
    found = {(passage.first, passage.last): passage.repeats for passage in analysis.passages}
    assert found == {(14, 14): None, (6, 7): None, (21, 22): (6, 7)}
    assert analysis.passages[0].first == 14
    assert "(repeats bars 7–8)" in " ".join(report(analysis, "study").split())
    assert {"first": 6, "last": 7} in [p["repeats"] for p in as_json(analysis, "")["passages"]]


def test_a_long_hard_stretch_is_cut_into_pieces_to_practise():
    passages = analyse(piece([CALM] * 10 + [OCTAVES] * 30)).passages
    assert sorted(bar for p in passages for bar in range(p.first, p.last + 1)) == [*range(10, 40)]
    assert max(p.last - p.first for p in passages) < 12


def test_reasons_add_up_and_point_at_their_notes():
    analysis = with_middle(left=[36, 55, 53, 52, 50, 48, 47, 48])
    found = reasons(analysis, 8, 9)
    shares = [reason.contribution for reason in found]
    assert shares == sorted(shares, reverse=True)
    assert 1 + sum(shares) == pytest.approx(analysis.level_between(8, 9), abs=0.2)
    leaps = next(reason for reason in found if reason.skill is skills.LEAPS)
    blamed = analysis.score.played.take(leaps.notes)
    assert leaps.hand is Side.LEFT
    assert set(blamed.hand) == {Hand.LEFT}
    assert (blamed.bar.tolist(), blamed.pitch_midi.tolist()) == ([8, 9], [55, 55])


@pytest.mark.parametrize(
    ("score", "facts"),
    [
        (piece([CALM] * 4, flags=NoteFlag.TRILL), "8 trills"),
        (piece([[64, 65, 67] * 4] * 4, [[48, 50] * 4] * 4), "cross-rhythms"),
        (piece([[60, None, None, 62] * 4] * 4), "dotted"),
        (piece([[60, 62, 64, 65, 67]] * 4, beats=5), "metre"),
        (piece([list(range(60, 76))] * 4), "chromatic"),
        (piece([[66, 68, 70, 73] * 2] * 4), "black keys, on every note"),
        (piece([[72] * 16] * 4), "repeated"),
        (piece([[(60, 64), (62, 65), (64, 67), (62, 65)] * 4] * 4), "thirds"),
        (piece([[60, 72] * 8] * 4), "broken octaves"),
        (piece([CALM * 2] * 4, [[72, 74] * 4] * 4), "crossing"),
    ],
)
def test_what_a_teacher_would_point_out_is_among_the_reasons(score, facts):
    assert any(facts in reason.text for reason in reasons(analyse(score), 1, 2))


def test_plain_music_is_not_blamed_for_what_it_lacks():
    found = reasons(analyse(piece([CALM * 2] * 4, [BASS] * 4)), 1, 2)
    assert found
    assert not {r.skill for r in found} & {
        skills.LEAPS,
        skills.STRETCH,
        skills.CHORDS,
        skills.RHYTHM,
    }
