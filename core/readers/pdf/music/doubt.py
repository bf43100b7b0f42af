"""The doubts that come from a bar's symbols, its staves and the bars around it."""

from itertools import groupby, pairwise
from statistics import mode

from core.readers.pdf.music.measure import Measure, piano_staff_count
from core.readers.pdf.music.written import Chord
from core.readers.pdf.transcription import Doubt

_UNSURE = 0.75  # a confidence
_MOST_GRACES = 7  # in a bar; more are a cadenza
_LOCAL = {Doubt.HANDS, Doubt.EMPTY, Doubt.TIE}  # which say nothing of other bars
_REACH = 4  # bars on either side
_STRAIN = 2.0  # a rhythm's strain, times the doubtful bars within reach


def add_doubts(measures: list[Measure]) -> None:
    piano_staves = piano_staff_count(measures)
    usual_staves = mode(len(measure.system.staves) for measure in measures)
    for measure in measures:
        system = measure.system
        chords = [chord for chord in measure.bar.chords if chord.staff in system.piano]
        folded = system.piano[1:-1] if len(system.piano) > piano_staves else ()
        # A scan's systems may have run together, or lost a staff.
        is_odd = len(system.staves) > max(usual_staves, 3) or len(system.piano) < min(
            piano_staves, 2
        )
        found = {
            Doubt.EMPTY: not chords,
            Doubt.SYMBOLS: bool(chords) and _has_unclear_symbols(measure, chords),
            Doubt.SMALL_NOTES: sum(chord.is_grace for chord in chords) > _MOST_GRACES,
            Doubt.OCTAVE: any(note.is_octave_unsure for chord in chords for note in chord.notes),
            Doubt.HANDS: any(chord.notes and chord.staff in folded for chord in chords),
            Doubt.STAVES: system.page.is_scan and is_odd,
        }
        measure.doubts.update(doubt for doubt, holds in found.items() if holds)
    _doubt_clefs(measures)
    _doubt_neighbours(measures)


def _doubt_clefs(measures: list[Measure]) -> None:
    """A scan's line that opens in a new clef, unannounced, shows that a change was missed."""
    lines = [list(line) for _, line in groupby(measures, key=lambda measure: measure.system)]
    for line, (opening, *_) in pairwise(lines):
        system, following = line[0].system, opening.system
        if not system.page.is_scan or opening.title is not None:
            continue
        for staff, next_staff in zip(system.piano, following.piano, strict=False):
            clefs, next_clefs = system.staves[staff].clefs, following.staves[next_staff].clefs
            if clefs and next_clefs and clefs[-1][1] != next_clefs[0][1]:
                for measure in line:
                    if measure.bar.right > clefs[-1][0] and not _has_own_clef(line, staff):
                        measure.doubts.add(Doubt.CLEF)


def _has_own_clef(line: list[Measure], staff: int) -> bool:
    return any(on == staff and given.clef for bar in line for on, given in bar.corrections)


def _doubt_neighbours(measures: list[Measure]) -> None:
    """Whatever makes a stretch hard to read is likely to have spoilt its other bars too."""
    is_hard = [bool(measure.doubts - _LOCAL) for measure in measures]
    for index, measure in enumerate(measures):
        is_between = index > 0 and is_hard[index - 1 : index + 2] == [True, False, True]
        near = sum(is_hard[max(index - _REACH, 0) : index + _REACH + 1])
        is_strained = measure.rhythm.strain * near > _STRAIN and near > 1
        if not measure.doubts and (is_between or is_strained or near >= _REACH):
            measure.doubts.add(Doubt.NEIGHBOURS)


def _has_unclear_symbols(measure: Measure, chords: list[Chord]) -> bool:
    unsure = sum(note.head.confidence < _UNSURE for chord in chords for note in chord.notes)
    if not measure.system.page.is_scan:
        return measure.bar.strays + unsure > 0
    is_blank = len({chord.staff for chord in chords}) < len(measure.system.piano)
    return is_blank or measure.bar.strays + unsure > 1 + len(chords) // 5
