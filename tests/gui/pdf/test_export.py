import json
import shutil

import pytest
from pypdf import PdfReader

from core.library.samples import samples
from core.model.annotation import AnnotationKind, Details
from core.readers.read import read_score
from core.readers.source import load_source
from core.store.records import Anchor, Mark, PieceKey
from core.store.store import Store
from tests.gui.pdf.pdfs import export, pixels_of, text_of
from tests.support import CASES, hardbars

RAG, EXAMPLE = samples()[0].path, CASES / "worked-example.musicxml"


def mark(path, *marks):
    piece = PieceKey.of(load_source(path), read_score(path))
    made = [
        Mark(kind, Anchor(piece.fingerprint, *bars), bars, "", text) for kind, bars, text in marks
    ]
    Store().change_marks(piece, [], made)
    return piece


def test_the_annotated_score_has_real_text_links_bookmarks_and_metadata(tmp_path):
    analysis = json.loads(hardbars("analyze", RAG, "--json").stdout)
    pdf = export(RAG, tmp_path / "rag.pdf")
    summary = pdf.pages[0]
    assert (round(summary.mediabox.width), round(summary.mediabox.height)) == (595, 842)
    printed_on = [text_of(page) for page in pdf.pages]
    assert f"Level {analysis['level']:.1f}" in printed_on[0]
    printed = " ".join(printed_on[1:])
    assert all(f"{bar['level']:.1f}" in printed for bar in analysis["bars"])
    assert "Tempo Di Marcia" in printed_on[1]
    assert not any(page.images for page in pdf.pages)
    assert (pdf.metadata.title, pdf.metadata.author) == ("Maple Leaf Rag", "Scott Joplin")
    band = 1 + (int(round(analysis["level"], 1) + 0.5) - 1) // 3
    assert pdf.metadata.keywords == f"difficulty:{band}, keysf:-4, keymi:0"
    passages, links = pdf.outline[2:], summary.annotations
    assert len(passages) == len(links) == len(analysis["passages"]) > 0
    for rank, (bookmark, link) in enumerate(zip(passages, links, strict=True), start=1):
        page = pdf.pages[pdf.get_destination_page_number(bookmark)]
        assert link.get_object()["/Dest"][0] == page.indirect_reference
        assert f"{rank}. " in printed_on[page.page_number]


def test_her_words_stay_text_and_a_long_comment_is_whole(tmp_path):
    words = [f"word{n}" for n in range(1500)]
    piece = mark(EXAMPLE, (AnnotationKind.COMMENT, (1, 2), "<b>Легко</b> & " + " ".join(words)))
    Store().change_details(piece, Details(), Details(title="<i>Étude</i> (1)\\", level=8))
    pdf = export(EXAMPLE, tmp_path / "out.pdf", "--paper", "letter", "--pupil", "Zoë")
    text = text_of(*pdf.pages)
    assert (pdf.pages[0].mediabox.width, pdf.pages[0].mediabox.height) == (612, 792)
    assert all(each in text for each in ("<b>Легко</b> &", "<i>Étude</i> (1)\\", "For Zoë"))
    assert set(words) <= set(text.split())
    assert pdf.metadata.title == "<i>Étude</i> (1)\\"
    assert pdf.metadata.keywords.startswith("difficulty:3")
    assert "word1" not in text_of(*export(EXAMPLE, tmp_path / "out.pdf", "--no-marks").pages)


def test_the_practice_sheet_follows_her_marks(tmp_path):
    first, *_ = export(RAG, tmp_path / "out.pdf", "--practice-sheet").outline
    hardest = json.loads(hardbars("analyze", RAG, "--json").stdout)["passages"]
    overruled = [(AnnotationKind.NOT_HARD, (each["first"], each["last"]), "") for each in hardest]
    mark(
        RAG,
        *overruled,
        (AnnotationKind.HARD, (7, 8), ""),
        (AnnotationKind.COMMENT, (6, 7), "Cross over"),
    )
    pdf = export(RAG, tmp_path / "out.pdf", "--practice-sheet")
    assert [bookmark.title[:11] for bookmark in pdf.outline] == ["1. Bars 7–8", "2. Bars 6–7"]
    assert first.title[:11] != "1. Bars 7–8"
    assert all(each in text_of(*pdf.pages) for each in ("Cross over", "quarter = 50", "100%"))


