"""PDFs and pictures, opened as a teacher would. They are made here, by our own export."""

import json
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from pypdf import PdfReader, PdfWriter
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from core.library.scan import scan
from core.library.snapshot import load_snapshot
from core.model.bar_range import BarRange
from core.piece import open_piece
from core.readers.books import piece_path
from core.readers.source import load_source
from core.store.assignments import Assignment, Assignments
from core.store.database import Database
from core.store.pupil_file import adopt_pupil_file, read_pupil_file, write_pupil_file
from core.store.pupils import Pupil, Pupils
from core.store.store import Store
from gui.marks.correction_dialog import CorrectionDialog
from tests.core.store.tunes import comment, placed
from tests.support import CASES, hardbars

Key = Qt.Key


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    path = tmp_path_factory.mktemp("printed") / "ode.pdf"
    (ode,) = (CASES / "edits").glob("ode-v1.*")
    hardbars("export", ode, "-o", path, "--no-summary", "--no-marks", "--my-level", "9", "--grey")
    return path


@pytest.fixture
def pdf(printed, tmp_path):
    """Saved again by another program, so that it no longer passes for ours."""
    (tmp_path / "music").mkdir()
    writer = PdfWriter()
    writer.append(printed)
    writer.write(path := tmp_path / "music" / "ode.pdf")
    return path


def blank(path, pages=1):
    writer = PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(595, 842)
    writer.write(path)
    return path


def twice(pdf):
    writer = PdfWriter()
    for _ in range(2):
        writer.append(pdf, pages=[0])
    writer.write(book := pdf.with_name("book.pdf"))
    return book


def show(user, path):
    user.window.open(path)
    user.until(lambda: user.document.path == path and not user.window.opener.is_engraving)
    user.until(lambda: user.window.panels and user.window.panels.is_ready and user.view.pages.rows)
    return user.document


def pixels(path, page):
    return (
        pypdfium2.PdfDocument(path)[page]
        .render(1, rev_byteorder=True)
        .to_numpy()[..., :3]
        .astype(int)
    )


def test_bars_and_notes_are_clicked_on_the_publishers_page(user, pdf):
    document = show(user, pdf)
    user.click_bar(2)
    assert document.bars_in_focus == (2, 2)
    user.click_note(0)
    assert document.selected_notes == (0,)
    user.press(Key.Key_R)
    reading = user.window.panels.companion.shown
    user.until(lambda: reading.systems)
    assert b"<svg" in reading.systems[0].ink.svg


def test_what_was_read_is_saved_for_a_notation_program(user, pdf, tmp_path, monkeypatch):
    show(user, pdf)
    target = tmp_path / "read.musicxml"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(target), ""))
    user.window.panels.proofreading.save.trigger()
    user.until(lambda: "Saved" in user.window.banner.message.text())
    saved, read = open_piece(load_source(target)).score, user.document.piece.score
    assert saved.notes.pitch_midi.tolist() == read.notes.pitch_midi.tolist()


