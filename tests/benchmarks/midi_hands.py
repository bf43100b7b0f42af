"""How many notes get the right hand when a MIDI file's two tracks are merged.

With --fit, first fit resources/separator.json again, on the tuning half only.
"""

import json
import sys

import numpy as np

from core.model.score import Hand
from core.readers.hands.assign import with_hands
from core.readers.hands.separator import WEIGHTS, Stream, weigh
from core.readers.midi.events import read_events
from core.readers.midi.reader import read_midi
from tests.benchmarks.midi_corpus import twins
from tests.core.readers.midi_files import TICKS, metre, midi, note, tempo

ROUNDS = 3
EPOCHS = 12
HIDDEN_UNITS = 32


def merged_files(*, tuning):
    """For each file of two tracks: its Score as one track, and which notes were the lower's."""
    for _, path in twins(tuning=tuning):
        events = read_events(path.read_bytes())
        keys = events.keys()
        if len(set(keys.track)) != 2:
            continue
        keys = keys.take(np.lexsort((keys.pitch_midi, keys.on_tick)))
        track = [e for tick, qpm in events.tempos for e in tempo(qpm, tick / TICKS)]
        track += [e for tick, *sign in events.metres for e in metre(*sign, tick / TICKS)]
        for on, off, pitch in np.array([keys.on_tick, keys.off_tick, keys.pitch_midi]).T.tolist():
            track += note(on / TICKS, (off - on) / TICKS, pitch)
        score = read_midi(midi(track, kind=0, division=events.ticks_per_quarter), ())
        yield score, keys.track[score.notes.written_id] == keys.track.max()


def hits(score, left):
    return (with_hands(score).notes.hand == Hand.LEFT) == left


def varied(score, random):
    """The piece in another key, at another pace and with another touch."""
    notes = score.notes
    pace = np.exp(random.uniform(-0.5, 0.9))
    onset = score.tempo.seconds_at(notes.onset_quarter) * pace
    length = score.tempo.seconds_at(notes.onset_quarter + notes.duration_quarter) * pace - onset
    length *= np.exp(random.normal(0, random.choice([0, 0, 0.3]), len(notes)))
    return Stream(onset, onset + length, notes.pitch_midi + random.integers(-5, 6))


def fit(files):
    """Each round is fitted on fresh variations, so that it sees the earlier rounds' real errors."""
    from sklearn.neural_network import MLPClassifier

    random = np.random.default_rng(0)
    right = np.concatenate([~left for _, left in files * 2])
    rounds = []
    for _ in range(ROUNDS):
        cues = np.vstack([last_cues(varied(score, random), rounds) for score, _ in files * 2])
        network = MLPClassifier(
            (HIDDEN_UNITS,), alpha=0.02, batch_size=1024, learning_rate_init=0.002, random_state=0
        )
        for _ in range(EPOCHS):
            network.partial_fit(cues, right, classes=[False, True])
        rounds.append(list(zip(network.coefs_, network.intercepts_, strict=True)))
    stored = [[[a.astype(float).round(3).tolist() for a in pair] for pair in r] for r in rounds]
    text = json.dumps({"version": 1, "rounds": stored}, separators=(",", ":"))
    WEIGHTS.write_text(text + "\n", encoding="utf-8")


def last_cues(stream, rounds):
    cues = reach = stream.reach_cues()
    for layers in rounds:
        cues = np.hstack([reach, stream.continuity_cues(weigh(layers, cues))])
    return cues


def main():
    if "--fit" in sys.argv:
        fit(list(merged_files(tuning=True)))
    print("half      files    notes  separator  worst file  middle C")
    for name, tuning in (("tuning", True), ("held out", False)):
        files = list(merged_files(tuning=tuning))
        found = [hits(score, left) for score, left in files]
        split = np.concatenate([(score.notes.pitch_midi < 60) == left for score, left in files])
        print(
            f"{name:9}{len(files):6}{len(split):9}{np.concatenate(found).mean():11.1%}"
            f"{min(map(np.mean, found)):12.1%}{split.mean():10.1%}"
        )


if __name__ == "__main__":
    main()
