"""Writing a tempo into a MusicXML tree, for playback alone: the page does not show it."""

import numpy as np
from lxml import etree

from core.model.score import Bars, Floats, Score, Tempo, TempoOrigin
from core.support.markup import Element, number

_DEFAULT_QPM, _NOT_DEFAULT_QPM = 120, 120.1  # readers take the first for an editor's default


def fix_tempo(root: Element, score: Score) -> None:
    """Write a tempo that was only judged, since with fewer notes it would be judged otherwise."""
    tempo = score.tempo
    if tempo.origin is TempoOrigin.MARKED:
        return
    if tempo.origin is TempoOrigin.USER and root.find(".//metronome") is not None:
        return
    write_tempo(root, score.bars, tempo, tempo.onset_quarter)


def write_tempo(root: Element, bars: Bars, tempo: Tempo, onsets_quarter: Floats) -> None:
    """Replace the playback tempos with `tempo`, stated at those onsets. `bars` are the tree's."""
    for sound in root.iter("sound"):
        sound.attrib.pop("tempo", "")
    measures, divisions = root.findall("part[1]/measure"), [1.0]
    for measure in measures:
        divisions.append(number(measure.findtext("attributes/divisions"), divisions[-1]))
    positions = np.searchsorted(bars.start_quarter, onsets_quarter + 1e-6) - 1
    for bar, onset, qpm in zip(
        positions, onsets_quarter, tempo.qpm_at(onsets_quarter), strict=True
    ):
        if (index := bars.written_id[bar]) >= len(measures):
            continue
        rate = _NOT_DEFAULT_QPM if abs(qpm - _DEFAULT_QPM) < 0.1 else qpm
        sound = etree.Element("sound", tempo=f"{rate:.4g}")
        if (delay := onset - bars.start_quarter[bar]) > 1e-6:
            etree.SubElement(sound, "offset").text = f"{delay * divisions[index + 1]:.8g}"
        measure = measures[index]
        music = next(measure.iterchildren("note", "forward"), None)
        measure.insert(len(measure) if music is None else measure.index(music), sound)
