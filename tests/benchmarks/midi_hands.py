"""How many notes get the right hand when a MIDI file's two tracks are merged.

With --fit, first fit resources/separator.json again, on the tuning half only.
"""

import json
import sys
import time
from dataclasses import replace

import numpy as np

from core.readers.hands import with_hands
from core.readers.midi import read_midi
from core.readers.separator import WEIGHTS, Stream, weigh
from core.score import Hand, Part
from tests.benchmarks.midi_corpus import twins

ROUNDS = 3
EPOCHS = 8
HIDDEN_UNITS = 32


def two_track_scores(*, tuning):
    scores = [read_midi(midi.read_bytes(), None) for _, midi in twins(tuning=tuning)]
    return [score for score in scores if len(score.parts[0].staves) == 2]


def merged(score):
    """All on one staff, with nothing left to tell the tracks apart."""
    zeros = np.zeros(len(score.notes), dtype=np.int64)
    notes = replace(score.notes, staff=zeros, voice=zeros)
    return replace(score, parts=(Part("Piano", range(1)),), notes=notes)


def varied(score, random):
    """The piece in another key, at another pace and with another touch."""
    notes = score.notes
    pace = np.exp(random.uniform(-0.5, 0.9))
    onset = score.tempo.seconds_at(notes.onset_quarter) * pace
    length = score.tempo.seconds_at(notes.onset_quarter + notes.duration_quarter) * pace - onset
    length *= np.exp(random.normal(0, random.choice([0, 0, 0.3]), len(notes)))
    return Stream(onset, onset + length, notes.pitch_midi + random.integers(-5, 6))


def fit(scores):
    """Each round is fitted on fresh variations, so that it sees the earlier rounds' real errors."""
    from sklearn.neural_network import MLPClassifier

    random = np.random.default_rng(0)
    right = np.concatenate([score.notes.staff == 0 for score in scores * 2])
    rounds = []
    for _ in range(ROUNDS):
        cues = np.vstack([last_cues(varied(score, random), rounds) for score in scores * 2])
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
        fit(two_track_scores(tuning=True))
    print("half      files    notes  separator  worst file  middle C  ms a file")
    for name, tuning in (("tuning", True), ("held out", False)):
        scores = two_track_scores(tuning=tuning)
        started = time.process_time()
        hands = [with_hands(merged(score)).notes.hand for score in scores]
        spent = 1000 * (time.process_time() - started) / len(scores)
        hits = [(h == Hand.LEFT) == s.notes.staff for h, s in zip(hands, scores, strict=True)]
        split = np.concatenate([(s.notes.pitch_midi < 60) == s.notes.staff for s in scores])
        print(
            f"{name:9}{len(scores):6}{len(split):9}{np.concatenate(hits).mean():11.1%}"
            f"{min(map(np.mean, hits)):12.1%}{split.mean():10.1%}{spent:11.1f}"
        )


if __name__ == "__main__":
    main()
