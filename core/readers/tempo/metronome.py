"""Metronome marks that were typed as text, such as "Allegro (♩. = c. 60-66)"."""

import re
from functools import lru_cache
from typing import NamedTuple

from core.model.metre import Metre

_NOTE_NAMES = "maxima long breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th"
NOTE_QUARTERS = {name: 32 / 2**halvings for halvings, name in enumerate(_NOTE_NAMES.split())}

# Unicode, SMuFL's two ranges, the letters of Finale's and Sibelius's fonts, and names.
_UNITS = {
    4.0: "\U0001d15d \ueca2 \ue1d2 w whole semibreve",
    2.0: "\U0001d15e \U0001d157\U0001d165 \ueca3 \ueca4 \ue1d3 \ue1d4 h half minim halbe blanche",
    1.0: "♩ \U0001d15f \U0001d158\U0001d165 \ueca5 \ueca6 \ue1d5 \ue1d6 q quarter crotchet viertel"
    " noire",
    0.5: "♪ \U0001d160 \U0001d158\U0001d165\U0001d16e \ueca7 \ueca8 \ue1d7 \ue1d8 e eighth quaver"
    " achtel croche",
    0.25: "\U0001d161 \ueca9 \uecaa \ue1d9 \ue1da x 16th sixteenth semiquaver",
}
_UNIT_QUARTERS = {sign: length for length, signs in _UNITS.items() for sign in signs.split()}
_UNIT = "|".join(sorted(_UNIT_QUARTERS, key=len, reverse=True))
_TO = r"[-–—−~〜]|to|bis|à|/(?=\d{3}|[4-9]\d)"  # but 3/16 is a metre
_RATE = rf"(?P<low>\d{{1,4}}(?:[.,]\d+)?)(?:\s*(?:{_TO})\s*(?P<high>\d{{2,4}}))?"
_EQUALS = "=≈＝≒"
_DOT = r"[.·\uecb7\ue1e7\U0001d16d]"
_ROUGHLY = (
    r"(?:c|ca|cca|circa|env|environ|about|around|approx|aprox|etwa|um|ungefähr|ok)\.? ?|[~±約] ?"
)
# A note's glyph, unlike a letter that stands for one, needs no equals sign after it.
_NO_EQUALS = r"(?:(?<=[♩♪])|(?<=[♩♪]\.)) ?:?(?= ?\D{0,9}\d\d)"
_MARK = (
    rf"(?i)(?:(?P<dotted>dotted )?\[?(?<![a-z])(?P<unit>{_UNIT})(?: note)?)?"
    rf" ?(?P<dot>{_DOT}|-dot)?(?:\]? ?[{_EQUALS}]|(?<=[a-z])\]|{_NO_EQUALS}) ?[(\[]?"
    rf"(?:{_ROUGHLY})?{_RATE}(?![\d/]|th|nd)"
)
_BARE = r"(?:\bM\.? ?M\.?|(?i:\bbpm:?|\btempo:)) ?(\d{2,3})\b|\b(\d{2,3}) ?(?i:bpm)\b"
_BACKWARDS = r"\b(\d{2,3}) ?= ?([♩♪]\.?)"
_FRACTION = r"\b([13])/(2|4|8|16) ?= ?(?=\D{0,9}\d\d)"  # "1/4=84", as in ABC
_NOT_A_MARK = r"\b([A-G]|\d+) ?=|\] ?\d"  # a tuning, a sum or a reference
_SLOWEST_BARE = 30


class Metronome(NamedTuple):
    per_minute: float
    unit_quarter: float | None  # None where the note's glyph was lost or never there
    dotted: bool = False

    def qpm(self, metre: Metre) -> float:
        if self.unit_quarter:
            return self.per_minute * self.unit_quarter * (1.5 if self.dotted else 1)
        return self.per_minute * (12 / metre.beat_type if self.dotted else metre.beat_quarter)


def rate(text: str) -> float | None:
    """The number in "c. 60", or the middle of the range in "60-66"."""
    match = re.search(_RATE, text)
    return _middle(match) if match else None


@lru_cache(maxsize=4096)
def typed_mark(text: str) -> Metronome | None:
    if (fraction := re.search(_FRACTION, text)) and (per_minute := rate(text[fraction.end() :])):
        return Metronome(per_minute, 4 * int(fraction[1]) / int(fraction[2]))
    text = re.sub(_BACKWARDS, r"\2 = \1", text)
    if match := re.search(_MARK, text) if any(sign in text for sign in f"{_EQUALS}]♩♪") else None:
        if match["unit"]:
            dotted = bool(match["dot"] or match["dotted"])
            return Metronome(_middle(match), _UNIT_QUARTERS.get(match["unit"].lower()), dotted)
        if _middle(match) >= _SLOWEST_BARE and not re.search(_NOT_A_MARK, text):
            return Metronome(_middle(match), None, bool(re.search(r"(^|\W)\. ?[=≈]", text)))
    if match := re.search(_BARE, text):
        return Metronome(float(match[1] or match[2]), None)
    return None


def words_only(text: str) -> str:
    """A tempo direction without its metronome mark."""
    text = re.sub(_FRACTION, "= ", text)
    text = re.sub(
        r"\bM\. ?M\.?|\bMM\b|[\ue000-\uf8ff]", "", re.sub(_BARE, "", re.sub(_MARK, "", text))
    )
    return " ".join(re.sub(r"[(\[][\s.]*[)\]]|[(\[]\s*$", "", text).split()).strip(" .,:;")


def _middle(match: re.Match[str]) -> float:
    low = float(match["low"].replace(",", "."))
    return (low + max(low, float(match["high"] or low))) / 2
