"""Where pieces begin within a book, and what they are called."""

import re

from core.readers.pdf.music.written import System
from core.readers.pdf.symbols import Text

_INDENT = 2.0  # spaces
_TITLE_SIZE = 2.2  # spaces


def starts_piece(system: System, before: System, after: System | None) -> bool:
    """A piece opens with a metre, after a final barline, and is indented or has a title.

    Any three of those signs will do, and so will the first two where a page begins.
    """
    neighbours = [s.top.left for s in (before, after) if s and s.page is system.page]
    is_indented = bool(neighbours) and system.top.left > min(neighbours) + _INDENT * system.space
    last = before.bars[-1]
    has_metre = system.bars[0].metre is not None
    is_titled = _title_text(system) is not None
    is_announced = before.bars[-1].right < before.top.right - 2 * before.space
    if has_metre and last.is_final and not last.ends_repeat and not is_announced:
        return True
    return has_metre + last.is_closed + is_indented + is_titled >= 3 and (
        has_metre or system.page.is_scan
    )


def title_of(system: System) -> str:
    text = _title_text(system)
    return text.words if text else ""


def composer_of(system: System) -> str:
    """The name that is set against the right margin above the system."""
    names = [
        text
        for text in system.heading
        if abs(text.right - system.top.right) < 3 * system.space
        and text.left > system.page.width / 2
        and re.match(r"(?!Op|BWV|Arr|No\b)[^\W\d].*[^\W\d]{3}", text.words)
    ]
    return min(names, key=lambda text: text.baseline).words if names else ""


def _title_text(system: System) -> Text | None:
    """The largest words that are centred above the system."""
    centred = [
        text
        for text in system.heading
        if abs(text.left + text.right - system.page.width) < 0.16 * system.page.width
        and text.size > _TITLE_SIZE * system.space
        and system.top.top - text.baseline > 3 * system.space
        and re.search(r"[^\W\d]{3}", text.words)
    ]
    return max(centred, key=lambda text: (round(text.size), -text.baseline), default=None)
