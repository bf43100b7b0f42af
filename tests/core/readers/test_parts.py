import numpy as np
import pytest

from core.model.overrides import Overrides
from core.model.score import Hand, Part
from core.readers.parts import choose_parts, rated_parts_sentence
from core.readers.read import read_source
from core.readers.source import load_source
from core.support.errors import HardbarsError
from tests.core.readers import midi_files
from tests.core.readers.building import back, musicxml, note, part, read

ONE = note("C5", 4)
TWO = ONE + back(4) + note("C3", 4, 2, 5)
SUNG = note("C5", 4, inside="<lyric><text>la</text></lyric>")


def line(name, bar=ONE, **options):
    return part(bar, name=name, **options)


def grand(name):
    return part(TWO, name=name, staves=2)


def program(number):
    return f"<midi-instrument><midi-program>{number}</midi-program></midi-instrument>"


ENSEMBLES = {
    "song": ([line("Voice"), grand("Klavier")], (1,)),
    "song left on the piano's name": ([line("Piano", SUNG), grand("Piano")], (1,)),
    "unnamed": ([line(""), grand("")], (1,)),
    "harp above": ([grand("Harp"), grand("Pianoforte")], (1,)),
    "duet": ([grand("Primo"), grand("Secondo")], (0,)),
    "Secondo printed first": ([grand("Secondo"), grand("Primo")], (1,)),
    "duet, a staff each": ([line("Primo"), line("Secondo")], (0,)),
    "duet, a part a hand": ([line(name) for name in ("Prima", "", "Seconda", "")], (0, 1)),
    "two pianos, a part a hand": ([line(f"Piano {n}") for n in ("I", "I", "II", "II")], (0, 1)),
    "numbered hands": ([line("Piano 1"), line("Piano 2")], (0, 1)),
    "teacher above": ([grand("Teacher"), grand("Piano")], (1,)),
    "pupil on one staff": ([line("Schüler"), grand("Lehrer")], (0,)),
    "piano accompaniment": ([line("Voice"), grand("Piano accompaniment")], (1,)),
    "melody and accompaniment": ([line("Melody"), line("Accompaniment")], (0, 1)),
    "prima donna": ([line("Prima donna"), grand("Piano")], (1,)),
    "two violins": ([line("Violino primo"), line("Violino secondo")], (0, 1)),
    "a hand a part": ([line("Flute"), line("Piano RH"), line("Piano LH")], (1, 2)),
    "two nameless lines": ([line("a"), line("b")], (0, 1)),
    "violin and one staff": ([line("Violin", entry=program(1)), line("Piano")], (1,)),
    "known by its sound": ([line("a", entry=program(41)), line("b"), line("c")], (1, 2)),
    "third staff as a part": ([grand("Piano"), line("Piano")], (0, 1)),
    "ossia as a part": ([line("Piano ossia"), grand("Piano")], (1,)),
    "silent piano": ([line("Oboe"), part(note("r", 4), staves=2)], (0,)),
    "chorale": ([line(name) for name in ("Soprano", "Alto", "Tenor", "Bass")], (0, 1, 2, 3)),
    "vocal duo": ([line("Tenor"), line("Bassus")], (0, 1)),
    "string trio": ([line("Violin"), line("Viola"), line("Cello")], (0, 1, 2)),
}


@pytest.mark.parametrize("name", ENSEMBLES)
def test_the_piano_is_found(tmp_path, name):
    parts, played = ENSEMBLES[name]
    score = read(tmp_path, musicxml(*parts))
    assert score.played_parts == played
    assert set(score.notes.part[score.notes.hand != Hand.NONE]) == set(played)


def test_another_part_can_be_chosen(tmp_path):
    score = read(tmp_path, musicxml(grand("Primo"), grand("Secondo")), part=1)
    assert score.played.staff.tolist() == [3, 2]
    assert score.played.hand.tolist() == [Hand.LEFT, Hand.RIGHT]


@pytest.mark.parametrize(("chosen", "cause"), [(2, "no part 3, only 2"), (1, "part 2 holds no")])
def test_a_missing_or_silent_part_is_refused(tmp_path, chosen, cause):
    with pytest.raises(HardbarsError, match=cause):
        read(tmp_path, musicxml(grand("Piano"), line("Drum", note("r", 4))), part=chosen)


def test_three_staves(tmp_path):
    bar = note("C6", 4) + back(4) + note("A5", 4, 2, 5) + back(4) + note("C2", 4, 3, 9)
    notes = read(tmp_path, musicxml(part(bar, staves=3))).notes
    assert notes.staff.tolist() == [2, 1, 0]
    assert notes.hand.tolist() == [Hand.LEFT, Hand.RIGHT, Hand.RIGHT]


