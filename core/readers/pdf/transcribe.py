"""The symbols of pages as MusicXML, with the place of every bar and note on those pages."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from core.readers.pdf.music.doubt import add_doubts
from core.readers.pdf.music.hands import add_homes
from core.readers.pdf.music.measure import Measure
from core.readers.pdf.music.numbering import add_numbers
from core.readers.pdf.music.page import read_page
from core.readers.pdf.music.pieces import composer_of, starts_piece, title_of
from core.readers.pdf.music.pitches import add_pitches
from core.readers.pdf.music.score_xml import score_xml
from core.readers.pdf.music.timing import add_rhythms
from core.readers.pdf.music.written import Note, System
from core.readers.pdf.symbols import PageSymbols
from core.readers.pdf.transcription import (
    BarOnPage,
    Box,
    Correction,
    Doubt,
    HeadBox,
    PieceStart,
    Place,
    SystemOnPage,
    Transcription,
)
from core.support.cancellation import check_cancelled
from core.support.limits import MAX_BARS, check_limit

_MARGIN = 3.0  # spaces around a system's staves


def transcribe(
    pages: Iterable[PageSymbols],
    corrections: Sequence[Correction] = (),
    start: Place | None = None,
    stop: Place | None = None,
) -> Transcription:
    """Read the pages as one score.

    For one piece of a book, `start` is a place in its first system, and `stop` a place in the
    first system after it. Recent pages are not read afresh, so call this again as pages arrive.
    """
    systems: list[System] = []
    for page in pages:
        check_cancelled()
        systems += read_page(page)
    systems = systems[_index_from(systems, start, 0) : _index_from(systems, stop, len(systems))]
    if not systems:
        return Transcription(b"")
    check_limit(sum(len(system.bars) for system in systems), MAX_BARS, "bars")
    measures = _measures(systems, corrections)
    _add_endings(measures)
    add_rhythms(measures)
    add_numbers(measures)
    add_pitches(measures)
    for measure in measures:
        add_homes(measure)
    add_doubts(measures)
    xml, written_ids = score_xml(measures, title_of(systems[0]), composer_of(systems[0]))

    bars = [_bar_on_page(position, m, written_ids) for position, m in enumerate(measures)]
    by_system = groupby(bars, key=lambda bar: measures[bar.position].system)
    pieces = [
        PieceStart(_centre(measure.system.page.page, bar.box), bar.position, measure.title)
        for measure, bar in zip(measures, bars, strict=True)
        if measure.title is not None
    ]
    on_pages = tuple(_system_on_page(system, tuple(own)) for system, own in by_system)
    return Transcription(xml, on_pages, tuple(pieces))


def _measures(systems: list[System], corrections: Sequence[Correction]) -> list[Measure]:
    measures = {bar: Measure(system, bar) for system in systems for bar in system.bars}
    for index, system in enumerate(systems):
        after = systems[index + 1] if index + 1 < len(systems) else None
        if index == 0 or starts_piece(system, systems[index - 1], after):
            measures[system.bars[0]].title = title_of(system)
    for correction in corrections:
        if found := _staff_at(systems, correction.place):
            system, staff = found
            x = correction.place.x
            bar = next(
                (b for b in system.bars if x < _staves_box(system, [staff], b.left, b.right).right),
                system.bars[-1],
            )
            measures[bar].corrections.append((staff, correction))
    return list(measures.values())


def _add_endings(measures: list[Measure]) -> None:
    """In a scan, other lines pass for brackets, so an ending needs its partner across a repeat."""
    first: Measure | None = None
    for index, measure in enumerate(measures):
        if not measure.system.page.is_scan:
            measure.ending = measure.bar.ending
        elif index and measures[index - 1].bar.ends_repeat:
            if first and measure.bar.ending == "2":
                first.ending, measure.ending = "1", "2"
            first = None
        if measure.bar.ending == "1":
            first = measure


def _staff_at(systems: list[System], place: Place) -> tuple[System, int] | None:
    """The nearest staff, if the place is in or beside one of these systems."""
    found = []
    for system in systems:
        for staff in system.staves if system.page.page == place.page else ():
            box = _staves_box(system, [staff])
            found.append((abs((box.top + box.bottom) / 2 - place.y) / system.space, system, staff))
    nearest = min(found, key=lambda each: each[0], default=None)
    return nearest[1:] if nearest and nearest[0] < 12 else None


def _index_from(systems: list[System], place: Place | None, default: int) -> int:
    """The first system that is not wholly before the place."""
    if place is None:
        return default
    return sum(
        (system.page.page, _staves_box(system, list(system.staves)).bottom + system.space)
        < (place.page, place.y)
        for system in systems
    )


def _box(page: PageSymbols, left: float, top: float, right: float, bottom: float) -> Box:
    a, b, c, d, e, f = page.to_page
    xs = [a * x + c * y + e for x in (left, right) for y in (top, bottom)]
    ys = [b * x + d * y + f for x in (left, right) for y in (top, bottom)]
    return Box(min(xs), min(ys), max(xs), max(ys))


def _centre(page: int, box: Box) -> Place:
    return Place(page, (box.left + box.right) / 2, (box.top + box.bottom) / 2)


def _staves_box(
    system: System, staves: Sequence[int], left: float | None = None, right: float | None = None
) -> Box:
    upper, lower = system.staves[staves[0]].lines, system.staves[staves[-1]].lines
    left, right = upper.left if left is None else left, upper.right if right is None else right
    x = (left + right) / 2
    return _box(system.page, left, upper.top_at(x), right, lower.top_at(x) + 4 * lower.space)


def _bar_on_page(position: int, measure: Measure, written_ids: dict[Note, int]) -> BarOnPage:
    system, bar = measure.system, measure.bar
    half = system.space / 2
    heads = [
        HeadBox(
            written_ids[n], _box(system.page, n.left, n.head.y - half, n.right, n.head.y + half)
        )
        for n in measure.pitches
        if n in written_ids
    ]
    box = _staves_box(system, system.piano, bar.left, bar.right)
    return BarOnPage(
        position, box, tuple(sorted(heads)), tuple(d for d in Doubt if d in measure.doubts)
    )


def _system_on_page(system: System, bars: tuple[BarOnPage, ...]) -> SystemOnPage:
    page, margin = system.page, _MARGIN * system.space
    whole = _staves_box(system, list(system.staves))
    heads = [head.box for bar in bars for head in bar.heads]
    top = min([whole.top, *(box.top + margin / 2 for box in heads)]) - margin
    bottom = max([whole.bottom, *(box.bottom - margin / 2 for box in heads)]) + margin
    box = Box(
        max(whole.left - margin, 0),
        max(top, 0),
        min(whole.right + system.space, page.width),
        min(bottom, page.height),
    )
    first = min(system.staves)
    staves = tuple(_staves_box(system, [staff]) for staff in system.staves)
    piano = range(system.piano.start - first, system.piano.stop - first)
    return SystemOnPage(page.page, box, staves, piano, system.space, bars)
