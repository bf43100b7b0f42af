"""Letters gathered into lines of text."""

import re

from core.readers.pdf.symbols import Sign, SignKind, Text
from core.readers.pdf.vector.drawing import Mark

_OTTAVA = re.compile(r"\(?(8|15) ?(va|vb|ma|mb|a|ve)\b", re.IGNORECASE)
_NOTES = "♩♪𝅗𝅥"


def texts_of(letters: list[Mark]) -> list[Text]:
    """Letters are joined in the order of their drawing, which is that of reading."""
    texts: list[Text] = []
    for mark in letters:
        text = "".join(c for c in mark.text if c.isprintable() or c in _NOTES)
        if mark.font is None or not text:
            continue
        last = texts[-1] if texts else None
        right = mark.x + max(mark.advance, mark.outline.right)
        size = mark.size if text.isascii() or text.isalpha() or last is None else last.size
        if last and abs(mark.y - last.baseline) < 0.45 * size:
            gap = (mark.x - last.right) / max(size, last.size, 0.1)
            if -0.6 < gap < 1.0:
                words = last.words + " " * (gap > 0.17) + text
                size = last.size if any(map(str.isalpha, last.words)) else size
                texts[-1] = last._replace(words=words[:500], right=right, size=size)
                continue
        texts.append(Text(text, mark.x, right, mark.y, mark.size))
    return [t._replace(words=" ".join(t.words.split())) for t in texts if t.words.strip()]


def signs_in(texts: list[Text]) -> list[Sign]:
    """The signs that some programs print as plain text."""
    signs = []
    for text in texts:
        place = ((text.left + text.right) / 2, text.baseline - 0.3 * text.size)
        box = {"width": text.right - text.left, "height": 0.7 * text.size}
        if found := _OTTAVA.match(text.words):
            signs.append(Sign(SignKind.OTTAVA, *place, 1 if found[1] == "8" else 2, **box))
        elif text.words in ("tr", "tr."):
            signs.append(Sign(SignKind.TRILL, *place, 0, **box))
    return signs
