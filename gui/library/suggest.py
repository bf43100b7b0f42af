"""The strip above the table while it lists next or similar pieces."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.skills import SKILLS
from core.library.snapshot import Entry, LibrarySnapshot
from core.library.suggestions import next_pieces, similar_pieces
from core.model.score import Ints
from gui.common.widgets import Choice, label
from gui.library.filters import HAND_CHOICES

_SAME = "same"


class Suggestions(QFrame):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.hide()
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Midlight)
        self.origin: str | None = None  # the path of the piece to go on from
        self._is_next = False
        self._words = label(bold=True)
        self._words.setWordWrap(False)
        self.skill = Choice("Skill to advance", [(each.name.lower(), each) for each in SKILLS])
        self.hand = Choice("Hand to advance", HAND_CHOICES)
        levels = ((f"at level {level}", level) for level in range(EASIEST, HARDEST + 1))
        self.level = Choice(
            "Level to hold to", [("at any level", None), ("at the same level", _SAME), *levels]
        )
        self.back = QPushButton("Back to all pieces")
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 6, 6, 6)
        row.addWidget(self._words)
        for choice in (self.skill, self.hand, self.level):
            row.addWidget(choice)
            choice.currentIndexChanged.connect(self.changed)
        row.addStretch()
        row.addWidget(self.back)
        self.back.clicked.connect(self.end)

    @property
    def if_none(self) -> str:
        if self._is_next:
            return "No piece is a little harder in that. Try another skill, or fewer filters."
        return "No other piece fits. Try another level, or fewer filters."

    def begin(self, entry: Entry, is_next: bool) -> None:
        self.origin, self._is_next = entry.path, is_next
        title = self.fontMetrics().elidedText(entry.title, Qt.TextElideMode.ElideRight, 340)
        self._words.setText(
            f"After “{title}”, a little harder in" if is_next else f"Most like “{title}”,"
        )
        self.skill.choose(entry.main_skill)
        self.skill.setVisible(is_next)
        self.hand.setVisible(is_next)
        self.level.setVisible(not is_next)
        self.show()
        self.changed.emit()

    def end(self) -> None:
        if self.origin:
            self.origin = None
            self.hide()
            self.changed.emit()

    def rows(self, snapshot: LibrarySnapshot, row: int, among: Ints) -> Ints:
        if self._is_next:
            return next_pieces(snapshot, row, among, self.skill.value, self.hand.value)
        level = snapshot.levels[row] if self.level.value == _SAME else self.level.value
        return similar_pieces(snapshot, row, among, level)
