"""The lengths that a written chord could have in fact, each with a cost.

A cost of 0 is the plain reading. An unmarked triplet costs a little, and a reading that takes a
symbol for misread costs more the surer the symbol is.
"""

from dataclasses import dataclass
from typing import NamedTuple

from core.model.metre import Metre
from core.readers.pdf.music.written import Chord

TRIPLET, DUPLET = 2 / 3, 3 / 2
_SPANS = (0.125, 0.25, 0.375, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)


class Reading(NamedTuple):
    length: float
    cost: float
    ratio: float = 1.0  # of its tuplet: two thirds for a triplet


@dataclass(frozen=True)
class Context:
    metre: Metre | None
    is_scan: bool
    may_be_short: bool  # as an upbeat may, or a bar beside a repeat sign
    follows_triplets: bool  # in the bar before, after which editions leave out the number
    lacking: float = 0.0  # from the bar before, so this one may be only that long

    @property
    def is_whole(self) -> bool:
        """Whether the bar has no reason to be shorter than its metre."""
        return not (self.may_be_short or self.lacking)


def is_multiple(time: float, unit: float) -> bool:
    return abs(time / unit - round(time / unit)) < 1e-4


def figures_from_rests(runs: list[list[Chord]]) -> dict[Chord, list[Chord]]:
    """Each rest that makes three, or six, with the beam after it, and the chords of that figure."""
    figures = {}
    for rest, *others in runs:
        if rest.notes or others:
            continue
        later = [run for run in runs if run[0].x > rest.x and run[0].notes]
        beam = min(later, key=lambda run: (run[0].staff != rest.staff, run[0].x), default=[])
        if len(beam) % 3 == 2 and all(chord.length == rest.length for chord in beam):
            figures[rest] = [rest, *beam]
    return figures


def readings(
    chord: Chord, group: list[Chord], start: float, inherited: float, context: Context
) -> list[Reading]:
    """`group` is the chord's beam, and `inherited` the ratio of the chord that it follows."""
    place = group.index(chord)
    is_on_grid = is_multiple(start, min(max(chord.value, 1 / 16), 1 / 4) / 2)
    if inherited == DUPLET:
        is_on_grid = is_multiple(start, 1.5)
    if inherited != 1 and (place or not is_on_grid):
        is_past = is_on_grid and place > 0 and group[place - 1].is_tuplet_sure and not chord.tuplet
        ratios = {inherited: 0.1 * is_past, 1.0: 0.0 if is_past else 0.15 if is_on_grid else 0.7}
    elif not is_on_grid and is_multiple(start, 1 / 48):
        ratios = {TRIPLET: 0.02, 1.0: 0.1 if chord.is_shared and chord.group is None else 0.6}
    else:
        ratios = _opening_ratios(chord, group, place, start, context)
    found = [Reading(chord.length * ratio, cost, ratio) for ratio, cost in ratios.items()]
    usual = min(ratios, key=ratios.__getitem__)
    found += [
        Reading(length * usual, cost + ratios[usual], usual)
        for length, cost in _misreadings(
            chord, group[max(place - 1, 0) : place + 2], context.is_scan
        )
    ]
    return found


def _opening_ratios(
    chord: Chord, group: list[Chord], place: int, start: float, context: Context
) -> dict[float, float]:
    """For a chord that is no later part of a tuplet, but may open one."""
    rest = group[place:]
    total = sum(each.length for each in rest)
    alike = next((n for n, each in enumerate(rest) if each.length != chord.length), len(rest))
    shortest = min(each.value for each in rest)
    is_simple = not (context.metre and context.metre.is_compound)
    plain = 0.3 if chord.is_tuplet_sure and chord.opens_tuplet else 0.0

    is_three = (
        place == 0
        and is_multiple(total, 3 * shortest)
        and is_multiple(start, min(total * TRIPLET, 1) / 2)
    )
    opens_three = alike >= 3 and is_multiple(start, 2 * chord.length)
    if chord.tuplet and chord.tuplet % 3 == 0:
        triplet = 0.02 if is_three or opens_three or chord.is_tuplet_sure else 0.1
    elif is_three or (opens_three and alike % 3 == 0):
        # In a compound metre, three eighths or six sixteenths on a beat are no triplet.
        is_beat = chord.value >= 0.5 or (total == 1.5 and is_multiple(start, 1.5))
        triplet = 0.5 if is_beat and not is_simple else 0.12
    else:
        is_placed = is_multiple(start, min(2 * chord.value, 1)) and not place
        triplet = (0.3 if is_placed else 0.8) + 0.4 * int(chord.value)
    ratios = {1.0: plain, TRIPLET: triplet}
    if context.follows_triplets and triplet <= 0.3:
        ratios[TRIPLET] = triplet / 3

    written = (
        {total: 0.9}
        if place == 0 and len(group) >= 5 and not is_multiple(total, 4 * shortest)
        else {}
    )
    if not is_simple and place == 0 and is_multiple(start, 1.5) and total in (0.5, 1, 2):
        ratios[DUPLET] = 0.05 if chord.tuplet in (2, 4) else 0.4 + 0.4 * context.is_scan
    if chord.tuplet not in (0, 3, 6) and (chord.is_tuplet_sure or chord.tuplet > 4):
        written[chord.tuplet * shortest] = 0.05 if chord.is_tuplet_sure else 0.3
        if place == 0 and len(group) == chord.tuplet:
            written[total] = 0.05
    for whole, cost in written.items():
        for span in _SPANS:
            ratio = span / whole
            if (0.1 if cost < 0.1 else 0.33) < ratio < 1.55 and ratio != 1:
                oddness = 0.0 if 0.5 < ratio < 1 else 0.15
                ratios[ratio] = min(ratios.get(ratio, 9), cost + oddness)
    return ratios


def _misreadings(chord: Chord, beside: list[Chord], is_scan: bool) -> list[tuple[float, float]]:
    """Other lengths with their costs. Under one beam, neighbours are most often alike."""
    found = []
    if chord.dots:
        found.append((chord.value, 0.05 if chord.is_shared else 0.8 if is_scan else 1.2))
    elif is_scan:
        found.append((chord.value * 1.5, 0.7))
    if is_scan:
        cost = 0.3 + 0.65 * chord.value_confidence**2
        values = {other.value for other in beside}
        for factor in (0.5, 2, 0.25) if chord.value >= 1 else (0.5, 2):
            is_like = chord.value * factor in values
            found.append(
                (chord.length * factor, cost * (0.6 if is_like else 1.3 if factor == 0.25 else 1))
            )
    elif chord.is_shared and chord.value == 2:
        found.append((chord.length / 2, 0.3))
    return found
