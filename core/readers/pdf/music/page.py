"""The symbols of one page as systems of written bars."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from core.readers.pdf.music.chords import ByX, find_chords
from core.readers.pdf.music.note_marks import (
    add_accidentals,
    add_dots,
    add_fingers,
    add_ornaments,
    add_ties,
)
from core.readers.pdf.music.numbering import printed_number
from core.readers.pdf.music.signatures import CLEF_SIGNS, add_clefs, add_keys, read_metres
from core.readers.pdf.music.spans import add_endings, add_ottavas, add_tuplets, numbers_on
from core.readers.pdf.music.systems import add_bars, find_systems
from core.readers.pdf.music.written import Bar, Note, System, runs_of, staff_near
from core.readers.pdf.symbols import PageSymbols, Sign, SignKind

_PAGES_KEPT = 48


@lru_cache(maxsize=_PAGES_KEPT)
def read_page(page: PageSymbols) -> tuple[System, ...]:
    if not page.staves or not page.heads:
        return ()
    chords, strays = find_chords(_without_false_heads(page) if page.is_scan else page)
    signs: dict[int, list[Sign]] = defaultdict(list)
    for sign in sorted(page.signs, key=lambda sign: sign.x):
        signs[staff_near(page, sign.x, sign.y)].append(sign)
    notes: dict[int, list[Note]] = defaultdict(list)
    for note in (note for chord in chords for note in chord.notes):
        notes[note.staff].append(note)

    in_keys: set[Sign] = set()
    systems = find_systems(page)
    for system in systems:
        for index, staff in system.staves.items():
            add_clefs(staff, signs[index], page.is_scan)
        add_bars(system, [chord for chord in chords if chord.staff in system.staves])
        in_keys |= add_keys(system, signs, notes)
        for x, metre in read_metres(system, signs):
            if system.bars and x < system.bars[-1].right:
                system.bar_at(x).metre = metre
    systems = [system for system in systems if any(bar.chords for bar in system.bars)]
    if not systems:
        return ()

    by_x = ByX((note for row in notes.values() for note in row), lambda note: note.head.x)
    accidentals = [s for s in page.signs if s.kind is SignKind.ACCIDENTAL and s not in in_keys]
    strays += [(sign.x, sign.y) for sign in add_accidentals(page, by_x, accidentals)]
    add_dots(
        page,
        chords,
        [s for s in page.signs if s.kind is SignKind.DOT and not _is_repeat_dot(systems, s)],
    )
    add_ties(page, by_x)
    add_ornaments(page, chords)
    numbers = numbers_on(page)
    for system in systems:
        system.number = printed_number(system, numbers)
    in_endings = [number for system in systems for number in add_endings(system, numbers)]
    add_fingers(
        page, chords, add_tuplets(page, chords, [n for n in numbers if n not in in_endings])
    )
    add_ottavas(page, systems, numbers)
    strays += [(sign.x, sign.y) for sign in page.signs if sign.kind is SignKind.UNKNOWN]
    for x, y in strays:
        system = _system_near(systems, y)
        if x < system.bars[-1].right:
            system.bar_at(x).strays += 1
    for system in systems:
        for bar in system.bars:
            if page.is_scan:
                _find_missed_graces(bar, system.space)
            _count_small_notes(bar, system.space)
            _beam_rests(bar, system.space)
            _undot_even_beams(bar)
    _add_words(page, systems)
    return tuple(systems)


def _without_false_heads(page: PageSymbols) -> PageSymbols:
    """The blobs of a clef are easily taken for heads."""
    clefs = ByX((sign for sign in page.signs if sign.kind in CLEF_SIGNS), lambda sign: sign.x)
    space = page.staves[0].space
    heads = [
        head
        for head in page.heads
        if not any(
            abs(clef.y - head.y) < 4.5 * space
            for clef in clefs.between(head.x - 1.4 * space, head.x + 1.2 * space)
        )
    ]
    return replace(page, heads=tuple(heads))


def _system_near(systems: list[System], y: float) -> System:
    return min(systems, key=lambda system: max(system.top.top - y, y - system.bottom.bottom))


def _is_repeat_dot(systems: list[System], dot: Sign) -> bool:
    system = _system_near(systems, dot.y)
    bar = system.bar_at(dot.x)
    return (
        bar.ends_repeat
        and bar.right - dot.x < 2.1 * system.space
        and any(abs(staff.lines.step_at(dot.x, dot.y)) < 1.5 for staff in system.staves.values())
    )


def _find_missed_graces(bar: Bar, space: float) -> None:
    """Notes on one beam are small if they stand closer together than full-sized heads can."""
    for beam in runs_of(bar.chords):
        is_plain = len({(chord.staff, chord.stem_up) for chord in beam}) == 1
        if len(beam) > 1 and is_plain and beam[-1].x - beam[0].x < 1.4 * space * (len(beam) - 1):
            for chord in beam:
                chord.is_grace = True


def _count_small_notes(bar: Bar, space: float) -> None:
    """Small notes take time, and are no grace notes, where they keep step with other notes."""
    full = [chord for chord in bar.chords if not chord.is_grace]
    for run in runs_of(chord for chord in bar.chords if chord.is_grace):
        is_in_step = any(abs(run[0].x - other.x) < 0.3 * space for other in full)
        is_alone = all(other.staff != run[0].staff for other in full)
        places = [bar.right, *(o.x for o in full if o.staff == run[0].staff and o.notes)]
        leads_on = any(0 < x - run[-1].x < 4 * space for x in places)
        if is_alone or (is_in_step and (len(run) > 3 or not leads_on)):
            for chord in run:
                chord.is_grace = False


def _beam_rests(bar: Bar, space: float) -> None:
    """A rest between the notes of a beam is one of its group, unless it is another voice's."""
    beams = runs_of(c for c in bar.chords if c.group is not None and not c.is_grace)
    for rest in bar.chords:
        if rest.notes or rest.value >= 1:
            continue
        own = [c for c in bar.chords if c.staff == rest.staff and c is not rest and not c.is_grace]
        if any(abs(chord.x - rest.x) < space for chord in own):
            continue
        for beam in beams:
            if not (beam[0].x < rest.x < beam[-1].x and all(c.staff == rest.staff for c in beam)):
                continue
            follows_other_voice = any(
                beam[0].x - space < chord.x < rest.x
                and chord.stem_up not in (None, beam[0].stem_up)
                and chord.value <= 2 * rest.value
                and (rest.y > beam[0].y) == beam[0].stem_up
                for chord in own
            )
            if not follows_other_voice:
                rest.group = beam[0].group


