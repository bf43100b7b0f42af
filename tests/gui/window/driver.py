"""Uses the real window as a person would."""

from PySide6.QtCore import Qt

from gui.window.main import MainWindow

PATIENCE = 60_000


class Driver:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = MainWindow()
        self.document, self.view = self.window.document, self.window.view
        self.window.showNormal()
        self.window.resize(1280, 720)
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def open(self, path):
        self.window.open(path)
        self.settle(path)
        return self

    def settle(self, path):
        window = self.window
        self.until(lambda: self.document.path == path and not window.opener.is_engraving)
        self.until(lambda: window.panels and window.panels.is_ready)
        self.until(lambda: len(self.view.pages.rows) == len(self.document.systems))

    def point_in(self, bar, down=0.5):
        self.view.show_bar(bar)
        area = self.view.to_screen().mapRect(self.view.pages.bar_area(bar))
        area.translate(0, area.height() * (down - 0.5))
        return area.center().toPoint()

    def click_bar(self, bar, modifier=Qt.KeyboardModifier.NoModifier):
        point = self.point_in(bar)
        self.qtbot.mouseClick(self.view.viewport(), Qt.MouseButton.LeftButton, modifier, point)

    def click_note(self, row, modifier=Qt.KeyboardModifier.NoModifier):
        """`row` is of the played notes."""
        notes = self.document.analysis.score.played
        self.view.show_bar(bar := int(notes.bar[row]))
        block, corner = self.view.pages.rows[self.view.pages.row_of(bar)]
        (head,) = block.heads({notes.written_id[row]})
        point = self.view.to_screen().map(head + corner).toPoint()
        self.qtbot.mouseClick(self.view.viewport(), Qt.MouseButton.LeftButton, modifier, point)

    def click(self, widget, **where):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, **where)

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(self.view, key, modifier)

    def tint_of(self, bar, down=0.02):
        """The colour on screen, near the top of the bar unless told otherwise."""
        point = self.point_in(bar, down)
        return self.view.viewport().grab().toImage().pixelColor(point)
