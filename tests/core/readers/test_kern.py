import json
import re

import pytest
import verovio

from core.model.score import Hand, NoteFlag
from core.model.tonality import outside_signature
from core.readers.kern.lines import kern_lines, kern_note_id
from core.support.errors import HardbarsError
from tests.core.readers.building import kern, read
from tests.support import hardbars


@pytest.fixture
def score_of(tmp_path):
    return lambda text: read(tmp_path, kern(text))


@pytest.mark.parametrize(
    "text",
    [
        "**kern | **kern / *M2/4 | *M2/4 / 4C | 4e 4g / =1 | =1 / *^ | * / 2C | 2E | 2g / "
        "*v | *v | * / =2 | =2 / =3 | =3 / 4C | 4g / =- | =- / 4D | 4a / == | ==",
        "!!!OTL: Two / **kern / *M2/4 / =1 / 2c / == / *- / **kern / *M3/4 / =1 / 2.d / ==",
    ],
    ids=["pickup, empty bar and hidden barline", "two movements"],
)
def test_bars_and_notes_are_the_ones_that_verovio_draws(tmp_path, score_of, text):
    score = score_of(text)
    toolkit = verovio.toolkit()
    toolkit.loadData("\n".join(kern_lines((tmp_path / "score.krn").read_bytes())))
    drawn = toolkit.getMEI()
    lines = [int(line) for line in re.findall(r'"measure-L(\d+)', drawn)]
    assert score.bars.written_id.tolist() == [1, *lines[1:]]
    ids = re.findall(r'<note xml:id="note-L(\d+)F(\d+)(?:S(\d+))?"', drawn)
    assert set(score.notes.written_id) == {
        kern_note_id(int(a), int(b), int(c or 1)) for a, b, c in ids
    }


def test_lengths_pitches_and_signs(score_of):
    notes = score_of("**kern / 3%2CC- / 8qd / 4..e##t / 0f' / 4ryy / 4gyy / 4a: cc: / 2bM").notes
    assert notes.duration_quarter.tolist() == [8 / 3, 0, 1.75, 8, 1, 1, 2]
    assert notes.pitch_midi.tolist() == [35, 62, 66, 65, 69, 72, 71]
    assert notes.spelling_fifths.tolist() == [-7, 2, 18, -1, 3, 0, 5]
    assert notes.flags.tolist() == [
        *(0, NoteFlag.GRACE, NoteFlag.TRILL | NoteFlag.UPPER_SEMITONE, NoteFlag.STACCATO),
        *(NoteFlag.ROLLED, NoteFlag.ROLLED, NoteFlag.ORNAMENT | NoteFlag.UPPER_TONE),
    ]


def test_a_tie_runs_through_its_middle_notes(score_of):
    notes = score_of("**kern / [2c / =2 / 2c_ / 4c] / 4c").notes
    assert notes.duration_quarter.tolist() == [5, 1]


def test_a_tremolo_is_already_written_out(score_of):
    assert len(score_of("**kern / *tremolo / 16cL / 16c / 16c / 16cJ / *Xtremolo").notes) == 4


@pytest.mark.parametrize(
    ("tokens", "pitches"),
    [("2c@8@", [60] * 4), ("4c@@8@@ / 4e@@8@@", [60, 64] * 2)],
    ids=["one note", "two notes"],
)
def test_an_abbreviated_tremolo(score_of, tokens, pitches):
    notes = score_of(f"**kern / {tokens} / 2g").notes
    assert notes.pitch_midi.tolist() == [*pitches, 67]
    assert notes.onset_quarter.tolist() == [0, 0.5, 1, 1.5, 2]


def test_a_signature_of_a_sharp_and_a_flat(score_of):
    score = score_of("**kern / *k[b-f#] / 4b- / 4f# / 4b / 4c#")
    assert score.bars.key_fifths.tolist() == [2]
    assert outside_signature(score.notes, score.bars).tolist() == [False, False, True, True]


def test_accidentals_are_counted_against_the_signature_as_written(tmp_path):
    (path := tmp_path / "a.krn").write_text(kern("**kern / *k[c#] / 4c# / 4f / 4g / 4f#"))
    report = json.loads(hardbars("analyze", path, "--json").stdout)
    assert report["dm"]["accidental"] == 0.25


