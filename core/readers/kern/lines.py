"""A kern file as the lines that both the reader and Verovio are given."""

import re

from core.support import limits
from core.support.text import decode


def kern_lines(data: bytes) -> list[str]:
    """The lines as Verovio must be given them, so that its ids and `kern_note_id` agree."""
    limits.check_size(len(data), limits.MAX_KERN_BYTES)
    text = decode(data).replace("\r\n", "\n").replace("\r", "\n")
    # A field left empty stands for a null token.
    lines = [line.rstrip(" \t") for line in re.sub(r"\t[\t ]+", "\t", text).split("\n")]
    lines = ["." + line if line[0] == "\t" else line.lstrip(" ") for line in lines if line]
    return _run_together(lines) if sum(line.startswith("**") for line in lines) > 1 else lines


def kern_note_id(line: int, field: int, subtoken: int) -> int:
    """Pack the numbers of Verovio's `note-L12F2S3`. All count from 1; a lone note is subtoken 1."""
    return (line << 20) + (field << 8) + subtoken


def _run_together(lines: list[str]) -> list[str]:
    """Verovio draws only the first movement of those that open and close their own spines."""
    kept: list[str] = []
    header = ""
    last = 0  # the latest line that is no comment
    for line in lines:
        if line == header and kept[last].count("\t") == header.count("\t"):
            if kept[last].startswith("*-"):
                del kept[last]
                last = min(last, len(kept) - 1)
        elif not line.startswith("!!!!SEGMENT"):
            if not line.startswith("!!"):
                last = len(kept)
                header = line if line.startswith("**") else header
            kept.append(line)
    return kept
