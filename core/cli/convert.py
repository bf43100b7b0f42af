"""`hardbars convert`: any score as MusicXML."""

import argparse
from pathlib import Path

from core.cli import output_options
from core.editing.editable import as_musicxml
from core.editing.saving import save_musicxml
from core.readers import suffixes
from core.readers.musicxml.tree import musicxml_root
from core.readers.read import read_source
from core.readers.source import load_source
from core.support.outputs import is_signed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a score")
    output_options.add_arguments(parser, "a .musicxml or .mxl file, or a folder")


def run(arguments: argparse.Namespace) -> int:
    output = output_options.read_output(arguments)
    target = output.file(arguments.file.stem, suffixes.MUSICXML, is_signed, [arguments.file])
    source = as_musicxml(load_source(arguments.file))
    read_source(source)  # a damaged score is refused, and not passed on
    save_musicxml(musicxml_root(source.content.data), target)
    print(f"Wrote {target}")
    return 0
