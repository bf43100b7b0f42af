"""Pages from a notation program give the music from which they were engraved."""

import io

import pytest
from lxml import etree
from PIL import Image
from pypdf import PdfWriter, Transformation
from pypdf.generic import NameObject, RectangleObject

from core.model.metre import Metre
from core.model.score import NoteFlag
from core.readers.pdf.document import grey_page, page_sizes
from core.readers.pdf.pages import has_staves, page_symbols
from core.readers.pdf.transcribe import transcribe
from core.readers.read import read_score
from tests.benchmarks.pdf import compare, score_of
from tests.core.readers.pdf.engraved import (
    FILES,
    TUNES,
    needs_musescore,
    notes_of,
    pdf_of,
    read,
    saved,
    symbols_of,
    truth_of,
)
from tests.core.readers.pdf.font_formats import as_cff, as_type1, with_fonts
from tests.support import CASES, hardbars

pytestmark = needs_musescore


@pytest.mark.parametrize("name", [*TUNES, *FILES])
def test_every_note_is_read_and_no_bar_is_doubted(name):
    assert notes_of(read(name)) == notes_of(truth_of(name))
    assert transcribe(symbols_of(name)).doubtful == {}


def test_title_composer_tempo_and_bar_numbers():
    score = read("minuet")
    assert (score.title, score.composer) == ("Little Minuet", "Anna Magdalena")
    assert score.tempo.qpm[0] == 126
    assert score.bars.label[[0, 10]].tolist() == ["1", "11"]  # the page counts the upbeat


def test_changes_of_key_and_metre():
    bars = read("changes").bars
    assert bars.key_fifths.tolist() == [-4, 2, 2, 0]
    assert bars.metres == [Metre(4, 4), Metre(4, 4), Metre(6, 8), Metre(6, 8)]


def test_repeats_and_endings():
    bars = read("repeats").bars
    assert bars.repeat_start.tolist() == [False, True, False, False, False]
    assert bars.repeat_plays.tolist() == [0, 0, 2, 0, 0]
    assert bars.ending_passes.tolist() == [0, 0, 1, 2, 0]


def test_a_singer_has_a_part_of_her_own():
    score = read("song")
    assert [part.name for part in score.parts] == ["Voice", "Piano"]
    assert score.notes.pitch_midi[score.notes.part == 0].tolist() == [79, 81, 83, 84, 84]
    assert transcribe(symbols_of("song")).systems[0].piano_staves == range(1, 3)


def test_printed_fingers_and_trills():
    notes, true = read("fingers").played, truth_of("fingers").played
    assert notes.finger.tolist() == true.finger.tolist()
    assert notes.finger.any()
    assert notes.pitch_midi[notes.has(NoteFlag.TRILL)].tolist() == [79]


def test_each_head_is_the_note_of_its_written_id():
    transcription = transcribe(symbols_of("song"))
    elements = list(etree.fromstring(transcription.musicxml).iter("note"))
    (system,) = transcription.systems
    heads = [head for bar in system.bars for head in bar.heads]
    assert sorted(head.written_id for head in heads) == [
        place for place, element in enumerate(elements) if element.find("pitch") is not None
    ]
    for written_id, box in heads:
        pitch, middle = elements[written_id].find("pitch"), (box.top + box.bottom) / 2
        step = "CDEFGAB".index(pitch.findtext("step")) + 7 * int(pitch.findtext("octave"))
        heights = [2 * (staff.top - middle) / system.space for staff in system.staves]
        assert any(
            abs(step - top - up) < 0.2 for top, up in zip((38, 38, 26), heights, strict=True)
        )


def changed(name, change):
    writer = PdfWriter(clone_from=io.BytesIO(pdf_of(name)))
    change(writer)
    return saved(writer)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_heads_lie_on_the_ink_of_a_cropped_and_turned_page(degrees):
    def turn(writer):
        page = writer.pages[0]
        page.add_transformation(Transformation().rotate(degrees).translate(1000, 1000))
        page.mediabox = RectangleObject((0, 0, 2000, 2000))
        page.cropbox = RectangleObject((110, 130, 1900, 1870))
        page.rotate(degrees)

    data = changed("tuplets", turn)
    transcription = transcribe(page_symbols(data))
    assert notes_of(score_of(transcription)) == notes_of(truth_of("tuplets"))
    assert page_sizes(data) == [(1740, 1790) if degrees % 180 else (1790, 1740)]
    grey, scale = grey_page(data, 0, 9_000_000)
    for _, box in transcription.bars[0].heads:
        x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        assert grey[int(y * scale), int(x * scale)] < 60


def test_glyphs_are_known_without_their_codes():
    def forget(writer):
        for font in writer.pages[0]["/Resources"]["/Font"].values():
            font.get_object().pop(NameObject("/ToUnicode"), None)

    pages = page_symbols(changed("changes", forget))
    assert notes_of(score_of(transcribe(pages))) == notes_of(truth_of("changes"))


@pytest.mark.parametrize("rewrite", [as_cff, as_type1])
def test_other_formats_of_font(rewrite):
    pages = page_symbols(with_fonts(pdf_of("changes"), rewrite))
    assert notes_of(score_of(transcribe(pages))) == notes_of(truth_of("changes"))


def test_a_lock_that_needs_no_password_is_no_bar():
    data = changed("voices", lambda writer: writer.encrypt("", "owner", algorithm="RC4-128"))
    assert has_staves(data)
    assert tuple(page_symbols(data)) == symbols_of("voices")


def test_a_book_is_cut_into_its_pieces():
    def bind(writer):
        writer.insert_blank_page(index=0)
        writer.append(io.BytesIO(pdf_of("minuet")))

    pages = list(page_symbols(changed("tuplets", bind)))
    first, second = transcribe(pages).pieces
    assert (first.place.page, second.place.page) == (1, 2)
    assert (second.bar, second.title) == (3, "Little Minuet")
    for name, span in (("tuplets", {"stop": second.place}), ("minuet", {"start": second.place})):
        assert notes_of(score_of(transcribe(pages, **span))) == notes_of(truth_of(name))


def test_verovio_s_outlines(tmp_path):
    source, target = CASES / "worked-example.musicxml", tmp_path / "own.pdf"
    assert hardbars("export", source, "-o", target).returncode == 0
    pages = [page for page in page_symbols(target.read_bytes()) if page.staves]
    assert notes_of(score_of(transcribe(pages[:1]))) == notes_of(read_score(source))


def test_a_picture_of_a_page_goes_to_the_other_front_end():
    file = io.BytesIO()
    Image.fromarray(grey_page(pdf_of("minuet"), 0, 4_000_000)[0]).save(file, "PNG")
    assert has_staves(file.getvalue())
    (page,) = page_symbols(file.getvalue())
    assert page.is_scan
    assert compare(transcribe([page]), truth_of("minuet")).f1 > 0.9
