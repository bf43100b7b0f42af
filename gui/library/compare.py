"""Two or three pieces side by side, on the same scales."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QPushButton, QSizePolicy, QWidget

from core.difficulty.analysis import Analysis
from core.library.snapshot import Entry
from core.model import words
from core.piece import open_piece
from core.readers.source import load_source
from core.store.store import Store
from core.support.errors import HardbarsError
from core.support.text import capitalised
from gui.common.heat import HeatView
from gui.common.widgets import column, label, scrolling
from gui.common.worker import Worker
from gui.pages import phrases
from gui.plots.charts import SKILL_AXES, skill_shapes
from gui.state.shading import Shading
from gui.state.store_link import StoreLink


class Comparison(QWidget):
    open_requested = Signal(Path)
    closed = Signal()

    def __init__(self, link: StoreLink) -> None:
        super().__init__()
        self._link = link
        self.worker = Worker(self)
        self.back = QPushButton("Back to the library")
        self.back.clicked.connect(self.closed)
        self._scroll = scrolling(QWidget())
        self._grid = QGridLayout()
        note = "Each bar's level from start to end, and the skills, on the same scales."
        top = QHBoxLayout()
        top.addWidget(self.back)
        top.addSpacing(8)
        top.addWidget(label(note, quiet=True), 1)
        layout = column(self, margin=12, spacing=10)
        layout.addLayout(top)
        layout.addWidget(self._scroll, 1)

    def compare(self, entries: Sequence[Entry]) -> None:
        self._scroll.setWidget(page := QWidget())
        self._grid = QGridLayout(page)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(32)
        self._grid.setRowStretch(3, 2)
        self._grid.setRowStretch(4, 3)
        for place, entry in enumerate(entries):
            heading, open_it = QHBoxLayout(), QPushButton("Open")
            open_it.setAccessibleName(f"Open {entry.title}")
            open_it.clicked.connect(partial(self.open_requested.emit, Path(entry.path)))
            heading.addWidget(_line(entry.title, size=1.25, bold=True), 1)
            heading.addWidget(open_it, 0, Qt.AlignmentFlag.AlignTop)
            self._grid.addLayout(heading, 0, place)
            self._grid.addWidget(_line(entry.composer, quiet=True), 1, place)
            self._grid.setColumnStretch(place, 1)
        self.worker.stream(
            lambda: (
                (place, entry, _read(entry, self._link.store))
                for place, entry in enumerate(entries)
            ),
            lambda read: self._show(*read),
        )

    def _show(self, place: int, entry: Entry, analysis: Analysis | HardbarsError) -> None:
        from gui.plots.radar import Radar
        from gui.plots.timeline import Timeline

        if isinstance(analysis, HardbarsError):
            self._grid.addWidget(_line(str(analysis)), 2, place)
            return
        facts = QWidget()
        lines = column(facts, margin=0, spacing=2)
        lines.addWidget(_line(phrases.headline(analysis), size=1.25, bold=True))
        lines.addWidget(_line("\n".join(_facts(entry, analysis))))
        lines.addStretch()
        timeline, radar = Timeline(), Radar(SKILL_AXES, f"Skills in {entry.title}")
        for plot, least_height in ((timeline, 110), (radar, 210)):
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            plot.setMinimumHeight(least_height)
        timeline.setAccessibleName(f"Timeline of {entry.title}")
        timeline.show_shading(
            Shading(analysis, analysis, HeatView(absolute=True)), whole_scale=True
        )
        timeline.mark_on_show(range(0))
        timeline.mark_selected(range(0))
        radar.show_shapes(skill_shapes(analysis, 0, len(analysis.bar_levels) - 1))
        for row, widget in enumerate((facts, timeline, radar), start=2):
            self._grid.addWidget(widget, row, place)


def _line(text: str, size: float = 1.0, bold: bool = False, quiet: bool = False) -> QLabel:
    """A label that a long word cannot make wider than its column."""
    line = label(text, size=size, bold=bold, quiet=quiet)
    line.setMinimumWidth(1)
    line.setAlignment(Qt.AlignmentFlag.AlignTop)
    return line


def _read(entry: Entry, store: Store) -> Analysis | HardbarsError:
    import_module("pyqtgraph")  # here, or it would stall the GUI thread
    try:
        analysis = open_piece(load_source(Path(entry.path)), saved=store.load).analysis
        _ = analysis.passages  # found now, or the GUI thread would have to
        return analysis
    except HardbarsError as error:
        return error


def _facts(entry: Entry, analysis: Analysis) -> list[str]:
    chords = f"chords up to {words.interval(entry.stretch)}" if entry.stretch else "no chords"
    lines = [
        f"{words.duration(analysis.seconds)}, {entry.summary.key or 'no clear key'}, {chords}."
    ]
    if own := phrases.own_level(entry.details.level):
        lines.insert(0, own)
    if not analysis.passages:
        return [*lines, phrases.EVEN_PIECE]
    hardest = max(analysis.passages, key=lambda passage: passage.level)
    where = words.bar_range(analysis.score.bars, *hardest.bars)
    return [
        *lines,
        f"Hardest at {where}, level {hardest.level:.1f}. {capitalised(hardest.reason)}.",
    ]
