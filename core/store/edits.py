"""Marks on notes, easier phrases and corrections as plain data, for the library and for files."""

from collections.abc import Mapping
from typing import Any

from core.editing.rewrite import Rewrite
from core.model.bar_range import BarRange
from core.model.metre import BEAT_TYPES, FASTEST_QPM, SLOWEST_QPM, Metre
from core.model.note_address import TICKS, NoteAddress
from core.readers.pdf.transcription import Clef, Correction, Place
from core.remedies.easier.request import Phrase
from core.store.fingerprint import Fingerprint
from core.store.records import EasierPhrase, Edit, NoteMark, NoteMarkKind, PageCorrection
from core.support.limits import MAX_QUARTERS

EDIT_KINDS = (*NoteMarkKind, "easier", "correction")
_VALUES = {NoteMarkKind.HAND: range(2), NoteMarkKind.FINGER: range(1, 6), NoteMarkKind.RING: [1]}


def edit_bars(edit: Edit) -> BarRange:
    """In the edit's own edition."""
    if isinstance(edit, NoteMark):
        return BarRange(edit.written.bar, edit.written.bar)
    return edit.phrase.bars if isinstance(edit, EasierPhrase) else BarRange(edit.bar, edit.bar)


def edit_to_json(edit: Edit) -> dict[str, Any]:
    if isinstance(edit, NoteMark):
        return {"kind": edit.kind.value, "note": list(edit.written), "value": edit.value}
    if isinstance(edit, PageCorrection):
        said = edit.correction
        metre = said.metre and [said.metre.beats, said.metre.beat_type]
        values = {"clef": said.clef, "key_fifths": said.key_fifths, "metre": metre, "qpm": said.qpm}
        return {"kind": "correction", "bar": edit.bar, "place": list(said.place), **values}
    return {
        "kind": "easier",
        "bars": list(edit.phrase.bars),
        "changes": list(edit.phrase.changes),
        "restored": sorted(map(list, edit.restored)),
        **edit.phrase.rewrite.to_json(),
    }


def edit_from_json(fields: Mapping[str, Any], edition: Fingerprint) -> Edit:
    """Not yet placed in any file. Raises KeyError, TypeError or ValueError for unsound data."""
    edit: Edit
    if fields["kind"] == "easier":
        rewrite = Rewrite.from_json(fields)
        changes = tuple(str.encode(line).decode() for line in fields["changes"])
        phrase = Phrase(BarRange(*map(int, fields["bars"])), changes, rewrite)
        edit = EasierPhrase(edition, phrase, frozenset(map(_address, fields["restored"])), None)
        is_sound = all(
            note.bar in phrase.bars.positions
            and note.pitch_midi in range(128)
            and abs(note.spelling_fifths) <= 26
            and 0 <= note.tick <= note.tick + note.length <= MAX_QUARTERS * TICKS
            for note in rewrite.added
        )
    elif fields["kind"] == "correction":
        edit, is_sound = PageCorrection(edition, int(fields["bar"]), _correction(fields)), True
    else:
        edit = NoteMark(
            NoteMarkKind(fields["kind"]), edition, _address(fields["note"]), int(fields["value"])
        )
        is_sound = edit.value in _VALUES[edit.kind]
    first, last = edit_bars(edit)
    if not (is_sound and 0 <= first <= last < len(edition.bars)):
        raise ValueError(fields)
    return edit


def _correction(fields: Mapping[str, Any]) -> Correction:
    (page, x, y), fifths, metre, qpm = (
        fields[key] for key in ("place", "key_fifths", "metre", "qpm")
    )
    if not (
        fifths in (None, *range(-7, 8))
        and (metre is None or (metre[0] in range(1, 100) and metre[1] in BEAT_TYPES))
        and (qpm is None or SLOWEST_QPM <= qpm <= FASTEST_QPM)
    ):
        raise ValueError(fields)
    clef = None if fields["clef"] is None else Clef(fields["clef"])
    return Correction(
        Place(int(page), float(x), float(y)), clef, fifths, metre and Metre(*map(int, metre)), qpm
    )


def _address(numbers: list[int]) -> NoteAddress:
    if not all(type(each) is int and abs(each) < 1 << 24 for each in numbers):
        raise ValueError(numbers)
    return NoteAddress(*numbers)
