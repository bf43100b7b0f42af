from itertools import pairwise

import pytest

from core.engraving.process import Engraving
from core.engraving.system import EngravingRequest, PageDisagrees, Style
from core.readers.source import load_source
from tests.benchmarks.drawn import read_pages
from tests.core.engraving.drawing import (
    back,
    clef,
    direction,
    draw,
    glyphs,
    kern,
    musicxml,
    note,
    octave,
    words,
)
from tests.support import CASES, DATA, needs_data

SHARP, FLAT, NATURAL, BASS_CLEF, EIGHT = "E262", "E260", "E261", "E062", "E510"
PEDAL, RELEASE = "E650", "E655"
SCALE = "".join(note(name, 1) for name in ("C5", "D5", "E5", "F5", "G5", "F5", "E5", "D5"))
KERN_SCALE = "16c\n16d\n16e\n16f\n16g\n16f\n16e\n16d\n=\n"


def sound_page(source):
    """Its systems, which must be the file's own notation and read as its notes."""
    systems, misreadings = read_pages(EngravingRequest(source))
    assert misreadings == []
    assert {system.style for system in systems} == {Style.WRITTEN}
    return systems


def case(name):
    (system,) = sound_page(load_source(next((CASES / "drawing").glob(f"{name}.*"))))
    return system


def one_spine(music):
    return kern(f"**kern\n*clefG2\n*M2/4\n=\n{music}*-\n")


def test_accidentals_left_to_the_reader_are_printed():
    system = case("alter-without-accidental")
    assert [len(glyphs(system, sign)) for sign in (SHARP, FLAT, NATURAL)] == [2, 2, 1]


@pytest.mark.parametrize("name", ["staff-two-undeclared", "abc-grand-staff-clef"])
def test_a_low_staff_is_drawn_and_opens_with_a_bass_clef(name):
    system = case(name)
    assert {head.staff for head in system.boxes[0].heads} == {0, 1}
    assert len(glyphs(system, BASS_CLEF)) == 1


def test_a_staff_with_no_clef_gets_the_one_that_suits_its_notes():
    (system,) = sound_page(musicxml(note("E5") + note("C3", staff=2), staves=""))
    assert len(glyphs(system, BASS_CLEF)) == len(glyphs(system, "E050")) == 1


def test_an_unclosed_octave_line_is_drawn():
    assert len(glyphs(case("unclosed-ottava"), EIGHT)) == 1


def test_octave_lines_that_are_never_closed_end_where_the_notes_come_down():
    high = octave("down") + note("C7", 8)
    systems = sound_page(musicxml(*[high, SCALE, SCALE, SCALE] * 4))
    assert sum(len(glyphs(system, EIGHT)) for system in systems) == 4
    assert max(system.height for system in systems) < 320


def test_an_octave_line_holds_for_every_voice_under_it():
    upper = note("C6") + octave("down") + note("C7") + octave("stop")
    sound_page(musicxml(upper + back(8) + note("E5", voice=2) + note("E6", voice=2)))


def test_an_octave_line_that_stops_after_the_other_hand_reaches_its_last_note():
    right, left = note("C7") + note("C7"), note("C3", 8, staff=2)
    (system,) = sound_page(musicxml(octave("down") + right + back(8) + left + octave("stop")))
    assert len({head.y for head in system.boxes[0].heads if head.staff == 0}) == 1


def test_clefs_under_a_held_note_stand_apart():
    system = case("clef-under-held-note")
    ((treble, _),), ((bass, _),) = glyphs(system, "E07A"), glyphs(system, "E07C")
    assert bass - treble > 600


def test_a_clef_that_two_voices_share_opens_the_next_system():
    low = note("C3", 8, staff=2) + back(8) + note("E3", staff=2, voice=6) + clef("G", 2)
    systems = sound_page(musicxml(low + note("E5", staff=2, voice=6), *[SCALE] * 12))
    assert len(glyphs(systems[1], "E050")) == 2


