"""Which real scans the detector may learn from, and which only measure it."""

import re
from pathlib import Path

# Every second work of each composer, in the order of their names.
HELD_OUT = re.compile(
    r"beethoven-sonata(08|15|25)|chopin-mazurka(07-1|24-1|68-2)|haydn-sonata(15|42|62)"
    r"|joplin-(entertainer|rosebud|solace)|mozart-sonata(02|10)|scarlatti-L(002|013|366)"
)


def scans_in(folder: Path, held_out: bool) -> list[Path]:
    """The PDFs of one part. Each has its music beside it, in a kern file of the same name."""
    return [
        pdf for pdf in sorted(folder.glob("*.pdf")) if bool(HELD_OUT.match(pdf.name)) == held_out
    ]
