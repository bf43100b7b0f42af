"""Applying stored rewrites to the source's own MusicXML."""

import json
import warnings
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from core.difficulty.analysis import analyse
from core.editing.labelling import is_simplified
from core.editing.rewrite import NewNote, Rewrite
from core.model.note_address import TICKS, addresses_of
from core.model.overrides import Overrides
from core.model.score import Hand
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_source
from core.readers.source import Source, load_source
from core.remedies.easier.request import Request
from core.remedies.easier.simplify import simplify
from core.remedies.easier.version import easier_version, save_version, whole_version
from tests.benchmarks import easier_measures as measures
from tests.core.remedies.easier.pieces import piece, played, sample
from tests.support import CASES

POLONAISE = sample("polonaise_op1n1")
AS_IS = Overrides()

MARKED = Source(
    Path("song.musicxml"),
    b"""<score-partwise><credit><credit-words>Song</credit-words></credit>
<part-list><score-part id="P"><part-name>Piano</part-name></score-part></part-list>
<part id="P"><measure number="1"><attributes><divisions>1</divisions>
<time><beats>3</beats><beat-type>4</beat-type></time></attributes>
<note><pitch><step>F</step><alter>1</alter><octave>4</octave></pitch><duration>1</duration>
<voice>1</voice><type>quarter</type><accidental>sharp</accidental>
<notations><slur type="start"/><articulations><accent/></articulations></notations>
<lyric><text>la</text></lyric></note>
<note><chord/><pitch><step>D</step><octave>5</octave></pitch><duration>1</duration>
<voice>1</voice><type>quarter</type></note>
<direction><direction-type><dynamics><p/></dynamics></direction-type></direction>
<note><pitch><step>F</step><alter>1</alter><octave>4</octave></pitch><duration>1</duration>
<voice>1</voice><type>quarter</type></note>
<note><pitch><step>G</step><octave>4</octave></pitch><duration>1</duration>
<voice>1</voice><type>quarter</type><notations><slur type="stop"/></notations></note>
</measure></part></score-partwise>""",
)


@cache
def polonaise():
    level = analyse(read_source(POLONAISE)).level - 1.5
    result = simplify(POLONAISE, AS_IS, Request(level))
    return result, whole_version(POLONAISE, AS_IS, result)


def addresses(source):
    score = read_source(source)
    return addresses_of(score, score.played)


def notes_after(source, rewrite, restored=()):
    return list(
        musicxml_root(easier_version(source, AS_IS, [rewrite], restored).source.data).iter("note")
    )


def test_a_rewrite_survives_json_and_moves_with_its_bars():
    for phrase in polonaise()[0].phrases:
        assert Rewrite.from_json(json.loads(json.dumps(phrase.rewrite.to_json()))) == phrase.rewrite
    bar, lead = ("2C+2c 2G+2g", "1ee"), ("1C", "1cc")
    (phrase,) = simplify(piece(bar), AS_IS, Request(1, tempo=6)).phrases
    moved = read_source(easier_version(piece(lead, bar), AS_IS, [phrase.rewrite.shifted(1)]).source)
    assert played(moved, 0, Hand.LEFT) == "C3"
    in_place = read_source(easier_version(piece(bar), AS_IS, [phrase.rewrite]).source)
    assert played(moved, 1, Hand.LEFT) == played(in_place, 0, Hand.LEFT) != "C3+C4 G3+G4"


def test_any_subset_of_phrases_changes_only_their_bars():
    (result, whole), original = polonaise(), read_source(POLONAISE)
    kept = result.phrases[::2]
    part = read_source(easier_version(POLONAISE, AS_IS, [each.rewrite for each in kept]).source)
    everything = read_source(whole.source)
    for bar in range(len(original.bars)):
        like = everything if any(bar in each.bars.positions for each in kept) else original
        assert played(part, bar, Hand.LEFT) == played(like, bar, Hand.LEFT)


def test_the_ids_name_the_notes_that_differ():
    version = polonaise()[1]
    old, new = (measures.struck(read_source(each)) for each in (POLONAISE, version.source))
    for notes, others, named in ((old, new, version.gone), (new, old, version.changed)):
        there = measures.keys_of(others)
        keys = zip(measures.moments(notes.onset_quarter), notes.pitch_midi.tolist(), strict=True)
        differing = {
            i for i, key in zip(notes.written_id.tolist(), keys, strict=True) if key not in there
        }
        assert differing <= set(named)
    assert 0 < len(version.changed) < len(new)


