"""Truncated and mutated files give a sound Score or a clear error, and nothing else.

HARDBARS_FUZZ_ROUNDS sets how many mutations each file gets.
"""

import os
import random
import re

import numpy as np
import pytest

from core.difficulty.analysis import analyse
from core.support import limits
from core.support.errors import HardbarsError
from tests.core.readers.building import kern, musicxml, note, part, read, words
from tests.support import CASES

ROUNDS = int(os.environ.get("HARDBARS_FUZZ_ROUNDS", "40"))
OWN_READERS = (".musicxml", ".mxl", ".krn", ".mid")
SEEDS = {
    path.name: path.read_bytes() for path in sorted(CASES.iterdir()) if path.suffix in OWN_READERS
}
SEEDS["busy.krn"] = kern(
    "!!!OMD: Lento [half] = 40 / **kern | **text | **kern | **dynam / *staff2 | * | *staff1 | * / "
    "*M3/4 | * | *M3/4 | * / *>A | * | *>A | * / * | * | *^ | * / [4C | la | 8qd | . | p / "
    "=1!|: | =1 | =1 | =1 | =1 / *x | *x | *MM60 | *S/ossia | * / lo | 3%2C] | 4c 4e | 4g | . / "
    "* | *k[b-] | *v | *v | *+ / =2:|! | =2 | =2 | =2 | =2"
).encode()
SEEDS["busy.musicxml"] = musicxml(
    part(
        words("Presto q. = 60-66", 90)
        + '<barline><ending number="1" type="start"/>'
        + '<repeat direction="backward" times="2"/></barline>'
        + '<harmony><kind text="V">none</kind><offset>3</offset></harmony>'
        + note(
            "C4",
            inside='<tie type="start"/><lyric><text>la</text></lyric>',
            attributes='dynamics="9"',
        ),
        words("Più mosso")
        + note("C4", 0, before="<grace/>")
        + note("C4", 2, 2, inside='<tie type="stop"/>'),
        attributes='<key number="1"><fifths>2</fifths></key>'
        "<transpose><chromatic>2</chromatic></transpose>",
        entry="<midi-instrument><midi-program>1</midi-program></midi-instrument>",
    ),
    part(note("E3", 4), name="Cello"),
    header='<credit><credit-words font-size="9" default-y="9">Air</credit-words></credit>',
).encode()
NUMBERS = [
    b"",
    b"0",
    b"-1",
    b"0.5",
    b"3",
    b"99",
    b"1e308",
    b"1e-300",
    b"nan",
    b"inf",
    b"9" * 30,
    "²".encode(),
]
PIECES = (rb"<(\w[\w-]*)[^<>]*(/>|>[^<>]*</\1>)", rb"<note.*?</note>", rb"[^\n]*\n", rb"[^\t\n]+")


def mutate(data, rng):
    def somewhere(pattern):
        spans = [match.span() for match in re.finditer(pattern, data)]
        return rng.choice(spans) if spans else (0, 0)

    kind = rng.randrange(10)
    at = rng.randrange(len(data) + 1)
    if kind == 0:
        return data[:at]
    if kind == 1 or data.startswith((b"MThd", b"PK")):
        return data[:at] + rng.randbytes(rng.randrange(1, 3)) + data[at + rng.randrange(3) :]
    if kind < 6:
        start, stop = somewhere(rb"\d+")
        return data[:start] + rng.choice(NUMBERS) + data[stop:]
    pattern = rng.choice(PIECES[:2] if data.startswith(b"<") else PIECES[2:])
    (start, stop), other = somewhere(pattern), data[slice(*somewhere(pattern))]
    return data[:start] + rng.choice([b"", other, other + data[start:stop]]) + data[stop:]


def check(score):
    notes, bars = score.notes, score.bars
    assert len(score.played)
    assert (np.diff(notes.onset_quarter) >= 0).all()
    assert (bars.length_quarter > 0).all()
    assert (notes.onset_quarter >= bars.start_quarter[notes.bar]).all()
    assert (notes.onset_quarter <= bars.end_quarter[notes.bar] + 1e-6).all()
    assert ((notes.duration_quarter >= 0) & (notes.duration_quarter <= limits.MAX_QUARTERS)).all()
    assert ((notes.pitch_midi >= 0) & (notes.pitch_midi < 128)).all()
    assert notes.staff.max() < score.parts[-1].staves.stop
    assert score.tempo.onset_quarter[0] == 0
    assert 0 < score.seconds < np.inf
    assert 1 <= analyse(score).level <= 9


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SEEDS)
def test_a_mutated_file_is_read_or_refused(tmp_path, name):
    rng = random.Random(name)
    check(read(tmp_path, SEEDS[name], name))
    for _ in range(ROUNDS):
        data = SEEDS[name]
        for _ in range(rng.randrange(1, 4)):
            data = mutate(data, rng)
        try:
            score = read(tmp_path, data, name)
        except HardbarsError as error:
            assert re.fullmatch(rf"Cannot read {name}: .+\.", str(error))  # noqa: PT017
        else:
            check(score)
