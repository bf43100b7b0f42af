"""The recounts behind the claims, each made from the lit notes alone."""

from itertools import combinations, groupby, pairwise

from tests.core.difficulty.recount.lit import GRACE, TRILL

NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
COUNT = rf"(?:{'|'.join(NUMBERS[1:])}|\d[\d,]*)"
ORDINALS = [
    "semitone",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "octave",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
]
SIZE = rf"(?:(?:about |over |nearly )?(?:{COUNT} octaves|an? (?:{'|'.join(ORDINALS)})))"
VALUES = {
    "eighth notes": 1 / 2,
    "sixteenth notes": 1 / 4,
    "32nd notes": 1 / 8,
    "64th notes": 1 / 16,
    "sixteenth-note triplets": 1 / 6,
    "triplets": 1 / 3,
}
VALUE = f"(?:{'|'.join(VALUES)})"
SHAPES = {"major": {0, 4, 7}, "minor": {0, 3, 7}, "diminished": {0, 3, 6},
          "dominant seventh": {0, 4, 7, 10}, "diminished seventh": {0, 3, 6, 9}}  # fmt: skip
SCALES = {"major": {0, 2, 4, 5, 7, 9, 11}, "harmonic minor": {0, 2, 3, 5, 7, 8, 11},
          "melodic minor": {0, 2, 3, 5, 7, 9, 11}}  # fmt: skip


def count_of(word):
    return NUMBERS.index(word) if word in NUMBERS else int(word.replace(",", ""))


def class_of(name):
    return ("C D EF G A B".index(name[0]) + name.count("♯") - name.count("♭")) % 12


def steps(a, b):
    def height(note):
        natural = note.pitch - note.name.count("♯") + note.name.count("♭")
        return natural // 12 * 7 + "CDEFGAB".index(note.name[0])

    return abs(height(a) - height(b))


def is_size(size, a, b):
    *_, count, noun = size.split()
    said = 7 * count_of(count) if noun == "octaves" else ORDINALS.index(noun)
    if size.startswith("over"):
        return said < steps(a, b) < said + 7
    if said and said % 7 == 0 and not size.startswith(("about", "nearly")):
        return abs(a.pitch - b.pitch) == said // 7 * 12
    return steps(a, b) == said - size.startswith("nearly")


def is_widest(size, pairs):
    widest = max(abs(a.pitch - b.pitch) for a, b in pairs)
    return any(is_size(size, a, b) for a, b in pairs if abs(a.pitch - b.pitch) == widest)


def extremes(notes):
    return min(notes, key=lambda n: n.pitch), max(notes, key=lambda n: n.pitch)


def goes(a, b, start, way, end):
    return (a.name, b.name) == (start, end) and (b.pitch > a.pitch) == (way == "up")


def moves(pitches):
    return [b - a for a, b in pairwise(pitches)]


def is_one_way(pitches, least, most):
    return any(all(least <= sign * move <= most for move in moves(pitches)) for sign in (1, -1))


def is_harmony(pitches):
    shapes = [*SHAPES.values(), {0, 3, 7, 10}, {0, 3, 6, 10}, {0, 4, 8}]
    return any({(p - root) % 12 for p in pitches} <= s for s in shapes for root in range(12))


def has_shape(notes, root, shape):
    roots = [class_of(root)] if root else range(12)
    return any({(note.pitch - each) % 12 for note in notes} == shape for each in roots)


def run_is(lit, extent, root, quality, noun, start, way, end):
    """One run has all of what is said: its extent, its key and its ends."""
    sizes = {"scale": range(1, 4), "arpeggio": range(2, 13), "run": (1,)}[noun]
    shape = (SCALES if noun == "scale" else SHAPES).get(quality)
    for whole in lit.stretches(sizes.__contains__):
        for first, last in combinations(range(len(whole)), 2):
            if goes(whole[first], whole[last], start, way, end):
                span = abs(whole[first].pitch - whole[last].pitch)
                fits = not extent or (
                    span > 24
                    if extent == "long"
                    else span == 12 * count_of(extent.removesuffix("-octave"))
                )
                if fits and (not shape or has_shape(whole[first : last + 1], root, shape)):
                    return True
    return False


def has_pace(lit, value):
    gaps = [b.onset - a.onset for a, b in lit.links]
    fitting = [
        note
        for pair, gap in zip(lit.links, gaps, strict=True)
        if abs(gap - VALUES[value]) < 0.02
        for note in pair
    ]
    return set(fitting) == set(lit.line)


def is_in_bars(lit, first, last):
    labels = {str(lit.score.bars.label[note.bar]) for note in lit.notes}
    return {first, last or first} <= labels


def in_bar(lit, label):
    bars = lit.score.bars.label
    return [note for note in lit.notes if not label or str(bars[note.bar]) == label]


def spells(lit, names):
    every = [note for chord in lit.chords for note in chord]
    return any(
        f"-{names}-" in f"-{'-'.join(n.name for n in notes)}-" for notes in (every, lit.line)
    )


def span_of(chord):
    return chord[-1].pitch - chord[0].pitch


