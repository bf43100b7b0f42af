"""The versions of one hand in one bar, from the gentlest change to the plainest.

A rung means the same in every bar of one role, so a phrase on one rung has one pattern.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from math import sqrt

from core.difficulty import skills
from core.difficulty.skills import Skill
from core.model.reach import OCTAVE
from core.model.score import Hand, Ints
from core.remedies.easier import accompaniment, chords, closing, runs
from core.remedies.easier.bars import SHARED, Bar, Rank, Role, Tone, Tones
from core.remedies.easier.request import Hold, Request
from core.remedies.easier.texture import as_table


@dataclass(frozen=True, eq=False)
class Operation:
    apply: Callable[[Bar, int, Tones], Tones]
    change: str  # in the user's words
    eases: tuple[Skill, ...]
    alters_melody: bool = False
    outdoes: tuple[str, ...] = ()  # earlier changes that then need no mention
    is_new_pattern: bool = False  # it leaves nothing to see of what came before


_SPEED = (skills.SPEED, skills.FINGERING, skills.RHYTHM, skills.COORDINATION, skills.READING)
_THICKNESS = (skills.CHORDS, skills.STRETCH, skills.READING)
_DISTANCE = (skills.LEAPS, skills.STRETCH, skills.FINGERING, skills.COORDINATION)

ORNAMENTS = Operation(chords.drop_ornaments, "ornaments are left out", (skills.SPEED,), True)
OCTAVES = Operation(chords.drop_octaves, "octaves become single notes", (*_THICKNESS, skills.LEAPS))
BROKEN_OCTAVES = Operation(
    chords.join_broken_octaves, "broken octaves become single notes", (*_SPEED, *_DISTANCE), True
)
THREE, TWO = (
    Operation(partial(chords.thin_chords, most=most), "chords have fewer notes", _THICKNESS)
    for most in (3, 2)
)
SHARE = Operation(
    chords.share_with_free_hand,
    "the left hand takes the lower notes",
    (*_THICKNESS, skills.COORDINATION),
)
INNER = Operation(chords.inner_voices_on_beats, "inner voices move only on the beats", _SPEED)
ONE_LINE = Operation(
    chords.one_line, "chords and inner voices become one line", (*_THICKNESS, *_SPEED)
)
CLOSE = Operation(
    closing.close_up, "the accompaniment is closed up to lie under the hand", _DISTANCE
)
DOWN = Operation(
    closing.bring_down,
    "the accompaniment moves down an octave",
    (skills.COORDINATION, skills.READING),
)
SINGLE = Operation(
    closing.single_notes,
    "the accompaniment goes in single notes",
    _THICKNESS,
    outdoes=(TWO.change, OCTAVES.change),
)
SLOWER = Operation(accompaniment.slow_down, "the accompaniment moves in longer notes", _SPEED)
BLOCKS, PAIRS, BASS = (
    Operation(partial(accompaniment.block_chords, size=size), change, eases, is_new_pattern=True)
    for size, change, eases in (
        (3, "the accompaniment becomes one chord for each harmony", (*_SPEED, skills.LEAPS)),
        (2, "the accompaniment becomes two notes for each harmony", skills.SKILLS),
        (1, "the accompaniment becomes the bass alone", skills.SKILLS),
    )
)
LONG_BASS = Operation(
    accompaniment.long_basses,
    "the accompaniment becomes the bass alone",
    skills.SKILLS,
    is_new_pattern=True,
)
NARROW = Operation(runs.narrow_leaps, "low notes move up an octave", (*_DISTANCE, skills.READING))
STRONG = Operation(runs.strong_beats, "the bass keeps only its strong beats", _SPEED)


def _runs(seconds: float, shortest_run: int) -> Operation:
    apply = partial(runs.reduce_runs, seconds=seconds, shortest_run=shortest_run)
    return Operation(apply, "runs keep their main notes, in longer values", _SPEED, True)


_PLAIN = (ORNAMENTS, OCTAVES, BROKEN_OCTAVES)
_LINE = (*_PLAIN, SHARE, ONE_LINE)
_CLOSED = (*_PLAIN, TWO, DOWN, CLOSE)
_BASS = (*_LINE, NARROW)
_BARE = (ORNAMENTS, DOWN)
_FLURRIES, _QUICK, _BRISK, _STEADY = _runs(0.11, 3), _runs(0.17, 5), _runs(0.26, 5), _runs(0.34, 5)
# fmt: off
_LADDERS: dict[Role, tuple[tuple[Operation, ...], ...]] = {
    Role.MELODY: (
        (ORNAMENTS,), _PLAIN, (*_PLAIN, THREE), (*_PLAIN, SHARE, TWO, INNER), _LINE,
        (*_LINE, _FLURRIES), (*_LINE, _FLURRIES, _QUICK), (*_LINE, _FLURRIES, _runs(0.17, 3)),
        (*_LINE, _runs(0.17, 3), _BRISK), (*_LINE, _runs(0.17, 3), _STEADY),
    ),
    Role.LINE: (
        _PLAIN, (*_PLAIN, THREE), (*_PLAIN, THREE), (*_PLAIN, TWO), _BASS,
        (*_BASS, _runs(0.17, 2)), (*_BASS, _runs(0.17, 2)), (*_BASS, _runs(0.26, 2)),
        (*_BASS, _runs(0.34, 2)), (*_BASS, _runs(0.6, 1)), (*_BASS, _runs(0.6, 1)),
        (*_BASS, _runs(0.6, 1), STRONG),
    ),
    Role.ACCOMPANIMENT: (
        _PLAIN, (*_PLAIN, THREE), (*_PLAIN, THREE, CLOSE), _CLOSED, (*_CLOSED, SINGLE),
        (*_CLOSED, SLOWER), (*_BARE, BLOCKS), (*_CLOSED, SINGLE, SLOWER), (*_BARE, PAIRS),
        (*_CLOSED, SINGLE, SLOWER, SLOWER), (*_BARE, BASS), (*_BARE, LONG_BASS),
    ),
}
# fmt: on
RUNGS = max(map(len, _LADDERS.values())) + 1  # with the first, on which nothing changes

# What it costs to lose a note.
_LOSS = {Rank.HARMONY: 1.0, Rank.MELODY: 5.0, Rank.THEME: 12.0}
_MOVED_OCTAVE = 0.45  # for a note that only moves to another octave
_STILL_HEARD = 0.85  # the share of a loss, if the same key is struck elsewhere in the bar
_OUTLINE, _PASSING_SECONDS = 2.0, 0.2  # a melody note slower than this is part of its outline
_COLOUR = 8.0  # for each note of the bar, if its pitch classes were wholly different
_ORNAMENT = 0.6


@dataclass(frozen=True, eq=False)
class Version:
    tones: Tones
    changes: tuple[str, ...] = ()
    cost: float = 0.0  # how much of the music is lost, in notes of the harmony

    @cached_property
    def table(self) -> Ints:
        return as_table(self.tones)

    def moved(self, semitones: int) -> "Version":
        if not semitones:
            return self
        return Version([t._replace(pitch=t.pitch + semitones) for t in self.tones], self.changes)

    @cached_property
    def unshared(self) -> "Version":
        """Without the ends of the left hand's figures, which mean nothing once those are gone."""
        tones = [tone for tone in self.tones if not tone.flags & SHARED]
        if len(tones) == len(self.tones):
            return self
        return Version(tones, (*self.changes, "its share of the left hand's figure is left out"))


