"""Makes up the pages of one piece: its annotated score, or its practice sheet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.engraving.batch import BatchEngraver
from core.engraving.system import System
from core.model.annotation import AnnotationKind
from core.model.bar_range import BarRange
from gui.common.theme import QUIET
from gui.pages import phrases
from gui.pages.header_footer import title_blocks
from gui.pages.layout import Block, Placed, paginate, paragraph
from gui.pages.music import SystemBlock, music_blocks
from gui.pages.printed import PrintedPage, is_printed, printed_pages
from gui.pages.remarks import remark_text
from gui.pages.text import font
from gui.pdf.alternatives import alternatives, easier_sheet, with_alternatives
from gui.pdf.excerpts import engrave_excerpts
from gui.pdf.options import PrintOptions, Version
from gui.pdf.printout import Bookmark, Printout, after, height_of
from gui.pdf.summary import PassageRow, summary_blocks
from gui.state.shading import Shading
from gui.state.sheet import Look, Sheet

_ALWAYS_PRINTED = (AnnotationKind.REACH, AnnotationKind.HAND, AnnotationKind.EASIER)


def make_printout(sheet: Sheet, options: PrintOptions, engraver: BatchEngraver) -> Printout:
    if options.own_tempo and (shading := sheet.shading):
        written = shading.analysis.as_written
        sheet = replace(sheet, shading=Shading(written, shading.as_written, shading.view))
    if sheet.easier and options.version is Version.EASIER:
        sheet = easier_sheet(sheet, Look.FULL)
    sheet = _for_print(sheet, options)
    if options.practice_sheet:
        return _practice_sheet(sheet, options, engraver)
    return _annotated_score(sheet, options, engraver)


def _for_print(sheet: Sheet, options: PrintOptions) -> Sheet:
    shading = sheet.shading
    assert shading is not None
    view = replace(shading.view, grey=options.grey, is_off=not options.heat)
    return replace(
        sheet,
        shading=Shading(shading.analysis, shading.as_written, view),
        annotations=tuple(
            a for a in sheet.annotations if options.marks or a.kind in _ALWAYS_PRINTED
        ),
        own_fingers=sheet.own_fingers if options.marks else {},
        easier=sheet.easier if options.version is Version.BOTH else (),
        pupil=options.pupil,
        brackets=not options.practice_sheet,
        # A cheap printer dithers grey, which would blur the notes. A drill is hard throughout.
        bands=options.grey or options.practice_sheet,
    )


def _annotated_score(sheet: Sheet, options: PrintOptions, engraver: BatchEngraver) -> Printout:
    engraved = engrave_excerpts(sheet, options.ranges, options, engraver)
    sheet, height = engraved.sheet, height_of(options.paper)
    has_summary = options.summary and sheet.has_heat
    front = paginate([*title_blocks(sheet), *summary_blocks(sheet)], height) if has_summary else []
    if is_printed(engraved.systems) and not options.ranges:
        music = _own_pages(engraved.systems, sheet, options, engraver)
    else:
        systems = [*music_blocks(engraved.systems, sheet, height)]
        blocks = with_alternatives(systems, sheet, options, engraver)
        notice = (
            paragraph(engraved.notice, font(23), QUIET, space_above=20) if engraved.notice else ()
        )
        music = paginate([*title_blocks(sheet, _rating(sheet, options)), *blocks, *notice], height)
    music = after(front, music)
    bookmarks = [Bookmark("Summary", front[0])] if front else []
    bookmarks += [Bookmark("Score", music[0]), *_passage_bookmarks(sheet, front, music)]
    return Printout.of(sheet, options.paper, front + music, bookmarks)


def _rating(sheet: Sheet, options: PrintOptions) -> str:
    """For the title. A page without heat says nothing of the piece's level."""
    return phrases.rating(sheet) if options.heat else ""


def _own_pages(
    systems: Sequence[System], sheet: Sheet, options: PrintOptions, engraver: BatchEngraver
) -> list[Placed]:
    """The publisher's pages, and after them what has no room there: long remarks, easier bars."""
    pages, height = list(printed_pages(systems, sheet, None)), height_of(options.paper)
    crowded: dict[str, list[BarRange]] = defaultdict(list)  # the same words are listed once
    for remark in sheet.annotations:
        is_cut = any(page.is_crowded and page.holds(*remark.bars) for page in pages)
        if is_cut and (text := remark_text(remark)):
            crowded[text].append(remark.bars)
    blocks: list[Block] = []
    for text, places in crowded.items():
        line = f"{phrases.places_name(sheet.analysis, places)}: {text}"
        blocks += paragraph(line, font(27), space_above=14, keep_with_previous=False)
    for easier in alternatives(
        sheet, [each.bars for each in sheet.easier], options, engraver
    ).values():
        easier[0].keep_with_previous = False
        blocks += easier
    placed = [Placed(page, number, 0) for number, page in enumerate(pages)]
    return placed + after(placed, paginate(blocks, height))


def _passage_bookmarks(
    sheet: Sheet, front: list[Placed], music: list[Placed]
) -> Iterator[Bookmark]:
    rows = {p.block.rank: (p.block, p) for p in front if isinstance(p.block, PassageRow)}
    for rank, passage in enumerate(sheet.passages):
        for placed in music:
            block = placed.block
            if isinstance(block, SystemBlock | PrintedPage) and block.holds(
                passage.first, passage.last
            ):
                row, link = rows.get(rank, (None, None))
                if row:
                    row.page = placed.page
                yield Bookmark(phrases.passage_name(sheet, rank), placed, link)
                break


def _practice_sheet(sheet: Sheet, options: PrintOptions, engraver: BatchEngraver) -> Printout:
    from gui.pdf.practice import PracticeSheet  # its advice is slow to load

    height = height_of(options.paper)
    practice = PracticeSheet(sheet, options, engraver, height)
    blocks: list[Block] = [*title_blocks(sheet, "Practice sheet", _rating(sheet, options))]
    names = {}
    for name, entry in practice.entries():
        names[len(blocks)] = name
        blocks += entry
    placed = paginate(blocks, height)
    bookmarks = [Bookmark(name, placed[number]) for number, name in names.items()]
    return Printout.of(practice.sheet, options.paper, placed, bookmarks)
