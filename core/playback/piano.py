"""The sampled piano: the first instrument of a SoundFont."""

import wave
from io import BytesIO
from pathlib import Path

import midirenderer
import numpy as np
from numpy.typing import NDArray

from core.playback import midi
from core.playback.keystrokes import Keystrokes
from core.playback.messages import SAMPLE_RATE
from core.playback.soundfont import first_preset
from core.support.errors import HardbarsError
from core.support.folders import package_folder

Sound = NDArray[np.float32]  # frames x 2 channels, from -1 to 1

_RING_SECONDS = 1.2  # for the dampers and the room, after the last key is let go
_TAPER = np.linspace(1, 0, SAMPLE_RATE // 5, dtype=np.float32)[:, None]
_MIDDLE_C = Keystrokes(*(np.array([value]) for value in (0.0, 0.3, 60, 80, 0)))
_MIDDLE_C_PEAK = 0.13  # leaves room for eight notes played fortissimo


class Piano:
    def __init__(self, soundfont: Path | None = None) -> None:
        path = soundfont or package_folder("pretty_midi") / "TimGM6mb.sf2"
        self._refusal = f"Cannot use {path} as a SoundFont"
        self._font = self._read(path)
        self._gain = 1.0
        if not (peak := float(abs(self.play(_MIDDLE_C)).max())):
            raise HardbarsError(f"{self._refusal}: its first instrument has no middle C.")
        self._gain = _MIDDLE_C_PEAK / peak  # fonts differ widely in loudness
        self._font = first_preset(self._font)
        self.size_bytes = len(self._font)

    def play(self, keys: Keystrokes) -> Sound:
        """From time 0 until the last note has died away. Holds the GIL throughout."""
        events = midi.for_synthesiser(keys, float(keys.end_seconds.max()) + _RING_SECONDS)
        try:
            rendered = midirenderer.render_wave_from(self._font, events)
        except BaseException as error:
            # Some damage makes the synthesiser panic, with an exception that cannot be imported.
            if type(error).__name__ not in ("RuntimeError", "PanicException"):
                raise
            is_sf3 = "SoundFont3" in str(error)
            cause = "it is compressed (.sf3); choose an .sf2 file" if is_sf3 else "it is damaged"
            raise HardbarsError(f"{self._refusal}: {cause}.") from error
        with wave.open(BytesIO(rendered)) as file:
            samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
        sound: Sound = samples.reshape(-1, 2) * np.float32(self._gain / 32768)
        sound[-len(_TAPER) :] *= _TAPER
        return sound

    def _read(self, path: Path) -> bytes:
        try:
            with path.open("rb") as file:
                if file.read(12)[8:] != b"sfbk":
                    raise HardbarsError(f"{self._refusal}: it is not an .sf2 file.")
            return path.read_bytes()
        except OSError as error:
            raise HardbarsError(f"{self._refusal}: {error.strerror or error}.") from error
