"""Who plays, how much, in what key and at what tempo."""

from collections import Counter
from collections.abc import Iterable
from math import nan

import numpy as np

from core.features.context import statistics as stats
from core.features.context.instruments import INSTRUMENT_FAMILIES, VOICE
from core.features.context.view import View
from core.features.families.declaration import (
    EVERY_SCOPE,
    NAMED_BY_THE_SCORE,
    TEXT,
    WHOLE,
    Family,
    Feature,
    Scope,
)
from core.model.pitch import note_name
from core.model.score import Floats, NoteFlag, TempoOrigin
from core.model.tonality import Mode, outside_signature
from core.readers.tempo.tempo_words import Cue, Meaning, interpret

_METRE_CLASSES = {
    2: "simple duple",
    3: "simple triple",
    4: "simple quadruple",
    6: "compound duple",
    9: "compound triple",
    12: "compound quadruple",
}
_METRE_FLAGS = ("simple", "compound", "complex", "duple", "triple", "quadruple")
_MARKS = (NoteFlag.GRACE, NoteFlag.TRILL, NoteFlag.ORNAMENT, NoteFlag.ROLLED, NoteFlag.STACCATO)
_SLOW_QPM, _FAST_QPM = 66, 120  # of a word, in common time: Andante to Allegretto lie between


def _always(view: View) -> bool:
    return True


def _listed(names: Iterable[str]) -> str | None:
    return ", ".join(dict.fromkeys(names)) or None


def _family_shares(view: View, weights: Floats | None) -> Floats:
    family = np.zeros(len(view.score.parts), dtype=np.int64)
    for instrument in view.instruments:
        family[instrument.part] = INSTRUMENT_FAMILIES.index(instrument.family)
    return stats.shares(family[view.notes.part], len(INSTRUMENT_FAMILIES), weights)


def _note_ratios(view: View) -> dict[str, float]:
    counts = np.bincount(view.notes.part, minlength=len(view.score.parts))
    return {
        f"{upper.name}_to_{lower.name}": stats.ratio(counts[upper.part], counts[lower.part])
        for index, upper in enumerate(view.instruments)
        for lower in view.instruments[index + 1 :]
    }


def _program(view: View) -> int | None:
    return view.score.parts[view.instruments[0].part].program_midi


def _extreme(view: View, highest: bool) -> str:
    pitches = view.notes.pitch_midi
    row = pitches.argmax() if highest else pitches.argmin()
    return note_name(int(pitches[row]), int(view.notes.spelling_fifths[row]), "#", "b")


def _tempo_meaning(view: View) -> Meaning | None:
    meaning = interpret(view.score.tempo.words)
    return meaning if meaning and meaning.cue in (Cue.PACE, Cue.MOOD, Cue.DANCE) else None


def _tempo_term(view: View) -> str | None:
    meaning = _tempo_meaning(view)
    return meaning.words if meaning and meaning.words else None


def _tempo_class(view: View) -> str | None:
    meaning = _tempo_meaning(view)
    if meaning is None:
        return None
    return ("slow", "moderate", "fast")[(meaning.value > _SLOW_QPM) + (meaning.value > _FAST_QPM)]


def _tempi(view: View) -> tuple[float, ...]:
    tempo, excerpt = view.score.tempo, view.excerpt
    if tempo.origin is TempoOrigin.ASSUMED or view.score.is_live:
        return nan, nan, nan
    edges = np.clip([*tempo.onset_quarter, np.inf], excerpt.start_quarter, excerpt.end_quarter)
    opening = float(tempo.qpm_at(excerpt.start_quarter))
    return opening, *stats.weighted_spread(tempo.qpm, np.diff(edges))


def _signature(view: View) -> tuple[int, int]:
    return int(view.score.bars.beats[0]), int(view.score.bars.beat_type[0])


def _metre_flags(view: View) -> list[float]:
    words = _METRE_CLASSES.get(_signature(view)[0], "complex").split()
    return [flag in words for flag in _METRE_FLAGS]


def _metres(view: View) -> int:
    return len(set(zip(view.score.bars.beats, view.score.bars.beat_type, strict=True)))


