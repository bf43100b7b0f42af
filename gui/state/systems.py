"""Collects an engraving into a score on show, a system at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from core.engraving.printed_pages import start_engraving
from core.engraving.process import Engraving
from core.engraving.system import EngravingRequest, System
from gui.common.worker import Worker
from gui.state.shown_score import ShownScore

_ROOM_MILLISECONDS = 700  # after the last change of fingers, before room is made for them


class SystemsLoader(QObject):
    progressed = Signal()

    def __init__(self, shown: ShownScore, parent: QObject) -> None:
        super().__init__(parent)
        self.engraving: Engraving | None = None
        self._shown, self._collector = shown, Worker(self)
        self._asked: EngravingRequest | None = None
        self._engraved: list[System] = []
        self._stand_ins: list[System] = []  # a draft, or the engraving before this one
        self._told = ""
        self._fingers_settled = QTimer(self, singleShot=True, interval=_ROOM_MILLISECONDS)
        self._fingers_settled.timeout.connect(self._make_room_for_fingers)
        self._collector.failed.connect(self._fail)
        self._collector.busy_changed.connect(self.progressed)
        shown.fingers_changed.connect(self._fingers_settled.start)

    @property
    def is_busy(self) -> bool:
        return self._collector.is_busy

    @property
    def systems(self) -> tuple[System, ...]:
        return (*self._engraved, *self._stand_ins[len(self._engraved) :])

    @property
    def share_engraved(self) -> float:
        if not self._engraved or self._shown.analysis is None:
            return 0.0
        drawn = sum(box.bars for system in self._engraved for box in system.boxes)
        return min(drawn / len(self._shown.analysis.bar_levels), 1.0)

    def collect(self, engraving: Engraving | None, keep_on_show: bool = False) -> None:
        """With `keep_on_show`, the systems on show stay until these replace them one by one."""
        self._collector.cancel()
        if self.engraving:
            self.engraving.cancel()
        self.engraving, self._engraved = engraving, []
        self._asked = engraving.request if engraving else None
        self._stand_ins = list(self._shown.systems) if keep_on_show else []
        self._told = self._told if keep_on_show else ""
        if engraving:
            self._collector.stream(lambda: _then_none(engraving), self._receive)

    def engrave_again(self, **changes: Any) -> None:
        """With these fields of the request changed."""
        if self._asked:
            request = replace(self._asked, draft=False, fingers=self._shown.sheet.finger_room)
            self.collect(start_engraving(replace(request, **changes)), keep_on_show=True)

    def _make_room_for_fingers(self) -> None:
        if self._asked and self._shown.sheet.finger_room != self._asked.fingers:
            self.engrave_again()

    def _receive(self, system: System | None) -> None:
        if system is None:
            self._stand_ins = []
            if self.engraving and (notice := self.engraving.notice) not in ("", self._told):
                self._told = notice
                self._shown.told.emit(notice)
        else:
            systems = self._stand_ins if system.is_draft else self._engraved
            systems[system.index :] = [system]
        self._shown.set_systems(self.systems)
        self.progressed.emit()

    def _fail(self, message: str) -> None:
        if self._shown.piece:  # else the reader is about to give the true cause
            self._shown.told.emit(message)


def _then_none(engraving: Engraving) -> Iterator[System | None]:
    yield from engraving
    yield None
