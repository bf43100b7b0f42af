"""Applying one window's change of marks on top of what another window has made of them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import SequenceMatcher

from core.store.records import Mark

_TOKEN = re.compile(r"\w+|\s+|.")


def merged_marks(
    current: Iterable[Mark], remove: Iterable[Mark], add: Iterable[Mark]
) -> dict[str, Mark | None]:
    """What becomes of each mark that a change touches, by id. None means that it is deleted."""
    now, before, after = ({mark.id: mark for mark in marks} for marks in (current, remove, add))
    return {name: _merged(name, now, before, after) for name in before | after}


def merged_text(base: str, mine: str, theirs: str) -> str:
    """Both rewordings of `base`. A word goes if either removed it, and stays if either added it."""
    words = _TOKEN.findall(base)
    (my_cuts, my_additions), (their_cuts, their_additions) = (
        _edits(words, text) for text in (mine, theirs)
    )
    cuts, text = my_cuts | their_cuts, ""
    for place, word in enumerate([*words, ""]):
        ours, other = my_additions.get(place, ""), their_additions.get(place, "")
        for added in (
            [max(ours, other, key=len)] if ours in other or other in ours else [ours, other]
        ):
            text += " " * (text[-1:].strip() != "" and added[:1].isalnum()) + added
        text += "" if place in cuts else word
    return text.strip()


def _merged(
    name: str, now: Mapping[str, Mark], before: Mapping[str, Mark], after: Mapping[str, Mark]
) -> Mark | None:
    base, mine = (marks[name].text if name in marks else "" for marks in (before, after))
    if name not in now or now[name].text in (base, mine):
        return after.get(name)
    text = merged_text(base, mine, now[name].text)
    return replace(after.get(name, now[name]), text=text) if text else None


def _edits(words: list[str], text: str) -> tuple[set[int], dict[int, str]]:
    """The places of the words that are gone, and what was put in before each place."""
    new = _TOKEN.findall(text)
    cuts, additions = set[int](), {}
    for kind, start, stop, first, last in SequenceMatcher(None, words, new, False).get_opcodes():
        if kind != "equal":
            cuts.update(range(start, stop))
            additions[start] = "".join(new[first:last])
    return cuts, additions
