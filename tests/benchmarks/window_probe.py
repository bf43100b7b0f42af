"""Runs the real window and prints, as JSON, what tests.benchmarks.window asks about.

It has no imports of weight at the top, so that the window starts as it does for a user.
"""

import json
import os
import sys
import time


def finish(result):
    from PySide6.QtWidgets import QApplication

    print(json.dumps(result), flush=True)
    QApplication.closeAllWindows()


def empty():
    from PySide6.QtWidgets import QApplication, QMainWindow

    class Empty(QMainWindow):
        def paintEvent(self, event):
            print(json.dumps({"music": time.time()}), flush=True)
            os._exit(0)

    application = QApplication([])
    window = Empty()
    window.resize(1280, 720)
    window.show()
    application.exec()


def with_window(script, path):
    """Start Hardbars as its command does, and step through `script(window)` as events allow."""
    import main
    from gui.cli import window as command

    start_early = command.start_early

    def start_and_attach(job):
        engraving = start_early(job)
        from PySide6.QtCore import Qt, QTimer

        from gui.window.main import MainWindow

        def show(window):
            super(MainWindow, window).show()
            steps = script(window)
            timer = QTimer(window, interval=2, timerType=Qt.TimerType.PreciseTimer)
            timer.timeout.connect(lambda: next(steps, None))
            next(steps)
            timer.start()

        MainWindow.show = show
        return engraving

    command.start_early = start_and_attach
    sys.argv = ["hardbars", path]
    main.main()


def launch(window):
    from gui.pages.page_pictures import page_pictures

    times = {}

    def painted(with_heat):
        times.setdefault("music", time.time())
        if with_heat:
            times.setdefault("heat", time.time())

    window.view.painted.connect(painted)
    page_pictures().drawn.connect(lambda: painted(False))
    while "heat" not in times:
        yield
    finish(times)


def is_settled(window):
    busy = window.opener.reading or window.opener.is_engraving
    return not busy and window.panels and window.panels.is_ready


def use(window):
    """The time from each turn of the event loop to the next, while doing one thing a turn."""
    view, document = window.view, window.document

    def timed(name, deeds):
        for deed in deeds:
            start = time.perf_counter()
            deed()
            yield
            turns.setdefault(name, []).append(time.perf_counter() - start)

    def until(condition):
        while not condition():
            yield lambda: None

    turns = {}
    while not view.pages.rows:
        yield
    yield from timed("loading", until(lambda: is_settled(window)))
    rested = time.time() + 3
    yield from timed("loading", until(lambda: time.time() > rested))
    bar = view.verticalScrollBar()
    yield from timed("scroll", [lambda: bar.setValue(bar.value() + 60)] * 300)
    view.show_bar(1)
    bars = [*view.bars_on_show()] * 40
    yield from timed("click", [lambda b=b: document.select(b) for b in bars[:80]])
    yield from timed("zoom", [lambda f=f: view.zoom_by(f) for f in [1.05] * 20 + [1 / 1.06] * 20])
    yield from timed("tempo", [lambda p=p: document.set_tempo(p / 100) for p in range(60, 90)])
    yield from timed("passage", [lambda: document.step_passage(1)] * 20)
    notes, panels = window.panels.note_actions, window.panels
    notes.fingers.show(None, every_note=False)
    rested = time.time() + 3
    yield from timed("fingering", until(lambda: time.time() > rested and is_settled(window)))
    for row in range(min(30, len(document.piece.score.played))):
        document.select_notes([row])
        yield
        typing = [lambda row=row: (notes.set_finger(1 + row % 5), view.viewport().repaint())]
        yield from timed("typed finger", typing)
    document.select_passage(0)
    yield from timed("easier", [panels.easing.make.trigger])
    companion = panels.companion
    yield from timed(
        "easier", until(lambda: companion.shown.systems and not companion.loader.is_busy)
    )
    finish(turns)


def many(window):
    from pathlib import Path

    from tests.benchmarks.processes import family, megabytes

    states = []
    rested = time.time() + 5  # until playback's helpers have started
    while time.time() < rested:
        yield
    for path in map(Path, sys.stdin.read().splitlines()):
        window.open(path)
        while not is_settled(window):
            yield
        threads = len(list(Path("/proc/self/task").iterdir()))
        states.append([megabytes(os.getpid()), threads, len(family(os.getpid()))])
    finish(states)


if __name__ == "__main__":
    if sys.argv[1] == "empty":
        empty()
    else:
        with_window({"launch": launch, "use": use, "many": many}[sys.argv[1]], sys.argv[2])
