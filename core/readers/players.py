"""What the name of a part or a track says about who plays it: the pupil, or someone beside them."""

import re
from collections.abc import Sequence
from enum import Enum, auto


class Role(Enum):
    PUPIL = auto()
    PARTNER = auto()  # also a teacher, a backing track or an ossia
    ACCOMPANIMENT = auto()  # a partner, or only the pianist's own left hand


_ROLE_NAMES = {
    Role.PARTNER: (
        r"\bse[ck]ond[oa]\b|\bteacher|\blehrer|\bprofess?[eo]u?r|\binsegnante|\bbacking"
        r"|\bplay.?(along|back)|\bduet (part|acc)|\bossia|учител|педагог|先生|老师|老師"
    ),
    Role.PUPIL: (
        r"\bprim[oa]\b|\bstudent|\bpupil|\blearner|\bsch(ü|ue?)ler|\b[ée]l[èe]ve\b|\balumn[oa]"
        r"|\balliev[oa]|учени[кц]|生徒|学生|學生"
    ),
    Role.ACCOMPANIMENT: r"\bacc?omp|\bbegleit|\borch|伴奏",
}
_LEFT = r"\b(left|links|linke|gauche|sinistra|izquierda)\b|\bl\.? ?h\b\.?|左手"
_RIGHT = r"\b(right|rechts|rechte|droite|destra|derecha)\b|\br\.? ?h\b\.?|右手"
_NUMBERED_PIANO = r"(?i)\b(?:piano|pno|klavier|player)\w*\W*(?:(II|2)|I|1)\b"


def roles(names: Sequence[str]) -> list[Role | None]:
    """The role of each of a score's parts or tracks, in order; None where the name gives none."""
    found = [_role(name) for name in names]
    if not any(found):
        return _numbered_pianos(names)
    for index in range(1, len(names)):
        # A player's name is often written on the upper staff only.
        above = found[index - 1]
        is_lower_staff = not without_hand(names[index]) and not _names_right(names[index])
        if not found[index] and is_lower_staff and found.count(above) == 1:
            found[index] = above
    return found


def names_hand(name: str) -> bool:
    return bool(re.search(f"(?i){_LEFT}|{_RIGHT}", name))


def without_hand(name: str) -> str:
    """Such as "Primo" for "Primo (left hand)"."""
    return " ".join(re.sub(rf"(?i){_LEFT}|{_RIGHT}|\bhand\b|[()_:,-]", " ", name).split())


def _names_right(name: str) -> bool:
    return bool(re.search(f"(?i){_RIGHT}", name))


def _role(name: str) -> Role | None:
    text = name.replace("_", " ").casefold()
    return next(
        (role for role, words in _ROLE_NAMES.items() if text and re.search(words, text)), None
    )


def _numbered_pianos(names: Sequence[str]) -> list[Role | None]:
    """Pianos 1 and 2 are two players if each is named twice. Named once, they may be two hands."""
    matches = [re.search(_NUMBERED_PIANO, name) for name in names] if len(names) >= 4 else []
    found = [(Role.PARTNER if match[1] else Role.PUPIL) if match else None for match in matches]
    is_duet = found.count(Role.PUPIL) == found.count(Role.PARTNER) == 2
    return found if is_duet else [None] * len(names)
