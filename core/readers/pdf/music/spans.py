"""The signs that reach over several notes: tuplets, 8va lines and endings."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

from core.readers.pdf.music.written import TREBLE, Bar, Chord, Note, System, staff_near
from core.readers.pdf.symbols import PageSymbols, Rule, Sign, SignKind

_DIGITS = (SignKind.DIGIT, SignKind.TUPLET_DIGIT)
_WORST_OTTAVA = 9  # a misfit, in staff spaces
_MIDDLE_C = 28  # steps above the C of octave 0


def numbers_on(page: PageSymbols) -> list[Sign]:
    """The small digits, with those that stand side by side joined as one number."""
    space = max(staff.space for staff in page.staves)
    in_words = [t for t in page.texts if re.search(r"[^\W\d]{2}|=", t.words)]
    numbers: list[Sign] = []
    for digit in sorted((s for s in page.signs if s.kind in _DIGITS), key=lambda sign: sign.x):
        if any(t.left < digit.x < t.right and 0 < t.baseline - digit.y < t.size for t in in_words):
            continue
        for place in range(max(len(numbers) - 12, 0), len(numbers)):
            last = numbers[place]
            gap = digit.x - (digit.width or space) / 2 - last.x - (last.width or space) / 2
            if abs(last.y - digit.y) < 0.2 * space and gap < 0.3 * space and last.value < 100:
                width = (last.width or space) + (digit.width or space) + gap
                x = digit.x + (digit.width or space) / 2 - width / 2
                numbers[place] = last._replace(
                    x=x, value=10 * last.value + digit.value, width=width
                )
                break
        else:
            numbers.append(digit)
    return numbers


def add_tuplets(page: PageSymbols, chords: list[Chord], numbers: list[Sign]) -> list[Sign]:
    """Give chords the numbers that may make them tuplets. Return those that may be fingers."""
    groups: dict[int, list[Chord]] = defaultdict(list)
    for chord in chords:
        if chord.group is not None:
            groups[chord.group].append(chord)
    space = max(staff.space for staff in page.staves)
    fingers = []
    for number in numbers:
        bracketed = _bracketed(page, chords, number, space)
        slants = number.kind is SignKind.TUPLET_DIGIT
        beamed = [(_misfit(group, number, space), group) for group in groups.values()]
        misfit, group = min(beamed, key=lambda pair: pair[0], default=(9, []))
        members = bracketed or (_centred(group, number, space) if misfit < 1 else [])
        if not members and slants:
            staff = staff_near(page, number.x, number.y)
            members = [c for c in chords if c.staff == staff and abs(c.x - number.x) < 8 * space]
            members = sorted(members, key=lambda chord: abs(chord.x - number.x))[: number.value]
        is_sure = bool(bracketed) or (slants and misfit < 1)
        is_finger = not slants and number.value < 6 and _is_among_fingers(number, numbers, space)
        if page.is_scan and number.value not in (3, 6):  # more often a finger than a tuplet
            is_sure = is_sure and number.value > 5 and len(members) == number.value
            is_finger = True
        if number.value > 1 and (is_sure or not is_finger):
            for chord in members:
                if not chord.is_tuplet_sure:
                    chord.tuplet, chord.is_tuplet_sure = number.value, is_sure
                    chord.opens_tuplet = chord is members[0]
        if not slants and not bracketed and 1 <= number.value <= 5:
            fingers.append(number)
    return fingers


def _is_among_fingers(number: Sign, numbers: list[Sign], space: float) -> bool:
    return any(
        other.kind is number.kind
        and other.value in {1, 2, 3, 4, 5} - {number.value}
        and abs(other.x - number.x) < 9 * space
        and abs(other.y - number.y) < 4 * space
        for other in numbers
    )


def _misfit(group: list[Chord], number: Sign, space: float) -> float:
    """Under 1 where the number stands by the middle of the beamed chords, or of some of them."""
    left, right = group[0].x, group[-1].x + 1.2 * space
    if not left < number.x < right:
        return 9.0
    near = sorted(group, key=lambda chord: abs(chord.x - number.x))[:2]
    away = min(abs(y - number.y) for chord in near for y in (chord.tip, chord.y)) / space
    return away / 6 + 0.5 * abs(2 * number.x - left - right) / (right - left)


def _centred(group: list[Chord], number: Sign, space: float) -> list[Chord]:
    """The whole beam, or as many of its chords as the number says, whichever it stands amid."""

    def off_centre(run: list[Chord]) -> float:
        middle = (run[0].x + run[-1].x + 1.2 * space) / 2
        return abs(middle - number.x) - space * (run is group)

    size = max(number.value, 2)
    runs = [group[first : first + size] for first in range(len(group) - size + 1)]
    alike = [run for run in runs if len({chord.value for chord in run}) == 1]
    return min([group, *alike], key=off_centre)


def _bracketed(page: PageSymbols, chords: list[Chord], number: Sign, space: float) -> list[Chord]:
    """The chords under the two halves of a bracket that has the number in its middle."""
    near = [rule for rule in page.brackets if abs(rule.y - number.y) < 2.5 * space]
    halves = [
        (before.left, after.right)
        for before in near
        if 0 < number.x - before.right < 1.6 * space
        for after in near
        if 0 < after.left - number.x < 1.6 * space
        and abs(before.y + after.y - 2 * number.y) < space
        and abs(before.left + after.right - 2 * number.x) < 1.5 * space
        and before not in page.ledgers
    ]
    if not halves:
        return []
    left, right = halves[0]
    under = [chord for chord in chords if left - 1.4 * space < chord.x < right - 0.1 * space]
    nearest = min(under, key=lambda chord: abs(chord.tip - number.y), default=None)
    return [chord for chord in under if nearest and chord.staff == nearest.staff]


def add_ottavas(page: PageSymbols, systems: list[System], numbers: list[Sign]) -> None:
    space = max(staff.space for staff in page.staves)
    signs = [sign for sign in page.signs if sign.kind is SignKind.OTTAVA]
    bare = [n._replace(value=1 + (n.value == 15)) for n in numbers if n.value in (8, 15)]
    solid = [rule for rule in page.brackets if rule.right - rule.left > 3 * space]
    notes = [n for system in systems for bar in system.bars for c in bar.chords for n in c.notes]
    for sign in signs + bare:
        line = _line_after(sign, (*page.dashes, *(solid if sign in signs else ())), space)
        if line is None and sign in bare:
            continue
        right = (line.right if line else sign.x + max(sign.width / 2, space)) + 0.2 * space
        left = sign.x - (sign.width or 2 * space) / 2 - 1.2 * space
        spanned = [note for note in notes if left < note.head.x and note.left < right]
        staff, direction, is_sure = _shifted_staff(page, systems, sign, spanned)
        under = [note for note in spanned if note.staff == staff]
        # Over notes that would fit the staff without it, the sign in a scan is something else.
        if not page.is_scan or any(note.step * direction > 4 for note in under):
            for note in under:
                note.octaves, note.is_octave_unsure = direction * sign.value, not is_sure


def _line_after(sign: Sign, lines: tuple[Rule, ...], space: float) -> Rule | None:
    edge = sign.x + (sign.width or 2 * space) / 2
    after = [
        line
        for line in lines
        if abs(line.y - sign.y) < 1.3 * space and sign.x - space < line.left < edge + 3 * space
    ]
    return max(after, key=lambda line: line.right, default=None)


def _shifted_staff(
    page: PageSymbols, systems: list[System], sign: Sign, spanned: list[Note]
) -> tuple[int, int, bool]:
    """The staff below the sign and 1, or the staff above it and -1; and whether that is clear.

    The sign goes with the notes that are nearer to it, begin under it, and are written high if
    they are to go up or low if they are to go down. `spanned` are all that its line passes.
    """
    below = next((i for i, staff in enumerate(page.staves) if staff.middle > sign.y), None)
    if below is None:
        return len(page.staves) - 1, -1, True
    if below == 0:
        return 0, 1, True
    staves = {index: staff for system in systems for index, staff in system.staves.items()}

    def misfit(choice: tuple[int, int]) -> float:
        index, direction = choice
        notes = [note for note in spanned if note.staff == index]
        if not notes:
            return math.inf
        lines = staves[index].lines
        edge = lines.top if direction > 0 else lines.bottom
        gap = min((y - sign.y) * direction for y in (edge, *(note.head.y for note in notes)))
        first = min(note.head.x for note in notes)
        clef = next((clef for x, clef in reversed(staves[index].clefs) if x < first), TREBLE)
        height = clef.middle_step + fmean(note.step for note in notes) - _MIDDLE_C
        lateness = min(abs(first - sign.x) / lines.space, 6) * (
            sign.x > lines.left + 9 * lines.space
        )
        return max(gap / lines.space, 0) + 0.5 * lateness + 0.7 * max(6 - height * direction, 0)

    best, other = sorted([(below, 1), (below - 1, -1)], key=misfit)
    return *best, misfit(best) < min(misfit(other) - 2, _WORST_OTTAVA)


def add_endings(system: System, numbers: list[Sign]) -> list[Sign]:
    """Mark the bars under numbered brackets, and return the numbers that were used."""
    top, space = system.top, system.space
    used: list[Sign] = []
    for rule in _cut_at_repeats(system) if system.page.is_scan else system.page.brackets:
        if not (space < top.top - rule.y < 12 * space and rule.right - rule.left > 3 * space):
            continue
        first, last = system.bar_at(rule.left + 2 * space), system.bar_at(rule.right - 2 * space)
        opening = first.chords[0].x if first.chords and first is system.bars[0] else first.left
        if not first.left - 1.5 * space < rule.left <= opening + 1.5 * space:
            continue
        printed = _ending_numbers(rule, numbers, space)
        passes = (
            _likely_passes(system, first, last)
            if system.page.is_scan
            else [n.value for n in printed]
        )
        if passes:
            first.ending = ", ".join(map(str, passes))
            runs_on = passes[0] == 1 and rule.right > system.bars[-1].right - 2 * space
            last.ends_ending = not runs_on
            used += printed
    return used


def _cut_at_repeats(system: System) -> Iterator[Rule]:
    """The page's brackets. Those of a first and a second ending often touch."""
    margin = 3 * system.space
    for rule in system.page.brackets:
        signs = [bar.right for bar in system.bars if bar.ends_repeat]
        cuts = [x for x in signs if rule.left + margin < x < rule.right - margin]
        for left, right in pairwise([rule.left, *cuts, rule.right]):
            yield rule._replace(left=left, right=right)


def _ending_numbers(bracket: Rule, numbers: list[Sign], space: float) -> list[Sign]:
    """The rising numbers under the left end of a bracket."""
    under = [
        number
        for number in numbers
        if 0 < number.x - bracket.left < 6 * space
        and 0.3 * space < number.y - bracket.y < 2.6 * space
    ]
    if not under or under[0].x - bracket.left > 3 * space:
        return []
    return [
        number
        for place, number in enumerate(under)
        if number.value == under[0].value + place < 9 and abs(number.y - under[0].y) < 0.2 * space
    ]


def _likely_passes(system: System, first: Bar, last: Bar) -> list[int]:
    """A scan's small numbers are not read, so the repeat sign tells which ending it is."""
    place = system.bars.index(first)
    if last.ends_repeat:
        return [1]
    return [2] if place == 0 or system.bars[place - 1].ends_repeat else []
