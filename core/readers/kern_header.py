"""What a kern file says about itself: title, composer, and which spines make which part."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.readers.parts import names_keyboard
from core.score import Part

_RECORD = re.compile(r"!!!([A-Z]{3})\d?(@@?[\w-]+)?\s*:(.*)")


@dataclass(eq=False)
class Staff:
    """A kern spine as its opening lines describe it. Verovio draws each as one staff."""

    number: int | None = None
    part_number: int | None = None
    name: str = ""
    instrument: str = ""
    is_keyboard: bool = False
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
        if token in ("*ICklav", "*LH", "*RH", "*Ilh", "*Irh", "*Iorgan", "*Iforte", "*Icemba"):
            self.is_keyboard = True


def group_into_parts(staves: Sequence[Staff]) -> list[Part]:
    """Give each staff, listed from the left, its part and its place in it."""
    ordered = list(reversed(staves))
    numbers = [staff.number for staff in ordered]
    if None not in numbers and len(set(numbers)) == len(numbers):
        ordered.sort(key=lambda staff: staff.number or 0)
    # Several spines on one staff, with no instruments named, are the voices of a fugue.
    named = any(staff.instrument or staff.name for staff in ordered)
    one_player = not named and (
        len(ordered) <= 2 or (None not in numbers and len(set(numbers)) <= 3)
    )
    groups: list[list[Staff]] = []
    for staff in ordered:
        if groups and (one_player or _same_player(groups[-1], staff)):
            groups[-1].append(staff)
        else:
            groups.append([staff])
    parts = []
    for index, group in enumerate(groups):
        for place, staff in enumerate(group):
            staff.part, staff.within_part = index, place
        top = ordered.index(group[0])
        instrument = next((staff.instrument for staff in group if staff.instrument), "")
        name = next((staff.name for staff in group if staff.name), "")
        if len(groups) == 1 and len(group) > 1 and not names_keyboard(name):
            name = "Piano"  # first editions print the piece's number where the name would stand
        parts.append(Part(name, range(top, top + len(group)), instrument))
    return parts


def _same_player(group: list[Staff], staff: Staff) -> bool:
    above = group[-1]
    if above.part_number is not None and above.part_number == staff.part_number:
        return True
    if _is_keyboard(group[0]) or _is_keyboard(staff):
        if not (staff.instrument or staff.name) or not (above.instrument or above.name):
            return _is_keyboard(group[0]) or len(group) == 1
        is_second_piano = len(group) == 2 and above.part_number != staff.part_number
        return _is_keyboard(group[0]) and _is_keyboard(staff) and not is_second_piano
    return False


def _is_keyboard(staff: Staff) -> bool:
    return staff.is_keyboard or names_keyboard(f"{staff.name} {staff.instrument}")


def reference_records(lines: Sequence[str]) -> dict[str, str]:
    """The first of each kind of record, in the original language where there are several."""
    matches = [match for line in lines if (match := _RECORD.match(line)) and match[3].strip()]
    matches.sort(key=lambda match: bool(match[2]) and not match[2].startswith("@@"))
    return {match[1]: plain_text(match[3]) for match in reversed(matches)}


def title(records: dict[str, str]) -> str:
    name = records.get("OTL") or records.get("OPR", "")
    movement = records.get("OMV", "").rstrip(".")
    return f"{name}, movement {movement}" if name and movement.isdecimal() else name


def composer(records: dict[str, str]) -> str:
    """Records give the surname first."""
    name = records.get("COM") or records.get("COA", "")
    surname, comma, forenames = name.partition(", ")
    return f"{forenames} {surname}" if comma and "," not in forenames else name


def plain_text(text: str) -> str:
    text = re.sub(r"</?[a-z]{1,4}>|\\n", " ", text[:500])
    return " ".join(html.unescape(text).split())
