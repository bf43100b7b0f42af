"""Reads MusicXML. The loop over a note's children is where the time goes, so it stays flat."""

import math
from operator import attrgetter

import numpy as np

from core.model.score import NoteFlag, Score
from core.readers.draft import Draft, DraftNotes, KeyChange, Placed
from core.readers.guesses import Guess, Guesses
from core.readers.musicxml import header, marks
from core.readers.musicxml.damaged_notes import LONGEST_NOTE_QUARTER, mend_notes
from core.readers.musicxml.extent import Extent
from core.readers.musicxml.fingers import printed_fingers
from core.readers.musicxml.mending import FEWEST_DIVISIONS
from core.readers.musicxml.ornaments import SIGNS, ornament_details
from core.readers.musicxml.similes import Simile, write_out_similes
from core.readers.musicxml.tremolos import write_out_tremolos
from core.readers.musicxml.values import (
    MOST_STAVES_A_PART,
    read_length,
    read_pitch,
    read_staff,
    read_velocity,
    tuplet_rounding,
)
from core.readers.musicxml.voices import NO_VOICE, send_voices_home
from core.readers.tempo.defaults import without_palette_tempos
from core.readers.ties import TIE_START, TIE_STOP, HiddenTie
from core.support import limits
from core.support.errors import HardbarsError
from core.support.markup import Element, number

_GRACE, _GRACE_CHORD = int(NoteFlag.GRACE), int(NoteFlag.GRACE_CHORD)
_TIE_GOES_ON = TIE_STOP << 1
_TIES = {"start": TIE_START, "stop": TIE_STOP, "continue": _TIE_GOES_ON}
_UNUSED = frozenset(("type", "stem", "beam", "accidental", "dot"))
_TEXT = attrgetter("text")
_UNUSED_SIGNS = frozenset(("notations", "slur", "tuplet", "articulations", "technical"))


class _DamagedNoteError(HardbarsError):
    """Something in a bar cannot be read until the tree is mended."""


def read_musicxml(root: Element, chosen: tuple[int, ...], guesses: Guesses | None = None) -> Score:
    """Damaged notes are mended in `root` itself. `guesses` are those made in parsing it."""
    guesses = guesses or Guesses()
    try:
        draft = _read_parts(root, guesses, LONGEST_NOTE_QUARTER)
    except _DamagedNoteError:
        mend_notes(root, guesses)
        draft = _read_parts(root, guesses, math.inf)
    if "MuseScore" in (root.findtext("identification/encoding/software") or ""):
        draft.tempo_marks = without_palette_tempos(draft.tempo_marks)
    notes = _with_lone_continuations_tied(draft.take_notes())
    return draft.finish(send_voices_home(notes), chosen, notes.staff)


def _with_lone_continuations_tied(notes: DraftNotes) -> DraftNotes:
    """Beside a start or a stop, "continue" only says that the tie is drawn over a line break."""
    is_alone = notes.flags & (TIE_START | TIE_STOP | _TIE_GOES_ON) == _TIE_GOES_ON
    flags = np.where(is_alone, notes.flags | TIE_START | TIE_STOP, notes.flags)
    return notes._replace(flags=flags & ~_TIE_GOES_ON)


def _read_parts(root: Element, guesses: Guesses, longest_bar_quarter: float) -> Draft:
    draft = Draft(
        title=header.title(root),
        composer=header.composer(root),
        headings=header.headings(root),
        guesses=guesses,
    )
    entries = {entry.get("id"): entry for entry in root.iterfind("part-list/score-part")}
    written_id = top_staff = 0
    extents: list[Extent] = []
    for element in root.iterfind("part"):
        reader = _PartReader(draft, written_id, extents)
        reader.read(element)
        written_id = reader.written_id
        staves = range(top_staff, top_staff + reader.staves)
        top_staff = staves.stop
        limits.check_limit(top_staff, limits.MAX_STAVES, "staves")
        draft.parts.append(header.describe_part(entries.get(element.get("id")), staves))
    for bar, extent in zip(draft.bars, extents, strict=True):
        bar.length_quarter = extent.length(bar.metre)
        if bar.length_quarter > longest_bar_quarter:
            raise _DamagedNoteError(f"bar {bar.label} has a damaged note")
    return draft


