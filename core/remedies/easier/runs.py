"""Operations on a single line: fewer notes in its runs, and smaller leaps in a bass.

Each takes a bar, a hand and that hand's tones as they now stand, and gives its new tones.
"""

from itertools import groupby, pairwise

from core.model.pitch import MIDDLE_C
from core.model.reach import OCTAVE
from core.model.score import Hand
from core.notation.grid import QUARTER
from core.remedies.easier.bars import Bar, Rank, Tone, Tones
from core.remedies.easier.harmony import harmony_of

_FLURRY_SECONDS = 0.17
_SLACK = 12  # ticks, for tuplets that the grid cannot hold exactly


def reduce_runs(bar: Bar, hand: int, tones: Tones, seconds: float, shortest_run: int) -> Tones:
    """Runs of at least so many notes go in the shortest value that lasts `seconds`.

    Notes on the beat, long notes, syncopations and the theme stay. Between the beats, the note of
    the harmony or the peak of the line is preferred.
    """
    line = sorted(tone for tone in tones if not tone.grace and tone.hand == hand)
    reduced = [tone for tone in tones if tone.hand != hand]
    beat = bar.beat if bar.metre.is_compound else min(bar.beat, QUARTER)
    if any(tone.rank for tone in line):
        # Whoever can play the theme needs no other tune to go at less than half its pace.
        seconds = min(seconds, max(1.5 * bar.theme_seconds, _FLURRY_SECONDS))
    kept: Tones = []
    was_reduced = False
    for start, group in groupby(line, key=lambda tone: bar.floor(tone.start, beat)):
        inside = list(group)
        grid = _grid(bar, [tone.start - start for tone in inside], beat, seconds)
        running = _running(bar.onsets[hand], grid, shortest_run)
        for cell, members in groupby(inside, key=lambda tone: bar.floor(tone.start, grid)):
            notes = list(members)
            is_late = notes[0].start > cell
            is_bass = hand == Hand.LEFT and not kept and is_late
            is_free = all(t.start in running and t.rank < Rank.THEME for t in notes)
            if not is_free or is_bass or cell < 0 or notes[-1].end > cell + 2 * grid:
                kept += notes
                was_reduced = False
                continue
            end = min(cell + grid, bar.length)
            if is_late and not (was_reduced and kept[-1].end == cell):
                if kept and kept[-1].end > cell:  # the note that is tied into the run lasts longer
                    kept[-1] = kept[-1]._replace(end=end)
                continue
            after = next((tone for tone in line if tone.start >= end), None)
            chosen = _choose(bar, line, notes, cell, kept[-1] if kept else None, after)
            kept.append(chosen._replace(start=cell, end=end, flags=notes[0].flags * (not is_late)))
            was_reduced = True
    whole = set(kept).intersection(line)
    leaning = [t for t in tones if t.grace and any(t.start == other.start for other in whole)]
    return reduced + kept + leaning


def _grid(bar: Bar, onsets: list[int], beat: int, seconds: float) -> int:
    """The finest division of this beat that is slow enough, in twos or threes as its notes are."""
    is_in_threes = {beat // 3, 2 * beat // 3} <= set(onsets) and beat // 2 not in onsets
    parts = (12, 6, 3) if bar.metre.is_compound or is_in_threes else (8, 4, 2)
    return next((beat // n for n in parts if bar.seconds(beat // n) >= seconds), beat)


def _running(onsets: list[int], grid: int, shortest_run: int) -> set[int]:
    """The onsets in stretches of so many notes, each of which is quicker than the grid."""
    running: set[int] = set()
    for is_quick, gaps in groupby(
        pairwise(onsets), key=lambda gap: gap[1] - gap[0] < grid - _SLACK
    ):
        run = list(gaps)
        if is_quick and len(run) >= shortest_run:
            running.update(start for start, _ in run)
    return running


def _choose(
    bar: Bar, line: Tones, notes: Tones, cell: int, before: Tone | None, after: Tone | None
) -> Tone:
    if bar.is_on(cell, bar.beat) or len(notes) == 1:
        return next((tone for tone in line if tone.sounds_at(cell)), notes[0])
    start = bar.floor(cell, bar.beat)
    chord = harmony_of(bar, start, start + bar.beat).classes
    against = {t.pitch_class for t in bar.sounding(cell, cell + 1) if t.hand != notes[0].hand}
    peak = max(tone.pitch for tone in line)

    def merit(tone: Tone) -> float:
        clashes = any((tone.pitch - other) % OCTAVE in (1, 11) for other in against)
        worth = 1.5 * (tone is notes[0]) + (tone.pitch == peak)
        worth += -1.0 if clashes else 1.2 * (tone.pitch_class in chord)
        for other in filter(None, (before, after)):
            distance = abs(tone.pitch - other.pitch)
            worth -= 1.4 * (distance == 0) + 0.25 * max(distance - 5, 0) + 0.5 * (distance == 6)
        return worth

    return max(notes, key=merit)


def narrow_leaps(bar: Bar, hand: int, tones: Tones) -> Tones:
    """A bass that lies very deep rises an octave, and none of its leaps is wider than one."""
    line = sorted(tone for tone in tones if not tone.grace)
    if not line or any(tone.rank for tone in line):
        return tones
    ceiling = bar.ceiling(0, bar.length)
    low, high = min(t.pitch for t in line), max(t.pitch for t in line)
    shift = OCTAVE * (low < MIDDLE_C - 21 and high + OCTAVE <= min(ceiling, MIDDLE_C + 2))
    line = [tone._replace(pitch=tone.pitch + shift) for tone in line]
    for index, tone in enumerate(line):
        beside = [other.pitch for other in line[max(index - 1, 0) : index + 2] if other is not tone]
        is_far = beside and min(beside) - tone.pitch > OCTAVE
        if is_far and tone.pitch + OCTAVE <= ceiling:
            line[index] = tone._replace(pitch=tone.pitch + OCTAVE)
    return line


def strong_beats(bar: Bar, hand: int, tones: Tones) -> Tones:
    """A bass line keeps its first note in each half of the bar, and holds it while it fits."""
    line = sorted(tone for tone in tones if not tone.grace)
    grid = max(bar.beat, next((g for g in bar.grids if g < bar.full), bar.beat))
    kept: Tones = []
    for tone in line:
        last = kept[-1] if kept else None
        if (
            last
            and not (tone.rank or last.rank or bar.is_on(tone.start, grid))
            and last.end == tone.start
            and tone.end <= bar.floor(tone.start, grid) + grid
            and bar.clash_at(last.pitch, last.start, tone.end) is None
        ):
            kept[-1] = last._replace(end=tone.end)
        else:
            kept.append(tone)
    return kept
