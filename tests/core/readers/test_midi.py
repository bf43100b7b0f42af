import random

import numpy as np
import pytest

from core.model.score import Hand, TempoOrigin
from core.notation.musicxml import to_musicxml
from core.readers.hands.assign import with_hands
from core.readers.midi.reader import read_midi
from core.readers.midi.spelling import bar_signatures
from core.readers.read import read_score
from core.support.errors import HardbarsError
from tests.core.readers.midi_files import (
    chunk,
    key,
    line,
    meta,
    metre,
    midi,
    name,
    note,
    program,
    read,
    tempo,
)
from tests.support import CASES, DATA, needs_data

SCALE = [60, 62, 64, 65, 67, 69, 71, 72]
HEADER = midi([])[:14]


def test_a_held_chord_does_not_shift_the_bars():
    score = read_score(CASES / "held-chord.mid")
    assert np.bincount(score.played.bar).tolist() == [3, 0, 0, 1]


def test_one_tracks_metre_bars_both_hands():
    score = read_score(CASES / "metre-in-one-track.mid")
    assert score.bars.start_quarter.tolist() == [0, 3]
    assert score.played.bar.tolist() == [0, 0, 1, 1]
    assert score.played.hand.tolist() == [Hand.LEFT, Hand.RIGHT] * 2


def test_bars_follow_the_metre_map():
    bars = read(metre(3, 4) + metre(6, 8, 6) + metre(2, 2, 9) + line([60] * 14)).bars
    assert bars.start_quarter.tolist() == [0, 3, 6, 9, 13]
    assert bars.beats.tolist() == [3, 3, 6, 2, 2]
    assert bars.label.tolist() == ["1", "2", "3", "4", "5"]


def test_a_pickup_and_a_split_bar_keep_the_printed_metre_and_numbers():
    metres = metre(1, 4) + metre(4, 4, 1) + metre(3, 4, 5) + metre(1, 4, 8) + metre(4, 4, 9)
    bars = read(metres + line([60] * 17)).bars
    assert bars.length_quarter.tolist() == [1, 4, 3, 1, 4, 4]
    assert set(bars.beats) == {4}
    assert bars.label.tolist() == ["0", "1", "2", "2", "3", "4"]


def test_a_last_note_that_rings_on_a_little_adds_no_bar():
    assert len(read(note(0, 4.05, 60)).bars) == 1


def test_tempo_map():
    score = read(tempo(60) + tempo(120, 4), line(SCALE))
    assert score.tempo.origin is TempoOrigin.MARKED
    assert score.seconds == pytest.approx(6)


@pytest.mark.parametrize(
    ("marks", "qpms", "source"),
    [
        ([], [100, 100], TempoOrigin.ASSUMED),
        (tempo(60, 4), [100, 60], TempoOrigin.ASSUMED),
        (metre(1, 4) + metre(4, 4, 1) + tempo(60, 1), [60, 60, 60], TempoOrigin.MARKED),
        (tempo(120) + tempo(60, 0.002) + tempo(90, 4.002), [60, 90], TempoOrigin.MARKED),
    ],
    ids=["none", "none at first", "after a pickup", "a tick late"],
)
def test_a_written_files_tempo_is_read_as_a_scores(marks, qpms, source):
    score = read(marks, line(SCALE))
    assert score.tempo.qpm_at(score.bars.start_quarter).tolist() == qpms
    assert score.tempo.origin is source


@pytest.mark.parametrize(("beat", "unevenness"), [(0.83, 0.2), (1, 0)], ids=["live", "to a click"])
def test_a_recording_without_a_tempo_keeps_its_seconds(beat, unevenness):
    events = performance(beat, unevenness)
    score = read(events)
    last_stroke = max(onset for onset, event in events if event[0] == 0x90)
    seconds = score.tempo.seconds_at(score.notes.onset_quarter[-1])
    assert seconds == pytest.approx(last_stroke / 2, abs=0.03)


def test_timecode_counts_seconds_whatever_the_tempo():
    score = read(tempo(30) + line(SCALE), division=-(24 << 8) + 20)  # 480 ticks a second
    assert score.seconds == pytest.approx(8)


def test_the_tracks_of_type_2_follow_one_another():
    assert read(line([60]), line([62]), kind=2).notes.onset_quarter.tolist() == [0, 1]


def test_drums_are_left_out():
    assert len(read(line(SCALE) + line([36] * 8, channel=9)).notes) == 8
    with pytest.raises(HardbarsError, match="no pitched notes"):
        read(line([36], channel=9))


def test_sources_are_unique_and_velocities_kept():
    notes = read(note(0, 1, 72, velocity=30), note(0, 1, 48, velocity=99)).notes
    assert (notes.velocity_midi.tolist(), len(set(notes.written_id))) == ([99, 30], 2)


