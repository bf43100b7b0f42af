"""Easier bars on paper: as alternatives beside the original, or as a piece by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from core.engraving.batch import BatchEngraver
from core.model import words
from core.model.annotation import AnnotationKind, Details
from core.model.bar_range import BarRange
from gui.pages.layout import Block, OnSheet, paragraph
from gui.pages.music import SystemBlock, music_blocks
from gui.pages.remarks import remark_colour
from gui.pages.text import font
from gui.pdf.excerpts import engrave_excerpts
from gui.pdf.options import PrintOptions
from gui.pdf.printout import height_of
from gui.state.shading import Shading
from gui.state.sheet import Look, Sheet


def easier_sheet(sheet: Sheet, look: Look) -> Sheet:
    """The piece with its easier phrases. It has none of the original's comments, or its level."""
    from gui.state.easier_piece import easier_piece  # slow to load, and seldom needed

    assert sheet.piece is not None
    assert sheet.shading is not None
    easier, is_beside = easier_piece(sheet.piece, sheet.easier), look is Look.BESIDE
    analysis = easier.piece.analysis
    tints_of = sheet.shading.as_written if is_beside else analysis
    shading = Shading(analysis.at_tempo(sheet.analysis.tempo), tints_of, sheet.shading.view)
    names = Details(title=f"{sheet.title} (simplified)", composer=sheet.composer)
    made = Sheet.of(easier.piece, shading, names, easier.annotations() if is_beside else ())
    return replace(made, look=look, player=sheet.player)


def alternatives(
    sheet: Sheet, ranges: Sequence[BarRange], options: PrintOptions, engraver: BatchEngraver
) -> dict[BarRange, list[Block]]:
    """A heading and the easier music, for each range that has any."""
    ranges = [bars for bars in ranges if any(bars.overlaps(each.bars) for each in sheet.easier)]
    if not ranges:
        return {}
    beside, page_height = (
        replace(easier_sheet(sheet, Look.BESIDE), bands=sheet.bands),
        height_of(options.paper),
    )
    music = engrave_excerpts(beside, ranges, options, engraver)
    colour, found = remark_colour(AnnotationKind.EASIER, sheet), {}
    lead = "Begin with this easier version of" if options.practice_sheet else "An easier version of"
    for number, bars in enumerate(ranges):
        name = words.bar_range(sheet.analysis.score.bars, *bars)
        heading = f"{lead} {name}, at level {beside.analysis.level_between(*bars):.1f}"
        blocks = music_blocks(music.numbered(number), music.sheet, page_height)
        found[bars] = [
            *paragraph(heading, font(27, bold=True), colour, space_above=18),
            *(OnSheet(block, music.sheet) for block in blocks),
        ]
    return found


def with_alternatives(
    music: Sequence[Block], sheet: Sheet, options: PrintOptions, engraver: BatchEngraver
) -> Iterator[Block]:
    """Each goes under the system on which its bars end, after that system's remarks."""
    runs: dict[Block, list[BarRange]] = {}
    for block in music:
        if isinstance(block, SystemBlock):
            runs[block] = _joined(sorted(p.bars for p in sheet.easier if p.bars.last in block.bars))
    easier = alternatives(sheet, [*chain(*runs.values())], options, engraver)
    due: list[Block] = []
    for block in music:
        if block in runs:
            yield from due
            due = [each for bars in runs[block] for each in easier[bars]]
        yield block
    yield from due


def _joined(ranges: Sequence[BarRange]) -> list[BarRange]:
    runs: list[BarRange] = []
    for first, last in ranges:
        runs.append(
            BarRange(runs.pop().first if runs and runs[-1].last + 1 == first else first, last)
        )
    return runs
