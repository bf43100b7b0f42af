"""The music of a printout: the whole of a sheet's piece or some excerpts, with their fingers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.engraving.batch import BatchEngraver
from core.engraving.system import EngravingRequest, System
from core.model.bar_range import BarRange
from core.technique.fingering.suggest import Fingering, suggest_fingering
from gui.pdf.options import Fingers, PrintOptions
from gui.state.finger_labels import finger_labels, own_rows
from gui.state.sheet import Sheet


@dataclass(frozen=True)
class Excerpts:
    sheet: Sheet  # with the fingers to paint
    systems: Sequence[System]
    notice: str  # where the music could not be drawn as written

    def numbered(self, number: int) -> list[System]:
        return [system for system in self.systems if system.excerpt == number]


def engrave_excerpts(
    sheet: Sheet,
    ranges: Sequence[BarRange],
    options: PrintOptions,
    engraver: BatchEngraver,
    fingering: Fingering | None = None,
    landings: frozenset[int] = frozenset(),
) -> Excerpts:
    """No ranges stand for the whole piece.

    `landings` are the numbers of the ranges whose last bar is wanted only for its first notes.
    """
    piece, score = sheet.piece, sheet.analysis.score
    assert piece is not None
    if options.fingers is not Fingers.NONE or sheet.own_fingers:
        printed = [bar for each in ranges for bar in each.positions] or range(len(score.bars))
        bars = () if options.fingers is Fingers.NONE else printed
        fingering = fingering or fingering_of(sheet)
        labels = finger_labels(score, fingering, bars, options.fingers is Fingers.ALL)
        sheet = replace(sheet, fingers=labels)
    written_ids = score.bars.written_id.tolist()
    excerpts = tuple((written_ids[first], written_ids[last]) for first, last in ranges)
    request = EngravingRequest(
        piece.source,
        options.style,
        piece.overrides.on_notes,
        excerpts,
        landings,
        large=options.large,
        fingers=sheet.finger_room,
    )
    engraved = engraver.engrave(request, piece.score)
    return Excerpts(sheet, engraved.systems, engraved.notice)


def fingering_of(sheet: Sheet) -> Fingering:
    """For the sheet's player, around her own fingers."""
    score, reach = sheet.analysis.score, sheet.player.reach
    if not (reach or sheet.own_fingers):
        return sheet.analysis.as_written.fingering
    return suggest_fingering(score, reach, own_rows(score, sheet.own_fingers))