def test_running_status_survives_other_events_and_foreign_chunks_are_skipped():
    body = b"\0\x90\x3c\x50" + b"\x60\xf0\x02\x01\xf7" + b"\0\x3c\0" + b"\0\x3e\x50\x60\x3e\0"
    score = read_midi(HEADER + chunk(b"junk", b"XFIH") + chunk(body), ())
    assert score.notes.pitch_midi.tolist() == [60, 62]


def test_a_release_written_after_the_next_stroke_ends_the_earlier_note():
    on, off = b"\x90\x3c\x50", b"\x80\x3c\0"
    notes = read([(0, on), (1, on), (1, off), (3, off)]).notes
    assert notes.duration_quarter.tolist() == [1, 2]


def test_a_key_never_released_ends_with_its_track():
    notes = read([(0, b"\x90\x30\x50"), *line([60, 62])]).notes
    assert notes.duration_quarter.tolist() == [2, 1, 1]


def test_key_signatures_by_bar():
    assert read(key(2) + key(-3, 4) + line(SCALE)).bars.key_fifths.tolist() == [2, -3]


def test_a_sequencers_c_major_does_not_cancel_the_key_stated_with_it():
    assert read(key(1) + key(0) + key(2, 4) + line(SCALE)).bars.key_fifths.tolist() == [1, 2]


@pytest.mark.parametrize("signature", [[], key(0)], ids=["none", "a sequencer's default"])
def test_the_key_is_estimated(signature):
    e_major = [pitch + 4 for pitch in [*SCALE, 67, 64, 60]] * 6
    score = read(signature + line(e_major))
    assert set(score.bars.key_fifths) == {4}
    assert set(score.notes.spelling_fifths) == set(range(3, 10))


def test_a_signature_of_c_stands_against_a_few_sharps():
    assert set(read(key(0) + line([67, 69, 71, 72, 74, 76, 78, 79])).bars.key_fifths) == {0}


def test_chromatic_notes_are_spelled_by_where_they_lead():
    rising = read(key(0) + line([*SCALE, 62, 63, 64, 67, 68, 69])).notes.spelling_fifths
    falling = read(key(0) + line([*SCALE, 64, 63, 62, 69, 68, 67])).notes.spelling_fifths
    assert rising[[9, 12]].tolist() == [9, 8]  # D sharp, G sharp
    assert falling[[9, 12]].tolist() == [-3, -4]  # E flat, A flat


def song():
    return (
        name("Ständchen"),
        name("Violine") + program(40, 1) + line([79, 81], channel=1) + meta(5, b"Lei"),
        name("Piano") + line([64, 65]),
        line([48, 50]),
    )


def test_the_piano_is_found_among_instruments():
    score = read(*song())
    assert score.title == "Ständchen"
    assert [(p.name, p.program_midi, len(p.staves)) for p in score.parts] == [
        ("Violine", 40, 1),
        ("Piano", 0, 2),
    ]
    assert score.played.pitch_midi.tolist() == [48, 64, 50, 65]
    assert [(word.part, word.text) for word in score.lyrics] == [(0, "Lei")]


def test_another_part_can_be_chosen():
    assert read(*song(), part=0).played.pitch_midi.tolist() == [79, 81]


@pytest.mark.parametrize(
    ("names", "channels", "played"),
    [
        (("Vocals", "", ""), (0, 1, 2), [48, 64]),
        (("Soprano", "Piano RH", "Piano LH"), (0, 1, 2), [48, 64]),
        (("", "", ""), (0, 1, 1), [48, 64]),
        (("Soprano", "Alto", "Bass"), (0, 1, 2), [48, 64, 79]),
    ],
    ids=["a singer", "a soprano", "a channel of its own", "but a fugue's voices are played"],
)
def test_a_soloist_left_on_the_piano_sound_is_not_a_hand(names, channels, played):
    tracks = zip(names, (79, 64, 48), channels, strict=True)
    score = read([], *(name(text) + line([pitch], channel=each) for text, pitch, each in tracks))
    assert score.played.pitch_midi.tolist() == played


def test_channels_are_hands_even_where_they_cross():
    right, left = line([72, 74, 55, 76]), line([48, 50, 60, 52], channel=1)
    played = read(left + right, kind=0).played
    assert played.pitch_midi[played.hand == Hand.RIGHT].tolist() == [72, 74, 55, 76]


def test_a_melody_and_a_two_handed_accompaniment_are_not_hands():
    played = read(line([76, 77] * 4), line([(36, 48, 67, 72)] * 8, channel=1)).played
    assert set(played.pitch_midi[played.hand == Hand.LEFT]) == {36, 48}


