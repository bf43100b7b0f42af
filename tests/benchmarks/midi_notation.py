"""Draw every MIDI file of the corpora through our own notation, and check what Verovio made."""

import re
import time

import verovio

from core.notation.musicxml import to_musicxml
from core.readers.read import read_score
from core.support.errors import HardbarsError
from tests.support import DATA


def main():
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none"})
    print("folder        files    notes  notes lost  bars lost  writing / Verovio's load")
    for folder in ("midi-suite", "asap/performances", "asap/midi"):
        files = notes = lost_notes = lost_bars = writing = loading = 0
        for path in sorted((DATA / folder).glob("*.mid")):
            try:
                score = read_score(path)
            except HardbarsError:
                continue
            started = time.process_time()
            written = to_musicxml(score)
            middle = time.process_time()
            toolkit.loadData(written.decode())
            writing += middle - started
            loading += time.process_time() - middle
            drawn = set(re.findall(r'<g id="([mn]\d+)"', toolkit.renderToSVG(1)))
            files += 1
            notes += len(score.played)
            lost_notes += len({f"n{written_id}" for written_id in score.played.written_id} - drawn)
            lost_bars += len({f"m{bar}" for bar in range(len(score.bars))} - drawn)
        name = folder.removeprefix("asap/")
        print(f"{name:13}{files:6}{notes:9}{lost_notes:12}{lost_bars:11}{writing / loading:26.2f}")


if __name__ == "__main__":
    main()
