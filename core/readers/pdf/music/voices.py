"""The chords of a bar sorted into voices."""

from core.readers.pdf.music.measure import Measure
from core.readers.pdf.music.written import Chord, runs_of

_SAME = 1e-3


def voices_of(measure: Measure, staves: list[int]) -> dict[int, list[list[Chord]]]:
    """For each of these staves its voices, the upper first, each with its chords in order.

    A beam across two staves stays in one voice. Grace notes stand before the chord that they
    lead to.
    """
    timings = measure.rhythm.timings
    runs = runs_of(c for c in measure.bar.chords if c.staff in staves and c in timings)
    voices: dict[int, list[list[Chord]]] = {staff: [] for staff in staves}

    def end_of(voice: list[Chord]) -> float:
        return timings[voice[-1]].onset + timings[voice[-1]].length

    for run in sorted(runs, key=lambda run: (timings[run[0]].onset, not run[0].notes, run[0].y)):
        onset = timings[run[0]].onset
        staff = measure.homes[run[0]] if measure.homes[run[0]] in staves else run[0].staff
        free = [voice for voice in voices[staff] if end_of(voice) < onset + _SAME]
        is_alone = len(voices[staff]) == 1
        free.sort(key=lambda v: (not is_alone and v[-1].stem_up != run[0].stem_up, -end_of(v)))
        if free:
            free[0] += run
        else:
            voices[staff].append(list(run))
    for group in voices.values():
        group.sort(key=lambda voice: sum(chord.y for chord in voice) / len(voice))
    for grace in measure.bar.chords:
        if grace.is_grace and grace.staff in staves:
            _add_grace(grace, voices)
    return voices


def _add_grace(grace: Chord, voices: dict[int, list[list[Chord]]]) -> None:
    hosts = [
        (
            chord.staff != grace.staff,
            chord.x - grace.x + 0.15 * abs(chord.y - grace.y),
            number,
            place,
        )
        for number, voice in enumerate(v for group in voices.values() for v in group)
        for place, chord in enumerate(voice)
        if chord.x > grace.x and not chord.is_grace
    ]
    every = [voice for group in voices.values() for voice in group]
    if hosts and not (min(hosts)[0] and voices[grace.staff]):
        _, _, number, place = min(hosts)
        every[number].insert(place, grace)
    elif voices[grace.staff]:
        voices[grace.staff][0].append(grace)
    else:
        voices[grace.staff].append([grace])
