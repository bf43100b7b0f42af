"""G. Henle Verlag's scale of difficulty, on which Hardbars estimates its levels."""

EASIEST, HARDEST = 1, 9
SCALE = f"{EASIEST} to {HARDEST}"
_BANDS = ("easy", "medium", "difficult")
_EXAMPLES = (
    "Bach, Notebook for Anna Magdalena, nos. 4 and 5",
    "Bach, Well-Tempered Clavier I, Prelude in C",
    "Beethoven, Sonatas op. 49",
    "Grieg, Lyric Piece op. 12 no. 4",
    "Schumann, Fantasy Piece op. 12 no. 1",
    "Chopin, Nocturnes op. 27",
    "Beethoven, Sonata op. 10 no. 3",
    "Beethoven, Sonata op. 81a",
    "Schumann, Toccata op. 7",
)


def band(level: float) -> str:
    """One of "easy" (1-3), "medium" (4-6) and "difficult" (7-9)."""
    return _BANDS[_step(level) // 3]


def example(level: float) -> str:
    """The piece by which Henle illustrates the nearest level."""
    return _EXAMPLES[_step(level)]


def share_of_scale(level: float) -> float:
    """0 for the easiest level, and 1 for the hardest."""
    return (level - EASIEST) / (HARDEST - EASIEST)


def _step(level: float) -> int:
    # Rounded as it is shown, so that "3.5" never stands beside the band of level 3.
    return min(max(int(round(level, 1) + 0.5), EASIEST), HARDEST) - EASIEST
