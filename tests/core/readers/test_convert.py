import os
import re
import subprocess
import sys

import pytest

from core.model.score import Hand, TempoOrigin
from core.readers.conversion.musescore import find_musescore
from core.readers.find import find_scores
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_score
from core.readers.source import Source
from core.support import limits
from core.support.cancellation import Cancelled, cancellable
from core.support.errors import HardbarsError
from tests.core.readers.building import SLOW_ABC, read
from tests.support import CASES

ABC = (CASES / "study.abc").read_text(encoding="utf-8")
MEI = (CASES / "study.mei").read_text(encoding="utf-8")
EXAMPLE = CASES / "worked-example.musicxml"
MSCX = "<museScore/>"


def pitches(score, hand):
    return score.notes.pitch_midi[score.notes.hand == hand].tolist()


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Installs a shell script in MuseScore's place."""
    if sys.platform == "win32":
        pytest.skip("needs a shell")

    def install(script, name="mscore"):
        program = tmp_path / name
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        monkeypatch.setenv("HARDBARS_MUSESCORE", str(program))

    return install


def test_abc_voices_sound_together_with_their_accidentals_and_ties():
    score = read_score(CASES / "study.abc")
    assert pitches(score, Hand.RIGHT) == [62, 73, 73, 74, 76, 78, 67, 71, 79]
    assert pitches(score, Hand.LEFT) == [43, 50, 54, 57, 55]
    assert score.bars.start_quarter.tolist() == [0, 1, 4, 7]
    assert score.bars.ending_passes.tolist() == [0, 0, 1, 2]
    assert (score.title, score.tempo.qpm[0]) == ("Little Study", 80)


def test_an_abc_tempo_word_is_not_taken_for_a_number(tmp_path):
    score = read(tmp_path, ABC.replace("1/4=80", '"Adagio"'), "a.abc")
    assert score.tempo.origin is TempoOrigin.WORD


def test_a_book_of_abc_tunes_is_several_pieces(tmp_path):
    second = "X:2\nT:Rêverie\nL:1/4\nK:C\nCDEF|\n"
    (book := tmp_path / "book.abc").write_text(f"A book\n\n{ABC}\nA faded ballad.\n\n{second}")
    scores = {path.name: read_score(path) for path in find_scores([tmp_path])}
    assert {name: (score.title, len(score.bars)) for name, score in scores.items()} == {
        "book#1.abc": ("Little Study", 4),
        "book#2.abc": ("Rêverie", 1),
    }
    for path in (book, tmp_path / "book#3.abc"):
        with pytest.raises(HardbarsError, match=r"holds 2 tunes, so name one, from “book#1\.abc”"):
            read_score(path)


def test_an_abc_grand_staff_opens_with_both_clefs(tmp_path):
    tune = "X:1\n%%score {1|2}\nL:1/4\nK:C\nV:1 treble\nV:2 bass\nV:1\nc4|\nV:2\nC,4|\n"
    root = musicxml_root(Source(tmp_path / "a.abc", tune.encode()).content.data)
    assert [sign.text for sign in root.iterfind("part/measure/attributes[1]/clef/sign")] == [
        "G",
        "F",
    ]


@pytest.mark.parametrize(
    ("name", "origin", "qpm", "notes", "quarters"),
    [
        ("id-twice", "assumed", 100, 2, 4),
        ("mei-copyof", "assumed", 100, 18, 8),
        ("mei-space-without-length", "assumed", 100, 8, 4),
        ("mei-tempo-in-header", "word", 52, 5, 4),
        ("mei-tempo-in-scoredef", "marked", 144, 5, 4),
        ("mei-word-called-marked", "word", 52, 5, 4),
    ],
)
def test_what_mei_leaves_unsaid(name, origin, qpm, notes, quarters):
    score = read_score(CASES / "mei" / f"{name}.mei")
    assert (score.tempo.origin, score.tempo.qpm[0]) == (origin, qpm)
    assert (len(score.notes), score.bars.end_quarter[-1]) == (notes, quarters)


