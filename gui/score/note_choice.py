"""What clicks and keys do to the selected notes."""

from PySide6.QtCore import Qt

from core.technique import note_steps
from gui.state.shown_score import ShownScore

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier


def click_note(shown: ShownScore, written_id: int, modifiers: Qt.KeyboardModifier) -> bool:
    """Ctrl adds or removes the note, and Shift reaches to it. False if it is not the pianist's."""
    score, before = shown.sheet.analysis.score, shown.selected_notes
    rows: list[int] = score.struck_rows(written_id).tolist()
    if not rows or (modifiers & _Modifier.ShiftModifier and not before):
        return False
    if modifiers & _Modifier.ShiftModifier:
        rows = note_steps.between(score.played, before[-1], rows[-1])
    elif modifiers & _Modifier.ControlModifier:
        others = [row for row in before if row not in rows]
        rows = others if rows[0] in before else rows + others
    shown.select_notes(rows)
    return True


def press_key(shown: ShownScore, key: int, extend: bool) -> bool:
    """Whether the key was one that chooses notes."""
    notes, selected = shown.sheet.analysis.score.played, shown.selected_notes
    if not selected:
        is_entering = key in (_Key.Key_Return, _Key.Key_Enter)
        row = note_steps.first_in_bar(notes, shown.bars_in_focus.first) if is_entering else None
    elif key in (_Key.Key_Left, _Key.Key_Right):
        row = note_steps.along(notes, selected[0], 1 if key == _Key.Key_Right else -1)
    elif key in (_Key.Key_Up, _Key.Key_Down):
        row = note_steps.across(notes, selected[0], upward=key == _Key.Key_Up)
    elif key == _Key.Key_Escape:
        shown.select_notes(())
        return True
    else:
        return False
    if row is not None:
        shown.select_notes(list(dict.fromkeys([row, *selected])) if extend else [row])
    return row is not None
