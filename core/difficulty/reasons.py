"""Why some bars are hard, in a teacher's words and with the notes to point at.

What a reason says comes from the notes alone. The rating only chooses among the things that could
be said, by how much each hand and skill adds to those bars.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from core.difficulty.observations import HandBars, Observation, Topic
from core.difficulty.rating import Rating
from core.difficulty.skills import SKILLS, Skill
from core.difficulty.topics import EVENTS, TOPICS
from core.model import words
from core.model.bar_range import BarRange
from core.model.score import Floats, Hand, Ints
from core.technique.figures import FIGURES
from core.technique.strokes import HANDS

_LEAST_CONTRIBUTION = 0.05  # less would be shown as 0.0
_BACKGROUND = 0.6  # the part of the piece's usual skills that sets no bar apart
_ANY_SKILL = 0.3  # what a topic earns from the skills that it does not call on
_BRIEF = 5  # times its share of the notes, for which a brief topic counts
_NOVELTY = (0.7, 1.3)  # for a figure that the piece has everywhere, and for one only found here
_ONE_HAND = 0.78  # of what sets some bars apart, from which the other hand is passed over
_OTHER_HAND, _SAME_HAND = 0.4, 0.55  # of the first reason's merit, from which a second is given
_SECOND_WEIGHT = 1.2  # lesser topics are not worth adding to a hand's first
_FAR_LEAP, _RARE = 24, 0.05  # semitones; and the share of a hand's strokes that are in leaps

_ROW = {topic.key: row for row, topic in enumerate(TOPICS)}
_NOTED = [_ROW[key] for key in ("cross-rhythm", "syncopation", "leap")]
_KEYS = [skill.key for skill in SKILLS]
_CALLS_ON = np.array(
    [[0.65 ** t.skills.index(key) if key in t.skills else 0.0 for key in _KEYS] for t in TOPICS]
)
_WEIGHTS = np.array([topic.weight for topic in TOPICS])
_SCARCITY = np.array([_BRIEF if topic.is_brief else 1 for topic in TOPICS])


class Side(StrEnum):
    RIGHT = "right"
    LEFT = "left"
    BOTH = "both"

    @property
    def words(self) -> str:
        return "both hands" if self is Side.BOTH else f"{self} hand"


@dataclass(frozen=True, eq=False)
class Reason:
    skill: Skill
    contribution: float  # levels that this hand and skill add
    topic: Topic
    observation: Observation
    where: HandBars
    tempo: float  # the factor that `detail` is for

    @property
    def hand(self) -> Side:
        """Left or right."""
        return Side[self.where.hand.name]

    @property
    def facts(self) -> str:
        """Such as "a leap of a tenth, from C up to E, so look before you jump"."""
        return ", ".join(filter(None, (self.observation.text, self.topic.catch)))

    @property
    def text(self) -> str:
        return f"{self.hand.words}: {self.facts}"

    @property
    def short(self) -> str:
        """A few words for a bracket, such as "leap of a tenth"."""
        return self.observation.short

    @cached_property
    def notes(self) -> Ints:
        """The rows of `Score.played` that it speaks of."""
        notes = self.observation.notes
        return np.sort(
            self.where.motion.notes_of(self.observation.strokes) if notes is None else notes
        )

    @property
    def detail(self) -> str:
        """How fast its notes come, such as "eight notes a second"; empty for a brief event."""
        strokes, rows = self.where.motion.strokes, self.observation.strokes
        links = rows[1:][np.diff(rows) == 1]
        is_move = self.topic.skills[0] == "leaps"
        if not len(links) or (self.topic.is_brief and not is_move):
            return ""
        seconds = max(float(np.median(strokes.gap_seconds[links])) / self.tempo, 0.01)
        if is_move:
            return f"about {seconds:.2f} seconds for a move"
        return words.rate(1 / seconds, "notes" if np.median(strokes.size[rows]) < 2 else "chords")


@dataclass(frozen=True, eq=False)
class Explanation:
    """What sets some bars apart from their piece."""

    hand: Side
    reasons: tuple[Reason, ...]  # one or two, the chief first

    @property
    def text(self) -> str:
        """One sentence, which opens with the hand and has no full stop."""
        chief, *others = self.reasons
        if not others:
            return chief.text
        second = others[0].observation.text
        if others[0].hand is chief.hand:
            return f"{chief.text}; and watch out for {second}"
        if second == chief.observation.text:
            return f"{Side.BOTH.words}: {chief.facts}"
        return f"{chief.text}; the {others[0].hand.words} has {second}"

    @property
    def short(self) -> str:
        return self.reasons[0].short


def explain(rating: Rating, bars: BarRange) -> Explanation | None:
    """The figure or event that makes these bars harder than the rest. None if they are silent."""
    skills = rating.skills_between(*bars)
    excess = np.maximum(skills - _BACKGROUND * rating.usual_skills, (1 - _BACKGROUND) / 2 * skills)
    sounding = rating.hand_notes[bars.first : bars.last + 1].any(axis=0)
    weights = (excess.sum(axis=1) + 1e-9) * sounding
    hands = [Hand(hand) for hand in np.argsort(-weights, kind="stable").tolist()]
    hands = [hand for hand in hands if weights[hand] > (1 - _ONE_HAND) * weights.sum()]
    if not hands:
        return None
    found = []
    for chooser, row, _ in _one_or_two([_Chooser(rating, hand, bars) for hand in hands], excess):
        hand = chooser.where.hand
        column = int((excess[hand] * _CALLS_ON[row]).argmax())
        found.append(chooser.reason(row, column, skills[hand, column]))
    is_both = found[0].hand is not found[-1].hand
    return Explanation(Side.BOTH if is_both else found[0].hand, tuple(found))


def each_reason(rating: Rating, first: int, last: int) -> Iterator[Reason]:
    """A reason for each hand and skill that adds to bars `first` to `last`, strongest first.

    A skill has none if all that it adds to these bars comes from the music around them.
    """
    skills = rating.skills_between(first, last)
    choosers = [_Chooser(rating, hand, BarRange(first, last)) for hand in HANDS]
    said: set[tuple[int, int]] = set()
    for cell in np.argsort(-skills, axis=None, kind="stable").tolist():
        hand, column = divmod(cell, len(SKILLS))
        if skills[hand, column] < _LEAST_CONTRIBUTION:
            return
        if not len(choosers[hand].where.rows):
            continue

        def favour(row: int, hand: int = hand, column: int = column) -> float:
            return float(_CALLS_ON[row, column] > 0) * (0.3 if (hand, row) in said else 1.0)

        if pick := choosers[hand].best(np.eye(len(SKILLS))[column], favour):
            said.add((hand, pick.row))
            yield choosers[hand].reason(pick.row, column, skills[hand, column])


class _Pick(NamedTuple):
    chooser: "_Chooser"
    row: int  # of TOPICS
    merit: float


def _one_or_two(choosers: list["_Chooser"], excess: Floats) -> list[_Pick]:
    """The best topic of either hand, and a second if it is nearly as telling."""
    picks: list[_Pick] = []
    for chooser in choosers:
        least = _OTHER_HAND * picks[0].merit if picks else 0.0
        picks += filter(None, [chooser.best(excess[chooser.where.hand], least=least)])
    chief, *others = sorted(picks, key=lambda pick: -pick.merit)
    for row, chooser in product(() if chief.row in _NOTED else _NOTED, choosers):
        if chooser.is_striking(row):
            return [chief, _Pick(chooser, row, 0.0)]
    others = [pick for pick in others if pick.merit > _OTHER_HAND * chief.merit]
    others = [pick for pick in others if not _adds_nothing(chief.row, pick.row)]
    least = max([_SAME_HAND * chief.merit, *(pick.merit for pick in others)])
    chooser = chief.chooser
    same = chooser.best(excess[chooser.where.hand], chooser.apart_from(chief.row), least)
    return [chief, same] if same else [chief, *others]


def _adds_nothing(chief: int, second: int) -> bool:
    """Whether the second topic is only general, or repeats a chief one that covers both hands."""
    is_shared = TOPICS[second].key in ("cross-rhythm", "other-hand", "metre")
    return TOPICS[second].is_general or (is_shared and second == chief)


class _Chooser:
    """Picks the topic that best accounts for what one hand adds to some bars."""

    def __init__(self, rating: Rating, hand: Hand, bars: BarRange) -> None:
        self._rating, self.where = rating, HandBars.of(rating, hand, bars)
        self._observed: dict[int, Observation | None] = {}

    def best(
        self, skills: Floats, favour: Callable[[int], float] = lambda _: 1.0, least: float = 0.0
    ) -> _Pick | None:
        """The topic of most merit above `least`. `favour` gives each row a factor from 0 to 1."""
        general, own = _ANY_SKILL * skills.sum() + 1e-9, _CALLS_ON @ skills

        def merits(share: Floats | float, row: int | slice) -> Floats:
            scarce = np.minimum(share * _SCARCITY[row], 1)
            return np.asarray(_WEIGHTS[row] * (general * share**0.5 + own[row] * scarce**0.5))

        # An event's share is not known until it is looked for, so the likeliest are tried first.
        shares, novelty = self._figure_shares
        bounds = merits(shares, slice(None)) * novelty
        best, order = None, np.argsort(-bounds, kind="stable")
        for row, bound in zip(order.tolist(), bounds[order].tolist(), strict=True):
            if bound <= least:
                break
            if bound * (factor := favour(row)) > least and (seen := self._observe(row)):
                merit = bound if row < len(FIGURES) else float(merits(self._share(seen), row))
                if (merit := merit * factor * seen.strength) > least:
                    best, least = _Pick(self, row, merit), merit
        return best

    def apart_from(self, chief: int) -> Callable[[int], float]:
        """Favours what the chief topic leaves unsaid: other notes, a brief figure, both hands."""

        def favour(row: int) -> float:
            if row == _ROW["other-hand"] != chief:
                return 1.0
            if row == chief or TOPICS[row].weight < _SECOND_WEIGHT:
                return 0.0
            if TOPICS[row].is_brief or chief == _ROW["run"]:
                return 1.0
            own = set(seen.strokes.tolist()) if (seen := self._observe(row)) else set()
            return float(len(own.intersection(self._seen(chief).strokes.tolist())) < 0.4 * len(own))

        return favour

    def is_striking(self, row: int) -> bool:
        """Whether a teacher would speak of a figure, however little the rating makes of it.

        That is a rhythm in half of the bars at least, or a far leap in a hand that seldom leaps.
        """
        where = self.where
        if not self._figure_shares[0][row] or not (seen := self._observe(row)):
            return False
        if row == _ROW["leap"]:
            is_rare = where.figures.hand_shares[where.hand, row] < _RARE
            return bool(is_rare and np.ptp(where.motion.outer[seen.example]) >= _FAR_LEAP)
        bars = set(where.motion.strokes.bar[seen.strokes].tolist())
        return 2 * len(bars) >= len(where.bars.positions)

    def reason(self, row: int, column: int, contribution: float) -> Reason:
        skill, tempo = SKILLS[column], self._rating.tempo
        return Reason(skill, float(contribution), TOPICS[row], self._seen(row), self.where, tempo)

    def _observe(self, row: int) -> Observation | None:
        if row not in self._observed:
            self._observed[row] = TOPICS[row].observe(self.where)
        return self._observed[row]

    def _seen(self, row: int) -> Observation:
        observation = self._observe(row)
        assert observation  # no other rows are picked
        return observation

    @cached_property
    def _blame(self) -> Floats:
        """Each stroke's share of the trouble: most for the quick strokes of the hardest bars."""
        where, motion = self.where, self.where.motion
        levels = self._rating.hand_levels[motion.strokes.bar[where.span], where.hand] - 0.99
        blame = levels / np.sqrt(np.maximum(motion.until_next_quarter[where.span], 0.1))
        return np.asarray(blame / blame.sum())

    def _share(self, observation: Observation) -> float:
        rows = observation.strokes - self.where.start
        return float(self._blame[rows[(rows >= 0) & (rows < len(self._blame))]].sum())

    @cached_property
    def _figure_shares(self) -> tuple[Floats, Floats]:
        """For each topic, its share of the blame and its novelty. For an event, both are 1."""
        figures = self._rating.figures
        shares = figures.masks[:, self.where.span] @ self._blame
        usual = np.minimum(figures.hand_shares[self.where.hand] / np.maximum(shares, 1e-9), 1)
        novelty = _NOVELTY[1] - (_NOVELTY[1] - _NOVELTY[0]) * usual
        unknown = np.ones(len(EVENTS))
        return np.concatenate([shares, unknown]), np.concatenate([novelty, unknown])
