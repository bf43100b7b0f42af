"""What tempo words in Italian, German, French and English say about speed."""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache

from core.model.metre import Metre


def _table(*entries: tuple[float, str]) -> dict[str, float]:
    return {phrase: value for value, phrases in entries for phrase in phrases.split(", ")}


# Quarter notes a minute in common time. Phrases are as `_plain_words` leaves them.
_ITALIAN = _table(
    (36, "larghissimo, adagissimo, lentissimo"),
    (40, "grave"),
    (46, "largo"),
    (52, "adagio"),
    (56, "lento"),
    (62, "larghetto, adagietto"),
    (74, "andante, andte, and te"),
    (76, "andantino, andno"),
    (100, "moderato, modto, mod to"),
    (108, "allegretto, alletto, alltto, all tto"),
    (132, "allegro, allo, all o"),
    (136, "vivace, vivo"),
    (168, "presto, allegrissimo, vivacissimo, vivacissimamente"),
    (188, "prestissimo"),
)
_PACES = _ITALIAN | _table(
    (48, "breit, large, largement, broadly"),
    (58, "langsam, lent, lentement, slow, slowly"),
    (74, "gehend, allant, walking"),
    (100, "massig, maessig, modere, moderement, moderate, moderately, medium"),
    (132, "schnell, rasch, geschwind, vite, rapide, fast, quick, quickly"),
    (136, "lebhaft, vif, vivement, lively, brisk, briskly"),
)
# These decide only where no word above stands beside them.
_MOODS = _table(
    (62, "sostenuto, getragen, feierlich, mesto, funebre, solemn, solemnly"),
    (76, "tranquillo, ruhig, calme, calm, calmly, gently, cantabile, innig, zart, doux"),
    (84, "maestoso, majestic, stately"),
    (92, "poco moto, poco di moto"),
    (100, "comodo, commodo, grazioso, gemachlich, flowing, fliessend, tempo giusto"),
    (112, "con moto, mosso, bewegt, mouvemente, scherzando"),
    (124, "animato, anime, animated, munter, frisch, lustig, frohlich, gai, bright, brightly"),
    (136, "agitato, con brio, con fuoco, con spirito, spiritoso, feurig"),
)
# A dance's pace is in its own beats: quarters, or dotted quarters in compound time.
_DANCES = _table(
    (50, "siciliano, siciliana, sicilienne"),
    (56, "sarabande, sarabanda, saraband, funeral march, marche funebre, marcia funebre"),
    (72, "allemande, allemanda"),
    (96, "polonaise, polacca"),
    (108, "gigue, giga, jig"),
    (112, "march, marche, marcia, marsch"),
    (116, "polka, ecossaise, ecossaises"),
    (120, "menuet, menuett, menuetto, minuet, minuetto, courante, corrente"),
    (132, "gavotte, gavotta, mazurka, mazourka, landler"),
    (160, "bourree, tarantella, tarantelle, tarentelle"),
    (168, "waltz, walzer, valse, valzer"),
    (200, "scherzo"),
)
_CHANGES = _table(
    (2.0, "doppio movimento, doppelt so schnell, twice as fast"),
    (1.2, "piu mosso, piu moto, piu di moto, piu allegro, piu vivo, piu vivace, piu presto"),
    (1.2, "piu animato, meno lento, meno adagio, schneller, rascher, lebhafter, bewegter"),
    (1.2, "plus vite, plus anime, plus vif, moins lent, faster, quicker"),
    (0.8, "meno mosso, meno moto, meno allegro, meno vivo, meno vivace, meno presto, piu lento"),
    (0.8, "piu adagio, piu largo, langsamer, ruhiger, plus lent, moins vite, moins anime"),
    (0.8, "moins vif, slower"),
)
_MIDDLING = 96
_ONE_IN_A_BAR = 150  # triple time above this pace is felt so, and goes faster still

_STRONGER = r"\b(molto|assai|sehr|tres|very|ausserst|con fuoco)\b"
_WEAKER = (
    r"\b(non troppo|non tanto|non molto|poco|nicht zu|nicht so|etwas|ziemlich|assez|un peu"
    r"|pas trop|not too|rather|fairly|a little|maestoso)\b"
)
_NEGATIONS = frozenset(("nicht", "non", "pas", "not", "sans", "senza"))
_FIRST = (
    r"\b(a?tempo (i|1|1?mo|1o|io|imo|primo|initial)|(primo|1 ?o|1 ?mo|1 ?er|premier|erstes|first) "
    r"(tempo|mouv ?t|mouvement|zeitmass)|come prima|wie zu anfang|wie anfangs)\b"
)
_RESUME = r"\b(a ?tempo|in tempo|im tempo|au mouv ?t|au mouvement)\b(?! (di|giusto))"
_PASSING = (
    r"\b(rit|ritard\w*|riten\w*|rall\w*|accel\w*|string\w*|allarg\w*|slent\w*|cedez|retenu"
    r"|poco a poco|peu a peu|nach und nach|immer|sempre piu|gradually)\b"
)
_GRADUAL = (  # and the share of the tempo that each reaches
    (r"\b(senza|non|sans|without|no|ohne) (rit|rall|accel|string|allarg)", 0.0),
    (r"\b(rit|ritard\w*|riten\w*|rall\w*|allarg\w*|slent\w*|cedez|retenu|langsamer)\b", 0.65),
    (r"\b(accel\w*|string(endo)?|schneller|piu mosso)\b", 1.25),
)
_SLIGHT = r"(?<!poco a )\b(poco(?! a poco)|poch\w*|un peu|etwas)\b"
# These name a tempo that stands somewhere else, or only look like one.
_ELSEWHERE = r"\b(d c|d s|da capo|dal segno|attacca|segue|fast zu|march \d+|istesso|stesso)\b"


