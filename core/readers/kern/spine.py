"""One open column of a kern file."""

from dataclasses import dataclass

from core.readers.kern.header import KernStaff


@dataclass(slots=True, eq=False)
class Spine:
    kind: str
    staff: KernStaff | None  # for dynamics and lyrics, that of the kern spine to the left
    is_played: bool  # kern, and not an ossia
    voice: int = 0
    end: float = 0.0  # of its latest note, from the start of the bar
    awaits_pair: bool = False  # its latest chord opened a tremolo between two
