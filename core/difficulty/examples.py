"""Choosing a well-known piece to compare with: near in level, and of the same style if possible."""

import re

import numpy as np

from core.difficulty.rating import Rating
from core.difficulty.repertoire import REPERTOIRE, Example, Style
from core.model.pitch import LETTER_SEMITONES
from core.model.reach import extremes
from core.model.score import Hand, Ints, NoteFlag, Score
from core.support.text import fold

_OTHER_STYLE, _OTHER_COMPOSER = 0.65, 0.15  # each counts as being this many levels further off
_FIRST_TUNES = 1.5  # the level below which music of no known style is a beginner's

# Patterns for a piece's title and composer. The first that matches gives its style.
_STYLE_WORDS = {
    Style.STUDY: r"etud(e|es|en)|estudio|stud(y|ies|ie)|exerci[sc]es?|burgmue?ller|czerny|hanon"
    "|duvernoy|heller|koe?hler|lemoine|bertini|cramer|beyer|loeschhorn|moszkowski",
    Style.POPULAR: "rag|ragtime|blues|boogie|swing|jazz|hymn|hymnal|joplin|gershwin|einaudi|yiruma"
    "|tiersen|hisaishi|zimmer|lennon|mccartney",
    Style.BAROQUE: "bach|bwv|hae?ndel|scarlatti|couperin|rameau|purcell|telemann|petzold"
    "|pachelbel|daquin|vivaldi|invention|allemande|courante|gigue",
    Style.CLASSICAL: "mozart|haydn|beethoven|clementi|kuhlau|diabelli|dussek|hummel|kozeluc?h"
    "|benda|cimarosa|attwood",
    Style.ROMANTIC: "chopin|schumann|schubert|mendelssohn|liszt|brahms|grieg|tchaikovsky|field"
    "|tschaikowsky|dvorak|faure|mussorgsky|macdowell|gurlitt|alkan|medtner|balakirev|nocturne"
    "|mazurka|impromptu",
    Style.MODERN: "debussy|ravel|satie|bartok|prokofiev|shostakovich|kabalevsky|khachaturian"
    "|scriabin|rachmanino(v|ff)|poulenc|stravinsky|schoe?nberg|messiaen|janacek|mompou|glass",
}


def example_like(rating: Rating, names: str = "") -> Example:
    """Another piece near this one in level and style.

    `names` is whatever else it is called: its file's name, or the user's title and composer.
    """
    score = rating.score
    text = fold(f"{score.title}\n{score.composer}\n{names}").replace("_", " ").replace("-", " ")
    style, line = _style(rating, text), _top_line(score)

    def distance(example: Example, its_style: Style) -> float:
        is_same_composer = example.composer and fold(example.composer) in text
        return (
            abs(example.level - rating.level)
            + _OTHER_STYLE * (its_style is not style)
            + _OTHER_COMPOSER * (not is_same_composer)
        )

    distances = {
        example: distance(example, its_style)
        for its_style, examples in REPERTOIRE.items()
        for example in examples
        if not re.search(example.known_as, text) and not _opens_with(example, line)
    }
    return min(distances, key=distances.__getitem__)


def _style(rating: Rating, text: str) -> Style:
    """The piece's style: by its title and composer, or else by its figures and texture."""
    for style, pattern in _STYLE_WORDS.items():
        if re.search(rf"\b({pattern})\b", text):
            return style
    if rating.level < _FIRST_TUNES:
        return Style.BEGINNER
    figures = set(rating.figures.featured())
    if "syncopation" in figures:
        return Style.POPULAR
    if figures & {"alberti", "broken-octaves"} or "sonat" in text:
        return Style.CLASSICAL
    is_in_lines = rating.workload.strokes.size.mean() < 1.1 and "arpeggio" not in figures
    return Style.BAROQUE if is_in_lines else Style.ROMANTIC


def _top_line(score: Score) -> Ints:
    """The pitches of the right hand's top notes."""
    notes = score.played
    rows = (notes.hand == Hand.RIGHT) & ~notes.has(NoteFlag.GRACE)
    pitches: Ints = notes.pitch_midi[rows]
    return extremes(notes.onset_quarter[rows], pitches)[2] if len(pitches) else pitches


def _opens_with(example: Example, pitches: Ints) -> bool:
    """Whether the pitches begin with the example's opening tune, in any key."""
    own = [
        LETTER_SEMITONES[name[0]] + name.count("#") - name.count("b")
        for name in example.opening.split()
    ]
    return 0 < len(own) <= len(pitches) and not np.ptp((pitches[: len(own)] - own) % 12)
