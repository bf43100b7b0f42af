"""Which of the piano's staves each chord belongs to, where a hand strays onto the other's staff."""

from dataclasses import dataclass
from statistics import fmean

from core.readers.pdf.music.measure import Measure
from core.readers.pdf.music.written import Chord, runs_of
from core.readers.pdf.transcription import Doubt

_SAME = 1e-3
_OCTAVE = 7  # steps
_UNEASY = 0.7  # a rhythm's strain, from which voices are seen to break off or to enter
_CLOSE = 0.3  # between the claims of two staves to a beam


@dataclass(eq=False)
class _Run:
    """A beam, or a chord or rest by itself."""

    chords: list[Chord]
    start: float
    end: float
    home: int | None  # None until a beam across two staves is given to one of them

    @property
    def y(self) -> float:
        return fmean(chord.y for chord in self.chords)

    def overlap(self, other: "_Run") -> float:
        return max(min(self.end, other.end) - max(self.start, other.start) - _SAME, 0)


def add_homes(measure: Measure) -> None:
    """Fill in `measure.homes`, and doubt the bar if the choice of hand is a close one."""
    timings, piano = measure.rhythm.timings, measure.system.piano
    runs = []
    for chords in runs_of(chord for chord in measure.bar.chords if chord in timings):
        first, last = timings[chords[0]], timings[chords[-1]]
        home = chords[0].staff if len({chord.staff for chord in chords}) == 1 else None
        runs.append(_Run(chords, first.onset, last.onset + last.length, home))
    runs.sort(key=lambda run: run.start)
    bar_rests = [
        _Run([chord], 0, measure.rhythm.length, chord.staff)
        for chord in measure.bar.chords
        if not (chord.notes or chord in timings)
    ]
    every = runs + bar_rests
    for run in runs:
        if run.home is None:
            run.home, is_close = _home_of_crossing(run, every)
            if is_close or measure.rhythm.strain > _UNEASY:
                measure.doubts.add(Doubt.HANDS)
        elif len(piano) == 2 and run.home in piano and run.chords[0].notes:
            other = piano[run.home == piano[0]]
            is_stray = _is_far_inner_voice(run, other, every)
            if is_stray and _is_handed_on(other, run, every):
                run.home = other
            elif is_stray and _is_blank(other, run, every):
                run.home = other
                measure.doubts.add(Doubt.HANDS)
        measure.homes.update(dict.fromkeys(run.chords, run.home))


def _home_of_crossing(run: _Run, runs: list[_Run]) -> tuple[int, bool]:
    """The staff with the best claim to the beam, and whether another's is nearly as good.

    A staff gains by having the beam's first chord and more of the others, and a voice that has
    just ended. It loses by having other notes meanwhile.
    """
    staves = [chord.staff for chord in run.chords]

    def busy(staff: int) -> float:
        taken = sum(run.overlap(other) for other in runs if other.home == staff)
        return min(taken / max(run.end - run.start, _SAME), 1)

    def claim(staff: int) -> float:
        goes_on = _ending(staff, run.start, runs) > _starting(staff, run.start, runs)
        share = staves.count(staff) / len(staves)
        return share + 0.55 * (staff == staves[0]) + 0.5 * goes_on - 0.9 * busy(staff)

    *_, second, best = sorted(set(staves), key=claim)
    return best, claim(best) - claim(second) < _CLOSE


def _is_far_inner_voice(run: _Run, other: int, runs: list[_Run]) -> bool:
    """Whether its staff has another voice meanwhile, which lies farther from the `other` staff,
    and with which it covers more than an octave."""
    side = 1 if run.chords[0].staff > other else -1
    beside = [o for o in runs if o is not run and o.home == run.home and run.overlap(o)]
    steps = [note.step for each in (run, *beside) for chord in each.chords for note in chord.notes]
    is_inner = bool(beside) and all((each.y - run.y) * side > 0 for each in beside)
    return is_inner and max(steps) - min(steps) > _OCTAVE


def _is_blank(staff: int, run: _Run, runs: list[_Run]) -> bool:
    return not any(other.home in (staff, None) and run.overlap(other) for other in runs)


def _is_handed_on(staff: int, run: _Run, runs: list[_Run]) -> bool:
    """Whether a voice breaks off on that staff just as this one appears from nowhere."""
    own, time = run.chords[0].staff, run.start
    is_new = _starting(own, time, runs) > _ending(own, time, runs)
    return is_new and _ending(staff, time, runs) > _starting(staff, time, runs)


def _starting(staff: int, time: float, runs: list[_Run]) -> int:
    return sum(run.home == staff and abs(run.start - time) < _SAME for run in runs)


def _ending(staff: int, time: float, runs: list[_Run]) -> int:
    return sum(run.home == staff and abs(run.end - time) < _SAME for run in runs)
