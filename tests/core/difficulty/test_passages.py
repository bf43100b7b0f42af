import pytest

from core.cli.report import as_json, report
from core.difficulty.analysis import analyse
from core.difficulty.metrics import METRICS, own_range
from core.difficulty.passages import Kind
from core.readers.read import read_score
from tests.core.difficulty.music import CALM, SCALE, piece
from tests.core.technique.tunes import times, tune
from tests.support import DATA, needs_data

BASS = [48, 50]
OCTAVES = [(key, key + 12) for key in SCALE]
WITH_REPEATS = [*[*[CALM] * 6, SCALE, SCALE] * 3, *[CALM] * 6, OCTAVES[::2] * 2, *[CALM] * 6]
EASY = tune(times("C4 D4 E4 -", 5) + "| C4 D4 E4 F4 G4 F4 E4 D4 |" + times("E4 D4 C4 -", 2), qpm=80)


@pytest.mark.parametrize("bar", [CALM, SCALE, OCTAVES])
def test_a_piece_of_one_bar_over_and_over_has_no_passages(bar):
    assert analyse(piece([bar] * 24, [BASS] * 24, 132)).passages == ()


def test_repeats_fold_into_one_entry():
    analysis = analyse(piece(WITH_REPEATS, qpm=132))
    assert [(each.bars, each.again, each.kind) for each in analysis.passages] == [
        ((30, 30), (), Kind.HARD),
        ((6, 7), ((14, 15), (22, 23)), Kind.HARD),
    ]
    assert "Bars 7–8, and two more times" in report(analysis, "study")
    folded = as_json(analysis, "")["passages"][1]
    assert folded["again"] == [{"first": 14, "last": 15}, {"first": 22, "last": 23}]
    assert folded["repeats"] is None


def test_a_repeat_with_a_harder_bar_is_its_own_entry_and_says_what_it_repeats():
    plain = [SCALE, SCALE[::-1], [key + 5 for key in SCALE], [key + 7 for key in SCALE], SCALE]
    varied = [*plain[:2], [key + 16 * (n % 4 == 3) for n, key in enumerate(SCALE)], *plain[3:]]
    passages = analyse(piece([*[CALM] * 9, *plain, *[CALM] * 9, *varied], qpm=132)).passages
    later = next(passage for passage in passages if passage.first > 13)
    assert (later.bars, later.again, later.repeats) == ((23, 27), (), (9, 13))


def test_a_long_hard_stretch_is_cut_into_pieces_to_practise():
    rising = [[(low + bar, high + bar) for low, high in OCTAVES] for bar in range(-15, 15)]
    passages = analyse(piece([CALM] * 10 + rising)).passages
    assert sorted(bar for p in passages for bar in p.bars.positions) == [*range(10, 40)]
    assert max(p.last - p.first for p in passages) < 12


def test_an_easy_piece_has_a_trickiest_spot_that_is_not_called_hard():
    analysis = analyse(EASY)
    assert [(each.bars, each.kind) for each in analysis.passages] == [((5, 5), Kind.TRICKIEST)]
    text = report(analysis, "easy")
    assert "Trickiest spot\n" in text
    assert "Hard passages" not in text


@pytest.mark.parametrize("factor", [0.1, 0.5, 2])
def test_only_the_levels_of_the_list_follow_the_tempo(factor):
    score = piece(WITH_REPEATS, qpm=132)
    written = analyse(score).passages
    for analysis in (analyse(score, factor), analyse(score, 0.7).at_tempo(factor)):
        for moved, same in zip(analysis.passages, written, strict=True):
            assert (moved.places, moved.reason, moved.kind) == (same.places, same.reason, same.kind)
            assert (moved.level < same.level) == (factor < 1)


def heats(analysis):
    low, high = own_range(METRICS["level"], [analysis], by_hand=False)
    return (analysis.bar_levels - low) / (high - low)


def test_an_easy_or_even_piece_does_not_glow_and_a_hard_passage_does():
    assert heats(analyse(EASY)).max() < 0.5
    assert heats(analyse(piece([[60]] * 3 + [SCALE] * 16, qpm=132))).max() < 0.6
    assert heats(analyse(piece(WITH_REPEATS, qpm=132))).max() == pytest.approx(1)


@needs_data
def test_the_rondos_repeats_leave_room_for_its_running_episode():
    analysis = analyse(read_score(DATA / "everyday" / "rondo-alla-turca.mid"))
    listed = {bar for passage in analysis.passages for bar in passage.bars.positions}
    assert len(listed & set(range(65, 112))) >= 4
