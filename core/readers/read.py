"""Any score to a Score."""

from pathlib import Path

from core.model.overrides import Overrides
from core.model.score import Score
from core.readers.formats import Content, Format
from core.readers.graces import with_grace_order
from core.readers.guesses import Guesses
from core.readers.hands.assign import with_hands
from core.readers.own_hands import with_own_hands
from core.readers.pdf.doubts import unread_score, with_doubts
from core.readers.source import Source, load_source, naming
from core.readers.tempo_estimate import with_estimated_tempo


def read_source(source: Source, overrides: Overrides = Overrides()) -> Score:
    """Raises HardbarsError with one sentence that names the file and the cause."""
    content = source.content
    with naming(source.path):
        score = with_hands(with_grace_order(_read(content, overrides.parts)))
    score = with_own_hands(with_estimated_tempo(score), overrides)
    if source.is_pages:
        score = with_doubts(score, source.transcription)
    return score.with_tempo(overrides.qpm) if overrides.qpm else score


def read_or_unread(source: Source, overrides: Overrides) -> Score:
    """As `read_source`, but pages with no readable music give a Score without notes."""
    if source.is_pages and not source.transcription.musicxml:
        return unread_score(source.transcription)
    return read_source(source, overrides)


def read_score(path: Path, part: int | None = None) -> Score:
    """Read a file, with hands given to the piano part or to the one chosen (from 0)."""
    return read_source(load_source(path), Overrides(parts=() if part is None else (part,)))


def _read(content: Content, chosen: tuple[int, ...]) -> Score:
    if content.format is Format.MUSICXML:
        from core.readers.musicxml.reader import read_musicxml
        from core.readers.musicxml.tree import musicxml_root

        guesses = Guesses()
        return read_musicxml(musicxml_root(content.data, guesses), chosen, guesses)
    if content.format is Format.KERN:
        from core.readers.kern.lines import kern_lines
        from core.readers.kern.reader import read_kern

        return read_kern(kern_lines(content.data), chosen)
    from core.readers.midi.reader import read_midi

    return read_midi(content.data, chosen)
