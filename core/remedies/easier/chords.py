"""Operations that leave the rhythm alone: fewer ornaments, and fewer notes at once.

Each takes a bar, a hand and that hand's tones as they now stand, and gives its new tones.
"""

from itertools import pairwise
from statistics import median_low

from core.model.pitch import MIDDLE_C
from core.model.reach import OCTAVE
from core.model.score import Hand, NoteFlag
from core.remedies.easier.bars import Bar, Tone, Tones, graces, strokes
from core.remedies.easier.harmony import harmony_of

_ORNAMENTS = int(NoteFlag.TRILL | NoteFlag.ORNAMENT)
_ROLLED = int(NoteFlag.ROLLED)
_QUICK_SECONDS = 0.26
_APPOGGIATURA_SECONDS = 0.5  # the shortest note that leaves time to lean on one


def outer(stroke: Tones, hand: int) -> Tone:
    """The note that a hand keeps to the last: the melody, or else its outermost."""
    if tune := [tone for tone in stroke if tone.rank]:
        return tune[-1]
    return stroke[-1] if hand == Hand.RIGHT else stroke[0]


def drop_ornaments(bar: Bar, hand: int, tones: Tones) -> Tones:
    """A lone grace note that leans on a long melody note from a step above stays."""
    kept = [
        t._replace(flags=t.flags & ~_ORNAMENTS) if t.flags & _ORNAMENTS else t
        for t in tones
        if not t.grace
    ]
    small = graces(tones)
    for grace in small:
        is_alone = sum(other.start == grace.start for other in small) == 1
        if is_alone and bar.is_on(grace.start, bar.beat):
            kept += [
                grace
                for tone in kept
                if tone.start == grace.start and tone.rank and 0 < grace.pitch - tone.pitch <= 2
                if bar.seconds(tone.end - tone.start) >= _APPOGGIATURA_SECONDS
            ]
    return kept


def drop_octaves(bar: Bar, hand: int, tones: Tones) -> Tones:
    """The melody keeps its top note. A deep bass keeps its upper one, if that is the lowest."""
    struck = strokes(tones)
    lows = [stroke[0].pitch for stroke in struck if _is_doubled(stroke, stroke[0])]
    may_rise = hand == Hand.LEFT and median_low(lows or [0]) < MIDDLE_C - 15
    kept = graces(tones)
    for stroke in struck:
        edge = outer(stroke, hand)
        if (
            may_rise
            and len(stroke) > 1
            and stroke[1].pitch == stroke[0].pitch + OCTAVE == edge.pitch + OCTAVE
        ):
            edge = stroke[1]._replace(rank=edge.rank, end=max(edge.end, stroke[1].end))
        kept += [edge, *(tone for tone in stroke if tone.pitch_class != edge.pitch_class)]
    return kept


def _is_doubled(stroke: Tones, tone: Tone) -> bool:
    return any(abs(other.pitch - tone.pitch) == OCTAVE for other in stroke)


def join_broken_octaves(bar: Bar, hand: int, tones: Tones) -> Tones:
    """Each quick pair becomes its first note, or in a deep bass its upper one."""
    struck = strokes(tones)
    pairs = [
        (first[0], second[0])
        for first, second in pairwise(struck)
        if len(first) == len(second) == 1 and abs(first[0].pitch - second[0].pitch) == OCTAVE
        if bar.seconds(gap := second[0].start - first[0].start) < _QUICK_SECONDS
        if bar.is_on(first[0].start, 2 * gap) and second[0].end <= second[0].start + gap
        if bar.beat % (2 * gap) == 0
    ]
    if len(pairs) < 2:
        return tones
    is_deep = hand == Hand.LEFT and min(min(a.pitch, b.pitch) for a, b in pairs) < MIDDLE_C - 17
    joined = [
        first._replace(
            end=second.end, pitch=max(first.pitch, second.pitch) if is_deep else first.pitch
        )
        for first, second in pairs
    ]
    gone = {tone for pair in pairs for tone in pair}
    return joined + [tone for tone in tones if tone not in gone]


