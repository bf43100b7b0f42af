import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.difficulty.skills import CHORDS, LEAPS, SKILLS, SPEED
from core.library import columns
from core.library.columns import Order, write_csv
from core.library.samples import samples
from core.library.skill_emphasis import SkillEmphasis
from core.library.snapshot import Entry, LibrarySnapshot, Query
from core.library.suggestions import next_pieces, similar_pieces
from core.library.summary import summarise
from core.model.annotation import Details
from core.model.player import Reach
from core.model.score import Hand
from core.readers.read import read_score
from core.remedies.wide_chords import beyond_reach
from tests.core.store.tunes import tune, write
from tests.support import CASES

PLAIN = summarise({}, CASES / "worked-example.musicxml")


def entry(title, composer="", own=None, tags=(), loads=(), folder="scores", **fields):
    skills = np.full((2, len(SKILLS)), 0.1, dtype=np.float32)
    skills[:, SKILLS.index(SPEED)] = 0.8
    for hand, skill, load in loads:
        skills[hand, SKILLS.index(skill)] = load
    usual = {"level": 3.5, "seconds": 100, "right_span": 7, "left_span": 12, "digest": title}
    summary = replace(PLAIN, **usual | {"skills": skills.tobytes()} | fields)
    path = str(Path(folder, "file.krn"))
    return Entry(path, summary, (title, composer), own or Details(), tags, SPEED)


def titles(snapshot, rows):
    return [snapshot.entries[row].title for row in rows]


def found(entries, **conditions):
    snapshot = LibrarySnapshot(entries)
    return titles(snapshot, snapshot.matching(Query(**conditions)))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("DVORAK humor", "Humoreska"),
        ("Dvořák, Antonín", "Humoreska"),
        ("lutoslawski", "Bukoliki"),
        ("zoe", "Bukoliki"),
        ("ЭТЮД", "Этюд"),
        ("grosse", "Große Sonate"),
        ("100%", "100% (live)"),
        ("e\u0301tude", "Etude"),
    ],
)
def test_search_ignores_case_and_accents(text, title):
    entries = [
        entry("Humoreska", "Antonín Dvořák"),
        entry("Bukoliki", "Witold Lutosławski", tags=("Zoë",)),
        *map(entry, ("Этюд", "Große Sonate", "100% (live)", "Etude")),
    ]
    assert found(entries, text=text) == [title]


def test_filters_combine():
    leaping = [(Hand.LEFT, LEAPS, 0.6)]
    entries = [
        entry("fits", loads=leaping),
        entry("shown as 4.0", loads=leaping, level=4.04),
        entry("hers is 3", own=Details(level=3), loads=leaping, level=5),
        entry("hard", loads=leaping, level=4.1),
        entry("long", loads=leaping, seconds=180),
        entry("wide", loads=leaping, right_span=13),
        entry("other hand", loads=[(Hand.RIGHT, LEAPS, 0.6)]),
        *(entry(f"plain {number}") for number in range(12)),
    ]
    conditions = {"levels": (3, 4), "most_seconds": 180, "widest": 12, "skill": LEAPS}
    assert found(entries, hand=Hand.LEFT, **conditions) == ["fits", "shown as 4.0", "hers is 3"]
    assert found(entries, **conditions)[3:] == ["other hand"]


def test_key_metre_and_grade():
    entries = [
        entry("waltz", key="A minor", metre="3/4", level=3),
        entry("march", key="A♭ major", metre="2/4", level=1),
        entry("jig", own=Details(level=3), key="A major", metre="6/8", level=6),
        entry("unread", key="", metre="", level=0),
    ]
    assert found(entries, key="A major") == ["jig"]
    assert found(entries, key="major") == ["march", "jig"]
    assert found(entries, metre="3/4") == ["waltz"]
    assert found(entries, grade=4) == ["waltz", "jig"]
    assert found(entries, grade=0) == ["march"]


def test_the_metre_is_that_of_most_bars(tmp_path):
    path = tmp_path / "a.krn"
    path.write_text("**kern\n*M2/4\n=1\n2c\n=2\n*M3/4\n2.d\n=3\n2.e\n*-\n")
    assert summarise({}, path).metre == "3/4"


