"""The systems of a PDF or a picture, whose ink is the publisher's own page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.engraving.geometry import BarBox, NoteHead, StaffLines
from core.engraving.process import Engraving
from core.engraving.system import MARGIN, PAGE_WIDTH, EngravingRequest, PageInk, Style, System
from core.readers.books import pages_in
from core.readers.pdf.transcription import BarOnPage, SystemOnPage
from core.readers.source import Source, naming

_ABOVE, _BELOW = 0.1, 2.0  # staff spaces of heat around the piano's staves
_STEMS = 1.5  # more spaces around an excerpt, for stems and slurs


def start_engraving(request: EngravingRequest) -> Engraving:
    """Pages that have no readable music can only be shown as they are."""
    source = request.source
    if source.is_pages and (request.style is Style.WRITTEN or not source.transcription.musicxml):
        return _AlreadyPrinted(request)
    return Engraving(request)


def page_systems(source: Source, read: Sequence[SystemOnPage] = ()) -> tuple[System, ...]:
    """All of the source's pages. One on which nothing has been `read` is a system without bars."""
    systems = []
    for page, (scale, ink) in _pages(source).items():
        here = [_system(each, each.bars, scale, ink) for each in read if each.page == page]
        systems += here or [System(ink, 1.0, (), Style.WRITTEN)]
    return tuple(replace(system, index=index) for index, system in enumerate(systems))


class _AlreadyPrinted(Engraving):
    """There is nothing to draw, so it needs no process."""

    def __iter__(self) -> Iterator[System]:
        source = self.request.source
        if not self.request.excerpts:
            yield from page_systems(source, source.transcription.systems)
            return
        pages = _pages(source)
        for number, (first, last) in enumerate(self.request.excerpts):
            index = 0
            for each in _with_room(source.transcription.systems):
                if bars := [bar for bar in each.bars if first <= bar.position <= last]:
                    system = _system(each, bars, *pages[each.page], is_cut_out=True)
                    yield replace(system, index=index, excerpt=number)
                    index += 1

    def cancel(self) -> None:
        pass

    def _start(self) -> None:
        pass


def _with_room(systems: Sequence[SystemOnPage]) -> Iterator[SystemOnPage]:
    """Each with its box grown for stems and slurs, but only halfway to its neighbours'."""
    for before, system, after in zip([None, *systems], systems, [*systems[1:], None], strict=False):
        box, room = system.box, _STEMS * system.space
        top, bottom = box.top - room, box.bottom + room
        if before and before.page == system.page:
            top = max(top, (before.box.bottom + box.top) / 2)
        if after and after.page == system.page:
            bottom = min(bottom, (after.box.top + box.bottom) / 2)
        yield replace(system, box=box._replace(top=top, bottom=bottom))


def _pages(source: Source) -> dict[int, tuple[float, PageInk]]:
    """For each page, the units to a point, and its ink."""
    from core.readers.pdf.document import page_sizes

    with naming(source.path):
        sizes = page_sizes(source.data)
        scales = {page: PAGE_WIDTH / sizes[page][0] for page in pages_in(source.span, len(sizes))}
    return {p: (scale, PageInk(source.data, p, sizes[p][1] * scale)) for p, scale in scales.items()}


def _system(
    read: SystemOnPage,
    bars: Sequence[BarOnPage],
    scale: float,
    ink: PageInk,
    is_cut_out: bool = False,
) -> System:
    piano = [read.staves[staff] for staff in read.piano_staves]
    top, bottom = piano[0].top - _ABOVE * read.space, piano[-1].bottom + _BELOW * read.space
    if is_cut_out:
        top, bottom = read.box.top, read.box.bottom
    staves = tuple(
        StaffLines(number, (box.top - top) * scale, (box.bottom - top) * scale)
        for number, box in enumerate(piano)
    )

    def heads(bar: BarOnPage) -> Iterator[NoteHead]:
        for written_id, box in bar.heads:
            x, y = (box.left + box.right) / 2 * scale, ((box.top + box.bottom) / 2 - top) * scale
            staff = min(staves, key=lambda staff: abs(staff.top + staff.bottom - 2 * y))
            yield NoteHead(written_id, x - MARGIN, y, staff.number)

    boxes = tuple(
        BarBox(
            b.position,
            b.box.left * scale - MARGIN,
            b.box.right * scale - MARGIN,
            staves,
            tuple(heads(b)),
        )
        for b in bars
    )
    ink = replace(ink, top=top * scale, upper_staves=(piano[0].top - read.staves[0].top) * scale)
    if is_cut_out:
        # The clefs and the key stay black, since the excerpt cannot be read without them.
        first_note = min((head.x for head in heads(read.bars[0])), default=boxes[0].left)
        others_from = min(first_note - 2 * read.space * scale, boxes[0].left)
        ink = replace(ink, others_from=others_from, right=boxes[-1].right + 4)
    return System(ink, (bottom - top) * scale, boxes, Style.WRITTEN)