def read_parts(folder, parts, chosen):
    (folder / "score.musicxml").write_text(musicxml(*parts), encoding="utf-8")
    return read_source(load_source(folder / "score.musicxml"), Overrides(parts=chosen))


DUET = [grand("Primo"), grand("Secondo")]
SONG = [line("Voice"), grand("Piano")]


@pytest.mark.parametrize(
    ("parts", "chosen", "sentence"),
    [
        ([grand("Piano")], (), ""),
        ([line("Piano RH"), line("Piano LH")], (), ""),
        ([grand("Piano"), line("Piano")], (), ""),
        (SONG, (), ""),
        (SONG, (0,), "“Voice” is rated as if played on the piano."),
        (SONG, (0, 1), "Its two parts are rated as if played on one piano."),
        (DUET, (), "“Primo” is rated, without “Secondo”."),
        (DUET, (0, 1), "Its two parts are rated as if played on one piano."),
        ([grand("Piano"), grand("Piano")], (), "Part 1 is rated, without part 2."),
        (
            [line("Violin"), line("Viola"), line("Cello")],
            (0, 2),
            "“Violin” and “Cello” are rated as if played on one piano.",
        ),
    ],
)
def test_a_sentence_says_which_parts_are_rated(tmp_path, parts, chosen, sentence):
    assert rated_parts_sentence(read_parts(tmp_path, parts, chosen)) == sentence


def test_a_grand_staff_keeps_its_hands_while_the_other_chosen_part_rests(tmp_path):
    crossed, rest = note("C4", 4) + back(4) + note("C6", 4, 2, 5), note("r", 4)
    parts = [part(ONE, rest, name="Voice"), part(TWO, crossed, staves=2)]
    notes = read_parts(tmp_path, parts, (0, 1)).played
    assert notes.pitch_midi[notes.hand == Hand.LEFT].tolist() == [48, 84]


@pytest.mark.parametrize(("second_bars", "played"), [([2, 3], (0, 1)), ([1, 2], (0,))])
def test_a_piano_may_go_on_in_another_part(second_bars, played):
    parts = [Part("Piano", range(2)), Part("Piano", range(2, 4))]
    places = np.array([0, 0, 1, 1]), np.array([0, 1, *second_bars])
    assert choose_parts(parts, (), note_places=places) == played


def tracks(names, pitches=(84, 72, 55, 36)):
    voices = enumerate(zip(names, pitches, strict=False))
    return [
        midi_files.name(name) + midi_files.line([pitch] * 4, channel=channel)
        for channel, (name, pitch) in voices
    ]


@pytest.mark.parametrize(
    ("names", "parts", "played"),
    [
        (("Primo RH", "Primo LH", "Secondo RH", "Secondo LH"), ["Primo", "Secondo"], {84, 72}),
        (("Teacher", "Teacher", "Student", "Student"), ["Teacher", "Student"], {55, 36}),
        (("Right hand", "Left hand", "Backing"), ["Piano", "Backing"], {84, 72}),
        (("Piano RH", "Piano LH", "Piano accomp."), ["Piano", "Piano accomp."], {84, 72}),
        (("Pupil", "Piano"), ["Pupil", "Accompaniment"], {84}),
        (("Melody", "Accompaniment"), ["Piano"], {84, 72}),
        (("Piano right", "Piano left", "Fuga 1"), ["Piano"], {84, 72, 55}),
        (("", "", "", ""), ["Primo", "Secondo"], {84, 72}),
    ],
)
def test_the_pupils_tracks_are_rated(names, parts, played):
    score = midi_files.read(*tracks(names))
    assert [each.name for each in score.parts] == parts
    assert set(score.played.pitch_midi) == played


def test_a_bands_organ_and_bass_are_not_the_pianists():
    sounds = [midi_files.program(number, channel) for channel, number in enumerate((0, 17, 33))]
    band = [sound + track for sound, track in zip(sounds, tracks([""] * 3), strict=True)]
    assert set(midi_files.read(*band).played.pitch_midi) == {84}


def test_four_tracks_that_two_hands_can_play_are_one_player():
    assert len(midi_files.read(*tracks([""] * 4, (72, 64, 55, 48))).parts) == 1


def test_the_other_player_of_a_midi_duet_can_be_chosen():
    played = midi_files.read(*tracks(["Primo", "Primo", "Secondo", "Secondo"]), part=1).played
    assert (played.pitch_midi[:2].tolist(), played.hand[:2].tolist()) == ([36, 55], [1, 0])
