"""`hardbars train`: fits the models of difficulty, tempo and fingering, and writes them as JSON."""

import argparse
import sys
from pathlib import Path

from core.cli import output_options
from core.difficulty.fitting import tempo
from core.difficulty.fitting.corpus import LabelledBars, Work, read_marked, read_works
from core.difficulty.shipped import SHIPPED, Models, is_model_file, to_json
from core.model import words
from core.readers import tempo_estimate
from core.support.errors import HardbarsError
from core.support.files import replacing
from core.support.outputs import Output
from core.technique.fingering import network
from core.technique.fingering.fitting.corpus import FingeredEdition, read_editions

_LEAST_WORKS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    meaning = (
        f"a folder for {SHIPPED.name}, {tempo_estimate.SHIPPED.name} and {network.SHIPPED.name} "
        "(default: the current one), or a .json file for one model: difficulty, unless --only "
        "says otherwise"
    )
    output_options.add_arguments(parser, meaning, default=".")


def add_data_arguments(parser: argparse.ArgumentParser, *other_models: str) -> None:
    parser.add_argument(
        "manifest",
        type=Path,
        metavar="MANIFEST",
        help="a CSV file with the columns path and level, and if known work_id and composer",
    )
    add_folder_argument(parser, "marked", "pieces with their hard bars marked")
    add_folder_argument(parser, "fingered", "scores with their editors' fingers")
    models = ("difficulty", "tempo", "fingering", *other_models)
    parser.add_argument("--only", choices=models, help="this model alone")


def is_wanted(arguments: argparse.Namespace, model: str) -> bool:
    return arguments.only in (None, model)


def add_folder_argument(parser: argparse.ArgumentParser, name: str, content: str) -> None:
    parser.add_argument(
        f"--{name}",
        type=Path,
        metavar="FOLDER",
        help=f"{content} (default: the folder “{name}” beside the manifest's folder)",
    )


def find_folder(arguments: argparse.Namespace, name: str) -> Path | None:
    """The data set that the option names, or else the one beside the manifest's folder."""
    given: Path | None = getattr(arguments, name)
    beside: Path = arguments.manifest.resolve().parent.parent / name
    if given or beside.is_dir():
        return given or beside
    print(f"Going on without --{name}: there is no folder {beside}.", file=sys.stderr)
    return None


def read_training_data(arguments: argparse.Namespace) -> tuple[list[Work], list[LabelledBars]]:
    works = read_works(arguments.manifest)
    if len(works) < _LEAST_WORKS:
        raise HardbarsError(
            f"Cannot learn from {arguments.manifest}: it lists {words.plural(len(works), 'work')}, "
            f"and at least {_LEAST_WORKS} are needed."
        )
    folder = find_folder(arguments, "marked")
    return works, read_marked(folder) if folder else []


def read_fingered(arguments: argparse.Namespace) -> list[FingeredEdition]:
    """Empty where the fingering model is not wanted, or can be skipped for lack of data."""
    if not is_wanted(arguments, "fingering"):
        return []
    folder = find_folder(arguments, "fingered")
    if not folder and arguments.only:
        raise HardbarsError("The fingering model needs --fingered, a folder with a manifest.csv.")
    return read_editions(folder) if folder else []


def find_tempo_examples(
    arguments: argparse.Namespace, works: list[Work], marked: list[LabelledBars]
) -> list[tempo.TempoExample]:
    """Empty where the tempo model can be skipped for lack of data."""
    examples = tempo.tempo_examples(works, marked)
    if len({example.key for example in examples}) >= _LEAST_WORKS:
        return examples
    cause = f"fewer than {_LEAST_WORKS} works open with a metronome mark"
    if arguments.only:
        raise HardbarsError(f"Cannot learn tempos from {arguments.manifest}: {cause}.")
    print(f"Going on without the tempo model: {cause}.", file=sys.stderr)
    return []


def run(arguments: argparse.Namespace) -> int:
    output = output_options.read_output(arguments)
    editions = read_fingered(arguments) if output.is_folder or arguments.only else []
    difficulty_file = tempo_file = None
    if is_wanted(arguments, "difficulty"):
        difficulty_file = output.file(SHIPPED.stem, [".json"], is_model_file)
    if is_wanted(arguments, "tempo") and (output.is_folder or arguments.only):
        tempo_file = output.file(tempo_estimate.SHIPPED.stem, [".json"], tempo.is_tempo_file)
    if difficulty_file or tempo_file:
        works, marked = read_training_data(arguments)
        if difficulty_file:
            _train_difficulty(works, marked, difficulty_file)
        if tempo_file and (examples := find_tempo_examples(arguments, works, marked)):
            _train_tempo(examples, tempo_file)
    if editions:
        _train_fingering(editions, output)
    return 0


def _train_fingering(editions: list[FingeredEdition], output: Output) -> None:
    target = output.file(network.SHIPPED.stem, [".json"], network.is_weights_file)
    from core.technique.fingering.fitting.training import fit_weights  # slow to import

    scores = [each.score for each in editions if not each.is_exercise]
    text = network.to_json(fit_weights(scores))
    _save(text, target, words.plural(len(scores), "fingered score"))


def _train_tempo(examples: list[tempo.TempoExample], target: Path) -> None:
    text = tempo.to_json(tempo.fit_tempo(examples))
    _save(text, target, words.plural(len(examples), "marked tempo"))


def _train_difficulty(works: list[Work], marked: list[LabelledBars], target: Path) -> None:
    from core.difficulty.fitting.training import fit_hardbars, fit_paper  # slow to import

    text = to_json(Models(fit_hardbars(works, marked), fit_paper(works)))
    data = f"{words.plural(len(works), 'work')} and {words.plural(len(marked), 'marked piece')}"
    _save(text, target, data)


def _save(text: str, target: Path, fitted_to: str) -> None:
    with replacing(target) as scratch:
        scratch.write_text(text, encoding="utf-8")
    print(f"Fitted to {fitted_to}; wrote {target}.")
