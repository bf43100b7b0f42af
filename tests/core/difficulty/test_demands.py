"""Each demand is true of the notes that bear it."""

from dataclasses import replace

import numpy as np
import pytest

from core.difficulty.analysis import analyse
from core.difficulty.demands import DEMANDS
from core.difficulty.workload import find_workload
from core.model.score import TempoOrigin
from core.readers.read import read_score
from tests.core.difficulty.music import SCALE, piece
from tests.support import DATA, needs_data

KEYS = [demand.key for demand in DEMANDS]


def load(score, key):
    return find_workload(score).loads[KEYS.index(key)]


def everyday(name):
    return analyse(read_score(DATA / "everyday" / name))


@pytest.mark.parametrize("keys", [[64, 62, 60, 59, 57], [60, 62, 64, 65, 67, 65, 64, 62]])
def test_a_five_finger_figure_is_no_change_of_position(keys):
    score = piece([keys] * 2, [[key - 12 for key in keys]] * 2)
    assert not load(score, "shifts").any()
    assert not load(score, "roaming").any()


def test_a_scale_changes_position_where_the_thumb_passes():
    two_octaves = [*SCALE[:7], *(key + 12 for key in SCALE[:8])]
    assert load(piece([two_octaves]), "shifts").nonzero()[0].tolist() == [3, 7, 10]


def test_printed_fingers_make_no_difference():
    score = piece([SCALE] * 4)
    thumbs = replace(score.notes, finger=np.ones(len(score.notes), dtype=np.int64))
    assert (analyse(replace(score, notes=thumbs)).bar_levels == analyse(score).bar_levels).all()


def test_chords_around_middle_c_are_in_the_left_hands_own_place():
    tune = [[69, 71, 72, 71]] * 2
    for key in ("across_the_body", "shared_keys", "crossings"):
        assert not load(piece(tune, [[(57, 60, 64)] * 2] * 2), key).any()
        assert load(piece(tune, [[48, 84] * 2] * 2), key).any()


def test_broken_octaves_are_a_stretch_and_no_leap():
    score = piece([[60, 72, 62, 74, 64, 76, 65, 77]] * 2)
    assert not load(score, "leaps")[:8].any()
    assert load(score, "broken_spans")[1:8].all()


def test_a_loop_is_neither_a_shake_nor_an_alberti_bass():
    assert load(piece([[83, 82, 84, 81] * 4]), "loops").any()
    assert not load(piece([[76, 75] * 8], [[48, 55, 52, 55] * 4]), "loops").any()


def test_an_estimated_tempo_widens_the_likely_range():
    score = piece([SCALE] * 16, [SCALE[::-1]] * 16)
    width = {
        origin: np.ptp(
            analyse(replace(score, tempo=replace(score.tempo, origin=origin))).level_range
        )
        for origin in TempoOrigin
    }
    assert width["user"] == width["marked"] < width["word"] < width["assumed"]


@needs_data
def test_the_nocturnes_cadenza_is_among_its_harder_bars():
    levels = everyday("chopin-nocturne-9-2.mxl").bar_levels
    assert levels[33:35].min() > np.median(levels)


@needs_data
def test_the_arabesques_last_run_lies_under_the_hands():
    playing = everyday("burgmuller-arabesque.mxl").workload.strokes
    assert not playing.changes_position[(playing.bar == 31) & (playing.in_bar_quarter > 0)].any()


@needs_data
@pytest.mark.parametrize(("name", "most"), [("lightly-row.mid", 1.2), ("minuet-in-g.mid", 2)])
def test_first_pieces_read_as_first_pieces(name, most):
    assert everyday(name).level < most
