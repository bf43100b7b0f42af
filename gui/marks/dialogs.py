"""The questions that the marks and the library ask."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from core.annotation import Details
from core.difficulty.henle import EASIEST, HARDEST
from gui.widgets import label

_Button = QDialogButtonBox.StandardButton


class DetailsDialog(QDialog):
    """`names` are the title and composer that stand where she gives none."""

    def __init__(
        self, parent: QWidget | None, names: tuple[str, str], old: Details, tags: tuple[str, ...]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Piece details")
        self.setMinimumWidth(460)
        self._old = old
        self.title = QLineEdit(old.title, placeholderText=names[0])
        self.composer = QLineEdit(old.composer, placeholderText=names[1])
        self.level = _OwnFigure(old.level, "The estimate", (EASIEST, HARDEST), step=0.5, usual=4)
        self.tempo = _OwnFigure(old.qpm, "The score's own", (10, 600), step=2, usual=100)
        self.tempo.setSuffix(" quarter notes a minute")
        self.tags = QLineEdit(", ".join(tags), placeholderText="Anna, recital, sight-reading")
        buttons = QDialogButtonBox(_Button.Save | _Button.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.setContentsMargins(16, 16, 16, 16)
        form.setSpacing(10)
        form.addRow("&Title", self.title)
        form.addRow("Co&mposer", self.composer)
        form.addRow("Your &level", self.level)
        form.addRow("Your tem&po", self.tempo)
        form.addRow("Ta&gs", self.tags)
        note = "Clear a field to go back to the score's own. The score file is never changed."
        form.addRow(label(note, quiet=True))
        form.addRow(buttons)

    @property
    def details(self) -> Details:
        return replace(
            self._old,
            title=self.title.text().strip(),
            composer=self.composer.text().strip(),
            level=self.level.figure,
            qpm=self.tempo.figure,
        )


class _OwnFigure(QDoubleSpinBox):
    """A figure that may be left unset, which is one step below its range."""

    def __init__(
        self, value: float | None, unset: str, span: tuple[int, int], step: float, usual: int
    ) -> None:
        super().__init__(decimals=1, minimum=span[0] - step, maximum=span[1], singleStep=step)
        self._least, self._usual = span[0], usual
        self.setSpecialValueText(unset)
        self.setValue(value or self.minimum())
        self.lineEdit().textEdited.connect(self._unset_if_cleared)

    @property
    def figure(self) -> float | None:
        return self.value() if self.value() >= self._least else None

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 4)

    def stepBy(self, steps: int) -> None:
        if self.figure is None and steps > 0:
            self.setValue(self._usual)
        else:
            super().stepBy(steps)

    def _unset_if_cleared(self) -> None:
        if not self.cleanText():
            self.setValue(self.minimum())
            self.selectAll()


def split_tags(text: str) -> tuple[str, ...]:
    tags = (" ".join(tag.split()) for tag in text.replace("，", ",").replace("、", ",").split(","))
    return tuple(dict.fromkeys(filter(None, tags)))


def ask_where_to_save(
    parent: QWidget | None, title: str, name: str, kinds: dict[str, str]
) -> Path | None:
    """`kinds` are descriptions by suffix. The answer has one of those, so it is never a score."""
    filters = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    name = "".join(" " if letter in '/\\:*?"<>|' else letter for letter in name)
    start = Path.home() / (" ".join(name.split())[:80] + next(iter(kinds)))
    answer, chosen = QFileDialog.getSaveFileName(parent, title, str(start), ";;".join(filters))
    if not answer:
        return None
    if Path(answer).suffix.lower() in kinds:
        return Path(answer)
    target = Path(answer + filters.get(chosen, start.suffix))
    if target.exists() and not confirm(parent, f"{target.name} already exists.", "Replace it"):
        return None
    return target


def ask_what_to_open(parent: QWidget | None, title: str, kinds: dict[str, str]) -> Path | None:
    filters = [f"{description} (*{suffix})" for suffix, description in kinds.items()]
    choices = ";;".join([*filters, "All files (*)"])
    answer, _ = QFileDialog.getOpenFileName(parent, title, str(Path.home()), choices)
    return Path(answer) if answer else None


def confirm_loss(parent: QWidget | None) -> bool:
    text = (
        "Your latest changes could not be saved. To keep them, make room on the disk; "
        "a piece's marks can also be exported to another disk."
    )
    return confirm(parent, text, "Close and lose them")


def confirm(parent: QWidget | None, text: str, verb: str) -> bool:
    cancel = QMessageBox.StandardButton.Cancel
    box = QMessageBox(QMessageBox.Icon.Warning, "Hardbars", text, cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(cancel)
    go_on = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    box.exec()
    return box.clickedButton() is go_on
