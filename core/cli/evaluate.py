"""`hardbars evaluate`: fits the models again and again, and measures them on held-out works."""

import argparse
from itertools import compress
from pathlib import Path

import numpy as np

from core.cli import output_options
from core.cli.train import (
    add_data_arguments,
    add_folder_argument,
    find_folder,
    find_tempo_examples,
    is_wanted,
    read_fingered,
    read_training_data,
)
from core.difficulty.fitting.corpus import LabelledBars, Work, read_slips, read_syllabus
from core.difficulty.fitting.grade_table import grade_report
from core.difficulty.shipped import shipped_models
from core.model import words
from core.support.errors import HardbarsError
from core.support.outputs import is_signed
from core.technique.fingering.fitting.corpus import FingeredEdition, listed_scores

_METHODS = (
    "Paper 1 is DM-whole, Paper 2 adds the bar statistics and Paper 3 the bar count.\n"
    "Notes/s counts notes a second."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser, "grades")
    add_folder_argument(parser, "syllabus", "other works, graded on another scale")
    add_folder_argument(parser, "slips", "pieces with pianists' slips counted in each bar")
    parser.add_argument(
        "--splits", type=int, default=100, metavar="N", help="80/20 splits (default: 100)"
    )
    parser.add_argument("--plot", metavar="FILE.png", help="also draw the results")
    output_options.add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.splits < 2:
        raise HardbarsError("An interval needs at least two splits.")
    if arguments.plot and not is_wanted(arguments, "difficulty"):
        raise HardbarsError("--plot draws the difficulty results, which --only leaves out.")
    editions = read_fingered(arguments)
    folder = None
    if is_wanted(arguments, "difficulty") or is_wanted(arguments, "grades"):
        folder = find_folder(arguments, "syllabus")
    if arguments.only == "grades" and not folder:
        raise HardbarsError("The table of grades needs --syllabus, a folder with a manifest.csv.")
    graded = read_syllabus(folder) if folder else []
    if arguments.only not in ("fingering", "grades"):
        plot = None
        if arguments.plot:
            output = output_options.read_output(arguments, "plot")
            plot = output.file("evaluation", [".png"], is_signed)
        works, marked = read_training_data(arguments)
        if is_wanted(arguments, "difficulty"):
            _evaluate_difficulty(arguments, works, marked, graded, plot)
        if is_wanted(arguments, "tempo"):
            _evaluate_tempo(arguments, works, marked)
    if graded and is_wanted(arguments, "grades"):
        _evaluate_grades(graded)
    if editions:
        _evaluate_fingering(editions, arguments.manifest)
    return 0


def _evaluate_grades(graded: list[Work]) -> None:
    from core.difficulty.fitting.evaluation import level_of_work  # slow to import

    levels = np.array([level_of_work(shipped_models().hardbars, work) for work in graded])
    print(f"\n{grade_report(levels, np.array([work.level for work in graded]))}", flush=True)


def _evaluate_fingering(editions: list[FingeredEdition], manifest: Path) -> None:
    scores = listed_scores(manifest)
    from core.difficulty.fitting.evaluation import is_development  # slow to import
    from core.technique.fingering.fitting import evaluation

    print(f"\nFingering: {words.plural(len(editions), 'score')}. Exercises are never trained on.")
    print(f"\n{evaluation.agreement_table(editions, is_development)}\n", flush=True)
    results = evaluation.playability(scores)
    notes = max(result.notes for result in results.values())
    print(f"The shipped model on the {notes:,} notes of the manifest's works:")
    print(f"\n{evaluation.playability_table(results)}")


def _evaluate_tempo(
    arguments: argparse.Namespace, works: list[Work], marked: list[LabelledBars]
) -> None:
    from core.difficulty.fitting import evaluation, results, training  # slow to import

    if examples := find_tempo_examples(arguments, works, marked):
        errors = evaluation.hidden_tempo_errors(training.fit_hardbars(works, marked), examples)
        is_development = np.array([evaluation.is_development(each.key) for each in examples])
        print(f"\n{results.tempo_table(*errors, is_development)}", flush=True)


def _evaluate_difficulty(
    arguments: argparse.Namespace,
    works: list[Work],
    marked: list[LabelledBars],
    graded: list[Work],
    plot: Path | None,
) -> None:
    slips = read_slips(folder) if (folder := find_folder(arguments, "slips")) else []
    from core.difficulty.fitting import evaluation, results  # slow to import

    split = evaluation.random_splits(works, marked, arguments.splits)
    print(f"{words.plural(len(works), 'work')}, {arguments.splits} splits of 80/20.\n{_METHODS}")
    print(f"\n{results.paper_table(split)}\n\n{results.level_table(split)}\n", flush=True)

    rows = results.subset_rows("MSE", split.squared_errors, split.is_development)
    rows += results.subset_rows("Within one level", split.within(1), split.is_development)
    rows += results.subset_rows(
        "Inside the likely range", split.in_range[:, None], split.is_development
    )
    if held := evaluation.composers_held_out(works, marked):
        rows += results.subset_rows(
            "MSE, composers held out", held.squared_errors, held.is_development
        )
    aucs = evaluation.marked_aucs(works, marked) if marked else None
    if aucs is not None:
        is_development = np.array([evaluation.is_development(piece.key) for piece in marked])
        rows += results.subset_rows(
            f"Marked bars, mean AUC ({len(marked)} pieces)", aucs, is_development
        )
    methods = evaluation.Methods(works, marked)
    if graded:
        is_development = np.array([evaluation.is_development(work.key) for work in graded])
        name = f"Syllabus, Spearman ({len(graded)} works)"
        for label, part in results.subsets(name, is_development).items():
            correlations = evaluation.grade_correlations(methods, list(compress(graded, part)))
            rows.append(results.row(label, correlations))
    if slips:
        medians = np.median(evaluation.slip_correlations(methods, slips), axis=0)
        rows.append(results.row(f"Slips, median Spearman ({len(slips)} pieces)", medians))
    print(results.summary_table(rows))
    if plot:
        results.plot(split, aucs, plot)
