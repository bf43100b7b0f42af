"""The chords that are too wide for a player's hands, and what to do about each.

A reach is the widest interval that a hand can strike, in semitones. Only keys struck together
count: a chord marked as rolled is never too wide, and grace notes are no part of a chord.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from core.model import words
from core.model.annotation import Annotation, AnnotationKind
from core.model.bar_range import BarRange
from core.model.pitch import class_name
from core.model.player import Reach
from core.model.reach import FINGERS
from core.model.score import Bools, Floats, Hand, Ints, NoteFlag, Notes, Score
from core.technique.figures.naming import hand_name, other_hand, without_article
from core.technique.strokes import HANDS, Strokes, find_strokes

SPANS = 25  # widths that `count_spans` tells apart; the last stands for two octaves or more
_NEAR = 12  # semitones that a resting hand may move to help out
_TIME_TO_MOVE_SECONDS = 1.0  # with this long, it can come from anywhere
_SLACK_QUARTER = 1e-6
_REMINDER_BARS = 16


class Remedy(Enum):
    GIVE = auto()  # to the other hand
    OMIT = auto()
    ROLL = auto()


@dataclass(frozen=True)
class WideChord:
    bar: int
    onset_quarter: float
    hand: Hand
    span: int  # semitones
    notes: tuple[int, ...]  # `Notes.written_id` of those that lie beyond the hand
    remedy: Remedy
    spared: str = ""  # the notes to give away or leave out, such as "top E♭"

    @property
    def problem(self) -> str:
        """Such as "left hand, a tenth"."""
        return f"{hand_name(self.hand)}, {words.interval(self.span)}"

    @property
    def suggestion(self) -> str:
        return {
            Remedy.GIVE: f"give the {self.spared} to the {hand_name(other_hand(self.hand))}",
            Remedy.OMIT: f"leave out the {self.spared} (doubled)",
            Remedy.ROLL: "roll it",
        }[self.remedy]


def span_limits(reach: Reach) -> Floats:
    """The widest span of each hand, by Hand. It is infinite where no reach is given."""
    return np.array([reach.of(hand) or np.inf for hand in HANDS])


def widest_chords(strokes: Strokes) -> tuple[int, int]:
    """The widest unrolled chord of the right hand and of the left, in semitones."""
    spans = strokes.unrolled_span
    right, left = (int(spans[strokes.hand == hand].max(initial=0)) for hand in HANDS)
    return right, left


def count_spans(strokes: Strokes) -> Ints:
    """Hands x SPANS: how many strokes have each width in semitones. Rolled chords have none."""
    cells = strokes.hand * SPANS + np.minimum(strokes.unrolled_span, SPANS - 1)
    return np.bincount(cells, minlength=len(HANDS) * SPANS).reshape(len(HANDS), SPANS)


def beyond_reach(score: Score, reach: Reach, bars: BarRange | None = None) -> tuple[WideChord, ...]:
    """The chords wider than the reach, in order of time; only those in `bars`, if given."""
    if not reach:
        return ()
    strokes = find_strokes(score)
    wide = np.flatnonzero(strokes.unrolled_span > span_limits(reach)[strokes.hand])
    if bars:
        wide = wide[(strokes.bar[wide] >= bars.first) & (strokes.bar[wide] <= bars.last)]
    wide = wide[np.argsort(strokes.onset_quarter[wide], kind="stable")]
    chooser = _RemedyChooser(score, strokes, reach)
    return tuple(map(chooser.wide_chord, wide.tolist()))


def with_repeats(chords: Iterable[WideChord]) -> list[list[WideChord]]:
    """The chords in groups that have the same hand, interval and suggestion."""
    places: dict[object, list[WideChord]] = defaultdict(list)
    for chord in chords:
        places[chord.problem, chord.suggestion].append(chord)
    return list(places.values())


def reach_annotations(chords: Iterable[WideChord]) -> tuple[Annotation, ...]:
    """One remark for each hand in each bar, which rings the notes that lie beyond the hand.

    Words that were written a few bars ago are not written again, or octaves would bury the page.
    """
    groups: dict[tuple[int, Hand], list[WideChord]] = defaultdict(list)
    for chord in chords:
        groups[chord.bar, chord.hand].append(chord)
    remarks, written = [], dict[str, int]()
    for (bar, _), group in groups.items():
        text = _remark(group)
        if is_new := text not in written or bar - written[text] >= _REMINDER_BARS:
            written[text] = bar
        notes = tuple(note for chord in group for note in chord.notes)
        remarks.append(Annotation(AnnotationKind.REACH, bar, bar, text * is_new, notes))
    return tuple(remarks)


def _remark(chords: list[WideChord]) -> str:
    widest, used = max(chords, key=lambda chord: chord.span), {each.remedy for each in chords}
    size = without_article(words.interval(widest.span))
    advice = {
        Remedy.GIVE: f"ringed note to the {other_hand(widest.hand).name[0]}H",
        Remedy.OMIT: "leave out the ringed note",
        Remedy.ROLL: "roll it",
    }
    ways = ", or ".join(way for remedy, way in advice.items() if remedy in used)
    return f"{widest.hand.name[0]}H {size}: {ways}"


class _RemedyChooser:
    """Prefers the remedy that changes the sound least.

    The notes that a hand gives up are its inner ones, so the melody and the bass always stay.
    """

    def __init__(self, score: Score, strokes: Strokes, reach: Reach) -> None:
        is_main = ~score.played.has(NoteFlag.GRACE)
        self._notes = score.played.take(is_main)
        self._stroke_of_note = strokes.of_note[is_main]
        self._end_quarter = self._notes.onset_quarter + self._notes.duration_quarter
        self._latest_end_quarter = np.maximum.accumulate(self._end_quarter)
        self._strokes, self._reach = strokes, reach
        self._rows_of_hand = {hand: np.flatnonzero(strokes.hand == hand) for hand in HANDS}
        self._onsets_of_hand = {
            hand: strokes.onset_seconds[rows] for hand, rows in self._rows_of_hand.items()
        }

    def wide_chord(self, stroke: int) -> WideChord:
        strokes = self._strokes
        hand, onset = Hand(strokes.hand[stroke]), float(strokes.onset_quarter[stroke])
        rows = self._sounding_at(onset)
        sounding, in_chord = self._notes.take(rows), self._stroke_of_note[rows] == stroke
        outer = strokes.high[stroke] if hand is Hand.RIGHT else strokes.low[stroke]
        too_far = in_chord & (abs(sounding.pitch_midi - outer) > (self._reach.of(hand) or 0))
        spared = sounding.take(too_far)
        if self._other_hand_can_take(spared.pitch_midi, sounding, stroke):
            remedy = Remedy.GIVE
        elif _is_doubled(sounding, too_far):
            remedy = Remedy.OMIT
        else:
            remedy = Remedy.ROLL
        return WideChord(
            bar=int(strokes.bar[stroke]),
            onset_quarter=onset,
            hand=hand,
            span=int(strokes.span[stroke]),
            notes=tuple(spared.written_id.tolist()),
            remedy=remedy,
            spared="" if remedy is Remedy.ROLL else _names(spared, hand),
        )

    def _sounding_at(self, quarter: float) -> Ints:
        start = self._latest_end_quarter.searchsorted(quarter - _SLACK_QUARTER)
        rows = np.arange(start, self._notes.onset_quarter.searchsorted(quarter, "right"))
        is_held = self._end_quarter[rows] > quarter + _SLACK_QUARTER
        return np.asarray(rows[is_held | (self._notes.onset_quarter[rows] == quarter)])

    def _other_hand_can_take(self, pitches: Ints, sounding: Notes, stroke: int) -> bool:
        strokes, hand = self._strokes, Hand(self._strokes.hand[stroke])
        other = other_hand(hand)
        its_own = sounding.pitch_midi[sounding.hand == other]
        keys = np.union1d(its_own, pitches)
        reach = self._reach.of(other) or self._reach.of(hand) or 0
        if len(keys) > FINGERS or keys[-1] - keys[0] > reach:
            return False
        if len(its_own):
            return True
        now, onsets = strokes.onset_seconds[stroke], self._onsets_of_hand[other]
        after = int(onsets.searchsorted(now))
        around = self._rows_of_hand[other][max(after - 1, 0) : after + 1]
        is_soon = abs(strokes.onset_seconds[around] - now) < _TIME_TO_MOVE_SECONDS
        distance = np.maximum(strokes.low[around] - keys[0], keys[-1] - strokes.high[around])
        return len(around) > 0 and not (is_soon & (distance > _NEAR)).any()


def _is_doubled(sounding: Notes, spared: Bools) -> bool:
    """Whether the harmony, its bass and its top note all survive without these notes."""
    gone, kept = sounding.pitch_midi[spared], sounding.pitch_midi[~spared]
    has_double = abs(gone[:, None] - kept) % 12 == 0
    keeps_edges = (np.clip(gone, kept.min(), kept.max()) - gone) % 12 == 0
    return bool((has_double.any(axis=1) & keeps_edges).all())


def _names(notes: Notes, hand: Hand) -> str:
    names = map(class_name, notes.spelling_fifths.tolist())
    return f"{'bottom' if hand is Hand.RIGHT else 'top'} {' and '.join(names)}"
