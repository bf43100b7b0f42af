"""The process that feeds the audio device, and does nothing else that could hold it up."""

import time
from collections.abc import Generator
from contextlib import suppress
from multiprocessing.queues import Queue
from typing import Any

import miniaudio

from core.playback.audio_buffer import AudioBuffer
from core.playback.messages import SAMPLE_RATE, Delivery, Ended, Hush, Report, received

NO_DEVICE = (
    "There is no audio device to play on. Connect speakers or headphones and try again, "
    "or export the passage as a WAV or MIDI file."
)
DEVICE_LOST = "The audio device stopped. Check that it is connected, and press Play again."

# With PulseAudio, miniaudio buffers one period however many are asked for, so it must be long.
_PERIOD_MS, _PERIODS = 60, 2
_PATIENCE_SECONDS = 3.0  # for a device that asks for no sound


def serve(
    inbox: "Queue[object]", renderer: "Queue[object]", window: "Queue[object]", silent: bool
) -> None:
    buffer = AudioBuffer(renderer.put, window.put, delay_seconds=_PERIOD_MS / 1000)
    device = _Device(buffer, silent)
    with suppress(miniaudio.MiniaudioError):  # nobody needs to know before she presses Play
        device.open()
    for message in received(inbox, renderer, window):
        problem = ""
        match message:
            case Hush(take):
                buffer.hush(take)
            case Delivery(take, chunk) if take >= buffer.take:
                buffer.add(take, chunk)
                try:
                    device.start()
                except miniaudio.MiniaudioError:
                    problem = NO_DEVICE
            case None if not buffer.is_busy:
                device.rest()
            case None if device.is_stuck():
                problem = DEVICE_LOST
        if problem:
            window.put(Report(buffer.take, Ended(problem)))
            buffer.hush(buffer.take + 1)
            buffer.drain(SAMPLE_RATE)
            device.close()


class _Device:
    def __init__(self, buffer: AudioBuffer, silent: bool) -> None:
        self._buffer = buffer
        # Left to choose, miniaudio falls back on its null backend and plays to nobody.
        null = miniaudio.Backend.NULL
        unreal = {null, miniaudio.Backend.CUSTOM}
        real = [each for each in miniaudio.Backend if each not in unreal]
        self._backends = [null] if silent else real
        self._device: Any = None
        self._last_call = 0.0

    def open(self) -> None:
        self._device = self._device or miniaudio.PlaybackDevice(
            sample_rate=SAMPLE_RATE,
            buffersize_msec=_PERIOD_MS,
            callback_periods=_PERIODS,
            backends=self._backends,
            app_name="Hardbars",
        )

    def start(self) -> None:
        try:
            self._start()
        except miniaudio.MiniaudioError:
            self.close()  # the device that was opened earlier may have been unplugged since
            self._start()

    def _start(self) -> None:
        self.open()
        if not self._device.running:
            self._last_call = time.monotonic()
            next(feed := self._feed())
            self._device.start(feed)

    def rest(self) -> None:
        if self._device:
            with suppress(miniaudio.MiniaudioError):
                self._device.stop()

    def is_stuck(self) -> bool:
        return time.monotonic() - self._last_call > _PATIENCE_SECONDS

    def close(self) -> None:
        if self._device:
            self._device.close()
        self._device = None

    def _feed(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            self._last_call = time.monotonic()
            frames = yield self._buffer.drain(frames)