def test_rests_that_notes_overlap_are_cut_short():
    system = case("overlap-in-one-voice")
    assert [len(glyphs(system, rest)) for rest in ("E4E7", "E4E5", "E4E4")] == [1, 1, 0]


@pytest.mark.parametrize(
    "right",
    [
        note("C5", 8) + back(4) + note("E5"),
        note("C5", kind="16th") + note("D5", kind="half"),
        note("C5", 3, kind="quarter", extra="<time-modification/>") + note("D5", 1) + note("E5"),
        note("C5") + note("D5") + back(4) + note("G4", voice=2),
        note("C5", 1) + "<note><rest/><duration>5</duration></note>" + note("E5", 2, kind="half"),
    ],
    ids=["overlap", "wrong values", "unmarked tuplet", "late voice", "rest with no value"],
)
def test_notes_stand_at_their_times(right):
    left = "".join(note("C3", 1, staff=2) for _ in range(8))
    sound_page(musicxml(right + back(8) + left))


@pytest.mark.parametrize("music", ["2r\t2A< 2B<", "2A< 2B<\t2r", "2C\t2A< 2e"])
def test_notes_sent_to_the_staff_below_are_read_where_they_are_drawn(music):
    head = "**kern\t**kern\n*clefF4\t*clefG2\n*M2/4\t*M2/4\n=1\t=1\n"
    sound_page(kern(f"{head}{music}\n==\t==\n*-\t*-\n!!!RDF**kern: < = below\n"))


def test_a_tremolo_that_kern_spells_out_may_be_drawn_abbreviated():
    music = "8CL\t4.ee\n8c\t.\n8C\t.\n8c\t8cc\n8C\t8dd\n8cJ\t8b\n"
    head = "**kern\t**kern\n*clefF4\t*clefG2\n*M3/4\t*M3/4\n=1\t=1\n*tremolo\t*\n"
    (system,) = sound_page(kern(f"{head}{music}==\t==\n*-\t*-\n"))
    assert len(system.boxes[0].heads) == 6


def test_a_gruppetto_takes_no_time():
    source = kern(
        "**kern\t**kern\n*clefF4\t*clefG2\n*M2/4\t*M2/4\n=1\t=1\n4c\t4ee\n.\t16ffQ\n.\t16eeQ\n"
        ".\t16ddQ\n8.c\t8.ee\n16d\t16ff\n==\t==\n*-\t*-\n"
    )
    sound_page(source)


@pytest.mark.parametrize("excerpts", [(), ((1, 1),)])
def test_a_hidden_accidental_that_is_needed_is_printed_once(excerpts):
    (system,) = draw(one_spine("4f#y\n4f#y\n=\n2g\n=\n"), excerpts=excerpts)
    assert len(glyphs(system, SHARP)) == 1
    assert len(system.boxes) == 2 - len(excerpts)


def test_a_correction_leaves_the_lines_and_their_octave_signs_as_they_were():
    high = "*8va\n4ccc\n4ddd\n*X8va\n=\n"
    plain, corrected = (
        sound_page(one_spine(KERN_SCALE * 9 + high + f"2f#{hidden}\n=\n" + KERN_SCALE * 9))
        for hidden in ("", "y")
    )
    assert [len(each.boxes) for each in corrected] == [len(each.boxes) for each in plain]
    assert sum(len(glyphs(system, EIGHT)) for system in corrected) == 1


def unreadable():
    """A note that also claims to be a rest is heard, but not drawn."""
    return note("C5", 8).replace("</pitch>", "</pitch><rest/>")


def test_a_line_that_would_still_be_misread_is_redrawn_and_the_user_told():
    engraving = Engraving(EngravingRequest(musicxml(*[SCALE] * 8, unreadable(), *[SCALE] * 12)))
    systems = list(engraving)
    (redrawn,) = (system for system in systems if system.style is Style.GRAND_STAFF)
    assert [box.written_id for system in systems for box in system.boxes] == list(range(21))
    assert all(box.heads for box in redrawn.boxes)
    assert "redrawn" in words(redrawn)[0]
    first, last = redrawn.boxes[0].written_id + 1, redrawn.boxes[-1].written_id + 1
    assert f"has redrawn bars {first}–{last} " in engraving.notice
    assert engraving.request.style is Style.WRITTEN


