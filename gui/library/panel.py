"""The library as a page of the window. It wires the parts together."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedLayout, QWidget

from core.library.columns import columns_to_show
from core.library.scan import piece_of
from core.library.snapshot import Entry, Query
from core.model.words import plural
from gui.common.dialogs import ask_for_folder
from gui.common.widgets import button_for, column, literal, status_line
from gui.library.activity import Activity
from gui.library.commands import Commands
from gui.library.compare import Comparison
from gui.library.dialogs import FailuresDialog, TagsDialog
from gui.library.exports import Exports
from gui.library.filters import Filters
from gui.library.model import LibraryModel
from gui.library.suggest import Suggestions
from gui.library.table import PieceTable
from gui.marks.dialogs import DetailsDialog, split_tags
from gui.state.store_link import StoreLink

_INVITATION = (
    "These are the samples. To see your own scores here, choose “Add folder…” "
    "or drop a folder on the window."
)


class LibraryPanel(QWidget):
    open_requested = Signal(Path)
    export_pdfs_requested = Signal(list)  # of Path
    told = Signal(str)

    def __init__(self, link: StoreLink) -> None:
        super().__init__()
        self.setAccessibleName("Library")
        self.library, self.exports, self.do = (
            LibraryModel(link, self),
            Exports(self),
            Commands(self),
        )
        self.filters, self.suggestions, self.table = Filters(), Suggestions(), PieceTable()
        self.comparison = Comparison(link)
        self.count = status_line()
        self.scanning = Activity("Progress of the scan")
        self.failures = QPushButton(flat=True)
        self.failures.hide()
        self._asked_for: Path | None = None  # the folder last given to `add_folder`
        self._trouble = ""  # why there is no snapshot
        self._buttons = QHBoxLayout()  # for the selected rows
        self._lay_out()
        self._connect()
        self.setFocusProxy(self.filters.search)
        self._show_snapshot()

    def add_folder(self, folder: Path) -> None:
        """Add it, unless a folder of the library holds it already, and show only what is in it."""
        folder = self._asked_for = folder.resolve()
        self._pages.setCurrentIndex(0)
        self.suggestions.end()
        self.filters.clear()
        self.filters.show_snapshot(self.library.snapshot, folder)
        self.filters.folder.choose(folder)
        self.library.change_folders(lambda store: store.add_folder(folder))

    def add_selection_action(
        self, action: QAction, handle: Callable[[list[Entry]], object]
    ) -> None:
        """Offer it as a button and a menu item, which give `handle` the selected pieces."""
        last = self._buttons.itemAt(self._buttons.count() - 1)
        action.triggered.connect(lambda: handle(self.table.selected))
        self.do.for_any_selection.append(action)
        self.table.insertAction(self.do.in_menu[0], action)
        self._buttons.addWidget(button := button_for(action))
        if last and (neighbour := last.widget()):
            self.setTabOrder(neighbour, button)
        self._show_count()

    def showEvent(self, event: QShowEvent) -> None:
        self.library.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.library.watch(False)

    def _lay_out(self) -> None:
        more = QPushButton("More")
        more.setMenu(self.do.more)
        foot = QHBoxLayout()
        browsing = QWidget()
        rows = column(browsing, margin=12, spacing=8)
        for part in (self.filters, self.suggestions, self.table):
            rows.addWidget(part)
        rows.addLayout(foot)
        foot.addLayout(self._buttons)
        for action in self.do.as_buttons:
            self._buttons.addWidget(button_for(action))
        foot.addWidget(more)
        foot.addSpacing(8)
        foot.addWidget(self.count, 1)
        for widget in (self.scanning, self.exports.activity, self.failures):
            foot.addWidget(widget)
        foot.addWidget(button_for(self.do.add_folder))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(browsing)
        self._pages.addWidget(self.comparison)
        self.table.addActions([*self.do.as_buttons, *self.do.in_menu])
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _connect(self) -> None:
        do, library, table = self.do, self.library, self.table
        for action, slot in (
            (do.open, lambda: self.open_requested.emit(Path(table.selected[0].path))),
            (do.compare, self._compare),
            (do.next, lambda: self._suggest(is_next=True)),
            (do.similar, lambda: self._suggest(is_next=False)),
            (do.tags, self._edit_tags),
            (do.details, self._edit_details),
            (do.pdfs, lambda: self.export_pdfs_requested.emit(self._selected_paths())),
            (do.all_columns, self._show_columns),
            (do.add_folder, self._ask_for_folder),
            (do.rescan, lambda: library.rescan()),
            (do.table, lambda: self.exports.table(table.entries)),
            (do.features, lambda: self.exports.features(table.entries)),
            (do.search, self._focus_search),
            (do.back, self._go_back),
        ):
            action.triggered.connect(slot)
        do.more.aboutToShow.connect(self._fill_menu)
        for teller in (library.failed, self.filters.told, self.exports.told):
            teller.connect(self.told)
        library.failed.connect(self._show_trouble)
        library.reloaded.connect(self._show_snapshot)
        library.progressed.connect(self._show_progress)
        self.filters.changed.connect(self._show_from_top)
        self.filters.search.returnPressed.connect(self._focus_table)
        self.suggestions.changed.connect(self._show_from_top)
        table.horizontalHeader().sortIndicatorChanged.connect(self._show_from_top)
        table.chosen.connect(do.open.trigger)
        table.selection_changed.connect(self._show_count)
        self.scanning.button.clicked.connect(self._stop_or_go_on)
        self.failures.clicked.connect(self._list_failures)
        self.comparison.open_requested.connect(self.open_requested)
        self.comparison.closed.connect(self._go_back)

    def _show_snapshot(self) -> None:
        snapshot = self.library.snapshot
        self.filters.show_snapshot(snapshot, self._asked_for)
        self.failures.setText(f"⚠ {len(snapshot.failures):,} could not be read")
        self.failures.setVisible(bool(snapshot.failures))
        self._show_columns()
        self._show_rows()

    def _show_columns(self) -> None:
        with_optional = self.do.all_columns.isChecked()
        self.table.show_columns(columns_to_show(self.library.snapshot, with_optional))

    def _show_trouble(self, message: str) -> None:
        self._trouble = message
        self._show_notice()

    def _show_rows(self) -> None:
        snapshot, header = self.library.snapshot, self.table.horizontalHeader()
        rows = snapshot.matching(self.filters.query)
        origin = snapshot.rows.get(self.suggestions.origin or "")
        if origin is None:
            self.suggestions.end()  # if its file has gone
            rows = self.library.order.sort(rows, *self.table.sorting)
        else:
            rows = np.append(origin, self.suggestions.rows(snapshot, origin, rows))
        header.setSortIndicatorShown(origin is None)
        header.setSectionsClickable(origin is None)
        entries = [snapshot.entries[row] for row in rows.tolist()]
        self.table.show_entries(entries, None if origin is None else entries[0])
        self._show_notice()

    def _show_from_top(self) -> None:
        self._show_rows()
        self.table.scrollToTop()

    def _show_notice(self) -> None:
        library, query, notice = self.library, self.filters.query, ""
        if not library.is_loaded:
            notice = self._trouble
        elif self.suggestions.origin:
            notice = "" if self.table.entries[1:] else self.suggestions.if_none
        elif self.table.entries:
            notice = "" if library.snapshot.folders or query != Query() else _INVITATION
        elif library.is_reading:
            notice = "Reading scores…"
        elif query.folder and query == Query(folder=query.folder):
            notice = f"No scores have been read from {query.folder}."
        elif query != Query():
            notice = "No piece fits all of these filters."
        self.table.notice = notice
        self.table.viewport().update()

    def _show_count(self) -> None:
        shown, selected = len(self.table.entries), len(self.table.selected)
        text = plural(total := len(self.library.snapshot.entries), "piece")
        text = text if shown == total else f"{shown:,} of {text}"
        self.count.setText(f"{selected:,} selected · {text}" if selected > 1 else text)
        self.do.enable(shown, selected)

    def _show_progress(self) -> None:
        progress, is_stopped = self.library.progress, self.library.is_stopped
        self.scanning.setVisible(progress is not None)
        if progress:
            verb = "Stopped at" if is_stopped else "Reading"
            self.scanning.report(verb, progress.done, progress.total)
            self.scanning.button.setText("Go on" if is_stopped else "Stop")
        self._show_notice()

    def _stop_or_go_on(self) -> None:
        if self.library.is_stopped:
            self.library.rescan()
        else:
            self.library.stop()
        self._show_progress()

    def _focus_search(self) -> None:
        self.filters.search.setFocus()
        self.filters.search.selectAll()

    def _focus_table(self) -> None:
        self.table.setFocus()
        if not self.table.selected:
            self.table.selectRow(0)

    def _go_back(self) -> None:
        if self._pages.currentIndex():
            self.comparison.worker.cancel()
            self._pages.setCurrentIndex(0)
            self.setFocusProxy(self.filters.search)
            self.table.setFocus()
        elif self.suggestions.origin:
            self.suggestions.end()
        else:
            self.filters.search.clear()

    def _compare(self) -> None:
        self.comparison.compare(self.table.selected)
        self._pages.setCurrentWidget(self.comparison)
        self.setFocusProxy(self.comparison.back)
        self.setFocus()

    def _suggest(self, is_next: bool) -> None:
        self.suggestions.begin(self.table.selected[0], is_next)
        self.filters.search.clear()  # it found this piece, and would hide the others

    def _edit_tags(self) -> None:
        entries = self.table.selected
        dialog = TagsDialog(self, self.library.snapshot.tags, entries)
        if dialog.exec():
            pieces = [piece_of(entry.path, entry.summary) for entry in entries]
            removed, added = dialog.removed, dialog.added
            self.library.link.write(lambda store: store.change_tags(pieces, removed, added))
        dialog.deleteLater()

    def _edit_details(self) -> None:
        (entry,), write = self.table.selected, self.library.link.write
        dialog = DetailsDialog(
            self, entry.names, entry.details, entry.tags, entry.summary.beat_quarter
        )
        if dialog.exec():
            piece = piece_of(entry.path, entry.summary)
            details, tags = dialog.details, split_tags(dialog.tags.text())
            write(lambda store: store.change_details(piece, entry.details, details))
            write(lambda store: store.change_tags([piece], entry.tags, tags))
        dialog.deleteLater()

    def _selected_paths(self) -> list[Path]:
        return [Path(entry.path) for entry in self.table.selected]

    def _ask_for_folder(self) -> None:
        if folder := ask_for_folder(self, "Add a folder"):
            self.add_folder(folder)

    def _fill_menu(self) -> None:
        menu, folders = self.do.removable, self.library.snapshot.folders
        menu.clear()
        menu.setEnabled(bool(folders))
        for folder in folders:
            menu.addAction(literal(str(folder)), partial(self._remove_folder, folder))
        self.table.fill_sort_menu(self.do.sorting)
        self.do.features.setEnabled(bool(self.table.entries) and not self.exports.describer.is_busy)

    def _remove_folder(self, folder: Path) -> None:
        self._asked_for = None
        self.library.change_folders(lambda store: store.remove_folder(folder))
        self.told.emit(f"Removed {folder} from the library. Its files and your marks are kept.")

    def _list_failures(self) -> None:
        dialog = FailuresDialog(self, self.library.snapshot.failures)
        if dialog.exec():
            self.library.rescan(retry=True)
        dialog.deleteLater()
