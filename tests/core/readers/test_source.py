"""Files as people save them, and files that are not scores."""

import subprocess
import sys

import pytest

from core.readers.find import find_scores
from core.readers.read import read_score
from core.support.errors import HardbarsError
from tests.core.readers.building import kern, musicxml, note, part, read, zipped
from tests.support import CASES, ROOT

TITLE = "Étude für Zoë"
XML = musicxml(
    part(note("C4", 2) + note("E4", 2)), header=f"<movement-title>{TITLE}</movement-title>"
)
KERN = kern(f"!!!OTL: {TITLE} / **kern | **dynam / 2c | p / 2e | .")
CONTAINER = '<container><rootfiles><rootfile full-path="{}"/></rootfiles></container>'
WAYS_OF_SAVING = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "big-endian UTF-16": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Latin-1": lambda text: text.encode("latin-1"),
    "declared Latin-1": lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    "declared UTF-16 but not": lambda text: text.replace("UTF-8", "UTF-16").encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \n\n")).encode(),
    "aligned with tabs": lambda text: text.replace("\t", "\t\t").encode(),
}


def is_the_study(score):
    return (score.title, score.notes.pitch_midi.tolist()) == (TITLE, [60, 64])


@pytest.mark.parametrize("way", WAYS_OF_SAVING)
@pytest.mark.parametrize(
    ("text", "name"), [(XML, "練習.MusicXML"), (KERN, "Этюд 1.KRN")], ids=["xml", "kern"]
)
def test_any_way_of_saving_gives_the_same_score(tmp_path, text, name, way):
    assert is_the_study(read(tmp_path, WAYS_OF_SAVING[way](text), name))


@pytest.mark.parametrize("text", [XML, KERN], ids=["xml", "kern"])
@pytest.mark.parametrize("title", ["練習曲 ♭", "più", "Этюд"])
def test_a_title_in_any_script(tmp_path, text, title):
    assert read(tmp_path, text.replace(TITLE, title)).title == title


@pytest.mark.parametrize("text", [XML, KERN], ids=["xml", "kern"])
@pytest.mark.parametrize(
    ("title", "encoding"),
    [("più", "cp1252"), ("Вальс", "cp1251"), ("練習曲", "cp932"), ("致爱丽丝", "gb18030")],
)
def test_a_title_in_an_old_windows_encoding(tmp_path, text, title, encoding):
    assert read(tmp_path, text.replace(TITLE, title).encode(encoding), "a.txt").title == title


@pytest.mark.parametrize(
    "members",
    [
        {"a.xml": "<a/>", "META-INF/container.xml": CONTAINER.format("in/é.xml"), "in/é.xml": XML},
        {"top/META-INF/container.xml": CONTAINER.format("s.xml"), "top/s.xml": XML},
        {"__MACOSX/._s.xml": "\0", "s.xml": XML},
        {"META-INF/container.xml": CONTAINER.format("gone.xml"), "s.musicxml": XML},
    ],
    ids=["score in a folder", "all in a folder", "no container", "container misses"],
)
def test_compressed_musicxml(tmp_path, members):
    assert is_the_study(read(tmp_path, zipped(members), "score.mxl"))


@pytest.mark.parametrize(
    ("content", "name"),
    [(XML.encode(), "a.mxl"), (zipped({"a.xml": XML}), "a.xml"), (KERN.encode(), "a.txt")],
    ids=["plain .mxl", "zipped .xml", "kern as .txt"],
)
def test_a_misnamed_file_is_known_by_its_content(tmp_path, content, name):
    assert is_the_study(read(tmp_path, content, name))


def test_a_namespace_and_the_dtds_own_entities(tmp_path):
    text = XML.replace("É", "&Eacute;").replace("ü", "&uuml;")
    opening = '<!DOCTYPE score-partwise SYSTEM "partwise.dtd"><score-partwise xmlns="urn:x">'
    assert is_the_study(read(tmp_path, text.replace("<score-partwise>", opening)))


BAD = {
    "empty.xml": (b" \n", "it is empty"),
    "cut.xml": (XML.encode()[:200], "cut short at line 2"),
    "cut.mxl": (zipped({"a.xml": XML})[:150], "zip archive is damaged or cut short"),
    "cut.mid": ((CASES / "held-chord.mid").read_bytes()[:30], "cut short"),
    "photos.mxl": (zipped({"a.png": "x"}), "holds no MusicXML score"),
    "page.xml": (b"<html/>", "not a MusicXML score"),
    "note.musicxml": (b"Dear Ann,", "not XML"),
    "note.krn": (b"Dear Ann,", "not a kern score"),
    "note.abc": (b"Dear Ann,", "not an ABC tune"),
    "note.doc": (b"Dear Ann,", "not a MusicXML, MuseScore, MIDI, kern, MEI, ABC or PDF file"),
    "scan.pdf": (b"%PDF-1.7", "damaged, or is not a PDF"),
    "scan.xml": (b"GIF89a", "must be a PDF, PNG or JPEG"),
    "piece.sib": (b"\x0fSIBELIUS", "only Sibelius.*export MusicXML"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_gets_one_sentence_with_the_file_and_the_cause(tmp_path, name):
    content, cause = BAD[name]
    with pytest.raises(HardbarsError, match=rf"^Cannot read {name}: [^\n]*{cause}[^\n]*\.$"):
        read(tmp_path, content, name)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(HardbarsError, match=r"gone\.xml: there is no such file"):
        read_score(tmp_path / "gone.xml")
    with pytest.raises(HardbarsError, match="it is a folder"):
        read_score(tmp_path)


def test_folders_are_walked_in_order_without_hidden_files_or_loops(tmp_path):
    for name in ("b.MXL", "a/z.krn", "a/notes.txt", "a/._z.krn", ".trash/c.xml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    given = tmp_path / "z.pdf"
    assert find_scores([given, tmp_path]) == [given, tmp_path / "a/z.krn", tmp_path / "b.MXL"]


def test_the_engraver_can_load_a_source_without_numpy():
    code = "import sys, core.readers.source; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
