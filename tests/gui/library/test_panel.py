import csv
import multiprocessing
import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QLabel, QPushButton

from core.library import scan as scanning
from core.library.columns import COLUMNS
from core.library.samples import samples
from core.model.player import Player, Reach
from core.remedies.verdict_kind import VerdictKind
from core.store.store import Store
from gui.common.worker import close_workers
from gui.library.dialogs import FailuresDialog, TagsDialog
from gui.library.panel import LibraryPanel
from gui.marks.dialogs import DetailsDialog
from gui.plots.radar import Radar
from gui.plots.timeline import Timeline
from gui.state.document import Document
from tests.core.store.tunes import tune, write
from tests.support import CASES

PATIENCE = 60_000


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "samples", lambda: samples()[1:2])
    folder = tmp_path.resolve() / "scores"
    write(folder / "a.krn", tune(1), "Air", "Dvořák", qpm=50)
    write(folder / "b.krn", tune(2), "&lt;b&gt;Bourrée", qpm=200)
    write(folder / "more" / "c.krn", [("C e", *bar[1:]) for bar in tune(3)], "Chorale", qpm=200)
    (folder / "bad.mxl").write_text("junk")
    return folder


@pytest.fixture
def new_panel(qtbot):
    threads, document = set(threading.enumerate()), Document()
    panel = LibraryPanel(document.link)
    qtbot.addWidget(panel)
    panel.setFixedSize(1280, 650)
    panel.show()
    yield panel
    close_workers(panel)
    document.close()
    assert multiprocessing.active_children() == []
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def panel(qtbot, folder, new_panel):
    new_panel.add_folder(folder)
    settle(qtbot, new_panel)
    return new_panel


def settle(qtbot, panel):
    qtbot.waitUntil(
        lambda: panel.library.is_loaded and not panel.library.is_reading, timeout=PATIENCE
    )


def titles(panel):
    return [entry.title for entry in panel.table.entries]


def select(panel, *wanted):
    panel.table.clearSelection()
    flags = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
    for title in wanted:
        index = panel.table.model().index(titles(panel).index(title), 0)
        panel.table.selectionModel().select(index, flags)


def fill_in(monkeypatch, dialog, action):
    monkeypatch.setattr(dialog, "exec", lambda self: action(self) or 1)


def test_browsing_a_folder(panel, folder, qtbot, monkeypatch):
    assert titles(panel) == ["Air", "<b>Bourrée", "Chorale"]
    assert panel.count.text() == "3 of 4 pieces"
    assert not panel.table.horizontalScrollBar().isVisible()
    assert "&lt;b&gt;" in panel.table.model().index(1, 0).data(Qt.ItemDataRole.ToolTipRole)
    reasons = []
    monkeypatch.setattr(
        FailuresDialog, "exec", lambda self: reasons.append(self.text.toPlainText())
    )
    panel.failures.click()
    assert "Cannot read bad.mxl" in reasons[0]

    select(panel, "Air")
    panel.table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    assert titles(panel) == ["Chorale", "Air", "<b>Bourrée"]
    with qtbot.waitSignal(panel.export_pdfs_requested) as request:
        panel.do.pdfs.trigger()
    assert request.args == [[folder / "a.krn"]]

    qtbot.keyClicks(panel.filters.search, "bourree\r")
    with qtbot.waitSignal(panel.open_requested) as request:
        qtbot.keyClick(panel.table, Qt.Key.Key_Return)
    assert request.args == [folder / "b.krn"]
    panel.filters.lowest.setValue(9)
    assert (titles(panel), panel.table.notice) == ([], "No piece fits all of these filters.")
    panel.filters.reset.click()
    assert "Prelude in C major, BWV 846" in titles(panel)

    panel.add_folder(folder / "more")
    settle(qtbot, panel)
    assert (titles(panel), Store().folders()) == (["Chorale"], [folder])
    panel.do.more.aboutToShow.emit()
    panel.do.removable.actions()[0].trigger()
    settle(qtbot, panel)
    assert titles(panel) == ["Prelude in C major, BWV 846"]


def test_her_tags_details_and_hands(panel, qtbot, monkeypatch):
    select(panel, "Air", "Chorale")
    fill_in(monkeypatch, TagsDialog, lambda dialog: dialog.new.setText("Anna"))
    panel.do.tags.trigger()
    qtbot.waitUntil(panel.filters.tag.isEnabled)
    select(panel, "Air", "<b>Bourrée")
    fill_in(monkeypatch, TagsDialog, lambda dialog: dialog.new.setText("Ben"))
    panel.do.tags.trigger()
    expected = [("Anna", "Ben"), ("Ben",), ("Anna",)]
    qtbot.waitUntil(lambda: [entry.tags for entry in panel.table.entries] == expected)
    panel.filters.tag.choose("anna")

    with qtbot.waitSignal(panel.told):
        panel.filters.fits.click()
    with qtbot.waitSignal(panel.library.reloaded):
        Store().set_player(Player(Reach(12, 14)))
    qtbot.waitUntil(lambda: "ninth" in panel.filters.fits.toolTip())
    panel.filters.fits.click()
    assert titles(panel) == ["Air"]

    select(panel, "Air")
    before = panel.table.entries[0].summary
    fill_in(monkeypatch, DetailsDialog, lambda d: (d.title.setText("Mine"), d.tempo.setText("200")))
    panel.do.details.trigger()
    qtbot.waitUntil(lambda: panel.table.entries[0].summary.level > before.level, timeout=PATIENCE)
    assert [entry.title for entry in panel.table.selected] == ["Mine"]
    assert panel.table.entries[0].summary.seconds == pytest.approx(before.seconds / 4)