def versions(bar: Bar, hand: Hand, tones: Tones, request: Request) -> list[Version]:
    """One for each rung, starting from `tones`. Rungs that come to the same share one Version."""
    found = [Version(tones)]
    if request.holds(hand) or not tones or (request.level is None and request.skill is None):
        return found * RUNGS
    melody = [t for t in tones if t.rank] if Hold.MELODY in request.hold else []
    melody += [t for t in tones if t.grace and any(t.start == other.start for other in melody)]
    made: dict[tuple[Operation, ...], tuple[Tones, tuple[str, ...]]] = {(): (tones, ())}
    for rung in _LADDERS[bar.roles[hand]]:
        recipe = tuple(each for each in rung if _is_allowed(each, request, bool(melody)))
        for count, operation in enumerate(recipe, 1):
            if recipe[:count] not in made:
                made[recipe[:count]] = _step(bar, hand, operation, *made[recipe[: count - 1]])
        new, changes = made[recipe]
        if melody:
            new = melody + [tone for tone in new if not tone.rank and not tone.grace]
        new = tones if new is tones else _without_clashes(bar, new)
        same = next((each for each in found if each.tones == new), None)
        found.append(same or Version(new, changes, _cost(bar, hand, tones, new)))
    return found + found[-1:] * (RUNGS - len(found))


