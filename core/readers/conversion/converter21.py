"""MEI and kern to MusicXML through converter21. music21's importers lose tempo, titles and ties."""

from collections.abc import Callable, Iterable
from typing import Any

from lxml import etree

from core.readers.conversion.mei_repairs import repair, without_repeated_ids
from core.readers.kern.lines import kern_lines
from core.support import limits
from core.support.errors import HardbarsError
from core.support.markup import Element, number, parse_xml

_NAMESPACE = "http://www.music-encoding.org/ns/mei"


def from_mei(data: bytes) -> bytes:
    limits.check_size(len(data), limits.MAX_MEI_BYTES)
    root = parse_xml(without_repeated_ids(data))
    if root.tag not in ("mei", "meiCorpus"):
        raise HardbarsError(f"it is XML but not an MEI score (it opens with <{root.tag}>)")
    if root.find(".//music//measure") is None:
        raise HardbarsError("it holds no bars of modern notation")
    repair(root)
    _check_limits(root)
    # The converter refuses all but versions 4 and 5, which read their neighbours well enough.
    root.set("meiversion", "4.0.0" if root.get("meiversion", "5") < "5" else "5.0")
    root.set("xmlns", _NAMESPACE)
    from converter21.mei.meireader import MeiReader

    return _export(lambda: MeiReader(etree.tostring(root, encoding="unicode")).run(), "MEI")


def from_kern(data: bytes) -> bytes:
    from converter21.HumdrumConverter import HumdrumConverter

    text = "\n".join(kern_lines(data)) + "\n"
    return _export(lambda: HumdrumConverter().parseData(text), "kern", mend=False)


def _check_limits(root: Element) -> None:
    rests = sum(number(each.get("num"), 1) for each in root.iter("multiRest", "multiRpt"))
    limits.check_limit(rests, limits.MAX_BARS, "bars")
    events = [len(list(bar.iter("note", "rest", "space"))) for bar in root.iter("measure")]
    limits.check_limit(max(events), limits.MAX_MEI_EVENTS_A_BAR, "notes and rests in one bar")
    limits.check_limit(sum(events) + len(events), limits.MAX_MEI_EVENTS, "notes, rests and bars")


def _export(read: Callable[[], Any], name: str, mend: bool = True) -> bytes:
    """To `mend` is to let music21 add beams and rests, which also fills up every short bar."""
    from music21.metadata import Metadata
    from music21.musicxml.m21ToXml import GeneralObjectExporter
    from music21.stream import Opus

    from core.readers.conversion.quick_export import export_as_it_stands

    # converter21 4.0.1 calls this method by the name that it had before music21 10.5.
    Metadata._convertValue = staticmethod(Metadata.convertValue)  # type: ignore[attr-defined]
    try:
        music = read()
        scores = music.scores if isinstance(music, Opus) else [music]
        exported = list(map(GeneralObjectExporter().parse if mend else export_as_it_stands, scores))
    except Exception as error:  # damaged input raises exceptions of every type
        cause = f"its {name} is damaged, or uses notation that cannot be converted"
        raise HardbarsError(cause) from error
    return _joined(map(parse_xml, exported))


def _joined(scores: Iterable[Element]) -> bytes:
    """MusicXML scores, one after another under the heading of the first."""
    whole, *others = scores
    parts = whole.findall("part")
    for other in others:
        added = other.findall("part")
        if len(added) != len(parts):
            raise HardbarsError("its movements have different parts, so save one of them by itself")
        for part, more in zip(parts, added, strict=True):
            part.extend(more.findall("measure"))
    return etree.tostring(whole, encoding="utf-8")
