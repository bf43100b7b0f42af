"""Engraves a request with Verovio. This runs only in the engraver's process.

A long score's opening is drawn first, before NumPy is loaded or anything is checked.
"""

from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from core.engraving import kern, musicxml
from core.engraving.clutter import remove_clutter
from core.engraving.fingers import add_fingers
from core.engraving.layers import NoteTimes, mend_layers
from core.engraving.layout import Layout
from core.engraving.octave_lines import extend_octave_lines
from core.engraving.svg import to_system
from core.engraving.system import EngravingRequest, Style, System
from core.readers.formats import Format
from core.readers.kern.lines import kern_lines
from core.readers.musicxml.tree import musicxml_root
from core.readers.source import naming
from core.support.markup import Element

_DRAFT_BARS = {Format.MUSICXML: 12, Format.KERN: 9}  # about a screenful; kern loads slowly


def engrave(request: EngravingRequest) -> Iterator[System]:
    """Raises PageDisagrees where most of the file's own notation would be misread."""
    if request.style is Style.WRITTEN and request.source.content.format is not Format.MIDI:
        return _as_written(request)
    from core.engraving.own_notation import from_score

    return from_score(request, _DRAFT_BARS[Format.MUSICXML])


def _as_written(request: EngravingRequest) -> Iterator[System]:
    content = request.source.content
    is_kern, bars = content.format is Format.KERN, _DRAFT_BARS[content.format]
    with naming(request.source.path):
        whole = kern_lines(content.data) if is_kern else musicxml_root(content.data)
    layout = Layout(request, kern.NAMES if is_kern else musicxml.NAMES)
    if isinstance(whole, list):
        opening: list[str] | Element | None = kern.opening(whole, bars) if request.draft else None
    else:
        musicxml.label(whole)
        opening = musicxml.opening(whole, bars) if request.draft else None
    if opening is not None:
        _load(layout, opening, request)
        # Its last system is cut short, and would change when the whole arrives.
        yield from _draft(layout, max(1, len(layout) - 1))
    mei = _load(layout, whole, request)
    if request.draft and opening is None:
        yield from _draft(layout, len(layout))

    from core.engraving.proofreader import proofread

    yield from proofread(layout, mei, request)


def _load(layout: Layout, music: list[str] | Element, request: EngravingRequest) -> Element:
    """Mends kern's lines or MusicXML's tree, lays it out, and gives its MEI."""
    times: NoteTimes = {}
    if isinstance(music, list):
        mei = layout.to_mei(kern.repaired(music), "humdrum")
    else:
        times = musicxml.repair(music)
        mei = layout.to_mei(etree.tostring(music, encoding="unicode"), "musicxml")
    mend_layers(mei, times)
    extend_octave_lines(mei)
    remove_clutter(mei)
    add_fingers(mei, request.fingers, layout.names)
    layout.load(mei)
    return mei


def _draft(layout: Layout, count: int) -> Iterator[System]:
    for index in range(count):
        system = to_system(layout.page(index), layout.names, Style.WRITTEN)
        yield replace(system, index=index, is_draft=True)
