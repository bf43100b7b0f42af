import multiprocessing
from contextlib import closing

import pytest
import verovio
from lxml import etree

from core.engraving.batch import BatchEngraver
from core.engraving.engraver import engrave
from core.engraving.process import Engraving
from core.engraving.system import SYSTEM_WIDTH, EngravingRequest, Style
from core.library.samples import samples
from core.readers.read import read_score
from core.readers.source import load_source
from core.support.errors import HardbarsError
from core.support.folders import package_folder
from tests.core.engraving import drawing
from tests.support import CASES, DATA, needs_data

SVG = "{http://www.w3.org/2000/svg}"
RAG = samples()[0].path
MAZURKA = next(sample.path for sample in samples() if sample.path.suffix == ".krn")
ATTRIBUTES = (
    "<attributes><divisions>2</divisions><time><beats>1</beats><beat-type>4</beat-type></time>"
    "<clef><sign>G</sign><line>2</line></clef>{}</attributes>"
)
REST = "<note><rest measure='yes'/><duration>2</duration></note>"


def note(step, duration=2, chord="", extra=""):
    kind = {1: "eighth", 2: "quarter"}[duration]
    pitch = f"<pitch><step>{step}</step><octave>5</octave></pitch>"
    return f"<note>{chord}{pitch}<duration>{duration}</duration><type>{kind}</type>{extra}</note>"


def write(tmp_path, *measures, style=""):
    measures = [ATTRIBUTES.format(style) + measures[0], *measures[1:]]
    body = "".join(f"<measure number='1'>{content}</measure>" for content in measures)
    path = tmp_path / "piece.musicxml"
    path.write_text(
        "<score-partwise><part-list><score-part id='P'><part-name/></score-part></part-list>"
        f"<part id='P'>{body}</part></score-partwise>",
        encoding="utf-8",
    )
    return path


def engraved(request):
    with closing(BatchEngraver()) as engraver:
        return engraver.engrave(request).systems


def compare(path):
    """The style drawn, the bars without exactly one rectangle, and the notes without a head."""
    score = read_score(path)
    systems = engraved(EngravingRequest(load_source(path)))
    drawn = written_ids(systems)
    heads = {head.written_id for system in systems for box in system.boxes for head in box.heads}
    bad_bars = [bar for bar in score.bars.written_id.tolist() if drawn.count(bar) != 1]
    return systems[0].style, bad_bars, set(score.played.written_id.tolist()) - heads


def written_ids(systems):
    return [box.written_id for system in systems for box in system.boxes]


@pytest.mark.parametrize(
    "path",
    [RAG, MAZURKA, *(CASES / n for n in ("timewise.musicxml", "utf16.mxl", "two-hands.krn"))],
    ids=lambda path: path.name,
)
def test_every_bar_has_one_rectangle_and_every_note_a_head(path):
    assert compare(path) == (Style.WRITTEN, [], set())


def test_midi_is_drawn_on_a_grand_staff():
    assert compare(CASES / "held-chord.mid") == (Style.GRAND_STAFF, [], set())


def test_chord_notes_that_carry_a_beam_are_drawn(tmp_path):
    begin, end = "<beam>begin</beam>", "<beam>end</beam>"
    first = note("C", 1, extra=begin) + note("E", 1, "<chord/>", begin)
    second = note("D", 1, extra=end) + note("F", 1, "<chord/>", end)
    assert compare(write(tmp_path, first + second)) == (Style.WRITTEN, [], set())


def test_a_multi_measure_rest_keeps_its_bars(tmp_path):
    style = "<measure-style><multiple-rest>3</multiple-rest></measure-style>"
    path = write(tmp_path, REST, REST, REST, note("C"), style=style)
    assert written_ids(engraved(EngravingRequest(load_source(path)))) == [0, 1, 2, 3]


def test_a_file_without_beams_is_beamed_by_the_beat(tmp_path):
    (system,) = engraved(
        EngravingRequest(load_source(write(tmp_path, *[note("C", 1) + note("D", 1)] * 3)))
    )
    assert len(list(etree.fromstring(system.ink.svg).iter(f"{SVG}polygon"))) == 3


def test_a_clef_change_survives_a_blank_bar_on_its_staff(tmp_path):
    two = "<staves>2</staves><clef number='2'><sign>G</sign><line>2</line></clef>"
    bass = "<attributes><clef number='2'><sign>F</sign><line>4</line></clef></attributes>"
    lower = note("C", extra="<voice>5</voice><staff>2</staff>")
    path = write(tmp_path, lower, note("D", extra="<staff>1</staff>"), bass + lower, style=two)
    (system,) = engraved(EngravingRequest(load_source(path)))
    before, _, after = (box.heads[0].y for box in system.boxes)
    assert after < before - 50  # the same note stands far higher in the bass clef


def test_bars_tile_the_system_and_hold_their_notes():
    system = engraved(EngravingRequest(load_source(RAG)))[1]
    assert system.boxes[-1].right == pytest.approx(SYSTEM_WIDTH, abs=5)
    for box, after in zip(system.boxes, system.boxes[1:], strict=False):
        assert box.right == after.left
        assert [staff.number for staff in box.staves] == [0, 1]
        assert all(box.left < h.x < box.right and 0 < h.y < system.height for h in box.heads)