def in_a_row(lit, count):
    keys = [[note.pitch for note in chord] for chord in lit.chords]
    return max(len(list(same)) for _, same in groupby(keys)) >= count_of(count) and lit.all_in(
        3, lambda p: len(set(p)) == 1
    )


def leaps(lit):
    return [(a, b) for a, b in lit.links if abs(a.pitch - b.pitch) > 7]


def leap_is(lit, size, start, way, end):
    return any(is_size(size, a, b) and goes(a, b, start, way, end) for a, b in lit.links)


def is_held(lit, name):
    return any(
        n.name == name and any(n.onset < o.onset < n.onset + n.length for o in lit.notes)
        for n in lit.notes
    )


def crosses(lit, way):
    sign = 1 if way == "up" else -1

    def is_past(chord):
        now = [
            c
            for c in lit.other
            if c[0].onset < chord[0].onset + max(n.length for n in chord)
            and max(n.onset + n.length for n in c) > chord[0].onset
        ]
        return any(all(sign * (a.pitch - b.pitch) > 0 for a in chord for b in c) for c in now)

    return sign == (1 if lit.hand else -1) and all(is_past(c) for c in lit.chords if c[0].length)


def beats_before(lit, note):
    """How far into its beat the note starts, counted from either end of a short bar."""
    bars = lit.score.bars
    beats, kind = int(bars.beats[note.bar]), int(bars.beat_type[note.bar])
    beat = (12 if beats % 3 == 0 and beats > 3 else 4) / kind
    edges = bars.start_quarter[note.bar], bars.end_quarter[note.bar]
    return [round((note.onset - edge) / beat, 2) % 1 for edge in edges], beat


def is_syncopated(lit):
    def fits(chord):
        parts, beat = beats_before(lit, chord[0])
        held = min(max(note.length for note in chord), lit.next_gap(chord[0])) / beat
        return any(part and part % 0.5 + held > 0.5 for part in parts)

    return all(map(fits, lit.chords))


def is_dotted(lit):
    pairs = [
        (a, b)
        for a, b in lit.links
        if any(abs(lit.next_gap(a) - k * lit.next_gap(b)) < 0.02 for k in (3, 7))
    ]
    return {note for pair in pairs for note in pair} == set(lit.line)


def is_against(lit, more, fewer):
    first, counts = lit.line[0], {count_of(more), count_of(fewer)}
    for own in counts:
        end = first.onset + own * lit.next_gap(first) - 0.02
        inside = (
            sum(first.onset <= c[0].onset < end for c in hand) for hand in (lit.own, lit.other)
        )
        if set(inside) == counts:
            return True
    return False


def partners(lit):
    theirs = {chord[0].onset: chord for chord in lit.other}
    return [(chord, theirs.get(chord[0].onset, [])) for chord in lit.chords]


def is_contrary(lit):
    middles = [[c[0].pitch + c[-1].pitch for c in pair] for pair in partners(lit)]
    return all((b[0] - a[0]) * (b[1] - a[1]) < 0 for a, b in pairwise(middles))


def is_accidental(lit, note):
    bars = lit.score.bars
    scale = {7 * (int(bars.key_fifths[note.bar]) + n) % 12 for n in range(-1, 6)}
    return (note.pitch % 12 not in scale) != bool(
        bars.key_exceptions[note.bar] >> note.pitch % 12 & 1
    )


def black(lit):
    return sum(note.pitch % 12 in (1, 3, 6, 8, 10) for note in lit.notes)


def is_stride(lit):
    bare = [len(c) == 1 or (len(c) == 2 and span_of(c) == 12) for c in lit.chords]
    rises = (
        b[0].pitch > a[0].pitch
        for (a, b), (x, y) in zip(pairwise(lit.chords), pairwise(bare), strict=True)
        if x and not y
    )
    return lit.hand == 1 and any(rises)


def has_metre(lit, word, beats, kind):
    bar, bars = lit.notes[0].bar, lit.score.bars
    is_new = bar > 0 and bars.metre_quarter[bar - 1] != bars.metre_quarter[bar]
    return (bars.beats[bar], bars.beat_type[bar]) == (int(beats), int(kind)) and (
        is_new or word != "change to"
    )


def is_trilled(lit):
    plain = [c for c in lit.chords if not any(n.flags & TRILL for n in c)]
    shakes = [
        w
        for w in lit.windows(4)
        if w[0].pitch == w[2].pitch and w[1].pitch == w[3].pitch and steps(*w[:2]) <= 2
    ]
    return {lit.outer(c) for c in plain} <= {n for w in shakes for n in w} or any(
        len(c) > 1 for c in plain
    )


def graces(lit):
    every = [note for note in lit.notes if note.flags & GRACE]
    return len(every) - sum(1 for chord in lit.chords if chord[0].flags & GRACE)


def leaves_five_fingers(lit):
    places = [lit.place[note.onset, note.bar] for note in lit.line]
    around = ([n.pitch for c in lit.own[max(at - 4, 0) : at + 4] for n in c] for at in places)
    return all(max(pitches) - min(pitches) > 7 for pitches in around)
