"""What a MusicXML file says about itself: title, composer and parts."""

from core.model.score import Part
from core.readers.titles import real_name
from core.support.markup import Element, number

_HEADLINE_POINTS = 16  # text this large is a title even where it is not centred


def headings(root: Element) -> list[str]:
    """Texts that head the piece, the nearest to the music first."""
    texts = [root.findtext("movement-title"), root.findtext("work/work-title")]
    texts += [text for kind, text, _ in _credits(root) if kind in ("", "title", "subtitle")]
    return [text for raw in texts if (text := real_name(raw))]


def title(root: Element) -> str:
    work, movement = (
        real_name(root.findtext("work/work-title")),
        real_name(root.findtext("movement-title")),
    )
    if work and movement and movement not in work:
        return movement if work in movement else f"{work}: {movement}"
    credits = _credits(root)
    sized = [
        (number(w.get("font-size"), 0), _side(w), text) for kind, text, w in credits if not kind
    ]
    headlines = [
        text
        for size, side, text in sorted(sized, key=lambda each: (-each[0], each[1] != "center"))
        if (side == "center" or size >= _HEADLINE_POINTS) and any(map(str.isalpha, text))
    ]
    typed = [text for kind, text, _ in credits if kind == "title"]
    return next(filter(None, [work, movement, *typed, *headlines]), "")


def composer(root: Element) -> str:
    credits = _credits(root)
    names = [
        real_name(each.text) for each in root.iterfind("identification/creator[@type='composer']")
    ]
    names += [text for kind, text, _ in credits if kind == "composer"]
    names += [text for kind, text, words in credits if not kind and _side(words) == "right"]
    return next(filter(None, names), "")


def describe_part(entry: Element | None, staves: range) -> Part:
    """A part from its entry in the part list, if it has one."""
    if entry is None:
        return Part("", staves)
    instrument = _part_text(entry, "score-instrument/instrument-name")
    sound = _part_text(entry, "score-instrument/instrument-sound")
    program = int(number(entry.findtext("midi-instrument/midi-program"), 0)) - 1
    name = _part_text(entry, "part-name")
    return Part(name, staves, instrument or sound, program if 0 <= program < 128 else None)


def _credits(root: Element) -> list[tuple[str, str, Element]]:
    """The kind, text and first run of each text on the first page, footers aside."""
    height = number(root.findtext("defaults/page-layout/page-height"), 0)
    credits = []
    for credit in root.iterfind("credit"):
        runs = credit.findall("credit-words")
        text = real_name(" ".join(run.text or "" for run in runs))
        if not text or credit.get("page", "1") != "1" or "©" in text or text.isdigit():
            continue
        if number(runs[0].get("default-y"), height) >= height / 2:
            credits.append((credit.findtext("credit-type") or "", text, runs[0]))
    return credits


def _side(words: Element) -> str:
    return words.get("justify") or words.get("halign") or "center"


def _part_text(entry: Element, path: str) -> str:
    text = " ".join((entry.findtext(path) or "").split())
    return "" if text.lower() in ("musicxml part", "untitled") else text
