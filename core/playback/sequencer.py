"""Plays a performance on the piano, a chunk at a time.

The notes that begin in a chunk are rendered to their ends, and what rings on is added to the
chunks that follow. So a loop has no seam, and options can change between any two chunks.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core.model.score import Hand
from core.playback.clicks import Clicks, click_sound
from core.playback.keystrokes import Keystrokes
from core.playback.messages import SAMPLE_RATE, Chunk, Moment
from core.playback.performance import Performance
from core.playback.piano import Piano, Sound
from core.playback.request import Options

_LONGEST_NOTE_SECONDS = 8.0  # by when a piano has little left to say
_SHORTEST_LAP_SECONDS = 0.1
_MOMENT_FRAMES = SAMPLE_RATE // 100
_FONT_BYTES_A_SECOND = 150e6  # the synthesiser reads the whole font again for every chunk
_SLACK_SECONDS = 1e-9


class Sequencer:
    def __init__(
        self, performance: Performance, options: Options, piano: Piano, chunk_seconds: float
    ) -> None:
        self.options = options
        self._performance, self._piano = performance, piano
        self._chunk_seconds = max(chunk_seconds, piano.size_bytes / _FONT_BYTES_A_SECOND)
        self._length = max(performance.score.seconds, _SHORTEST_LAP_SECONDS)
        self._position = float(performance.count_in.onset_seconds[0]) if options.count_in else 0.0
        self._lap = 0
        self._ringing: Sound = np.zeros((0, 2), np.float32)

    def next_chunk(self) -> Chunk:
        if self._position >= self._length:
            if not self.options.loop:
                silence = self._moment(self._length, frozenset())
                return Chunk(_as_pcm(self._ringing), ((0, silence),), is_last=True)
            self.options = replace(self.options, tempo=self.options.next_tempo)
            self._position, self._lap = 0.0, self._lap + 1
        start, tempo = self._position, self.options.tempo
        frames = round(self._chunk_seconds * SAMPLE_RATE)
        stop = start + frames / SAMPLE_RATE * tempo
        if self._length - stop < (stop - start) / 2:
            stop, frames = self._length, round((self._length - start) / tempo * SAMPLE_RATE)

        keys = self._performance.keystrokes.heard(self.options.hand)
        sounds = self._performance.sounds.heard(self.options.hand)
        self._strike(sounds.take(slice(*sounds.onset_seconds.searchsorted([start, stop]))))
        self._click(self._performance.count_in, stop)
        if self.options.metronome:
            self._click(self._performance.beats, stop)
        self._mix(np.zeros((0, 2), np.float32), frames)
        held = keys.take((keys.onset_seconds < stop) & (keys.end_seconds > start))
        chunk = Chunk(_as_pcm(self._ringing[:frames]), self._moments(held, frames))
        self._position, self._ringing = stop, self._ringing[frames:]
        return chunk

    def _strike(self, keys: Keystrokes) -> None:
        if len(keys):
            onset = (keys.onset_seconds - self._position) / self.options.tempo
            end = (keys.end_seconds - self._position) / self.options.tempo
            end = np.minimum(end, onset + _LONGEST_NOTE_SECONDS)
            self._mix(self._piano.play(replace(keys, onset_seconds=onset, end_seconds=end)), 0)

    def _click(self, clicks: Clicks, stop: float) -> None:
        due = clicks.take(slice(*clicks.onset_seconds.searchsorted([self._position, stop])))
        for seconds, is_downbeat in zip(due.onset_seconds, due.is_downbeat, strict=True):
            frame = round((seconds - self._position) / self.options.tempo * SAMPLE_RATE)
            self._mix(click_sound(is_downbeat, SAMPLE_RATE).astype(np.float32)[:, None], frame)

    def _mix(self, sound: Sound, frame: int) -> None:
        if (missing := frame + len(sound) - len(self._ringing)) > 0:
            self._ringing = np.pad(self._ringing, ((0, missing), (0, 0)))
        self._ringing[frame : frame + len(sound)] += sound

    def _moments(self, keys: Keystrokes, frames: int) -> tuple[tuple[int, Moment], ...]:
        keys = keys.take(keys.hand != Hand.NONE)
        moments: list[tuple[int, Moment]] = []
        for frame in range(0, frames, _MOMENT_FRAMES):
            now = self._position + frame / SAMPLE_RATE * self.options.tempo + _SLACK_SECONDS
            is_down = (keys.onset_seconds <= now) & (keys.end_seconds > now)
            down = zip(
                keys.pitch_midi[is_down].tolist(), map(Hand, keys.hand[is_down]), strict=True
            )
            moment = self._moment(now, frozenset(down))
            if not moments or moment != moments[-1][1]:
                moments.append((frame, moment))
        return tuple(moments)

    def _moment(self, seconds: float, keys: frozenset[tuple[int, Hand]]) -> Moment:
        quarter = self._performance.written_quarter(seconds)
        return Moment(quarter, keys, self._lap, self.options.tempo)


def _as_pcm(sound: Sound) -> NDArray[np.int16]:
    """The loudest chords are rounded off rather than clipped."""
    return np.asarray(np.rint(np.tanh(sound) * 32767), np.int16)
