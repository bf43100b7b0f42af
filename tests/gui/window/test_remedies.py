"""Exercises and easier versions, from the window to the store and onto paper."""

import json

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt

from core.model.bar_range import BarRange
from core.model.player import Player
from core.remedies.easier.version import save_version
from core.store.store import Store
from tests.support import CASES, hardbars

Key, Modifier = Qt.Key, Qt.KeyboardModifier


def ease_first_passage(user, path, tempo=1.0):
    easing = user.open(path).window.panels.easing
    user.document.set_tempo(tempo)
    user.press(Key.Key_N)
    user.press(Key.Key_E)
    user.until(lambda: easing.model.proposed and not easing.model.is_busy)
    return easing.model, user.window.panels.tabs.pages["Easier"], user.window.panels.companion


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def test_a_step_opens_its_exercise_under_the_piece_to_be_played(user, polonaise):
    panels = user.open(polonaise).window.panels
    steps, transport = panels.tabs.pages["Advice"].steps, panels.practising.practice.transport
    user.press(Key.Key_N)
    user.until(lambda: steps.buttons)
    user.click(steps.buttons[0])
    exercise = panels.companion.shown
    user.until(lambda: exercise.systems)
    assert transport.heard is exercise
    assert exercise.piece.score.played.finger.any()
    panels.companion.put_away()
    assert transport.heard is user.document


def test_an_easier_phrase_is_kept_undone_and_printed(user, polonaise, tmp_path):
    _, panel, companion = ease_first_passage(user, polonaise)
    bars = user.document.bars_in_focus
    before, after = (
        each.analysis.level_between(*bars) for each in (user.document, companion.shown)
    )
    assert after < before - 0.5
    user.click(panel.keep_all)
    kept = user.document.user_data.record.easier
    assert kept
    user.press(Key.Key_Z, Modifier.ControlModifier)
    assert not user.document.user_data.record.easier
    user.window.panels.marks_actions.redo.trigger()
    assert user.document.link.flush()
    assert Store().load(user.document.piece.key).easier == kept

    for name, options in {
        "both": [],
        "alone": ["--version", "easier"],
        "sheet": ["--practice-sheet"],
    }.items():
        hardbars("export", polonaise, "-o", tmp_path / f"{name}.pdf", "--no-summary", *options)
    assert "An easier version of bar" in text_of(tmp_path / "both.pdf")
    assert "(simplified)" in text_of(tmp_path / "alone.pdf")
    assert "Begin with this easier version" in text_of(tmp_path / "sheet.pdf")


def test_a_note_is_put_back(user, polonaise):
    model, _, companion = ease_first_passage(user, polonaise)
    written_id, address = next(iter(model.easier.version.gone.items()))
    user.document.select_notes(user.document.piece.score.struck_rows(written_id).tolist())
    user.press(Key.Key_B)
    user.until(lambda: not model.is_busy)
    notes = companion.shown.piece.score.played
    assert written_id not in model.easier.version.gone
    assert address.pitch_midi in notes.pitch_midi[notes.bar == address.bar]


def test_an_exported_version_has_none_of_the_originals_marks(user, polonaise):
    model, _, _ = ease_first_passage(user, polonaise)
    user.document.user_data.comment(BarRange(0, 0), "Grandly")
    save_version(model.easier.version, polonaise.with_suffix(".musicxml"))
    assert user.document.link.flush()
    polonaise.unlink()  # so that it could pass for the original, moved and edited
    user.open(polonaise.with_suffix(".musicxml"))
    assert not user.document.user_data.record.annotations


def test_finger_and_simplify_write_pdfs(polonaise, tmp_path):
    hardbars("finger", polonaise, "-o", tmp_path / "some.pdf", "--bars", "1-4")
    hardbars("finger", polonaise, "-o", tmp_path / "all.pdf", "--bars", "1-4", "--all")
    assert len(text_of(tmp_path / "all.pdf")) > len(text_of(tmp_path / "some.pdf")) + 20
    level = json.loads(hardbars("analyze", polonaise, "--json").stdout)["level"]
    hardbars("simplify", polonaise, "--level", f"{level - 1:.1f}", "-o", tmp_path / "easy.pdf")
    assert "simplified" in text_of(tmp_path / "easy.pdf").lower()


@pytest.mark.parametrize("by_key", [False, True])
def test_her_level_sets_the_tempo_of_any_loop_and_the_advices_aim(user, polonaise, by_key):
    panels, document = user.open(polonaise).window.panels, user.document
    document.user_data.set_player(Player(level=4.5))
    document.select(int(document.analysis.bar_levels.argmax()))
    user.until(lambda: "%" in panels.bar_tools.loop.text())
    assert panels.tabs.pages["Advice"].slowing.target.value() == 4.5
    user.press(Key.Key_L) if by_key else panels.bar_tools.loop.trigger()
    assert panels.bar_tools.loop.text() == f"Loop at {document.analysis.tempo:.0%}"
    assert document.analysis.level_between(*document.bars_in_focus) == pytest.approx(4.5, abs=0.1)


def test_a_right_click_selects_its_bar_and_offers_the_remedies(user, polonaise):
    tools = user.open(polonaise).window.panels.bar_tools
    user.view.customContextMenuRequested.emit(user.point_in(4))
    assert user.document.bars_in_focus == (4, 4)
    assert [action.iconText() for action in tools.menu.actions()[:3]] == [
        "Loop",
        "Fingering",
        "Easier",
    ]
    tools.menu.close()


def test_the_heat_can_be_switched_off(user, polonaise):
    bar = user.open(polonaise).document.sheet.passages[0].first
    assert user.tint_of(bar).name() != "#ffffff"
    user.press(Key.Key_H, Modifier.ShiftModifier)
    assert user.tint_of(bar).name() == "#ffffff"


def test_easing_one_bar_of_a_kept_phrase_asks_for_the_whole_phrase(user, polonaise):
    model, panel, companion = ease_first_passage(user, polonaise)
    user.click(panel.keep_all)
    assert not any(row.keep.isVisible() for row in panel.rows)
    bars = max((each.bars for each in model.phrases), key=lambda bars: len(bars.positions))
    companion.put_away()
    user.document.select(bars.first)
    user.press(Key.Key_E)
    panel.again.click()
    user.until(lambda: model.proposed)
    assert bars.first < bars.last == model.proposed[-1].bars.last


def test_another_piece_opens_while_some_bars_are_fingered(user, polonaise):
    user.open(polonaise).press(Key.Key_N)
    user.press(Key.Key_F)
    user.until(lambda: user.document.sheet.fingers)
    user.open(CASES / "edits" / "ode-v1.musicxml").until(lambda: user.document.fingering)
    assert not user.document.sheet.fingers


def test_a_slow_loop_does_not_change_what_is_made_easier(user, polonaise):
    model, _, _ = ease_first_passage(user, polonaise, tempo=0.25)
    written = user.document.as_written.level_between(*user.document.bars_in_focus)
    assert model.result.original_level == pytest.approx(written)
    user.press(Key.Key_E, Modifier.ShiftModifier)
    assert user.document.user_data.record.easier
