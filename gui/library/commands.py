"""The library's actions, declared in one place, and when each applies."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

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
        self.tags = make("Tags…", "Tag the selected pieces, such as “Christmas” or “duet”")
        self.details = make("Details…", "Give your own title, composer, level or tempo", "F2")
        self.pdfs = make("Export PDFs…", "Write a PDF of each selected piece")
        self.add_folder = make("Add folder…", "Add a folder of scores, with the folders in it")
        self.rescan = make("Look for changes now", "", "F5")
        self.table, self.features = make("", ""), make("", "")
        self.search = make("Search", "", "Ctrl+F")
        self.back = make("Back", "", "Esc")
        self.all_columns = make("Show more columns", "")
        self.all_columns.setCheckable(True)
        self.as_buttons = (self.open, self.compare, self.next, self.similar)
        self.in_menu = (self.tags, self.details, self.pdfs)
        self.for_any_selection = [self.tags, self.pdfs]
        self.removable = QMenu("Remove a folder", panel)
        self.sorting = QMenu("Sort by", panel)
        self.more = QMenu(panel)
        for group in (
            self.in_menu,
            (self.sorting.menuAction(), self.all_columns),
            (self.table, self.features),
            (self.rescan, self.removable.menuAction()),
        ):
            self.more.addSeparator()
            self.more.addActions(group)

    def enable(self, shown: int, selected: int) -> None:
        for action in (self.open, self.next, self.similar, self.details):
            action.setEnabled(selected == 1)
        for action in self.for_any_selection:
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
