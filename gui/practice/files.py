"""Exporting a passage as sound, and choosing a SoundFont."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication

from core.model import words
from core.playback.export import check_soundfont, write_excerpt
from core.playback.request import Excerpt, Options
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.outputs import Output, is_signed
from core.support.pool import Failed, map_paths
from gui.common.dialogs import ask_what_to_open, ask_where_to_save
from gui.common.worker import Worker
from gui.state.document import Document

_FONT_KEY = "practice/soundfont"
_FORMATS = {".wav": "WAV sound", ".mid": "MIDI file"}


class SoundFiles(QObject):
    """The synthesiser holds the GIL, so both jobs run in a process of their own."""

    soundfont_changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._exporter, self._checker = Worker(self), Worker(self)
        for worker in (self._exporter, self._checker):
            worker.failed.connect(document.told)

    @property
    def soundfont(self) -> Path | None:
        chosen = str(QSettings().value(_FONT_KEY, "", str))
        return Path(chosen) if chosen else None

    def ask_for_soundfont(self) -> None:
        window = QApplication.activeWindow()
        if path := ask_what_to_open(window, "Choose a SoundFont", "SoundFonts", [".sf2"]):
            self.try_soundfont(path)

    def try_soundfont(self, path: Path) -> None:
        self._checker.run(
            partial(_in_another_process, check_soundfont, path), lambda _: self.use_soundfont(path)
        )

    def use_soundfont(self, path: Path | None) -> None:
        QSettings().setValue(_FONT_KEY, str(path or ""))
        self.soundfont_changed.emit()

    def ask_to_export(self, options: Options) -> None:
        document = self._document
        if not (document.path and document.analysis):
            return
        name = document.path.stem
        if document.selection:
            name += f" {words.bar_range(document.analysis.score.bars, *document.bars_in_focus)}"
        window = QApplication.activeWindow()
        if target := ask_where_to_save(window, "Export passage", name, _FORMATS):
            self.export(target, options)

    def export(self, target: Path, options: Options) -> None:
        """The selected bars, or else the whole piece with its repeats."""
        document = self._document
        source, analysis = document.path, document.analysis
        assert source
        assert analysis
        if self._exporter.is_busy:
            document.told.emit("The last export is still being written. Try again in a moment.")
            return
        excerpt = Excerpt(*document.bars_in_focus) if document.selection else Excerpt()
        once = replace(options, loop=False)
        write = partial(write_excerpt, analysis.score, excerpt, once, self.soundfont)

        def job() -> None:
            Output(target, is_folder=False, force=True).file("", [*_FORMATS], is_signed, [source])
            with replacing(target) as scratch:
                _in_another_process(write, scratch)

        document.told.emit(f"Writing {target.name}…")
        self._exporter.run(job, lambda _: document.told.emit(f"Saved {target}."))


def _in_another_process(function: Callable[[Path], None], path: Path) -> None:
    (outcome,) = map_paths(function, [path], 1)
    if isinstance(outcome, Failed):
        raise HardbarsError(outcome.message)