@pytest.mark.parametrize("version", ["4.0.1", "5.1", "6.0-dev"])
def test_mei(tmp_path, capfd, version):
    text = MEI.replace("5.1", version).replace("keysig", "key.sig" if version < "5" else "keysig")
    score = read(tmp_path, text.encode("utf-16"), "a.mei")
    assert (pitches(score, Hand.RIGHT), pitches(score, Hand.LEFT)) == ([67, 66, 71], [43])
    assert (score.title, score.tempo.qpm[0], score.bars.key_fifths[0]) == ("Little Study", 80, 1)
    assert capfd.readouterr() == ("", "")


def test_an_mei_chord_takes_its_notes_length_and_a_word_keeps_the_scores_tempo(tmp_path):
    chord = '<chord><note pname="g" oct="3" dur="8"/><note pname="g" oct="4" dur="8"/></chord>'
    text = (
        '<mei xmlns="http://www.music-encoding.org/ns/mei" meiversion="5.1"><meiHead/><music><body>'
        '<mdiv><score><scoreDef meter.count="1" meter.unit="4" mm="152"><staffGrp>'
        '<staffDef n="1" lines="5" clef.shape="G" clef.line="2"/></staffGrp></scoreDef><section>'
        f'<measure n="1"><staff n="1"><layer><tuplet num="3" numbase="2">{chord * 3}</tuplet>'
        '</layer></staff><tempo staff="1" tstamp="1">Schnell.</tempo></measure>'
        "</section></score></mdiv></body></music></mei>"
    )
    score = read(tmp_path, text, "a.mei")
    assert score.notes.onset_quarter[::2].tolist() == pytest.approx([0, 1 / 3, 2 / 3])
    assert score.tempo.qpm[0] == 152


def test_mei_movements_follow_one_another(tmp_path):
    twice = re.sub(r"(?s)<mdiv>.*</mdiv>", r"\g<0>\g<0>", MEI)
    assert len(read(tmp_path, twice, "a.xml").bars) == 4


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.mei", MEI[:900], "cut short"),
        ("a.mei", MEI.replace('dur="4"', 'dur="x"'), "MEI is damaged"),
        ("a.abc", ABC.replace("[GB]4", "[GB"), "ABC notation is damaged"),
        ("a.mscx", "<html/>", "not a MuseScore score"),
        ("a.mscz", "PK nonsense", "zip archive is damaged"),
    ],
    ids=["short MEI", "wrong MEI", "wrong ABC", "wrong mscx", "wrong mscz"],
)
def test_damage_is_named(tmp_path, name, text, cause):
    with pytest.raises(HardbarsError, match=cause):
        read(tmp_path, text, name)


@pytest.mark.skipif(find_musescore() is None, reason="MuseScore is not installed")
@pytest.mark.parametrize("name", ["-é.mscz", "a.mscx"])
def test_a_real_musescore_file(tmp_path, name):
    offscreen = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    command = [find_musescore(), "-o", tmp_path / name, EXAMPLE]
    subprocess.run(command, env=offscreen, capture_output=True, check=True)
    score, original = read_score(tmp_path / name), read_score(EXAMPLE)
    assert score.notes.pitch_midi.tolist() == original.notes.pitch_midi.tolist()
    assert score.notes.hand.tolist() == original.notes.hand.tolist()
    assert score.seconds == pytest.approx(original.seconds)


@pytest.mark.parametrize("version", ["3.02", "4.20"])
def test_musescore_is_forced_past_an_ill_filled_bar(tmp_path, stand_in, version):
    stand_in(f'[ "$3" = -f ] && cp "{EXAMPLE}" "$2"')
    assert len(read(tmp_path, f'<museScore version="{version}"/>', "a.mscx").bars) == 4


