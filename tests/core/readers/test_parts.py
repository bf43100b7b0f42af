import pytest

from core.model.score import Hand
from core.support.errors import HardbarsError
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
