from dataclasses import replace

import numpy as np

from core.model.score import Hand, NoteFlag, Notes, Part
from core.readers.hands.assign import with_hands
from tests.benchmarks.midi_hands import hits, merged_files
from tests.core.readers.midi_files import line, read
from tests.support import needs_data

WALTZ = [(36, 76), (55, 60, 64, 79), (55, 60, 64, 77), (43, 79), (53, 59, 62, 77), (53, 59, 62, 79)]


def hands(staves, *rows, flags=0):
    """The hands, as a string, of written notes (onset, length, pitch, staff, voice) in order."""
    onset, length, pitch, staff, voice = map(np.array, zip(*rows, strict=True))
    zeros = np.zeros(len(rows), dtype=np.int64)
    notes = Notes(
        *(onset.astype(float), length.astype(float), pitch, zeros, zeros, zeros, staff, voice),
        *(zeros - 1, zeros + flags, zeros, np.arange(len(rows))),
    )
    score = replace(read(line([60])), parts=(Part("Piano", range(staves)),), notes=notes)
    return "".join("RL"[hand] for hand in with_hands(score).notes.hand)


def left_pitches(score):
    return set(score.played.pitch_midi[score.played.hand == Hand.LEFT])


def test_two_staves_are_the_hands_even_when_they_cross():
    assert hands(2, (0, 1, 60, 0, 0), (0, 1, 84, 1, 1)) == "RL"


def test_a_lower_staff_alone_is_the_left_hand():
    assert hands(2, (0, 1, 72, 1, 1)) == "L"


def test_a_tenth_stays_in_its_hand():
    assert hands(2, (0, 1, 36, 1, 1), (0, 1, 43, 1, 1), (0, 1, 52, 1, 1)) == "LLL"
    assert hands(1, (0, 1, 60, 0, 0), (0, 1, 76, 0, 0)) == "RR"


def test_a_voice_out_of_reach_goes_to_the_other_hand():
    rows = [(0, 1, 36, 1, 2), (0, 1, 60, 1, 1), (0, 1, 67, 0, 0)]
    assert hands(2, *rows) == "LRR"
    assert hands(2, *rows, flags=NoteFlag.ROLLED) == "LLR"


def test_but_not_if_that_hand_is_holding_a_distant_note():
    assert hands(2, (0, 2, 84, 0, 0), (1, 1, 36, 1, 2), (1, 1, 60, 1, 1)) == "RLL"


def test_a_melody_is_one_hand():
    melody = [55, 60, 64, 67, 72, 76, 79, 84, 72, 57, 59, 60]
    assert set(read(line(melody)).played.hand) == {Hand.RIGHT}
    assert set(read(line([pitch - 24 for pitch in melody])).played.hand) == {Hand.LEFT}


def test_a_melody_in_octaves_is_one_hand():
    assert not left_pitches(read(line([(pitch, pitch + 12) for pitch in range(60, 72)])))


def test_a_beginners_octaves_around_middle_c_are_two_hands():
    tune = [(pitch - 12, pitch) for pitch in (60, 62, 64, 65, 67, 65, 64, 62)]
    assert left_pitches(read(line(tune * 2, length=2))) == {48, 50, 52, 53, 55}


def test_one_track_that_needs_two_hands_is_not_split_at_middle_c():
    assert left_pitches(read(line(WALTZ * 4))) == {36, 43, 53, 55, 59, 60, 62, 64}


def test_both_hands_in_the_treble():
    alberti = line([60, 67, 64, 67] * 8, length=0.5)
    assert left_pitches(read(alberti + line([79, 84, 83, 81] * 2, length=2))) == {60, 64, 67}


def test_the_middle_of_three_staves_goes_to_the_hand_that_reaches_it():
    def bar(middle):
        return [(t, 1, p, s, s) for t in range(4) for p, s in ((43, 2), (middle, 1), (76, 0))]

    assert hands(3, *bar(50)) == "LLR" * 4
    assert hands(3, *bar(69)) == "LRR" * 4


def test_four_voices_are_shared_by_reach():
    chord = ((41, 3), (65, 2), (69, 1), (72, 0))
    assert hands(4, *[(t, 1, p, s, s) for t in range(4) for p, s in chord]) == "LRRR" * 4


def test_a_long_piece_is_separated_to_its_end():
    score = read(line(WALTZ * 4))
    notes = score.notes.take(np.tile(np.arange(len(score.notes)), 300))
    later = np.repeat(np.arange(300) * 24, len(score.notes))
    long = with_hands(
        replace(score, notes=replace(notes, onset_quarter=notes.onset_quarter + later))
    )
    assert long.notes.hand[-2400:-800].tolist() == long.notes.hand[800:2400].tolist()
    assert set(long.notes.hand[-80:]) == {Hand.LEFT, Hand.RIGHT}


@needs_data
def test_merged_tracks_get_their_hands_back():
    found = [hits(score, left) for score, left in merged_files(tuning=False)]
    assert np.concatenate(found).mean() >= 0.93
