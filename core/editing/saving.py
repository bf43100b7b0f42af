"""Writing a MusicXML tree to a plain or a compressed file."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from lxml import etree

from core.support.files import replacing
from core.support.markup import Element
from core.support.outputs import SIGNATURE

_CONTAINER = """<?xml version="1.0" encoding="UTF-8"?>
<container><rootfiles>
<rootfile full-path="score.musicxml" media-type="application/vnd.recordare.musicxml+xml"/>
</rootfiles></container>
"""


def save_musicxml(root: Element, target: Path) -> None:
    """The signature is a comment, so an editor that saves the file again drops it."""
    opening = f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {SIGNATURE} -->\n'
    data = opening.encode() + etree.tostring(root, encoding="utf-8", pretty_print=True)
    with replacing(target) as scratch:
        if target.suffix.lower() != ".mxl":
            scratch.write_bytes(data)
            return
        with ZipFile(scratch, "w", ZIP_DEFLATED) as archive:
            archive.comment = SIGNATURE.encode()
            archive.writestr("mimetype", "application/vnd.recordare.musicxml", ZIP_STORED)
            archive.writestr("META-INF/container.xml", _CONTAINER)
            archive.writestr("score.musicxml", data)