def _is_allowed(operation: Operation, request: Request, holds_melody: bool) -> bool:
    if holds_melody and operation.alters_melody:
        return False
    if operation is SHARE and request.holds(Hand.LEFT):
        return False
    return request.skill is None or request.skill in operation.eases


def _step(
    bar: Bar, hand: Hand, operation: Operation, tones: Tones, changes: tuple[str, ...]
) -> tuple[Tones, tuple[str, ...]]:
    new = sorted(operation.apply(bar, hand, tones))
    if new == tones:
        return tones, changes
    earlier = [c for c in changes if not operation.is_new_pattern and c not in operation.outdoes]
    return new, tuple(dict.fromkeys([*earlier, operation.change]))


def _without_clashes(bar: Bar, tones: Tones) -> Tones:
    """A note that was moved or lengthened stops short of any beat on which it would now clash."""
    kept: dict[tuple[int, int, int], Tone] = {}
    for tone in sorted(tones):
        if tone.end > bar.length:  # only what the composer holds is sure to fit the next bar
            ends = (t.end for t in bar.tones if t.pitch_class == tone.pitch_class)
            tone = tone._replace(end=min(tone.end, max([bar.length, *ends])))
        clash = bar.clash_at(tone.pitch, tone.start, tone.end)
        for other in kept.values():
            if other.end > tone.start and (other.pitch - tone.pitch) % OCTAVE in (1, 11):
                for beat in bar.beats:
                    is_new = not (
                        bar.is_heard_on(beat, tone.pitch) or bar.is_heard_on(beat, other.pitch)
                    )
                    if is_new and tone.sounds_at(beat) and other.sounds_at(beat):
                        clash = beat if clash is None else min(clash, beat)
        if clash != tone.start:
            key = tone.start, tone.pitch, tone.grace
            kept[key] = tone if clash is None else tone._replace(end=clash)
    struck = {tone.start for tone in kept.values() if not tone.grace}
    return [tone for tone in kept.values() if not tone.grace or tone.start in struck]


def _cost(bar: Bar, hand: Hand, old: Tones, new: Tones) -> float:
    exact = {tone[:2]: tone for tone in new if not tone.grace}
    in_any_octave = {(start, pitch % OCTAVE) for start, pitch in exact}
    keys = {pitch for _, pitch in exact}
    cost = _ORNAMENT * (sum(t.grace > 0 for t in old) - sum(t.grace > 0 for t in new))
    for tone in old:
        if tone.grace:
            continue
        if (same := exact.get(tone[:2])) is not None:
            cost += _ORNAMENT * (same.flags != tone.flags) + 0.05 * (same != tone)
        elif (tone.start, tone.pitch_class) in in_any_octave:
            cost += _MOVED_OCTAVE * (1 + tone.rank) * (1 if len(new) >= len(old) else 1.4)
        else:
            loss = _LOSS[Rank(tone.rank)] * (_STILL_HEARD if tone.pitch in keys else 1.0)
            grid = next((grid for grid in bar.grids if bar.is_on(tone.start, grid)), 0)
            cost += loss * (_OUTLINE if tone.rank and bar.seconds(grid) > _PASSING_SECONDS else 1)
    rest = [tone for tone in bar.tones if tone.hand != hand]
    before, after = _colour(bar, old + rest), _colour(bar, new + rest)
    size = sqrt(sum(x * x for x in before) * sum(x * x for x in after))
    likeness = sum(a * b for a, b in zip(before, after, strict=True)) / size if size else 1.0
    return cost + _COLOUR * len(bar.tones) * (1 - likeness)


def _colour(bar: Bar, tones: Tones) -> list[int]:
    """How long each pitch class sounds."""
    lengths = [0] * OCTAVE
    for tone in tones:
        lengths[tone.pitch % OCTAVE] += min(tone.end, bar.length) - tone.start
    return lengths