def test_a_correction_changes_the_notes_and_leaves_the_marks_in_place(user, pdf):
    document = show(user, pdf)
    document.user_data.comment(BarRange(3, 3), "Lightly")
    before = document.piece.score.played
    dialog = CorrectionDialog(None, document.piece, 0)
    dialog.clefs[1].choose("treble")
    user.window.panels.proofreading.apply(dialog, 0)
    user.until(lambda: document.piece.source.corrections)
    after = document.piece.score.played
    assert after.pitch_midi[after.bar == 0].min() > before.pitch_midi[before.bar == 0].min() + 6
    assert document.link.flush()
    record = Store().load(document.piece.key)
    assert [mark.bars for mark in record.marks] == [(3, 3)]
    assert record.corrections == document.piece.source.corrections
    user.press(Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    user.until(lambda: not document.piece.source.corrections)


def test_pages_without_music_open_and_take_a_comment(user, tmp_path):
    document = show(user, path := blank(tmp_path / "sketch.pdf", pages=2))
    assert user.window.panels.piece.headline.text() == "No level"
    user.click_bar(1)
    document.user_data.comment(document.bars_in_focus, "Ask for a better copy")
    for tab in ("Advice", "Charts", "Marks"):
        user.window.panels.tabs.bring_up(tab).grab()
    for key in (Key.Key_N, Key.Key_F, Key.Key_E, Key.Key_Return):
        user.press(key)
    user.qtbot.wait(300)
    assert document.link.flush()
    assert [mark.bars for mark in Store().load(document.piece.key).marks] == [(1, 1)]
    (store := Store()).add_folder(tmp_path)
    list(scan(store))
    assert str(path) in load_snapshot(store).rows
    result = hardbars("analyze", path)
    assert result.stderr.strip() == "Cannot read sketch.pdf: no music could be read in it."


@pytest.mark.parametrize("turn", [0, 90])
def test_the_annotated_pdf_is_the_original_with_a_layer_that_hides_no_ink(pdf, tmp_path, turn):
    writer = PdfWriter(clone_from=pdf)
    for page in writer.pages:
        page.rotate(-turn).transfer_rotation_to_content()
        page.rotate(turn)
    writer.write(pdf)
    hardbars("export", pdf, "-o", out := tmp_path / "out.pdf", "--no-summary")
    before, after = pixels(pdf, 0), pixels(out, 0)
    assert (after <= before + 8).mean() > 0.9999
    tinted = np.argwhere(after[..., 0] - after[..., 2] > 20)
    scale = before.shape[0] / pypdfium2.PdfDocument(pdf)[0].get_height()
    systems = [each for each in load_source(pdf).transcription.systems if each.page == 0]
    assert len(tinted) > 1000
    assert tinted[:, 0].min() / scale > systems[0].staves[0].top - 40
    assert tinted[:, 0].max() / scale < systems[-1].staves[-1].bottom + 40


def test_an_export_never_takes_the_place_of_its_source(pdf):
    data = pdf.read_bytes()
    assert hardbars("export", pdf, "-o", pdf, "--force").returncode
    hardbars("export", pdf, "-o", f"{pdf.parent}/", "--practice-sheet")
    assert pdf.read_bytes() == data
    assert PdfReader(pdf.with_name("ode - practice sheet.pdf")).pages[0].images


def test_a_folder_gives_only_the_pdfs_that_hold_music(pdf):
    blank(pdf.with_name("invoice.pdf"))
    pdf.with_name("broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    hardbars("export", pdf, "-o", f"{pdf.parent}/")
    (line,) = hardbars("analyze", pdf.parent, "--json").stdout.splitlines()
    assert json.loads(line)["level"]
    assert not all(bar["doubtful"] for bar in json.loads(line)["bars"])

    (store := Store()).add_folder(pdf.parent)
    steps = scan(store)
    next(steps)
    assert load_snapshot(store).entries[load_snapshot(store).rows[str(pdf)]].summary.level == 0
    list(steps)
    snapshot = load_snapshot(store)
    assert [(e.path, e.summary.level > 0) for e in snapshot.entries if e.path.endswith(".pdf")] == [
        (str(pdf), True)
    ]
    assert [Path(file.path).name for file in snapshot.failures] == ["broken.pdf"]


def test_pages_picked_from_a_book_stand_in_the_library(user, pdf):
    whole = len(show(user, book := twice(pdf)).piece.score.bars)
    assert 2 * len(show(user, part := book.with_stem("book#2-2")).piece.score.bars) == whole
    assert user.document.link.flush()
    (store := Store()).add_folder(pdf.parent)
    list(scan(store))
    assert str(part) in load_snapshot(store).rows
    assert "its pages run from 1 to 2" in hardbars("analyze", book.with_stem("book#3")).stderr


def test_pages_of_a_listed_book_are_listed_and_sent_with_her_marks(pdf, tmp_path):
    Pupils(Database()).save(pupil := Pupil("Anna"))
    anna, home = Store(owner=pupil.id), Store(Database(tmp_path / "home.sqlite"))
    paths = [book := twice(pdf), piece_path(book, "2-2")]
    for path in paths:
        Assignments(anna).add(key := open_piece(load_source(path)).key, Assignment(path, path.stem))
    comment(anna, key, 1, text="Hers")
    comment(Store(), key, 2, text="Mine")
    assert [each.path for each in Assignments(anna).all()] == paths
    sent = tmp_path / "Anna.hardbars"
    assert write_pupil_file(sent, "Anna", anna, Assignments(anna).all()) == []
    adopt_pupil_file(read_pupil_file(sent, tmp_path / "received"), home)
    listed = [each.path for each in Assignments(home).all()]
    assert [path.name for path in listed] == [path.name for path in paths]
    assert placed(home, open_piece(load_source(listed[1])).key) == {"Hers": (1, 1)}
