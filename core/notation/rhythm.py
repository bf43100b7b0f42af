"""One voice as the symbols of each bar: quantised, tied, in tuplets and under beams."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import groupby, pairwise

from core.notation.beams import Beamable, beam_states
from core.notation.grid import QUARTER, Cell, cell_at, divide
from core.notation.note_values import Shape, stretches, tied_values, tuplet_values
from core.notation.voices import Chord


@dataclass(slots=True)
class Symbol:
    """A written chord or rest. Its start counts from the bar's."""

    start: int
    length: int
    value: int  # the length that its shape shows, which differs inside a tuplet
    chord: Chord | None
    tuplet: Cell | None
    is_tied_back: bool
    is_tied_on: bool
    beam: str = ""  # MusicXML's begin, continue or end


def symbols_by_bar(
    chords: list[Chord], shapes: list[Shape], starts: list[int], tolerance: int
) -> dict[int, list[Symbol]]:
    """For each bar in which the voice sounds, symbols that fill it.

    `starts` holds each bar's first tick, and the tick at which the last ends.
    """
    cells = {
        bar: _cells(shapes[bar], [chord.onset - starts[bar] for chord in group], tolerance)
        for bar, group in groupby(chords, key=lambda chord: chord.heads[0].bar)
    }
    chords = _with_onsets_snapped(chords, cells, starts)
    spans: dict[int, list[tuple[int, int, Chord]]] = {}
    for chord, limit in zip(chords, [c.onset for c in chords[1:]] + starts[-1:], strict=False):
        chord.end = _snapped_end(chord, limit, cells, starts)
        for bar in range(chord.heads[0].bar, bisect_left(starts, chord.end)):
            start = starts[bar]
            spans.setdefault(bar, []).append((chord.onset - start, chord.end - start, chord))
    return {
        bar: _symbols(inside, shapes[bar], [c for c in cells.get(bar, ()) if c.is_tuplet])
        for bar, inside in spans.items()
    }


def _cells(shape: Shape, onsets: list[int], tolerance: int) -> list[Cell]:
    cells = []
    for start, length in stretches(shape):
        first, stop = bisect_left(onsets, start), bisect_left(onsets, start + length)
        following = onsets[stop] if stop < len(onsets) else shape.length
        inside = tuple(onset - start for onset in onsets[first:stop])
        _, found = divide(length, inside, following <= start + length + tolerance, tolerance)
        cells += [Cell(cell.start + start, cell.length, cell.steps) for cell in found]
    return cells


def _with_onsets_snapped(
    chords: list[Chord], cells: dict[int, list[Cell]], starts: list[int]
) -> list[Chord]:
    """A chord too close to the next for any grid becomes that chord's grace note."""
    kept: list[Chord] = []
    for chord in chords:
        bar = chord.heads[0].bar
        tick, last = chord.onset - starts[bar], cells[bar][-1]
        chord.onset = starts[bar] + min(cell_at(cells[bar], tick).snap(tick), last.end - last.step)
        if kept and kept[-1].onset >= chord.onset:
            crowded = kept.pop()
            crowded.graces += [crowded.heads, *chord.graces]
            chord.onset, chord.graces = crowded.onset, crowded.graces
        kept.append(chord)
    return kept


def _snapped_end(chord: Chord, limit: int, cells: dict[int, list[Cell]], starts: list[int]) -> int:
    """On the grid that the onsets chose, or on sixteenths where that is coarser."""
    if chord.end >= limit:
        return limit
    end = max(chord.end, chord.onset + 1)
    bar = bisect_right(starts, end) - 1
    tick = end - starts[bar]
    cell = cell_at(cells[bar], tick) if bar in cells else Cell(0, QUARTER, 1)
    step = cell.step if cell.is_tuplet else min(cell.step, QUARTER // 4)
    end = min(starts[bar] + cell.start + round((tick - cell.start) / step) * step, starts[bar + 1])
    return min(end if end > chord.onset else chord.onset + step, limit)


def _symbols(
    spans: list[tuple[int, int, Chord]], shape: Shape, tuplets: list[Cell]
) -> list[Symbol]:
    edges = sorted({edge for cell in tuplets for edge in (cell.start, cell.end)})
    symbols: list[Symbol] = []

    def write(onset: int, end: int, chord: Chord | None) -> None:
        first, last = max(onset, 0), min(end, shape.length)
        inner = edges[bisect_right(edges, first) : bisect_left(edges, last)]
        for at, stop in pairwise([first, *inner, last]):
            tuplet = cell_at(tuplets, at) if tuplets else None
            if tuplet and tuplet.start <= at < tuplet.end:
                steps, plain = tuplet.steps, tuplet.plain_steps
                values = tuple(tuplet_values((stop - at) * steps // plain))
            else:
                tuplet, steps, plain = None, 1, 1
                values = tied_values(shape, at, stop, chord is None)
            for value in values:
                length = value * plain // steps
                symbols.append(
                    Symbol(at, length, value, chord, tuplet, at > onset, at + length < end)
                )
                at += length

    reached = 0
    for onset, end, chord in spans:
        if onset > reached:
            write(reached, onset, None)
        write(onset, end, chord)
        reached = end
    if reached < shape.length:
        write(reached, shape.length, None)
    _beam(symbols, shape)
    return symbols


def _beam(symbols: list[Symbol], shape: Shape) -> None:
    beamable = [
        Beamable(
            (symbol.start + shape.missing) / QUARTER,
            symbol.length / QUARTER,
            symbol.chord is not None and symbol.value < QUARTER,
            symbol.tuplet,
        )
        for symbol in symbols
    ]
    for symbol, state in zip(symbols, beam_states(beamable, shape.metre), strict=True):
        symbol.beam = state
