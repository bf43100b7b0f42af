"""Our default families against musif's and music21's: classification, and equal values.

    python -m tests.benchmarks.features_accuracy --store FOLDER --musif VENV/bin/python

The other tools take about an hour, once: their values are kept in the folder. Without --musif,
the files that are there already are compared.
"""

import argparse
import json
import subprocess
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

import hardbars
from core.features.classify import classification
from core.features.classify.labels import read_examples
from core.support.progress import show_progress
from tests.benchmarks import features_peers
from tests.support import DATA

FOLDS = 10
TOOLS = ("musif", "music21")

# Those whose definitions agree on single lines, whether or not ties are added up.
SAME = {
    "musif": {
        "Measures": "core.bars",
        "Score_LowestNoteIndex": "ambitus.lowest",
        "Score_HighestNoteIndex": "ambitus.highest",
        "Score_Ambitus": "ambitus.range",
        "Score_AscendingSemitones_Sum": "melody.rising.sum",
        "Score_DescendingSemitones_Sum": "melody.falling.sum",
        "Score_AscendingIntervallicMean": "melody.rising.mean",
        "Score_AscendingIntervallicStd": "melody.rising.sd",
        "Score_DescendingIntervallicMean": "melody.falling.mean",
        "Score_LargestSemitonesAsc": "melody.extreme.largest_up",
        "Score_SmallestSemitonesAsc": "melody.extreme.smallest_up",
        "NumberOfBeats": "metre.beats",
    },
    "music21": {
        "Range": "ambitus.range",
        "Primary_Register": "pitch.height.mean",
        "Pitch_Variety": "pitch.peaks.variety",
        "Pitch_Class_Variety": "pitch.class_peaks.variety",
        "Most_Common_Pitch_Prevalence": "pitch.peaks.top_share",
        "Relative_Strength_of_Top_Pitch_Classes": "pitch.class_peaks.second_to_top",
        "Importance_of_Bass_Register": "pitch.register.bass",
        "Direction_of_Motion": "melody.rising_share",
    },
}


def peer_table(store, tool, paths):
    rows = [json.loads(features_peers.stored(store, tool, path).read_text()) for path in paths]
    table = pd.DataFrame(rows, index=paths)
    if tool == "musif":  # as its own command does, since an interval never met has no column
        counted = table.select_dtypes("number").filter(regex="Interval|Degree|Harmony").columns
        table[counted] = table[counted].fillna(0)
    return table


def is_done(store, path):
    files = [features_peers.stored(store, tool, path) for tool in TOOLS]
    return all(file.exists() and json.loads(file.read_text()) for file in files)


def print_agreement(tables):
    for tool, pairs in SAME.items():
        for theirs, mine in pairs.items():
            equal = np.isclose(tables[tool][theirs], tables["hardbars"][f"score.{mine}"])
            print(f"  {mine:34}equals {tool}'s {theirs} in {equal.sum()} of {len(equal)}")


def print_accuracies(examples, tables, seeds, jobs):
    sets = {name: classification.as_set(table) for name, table in tables.items()}
    chosen = [*((name,) for name in sets), TOOLS]
    runs = [
        classification.compare(examples, sets, chosen, FOLDS, seed, jobs, show_progress)
        for seed in range(seeds)
    ]
    print(f"  {'':28}Columns  All features (least-most)  Ten components")
    for results in zip(*(run.accuracies for run in runs), strict=True):
        whole = [result.all_features for result in results]
        reduced = np.mean([result.ten_components for result in results])
        print(
            f"  {' + '.join(results[0].sets):28}{results[0].columns:7,}"
            f"{np.mean(whole):14.3f} ({min(whole):.3f}-{max(whole):.3f}){reduced:14.3f}"
        )
    print(f"  {'dummy guessing':35}{np.mean([run.dummy for run in runs]):14.3f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, required=True, help="keeps the other tools' values")
    parser.add_argument("--musif", metavar="PYTHON", help="an interpreter that has musif")
    parser.add_argument("--seeds", type=int, default=3, help="how many sets of folds to average")
    parser.add_argument("--jobs", type=int, default=0)
    arguments = parser.parse_args()
    store = arguments.store.absolute()
    store.mkdir(exist_ok=True)
    for corpus in ("josquin-larue", "asap"):
        listed, _ = classification.testable(read_examples(DATA / corpus / "labels.csv"), FOLDS)
        if arguments.musif:
            paths = sorted((each.path for each in listed), key=lambda path: path.stat().st_size)
            command = [arguments.musif, features_peers.__file__, "tables", store, *paths]
            subprocess.run(command, check=True, capture_output=True)
        done = [each for each in listed if is_done(store, each.path)]
        examples, _ = classification.testable(done, FOLDS)
        paths = [each.path for each in examples]
        tables = {tool: peer_table(store, tool, paths) for tool in TOOLS}
        tables["hardbars"] = hardbars.features(paths, jobs=arguments.jobs)
        classes = ", ".join(sorted({each.label for each in examples}))
        print(f"{corpus}: {len(examples)} of {len(listed)} files; {classes}")
        if corpus == "josquin-larue":
            print_agreement(tables)
        print_accuracies(examples, tables, arguments.seeds, arguments.jobs)
        is_secure = np.array(["not secure" not in each.label for each in examples])
        if not is_secure.all():
            print(f"{corpus}: the {is_secure.sum()} secure attributions alone")
            secure = {name: table[is_secure] for name, table in tables.items()}
            print_accuracies(
                [*compress(examples, is_secure)], secure, arguments.seeds, arguments.jobs
            )


if __name__ == "__main__":
    main()
