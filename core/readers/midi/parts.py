"""Parts and staves from a MIDI file's tracks and channels."""

import re
from dataclasses import dataclass, replace

import numpy as np

from core.model.reach import OCTAVE, extremes, is_beyond_one_hand
from core.model.score import Ints, Part
from core.readers.midi.events import Events, Keys, texts
from core.readers.parts import PIANO_PROGRAMS, names_keyboard
from core.readers.players import Role, names_hand, roles, without_hand
from core.support import limits

_INSTRUMENTS = (  # General MIDI, a family a line
    "Piano,Piano,Electric piano,Piano,Electric piano,Electric piano,Harpsichord,Clavinet",
    "Celesta,Glockenspiel,Music box,Vibraphone,Marimba,Xylophone,Tubular bells,Dulcimer",
    "Organ,Organ,Organ,Church organ,Reed organ,Accordion,Harmonica,Bandoneon",
    "Guitar",
    "Bass",
    "Violin,Viola,Cello,Double bass,Strings,Strings,Harp,Timpani",
    "Strings,Strings,Strings,Strings,Choir,Voice,Voice,Orchestra",
    "Trumpet,Trombone,Tuba,Trumpet,Horn,Brass,Brass,Brass",
    "Saxophone,Saxophone,Saxophone,Saxophone,Oboe,English horn,Bassoon,Clarinet",
    "Piccolo,Flute,Recorder,Pan flute,Bottle,Shakuhachi,Whistle,Ocarina",
    *["Synthesiser"] * 3,
    "Sitar,Banjo,Shamisen,Koto,Kalimba,Bagpipe,Fiddle,Shehnai",
    "Percussion",
    "Sound effect",
)
# Files that never set a sound leave every track on the piano's.
_NOT_PIANO = re.compile(
    r"\b(vocal|voice\W*$|vox|sing|gesang|choir|viol|cello|fl[uöû]te|oboe|clarinet|bassoon|sax"
    r"|trumpet|horn|trombone|guitar|strings)",
    re.IGNORECASE,
)
# These are also the voices of a fugue, so they are sung only beside a track named as a keyboard.
_VOICE_PART = re.compile(r"\b(sopr|mezzo|alto|tenor|barit|melod)", re.IGNORECASE)
_NO_NAME = re.compile(r"\W*(track|staff|part|instrument|channel|untitled)?[\W\d]*", re.IGNORECASE)
_USUAL_NAMES = {Role.PUPIL: "Primo", Role.PARTNER: "Secondo", Role.ACCOMPANIMENT: "Accompaniment"}
_MOST_BEYOND_TWO_HANDS = 0.2  # the share of onsets
_MOST_ENTANGLED = 0.5


@dataclass(frozen=True, eq=False)
class _Stream:
    """The notes of one channel in one track."""

    rows: Ints
    channel: int
    program: int
    name: str
    is_accompanied: bool = False
    role: Role | None = None  # set only where the file has more than one player at the piano

    @property
    def is_piano(self) -> bool:
        is_other = self.is_accompanied or _NOT_PIANO.search(self.name)
        return self.program in PIANO_PROGRAMS and not is_other


@dataclass(frozen=True, eq=False)
class Layout:
    """The parts, and for each key pressed its part, its staff and its voice."""

    title: str
    parts: tuple[Part, ...]
    part: Ints
    staff: Ints
    voice: Ints


def lay_out(events: Events, keys: Keys) -> Layout:
    # The first track's name is the piece's, unless that track is one player among others.
    has_title = keys.track.min() > 0 or keys.track.max() == 0
    title = texts([events.track_names.get(0, b"")])[0] if has_title else ""
    part, staff, voice = (np.zeros(len(keys), dtype=np.int64) for _ in range(3))
    parts: list[Part] = []
    instruments = _instruments(_with_roles(_streams(events, keys, has_title), keys))
    for streams in instruments:
        streams.sort(key=lambda stream: -keys.pitch_midi[stream.rows].mean())
        apart = len(streams) != 2 or _are_hands(
            keys.take(streams[0].rows), keys.take(streams[1].rows)
        )
        top = parts[-1].staves.stop if parts else 0
        for index, stream in enumerate(streams):
            part[stream.rows] = len(parts)
            staff[stream.rows] = top + (index if apart else 0)
            voice[stream.rows] = index
        staves = range(top, top + (len(streams) if apart else 1))
        parts.append(_part(streams, staves, is_alone=len(instruments) == 1))
    is_named = not _NO_NAME.fullmatch(title) and title.lower() != "piano"
    return Layout(title if is_named else "", tuple(parts), part, staff, voice)


