"""How well PDFs from notation programs are read, against the same music in a symbolic file.

    python -m tests.benchmarks.pdf [--tuning] [--files] [--only TEXT]

A note is right when its bar, its onset in the bar and its pitch are. Bars are first lined up by
their pitches, so a missed barline costs the notes of those bars and not all that follow.
tests.benchmarks.scans takes the same measures of scans.

Works are split by a checksum of their names. The held-out
works are reported unless `--tuning` asks for the others. Times are CPU times.
"""

import argparse
import csv
import re
import time
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import spearmanr

from core.difficulty.analysis import analyse
from core.model.score import NoteFlag, Tempo, TempoOrigin
from core.readers.graces import with_grace_order
from core.readers.hands.assign import with_hands
from core.readers.musicxml.reader import read_musicxml
from core.readers.musicxml.tree import musicxml_root
from core.readers.pdf.pages import page_symbols
from core.readers.pdf.transcribe import transcribe
from core.readers.read import read_score
from core.store.alignment import best_pairing
from tests.support import DATA

FOLDER = DATA / "pdf"
WORK = r"(chopin|grieg|schumann|lied|adam|bwv|beethoven|haydn|mozart-sonata|scarlatti)-?.*|[^-]*$"


@dataclass
class Result:
    right: int
    read: int
    true: int
    level_error: float
    spearman: float
    bars: int
    flagged: int
    misrated: int
    misrated_flagged: int
    pages: int = 0
    seconds: float = 0.0

    @property
    def f1(self):
        return 2 * self.right / max(self.read + self.true, 1)


def is_held_out(name):
    """Maple Leaf Rag is added, so that Sibelius has a held-out work."""
    work = re.search(WORK, name.split("/")[-1].removesuffix(".pdf"))[0]
    return zlib.crc32(work.encode()) % 5 < 2 or work == "mapleleaf"


def pairs(folder):
    with (FOLDER / "manifest.csv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if row["pdf"].startswith(folder)]


def score_of(transcription):
    return with_hands(with_grace_order(read_musicxml(musicxml_root(transcription.musicxml), ())))


def notes_by_bar(score):
    """The pianist's notes in each bar, as onset and pitch. A grace note has no onset to miss."""
    notes, bars = score.played, [Counter() for _ in range(len(score.bars))]
    onsets = np.round(notes.onset_quarter - score.bars.start_quarter[notes.bar], 2)
    onsets[notes.has(NoteFlag.GRACE)] = -1
    for bar, onset, pitch in zip(
        notes.bar, onsets.tolist(), notes.pitch_midi.tolist(), strict=True
    ):
        bars[bar][onset, pitch] += 1
    return bars


def timed_notes(score):
    notes = score.played
    return Counter(zip(notes.onset_quarter.round(2), notes.pitch_midi, strict=True))


def lined_up(read, true):
    """The pairs of bars, in order, that have the most pitches in common."""
    counts = []
    for bars in (read, true):
        counts.append(np.zeros((len(bars), 128), dtype=np.int16))
        for row, bar in zip(counts[-1], bars, strict=True):
            np.add.at(row, [pitch for _, pitch in bar.elements()], 1)
    shared = np.array([np.minimum(row, counts[1]).sum(axis=1) for row in counts[0]])
    apart = abs(np.subtract.outer(np.arange(len(read)), np.arange(len(true))))
    paired = best_pairing(shared + 0.5 - 1e-4 * apart)
    return [(i, j) for i, j in enumerate(paired.tolist()) if j >= 0]


def at_one_tempo(score, qpm):
    return replace(score, tempo=Tempo(np.zeros(1), np.array([qpm]), TempoOrigin.USER))


def compare(transcription, truth):
    true = notes_by_bar(truth)
    true_count = sum(bar.total() for bar in true)
    if not transcription.musicxml:
        return Result(0, 0, true_count, 9.0, 0.0, 0, 0, 0, 0)
    score = score_of(transcription)
    read = notes_by_bar(score)
    matched = lined_up(read, true)
    ours, theirs = (analyse(at_one_tempo(s, float(truth.tempo.qpm[0]))) for s in (score, truth))
    mine, other = np.array(matched).T
    errors = np.abs(ours.bar_levels[mine] - theirs.bar_levels[other])
    misrated, flagged = set(mine[errors > 1].tolist()), set(transcription.doubtful)
    return Result(
        sum((read[i] & true[j]).total() for i, j in matched),
        sum(bar.total() for bar in read),
        true_count,
        abs(ours.level - theirs.level),
        float(np.nan_to_num(spearmanr(ours.bar_levels[mine], theirs.bar_levels[other])[0])),
        len(read),
        len(flagged),
        len(misrated),
        len(misrated & flagged),
    )


def measure(row):
    data = (FOLDER / row["pdf"]).read_bytes()
    started = time.process_time()
    pages = list(page_symbols(data))
    transcription = transcribe(pages)
    seconds = time.process_time() - started
    truth = read_score(FOLDER / row["truth"])
    result = compare(transcription, truth)
    if row["truth"].endswith(".mid"):  # which knows no upbeat, so its bars are not the page's
        read, true = timed_notes(score_of(transcription)), timed_notes(truth)
        result = replace(result, right=(read & true).total())
    return replace(result, pages=len(pages), seconds=seconds)


def line(name, results, within):
    def total(field, among=results):
        return sum(getattr(result, field) for result in among)

    clean = [result for result in results if result.f1 >= 0.99]
    return (
        f"{name[-44:]:44} {len(results):3}"
        f"  {2 * total('right') / (total('read') + total('true')):.3f}"
        f"  {np.median([result.f1 for result in results]):.3f}"
        f"  {sum(result.level_error <= within for result in results):3}"
        f"    {np.median([result.spearman for result in results]):5.2f}"
        f"  {total('misrated_flagged'):4}/{total('misrated'):<4}"
        f"  {total('flagged'):4}/{total('bars'):<5}"
        f"  {total('flagged', clean):4}/{total('bars', clean):<5}"
        f"  {total('seconds') / max(total('pages'), 1):.2f}"
    )


def report(measured, within, each_file):
    """`measured` holds a manifest row and a Result for each file."""
    print(
        f"{'':42} files  F1     median <{within}  Spearman  misrated  flagged   if clean   s/page"
    )
    groups = defaultdict(list)
    for row, result in measured:
        truth = "MIDI" if row["truth"].endswith(".mid") else row["truth_kind"]
        if each_file:
            print(line(row["pdf"].removesuffix(".pdf"), [result], within))
        groups[truth, row["engraver"]].append(result)
        groups[truth, "~all"].append(result)
    for (truth, engraver), results in sorted(groups.items()):
        print(line(f"{truth[:16]}: {engraver.lstrip('~')}", results, within))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--files", action="store_true")
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    rows = [row for row in pairs("vector") if options.only in row["pdf"]]
    rows = [row for row in rows if is_held_out(row["pdf"]) != options.tuning]
    report([(row, measure(row)) for row in rows], 0.3, options.files)


if __name__ == "__main__":
    main()
