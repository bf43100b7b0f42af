"""Roman numerals in the DCML standard, such as "Eb.vi.V65(4)/iv|HC".

Numerals count from the local key and local keys from the global one. In a minor key they count
along the natural minor scale.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from core.model.score import Marking

DEGREES = ("I", "II", "III", "IV", "V", "VI", "VII")
AUGMENTED_SIXTHS = ("It", "Ger", "Fr")
_MAJOR_FIFTHS = (0, 2, 4, -1, 1, 3, 5)
_MINOR_FIFTHS = (0, 2, -3, -1, 1, -4, -2)

_DEGREE = r"[b#]*(?:VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)"
_KEY = rf"{_DEGREE}(?:/{_DEGREE})*"
_KEYS = re.compile(rf"\.?(?:(?P<home>[A-Ga-g][b#]?)\.)?(?:(?P<local>{_KEY})\.)?(?P<rest>.*)", re.S)
_CHORD = re.compile(
    rf"(?:{_KEY}\[)?(?P<numeral>{_DEGREE}|It|Ger|Fr)(?P<form>%|o|\+M|\+|M)?"
    rf"(?P<figure>65|64|43|42|7|6|2)?(?:\((?P<changes>[^)]*)\))?(?P<applied>/{_KEY})?(?=$|[-\]|{{}}\\])"
)
_CADENCE = re.compile(r"\|(PAC|IAC|HC|DC|EC|PC)")


@dataclass(frozen=True)
class Tonic:
    fifths: int  # on the line of fifths
    is_minor: bool

    def modulated(self, key: str) -> "Tonic":
        """The key that a numeral such as "vi" or "V/V" names, seen from this one."""
        tonic = self
        for step in reversed(key.split("/")):
            degree = step.lstrip("b#")
            scale = _MINOR_FIFTHS if tonic.is_minor else _MAJOR_FIFTHS
            place = scale[DEGREES.index(degree.upper())] + 7 * _sharps(step)
            tonic = Tonic(tonic.fifths + place, degree.islower())
        return tonic


@dataclass(frozen=True)
class Label:
    home: Tonic | None  # the global key
    local: str
    numeral: str  # with its accidentals; empty where the label names no chord
    form: str
    figure: str
    changes: str
    is_applied: bool
    cadence: str


def with_keys_named(harmonies: Sequence[Marking]) -> tuple[Marking, ...]:
    """The labels, each naming its keys, so that any of them can be read without the others.

    Labels in another notation give nothing, since the few that look alike would mislead.
    """
    named = []
    home = local = ""
    is_dcml = any(_split(marking.text)[0] for marking in harmonies)  # only it names a global key
    for marking in sorted(harmonies, key=lambda marking: marking.onset_quarter):
        new_home, new_local, rest = _split(marking.text)
        home = new_home or home
        tonic = "i" if home[:1].islower() else "I"
        local = new_local or (tonic if new_home else local or tonic)
        if new_home or new_local or _CHORD.match(rest) or _CADENCE.search(rest):
            named.append(replace(marking, text=f"{home}.{local}.{rest}"))
        elif not is_dcml and rest.strip("{}\\"):
            return ()
    return tuple(named)


@lru_cache(maxsize=4096)
def read_label(text: str) -> Label:
    """Of two alternative readings, the first."""
    home, local, rest = _split(text)
    chord, cadence = _CHORD.match(rest), _CADENCE.search(rest)
    numeral, form, figure, changes, applied = chord.groups("") if chord else ("",) * 5
    tonic = None
    if home:
        tonic = Tonic("FCGDAEB".index(home[0].upper()) - 1 + 7 * _sharps(home[1:]), home.islower())
    return Label(
        tonic, local, numeral, form, figure, changes, bool(applied), cadence[1] if cadence else ""
    )


def _split(text: str) -> tuple[str, ...]:
    match = _KEYS.fullmatch(text.strip().replace("♭", "b").replace("♯", "#"))
    assert match  # every group may be empty
    return match.groups("")


def _sharps(text: str) -> int:
    return text.count("#") - text.count("b")