def test_tag_and_folder_match_whole_names():
    entries = [
        entry("a", tags=("Ann",), folder="bach"),
        entry("b", tags=("Anna",), folder="bach 2"),
    ]
    assert found(entries, tag="ANN") == found(entries, folder=Path("bach")) == ["a"]


@pytest.mark.parametrize("reach", [Reach(12, 12), Reach(12, 16), Reach(right=11), Reach(left=14)])
def test_fits_my_hands_agrees_with_the_flags_on_the_page(tmp_path, reach):
    path = write(tmp_path / "tenth.krn", [("C e-", "cc", "dd", "ee", "ff")])
    rolled = tmp_path / "rolled.krn"
    rolled.write_text(path.read_text().replace("1C 1e-", "1C: 1e-:"))
    entries = [replace(entry(each.stem), summary=summarise({}, each)) for each in (path, rolled)]
    assert [each.stretch for each in entries] == [15, 0]
    fitting = [each.stem for each in (path, rolled) if not beyond_reach(read_score(each), reach)]
    assert found(entries, reach=reach) == fitting


def test_atonal_music_is_given_no_key():
    keys = [summarise({}, samples()[place].path).key for place in (1, -1)]
    assert keys == ["C major", ""]


def test_the_main_skill_is_what_stands_out_and_not_what_every_piece_has():
    entries = [entry("chords", loads=[(Hand.RIGHT, CHORDS, 0.4)]), *map(entry, "abcdef")]
    assert SKILLS[SkillEmphasis([each.summary for each in entries]).main[0]] is CHORDS


def test_sorting_reads_numbers_and_puts_blanks_last():
    snapshot = LibrarySnapshot(
        [entry("Étude 10"), entry("Waltz", "Brahms"), entry("etude 2", "Czerny")]
    )
    order, rows = Order(snapshot), np.arange(3)
    assert titles(snapshot, order.sort(rows, columns.TITLE, False)) == [
        "etude 2",
        "Étude 10",
        "Waltz",
    ]
    assert order.sort(rows, columns.COMPOSER, False).tolist() == [1, 2, 0]
    assert order.sort(rows, columns.COMPOSER, True).tolist() == [2, 1, 0]


def test_the_next_piece_is_a_little_harder_in_the_chosen_skill():
    leaping = [(Hand.LEFT, LEAPS, 0.5)]
    snapshot = LibrarySnapshot(
        [
            entry("now", level=3),
            entry("a longer step", level=4.1, loads=leaping),
            entry("best", level=3.5, loads=leaping),
            entry("copy", level=3.5, loads=leaping, digest="best"),
            entry("too hard", level=5, loads=leaping),
            entry("easier", level=2.8, loads=leaping),
            entry("other hand", level=3.5, loads=[(Hand.RIGHT, LEAPS, 0.5)]),
        ]
    )
    rows = next_pieces(snapshot, 0, np.arange(7), LEAPS, Hand.LEFT)
    assert titles(snapshot, rows) == ["best", "a longer step"]


def test_similar_pieces_can_be_held_to_a_level(tmp_path):
    def of(title, bars, level):
        signature = summarise({}, write(tmp_path / "x.krn", bars)).signature
        return entry(title, level=level, signature=signature)

    drone = [("C E G", "c", "c", "c", "c")] * 16
    snapshot = LibrarySnapshot(
        [of("this", tune(1), 3), of("drone", drone, 3.4), of("alike", tune(2), 5)]
    )
    assert titles(snapshot, similar_pieces(snapshot, 0, np.arange(3), None)) == ["alike", "drone"]
    assert titles(snapshot, similar_pieces(snapshot, 0, np.arange(3), 3)) == ["drone"]
    assert titles(snapshot, similar_pieces(snapshot, 0, np.arange(3), 8)) == []


def test_the_csv_is_safe_for_spreadsheets(tmp_path):
    risky = entry('=SUM(A1), "x"', "Dvořák", Details(level=4), tags=("@home",), seconds=90)
    write_csv(target := tmp_path / "table.csv", [risky])
    with target.open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["Title"], row["Composer"], row["Tags"]) == ('\'=SUM(A1), "x"', "Dvořák", "'@home")
    assert (row["Level"], row["Your level"], row["Minutes"]) == ("3.5", "4", "1.5")
    assert row["Widest stretch"] == "octave"
