"""Clefs, key signatures and metres, as each system prints them."""

from collections import Counter
from itertools import pairwise

from core.model.metre import Metre
from core.readers.pdf.music.written import BASS, TREBLE, Note, Staff, System, WrittenClef
from core.readers.pdf.symbols import Sign, SignKind

SHARP_LETTERS = (3, 0, 4, 1, 5, 2, 6)  # F, C, G and so on, in steps above C
CLEF_SIGNS = {SignKind.G_CLEF: "G", SignKind.F_CLEF: "F", SignKind.C_CLEF: "C"}
_LETTER_METRES = {SignKind.COMMON_TIME: Metre(4, 4), SignKind.CUT_TIME: Metre(2, 2)}
_MOST_BEATS = 32


def add_clefs(staff: Staff, signs: list[Sign], is_scan: bool) -> None:
    """`signs` are those nearest to this staff, from the left."""
    for sign in signs:
        step = staff.lines.step_at(sign.x, sign.y)
        if sign.kind not in CLEF_SIGNS or abs(step) > 4.6:
            continue
        clef = WrittenClef(CLEF_SIGNS[sign.kind], round(step / 2) + 3, sign.value)
        if clef.sign != "C":  # their other places have been out of use for centuries
            clef = clef._replace(line=(TREBLE if clef.sign == "G" else BASS).line)
        for digit in signs if not is_scan else ():
            beyond = staff.lines.step_at(digit.x, digit.y)
            is_eight = digit.kind in (SignKind.DIGIT, SignKind.TUPLET_DIGIT) and digit.value == 8
            if is_eight and abs(digit.x - sign.x) < 0.7 * staff.lines.space and -9.5 < beyond < -4:
                clef = clef._replace(octaves=-1)
        staff.clefs.append((sign.x, clef))


def add_keys(
    system: System, signs: dict[int, list[Sign]], notes: dict[int, list[Note]]
) -> set[Sign]:
    """Give each staff its keys, and return the accidentals that make them up."""
    used: set[Sign] = set()
    opening = system.staves[system.piano[0]].lines.left
    # Each barline, with where a signature for it may begin: after it, or before a repeat sign.
    places = [(opening, opening), *((bar.right, bar.right) for bar in system.bars)]
    for bar, following in pairwise(system.bars):
        last = max((chord.x for chord in bar.chords), default=bar.left) + 2 * system.space
        xs = [s.x for s in signs[system.piano[0]] if s.kind is SignKind.ACCIDENTAL]
        before = [x - 1.5 * system.space for x in xs if last < x < bar.right]
        places += [(bar.right, x) for x in before[:1] if following.starts_repeat]
    for barline, start in sorted(places):
        runs = {
            index: _signature(staff, start, signs[index], notes[index], system.page.is_scan)
            for index, staff in system.staves.items()
        }
        keys = {_fifths(runs[index]) if runs[index] else None for index in system.piano}
        is_long = min(len(runs[index]) for index in system.piano) > 1
        if barline == opening or (None not in keys and (len(keys) == 1 or is_long)):
            for index, run in runs.items():
                if run or barline == opening:
                    system.staves[index].keys.append((barline, _fifths(run)))
                    used.update(run)
    return used


def _fifths(run: list[Sign]) -> int:
    return max(-7, min(7, sum(sign.value for sign in run)))


def _signature(
    staff: Staff, start: float, signs: list[Sign], notes: list[Note], is_scan: bool
) -> list[Sign]:
    """The accidentals after `start` that stand in a signature's order and belong to no note."""
    lines, space = staff.lines, staff.lines.space
    following = [note for note in notes if note.head.x > start]
    first_x = min((note.left for note in following), default=lines.right)
    opening = [x for x, _ in staff.clefs if start < x < min(start + 5 * space, first_x)]
    edge = max([start, *(x + 1.3 * space for x in opening)])
    if start <= lines.left + space and not opening:
        edge += 4 * space
    clef = next((clef for x, clef in reversed(staff.clefs) if x < edge), None)
    run: list[Sign] = []
    for sign in signs:
        if sign.kind is not SignKind.ACCIDENTAL or not start < sign.x < first_x:
            continue
        step = round(lines.step_at(sign.x, sign.y))
        if abs(step) > 6 or abs(sign.value) > 1:
            continue
        if sign.x - edge > (3.0 if is_scan or not run else 1.9) * space:
            break
        reach = 1.35 if start <= lines.left + space or run else 1.7
        if any(note.step == step and note.left - sign.x < reach * space for note in following[:8]):
            break
        if sign.value and clef and not is_scan:
            place = sum(other.value == sign.value for other in run)
            if place > 6 or (clef.middle_step + step) % 7 != SHARP_LETTERS[:: sign.value][place]:
                break
        run.append(sign)
        edge = sign.x
    return run


def read_metres(system: System, signs: dict[int, list[Sign]]) -> list[tuple[float, Metre]]:
    """Each metre with its x, as most staves have it."""
    found: list[tuple[float, Metre]] = []
    for index, staff in system.staves.items():
        inside = [sign for sign in signs[index] if abs(staff.lines.step_at(sign.x, sign.y)) < 4]
        found += [(s.x, _LETTER_METRES[s.kind]) for s in inside if s.kind in _LETTER_METRES]
        stacks: list[list[Sign]] = []
        for digit in (sign for sign in inside if sign.kind is SignKind.METRE_DIGIT):
            if stacks and digit.x - stacks[-1][-1].x < 2.2 * staff.lines.space:
                stacks[-1].append(digit)
            else:
                stacks.append([digit])
        for stack in stacks:
            upper = [digit for digit in stack if staff.lines.step_at(digit.x, digit.y) > 0]
            beats, beat_type = _number(upper), _number([d for d in stack if d not in upper])
            if 0 < beats <= _MOST_BEATS and beat_type in (1, 2, 4, 8, 16, 32):
                found.append((stack[0].x, Metre(beats, beat_type)))
    metres = []
    while found:
        first = min(found)[0]
        votes = Counter(metre for x, metre in found if x < first + 3 * system.space)
        found = [(x, metre) for x, metre in found if x >= first + 3 * system.space]
        metre, count = votes.most_common(1)[0]
        if count > 1 or len(system.staves) == 1 or first < system.top.left + 16 * system.space:
            metres.append((first, metre))
    return metres


def _number(digits: list[Sign]) -> int:
    return int("".join(str(digit.value) for digit in digits[:3]) or 0)