def test_the_ladder_counts_in_the_metres_beat(tmp_path):
    pdf = export(CASES / "compound-time.krn", tmp_path / "o.pdf", "--practice-sheet", "--bars", "1")
    assert "dotted quarter = 60" in text_of(*pdf.pages)


def test_chords_beyond_reach_are_marked(tmp_path):
    assert "octave" in text_of(
        export(RAG, tmp_path / "o.pdf", "--reach", "7", "--bars", "1").pages[1]
    )


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler to draw the PDF")
@pytest.mark.parametrize("grey", [False, True])
def test_the_music_is_inked_and_only_greyscale_has_no_colour(tmp_path, grey):
    export(RAG, tmp_path / "o.pdf", "--no-summary", "--bars", "1-20", *["--grey"] * grey)
    pixels = pixels_of(tmp_path / "o.pdf")
    assert (pixels[0::3] == pixels[2::3]) == grey
    assert sum(red < 80 for red in pixels[0::3]) > len(pixels) / 3 / 50


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler to draw the PDF")
def test_a_piano_roll_in_greyscale_has_no_colour(tmp_path):
    export(EXAMPLE, tmp_path / "o.pdf", "--no-summary", "--notation", "roll", "--grey")
    pixels = pixels_of(tmp_path / "o.pdf")
    assert pixels[0::3] == pixels[2::3]


def test_a_title_in_any_script_prints_without_complaint(tmp_path):
    Store().change_details(mark(EXAMPLE), Details(), Details(title="संगीत مقدمة 練習曲"))
    assert export(EXAMPLE, tmp_path / "o.pdf").metadata.title == "संगीत مقدمة 練習曲"


def test_a_failed_export_leaves_the_earlier_pdf(tmp_path):
    (target := tmp_path / "out.pdf").write_bytes(b"earlier")
    (bad := tmp_path / "cut.mxl").write_bytes(RAG.read_bytes()[:5000])
    result = hardbars("export", bad, "-o", target, "--force")
    assert result.returncode == 1
    assert result.stderr.startswith("Cannot read cut.mxl")
    assert target.read_bytes() == b"earlier"


def test_a_score_is_never_overwritten(tmp_path):
    copy = shutil.copy(EXAMPLE, tmp_path)
    assert hardbars("export", copy, "-o", copy).returncode == 1
    assert (tmp_path / EXAMPLE.name).read_bytes() == EXAMPLE.read_bytes()


def test_a_folder_gives_a_pdf_a_score_even_where_names_clash(tmp_path):
    for folder in ("a", "b"):
        (tmp_path / "in" / folder).mkdir(parents=True)
        shutil.copy(EXAMPLE, tmp_path / "in" / folder / "minuet.musicxml")
    assert hardbars("export", tmp_path / "in", "-o", tmp_path / "out").returncode == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"minuet.pdf", "minuet (2).pdf"}


def test_a_fingered_pdf_agrees_with_the_fingered_musicxml(tmp_path):
    options = ("--bars", "17-20", "--reach", "7", "--tempo", "0.5")
    pdf, musicxml = (
        hardbars("finger", RAG, "-o", tmp_path / name, *options).stdout.splitlines()
        for name in ("a.pdf", "a.musicxml")
    )
    assert pdf[0].split()[:2] == musicxml[0].split()[:2]
    assert "nothing fits" in pdf[1]
    assert pdf[1:] == musicxml[1:]
    assert len(PdfReader(tmp_path / "a.pdf").pages) > 2  # the whole piece
