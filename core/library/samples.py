"""The piano pieces in music21's corpus."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.support.folders import package_folder
from core.support.text import readable


@dataclass(frozen=True)
class Sample:
    path: Path
    title: str  # most of these files do not name themselves
    composer: str


_PIECES = (
    ("joplin/maple_leaf_rag.mxl", "Maple Leaf Rag", "Scott Joplin"),
    ("bach/bwv846.mxl", "Prelude in C major, BWV 846", "Johann Sebastian Bach"),
    ("cpebach/h186.mxl", "Sonata in A major, H. 186: Poco adagio", "Carl Philipp Emanuel Bach"),
    ("chopin/mazurka06-2.krn", "Mazurka in C-sharp minor, op. 6 no. 2", "Frédéric Chopin"),
    ("mozart/k545/movement1_exposition.mxl", "Sonata in C, K. 545: opening", "W. A. Mozart"),
    *(
        (f"schumann_clara/polonaise_op1n{n}.mxl", f"Polonaise, op. 1 no. {n}", "Clara Schumann")
        for n in range(1, 5)
    ),
    *(
        (f"schoenberg/opus19/movement{n}.mxl", f"Little Piece, op. 19 no. {n}", "Arnold Schoenberg")
        for n in (2, 6)
    ),
)


@cache
def samples() -> tuple[Sample, ...]:
    corpus = package_folder("music21") / "corpus"
    found = (Sample(corpus / name, title, composer) for name, title, composer in _PIECES)
    return tuple(sample for sample in found if sample.path.is_file())


def opening_sample() -> Path:
    """A calm page with one plainly hard line, under a licence that lets builds bundle it."""
    return next(sample.path for sample in samples() if sample.path.stem == "polonaise_op1n1")


def names(path: Path, title: str, composer: str) -> tuple[str, str]:
    """What to call a piece, given what its file calls it."""
    for sample in samples():
        if sample.path == path.absolute():
            return sample.title, sample.composer
    return title or readable(path.stem), composer
