"""The library table's columns: what each shows, how it sorts, and the table as CSV."""

import csv
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from core.difficulty import grades
from core.difficulty.henle import SCALE
from core.library.snapshot import Entry, LibrarySnapshot
from core.model import words
from core.model.score import Floats, Ints
from core.remedies.verdict_kind import VerdictKind
from core.support.files import replacing
from core.support.spreadsheet import safe_cell
from core.support.text import capitalised, natural_order
from core.technique.figures.naming import without_article


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    meaning: str
    text: Callable[[Entry], str]
    figure: Callable[[Entry], float] | None = None  # to sort by, in place of the text
    is_own: Callable[[Entry], bool] = lambda _: False  # the value rests on the user's own entry
    is_optional: bool = False  # shown only on request


def _clock(entry: Entry) -> str:
    seconds = round(entry.summary.seconds)
    return "{}:{:02}".format(*divmod(seconds, 60)) if entry.summary.level else ""


def _stretch(entry: Entry) -> str:
    if not entry.stretch:
        return "none" if entry.summary.level else ""
    if entry.stretch >= 24:  # in the file, where one staff holds both hands' notes
        return f"{entry.stretch // 12}+ octaves"
    return without_article(words.interval(entry.stretch))


def _grade(entry: Entry) -> str:
    """Such as "about 4" or "above 8"."""
    return "" if entry.grade is None else grades.about(entry.grade).replace("grade ", "")


def _verdict(entry: Entry) -> str:
    return "" if entry.verdict is VerdictKind.UNKNOWN else capitalised(entry.verdict.words)


TITLE = Column("Title", "", lambda e: e.title, is_own=lambda e: bool(e.details.title))
COMPOSER = Column("Composer", "", lambda e: e.composer, is_own=lambda e: bool(e.details.composer))
FOLDER = Column("Folder", "", lambda e: e.folder)
LEVEL = Column(
    "Level",
    f"The estimate, from {SCALE}, at your own tempo and part if you have set them",
    lambda e: f"{e.summary.level:.1f}" if e.summary.level else "",
    lambda e: e.summary.level or np.nan,
)
GRADE = Column(
    "Grade", grades.CAVEAT, _grade, lambda e: e.level or np.nan, lambda e: bool(e.details.level)
)
VERDICT = Column(
    "Verdict",
    "For the current player's level and reach. Open the piece for the reason, and what would help",
    _verdict,
    lambda e: np.nan if e.verdict is VerdictKind.UNKNOWN else e.verdict + (e.level or 0) / 10,
)
OWN_LEVEL = Column(
    "Yours",
    "Your own level for the piece. Grades, verdicts and filters use it in place of the estimate",
    lambda e: f"{e.details.level:g}" if e.details.level else "",
    lambda e: e.details.level or np.nan,
    lambda _: True,
)
PEAK = Column(
    "Hardest",
    "The level of the hardest passage",
    lambda e: f"{e.summary.peak:.1f}" if e.summary.level else "",
    lambda e: e.summary.peak or np.nan,
    is_optional=True,
)
STRIP = Column(
    "Start to end",
    "Darker where the piece is harder than it mostly is. Sorts from even to spiked",
    lambda _: "",
    lambda e: max(e.summary.strip) - sum(e.summary.strip) / len(e.summary.strip),
)
LENGTH = Column(
    "Minutes", "Without repeats", _clock, lambda e: e.summary.seconds, lambda e: bool(e.details.qpm)
)
KEY = Column("Key", "Estimated from the notes", lambda e: e.summary.key)
METRE = Column("Metre", "That of most of its bars", lambda e: e.summary.metre)
STRETCH = Column(
    "Widest chord",
    "The widest chord that one hand strikes. Rolled chords do not count",
    _stretch,
    lambda e: e.stretch,
    is_optional=True,
)
SKILL = Column(
    "Main skill",
    "What it asks for more than your other pieces of its level do",
    lambda e: e.main_skill.name if e.summary.level else "",
    is_optional=True,
)
TAGS = Column("Tags", "", lambda e: ", ".join(e.tags), is_own=lambda _: True)

COLUMNS = (
    *(TITLE, COMPOSER, FOLDER, LEVEL, OWN_LEVEL, GRADE, VERDICT, PEAK, STRIP),
    *(LENGTH, KEY, METRE, STRETCH, SKILL, TAGS),
)


def columns_to_show(snapshot: LibrarySnapshot, with_optional: bool) -> list[Column]:
    """The columns, less those that would be empty or all alike in this library."""
    has_something = {
        FOLDER: len(snapshot.tree) > 1,
        OWN_LEVEL: any(entry.details.level for entry in snapshot.entries),
        VERDICT: snapshot.player.level is not None,
        TAGS: bool(snapshot.tags),
    }
    return [
        column
        for column in COLUMNS
        if has_something.get(column, True) and (with_optional or not column.is_optional)
    ]


class Order:
    """Sorts rows of one snapshot. Blanks come last either way, and ties go by title."""

    def __init__(self, snapshot: LibrarySnapshot) -> None:
        self._ranks = cache(partial(_ranks, snapshot))
        for column in (TITLE, COMPOSER):  # too slow to rank when their heading is clicked
            self._ranks(column)

    def sort(self, rows: Ints, column: Column, descending: bool) -> Ints:
        ranks = self._ranks(column)[rows]
        return rows[np.lexsort((self._ranks(TITLE)[rows], -ranks if descending else ranks))]


def _ranks(snapshot: LibrarySnapshot, column: Column) -> Floats:
    if column.figure:
        return np.array(list(map(column.figure, snapshot.entries)), dtype=float)
    texts = list(map(column.text, snapshot.entries))
    places = {
        text: place for place, text in enumerate(sorted(set(texts) - {""}, key=natural_order))
    }
    return np.array([places.get(text, np.nan) for text in texts], dtype=float)


def write_csv(target: Path, entries: Iterable[Entry]) -> None:
    with (
        replacing(target) as scratch,
        # Without the byte order mark, Excel garbles accents.
        scratch.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        table = csv.writer(file)
        table.writerow(_CSV)
        for entry in entries:
            cells = (cell(entry) for cell in _CSV.values())
            table.writerow([safe_cell(each) if isinstance(each, str) else each for each in cells])


_CSV: dict[str, Callable[[Entry], str | float | None]] = {
    "Title": TITLE.text,
    "Composer": COMPOSER.text,
    "Level": lambda e: round(e.summary.level, 1) or None,
    "Your level": lambda e: e.details.level,
    "Hardest passage": lambda e: round(e.summary.peak, 1) or None,
    "Minutes": lambda e: round(e.summary.seconds / 60, 2) or None,
    "Your tempo": lambda e: e.details.qpm,
    "Key": KEY.text,
    "Widest stretch": STRETCH.text,
    "Widest stretch in semitones": lambda e: e.stretch,
    "Main skill": SKILL.text,
    "Tags": TAGS.text,
    "File": lambda e: e.path,
    "Figures": lambda e: ", ".join(e.figures),
    "Approximate grade": lambda e: e.grade,
    "Verdict": VERDICT.text,
    # A spreadsheet would take a bare "3/4" for a date.
    "Metre": lambda e: e.summary.metre and f"{e.summary.metre} time",
    "Folder": FOLDER.text,
}
