"""The tempo as it is performed, with fermatas held and ritardandos made."""

from dataclasses import replace

import numpy as np

from core.model.score import Score, Tempo

_STEPS_A_BEND = 8


def performed_tempo(score: Score) -> Tempo:
    tempo = score.tempo
    if not score.bends:
        return tempo
    edges = [
        np.linspace(start, end, 2 if first == last else _STEPS_A_BEND + 1)
        for start, end, first, last in score.bends
    ]
    onsets = np.unique(np.concatenate([tempo.onset_quarter, *edges]))
    onsets = onsets[onsets < score.bars.end_quarter[-1]]
    qpm = tempo.qpm_at(onsets)
    for start, end, first, last in score.bends:
        within = slice(*onsets.searchsorted([start, end]))
        last_step = end - (end - start) / _STEPS_A_BEND
        qpm[within] *= np.interp(onsets[within], [start, last_step], [first, last])
    return replace(tempo, onset_quarter=onsets, qpm=qpm)
