"""Applying a Rewrite to the MusicXML tree from which a Score was read.

Only the staves of the bars that change are written anew. Time is in `grid.QUARTER` ticks from the
start of the piece.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from lxml import etree

from core.editing.measures import Originals, replace_notes
from core.editing.rewrite import NewNote, Rewrite
from core.editing.symbols import StaffNote
from core.model.note_address import TICKS, NoteAddress, addresses_of, find_notes
from core.model.score import Hand, Ints, NoteFlag, Notes, Score
from core.notation.grid import QUARTER
from core.notation.note_values import bar_shapes
from core.support.markup import Element, number

_TICK = QUARTER // TICKS


class _Sound(NamedTuple):
    """A struck note of the result. `note` has its times from the start of the piece."""

    hand: int
    note: StaffNote


def patch(
    root: Element, score: Score, rewrite: Rewrite, restored: Iterable[NoteAddress] = ()
) -> list[Element]:
    """Change the tree, and return the elements of the notes that are new or changed.

    `restored` are notes that the rewrite would remove and that stay after all.
    """
    return _Patcher(root, score).apply(rewrite, set(restored))


class _Patcher:
    def __init__(self, root: Element, score: Score) -> None:
        self._root, self._score = root, score
        self._notes = notes = score.notes.take(score.notes.hand != Hand.NONE)
        self._starts = _ticks(np.append(score.bars.start_quarter, score.bars.end_quarter[-1]))
        self._onsets = _ticks(notes.onset_quarter)
        self._ends = _ticks(notes.onset_quarter + notes.duration_quarter)
        self._elements = list(root.iter("note"))
        self._homes = _home_staves(score, notes)
        # For each written note, its bar and its staff in the whole score.
        self._places: dict[Element, tuple[int, int]] = {}
        for index, part in enumerate(root.iterchildren("part")):
            staves = score.parts[index].staves
            for bar, measure in enumerate(part.iterchildren("measure")):
                for note in measure.iterchildren("note"):
                    staff = min(max(int(number(note.findtext("staff"), 1)), 1), len(staves))
                    self._places[note] = bar, staves[staff - 1]
        self._chains = {each: [self._elements[each]] for each in notes.written_id.tolist()}
        for tied, struck in zip(score.tied.written_id, score.tied.struck_id, strict=True):
            self._chains.get(struck, []).append(self._elements[tied])

    def apply(self, rewrite: Rewrite, restored: set[NoteAddress]) -> list[Element]:
        restored &= set(rewrite.removed)
        rewrite = rewrite.without(restored)
        gone = self._rows(rewrite.removed)
        added = self._added(rewrite.added, self._rows(restored))
        is_grace = self._notes.has(NoteFlag.GRACE)
        kept = np.flatnonzero(~gone & ~is_grace)
        dirty = self._dirty(gone, added)
        staves: dict[tuple[int, int], list[StaffNote]] = {place: [] for place in dirty}
        dirty_bars = {bar for bar, _ in dirty}
        first_bars, last_bars = self._notes.bar[kept], self._bar_at(self._ends[kept] - 1)
        near = kept[np.isin(first_bars, [*dirty_bars]) | (last_bars > first_bars)]
        for hand, note in [*self._without_lone_twins(self._sounds(near)), *added]:
            self._share_out(note, self._homes[hand], staves)
        graces = {self._elements[each] for each in self._notes.written_id[is_grace & ~gone]}
        changed = []
        for part, element in zip(self._score.parts, self._root.iterchildren("part"), strict=True):
            top = part.staves.start - 1
            own = {(b, s - top): notes for (b, s), notes in staves.items() if s in part.staves}
            if own:
                etree.strip_elements(element, "measure-repeat", "multiple-rest")
                for style in element.findall("measure/attributes/measure-style"):
                    if not len(style):
                        next(style.iterancestors()).remove(style)
                originals = Originals(self._elements, self._lines(top), graces)
                changed += replace_notes(element, own, bar_shapes(self._score.bars), originals)
        return changed

    def _rows(self, addresses: Iterable[NoteAddress]) -> np.ndarray:
        """Which notes these are. A key that two voices share is named in both."""
        wanted = {address._replace(voice=0) for address in addresses}
        found = addresses_of(self._score, self._notes)
        return np.array([(*each[:3], 0, each[4]) in wanted for each in found], dtype=bool)

    def _sounds(self, rows: Ints) -> list[_Sound]:
        notes = self._notes.take(rows)
        columns = (notes.hand, self._onsets[rows], self._ends[rows], notes.pitch_midi)
        columns += (notes.spelling_fifths, notes.voice, notes.written_id)  # type: ignore[assignment]
        return [
            _Sound(hand, StaffNote(start, end, pitch, spelling, voice, origin, True, False))
            for hand, start, end, pitch, spelling, voice, origin in np.array(columns).T.tolist()
        ]

    def _without_lone_twins(self, sounds: list[_Sound]) -> list[_Sound]:
        """A key that two voices share is shown twice only while the quicker one still moves on."""
        played = set(self._score.played.written_id.tolist())
        moments = {(hand, note.voice, note.start) for hand, note in sounds}
        return [
            each
            for each in sounds
            if each.note.origin in played or (each.hand, each.note.voice, each.note.end) in moments
        ]

    def _added(self, new: tuple[NewNote, ...], restored: np.ndarray) -> list[_Sound]:
        """A note that was lengthened over one that is now put back makes way for it."""
        new = tuple(note for note in new if 0 <= note.bar < len(self._score.bars))
        nothing = NoteAddress(-1, 0, 0, 0, 0)
        rows = find_notes(self._score, self._notes, [note.replaces or nothing for note in new])
        # Stored ticks cannot tell a quintuplet's places exactly, but the source's notes can.
        exact = {round(t / _TICK): t for t in np.append(self._ends, self._onsets).tolist()}
        back = self._sounds(np.flatnonzero(restored & ~self._notes.has(NoteFlag.GRACE)))
        sounds = []
        for note, row in zip(new, rows, strict=True):
            tick = round(self._starts[note.bar] / _TICK) + note.tick
            start, end = (exact.get(t, t * _TICK) for t in (tick, tick + note.length))
            was_until = start if row is None else self._ends[row]
            for hand, other in back:
                is_same_key = other.pitch_midi == note.pitch_midi
                if is_same_key and other.start == start:
                    end = start
                elif start < other.start < end and (
                    is_same_key or (hand == note.hand and was_until <= other.start)
                ):
                    end = other.start
            voice = origin = None
            if row is not None:
                voice, origin = int(self._notes.voice[row]), int(self._notes.written_id[row])
            end = min(end, int(self._starts[-1]))
            if end > start:
                pitch = note.pitch_midi, note.spelling_fifths
                staff_note = StaffNote(start, end, *pitch, voice, origin, note.keeps_signs, True)
                sounds.append(_Sound(note.hand, staff_note))
        return sounds

    def _dirty(self, gone: np.ndarray, added: list[_Sound]) -> set[tuple[int, int]]:
        """The bars and staves to write anew: those that change, and any that share their hand."""
        notes = self._notes
        staves_of: defaultdict[tuple[int, int], set[int]] = defaultdict(set)  # by bar and hand
        changing: set[tuple[int, int]] = set()
        columns = (notes.written_id, notes.hand, notes.bar, notes.has(NoteFlag.GRACE), gone)
        for written, hand, bar, is_grace, is_gone in np.array(columns).T.tolist():
            places = [self._places[element] for element in self._chains[written]]
            if places[0][0] != bar and not is_grace and len(places) == 1:
                changing.add((bar, hand))  # under a sign to repeat a bar, which may be changing
            for at, staff in places:
                staves_of[at, hand].add(staff)
                if is_gone:
                    changing.add((at, hand))
        for hand, note in added:
            first, last = self._bar_at(np.array([note.start, note.end - 1])).tolist()
            changing.update((bar, hand) for bar in range(first, last + 1))
        dirty = set()
        crossing = self._crossing_staves({bar for bar, _ in changing})
        for bar, hand in changing:
            own, other = (staves_of[bar, h] | {self._homes[h]} for h in (hand, 1 - hand))
            own = own.union(*(staves for staves in crossing[bar] if staves & own))
            dirty |= {(bar, staff) for staff in (own | other if own & other else own)}
        return dirty

    def _crossing_staves(self, bars: set[int]) -> defaultdict[int, list[set[int]]]:
        """In these bars, the staves that each run of one voice, and so its beams, joins."""
        runs: defaultdict[int, list[set[int]]] = defaultdict(list)
        for note, (bar, staff) in self._places.items():
            if bar in bars:
                before = next(note.itersiblings("note", "backup", preceding=True), None)
                if before is None or before.tag == "backup":
                    runs[bar].append(set())
                runs[bar][-1].add(staff)
        return runs

    def _share_out(
        self, note: StaffNote, staff: int, staves: dict[tuple[int, int], list[StaffNote]]
    ) -> None:
        """Put each bar's part of the note on its staff, if that is being written."""
        first, last = self._bar_at(np.array([note.start, note.end - 1])).tolist()
        chain = [] if note.is_changed or note.origin is None else self._chains[note.origin]
        written = {self._places[element][0] for element in chain}
        for bar in range(first, last + 1):
            if (bar, staff) in staves:
                opens, closes = self._starts[bar : bar + 2].tolist()
                goes_on = (bar + 1, staff) in staves or bar + 1 in written
                staves[bar, staff].append(
                    note._replace(
                        start=max(note.start, opens) - opens,
                        end=min(note.end, closes) - opens,
                        is_tied_back=bar > first,
                        is_tied_on=bar < last and goes_on,
                    )
                )

    def _lines(self, top: int) -> dict[Element, tuple[int, int]]:
        columns = (self._notes.written_id, self._notes.hand, self._notes.voice)
        return {
            element: (self._homes[hand] - top, voice)
            for written, hand, voice in np.array(columns).T.tolist()
            for element in self._chains[written]
        }

    def _bar_at(self, ticks: Ints) -> Ints:
        return np.clip(np.searchsorted(self._starts, ticks, "right") - 1, 0, len(self._starts) - 2)


def _ticks(quarters: np.ndarray) -> Ints:
    return np.asarray(np.rint(quarters * QUARTER).astype(np.int64))


def _home_staves(score: Score, notes: Notes) -> list[int]:
    """For each hand, the staff that has most of its notes."""
    staves = sorted(staff for part in score.played_parts for staff in score.parts[part].staves)
    homes = [
        int(np.bincount(own).argmax()) if len(own := notes.staff[notes.hand == hand]) else default
        for hand, default in ((Hand.RIGHT, staves[0]), (Hand.LEFT, staves[-1]))
    ]
    return [staves[0], staves[-1]] if homes[0] == homes[1] else homes
