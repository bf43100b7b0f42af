import numpy as np
import pytest

from core.model.score import Hand, NoteFlag
from core.model.tonality import outside_signature
from core.support.errors import HardbarsError
from tests.core.readers.building import back, musicxml, note, part, read, words

START, STOP = '<tie type="start"/>', '<tie type="stop"/>'
WHOLE = note("C4", 4)


@pytest.fixture
def solo(tmp_path):
    return lambda *bars, header="", **options: read(
        tmp_path, musicxml(part(*bars, **options), header=header)
    )


def struck(score):
    notes = score.notes
    columns = notes.onset_quarter, notes.duration_quarter, notes.pitch_midi
    return list(zip(*(column.tolist() for column in columns), strict=True))


def notations(inside):
    return f"<notations>{inside}</notations>"


def signs(**alterations):
    pairs = (f"<key-step>{s}</key-step><key-alter>{a}</key-alter>" for s, a in alterations.items())
    return f"<key>{''.join(pairs)}</key>"


def tremolo(kind, strokes, written):
    sign = f'<ornaments><tremolo type="{kind}">{strokes}</tremolo></ornaments>'
    return f"<type>{written}</type>{notations(sign)}"


def barline(inside):
    return f"<barline>{inside}</barline>"


def test_source_counts_rests_hidden_notes_and_earlier_parts(tmp_path):
    upper = part(note("r") + note("D5", attributes='print-object="no"') + note("E5", 2))
    score = read(tmp_path, musicxml(upper, part(note("C3", 4))))
    assert score.notes.written_id.tolist() == [3, 2]


def test_spelling_flags_and_velocity(solo):
    score = solo(
        note("D4", 0, before="<grace/>")
        + note("F4", 0, before="<grace/><chord/>")
        + note("F#4", inside=notations("<ornaments><trill-mark/></ornaments>"))
        + note("Gb4", inside=notations("<ornaments><turn/></ornaments><arpeggiate/>"))
        + note("Bbb4", 2, inside=notations("<articulations><staccato/></articulations>"))
        + note("C5", 2, before="<chord/>", attributes='dynamics="100"')
    )
    assert score.notes.spelling_fifths.tolist() == [2, -1, 6, -6, -9, 0]
    assert score.notes.velocity_midi.tolist() == [0, 0, 0, 0, 0, 90]
    assert score.notes.flags.tolist() == [
        NoteFlag.GRACE,
        NoteFlag.GRACE | NoteFlag.GRACE_CHORD,
        NoteFlag.TRILL,
        NoteFlag.ORNAMENT | NoteFlag.TURN | NoteFlag.ROLLED,
        NoteFlag.STACCATO,
        0,
    ]


def test_grace_notes_that_close_a_bar_belong_to_the_next(solo):
    score = solo(WHOLE + note("D4", 0, before="<grace/>"), note("E4", 4))
    assert score.notes.bar.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("bar", "expected"),
    [
        (note("C4", 2, inside=START) + note("C4", 2, inside=STOP), [(0, 4, 60)]),
        (note("C4", 2) + note("C4", 2, inside=STOP), [(0, 4, 60)]),
        (note("C4", 2, inside=START) + note("C4", 2), [(0, 2, 60), (2, 2, 60)]),
        (note("r", 2) + note("C4", 2, inside=STOP), [(2, 2, 60)]),
        (note("C#4", 2, inside=START) + note("Db4", 2, voice=2, inside=STOP), [(0, 4, 61)]),
        (note("C4", inside=START) + note("r") + note("C4", 2, inside=STOP), [(0, 4, 60)]),
        (note("C4", 0, before="<grace/>", inside=START) + note("C4", 4, inside=STOP), [(0, 4, 60)]),
        (
            note("C4", 2, inside=notations('<tied type="start"/>'))
            + note("C4", 2, inside=notations('<tied type="stop"/>')),
            [(0, 4, 60)],
        ),
        (
            note("C4", 2, inside=START, attributes='print-object="no"')
            + note("C4", 2, inside=STOP),
            [(2, 2, 60)],
        ),
    ],
    ids=[
        *("plain", "no start", "no stop", "from nothing", "across voices", "across a gap"),
        *("from a grace note", "drawn only", "from a hidden note"),
    ],
)
def test_ties(solo, bar, expected):
    assert struck(solo(bar)) == expected