def _by_window(view: View, times: Floats, start: float, length: float, window: float) -> float:
    """The standard deviation of the rate of notes over whole windows."""
    count = int(length // window)
    rates = np.bincount(np.maximum((times - start) // window, 0).astype(np.int64), minlength=count)
    return stats.spread(rates[:count] / window)[1]


def _unevenness_in_seconds(view: View) -> float:
    start = float(view.score.tempo.seconds_at(view.excerpt.start_quarter))
    return _by_window(view, view.onset_seconds, start, view.excerpt.seconds, 5)


def _unevenness_in_quarters(view: View) -> float:
    quarters = _notated(view, view.excerpt.quarters, otherwise=0)
    return _by_window(view, view.notes.onset_quarter, view.excerpt.start_quarter, quarters, 8)


def _notated(view: View, value: float, otherwise: float = nan) -> float:
    return otherwise if view.score.is_live else value


# fmt: off
SCORING = Family(
    "scoring", "The parts and their instruments.", WHOLE,
    (
        Feature("parts", TEXT, "The parts in score order.",
                lambda v: _listed(p.name for p in v.instruments)),
        Feature("instruments", TEXT, "The distinct instruments.",
                lambda v: _listed(p.kind for p in v.instruments)),
        Feature("voices", TEXT, "The vocal parts.",
                lambda v: _listed(p.name for p in v.instruments if p.family == VOICE)),
        Feature("families", TEXT, "The distinct families of instruments.",
                lambda v: _listed(p.family for p in v.instruments)),
        Feature("written_parts", "parts", "The parts in the file.", lambda v: len(v.score.parts)),
        Feature("instrument_count", "instruments", "How many instruments are distinct.",
                lambda v: len({p.kind for p in v.instruments})),
        Feature("family_parts", "parts", "The parts of each family.",
                lambda v: [Counter(p.family for p in v.instruments)[f]
                           for f in INSTRUMENT_FAMILIES],
                INSTRUMENT_FAMILIES),
    ),
    _always,
)

INSTRUMENTS = Family(
    "instruments", "How the notes are shared among the instruments.", EVERY_SCOPE,
    (
        Feature("family_notes", "share", "The notes that each family plays.",
                lambda v: _family_shares(v, None), INSTRUMENT_FAMILIES, WHOLE),
        Feature("family_time", "share", "The same, weighted by duration.",
                lambda v: _family_shares(v, v.notes.duration_quarter), INSTRUMENT_FAMILIES, WHOLE),
        Feature("note_ratio", "ratio", "For each two parts, the upper's notes over the lower's.",
                _note_ratios, NAMED_BY_THE_SCORE, WHOLE),
        Feature("note_share", "share", "This scope's part of all the notes, with grace notes.",
                lambda v: len(v.written) / len(v.score.notes), (), EVERY_SCOPE[1:]),
        Feature("time_share", "share", "The time during which this scope sounds.",
                lambda v: stats.ratio(v.slices.heard_quarters.sum(), v.excerpt.quarters)),
        Feature("program", "number", "The General MIDI program, from 0.",
                _program, (), (Scope.PART,)),
    ),
)

CORE = Family(
    "core", "How much music there is.", EVERY_SCOPE,
    (
        Feature("parts", "parts", "The parts in the scope.", lambda v: len(v.instruments),
                (), (Scope.SCORE, Scope.FAMILY, Scope.INSTRUMENT)),
        Feature("bars", "bars", "The bars.", lambda v: _notated(v, len(v.score.bars)), (), WHOLE),
        Feature("quarters", "quarters", "The length.",
                lambda v: _notated(v, v.excerpt.quarters), (), WHOLE),
        Feature("seconds", "seconds", "The playing time.", lambda v: v.excerpt.seconds, (), WHOLE),
        Feature("notes", "notes", "The notes struck, those of chords too, without grace notes.",
                lambda v: len(v.notes)),
        Feature("notes_per_part", "notes", "The mean over the parts.",
                lambda v: stats.ratio(len(v.notes), len(v.instruments))),
        Feature("chords", "chords", "The times that a line strikes several notes together.",
                lambda v: np.count_nonzero(v.lines.chord_size > 1)),
        Feature("sounding_bars", "bars", "The bars in which a note sounds.",
                lambda v: _notated(v, v.sounding_bars.any(axis=0).sum())),
        Feature("sounding_bars_per_part", "bars", "The mean over the parts.",
                lambda v: _notated(v, stats.mean(v.sounding_bars.sum(axis=1)))),
        Feature("marked", "share", "The notes that are grace notes, or carry each sign.",
                lambda v: [stats.mean(v.written.has(mark)) for mark in _MARKS],
                ("grace", "trill", "mordent_or_turn", "rolled", "staccato")),
    ),
    _always,
)

KEY = Family(
    "key", "The annotated global key, or else an estimate from the notes.", WHOLE,
    (
        Feature("name", TEXT, "Such as F♯ minor.", lambda v: v.excerpt.key.name),
        Feature("signature_kind", TEXT, "Whether that key's signature is sharp, flat or natural.",
                lambda v: ("natural", "sharp", "flat")[np.sign(v.excerpt.key.fifths)]),
        Feature("tonic", "pitch class", "The tonic, where C is 0.", lambda v: v.excerpt.key.tonic),
        Feature("minor", "0 or 1", "Whether the key is minor.",
                lambda v: v.excerpt.key.mode is Mode.MINOR),
        Feature("fifths", "sharps", "That key's signature; flats are negative.",
                lambda v: v.excerpt.key.fifths),
        Feature("certainty", "correlation", "How well the notes fit the estimated key.",
                lambda v: v.excerpt.estimated_key.certainty),
        Feature("written_fifths", "sharps", "The opening signature.",
                lambda v: v.score.bars.key_fifths[0]),
        Feature("signature_changes", "changes", "How often the signature changes.",
                lambda v: np.count_nonzero(np.diff(v.score.bars.key_fifths))),
        Feature("outside_signature", "share", "The notes outside the signature's scale.",
                lambda v: stats.mean(outside_signature(v.notes, v.score.bars))),
    ),
)

TEMPO = Family(
    "tempo", "The tempo, as the score gives it.", WHOLE,
    (
        Feature("words", TEXT, "The tempo words that open the piece.",
                lambda v: v.score.tempo.words or None),
        Feature("term", TEXT, "Their head word, such as allegro.", _tempo_term),
        Feature("class", TEXT, "Whether they are slow, moderate or fast.", _tempo_class),
        Feature("source", TEXT, "Where features in seconds get a tempo: marked, word or assumed.",
                lambda v: v.score.tempo.origin.value),
        Feature("qpm", "quarters a minute", "The tempo, unless it is only assumed.",
                _tempi, ("first", *stats.SPREAD)),
    ),
    _always,
)

METRE = Family(
    "metre", "The time signature. A live recording has none.", WHOLE,
    (
        Feature("signature", TEXT, "The first time signature.",
                lambda v: "{}/{}".format(*_signature(v))),
        Feature("class", TEXT, "Such as compound duple; or other.",
                lambda v: _METRE_CLASSES.get(_signature(v)[0], "other")),
        Feature("first", "number", "Its two numbers.", _signature, ("numerator", "denominator")),
        Feature("beats", "beats", "Its beats in a bar: two in 6/8, and one in 3/8.",
                lambda v: v.score.bars.metre_quarter[0] / v.score.bars.pulse_quarter[0]),
        Feature("is", "0 or 1", "Its kind.", _metre_flags, _METRE_FLAGS),
        Feature("signatures", "signatures", "How many time signatures are distinct.", _metres),
    ),
    lambda v: not v.score.is_live,
)

AMBITUS = Family(
    "ambitus", "The range, at sounding pitch.", EVERY_SCOPE,
    (
        Feature("lowest_note", TEXT, "Such as Bb2.", lambda v: _extreme(v, highest=False)),
        Feature("highest_note", TEXT, "Such as F#5.", lambda v: _extreme(v, highest=True)),
        Feature("lowest", "MIDI pitch", "The lowest note.", lambda v: v.notes.pitch_midi.min()),
        Feature("highest", "MIDI pitch", "The highest note.", lambda v: v.notes.pitch_midi.max()),
        Feature("range", "semitones", "From one to the other.",
                lambda v: np.ptp(v.notes.pitch_midi)),
    ),
)

DENSITY = Family(
    "density", "How thickly the notes come.", EVERY_SCOPE,
    (
        Feature("per_beat", "notes", "Notes a beat.",
                lambda v: stats.ratio(len(v.notes), v.excerpt.bar_beats.sum())),
        Feature("per_part_and_beat", "notes", "The same, as a mean over the parts.",
                lambda v: stats.ratio(len(v.notes),
                                      v.excerpt.bar_beats.sum() * len(v.instruments))),
        Feature("per_sounding_beat", "notes", "Notes a beat, in the bars where the scope sounds.",
                lambda v: stats.ratio(len(v.notes), v.sounding_beats)),
        Feature("per_quarter", "notes", "Notes a quarter.",
                lambda v: _notated(v, stats.ratio(len(v.notes), v.excerpt.quarters))),
        Feature("per_quarter_sd", "notes", "Its standard deviation over runs of eight quarters.",
                _unevenness_in_quarters),
        Feature("per_second", "notes", "Notes a second.",
                lambda v: stats.ratio(len(v.notes), v.excerpt.seconds)),
        Feature("per_second_sd", "notes", "Its standard deviation over runs of five seconds.",
                _unevenness_in_seconds),
    ),
    _always,
)
# fmt: on
