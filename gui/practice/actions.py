"""The entries of the Practice menu. The practice bar shows the same actions as buttons."""

from PySide6.QtCore import QObject, QSettings
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from core.model.score import Hand
from core.playback.request import TRAINER_STEP, Options
from gui.common.icons import icon


class PracticeActions:
    def __init__(self, owner: QObject) -> None:
        self._owner = owner
        switch = self._switch
        self.loop = switch("&Loop", "Play the selected bars over and over (L)")
        self.loop.setShortcut(QKeySequence("L"))
        self.trainer = switch(
            "Speed &trainer", f"Loop, and go {TRAINER_STEP:.0%} faster each time round, up to 100%"
        )
        self.trainer.toggled.connect(lambda on: self.loop.setChecked(True) if on else None)
        self.loop.toggled.connect(lambda on: None if on else self.trainer.setChecked(False))
        self.count_in = switch("&Count-in", "Click for a bar before the music starts", "count_in")
        self.metronome = switch("&Metronome", "Click on every beat (M)", "metronome")
        self.metronome.setShortcut(QKeySequence("M"))
        for action, picture in ((self.loop, "loop"), (self.metronome, "metronome")):
            action.setIcon(icon(picture))
            action.setIconVisibleInMenu(False)

        self.hands = QActionGroup(owner)
        self._hand_of: dict[QAction, Hand | None] = {}
        for hand, text, short in (
            (Hand.LEFT, "Le&ft hand alone", "Left"),
            (None, "&Both hands", "Both"),
            (Hand.RIGHT, "Ri&ght hand alone", "Right"),
        ):
            key = f"Shift+{short[0]}"
            action = switch(text, f"Hear {text.replace('&', '').lower()} ({key})")
            self.hands.addAction(action).setShortcut(key)
            action.setIconText(short)
            action.setChecked(hand is None)
            self._hand_of[action] = hand

        self.only_above = switch(
            "Tint &only what is above my level", "Leave the bars that you can play white", "tint"
        )
        self.export = QAction("&Export passage as WAV or MIDI…", owner)
        self.choose_font = QAction("Choose a &SoundFont…", owner)
        self.default_font = QAction("&Use the standard piano", owner)

    @property
    def hand(self) -> Hand | None:
        """The hand that is heard alone, or None for both."""
        return self._hand_of[self.hands.checkedAction()]

    def choose_hand(self, hand: Hand | None) -> None:
        for action, its_hand in self._hand_of.items():
            action.setChecked(its_hand == hand)

    def fill(self, menu: QMenu) -> None:
        for group in (
            [self.loop, self.trainer, self.count_in, self.metronome],
            self.hands.actions(),
            [self.export, self.choose_font, self.default_font],
        ):
            menu.addSeparator()
            menu.addActions(group)

    def options(self, tempo: float) -> Options:
        return Options(
            tempo=tempo,
            hand=self.hand,
            count_in=self.count_in.isChecked() and self.count_in.isEnabled(),
            metronome=self.metronome.isChecked() and self.metronome.isEnabled(),
            loop=self.loop.isChecked(),
            trainer=self.trainer.isChecked(),
        )

    def _switch(self, text: str, tip: str, setting: str = "") -> QAction:
        action = QAction(text, self._owner, checkable=True, toolTip=tip)
        if setting:
            key = f"practice/{setting}"
            action.setChecked(bool(QSettings().value(key, False, bool)))
            action.toggled.connect(lambda checked: QSettings().setValue(key, checked))
        return action
