"""The process that renders each chunk as the speaker asks for it."""

from functools import lru_cache
from multiprocessing.queues import Queue

from core.playback.messages import Delivery, Ended, Load, More, Play, Report, received
from core.playback.performance import perform
from core.playback.piano import Piano
from core.playback.request import Options
from core.playback.sequencer import Sequencer
from core.support.errors import HardbarsError

_CHUNK_SECONDS = 0.2  # a change of tempo or hand is heard two or three chunks later


def serve(inbox: "Queue[object]", speaker: "Queue[object]", window: "Queue[object]") -> None:
    piano_of = lru_cache(maxsize=1)(Piano)
    take, sequencer = 0, None
    for message in received(inbox, speaker, window):
        try:
            match message:
                case Load(soundfont):
                    piano_of(soundfont)
                case Play(take, score, excerpt, options, soundfont):
                    sequencer = None
                    piano = piano_of(soundfont)
                    sequencer = Sequencer(perform(score, excerpt), options, piano, _CHUNK_SECONDS)
                    speaker.put(Delivery(take, sequencer.next_chunk()))
                case More() if sequencer and message.take == take:
                    speaker.put(Delivery(take, sequencer.next_chunk()))
                case Options() if sequencer:
                    sequencer.options = message
        except HardbarsError as error:
            if not isinstance(message, Load):  # pressing Play will meet the same fault
                window.put(Report(take, Ended(str(error))))