def performance(beat, unevenness):
    """Forty chords whose notes are a few milliseconds apart."""
    chance = random.Random(1)
    events, time = [], 1.0
    for index in range(40):
        for pitch in (48, 64, 72 + index % 5):
            events += note(time + chance.uniform(-0.02, 0.02), beat * 0.8, pitch)
        time += beat * chance.uniform(1 - unevenness, 1 + unevenness)
    return events


def test_a_live_recording_has_chords_and_slices_of_time():
    score = read(tempo(90) + metre(3, 4) + performance(0.83, 0.2))
    assert score.is_live
    assert len(set(score.notes.onset_quarter)) == 40
    assert set(np.diff(score.tempo.seconds_at(score.bars.start_quarter))) == {2}
    assert score.tempo.seconds_at(score.notes.onset_quarter[0]) == pytest.approx(2 / 3, abs=0.02)


def test_playing_to_a_click_is_put_on_the_grid():
    score = read(performance(1, 0))
    assert not score.is_live
    assert score.notes.onset_quarter.tolist() == np.repeat(np.arange(1, 41), 3).tolist()
    assert set(score.notes.duration_quarter) == {1}


@pytest.mark.parametrize("notes_a_beat", [5, 7, 16])
def test_tuplets_and_short_notes_are_not_live(notes_a_beat):
    score = read(tempo(50) + line(SCALE * notes_a_beat, length=1 / notes_a_beat))
    assert not score.is_live
    assert len(set(score.notes.onset_quarter)) == 8 * notes_a_beat


@needs_data
def test_real_files_are_told_apart():
    assert all(read_score(path).is_live for path in (DATA / "asap/performances").iterdir())
    assert not any(read_score(path).is_live for path in (DATA / "asap/midi").glob("[LR]*"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"hello", "not a MIDI file"),
        (midi(line(SCALE))[:-9], "cut short"),
        (midi(line(SCALE), line(SCALE))[: len(midi(line(SCALE)))], "cut short"),
        (midi(line(SCALE), division=0), "no length"),
        (midi(note(0, 500_000, 60), division=1), "limit of 200,000 quarter notes"),
        (midi(metre(1, 64) + note(0, 5000, 60)), "limit of 20,000 bars"),
        (HEADER + chunk(b"\0\x90\x3c\x50" + b"\0\x3c\x50" * 500_000), "limit of 500,000 notes"),
    ],
    ids=["text", "truncated", "a track short", "division", "years", "bars", "notes"],
)
def test_refusals(data, cause):
    with pytest.raises(HardbarsError, match=cause):
        read_midi(data, ())


def mutations(count, seed):
    chance = random.Random(seed)
    quick = line([60, 62] * 6 + [(48, 64, 79)], length=0.123) + note(0.01, 3, 40)
    originals = [
        midi(*song()),
        midi(metre(3, 8) + key(-2) + tempo(200) + metre(2, 4, 1.5) + quick),
        midi(performance(0.5, 0)[:90]),
    ]
    for _ in range(count):
        data = bytearray(chance.choice(originals))
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(8, len(data))] = chance.randrange(chance.choice([128, 256]))
        yield bytes(data[: chance.choice([None] * 9 + [chance.randrange(len(data))])])


def check_mutation(data):
    """Whether the file was read. If so, it is a sound Score."""
    try:
        score = with_hands(read_midi(data, ()))
    except HardbarsError:
        return False
    notes, bars = score.notes, score.bars
    assert len(score.played)
    assert (np.diff(notes.onset_quarter) >= 0).all()
    assert (notes.duration_quarter >= 0).all()
    assert (bars.length_quarter > 0).all()
    assert (notes.onset_quarter > bars.start_quarter[notes.bar] - 1e-6).all()
    assert (notes.onset_quarter < bars.end_quarter[notes.bar]).all()
    assert np.isfinite(score.seconds)
    assert to_musicxml(score).count(b' id="n') == len(score.played)
    return True


def test_a_damaged_file_is_a_score_or_a_clear_error():
    outcomes = [check_mutation(data) for data in mutations(300, seed=0)]
    assert 50 < sum(outcomes) < 280


def test_a_third_staff_with_chords_is_the_pianists():
    score = read([], line([(76, 79)]), line([64], channel=1), line([48], channel=1))
    assert score.played.pitch_midi.tolist() == [48, 64, 76, 79]


def test_one_tracks_default_signature_gives_way_to_anothers():
    bars, pitch = read_score(CASES / "compound-time.krn").bars, np.array([60])
    assert set(bar_signatures([(0.0, 1), (0.0, 0)], bars, pitch, np.ones(1))) == {1}