class Cue(Enum):
    PACE = auto()
    MOOD = auto()
    DANCE = auto()
    CHANGE = auto()  # its value multiplies the tempo in force
    FIRST = auto()  # "Tempo I"
    RESUME = auto()  # "a tempo"
    PASSING = auto()  # "rit."; its value is the share of the tempo that it reaches, or 0


@dataclass(frozen=True)
class Meaning:
    cue: Cue
    value: float = 0.0
    is_scherzo: bool = False
    words: str = field(default="", compare=False)  # the ones that decided
    # A new tempo is headed with a capital. In lower case, "lento" or "più mosso" soon passes.
    is_heading: bool = field(default=False, compare=False)

    def qpm(self, metre: Metre) -> float:
        """The tempo that a pace, mood or dance suggests in a metre."""
        beats, beat_type = metre
        eighths = 8 / beat_type
        if metre.is_compound:
            unit = 1.5 * eighths if self.cue is Cue.DANCE else 1.05 * eighths**0.6
        elif beat_type <= 2:
            unit = 1.25
        elif beats == 3 and self.cue is Cue.DANCE:
            unit = (4 / beat_type) ** 0.7
        elif beats == 3:
            in_one = self.is_scherzo or self.value > _ONE_IN_A_BAR
            unit = (1.5 if in_one else 1.1) * (4 / beat_type) ** 0.5
        else:
            unit = (4 / beat_type) ** 0.7
        return float(round(self.value * unit))


@lru_cache(maxsize=4096)
def interpret(text: str) -> Meaning | None:
    """What a direction in the music says about the tempo, if anything."""
    words = _plain_words(text)
    line = " ".join(words)
    # A long text that does not open with its tempo is a footnote.
    capital = text.lstrip("([ .0123456789")[:1].isupper()
    is_heading = capital and (len(words) <= 7 or bool(_find(_PACES, words[:3])))
    if re.search(_FIRST, line):
        return Meaning(Cue.FIRST)
    if re.search(_ELSEWHERE, line):
        return None
    if re.search(_RESUME, line):
        return Meaning(Cue.RESUME)
    if re.search(_PASSING, line) and not _find(_PACES, words[:1]):
        shares = (share for pattern, share in _GRADUAL if re.search(pattern, line))
        strength = 0.5 if re.search(_SLIGHT, line) else 1.4 if re.search(_STRONGER, line) else 1
        return Meaning(Cue.PASSING, next(shares, 0.0) ** strength)
    if (changes := _find(_CHANGES, words)) and not _find(_PACES, words[:1]):
        ratio = changes[0][1] ** (0.5 if re.search(_WEAKER, line) else 1)
        return Meaning(Cue.CHANGE, ratio, is_heading=is_heading)
    if meaning := _pace(_PACES, words, is_heading):
        return meaning
    if capital and (moods := _find(_MOODS, words)):
        return Meaning(Cue.MOOD, moods[0][1])
    return None


def interpret_heading(text: str) -> Meaning | None:
    """The same for a title, where "Minuet" or "Adagio" counts and "Slow Boat" does not."""
    words = _plain_words(text)
    return None if re.search(_ELSEWHERE, " ".join(words)) else _pace(_ITALIAN, words, True)


def _pace(table: dict[str, float], words: list[str], is_heading: bool) -> Meaning | None:
    line = " ".join(words)
    if paces := _find(table, words):
        phrase, pace = paces[0]
        if len(paces) > 1 and f"{phrase} {paces[1][0]}" in line.replace(" quasi", ""):
            pace = pace**0.6 * paces[1][1] ** 0.4  # "Allegro moderato" lies between the two
        power = 0.7 if re.search(_WEAKER, line) else 1.4 if re.search(_STRONGER, line) else 1
        pace = _MIDDLING * (pace / _MIDDLING) ** power
        return Meaning(Cue.PACE, pace, "scherzo" in words, phrase, is_heading)
    if dances := _find(_DANCES, words):
        return Meaning(Cue.DANCE, dances[0][1], False, dances[0][0], is_heading)
    return None


def _plain_words(text: str) -> list[str]:
    """In lower case, without accents or punctuation, and with "All." written out."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall("[a-z0-9]+", re.sub(r"\ball\.(?!\s?t?t?o\b)", "allegro ", letters))


def _find(table: dict[str, float], words: list[str]) -> list[tuple[str, float]]:
    """The table's phrases in the order they come. "Nicht schnell" is middling, and comes last."""
    found, negated = [], []
    for start in range(len(words)):
        for stop in range(min(start + 3, len(words)), start, -1):
            if (phrase := " ".join(words[start:stop])) in table:
                before = words[max(start - 2, 0) : start]
                if _NEGATIONS.intersection(before) and table is not _CHANGES:
                    negated.append((phrase, float(_MIDDLING)))
                else:
                    found.append((phrase, table[phrase]))
                break
    return found + negated