def _undot_even_beams(bar: Bar) -> None:
    """Among like notes on one beam, a lone dot is that of another voice with the same head."""
    for beam in runs_of(bar.chords):
        dotted = [chord for chord in beam if chord.dots]
        is_even = len({chord.value for chord in beam}) == 1
        if is_even and len(dotted) == 1 and len(beam) > (1 if dotted[0].is_shared else 3):
            dotted[0].dots = 0


def _add_words(page: PageSymbols, systems: list[System]) -> None:
    for text in page.texts:
        if not re.search(r"[^\W\d]|=", text.words):
            continue
        below = next((s for s in systems if text.baseline < s.top.top), None)
        above = next((s for s in reversed(systems) if text.baseline >= s.top.top), None)
        if above and text.baseline < above.bottom.bottom + 3 * above.space:
            first = above.staves[above.piano[0]].lines
            is_lyric = above.top.bottom < text.baseline < first.top - 3 * above.space
            if not is_lyric and text.right > above.top.left:
                above.bar_at(text.left + above.space).words.append(text)
        elif below:
            below.heading.append(text)
            is_near = below.top.top - text.baseline < 9 * below.space
            is_opening = (
                above is None
                and text.left < below.top.left + 22 * below.space
                and text.right < 0.6 * page.width
            )
            if is_near or (is_opening and below.top.top - text.baseline < 16 * below.space):
                below.bar_at(text.left + 2 * below.space).words.append(text)
