"""Engrave a corpus with Verovio in many styles, as SVG pages to train the detector on."""

import csv
import gzip
import multiprocessing
import random
import re
from pathlib import Path

import verovio

FONTS = ("Leipzig", "Leipzig", "Bravura", "Bravura", "Leland", "Gootville", "Petaluma")
PAGES_A_SCORE = 2
LARGEST_SCORE = {".krn": 40_000, ".mxl": 40_000}  # bytes; longer scores take long to lay out
LARGEST_PLAIN_SCORE = 700_000
# The benchmarks hold these works out, so the detector never trains on them. The first line covers
# the scans, and the others the PDFs from notation programs.
MEASURED_WORKS = re.compile(
    r"haydn|scarlatti|joplin|chopin.*ma[sz]ur|(mozart|beethoven).*sonat[ae]"
    r"|grieg.*op\. (12,[346]|38,1|43,[2345])\b|schumann.*op\. (15,6|15,11|68,10)\b"
    r"|chopin.*op\. 28,2\b|mozart.*KV (331|397)|bach.*BWV (Anhang 114|988|996)",
    re.IGNORECASE,
)


def training_scores(corpus: Path) -> list[Path]:
    """The files of the corpus's manifest.csv that may be trained on, in a fixed random order."""
    with (corpus / "manifest.csv").open(encoding="utf-8") as manifest:
        paths = [
            corpus / row["path"]
            for row in csv.DictReader(manifest)
            if not MEASURED_WORKS.search(f"{row['composer']} {row['title']} {row['path']}")
        ]
    random.Random(0).shuffle(paths)
    return [
        path
        for place, path in enumerate(paths)
        if path.stat().st_size < LARGEST_SCORE.get(path.suffix, LARGEST_PLAIN_SCORE)
        # The first books of Mikrokosmos are many and show little.
        and ("mikrokosmos" not in path.parts or place % 4 == 0)
    ]


def engrave_corpus(corpus: Path, folder: Path) -> None:
    """Write some pages of each training score into `folder`, as gzipped SVG."""
    folder.mkdir(parents=True, exist_ok=True)
    for seed, score in enumerate(training_scores(corpus)):
        # Verovio crashes on a few files, and takes only its own process with it.
        process = multiprocessing.Process(target=_engrave, args=(score, folder, seed))
        process.start()
        process.join(60)
        process.kill()


def engrave_whole(score: Path) -> list[bytes]:
    """Every page of a score, as SVG."""
    toolkit = _loaded(score, random.Random(0))
    return [toolkit.renderToSVG(page + 1).encode() for page in range(toolkit.getPageCount())]


def _loaded(score: Path, chance: random.Random) -> verovio.toolkit:
    """A toolkit with the score laid out. It has no pages if the score cannot be read."""
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions(_style(chance))
    toolkit.loadFile(str(score))
    return toolkit


def _engrave(score: Path, folder: Path, seed: int) -> None:
    chance = random.Random(seed)
    toolkit = _loaded(score, chance)
    pages = range(1, toolkit.getPageCount() + 1)
    for page in chance.sample(pages, min(PAGES_A_SCORE, len(pages))):
        svg = toolkit.renderToSVG(page).encode()
        (folder / f"{seed:03}-{page:02}.svg.gz").write_bytes(gzip.compress(svg, 3))


def _style(chance: random.Random) -> dict[str, object]:
    """Verovio's options, leaning to the tight spacing of old editions."""
    return {
        "font": chance.choice(FONTS),
        "breaks": "auto",
        "footer": "none",
        "adjustPageHeight": True,
        "spacingLinear": chance.uniform(0.1, 0.25),
        "spacingNonLinear": chance.uniform(0.42, 0.6),
        "spacingStaff": chance.randint(6, 13),
        "spacingSystem": chance.randint(2, 8),
        "beamMaxSlope": chance.randint(8, 20),
        "graceFactor": chance.uniform(0.58, 0.75),
        "slurMidpointThickness": chance.uniform(0.3, 0.7),
        "tieMidpointThickness": chance.uniform(0.3, 0.7),
        "barLineSeparation": chance.uniform(0.5, 1.0),
        "thickBarlineThickness": chance.uniform(0.7, 1.3),
        "ledgerLineExtension": chance.uniform(0.35, 0.8),
    }
