"""Finding the melody, in either hand, and the opening theme wherever it returns."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.model.pitch import MIDDLE_C, staff_step
from core.model.reach import OCTAVE
from core.model.score import Bools, Hand, Ints, NoteFlag, Notes, Score
from core.remedies.easier.bars import Rank, Role

_SLACK = 1e-3  # quarter notes
_MOTIF_NOTES = 6  # so many in a row identify it
_HEAD_NOTES = 8  # at the very opening, which count in any key and upside down
_THEME_BARS, _THEME_NOTES = 4, 32
_LONGEST_THEME_RUN = 12  # more quick notes than this are passagework
_QUICK_SECONDS = 0.22
_ORNAMENTAL_SECONDS = 0.11


class Melody(NamedTuple):
    ranks: Ints  # the Rank of each row of Score.played
    roles: list[tuple[Role, Role]]  # of each bar, by Hand
    theme_seconds: float  # from one note of the theme to the next, as a rule; else infinite
    is_shared: Bools  # for each row: the right hand plays it, but it is part of the left's figure


class _Line(NamedTuple):
    """One hand's outer notes in one bar."""

    pitches: list[int]
    gaps: list[float]  # from each to the next
    is_thick: bool  # most strokes are chords other than bare octaves

    @property
    def steps(self) -> float:
        """The share of its moves that are by step."""
        moves = [abs(b - a) for a, b in pairwise(self.pitches)]
        return sum(0 < move <= 2 for move in moves) / max(len(moves), 1)

    @property
    def is_figure(self) -> bool:
        """Whether it goes evenly round and round a few keys."""
        count = len(self.pitches)
        is_even = count >= 4 and max(self.gaps) - min(self.gaps) < _SLACK
        keys = len(set(self.pitches))
        return is_even and keys <= count / 2 and (self.steps < 0.4 or keys == 2)


def find_melody(score: Score) -> Melody:
    notes = score.played
    is_shared = _shared_figures(score)
    right, left = _skyline(score, is_shared), _bass_line(score)
    crossing = np.union1d(_crossing(score), _answers(score, right))
    lines = [_lines(score, rows, hand) for hand, rows in enumerate((right, left))]
    left_roles = [_left_role(*pair) for pair in zip(*lines, strict=True)]
    sings = np.array([role is Role.MELODY for role in left_roles])
    is_background = sings & [line.is_figure for line in lines[Hand.RIGHT]]
    tune = np.append(right[~is_background[notes.bar[right]]], left[sings[notes.bar[left]]])
    tune = np.union1d(tune, crossing)
    for bar in notes.bar[crossing].tolist():
        left_roles[bar] = Role.MELODY
    ranks = np.zeros(len(notes), dtype=np.int64)
    ranks[tune] = Rank.MELODY
    moves = np.array([role is not Role.ACCOMPANIMENT for role in left_roles])
    opening = _opening(score, tune)
    ranks[opening] = Rank.THEME
    for line in (right, left, *_voices(score)):
        line = line[moves[notes.bar[line]] | (notes.hand[line] == Hand.RIGHT)]
        ranks[_theme_rows(score, opening, line)] = Rank.THEME
    sung = [each.onset_quarter for each in score.lyrics if each.part in score.played_parts]
    ranks[tune[np.isin(notes.onset_quarter[tune].round(3), np.round(sung, 3))]] = Rank.THEME
    gaps = np.diff(score.tempo.seconds_at(notes.onset_quarter[opening]))
    pace = float(np.median(gaps)) if len(opening) >= _MOTIF_NOTES else np.inf
    return Melody(
        ranks, [(Role.MELODY, role) for role in left_roles], pace, is_shared & (ranks == 0)
    )


def _struck(score: Score, hand: Hand) -> Ints:
    return np.flatnonzero((score.played.hand == hand) & ~score.played.has(NoteFlag.GRACE))


def _tops(notes: Notes, rows: Ints) -> Ints:
    """Of these rows, the highest at each onset."""
    return np.asarray(rows[np.diff(notes.onset_quarter[rows], append=np.inf) != 0])


