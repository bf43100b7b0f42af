"""Steps for counting, and for fitting the hands together."""

from fractions import Fraction

import numpy as np

from core.model import note_names, words
from core.model.metre import Metre
from core.model.score import Hand
from core.remedies.advice.exercise import Key, Sketch
from core.remedies.advice.spot import Spot, Step
from core.technique.figures import naming
from core.technique.figures.rhythm_finders import counts_against

_PULSE_KEYS = {Hand.RIGHT: 48, Hand.LEFT: 72}  # for the other hand, by the hand that has the tune
_MOST_SPELT = 8  # sounds of a joint rhythm


def tap_against_beat(spot: Spot) -> Step:
    m, stroke = spot.motion, int(spot.rows[0])
    beat = float(m.beat_quarter[stroke])
    place = float(m.in_bar_quarter[stroke]) / beat
    beats = round(m.score.bars.metre_quarter[m.strokes.bar[stroke]] / beat)
    number, part = int(place) + 1, Fraction(place % 1).limit_denominator(12)
    coming = f"beat {number + 1}" if number < beats else "the next bar"
    when = {
        Fraction(1, 4): f"just after beat {number}",
        Fraction(1, 2): f"on the “and” of {number}",
        Fraction(1, 3): f"just after beat {number}",
    }.get(part, f"just before {coming}")
    unit = beat / 2 if part.denominator == 4 else beat
    text = (
        f"tap steady {_values(unit)} with the other hand, and count aloud; the "
        f"{m.letter(m.outer_note[stroke])} comes {when}, between two taps"
    )
    return spot.step([stroke], text, "against a steady pulse", lambda: _over_pulse(spot, unit))


def count_smallest(spot: Spot) -> Step:
    m, rows = spot.motion, spot.rows
    if spot.topic != "dotted":
        beats = round(m.score.bars.metre_quarter[m.strokes.bar[rows[0]]] / m.beat_quarter[rows[0]])
        text = (
            f"clap the rhythm from the {spot.name(rows[0])}, counting {words.number(beats)} to the "
            "bar aloud; then play it, still counting"
        )
        return spot.step(rows, text)
    long, short = m.until_next_quarter[rows].tolist()
    first, second = (m.letter(note) for note in m.outer_note[rows])
    first, second = (f"first {first}", "second") if first == second else (first, second)
    text = (
        f"count in {_values(short)}, {words.number(round(long / short))} for the {first} and one "
        f"for the {second}, which leads straight on"
    )
    unit = 2.0 ** round(np.log2(short))
    sketch = (lambda: _over_pulse(spot, unit)) if unit >= 0.25 else None
    return spot.step(rows, text, "counted out", sketch)


def count_triplets(spot: Spot) -> Step:
    rows = spot.rows[:3]
    names = naming.letters(spot.motion, spot.motion.outer_note[rows])
    return spot.step(rows, f"say “straw-ber-ry” evenly as you play {names}, leaning on the first")


def joint_rhythm(spot: Spot) -> Step:
    m, rows = spot.motion, spot.rows
    own, theirs = (int(count[0]) for count in counts_against(m, rows[:1]))
    other = naming.other_hand(spot.hand)
    partners = m.strokes.other[rows[0]] + np.arange(theirs)
    if own + theirs - 1 > _MOST_SPELT:
        text = (
            f"play each hand alone from the {spot.name(rows[0])} to where the hands next meet; "
            "then together, listening only for the two meeting points"
        )
        return spot.step(rows, text, is_for_both=True)
    sounds = [(n * theirs, spot.hand) for n in range(1, own)]
    sounds += [(n * own, other) for n in range(1, theirs)]
    order = ", ".join(hand.name.lower() for _, hand in sorted(sounds))
    text = (
        f"tap “together, {order}” on your knees until it is one rhythm; then play it slowly, "
        f"starting on {spot.name(rows[0])} in the {naming.hand_name(spot.hand)}"
    )

    def sketch() -> Sketch:
        unit = 0.5 if own * theirs == 6 else 0.25
        music = spot.sketch(Metre(3, 4), 60)
        for bar in range(2):
            for hand, strokes, length in ((spot.hand, rows, theirs), (other, partners, own)):
                for place, stroke in enumerate(strokes):
                    onset = 3 * bar + place * length * unit
                    music.put(spot.struck(stroke), onset, length * unit, hand)
        return music

    fits_a_bar = own * theirs in (6, 12)
    return spot.step(rows, text, "slowly", sketch if fits_a_bar else None, is_for_both=True)


def hands_apart(spot: Spot) -> Step:
    text = (
        f"play each hand alone, the {naming.hand_name(spot.hand)} from its "
        f"{spot.name(spot.rows[0])}; then join them a beat at a time, listening that they sound "
        "as one"
    )
    return spot.step(spot.rows, text, is_for_both=True)


def _values(quarters: float) -> str:
    name = note_names.notes(2.0 ** round(np.log2(quarters)) if quarters % 0.75 else quarters)
    return name or "the shortest notes"


def _over_pulse(spot: Spot, unit: float) -> Sketch:
    """The bar as it is written, and its landing note, while the other hand repeats one key."""
    m, s = spot.motion, spot.motion.strokes
    bar = int(s.bar[spot.rows[0]])
    metre = m.score.bars.metres[bar]
    music = spot.sketch(metre, min(60 * max(2 * unit, 0.75), 80))
    rows = np.flatnonzero((s.hand == spot.hand) & (s.bar == bar))
    onsets = m.in_bar_quarter[rows]
    lengths = np.minimum(m.until_next_quarter[rows], s.end_quarter[rows] - s.onset_quarter[rows])
    for stroke, onset, length in zip(rows.tolist(), onsets.tolist(), lengths.tolist(), strict=True):
        music.put(spot.struck(stroke), onset, max(length, 1 / 16), spot.hand)
    end, after = max(metre.bar_quarter, float(onsets[-1] + lengths[-1])), int(rows[-1]) + 1
    if after < len(m) and s.hand[after] == spot.hand and s.gap_quarter[after] <= metre.beat_quarter:
        onset = float(onsets[-1] + s.gap_quarter[after])
        end = onset + metre.beat_quarter - onset % metre.beat_quarter
        music.put(spot.struck(after), onset, end - onset, spot.hand)
    # The lowest note that sounds with it suits the harmony better than a fixed key would.
    bass = m.low_note[min(int(s.other[spot.rows[0]]), int(spot.rows[0]), key=s.low.item)]
    (key,) = spot.keys([bass])
    centre = _PULSE_KEYS[spot.hand]
    pulse = Key(centre + (key.pitch_midi + 5) % 12 - 5, key.spelling_fifths, 0)
    for tap in range(int(np.ceil(end / unit - 1e-6))):
        music.put([pulse], tap * unit, unit, naming.other_hand(spot.hand))
    return music
