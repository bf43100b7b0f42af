"""From a picture of engraved music to its notes, and the labels that such pictures are given."""

from collections import Counter

import numpy as np
import pytest

from core.readers.pdf.scan.detector import load_weights
from core.readers.pdf.scan.outputs import CELL, Mark, Trait
from core.readers.pdf.scan.read import scan_symbols
from core.readers.pdf.scan.straighten import straighten
from core.readers.pdf.scan.training.crops import Cropper, make_batch
from core.readers.pdf.scan.training.engrave import engrave_whole, training_scores
from core.readers.pdf.scan.training.pages import FIRST_TRAIT, MARK
from core.readers.pdf.scan.training.real_scans import label_scan
from core.readers.pdf.scan.training.redraw import redraw
from core.readers.pdf.scan.training.truth import true_bars
from core.readers.pdf.transcribe import transcribe
from core.readers.read import read_score

MINUET = """**kern **kern
*clefF4 *clefG2
*k[f#] *k[f#]
*M3/4 *M3/4
=1 =1
2G_2B 4dd
. 8gL
. 8aJ
4A 8.bL
. 16cc#J
=2 =2
2.D 2dd
. [4gg
=3 =3
4E 4gg]
4r 16gLL
. 16f#
. 16e
. 16dJJ
4C 8b-
. 8r
=4 =4
2.GG 2.B_2.d_2.g
== ==
*- *-
""".replace(" ", "\t").replace("_", " ")


@pytest.fixture(scope="module")
def score(tmp_path_factory):
    path = tmp_path_factory.mktemp("scan") / "minuet.krn"
    path.write_text(MINUET)
    return path


@pytest.fixture(scope="module")
def page(score):
    return redraw(engrave_whole(score)[0], 2, is_faithful=True)


def values(marks, mark, trait):
    return Counter(marks[marks[:, MARK] == mark, FIRST_TRAIT + trait].astype(int).tolist())


def notes(score):
    played = score.played
    return sorted(zip(played.onset_quarter.tolist(), played.pitch_midi.tolist(), strict=True))


@pytest.mark.parametrize("quarter_turns", [0, 1, 2, 3])
def test_a_picture_gives_the_notes_of_its_score_whichever_way_up(score, page, quarter_turns):
    transcription = transcribe([scan_symbols(np.rot90(255 - page.ink, quarter_turns), 2)])
    read = score.with_suffix(".musicxml")
    read.write_bytes(transcription.musicxml)
    assert notes(read_score(read)) == notes(read_score(score))
    assert not transcription.doubtful


def test_an_engraved_page_is_labelled_with_what_its_score_holds(page):
    assert values(page.marks, Mark.HEAD, Trait.HEAD_KIND) == {0: 15, 1: 8}
    assert values(page.marks, Mark.STEM_TIP, Trait.TIP_BEAMS) == {0: 11, 1: 4, 2: 5}
    assert values(page.marks, Mark.BARLINE, Trait.IS_THICK) == {0: 8, 1: 2}


def test_the_answers_for_a_distorted_crop_lie_on_its_ink(page):
    batch = make_batch([Cropper([page], 0)] * 12)
    is_black = batch.traits[:, Trait.HEAD_KIND] == 0
    crop, _, row, column = batch.cells[is_black].T
    x, y = ((np.array([column, row]) + 0.5 + batch.offsets[is_black].T) * CELL).astype(int)
    assert len(crop) > 20
    assert batch.images[crop, 0, y, x].min() > 0.5


def test_a_scan_is_labelled_from_its_score_only_where_the_two_agree(score, page, tmp_path):
    other = tmp_path / "other.krn"
    other.write_text(MINUET.replace("2.B 2.d 2.g", "2.cc 2.ee 2.gg"))
    ink, tally = straighten(255 - page.ink, 10, 0).ink, Counter()
    (labelled,) = label_scan([ink], true_bars(other), load_weights(), tally)
    assert (tally["labelled bars"], tally["bars"]) == (3, 4)
    assert values(labelled.marks, Mark.HEAD, Trait.HEAD_KIND) == {0: 15, 1: 4}


def test_the_kinds_of_work_that_measure_the_detector_are_not_engraved_for_it(tmp_path):
    rows = [
        "J. S. Bach,Invention,a.krn",
        "W. A. Mozart,Sonata K. 280,b.krn",
        "Chopin,Mazurka,c.krn",
        'Grieg,"Fairy Dance op. 12,4",d.krn',
    ]
    (tmp_path / "manifest.csv").write_text("\n".join(["composer,title,path", *rows]))
    for name in "abcd":
        (tmp_path / f"{name}.krn").write_text(MINUET)
    assert training_scores(tmp_path) == [tmp_path / "a.krn"]
