"""Bars that are easy to misread: each is read rightly, or else doubted."""

import pytest

from core.model.score import Hand
from core.readers.pdf.document import grey_page
from core.readers.pdf.pages import page_symbols
from core.readers.pdf.scan.read import scan_symbols
from core.readers.pdf.symbols import (
    Barline,
    Beam,
    Curve,
    Head,
    HeadKind,
    PageSymbols,
    Rule,
    Sign,
    SignKind,
    StaffLines,
    Stem,
)
from core.readers.pdf.transcribe import transcribe
from core.readers.pdf.transcription import Doubt
from tests.benchmarks.pdf import notes_by_bar, score_of
from tests.core.readers.pdf.engraved import needs_musescore, notes_of, pdf_of, truth_of
from tests.support import DATA, needs_data

SPACE, LEFT, BAR = 5.0, 60.0, 100.0


class Page:
    """Symbols placed by hand, in bars of 2/4. A place is counted in bars, and a height in steps."""

    def __init__(self, bars=1, clefs="GF", systems=1):
        self.staves, self.heads, self.stems, self.beams = [], [], [], []
        self.barlines, self.signs, self.curves, self.dashes = [], [], [], []
        self.brackets, self.bars = [], bars
        for _ in range(systems):
            self.add_system(clefs)
        for staff in range(len(clefs)):
            self.signs.append(Sign(SignKind.METRE_DIGIT, 45, self.y(staff, 2), 2))
            self.signs.append(Sign(SignKind.METRE_DIGIT, 45, self.y(staff, -2), 4))

    def add_system(self, clefs, bars=None):
        first, bars = len(self.staves), bars or self.bars
        for staff, clef in enumerate(clefs, first):
            self.staves.append(StaffLines(10, LEFT + bars * BAR, 100 + 80 * staff, SPACE))
            kind, step = (SignKind.G_CLEF, -2) if clef == "G" else (SignKind.F_CLEF, 2)
            self.signs.append(Sign(kind, 20, self.y(staff, step)))
        top, bottom = self.staves[first].top, self.staves[-1].bottom
        self.barlines += [Barline(LEFT + BAR * (bar + 1), top, bottom) for bar in range(bars)]

    def x(self, place):
        return LEFT + 10 + BAR * place

    def y(self, staff, step):
        return self.staves[staff].middle - step * SPACE / 2

    def chord(self, staff, place, *steps, kind=HeadKind.BLACK, up=True, tip=None, small=False):
        ys = [self.y(staff, step) for step in steps]
        self.heads += [Head(kind, self.x(place), y, small, width=6.0) for y in ys]
        ends = [*ys, tip or (min(ys) - 17 if up else max(ys) + 17)]
        self.stems.append(Stem(self.x(place) + (3 if up else -3), min(ends), max(ends)))

    def half(self, staff, place, *steps, up=True):
        self.chord(staff, place, *steps, kind=HeadKind.HALF, up=up)

    def beam(self, staff, places, steps, up=True, small=False):
        tip = self.y(staff, max(steps) + 7 if up else min(steps) - 7)
        for place, step in zip(places, steps, strict=True):
            self.chord(staff, place, step, up=up, tip=tip, small=small)
        self.beams.append(Beam(self.stems[-len(steps)].x, tip, self.stems[-1].x, tip))

    def rest(self, staff, place, step=0):
        self.signs.append(Sign(SignKind.REST, self.x(place), self.y(staff, step), 1))

    def tie(self, staff, start, stop, step):
        y = self.y(staff, step) + 2
        self.curves.append(Curve(self.x(start) + 4, y, self.x(stop) - 4, y, 3))

    def read(self, is_scan=False):
        lists = {name: tuple(found) for name, found in vars(self).items() if name != "bars"}
        return transcribe([PageSymbols(0, 900, 900, **lists, is_scan=is_scan)])

    def notes(self, is_scan=False):
        return [sorted(bar) for bar in notes_by_bar(score_of(self.read(is_scan)))]

    def doubts(self, is_scan=False):
        return [set(bar.doubts) for bar in self.read(is_scan).bars]


def test_unnumbered_triplets_that_open_with_a_rest():
    page = Page()
    page.half(1, 0, 0)
    for beat in (0, 0.45):
        page.rest(0, beat)
        page.beam(0, (beat + 0.15, beat + 0.3), (-2, 0))
    assert [onset for onset, _ in page.notes()[0]] == [0, 0.33, 0.67, 1.33, 1.67]
    assert page.doubts() == [set()]


def test_a_rest_under_a_beam_may_be_another_voice_s():
    page = Page()
    page.half(0, 0, 0)
    page.beam(1, (0, 0.15, 0.3), (1, 2, 3))
    page.chord(1, 0, -3, up=False)
    page.signs.append(Sign(SignKind.FLAG, page.stems[-1].x + 2.5, page.stems[-1].bottom, 1))
    page.rest(1, 0.22, -4)
    page.chord(1, 0.5, 0)
    assert {(0.33, 53), (0.67, 55), (1, 50)} < set(page.notes()[0])


def test_an_arpeggio_is_tied_into_its_chord_but_a_slur_is_no_tie():
    page = Page(bars=2)
    page.beam(0, (0, 0.2, 0.4, 0.6), (-4, -2, 0, 2))
    page.half(0, 1, -4, -2, 0, 2)
    page.tie(0, 0, 1, -4)
    assert len(page.notes()[1]) == 4
    for place, step in ((0.2, -2), (0.4, 0), (0.6, 2)):
        page.tie(0, place, 1, step)
    assert page.notes()[1] == []


