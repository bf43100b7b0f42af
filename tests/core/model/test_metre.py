import pytest

from core.model.metre import Metre
from core.model.pitch import note_name, spelled, spelling_in_key
from core.model.words import metronome_mark
from core.playback import clicks
from tests.core.readers.building import kern, read


@pytest.mark.parametrize(
    ("metre", "beat", "pulse"),
    [((4, 4), 1, 1), ((2, 2), 2, 2), ((3, 8), 0.5, 1.5), ((6, 8), 1.5, 1.5), ((6, 4), 3, 3)],
)
def test_the_counted_and_the_conducted_beat(metre, beat, pulse):
    assert (Metre(*metre).beat_quarter, Metre(*metre).pulse_quarter) == (beat, pulse)


@pytest.mark.parametrize(
    ("metre", "bar", "mark", "clicked"),
    [("6/16", "4.c", "dotted eighth = 120", 2), ("6/4", "1.c", "dotted half = 30", 2)],
)
def test_the_practice_sheet_counts_the_beat_that_the_metronome_clicks(
    tmp_path, metre, bar, mark, clicked
):
    score = read(tmp_path, kern(f"**kern / *M{metre} / *MM90 / =1 / {bar}"), "a.krn")
    assert metronome_mark(score) == mark
    assert len(clicks.metronome(score, clicks.lead_quarters(score.bars))) == clicked


@pytest.mark.parametrize(
    ("written", "name"), [(("C", -1, 4), "C♭4"), (("B", 1, 3), "B♯3"), (("F", 2, 5), "F♯♯5")]
)
def test_a_note_is_named_as_it_is_written(written, name):
    assert note_name(*spelled(*written)) == name


def test_a_black_key_is_spelt_by_the_signature():
    assert [note_name(61, spelling_in_key(61, key)) for key in (2, -4)] == ["C♯4", "D♭4"]
