"""Make the training pages and train the detector.

    python -m core.readers.pdf.scan.training CORPUS SCANS WORK

CORPUS holds scores and their manifest.csv. SCANS holds scanned PDFs, each with its music in a kern
file. WORK takes about 1 GB of pages and checkpoints; a second run goes on from what is there.
"""

import argparse
import gzip
from collections import Counter
from pathlib import Path

from core.readers.pdf.document import grey_page, page_sizes
from core.readers.pdf.scan.detector import WEIGHTS, load_weights
from core.readers.pdf.scan.straighten import straighten
from core.readers.pdf.scan.survey import survey
from core.readers.pdf.scan.training.engrave import engrave_corpus
from core.readers.pdf.scan.training.fit import fit
from core.readers.pdf.scan.training.real_scans import label_scan
from core.readers.pdf.scan.training.redraw import redraw
from core.readers.pdf.scan.training.split import scans_in
from core.readers.pdf.scan.training.truth import true_bars

PAGE_PIXELS = 8_700_000  # A4 at 300 dpi
FIRST_SHARE = 0.25  # of the time, spent on engraved pages alone, until real scans can be labelled


def draw_pages(corpus: Path, svg_folder: Path, folder: Path) -> None:
    if not svg_folder.exists():
        engrave_corpus(corpus, svg_folder)
    folder.mkdir(exist_ok=True)
    for seed, svg in enumerate(sorted(svg_folder.glob("*.svg.gz"))):
        path = folder / svg.name.replace(".svg.gz", ".npz")
        if not path.exists() and (page := redraw(gzip.decompress(svg.read_bytes()), seed)):
            page.save(path)


def label_scans(scans: Path, weights_file: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    weights = load_weights(weights_file)
    tally: Counter[str] = Counter()
    for pdf in scans_in(scans, held_out=False):
        data = pdf.read_bytes()
        greys = (grey_page(data, page, PAGE_PIXELS)[0] for page in range(len(page_sizes(data))))
        inks = [straighten(grey, s.space, s.tilt).ink for grey in greys if (s := survey(grey))]
        pages = label_scan(inks, true_bars(pdf.with_suffix(".krn")), weights, tally)
        for number, page in enumerate(pages):
            page.save(folder / f"{pdf.stem}_{number}.npz")
    print(", ".join(f"{name} {count}" for name, count in sorted(tally.items())))


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the detector that reads scans.")
    for name in ("corpus", "scans", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--minutes", type=float, default=60, help="of CPU time for training")
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="where the weights go")
    options = parser.parse_args()
    work, minutes = options.work, options.minutes
    drawn, real = work / "drawn", work / "real"
    checkpoint, latest = work / "checkpoint.pt", work / "latest.npz"

    draw_pages(options.corpus, work / "svg", drawn)
    if not checkpoint.exists():
        fit({drawn: 6}, FIRST_SHARE * minutes, 4e-3, checkpoint, latest)
        minutes *= 1 - FIRST_SHARE
    label_scans(options.scans, latest, real)
    fit({drawn: 3, real: 3}, minutes, 3e-3, checkpoint, latest)
    options.output.write_bytes(latest.read_bytes())


if __name__ == "__main__":
    main()
