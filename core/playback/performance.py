"""An excerpt laid out in time. Seconds count from its start, at the score's own tempo."""

from dataclasses import dataclass, replace

import numpy as np

from core.model.repeats import performance_order, playing_order, spliced
from core.model.score import Floats, Score
from core.playback import clicks
from core.playback.clicks import Clicks
from core.playback.keystrokes import Keystrokes, keystrokes
from core.playback.loudness import velocities
from core.playback.pedal import Presses, presses, sustained
from core.playback.request import Excerpt
from core.playback.rubato import performed_tempo


@dataclass(frozen=True, eq=False)
class Performance:
    score: Score  # the excerpt alone, with its repeats played out
    keystrokes: Keystrokes
    pedal: Presses
    sounds: Keystrokes  # the same notes, each lasting as long as the pedal holds it
    beats: Clicks
    count_in: Clicks
    cue_seconds: Floats  # each moment at which a bar or a note begins
    cue_quarter: Floats  # where that is in the written score

    def written_quarter(self, seconds: float) -> float:
        cue = int(self.cue_seconds.searchsorted(seconds, "right"))
        return float(self.cue_quarter[max(cue - 1, 0)])


def perform(score: Score, excerpt: Excerpt) -> Performance:
    if excerpt.last is None:
        order = performance_order(score)
        if excerpt.first not in order:  # a list of sections may leave bars out
            order = playing_order(score.bars)
        order = order[np.argmax(order == excerpt.first) :]
    else:
        order = np.arange(excerpt.first, excerpt.last + 1)
    # Loudness is settled first, so that a passage keeps the sign that stands before it.
    notes = replace(score.notes, velocity_midi=velocities(score))
    bare = replace(score, notes=notes, dynamics=(), lyrics=(), harmonies=())
    played = spliced(replace(bare, tempo=performed_tempo(score)), order)
    keys, pedal = keystrokes(played), presses(played)
    leads = clicks.lead_quarters(score.bars)[order]

    bars = played.bars
    quarters = np.union1d(bars.start_quarter, played.played.onset_quarter)
    bar = np.maximum(bars.start_quarter.searchsorted(quarters + 1e-6) - 1, 0)
    # Rounding must not leave a cue just short of the note that it stands for.
    written = score.bars.start_quarter[order[bar]] + quarters - bars.start_quarter[bar] + 1e-7
    return Performance(
        score=played,
        keystrokes=keys,
        pedal=pedal,
        sounds=sustained(keys, pedal),
        beats=clicks.metronome(played, leads),
        count_in=clicks.count_in(played, leads[0]),
        cue_seconds=played.tempo.seconds_at(quarters),
        cue_quarter=written,
    )