def test_a_piece_that_would_mostly_be_misread_gets_our_own_notation():
    with pytest.raises(PageDisagrees):
        draw(musicxml(unreadable()))
    engraving = Engraving(EngravingRequest(musicxml(unreadable())))
    assert [system.style for system in engraving] == [Style.GRAND_STAFF]
    assert engraving.disagreed
    assert "would show wrong notes, so it is shown as a plain grand staff" in engraving.notice


def test_an_excerpt_redraws_just_its_own_bars():
    (system,) = draw(musicxml(SCALE, SCALE, unreadable(), SCALE), excerpts=((1, 2),))
    assert ([box.written_id for box in system.boxes], system.redrawn_bars) == ([1, 2], "2–3")


def test_a_metronome_mark_in_a_note_font_shows_a_note():
    assert words(case("tempo-in-note-font")) == ["= 60"]


def test_words_that_only_look_like_a_metronome_mark_are_kept():
    (system,) = draw(musicxml(direction("<words>dolce e legato, Takte = 4</words>") + SCALE))
    assert words(system) == ["dolce e legato, Takte = 4"]


def test_one_metronome_mark_is_printed_once():
    mark = "<metronome><beat-unit>quarter</beat-unit><per-minute>96</per-minute></metronome>"
    (system,) = draw(musicxml(direction(mark) * 2 + direction(mark, 2) + SCALE))
    assert "".join(words(system)).count("96") == 1


def test_an_encoders_warnings_are_not_printed():
    remarks = "!LO:TX:a:t=P:problem:mixed beam\n4c\n!LO:TX:a:t=dolce\n4d\n=\n"
    assert words(*draw(one_spine(remarks))) == ["dolce"]


def test_pedal_signs_do_not_touch():
    down, up = (direction(f"<pedal type='{kind}'/>", 2) for kind in ("start", "stop"))
    (system,) = draw(musicxml(*[(down + note("C3", 2, staff=2) + up) * 4] * 3))
    downs = [(x, x + 1000 * size) for x, size in glyphs(system, PEDAL)]
    ups = [(x, x + 440 * size) for x, size in glyphs(system, RELEASE)]
    assert len(downs) == 12
    assert ups[-1] > downs[-1]
    assert all(before[1] <= after[0] for before, after in pairwise(sorted(downs + ups)))


def test_a_pedal_line_goes_on_after_a_change():
    def lines(*kinds):
        marks = [direction(f"<pedal type='{kind}' line='yes'/>") for kind in kinds]
        (system,) = draw(musicxml(*(mark + note("C5", 8) for mark in marks)))
        return system.ink.svg.count(b"<rect")

    assert lines("start", "change", "change", "stop") == 3 * lines("start", "stop") > 0


def test_a_chord_has_its_accent_once():
    accent = "<notations><articulations><accent/></articulations></notations>"
    (system,) = draw(musicxml(note("C5", 8, extra=accent) + note("+E5", 8, extra=accent)))
    assert len(glyphs(system, "E4A0")) == 1


@pytest.mark.parametrize(
    "music",
    [
        note("Eb5") + note("+E5") + note("E5"),
        note("C7", 8) + back(8) + "".join(note(n, 2, voice=2) for n in ("E7", "F7", "G7", "A7")),
    ],
    ids=["two pitches on one line", "two voices under an 8va"],
)
def test_our_own_notation_reads_as_its_notes(music):
    assert read_pages(EngravingRequest(musicxml(music), Style.GRAND_STAFF))[1] == []


def test_the_last_line_is_not_one_bar():
    for count in range(4, 10):
        assert len(draw(musicxml(*[SCALE] * count))[-1].boxes) > 1


@needs_data
@pytest.mark.parametrize("name", ["chopin-black-keys.xml", "clair-de-lune.mxl"])
def test_pieces_as_people_saved_them_read_as_their_notes(name):
    sound_page(load_source(DATA / "everyday" / name))