def test_repeats_and_endings_with_a_tie_into_each(solo):
    score = solo(
        barline('<repeat direction="forward"/>') + note("C4", 4, inside=START),
        barline('<ending number="1, 2" type="start"/>') + note("C4", 4, inside=STOP),
        note("D4", 4) + barline('<ending type="stop"/><repeat direction="backward" times="3"/>'),
        barline('<ending number="3" type="start"/>')
        + note("C4", 4, inside=STOP)
        + barline('<ending type="discontinue"/>'),
        note("E4", 4),
    )
    assert score.bars.repeat_start.tolist() == [True, False, False, False, False]
    assert score.bars.repeat_plays.tolist() == [0, 0, 3, 0, 0]
    assert score.bars.ending_passes.tolist() == [0, 0b11, 0b11, 0b100, 0]
    assert score.notes.pitch_midi.tolist() == [60, 62, 64]


def test_tremolo_on_one_note_of_a_chord_repeats_the_chord(solo):
    score = solo(
        note("C4", 2, inside=tremolo("single", 1, "half")) + note("E4", 2, before="<chord/>")
    )
    assert struck(score) == [(time / 2, 0.5, pitch) for time in range(4) for pitch in (60, 64)]


def test_tremolo_strokes_add_to_a_notes_own_flags(solo):
    assert len(solo(note("C4", 0.5, inside=tremolo("single", 2, "eighth"))).notes) == 4


def test_a_tremolo_leaves_the_part_before_it_alone(tmp_path):
    shaking = part(note("C3", 4, inside=tremolo("single", 1, "whole")))
    assert np.bincount(read(tmp_path, musicxml(part(WHOLE), shaking)).notes.part).tolist() == [1, 8]


def test_two_note_tremolo_alternates(solo):
    bar = note("C4", inside=tremolo("start", 1, "half")) + note(
        "G4", inside=tremolo("stop", 1, "half")
    )
    assert struck(solo(bar)) == [(0, 0.5, 60), (0.5, 0.5, 67), (1, 0.5, 60), (1.5, 0.5, 67)]


def test_unmeasured_tremolo_is_an_ornament(solo):
    score = solo(note("C4", 4, inside=tremolo("unmeasured", 0, "whole")))
    assert score.notes.flags.tolist() == [NoteFlag.TRILL]


@pytest.mark.parametrize("gone_back", [4, 49 / 12], ids=["true length", "rounded length"])
def test_rounded_tuplets_stay_in_step_with_the_other_hand(solo, gone_back):
    seven = "<time-modification><actual-notes>7</actual-notes></time-modification>"
    right = note("C5", 7 / 12, inside=seven) * 7
    score = solo(right + back(gone_back) + note("C3", 4, 2, 5), WHOLE, staves=2)
    assert score.bars.start_quarter.tolist() == [0, 4]
    assert score.notes.onset_quarter[:8] == pytest.approx([0, *(np.arange(7) * 4 / 7)])


def test_a_wild_backup_that_a_gap_undoes_leaves_the_bar_alone(solo):
    forward = "<forward><duration>12000</duration></forward>"
    score = solo(WHOLE + back(1002) + forward + note("E4", 2, voice=2), WHOLE)
    assert struck(score) == [(0, 4, 60), (2, 2, 64), (4, 4, 60)]


def test_only_printed_notes_overfill_a_bar(solo):
    hidden = note("r", 2, attributes='print-object="no"')
    score = solo(note("C4", 2) + hidden, WHOLE + hidden, WHOLE + note("D4"), "")
    assert score.bars.length_quarter.tolist() == [4, 4, 5, 4]


def test_a_pickups_bar_rest_may_be_a_whole_bar_long(solo):
    rest = note("r", 4, 2, 5).replace("<rest/>", '<rest measure="yes"/>')
    assert solo(note("C4") + back(1) + rest, WHOLE, staves=2).bars.length_quarter.tolist() == [1, 4]


