"""Musical sense, as properties of the shipped model."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.difficulty import henle, skills
from core.difficulty.analysis import analyse, tempo_for_level
from core.difficulty.reasons import each_reason
from core.model.metre import FASTEST, SLOWEST
from core.model.score import Hand, NoteFlag
from core.readers.read import read_score
from core.support.errors import HardbarsError
from tests.core.difficulty.music import CALM, SCALE, piece
from tests.support import CASES, DATA, needs_data


def bars_of(keys, sizes=(1, 2, 3, 4, 6, 8, 16)):
    stroke = st.none() | keys | st.lists(keys, min_size=2, max_size=4, unique=True)
    bar = st.sampled_from(sizes).flatmap(lambda n: st.lists(stroke, min_size=n, max_size=n))
    return st.lists(bar, min_size=4, max_size=4)


RIGHT, LEFT = bars_of(st.integers(60, 84)), bars_of(st.integers(36, 59))
ANYTHING = bars_of(st.integers(0, 127))
QPM = st.integers(40, 200)


def added(score, skill, hand=Hand.RIGHT):
    return analyse(score).contributions[:, hand, skills.SKILLS.index(skill)].sum()


@given(RIGHT, LEFT, QPM, st.floats(SLOWEST, 1))
def test_slower_is_never_harder(right, left, qpm, factor):
    full = analyse(piece(right, left, qpm))
    slow = full.at_tempo(factor)
    assert slow.level <= full.level + 1e-9
    assert (slow.bar_levels <= full.bar_levels + 1e-9).all()


@given(RIGHT, LEFT, QPM, st.floats(0.2, 2))
def test_every_way_to_a_tempo_gives_the_same_analysis(right, left, qpm, factor):
    score = piece(right, left, qpm)
    stepped, own = analyse(score, 0.7).at_tempo(factor), analyse(score.with_tempo(qpm * factor))
    assert stepped.contributions == pytest.approx(own.contributions)
    assert stepped.dm_bar == pytest.approx(own.dm_bar)
    assert (stepped.level, stepped.seconds) == pytest.approx((own.level, own.seconds))


@given(ANYTHING, ANYTHING, st.sampled_from([1, 100, 10_000]), st.sampled_from([SLOWEST, FASTEST]))
def test_extreme_music_stays_on_the_scale_and_adds_up(right, left, qpm, factor):
    analysis = analyse(piece(right, left, qpm), factor)
    low, high = analysis.level_range
    assert 1 <= low <= analysis.level <= high <= 9
    assert 1 <= analysis.paper_level <= 9
    assert (analysis.contributions >= 0).all()
    assert (analysis.bar_levels <= 9).all()
    assert (analysis.bar_levels == 1 + analysis.contributions.sum(axis=(1, 2))).all()
    assert sum(term.levels for term in analysis.piece_terms) == pytest.approx(analysis.level)
    assert all(passage.reason for passage in analysis.passages)
    assert all(reason.facts and len(reason.notes) for reason in each_reason(analysis, 1, 2))


@given(RIGHT, LEFT, QPM)
def test_an_empty_bar_is_the_easiest(right, left, qpm):
    analysis = analyse(piece([*right, [None], *right], [*left, [None], *left], qpm))
    assert analysis.bar_levels[4] == 1 == analysis.bar_levels.min()


def test_a_silent_score_is_level_one():
    analysis = analyse(piece([[None]] * 2))
    assert analysis.level == pytest.approx(1)
    assert analysis.passages == tuple(each_reason(analysis, 0, 1)) == ()


@pytest.mark.parametrize("qpm", [50, 120, 200])
@pytest.mark.parametrize("strokes", [2, 8, 16])
def test_widening_never_lowers_leaps_or_stretch(qpm, strokes):
    figures = {
        skills.LEAPS: [[60, 60 + width] for width in range(1, 40)],
        skills.STRETCH: [[(60, 60 + width)] * 2 for width in range(1, 20)],
    }
    for skill, widening in figures.items():
        analyses = [analyse(piece([figure * (strokes // 2)] * 4, qpm=qpm)) for figure in widening]
        shown = np.array([a.contributions[1, 0, skills.SKILLS.index(skill)] for a in analyses])
        # Past level 7 all skills shrink together, so there the rule holds before they do.
        squeeze = np.array([(a.bar_levels[1] - 1) / a.bar_efforts[1] for a in analyses])
        assert np.diff(shown / squeeze).min() >= -1e-9
        assert np.diff(shown[squeeze > 1 - 1e-9]).min() >= 0
        assert shown[-1] > shown[0] + 0.05


@given(RIGHT, LEFT, QPM)
def test_doubled_values_at_doubled_tempo_are_the_same_music(right, left, qpm):
    written, doubled = piece(right, left, qpm), piece(right, left, 2 * qpm, beat_type=2)
    assert analyse(doubled).bar_levels == pytest.approx(analyse(written).bar_levels, abs=0.01)


@given(bars_of(st.integers(60, 76), (8,)), bars_of(st.integers(43, 59), (4,)), QPM)
def test_rebarring_keeps_the_level(right, left, qpm):
    def joined(bars):
        return [bars[0] + bars[1], bars[2] + bars[3]] * 4

    two_four, four_four = (
        piece(right * 4, left * 4, qpm, 2),
        piece(joined(right), joined(left), qpm),
    )
    assert analyse(two_four).level == pytest.approx(analyse(four_four).level, abs=0.3)


def test_a_pickup_or_a_cadenza_is_not_judged_by_its_length():
    def levels(first, length, rest):
        return analyse(piece([first, *[rest] * 4], lengths=[length, 4, 4, 4, 4])).bar_levels

    lone_upbeat = levels([62], 0.25, CALM)
    assert lone_upbeat[0] == pytest.approx(lone_upbeat[2], abs=0.3)
    for bars in (levels(SCALE[8:], 2, SCALE), levels(SCALE * 6, 24, SCALE)):
        assert bars[0] == pytest.approx(bars[2], abs=0.7)
        assert bars[0] > lone_upbeat[0] + 1


def test_a_held_note_among_hard_bars_stays_easy():
    hard = [[key + 12 * (n % 2) + n % 3 for n, key in enumerate(SCALE)]] * 4
    levels = analyse(piece([*hard, [72], *hard], qpm=140)).bar_levels
    assert levels[4] < 2 < 5 < levels[3]


def test_more_to_play_is_harder():
    single = analyse(piece([SCALE] * 8)).level
    assert analyse(piece([[(key, key + 12) for key in SCALE]] * 8)).level > single + 0.5
    assert analyse(piece([SCALE] * 8, [[key - 24 for key in SCALE]] * 8)).level > single + 0.5
    assert analyse(piece([SCALE] * 64)).level > single


def test_ornaments_and_grace_notes_count():
    assert added(piece([CALM], flags=NoteFlag.TRILL), skills.SPEED) > 0.2 + added(
        piece([CALM]), skills.SPEED
    )
    graced = read_score(CASES / "grace-note.musicxml")
    plain = replace(graced, notes=graced.notes.take(~graced.notes.has(NoteFlag.GRACE)))
    assert analyse(graced).bar_levels[0] > analyse(plain).bar_levels[0]
    assert analyse(graced).hand_notes.sum() == 2


def test_each_hand_has_its_own_figures():
    analysis = analyse(piece([[72]], [[(36, 48), (43, 47, 50)]]))
    assert analysis.hand_notes.tolist() == [[1, 5]]
    assert analysis.hand_spans.tolist() == [[0, 12]]
    assert analysis.hand_levels[0, Hand.LEFT] > analysis.hand_levels[0, Hand.RIGHT]


def test_the_tempo_at_which_a_passage_drops_to_a_level():
    analysis = analyse(piece([SCALE] * 4, [[36, 55] * 4] * 4, qpm=144))
    factor = tempo_for_level(analysis, 1, 2, 3)
    at, just_above = (analysis.at_tempo(f).level_between(1, 2) for f in (factor, factor + 0.01))
    assert at <= 3 < just_above
    assert tempo_for_level(analysis.at_tempo(0.9), 1, 2, 3) == factor
    assert tempo_for_level(analysis, 1, 2, 9) == 1
    assert tempo_for_level(analysis, 1, 2, 1) is None


def test_a_tempo_factor_off_the_scale_is_refused():
    with pytest.raises(HardbarsError, match="not 80"):
        analyse(piece([CALM]), 80)


def test_the_radar_is_scaled_by_the_corpus():
    calm, busy = (analyse(piece([bar], qpm=900)) for bar in (CALM, SCALE))
    assert busy.dm_scaled(busy.dm_whole)[0] == pytest.approx(4 * calm.dm_scaled(calm.dm_whole)[0])
    assert busy.dm_scaled(busy.dm_bar).max() == 1


def test_bands_follow_the_level_as_it_is_shown():
    levels = (0.2, 3.44, 3.46, 6.4, 6.5, 12)
    assert [henle.band(level) for level in levels] == [
        *["easy"] * 2,
        *["medium"] * 2,
        *["difficult"] * 2,
    ]


@needs_data
@pytest.mark.parametrize("number", ["10_1", "10_4", "10_12", "25_11"])
def test_an_etude_at_half_tempo_is_a_level_easier(number):
    analysis = analyse(read_score(DATA / f"asap/scores/Chopin_Etudes_op_{number}.mxl"))
    assert analysis.level > 6.5
    assert analysis.at_tempo(0.5).level <= analysis.level - 1
