"""Heads, stems, beams, flags and rests put together as chords."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from core.readers.pdf.music.written import Chord, Note, staff_near
from core.readers.pdf.symbols import Beam, Head, HeadKind, PageSymbols, Rule, SignKind, Stem

T = TypeVar("T")

_HEAD_VALUES = {HeadKind.BLACK: 1.0, HeadKind.HALF: 2.0, HeadKind.WHOLE: 4.0, HeadKind.BREVE: 8.0}
_MOST_BEAMS = 6
_FARTHEST_STEP = 24


class ByX(Generic[T]):
    """Things that can be looked up by how far along the page they stand."""

    def __init__(self, things: Iterable[T], x_of: Callable[[T], float]) -> None:
        self._things = sorted(things, key=x_of)
        self._xs = list(map(x_of, self._things))

    def between(self, left: float, right: float) -> list[T]:
        return self._things[bisect_left(self._xs, left) : bisect_right(self._xs, right)]


def find_chords(page: PageSymbols) -> tuple[list[Chord], list[tuple[float, float]]]:
    """The chords and rests of a page, and the places of the heads that fit nowhere."""
    ledgers = ByX(page.ledgers, lambda rule: rule.y)
    notes = [note for head in page.heads if (note := _note(page, head, ledgers))]
    stemmed = _stemmed_chords(page, notes)
    _count_beams(page, stemmed)
    chords = list(stemmed)
    taken = {note.head for chord in chords for note in chord.notes}
    loose = [note for note in notes if note.head not in taken]
    if page.stems:  # without a stem, a small head is a large dot
        loose = [note for note in loose if not note.head.is_small or note.head.stem_up is not None]
    strays = [
        (note.head.x, note.head.y)
        for note in loose
        if _HEAD_VALUES[note.head.kind] < 4 and note.head.stem_up is None
    ]
    chords += _stemless_chords(page, loose, chords)
    return sorted([*chords, *_rests(page)], key=lambda chord: chord.x), strays


def _note(page: PageSymbols, head: Head, ledgers: ByX[Rule]) -> Note | None:
    """A head between two staves belongs where its ledger lines lead."""
    nearest = staff_near(page, head.x, head.y)
    choices = []
    reach = int(abs(page.staves[nearest].step_at(head.x, head.y)) > 4.5)
    for index in range(max(nearest - reach, 0), min(nearest + reach + 1, len(page.staves))):
        lines = page.staves[index]
        step = lines.step_at(head.x, head.y)
        if abs(step) > _FARTHEST_STEP or not lines.left < head.x < lines.right:
            continue
        needed = range(6, abs(round(step)) + 1, 2)
        middle = lines.top_at(head.x) + 2 * lines.space
        heights = [middle - lines.space / 2 * line * (1 if step > 0 else -1) for line in needed]
        missing = sum(
            not any(
                rule.left - 0.1 * lines.space < head.x < rule.right + 0.1 * lines.space
                for rule in ledgers.between(y - 0.2 * lines.space, y + 0.2 * lines.space)
            )
            for y in heights
        )
        if missing and missing == len(needed) and page.ledgers and not page.is_scan:
            continue  # the note of a metronome mark
        misfit = abs(step - round(step))
        choices.append(
            (missing + 0.02 * abs(step) + misfit * (1 if page.is_scan else 4), index, step)
        )
    if not choices:
        return None
    _, index, step = min(choices)
    usual = (1.7 if _HEAD_VALUES[head.kind] >= 4 else 1.25) * (0.7 if head.is_small else 1)
    width = head.width or usual * page.staves[index].space
    return Note(head._replace(width=width), index, round(step))


def _stemmed_chords(page: PageSymbols, notes: list[Note]) -> dict[Chord, Stem]:
    by_x = ByX((note for note in notes if _HEAD_VALUES[note.head.kind] < 4), lambda n: n.head.x)
    widest = max(staff.space for staff in page.staves)
    slack = 0.5 if page.is_scan else 0.25
    found = []
    for stem in page.stems:
        beside = [
            note
            for note in by_x.between(stem.x - 1.3 * widest, stem.x + 1.3 * widest)
            if stem.top - 0.6 * widest < note.head.y < stem.bottom + 0.6 * widest
            and abs(abs(note.head.x - stem.x) - note.head.width / 2)
            < slack * page.staves[note.staff].space
        ]
        # A stem rises from the right of its lowest head, or falls from the left of its highest.
        ends = [
            (abs(note.head.y - (stem.bottom if note.head.x < stem.x else stem.top)), index)
            for index, note in enumerate(beside)
        ]
        if ends:
            distance, index = min(ends)
            root, is_up = beside[index], beside[index].head.x < stem.x
            if distance > 0.8 * widest:  # its head is on the wrong side
                root = min(beside, key=lambda n: min(n.head.y - stem.top, stem.bottom - n.head.y))
                is_up = root.head.y - stem.top > stem.bottom - root.head.y
            found.append((stem, root, is_up, beside))
    roots = {root for _, root, _, _ in found}
    chords: dict[Chord, Stem] = {}
    uses: Counter[Head] = Counter()
    for stem, root, is_up, beside in found:
        own = _own_notes(stem, root, is_up, [n for n in beside if n is root or n not in roots])
        copies = [Note(note.head, note.staff, note.step) for note in own]
        chord = _chord(copies, root, is_up)
        chord.stem_x, chord.tip = stem.x, stem.top if is_up else stem.bottom
        chords[chord] = stem
        uses.update(note.head for note in own)
    for chord in chords:
        chord.is_shared = any(uses[note.head] > 1 for note in chord.notes)
    return chords


def _own_notes(stem: Stem, root: Note, is_up: bool, beside: list[Note]) -> list[Note]:
    """A head on the far side of a stem is its own only as one of a second."""
    tip = stem.top if is_up else stem.bottom
    beside = [n for n in beside if n is root or abs(n.head.y - tip) > 0.7 * n.head.width]
    near = [n for n in beside if (n.head.x < stem.x) == (root.head.x < stem.x)]
    far = [
        note
        for note in beside
        if note not in near
        and any(o.staff == note.staff and abs(o.step - note.step) <= 1 for o in near)
    ]
    return near + far


def _chord(notes: list[Note], root: Note, is_up: bool | None) -> Chord:
    notes.sort(key=lambda note: -note.head.y)
    kinds = Counter(note.head.kind for note in [root, *notes])
    small = sum(note.head.is_small for note in notes)
    return Chord(
        notes,
        root.staff,
        root.left,
        root.head.y,
        _HEAD_VALUES[kinds.most_common(1)[0][0]],
        stem_up=is_up,
        stem_x=root.right if is_up else root.left,
        tip=root.head.y,
        is_grace=2 * small > len(notes),
        confidence=max(note.head.confidence for note in notes),
    )


def _count_beams(page: PageSymbols, chords: dict[Chord, Stem]) -> None:
    """Give chords the values that beams and flags show, and gather those of one beam."""
    by_x = ByX(chords, lambda chord: chord.stem_x)
    space = max(staff.space for staff in page.staves)
    crossing: dict[Chord, list[Beam]] = defaultdict(list)
    for beam in page.beams:
        on_it = _on_beam(beam, by_x, chords, space)
        for chord in on_it:
            overhang = min(chord.stem_x - beam.left, beam.right - chord.stem_x)
            if len(on_it) == 1 and 0.3 * space < overhang and beam.right - beam.left < 2.2 * space:
                chord.tremolo += not page.is_scan
            else:
                crossing[chord].append(beam)
    counts = _flag_hooks(page, by_x, space)
    groups = {chord: [chord] for chord in chords}
    first_on: dict[Beam, Chord] = {}
    for chord, beams in crossing.items():
        own, count = _from_tip(chord, beams, space * (1.5 if page.is_scan else 1))
        counts[chord] = count or counts[chord]
        for beam in own:
            other = first_on.setdefault(beam, chord)
            if groups[chord] is not groups[other]:
                merged = groups[other] + groups[chord]
                groups.update(dict.fromkeys(merged, merged))
    for beam, chord in first_on.items():  # in French beaming, inner stems stop at the first beam
        for inner in groups[chord]:
            beyond = (inner.tip - beam.y_at(inner.stem_x)) * (1 if inner.stem_up else -1)
            counts[inner] += beam.left < inner.stem_x < beam.right and beyond > 0.4 * space
    numbers: dict[int, int] = {}
    for chord, stem in chords.items():
        group, count = groups[chord], counts[chord]
        counted = [n.head for n in chord.notes if n.head.beams is not None]
        if stem.beams is not None:
            count, chord.value_confidence = stem.beams, stem.confidence
        elif counted:
            surest = max(counted, key=lambda head: head.beams_confidence)
            count, chord.value_confidence = surest.beams or 0, surest.beams_confidence
        if len(group) == 2 and all(_is_open(each) for each in group) and not chord.is_shared:
            chord.alternates, chord.tremolo = True, count
        elif count and (chord.value == 1 or len(group) > 1 or chord.is_shared):
            chord.value = 0.5 ** min(count, _MOST_BEAMS)
        if len(group) > 1:
            chord.group = numbers.setdefault(id(group), len(numbers))
            chord.is_grace = 2 * sum(each.notes[0].head.is_small for each in group) > len(group)


def _from_tip(chord: Chord, beams: list[Beam], space: float) -> tuple[list[Beam], int]:
    """The beams stacked from a stem's tip, and how many deep. Any other is another voice's."""
    own: list[Beam] = []
    count, reached = 0, -0.3 * space
    for depth, beam in sorted((abs(b.y_at(chord.stem_x) - chord.tip), b) for b in beams):
        if depth - reached > 1.3 * space:
            break
        own.append(beam)
        if not count or depth - reached > 0.25 * space:
            count, reached = count + 1, depth
    return own, count


def _is_open(chord: Chord) -> bool:
    return all(note.head.kind is HeadKind.HALF for note in chord.notes)


def _on_beam(beam: Beam, by_x: ByX[Chord], stems: dict[Chord, Stem], space: float) -> list[Chord]:
    if beam.right <= beam.left:
        return []
    crossed = [
        chord
        for chord in by_x.between(beam.left - 0.2 * space, beam.right + 0.2 * space)
        if stems[chord].top - 0.4 * space
        < beam.y_at(chord.stem_x)
        < stems[chord].bottom + 0.4 * space
    ]
    return [chord for chord in crossed if abs(beam.y_at(chord.stem_x) - chord.y) > 0.6 * space]


def _flag_hooks(page: PageSymbols, by_x: ByX[Chord], space: float) -> Counter[Chord]:
    hooks: Counter[Chord] = Counter()
    for flag in page.signs:
        if flag.kind is SignKind.FLAG:
            left, reach = flag.x - (flag.width or space) / 2, (flag.height or 3 * space) / 2
            near = by_x.between(left - 0.4 * space, left + 0.4 * space)
            chord = min(near, key=lambda each: abs(each.tip - flag.y), default=None)
            if chord and abs(chord.tip - flag.y) < reach + 2 * space:
                hooks[chord] += flag.value
    return hooks


def _stemless_chords(page: PageSymbols, notes: list[Note], stemmed: list[Chord]) -> list[Chord]:
    """Whole notes, and heads whose stems were not found, by how they stand above one another."""
    by_x = ByX(stemmed, lambda chord: chord.x)
    stacks: list[list[Note]] = []
    for note in sorted(notes, key=lambda note: (note.staff, note.head.x)):
        head, space = note.head, page.staves[note.staff].space
        hosts = [
            chord
            for chord in by_x.between(note.left - 0.4 * space, note.left + 0.4 * space)
            if chord.staff == note.staff
            and chord.notes[0].head.kind is head.kind
            and head.stem_up in (None, chord.stem_up)
        ]
        stack = next((s for s in reversed(stacks[-3:]) if _stacks_with(note, s, space)), None)
        if hosts:
            min(hosts, key=lambda chord: abs(chord.y - head.y)).notes.append(note)
        elif stack:
            stack.append(note)
        else:
            stacks.append([note])
    chords = []
    for stack in stacks:
        is_up = stack[0].head.stem_up
        chord = _chord(stack, stack[-1] if is_up is False else stack[0], is_up)
        surest = max((note.head for note in stack), key=lambda head: head.beams_confidence)
        if chord.value == 1:
            chord.value = 0.5 ** min(surest.beams or 0, _MOST_BEAMS)
            chord.value_confidence = 0.3 if surest.beams is None else surest.beams_confidence
        if chord.value < 4 and is_up is None:
            chord.confidence *= 0.6
        chords.append(chord)
    return chords


def _stacks_with(note: Note, stack: list[Note], space: float) -> bool:
    first = stack[0]
    if (note.staff, note.head.kind, note.head.stem_up) != (
        first.staff,
        first.head.kind,
        first.head.stem_up,
    ):
        return False
    apart = note.head.x - first.head.x
    is_second = any(abs(other.step - note.step) == 1 for other in stack)
    return apart < 0.5 * space or (is_second and apart < 1.05 * note.head.width)


def _rests(page: PageSymbols) -> list[Chord]:
    rests = []
    for sign in page.signs:
        if sign.kind not in (SignKind.REST, SignKind.BLOCK_REST):
            continue
        index = staff_near(page, sign.x, sign.y)
        lines = page.staves[index]
        step = lines.step_at(sign.x, sign.y)
        if abs(step) > 14 or not lines.left < sign.x < lines.right:
            continue
        value = 0.5 ** min(sign.value, _MOST_BEAMS)
        if sign.kind is SignKind.BLOCK_REST:
            value = 2.0 if step % 2 < 1 else 4.0  # it lies on a line, or hangs from one
        left = sign.x - min(sign.width or 1.1 * lines.space, 1.3 * lines.space) / 2
        rests.append(
            Chord(
                [],
                index,
                left,
                sign.y,
                value,
                stem_x=sign.x,
                tip=sign.y,
                confidence=sign.confidence,
            )
        )
    return rests
