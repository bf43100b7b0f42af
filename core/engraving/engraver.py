"""Engraves a request with Verovio. This runs only in the engraver's process.

A long score's opening is drawn first, before NumPy is loaded or anything is checked.
"""

from collections.abc import Iterator
from dataclasses import replace

from core.engraving import kern, musicxml
from core.engraving.layout import Layout
from core.engraving.svg import to_system
from core.engraving.svg_tree import Page
from core.engraving.system import EngravingRequest, Style, System
from core.engraving.typesetter import Music, VerovioTypesetter, parsed
from core.readers.formats import Format

_DRAFT_BARS = {Format.MUSICXML: 12, Format.KERN: 9}  # about a screenful; kern loads slowly


def engrave(request: EngravingRequest) -> Iterator[System]:
    """Raises PageDisagrees where most of the file's own notation would be misread."""
    if request.is_files_own:
        return _as_written(request)
    from core.engraving.own_notation import from_score

    return from_score(request, _DRAFT_BARS[Format.MUSICXML])


def _as_written(request: EngravingRequest) -> Iterator[System]:
    whole = parsed(request.source)
    opening = _opening(whole) if request.draft else None
    if opening is not None:
        layout = _laid_out(opening, request).layout
        # Its last system is cut short, and would change when the whole arrives.
        yield from _draft(layout, max(1, len(layout) - 1))
    typesetter = _laid_out(whole, request)
    if request.draft and opening is None:
        yield from _draft(typesetter.layout, len(typesetter.layout))

    from core.engraving.proofreader import proofread
    from core.readers.read import read_source

    yield from proofread(typesetter, request, read_source(request.source, request.overrides))


def _opening(music: Music) -> Music | None:
    if isinstance(music, list):
        return kern.opening(music, _DRAFT_BARS[Format.KERN])
    return musicxml.opening(music, _DRAFT_BARS[Format.MUSICXML])


def _laid_out(music: Music, request: EngravingRequest) -> VerovioTypesetter:
    typesetter = VerovioTypesetter(request.source, music)
    typesetter.lay_out(request)
    return typesetter


def _draft(layout: Layout, count: int) -> Iterator[System]:
    for index in range(count):
        system = to_system(Page(layout.page(index)), layout.names, Style.WRITTEN)
        yield replace(system, index=index, is_draft=True)
