"""What a pianist would misread on a page. The engraver's process mends these without NumPy."""

from dataclasses import dataclass
from enum import Enum


class Fault(Enum):
    MISSING = "a note that is not drawn"
    CLEF = "a note on a staff that has no clef"
    PLACE = "a note on the wrong line or space for its clef and 8va"
    ACCIDENTAL = "a note that reads with the wrong accidental"
    TIME = "a note out of its order in time"


@dataclass(frozen=True)
class Misreading:
    fault: Fault
    bar: int  # position
    written_id: int
    is_played: bool  # by the pianist
    # These are given for a wrong pitch.
    staff: int = 0
    step: int = 0  # the right one
    alteration: int = 0
    steps_too_high: int = 0
