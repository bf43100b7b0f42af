"""The chords of a bar that stand above one another, and so begin together."""

from itertools import accumulate, pairwise

from core.readers.pdf.music.written import Chord


def columns_of(chords: list[Chord], space: float, is_scan: bool) -> list[list[Chord]]:
    """`chords` are in order from the left. Two chords of one beam are never in one column."""
    slack = (0.6 if is_scan else 0.3) * space
    columns: list[list[Chord]] = []
    edge = 0.0
    for chord in chords:
        last = columns[-1] if columns else []
        is_beamed = chord.group is not None and any(o.group == chord.group for o in last)
        if last and not is_beamed and chord.x - edge < slack:
            last.append(chord)
        elif not is_beamed and any(_is_moved_aside(other, chord, space) for other in last):
            last.append(chord)
            edge = chord.x
        else:
            columns.append([chord])
            edge = chord.x
    return columns


def _is_moved_aside(first: Chord, second: Chord, space: float) -> bool:
    """Whether two voices stand side by side only because their heads would have met."""
    if not (first.notes and second.notes) or first.staff != second.staff:
        return False
    if first.stem_up == second.stem_up and first.stem_up is not None:
        return False
    if second.x - first.x > first.notes[0].head.width + (0.3 + 0.9 * first.dots) * space:
        return False
    upper, lower = (first, second) if first.stem_up or second.stem_up is False else (second, first)
    return min(note.step for note in upper.notes) <= max(note.step for note in lower.notes) + 1


def shares_of(columns: list[list[Chord]], right: float, space: float) -> list[float]:
    """Roughly how far through the bar's time each column is, by the room that it is given."""
    places = [*(column[0].x for column in columns), right]
    rooms = []
    for index, (x, after) in enumerate(pairwise(places)):
        following = columns[index + 1] if index + 1 < len(columns) else []
        has_accidental = any(n.accidental is not None for c in following for n in c.notes)
        # Engravers give a note of twice the length about one and a half times the room.
        rooms.append(max((after - x) / space - 0.5 * has_accidental, 1.0) ** 1.5)
    return [share / sum(rooms) for share in accumulate(rooms, initial=0.0)]
