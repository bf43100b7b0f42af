"""Cutting a SoundFont down to its first preset, since the synthesiser parses it for every chunk."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any

Record = tuple[Any, ...]

_LAYOUTS = {
    b"phdr": "<20sHHHIII", b"pbag": "<HH", b"pgen": "<HH",
    b"inst": "<20sH", b"ibag": "<HH", b"igen": "<HH", b"shdr": "<20sIIIIIBbHH",
}  # fmt: skip
_INSTRUMENT, _SAMPLE = 41, 53  # the generators that point into the next table
_NO_MODULATORS = bytes(10)  # the synthesiser ignores them
_GAP = bytes(2 * 46)  # the silence that must follow each sample


def first_preset(font: bytes) -> bytes:
    """A font that sounds the same on program 0. One that cannot be taken apart is left as it is."""
    try:
        return _cut(font)
    except (IndexError, KeyError, ValueError, struct.error):
        return font


def _cut(font: bytes) -> bytes:
    lists = {bytes(body[:4]): body[4:] for _, body in _chunks(memoryview(font)[12:])}
    sound = dict(_chunks(lists[b"sdta"]))[b"smpl"]
    old = {
        name: list(struct.iter_unpack(_LAYOUTS[name], body))
        for name, body in _chunks(lists[b"pdta"])
        if name in _LAYOUTS
    }
    presets, instruments = old[b"phdr"], old[b"inst"]
    first = min(range(len(presets) - 1), key=lambda at: (presets[at][2], presets[at][1]))
    _, pbag, pgen, used = _zones(
        [range(presets[first][3], presets[first + 1][3])], old[b"pbag"], old[b"pgen"], _INSTRUMENT
    )
    spans = [range(instruments[at][1], instruments[at + 1][1]) for at in used]
    starts, ibag, igen, samples = _zones(spans, old[b"ibag"], old[b"igen"], _SAMPLE)
    shdr, kept = [], bytearray()
    for at in samples:
        name, *places, rate, key, cents, _, kind = old[b"shdr"][at]
        shift = len(kept) // 2 - places[0]
        shdr.append((name, *(max(place + shift, 0) for place in places), rate, key, cents, 0, kind))
        kept += sound[2 * places[0] : 2 * places[1]]
        kept += _GAP
    new: dict[bytes, Sequence[Record]] = {
        b"phdr": [(b"Piano", 0, 0, 0, 0, 0, 0), (b"EOP", 0, 0, len(pbag) - 1, 0, 0, 0)],
        b"pbag": pbag, b"pmod": [], b"pgen": pgen, b"inst": [(b"Piano", at) for at in starts],
        b"ibag": ibag, b"imod": [], b"igen": igen, b"shdr": [*shdr, old[b"shdr"][-1]],
    }  # fmt: skip
    tables = b"".join(
        _chunk(name, b"".join(struct.pack(_LAYOUTS[name], *row) for row in rows) or _NO_MODULATORS)
        for name, rows in new.items()
    )
    bodies = (b"INFO" + lists[b"INFO"], b"sdta" + _chunk(b"smpl", bytes(kept)), b"pdta" + tables)
    return _chunk(b"RIFF", b"sfbk" + b"".join(_chunk(b"LIST", body) for body in bodies))


def _zones(
    spans: list[range], bags: list[Record], generators: list[Record], link: int
) -> tuple[list[int], list[Record], list[Record], list[int]]:
    """Copy these runs of zones, numbering afresh what their `link` generators point to.

    Gives where each run starts, the zones, their generators, and the old numbers of the links.
    The first three end with the closing record that the format asks for.
    """
    starts: list[int] = []
    zones: list[Record] = []
    copied: list[Record] = []
    linked: dict[int, int] = {}
    for span in spans:
        starts.append(len(zones))
        for zone in span:
            zones.append((len(copied), 0))
            for at in range(bags[zone][0], bags[zone + 1][0]):
                kind, value = generators[at]
                copied.append(
                    (kind, linked.setdefault(value, len(linked)) if kind == link else value)
                )
    return [*starts, len(zones)], [*zones, (len(copied), 0)], [*copied, (0, 0)], list(linked)


def _chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    at = 0
    while at < len(data):
        name, size = struct.unpack_from("<4sI", data, at)
        yield name, data[at + 8 : at + 8 + size]
        at += 8 + size + size % 2


def _chunk(name: bytes, body: bytes) -> bytes:
    return struct.pack("<4sI", name, len(body)) + body
