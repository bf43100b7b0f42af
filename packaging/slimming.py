"""Takes out of a finished Linux build what it never uses: 110 MB, mostly debug symbols."""

import filecmp
import os
import shutil
import struct
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

# Names of currencies, languages, places and units, spelt-out numbers, dictionaries for breaking
# lines and legacy encodings. Qt asks ICU only for sorting, case and time zones.
_UNUSED_ICU = ("brkitr", "curr", "lang", "rbnf", "region", "translit", "unit", "zone")
_ICU_ALIGNMENT = 16
_WORTH_LINKING_BYTES = 100_000


def slim(folder: Path) -> None:
    """It needs `strip` and `cc`, and leaves undone the step whose program is missing."""
    files = [path for path in sorted(folder.rglob("*")) if path.is_file() and not path.is_symlink()]
    if shutil.which("strip"):
        # `strip` can damage the libraries that auditwheel has patched, and they have few symbols.
        libraries = [path for path in files if ".so" in path.suffixes]
        subprocess.run(
            ["strip", *(path for path in libraries if path.parent.suffix != ".libs")], check=True
        )
    if shutil.which("cc"):
        for library in files:
            if library.name.startswith("libicudata.so."):
                _rebuild_icu(library)
    link_copies(files)


def link_copies(files: list[Path]) -> None:
    """Make each copy of a large file a link to the first. On Linux the two programs are copies."""
    by_size: dict[int, list[Path]] = defaultdict(list)
    for path in files:
        if (size := path.stat().st_size) < _WORTH_LINKING_BYTES:
            continue
        same = (each for each in by_size[size] if filecmp.cmp(each, path, shallow=False))
        if first := next(same, None):
            path.unlink()
            path.symlink_to(os.path.relpath(first, path.parent))
        else:
            by_size[size].append(path)


def _rebuild_icu(library: Path) -> None:
    """The library holds no code, and one symbol: a package of data files."""
    header, items = unpack_icu(library.read_bytes())
    kept = {
        name: item
        for name, item in items.items()
        if name.split("/")[1] not in _UNUSED_ICU and not name.endswith(".cnv")
    }
    symbol = f"icudt{library.suffix[1:]}_dat"
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "icu.dat").write_bytes(pack_icu(header, kept))
        Path(scratch, "icu.s").write_text(
            f".section .rodata\n.balign {_ICU_ALIGNMENT}\n.globl {symbol}\n"
            f'.type {symbol}, %object\n{symbol}:\n.incbin "icu.dat"\n.size {symbol}, .-{symbol}\n'
        )
        options = ["-shared", "-nostdlib", f"-Wl,-soname,{library.name},-z,noexecstack"]
        subprocess.run(["cc", *options, "icu.s", "-o", library], cwd=scratch, check=True)


def unpack_icu(data: bytes) -> tuple[bytes, dict[str, bytes]]:
    """The header of the ICU package in `data`, and each of its files by name.

    After the header come a count, and then the offsets of each file's name and of its content. No
    length is recorded, so the last file runs to the end of `data`.
    """
    start = data.index(b"CmnD") - 12
    table = start + struct.unpack_from("=H", data, start)[0]
    (count,) = struct.unpack_from("=I", data, table)
    places = [table + offset for offset in struct.unpack_from(f"={2 * count}I", data, table + 4)]
    names = [data[place : data.index(b"\0", place)].decode() for place in places[::2]]
    spans = zip(names, places[1::2], [*places[3::2], len(data)], strict=True)
    return data[start:table], {name: data[first:stop] for name, first, stop in spans}


def pack_icu(header: bytes, items: dict[str, bytes]) -> bytes:
    table_size = 4 + 8 * len(items)
    body, name_offsets, table = bytearray(), [], struct.pack("=I", len(items))
    for name in items:
        name_offsets.append(table_size + len(body))
        body += name.encode() + b"\0"
    for name_offset, item in zip(name_offsets, items.values(), strict=True):
        body += bytes(-(len(header) + table_size + len(body)) % _ICU_ALIGNMENT)
        table += struct.pack("=II", name_offset, table_size + len(body))
        body += item
    return header + table + body
