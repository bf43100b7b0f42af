"""The window's fixed parts, and the places that its panels fill in later."""

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QWidget

from gui.common.widgets import column
from gui.score.view import Fit, ScoreView
from gui.state.document import Document
from gui.state.opener import Opener
from gui.window import choices
from gui.window.actions import Actions
from gui.window.contents import Contents
from gui.window.reading_pane import ReadingPane
from gui.window.status import Banner, StatusBar
from gui.window.toolbar import Toolbar

_FIRST_SIZE = QSize(1360, 900)
_TIMELINE_HEIGHT = 76


class Frame(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Hardbars")
        self.do = Actions(self)
        choices.offer_themes(self.do.theme)
        self.document = Document(self)
        self.opener = Opener(self.document, self)
        self.view = ScoreView(self.document)
        self.toolbar = Toolbar(self.do, self.document)
        self.banner, self.status = Banner(), StatusBar(self.document, self.opener)
        self.contents = Contents(self.document)
        self.reading_pane = ReadingPane(self.opener.preview)
        self.side, self.timeline_place = QWidget(), QWidget()
        self._arrange()

    def save_layout(self) -> None:
        settings = QSettings()
        settings.setValue("window/geometry", self.saveGeometry())
        settings.setValue("window/split", self._split.saveState())
        settings.setValue("window/fit", self.view.fit.name)
        settings.setValue("window/zoom", self.view.zoom)

    def _arrange(self) -> None:
        music = QWidget()
        self.under_score = column(music, margin=0, spacing=0)
        self.under_score.addWidget(self.contents)
        self.scores = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.scores.addWidget(self.view)
        self.under_score.addWidget(self.scores, 1)
        self.under_score.addWidget(self.timeline_place)
        self.timeline_place.setFixedHeight(_TIMELINE_HEIGHT)
        self.side.setMinimumWidth(320)
        self._split = QSplitter()
        self._split.addWidget(music)
        self._split.addWidget(self.side)
        self._split.setStretchFactor(0, 1)
        self._split.setCollapsible(0, False)
        self._split.setSizes([900, 370])
        self._stack = QStackedWidget()
        self._stack.addWidget(self._split)
        self._stack.addWidget(self.reading_pane)
        centre = QWidget()
        rows = column(centre, margin=0, spacing=0)
        rows.addWidget(self.banner)
        rows.addWidget(self._stack, 1)
        self.setCentralWidget(centre)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.view.setFocus()

    def restore_layout(self) -> None:
        settings = QSettings()
        geometry, split = settings.value("window/geometry"), settings.value("window/split")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize()))
            if self.size() != _FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(split, QByteArray):
            self._split.restoreState(split)
        zoom = settings.value("window/zoom", 1.0, float)
        self.view.zoom = zoom if isinstance(zoom, float) else 1.0
        self.view.set_fit(Fit.__members__.get(str(settings.value("window/fit")), Fit.WIDTH))
