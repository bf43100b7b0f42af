"""Telling a real title or composer from the words that an editor's template left in its place."""

import re

_PLACEHOLDERS = (
    r"(un|no )?titled?( score| project| song| piece)?|sub-?title|(movement|work|score) title",
    r"composer( ?/ ?arranger| name)?|arranger|lyricist|unnamed|no name",
    r"(new|my( first)?|full|blank|empty|piano) (score|song|project|file)|score|flow|sequence",
    r"(.* )?template|grand staff|(treble|bass) clef|(solo )?piano( solo)?",
    r"musicxml part|music21( fragment)?|(tempo|conductor|control) track|midi export",
    r"(partition )?sans titre|(sous-)?titre|compositeur( / arrangeur)?",
    r"unbenannt(e partitur)?|ohne titel|(unter)?titel|komponist( / arrangeur)?|naamloze partituur",
    r"(partitura )?(sin título|sem título|senza titolo|bez tytułu)|(sub)?título|(sotto)?titolo",
    r"compositor(e)?( / (arreglista|arranjador|arrangiatore))?",
    r"без названия|(безымянная|новая) партитура|партитура без названия|название|композитор",
    r"無題(のスコア)?|名称未設定.*|タイトル|作曲者( / 編曲者)?",
    r"未命名(乐谱|樂譜)?|无标题|标题|제목( 없[음는].*)?",
    r".*\.(mxl|xml|musicxml|mscz|mscx|sib|musx?|midi?)",
)
_PLACEHOLDER = re.compile(rf"[\[(<]?({'|'.join(_PLACEHOLDERS)})[ _-]*\d*[\])>]?", re.IGNORECASE)


def real_name(text: str | None) -> str:
    """The text as one line, or nothing if it is a placeholder such as "Untitled score"."""
    text = " ".join((text or "").split())
    return "" if _PLACEHOLDER.fullmatch(text) else text