def _streams(events: Events, keys: Keys, has_title: bool) -> list[_Stream]:
    numbers, stream_of_key = np.unique(keys.track * 16 + keys.channel, return_inverse=True)
    limits.check_limit(len(numbers), limits.MAX_STAVES, "tracks and channels")
    programs = np.array(events.programs, dtype=np.int64).reshape(-1, 4)
    programs = programs[np.argsort(programs[:, 0], kind="stable")]
    streams = []
    for index, number in enumerate(numbers.tolist()):
        track, channel = divmod(number, 16)
        rows = np.flatnonzero(stream_of_key == index)
        set_by = (programs[:, 2] == channel) & (
            programs[:, 0] <= keys.on_tick[rows[len(rows) // 2]]
        )
        # Past sixteen instruments, tracks share a channel number on different ports.
        own = set_by & (programs[:, 1] == track)
        chosen = programs[own if own.any() else set_by, 3]
        name, instrument = texts(
            [names.get(track, b"") for names in (events.track_names, events.instrument_names)]
        )
        if (has_title and track == 0) or _NO_NAME.fullmatch(name):
            name = instrument
        streams.append(_Stream(rows, channel, int(chosen[-1]) if len(chosen) else 0, name))
    return [replace(each, is_accompanied=_is_accompanied(each, streams, keys)) for each in streams]


def _is_accompanied(stream: _Stream, streams: list[_Stream], keys: Keys) -> bool:
    """Whether a track is a soloist's, beside two others that are plainly the piano's."""
    if names_keyboard(stream.name):
        return False
    others = [each for each in streams if each is not stream]
    if _VOICE_PART.search(stream.name):
        return sum(names_keyboard(each.name) for each in others) > 1
    # Notation editors give each instrument a channel, and put a piano below its soloist.
    channels = [each.channel for each in streams]
    is_above = len(streams) == 3 and stream is streams[0]
    has_chords = np.count_nonzero(np.diff(keys.on_tick[stream.rows]) == 0) > len(stream.rows) / 50
    return is_above and channels[0] != channels[1] == channels[2] and not has_chords


def _with_roles(streams: list[_Stream], keys: Keys) -> list[_Stream]:
    """Tell the pupil's piano tracks from those of a duet partner or a backing."""
    pianos = [each for each in streams if each.is_piano]
    found = roles([each.name for each in pianos])
    hands = [
        each for each, role in zip(pianos, found, strict=True) if names_hand(each.name) and not role
    ]
    if Role.PUPIL in found:
        found = [role or Role.ACCOMPANIMENT for role in found]
    elif len(hands) > 1:
        sounds = {each.program for each in hands}
        found = [
            role or (None if each.program in sounds else Role.ACCOMPANIMENT)
            for each, role in zip(pianos, found, strict=True)
        ]
    elif not any(found) and len(pianos) == 4 and _needs_four_hands(pianos, keys):
        upper = sorted(pianos, key=lambda each: keys.pitch_midi[each.rows].mean())[2:]
        found = [Role.PUPIL if each in upper else Role.PARTNER for each in pianos]
    elif sum(names_keyboard(each.name) for each in pianos) - sum(map(bool, found)) < 2:
        # Beside a "Melody", the "Accompaniment" is the left hand.
        found = [None if role is Role.ACCOMPANIMENT else role for role in found]
    role_of = dict(zip(pianos, found, strict=True))
    return [replace(each, role=role_of.get(each)) for each in streams]


def _needs_four_hands(streams: list[_Stream], keys: Keys) -> bool:
    """Whether a key is often struck out of reach of both the lowest and the highest."""
    struck = keys.take(np.sort(np.concatenate([each.rows for each in streams])))
    time, low, high = extremes(struck.on_tick, struck.pitch_midi)
    moment, pitch = np.searchsorted(time, struck.on_tick), struck.pitch_midi
    is_beyond = np.minimum(pitch - low[moment], high[moment] - pitch) > OCTAVE
    return len(np.unique(moment[is_beyond])) > max(_MOST_BEYOND_TWO_HANDS * len(time), 2)


def _instruments(streams: list[_Stream]) -> list[list[_Stream]]:
    """Streams on one channel are one instrument, unless they are different players'.

    One player's pianos are one, unless each has two hands.
    """
    by_channel: dict[tuple[int, int, bool, Role | None], list[_Stream]] = {}
    for each in streams:
        by_channel.setdefault((each.channel, each.program, each.is_piano, each.role), []).append(
            each
        )
    groups = list(by_channel.values())
    for role in (None, *Role):
        pianos = [group for group in groups if group[0].is_piano and group[0].role is role]
        if any(len(group) == 1 for group in pianos):
            for group in pianos[1:]:
                pianos[0].extend(group)
                groups.remove(group)
    return groups


def _are_hands(upper: Keys, lower: Keys) -> bool:
    """Not so where one track needs both hands, or where the two share their chords at random."""
    if any(is_beyond_one_hand(keys.on_tick, keys.pitch_midi) for keys in (upper, lower)):
        return False
    times, lows, highs = zip(
        *(extremes(keys.on_tick, keys.pitch_midi) for keys in (upper, lower)), strict=True
    )
    _, above, below = np.intersect1d(times[0], times[1], assume_unique=True, return_indices=True)
    entangled = lows[0][above] < highs[1][below]
    return bool(entangled.sum() <= max(_MOST_ENTANGLED * len(above), 8))


def _part(streams: list[_Stream], staves: range, is_alone: bool) -> Part:
    first = streams[0]
    family = _INSTRUMENTS[first.program // 8].split(",")
    instrument = family[first.program % len(family)]
    if first.program in PIANO_PROGRAMS and not first.is_piano:
        return Part(first.name, staves)
    names = {stream.name for stream in streams if not _NO_NAME.fullmatch(stream.name)}
    if first.role and not is_alone:
        return Part(_player_name(streams, first.role), staves, instrument, first.program)
    # A lone track is often named after the piece or the recording.
    name = names.pop() if len(names) == 1 and not is_alone else instrument
    return Part(name, staves, instrument, first.program)


def _player_name(streams: list[_Stream], role: Role) -> str:
    """The tracks' own name for the player if that tells the role, else the usual one."""
    names = [without_hand(stream.name) for stream in streams]
    return next((name for name in names if roles([name]) == [role]), _USUAL_NAMES[role])
