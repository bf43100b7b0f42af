"""Corrections, doubt, and symbols that are missing or wrong as a scan's are."""

import pickle
import random
from dataclasses import replace

import pytest

from core.model.metre import Metre
from core.readers.pdf.symbols import PageSymbols, SignKind
from core.readers.pdf.transcribe import transcribe
from core.readers.pdf.transcription import Clef, Correction, Doubt, Place
from tests.benchmarks.pdf import notes_by_bar, score_of
from tests.core.readers.pdf.engraved import (
    TUNES,
    needs_musescore,
    notes_of,
    read,
    symbols_of,
    truth_of,
)

pytestmark = needs_musescore
METRE_SIGNS = (SignKind.METRE_DIGIT, SignKind.COMMON_TIME)


def place(name, bar, staff=0):
    for system in transcribe(symbols_of(name)).systems:
        for each in system.bars:
            if each.position == bar:
                return Place(system.page, each.box.right - 5, system.staves[staff].top)
    raise LookupError


def without(page, *kinds):
    return replace(page, signs=tuple(sign for sign in page.signs if sign.kind not in kinds))


def test_no_music_gives_nothing():
    transcription = transcribe([PageSymbols(0, 595, 842)])
    assert (transcription.musicxml, transcription.bars, transcription.pieces) == (b"", [], ())


def test_symbols_and_results_can_be_sent_between_processes():
    pages = pickle.loads(pickle.dumps(symbols_of("song")))
    assert pickle.loads(pickle.dumps(transcribe(pages))) == transcribe(symbols_of("song"))


def test_a_corrected_clef_outlasts_the_clefs_that_open_later_systems():
    assert len(transcribe(symbols_of("minuet")).systems) > 1
    before = read("minuet").played
    after = read("minuet", Correction(place("minuet", 2, 1), clef=Clef.TREBLE)).played
    assert after.pitch_midi[after.bar < 2].tolist() == before.pitch_midi[before.bar < 2].tolist()
    last = after.bar == after.bar.max()
    assert after.pitch_midi[last].tolist() == [64, 67]  # the bass's low G has become an E


def test_a_corrected_key_holds_until_the_page_changes_key():
    bars = read("changes", Correction(place("changes", 1), key_fifths=3)).bars
    assert bars.key_fifths.tolist() == [-4, 3, 3, 0]


def test_a_corrected_metre_and_tempo():
    score = read("minuet", Correction(place("minuet", 3), metre=Metre(6, 8), qpm=80))
    assert score.bars.metres[2:4] == [Metre(3, 4), Metre(6, 8)]
    assert score.bars.metres[-1] == Metre(6, 8)
    assert score.tempo.qpm_at(score.bars.start_quarter[2:4]).tolist() == [126, 80]


def test_a_correction_on_another_page_changes_nothing():
    elsewhere = Correction(Place(7, 100, 100), key_fifths=5)
    assert notes_of(read("minuet", elsewhere)) == notes_of(truth_of("minuet"))


def test_a_bar_that_does_not_add_up_is_doubted():
    (page,) = symbols_of("minuet")
    line = transcribe([page]).bars[1].box
    kept = [b for b in page.barlines if abs(b.x - line.right) > 1 or b.top > line.bottom]
    bars = transcribe([replace(page, barlines=tuple(kept))]).bars
    assert [bar.position for bar in bars if bar.doubts] == [1]


def test_missing_clefs_are_guessed_and_doubted():
    transcription = transcribe([without(symbols_of("voices")[0], SignKind.G_CLEF, SignKind.F_CLEF)])
    assert notes_of(score_of(transcription)) == notes_of(truth_of("voices"))
    assert all(Doubt.NO_CLEF in bar.doubts for bar in transcription.bars)


def test_an_unprinted_metre_is_found_from_the_bars():
    score = score_of(transcribe([without(symbols_of("minuet")[0], *METRE_SIGNS)]))
    assert set(score.bars.metres) == {Metre(3, 4)}


def test_unmarked_triplets_are_found_from_the_metre():
    page = without(symbols_of("tuplets")[0], SignKind.TUPLET_DIGIT, SignKind.DIGIT)
    read, true = notes_by_bar(score_of(transcribe([page]))), notes_by_bar(truth_of("tuplets"))
    assert read[2] == true[2]
    assert {(0.33, 74), (0.67, 76), (1.33, 79)} < set(read[0])


def test_a_scan_s_missed_dots_and_key_signature_are_mended():
    (page,) = symbols_of("minuet")
    second = page.staves[2]
    signs = [
        sign
        for sign in without(page, SignKind.DOT).signs
        if sign.kind is not SignKind.ACCIDENTAL
        or not (abs(sign.y - second.middle) < 15 and sign.x < second.left + 30)
    ]
    score = score_of(transcribe([replace(page, signs=tuple(signs), is_scan=True)]))
    assert notes_by_bar(score) == notes_by_bar(truth_of("minuet"))


@pytest.mark.parametrize("is_scan", [False, True])
@pytest.mark.parametrize("name", TUNES)
def test_any_jumble_of_symbols_gives_a_sound_score(name, is_scan):
    (page,), chance = symbols_of(name), random.Random(name)

    def shaken(symbol, reach):
        return symbol._make(
            value + chance.gauss(0, reach) if type(value) is float else value for value in symbol
        )

    for reach in (0.3, 1, 3, 10):
        lists = {
            field: tuple(shaken(s, reach) for s in found * 2 if chance.random() < 0.5)
            for field, found in vars(page).items()
            if isinstance(found, tuple) and field not in ("staves", "to_page")
        }
        transcription = transcribe([replace(page, **lists, is_scan=is_scan)])
        if transcription.musicxml:
            assert len(score_of(transcription).bars) == len(transcription.bars)
