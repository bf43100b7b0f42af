"""The clef and key of each staff in each bar, and from them the pitch of each note."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Generic, TypeVar

from core.readers.pdf.music.measure import Measure, Pitched, role_of
from core.readers.pdf.music.signatures import SHARP_LETTERS
from core.readers.pdf.music.ties import add_tied_notes
from core.readers.pdf.music.written import BASS, TREBLE, System, WrittenClef
from core.readers.pdf.transcription import Clef, Doubt

T = TypeVar("T")

_CLEFS = {
    Clef.TREBLE: TREBLE,
    Clef.BASS: BASS,
    Clef.ALTO: WrittenClef("C", 3),
    Clef.TENOR: WrittenClef("C", 4),
    Clef.SOPRANO: WrittenClef("C", 1),
    Clef.TREBLE_OCTAVE_DOWN: WrittenClef("G", 2, -1),
}
_KEY_CHANGE = 2.2  # in misread signatures


@dataclass
class _InForce(Generic[T]):
    """A clef or a key. The user's holds for as long as the page repeats what it replaced."""

    value: T
    printed: T | None = None
    is_known: bool = False

    def read(self, printed: T) -> None:
        if printed != self.printed:
            self.value = self.printed = printed
        self.is_known = True

    def correct(self, value: T) -> None:
        self.value, self.is_known = value, True


def add_pitches(measures: list[Measure]) -> None:
    clefs: dict[int, _InForce[WrittenClef]] = {}
    keys: dict[int, _InForce[int]] = defaultdict(lambda: _InForce(0))
    voted = _voted_keys(measures)
    before = None
    for measure in measures:
        system, bar = measure.system, measure.bar
        for index, staff in system.staves.items():
            role = role_of(system, index)
            for x, fifths in staff.keys:
                if x == staff.keys[0][0] and bar is system.bars[0]:
                    keys[role].read(voted.get(system, fifths))
                elif x == bar.left:
                    keys[role].read(fifths)
            for _, correction in measure.corrections:
                if correction.key_fifths is not None:
                    keys[role].correct(correction.key_fifths)
            measure.keys[index] = keys[role].value
            _read_staff(
                measure, index, clefs.setdefault(role, _InForce(BASS if role > 0 else TREBLE))
            )
        opening = {system.staves[index].keys[0][1] for index in system.piano}
        is_corrected = keys[0].value != keys[0].printed
        if (
            system in voted
            and voted[system] not in opening
            and len(opening) == 1
            and not is_corrected
        ):
            measure.doubts.add(Doubt.KEY)
        add_tied_notes(measure, before)
        before = measure


def _voted_keys(measures: list[Measure]) -> dict[System, int]:
    """For scans, the run of opening keys that needs the fewest misreadings and changes."""
    systems = list(dict.fromkeys(m.system for m in measures if m.system.page.is_scan))
    starts = {measure.system for measure in measures if measure.title is not None}
    paths: dict[int, tuple[float, tuple[int, ...]]] = dict.fromkeys(range(-7, 8), (0.0, ()))
    is_free = True
    for system in systems:
        read = [system.staves[index].keys[0][1] for index in system.piano]
        cost, path = min(paths.values())
        changed = (cost + (0 if is_free or system in starts else _KEY_CHANGE), path)
        for key, kept in paths.items():
            cost, path = min(kept, changed)
            # An accidental is more often missed than made up.
            misses = sum(0 if r == key else 0.8 if 0 <= r * key < key * key else 1.2 for r in read)
            paths[key] = (cost + misses, (*path, key))
        is_free = len(system.staves[system.piano[0]].keys) > 1 or system.bars[-1].is_closed
    return dict(zip(systems, min(paths.values())[1], strict=True))


def _read_staff(measure: Measure, index: int, clef: _InForce[WrittenClef]) -> None:
    system, bar = measure.system, measure.bar
    changes = [(x, new) for x, new in system.staves[index].clefs if bar.left <= x < bar.right]
    placed = [(c, note) for c in bar.chords for note in c.notes if note.staff == index]
    first_x = min((chord.x for chord, _ in placed), default=(bar.left + bar.right) / 2)
    while changes and changes[0][0] < first_x:
        clef.read(changes.pop(0)[1])
    for staff, correction in measure.corrections:
        if correction.clef and staff == index:
            clef.correct(_CLEFS[correction.clef])
    if placed and not clef.is_known and index in system.piano:
        measure.doubts.add(Doubt.NO_CLEF)
    shown = [(bar.left, clef.value)]
    for x, new in changes:
        clef.read(new)
        shown.append((x, clef.value))
    measure.clefs[index] = [
        (measure.onset_at(x) if n else 0.0, c) for n, (x, c) in enumerate(shown)
    ]

    key = measure.keys[index]
    in_key = dict.fromkeys(
        SHARP_LETTERS[:key] if key > 0 else SHARP_LETTERS[7 + key :], 1 if key > 0 else -1
    )
    altered: dict[int, int] = {}
    # Of two voices that strike one note together, only one may have the accidental.
    placed.sort(
        key=lambda pair: (
            measure.onset_of(pair[0]),
            not pair[0].is_grace,
            pair[0].x * pair[0].is_grace,
            pair[1].accidental is None,
        )
    )
    for _, note in placed:
        written = next((c for x, c in reversed(shown) if x < note.head.x), shown[0][1])
        step = written.middle_step + note.step
        if note.accidental is not None:
            altered[step] = note.accidental
        sounding = min(max(step + 7 * note.octaves, 0), 63)
        measure.pitches[note] = Pitched(sounding, altered.get(step, in_key.get(step % 7, 0)))