def test_a_nameless_part_above_two_staves_is_accompanied(score_of):
    score = score_of("**kern | **kern | **kern / *part2 | *part2 | *part1 / 1C | 1e | 1cc")
    assert score.played.pitch_midi.tolist() == [48, 64]


def test_an_ossia_is_not_played(score_of):
    text = "**kern / *strophe / *^ / *S/sic | *S/ossia / 4c | 4e / *S/fin | *S/fin / *v | *v / 4d"
    assert score_of(text).notes.pitch_midi.tolist() == [60, 62]


def test_a_line_of_dynamics_alone_takes_no_time(score_of):
    score = score_of("**kern | **dynam / 2c | p / . | < / 2d | sfz")
    assert score.notes.onset_quarter.tolist() == [0, 2]
    signs = [(mark.onset_quarter, mark.text) for mark in score.dynamics]
    assert signs == [(0, "p"), (2, "<"), (2, "sfz")]


def test_labels_repeats_and_endings(score_of):
    bars = score_of(
        "**kern / *M1/4 / *>A / 8c / =1!|: / 4c / =2 / *>A1 / 4d / =3:|! / *>A2 / 4e / = / *>B / 4f"
    ).bars
    assert bars.label.tolist() == ["0", "1", "2", "3", "3"]
    assert bars.repeat_start.tolist() == [False, True, False, False, False]
    assert bars.repeat_plays.tolist() == [0, 0, 2, 0, 0]
    assert bars.ending_passes.tolist() == [0, 0, 1, 2, 0]


def test_staff_numbers_decide_the_hands_whichever_spine_comes_first(score_of):
    notes = score_of("**kern | **kern / *staff1 | *staff2 / 4cc | 4C").notes
    assert notes.hand.tolist() == [Hand.LEFT, Hand.RIGHT]


@pytest.mark.parametrize(
    ("opening", "staves", "played"),
    [
        ("*staff2 | *staff2 | *staff1 | *staff1", [4], (0,)),
        ("*Icello | *Iviola | *Ivioln | *Ivioln", [1, 1, 1, 1], (0, 1, 2, 3)),
        ("*Ipiano | *Ipiano | *Icello | *Ivioln", [1, 1, 2], (2,)),
        ('* | * | *I"Viola | *I"Flute', [1, 1, 2], (2,)),
        ("*part2 | *part2 | *part1 | *part1", [2, 2], (0,)),
    ],
    ids=["fugue", "quartet", "trio", "trio by name", "duet"],
)
def test_spines_are_grouped_by_player(score_of, opening, staves, played):
    score = score_of(f"**kern | **kern | **kern | **kern / {opening} / 4C | 4G | 4e | 4cc")
    assert [len(part.staves) for part in score.parts] == staves
    assert score.played_parts == played


def test_a_spine_with_words_is_a_singers(score_of):
    score = score_of("**kern | **kern | **kern | **text | **text / 4C | 4e | 4cc | la- | two")
    assert (len(score.parts), score.played_parts) == (2, (1,))
    assert [(lyric.part, lyric.text) for lyric in score.lyrics] == [(0, "la")]


def test_title_and_composer(score_of):
    score = score_of("!!!OTL@EN: Dawn / !!!OTL@@DE: Fr&uuml;h / !!!COM: Roe, Ann / **kern / 4c")
    assert (score.title, score.composer) == ("Früh", "Ann Roe")


def test_spines_that_were_never_joined_again(score_of):
    score = score_of("**kern | **kern / *^ | * / 4C | 4E | 4g / 4D | 4a")
    assert score.notes.staff.tolist() == [1, 1, 0, 1, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("**kern\n4c\n4d\n", "cut short"),
        (kern("**kern | **kern" + " / 4C 4e" * 30 + " / 4D | 4f"), "1 fields between tabs, but 2"),
        (kern("**kern / 4c" + " / ??" * 30), "is not a note"),
        (kern("**text / la"), r"no \*\*kern line"),
        (kern("**kern / 4r"), "no pitched notes"),
    ],
)
def test_damage_is_named(tmp_path, text, cause):
    with pytest.raises(HardbarsError, match=cause):
        read(tmp_path, text)
