"""What the model sees of each grip and of the music around it, as small whole numbers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.model.reach import FINGERS
from core.model.score import Bools, Floats, Ints, NoteFlag
from core.technique.fingering.grips import Grips, previous
from core.technique.keyboard import half_keys, is_black

_AROUND = 8  # grips on each side
_GAP_SECONDS = np.array([0.1, 0.15, 0.22, 0.35, 0.6, 1.2])
_PACE = np.array([0.4, 0.8, 1.25, 2.5])
_FAR = 200
# Distances in half keys, in classes that grow coarser beyond an octave.
_BOUNDS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 15, 19, 25])
_SIGNED = np.arange(-_FAR, _FAR + 1)
_CLASS = len(_BOUNDS) + np.sign(_SIGNED) * _BOUNDS.searchsorted(abs(_SIGNED), "right")
_DISTANCES = 2 * len(_BOUNDS) + 1
_SIZES = len(_BOUNDS) + 1

MOVE_CODES = _DISTANCES * 4 * 2
SHAPE_CODES = (FINGERS + 1) * FINGERS * _SIZES


class Feature(NamedTuple):
    codes: Ints  # one a grip
    size: int  # the codes are below this
    is_ordered: bool = False  # neighbouring codes mean nearly the same


@dataclass(frozen=True, eq=False)
class Context:
    """A row a grip."""

    features: Ints  # a column a feature, each with its own range of numbers
    moves: Ints  # a column an edge: its move from the previous grip
    skips: Ints  # the same, from the grip before that
    shapes: Ints  # the distances between neighbouring keys, and between the outer two


def describe(grips: Grips) -> Context:
    features = find_features(grips)
    offsets = np.cumsum([0, *(each.size for each in features)])
    return Context(
        features=(np.array([each.codes for each in features]) + offsets[:-1, None]).T,
        moves=_moves(grips, 1),
        skips=_moves(grips, 2),
        shapes=(grips.size[:, None] * FINGERS + np.arange(FINGERS)) * _SIZES + _shape(grips),
    )


def find_features(grips: Grips) -> list[Feature]:
    return [*_surroundings(grips), *_timing(grips), *_own(grips)]


def _shape(grips: Grips) -> Ints:
    place = half_keys(grips.key)
    return _size(np.column_stack([np.diff(place, axis=1), place[:, -1] - place[:, 0]]))


def _distance(half_keys: Ints) -> Ints:
    return np.asarray(_CLASS.take(half_keys + _FAR, mode="clip"))


def _size(half_keys: Ints) -> Ints:
    return _distance(half_keys) - len(_BOUNDS)


def _moves(grips: Grips, back: int) -> Ints:
    place, black = half_keys(grips.edges), is_black(grips.edges)
    is_line: Bools = (grips.struck == 1) & previous(grips.struck == 1, back)
    colours = 2 * previous(black, back) + black
    distance = _distance(place - previous(place, back))
    return np.asarray((distance * 4 + colours) * 2 + is_line[:, None])


def _surroundings(grips: Grips) -> list[Feature]:
    """Where the neighbours lie, and how far the music goes each way, within the stretch."""
    here = np.arange(len(grips))
    starts = np.flatnonzero(grips.opens)
    stretch = np.cumsum(grips.opens) - 1
    first, last = starts[stretch], np.append(starts[1:], len(grips))[stretch] - 1
    inner, outer = half_keys(grips.edges).T
    black, struck = is_black(grips.edges[:, 1]), np.minimum(grips.struck, 3)
    features = []
    for way, end in ((-1, first), (1, last)):
        wanted = here + way * np.arange(1, _AROUND + 1)[:, None]
        is_there = way * wanted <= way * end
        rows = np.where(is_there, wanted, end)
        up, down = outer[rows] - outer, inner[rows] - inner
        distances = (_distance(up[:4]) + 1) * is_there[:4]
        features += [Feature(each, _DISTANCES + 1, True) for each in distances]
        features.append(Feature((_distance(down[0]) + 1) * is_there[0], _DISTANCES + 1, True))
        features.append(
            Feature(struck[rows[0]] * is_there[0] * 4 + struck[rows[1]] * is_there[1], 16)
        )
        features.append(Feature(black[rows[0]] * 4 + black[rows[1]] * 2 + black[rows[2]], 8))
        for count in (2, 4, 8):
            features.append(Feature(_size(np.maximum(up[:count].max(axis=0), 0)), _SIZES, True))
            features.append(Feature(_size(np.maximum(-down[:count].min(axis=0), 0)), _SIZES, True))
        # How many grips the line keeps its direction, and how far that takes it.
        direction = np.sign(np.diff(up, axis=0, prepend=0))
        run = np.logical_and.accumulate(direction == direction[0]).sum(axis=0)
        features.append(Feature(run * direction[0] + _AROUND, 2 * _AROUND + 1, True))
        features.append(Feature(_distance(up[run - 1, here]), _DISTANCES, True))
    return features


def _timing(grips: Grips) -> list[Feature]:
    gap = np.minimum(grips.gap_seconds, 60.0)
    next_gap = np.roll(gap, -1)
    link = np.where(grips.is_joined, 0, np.where(grips.rest_seconds > 0.05, 2, 1))
    beats = grips.in_bar_quarter / grips.beat_quarter
    weight = (beats == 0).astype(np.int64) + _is_whole(beats) + _is_whole(2 * beats)
    pace = _PACE.searchsorted(next_gap / np.maximum(gap, 1e-3))
    gaps, paces = len(_GAP_SECONDS) + 1, len(_PACE) + 1
    return [
        Feature(_GAP_SECONDS.searchsorted(gap), gaps, True),
        Feature(_GAP_SECONDS.searchsorted(next_gap), gaps, True),
        Feature(link * 3 + np.roll(link, -1), 9),
        Feature(pace, paces),
        Feature(previous(pace), paces),
        Feature(weight, 4),
    ]


def _is_whole(values: Floats) -> Ints:
    return np.asarray(abs(values - np.rint(values)) < 1e-3, dtype=np.int64)


def _own(grips: Grips) -> list[Feature]:
    black, shape = is_black(grips.edges), _shape(grips)
    is_grace = grips.has(NoteFlag.GRACE)
    is_ornament = grips.has(NoteFlag.TRILL | NoteFlag.ORNAMENT)
    holds = 2 * grips.is_held[:, 0] + (grips.edge_slots[:, 1] < grips.size - 1)
    return [
        Feature(grips.hand * 2 + (grips.struck > 1), 4),
        Feature(black[:, 0] * 2 + black[:, 1], 4),
        Feature(grips.edges[:, 1] % 12, 12),
        Feature(grips.size * 4 + holds, 4 * (FINGERS + 1)),
        Feature(np.roll(holds, -1), 4),
        Feature(is_ornament * 4 + is_grace * 2 + previous(is_grace), 8),
        Feature(shape[:, 0], _SIZES, True),
        Feature(shape[:, 1], _SIZES, True),
        Feature(shape[:, -1], _SIZES, True),
    ]
