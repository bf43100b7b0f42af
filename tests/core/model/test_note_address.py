import numpy as np

from core.model.note_address import NoteAddress, addresses_of, find_notes
from tests.core.readers.building import kern, read

MUSIC = "**kern / =1 / 4c / 8eq / 8dq / 8eq / [4e / =2 / 4e] / 4g"


def test_an_address_outlasts_the_removal_of_an_earlier_note(tmp_path):
    before = read(tmp_path, kern(MUSIC), "a.krn")
    after = read(tmp_path, kern(MUSIC.replace("4c", "4r")), "a.krn")
    addresses = addresses_of(before, before.notes)
    assert len(set(addresses)) == 6
    assert NoteAddress(0, 96, 64, 1, grace_order=3) in addresses
    assert find_notes(after, after.notes, addresses) == [None, 0, 1, 2, 3, 4]


def test_a_renumbered_voice_is_still_found(tmp_path):
    score = read(tmp_path, kern(MUSIC), "a.krn")
    assert find_notes(score, score.notes, [NoteAddress(1, 96, 67, 5, 0)]) == [5]


def test_a_tied_note_leads_to_the_one_that_is_struck_and_back(tmp_path):
    score = read(tmp_path, kern(MUSIC), "a.krn")
    (row,) = np.flatnonzero(score.played.duration_quarter == 2)
    written = score.written_ids(np.array([row]))
    assert [score.struck_rows(each).tolist() for each in written] == [[row], [row]]
