import pytest

from core.difficulty.fitting.corpus import read_marked, read_slips, read_works
from core.support.errors import HardbarsError
from tests.core.difficulty.music import write_scales


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scores").mkdir()
    for name in "ab":
        write_scales(tmp_path / "scores" / f"{name}.krn", qpm=100, bars=4)
    return tmp_path


def works_of(folder, text):
    (folder / "manifest.csv").write_bytes(text.encode())
    return [(w.key, w.level, len(w.files)) for w in read_works(folder / "manifest.csv")]


def test_a_manifest_is_read_as_a_spreadsheet_saves_it(folder):
    text = '\ufeffWork ID;Level ;Path\r\nx;3.0;scores\\a.krn\r\n;;\r\nx;3;"scores/b.krn"\r\n'
    assert works_of(folder, text) == [("x", 3, 2)]


def test_a_file_without_a_work_is_its_own_and_counts_once(folder):
    assert works_of(folder, "path,level\nscores/a.krn,2\nscores/a.krn,2\n") == [
        ("scores/a.krn", 2, 1)
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "lists no scores"),
        ("x,easy,scores/a.krn", "line 2 has the level “easy”"),
        ("x,10,scores/a.krn", "from 1 to 9"),
        ("x,nan,scores/a.krn", "from 1 to 9"),
        ("x,,scores/a.krn", "line 2 has no level"),
        ("x,2,scores/gone.krn", "gone.krn"),
        ("x,2,scores/a.krn\nx,3,scores/b.krn", "line 3 gives its work another level"),
        ("x,2,scores/a.krn\ny,2,scores/a.krn", "already belongs"),
    ],
)
def test_a_faulty_manifest_is_refused_with_its_cause(folder, rows, message):
    with pytest.raises(HardbarsError, match=message):
        works_of(folder, f"work_id,level,path\n{rows}\n")


def test_a_mark_beyond_the_last_bar_is_refused(folder):
    (folder / "pieces.csv").write_text("score,work_id\nscores/a.krn,x\n")
    (folder / "bars.csv").write_text("score,bar_index,marked\nscores/a.krn,4,1\n")
    with pytest.raises(HardbarsError, match="from 0 to 3"):
        read_marked(folder)


def test_slips_are_counted_a_note_where_there_are_enough_passes(folder):
    rows = ["0,4,5,1,1", "1,2,16,9,9", "2,5,0,0,3", "3,5,16,0,4"]
    (folder / "bars.csv").write_text(
        "score,bar_index,performances,score_notes,missed,extra\n"
        + "".join(f"scores/a.krn,{row}\n" for row in rows)
    )
    (piece,) = read_slips(folder)
    assert (piece.bars.tolist(), piece.values.tolist()) == ([0, 3], [0.1, 0.05])
