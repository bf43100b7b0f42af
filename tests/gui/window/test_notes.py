"""Choosing notes, and giving them a finger or the other hand."""

import shutil

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt

from core.library.scan import apply_settings, scan
from core.library.snapshot import load_snapshot
from core.model.score import Hand
from core.store.store import Store
from tests.support import CASES, hardbars

Key, Modifier = Qt.Key, Qt.KeyboardModifier


@pytest.fixture
def ode(tmp_path):
    """Bar 1 has C3, E3 and G3 under E4, E4, F4 and G4, which are rows 0 to 6."""
    (tmp_path / "scores").mkdir()
    shutil.copy(CASES / "edits" / "ode-v1.musicxml", path := tmp_path / "scores" / "ode.musicxml")
    return path


def test_notes_are_chosen_by_mouse_and_by_keys_alone(user, ode):
    document = user.open(ode).document
    user.click_note(3)
    user.click_note(5, Modifier.ShiftModifier)
    user.click_note(2, Modifier.ControlModifier)
    assert (sorted(document.selected_notes), document.bars_in_focus) == ([2, 3, 4, 5], (0, 0))
    visited = []
    for key in (Key.Key_Escape, Key.Key_Return, Key.Key_Right, Key.Key_Down, Key.Key_Down):
        user.press(key)
        visited += document.selected_notes
    assert visited == [3, 4, 2, 1]


def test_a_note_given_to_the_other_hand_is_rated_stored_printed_and_undone(user, ode, tmp_path):
    def notes_in_first_bar():
        return user.document.analysis.hand_notes[0].tolist()

    user.open(ode).click_note(2)
    user.press(Key.Key_X)
    user.until(lambda: notes_in_first_bar() == [5, 2])
    assert user.document.link.flush()
    hardbars("export", ode, "-o", tmp_path / "ode.pdf")
    assert "Ringed:" in PdfReader(tmp_path / "ode.pdf").pages[1].extract_text()
    user.press(Key.Key_Z, Modifier.ControlModifier)
    user.until(lambda: notes_in_first_bar() == [4, 3])
    assert user.document.annotations == ()


def test_the_library_follows_her_hands(user, ode, monkeypatch):
    monkeypatch.setattr("core.library.scan.samples", lambda: ())
    user.open(ode).click_note(0)
    user.press(Key.Key_X)
    assert user.document.link.flush()
    Store().add_folder(ode.parent)
    list(scan(Store()))
    list(apply_settings(Store()))
    (entry,) = load_snapshot(Store()).entries
    assert entry.summary.right_span == 16


def fingered_bars(user):
    notes = user.document.analysis.score.played
    return set(notes.bar[np.isin(notes.written_id, list(user.document.sheet.fingers))].tolist())


def test_one_key_fingers_the_selected_bars_or_the_piece(user, ode):
    user.open(ode).document.select(2, 3)
    user.press(Key.Key_F)
    user.until(lambda: 2 in fingered_bars(user))
    assert fingered_bars(user) <= {2, 3}
    user.press(Key.Key_Escape)
    user.press(Key.Key_F)
    sparse = len(user.document.sheet.fingers)
    user.press(Key.Key_F, Modifier.ShiftModifier)
    assert sparse < len(user.document.sheet.fingers) == len(user.document.analysis.score.played)
    user.until(
        lambda: sum(len(box.fingers) for s in user.document.systems for box in s.boxes) > sparse
    )
    user.press(Key.Key_F)
    assert not user.document.sheet.fingers


def test_a_typed_finger_refits_its_neighbours_and_is_kept_and_undone(user, ode, tmp_path):
    def fingers_of_tune():
        return user.document.fingering.finger[tune].tolist()

    user.open(ode).until(lambda: user.document.fingering is not None)
    tune = np.flatnonzero(user.document.analysis.score.played.hand == Hand.RIGHT)[2:6].tolist()
    suggested = fingers_of_tune()
    user.click_note(tune[0])
    user.press(Key.Key_1)
    assert (suggested, fingers_of_tune()) == ([4, 5, 5, 4], [1, 2, 2, 1])  # F G G F
    assert user.document.link.flush()
    hardbars("export", ode, "-o", tmp_path / "ode.pdf", "--no-summary")
    hardbars("export", ode, "-o", tmp_path / "bare.pdf", "--no-summary", "--no-marks")
    ones = [
        PdfReader(tmp_path / n).pages[0].extract_text().count("1") for n in ("ode.pdf", "bare.pdf")
    ]
    assert ones[0] == ones[1] + 1
    user.press(Key.Key_Z, Modifier.ControlModifier)
    assert fingers_of_tune() == suggested
