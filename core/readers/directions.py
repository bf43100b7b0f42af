"""What a notation reader collects on how the music is performed, apart from its notes."""

from dataclasses import dataclass, field, replace

from core.model.score import Score
from core.readers.guesses import Guesses
from core.readers.pedalling import marked_pedal
from core.readers.route import Sign, route_of_sections, route_of_signs
from core.readers.tempo.mark import TempoMark
from core.readers.tempo.rubato import tempo_bends


@dataclass
class Directions:
    """Each entry opens with its bar's position and its offset in quarter notes."""

    pedal: list[tuple[int, float, int, bool]] = field(default_factory=list)  # part, whether down
    fermatas: list[tuple[int, float, float]] = field(default_factory=list)  # the note's length
    signs: list[tuple[int, float, Sign]] = field(default_factory=list)
    sections: dict[str, tuple[int, float]] = field(default_factory=dict)  # kern's, by name
    expansion: list[str] = field(default_factory=list)  # their names as they are played

    def applied(self, score: Score, marks: list[TempoMark], guesses: Guesses) -> Score:
        """The score with its pedal, its route and the bends of its tempo."""
        bars = score.bars
        # A mark may stand after the last barline.
        starts = [*bars.start_quarter.tolist(), float(bars.end_quarter[-1])]
        pedal = [
            (starts[bar] + offset, is_down)
            for bar, offset, part, is_down in self.pedal
            if part in score.played_parts
        ]
        held = {(starts[bar] + at, starts[bar] + at + length) for bar, at, length in self.fermatas}
        route = route_of_sections(self.expansion, self.sections, bars)
        return replace(
            score,
            pedal=marked_pedal(pedal, bars),
            route=route or route_of_signs(self.signs, bars, guesses),
            bends=tempo_bends(marks, held, bars, score.tempo, score.notes.onset_quarter),
        )
