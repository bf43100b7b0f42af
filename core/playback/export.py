"""An excerpt as a WAV or MIDI file.

The window imports this module to hand its functions to another process, so the libraries that
they need load only when they are called.
"""

import wave
from contextlib import suppress
from pathlib import Path

from core.model.score import Score
from core.playback.messages import SAMPLE_RATE
from core.playback.request import Excerpt, Options
from core.support.errors import HardbarsError

LONGEST_HOURS = 4  # a WAV file ends at about six
_CHUNK_SECONDS = 5.0


def check_target(target: Path, score_file: Path) -> None:
    if target.suffix.lower() not in (".wav", ".mid", ".midi"):
        raise HardbarsError(f"Cannot write {target}: its name must end in .wav or .mid.")
    with suppress(OSError):
        if target.samefile(score_file):
            raise HardbarsError(f"Cannot write {target}: it is the score itself.")


def check_soundfont(path: Path) -> None:
    from core.playback.piano import Piano

    Piano(path)


def write_excerpt(
    score: Score, excerpt: Excerpt, options: Options, soundfont: Path | None, path: Path
) -> None:
    """Once through, in the format that the path's suffix names."""
    from core.playback import midi
    from core.playback.performance import perform
    from core.playback.piano import Piano
    from core.playback.sequencer import Sequencer

    assert not options.loop
    performance = perform(score, excerpt)
    if path.suffix.lower() != ".wav":
        path.write_bytes(midi.for_export(performance, options))
        return
    if performance.score.seconds / options.tempo > LONGEST_HOURS * 3600:
        raise HardbarsError(f"The sound would last longer than the limit of {LONGEST_HOURS} hours.")
    sequencer = Sequencer(performance, options, Piano(soundfont), _CHUNK_SECONDS)
    with path.open("wb") as file, wave.open(file, "wb") as sound:
        sound.setparams((2, 2, SAMPLE_RATE, 0, "NONE", ""))
        while True:
            chunk = sequencer.next_chunk()
            sound.writeframes(chunk.samples.tobytes())
            if chunk.is_last:
                return
