"""The main window. It only wires its parts together."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from core.library.last_piece import keep_last_piece
from core.readers.suffixes import PUPIL_FILE
from core.support.folders import data_folder
from gui.common.worker import Worker, close_workers
from gui.score.view import ZOOM_STEP, Fit
from gui.window import choices
from gui.window.frame import Frame

if TYPE_CHECKING:
    from gui.library.panel import LibraryPanel
    from gui.pdf.preview_dialog import PreviewDialog
    from gui.window.manual import Manual
    from gui.window.panels import Panels
    from gui.window.teaching import Teaching


class MainWindow(Frame):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        # These fill in once the first page is on show.
        self.panels: Panels | None = None
        self.library: LibraryPanel | None = None
        self.manual: Manual | None = None
        self._importer, self._exporter = Worker(self), Worker(self)
        self._connect()
        self.restore_layout()
        self._enable()

    @cached_property
    def teaching(self) -> Teaching:
        from gui.window.teaching import Teaching

        teaching = Teaching(self)
        teaching.open_requested.connect(self.open)
        teaching.booklet_asked.connect(lambda: self._print_with(lambda m: m.booklet_dialog(self)))
        return teaching

    def open(self, path: Path) -> None:
        if path.is_dir():
            self.do.library.setChecked(True)
            self._library().add_folder(path)
        elif path.suffix.lower() == PUPIL_FILE:
            self.teaching.transfer.receive(path)
        else:
            self.banner.hide()
            for page in (self.do.library, self.do.pieces):
                page.setChecked(False)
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
        choices.offer_note_names(do.note_names, self.opener.reload)
        do.open.triggered.connect(self._ask_for_score)
        for page in (do.library, do.pieces):
            page.toggled.connect(partial(self._turn_page, page))
        do.export.triggered.connect(lambda: self.export([]))
        do.quit.triggered.connect(self.close)
        do.zoom_in.triggered.connect(lambda: view.zoom_by(ZOOM_STEP))
        do.zoom_out.triggered.connect(lambda: view.zoom_by(1 / ZOOM_STEP))
        do.fit_width.triggered.connect(lambda: view.set_fit(Fit.WIDTH))
        do.fit_page.triggered.connect(lambda: view.set_fit(Fit.PAGE))
        do.next_passage.triggered.connect(lambda: document.step_passage(1))
        do.previous_passage.triggered.connect(lambda: document.step_passage(-1))
        do.manual.triggered.connect(lambda: self._show_manual("README"))
        do.keys.triggered.connect(lambda: self._show_manual("keys"))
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
        self._print_with(lambda exporting: exporting.export_dialog(self, self.panels, paths))

    def _print_with(self, make_dialog: Callable[[ModuleType], PreviewDialog]) -> None:
        def show(exporting: ModuleType) -> None:
            dialog = make_dialog(exporting)
            dialog.told.connect(self.banner.tell)
            if self.document.players.pupils:
                dialog.form.fix_pupil()
            dialog.open()

        self._exporter.run(lambda: import_module("gui.window.exporting"), show)

    def _opened(self) -> None:
        assert self.document.path is not None
        choices.remember(self.document.path)
        keep_last_piece(self.document.path)
        self._show_title()
        self._enable()
        if not self.panels:
            self._panels_due.start(400)

    def _build_panels(self) -> None:
        def build(module: ModuleType) -> None:
            self.panels = module.Panels(self)
            self.panels.piece.level_asked.connect(self.teaching.describe.trigger)

        if not (self.panels or self._importer.is_busy):
            self._importer.run(lambda: import_module("gui.window.panels"), build)

    def _library(self) -> LibraryPanel:
        if self.library is None:
            from gui.library.panel import LibraryPanel

            self.library = LibraryPanel(self.document.link)
            self.library.open_requested.connect(self.open)
            self.library.export_pdfs_requested.connect(self.export)
            self.library.told.connect(self.banner.tell)
            self.teaching.serve_library(self.library)
        return self.library

    def _turn_page(self, page: QAction, is_shown: bool) -> None:
        for other in {self.do.library, self.do.pieces} - {page} if is_shown else ():
            other.setChecked(False)
        self._show_page()

    def _page(self) -> QWidget | None:
        """The library or the list of pieces, if one is shown in place of the music."""
        if self.do.library.isChecked():
            return self._library()
        return self.teaching.page if self.do.pieces.isChecked() else None

    def _show_page(self) -> None:
        if (page := self._page()) and self._stack.indexOf(page) < 0:
            self._stack.addWidget(page)
        music = self.reading_pane if self.opener.preview.source else self._split
        self._stack.setCurrentWidget(page or music)
        (page or self.view).setFocus()
        self.status.show_score_hints(page is None)
        self._enable()

    def _show_reading(self) -> None:
        pane, is_reading = self.reading_pane, self.opener.preview.source is not None
        if self._page() or is_reading == (self._stack.currentWidget() is pane):
            return
        pane.side.setFixedWidth(self._split.width() - self._split.sizes()[0])
        scrolled = pane.view.verticalScrollBar().value()
        self._show_page()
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

    def _show_manual(self, page: str) -> None:
        from gui.window.manual import Manual

        self.manual = self.manual or Manual(self)
        self.manual.turn_to(page)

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
