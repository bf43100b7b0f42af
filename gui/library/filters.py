"""The controls that narrow the table down: a row of common ones, and the rest behind a button."""

from dataclasses import fields
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QWidget,
)

from core.difficulty import grades
from core.difficulty.henle import EASIEST, HARDEST
from core.difficulty.skills import SKILLS
from core.library.snapshot import LibrarySnapshot, Query
from core.model import words
from core.model.player import REACHES, Reach
from core.model.score import Hand
from core.remedies.verdict_kind import VerdictKind
from core.support.text import capitalised
from core.technique.figures import FIGURES
from gui.common.widgets import Choice, column, tooltip
from gui.library.folder_choice import FolderChoice

HAND_CHOICES = (("either hand", None), ("left hand", Hand.LEFT), ("right hand", Hand.RIGHT))
_MINUTES = (1, 2, 3, 4, 5, 7, 10)
_VERDICTS = (
    ("Any verdict", None),
    ("Comfortable", (VerdictKind.COMFORTABLE,)),
    ("A stretch", (VerdictKind.STRETCH,)),
    ("Either of those", (VerdictKind.COMFORTABLE, VerdictKind.STRETCH)),
    ("Not yet", (VerdictKind.NOT_YET,)),
)
_ALWAYS_IN_VIEW = ("text", "folder", "grade", "verdicts")  # fields of Query
_NO_REACH = "First set how far each hand reaches."


