import pytest

from core.support.errors import HardbarsError
from tests.core.features.music import DUO, melody, row_of, rows_of
from tests.support import CASES


def column(rows, name):
    return [row[name] for row in rows]


def test_bar_windows_overlap_and_keep_the_tail():
    rows = rows_of(DUO, window=4, overlap=2, families="core")

    assert column(rows, "first_bar") == ["1", "3", "5"]
    assert column(rows, "last_bar") == ["4", "6", "7"]
    assert column(rows, "start_seconds") == [0, 4, 8]
    assert column(rows, "score.core.notes") == [31, 31, 17]


def test_a_window_longer_than_the_piece_is_the_piece():
    assert row_of(DUO, window=99)["score.melody.size.mean"] == row_of(DUO)["score.melody.size.mean"]


def test_a_window_is_described_as_the_same_bars_alone_would_be():
    window = rows_of(melody("1C | 4c 8d 8e 2g | 2.f 4B"), window=2, overlap=1)[1]
    alone = row_of(melody("4c 8d 8e 2g | 2.f 4B"))

    names = [n for n in alone if n.split(".")[1:2] in (["melody"], ["rhythm"], ["motion"])]
    assert [window[n] for n in names] == pytest.approx([alone[n] for n in names], nan_ok=True)


def test_second_windows_follow_changes_of_tempo_and_cut_bars():
    rows = rows_of(melody("*MM60 4c 4d 4e 4f | *MM120 4g 4a 4b 4cc"), window_seconds=2.5)

    assert column(rows, "end_seconds") == [2.5, 5, 6]
    assert column(rows, "score.core.notes") == [3, 3, 2]
    assert column(rows, "score.ambitus.lowest_note") == ["C4", "F4", "B4"]
    assert column(rows, "score.density.per_second") == [1.2, 1.2, 2]


def test_a_silent_window_has_a_row():
    rows = rows_of(melody("1c | 1r | 1d"), window=1)

    assert column(rows, "score.core.notes") == [1, 0, 1]
    assert column(rows, "score.ambitus.lowest_note") == ["C4", None, "D4"]


def test_too_many_windows_are_refused():
    with pytest.raises(HardbarsError, match="limit of 10,000 windows"):
        rows_of(DUO, window_seconds=1e-6)


def test_windows_run_through_unfolded_repeats():
    rows = rows_of(CASES / "repeat.musicxml", window=1, unfold=True, families="ambitus")

    assert column(rows, "first_bar") == ["1", "1", "2"]
    assert column(rows, "score.ambitus.lowest_note") == ["C5", "C5", "D5"]


@pytest.mark.parametrize("name", ["cello", "cello_1", "strings", "Violoncello", 2])
def test_a_part_is_chosen_by_any_of_its_names(name):
    row = row_of(DUO, parts=name, families=["core", "scoring"])

    assert (row["score.core.notes"], row["score.scoring.written_parts"]) == (20, 2)
    assert "part_flute_1.core.notes" not in row


def test_a_missing_part_names_those_present():
    with pytest.raises(HardbarsError, match="no part called voice, only flute_1, cello_1"):
        row_of(DUO, parts="voice")
