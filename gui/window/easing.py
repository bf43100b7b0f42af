"""Puts the making of easier versions in the window."""

from dataclasses import replace

from PySide6.QtCore import QObject

from gui.common.widgets import make_action
from gui.easier.model import EasierModel
from gui.easier.panel import EasierPanel
from gui.inspector.tabs import Tabs
from gui.practice.transport import Transport
from gui.score.companion import Companion
from gui.state.fingers import FingerModel
from gui.state.sheet import Look
from gui.window.frame import Frame

TAB = "Easier"


class Easing(QObject):
    def __init__(
        self,
        window: Frame,
        tabs: Tabs,
        companion: Companion,
        transport: Transport,
        fingers: FingerModel,
    ) -> None:
        super().__init__(window)
        self._window, self._tabs, self._companion = window, tabs, companion
        self._transport, self._fingers = transport, fingers
        self.model = EasierModel(window.document, self)
        tip = "An easier version of the selected bars, or the piece (E)"
        self.make = make_action(self, "Make &easier…", self._begin, "E", tip)
        self.make.setIconText("Easier")
        tip = "Play the original or the easier one (V)"
        self.switch = make_action(self, "Hear the other &version", self._switch, "V", tip)
        tip = "Put the selected notes back as they were (B)"
        self.put_back = make_action(self, "Put these notes &back", self._put_back, "B", tip)
        self.keep = make_action(self, "&Keep the easier version", self._keep, "Shift+E")
        tabs.offer(TAB, self._panel)
        tabs.put_away(TAB)
        self.model.built.connect(self._show_version)
        self.model.changed.connect(self._enable)
        companion.closed.connect(self._end)
        companion.switch.clicked.connect(self.switch.trigger)
        transport.heard_changed.connect(self._enable)
        fingers.changed.connect(self._share_fingering)
        self._enable()

    def _panel(self) -> EasierPanel:
        panel = EasierPanel(self.model, self.put_back)
        panel.pdf_asked.connect(self._window.do.export.trigger)
        return panel

    def _begin(self) -> None:
        if self._companion.look is not Look.BESIDE:
            self._companion.put_away()
        panel = self._tabs.bring_up(TAB)
        assert isinstance(panel, EasierPanel)
        panel.begin()

    def _end(self) -> None:
        if self.model.is_open:
            self.model.close()

    def _show_version(self) -> None:
        assert self.model.easier
        companion, easier = self._companion, self.model.easier
        was_playing = self._transport.is_playing and self._transport.heard is companion.shown
        companion.show_piece(easier.piece, Look.BESIDE)
        # The Easier tab has the words.
        annotations = tuple(replace(each, text="") for each in easier.annotations())
        companion.shown.annotate("easier", annotations)
        companion.heading.setText(
            "Easier version. Green notes are new here, and have gone from above."
        )
        self._share_fingering()
        if was_playing:
            self._transport.play()

    def _share_fingering(self) -> None:
        if self._companion.look is Look.BESIDE:
            self._companion.fingers.set_player(self.model.document.user_data.player.reach, {})
            self._companion.fingers.show(None, self._fingers.every_note)

    def _switch(self) -> None:
        document, easier = self.model.document, self._companion.shown
        self._transport.listen_to(easier if self._transport.heard is document else document, True)
        if not self._transport.is_playing:
            self._transport.play()

    def _keep(self) -> None:
        self.model.keep(self.model.proposed)

    def _put_back(self) -> None:
        shown = self._companion.shown if self._companion.view.hasFocus() else self.model.document
        if not (self.model.put_back(shown) or self.model.put_back(self._companion.shown)):
            self.model.document.told.emit("First click a green note, in either version.")

    def _enable(self) -> None:
        for action in (self.switch, self.put_back, self.keep):
            action.setEnabled(self.model.is_open)
        if self.model.is_open:
            other = "this" if self._transport.heard is self.model.document else "the original"
            self._companion.switch.setText(f"Hear {other} (V)")
        else:
            self._tabs.put_away(TAB)
