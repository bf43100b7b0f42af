"""Steps for chords, broken or solid, and for moves of the whole hand.

Each gives None where its notes do not suit it.
"""

from itertools import groupby, pairwise

import numpy as np

from core.model.bar_range import BarRange
from core.model.player import Reach
from core.model.reach import OCTAVE
from core.model.score import Hand, Ints
from core.remedies.advice.exercise import Key, Sketch
from core.remedies.advice.spot import Spot, Step
from core.remedies.wide_chords import beyond_reach
from core.technique.figures import naming
from core.technique.figures.harmony import IS_IN_A_CHORD

_MOST_CHORDS = 8
_IF_SMALL = "If an octave is a stretch, do not hold it: let go of each key and swing to the next"


def block(spot: Spot) -> Step | None:
    m, pitch = spot.motion, spot.motion.score.played.pitch_midi
    groups = [
        sorted({int(pitch[n]): n for n in g[::-1]}.values(), key=pitch.item) for g in _groups(spot)
    ]
    groups = [next(same) for _, same in groupby(groups, lambda g: pitch[g].tolist())]
    groups = groups[:_MOST_CHORDS]
    chords = [group for group in groups if len(group) > 1]
    if not chords or any(np.ptp(pitch[g]) > (spot.reach or OCTAVE + 2) for g in chords):
        return None
    names = list(dict.fromkeys(naming.letters(m, group) for group in chords))
    if spot.topic == "broken-octaves":
        first = m.letter(chords[0][0])
        several = f"each pair as a solid octave, starting on {first}"
        pairs = several if len(names) > 1 else f"the two {first}s together, as a solid octave"
        text = f"play {pairs}; then rock between the notes from the forearm"
        if spot.reach is None:
            text += f". {_IF_SMALL}"
    elif spot.topic == "tremolo":
        text = f"play {names[0]} together; then shake between the notes from the forearm, lightly"
    elif len(names) == 1:
        again = " in each octave" * (len(chords) > 1)
        text = f"block {names[0]} as one chord{again}; then break it as written"
    else:
        named = naming.listed(names) if len(names) <= 3 else f"{', '.join(names[:2])} and the rest"
        text = f"block {named} as chords until the moves are easy; then break them as written"

    def sketch() -> Sketch:
        music = spot.sketch()
        for group in groups * (2 if len(groups) < 3 else 1):
            keys = spot.keys(group)
            music.play(keys if _fit(keys, spot.hand) else [k._replace(finger=0) for k in keys], 2)
        return music

    rows = m.strokes.of_note[[note for group in groups for note in group]]
    return spot.step([rows.min(), rows.max()], text, "blocked", sketch)


def bass_alone(spot: Spot) -> Step | None:
    m, rows = spot.motion, spot.reason.observation.strokes
    rows = rows[rows >= spot.rows[0]]
    basses = spot.changing(rows[m.is_bass[rows]])[:_MOST_CHORDS]
    if len(basses) < 3:
        return None
    text = (
        f"play only the bass notes, {spot.names(m.low_note[basses])}, until you can find them "
        "without looking; then put the chords back"
    )
    return spot.step(
        basses, text, "the bass alone", lambda: _in_turn(spot, [[*map(spot.notes, basses)]], 2)
    )


def there_and_back(spot: Spot) -> Step | None:
    m, rows = spot.motion, spot.reason.observation.example
    if len(rows) < 2:
        return None
    end = int(rows[1:][np.abs(np.diff(m.outer[rows])).argmax()])
    start = end - 1
    way = "up" if m.outer[end] > m.outer[start] else "down"
    here, there = ("the chord " * (len(spot.notes(n)) > 2) + spot.name(n) for n in (start, end))
    text = (
        f"jump from {here} {way} to {there} and back, five times; move at "
        f"once, and feel the key{'s' * (len(spot.notes(end)) > 1)} before you play"
    )
    return spot.step([start, end], text, "there and back", lambda: _to_and_fro(spot, start, end))


def move_early(spot: Spot) -> Step:
    m, (start, end) = spot.motion, spot.rows[-2:].tolist()
    before, after = spot.fingering().finger[m.outer_note[[start, end]]].tolist()
    way = "up" if m.outer[end] > m.outer[start] else "down"
    text = (
        f"practise just the move, from {naming.finger_name(before)} on "
        f"{m.letter(m.outer_note[start])} {way} to {naming.finger_name(after)} on "
        f"{m.letter(m.outer_note[end])}, until the hand knows its new place"
    )
    return spot.step([start, end], text, "the move alone", lambda: _to_and_fro(spot, start, end))


