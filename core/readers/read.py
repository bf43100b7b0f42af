"""The one way in: any score file to a Score."""

from pathlib import Path

from core.model.score import Score
from core.readers.hands.assign import with_hands
from core.readers.source import Format, Source, kern_lines, load_source, musicxml_root, naming


def read_score(path: Path, part: int | None = None) -> Score:
    """Read a score, with hands given to the piano part or to the one chosen (from 0).

    Raises HardbarsError with one sentence that names the file and the cause.
    """
    source = load_source(path)
    with naming(path):
        return with_hands(_read(source, part))


def _read(source: Source, part: int | None) -> Score:
    if source.format is Format.MUSICXML:
        from core.readers.musicxml import read_musicxml

        return read_musicxml(musicxml_root(source), part)
    if source.format is Format.KERN:
        from core.readers.kern import read_kern

        return read_kern(kern_lines(source), part)
    from core.readers.midi import read_midi

    return read_midi(source.data, part)
