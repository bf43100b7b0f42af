"""The window's actions and menus, declared in one place."""

import sys

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from core.difficulty.henle import EASIEST, HARDEST
from gui.common.icons import icon


class Actions:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        make = self._action
        self.open = make("&Open…", "Ctrl+O", "open")
        self.library = make("&Library", "Ctrl+L", "library", checkable=True)
        self.pieces = make("List of &pieces", "Ctrl+Shift+L", "pieces", checkable=True)
        self.pieces.setVisible(False)  # until there is a pupil, or a list
        self.export = make("&Export PDF or print…", "Ctrl+E; Ctrl+P", "export")
        self.quit = make("&Quit", "Ctrl+Q")
        self.comment = make("&Comment on these bars", "C")
        self.set_tempo = make("Set the piece's &tempo…", "Ctrl+T")
        self.zoom_in = make("Zoom &in", "Ctrl++; Ctrl+=", "zoom-in")
        self.zoom_out = make("Zoom &out", "Ctrl+-", "zoom-out")
        self.fit_width = make("Fit &width", "Ctrl+1", checkable=True)
        self.fit_page = make("Fit &page", "Ctrl+2", checkable=True)
        self.show_heat = make("Show the hea&t", "Shift+H", checkable=True)
        self.show_heat.setChecked(True)
        self.by_hand = make("A tint for each &hand", "H", checkable=True)
        self.absolute = make(
            f"S&ame tints in every piece, from {EASIEST} to {HARDEST}", "A", checkable=True
        )
        self.go_to_bar = make("To &bar…", "Ctrl+G")
        self.next_passage = make("&Next hard passage", "N")
        self.previous_passage = make("&Previous hard passage", "P")
        self.go_to_advice = make("To the &advice", "Ctrl+J")
        self.practise = make("P&ractise", "Ctrl+R", "practise", checkable=True)
        self.play = make("&Play or stop", "Space")
        self.slower, self.faster = make("Slo&wer", "-"), make("F&aster", "+; =")
        self.full_speed = make("Full spee&d", "T")
        self.manual, self.keys = make("&Manual", "F1"), make("&Keys", "?")
        self.about = make("&About Hardbars")
        self.register = make("Add Hardbars to the applications &menu")
        self.register.setVisible(getattr(sys, "frozen", False) and sys.platform != "darwin")
        self.show_folder = make("Show my &data and the error log")

        self.export.setIconText("PDF")
        self.samples, self.recent = QMenu("Open &sample", window), QMenu("Open &recent", window)
        self.parts, self.notation = QMenu("Pa&rts to rate", window), QMenu("&Notation", window)
        self.theme, self.note_names = QMenu("&Theme", window), QMenu("Note &values", window)
        self.heat_menu, self.metrics = QMenu("&Heat", window), QMenu("What it &shows", window)
        heat = [self.show_heat, self.metrics.menuAction(), self.by_hand, self.absolute]
        self.heat_menu.addActions(heat)
        opening = (self.open, self.recent, self.samples, self.library, self.pieces)
        self.file_menu = self._menu("&File", opening, (self.export,), (self.quit,))
        self.edit_menu = self._menu("&Edit", (self.comment, self.set_tempo, self.parts))
        zooming = (self.zoom_in, self.zoom_out, self.fit_width, self.fit_page)
        looks = (self.notation, self.note_names, self.theme)
        self.view_menu = self._menu("&View", zooming, (self.heat_menu,), looks)
        going = (self.go_to_bar, self.next_passage, self.previous_passage, self.go_to_advice)
        self._menu("&Go", going)
        tempo = (self.slower, self.faster, self.full_speed)
        self.practice_menu = self._menu("&Practice", (self.practise, self.play), tempo)
        self.pupils_menu = self._menu("P&upils")
        self.pupils_menu.menuAction().setVisible(False)  # until there is one
        reading = (self.manual, self.keys)
        self._menu("&Help", reading, (self.register, self.show_folder, self.about))
        self.need_a_score: tuple[QAction, ...] = (
            *(self.export, self.comment, self.set_tempo, *heat),
            *(*zooming, *going, self.practise, self.play),
        )

    def _action(
        self, text: str, keys: str = "", picture: str = "", checkable: bool = False
    ) -> QAction:
        action = QAction(text, self._window, checkable=checkable)
        if keys:
            action.setShortcuts([QKeySequence(key) for key in keys.split("; ")])
            native = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{action.iconText()} ({native})")
        if picture:
            action.setIcon(icon(picture))
            action.setIconVisibleInMenu(False)
        return action

    def _menu(self, title: str, *groups: tuple[QAction | QMenu, ...]) -> QMenu:
        menu = self._window.menuBar().addMenu(title)
        for group in groups:
            menu.addSeparator()
            menu.addActions([i.menuAction() if isinstance(i, QMenu) else i for i in group])
        return menu


def fill_choices(menu: QMenu, names: list[str], chosen: int) -> QActionGroup:
    """Make a menu one choice among names. Each action's data is its place."""
    menu.clear()
    for old in menu.findChildren(QActionGroup):
        old.deleteLater()
    group = QActionGroup(menu)
    for place, name in enumerate(names):
        action = group.addAction(menu.addAction(name))
        action.setCheckable(True)
        action.setChecked(place == chosen)
        action.setData(place)
    return group