class _PartReader:
    def __init__(self, draft: Draft, written_id: int, extents: list[Extent]) -> None:
        self.draft = draft
        self.written_id = written_id
        self.extents = extents
        self.part = len(draft.parts)
        self.staves = 1
        self.divisions = 1.0
        self.metre: tuple[int, int] | None = None
        self.shifts = [(0, 0)] * MOST_STAVES_A_PART  # to sounding pitch, for each staff
        self.passes = 0
        self.ossias: set[int] = set()  # staves
        self.voices = _Numbering()
        self.tremolos: list[tuple[int, Element, Element]] = []
        self.similes: list[Simile] = []

    def read(self, element: Element) -> None:
        bars, first = self.draft.bars, len(self.draft.notes)
        for index, measure in enumerate(element.iterfind("measure")):
            if index == len(bars):
                label = measure.get("text") or measure.get("number") or str(index + 1)
                self.draft.add_bar(label, index)
                self.extents.append(Extent(index == 0 or measure.get("implicit") == "yes"))
            bar = bars[index]
            bar.ending_passes = bar.ending_passes or self.passes
            try:
                self._read_measure(measure, index, self.extents[index])
            except (ValueError, KeyError, OverflowError) as error:
                raise _DamagedNoteError(f"bar {bar.label} has a damaged note") from error
            bar.metre = bar.metre or self.metre
            bar.repeat_start |= index in self.draft.repeats_opened_early
        write_out_tremolos(self.draft, self.tremolos)
        write_out_similes(self.draft, first, self.staves, self.similes)

    def _read_measure(self, measure: Element, bar: int, extent: Extent) -> None:
        notes, part, voices, written_id = self.draft.notes, self.part, self.voices, self.written_id
        ossias = self.ossias
        # `drift` is how far the file's rounded tuplet lengths have fallen behind the true ones.
        cursor = drift = onset = printed = 0.0
        layer, voice = 0, NO_VOICE  # a chord's later notes may leave their voice unsaid
        for element in measure:
            tag = element.tag
            if tag != "note":
                if tag == "backup":
                    cursor, drift = self._moved(cursor, drift, element, -1), 0.0
                    layer, voice = layer + 1, NO_VOICE
                elif tag == "forward":
                    cursor, drift = self._moved(cursor, drift, element, 1), 0.0
                    extent.padding = max(extent.padding, cursor)
                elif tag != "print":
                    self._read_mark(element, bar, max(cursor, 0.0))
                continue

            pitch = rest = tuplet = tremolo = lyric = None
            staff = flags = 0
            duration = -1.0
            in_chord = False
            visible = element.get("print-object") != "no"
            for child in element:
                tag = child.tag
                if tag in _UNUSED:
                    continue
                if tag == "pitch":
                    pitch = read_pitch(*map(_TEXT, child))
                elif tag == "duration":
                    duration = read_length(child.text) / self.divisions
                elif tag == "voice":
                    voice = voices[child.text]
                elif tag == "staff":
                    staff = read_staff(child.text)
                elif tag == "chord":
                    in_chord = True
                elif tag == "notations":
                    for sign in child.iter():
                        tag = sign.tag
                        if tag in _UNUSED_SIGNS:
                            continue
                        if tag in SIGNS:
                            flags |= SIGNS[tag]
                        elif tag == "tied":
                            flags |= _TIES.get(sign.get("type", ""), 0)
                        elif tag in ("ornaments", "accidental-mark"):
                            flags |= ornament_details(element)
                        elif tag == "fermata":
                            start = max(onset if in_chord else cursor, 0.0)
                            self.draft.directions.fermatas.append((bar, start, duration))
                        elif tag == "tremolo":
                            tremolo = sign
                        elif tag == "fingering":
                            self.draft.fingers.update(printed_fingers(element, written_id))
                        elif tag == "dynamics":
                            self._read_mark(sign, bar, max(onset if in_chord else cursor, 0.0))
                elif tag == "time-modification":
                    tuplet = child[0].text if len(child) else None
                elif tag == "rest":
                    rest = child
                elif tag == "tie":
                    flags |= _TIES.get(child.get("type", ""), 0)
                elif tag == "grace":
                    flags |= _GRACE
                elif tag == "notehead":
                    visible = visible and child.text != "none"
                elif tag == "lyric":
                    lyric = lyric or marks.first_verse_syllable(child)

            if duration <= 0 or flags & _GRACE:
                if duration < 0 and not flags & _GRACE:
                    raise ValueError("a note with no duration")
                duration = 0.0
                flags |= _GRACE | _GRACE_CHORD if in_chord else _GRACE
            elif tuplet:
                rounding = tuplet_rounding(duration, self.divisions, tuplet)
                duration += rounding
                drift += 0.0 if in_chord else rounding
            if not in_chord:
                # Going back too far is harmless, and a later gap may make up for it.
                onset = 0.0 if cursor < 0 and visible else cursor
                cursor = onset + duration
                if not visible:
                    extent.padding = max(extent.padding, cursor)
                elif rest is not None and self._is_bar_rest(rest, onset, duration):
                    extent.bar_rest = max(extent.bar_rest, cursor)
                elif cursor > printed:
                    printed = cursor
            if pitch and not visible:
                if flags & TIE_START:
                    key = pitch[0] + self.shifts[staff][0]
                    self.draft.hidden_ties.append(HiddenTie(bar, onset, duration, key, part))
            elif pitch and staff in ossias:
                self.draft.guesses.add(Guess.OSSIA, [bar])
            elif pitch:
                if tremolo is not None:
                    self.tremolos.append((len(notes), element, tremolo))
                if staff >= self.staves:
                    self.staves = staff + 1
                loudness = element.get("dynamics")
                semitones, fifths = self.shifts[staff]
                notes += (
                    bar, onset, duration, pitch[0] + semitones, pitch[1] + fifths, part, staff,
                    voice, flags, read_velocity(loudness) if loudness else 0, written_id, layer,
                )  # fmt: skip
            if lyric:
                self.draft.lyrics.append(Placed(bar, onset, part, lyric))
            written_id += 1
        self.written_id = written_id
        extent.printed = max(extent.printed, printed)

    def _is_bar_rest(self, rest: Element, onset: float, duration: float) -> bool:
        """Older editors do not say so, and may give one a whole note's length in any metre."""
        if not onset and self.metre and duration >= 4 * self.metre[0] / self.metre[1]:
            return True
        return rest.get("measure") == "yes"

    def _moved(self, cursor: float, drift: float, move: Element, direction: int) -> float:
        """Editors count a move from the rounded or the true time: take the rounder result."""
        text = move[0].text if len(move) and move[0].tag == "duration" else None
        true = cursor + direction * read_length(text) / self.divisions
        if not drift:
            return true
        return min(true - drift, true, key=lambda time: round(abs(math.remainder(time, 1 / 8)), 9))

    def _read_mark(self, element: Element, bar: int, offset: float) -> None:
        tag, draft = element.tag, self.draft
        if tag in ("direction", "sound", "dynamics"):
            marks.read_direction(element, draft, bar, offset, self.part, self.divisions)
        elif tag == "attributes":
            self._read_attributes(element, bar, offset)
        elif tag == "barline":
            self.passes = marks.read_barline(element, draft, bar, self.passes, offset)
        elif tag == "harmony" and (label := marks.harmony_label(element)):
            offset += number(element.findtext("offset"), 0) / self.divisions
            draft.harmonies.append(Placed(bar, max(offset, 0.0), self.part, label))

    def _read_attributes(self, attributes: Element, bar: int, offset: float) -> None:
        keys = []
        for child in attributes:
            tag = child.tag
            if tag == "divisions":
                if (divisions := number(child.text, 0)) >= FEWEST_DIVISIONS:
                    self.divisions = divisions
            elif tag == "staves":
                self.staves = max(self.staves, read_staff(child.text) + 1)
            elif tag == "time":
                self.metre = marks.metre(child)
                if self.metre is None and (child.findtext("beats") or "").strip():
                    self.draft.guesses.add(Guess.METRE, [bar])
            elif tag == "staff-details" and (kind := child.findtext("staff-type")):
                change = self.ossias.add if kind.strip() == "ossia" else self.ossias.discard
                change(_named_staff(child) or 0)
            elif tag == "transpose":
                shift = marks.transposition(child)
                if (staff := _named_staff(child)) is None:
                    self.shifts = [shift] * MOST_STAVES_A_PART
                else:
                    self.shifts[staff] = shift
            elif tag == "key":
                keys.append(child)
            elif tag == "measure-style" and (sign := child.find("measure-repeat")) is not None:
                bars_back = int(number(sign.text, 1)) if sign.get("type") == "start" else 0
                self.similes.append(Simile(bar, _named_staff(child), bars_back))
        for key in keys:
            staff = _named_staff(key)
            signature = marks.signature(key).transposed(self.shifts[staff or 0][1])
            self.draft.keys.append(KeyChange(bar + (offset > 0), self.part, staff, signature))


class _Numbering(dict[str | None, int]):
    """Voices may be named by any text."""

    def __missing__(self, name: str | None) -> int:
        self[name] = int(name) if name and name.isdecimal() and len(name) < 3 else 100 + len(self)
        return self[name]


def _named_staff(attribute: Element) -> int | None:
    named = attribute.get("number", "").strip()
    return read_staff(named) if named.isdecimal() else None
