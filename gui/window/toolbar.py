"""The toolbar, with the tempo slider and the choice of heat."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QLabel, QSizePolicy, QSlider, QToolBar, QToolButton, QWidget

from gui.common.widgets import flat_button, named
from gui.state.document import Document
from gui.state.shown_score import FASTEST_PERCENT, SLOWEST_PERCENT
from gui.window.actions import Actions

_STEP_PERCENT = 5


class Toolbar(QToolBar):
    def __init__(self, actions: Actions, document: Document) -> None:
        super().__init__("Toolbar", movable=False, iconSize=QSize(20, 20))
        self._actions, self._document = actions, document
        self.toggleViewAction().setVisible(False)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.tempo = named(QSlider(Qt.Orientation.Horizontal), "Tempo, in per cent")
        self.tempo.setRange(SLOWEST_PERCENT, FASTEST_PERCENT)
        self.tempo.setValue(100)
        self.tempo.setFixedWidth(130)
        self.tempo.setToolTip("Slower and faster (- and +)")
        self.percent = flat_button("100%", "Back to the piece's own tempo (T)")
        self.percent.setMinimumWidth(self.fontMetrics().horizontalAdvance("100%") + 18)
        self.heat, self.metrics = flat_button("Heat", "What the tints show"), QActionGroup(self)
        self.heat.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.heat.setMenu(actions.heat_menu)
        spring = QWidget()
        spring.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

        self.addActions([actions.library, actions.open, actions.export, actions.practise])
        self.addSeparator()
        for widget in (QLabel(" Tempo  "), self.tempo, self.percent):
            self.addWidget(widget)
        self.addSeparator()
        self.addWidget(self.heat)
        for action in (actions.zoom_out, actions.zoom_in):
            button = named(QToolButton(autoRaise=True), action.iconText())
            button.setDefaultAction(action)
            self.addWidget(button)
        self.addWidget(spring)

        # A drag sends moves faster than pages repaint; only the latest matters.
        self._dragged = QTimer(self, singleShot=True, interval=0)
        self._dragged.timeout.connect(lambda: document.set_tempo(self.tempo.value() / 100))
        self.tempo.valueChanged.connect(lambda: self._dragged.start())
        self.percent.clicked.connect(actions.full_speed.trigger)
        actions.full_speed.triggered.connect(lambda: document.set_tempo(1.0))
        actions.slower.triggered.connect(lambda: self._step(-1))
        actions.faster.triggered.connect(lambda: self._step(1))
        self.metrics.triggered.connect(lambda: actions.show_heat.setChecked(True))
        self.metrics.triggered.connect(self._choose_heat)
        for action in (actions.show_heat, actions.by_hand, actions.absolute):
            action.toggled.connect(self._choose_heat)
        document.analysed.connect(self._show_tempo)
        document.opened.connect(self._list_metrics, Qt.ConnectionType.SingleShotConnection)

    def enable_score_controls(self, enabled: bool) -> None:
        for control in (self.tempo, self.percent, self.heat):
            control.setEnabled(enabled)
        for action in self._actions.need_a_score:
            action.setEnabled(enabled)

    def _step(self, direction: int) -> None:
        """To the next round figure, so that steps up from 32% arrive at 100%."""
        percent = self.tempo.value()
        self.tempo.setValue(
            percent + direction * (_STEP_PERCENT - direction * percent % _STEP_PERCENT)
        )

    def _show_tempo(self) -> None:
        percent = round(self._document.sheet.analysis.tempo * 100)
        with QSignalBlocker(self.tempo):
            self.tempo.setValue(percent)
        self.percent.setText(f"{percent}%")

    def _list_metrics(self) -> None:
        from core.difficulty.metrics import METRICS

        menu, group = self._actions.metrics, None
        for metric in METRICS.values():
            if metric.group is not group:
                menu.addSection(group := metric.group)
            action = self.metrics.addAction(menu.addAction(metric.name))
            action.setData(metric.key)
            action.setCheckable(True)
            action.setChecked(metric.key == self._document.heat.metric)

    def _choose_heat(self) -> None:
        do, chosen = self._actions, self.metrics.checkedAction()
        heat = replace(
            self._document.heat,
            metric=chosen.data(),
            by_hand=do.by_hand.isChecked(),
            absolute=do.absolute.isChecked(),
            is_off=not do.show_heat.isChecked(),
        )
        self._document.set_heat(heat)
        self.heat.setText("Heat off" if heat.is_off else "Heat")
