"""Small scores for the tests, made without a file."""

import numpy as np

from core.model.score import Bars, Hand, Notes, Part, Score, Tempo, TempoOrigin

SCALE = [60, 62, 64, 65, 67, 69, 71, 72, 74, 72, 71, 69, 67, 65, 64, 62]
CALM = [64, 65, 67, 65]


def piece(right, left=(), qpm=100, beats=4, beat_type=4, lengths=None, flags=0):
    """Each hand is a list of bars. A bar is a list of equal strokes: a key, a chord or None."""
    count = max(len(right), len(left))
    lengths = np.array(lengths or [4 * beats / beat_type] * count, dtype=float)
    starts = np.cumsum(lengths) - lengths
    rows = sorted(
        (round(starts[bar] + place * length, 9), key, length, bar, hand)
        for hand, bars in ((Hand.RIGHT, right), (Hand.LEFT, left))
        for bar, strokes in enumerate(bars)
        for length in [lengths[bar] / len(strokes)]
        for place, stroke in enumerate(strokes)
        if stroke is not None
        for key in np.atleast_1d(stroke)
    )
    onset, key, length, bar, hand = np.array(rows, dtype=float).reshape(-1, 5).T
    key, bar, hand = (column.astype(int) for column in (key, bar, hand))
    none, no_bars = np.zeros(len(key), dtype=int), np.zeros(count, dtype=int)
    notes = Notes(onset, length, key, none, bar, none, hand, hand, hand, none + flags, none, none)
    labels = np.arange(1, count + 1).astype(str)
    metre = no_bars + beats, no_bars + beat_type
    bars = Bars(labels, starts, lengths, *metre, no_bars, no_bars > 0, no_bars, no_bars, no_bars)
    tempo = Tempo(np.zeros(1), np.array([float(qpm)]), TempoOrigin.MARKED)
    return Score("", "", (Part("Piano", range(2)),), (0,), bars, notes, tempo)


def write_corpus(folder, count=15):
    """A manifest of scales, whose levels rise with their tempo. Returns its path."""
    (folder / "scores").mkdir(parents=True)
    lines = ["work_id,composer,level,path"]
    for n in range(count):
        level = 1 + n % 3
        write_scales(folder / "scores" / f"{n}.krn", qpm=45 * level + n, bars=12 + n % 4)
        lines.append(f"w{n},Composer {n % 2},{level},scores/{n}.krn")
    (folder / "manifest.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / "manifest.csv"


def write_scales(path, qpm, bars):
    """Every fourth bar is in quarter notes, and the rest run in sixteenths."""
    run = [f"16{name}" for name in "c d e f g a b cc dd cc b a g f e d".split()]  # noqa: SIM905
    music = [[f"={n + 1}", *(run if n % 4 else ["4c", "4d", "4e", "4d"])] for n in range(bars)]
    lines = ["**kern", "*M4/4", f"*MM{qpm}", *(line for bar in music for line in bar), "*-"]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_marked(folder):
    """Two pieces whose runs are marked. The first is also the corpus's work w0."""
    folder.mkdir()
    for name in "ab":
        write_scales(folder / f"{name}.krn", qpm=100, bars=8)
    marks = [f"{name}.krn,{bar},{int(bar % 4 > 0)}\n" for name in "ab" for bar in range(8)]
    (folder / "bars.csv").write_text("".join(["score,bar_index,marked\n", *marks]))
    (folder / "pieces.csv").write_text("score,work_id\na.krn,w0\nb.krn,extra\n")
    return folder
