"""The full names of figures. Each is worked out from the strokes that it names."""

from collections.abc import Callable

from core.model import words
from core.model.reach import OCTAVE
from core.model.score import Hand, Ints, NoteFlag
from core.technique.figures.harmony import chord_name, scale_name
from core.technique.figures.motion import Motion
from core.technique.figures.naming import interval_between, with_article
from core.technique.figures.rhythm_finders import counts_against

Describe = Callable[[Motion, Ints], str]


def called(name: str) -> Describe:
    return lambda _motion, _rows: name


def scale(m: Motion, rows: Ints) -> str:
    """A scale is named for its key only if it starts or ends on the keynote."""
    spellings = _spellings(m, rows)
    ends = (spellings[0], spellings[-1])
    lowest_first = ends if m.move[rows[-1]] > 0 else ends[::-1]
    return _one(_extent(m, rows), scale_name(spellings, lowest_first), "scale")


def chromatic(m: Motion, rows: Ints) -> str:
    is_long = abs(m.pitch[rows[-1]] - m.pitch[rows[0]]) >= OCTAVE
    return _one(_extent(m, rows), "chromatic", "scale" if is_long else "run")


def arpeggio(m: Motion, rows: Ints) -> str:
    return _one(_extent(m, rows), chord_name(_spellings(m, rows)), "arpeggio")


def broken_chord(m: Motion, rows: Ints) -> str:
    name = chord_name(_spellings(m, rows))
    if name or len(rows) <= 4:
        return _one("broken", name, "chord")
    return "broken chords"


def alberti(m: Motion, rows: Ints) -> str:
    return "an Alberti bass" if m.strokes.hand[rows[0]] == Hand.LEFT else "an Alberti pattern"


def stride(m: Motion, rows: Ints) -> str:
    bar = m.strokes.bar[rows[0]]
    return "a waltz bass" if m.score.bars.beats[bar] == 3 else "a bass-and-chord pattern"


def leap(m: Motion, rows: Ints) -> str:
    return f"a leap of {interval_between(m, *m.outer_note[rows[[0, -1]]].tolist())}"


def tremolo(m: Motion, rows: Ints) -> str:
    s = m.strokes
    is_octave = (s.size[rows] == 1).all() and s.leap[rows[-1]] == OCTAVE
    return "an octave tremolo" if is_octave else "a tremolo"


def chords(m: Motion, rows: Ints) -> str:
    size = m.strokes.size[rows]
    if (m.strokes.span[rows] == OCTAVE).all():
        return "octave chords"
    return f"{words.number(int(size[0]))}-note chords" if size.min() == size.max() else "chords"


def repeated_notes(m: Motion, rows: Ints) -> str:
    return f"repeated {m.letter(m.line_note[rows[0]])}s"


def repeated_chords(m: Motion, rows: Ints) -> str:
    is_octave = m.strokes.size[rows[0]] == 2 and m.strokes.span[rows[0]] == OCTAVE
    return "repeated octaves" if is_octave else "repeated chords"


def trill(m: Motion, rows: Ints) -> str:
    if len(rows) > 1:
        first, second = (m.letter(note) for note in m.line_note[rows[:2]])
        return f"a written-out trill on {first} and {second}"
    return f"a trill on {m.letter(m.notes_with(rows, NoteFlag.TRILL)[-1])}"


def cross_rhythm(m: Motion, rows: Ints) -> str:
    counts = sorted((int(count[0]) for count in counts_against(m, rows[:1])), reverse=True)
    return " against ".join(map(words.number, counts))


def _one(*parts: str) -> str:
    return with_article(" ".join(filter(None, parts)))


def _spellings(m: Motion, rows: Ints) -> list[int]:
    spellings: list[int] = m.score.played.spelling_fifths[m.line_note[rows]].tolist()
    return spellings


def _extent(m: Motion, rows: Ints) -> str:
    octaves, rest = divmod(abs(int(m.pitch[rows[-1]] - m.pitch[rows[0]])), OCTAVE)
    if octaves and not rest:
        return f"{words.number(octaves)}-octave"
    return "long" if octaves >= 2 else ""
