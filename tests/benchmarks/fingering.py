"""The speed of fingering, and pianoplayer beside it on held-out pieces.

python -m tests.benchmarks.fingering [--pianoplayer VENV/bin/python]
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from lxml import etree

from core.editing.saving import save_musicxml
from core.model.player import Reach
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_score
from core.readers.source import load_source
from core.support.csv_records import listed_path, read_records
from core.technique.fingering.fitting.checker import Checker, FaultKind
from core.technique.fingering.fitting.corpus import read_editions
from core.technique.fingering.fitting.evaluation import fold_of
from core.technique.fingering.fitting.training import fit_weights
from core.technique.fingering.suggest import FingeringFitter, suggest_fingering
from tests.support import DATA

PEER = """import sys, pianoplayer.core
for name in sys.argv[1:]:
    pianoplayer.core.run_annotate(name, outputfile=name + ".out.xml", quiet=True, hand_size="M")
"""
PEER_NOTES = 1600
SHORT = 400  # notes


def speed():
    manifest = DATA / "henle" / "manifest.csv"
    rows = read_records(manifest, ("path",))[::20]
    scores = [read_score(listed_path(manifest, row["path"])) for _, row in rows]
    notes = sum(len(score.played) for score in scores)
    suggest_fingering(scores[0])
    start = time.process_time()
    for score in scores:
        suggest_fingering(score)
    print(f"{1000 * (time.process_time() - start) / notes:.4f} CPU s for 1,000 of {notes:,} notes")

    score = min(scores, key=lambda each: abs(len(each.played) - 4000))
    fitter, own, seconds = FingeringFitter(score), {}, []
    finger = fitter.fit().finger
    for row in range(0, len(finger), 80):
        own[row] = int(finger[row]) % 5 + 1
        start = time.process_time()
        fitter.fit(own)
        seconds.append(time.process_time() - start)
    median, slowest = 1000 * np.percentile(seconds, [50, 100])
    print(f"A refit of {len(finger):,} notes: {median:.1f} ms, and at most {slowest:.1f} ms")


def beside_pianoplayer(python, folder):
    """On a random sample of the short pieces in the first fold, with their fingers removed."""
    pieces = [each for each in read_editions(DATA / "fingered") if not each.is_exercise]
    weights = fit_weights([each.score for each in pieces if fold_of(each)])
    short = [each for each in pieces if not fold_of(each) and len(each.score.played) <= SHORT]
    short = [short[index] for index in np.random.default_rng(0).permutation(len(short))]
    sample = short[: np.cumsum([len(each.score.played) for each in short]).searchsorted(PEER_NOTES)]
    names = [folder / f"{index}.xml" for index in range(len(sample))]
    for edition, name in zip(sample, names, strict=True):
        root = musicxml_root(load_source(edition.path).content.data)
        etree.strip_elements(root, "fingering")
        save_musicxml(root, name)
    subprocess.run([python, "-c", PEER, *names], check=True, capture_output=True, cwd=folder)
    totals = {"pianoplayer": Counter(seconds=os.times().children_user), "Hardbars": Counter()}
    for edition, name in zip(sample, names, strict=True):
        score, start = edition.score, time.process_time()
        ours = FingeringFitter(score, Reach(14, 14), use_printed=False, weights=weights).fit()
        totals["Hardbars"]["seconds"] += time.process_time() - start
        theirs = read_score(Path(f"{name}.out.xml")).played.finger
        for total, finger in zip(totals.values(), (theirs, ours.finger), strict=True):
            tally(total, score, finger)
    for name, total in totals.items():
        print(
            f"{name}: {total['agreed'] / total['asked']:.1%} of {total['asked']:,} fingers in "
            f"{len(sample)} pieces; {total['blank']} of {total['notes']:,} notes left blank; "
            f"{1000 * total['seconds'] / total['notes']:.3f} CPU s for 1,000 notes; faults:",
            {kind.name.lower(): total[kind] for kind in FaultKind},
        )


def tally(total, score, finger):
    notes = score.played
    is_asked = notes.finger > 0
    total.update(notes=len(notes), asked=is_asked.sum(), blank=(finger == 0).sum())
    total["agreed"] += (finger == notes.finger)[is_asked].sum()
    for fault in Checker(score).faults(np.maximum(finger, 1).tolist(), 14):
        is_near = abs(notes.onset_quarter - notes.onset_quarter[fault.row]) <= 1
        total[fault.kind] += int(finger[is_near].all())  # a blank is no fault of fingering


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pianoplayer", metavar="PYTHON", help="an interpreter that has it")
    python = parser.parse_args().pianoplayer
    speed()
    if python:
        with tempfile.TemporaryDirectory() as scratch:
            beside_pianoplayer(python, Path(scratch))
