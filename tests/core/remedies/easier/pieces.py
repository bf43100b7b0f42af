"""Small scores for the arranger, and a way to read what it wrote."""

from itertools import groupby
from pathlib import Path

from core.library.samples import samples
from core.model.overrides import Overrides
from core.model.pitch import note_name
from core.notation.musicxml import to_musicxml
from core.readers.read import read_source
from core.readers.source import Source, load_source
from core.remedies.easier.simplify import simplify
from core.remedies.easier.version import whole_version


def sample(stem):
    return load_source(next(each.path for each in samples() if each.path.stem == stem))


def piece(*bars, metre="4/4", qpm=120):
    """Each bar is the left hand's and the right hand's kern tokens, with "+" inside a chord."""
    lines = ["**kern\t**kern", f"*M{metre}\t*M{metre}", f"*MM{qpm}\t*MM{qpm}"]
    for number, hands in enumerate(bars, 1):
        moments = {}
        for column, tokens in enumerate(hands):
            time = 0.0
            for token in tokens.split():
                value = token.lstrip("[").split("+")[0]
                digits = int("".join(filter(str.isdigit, value)))
                moments.setdefault(round(time, 6), [".", "."])[column] = token.replace("+", " ")
                time += 4 / digits * (1.5 if "." in value else 1)
        lines += [f"={number}\t={number}", *("\t".join(moments[t]) for t in sorted(moments))]
    kern = Source(Path("piece.krn"), "\n".join([*lines, "*-\t*-\n"]).encode())
    return Source(Path("piece.musicxml"), to_musicxml(read_source(kern)))


def eased(source, request):
    """The result, and the score that is read back from its MusicXML."""
    result = simplify(source, Overrides(), request)
    version = whole_version(source, Overrides(), result)
    return result, read_source(version.source, version.overrides)


def spelt(notes):
    """Such as "C3+G3 E3", from (onset, pitch, spelling) in order."""
    chords = groupby(notes, key=lambda note: note[0])
    return " ".join("+".join(note_name(p, s, "#", "b") for _, p, s in chord) for _, chord in chords)


def played(score, bar, hand):
    notes = score.played.take((score.played.bar == bar) & (score.played.hand == hand))
    columns = (notes.onset_quarter, notes.pitch_midi, notes.spelling_fifths)
    return spelt(zip(*(column.tolist() for column in columns), strict=True))