def test_with_every_note_put_back_all_the_original_is_there():
    rewrite = sum((phrase.rewrite for phrase in polonaise()[0].phrases), Rewrite())
    version = easier_version(POLONAISE, AS_IS, [rewrite], rewrite.removed)
    old, new = (measures.keys_of(read_source(each).played) for each in (POLONAISE, version.source))
    assert old <= new
    assert not version.gone


def test_a_lengthened_note_makes_way_for_one_that_is_put_back():
    source = piece(("2C 2G", "1ee"))
    low, _, high = addresses(source)
    rewrite = Rewrite((low, high), (NewNote(0, 0, 4 * TICKS, 48, 0, Hand.LEFT, low),))
    left = [n.findtext("type") for n in notes_after(source, rewrite)[1:]]
    assert left == ["whole"]
    assert [n.findtext("type") for n in notes_after(source, rewrite, [high])[1:]] == ["half"] * 2


def test_a_chord_that_loses_its_first_note_keeps_its_marks_and_the_next_gets_the_accidental():
    first, second, _ = notes_after(MARKED, Rewrite((addresses(MARKED)[0],)))
    assert first.find("chord") is None
    assert [e.tag for e in first.iter("slur", "accent", "lyric")] == ["accent", "slur", "lyric"]
    assert second.findtext("accidental") == "sharp"
    assert second.getprevious().find(".//p") is not None


def test_a_slur_shrinks_to_the_notes_that_are_left_and_goes_with_the_last_but_one():
    found = addresses(MARKED)
    assert [len(n.findall(".//slur")) for n in notes_after(MARKED, Rewrite((found[3],)))] == [
        1,
        0,
        1,
        0,
    ]
    assert not any(n.findall(".//slur") for n in notes_after(MARKED, Rewrite(tuple(found[2:]))))


def test_a_whole_chain_of_ties_goes():
    source = piece(("[1C+[1G", "1ee"), ("1C]+1G]", "1dd"))
    fifth = next(each for each in addresses(source) if each.pitch_midi == 55)
    notes = notes_after(source, Rewrite((fifth,)))
    assert [n.findtext("pitch/step") for n in notes] == ["E", "C", "D", "C"]
    assert [tie.get("type") for n in notes for tie in n.findall("tie")] == ["start", "stop"]


def test_quintuplets_keep_their_exact_times():
    source = piece(("1C", "20c+20cc 20dd 20ee 20ff 20gg 4aa 2gg"))
    version = easier_version(source, AS_IS, [Rewrite((addresses(source)[1],))])
    right = read_source(version.source).played
    assert right.onset_quarter[right.hand == Hand.RIGHT] == pytest.approx(
        [0, 0.2, 0.4, 0.6, 0.8, 1, 2]
    )
    assert not measures.uneven_bars(musicxml_root(version.source.data))


def test_the_source_keeps_its_marks_and_says_that_it_is_simplified(tmp_path):
    version = polonaise()[1]
    old, new = (
        Counter(e.tag for e in musicxml_root(each.content.data).iter())
        for each in (POLONAISE, version.source)
    )
    for tag in ("dynamics", "wedge", "words", "repeat", "ending", "measure", "creator"):
        assert new[tag] == old[tag]
    assert new["slur"] > 0.7 * old["slur"]
    save_version(version, tmp_path / "easy.mxl")
    saved = load_source(tmp_path / "easy.mxl")
    assert read_source(saved).title.endswith("(simplified)")
    assert is_simplified(saved)
    assert not is_simplified(POLONAISE)


def test_music21_opens_it_without_complaint(tmp_path):
    import music21

    save_version(polonaise()[1], tmp_path / "easy.musicxml")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        opened = music21.converter.parse(
            tmp_path / "easy.musicxml", forceSource=True, storePickle=False
        )
    assert opened.highestTime == read_source(POLONAISE).bars.end_quarter[-1]


def test_ids_of_a_midi_file_are_its_own():
    source = load_source(CASES / "held-chord.mid")
    score = read_source(source)
    version = easier_version(source, AS_IS, [Rewrite((addresses(source)[0],))])
    assert list(version.gone) == [score.played.written_id[0]]
    assert len(read_source(version.source).played) == len(score.played) - 1


def test_a_dynamic_in_the_middle_of_a_lengthened_note_keeps_its_moment():
    low, high, middle, _ = addresses(MARKED)
    longer = NewNote(0, 0, 2 * TICKS, high.pitch_midi, 2, Hand.RIGHT, high)
    version = easier_version(MARKED, AS_IS, [Rewrite((low, high, middle), (longer,))])
    direction = musicxml_root(version.source.data).find(".//direction")
    note = next(direction.itersiblings("note"))
    assert (note.findtext("type"), direction.findtext("offset")) == ("half", "1")
