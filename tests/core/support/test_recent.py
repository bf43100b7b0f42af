from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest

from core.engraving.process import Engraving
from core.engraving.system import EngravingRequest, Style
from core.library.samples import opening_sample
from core.model.overrides import Overrides
from core.piece import open_piece
from core.readers.source import Source, load_source
from core.support.recent import KEPT, recent, recent_stream
from tests.core.readers.pdf.engraved import needs_musescore, pdf_of
from tests.support import CASES


def test_the_result_used_longest_ago_makes_way(home):
    calls = count()
    for key in ["first", *map(str, range(KEPT - 1)), "first", "one too many"]:
        recent("kind", key, calls.__next__)
    assert len(list((home / "cache/kind").glob("*/*"))) == KEPT
    assert recent("kind", "first", calls.__next__) == 0


@pytest.mark.parametrize("damage", [b"", bytes(4), b"not what was written"])
def test_a_damaged_result_is_computed_again(home, damage):
    recent("kind", "key", lambda: 1)
    (file,) = (home / "cache/kind").glob("*/*")
    file.write_bytes(damage)
    assert recent("kind", "key", lambda: 2) == 2


def test_a_cache_that_cannot_be_written_does_no_harm(home):
    home.write_text("a file, where a folder should be")
    assert recent("kind", "key", lambda: 1) == 1


def test_only_a_whole_stream_is_kept():
    assert list(islice(recent_stream("kind", "key", lambda: iter("ab")), 1)) == ["a"]
    assert list(recent_stream("kind", "key", lambda: iter("cd"))) == ["c", "d"]
    assert list(recent_stream("kind", "key", lambda: iter("ef"))) == ["c", "d"]


def test_a_piece_opened_again_is_the_same_without_being_read_or_rated(monkeypatch):
    first = open_piece(load_source(opening_sample()), cached=True).analysis
    monkeypatch.setattr("core.readers.read._read", pytest.fail)
    monkeypatch.setattr("core.library.recent_pieces.analyse", pytest.fail)
    piece = open_piece(load_source(opening_sample()), cached=True)
    assert piece.analysis.score is piece.score
    assert not piece.score.notes.pitch_midi.flags.writeable
    assert np.array_equal(piece.analysis.at_tempo(0.5).bar_levels, first.at_tempo(0.5).bar_levels)
    assert [each.reason for each in piece.analysis.passages] == [p.reason for p in first.passages]


@needs_musescore
def test_a_pdf_opened_again_is_not_transcribed_again(monkeypatch):
    def opened():
        return open_piece(Source(Path("a.pdf"), pdf_of("minuet")), even_unread=True, cached=True)

    first = opened()
    monkeypatch.setattr("core.readers.pdf.reading.transcribe", pytest.fail)
    again = opened()
    assert again.source.transcription.musicxml == first.source.transcription.musicxml
    assert (again.key, again.analysis.level) == (first.key, first.analysis.level)


def test_an_edit_or_another_tempo_is_rated_afresh():
    source = load_source(CASES / "edits/ode-v1.musicxml")
    edited = Source(source.path, (CASES / "edits/ode-lh-simplified.musicxml").read_bytes())
    for each in ((source, Overrides()), (source, Overrides(qpm=200)), (edited, Overrides())):
        assert open_piece(*each, cached=True).analysis.level == open_piece(*each).analysis.level


def test_reasons_are_not_recalled_in_other_terms(monkeypatch):
    for terms, word in (("british", "quaver"), ("american", "sixteenth")):
        monkeypatch.setenv("HARDBARS_NOTE_NAMES", terms)
        passages = open_piece(load_source(opening_sample()), cached=True).analysis.passages
        assert word in " ".join(each.reason for each in passages)


def test_an_engraving_is_kept_for_its_own_request(home):
    def drawn(style):
        request = EngravingRequest(load_source(CASES / "two-hands.krn"), style, draft=True)
        return [(system.style, system.ink) for system in Engraving(request)]

    written, roll = drawn(Style.WRITTEN), drawn(Style.PIANO_ROLL)
    files = {file: file.stat().st_ino for file in (home / "cache/engravings").glob("*/*")}
    assert (len(files), drawn(Style.WRITTEN), drawn(Style.PIANO_ROLL)) == (2, written, roll)
    assert {file: file.stat().st_ino for file in files} == files
