"""What tempo words in Italian, German, French and English say about speed."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

# Quarter notes a minute in common time. Each key is a pattern for a whole word or phrase.
_PACES = {
    "larghissimo|adagissimo|lentissimo": 36,
    "grave": 40,
    "largo|breit|large|broadly": 46,
    "adagio": 50,
    "lento|langsam|lent|lentement|slow|slowly": 58,
    "larghetto|adagietto": 60,
    "andante|gehend|allant|walking": 72,
    "andantino": 78,
    "moderato|massig|maessig|modere|moderement|moderate|moderately|medium": 100,
    "allegretto": 108,
    "allegro|schnell|rasch|geschwind|vite|rapide|fast|quick|quickly": 136,
    "vivace|vivo|lebhaft|vif|vivement|lively|brisk|briskly": 144,
    "presto|allegrissimo|vivacissimo|vivacissimamente": 168,
    "prestissimo": 188,
}
# These decide only where no word above stands beside them.
_MOODS = {
    "sostenuto|getragen|feierlich|mesto|funebre|solemn": 62,
    "tranquillo|ruhig|calme|calm|calmly|gently|cantabile|innig|zart|doux": 76,
    "maestoso|majestic|stately": 84,
    "comodo|commodo|grazioso|gemachlich|flowing|tempo giusto": 100,
    "con moto|mosso|bewegt|mouvemente": 112,
    "animato|anime|animated|munter|frisch|lustig|frohlich|gai|bright|brightly|giocoso": 124,
    "agitato|con brio|con fuoco|con spirito|spiritoso|feurig|veloce": 136,
}
# A dance's pace is in its own beats: quarters, or dotted quarters in compound time.
_DANCES = {
    "sarabande?a?": 56,
    "sicilian[oa]|sicilienne": 50,
    "allemande|allemanda": 72,
    "polonaise|polacca": 96,
    "menuett?o?|minuett?o?": 120,
    "gavott?[ea]": 132,
    "bourree": 160,
    "courante|corrente": 120,
    "gigue|giga|jig": 108,
    "march|marche|marcia|marsch": 112,
    "polka|ecossaise": 116,
    "mazurka|mazur|landler": 138,
    "waltz|walzer|valse|valzer": 168,
    "tarantell[ae]": 160,
    "scherzo": 200,
}
_MIDDLING = 96
_STRONGER = re.compile(r"\b(molto|assai|sehr|tres|very|ausserst|con brio|con fuoco)\b")
_WEAKER = re.compile(
    r"\b(non troppo|non tanto|non molto|poco|nicht zu|nicht so|etwas|ziemlich|assez|un peu"
    r"|pas trop|not too|rather|fairly|maestoso)\b"
)
_NEGATED = re.compile(r"\b(nicht|non|pas|not|sans|senza)( (zu|so|sehr|trop|too|troppo))? $")
_FIRST = re.compile(
    r"\b(tempo (i|1|1?mo|1o|io|imo|primo|initial)|(primo|1o|1mo|1er|premier|erstes|first) "
    r"(tempo|mouvt|mouvement|zeitmass)|come prima|wie zu anfang|wie anfangs)\b"
)
_RESUME = re.compile(r"\b(a tempo|in tempo|im tempo|au mouvt|au mouvement)\b")
_GRADUAL = re.compile(r"\b(poco a poco|peu a peu|nach und nach|immer|sempre|gradually)\b")
_CHANGES = {
    "doppio movimento|doppelt so schnell|twice as fast": 2.0,
    "piu (mosso|moto|allegro|vivo|presto|animato|vivace)|meno (lento|adagio)|schneller|rascher"
    "|lebhafter|bewegter|plus (vite|anime|vif)|moins lent|faster|quicker": 1.2,
    "meno (mosso|moto|allegro|vivo|presto)|piu (lento|adagio|largo)|langsamer|ruhiger"
    "|plus lent|moins (vite|anime|vif)|slower": 0.8,
}


class Cue(Enum):
    PACE = auto()
    MOOD = auto()
    DANCE = auto()
    CHANGE = auto()  # its value multiplies the tempo in force
    FIRST = auto()  # "Tempo I"
    RESUME = auto()  # "a tempo"


@dataclass(frozen=True)
class Meaning:
    cue: Cue
    value: float = 0.0

    def qpm(self, beats: int, beat_type: int) -> float:
        """The tempo that a pace, mood or dance suggests in a metre."""
        compound = beats % 3 == 0 and beats > 3
        if self.cue is Cue.DANCE:
            return self.value * (1.5 * 8 / beat_type if compound else _DANCE_UNIT.get(beat_type, 1))
        if compound:
            return self.value * 0.7 * 1.5 * (8 / beat_type) ** 0.7
        return self.value * (4 / beat_type) ** 0.55


_DANCE_UNIT = {2: 1.2, 8: 0.6}


@lru_cache(maxsize=4096)
def interpret(text: str) -> Meaning | None:
    """What a direction says about the tempo, if anything."""
    words = plain_words(text)
    if _FIRST.search(words):
        return Meaning(Cue.FIRST)
    if changes := _find(_CHANGES, words):
        if _GRADUAL.search(words):
            return None
        return Meaning(Cue.CHANGE, changes[0] ** (0.5 if _WEAKER.search(words) else 1))
    if paces := _find(_PACES, words):
        # In "Allegro moderato" the second word pulls the first toward itself.
        pace = paces[0] ** 0.6 * paces[1] ** 0.4 if len(paces) > 1 else paces[0]
        power = 0.7 if _WEAKER.search(words) else 1.25 if _STRONGER.search(words) else 1
        return Meaning(Cue.PACE, _MIDDLING * (pace / _MIDDLING) ** power)
    if _RESUME.search(words):
        return Meaning(Cue.RESUME)
    for cue, table in ((Cue.DANCE, _DANCES), (Cue.MOOD, _MOODS)):
        if paces := _find(table, words):
            return Meaning(cue, paces[0])
    return None


def plain_words(text: str) -> str:
    """Lower-case words without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    return " ".join(re.findall(r"[a-z0-9]+", letters))


def _find(table: "dict[str, int] | dict[str, float]", words: str) -> list[float]:
    found = []
    for pattern, value in table.items():
        if match := re.search(rf"\b({pattern})\b", words):
            negated = _NEGATED.search(words, 0, match.start())
            found.append((bool(negated), match.start(), _MIDDLING if negated else value))
    return [value for *_, value in sorted(found)]
