"""The library's actions, declared in one place, and when each applies."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from core.model.words import plural

MOST_COMPARED = 3


class Commands:
    def __init__(self, panel: QWidget) -> None:
        self._panel = panel
        make = self._action
        self.open = make("Open", "Show the score (Enter)")
        self.compare = make("Compare", "See two or three pieces side by side: Ctrl-click to select")
        self.next = make("Next piece", "Find a piece a little harder than this one, in one skill")
        self.similar = make("Similar pieces", "Find the pieces that lie most like this one")
        self.tags = make("Tags…", "Tag the selected pieces, with a pupil's name for example")
        self.details = make("Details…", "Give your own title, composer, level or tempo", "F2")
        self.pdfs = make("Export PDFs…", "Write a PDF of each selected piece")
        self.add_folder = make("Add folder…", "Add a folder of scores, with the folders in it")
        self.rescan = make("Look for changes now", "", "F5")
        self.table, self.features = make("", ""), make("", "")
        self.search = make("Search", "", "Ctrl+F")
        self.back = make("Back", "", "Esc")
        self.on_selection = (
            *(self.open, self.compare, self.next, self.similar),
            *(self.tags, self.details, self.pdfs),
        )
        self.removable = QMenu("Remove a folder", panel)
        self.more = QMenu(panel)
        self.more.addActions([self.table, self.features])
        self.more.addSeparator()
        self.more.addActions([self.rescan, self.removable.menuAction()])

    def enable(self, shown: int, selected: int) -> None:
        for action in (self.open, self.next, self.similar, self.details):
            action.setEnabled(selected == 1)
        for action in (self.tags, self.pdfs):
            action.setEnabled(selected > 0)
        self.compare.setEnabled(2 <= selected <= MOST_COMPARED)
        for action, what in ((self.table, "table"), (self.features, "features")):
            action.setText(f"Export {what} of the {plural(shown, 'piece')} shown…")
            action.setEnabled(shown > 0)

    def _action(self, text: str, tip: str, key: str = "") -> QAction:
        action = QAction(text, self._panel, toolTip=f"{tip} ({key})" if key else tip)
        action.setShortcut(key)
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self._panel.addAction(action)
        return action


def button_for(action: QAction) -> QPushButton:
    button = QPushButton(action.text())
    button.setToolTip(action.toolTip())
    button.setEnabled(action.isEnabled())
    button.clicked.connect(action.trigger)
    action.enabledChanged.connect(button.setEnabled)
    return button