def test_words_become_flat_text_and_symbols_become_paths(tmp_path):
    words = "<words>&lt;b&gt;dolce &amp; 静か</words>"
    metronome = "<metronome><beat-unit>quarter</beat-unit><per-minute>60</per-minute></metronome>"
    marks = "".join(
        f"<direction><direction-type>{mark}</direction-type></direction>"
        for mark in (words, metronome)
    )
    (system,) = engraved(EngravingRequest(load_source(write(tmp_path, marks + note("C")))))
    root = etree.fromstring(system.ink.svg)
    texts = [text.text for text in root.iter(f"{SVG}text")]
    assert "<b>dolce & 静か" in texts
    assert "60" in "".join(texts)
    assert not any("\ue000" <= letter <= "\uf8ff" for letter in "".join(texts))
    assert not [*root.iterdescendants(f"{SVG}svg", f"{SVG}tspan", f"{SVG}style")]


@pytest.mark.parametrize("path", [RAG, MAZURKA], ids=lambda path: path.name)
def test_a_draft_of_the_opening_comes_before_the_whole(path):
    systems = list(Engraving(EngravingRequest(load_source(path), draft=True)))
    draft = written_ids(system for system in systems if system.is_draft)
    whole = written_ids(system for system in systems if not system.is_draft)
    assert systems[0].is_draft
    assert len(whole) == len(read_score(path).bars) > len(draft)
    assert whole[: len(draft)] == draft


@pytest.mark.parametrize("style", Style)
@pytest.mark.parametrize("path", [RAG, MAZURKA], ids=lambda path: path.name)
def test_excerpts_hold_just_their_bars(path, style):
    bars = read_score(path).bars.written_id.tolist()
    systems = engraved(
        EngravingRequest(
            load_source(path), style, excerpts=((bars[30], bars[33]), (bars[5], bars[5]))
        )
    )
    assert written_ids(system for system in systems if system.excerpt == 0) == bars[30:34]
    assert written_ids(system for system in systems if system.excerpt == 1) == [bars[5]]


def test_a_dead_engraver_is_followed_by_a_plainer_style():
    before = set(multiprocessing.active_children())
    engraving = Engraving(EngravingRequest(load_source(RAG)))
    for child in set(multiprocessing.active_children()) - before:
        child.kill()
    systems = list(engraving)
    assert {system.style for system in systems} == {Style.GRAND_STAFF}
    assert written_ids(systems) == list(range(len(read_score(RAG).bars)))


def test_after_a_crash_in_mid_score_other_line_breaks_are_tried():
    before = set(multiprocessing.active_children())
    systems = iter(Engraving(EngravingRequest(load_source(RAG))))
    first = next(systems)
    for child in set(multiprocessing.active_children()) - before:
        child.kill()
    again = {system.index: system for system in systems}
    assert again[0].style is Style.WRITTEN
    assert again[0].ink.svg != first.ink.svg
    assert written_ids(again[index] for index in sorted(again)) == list(
        range(len(read_score(RAG).bars))
    )


def test_a_hung_engraver_is_given_up():
    with pytest.raises(HardbarsError, match=r"maple_leaf_rag\.mxl could not be drawn"):
        list(Engraving(EngravingRequest(load_source(RAG)), patience_seconds=0.001))


def test_cancelling_ends_the_process_and_the_systems():
    before = set(multiprocessing.active_children())
    engraving = Engraving(EngravingRequest(load_source(RAG)))
    engraving.cancel()
    assert list(engraving) == []
    assert set(multiprocessing.active_children()) <= before


@needs_data
def test_a_file_that_crashes_verovio_gets_our_own_notation():
    assert compare(DATA / "henle/scores/tavern/K398.krn") == (Style.GRAND_STAFF, [], set())


@needs_data
def test_a_recording_is_a_piano_roll():
    assert compare(min((DATA / "asap/performances").iterdir())) == (Style.PIANO_ROLL, [], set())


def test_verovio_is_never_given_the_users_folder(monkeypatch):
    """On Windows it could not open a path such as C:\\Users\\José, and would draw nothing."""
    given, set_path = [], verovio.setDefaultResourcePath
    monkeypatch.setattr(verovio, "setDefaultResourcePath", lambda p: given.append(p) or set_path(p))
    monkeypatch.chdir(CASES)
    try:
        (system,) = engrave(EngravingRequest(load_source(CASES / "worked-example.musicxml")))
    finally:
        set_path(str(package_folder("verovio") / "data"))
    assert (given, len(system.boxes)) == (["data"], 4)


def test_a_bar_too_full_for_any_line_becomes_a_piano_roll():
    source = drawing.musicxml(drawing.note("C4", 1) * 1300, beats=4)
    (style,) = {system.style for system in Engraving(EngravingRequest(source))}
    assert style is Style.PIANO_ROLL