def _voices(score: Score) -> list[Ints]:
    """The voices as they are written, in which a fugue's subject may lie."""
    notes = score.played
    voice = np.where(notes.has(NoteFlag.GRACE), -1, notes.voice * len(score.parts) + notes.part)
    return [_tops(notes, np.flatnonzero(voice == each)) for each in np.unique(voice[voice >= 0])]


def _crossing(score: Score) -> Ints:
    """The top notes of the left hand's strokes that lie above all that the right hand plays."""
    notes, left = score.played, _bass_line(score)
    right = _tops(notes, _struck(score, Hand.RIGHT))
    if not len(right):
        return right
    ceiling = np.zeros(len(score.bars), dtype=np.int64)
    np.maximum.at(ceiling, notes.bar[right], notes.pitch_midi[right])
    tops, over = _tops(notes, _struck(score, Hand.LEFT)), ceiling[notes.bar[left]]
    return np.asarray(tops[(over > 0) & (notes.pitch_midi[left] > over)])


def _answers(score: Score, right: Ints) -> Ints:
    """High notes in which the left hand carries on the tune by step, while the right is silent."""
    notes, left = score.played, _bass_line(score)
    if not len(right):
        return right
    onset = notes.onset_quarter
    before = right[np.maximum(np.searchsorted(onset[right], onset[left], "right") - 1, 0)]
    since = onset[left] - onset[before] - notes.duration_quarter[before]
    is_near = abs(notes.pitch_midi[left] - notes.pitch_midi[before]) <= 2
    is_high = notes.pitch_midi[left] > MIDDLE_C + 4
    return np.asarray(left[is_near & is_high & (since > -_SLACK) & (since < 1)])


def _shared_figures(score: Score) -> Bools:
    """The right hand's notes in a voice that the left hand opens, while it has a voice besides."""
    notes = score.played
    line = np.column_stack([notes.bar, notes.part, notes.voice])
    _, first, voice = np.unique(line, axis=0, return_index=True, return_inverse=True)
    is_right = notes.hand == Hand.RIGHT
    is_shared = is_right & ~is_right[first][voice]
    has_tune = np.bincount(notes.bar, is_right & ~is_shared, len(score.bars)) > 0
    return np.asarray(is_shared & has_tune[notes.bar])


def _upper_voices(score: Score, rows: Ints) -> Ints:
    """The rows but for those of a figure that runs on, in a voice of its own, under the tune."""
    notes = score.played
    keys, voice = np.unique(
        np.column_stack([notes.bar[rows], notes.voice[rows]]), axis=0, return_inverse=True
    )
    bar, counts = keys[:, 0], np.bincount(voice)
    height = np.bincount(voice, notes.pitch_midi[rows]) / counts
    length = np.bincount(voice, notes.duration_quarter[rows])
    by_height = np.lexsort((height, bar))
    top = by_height[np.searchsorted(bar, bar, "right") - 1]
    is_figure = (length / counts < 0.6 * (length / counts)[top]) & (counts > 2)
    is_figure &= length[top] >= score.bars.length_quarter[bar] / 2
    return np.asarray(rows[~is_figure[voice]])


def _skyline(score: Score, is_shared: Bools) -> Ints:
    """The right hand's top notes, but for those that move under a note which it still holds."""
    notes, rows = score.played, _struck(score, Hand.RIGHT)
    rows = rows[~is_shared[rows]]
    tops = _tops(notes, _upper_voices(score, rows) if len(rows) else rows)
    # A note that is held for more than a bar has become a pedal point.
    held = np.minimum(notes.duration_quarter[tops], score.bars.metre_quarter[notes.bar[tops]] * 1.5)
    columns = (tops, notes.onset_quarter[tops], held, notes.pitch_midi[tops])
    line, until, height = [], 0.0, 0
    for row, onset, length, pitch in zip(*(column.tolist() for column in columns), strict=True):
        if onset > until - _SLACK or pitch >= height:
            line.append(row)
            until, height = onset + length, pitch
    return np.array(line, dtype=np.int64)


