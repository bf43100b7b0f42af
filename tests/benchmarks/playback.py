"""Time from the key to the first sound, and what a busy window does to the playing.

The sound goes to the audio library's silent device, which runs in real time. A note counts as
heard when the device's buffer has played up to it. The peer renders the whole piece first, as a
player without streaming would.
"""

import ctypes
import statistics
import sys
import time
from contextlib import closing

from core.library.samples import samples
from core.playback.messages import Ended
from core.playback.performance import perform
from core.playback.piano import Piano
from core.playback.player import AudioPlayer
from core.playback.request import Excerpt, Options
from core.readers.read import read_score
from tests.support import CASES, DATA

SMALLEST = CASES / "worked-example.musicxml"
LARGEST = DATA / "henle/scores/dcml/liszt_pelerinage_161.07_Apres_une_lecture_du_Dante.mxl"
PRESSES = 15
STALL_MS = 50


def first_sound_ms(player, score, excerpt, options):
    start = time.perf_counter()
    player.play(score, excerpt, options, None)
    while not (events := list(player.events())):
        time.sleep(0.001)
    assert not isinstance(events[0], Ended), events[0]
    waited = time.perf_counter() - start
    player.stop()
    time.sleep(0.4)
    return 1000 * waited


def hold_the_gil():
    if sys.platform == "win32":
        ctypes.PyDLL("kernel32").Sleep(STALL_MS)
    else:
        ctypes.PyDLL(None).usleep(1000 * STALL_MS)


def late_ms(player, score):
    """How much longer five laps take than they should, with the GIL held nearly all the time."""
    excerpt = Excerpt(1, 2)
    player.play(score, excerpt, Options(loop=True), None)
    laps = {}
    while len(laps) < 7:
        for moment in player.events():
            laps.setdefault(moment.lap, time.perf_counter())
        hold_the_gil() if 1 < len(laps) < 6 else time.sleep(0.001)
    return 1000 * (laps[6] - laps[1] - 5 * perform(score, excerpt).score.seconds)


def main():
    paths = [SMALLEST, LARGEST if LARGEST.is_file() else samples()[0].path]
    print(f"{'notes':>7} {'median ms':>10} {'worst ms':>9} {'cold ms':>8} {'peer ms':>8}  score")
    for path in paths:
        score = read_score(path)
        with closing(AudioPlayer(silent=True)) as player:
            cold = first_sound_ms(player, score, Excerpt(), Options())
            waits = [
                first_sound_ms(
                    player,
                    score,
                    Excerpt(len(score.bars) * press // PRESSES),
                    Options(tempo=(1, 0.6, 0.2)[press % 3]),
                )
                for press in range(PRESSES)
            ]
        start = time.process_time()
        Piano().play(perform(score, Excerpt()).keystrokes)
        peer = 1000 * (time.process_time() - start)
        figures = f"{statistics.median(waits):10.0f} {max(waits):9.0f} {cold:8.0f} {peer:8.0f}"
        print(f"{len(score.notes):7} {figures}  {path.name}")
    with closing(AudioPlayer(silent=True)) as player:
        late = late_ms(player, read_score(samples()[0].path))
    print(f"Five laps under {STALL_MS} ms stalls of the window end {late:.0f} ms late.")


if __name__ == "__main__":
    main()
