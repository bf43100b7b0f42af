"""Steps for runs, patterns and ornaments. Each gives None where its notes do not suit it."""

import numpy as np

from core.model import words
from core.model.metre import Metre
from core.model.pitch import class_name
from core.model.score import Hand, Ints, NoteFlag
from core.remedies.advice.exercise import Key, Sketch
from core.remedies.advice.spot import Spot, Step
from core.technique.figures import naming

_SLOW_SECONDS = 0.4  # between notes that need no drilling for speed
_QUICK_SECONDS = 0.17  # between repeated notes, below which one finger cannot keep up


def place_hand(spot: Spot) -> Step:
    m = spot.motion
    places = list({int(m.pitch[run].min()): run for run in spot.runs[::-1]}.values())
    places = sorted(places, key=lambda run: int(run[0]))[:4]
    first = places[0]
    keys = m.line_note[first[np.unique(m.pitch[first], return_index=True)[1]]]
    text = f"before you play, have a finger resting on each of {naming.letters(m, keys)}"
    if len(places) > 1:
        start = spot.name(places[1][0])
        text += f"; then practise moving silently to the next pattern, which starts on {start}"
    else:
        text += "; then play slowly, keeping the hand still"

    def sketch() -> Sketch:
        music = spot.sketch()
        for run in places:
            for stroke in run[:12][:-1]:
                music.play(spot.struck(stroke), 0.5)
            music.land(spot.struck(run[:12][-1]), 1)
            if music.now % 4:
                music.land([])
        return music

    return spot.step([first[0], places[:2][-1][0]], text, "one position at a time", sketch)


def stop_on_thumbs(spot: Spot) -> Step | None:
    m, rows = spot.motion, spot.line
    thumbs = rows[1:-1][spot.fingering().finger[m.line_note[rows[1:-1]]] == 1]
    if not len(thumbs):
        return None
    names = list(dict.fromkeys(m.letter(note) for note in m.line_note[thumbs]))
    where = f"on {naming.listed(names)}" if len(names) <= 4 else f"first on {names[0]}"
    text = (
        f"start on {spot.name(rows[0])} and stop whenever the thumb plays ({where}), "
        "until the next fingers are ready over their keys"
    )

    def sketch() -> Sketch:
        music = spot.sketch()
        for *group, stop in np.split(rows, rows.searchsorted(thumbs) + 1):
            if len(group) % 2:
                music.play([], 0.5)  # so that the stop falls on a beat
            for stroke in group:
                music.play(spot.struck(stroke), 0.5)
            music.land(spot.struck(stop), 4 if stop == rows[-1] else 2)
        return music

    return spot.step(rows, text, "stopping on the thumbs", sketch)


def dotted_rhythms(spot: Spot) -> Step | None:
    rows = spot.line
    gaps = spot.motion.strokes.gap_seconds[rows[1:]]
    if len(rows) < 5 or gaps.max() > min(_SLOW_SECONDS, 1.6 * gaps.min()):
        return None
    text = (
        f"take {words.number(len(rows))} notes, starting on {spot.name(rows[0])}, and play them "
        "long–short, then short–long, then evenly as written"
    )

    def sketch() -> Sketch:
        music = spot.sketch()
        for lengths in ((0.75, 0.25), (0.25, 0.75)):
            for place, stroke in enumerate(rows[:-1]):
                music.play(spot.struck(stroke), lengths[place % 2])
            music.land(spot.struck(rows[-1]))
        return music

    return spot.step(rows, text, "in dotted rhythms", sketch)


