"""What a kern file says about itself: title, composer, and which spines make which part."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from core.model.score import Part
from core.readers.parts import names_keyboard, names_other_instrument
from core.readers.titles import real_name

_KEYBOARD_CODES = ("klav", "forte", "porta", "reedo", "rh", "lh")
_RECORD = re.compile(r"!!!([A-Z]{3})\d?(@@?[\w-]+)?\s*:(.*)")


@dataclass(eq=False)
class KernStaff:
    """A kern spine as its opening lines describe it. Verovio draws each as one staff."""

    number: int | None = None
    part_number: int | None = None
    name: str = ""
    instrument: str = ""
    part: int = 0
    within_part: int = 0

    def describe(self, token: str) -> None:
        if match := re.fullmatch(r"\*staff(\d{1,3})", token):
            self.number = int(match[1])
        elif match := re.fullmatch(r"\*part(\d{1,3})", token):
            self.part_number = int(match[1])
        elif token.startswith('*I"'):
            self.name = plain_text(token[3:])
        elif re.match(r"\*I[a-z]", token):
            self.instrument = token[2:]
        elif token == "*ICklav":
            self.instrument = self.instrument or "klav"

    @property
    def is_keyboard(self) -> bool:
        return self.instrument in _KEYBOARD_CODES or names_keyboard(
            f"{self.name} {self.instrument}"
        )

    @property
    def is_other_instrument(self) -> bool:
        named = bool(self.instrument) or names_other_instrument(self.name)
        return named and not self.is_keyboard


def group_into_parts(staves: Sequence[KernStaff]) -> list[Part]:
    """Give each staff, listed from the left, its part and its place in it."""
    ordered = list(reversed(staves))
    numbers = {staff.number for staff in ordered}
    if None not in numbers and len(numbers) == len(ordered):
        ordered.sort(key=lambda staff: staff.number or 0)
    groups: list[list[KernStaff]] = []
    for is_other, neighbours in groupby(ordered, key=lambda staff: staff.is_other_instrument):
        run = list(neighbours)
        groups += [[staff] for staff in run] if is_other else _players(run)
    parts = []
    for index, group in enumerate(groups):
        for place, staff in enumerate(group):
            staff.part, staff.within_part = index, place
        top = ordered.index(group[0])
        instrument = next((staff.instrument for staff in group if staff.instrument), "")
        name = next((staff.name for staff in group if staff.name), "")
        if len(group) > 1 and len(groups) == 1 and not names_keyboard(name):
            name = "Piano"  # editions print the piece's number where the name would stand
        parts.append(Part(name, range(top, top + len(group)), instrument))
    return parts


def _players(staves: list[KernStaff]) -> list[list[KernStaff]]:
    """Neighbouring staves that may be a keyboard's, by who plays them."""
    numbers = [staff.number for staff in staves]
    are_voices = None not in numbers and len(set(numbers)) < len(numbers)
    by_part = [list(run) for _, run in groupby(staves, key=lambda staff: staff.part_number)]
    is_accompanied = [len(run) for run in by_part] == [1, 2] and not staves[0].is_keyboard
    if are_voices or (len(staves) <= 3 and not is_accompanied):
        return [staves]
    if all(staff.part_number for staff in staves):
        return by_part
    if not any(staff.is_keyboard for staff in staves):
        return [[staff] for staff in staves]
    is_duet = len(staves) == 4 and staves[2].name not in ("", staves[0].name, staves[1].name)
    return [staves[:2], staves[2:]] if is_duet else [staves]


def reference_records(lines: Sequence[str]) -> dict[str, str]:
    """The first of each kind of record, in the original language where there are several."""
    matches = [match for line in lines if (match := _RECORD.match(line)) and match[3].strip()]
    matches.sort(key=lambda match: bool(match[2]) and not match[2].startswith("@@"))
    return {match[1]: plain_text(match[3]) for match in reversed(matches)}


def title(records: dict[str, str]) -> str:
    name = real_name(records.get("OTL")) or real_name(records.get("OPR"))
    movement = records.get("OMV", "").rstrip(".")
    return f"{name}, movement {movement}" if name and movement.isdecimal() else name


def composer(records: dict[str, str]) -> str:
    """Records give the surname first."""
    name = records.get("COM") or records.get("COA", "")
    surname, comma, forenames = name.partition(", ")
    return f"{forenames} {surname}" if comma and "," not in forenames else name


def plain_text(text: str) -> str:
    """Editions in kern set nicknames in <i> and ordinals in <sup>. Other brackets are text."""
    text = re.sub(r"</?(?:i|sup)>|\\n|[\x00-\x1f]", " ", text[:500])
    return " ".join(html.unescape(text).split())