def thumbs_alone(spot: Spot) -> Step:
    m, rows = spot.motion, spot.changing(spot.rows)[:_MOST_CHORDS]
    inner, outer = m.low_note[rows], m.high_note[rows]
    inner, outer = (inner, outer) if spot.hand is Hand.RIGHT else (outer, inner)
    text = (
        f"play the thumb's notes alone, {spot.names(inner)}, with the hand relaxed; then the outer "
        "notes alone; then both"
    )
    return spot.step(
        rows, text, "thumbs alone, then the outer notes", lambda: _voices(spot, inner, outer)
    )


def moving_notes_alone(spot: Spot) -> Step:
    rows = spot.rows
    moving = spot.motion.line_note[rows[1::2]]
    text = (
        f"play only the notes that move, {spot.names(moving)}; then put the {spot.name(rows[0])}s "
        "back between them, much more softly"
    )
    lines = moving, spot.motion.line_note[rows]
    return spot.step(rows, text, "the moving notes first", lambda: _voices(spot, *lines))


def each_voice(spot: Spot) -> Step | None:
    m, rows = spot.motion, spot.changing(spot.rows)[:_MOST_CHORDS]
    if np.ptp(m.strokes.high[rows]) == 0:
        return None
    top, bottom = m.high_note[rows], m.low_note[rows]
    text = (
        f"play the top line alone, {spot.names(top)}, with the fingers that it will really have; "
        "then the bottom line; then everything together"
    )
    return spot.step(rows, text, "one line at a time", lambda: _voices(spot, top, bottom))


def chord_to_chord(spot: Spot) -> Step | None:
    m, s, rows = spot.motion, spot.motion.strokes, spot.rows
    ends = rows[1:][s.moves[rows[1:]] & (s.size[rows[1:]] > 1) & (s.size[rows[:-1]] > 1)]
    if not len(ends):
        chord = int(rows[s.size[rows].argmax()])
        text = f"shape {spot.name(chord)} in the air, and drop onto it so that it makes one sound"
        return spot.step([chord], text) if s.size[chord] > 1 else None
    change = np.abs(s.step[ends]) + np.bitwise_count(s.classes[ends] ^ s.classes[ends - 1])
    end = int(ends[change.argmax()])
    pitch = m.score.played.pitch_midi
    held = set(pitch[spot.notes(end - 1)].tolist())
    shared = [m.letter(note) for note in spot.notes(end) if pitch[note] in held]
    text = f"go back and forth between {spot.name(end - 1)} and {spot.name(end)}, "
    if shared:
        text += f"keeping your place by the {naming.listed(shared)} that they share"
    else:
        text += "making each shape in the air before you land"
    return spot.step(
        [end - 1, end], text, "chord to chord", lambda: _to_and_fro(spot, end - 1, end)
    )


def stay_in_keys(spot: Spot) -> Step:
    text = (
        f"repeat {spot.name(spot.rows[0])} without leaving the keys; let them push your fingers "
        "back up, and keep the wrist soft"
    )
    return spot.step(spot.rows, text)


def open_and_close(spot: Spot) -> Step:
    m, rows = spot.motion, spot.rows
    if len(rows) > 1:
        names = naming.letters(m, m.line_note[rows])
        return spot.step(rows, f"let the wrist carry you across {names}, instead of stretching")
    width = naming.from_to(m, m.low_note[rows[0]], m.high_note[rows[0]])
    text = f"open the hand {width} only as you get there, and relax it at once"
    if spot.reach is None and m.strokes.span[rows[0]] > OCTAVE:
        bar, onset = int(m.strokes.bar[rows[0]]), m.strokes.onset_quarter[rows[0]]
        for chord in beyond_reach(m.score, Reach(OCTAVE, OCTAVE), BarRange(bar, bar)):
            if (chord.onset_quarter, chord.hand) == (onset, spot.hand):
                text += f". If it is too wide, {chord.suggestion}"
    return spot.step(rows, text)


def hold_and_move(spot: Spot) -> Step:
    m, rows = spot.motion, spot.rows
    held = m.longest_note(rows[0])
    moving = rows if m.is_line[rows[0]] and m.line_note[rows[0]] != held else rows[1:]
    is_single = m.is_line[moving].all()
    others = spot.names(m.line_note[moving]) if is_single else "the chords beside it"
    text = (
        f"play the {m.letter(held)} firmly and keep it down, while you play {others} softly; "
        "listen for it right to its end"
    )
    return spot.step(rows, text)