def thin_chords(bar: Bar, hand: int, tones: Tones, most: int) -> Tones:
    """Doublings go first, then the fifth. What is left lies within an octave and the reach."""
    kept = graces(tones)
    span = min(bar.reach[hand], OCTAVE)
    for stroke in strokes(tones):
        is_easy = len(stroke) <= most and stroke[-1].pitch - stroke[0].pitch <= span
        kept += stroke if is_easy else _thinned(bar, hand, stroke, most, span)
    return kept


def _thinned(bar: Bar, hand: int, stroke: Tones, most: int, span: int) -> Tones:
    edge = outer(stroke, hand)
    start = bar.floor(edge.start, bar.beat)
    harmony = harmony_of(bar, start, start + bar.beat)
    elsewhere = {
        tone.pitch_class
        for tone in bar.sounding(start, edge.start + 1)
        if (tone.hand != hand and (tone.rank or hand == Hand.RIGHT)) or tone.start < edge.start
    }

    def worth(tone: Tone) -> float:
        distance = abs(tone.pitch - edge.pitch)
        is_held = tone.end > edge.end  # as a suspension is
        need = harmony.need(tone.pitch) + 9 * tone.rank + is_held
        return need - 1.3 * (tone.pitch_class in elsewhere) - (distance <= 2) - distance / 24

    chord = [edge]
    for tone in sorted(stroke, key=worth, reverse=True):
        is_new = all(tone.pitch_class != other.pitch_class for other in chord)
        pitches = [tone.pitch, *(other.pitch for other in chord)]
        if is_new and len(chord) < most and max(pitches) - min(pitches) <= span:
            chord.append(tone)
    return [tone._replace(flags=tone.flags & ~_ROLLED) for tone in chord]


def share_with_free_hand(bar: Bar, hand: int, tones: Tones) -> Tones:
    """In a bar where the left hand rests, it takes the notes under the right hand's top line."""
    is_busy = any(tone.hand == Hand.LEFT for tone in bar.tones + bar.others)
    lower = [tone for tone in tones if not tone.rank and not tone.grace]
    if hand == Hand.LEFT or is_busy or len(lower) == len(tones):
        return tones
    tops = [stroke[-1] for stroke in strokes(lower)]
    given = [
        tone._replace(hand=Hand.LEFT, end=min(tone.end, bar.length, after))
        for tone, after in zip(tops, [*(top.start for top in tops[1:]), bar.length], strict=False)
    ]
    return [tone for tone in tones if tone not in lower] + given


def inner_voices_on_beats(bar: Bar, hand: int, tones: Tones) -> Tones:
    """What moves under the melody is struck only on the beats or with the melody, and held."""
    inner = [tone for tone in tones if not tone.rank and not tone.grace and tone.hand == hand]
    tune = {tone.start for tone in tones if tone.rank}
    moving = [t for t in inner if t.start not in tune and not bar.is_on(t.start, bar.beat)]
    if not tune or not moving:
        return tones
    staying = [tone for tone in inner if tone not in moving]
    kept = [tone for tone in tones if tone not in inner]
    for tone in staying:
        later = (other.start for other in staying if other.start > tone.start)
        limit = min([bar.floor(tone.start, bar.beat) + bar.beat, bar.length, *later])
        is_followed = any(tone.start < other.start < limit for other in moving)
        kept.append(tone._replace(end=max(tone.end, limit)) if is_followed else tone)
    return kept


def one_line(bar: Bar, hand: int, tones: Tones) -> Tones:
    """The melody alone, or else the hand's outer notes. Each is let go as the next is struck."""
    own = [tone for tone in tones if tone.hand == hand]
    if hand == Hand.RIGHT and any(t.rank for t in bar.tones + bar.others if t.hand == hand):
        line = [tone for tone in own if tone.rank]
    else:
        line = []
        for stroke in strokes(own):
            tone = outer(stroke, hand)
            is_under = hand == Hand.LEFT and line and line[-1].sounds_at(tone.start)
            if not (is_under and tone.pitch > line[-1].pitch and not tone.rank):
                line.append(tone)
    line = [
        tone._replace(end=min([tone.end, *(t.start for t in line if t.start > tone.start)]))
        for tone in line
    ]
    return [*graces(own), *line, *(tone for tone in tones if tone.hand != hand)]
