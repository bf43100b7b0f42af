"""Small PDFs that MuseScore engraves for the tests, and PDFs written out by hand."""

import io
import json
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from core.readers.pdf.pages import page_symbols
from core.readers.pdf.transcribe import transcribe
from core.readers.read import read_score
from core.readers.source import load_source
from tests.benchmarks.pdf import score_of
from tests.support import CASES

needs_musescore = pytest.mark.skipif(not shutil.which("mscore3"), reason="needs MuseScore 3")


def piano(upper, lower, metre="4/4", key="C", header="", staves="{1 2}"):
    return (
        f"X:1\n{header}%%score {staves}\nL:1/8\nM:{metre}\nK:{key}\n"
        f"V:1 clef=treble\n{upper}\nV:2 clef=bass\n{lower}\n"
    )


TUNES = {
    "minuet": piano(
        "D2|d2 GA Bc|d2 G2 G2|e3 d e/f/g|[Gg]6-|[Gg]2 z2 ^c=c|" * 4 + "G6|]",
        "z2|[G,B,D]4 A,2|B,6|C2 _B,2 B,2|z6|z4 D,2|" * 4 + "G,,6|]",
        "3/4",
        "G",
        "T:Little Minuet\nC:Anna Magdalena\nQ:1/4=126\n",
    )
    .replace("|D2|", "|")
    .replace("|z2|[", "|["),
    "tuplets": piano(
        "(3cde (3fga (3:2:2g2e c2|(5:4:5c/d/e/f/g/ a2 (3zed c2|(3c2d2e2 (3c/d/e/f g2|]",
        "C,E, G,E, C,2 C,2|C,8|C,2 E,2 G,4|]",
    ),
    "voices": piano(
        "e4 d4|c6 B2|c8|]\nV:3 clef=treble\nd2 G2 c2 B2|B2 AG F4|E8|]",
        "C,8|F,4 G,4|C,8|]",
        staves="{(1 3) 2}",
    ),
    "changes": piano(
        "B2 E2 A2 d2|[K:D]f2 c2 __B2 ^^F2|[M:6/8]f3 c3|[K:C]f3 c3|]",
        "B,,4 [K:clef=treble]E4|[K:D]F4 [K:clef=bass]C,4|[M:6/8]F,6|[K:C]F,6|]",
        key="Ab",
    ),
    "repeats": piano("c8|:d8|[1 e8:|[2 f8||g8|]", "C,8|:D,8|[1 E,8:|[2 F,8||G,8|]"),
    "song": piano(
        "[CE]4 [DF]4|[EG]8|]\nV:3 clef=treble name=Voice\n"
        "g2 a2 b2 c'2|c'8|]\nw:one two three four five",
        "C,4 G,,4|C,8|]",
        staves="3 {1 2}",
    ),
    "ottava": piano("c2 !8va(!e2 g2 c'2|e'2 g2!8va)! e2 c2|c8|]", "C,8|!8vb(!C,4 E,4!8vb)!|C,8|]"),
    "fingers": piano("!1!c2 !3!e2 !5!g2 {a}Tg2|c8|]", "!5!C,4 !1!G,4|C,8|]"),
}
FILES = ("cross-staff", "tied-chord", "grace-note", "worked-example")


@cache
def _engraved():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sources = {name: CASES / f"{name}.musicxml" for name in FILES}
        for name, tune in TUNES.items():
            (folder / f"{name}.abc").write_text(tune, encoding="utf-8")
            sources[name] = folder / f"{name}.musicxml"
            sources[name].write_bytes(load_source(folder / f"{name}.abc").content.data)
        jobs = [{"in": str(path), "out": str(folder / f"{n}.pdf")} for n, path in sources.items()]
        (folder / "jobs.json").write_text(json.dumps(jobs), encoding="utf-8")
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
        command = ["mscore3", "--force", "--job", folder / "jobs.json"]
        subprocess.run(command, env=environment, capture_output=True, check=True)
        return {n: ((folder / f"{n}.pdf").read_bytes(), read_score(p)) for n, p in sources.items()}


def pdf_of(name):
    return _engraved()[name][0]


def truth_of(name):
    return _engraved()[name][1]


@cache
def symbols_of(name):
    return tuple(page_symbols(pdf_of(name)))


def read(name, *corrections):
    return score_of(transcribe(symbols_of(name), corrections))


def notes_of(score):
    notes = score.played
    columns = (notes.bar, notes.onset_quarter, notes.duration_quarter, notes.pitch_midi)
    return sorted(zip(*(column.round(3).tolist() for column in columns), strict=True))


def saved(writer):
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def stream(content, **entries):
    made = DecodedStreamObject()
    made.set_data(content)
    made.update(dictionary(**entries))
    return made


def dictionary(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(value) if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


def drawn(content, pages=1, size=(595, 842)):
    """A PDF whose pages each have this content stream."""
    writer = PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(*size).replace_contents(stream(content))
    return saved(writer)
