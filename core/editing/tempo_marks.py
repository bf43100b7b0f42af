"""Writing into a MusicXML tree the tempo that was only judged from its words and notes."""

import numpy as np
from lxml import etree

from core.model.score import Score, TempoOrigin
from core.support.markup import Element

_DEFAULT_QPM, _NOT_DEFAULT_QPM = 120, 120.1  # readers take the first for an editor's default


def fix_tempo(root: Element, score: Score) -> None:
    """With fewer notes it would be judged otherwise, so it is set for playback, but not printed."""
    tempo = score.tempo
    if tempo.origin is TempoOrigin.MARKED:
        return
    if tempo.origin is TempoOrigin.USER and root.find(".//metronome") is not None:
        return
    for sound in root.iter("sound"):
        sound.attrib.pop("tempo", "")
    measures = root.findall("part[1]/measure")
    bars = np.searchsorted(score.bars.start_quarter, tempo.onset_quarter - 1e-6).tolist()
    for bar, qpm in dict(zip(bars, tempo.qpm.tolist(), strict=True)).items():
        if bar < len(measures):
            measure = measures[bar]
            rate = _NOT_DEFAULT_QPM if round(qpm) == _DEFAULT_QPM else qpm
            music = next(measure.iterchildren("note", "forward"), None)
            place = len(measure) if music is None else measure.index(music)
            measure.insert(place, etree.Element("sound", tempo=f"{rate:.4g}"))
