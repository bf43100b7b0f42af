"""music21's MusicXML export, less two searches whose time grows with the square of the length."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from music21.meter.base import TimeSignature
from music21.musicxml.m21ToXml import ScoreExporter
from music21.note import Rest
from music21.spanner import Spanner, SpannerBundle
from music21.stream import Measure, Score


def export_as_it_stands(score: Score) -> bytes:
    """What `GeneralObjectExporter` gives without `makeNotation`. The score is changed."""
    _settle_short_rests(score)
    exporter = ScoreExporter(score, makeNotation=False)
    exporter.spannerBundle = _IndexedSpanners(list(score.spannerBundle))
    exporter.parse()
    return exporter.asBytes()


def _settle_short_rests(score: Score) -> None:
    """music21 would index the whole part for each rest, to learn whether it fills its bar."""
    for part in score.parts:
        metre: TimeSignature | None = None
        for measure in part.getElementsByClass(Measure):
            metre = measure.timeSignature or metre
            for rest in measure[Rest]:
                if metre and rest.fullMeasure == "auto":
                    rest.fullMeasure = rest.quarterLength == metre.barDuration.quarterLength


class _IndexedSpanners(SpannerBundle):
    """music21 would look through every slur and hairpin of the piece for each note."""

    @cached_property
    def _by_element(self) -> dict[int, list[Spanner]]:
        index = defaultdict(list)
        for spanner in self:
            for element in set(spanner.getSpannedElementIds()):
                index[element].append(spanner)
        return index

    def getBySpannedElement(self, spannedElement: Any) -> SpannerBundle:
        return SpannerBundle(self._by_element.get(id(spannedElement), []))
