"""Where the user wants a file read otherwise than Hardbars would read it."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Overrides:
    qpm: float | None = None  # the opening tempo
    parts: tuple[int, ...] = ()  # the pianist's, from 0; none leaves the choice to Hardbars

    @property
    def on_notes(self) -> "Overrides":
        """Only those that change how the notes are drawn."""
        return replace(self, qpm=None)

    def over(self, others: "Overrides") -> "Overrides":
        """These, with `others` filling in what these leave open."""
        return Overrides(self.qpm or others.qpm, self.parts or others.parts)
