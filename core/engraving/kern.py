"""Prepares kern for Verovio, whose ids name the line and field that each thing came from."""

import re

from core.engraving.svg import Names
from core.readers.kern.lines import kern_note_id

_BAR = re.compile(r"measure-L(\d+)")
_NOTE = re.compile(r"note-L(\d+)F(\d+)(?:S(\d+))?")
# An instrument's name, short name or code.
_INSTRUMENT = re.compile(r"""(?<=[\t\n])\*I("|'|(?=[a-z]))([^\t\n]*)""")
_GRUPPETTO = re.compile(r"(?<=\s)([(\[{&<>]*[\d.]*[a-gA-G]+[^\sA-IM-Za-mo-x]*)Q+")


def _bar(name: str) -> int | None:
    return int(found[1]) if (found := _BAR.match(name)) else None


def _note(name: str) -> int | None:
    found = _NOTE.match(name)
    return kern_note_id(int(found[1]), int(found[2]), int(found[3] or 1)) if found else None


NAMES = Names(_bar, _note)


def opening(lines: list[str], bars: int) -> list[str] | None:
    """The first bars, closed properly, with the trailing records that define signifiers.

    None for a piece that is not twice as long.
    """
    barlines = [number for number, line in enumerate(lines) if line.startswith("=")]
    if len(barlines) <= 2 * bars:
        return None
    cut = barlines[bars]
    closing = "\t".join("*-" for _ in lines[cut].split("\t"))
    records = [line for line in lines[cut:] if line.startswith("!!!")]
    return [*lines[: cut + 1], closing, *records]


def repaired(lines: list[str]) -> str:
    # Verovio would run a file's filters, which can rewrite the music that was analysed.
    text = re.sub(r"(?m)^!!!+filter.*", "!!", "\n".join(lines)) + "\n"
    # Verovio gives the grace notes of a gruppetto their full length.
    text = _GRUPPETTO.sub(r"\1q", text) if "Q" in text else text
    # Naming a lone instrument only costs room.
    found = set(_INSTRUMENT.findall(text))
    if len(found) == len({kind for kind, _ in found}):
        text = _INSTRUMENT.sub("*", text)
    return text
