import numpy as np
import pytest
from PIL import Image, ImageDraw

from core.readers.pdf.scan.detector import WEIGHTS
from core.readers.pdf.scan.read import has_staves, scan_symbols
from core.support.errors import HardbarsError
from tests.core.readers.pdf.scan import drawn
from tests.core.readers.pdf.scan.copies import COPIES, curved, skewed

WRITTEN = sorted(drawn.NOTES)


def notes_of(symbols):
    """The staff, step and beams of each head, staff by staff from the left."""
    notes = []
    for head in symbols.heads:
        steps = [staff.step_at(head.x, head.y) for staff in symbols.staves]
        staff = int(np.abs(steps).argmin())
        stem = min(
            symbols.stems,
            key=lambda s: abs(s.x - head.x) + min(abs(s.top - head.y), abs(s.bottom - head.y)),
        )
        notes.append((staff, head.x, round(steps[staff]), stem.beams))
    return [(staff, step, beams) for staff, _, step, beams in sorted(notes)]


def heads_on_page(symbols):
    a, b, c, d, e, f = symbols.to_page
    return np.array([(a * h.x + c * h.y + e) + 1j * (b * h.x + d * h.y + f) for h in symbols.heads])


@pytest.mark.parametrize("spoil", [*COPIES.values(), curved], ids=[*COPIES, "curved"])
def test_notes_and_bars_are_read_from_any_copy(spoil):
    symbols = scan_symbols(spoil(drawn.page()), 4)
    assert notes_of(symbols) == [(staff, step, beams) for staff, _, step, beams in WRITTEN]
    assert len(symbols.beams) == 4
    upper, lower = symbols.staves
    assert len(symbols.barlines) == 3
    assert all(b.top < upper.middle and b.bottom > lower.middle for b in symbols.barlines)


@pytest.mark.parametrize("degrees", [0, -7, 12, 90, -90])
def test_places_lead_back_to_the_page_as_it_is_shown(degrees):
    image = skewed(drawn.page(), degrees)
    symbols = scan_symbols(image, 4)
    assert (symbols.height, symbols.width) == (image.shape[0] / 4, image.shape[1] / 4)
    assert symbols.staves[0].space == pytest.approx(drawn.SPACE / 4, rel=0.02)
    places = np.array([x + 1j * drawn.place(staff, step) for staff, x, step, _ in WRITTEN])
    turned = (places - (700 + 320j)) * np.exp(-1j * np.radians(degrees))
    expected = (turned + (image.shape[1] + 1j * image.shape[0]) / 2) / 4
    assert np.abs(expected[:, None] - heads_on_page(symbols)).min(axis=1).max() < 1


def test_a_title_is_no_staff_and_a_metronome_mark_no_note():
    image = Image.new("L", (1400, 840), 255)
    image.paste(Image.fromarray(drawn.page()), (0, 200))
    pen = ImageDraw.Draw(image)
    pen.text((300, 20), "ELITE SUITE III FEE", font_size=110)
    pen.ellipse((940, 280, 965, 299), 0)
    pen.line((964, 290, 964, 225), 0, 3)
    symbols = scan_symbols(np.asarray(image), 4)
    assert (len(symbols.staves), len(symbols.heads)) == (2, len(WRITTEN))


@pytest.mark.parametrize("beams", [2, 3])
def test_beams_are_counted_where_inner_stems_stop_at_the_first(beams):
    image = Image.fromarray(drawn.page())
    pen = ImageDraw.Draw(image)
    pen.rectangle((740, 300, 1280, 600), 255)
    for step in range(-4, 5, 2):
        pen.line((740, drawn.place(1, step), 1280, drawn.place(1, step)), 0, 3)
    y, top = drawn.place(1, -1), 330
    for x in (800, 870, 940, 1010):
        pen.ellipse((x - 13, y - 9, x + 12, y + 9), 0)
        pen.line((x + 11, y, x + 11, top + (0 if x in (800, 1010) else 15 * beams - 10)), 0, 3)
    for beam in range(beams):
        pen.rectangle((810, top + 15 * beam, 1022, top + 15 * beam + 9), 0)
    assert notes_of(scan_symbols(np.asarray(image), 4))[-4:] == [(1, -1, beams)] * 4


def prose():
    image = Image.new("L", (1200, 900), 255)
    for y in range(40, 860, 24):
        ImageDraw.Draw(image).text(
            (40, y), "EFFECT THESE FEES, Esteemed Teacher " * 3, font_size=20
        )
    return np.asarray(image)


def ruled(lines_a_group):
    image = np.full((900, 1200), 255, np.uint8)
    for top in range(60, 700, 20 * lines_a_group + 80):
        image[top : top + 20 * lines_a_group : 20, 50:-50] = 0
    return image


@pytest.mark.parametrize(
    "image",
    [
        prose(),
        ruled(40),
        ruled(6),
        np.random.default_rng(0).integers(0, 256, (900, 1200), np.uint8),
        np.zeros((300, 300), np.uint8),
        np.full((1, 5000), 255, np.uint8),
        np.zeros((0, 0), np.uint8),
    ],
    ids=["prose", "lined paper", "tablature", "noise", "black", "one row", "empty"],
)
def test_an_image_without_music_has_no_staves(image):
    assert not has_staves(image)
    assert scan_symbols(image, 2).staves == ()


def test_blank_manuscript_paper_has_staves_and_no_notes():
    assert has_staves(ruled(5))
    symbols = scan_symbols(ruled(5), 2)
    assert (len(symbols.staves), symbols.heads) == (4, ())


def test_a_vast_page_of_tiny_staves_is_refused_in_a_sentence():
    image = np.full((2400, 2400), 255, np.uint8)
    image[100:130:6] = 0
    with pytest.raises(HardbarsError, match="too large"):
        scan_symbols(image, 1)


def test_the_weights_are_small():
    assert WEIGHTS.stat().st_size < 5_000_000
