"""MEI to MusicXML through converter21. music21's own importer loses tempo, titles and ties."""

import io
from contextlib import redirect_stderr

from lxml import etree

from core.readers import limits
from core.readers.conversion.movements import joined
from core.readers.markup import Element, number, parse_xml
from core.support.errors import HardbarsError

_NAMESPACE = "http://www.music-encoding.org/ns/mei"


def mei_to_musicxml(data: bytes) -> bytes:
    limits.check_size(len(data), limits.MAX_MEI_BYTES)
    root = parse_xml(data)
    if root.tag not in ("mei", "meiCorpus"):
        raise HardbarsError(f"it is XML but not an MEI score (it opens with <{root.tag}>)")
    if root.find(".//music//measure") is None:
        raise HardbarsError("it holds no bars of modern notation")
    _check_limits(root)
    # The converter refuses all but versions 4 and 5, which read their neighbours well enough.
    root.set("meiversion", "4.0.0" if root.get("meiversion", "5") < "5" else "5.0")
    root.set("xmlns", _NAMESPACE)
    with redirect_stderr(io.StringIO()):  # its remarks are meant for encoders
        return joined(map(parse_xml, _convert(etree.tostring(root, encoding="unicode"))))


def _check_limits(root: Element) -> None:
    rests = sum(number(each.get("num"), 1) for each in root.iter("multiRest", "multiRpt"))
    limits.check_limit(rests, limits.MAX_BARS, "bars")
    events = [len(list(bar.iter("note", "rest", "space"))) for bar in root.iter("measure")]
    limits.check_limit(max(events), limits.MAX_MEI_EVENTS_A_BAR, "notes and rests in one bar")
    limits.check_limit(sum(events) + len(events), limits.MAX_MEI_EVENTS, "notes, rests and bars")


def _convert(mei: str) -> list[bytes]:
    from converter21.mei.meireader import MeiReader
    from music21.metadata import Metadata
    from music21.musicxml.m21ToXml import GeneralObjectExporter
    from music21.stream import Opus

    # converter21 4.0.1 calls this method by the name that it had before music21 10.5.
    Metadata._convertValue = staticmethod(Metadata.convertValue)  # type: ignore[attr-defined]
    try:
        music = MeiReader(mei).run()
        scores = music.scores if isinstance(music, Opus) else [music]
        return [GeneralObjectExporter(score).parse() for score in scores]
    except Exception as error:  # damaged input raises exceptions of every type
        raise HardbarsError(
            "its MEI is damaged, or uses notation that cannot be converted"
        ) from error
