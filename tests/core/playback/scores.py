"""Tiny two-hand scores, and ears to check their sound with."""

import tempfile
from pathlib import Path

import numpy as np

from core.playback.messages import SAMPLE_RATE
from core.readers.read import read_score


def kern(lines, metre="4/4", qpm=120, key=""):
    """Lines are parted by ";" and hold "left | right" or "left | right | dynamic"."""
    rows = ["**kern|**kern|**dynam", "*clefF4|*clefG2|*", f"*k[{key}]|*k[{key}]|*"]
    rows += [f"*M{metre}|*M{metre}|*", f"*MM{qpm}|*MM{qpm}|*", *lines.split(";"), "==", "*-"]
    table = [[field.strip() for field in row.split("|")] for row in rows]
    table = [row * 3 if len(row) == 1 else [*row, "."][:3] for row in table]
    return "".join("\t".join(row).replace("‖", "|") + "\n" for row in table)


def score_of(lines, **header):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "score.krn"
        path.write_text(kern(lines, **header), encoding="utf-8")
        return read_score(path)


def onsets(samples):
    """The seconds at which the sound swells suddenly."""
    hop = SAMPLE_RATE // 200
    mono = np.pad(abs(samples[:, 0].astype(float)), (8 * hop, 0))
    peaks = mono[: len(mono) // hop * hop].reshape(-1, hop).max(axis=1)
    before = np.lib.stride_tricks.sliding_window_view(peaks[:-1], 8).max(axis=1)
    rises = np.flatnonzero(peaks[8:] > 1.4 * before + 100)
    return (rises[np.diff(rises, prepend=-99) > 8] * hop / SAMPLE_RATE).tolist()


def pitch_at(samples, seconds):
    """The lowest strong partial just after this moment, as a MIDI pitch."""
    start, length = round((seconds + 0.02) * SAMPLE_RATE), SAMPLE_RATE // 5
    spectrum = abs(
        np.fft.rfft(samples[start : start + length, 0] * np.hanning(length), SAMPLE_RATE)
    )
    low = np.argmax(spectrum > 0.25 * spectrum.max())
    hertz = low + np.argmax(spectrum[low : low + 15])
    return round(69 + 12 * np.log2(hertz / 440))
