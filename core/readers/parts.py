"""Finding the pianist among the parts of a score."""

import re
from collections.abc import Container, Sequence

import numpy as np

from core.model import words
from core.model.score import Ints, Part, Score
from core.readers.players import Role, roles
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
_ANOTHER_PLAYER = r"(?i)\b(I|II|1|2)\b"
PIANO_PROGRAMS = range(8)
_ORGAN_PROGRAMS = range(16, 21)
_CELESTA_PROGRAM = 8
_KEYBOARD_PROGRAMS = frozenset((None, *PIANO_PROGRAMS, _CELESTA_PROGRAM, *_ORGAN_PROGRAMS))
_LONGEST_NAME = 40
_MOST_NAMED = 3


def choose_parts(
    parts: Sequence[Part],
    chosen: Sequence[int],
    silent: Container[int] = (),
    sung: Container[int] = (),
    note_places: tuple[Ints, Ints] | None = None,
) -> tuple[int, ...]:
    """The parts that the pianist plays: the user's choice, else the best guess.

    Where no part could be a keyboard's, as in a quartet, the pianist takes them all.
    `note_places` holds each note's part and bar, which show a piano that goes on in another part.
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
    role = roles([each.name for each in parts])
    if pupils := [i for i in sounding if role[i] is Role.PUPIL and _may_be_pupil(parts[i], parts)]:
        return tuple(pupils)
    partners = _partners(parts, possible, role)
    sounding, possible = ([i for i in each if i not in partners] for each in (sounding, possible))
    named = [i for i in possible if names_keyboard(f"{parts[i].name} {parts[i].instrument}")]
    if len(parts) == 2 and parts[1].staves.stop == 2 and not partners:
        is_accompanied = named and others and parts[0].name != parts[1].name
        return tuple(named) if is_accompanied else (0, 1)
    for main in (*named, *(possible or sounding)):
        if len(parts[main].staves) > 1:
            extra = [i for i in named if abs(i - main) == 1 and _is_extra(parts[i], parts[main])]
            if note_places is not None:
                extra += _continuations(parts, main, possible, *note_places)
            return tuple(sorted({main, *extra}))
    return tuple(possible if len(possible) == 2 else named or sounding)


def rated_parts_sentence(score: Score) -> str:
    """Which parts are rated, in one sentence; empty where that is simply the whole piano part."""
    parts, played = score.parts, score.played_parts
    role = roles([each.name for each in parts])
    left_out = [i for i in np.unique(score.notes.part).tolist() if i not in played]
    players = [i for i in left_out if role[i] or not _is_other_instrument(parts[i])]
    if len(played) == 1 and names_other_instrument(parts[played[0]].name):
        return f"{_listed(parts, played, 'Part')} is rated as if played on the piano."
    is_ensemble = any(names_other_instrument(parts[i].name) for i in played)
    if len(played) > 1 and (is_ensemble or _grand_staves_together(score)):
        count = words.number(len(played))
        which = _listed(parts, played, "Part") if left_out else f"Its {count} parts"
        return f"{which} are rated as if played on one piano."
    if not players:
        return ""
    verb = "is" if len(played) == 1 else "are"
    return f"{_listed(parts, played, 'Part')} {verb} rated, without {_listed(parts, players)}."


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


def _may_be_pupil(part: Part, parts: Sequence[Part]) -> bool:
    """Not so "Violino primo", nor a "Prima donna" above her pianist's grand staff."""
    has_pianist = any(len(each.staves) > 1 and not roles([each.name])[0] for each in parts)
    is_line = len(part.staves) == 1 and not names_keyboard(f"{part.name} {part.instrument}")
    return not names_other_instrument(part.name) and not (is_line and has_pianist)


def _partners(parts: Sequence[Part], possible: list[int], role: list[Role | None]) -> list[int]:
    """The keyboard parts that someone else plays, provided that one is left for the pianist."""
    own = [i for i in possible if role[i] is None]
    staves = sum(len(parts[i].staves) for i in own if names_keyboard(parts[i].name))
    away = (Role.PARTNER, Role.ACCOMPANIMENT) if staves > 1 else (Role.PARTNER,)
    partners = [i for i in possible if role[i] in away]
    if len(parts) > 2 and any(parts[i].program_midi in PIANO_PROGRAMS for i in own):
        partners += [i for i in own if parts[i].program_midi in _ORGAN_PROGRAMS]  # in a band
    return partners if len(partners) < len(possible) else []


def _continuations(
    parts: Sequence[Part], main: int, possible: list[int], part: Ints, bar: Ints
) -> list[int]:
    """The parts of the same name that play only where the main one is silent."""
    taken, found = set(bar[part == main].tolist()) if len(possible) > 1 else set(), []
    for other in possible:
        if other != main and parts[other].name in ("", parts[main].name):
            bars = set(bar[part == other].tolist())
            if len(bars & taken) <= len(bars) // 10:
                taken |= bars
                found.append(other)
    return found


def _grand_staves_together(score: Score) -> bool:
    """Whether the played parts are more than one pianist's, rather than one piano's staves."""
    notes, role = score.notes, roles([each.name for each in score.parts])
    grand = [i for i in score.played_parts if len(score.parts[i].staves) > 1]
    bars = [bar for i in grand for bar in np.unique(notes.bar[notes.part == i]).tolist()]
    is_shared = len(bars) - len(set(bars)) > len(bars) // 10
    return is_shared or {Role.PUPIL, Role.PARTNER} <= {role[i] for i in score.played_parts}


def _listed(parts: Sequence[Part], indices: Sequence[int], noun: str = "part") -> str:
    """Such as "“Primo” and “Secondo”", or "parts 1 and 3" where names do not tell them apart."""
    names = [" ".join(each.name.split())[:_LONGEST_NAME] for each in parts]
    if len(indices) <= _MOST_NAMED and all(
        names[i] and names.count(names[i]) == 1 for i in indices
    ):
        prefix, items = "", [f"“{names[i]}”" for i in indices]
    else:
        prefix, items = f"{noun}{'s' * (len(indices) > 1)} ", [str(i + 1) for i in indices]
    return prefix + " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _is_extra(part: Part, main: Part) -> bool:
    """Whether a part is a third staff that was entered as a piano of its own."""
    names = f"{part.name} {main.name}"
    return (
        len(part.staves) == 1
        and names_keyboard(part.name)
        and not re.search(_ANOTHER_PLAYER, names)
    )