def bursts(spot: Spot) -> Step | None:
    """From beat to beat where the notes are even, and else in fours."""
    m, rows = spot.motion, spot.line
    to_a_beat = round(float(m.beat_quarter[rows[0]] / np.median(m.until_next_quarter[rows])))
    is_waltz = to_a_beat == 2 and m.strokes.beats[rows[0]] == 3
    size = 6 if is_waltz else 3 if to_a_beat in (3, 6, 12) else 4
    start = int(
        (m.in_bar_quarter[rows[:size]] == 0 if is_waltz else m.is_on_beat[rows[:size]]).argmax()
    )
    rows = rows[start:] if len(rows) - start > size else rows
    if len(rows) <= size:
        return None
    rows = rows[: (len(rows) - 1) // size * size + 1]
    if m.is_line[rows[: size + 1]].all() and len(set(m.pitch[rows[:size]] % 12)) > 2:
        first = naming.letters(m, m.line_note[rows[: size + 1]])
        burst = f"{words.number(size + 1)} notes at a time, starting with {first}"
    else:
        count = words.number(size + 1) + " notes" * bool(m.is_line[rows[0]])
        burst = f"{count} at a time, starting on {m.letter(m.outer_note[rows[0]])}"
    text = f"play in short bursts, {burst}; stop after each and let the wrist go loose"

    def sketch() -> Sketch:
        music = spot.sketch(Metre(3, 4), 72 if is_waltz else 60)
        for first in range(0, len(rows) - 1, size):
            for stroke in rows[first : first + size]:
                music.play(spot.struck(stroke), 0.25 if is_waltz else 1 / size)
            music.now = round(2 * music.now) / 2
            music.play(spot.struck(rows[first + size]), 0.5 if is_waltz else 1)
            music.play([], 1)
        return music

    return spot.step(rows, text, "in short bursts", sketch)


def change_fingers(spot: Spot) -> Step:
    rows, name = spot.rows, spot.name(spot.rows[0])
    if np.median(spot.motion.strokes.gap_seconds[rows[1:]]) > _QUICK_SECONDS:
        text = f"keep the fingertip on the {name}, and let the key rise under it between the notes"
        return spot.step(rows, text)
    fingers = (3, 2, 1) if len(rows) % 3 == 0 else (4, 3, 2, 1)
    text = (
        f"try a new finger for each {name}, {'-'.join(map(str, fingers))}, "
        "drawing each one towards the palm"
    )

    def sketch() -> Sketch:
        music, (key,) = spot.sketch(Metre(len(fingers), 4)), spot.struck(rows[0])
        for length, times in ((1, 1), (0.5, 2)):
            for finger in fingers * times:
                music.play([key._replace(finger=finger)], length)
        music.land([key._replace(finger=fingers[0])])
        return music

    return spot.step(rows, text, "changing fingers", sketch)


def measured_trill(spot: Spot) -> Step:
    m, rows = spot.motion, spot.rows
    if len(rows) > 1:
        main, other = (spot.notes(stroke)[-1] for stroke in rows[:2])
        pair = f"{m.letter(main)} and {m.letter(other)}"
    else:
        main = int(m.notes_with(rows, NoteFlag.TRILL)[-1])
        pair = f"{m.letter(main)} and {class_name(_note_above(spot, main)[1])}"
    text = f"measure the trill on {pair}: two notes to a slow beat, then four, ending on the beat"

    def sketch() -> Sketch:
        music, (key,) = spot.sketch(), spot.keys([main])
        if len(rows) > 1:
            (partner,) = spot.keys([other])
        else:
            lower, upper = (2, 3) if spot.hand is Hand.RIGHT else (2, 1)
            key, partner = key._replace(finger=lower), Key(*_note_above(spot, main), upper)
        for count in (2, 4):
            for place in range(2 * count):
                music.play([(key, partner)[place % 2]], 1 / count)
            music.land([key])
        return music

    return spot.step(rows, text, "a measured trill", sketch)


def without_ornaments(spot: Spot) -> Step:
    rows = spot.rows
    if spot.topic == "graces":
        what, name = "grace notes", spot.motion.letter(spot.motion.outer_note[rows[0]])
    else:
        what, name = "ornaments", spot.motion.letter(spot.reason.notes[0])
    text = f"leave out the {what} until the {name} comes exactly in time; then slip them in lightly"
    return spot.step(rows, text)


def name_accidentals(spot: Spot) -> Step:
    m, notes = spot.motion, spot.reason.notes
    names = list(dict.fromkeys(naming.accidental(m, note) for note in notes))[:4]
    text = f"circle each {naming.listed(names)}, and find them on the keys before you play"
    return spot.step(spot.reason.observation.strokes, text)


def _note_above(spot: Spot, note: int) -> tuple[int, int]:
    """The pitch and spelling of the next letter up: as it is played nearby, or else in the key."""
    score = spot.motion.score
    played = score.played
    pitch, spelling, bar = (
        int(c[note]) for c in (played.pitch_midi, played.spelling_fifths, played.bar)
    )
    tone, semitone = spelling + 2, spelling - 5
    near: Ints = np.flatnonzero(
        (abs(played.bar - bar) <= 1) & np.isin(played.spelling_fifths, (tone, semitone))
    )
    if len(near):
        is_tone = played.spelling_fifths[near[np.abs(near - note).argmin()]] == tone
    else:
        is_tone = tone <= score.bars.key_fifths[bar] + 5
    return (pitch + 2, tone) if is_tone else (pitch + 1, semitone)
