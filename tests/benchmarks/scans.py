"""How well scans are read, as they are and in worse copies.

    python -m tests.benchmarks.scans [--tuning] [--files] [--copies NAME ...]

The measures are those of tests.benchmarks.pdf, on the works that the detector never saw.
"""

import argparse
import time
from dataclasses import replace

from core.readers.pdf.document import grey_page, page_sizes
from core.readers.pdf.pages import SCAN_PIXELS
from core.readers.pdf.scan.read import scan_symbols
from core.readers.pdf.scan.training.split import scans_in
from core.readers.pdf.transcribe import transcribe
from core.readers.read import read_score
from tests.benchmarks.pdf import FOLDER, compare, line
from tests.core.readers.pdf.scan.copies import COPIES


def measure(pdf, copies):
    """A Result for each copy. Its time includes drawing the PDF's pages, but not spoiling them."""
    data, truth = pdf.read_bytes(), read_score(pdf.with_suffix(".krn"))
    started = time.process_time()
    images = [grey_page(data, page, SCAN_PIXELS) for page in range(len(page_sizes(data)))]
    drawing = time.process_time() - started
    for name in copies:
        spoilt = [(COPIES[name](grey), grey.shape[1] / scale) for grey, scale in images]
        started = time.process_time()
        pages = [
            replace(scan_symbols(grey, grey.shape[1] / width), page=page)
            for page, (grey, width) in enumerate(spoilt)
        ]
        transcription = transcribe(pages)
        seconds = drawing + time.process_time() - started
        yield name, replace(compare(transcription, truth), pages=len(pages), seconds=seconds)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--files", action="store_true")
    parser.add_argument("--copies", nargs="+", choices=COPIES, default=list(COPIES))
    options = parser.parse_args()
    print(f"{'':42} files  F1     median <0.5  Spearman  misrated  flagged     when clean  s/page")
    results = {name: [] for name in options.copies}
    for pdf in scans_in(FOLDER / "scans", held_out=not options.tuning):
        for name, result in measure(pdf, options.copies):
            results[name].append(result)
            if options.files:
                print(line(f"{pdf.stem}, {name}", [result], 0.5), flush=True)
    for name, own in results.items():
        print(line(name, own, 0.5))


if __name__ == "__main__":
    main()
