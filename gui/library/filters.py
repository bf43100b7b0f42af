"""The controls that narrow the table down."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QWidget,
)

from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.skills import SKILLS
from core.library.samples import samples
from core.library.snapshot import LibrarySnapshot, Query
from core.model import words
from core.model.player import REACHES, Reach
from core.model.score import Hand
from core.technique.figures import FIGURES
from gui.common.widgets import Choice, column, tooltip

HAND_CHOICES = (("either hand", None), ("left hand", Hand.LEFT), ("right hand", Hand.RIGHT))
_MINUTES = (1, 2, 3, 4, 5, 7, 10)
_STRETCHES = tuple(REACHES.values())


class Filters(QWidget):
    changed = Signal()
    told = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._reach = Reach()
        self.search = QLineEdit(placeholderText="Search titles, composers and tags")
        self.search.setClearButtonEnabled(True)
        self.search.setAccessibleName("Search")
        self.folder, self.tag = Choice("Folder"), Choice("Tag")
        self.lowest = _level("Lowest level", EASIEST)
        self.highest = _level("Highest level", HARDEST)
        lengths = ((f"Under {words.plural(count, 'minute')}", 60 * count) for count in _MINUTES)
        self.length = Choice("Length", [("Any length", None), *lengths])
        stretches = ((f"Up to {words.interval(span)}", span) for span in _STRETCHES)
        self.stretch = Choice("Widest stretch", [("Any stretch", None), *stretches])
        skills = ((f"Trains {skill.name.lower()}", skill) for skill in SKILLS)
        self.skill = Choice("Skill trained", [("Any skill", None), *skills])
        self.hand = Choice("Hand trained", HAND_CHOICES)
        figures = sorted((f"With {figure.name}", figure.key) for figure in FIGURES)
        self.figure = Choice("Figure", [("Any figure", None), *figures])
        self.fits = QCheckBox("Fits my hands")
        self.reset = QPushButton("Clear filters", flat=True)
        self.first_row = QHBoxLayout()
        self._lay_out()
        self._choices = self.findChildren(Choice)
        self.show_snapshot(LibrarySnapshot())

        self.search.textChanged.connect(self._change)
        for choice in self._choices:
            choice.currentIndexChanged.connect(self._change)
        self.lowest.valueChanged.connect(self._raise_highest)
        self.highest.valueChanged.connect(self._lower_lowest)
        self.fits.toggled.connect(self._fit)
        self.reset.clicked.connect(self.clear)
        self._change()

    @property
    def query(self) -> Query:
        levels = self.lowest.value(), self.highest.value()
        return Query(
            self.search.text(),
            None if levels == (EASIEST, HARDEST) else levels,
            self.length.value,
            self.stretch.value,
            self._reach if self.fits.isChecked() else None,
            self.skill.value,
            self.hand.value if self.skill.value else None,
            self.tag.value,
            self.folder.value,
            self.figure.value,
        )

    def clear(self) -> None:
        self.blockSignals(True)
        self.search.clear()
        self.lowest.setValue(EASIEST)
        self.highest.setValue(HARDEST)
        self.fits.setChecked(False)
        for choice in self._choices:
            choice.setCurrentIndex(0)
        self.blockSignals(False)
        self._change()

    def show_snapshot(self, snapshot: LibrarySnapshot, also: Path | None = None) -> None:
        """`also` is a folder to offer, though it is not, or not yet, one of the snapshot's own."""
        folders = sorted({*snapshot.folders, *([also] if also else [])})
        names = [folder.name for folder in folders]
        named = [(f.name if names.count(f.name) == 1 and f.name else str(f), f) for f in folders]
        corpus = samples()[0].path.parent.parent
        self.folder.offer([("All folders", None), *named, ("Samples", corpus)])
        self.tag.offer([("Any tag", None), *((tag, tag.casefold()) for tag in snapshot.tags)])
        self.tag.setEnabled(bool(snapshot.tags))
        reach = self._reach = snapshot.player.reach
        hands = (("Right", reach.right), ("Left", reach.left))
        lines = [f"{hand} hand: up to {words.interval(span)}" for hand, span in hands if span]
        self.fits.setToolTip(tooltip("\n".join(lines) or "Set your reach under Practise first"))
        if not reach:
            self.fits.setChecked(False)

    def _lay_out(self) -> None:
        self.first_row.addWidget(self.search, 1)
        for choice in (self.folder, self.tag):
            choice.setFixedWidth(self.fontMetrics().averageCharWidth() * 24)
            self.first_row.addWidget(choice)
        second = QHBoxLayout()
        for widget in (QLabel("Level"), self.lowest, QLabel("to"), self.highest):
            second.addWidget(widget)
        for group in (
            [self.length],
            [self.stretch, self.fits],
            [self.figure, self.skill, self.hand],
        ):
            second.addSpacing(12)
            for each in group:
                second.addWidget(each)
        second.addSpacing(12)
        second.addWidget(self.reset)
        second.addStretch()
        layout = column(self, margin=0, spacing=8)
        layout.addLayout(self.first_row)
        layout.addLayout(second)

    def _raise_highest(self, level: float) -> None:
        self.highest.setValue(max(level, self.highest.value()))
        self._change()

    def _lower_lowest(self, level: float) -> None:
        self.lowest.setValue(min(level, self.lowest.value()))
        self._change()

    def _fit(self, on: bool) -> None:
        if on and not self._reach:
            self.fits.setChecked(False)
            self.told.emit("First set each hand's reach: open a piece and choose Practise.")
        self._change()

    def _change(self) -> None:
        self.hand.setVisible(self.skill.value is not None)
        self.reset.setVisible(self.query != Query())
        self.changed.emit()


def _level(name: str, value: int) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=1, minimum=EASIEST, maximum=HARDEST, singleStep=0.5, value=value)
    box.setAccessibleName(name)
    return box