def test_an_older_musescores_guess_at_a_newer_file_is_refused(tmp_path, stand_in):
    software = "<identification><encoding><software>MuseScore 3.2.3</software></encoding>"
    guess = EXAMPLE.read_text().replace("<part-list>", f"{software}</identification><part-list>")
    (tmp_path / "guess").write_text(guess)
    stand_in(f'cp "{tmp_path}/guess" "$2"')
    with pytest.raises(HardbarsError, match="later version"):
        read(tmp_path, '<museScore version="4.20"/>', "a.mscx")


def test_a_good_file_counts_though_musescore_aborts_after_writing_it(tmp_path, stand_in):
    stand_in(f'cp "{EXAMPLE}" "$2"; kill -ABRT $$')
    assert len(read(tmp_path, MSCX, "a.mscx").bars) == 4


def test_a_flatpak_is_given_a_folder_that_it_can_see(tmp_path, stand_in, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    sandbox = f"{tmp_path}/.var/app/org.musescore.MuseScore"
    stand_in(f'case "$2" in {sandbox}/*) cp "{EXAMPLE}" "$2";; esac', "org.musescore.MuseScore")
    assert len(read(tmp_path, MSCX, "a.mscx").bars) == 4


def test_cancelling_kills_musescore(tmp_path, stand_in):
    stand_in(f'echo $$ > "{tmp_path}/new"; mv "{tmp_path}/new" "{tmp_path}/pid"; exec sleep 600')
    with pytest.raises(Cancelled), cancellable((tmp_path / "pid").exists):
        read(tmp_path, MSCX, "a.mscx")
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_a_slow_conversion_can_be_cancelled_and_the_next_is_not_confused(tmp_path):
    with pytest.raises(Cancelled), cancellable(lambda: True):
        read(tmp_path, SLOW_ABC, "slow.abc")
    assert read(tmp_path, ABC, "a.abc").title == "Little Study"


def test_a_conversion_has_a_time_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0.2)
    with pytest.raises(HardbarsError, match=r"slow\.abc: converting it took longer than the limit"):
        read(tmp_path, SLOW_ABC, "slow.abc")


def test_a_file_is_converted_once(tmp_path, stand_in):
    stand_in(f'echo run >> "{tmp_path}/runs"; cp "{EXAMPLE}" "$2"')
    for name in ("a.mscx", "copy.mscx"):
        read(tmp_path, MSCX, name)
    assert (tmp_path / "runs").read_text() == "run\n"
    read(tmp_path, MSCX + "\n", "a.mscx")
    assert (tmp_path / "runs").read_text() == "run\nrun\n"


def test_a_cache_that_cannot_be_written_does_no_harm(home):
    home.write_text("a file where the folder should be")
    assert len(read_score(CASES / "study.abc").bars) == 4


def test_a_frozen_build_keeps_its_libraries_from_musescore(tmp_path, stand_in, monkeypatch):
    stand_in(f'echo "$LD_LIBRARY_PATH$QT_PLUGIN_PATH" > "{tmp_path}/seen"; cp "{EXAMPLE}" "$2"')
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setenv("QT_PLUGIN_PATH", "/bundle")
    monkeypatch.setenv("LD_LIBRARY_PATH", "/bundle")
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", "/users/own")
    read(tmp_path, MSCX, "a.mscx")
    assert (tmp_path / "seen").read_text() == "/users/own\n"


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("exit 1", "could not convert"),
        (f'head -c 900 "{EXAMPLE}" > "$2"', "could not convert"),
        ("exec sleep 9", "too long"),
    ],
)
def test_musescore_failing_says_how_to_export(tmp_path, stand_in, monkeypatch, script, cause):
    stand_in(script)
    monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0.5 if "sleep" in script else 60)
    with pytest.raises(HardbarsError, match=f"{cause}.*File > Export > MusicXML"):
        read(tmp_path, MSCX, "a.mscx")


def test_without_musescore_the_message_says_how_to_export(tmp_path, monkeypatch):
    monkeypatch.setenv("HARDBARS_MUSESCORE", str(tmp_path / "nowhere"))
    with pytest.raises(HardbarsError, match=r"not installed.*File > Export > MusicXML"):
        read(tmp_path, MSCX, "a.mscx")
