import pytest
from lxml import etree

from core.editing.fingers import write_fingers
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_score
from core.readers.source import load_source
from core.support.markup import parse_xml
from tests.core.playback.scores import kern
from tests.support import CASES, hardbars

ODE = CASES / "edits" / "ode-v1.musicxml"


def finger(source, target, *options):
    result = hardbars("finger", source, "-o", target, *options)
    assert result.returncode == 0, result.stderr
    return read_score(target).played, result.stdout


def without_fingers(path):
    root = parse_xml(load_source(path).content.data)
    etree.strip_elements(root, "fingering")
    for tag in ("technical", "notations"):
        for empty in root.xpath(f"//{tag}[not(*)]"):
            empty.getparent().remove(empty)
    return [(each.tag, dict(each.attrib), (each.text or "").strip()) for each in root.iter("*")]


def test_every_note_gets_a_finger_and_nothing_else_changes(tmp_path):
    notes, _ = finger(ODE, tmp_path / "all.mxl", "--all")
    assert notes.finger[notes.hand == 0][:8].tolist() == [3, 3, 4, 5, 5, 4, 3, 2]
    assert notes.finger.all()
    assert without_fingers(tmp_path / "all.mxl") == without_fingers(ODE)
    again, said = finger(tmp_path / "all.mxl", tmp_path / "again.musicxml", "--all")
    assert said.startswith(f"Added 0 fingers to the {len(notes)} in the score")
    assert again.finger.tolist() == notes.finger.tolist()


def test_chosen_bars_open_with_a_finger_for_each_hand(tmp_path):
    notes, _ = finger(ODE, tmp_path / "some.musicxml", "--bars", "2-3")
    assert set(notes.bar[notes.finger > 0]) <= {1, 2}
    for hand in (0, 1):
        assert notes.finger[(notes.bar == 1) & (notes.hand == hand)][0]
    assert notes.finger[(notes.bar == 1) & (notes.hand == 0)].tolist() == [5, 0, 0, 0]


def test_a_chord_that_is_too_wide_gets_its_remedy(tmp_path):
    (source := tmp_path / "wide.krn").write_text(kern("=1; 1C 1G 1e | 1g"))
    _, said = finger(source, tmp_path / "wide.musicxml", "--reach", "octave")
    assert "left hand: nothing fits a tenth, so give the top E to the right hand." in said


def test_a_printed_finger_is_replaced_and_not_doubled(tmp_path):
    root = musicxml_root(ODE.read_bytes())
    write_fingers(root, read_score(ODE), {0: 2})
    (once := tmp_path / "once.musicxml").write_bytes(etree.tostring(root))
    write_fingers(root, read_score(once), {0: 4})
    assert [each.text for each in root.iter("fingering")] == ["4"]


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--bars", "99"], "no bar “99”"), (["--reach", "4"], "5 to 12"), (["-o", ODE], "itself")],
)
def test_a_refusal_writes_nothing(tmp_path, options, message):
    result = hardbars("finger", ODE, "-o", tmp_path / "out.mxl", *options)
    assert result.returncode
    assert message in result.stderr
    assert not (tmp_path / "out.mxl").exists()
