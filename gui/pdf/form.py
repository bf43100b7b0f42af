"""The choices in the export dialog."""

from PySide6.QtCore import QLocale, QSettings, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from core.engraving.system import Style
from core.model.bar_numbers import find_ranges
from core.model.bar_range import BarRange
from core.remedies.marked_passages import sheet_passages
from core.support.errors import HardbarsError
from core.support.text import capitalised
from gui.common.widgets import Choice, named
from gui.pages import phrases
from gui.pdf.options import OWN_SIZE, Fingers, PrintOptions, Version
from gui.state.sheet import Sheet


class OptionsForm(QWidget):
    changed = Signal()

    def __init__(
        self,
        start: PrintOptions,
        sheet: Sheet | None = None,
        selected: BarRange | None = None,
        is_booklet: bool = False,
    ) -> None:
        """Without a sheet, the choices are for many pieces at once.

        `start` gives the notation, the fingering, the heat and the pupil. Paper, grey and the
        size of the staves are as they were last time.
        """
        super().__init__()
        self._sheet, self._style, self._is_booklet = sheet, start.style, is_booklet
        settings = QSettings()
        self.kind, self.paper = QComboBox(), QComboBox()
        self.kind.addItems(["Annotated score", "Practice sheet"])
        self.paper.addItems(["A4", "Letter"])
        american = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        self.paper.setCurrentText(str(settings.value("pdf/paper", "Letter" if american else "A4")))
        self.pupil = QLineEdit(start.pupil, placeholderText="Name, if you like", maxLength=100)
        self.bars = QLineEdit(placeholderText="All, or a range like 9-16")
        self.passages = named(QListWidget(), "Passages to practise")
        self._ranges = self._list_passages(sheet, selected) if sheet else []
        self.fingers = QComboBox()
        self.fingers.addItems([each.value for each in Fingers])
        self.fingers.setCurrentText(start.fingers.value)
        self.version = Choice("Version", [(each.value, each) for each in Version])
        self.version.choose(Version.BOTH)
        self.grey = QCheckBox("Greyscale")
        self.grey.setChecked(bool(settings.value("pdf/grey", False, bool)))
        self.heat, self.large = QCheckBox("Heat and levels"), QCheckBox("Large staves")
        self.heat.setChecked(start.heat)
        self.large.setChecked(bool(settings.value("pdf/large", False, bool)))
        self.large.setToolTip(OWN_SIZE)
        if sheet and sheet.piece and sheet.piece.source.is_pages and start.style is Style.WRITTEN:
            self.large.setText("Large staves (not for its own pages)")
            self.large.setEnabled(False)
        self.summary, self.marks = (
            QCheckBox("Summary page"),
            QCheckBox("My comments, marks and fingers"),
        )
        self.summary.setChecked(True)
        tempo = sheet.analysis.tempo if sheet else 1.0
        self.slowed = QCheckBox(
            f"At {tempo:.0%} of the tempo"
        )  # often left by a loop, so not ticked
        self.marks.setChecked(True)

        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.addRow("&Make", self.kind)
        self._rows.setRowVisible(self.kind, not is_booklet)
        self._rows.addRow("&Version", self.version)
        self._rows.setRowVisible(self.version, sheet is None or bool(sheet.easier))
        self._rows.addRow("&Bars", self.bars)
        self._rows.addRow("Passa&ges", self.passages)
        self._rows.addRow("&Fingering", self.fingers)
        self._rows.addRow("P&upil", self.pupil)
        self._rows.addRow("Pap&er", self.paper)
        for box in (self.heat, self.large, self.grey, self.marks, self.summary, self.slowed):
            self._rows.addRow("", box)
            box.toggled.connect(self._change)
        self._rows.setRowVisible(self.slowed, tempo != 1)
        for signal in (
            *(self.kind.currentIndexChanged, self.paper.currentIndexChanged),
            *(self.fingers.currentIndexChanged, self.version.currentIndexChanged),
            *(self.pupil.textChanged, self.bars.textChanged, self.passages.itemChanged),
        ):
            signal.connect(self._change)
        self._change()

    def options(self) -> PrintOptions:
        """Raises HardbarsError where the choices make no sense."""
        return PrintOptions(
            practice_sheet=self._is_practice,
            letter=self.paper.currentText() == "Letter",
            grey=self.grey.isChecked(),
            heat=self.heat.isChecked(),
            large=self.large.isChecked(),
            pupil=self.pupil.text().strip(),
            own_tempo=not self.slowed.isChecked(),
            ranges=self._chosen_ranges(),
            summary=self.summary.isChecked(),
            marks=self.marks.isChecked(),
            fingers=Fingers(self.fingers.currentText()),
            version=self.version.value,
            style=self._style,
        )

    def fix_pupil(self) -> None:
        """Where there are pupils, another's name must not be typed over this one's marks."""
        self.pupil.setEnabled(False)
        self._rows.setRowVisible(self.pupil, bool(self.pupil.text()))

    def remember(self) -> None:
        QSettings().setValue("pdf/paper", self.paper.currentText())
        QSettings().setValue("pdf/grey", self.grey.isChecked())
        QSettings().setValue("pdf/large", self.large.isChecked())

    @property
    def _is_practice(self) -> bool:
        return self.kind.currentIndex() == 1

    def _chosen_ranges(self) -> tuple[BarRange, ...]:
        if self._sheet is None:
            return ()
        typed = find_ranges(self._sheet.analysis.score.bars, self.bars.text())
        if not self._is_practice:
            return typed
        ticked = tuple(
            each
            for row, each in enumerate(self._ranges)
            if self.passages.item(row).checkState() is Qt.CheckState.Checked
        )
        if not ticked + typed:
            raise HardbarsError("Tick a passage, or type the bars to practise.")
        return ticked + typed

    def _list_passages(self, sheet: Sheet, selected: BarRange | None) -> list[BarRange]:
        offered = sheet_passages(sheet.analysis, sheet.annotations)
        names = {each.bars: capitalised(each.name(sheet.analysis.score.bars)) for each in offered}
        for bars in dict.fromkeys([*names, *filter(None, [selected])]):
            name = names.get(bars) or phrases.bars_name(sheet.analysis, *bars)
            item = QListWidgetItem(name + (" (selected)" if bars == selected else ""))
            item.setCheckState(Qt.CheckState.Checked if bars in names else Qt.CheckState.Unchecked)
            self.passages.addItem(item)
            names[bars] = name
        return list(names)

    def _change(self) -> None:
        self._rows.setRowVisible(self.bars, self._sheet is not None)
        self._rows.setRowVisible(self.passages, bool(self._ranges) and self._is_practice)
        self._rows.setRowVisible(self.summary, not (self._is_practice or self._is_booklet))
        hint = "Others, like 9-16, 40" if self._is_practice else "All, or a range like 9-16"
        self.bars.setPlaceholderText(hint)
        self.changed.emit()
