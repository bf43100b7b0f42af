"""Runs the real window and prints, as JSON, what tests.benchmarks.window asks about.

It has no imports of weight at the top, so that the window starts as it does for a user.
"""

import json
import os
import sys
import time

COUNT_CPU = bool(os.environ.get("COUNT_CPU"))
PATIENCE_SECONDS = 240  # for any one thing that is waited for


def moment():
    """A process counts its CPU time from its start. That leaves out the engraver's."""
    return time.process_time() if COUNT_CPU else time.time()


def fail(error):
    """The window would show a dialog and live on, and the benchmark would never end."""
    import traceback

    traceback.print_exception(error)
    os._exit(1)


def until(condition, name):
    """Yields an idle deed for each turn of the event loop."""
    deadline = time.time() + PATIENCE_SECONDS
    while not condition():
        assert time.time() < deadline, f"gave up waiting for {name}"
        yield lambda: None


def finish(result):
    from PySide6.QtWidgets import QApplication

    print(json.dumps(result), flush=True)
    QApplication.closeAllWindows()


def empty():
    from PySide6.QtWidgets import QApplication, QMainWindow

    class Empty(QMainWindow):
        def paintEvent(self, event):
            print(json.dumps({"music": moment()}), flush=True)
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
            sys.excepthook = lambda _, error, __: fail(error)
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
        times.setdefault("music", moment())
        if with_heat:
            times.setdefault("heat", moment())

    window.view.painted.connect(painted)
    page_pictures().drawn.connect(lambda: painted(False))
    yield from until(lambda: "heat" in times, "the heat")
    print(json.dumps(times), flush=True)
    window.opener.close()  # or a busy engraver would take a core from the next launch
    os._exit(0)


def settle(window):
    yield from until(lambda: is_settled(window), "the score")
    finish({})


def is_settled(window):
    busy = window.opener.reading or window.opener.is_engraving
    return not busy and window.panels and window.panels.is_ready


def use(window):
    """The time from each turn of the event loop to the next, while doing one thing a turn."""
    view, document = window.view, window.document
    now, turns = time.thread_time if COUNT_CPU else time.perf_counter, {}

    def timed(name, deeds):
        own = turns.setdefault(name, [])
        for deed in deeds:
            start = now()
            deed()
            yield
            own.append(now() - start)

    def then_rest(deed, seconds, is_done=lambda: True):
        """What a deed sets off may start only after a pause."""
        yield deed
        rested = time.time() + seconds
        yield from until(lambda: time.time() > rested and is_settled(window) and is_done(), deed)

    yield from until(lambda: view.pages.rows, "the music")
    yield from timed("Loading", until(lambda: is_settled(window), "the score"))
    yield from timed("Loading", then_rest(lambda: None, 3))
    bar = view.verticalScrollBar()
    yield from timed("Scrolling", [lambda: bar.setValue(bar.value() + 60)] * 300)
    view.show_bar(1)
    bars = [*view.bars_on_show()] * 40
    yield from timed("Clicking a bar", [lambda b=b: document.select(b) for b in bars[:80]])
    factors = [1.05] * 20 + [1 / 1.06] * 20
    yield from timed("Zooming", [lambda f=f: view.zoom_by(f) for f in factors])
    yield from timed("Tempo", [lambda p=p: document.set_tempo(p / 100) for p in range(60, 90)])
    yield from timed("Next passage", [lambda: document.step_passage(1)] * 20)
    yield from timed("Heat on and off", [window.do.show_heat.trigger] * 6)
    yield from _use_remedies(window, timed, then_rest)
    finish(turns)


def _use_remedies(window, timed, then_rest):
    from PySide6.QtWidgets import QPushButton

    from core.model.player import Player, Reach
    from core.store.pupils import Pupil

    document, panels = window.document, window.panels
    notes, companion = panels.note_actions, panels.companion
    yield from timed("Fingering", then_rest(notes.show_fingering.trigger, 1.5))
    for row in range(min(30, len(document.piece.score.played))):
        document.select_notes([row])
        yield
        yield from timed("Typing a finger", [lambda row=row: notes.set_finger(1 + row % 5)])
    document.select_passage(0)
    yield from timed("An exercise", then_rest(lambda: None, 1))
    buttons = [each for each in window.findChildren(QPushButton) if "exercise" in each.text()]
    for button in buttons[:1]:
        yield from timed("An exercise", then_rest(button.click, 0, lambda: _is_drawn(companion)))
    model = panels.easing.model
    yield from timed(
        "Making it easier",
        then_rest(
            panels.easing.make.trigger, 0, lambda: not model.is_busy and _is_drawn(companion)
        ),
    )
    pupil = Pupil("Anna", Player(Reach(12, 12), 3))
    yield from timed("A new pupil", then_rest(lambda: document.players.save(pupil), 1.5))


def _is_drawn(companion):
    return companion.shown.systems and not companion.loader.is_busy


def many(window):
    from pathlib import Path

    from tests.benchmarks.processes import family, megabytes

    states = []
    rested = time.time() + 5  # until playback's helpers have started
    while time.time() < rested:
        yield
    for path in map(Path, sys.stdin.read().splitlines()):
        window.open(path)
        yield from until(lambda: is_settled(window), path.name)
        threads = len(list(Path("/proc/self/task").iterdir()))
        states.append([megabytes(os.getpid()), threads, len(family(os.getpid()))])
    finish(states)


if __name__ == "__main__":
    if sys.argv[1] == "empty":
        empty()
    else:
        with_window(
            {"launch": launch, "settle": settle, "use": use, "many": many}[sys.argv[1]], sys.argv[2]
        )
