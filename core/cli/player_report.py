"""What `analyze` adds when it is told the player's reach or level."""

import textwrap
from dataclasses import asdict
from typing import Any

import numpy as np

from core.cli.report import WIDTH, printable
from core.difficulty.analysis import Analysis
from core.model import words
from core.model.bar_range import BarRange
from core.model.player import Player
from core.model.score import Bars, Ints
from core.remedies.verdict import find_verdict
from core.remedies.wide_chords import WideChord, beyond_reach, with_repeats


def player_report(analysis: Analysis, player: Player) -> str:
    """Sections to follow the readable report."""
    bars, lines = analysis.score.bars, []
    if player.level is not None:
        verdict = find_verdict(analysis, player)
        lines += ["", f"Verdict: {verdict.kind.words}", *_indented(verdict.reason)]
        lines += _indented(verdict.advice)
    if player.reach:
        found = with_repeats(beyond_reach(analysis.score, player.reach))
        chords = [line for places in found for line in _chord_lines(bars, places)]
        lines += ["", "Chords beyond your reach", *(chords or ["  None."])]
    if player.level is not None:
        above = _bars_above(analysis, player.level)
        runs = np.split(above, np.flatnonzero(np.diff(above) > 1) + 1)
        names = (
            words.bar_range(bars, run[0], run[-1]).split(" ", 1)[1] for run in runs if len(run)
        )
        lines += ["", f"Bars above level {player.level:g}: {len(above)} of {len(bars)}"]
        lines += _indented(", ".join(names))
    return "".join(f"\n{printable(line)}" for line in lines)


def player_json(analysis: Analysis, player: Player) -> dict[str, Any]:
    """Keys to add to the JSON."""
    added: dict[str, Any] = {}
    if player.reach:
        added["beyond_reach"] = [
            {
                "bar": chord.bar,
                "start": round(chord.onset_quarter, 6),
                "hand": chord.hand.name.lower(),
                "span": chord.span,
                "remedy": chord.remedy.name.lower(),
                "suggestion": chord.suggestion,
            }
            for chord in beyond_reach(analysis.score, player.reach)
        ]
    if player.level is not None:
        added["above_my_level"] = _bars_above(analysis, player.level).tolist()
        verdict = find_verdict(analysis, player)
        added["verdict"] = {
            "kind": verdict.kind.words,
            "reason": verdict.reason,
            "helps": [
                asdict(each) | {"bars": [bars._asdict() for bars in each.bars]}
                for each in verdict.helps
            ],
        }
    return added


def _chord_lines(bars: Bars, places: list[WideChord]) -> list[str]:
    """One entry for a chord and its repeats, headed by the first bar that has it."""
    first, *later = (BarRange(bar, bar) for bar in dict.fromkeys(chord.bar for chord in places))
    again = f"; again in {words.bar_ranges(bars, later)}" if later else ""
    text = f"{words.bar_range(bars, *first):9} {places[0].problem}: {places[0].suggestion}{again}"
    return _indented(text, hanging=12)


def _indented(text: str, hanging: int = 2) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent="  ", subsequent_indent=" " * hanging)


def _bars_above(analysis: Analysis, level: float) -> Ints:
    return np.flatnonzero(analysis.bar_levels > level)
