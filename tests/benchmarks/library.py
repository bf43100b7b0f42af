"""The library's speed: a first scan against music21's parse, a rescan, and 10,000 pieces."""

import os
import statistics
import tempfile
import time
import warnings
from dataclasses import replace
from pathlib import Path

from core.difficulty.skills import LEAPS
from core.library import catalogue
from core.library.columns import COLUMNS
from core.library.scan import piece_of, scan, stamp_of
from core.library.snapshot import load_snapshot
from core.model.player import Player, Reach
from core.model.score import Hand
from core.readers.find import find_scores
from core.remedies.verdict_kind import VerdictKind
from core.store.store import Store
from core.support.pool import usable_cores
from tests.support import DATA

HENLE = DATA / "henle"
SAMPLED = 40  # files that music21 parses, spread evenly over the range of sizes
PIECES, TAGGED = 10_000, 1_000


def timed(task):
    """Seconds by the clock, and CPU seconds with those of worker processes."""
    clock, cpu = time.perf_counter(), time.process_time() + sum(os.times()[2:4])
    task()
    return time.perf_counter() - clock, time.process_time() + sum(os.times()[2:4]) - cpu


def show(name, times, remark=""):
    print(f"{name:44}{times[0]:9.3f}{times[1]:9.3f}   {remark}", flush=True)


def music21_parse(paths):
    from music21 import converter

    warnings.simplefilter("ignore")
    step = len(paths) / SAMPLED
    by_size = sorted(paths, key=lambda path: (path.suffix, path.stat().st_size))
    sample = [by_size[int((n + 0.5) * step)] for n in range(SAMPLED)]

    def parse():
        for path in sample:
            converter.parse(path, forceSource=True, storePickle=False)

    return [seconds * step for seconds in timed(parse)]


def scans(store):
    store.add_folder(HENLE.resolve())
    first = timed(lambda: list(scan(store)))
    again = sorted(timed(lambda: list(scan(store))) for _ in range(5))[2]
    snapshot = load_snapshot(store)
    show("first scan", first, f"{len(snapshot.entries)} read, {len(snapshot.failures)} failed")
    show("rescan", again, f"1/{first[0] / again[0]:.0f} of the first (target 1/20)")
    store.remove_folder(HENLE.resolve())
    return first, [entry.summary for entry in snapshot.entries]


def stock(store, summaries, folder):
    """Real summaries under titles of their own, for files that a scan will find unchanged."""
    files, stocked = [], {}
    for number in range(PIECES):
        path = folder / f"{number // 100}" / f"{number}.musicxml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        real = summaries[number % len(summaries)]
        stocked[f"{number}"] = replace(real, title=f"{real.title} é{number}", digest=f"{number}")
        files.append(catalogue.File(str(path), stamp_of(str(path)), f"{number}"))
    catalogue.add(files, stocked)
    store.add_folder(folder)
    store.set_player(Player(Reach(12, 12), 4))
    pieces = [piece_of(file.path, stocked[file.content]) for file in files[:TAGGED]]
    store.change_tags(pieces, add=["Anna"])
    list(scan(store))


def browse():
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication

    application = QApplication(["hardbars", "-platform", "offscreen", "-style", "Fusion"])
    panel = None

    def open_library():
        nonlocal panel
        from gui.library.panel import LibraryPanel
        from gui.state.document import Document

        panel = LibraryPanel(Document(application).link)
        panel.setFixedSize(1280, 720)
        panel.show()
        while len(panel.table.entries) < PIECES:
            application.processEvents()
            time.sleep(0.002)
        panel.repaint()

    show(f"open {PIECES:,} pieces, to the first paint", timed(open_library), "(target 1 s)")
    while panel.library.is_reading:
        application.processEvents()
        time.sleep(0.01)
    panel.library.watch(False)
    filters, header = panel.filters, panel.table.horizontalHeader()

    def answer(name, steps):
        times = [timed(lambda step=step: (step(), panel.repaint())) for step in steps]
        slowest = [max(each) for each in zip(*times, strict=True)]
        middle = statistics.median(clock for clock, _ in times)
        show(f"{name}, slowest of {len(times)}", slowest, f"median {middle:.3f} (target 0.1 s)")

    texts = ("e", "so", "sonata", "SONATA beethoven", "frederic", "")
    answer("search", [lambda text=text: filters.search.setText(text) for text in texts])
    answer(
        "filter",
        [
            lambda: filters.grade.choose(5),
            lambda: filters.verdict.choose((VerdictKind.STRETCH,)),
            lambda: filters.key.choose("major"),
            lambda: filters.metre.choose("3/4"),
            lambda: filters.folder.setCurrentIndex(2),
            filters.clear,
            lambda: filters.lowest.setValue(3),
            lambda: filters.highest.setValue(6),
            lambda: filters.length.choose(180),
            lambda: filters.stretch.choose(12),
            lambda: filters.skill.choose(LEAPS),
            lambda: filters.hand.choose(Hand.LEFT),
            lambda: filters.tag.choose("anna"),
            filters.clear,
        ],
    )
    sorts = [(place, way) for place in range(len(COLUMNS)) for way in Qt.SortOrder]
    answer("sort", [lambda sort=sort: header.setSortIndicator(*sort) for sort in sorts])
    panel.table.selectRow(0)
    answer("next and similar", [panel.do.next.trigger, panel.do.similar.trigger])
    panel.suggestions.end()
    resort = lambda: header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)  # noqa: E731
    answer("select all, then sort", [panel.table.selectAll, resort])
    from gui.common.worker import close_workers

    close_workers(panel)
    panel.library.link.close()


def main():
    print(f"{f'seconds, on {usable_cores()} cores':44}{'clock':>9}{'CPU':>9}")
    with tempfile.TemporaryDirectory() as home:
        os.environ["HARDBARS_HOME"] = home
        store = Store()
        first, summaries = scans(store)
        stock(store, summaries, Path(home).resolve() / "scores")
        browse()
    peer = music21_parse(find_scores([HENLE]))
    ratios = f"{peer[0] / first[0]:.0f}x the scan by the clock, {peer[1] / first[1]:.0f}x in CPU"
    show(f"music21's parse, from {SAMPLED} files", peer, f"{ratios} (target 10x)")


if __name__ == "__main__":
    main()
