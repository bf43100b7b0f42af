"""Writing the rows on show to a file: as the table, or as descriptive features."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.library.columns import write_csv
from core.library.snapshot import Entry
from core.model.words import plural
from gui.common.dialogs import ask_where_to_save
from gui.common.worker import Worker
from gui.library.activity import Activity

_CSV = {".csv": "CSV for spreadsheets"}
_FEATURE_FILES = {**_CSV, ".parquet": "Parquet", ".arff": "ARFF for Weka"}
_MOST_NAMED = 3  # of the files that were skipped


class Exports(QObject):
    told = Signal(str)
    _progressed = Signal(int, int)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.activity = Activity("Progress of the export")
        self.table_writer, self.describer = Worker(self), Worker(self)
        self._window = window
        self.activity.button.clicked.connect(self._stop)
        self._progressed.connect(self._advance)
        self.describer.busy_changed.connect(self.activity.setVisible)
        for worker in (self.table_writer, self.describer):
            worker.failed.connect(self.told)

    def table(self, entries: Sequence[Entry]) -> None:
        if target := ask_where_to_save(self._window, "Export the table", "Library", _CSV):
            sentence = f"Exported {plural(len(entries), 'piece')} to {target}."
            self.table_writer.run(
                partial(write_csv, target, entries), lambda _: self.told.emit(sentence)
            )

    def features(self, entries: Sequence[Entry]) -> None:
        if target := ask_where_to_save(self._window, "Export features", "Features", _FEATURE_FILES):
            paths = [Path(entry.path) for entry in entries]
            self.describer.run(partial(self._describe, paths, target), self.told.emit)
            self._advance(0, len(paths))

    def _stop(self) -> None:
        self.describer.cancel()
        self.told.emit("The export was stopped, and nothing was written.")

    def _advance(self, done: int, total: int) -> None:
        if self.describer.is_busy:
            self.activity.report("Describing", done, total)

    def _describe(self, paths: list[Path], target: Path) -> str:
        from core.features.tables.collection import export_features

        report = export_features(paths, target, self._progressed.emit)
        sentences = [each.message for each in report.skipped[:_MOST_NAMED]]
        if report.skipped:
            sentences.insert(0, f"Skipped {plural(len(report.skipped), 'file')}.")
        if report.described:
            done = f"Exported the features of {plural(report.described, 'piece')} to {target}."
            sentences.insert(0, done)
        return " ".join(sentences)
