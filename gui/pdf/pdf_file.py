"""Adds to a PDF that Qt has written: music, bookmarks, links and keywords.

pypdf could, but takes longer to load than all of this takes to do. Qt's files are plain: one
table of objects, and dictionaries that are never compressed.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF


class Destination(NamedTuple):
    page: int
    top: float | None = None  # in points from the page's foot; None shows the whole page


class PdfFile:
    def __init__(self, written_by_qt: bytes) -> None:
        data = written_by_qt
        table = int(data[data.rindex(b"startxref") :].split()[1])
        entries = re.findall(rb"(\d{10}) \d{5} ([fn])", data[table:])
        starts = sorted((int(at), n) for n, (at, kind) in enumerate(entries) if kind == b"n")
        ends = [*(at for at, _ in starts[1:]), table]
        self._header = data[: starts[0][0]]
        self._objects = [b"null"] * len(entries)
        for (start, number), end in zip(starts, ends, strict=True):
            self._objects[number] = data[
                data.index(b"obj", start) + 3 : data.rindex(b"endobj", start, end)
            ].strip()
        self._root, self._info = (_reference(data[table:], key) for key in (b"Root", b"Info"))
        kids = self._objects[self._under(self._root, b"Pages")].partition(b"/Kids")[2]
        self._pages = [int(each) for each in re.findall(rb"(\d+) 0 R", kids.partition(b"]")[0])]

    def add(self, body: str | bytes) -> str:
        """Gives the reference to a new object."""
        self._objects.append(body.encode() if isinstance(body, str) else body)
        return f"{len(self._objects) - 1} 0 R"

    def add_stream(self, deflated: bytes, entries: str = "") -> str:
        head = f"<< {entries} /Filter /FlateDecode /Length {len(deflated)} >>\nstream\n"
        return self.add(head.encode() + deflated + b"\nendstream")

    def draw_over(self, page: int, operators: str, forms: Mapping[str, str]) -> None:
        """`operators` work in points, and call `forms`, which are references, by their names."""
        number = self._pages[page]
        own = f"{self._under(number, b'Contents')} 0 R"
        before, after = (
            self.add_stream(zlib.compress(t.encode())) for t in ("q\n", f"\nQ\n{operators}")
        )
        self._replace(number, f"/Contents {own}", f"/Contents [{before} {own} {after}]")
        resources = self._under(number, b"Resources")
        self._replace(resources, "/XObject <<", f"/XObject << {named(forms)}")

    def add_link(self, page: int, area: QRectF, to: Destination) -> None:
        """`area` is in points from the page's foot."""
        corners = " ".join(f"{each:.1f}" for each in area.getCoords())  # type: ignore[attr-defined]
        link = self.add(
            f"<< /Type /Annot /Subtype /Link /Rect [{corners}] /Border [0 0 0] {self._dest(to)} >>"
        )
        self._replace(self._under(self._pages[page], b"Annots"), "]", f" {link} ]")

    def set_outline(self, bookmarks: Sequence[tuple[str, Destination]]) -> None:
        if not bookmarks:
            return
        parent = len(self._objects)
        first, last = parent + 1, parent + len(bookmarks)
        self.add(
            f"<< /Type /Outlines /First {first} 0 R /Last {last} 0 R /Count {len(bookmarks)} >>"
        )
        for number, (name, to) in enumerate(bookmarks, first):
            before, after = f"/Prev {number - 1} 0 R", f"/Next {number + 1} 0 R"
            neighbours = f"{before * (number > first)} {after * (number < last)}"
            self.add(
                f"<< /Title {_text(name)} /Parent {parent} 0 R {neighbours} {self._dest(to)} >>"
            )
        self._replace(self._root, "<<", f"<< /Outlines {parent} 0 R")

    def set_details(self, details: Mapping[str, str]) -> None:
        """Such as the Title and the Keywords, in place of all of Qt's but the date."""
        dates = re.findall(rb"/CreationDate \([^)]*\)", self._objects[self._info])
        entries = named({key: _text(value) for key, value in details.items()})
        self._objects[self._info] = b" ".join([b"<<", entries.encode(), *dates, b">>"])
        # Qt's XMP has no title, and some readers would prefer it.
        self._objects[self._root] = re.sub(rb"/Metadata \d+ 0 R", b"", self._objects[self._root])

    def to_bytes(self) -> bytes:
        pieces, table, size = [self._header], ["0000000000 65535 f \n"], len(self._header)
        for number, body in enumerate(self._objects[1:], 1):
            table.append(f"{size:010} 00000 n \n")
            pieces.append(b"%d 0 obj\n%b\nendobj\n" % (number, body))
            size += len(pieces[-1])
        trailer = f"<< /Size {len(table)} /Root {self._root} 0 R /Info {self._info} 0 R >>"
        end = (
            f"xref\n0 {len(table)}\n{''.join(table)}trailer\n{trailer}\nstartxref\n{size}\n%%EOF\n"
        )
        return b"".join([*pieces, end.encode()])

    def _under(self, number: int, key: bytes) -> int:
        return _reference(self._objects[number], key)

    def _replace(self, number: int, old: str, new: str) -> None:
        assert old.encode() in self._objects[number]
        self._objects[number] = self._objects[number].replace(old.encode(), new.encode(), 1)

    def _dest(self, to: Destination) -> str:
        view = "/Fit" if to.top is None else f"/XYZ null {to.top:.1f} null"
        return f"/Dest [{self._pages[to.page]} 0 R {view}]"


def named(values: Mapping[str, str]) -> str:
    """The entries of a PDF's dictionary."""
    return " ".join(f"/{name} {value}" for name, value in values.items())


def _reference(dictionary: bytes, key: bytes) -> int:
    return int(re.findall(rb"/%b\s+(\d+) 0 R" % key, dictionary)[0])


def _text(words: str) -> str:
    if re.fullmatch(r"[\w .,:-]*", words, re.ASCII):
        return f"({words})"
    return f"<feff{words.encode('utf-16-be', 'replace').hex()}>"
