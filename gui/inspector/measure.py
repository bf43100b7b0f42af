"""The paper's seven features for the selected bars, against the piece's average."""

from core.difficulty.analysis import Analysis
from core.difficulty.metrics import METRICS
from core.difficulty.paper import PAPER_FEATURES
from core.model import note_names
from gui.common.widgets import column, label
from gui.inspector.tab import Tab
from gui.plots.charts import FEATURE_AXES, feature_shapes
from gui.plots.radar import Radar
from gui.state.document import Document


class MeasureTab(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.heading = label(size=1.15, bold=True)
        self.radar = Radar(FEATURE_AXES, "The seven features against the piece's average")
        self.values = {feature.key: label(bold=True) for feature in PAPER_FEATURES}
        layout = column(self, spacing=1)
        layout.addWidget(self.heading)
        layout.addWidget(self.radar)
        for feature in PAPER_FEATURES:
            layout.addSpacing(7)
            layout.addWidget(self.values[feature.key])
            layout.addWidget(label(feature.meaning, quiet=True))
        layout.addSpacing(10)
        credit = "The measure is that of Miyaji, Sawada, Huang and Toda. It pools both hands."
        layout.addWidget(label(credit, quiet=True, size=0.9))
        layout.addStretch()

    def show_bars(self, analysis: Analysis, first: int, last: int, name: str) -> None:
        bars = slice(first, last + 1)
        bar_level = METRICS["paper"].values(analysis)[bars].mean()
        level = bar_level if self.document.selection else analysis.paper_level
        self.heading.setText(f"{name} · paper's level {level:.1f}")
        self.radar.show_shapes(feature_shapes(analysis, first, last, name))
        for key, text in self.values.items():
            metric = METRICS[key]
            value = metric.form.format(metric.values(analysis)[bars].mean())
            text.setText(f"{metric.name}: {value} {note_names.reworded(metric.unit)}")
