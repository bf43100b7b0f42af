"""Draws the Score itself, not its file: on a plain grand staff, or as a piano roll."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from lxml import etree

from core.engraving import musicxml
from core.engraving.cuts import Cutter
from core.engraving.fingers import add_fingers
from core.engraving.layout import Layout
from core.engraving.mei import ID, MEI
from core.engraving.octave_lines import extend_octave_lines
from core.engraving.piano_roll import piano_roll
from core.engraving.svg import to_system
from core.engraving.svg_tree import Page
from core.engraving.system import EngravingRequest, Style, System
from core.model.score import Score
from core.notation.musicxml import to_musicxml
from core.readers.read import read_source
from core.support.markup import Element, parse_xml

_REDRAWN = "redrawn from the notes, without slurs or dynamics"


def from_score(request: EngravingRequest, draft_bars: int) -> Iterator[System]:
    score = read_source(request.source, request.overrides)
    if request.style is Style.PIANO_ROLL or (score.is_live and request.style is Style.WRITTEN):
        yield from piano_roll(score, request.excerpts)
        return
    if request.draft and len(score.bars) > 2 * draft_bars:
        layout = _laid_out(_bars_of(score, range(draft_bars)), request)
        # Its last system is cut short, and would change when the whole arrives.
        for index in range(max(1, len(layout) - 1)):
            yield replace(_system(layout, index), is_draft=True)
    if not request.excerpts:
        layout = _laid_out(score, request)
        yield from (_system(layout, index) for index in range(len(layout)))
        return
    layout, root = _notated(score, request)
    for excerpt in layout.each_excerpt(Cutter(_to_mei(layout, root, request))):
        for index in range(len(layout)):
            yield replace(_system(layout, index), excerpt=excerpt)


def _laid_out(score: Score, request: EngravingRequest) -> Layout:
    layout, root = _notated(score, request)
    if request.fingers or root.find(".//octave-shift") is not None:
        layout.load(_to_mei(layout, root, request))
    else:
        layout.load(root, "musicxml")
    return layout


def redrawn_line(score: Score, bars: range, request: EngravingRequest) -> System:
    """One system of just these bars, to stand among the systems of the file's own notation."""
    # A bar on each side is laid out and not shown, so that ties run in and out.
    around = range(max(bars.start - 1, 0), min(bars.stop + 1, len(score.bars)))
    layout, root = _notated(_bars_of(score, around), request)
    mei = _to_mei(layout, root, request)
    measures = list(mei.iter(f"{MEI}measure"))[bars.start - around.start :][: len(bars)]
    words = etree.SubElement(measures[0], f"{MEI}dir", staff="1", tstamp="1", place="above")
    etree.SubElement(words, f"{MEI}rend", fontsize="70%").text = _REDRAWN
    line = [measure.get(ID, "") for measure in measures]
    layout.load_lines(mei, [line])
    page = Page(layout.page_with(line[0]))
    labels = dict.fromkeys(str(score.bars.label[position]) for position in (bars[0], bars[-1]))
    return replace(to_system(page, layout.names, Style.GRAND_STAFF), redrawn_bars="–".join(labels))


def _notated(score: Score, request: EngravingRequest) -> tuple[Layout, Element]:
    def bar_id(name: str) -> int | None:
        position = musicxml.NAMES.bar(name)
        return None if position is None else int(score.bars.written_id[position])

    root = parse_xml(to_musicxml(score))
    musicxml.adapt(root)
    return Layout(request, replace(musicxml.NAMES, bar=bar_id)), root


def _to_mei(layout: Layout, root: Element, request: EngravingRequest) -> Element:
    mei = layout.to_mei(etree.tostring(root, encoding="unicode"), "musicxml")
    extend_octave_lines(mei)
    add_fingers(mei, request.fingers, layout.names)
    return mei


def _system(layout: Layout, index: int) -> System:
    return replace(
        to_system(Page(layout.page(index)), layout.names, Style.GRAND_STAFF), index=index
    )


def _bars_of(score: Score, bars: range) -> Score:
    """A note that is held into the first bar starts with it."""
    notes, start = score.notes, score.bars.start_quarter[bars.start]
    ends = notes.onset_quarter + notes.duration_quarter
    onsets = np.maximum(notes.onset_quarter, start)
    sounds = (notes.bar < bars.stop) & ((notes.bar >= bars.start) | (ends > start + 0.01))
    bar = np.maximum(notes.bar - bars.start, 0)
    notes = replace(notes, onset_quarter=onsets, duration_quarter=ends - onsets, bar=bar)
    kept = score.bars.take(slice(bars.start, bars.stop))
    return replace(score, bars=kept, notes=notes.take(sounds))
