"""Engraves a request with Verovio. This runs only in the engraver's process."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

import verovio
from lxml import etree

from core.engraving import kern, musicxml
from core.engraving.fingers import add_fingers
from core.engraving.mei import parse_mei
from core.engraving.svg import Names, to_system
from core.engraving.system import EngravingRequest, Style, System
from core.readers.formats import Format
from core.readers.kern.lines import kern_lines
from core.readers.musicxml.tree import musicxml_root
from core.readers.source import naming
from core.support.errors import HardbarsError
from core.support.folders import package_folder
from core.support.markup import Element, parse_xml

_DRAFT_BARS = {"musicxml": 16, "humdrum": 10}  # about a screenful; kern loads far more slowly
_OPTIONS = {
    "adjustPageHeight": True,
    "breaks": "auto",
    "condense": "none",
    "expandNever": True,
    "footer": "none",
    "header": "none",
    "mdivAll": True,
    "minLastJustification": 0.6,
    "pageMarginBottom": 8,
    "pageMarginLeft": 26,
    "pageMarginRight": 2,
    "pageMarginTop": 0,
    "smuflTextFont": "none",
    "spacingLinear": 0.3,
    "spacingStaff": 10,
    "svgAdditionalAttribute": ["staff@n", "note@staff", "chord@staff", "multiRest@num"],
    "svgFormatRaw": True,
    "svgViewBox": True,
    "systemMaxPerPage": 1,
    "xmlIdSeed": 1,
}


@dataclass(frozen=True)
class _Music:
    text: str
    format: str
    names: Names
    style: Style
    is_draft: bool = False


def engrave(request: EngravingRequest) -> Iterator[System]:
    # Verovio opens its fonts by narrow paths, which on Windows cannot spell C:\Users\José.
    os.chdir(package_folder("verovio"))
    verovio.setDefaultResourcePath("data")
    content = request.source.content
    if request.style is not Style.WRITTEN or content.format is Format.MIDI:
        yield from _from_score(request)
        return
    with naming(request.source.path):
        if content.format is Format.KERN:
            versions = _kern(kern_lines(content.data), request)
        else:
            versions = _musicxml(musicxml_root(content.data), request)
    for music in versions:
        yield from _draw(music, request)


def _from_score(request: EngravingRequest) -> Iterator[System]:
    from core.readers.read import read_source

    score = read_source(request.source, request.overrides)
    if request.style is Style.PIANO_ROLL or (score.is_live and request.style is Style.WRITTEN):
        from core.engraving.piano_roll import piano_roll

        yield from piano_roll(score, request.excerpts)
        return
    from core.notation.musicxml import to_musicxml

    def bar_id(name: str) -> int | None:
        position = musicxml.NAMES.bar(name)
        return None if position is None else int(score.bars.written_id[position])

    names = replace(musicxml.NAMES, bar=bar_id)
    bars, versions = _DRAFT_BARS["musicxml"], [score]
    if request.draft and len(score.bars) > 2 * bars:
        notes = score.notes.take(score.notes.bar < bars)
        versions.insert(0, replace(score, bars=score.bars.take(slice(bars)), notes=notes))
    for version in versions:
        text = musicxml.repaired(parse_xml(to_musicxml(version)))
        yield from _draw(
            _Music(text, "musicxml", names, Style.GRAND_STAFF, version is not score), request
        )


def _kern(lines: list[str], request: EngravingRequest) -> Iterator[_Music]:
    bars = _DRAFT_BARS["humdrum"]
    if request.draft and kern.bar_count(lines) > 2 * bars:
        draft = kern.repaired(kern.opening(lines, bars))
        yield _Music(draft, "humdrum", kern.NAMES, Style.WRITTEN, is_draft=True)
    yield _Music(kern.repaired(lines), "humdrum", kern.NAMES, Style.WRITTEN)


def _musicxml(root: Element, request: EngravingRequest) -> Iterator[_Music]:
    musicxml.label(root)
    bars = _DRAFT_BARS["musicxml"]
    if request.draft and musicxml.bar_count(root) > 2 * bars:
        draft = musicxml.repaired(musicxml.opening(root, bars))
        yield _Music(draft, "musicxml", musicxml.NAMES, Style.WRITTEN, is_draft=True)
    yield _Music(musicxml.repaired(root), "musicxml", musicxml.NAMES, Style.WRITTEN)


def _draw(music: _Music, request: EngravingRequest) -> Iterator[System]:
    toolkit = verovio.toolkit()
    toolkit.setOptions(_OPTIONS | {"pageWidth": 2000 if request.larger else 2200})
    if request.excerpts:
        toolkit.setOptions({"breaks": "none"})  # spares laying out the whole
    text, form = music.text, music.format
    if request.fingers:
        toolkit.setInputFrom(form)
        toolkit.loadData(text)
        mei = parse_mei(toolkit.getMEI())
        add_fingers(mei, request.fingers, music.names)
        text, form = etree.tostring(mei, encoding="unicode"), "mei"
    toolkit.setInputFrom(form)
    if not toolkit.loadData(text) or toolkit.getPageCount() == 0:
        raise HardbarsError(f"{request.source.path.name} could not be drawn.")
    for excerpt in _select_each(toolkit, music.names, request.excerpts):
        count = toolkit.getPageCount()
        # A draft's last system is cut short, and would change when the whole arrives.
        for index in range(max(1, count - music.is_draft)):
            system = to_system(toolkit.renderToSVG(index + 1), music.names, music.style)
            if not system.boxes and count == 1:
                raise HardbarsError(f"{request.source.path.name} could not be drawn.")
            yield replace(system, index=index, excerpt=excerpt, is_draft=music.is_draft)


def _select_each(
    toolkit: verovio.toolkit, names: Names, excerpts: tuple[tuple[int, int], ...]
) -> Iterator[int]:
    """Lay out each excerpt in turn, or just leave the whole, and yield its number."""
    if not excerpts:
        yield 0
        return
    toolkit.setOptions({"breaks": "auto"})
    ids = re.findall(r'<measure xml:id="([^"]+)"', toolkit.getMEI())
    drawn = sorted((bar, name) for name in ids if (bar := names.bar(name)) is not None)
    for number, ends in enumerate(excerpts):
        places = (bisect_right(drawn, end, key=lambda bar: bar[0]) for end in ends)
        start, end = (drawn[max(place - 1, 0)][1] for place in places)
        toolkit.select({"start": start, "end": end})
        toolkit.redoLayout()
        yield number
