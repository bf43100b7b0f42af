"""Which of the curves between notes of one pitch are ties, once the notes have their times."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from core.readers.pdf.music.measure import Measure, role_of
from core.readers.pdf.music.written import Chord, Note
from core.readers.pdf.transcription import Doubt

_SAME = 1e-3


class _Pair(NamedTuple):
    """A note, and a later one of its pitch."""

    source: Measure  # of the first
    first: Note
    second: Note
    wait: float  # from the end of the first to the start of the second
    has_curve: bool


def add_tied_notes(measure: Measure, before: Measure | None) -> None:
    """Tie the notes of this bar to earlier ones. A tie carries its accidental on."""
    chord_of = {note: chord for chord in measure.bar.chords for note in chord.notes}
    onsets = {note: measure.onset_of(chord) for note, chord in chord_of.items()}
    pairs = [
        pair for source in (before, measure) if source for pair in _pairs(source, measure, onsets)
    ]
    arrivals = Counter(onsets[note] for note in {pair.second for pair in pairs if pair.has_curve})
    for pair in pairs:
        # An arpeggio may be tied into a chord note by note, where a lone curve would be a slur.
        is_gathered = pair.wait > 0 and arrivals[onsets[pair.second]] > 1
        if pair.has_curve and (abs(pair.wait) < _SAME or is_gathered or _is_next(pair, measure)):
            _tie(pair, measure)
    if measure.system.page.is_scan:  # where the ties inside a chord are easily missed
        tied = {chord_of[note] for note, pitched in measure.pitches.items() if pitched.is_tied}
        for pair in pairs:
            if abs(pair.wait) < _SAME and chord_of[pair.second] in tied:
                _tie(pair, measure)

    # A tie that is missed matters where the bar strikes little else.
    struck = {note for note, pitched in measure.pitches.items() if not pitched.is_tied}
    may_be_missed = measure.system.page.is_scan and len(struck) < len(measure.pitches)
    loose = {
        pair.second
        for pair in pairs
        if pair.has_curve
        or pair.second.is_tied_over
        or (may_be_missed and abs(pair.wait) < _SAME and onsets[pair.second] == 0)
    }
    if 2 * len(loose & struck) >= len(struck) > 0:
        measure.doubts.add(Doubt.TIE)


def _pairs(source: Measure, measure: Measure, onsets: dict[Note, float]) -> Iterator[_Pair]:
    """The pairs from a note of `source` to one of `measure` that a tie does or could join."""
    is_line_break = source.system is not measure.system
    shift = 0.0 if source is measure else source.rhythm.length
    alike: dict[tuple[int, int], list[Note]] = {}
    for note, pitched in measure.pitches.items():
        alike.setdefault((role_of(measure.system, note.staff), pitched.step), []).append(note)
    placed = [(c, n) for c in source.bar.chords for n in c.notes if n in source.pitches]
    last = {(note.staff, note.step): note for _, note in placed}
    for chord, note in placed:
        end = _end(source, chord) - shift
        is_last = last[note.staff, note.step].left < note.right
        for later in alike.get((role_of(source.system, note.staff), source.pitches[note].step), ()):
            wait = onsets[later] - end
            opens_bar = source is not measure and onsets[later] == 0 and is_last
            if later in note.tied_to:
                yield _Pair(source, note, later, wait, has_curve=True)
            elif opens_bar or (later is not note and abs(wait) < _SAME and not chord.is_grace):
                has_curve = is_line_break and (note.ties_over or later.is_tied_over)
                yield _Pair(source, note, later, wait, has_curve)


def _end(measure: Measure, chord: Chord) -> float:
    timing = measure.rhythm.timings.get(chord)
    return timing.onset + timing.length if timing else measure.onset_of(chord)


def _is_next(pair: _Pair, measure: Measure) -> bool:
    """Whether nothing on their staff stands between the two, as it would under a slur."""
    first, second = pair.first, pair.second
    return pair.source.system is measure.system and not any(
        chord.staff == first.staff and first.right < chord.x < second.left - first.head.width
        for chord in (*pair.source.bar.chords, *measure.bar.chords)
    )


def _tie(pair: _Pair, measure: Measure) -> None:
    first, second = pair.source.pitches[pair.first], measure.pitches[pair.second]
    if not (first.ties_on or second.is_tied) and pair.second.accidental in (None, first.alter):
        first.ties_on = second.is_tied = True
        second.alter = first.alter
