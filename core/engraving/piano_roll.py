"""Draws a Score as a piano roll: for recordings, and for whatever cannot be engraved."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.engraving.geometry import BarBox, NoteHead, StaffLines
from core.engraving.system import SECOND_INK, SYSTEM_WIDTH, TEXT_FONT, Style, SvgInk, System
from core.model.score import Hand, Score

_SECONDS_A_SYSTEM = 14.0
_MOST_BARS_A_SYSTEM = 16
_LEFT = 44.0  # room for the octave names
_KEY_HEIGHT = 5.5
_MARGIN_KEYS = 3
_INK = {Hand.RIGHT: "#000000", Hand.LEFT: SECOND_INK}


def piano_roll(score: Score, excerpts: tuple[tuple[int, int], ...]) -> Iterator[System]:
    ranges = np.searchsorted(score.bars.written_id, excerpts).tolist() or [(0, len(score.bars) - 1)]
    usual = round(_SECONDS_A_SYSTEM * len(score.bars) / max(score.seconds, 1e-3))
    per_system = min(max(usual, 1), _MOST_BARS_A_SYSTEM)
    for excerpt, (first, last) in enumerate(ranges):
        for index, start in enumerate(range(first, last + 1, per_system)):
            bars = range(start, min(start + per_system, last + 1))
            system = _system(score, bars, (SYSTEM_WIDTH - _LEFT) * len(bars) / per_system)
            yield replace(system, index=index, excerpt=excerpt)


def _system(score: Score, bars: range, width: float) -> System:
    edges = np.append(score.bars.start_quarter[bars], score.bars.end_quarter[bars[-1]])
    ends = score.played.onset_quarter + score.played.duration_quarter
    heard = (ends > edges[0]) | (score.played.bar >= bars.start)
    heard &= score.played.bar < bars.stop
    notes = score.played.take(heard)
    highest = int(notes.pitch_midi.max(initial=72)) + _MARGIN_KEYS
    lowest = int(notes.pitch_midi.min(initial=48)) - _MARGIN_KEYS
    height = (highest - lowest) * _KEY_HEIGHT
    span, across = (edges[0], edges[-1]), (_LEFT, _LEFT + width)
    lines = np.interp(edges, span, across).tolist()
    lefts = np.interp(notes.onset_quarter, span, across)
    lengths = np.maximum(np.interp(ends[heard], span, across) - lefts - 1, 4)
    ys = (highest - notes.pitch_midi) * _KEY_HEIGHT

    shapes = [f'<path d="M{x:.0f} 0V{height}" stroke="#888"/>' for x in lines]
    for c in range(lowest + 2 + (-lowest - 2) % 12, highest - 1, 12):
        y = (highest - c) * _KEY_HEIGHT
        shapes.append(
            f'<path d="M{_LEFT} {y}h{width:.0f}" stroke="#999" stroke-width="0.8"/>'
            f'<text x="6" y="{y + 7}" font-family="{TEXT_FONT}" font-size="22">'
            f"C{c // 12 - 1}</text>"
        )
    heads: dict[int, list[NoteHead]] = {bar: [] for bar in bars}
    columns = (lefts, lengths, ys, notes.hand, notes.bar, notes.written_id)
    for x, length, y, hand, bar, written_id in zip(*(c.tolist() for c in columns), strict=True):
        shapes.append(
            f'<rect x="{x:.1f}" y="{y - _KEY_HEIGHT / 2}" width="{length:.1f}"'
            f' height="{_KEY_HEIGHT}" fill="{_INK[hand]}"/>'
        )
        if bar in heads:
            heads[bar].append(NoteHead(written_id, x + 2, y, int(y > height / 2)))
    staves = (StaffLines(0, 0.0, height / 2), StaffLines(1, height / 2, height))
    boxes = tuple(
        BarBox(int(score.bars.written_id[bar]), left, right, staves, tuple(heads[bar]))
        for bar, left, right in zip(bars, lines, lines[1:], strict=False)
    )
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SYSTEM_WIDTH} {height}">'
    return System(SvgInk(f"{svg}{''.join(shapes)}</svg>".encode()), height, boxes, Style.PIANO_ROLL)
