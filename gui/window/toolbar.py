"""The toolbar, with the tempo slider and the choice of heat."""

from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QSizePolicy,
    QSlider,
    QToolBar,
    QToolButton,
    QWidget,
)

from gui.common.widgets import flat_button, named
from gui.state.document import Document
from gui.state.shown_score import FASTEST_PERCENT, SLOWEST_PERCENT
from gui.window.actions import Actions


class Toolbar(QToolBar):
    def __init__(self, actions: Actions, document: Document) -> None:
        super().__init__("Toolbar", movable=False, iconSize=QSize(20, 20))
        self._actions, self._document = actions, document
        self.toggleViewAction().setVisible(False)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.tempo = QSlider(Qt.Orientation.Horizontal)
        self.tempo.setRange(SLOWEST_PERCENT, FASTEST_PERCENT)
        self.tempo.setValue(100)
        self.tempo.setAccessibleName("Tempo, in per cent")
        self.tempo.setFixedWidth(130)
        self.percent = flat_button("100%", "Back to the piece's own tempo")
        self.percent.setMinimumWidth(self.fontMetrics().horizontalAdvance("100%") + 18)
        self.heat = named(QComboBox(maxVisibleItems=24), "What the heat shows")
        self.heat.setMinimumContentsLength(11)
        self.heat.addItem("Level", "level")
        spring = QWidget()
        spring.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

        self.addActions([actions.library, actions.open, actions.export, actions.practise])
        self.after_tools = self.addSeparator()
        for widget in (QLabel(" Tempo  "), self.tempo, self.percent):
            self.addWidget(widget)
        self.addSeparator()
        self.addWidget(QLabel(" Heat  "))
        self.addWidget(self.heat)
        self.addActions([actions.by_hand, actions.absolute])
        self.addWidget(spring)
        for action in (actions.zoom_out, actions.zoom_in, actions.fit_width, actions.fit_page):
            button = named(QToolButton(), action.iconText())
            button.setDefaultAction(action)
            self.addWidget(button)

        # A drag sends moves faster than pages repaint; only the latest matters.
        self._dragged = QTimer(self, singleShot=True, interval=0)
        self._dragged.timeout.connect(lambda: document.set_tempo(self.tempo.value() / 100))
        self.tempo.valueChanged.connect(lambda: self._dragged.start())
        self.percent.clicked.connect(lambda: document.set_tempo(1.0))
        self.heat.currentIndexChanged.connect(self._choose_heat)
        actions.show_heat.toggled.connect(self._choose_heat)
        actions.by_hand.toggled.connect(self._choose_heat)
        actions.absolute.toggled.connect(self._choose_heat)
        document.analysed.connect(self._show_tempo)
        document.opened.connect(self._list_metrics, Qt.ConnectionType.SingleShotConnection)

    def enable_score_controls(self, enabled: bool) -> None:
        for control in (self.tempo, self.percent, self.heat):
            control.setEnabled(enabled)
        for action in self._actions.need_a_score:
            action.setEnabled(enabled)

    def _show_tempo(self) -> None:
        percent = round(self._document.sheet.analysis.tempo * 100)
        with QSignalBlocker(self.tempo):
            self.tempo.setValue(percent)
        self.percent.setText(f"{percent}%")

    def _list_metrics(self) -> None:
        from core.difficulty.metrics import METRICS

        for before, metric in pairwise(METRICS.values()):
            if metric.group is not before.group:
                self.heat.insertSeparator(self.heat.count())
            self.heat.addItem(metric.name, metric.key)
            self.heat.setItemData(self.heat.count() - 1, metric.group, Qt.ItemDataRole.ToolTipRole)

    def _choose_heat(self) -> None:
        by_hand, absolute = self._actions.by_hand.isChecked(), self._actions.absolute.isChecked()
        metric = self.heat.currentData()
        heat = replace(self._document.heat, metric=metric, by_hand=by_hand, absolute=absolute)
        self._document.set_heat(replace(heat, is_off=not self._actions.show_heat.isChecked()))
