"""Fingering for a whole score, fitted around the fingers that are printed or the user's own."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from types import MappingProxyType

import numpy as np

from core.model.player import Reach
from core.model.reach import FINGERS
from core.model.score import Bools, Floats, Ints, NoteFlag, Score, Table
from core.support.errors import HardbarsError
from core.technique.fingering import rules
from core.technique.fingering.context import describe
from core.technique.fingering.decoding import Decoder
from core.technique.fingering.equal_bars import EqualBars
from core.technique.fingering.following import add_following_costs
from core.technique.fingering.grips import Grips, find_grips, previous
from core.technique.fingering.hand import CHOICE_FINGERS, THUMB
from core.technique.fingering.network import (
    Singles,
    Weights,
    between_choices,
    edge_fingers,
    hidden_layer,
    learnt_costs,
    shipped_weights,
)
from core.technique.fingering.positions import chord_awkwardness, find_hand_moves
from core.technique.fingering.textbook import add_restriking_costs, textbook_costs
from core.technique.strokes import HANDS

_ANY_HANDS = Reach()
_NO_FINGERS: Mapping[int, int] = MappingProxyType({})


class Origin(IntEnum):
    SUGGESTED = 0
    PRINTED = 1
    OWN = 2


@dataclass(frozen=True, eq=False)
class Fingering(Table):
    """A row for each of `Score.played`. What is true of a chord is true of all its notes."""

    finger: Ints  # from 1 for the thumb
    origin: Ints  # Origin
    is_needed: Bools  # an editor would print it; always so for printed and own fingers
    changes_position: Bools  # the whole hand moves to get here, by passing the thumb or otherwise
    awkwardness: Floats  # at any speed: 0 lies under the hand, 1 is like passing the thumb
    is_unplayable: Bools  # nothing fits the hand, or the fixed fingers do not
    is_let_go: Bools  # its finger cannot stay to the note's end, and no pedal is marked

    def needed_within(self, score: Score, is_chosen: Bools) -> Bools:
        """`is_needed` for some rows only, and also wherever a hand enters them."""
        notes, is_needed = score.played, self.is_needed & is_chosen
        for hand in HANDS:
            own = np.flatnonzero(notes.hand == hand)
            entries = own[is_chosen[own] & ~np.append(False, is_chosen[own])[:-1]]
            is_needed[own] |= np.isin(notes.onset_quarter[own], notes.onset_quarter[entries])
        return is_needed


def suggest_fingering(
    score: Score,
    reach: Reach = _ANY_HANDS,
    own: Mapping[int, int] = _NO_FINGERS,
    tempo: float = 1.0,
    use_printed: bool = True,
) -> Fingering:
    """`own` maps rows of `score.played` to fingers, and `tempo` is a factor on the score's own.

    Own fingers beat printed ones, and both are obeyed even where they are impossible.
    """
    return FingeringFitter(score, reach, tempo, use_printed).fit(own)


class FingeringFitter:
    """Keeps its work on one score, so that `fit` is quick after a change of a few fingers.

    The result depends on the fingers given, and never on earlier calls. One thread at a time.
    """

    def __init__(
        self,
        score: Score,
        reach: Reach = _ANY_HANDS,
        tempo: float = 1.0,
        use_printed: bool | Bools = True,  # or which of them, by row of `score.played`
        weights: Weights | None = None,
    ) -> None:
        self._printed = score.played.finger * use_printed
        if not len(score.played):
            return
        self._grips = grips = find_grips(score, reach, tempo)
        self._stretch, self._excess = rules.chord_spans(grips)
        self._choices, self._decoder = _costs(grips, weights or shipped_weights())
        self._choices += rules.chord_costs(grips, self._stretch, self._excess, is_strict=True)
        self._choices += textbook_costs(grips)
        self._equal_bars = EqualBars(grips)

    def fit(self, own: Mapping[int, int] = _NO_FINGERS) -> Fingering:
        """`own` holds all of the user's fingers, by row of `score.played`."""
        fixed = self._printed.copy()
        origin = np.where(fixed > 0, Origin.PRINTED, Origin.SUGGESTED)
        for row, finger in own.items():
            if not 1 <= finger <= FINGERS:
                raise HardbarsError(f"There is no finger {finger}: they go from 1 to {FINGERS}.")
            fixed[row], origin[row] = finger, Origin.OWN
        if not len(fixed):
            no = fixed > 0
            return Fingering(fixed, origin, no, no, np.zeros(0), no, no)
        disobeyed = rules.disobeyed(self._grips, fixed)
        choices = self._choices + (rules.DISOBEYED * disobeyed).astype(np.float32)
        is_own = np.zeros(len(choices), dtype=bool)
        is_own[self._grips.of_note[origin == Origin.OWN]] = True
        is_fixed = disobeyed.max(axis=1) > 0
        if own:
            add_following_costs(self._grips, choices, self._changed(own), is_fixed)
        draft = self._decoder.decode(choices)
        choices += self._equal_bars.costs(draft, is_fixed, is_own)
        return self._described(self._decoder.decode(choices), fixed, origin)

    @cached_property
    def _unaided(self) -> Ints:
        return self.fit().finger

    def _changed(self, own: Mapping[int, int]) -> dict[int, int]:
        changed = {row: finger for row, finger in own.items() if finger != self._unaided[row]}
        return {int(self._grips.of_note[row]): finger - 1 for row, finger in changed.items()}

    def _described(self, chosen: Ints, fixed: Ints, origin: Ints) -> Fingering:
        grips, each = self._grips, np.arange(len(chosen))
        planned = CHOICE_FINGERS[grips.size, chosen]
        finger = np.full(len(fixed), THUMB)  # which also takes the keys beyond five
        finger[grips.row[grips.is_struck]] = planned[grips.is_struck]
        finger = np.where(fixed > 0, fixed - 1, finger)
        actual = np.where(grips.is_struck, finger[grips.row], planned)
        moves = find_hand_moves(grips, actual)

        is_misfit = (self._excess[each, chosen] > 0) | (grips.struck > FINGERS)
        is_misfit |= (actual != planned).any(axis=1)
        is_unplayable = is_misfit & ~grips.has(NoteFlag.ROLLED) & (grips.struck > 1)
        is_unplayable |= rules.is_bad_move(grips, actual[:, 0])
        is_lost = grips.is_held & ~grips.is_pedalled
        is_lost &= (planned != finger[grips.row]) | is_misfit[:, None]
        is_let_go = grips.is_dropped.copy()
        is_let_go[grips.row[is_lost]] = True
        awkwardness = moves.awkwardness + chord_awkwardness(self._stretch[each, chosen])
        return Fingering(
            finger=finger + 1,
            origin=origin,
            is_needed=moves.is_needed[grips.of_note] | (fixed > 0),
            changes_position=moves.changes_position[grips.of_note],
            awkwardness=awkwardness[grips.of_note],
            is_unplayable=is_unplayable[grips.of_note],
            is_let_go=is_let_go,
        )


def _costs(grips: Grips, weights: Weights) -> tuple[Singles, Decoder]:
    context, edges = describe(grips), edge_fingers(grips)
    hidden = hidden_layer(weights, context.features)
    costs = learnt_costs(weights, context, hidden, grips.size, edges)
    costs.moves[:, 0] += rules.move_costs(grips, is_strict=True)
    moves = between_choices(costs.moves, previous(edges), edges)
    skips = between_choices(costs.skips, previous(edges, 2), edges)
    rules.add_holding_costs(grips, moves)
    add_restriking_costs(grips, moves)
    moves[grips.opens] = 0
    skips[grips.opens | previous(grips.opens)] = 0
    return costs.choices, Decoder(moves, skips)
