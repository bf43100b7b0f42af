"""`hardbars convert`: any score as MusicXML."""

import argparse
from pathlib import Path

from core.cli import output_options
from core.editing.editable import save_as_musicxml
from core.readers import suffixes
from core.readers.source import load_source
from core.support.outputs import is_signed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a score")
    output_options.add_arguments(parser, "a .musicxml or .mxl file, or a folder")


def run(arguments: argparse.Namespace) -> int:
    output = output_options.read_output(arguments)
    target = output.file(arguments.file.stem, suffixes.MUSICXML, is_signed, [arguments.file])
    save_as_musicxml(load_source(arguments.file), target)
    print(f"Wrote {target}")
    return 0
