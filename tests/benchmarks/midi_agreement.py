"""How closely a MIDI file's reading agrees with that of the score it was made from."""

import numpy as np

from core.difficulty.analysis import analyse
from core.model.score import NoteFlag
from core.model.tonality import estimate_key
from core.readers.read import read_score
from tests.benchmarks.midi_corpus import twins


def at_the_same_pace(midi, score):
    """The MIDI reading at the score's opening tempo."""
    return midi.with_tempo(float(score.tempo.qpm[0]))


def struck(score):
    """Each main note's length and spelling, by its bar, place in the bar and pitch."""
    notes = score.played.take(~score.played.has(NoteFlag.GRACE))
    place = np.round(48 * (notes.onset_quarter - score.bars.start_quarter[notes.bar]))
    names = zip(notes.bar.tolist(), place.tolist(), notes.pitch_midi.tolist(), strict=True)
    values = zip(notes.duration_quarter.tolist(), notes.spelling_fifths.tolist(), strict=True)
    return dict(zip(names, values, strict=True))


def report(pairs):
    levels = np.array([(analyse(at_the_same_pace(m, s)).level, analyse(s).level) for s, m in pairs])
    gaps = abs(levels[:, 0] - levels[:, 1])
    # Notes can be matched only where the MIDI file has not played out a repeat.
    alike = [(struck(s), struck(m)) for s, m in pairs if len(s.bars) == len(m.bars)]
    matched = np.array([(s[name], m[name]) for s, m in alike for name in s.keys() & m.keys()])
    same = abs(matched[:, 0] - matched[:, 1]) < 0.02
    keys = [
        (estimate_key(m.notes.pitch_midi, m.notes.duration_quarter).fifths, s.bars.key_fifths)
        for s, m in pairs
    ]
    return {
        "pieces": len(pairs),
        "level gap, median": f"{np.median(gaps):.2f}",
        "level gap, 90th percentile": f"{np.quantile(gaps, 0.9):.2f}",
        "level gap, largest": f"{gaps.max():.2f}",
        "pieces with equal bar counts": len(alike),
        "score's notes found": f"{len(matched) / sum(len(s) for s, _ in alike):.1%}",
        "MIDI's notes in the score": f"{len(matched) / sum(len(m) for _, m in alike):.1%}",
        "same length": f"{same[:, 0].mean():.1%}",
        "same spelling": f"{same[:, 1].mean():.1%}",
        "key estimated right": f"{np.mean([(e - k[0]) % 12 == 0 for e, k in keys]):.1%}",
    }


def main():
    tuning, held_out = (
        report([(read_score(score), read_score(midi)) for score, midi in twins(tuning=half)])
        for half in (True, False)
    )
    print(f"{'':32}{'tuning':>8}{'held out':>10}")
    for name, value in tuning.items():
        print(f"{name:32}{value:>8}{held_out[name]:>10}")


if __name__ == "__main__":
    main()
