"""Chooses the steps for some bars: for the hand's size, for the trouble, and to put it together."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from core.difficulty.analysis import Analysis
from core.difficulty.observations import HandBars
from core.difficulty.passages import Passage
from core.difficulty.reasons import Explanation, explain
from core.model import note_names, words
from core.model.bar_range import BarRange
from core.model.player import Player
from core.model.reach import OCTAVE
from core.model.score import Hand, Score
from core.remedies.advice import lines, rhythms, shapes
from core.remedies.advice.spot import Spot, Step
from core.remedies.marked_passages import landing
from core.remedies.tempo_ladder import first_tempo
from core.remedies.verdict_kind import VerdictKind, kinds_by_level
from core.remedies.wide_chords import beyond_reach
from core.support.text import capitalised
from core.technique.figures import FIGURE_NAMED, naming
from core.technique.figures.catalogue import Method
from core.technique.fingering.suggest import Fingering, suggest_fingering
from core.technique.strokes import HANDS

_MOST_STEPS = 3
_FIRST_TEMPO, _EASY_FIRST_TEMPO = 0.6, 0.7  # of the score's own
_EASY_LEVEL = 3
_SLOWEST_CLICK = 44  # a minute: a slower beat is too hard to follow, so it is divided
_SHORTEST_CLICK_QUARTER = 0.25

STEPS: dict[Method, Callable[[Spot], Step | None]] = {
    Method.PLACE_HAND: lines.place_hand,
    Method.STOP_ON_THUMBS: lines.stop_on_thumbs,
    Method.DOTTED_RHYTHMS: lines.dotted_rhythms,
    Method.BURSTS: lines.bursts,
    Method.CHANGE_FINGERS: lines.change_fingers,
    Method.MEASURED_TRILL: lines.measured_trill,
    Method.WITHOUT_ORNAMENTS: lines.without_ornaments,
    Method.NAME_ACCIDENTALS: lines.name_accidentals,
    Method.MOVING_NOTES_ALONE: shapes.moving_notes_alone,
    Method.BLOCK: shapes.block,
    Method.BASS_ALONE: shapes.bass_alone,
    Method.THERE_AND_BACK: shapes.there_and_back,
    Method.MOVE_EARLY: shapes.move_early,
    Method.THUMBS_ALONE: shapes.thumbs_alone,
    Method.EACH_VOICE: shapes.each_voice,
    Method.CHORD_TO_CHORD: shapes.chord_to_chord,
    Method.STAY_IN_KEYS: shapes.stay_in_keys,
    Method.OPEN_AND_CLOSE: shapes.open_and_close,
    Method.HOLD_AND_MOVE: shapes.hold_and_move,
    Method.CROSS_SILENTLY: shapes.cross_silently,
    Method.TAP_AGAINST_BEAT: rhythms.tap_against_beat,
    Method.COUNT_SMALLEST: rhythms.count_smallest,
    Method.COUNT_TRIPLETS: rhythms.count_triplets,
    Method.JOINT_RHYTHM: rhythms.joint_rhythm,
    Method.HANDS_APART: rhythms.hands_apart,
}


class Adviser:
    """Advice on one piece for one player. It is the same at any practice tempo.

    `fingering` is the one on the user's page, if there is one, so that the advice agrees with it.
    """

    def __init__(
        self, analysis: Analysis, player: Player = Player(), fingering: Fingering | None = None
    ) -> None:
        self._analysis, self._given = analysis.as_written, fingering
        self._reach, self._level = player.reach, player.level

    def steps(self, what: Passage | BarRange) -> tuple[Step, ...]:
        """Two or three steps, in the order to take them. Empty for bars that have no notes."""
        if isinstance(what, Passage):
            bars, explanation = what.bars, what.explanation
        elif (found := explain(self._analysis, what)) is None:
            return ()
        else:
            bars, explanation = what, found
        warnings = list(islice(self._warnings(bars), 1))
        remedies = list(islice(self._remedies(explanation), _MOST_STEPS - 1 - len(warnings)))
        steps = [*warnings, *remedies] or [self._read_through(explanation)]
        return (*steps, self._together(bars))

    @cached_property
    def _fingering(self) -> Fingering:
        if self._given is not None:
            return self._given
        analysis = self._analysis
        return suggest_fingering(analysis.score, self._reach) if self._reach else analysis.fingering

    def _spots(self, explanation: Explanation) -> list[Spot]:
        return [
            Spot(reason, lambda: self._fingering, self._reach.of(reason.where.hand))
            for reason in explanation.reasons
        ]

    def _remedies(self, explanation: Explanation) -> Iterator[Step]:
        """The first way of practising each reason's trouble, and then the second."""
        spots = self._spots(explanation)
        if len(spots) == 2 and spots[0].topic == spots[1].topic:
            del spots[1]  # what serves one hand serves the other
        ways = [_ways(spot) for spot in spots]
        while ways:
            way = ways.pop(0)
            if step := next(way, None):
                yield step
                ways.append(way)

    def _warnings(self, bars: BarRange) -> Iterator[Step]:
        """Steps about chords and broken figures that are too wide for this player."""
        if not self._reach:
            return
        table = self._analysis.score.bars
        if chords := beyond_reach(self._analysis.score, self._reach, bars):
            chord = max(chords, key=lambda chord: chord.span)
            where = capitalised(words.bar_range(table, chord.bar, chord.bar))
            more = f" These bars have {words.number(len(chords))} such chords." * (len(chords) > 1)
            yield Step(
                f"{where}, {naming.hand_name(chord.hand)}: {words.interval(chord.span)} is more "
                f"than you reach, so {chord.suggestion}.{more}"
            )
        for hand in HANDS:
            yield from self._broken_and_too_wide(HandBars.of(self._analysis, hand, bars))

    def _broken_and_too_wide(self, where: HandBars) -> Iterator[Step]:
        m, reach = where.motion, self._reach.of(where.hand)
        for name in ("broken-octaves", "tremolo", "alberti"):
            group = where.figures.group(FIGURE_NAMED[name], where.start, where.stop)
            if not (reach and group):
                continue
            sizes = np.abs(m.outer[group.links] - m.outer[group.links - 1])
            sizes = np.minimum(sizes, OCTAVE) if name == "broken-octaves" else sizes
            if sizes.max() > reach:
                end = int(group.links[sizes.argmax()])
                notes = m.outer_note[[end - 1, end]]
                bar = capitalised(naming.bar_name(m, end - 1))
                yield Step(
                    f"{bar}, {naming.hand_name(where.hand)}: {naming.interval_between(m, *notes)}, "
                    f"{naming.from_to(m, *notes)}, is more than you reach. Do not stretch for it: "
                    "let go of each key, swing the forearm across, and rest if the hand aches."
                )

    def _read_through(self, explanation: Explanation) -> Step:
        spot = self._spots(explanation)[0]
        names = spot.names(spot.motion.outer_note[spot.rows])
        return spot.step(spot.rows, f"say the notes, {names}, and pencil in a finger for the first")

    def _together(self, bars: BarRange) -> Step:
        analysis, score = self._analysis, self._analysis.score
        has_both = analysis.hand_notes[bars.first : bars.last + 1].sum(axis=0).all()
        factor = _EASY_FIRST_TEMPO if analysis.level_between(*bars) < _EASY_LEVEL else _FIRST_TEMPO
        if self._level is not None:
            factor = first_tempo(analysis, bars, self._level)
        pace = "slowly" if score.is_live else f"at {_metronome(score, bars.first, factor)}"
        text = (
            f"Play {words.bar_range(score.bars, *bars)}{' hands together' * bool(has_both)} {pace}"
        )
        if end := landing(score, bars):
            notes = end.notes[score.played.duration_quarter[end.notes] > 0]
            right = notes[score.played.hand[notes] == Hand.RIGHT]
            note = right[-1] if len(right) else notes[0]
            name = analysis.figures.motion.letter(note)
            text += f", landing on the {name} in {words.bar_range(score.bars, end.bar, end.bar)}"
        text += ". Go faster only after three clean tries in a row."
        if self._level and _stays_far_above(analysis.at_tempo(factor), bars, self._level):
            text += " Slowing down does not bring it to your level, so try an easier version too."
        return Step(text)


def _stays_far_above(slowed: Analysis, bars: BarRange, level: float) -> bool:
    """By the verdict's measure, since even a comfortable piece has bars a little above her."""
    return bool(kinds_by_level(slowed.level_between(*bars), level) == VerdictKind.NOT_YET)


def _ways(spot: Spot) -> Iterator[Step]:
    return filter(None, (STEPS[method](spot) for method in spot.reason.topic.methods))


def _metronome(score: Score, bar: int, factor: float) -> str:
    """Such as "eighth = 72"."""
    name, unit = words.tempo_unit(score, bar)
    qpm = factor * float(score.tempo.qpm_at(score.bars.start_quarter[bar]))
    while qpm / unit < _SLOWEST_CLICK:
        part = unit / (3 if name.startswith("dotted") else 2)
        if part < _SHORTEST_CLICK_QUARTER:
            break
        name, unit = note_names.value(part), part
    return f"{name} = {max(round(qpm / unit), 1)}"
