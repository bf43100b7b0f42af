from dataclasses import replace

import pytest

from core.difficulty.analysis import analyse
from core.library.samples import opening_sample
from core.model.bar_range import BarRange
from core.readers.read import read_score
from core.remedies.tempo_ladder import tempo_ladder
from tests.support import CASES


def test_the_metronome_counts_the_metres_beat_and_a_recording_has_none():
    score, bars = read_score(CASES / "compound-time.krn"), BarRange(0, 0)
    rungs = tempo_ladder(analyse(score), bars)
    assert [rungs[0].metronome, rungs[-1].metronome] == [
        "dotted quarter = 30",
        "dotted quarter = 60",
    ]
    assert not any(
        rung.metronome for rung in tempo_ladder(analyse(replace(score, is_live=True)), bars)
    )


def test_it_starts_where_the_bars_are_at_her_level():
    analysis = analyse(read_score(opening_sample()))
    passage = analysis.passages[0]
    first, *_, last = tempo_ladder(analysis, passage.bars, passage.level - 2.5)
    assert first.level == pytest.approx(passage.level - 2.5, abs=0.1)
    assert (first.tempo < 0.75, last.tempo) == (True, 1)