def test_comparing_suggesting_and_exporting(panel, folder, qtbot, tmp_path, monkeypatch):
    select(panel, "Air", "<b>Bourrée", "Chorale")
    panel.library.watch(False)
    hidden = (folder / "a.krn").rename(tmp_path / "a.krn")
    panel.do.compare.trigger()
    qtbot.waitUntil(lambda: len(panel.findChildren(Radar)) == 2, timeout=PATIENCE)
    assert len(panel.findChildren(Timeline)) == 2
    assert any("no such file" in label.text() for label in panel.findChildren(QLabel))
    hidden.rename(folder / "a.krn")
    panel.comparison.back.click()
    select(panel, "Air")

    panel.filters.search.setText("air")
    panel.do.similar.trigger()
    assert titles(panel) == ["Air", "<b>Bourrée", "Chorale"]
    panel.suggestions.level.choose(9)
    assert (titles(panel), panel.table.notice) == (["Air"], panel.suggestions.if_none)
    panel.do.back.trigger()

    for action, column in ((panel.do.table, "File"), (panel.do.features, "file")):
        target = tmp_path / f"{column} {action is panel.do.table}.csv"
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, t=target: (str(t), ""))
        with qtbot.waitSignal(panel.told, timeout=PATIENCE):
            action.trigger()
        with target.open(encoding="utf-8-sig", newline="") as file:
            paths = [row[column] for row in csv.DictReader(file)]
        assert paths == [entry.path for entry in panel.table.entries]


def test_a_scan_stays_stopped_until_she_goes_on(folder, new_panel, qtbot):
    new_panel.add_folder(folder)
    qtbot.waitUntil(lambda: new_panel.scanning.bar.maximum() == 5, timeout=PATIENCE)
    new_panel.scanning.button.click()
    settle(qtbot, new_panel)
    assert multiprocessing.active_children() == []
    assert new_panel.scanning.words.text().startswith("Stopped at")
    new_panel.scanning.button.click()
    settle(qtbot, new_panel)
    assert (len(titles(new_panel)), new_panel.scanning.isVisible()) == (3, False)


def test_shutting_down_in_mid_scan_leaves_nothing_running(folder, new_panel, qtbot):
    new_panel.add_folder(folder)
    qtbot.waitUntil(lambda: bool(multiprocessing.active_children()), timeout=PATIENCE)
    close_workers(new_panel)
    assert multiprocessing.active_children() == []


def test_pieces_are_found_by_a_figure(qtbot, folder, new_panel):
    shutil.copy(CASES / "edits" / "mary-alberti.musicxml", folder)
    new_panel.add_folder(folder)
    settle(qtbot, new_panel)
    new_panel.filters.figure.choose("alberti")
    assert [Path(entry.path).stem for entry in new_panel.table.entries] == ["mary-alberti"]


def headings(panel):
    return [c.heading for n, c in enumerate(COLUMNS) if not panel.table.isColumnHidden(n)]


def test_subfolders_and_the_rarer_filters(panel, folder):
    filters = panel.filters
    filters.folder.choose(folder / "more")
    assert titles(panel) == ["Chorale"]
    assert (filters.key.isVisible(), filters.more.text()) == (False, "More filters")
    filters.more.click()
    assert filters.key.isVisible()
    filters.clear()
    filters.key.choose("C major")
    filters.metre.choose("4/4")
    assert filters.more.text() == "More filters (2)"
    assert "Prelude in C major, BWV 846" in titles(panel)
    filters.grade.choose(10)
    assert titles(panel) == []


def test_verdicts_come_and_go_with_the_players_level(panel, qtbot):
    assert "Verdict" not in headings(panel)
    Store().set_player(Player(level=1))
    qtbot.waitUntil(panel.filters.verdict.isVisible)
    assert "Verdict" in headings(panel)
    assert not panel.table.horizontalScrollBar().isVisible()
    panel.filters.verdict.choose((VerdictKind.COMFORTABLE,))
    assert titles(panel) == ["Air", "<b>Bourrée"]
    Store().set_player(Player())
    qtbot.waitUntil(lambda: len(titles(panel)) == 3)


def test_sorting_and_more_columns_from_the_menu(panel):
    panel.do.all_columns.trigger()
    assert "Main skill" in headings(panel)
    for expected in (["<b>Bourrée", "Air", "Chorale"], ["Chorale", "Air", "<b>Bourrée"]):
        panel.do.more.aboutToShow.emit()
        panel.do.sorting.actions()[0].trigger()
        assert titles(panel) == expected


def test_an_added_action_gets_the_selected_pieces(panel, folder):
    given = []
    panel.add_selection_action(action := QAction(panel), given.extend)
    action.setText("Add to Anna's pieces")
    (button,) = (each for each in panel.findChildren(QPushButton) if each.text() == action.text())
    assert not button.isEnabled()
    select(panel, "Air", "Chorale")
    button.click()
    assert [entry.title for entry in given] == ["Air", "Chorale"]
    action.setVisible(False)
    assert button.isHidden()
