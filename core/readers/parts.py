"""Finding the pianist among the parts of a score."""

import re
from collections.abc import Container, Sequence

from core.errors import HardbarsError
from core.score import Part

_KEYBOARD = re.compile(
    r"pian|\bpno|\bpf|\bpft|klavier|clavi|cemb|harpsi|clavec|keyb|flügel|fortep|virginal|spinet"
    r"|zongora|klavír|форте|ピアノ|钢琴|鋼琴|피아노",
    re.IGNORECASE,
)
_HAND = re.compile(
    r"\b(right|left|upper|lower|up|down|[rl]\.? ?h|m\.? ?[dgs]|rechte?s?|linke?s?|droite|gauche)\b",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"\W*(musicxml|unnamed)?\W*(part|staff|track|instr\w*|p)?[\W\d]*", re.IGNORECASE
)
_KEYBOARD_PROGRAMS = range(8)


def choose_parts(
    parts: Sequence[Part], part: int | None, silent: Container[int] = ()
) -> tuple[int, ...]:
    """The parts that the pianist plays: the user's choice, else the best guess."""
    if part is not None:
        if not 0 <= part < len(parts):
            raise HardbarsError(f"it has no part {part + 1}, only {len(parts)}")
        if part in silent:
            raise HardbarsError(f"its part {part + 1} holds no pitched notes")
        return (part,)
    ranks = [(index not in silent, *_keyboard_rank(each)) for index, each in enumerate(parts)]
    best = [index for index, rank in enumerate(ranks) if rank == max(ranks)]
    if len(parts[best[0]].staves) > 1:
        return (best[0],)
    if len(parts) == 2 and (len(best) == 2 or not any(map(_is_other_instrument, parts))):
        return (0, 1)
    return tuple(best)


def names_keyboard(text: str) -> bool:
    return bool(_KEYBOARD.search(text))


def _keyboard_rank(part: Part) -> tuple[bool, bool, bool]:
    named = bool(_KEYBOARD.search(f"{part.name} {part.instrument}") or _HAND.search(part.name))
    grand_staff = len(part.staves) > 1
    # Editors give every part the piano's sound by default, so it says less than a name does.
    sounds_so = part.program_midi in _KEYBOARD_PROGRAMS and not _is_other_instrument(part)
    return named or (grand_staff and not _is_other_instrument(part)), grand_staff, sounds_so


def _is_other_instrument(part: Part) -> bool:
    if _KEYBOARD.search(f"{part.name} {part.instrument}") or _HAND.search(part.name):
        return False
    return not _PLACEHOLDER.fullmatch(part.name)
