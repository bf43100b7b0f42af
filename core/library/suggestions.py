"""Pieces to go on to from one piece, best first. Each is chosen from the rows `among`."""

import numpy as np

from core.difficulty.skills import Skill
from core.features.similarity import SIGNATURE_LENGTH, nearest
from core.library.snapshot import LibrarySnapshot
from core.model.score import Hand, Ints

MOST = 20
_BEST_STEP, _LONGEST_STEP = 0.5, 1.25  # levels
_LEAST_GAIN = 1.1  # times the present piece's load in the skill


def next_pieces(
    snapshot: LibrarySnapshot, row: int, among: Ints, skill: Skill, hand: Hand | None
) -> Ints:
    """Rows of pieces that are a little harder than `row`, both as a whole and in the skill.

    The best is half a level harder, all of it from that skill.
    """
    among = _other_music(snapshot, row, among)
    load = snapshot.emphasis.load(skill, hand)
    step, gain = snapshot.levels[among] - snapshot.levels[row], load[among] - load[row]
    fits = (step > 0) & (step <= _LONGEST_STEP) & (load[among] > _LEAST_GAIN * load[row])
    miss = abs(step - _BEST_STEP) + 2 * abs(gain - _BEST_STEP)
    return np.asarray(among[fits][np.argsort(miss[fits], kind="stable")][:MOST])


def similar_pieces(snapshot: LibrarySnapshot, row: int, among: Ints, level: float | None) -> Ints:
    """Those that lie most alike under the hands, within half a level of `level` if it is given."""
    among = _other_music(snapshot, row, among)
    if level is not None:
        among = among[abs(snapshot.levels[among] - level) < 0.501]
    rows = np.append(row, among)
    packed = b"".join(snapshot.entries[each].summary.signature for each in rows.tolist())
    signatures = np.frombuffer(packed, dtype=np.float32).reshape(-1, SIGNATURE_LENGTH)
    return rows[nearest(signatures, 0)][:MOST]


def _other_music(snapshot: LibrarySnapshot, row: int, among: Ints) -> Ints:
    """The rated rows of `among`, without copies of this piece or of one another."""
    first = {
        snapshot.entries[each].summary.digest: each
        for each in among[::-1].tolist()
        if snapshot.entries[each].summary.level
    }
    first.pop(snapshot.entries[row].summary.digest, None)
    return np.array(sorted(first.values()), dtype=np.int64)
