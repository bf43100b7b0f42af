"""music21's own extractors, called through music21."""

import re
import warnings
from functools import lru_cache
from math import nan
from typing import Any

from core.features.context.view import View
from core.features.families.declaration import NAMED_BY_THE_SCORE, WHOLE, Family, Feature
from core.model.pitch import note_name

_PARSED = (".musicxml", ".xml", ".mxl", ".krn", ".mid", ".midi")  # by music21 itself


@lru_cache(maxsize=1)
def _instance(view: View) -> Any:
    from music21 import converter, features

    file = view.excerpt.work.file
    if file and file.suffix.lower() in _PARSED and view.excerpt.is_whole:
        stream = converter.parse(file, forceSource=True, storePickle=False)
    else:
        stream = _rebuilt(view)
    instance: Any = features.DataInstance
    return instance(stream)


def _rebuilt(view: View) -> Any:
    """A stream of the notes as we have them: after a window, a choice of parts or a hook."""
    from music21 import chord, key, meter, note, stream, tempo

    bars, notes, lines = view.score.bars, view.notes, view.lines
    chords: dict[tuple[int, int, float], list[str]] = {}
    for staff, voice, onset, pitch, spelling in zip(
        notes.staff, notes.voice, notes.onset_quarter, notes.pitch_midi, notes.spelling_fifths,
        strict=True,
    ):  # fmt: skip
        chords.setdefault((staff, voice, onset), []).append(note_name(pitch, spelling, "#", "-"))
    parts: dict[tuple[int, int], Any] = {}
    for row in lines.row:
        line, onset = (notes.staff[row], notes.voice[row]), float(notes.onset_quarter[row])
        if line not in parts:
            parts[line] = stream.Part()  # type: ignore[no-untyped-call]
            parts[line].insert(0, meter.TimeSignature(f"{bars.beats[0]}/{bars.beat_type[0]}"))
            parts[line].insert(0, key.KeySignature(int(bars.key_fifths[0])))
            for at, qpm in zip(view.score.tempo.onset_quarter, view.score.tempo.qpm, strict=True):
                parts[line].insert(float(at), tempo.MetronomeMark(number=float(qpm)))
        names = chords[*line, onset]
        sound = chord.Chord(names) if len(names) > 1 else note.Note(names[0])
        sound.quarterLength = float(notes.duration_quarter[row])
        parts[line].insert(onset, sound)
    return stream.Score(list(parts.values()))


def _extract(view: View, library: str) -> dict[str, float]:
    from music21 import features

    values: dict[str, float] = {}
    with warnings.catch_warnings(action="ignore"):
        instance = _instance(view)
        chosen = features.extractorsById("all", [library])  # type: ignore[no-untyped-call]
        for extractor_type in chosen:
            extractor = extractor_type(instance)
            names = [re.sub(r"\W+", "_", name).lower() for name in extractor.getAttributeLabels()]
            try:
                vector = [float(value) for value in extractor.extract().vector]
            except Exception:  # noqa: BLE001 - they fail in many ways, and music21 then gives 0
                vector = [nan] * len(names)
            values.update(zip(names, vector, strict=False))
    return values


# fmt: off
MUSIC21 = Family(
    "music21", "music21's extractors, under its names. Off by default: they take seconds a file.",
    WHOLE,
    (
        Feature("jsymbolic", "various", "Those that it re-implements from jSymbolic.",
                lambda v: _extract(v, "jSymbolic"), NAMED_BY_THE_SCORE),
        Feature("native", "various", "Its own.",
                lambda v: _extract(v, "native"), NAMED_BY_THE_SCORE),
    ),
)
# fmt: on