@pytest.mark.parametrize("left_voice", [2, 5])
def test_a_left_hand_that_crosses_up_stays_the_left_hand(solo, left_voice):
    left = note("C3", 1, 2, left_voice) + note("G4", 1, 1, left_voice) * 3
    score = solo(note("C5", 4) + back(4) + left, staves=2)
    assert score.notes.hand[score.notes.pitch_midi < 72].tolist() == [Hand.LEFT] * 4


def test_voices_counted_afresh_on_each_staff_are_not_cross_staff(solo):
    both = note("C5", 1) * 4 + back(4) + note("C3", 4, 2)
    score = solo(both, both, note("r", 4) + back(4) + note("C3", 4, 2), staves=2)
    assert score.notes.staff[score.notes.pitch_midi == 48].tolist() == [1, 1, 1]


def test_an_inner_voice_handed_to_the_other_staff_changes_hands(solo):
    def bar(staff):
        return note("C5", 4) + back(4) + note("E4", 4, staff, 2) + back(4) + note("C4", 4, 2, 5)

    score = solo(bar(1), bar(1), bar(2), staves=2)
    assert score.notes.staff[score.notes.pitch_midi == 64].tolist() == [0, 0, 1]


def test_notes_without_voices_stay_on_their_staves(solo):
    bar = (note("C3", 1, 2) + note("C5", 1, 1) * 3).replace("<voice>1</voice>", "")
    assert solo(bar, staves=2).notes.staff.tolist() == [1, 0, 0, 0]


def test_a_chord_has_the_voice_of_its_first_note(solo):
    upper = note("E4", 4, before="<chord/>").replace("<voice>1</voice>", "")
    assert solo(note("C4", 4, voice=2) + upper).notes.voice.tolist() == [2, 2]


def test_a_second_movement_has_its_own_metre_key_and_tempo(solo):
    change = (
        "<attributes><key><fifths>-3</fifths></key>"
        "<time><beats>2</beats><beat-type>4</beat-type></time></attributes>"
    )
    score = solo(words("Allegro") + WHOLE, WHOLE, change + words("II. Adagio") + note("C4", 2))
    assert score.bars.length_quarter.tolist() == [4, 4, 2]
    assert score.bars.key_fifths.tolist() == [0, 0, -3]
    assert score.tempo.qpm.tolist() == [132, 52]


def test_no_time_signature(solo):
    bars = solo(note("C4", 5), note("C4", 3.5), metre="").bars
    assert (bars.beats.tolist(), bars.beat_type.tolist()) == ([5, 7], [4, 8])


def test_added_time_signature(solo):
    assert solo(note("C4", 4), metre="3+3+2/8").bars.metre_quarter.tolist() == [4]


@pytest.mark.parametrize(
    ("key", "fifths"),
    [
        ("<key><fifths>-9</fifths></key>", -7),
        ('<key number="1"><fifths>1</fifths></key><key number="2"><fifths>-4</fifths></key>', -4),
        (signs(A=-1), -1),
        (signs(F=1, B=-1), 2),
    ],
)
def test_unusual_keys(solo, key, fifths):
    assert solo(WHOLE, attributes=key, staves=2).bars.key_fifths.tolist() == [fifths]


def test_a_transposing_instrument_is_read_as_it_sounds(solo):
    in_b_flat = "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
    score = solo(WHOLE, attributes=f"<key><fifths>2</fifths></key>{in_b_flat}")
    assert (score.notes.pitch_midi[0], score.notes.spelling_fifths[0]) == (58, -2)
    assert score.bars.key_fifths[0] == 0


