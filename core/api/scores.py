"""Reading a score, and writing it as MusicXML with or without fingering."""

from pathlib import Path

from core.api.options import PathName, musicxml_target, overrides_of, reach_of, tempo_of
from core.editing.editable import save_as_musicxml
from core.editing.saving import save_musicxml
from core.model.score import Score
from core.readers import read
from core.readers.source import load_source
from core.remedies.fingered_copy import FingeredCopy, fingered_copy, fingered_stem


def read_score(path: PathName, part: int | None = None) -> Score:
    """Read a score, a PDF or a picture. The piano part is played, or else `part` (from 0)."""
    return read.read_score(Path(path), part)


def convert(path: PathName, output: PathName, *, force: bool = False) -> Path:
    """Write a score to a .musicxml or .mxl file, or into a folder. Gives the file written."""
    source = load_source(Path(path))
    target = musicxml_target(output, source.path.stem, force, source.path)
    save_as_musicxml(source, target)
    return target


def finger(
    path: PathName,
    output: PathName | None = None,
    *,
    every_note: bool = False,
    bars: str = "",
    reach: str | None = None,
    tempo: float = 1.0,
    part: int | None = None,
    force: bool = False,
) -> FingeredCopy:
    """Suggest fingering, and write the score with it to `output` (.musicxml or .mxl).

    The options are those of `hardbars finger`. In the result, `fingering.finger` has a finger for
    each note of `score.played`, and `is_added` says which were written in.
    """
    source = load_source(Path(path))
    copy = fingered_copy(
        source, overrides_of(part), reach_of(reach), bars, every_note, tempo_of(tempo)
    )
    if output is not None:
        stem = fingered_stem(source.path)
        save_musicxml(copy.root, musicxml_target(output, stem, force, source.path))
    return copy
