"""An excerpt as a WAV or MIDI file.

The window imports this module to hand its functions to another process, so the libraries that
they need load only when they are called.
"""

import struct
import wave
from pathlib import Path
from typing import BinaryIO

from core.model.score import Score
from core.playback.messages import SAMPLE_RATE
from core.playback.request import Excerpt, Options
from core.support.errors import HardbarsError
from core.support.outputs import SIGNATURE

LONGEST_HOURS = 4  # a WAV file ends at about six
_CHUNK_SECONDS = 5.0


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
    with path.open("wb") as file:
        with wave.open(file, "wb") as sound:
            sound.setparams((2, 2, SAMPLE_RATE, 0, "NONE", ""))
            while not (chunk := sequencer.next_chunk()).is_last:
                sound.writeframes(chunk.samples.tobytes())
            sound.writeframes(chunk.samples.tobytes())
        _sign_wav(file)


def _sign_wav(file: BinaryIO) -> None:
    """Append the chunk that names the software, which `wave` cannot write."""
    name = SIGNATURE.encode() + b"\0" * (2 - len(SIGNATURE) % 2)
    file.write(
        struct.pack("<4sI4s4sI", b"LIST", len(name) + 12, b"INFO", b"ISFT", len(name)) + name
    )
    size = file.tell()
    file.seek(4)
    file.write(struct.pack("<I", size - 8))