def cross_silently(spot: Spot) -> Step:
    other = naming.hand_name(naming.other_hand(spot.hand))
    text = (
        f"leave the {other} on its keys, decide which hand goes on top, and travel silently to "
        f"{spot.name(spot.rows[0])} and back until it is easy"
    )
    return spot.step(spot.rows[:1], text)


def _groups(spot: Spot) -> list[list[int]]:
    """The notes of a broken figure, a handful at a time."""
    m, rows = spot.motion, spot.rows
    if spot.topic == "rolls":
        starts = np.intersect1d(m.rolls.first, spot.reason.observation.strokes).tolist()
        ends = m.rolls.last[m.rolls.first.searchsorted(starts)].tolist()
        rolled = [np.arange(a, b + 1) for a, b in zip(starts, ends, strict=True)] or [rows]
        return [m.notes_of(each).tolist() for each in rolled]
    if spot.topic == "tremolo":
        return [m.notes_of(rows[:2]).tolist()]
    if spot.topic == "broken-octaves":
        rows = spot.reason.observation.example
        pairs = zip(rows[::2], rows[1::2], strict=False)
        return [m.line_note[[a, b]].tolist() for a, b in pairs if m.distance[b] == OCTAVE]
    if spot.topic == "arpeggio":
        return _handfuls(spot, rows)
    rows = np.concatenate([run for run in spot.runs if run[-1] >= rows[0]])[: 4 * _MOST_CHORDS]
    # Harmony changes on the beat, so a group is a beat, or as many beats as hold three notes.
    parts: list[list[int]] = [[]]
    for stroke in rows.tolist():
        is_full = len(parts[-1]) >= 3 and m.is_on_beat[stroke]
        if parts[-1] and (is_full or stroke != parts[-1][-1] + 1 or not m.in_bar_quarter[stroke]):
            parts.append([])
        parts[-1].append(stroke)
    if spot.topic == "alberti":
        return [m.line_note[part].tolist() for part in parts]
    groups = [group for part in parts for group in _handfuls(spot, np.array(part))]
    return groups[next((n for n, group in enumerate(groups) if len(group) > 1), 0) :]


def _handfuls(spot: Spot, rows: Ints) -> list[list[int]]:
    """Cut wherever the next note leaves the chord, the hand's reach or its fingers' order."""
    groups: list[list[int]] = []
    held: list[Key] = []
    notes = spot.motion.line_note[rows].tolist()
    for note, key in zip(notes, spot.keys(notes), strict=True):
        is_new = all(key.pitch_midi != other.pitch_midi for other in held)
        keys = sorted([*held, key]) if is_new else held
        is_chord = IS_IN_A_CHORD[sum({1 << each.pitch_midi % OCTAVE for each in keys})]
        is_near = keys[-1].pitch_midi - keys[0].pitch_midi <= (spot.reach or OCTAVE)
        if held and is_chord and is_near and _fit(keys, spot.hand):
            groups[-1].append(note)
            held = keys
        else:
            groups.append([note])
            held = [key]
    return groups


def _fit(keys: list[Key], hand: Hand) -> bool:
    """Whether the fingers of these keys, from the lowest, can be down at once."""
    way = 1 if hand is Hand.RIGHT else -1
    return all(way * (upper.finger - lower.finger) > 0 for lower, upper in pairwise(keys))


def _in_turn(spot: Spot, phrases: list[list[list[int]]], length: float) -> Sketch:
    """Phrases of strokes in even notes, each ending at a barline."""
    music = spot.sketch()
    for *strokes, last in phrases:
        for notes in strokes:
            music.play(spot.keys(notes), length)
        music.land(spot.keys(last))
    return music


def _voices(spot: Spot, *voices: Ints) -> Sketch:
    return _in_turn(spot, [[[note] for note in voice.tolist()] for voice in voices], 1)


def _to_and_fro(spot: Spot, start: int, end: int) -> Sketch:
    """First with a rest in which to move, and then without."""
    music = spot.sketch()
    for stroke in (start, end, start, end):
        music.play(spot.struck(stroke), 1)
        music.play([], 1)
    for stroke in (start, end, start, end, start):
        music.play(spot.struck(stroke), 1)
    music.land(spot.struck(end))
    return music
