"""The fingers that every method book teaches for scales, arpeggios, octaves and repeated notes.

They are strong preferences, which give way to fixed fingers and to what the hand cannot do.
Fingers count from 1 here, and 0 leaves a note to the model. Runs are listed from the thumb's end
outwards, whichever way they are played.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from core.model.score import Bools, Hand, Ints, NoteFlag
from core.technique.fingering.grips import Grips, previous
from core.technique.fingering.hand import CHOICE_FINGERS, CHOICES, LITTLE, THUMB, mirrored
from core.technique.fingering.network import Singles
from core.technique.fingering.rules import QUICK_SECONDS
from core.technique.keyboard import is_black

_DEPARTURE = 6.0
_END_DEPARTURE = 3.0  # a run's ends must also suit what lies beyond them
_OUTLYING = np.array([3.0, 3.0, 3.0, 1.0, 0.0])  # by finger
_RESTRUCK_CHORD = 4.0
_RESTRUCK_NOTE = 0.5
_OCTAVE_SCALE = 8  # notes
_LONG_SCALE = 12  # from this length, a scale need not begin or end on its keynote
_CHROMATIC = 6
_REPEATS = 3
_PAUSE = 2.5  # a note this many times as long as both its neighbours ends a run
_FIVE_FINGER_DEPARTURE = 2.0

# Each kind of scale, with the degree (from 0) that the fourth finger takes for each keynote from
# C up: in the right hand, and in the left. The other fingers follow from that one.
_SCALES = (
    ((0, 2, 4, 5, 7, 9, 11), "656463261606", "131311013134"),  # major
    ((0, 2, 3, 5, 7, 8, 11), "616463161606", "131211013154"),  # harmonic minor
    ((0, 2, 3, 5, 7, 9, 11), "656463561606", "131211013154"),  # melodic minor, going up
    ((0, 2, 3, 5, 7, 8, 10), "616463161606", "131211016154"),  # and coming down
)
_FIVE_FINGERS = (1, 2, 3, 4, 5)
_FROM_FOURTH = (4, 1, 2, 3, 1, 2, 3)
_CHROMATIC_FINGERS = (2, 3, 1, 3, 1, 2, 3, 1, 3, 1, 3, 1)  # by pitch class

Fingers = tuple[int, ...]


def textbook_costs(grips: Grips) -> Singles:
    """By grip and choice."""
    wanted, weight = np.zeros(len(grips), dtype=np.int64), np.zeros(len(grips))
    for run, fingers in _runs_with_fingers(grips):
        if fingers == _FIVE_FINGERS:
            wanted[run], weight[run] = fingers, _FIVE_FINGER_DEPARTURE
        elif fingers:
            wanted[run], weight[run] = fingers, _DEPARTURE
            weight[run[[0, -1]]] = _END_DEPARTURE
    inner, outer = (CHOICE_FINGERS[grips.size, :, slots] for slots in grips.edge_slots.T)
    costs = (weight * (wanted > 0))[:, None] * (inner + 1 != wanted[:, None])

    at = np.flatnonzero((grips.size == grips.struck) & (np.diff(grips.edges)[:, 0] == 12))
    may_take_fourth = is_black(grips.edges[at, 1:]) * (grips.reach[at, None] > 12)
    costs[at] += _DEPARTURE * ((inner[at] != THUMB) | (outer[at] < LITTLE - may_take_fourth))

    # A bass note under a distant chord, as in a waltz, takes an outer finger.
    after, before = np.roll(grips.edges[:, 0], -1), previous(grips.edges[:, 1])
    is_outlying = (grips.edges[:, 0] - after >= 12) & (grips.edges[:, 0] > before)
    at = np.flatnonzero(is_outlying & (grips.size == 1) & np.roll(grips.struck > 1, -1))
    costs[at] += _OUTLYING[inner[at]]

    # An ornament needs a finger for the note above.
    at = np.flatnonzero(grips.has(NoteFlag.TRILL | NoteFlag.ORNAMENT) & (grips.size == 1))
    highest = np.where(grips.hand[at] == Hand.RIGHT, LITTLE, THUMB)
    costs[at] += _END_DEPARTURE * (inner[at] == highest[:, None])
    return np.asarray(costs, dtype=np.float32)


def add_restriking_costs(grips: Grips, moves: Singles) -> None:
    """A repeated chord keeps its fingers, and so does a repeated note that is not quick."""
    is_again = (grips.keys_code == previous(grips.keys_code)) & ~grips.opens
    at = np.flatnonzero(is_again & ((grips.struck > 1) | (grips.gap_seconds >= QUICK_SECONDS)))
    cost = np.where(grips.struck[at] > 1, _RESTRUCK_CHORD, _RESTRUCK_NOTE)
    moves[at] += cost[:, None, None] * (1 - np.eye(CHOICES))


def _runs_with_fingers(grips: Grips) -> Iterator[tuple[Ints, Fingers]]:
    key, step = grips.edges[:, 0], grips.steps[:, 0]
    is_line = grips.is_line & ~grips.opens & (grips.size == 1)
    gap = grips.gap_seconds
    follows_pause = gap > _PAUSE * np.maximum(previous(gap), np.roll(gap, -1))
    is_line &= ~follows_pause
    for way in (1, -1):
        rise = np.where(is_line, way * step, 0)
        for run in _runs((rise >= 1) & (rise <= 2), len(_FIVE_FINGERS)):
            is_fifth = abs(key[run[-1]] - key[run[0]]) == 7
            if len(run) == len(_FIVE_FINGERS) and is_fifth and not is_black(key[run[::way]])[0]:
                yield run[::way], _FIVE_FINGERS
        for run in _runs((rise >= 1) & (rise <= 3), _OCTAVE_SCALE):
            run, hand = run[::way], Hand(grips.hand[run[0]])
            yield run, _scale(tuple(key[run].tolist()), hand)
        for run in _runs((rise >= 2) & (rise <= 5), 7):
            yield run[::way], _arpeggio(tuple(key[run[::way]].tolist()))
        for run in _runs(rise == 1, _CHROMATIC):
            yield run[::way], _chromatic(key[run[::way]].tolist())
    for run in _runs(is_line & (step == 0) & (grips.gap_seconds < QUICK_SECONDS), _REPEATS):
        yield run, _repeated(grips, run)


def _runs(continues: Bools, least: int) -> Iterator[Ints]:
    """The grips of each run of at least so many, where `continues` links one to the previous."""
    starts = np.flatnonzero(~continues)
    ends = np.append(starts[1:], len(continues))
    is_long = ends - starts >= least
    return map(np.arange, starts[is_long], ends[is_long])


@lru_cache(maxsize=1024)
def _scale(keys: tuple[int, ...], hand: Hand) -> Fingers:
    pitches = mirrored(np.array(keys), np.array(hand)).tolist()
    classes, ends = {pitch % 12 for pitch in pitches}, (pitches[0] % 12, pitches[-1] % 12)
    if len(classes) != 7 or abs(keys[7] - keys[0]) != 12:
        return ()
    fitting = [
        (tonic not in ends, kind, tonic)
        for kind, (degrees, *_) in enumerate(_SCALES)
        for tonic in classes
        if {(tonic + degree) % 12 for degree in degrees} == classes
    ]
    if not fitting:
        return ()
    is_adrift, kind, tonic = min(fitting)
    if is_adrift and len(keys) < _LONG_SCALE:
        return ()
    degrees, *fourths = _SCALES[kind]
    fourth, way = int(fourths[hand][tonic]), 1 if hand is Hand.RIGHT else -1
    places = [way * (degrees.index((pitch - tonic) % 12) - fourth) for pitch in pitches]
    fingers = [_FROM_FOURTH[place % 7] for place in places]
    if fingers[-1] == 1:
        fingers[-1] = fingers[-2] + 1
    return _from_second_finger(fingers)


@lru_cache(maxsize=1024)
def _arpeggio(keys: tuple[int, ...]) -> Fingers:
    """For a triad or a seventh over two octaves or so. The thumb takes the first white key."""
    size = len({key % 12 for key in keys})
    octaves = [upper - lower for lower, upper in zip(keys, keys[size:], strict=False)]
    if size not in (3, 4) or set(octaves) != {12} or len(keys) < 2 * size:
        return ()
    black = is_black(np.array(keys)).tolist()
    thumb = black.index(0) if 0 in black else 0
    group = [1, 2, 3, 4]
    if size == 3:
        first, _, last = np.diff(keys[thumb : thumb + 4]).tolist()
        takes_third = last == 5 or (first == 5 and last == 4 and black[thumb + 2])
        group = [1, 2, 3 if takes_third else 4]
    fingers = [group[(index - thumb) % size] for index in range(len(keys))]
    if fingers[-1] == 1:
        fingers[-1] = 5
    return tuple(fingers) if size == 3 and thumb == 2 else _from_second_finger(fingers)


def _from_second_finger(fingers: list[int]) -> Fingers:
    """The notes before the first thumb need no crossing, so they take the nearest fingers."""
    thumb = fingers.index(1)
    return (*range(2, 2 + thumb), *fingers[thumb:])


def _chromatic(keys: list[int]) -> Fingers:
    """The third finger on black keys and the thumb on white, with the second where two meet."""
    return (0, *(_CHROMATIC_FINGERS[key % 12] for key in keys[1:-1]), 0)


def _repeated(grips: Grips, run: Ints) -> Fingers:
    """Towards the thumb, in threes or fours as the beat divides."""
    if len(run) <= 4:
        return tuple(range(len(run), 0, -1))
    in_bar = grips.in_bar_quarter[run]
    value = float(np.median(np.diff(in_bar)))
    if value <= 0:
        return ()
    group = 4 if round(grips.beat_quarter[run[0]] / value) % 3 else 3
    return tuple((group - (round(in_bar[0] / value) + np.arange(len(run))) % group).tolist())