def _bass_line(score: Score) -> Ints:
    rows = _struck(score, Hand.LEFT)
    return np.asarray(rows[np.diff(score.played.onset_quarter[rows], prepend=-np.inf) != 0])


def _lines(score: Score, rows: Ints, hand: int) -> list[_Line]:
    notes, count = score.played, len(score.bars)
    struck = notes.take(_struck(score, Hand(hand)))
    keys = np.unique(
        np.column_stack([struck.onset_quarter, struck.pitch_midi % OCTAVE, struck.bar]), axis=0
    )
    classes = np.bincount(keys[:, 2].astype(np.int64), minlength=count).tolist()
    edges = np.searchsorted(notes.bar[rows], np.arange(count + 1)).tolist()
    pitches, gaps = notes.pitch_midi[rows].tolist(), np.diff(notes.onset_quarter[rows]).tolist()
    return [
        _Line(pitches[a:b], gaps[a : max(b - 1, a)], classes[bar] > 1.4 * (b - a))
        for bar, (a, b) in enumerate(pairwise(edges))
    ]


def _left_role(right: _Line, left: _Line) -> Role:
    if len(left.pitches) < 2 or left.is_figure:
        return Role.ACCOMPANIMENT
    if left.steps < 0.45 or len(left.pitches) < 3:
        return Role.ACCOMPANIMENT
    has_rhythm = max(left.gaps) > 1.4 * min(left.gaps)
    if not left.is_thick and (not right.pitches or (right.is_figure and has_rhythm)):
        return Role.MELODY
    return Role.LINE


def _theme_rows(score: Score, opening: Ints, line: Ints) -> Ints:
    """The rows of `line` that repeat a stretch of the tune's opening."""
    notes = score.played
    if len(opening) < _MOTIF_NOTES or len(line) < _MOTIF_NOTES:
        return line[:0]

    def motifs(rows: Ints) -> tuple[Ints, Ints, Ints]:
        steps = np.diff(staff_step(notes.pitch_midi[rows], notes.spelling_fifths[rows]))
        gaps = np.rint(np.diff(notes.onset_quarter[rows]) * 48).astype(np.int64)
        window = np.lib.stride_tricks.sliding_window_view
        size = _MOTIF_NOTES - 1
        return window(steps, size), window(gaps, size), notes.pitch_midi[rows][:-size] % OCTAVE

    steps, gaps, classes = motifs(line)
    is_match = np.zeros(len(steps), dtype=bool)
    for place, (own_steps, own_gaps, own_class) in enumerate(zip(*motifs(opening), strict=True)):
        is_same = (steps == own_steps).all(axis=1)
        if place <= _HEAD_NOTES - _MOTIF_NOTES and abs(own_steps).max() > 1:  # no mere scale
            is_same |= (steps == -own_steps).all(axis=1)
        else:
            is_same &= (classes == own_class) & bool(np.ptp(own_steps))
        is_match |= is_same & (gaps == own_gaps).all(axis=1)
    covered = np.convolve(is_match, np.ones(_MOTIF_NOTES)) > 0
    return np.asarray(line[covered])


def _opening(score: Score, tune: Ints) -> Ints:
    """The tune's first bars, as far as they are a theme and not passagework."""
    notes = score.played
    rows = tune[: _THEME_NOTES + _LONGEST_THEME_RUN + 1]
    gaps = np.diff(score.tempo.seconds_at(notes.onset_quarter[rows])).tolist()
    stop, run = min(len(rows), _THEME_NOTES), 0
    for index, gap in enumerate(gaps):
        run = run + 1 if gap < _QUICK_SECONDS else 0
        if run > _LONGEST_THEME_RUN or (run > 3 and gap < _ORNAMENTAL_SECONDS):
            stop = min(stop, index + 1 - run)
            break
    rows = rows[:stop]
    bar_quarter = score.bars.metre_quarter[notes.bar[rows]]
    since = notes.onset_quarter[rows] - notes.onset_quarter[rows[:1]].sum()
    return np.asarray(rows[since < _THEME_BARS * bar_quarter - _SLACK])
