"""Finding the pianist among the parts of a score."""

import re
from collections.abc import Container, Sequence

from core.model.score import Part
from core.support.errors import HardbarsError

_KEYBOARD = (
    r"(?i)pian|\bpno|\bpft?e?\b|klav[ií]|clav[ie]|cemb|harpsi|keyb|\bflügel\b|fortep|virginal|spinet"
    r"|\borg[ae]|orgue|zongora|форте|ピアノ|钢琴|鋼琴|피아노|\b(right|left) hand|\b[rl]\.? ?h\b"
)
_OTHER_INSTRUMENT = (
    r"(?i)\b(voi[cx]|voce|voz|vocal|vox|sing|gesang|canto|chant|cho[ir]|sopr|mezzo|alto|tenor"
    r"|barit|viol|vln|vla|vc\b|geige|bratsche|cello|contrab|kontrab|double bass|string|fl[uöûa][tu]"
    r"|piccolo|recorder|obo|hautbois|[ck]larinet|bassoon|fagot|sax|tr[ou]m[pb]|horn|corno|cor\b"
    r"|posaune|tuba|guit|gitar|chitar|lute|ukul|mandol|harpe?\b|harfe|arpa|drum|perc|timpan)"
)
_ANOTHER_PLAYER = r"(?i)prim[oa]|second|ossia|teacher|\b(I|II|1|2)\b"
_KEYBOARD_PROGRAMS = frozenset((None, *range(9), *range(16, 21)))


def choose_parts(
    parts: Sequence[Part],
    chosen: Sequence[int],
    silent: Container[int] = (),
    sung: Container[int] = (),
) -> tuple[int, ...]:
    """The parts that the pianist plays: the user's choice, else the best guess.

    Where no part could be a keyboard's, as in a quartet, the pianist takes them all.
    """
    for part in chosen:
        if not 0 <= part < len(parts):
            raise HardbarsError(f"it has no part {part + 1}, only {len(parts)}")
        if part in silent:
            raise HardbarsError(f"its part {part + 1} holds no pitched notes")
    if chosen:
        return tuple(sorted(set(chosen)))
    others = {
        index
        for index, each in enumerate(parts)
        if _is_other_instrument(each) or (index in sung and len(each.staves) == 1)
    }
    sounding = [index for index in range(len(parts)) if index not in silent]
    possible = [index for index in sounding if index not in others]
    named = [i for i in possible if names_keyboard(f"{parts[i].name} {parts[i].instrument}")]
    if len(parts) == 2 and parts[1].staves.stop == 2:
        is_accompanied = named and others and parts[0].name != parts[1].name
        return tuple(named) if is_accompanied else (0, 1)
    for main in (*named, *(possible or sounding)):
        if len(parts[main].staves) > 1:
            extra = [i for i in named if abs(i - main) == 1 and _is_extra(parts[i], parts[main])]
            return tuple(sorted([main, *extra]))
    return tuple(possible if len(possible) == 2 else named or sounding)


def names_keyboard(text: str) -> bool:
    return bool(text.strip() and re.search(_KEYBOARD, text))


def names_other_instrument(text: str) -> bool:
    return bool(text and not names_keyboard(text) and re.search(_OTHER_INSTRUMENT, text))


def _is_other_instrument(part: Part) -> bool:
    # Editors give every part the piano's sound by default, so a name says more than a sound.
    for text in (part.name, part.instrument):
        if names_keyboard(text) or names_other_instrument(text):
            return not names_keyboard(text)
    return part.program_midi not in _KEYBOARD_PROGRAMS


def _is_extra(part: Part, main: Part) -> bool:
    """Whether a part is a third staff that was entered as a piano of its own."""
    names = f"{part.name} {main.name}"
    return (
        len(part.staves) == 1
        and names_keyboard(part.name)
        and not re.search(_ANOTHER_PLAYER, names)
    )