def test_dynamics_lyrics_and_harmonies(solo):
    verses = "".join(
        f'<lyric number="{n}"><text>{t}</text></lyric>' for n, t in ((1, "la"), (2, "x"))
    )
    score = solo(
        "<direction><direction-type><dynamics><sfz/></dynamics></direction-type></direction>"
        '<harmony><kind text="C.V7/IV">none</kind></harmony>'
        + note("C4", 2, inside=verses)
        + words("più dolce")
        + '<harmony><kind text="m">minor</kind></harmony>'
        + note("C4", 2)
    )
    assert [(m.onset_quarter, m.text) for m in score.dynamics] == [(0, "sfz"), (2, "dolce")]
    assert [marking.text for marking in score.lyrics + score.harmonies] == ["la", "C.V7/IV"]


def test_title_and_composer_come_from_credits_where_the_fields_are_placeholders(solo):
    credits = "".join(
        f'<credit><credit-words justify="{side}" font-size="{size}">{text}</credit-words></credit>'
        for side, size, text in (
            ("center", 9, "for Zoë"),
            ("center", 22, "Air"),
            ("right", 9, "Ann"),
        )
    )
    score = solo(WHOLE, header=f"<work><work-title>Untitled score</work-title></work>{credits}")
    assert (score.title, score.composer) == ("Air", "Ann")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<divisions>12", "<divisions>0", "0 divisions"),
        ("<step>C", "<step>H", "most of its notes are damaged, the first in bar 1"),
        ("<duration>48</duration>", "", "most of its notes are damaged"),
    ],
)
def test_damage_is_named(tmp_path, old, new, cause):
    with pytest.raises(HardbarsError, match=cause):
        read(tmp_path, musicxml(part(WHOLE)).replace(old, new))


@pytest.mark.parametrize(
    ("key", "outside"),
    [
        (signs(C=1), [True, False, False, True]),
        (signs(F=1), [False, True, True, False]),
        ("<key><fifths>8</fifths></key>", [False, False, False, True]),
    ],
    ids=["a lone C sharp", "a usual one, spelled out", "past seven sharps"],
)
def test_a_signature_has_its_own_scale(solo, key, outside):
    score = solo("".join(map(note, ("C4", "C#4", "F4", "F#4"))), attributes=key)
    assert outside_signature(score.notes, score.bars).tolist() == outside


def test_one_staff_may_transpose_alone(solo):
    lower = "<chromatic>0</chromatic><octave-change>-1</octave-change>"
    bar = WHOLE + back(4) + note("C3", 4, staff=2, voice=5)
    score = solo(bar, staves=2, attributes=f'<transpose number="2">{lower}</transpose>')
    assert score.notes.pitch_midi.tolist() == [36, 60]


@pytest.mark.parametrize(("metre", "quarters"), [("4/4", 1), ("3/4", 3)], ids=["pickup", "3/4"])
def test_a_plain_whole_rest_does_not_lengthen_its_bar(solo, metre, quarters):
    bar = note("C5", quarters) + back(quarters) + note("r", 4, staff=2, voice=5)
    assert solo(bar, note("C5", 3), staves=2, metre=metre).bars.start_quarter[1] == quarters


def test_a_right_hand_written_mostly_on_the_lower_staff(solo):
    right = note("C5") + note("G3", staff=2) * 3
    score = solo(right + back(4) + note("C2", 4, staff=2, voice=2), staves=2)
    assert score.notes.pitch_midi[score.notes.hand == Hand.LEFT].tolist() == [36]


@pytest.mark.parametrize("content", [note("r", 4), WHOLE], ids=["left empty", "written out"])
def test_a_sign_to_repeat_the_bar(solo, content):
    def sign(kind):
        repeat = f'<measure-repeat type="{kind}">1</measure-repeat>'
        return f"<attributes><measure-style>{repeat}</measure-style></attributes>"

    score = solo(WHOLE, sign("start") + content, content, sign("stop") + note("r", 4))
    assert struck(score) == [(0, 4, 60), (4, 4, 60), (8, 4, 60)]


def test_a_cross_staff_note_knows_its_voices_staff_and_its_own(tmp_path):
    upper = note("C5") + note("D5") + note("E5") + note("G3", staff=2)
    bar = upper + back(4) + note("C3", 4, staff=2, voice=5)
    notes = read(tmp_path, musicxml(part(bar, staves=2))).notes
    assert (notes.staff[-1], notes.written_staff[-1]) == (0, 1)
