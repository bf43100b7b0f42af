"""The inspector's tabs. Each is built when it is first shown."""

from collections.abc import Callable

from PySide6.QtWidgets import QScrollArea, QTabWidget, QWidget

from gui.common.widgets import column, scrolling


class Tabs(QTabWidget):
    def __init__(self) -> None:
        super().__init__(documentMode=True)
        self.setAccessibleName("Inspector")
        self.pages: dict[str, QWidget] = {}
        self._makers: dict[str, Callable[[], QWidget]] = {}

    def offer(self, name: str, make: Callable[[], QWidget]) -> None:
        self._makers[name] = make
        self.addTab(QWidget(), name)

    def start_building(self) -> None:
        self.currentChanged.connect(self._build)
        self._build(self.currentIndex())

    def bring_up(self, name: str) -> QWidget:
        index = list(self._makers).index(name)
        self.setTabVisible(index, True)
        self.setCurrentIndex(index)
        self._build(index)
        return self.pages[name]

    def scroll_to_top(self, name: str) -> None:
        place = self.widget(list(self._makers).index(name))
        if place and (area := place.findChild(QScrollArea)):
            area.verticalScrollBar().setValue(0)

    def put_away(self, name: str) -> None:
        index = list(self._makers).index(name)
        if self.currentIndex() == index:
            self.setCurrentIndex(0)
        self.setTabVisible(index, False)

    def _build(self, index: int) -> None:
        name, place = list(self._makers)[index], self.widget(index)
        if place and name not in self.pages:
            self.pages[name] = self._makers[name]()
            area = scrolling(self.pages[name])
            column(place, margin=0).addWidget(area)
            area.show()  # now, and not a turn later, so that it can take the focus
