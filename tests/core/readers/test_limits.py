"""Files past a limit are refused under a cap on memory and time, and no other file is read."""

import struct
import subprocess
import sys
import zipfile
import zlib

import pytest

from core.readers.read import read_score
from core.support import limits
from core.support.errors import HardbarsError
from tests.core.readers.building import kern, musicxml, note, part, read, zipped
from tests.support import ROOT

CAPPED_READ = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (600_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from pathlib import Path
from core.support.errors import HardbarsError
from core.readers.read import read_score
try:
    read_score(Path(sys.argv[1]))
except HardbarsError as error:
    print(error)
"""
PLAIN = musicxml(part(note("C4", 4)), header="<movement-title>Study</movement-title>")


def with_doctype(doctype, title="Study"):
    opening = f"<!DOCTYPE score-partwise {doctype}><score-partwise>"
    return PLAIN.replace("<score-partwise>", opening).replace("Study", title)


def bomb(stated_size):
    """An archive of one member that is 4 GB of spaces, packed by repeating one block."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(b" " * 10_000_000) + packer.flush(zlib.Z_FULL_FLUSH)
    archive = bytearray(zipped({"a.xml": block * 400 + packer.flush()}, zipfile.ZIP_STORED))
    for header in (4, archive.rindex(b"PK\1\2") + 6):
        struct.pack_into("<H", archive, header + 4, zipfile.ZIP_DEFLATED)
        struct.pack_into("<I", archive, header + 18, stated_size)
    return bytes(archive)


def laughs():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return with_doctype(f'[<!ENTITY e0 "ha">{levels}]', "&e10;")


def tremolos():
    sign = "<type>maxima</type><notations><ornaments><tremolo>8</tremolo></ornaments></notations>"
    return musicxml(part(*[note("C4", 32, inside=sign)] * 1000))


def years_of_midi():
    track = b"\0\x90\x3c\x40" + b"\xff\xff\xff\x7f\x80\x3c\0" + b"\0\xff\x2f\0"
    return b"MThd\0\0\0\6\0\0\0\1\0\1MTrk" + struct.pack(">I", len(track)) + track


def mei(bars, notes):
    bar = f"<measure>{'<note/>' * notes}</measure>"
    return f"<mei><music>{bar * bars}</music></mei>"


PAST_A_LIMIT = {
    "bomb.mxl": (lambda: bomb(4_000_000_000), "unpacks to more than the limit of 100 MB"),
    "bomb.mscz": (lambda: bomb(4_000_000_000), "unpacks to more than the limit of 100 MB"),
    "lying-bomb.mxl": (lambda: bomb(1000), "damaged"),
    "laughs.xml": (laughs, "defines entities"),
    "tags.mxl": (lambda: zipped({"a.xml": "<a/>" * (limits.MAX_XML_TOKENS + 1)}), "XML tags"),
    "tremolos.xml": (tremolos, "limit of 500,000 notes"),
    "notes.xml": (lambda: musicxml(part(note("C4") * (limits.MAX_NOTES + 1))), "500,000 notes"),
    "long.xml": (lambda: musicxml(part(note("C4", 10**9))), "200,000 quarter notes"),
    "bars.xml": (lambda: musicxml(part(*[""] * (limits.MAX_BARS + 1))), "20,000 bars"),
    "notes.krn": (lambda: kern("**kern" + f" / {'4c ' * 200}" * 10_000), "500,000 notes"),
    "years.mid": (years_of_midi, "more than the limit"),
    "rests.abc": (lambda: "X:1\nK:C\nC4|Z99999999|", "20,000 bars"),
    "long.abc": (lambda: "X:1\nK:C\n" + "C4|" * 100_000, "250,000 bytes"),
    "tremolos.krn": (lambda: kern("**kern / 1%9999c@9999@"), "500,000 notes"),
    "dense.mei": (lambda: mei(bars=1, notes=1001), "1,000 notes and rests in one bar"),
    "long.mei": (lambda: mei(bars=300, notes=100), "25,000 notes, rests and bars"),
    "rests.mei": (
        lambda: "<mei><music><measure><multiRest num='9e7'/></measure></music></mei>",
        "bars",
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_refused_within_the_caps(tmp_path, name):
    make, cause = PAST_A_LIMIT[name]
    content = make()
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    command = [sys.executable, "-c", CAPPED_READ, tmp_path / name]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert cause in result.stdout


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.xml").open("wb") as huge:
        huge.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(HardbarsError, match="more than the limit of 100 MB"):
        read_score(tmp_path / "huge.xml")


def test_an_external_entity_is_refused(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("private")
    with pytest.raises(HardbarsError, match="defines entities"):
        read(tmp_path, with_doctype(f'[<!ENTITY x SYSTEM "{secret.as_uri()}">]', "&x;"))


def test_a_dtd_is_never_read(tmp_path):
    (dtd := tmp_path / "broken.dtd").write_text("<!this would be a fatal error")
    assert read(tmp_path, with_doctype(f'SYSTEM "{dtd.as_uri()}"')).title == "Study"


def test_an_abc_tune_cannot_include_another_file(tmp_path):
    (other := tmp_path / "other.abh").write_text("T:private\n")
    assert read(tmp_path, f"X:1\n%%abc-include {other}\nK:C\nC4|", "tune.abc").title == ""