def test_a_scan_s_tied_chord_is_tied_whole_and_the_other_hand_s_is_doubted():
    page = Page(bars=2)
    for bar in (0, 1):
        page.half(0, bar, -4, -2, 0)
        page.half(1, bar, -2, 2)
    page.tie(0, 0, 1, -4)
    assert len(page.notes()[1]) == 4
    assert page.notes(is_scan=True)[1] == [(0, 47), (0, 53)]
    assert page.doubts(is_scan=True) == [set(), {Doubt.TIE}]


@pytest.mark.parametrize(("bass", "hand"), [(-4, Hand.RIGHT), (1, Hand.LEFT)])
def test_a_blank_staff_s_hand_takes_a_voice_that_is_out_of_the_other_s_reach(bass, hand):
    page = Page()
    page.beam(1, (0, 0.2, 0.4, 0.6), (3, 4, 5, 4))
    page.half(1, 0, bass, up=False)
    notes = score_of(page.read()).played
    assert notes.hand[notes.duration_quarter < 1].tolist() == [hand] * 4
    assert page.doubts() == [{Doubt.HANDS} if hand == Hand.RIGHT else set()]


def test_an_8va_line_between_two_systems_goes_with_the_notes_that_suit_it():
    page = Page(systems=2)
    for staff, step in enumerate((0, 4, 4, 0)):
        page.half(staff, 0, step)
    y = page.staves[1].bottom + 26  # nearer to the bass above it
    page.signs.append(Sign(SignKind.OTTAVA, page.x(0), y, 1))
    page.dashes.append(Rule(page.x(0.1), page.x(0.8), y))
    assert page.notes() == [[(0, 57), (0, 71)], [(0, 50), (0, 89)]]
    assert page.doubts() == [set(), {Doubt.OCTAVE}]


def test_a_cadenza_in_small_notes_is_doubted():
    page = Page()
    page.half(0, 0, 0)
    page.half(1, 0, 0)
    page.beam(0, [0.15 + 0.07 * n for n in range(9)], range(-4, 5), small=True)
    assert page.doubts() == [{Doubt.SMALL_NOTES}]


def test_a_last_bar_without_its_rests_is_whole_unless_the_piece_has_an_upbeat():
    for opening, lengths in ((Page.half, [2, 2, 2]), (Page.chord, [1, 2, 1])):
        page = Page(bars=3)
        for add, bar in ((opening, 0), (Page.half, 1), (Page.chord, 2)):
            add(page, 0, bar, 0)
        assert score_of(page.read()).bars.length_quarter.tolist() == lengths


def filled(page):
    for staff, lines in enumerate(page.staves):
        for bar in range(round((lines.right - LEFT) / BAR)):
            page.half(staff, bar, (bar + staff) % 3)
    return page


def test_one_system_of_three_staves_leaves_the_piano_with_two():
    page = Page(bars=2, systems=4)
    page.add_system("GGF")
    page = filled(page)
    score = score_of(page.read())
    assert len(score.parts[0].staves) == 2
    assert len(score.played) == 22
    assert page.doubts() == [set()] * 8 + [{Doubt.HANDS}] * 2


def test_a_footnote_s_short_staff_is_not_part_of_the_piece():
    page = Page(bars=4)
    page.add_system("G", bars=1)
    assert len(filled(page).read().bars) == 4


def test_a_scan_s_unannounced_clef_casts_doubt_on_the_line_before():
    page = Page(bars=2)
    page.add_system("GG")
    assert filled(page).doubts(is_scan=True) == [{Doubt.CLEF}] * 2 + [set()] * 2


def test_a_bar_between_two_doubtful_ones_is_doubted():
    page = filled(Page(bars=5))
    page.signs += [Sign(SignKind.UNKNOWN, page.x(bar + 0.5), page.y(0, 0)) for bar in (1, 3)]
    assert page.doubts() == [set(), {Doubt.SYMBOLS}, {Doubt.NEIGHBOURS}, {Doubt.SYMBOLS}, set()]


def scanned(name):
    grey, scale = grey_page(pdf_of(name), 0, 4_000_000)
    return score_of(transcribe([scan_symbols(grey[: len(grey) // 3], scale)]))


@needs_musescore
def test_a_scan_s_endings():
    assert scanned("repeats").bars.ending_passes.tolist() == [0, 0, 1, 2, 0]


@needs_musescore
def test_a_scanned_song_s_voice_is_not_the_pianist_s():
    assert notes_of(scanned("song")) == notes_of(truth_of("song"))


def test_a_bracket_in_a_scan_is_no_ending_without_a_partner():
    page = filled(Page(bars=3))
    page.brackets.append(Rule(LEFT, LEFT + BAR, page.staves[0].top - 20))
    assert not score_of(page.read(is_scan=True)).bars.ending_passes.any()


@needs_data
def test_a_whole_note_that_is_most_like_a_letter():
    pages = page_symbols((DATA / "pdf/vector/score-chopin-28-04.pdf").read_bytes())
    last_bar = notes_by_bar(score_of(transcribe(pages)))[-1]
    assert sorted(pitch for _, pitch in last_bar) == [28, 40, 52, 55, 59, 64]


@pytest.mark.parametrize(
    ("printed", "labels"),
    [
        ((4, 6), range(2, 8)),
        ((43, 45), range(41, 47)),
        ((8, 8), range(1, 7)),
        ((3, 9), range(1, 7)),
    ],
    ids=["an upbeat was counted", "the middle of a piece", "octave clefs", "a stray digit"],
)
def test_bars_take_the_numbers_printed_on_the_page(printed, labels):
    page = Page(bars=2, systems=3)
    for staff in range(6):
        page.half(staff, 0, 0)
        page.half(staff, 1, 0)
    for staff, number in zip((2, 4), printed, strict=True):
        page.signs.append(Sign(SignKind.DIGIT, 11, page.y(staff, 9), number))
    assert score_of(page.read()).bars.label.tolist() == list(map(str, labels))
