"""The main window. It only wires its parts together."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton

from core.support.folders import data_folder
from gui.common.worker import Worker, close_workers
from gui.score.view import ZOOM_STEP, Fit
from gui.window import choices
from gui.window.frame import Frame

if TYPE_CHECKING:
    from gui.library.panel import LibraryPanel
    from gui.window.panels import Panels


class MainWindow(Frame):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        # These fill in once the first page is on show.
        self.panels: Panels | None = None
        self.library: LibraryPanel | None = None
        self._importer, self._exporter = Worker(self), Worker(self)
        self._connect()
        self.restore_layout()
        self._enable()

    def open(self, path: Path) -> None:
        if path.is_dir():
            self.do.library.setChecked(True)
            self._library().add_folder(path)
        else:
            self.banner.hide()
            self.do.library.setChecked(False)
            self.opener.open(path.absolute())

    def event(self, event: QEvent) -> bool:
        # Space plays, except on a button that has the keyboard's focus.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:  # noqa: SIM102
            if event.key() == Qt.Key.Key_Space and isinstance(self.focusWidget(), QAbstractButton):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # From a comment or any other control, Escape leads back to the music.
        if event.key() == Qt.Key.Key_Escape and self.view.isVisible():
            self.view.setFocus()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(next(Path(u.toLocalFile()) for u in event.mimeData().urls() if u.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.database.has_waiting and not self.document.link.flush():
            from gui.window import dialogs

            if not dialogs.confirm_loss(self):
                event.ignore()
                return
        self.save_layout()
        self._panels_due.blockSignals(True)
        self.opener.close()
        if self.panels:
            self.panels.shut_down()
        close_workers(self)
        self.document.close()

    def _connect(self) -> None:
        do, document, view = self.do, self.document, self.view
        choices.offer_recent(do.recent, self.open)
        choices.offer_samples(do.samples, self.open)
        choices.offer_notations(do.notation, self.opener.set_style)
        do.open.triggered.connect(self._ask_for_score)
        do.library.toggled.connect(self._show_library)
        do.export.triggered.connect(lambda: self.export([]))
        do.quit.triggered.connect(self.close)
        do.zoom_in.triggered.connect(lambda: view.zoom_by(ZOOM_STEP))
        do.zoom_out.triggered.connect(lambda: view.zoom_by(1 / ZOOM_STEP))
        do.fit_width.triggered.connect(lambda: view.set_fit(Fit.WIDTH))
        do.fit_page.triggered.connect(lambda: view.set_fit(Fit.PAGE))
        do.next_passage.triggered.connect(lambda: document.step_passage(1))
        do.previous_passage.triggered.connect(lambda: document.step_passage(-1))
        do.about.triggered.connect(self._about)
        do.register.triggered.connect(self._register)
        do.show_folder.triggered.connect(self._show_data)
        self.contents.chosen.connect(self.open)
        self.contents.choose.clicked.connect(self._choose_pages)
        self.reading_pane.choose.clicked.connect(self._choose_pages)
        self.reading_pane.stop.clicked.connect(self.opener.stop_reading)
        self.opener.preview.changed.connect(self._show_reading)
        view.zoomed.connect(self._show_fit)
        document.told.connect(self.banner.tell)
        document.offered.connect(self.banner.tell)
        document.opened.connect(self._opened)
        document.details_changed.connect(self._show_title)
        self.opener.refused.connect(self.banner.refuse)
        document.opened.connect(self.banner.withdraw_refusal)
        # The music comes first; the timer is for a score whose engraving is slow or fails.
        self._panels_due = QTimer(self, singleShot=True)
        self._panels_due.timeout.connect(self._build_panels)
        view.painted.connect(lambda heat: heat and not self.panels and self._panels_due.start(0))

    def export(self, paths: list[Path]) -> None:
        """The open piece, if no paths are given."""

        def show(module: ModuleType) -> None:
            model = self.panels.note_actions.fingers if self.panels else None
            fingers = module.Fingers.of(
                bool(model and model.is_on), bool(model and model.every_note)
            )
            easing = self.panels.easing if self.panels else None
            easier = easing.model.phrases if easing else None
            dialog = module.ExportDialog(
                self, self.document, paths, self.opener.style, fingers, easier
            )
            dialog.told.connect(self.banner.tell)
            dialog.open()

        self._exporter.run(lambda: import_module("gui.pdf.dialog"), show)

    def _opened(self) -> None:
        assert self.document.path is not None
        choices.remember(self.document.path)
        self._show_title()
        self._enable()
        if not self.panels:
            self._panels_due.start(400)

    def _build_panels(self) -> None:
        def build(module: ModuleType) -> None:
            self.panels = module.Panels(self)

        if not (self.panels or self._importer.is_busy):
            self._importer.run(lambda: import_module("gui.window.panels"), build)

    def _library(self) -> LibraryPanel:
        if self.library is None:
            from gui.library.panel import LibraryPanel

            self.library = LibraryPanel(self.document.link)
            self.library.open_requested.connect(self.open)
            self.library.export_pdfs_requested.connect(self.export)
            self.library.told.connect(self.banner.tell)
            self._stack.addWidget(self.library)
        return self.library

    def _show_library(self, shown: bool) -> None:
        music = self.reading_pane if self.opener.preview.source else self._split
        self._stack.setCurrentWidget(self._library() if shown else music)
        (self._library() if shown else self.view).setFocus()
        self.status.show_score_hints(not shown)
        self._enable()

    def _show_reading(self) -> None:
        pane, is_reading = self.reading_pane, self.opener.preview.source is not None
        if self.do.library.isChecked() or is_reading == (self._stack.currentWidget() is pane):
            return
        pane.side.setFixedWidth(self._split.width() - self._split.sizes()[0])
        scrolled = pane.view.verticalScrollBar().value()
        self._show_library(False)
        if not is_reading and (scrolled or not self.document.selection):  # where she was looking
            self.view.verticalScrollBar().setValue(scrolled)

    def _choose_pages(self) -> None:
        from gui.window import dialogs

        piece = self.document.piece
        source = self.opener.preview.source or (piece.source if piece else None)
        if source and (path := dialogs.ask_for_pages(self, source)):
            self.open(path)

    def _enable(self) -> None:
        on_show = self.document.path is not None and self._stack.currentWidget() is self._split
        self.toolbar.enable_score_controls(on_show)
        for menu in (self.do.edit_menu, self.do.practice_menu):
            menu.menuAction().setEnabled(on_show)  # and with it, its shortcuts

    def _show_title(self) -> None:
        self.setWindowTitle(f"{' '.join(self.document.sheet.title.split())[:120]} – Hardbars")

    def _show_fit(self) -> None:
        self.do.fit_width.setChecked(self.view.fit is Fit.WIDTH)
        self.do.fit_page.setChecked(self.view.fit is Fit.PAGE)

    def _ask_for_score(self) -> None:
        from gui.window import dialogs

        if path := dialogs.ask_for_score(self):
            self.open(path)

    def _about(self) -> None:
        from gui.window import dialogs

        dialogs.about(self)

    def _register(self) -> None:
        from gui.window import desktop

        desktop.register()
        self.banner.tell("Hardbars is now in the applications menu, and under “Open with”.")

    def _show_data(self) -> None:
        from gui.window import desktop

        QSettings().sync()  # makes the folder, on a first run
        desktop.show_outside(data_folder())
