"""Opens the dialogs that print, with what the window has on show."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.remedies.verdict import find_verdict
from core.store.assignments import Assignment
from core.store.store import Store
from gui.common.heat import HeatView
from gui.pdf.booklet import BookletEntry
from gui.pdf.booklet_dialog import BookletDialog
from gui.pdf.dialog import ExportDialog
from gui.pdf.options import Fingers
from gui.pdf.sheets import sheet_for
from gui.pupils.reviews import open_assignment
from gui.state.sheet import Sheet
from gui.window.frame import Frame

if TYPE_CHECKING:
    from gui.window.panels import Panels


def export_dialog(window: Frame, panels: Panels | None, paths: list[Path]) -> ExportDialog:
    """For the open piece, if no paths are given."""
    model, document = panels and panels.note_actions.fingers, window.document
    fingers = Fingers.of(model.is_on, model.every_note) if model else Fingers.NONE
    easier = panels.easing.model.phrases if panels and panels.easing else None
    style, pupil = window.opener.style, document.players.name
    return ExportDialog(window, document, paths, style, fingers, easier, pupil)


def booklet_dialog(window: Frame) -> BookletDialog:
    document, players = window.document, window.document.players
    load = partial(_sheet, store=document.link.store, heat=document.heat)
    verdict = partial(_verdict_line, name=players.name)
    entries = [
        BookletEntry(each.title, partial(load, each), each.status, each.note, verdict)
        for each in players.assignments
    ]
    return BookletDialog(window, players.name, entries, heat=not document.heat.is_off)


def _sheet(assignment: Assignment, store: Store, heat: HeatView) -> Sheet:
    return sheet_for(open_assignment(assignment, store), heat, store.player())


def _verdict_line(sheet: Sheet, name: str) -> str:
    verdict = find_verdict(sheet.analysis, sheet.player, sheet.own_level, name)
    return f"{verdict.headline}. {verdict.advice}" if verdict.is_known else ""
