"""Easier versions beside crude thinning: each is exported, opened again and rated.

python -m tests.benchmarks.easier [--develop] [--less 1.5 ...] [--editors]

The sample is fixed. Works are sorted by id, and every 16th Henle work of level 4 and up is taken
(its first file), every sixth Mozart sonata and every eighth song. `--develop` takes other works,
on which the arranger's constants were chosen. `--editors` also opens every fourth export at 1.5
levels less in music21 and MuseScore.
"""

import argparse
import csv
import re
import shutil
import subprocess
import tempfile
import time
import warnings
from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.difficulty.analysis import analyse
from core.editing.editable import open_editable
from core.editing.rewrite import Rewrite
from core.model.bar_range import BarRange
from core.model.note_address import addresses_of
from core.model.overrides import Overrides
from core.model.player import Reach
from core.model.score import Hand
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_source
from core.readers.source import load_source
from core.remedies.easier.request import Request
from core.remedies.easier.simplify import simplify
from core.remedies.easier.version import easier_version, save_version, whole_version
from tests.benchmarks import easier_measures as measures
from tests.support import DATA


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def sample(develop):
    """For each set, its files, each with its labelled melody if it has one."""

    def every(rows, step, other):
        works = sorted({row["work_id"] for row in rows})[
            slice(other, None, step // 2) if develop else slice(0, None, step)
        ]
        return [[row["path"] for row in rows if row["work_id"] == work] for work in works]

    henle = [row for row in rows_of(DATA / "henle/manifest.csv") if float(row["level"]) >= 4]
    sets = {"henle": [(DATA / "henle" / paths[0], None) for paths in every(henle, 16, 4)]}
    melodies = defaultdict(set)
    for row in rows_of(DATA / "melody/melody.csv"):
        (moment,) = measures.moments([float(row["onset_quarter"])])
        melodies[row["score"]].add((moment, int(row["pitch_midi"])))
    labelled = rows_of(DATA / "melody/manifest.csv")
    for name, step in (("mozart", 6), ("songs", 8)):
        works = every([row for row in labelled if row["set"] == name], step, 1)
        sets[name] = [(DATA / "melody" / path, melodies[path]) for paths in works for path in paths]
    return sets


def arranged(source, target):
    result = simplify(source, Overrides(), Request(target))
    return whole_version(source, Overrides(), result), bool(result.shortfall)


def thinned(source, target):
    """One line a hand, then only the notes on the beat, in the hardest bars first."""
    score = open_editable(source, Overrides()).score
    notes = score.played
    is_outer = np.zeros(len(notes), dtype=bool)
    for hand, direction in ((Hand.RIGHT, -1), (Hand.LEFT, 1)):
        rows = np.flatnonzero((notes.hand == hand) & (notes.duration_quarter > 0))[::direction]
        is_outer[rows[np.unique(notes.onset_quarter[rows], return_index=True)[1]]] = True
    on_beat = np.isin(
        measures.moments(notes.onset_quarter), measures.moments(measures.beats(score))
    )
    count = len(score.bars)
    before = analyse(score).bar_levels
    between = np.minimum(analyse(replace(score, notes=notes.take(is_outer))).bar_levels, before)
    place = np.argsort(np.argsort(-np.append(before, between), kind="stable")).reshape(2, count)
    goes_at = np.select([~is_outer, ~on_beat], list(place[:, notes.bar]), 2 * count)

    def is_easy(steps):
        return analyse(replace(score, notes=notes.take(goes_at >= steps))).level <= target

    steps = bisect_left(range(2 * count), True, key=is_easy)
    rewrite = Rewrite(tuple(addresses_of(score, notes.take(goes_at < steps))))
    return easier_version(source, Overrides(), [rewrite]), False


def compare(source, melody, method, less, export):
    """The figures of one version, each a number or a list of them."""
    editable = open_editable(source, Overrides())
    original, rating = editable.score, analyse(editable.score)
    target = max(rating.level - less, 1)
    started = time.process_time()
    version, says_so = method(source, target)
    seconds = time.process_time() - started
    save_version(version, export)
    easier = read_source(load_source(export), version.overrides)
    rated = analyse(easier)
    before, after = measures.struck(original), measures.struck(easier)
    kept = measures.keys_of(before) & measures.keys_of(after)
    silent, clashing = measures.new_silences_and_clashes(original, easier)
    uneven = [
        measures.uneven_bars(musicxml_root(s.content.data))
        for s in (version.source, editable.source)
    ]
    is_hit = -0.7 <= rated.level - target <= 0.3
    figures = {
        "level from -0.7 to +0.3": is_hit,
        "  or says that it is not": is_hit or says_so,
        "first bass note kept": measures.bass_kept(original, easier),
        "pitch-class cosine": measures.cosines(original, easier).mean(),
        "notes, as a share": len(after) / len(before),
        "  at the same time and pitch": len(kept) / len(before),
        "paper_level falls": rated.paper_level < rating.paper_level,
        "  by": rating.paper_level - rated.paper_level,
        "no new silent beat": not silent,
        "no new clash": not clashing,
        "same bars and repeats": measures.has_same_bars(original, easier),
        "every bar adds up": uneven[0] <= uneven[1],
        "CPU seconds": seconds,
    }
    if melody:
        melody = melody & measures.keys_of(before)
        beats = set(measures.moments(measures.beats(original)))
        figures["melody on the beat kept"] = [n in kept for n in melody if n[0] in beats]
        figures["all melody kept"] = [note in kept for note in melody]
    return figures


def complaints(export):
    """The kinds of thing that music21 and MuseScore say on opening a file."""
    import music21

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        music21.converter.parse(export, forceSource=True, storePickle=False)
    said = [str(each.message) for each in caught]
    if musescore := shutil.which("mscore3") or shutil.which("mscore"):
        command = [musescore, "-platform", "offscreen", "-o", export.with_suffix(".mscx"), export]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        said += [line for line in done.stderr.splitlines() if "rror" in line or "corrupt" in line]
        said += ["MuseScore failed"] * bool(done.returncode)
    return {re.sub(r"[\d/.]+", "N", line) for line in said}


def eight_bars_seconds(source):
    """For the eight bars in the middle, with the piece already open."""
    score = open_editable(source, Overrides()).score
    bars = BarRange(len(score.bars) // 2 - 4, len(score.bars) // 2 + 3)
    level = max(analyse(score).level_between(*bars) - 1.5, 1)
    started = time.process_time()
    simplify(source, Overrides(), Request(level, (bars,), Reach(12, 12)))
    return time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--develop", action="store_true")
    parser.add_argument("--editors", action="store_true")
    parser.add_argument("--less", type=float, nargs="+", default=[1, 1.5, 2.5])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, files in sample(options.develop).items():
            run_set(name, files, options, Path(folder) / "easier.musicxml")


def run_set(name, files, options, export):
    table, selections = defaultdict(lambda: defaultdict(list)), []
    for index, (path, melody) in enumerate(files):
        source = load_source(path)
        selections.append(eight_bars_seconds(source))
        for less in options.less:
            for method in (arranged, thinned):
                figures = compare(source, melody, method, less, export)
                if options.editors and method is arranged and less == 1.5 and index % 4 == 0:
                    said = complaints(export)
                    if said:  # but perhaps of the source too
                        save_version(easier_version(source, Overrides(), []), export)
                        said -= complaints(export)
                    figures["no new complaint by an editor"] = not said
                    print(f"{path.name}: {said}\n" if said else "", end="")
                for figure, values in figures.items():
                    table[figure][less, method.__name__] += np.atleast_1d(values).tolist()
    columns = [(less, method) for less in options.less for method in ("arranged", "thinned")]
    print(f"\n{f'{name}: {len(files)} files':30}", *(f"{f'-{a:g} {b}':>14}" for a, b in columns))
    for figure, cells in table.items():
        means = (f"{np.mean(cells[each]):14.3f}" if cells[each] else " " * 14 for each in columns)
        print(f"{figure:30}", *means)
    print(f"eight bars: median {np.median(selections):.3f} CPU seconds", flush=True)


if __name__ == "__main__":
    main()
