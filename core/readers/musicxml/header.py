"""What a MusicXML file says about itself: title, composer and parts."""

import re

from core.model.score import Part
from core.support.markup import Element, number

_PLACEHOLDER = re.compile(
    r"(untitled( score)?|musicxml part|title|composer( / arranger)?"
    r"|music21( fragment)?|.*\.(mxl|xml|musicxml))?",
    re.IGNORECASE,
)


def headings(root: Element) -> list[str]:
    """Texts that head the piece, the nearest to the music first."""
    texts = [root.findtext("movement-title"), root.findtext("work/work-title")]
    texts += [text for kind, text, _ in _credits(root) if kind in ("", "title", "subtitle")]
    return [text for raw in texts if (text := _clean(raw))]


def title(root: Element) -> str:
    work, movement = (
        _clean(root.findtext("work/work-title")),
        _clean(root.findtext("movement-title")),
    )
    if work and movement and movement not in work:
        return movement if work in movement else f"{work}: {movement}"
    credits = _credits(root)
    centred = [
        (words, text) for kind, text, words in credits if not kind and _side(words) == "center"
    ]
    centred.sort(key=lambda credit: -number(credit[0].get("font-size"), 0))
    typed = [text for kind, text, _ in credits if kind == "title"]
    return next(filter(None, [work, movement, *typed, *(text for _, text in centred)]), "")


def composer(root: Element) -> str:
    credits = _credits(root)
    names = [
        _clean(each.text) for each in root.iterfind("identification/creator[@type='composer']")
    ]
    names += [text for kind, text, _ in credits if kind == "composer"]
    names += [text for kind, text, words in credits if not kind and _side(words) == "right"]
    return next(filter(None, names), "")


def describe_part(entry: Element | None, staves: range) -> Part:
    """A part from its entry in the part list, if it has one."""
    if entry is None:
        return Part("", staves)
    instrument = _clean(entry.findtext("score-instrument/instrument-name"))
    sound = _clean(entry.findtext("score-instrument/instrument-sound"))
    program = int(number(entry.findtext("midi-instrument/midi-program"), 0)) - 1
    name = _clean(entry.findtext("part-name"))
    return Part(name, staves, instrument or sound, program if 0 <= program < 128 else None)


def _credits(root: Element) -> list[tuple[str, str, Element]]:
    """The kind, text and first run of each text on the first page, footers aside."""
    height = number(root.findtext("defaults/page-layout/page-height"), 0)
    credits = []
    for credit in root.iterfind("credit"):
        runs = credit.findall("credit-words")
        text = _clean(" ".join(run.text or "" for run in runs))
        if not text or credit.get("page", "1") != "1" or "©" in text or text.isdigit():
            continue
        if number(runs[0].get("default-y"), height) >= height / 2:
            credits.append((credit.findtext("credit-type") or "", text, runs[0]))
    return credits


def _side(words: Element) -> str:
    return words.get("justify") or words.get("halign") or "center"


def _clean(text: str | None) -> str:
    text = " ".join((text or "").split())
    return "" if _PLACEHOLDER.fullmatch(text) else text