class Filters(QWidget):
    changed = Signal()
    told = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._reach = Reach()
        self.search = QLineEdit(placeholderText="Search titles, composers, folders and tags")
        self.search.setClearButtonEnabled(True)
        self.search.setAccessibleName("Search")
        self.folder, self.verdict = FolderChoice(), Choice("Verdict", _VERDICTS)
        every_grade = range(grades.LOWEST, grades.HIGHEST + 1)
        named = ((capitalised(grades.about(grade)), grade) for grade in every_grade)
        self.grade = Choice("Grade", [("Any grade", None), *named])
        self.grade.setToolTip(grades.CAVEAT)
        self.more = QPushButton()
        self.more.setCheckable(True)
        self.reset = QPushButton("Clear filters")
        self.key, self.metre, self.tag = Choice("Key"), Choice("Metre"), Choice("Tag")
        self.lowest = _level("Lowest level", EASIEST)
        self.highest = _level("Highest level", HARDEST)
        lengths = ((f"Under {words.plural(count, 'minute')}", 60 * count) for count in _MINUTES)
        self.length = Choice("Length", [("Any length", None), *lengths])
        stretches = ((f"Up to {words.interval(span)}", span) for span in REACHES.values())
        self.stretch = Choice("Widest chord", [("Any width of chord", None), *stretches])
        skills = ((f"Trains {skill.name.lower()}", skill) for skill in SKILLS)
        self.skill = Choice("Skill trained", [("Any skill", None), *skills])
        self.hand = Choice("Hand trained", HAND_CHOICES)
        figures = sorted((f"With {figure.name}", figure.key) for figure in FIGURES)
        self.figure = Choice("Figure", [("Any figure", None), *figures])
        self.fits = QCheckBox("No chord out of reach")
        self._rarer = QWidget(visible=False)
        self._lay_out()
        self._choices = self.findChildren(Choice)
        self.show_snapshot(LibrarySnapshot())

        self.search.textChanged.connect(self._change)
        for choice in self._choices:
            choice.currentIndexChanged.connect(self._change)
        self.lowest.valueChanged.connect(self._raise_highest)
        self.highest.valueChanged.connect(self._lower_lowest)
        self.fits.toggled.connect(self._fit)
        self.more.toggled.connect(self._rarer.setVisible)
        self.reset.clicked.connect(self._start_afresh)
        self._change()

    @property
    def query(self) -> Query:
        levels = self.lowest.value(), self.highest.value()
        return Query(
            text=self.search.text(),
            folder=self.folder.value,
            grade=self.grade.value,
            verdicts=self.verdict.value,
            key=self.key.value,
            metre=self.metre.value,
            levels=None if levels == (EASIEST, HARDEST) else levels,
            most_seconds=self.length.value,
            widest=self.stretch.value,
            reach=self._reach if self.fits.isChecked() else None,
            skill=self.skill.value,
            hand=self.hand.value if self.skill.value else None,
            tag=self.tag.value,
            figure=self.figure.value,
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
        self.folder.show_tree(snapshot.tree, also)
        modes = [(f"Any {mode} key", mode) for mode in ("major", "minor")]
        self.key.offer([("Any key", None), *modes, *((key, key) for key in snapshot.keys)])
        self.metre.offer([("Any metre", None), *((each, each) for each in snapshot.metres)])
        self.tag.offer([("Any tag", None), *((tag, tag.casefold()) for tag in snapshot.tags)])
        self.tag.setEnabled(bool(snapshot.tags))
        reach = self._reach = snapshot.player.reach
        hands = (("Right", reach.right), ("Left", reach.left))
        lines = [f"{hand} hand: up to {words.interval(span)}" for hand, span in hands if span]
        self.fits.setToolTip(tooltip("\n".join(lines) or _NO_REACH))
        if not reach:
            self.fits.setChecked(False)
        self.verdict.setVisible(snapshot.player.level is not None)
        if snapshot.player.level is None:
            self.verdict.choose(None)
        self._show_state()

    def _lay_out(self) -> None:
        self.folder.setFixedWidth(self.fontMetrics().averageCharWidth() * 24)
        first_row = QHBoxLayout()
        first_row.addWidget(self.search, 1)
        for widget in (self.folder, self.grade, self.verdict, self.more, self.reset):
            first_row.addWidget(widget)
        levels = QWidget()
        row = QHBoxLayout(levels)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (QLabel("Level"), self.lowest, QLabel("to"), self.highest):
            row.addWidget(part, isinstance(part, QDoubleSpinBox))
        grid = QGridLayout(self._rarer)
        grid.setContentsMargins(0, 0, 0, 0)
        rarer = (
            *(self.key, self.metre, self.length, levels, self.tag),
            *(self.figure, self.skill, self.hand, self.stretch, self.fits),
        )
        for place, each in enumerate(rarer):
            grid.addWidget(each, *divmod(place, len(rarer) // 2))
            grid.setColumnStretch(place % (len(rarer) // 2), 1)
        self.tag.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        layout = column(self, margin=0, spacing=8)
        layout.addLayout(first_row)
        layout.addWidget(self._rarer)

    def _raise_highest(self, level: float) -> None:
        self.highest.setValue(max(level, self.highest.value()))
        self._change()

    def _lower_lowest(self, level: float) -> None:
        self.lowest.setValue(min(level, self.lowest.value()))
        self._change()

    def _fit(self, on: bool) -> None:
        if on and not self._reach:
            self.fits.setChecked(False)
            self.told.emit(_NO_REACH)
        self._change()

    def _start_afresh(self) -> None:
        self.search.setFocus()  # the button is about to go
        self.clear()

    def _change(self) -> None:
        self._show_state()
        self.changed.emit()

    def _show_state(self) -> None:
        """The button counts the filters behind it, so that none works unseen."""
        query = self.query
        names = {field.name for field in fields(Query)} - {*_ALWAYS_IN_VIEW, "hand"}
        count = sum(getattr(query, name) is not None for name in names)
        self.more.setText(f"More filters ({count})" if count else "More filters")
        self.hand.setEnabled(query.skill is not None)
        self.reset.setVisible(query != Query(text=query.text))


def _level(name: str, value: int) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=1, minimum=EASIEST, maximum=HARDEST, singleStep=0.5, value=value)
    box.setAccessibleName(name)
    return box
