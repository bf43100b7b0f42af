"""Check what a reason says against the notes that it lights, without the product's own columns.

The reason is read as text. Each claim in it is recounted in plain Python from `score.played`, and
words that no rule here can vouch for count as a false claim.
"""

import re
from itertools import pairwise

from tests.core.difficulty.recount import checks as check
from tests.core.difficulty.recount.checks import COUNT, SHAPES, SIZE, VALUE, VALUES
from tests.core.difficulty.recount.lit import ORNAMENT, ROLLED, TRILL, Lit

N = r"[A-G][♯♭]*"
FILLER = r"\b(an?|the|and|with|among|them|longest|starting|first|long|on|of|in|such|as)\b|[, ]"
FROM_TO = rf"from ({N}) (up|down) to ({N})"
KEYED = rf"(?:({N}) )?({'|'.join(sorted({*SHAPES, *check.SCALES}, reverse=True))})"
RULES = {
    r"in bars? ([^\s,–]+)(?:–([^\s,]+))?": check.is_in_bars,
    rf"\bin ({VALUE})": check.has_pace,
    rf"({N}(?:-{N})+)": check.spells,
    rf"starting on ({N})(?![♯♭-])": lambda lit, name: name in [n.name for n in lit.chords[0]],
    rf"(?:(long|\w+-octave) )?(?:{KEYED} |chromatic )?"
    rf"(scale|arpeggio|run)(?: in {VALUE})?,? {FROM_TO}": check.run_is,
    rf"(scale|arpeggio|run)s(?: in {VALUE})?, the longest {FROM_TO}": lambda lit, *said: (
        check.run_is(lit, None, None, None, *said)
    ),
    r"(?<!chromatic )scales?": lambda lit: lit.all_in(6, lambda p: check.is_one_way(p, 1, 3)),
    r"chromatic (?:runs?|scale)": lambda lit: lit.all_in(5, lambda p: check.is_one_way(p, 1, 1)),
    r"arpeggios?": lambda lit: lit.all_in(
        4, lambda p: check.is_one_way(p, 2, 12) and check.is_harmony(p)
    ),
    r"five-finger patterns?": lambda lit: lit.all_in(5, lambda p: max(p) - min(p) <= 7),
    rf"broken (?:{KEYED} )?chords?": lambda lit, root, quality: (
        check.has_shape(lit.notes, root, SHAPES[quality])
        if quality
        else lit.all_in(3, check.is_harmony)
    ),
    rf"spread over as much as ({SIZE})": lambda lit, size: any(
        check.is_size(size, *check.extremes(w)) for w in lit.windows(3)
    ),
    r"Alberti (?:bass|pattern)": lambda lit: (
        any(w[1].pitch == w[3].pitch > w[2].pitch > w[0].pitch for w in lit.windows(4))
        and lit.all_in(3, lambda p: (p[1] - p[0]) * (p[2] - p[1]) < 0)
    ),
    r"waltz bass": lambda lit: (
        check.is_stride(lit) and 3 in {lit.score.bars.beats[n.bar] for n in lit.notes}
    ),
    r"bass-and-chord pattern": check.is_stride,
    rf"whose widest jump is ({SIZE})": lambda lit, size: any(
        check.is_size(size, *pair) for pair in lit.links
    ),
    rf"(?:leap of|jump of|widest) ({SIZE}), {FROM_TO}": check.leap_is,
    rf"({COUNT}) leaps": lambda lit, count: (
        check.count_of(count) <= len(check.leaps(lit)) < 2 * check.count_of(count)
    ),
    r"^octaves|octave chords|repeated octaves": lambda lit: all(
        check.span_of(c) == 12 for c in lit.chords
    ),
    r"broken octaves": lambda lit: (
        lit.all_in(2, lambda p: abs(p[0] - p[1]) == 12)
        or lit.all_in(4, lambda p: 12 in map(abs, check.moves(p)))
    ),
    rf", on ({N})$": lambda lit, name: {n.pitch % 12 for n in lit.notes} == {check.class_of(name)},
    r"(octave )?tremolos?": lambda lit, octave: (
        lit.all_in(3, lambda p: p[0] == p[2] and (not octave or abs(p[0] - p[1]) == 12))
        or any(len(c) > 1 for c in lit.chords)
    ),
    rf"between ({N})\S* and ({N})": lambda lit, *names: any(
        (a[0].name, b[0].name) == names for a, b in pairwise(lit.chords)
    ),
    r"^thirds": lambda lit: all(len(c) == 2 and check.span_of(c) in (3, 4) for c in lit.chords),
    r"^sixths": lambda lit: all(len(c) == 2 and check.span_of(c) in (8, 9) for c in lit.chords),
    rf"({COUNT})-note chords": lambda lit, count: (
        {len(c) for c in lit.chords} == {check.count_of(count)}
    ),
    r"^chords|repeated chords|^the chord": lambda lit: all(len(c) > 1 for c in lit.chords),
    rf"chords of up to ({COUNT}) notes": lambda lit, count: (
        max(map(len, lit.chords)) == check.count_of(count)
    ),
    r"two notes at (?:once|a time)": lambda lit: {len(c) for c in lit.chords} == {2},
    rf"repeated (?:notes|({N})s)": lambda lit, name: (
        not name or {n.pitch % 12 for n in lit.notes} == {check.class_of(name)}
    ),
    rf"(?:up to )?({COUNT}) in a row": check.in_a_row,
    rf"(?:{COUNT} )?trills": check.is_trilled,
    rf"a trill on ({N})": lambda lit, name: any(
        n.name == name and n.flags & TRILL for n in lit.notes
    ),
    rf"written-out trill on ({N}) and ({N})": lambda lit, *names: (
        check.is_trilled(lit) and set(names) <= {n.name for n in lit.notes}
    ),
    rf"two voices at once, with the ({N}).* held while other notes move": check.is_held,
    r"crossing (up|down) past the \w+ hand": check.crosses,
    rf"(?:to|before|on) the ({N})(?: in bar (\S+))?": lambda lit, name, bar: (
        name in [n.name for n in check.in_bar(lit, bar)]
    ),
    rf"syncopation.* off-beat ({N})": lambda lit, name: (
        check.is_syncopated(lit) and lit.line[0].name == name
    ),
    r"dotted rhythms?": check.is_dotted,
    r"^triplets": lambda lit: any(
        abs(3 * (b.onset - a.onset) - 2.0**k) < 0.04 for a, b in lit.links[:1] for k in range(-4, 4)
    ),
    r"(?:cross-rhythms, starting with )?"
    rf"({COUNT}) against ({COUNT})(?: with the \w+ hand)?": check.is_against,
    r"rolled chords?": lambda lit: (
        all(any(n.flags & ROLLED for n in c) for c in lit.chords)
        or lit.all_in(3, lambda p: check.is_one_way(p, 3, 88))
    ),
    rf"(?:(a|{COUNT}) )?grace notes?": lambda lit, count: (
        check.graces(lit) == (1 if count == "a" else check.count_of(count))
        if count
        else check.graces(lit) > 1
    ),
    r"ornaments?": lambda lit: all(n.flags & ORNAMENT for n in lit.notes),
    rf"pattern ({N}(?:-{N})+), ({COUNT}) times over": lambda lit, names, count: (
        [n.pitch % 12 for n in lit.notes]
        == [*map(check.class_of, names.split("-"))] * check.count_of(count)
    ),
    rf"run of ({COUNT}) ({VALUE}|notes) without a break": lambda lit, count, value: (
        len(lit.notes) == len(lit.links) + 1 == check.count_of(count)
        and (value == "notes" or check.has_pace(lit, value))
    ),
    rf"change of gear into ({VALUE})": lambda lit, value: (
        all(abs(lit.next_gap(n) - VALUES[value]) < 0.02 for n in lit.line)
        and 2 * sum(lit.next_gap(c[0]) > VALUES[value] + 0.02 for c in lit.own) > len(lit.own)
    ),
    rf"(?:stretch of|notes that range over) ({SIZE}), {FROM_TO}": lambda lit, size, *way: (
        check.is_size(size, *check.extremes(lit.notes))
        and check.goes(*check.extremes(lit.notes), *way)
    ),
    rf"^the notes|which cover ({SIZE})": lambda lit, size: (
        not size or check.is_size(size, *check.extremes(lit.notes))
    ),
    r"(?:many )?accidentals?,? (?:starting with )?(.*)": lambda lit, names: (
        all(check.is_accidental(lit, n) for n in lit.notes)
        and set(re.findall(N, names)) <= {n.name for n in lit.notes}
    ),
    rf"black keys for ({COUNT}) of its ({COUNT}) notes": lambda lit, *counts: (
        (check.black(lit), len(lit.notes)) == tuple(map(check.count_of, counts))
    ),
    r"changes? of hand position(?:, the biggest)?": check.leaves_five_fingers,
    rf"line that keeps going back to ({N})": lambda lit, name: (
        {note.pitch for note in lit.line[::2]} == {lit.line[0].pitch}
        and lit.line[0].name == name
        and len(lit.links) == len(lit.line) - 1 >= 6
    ),
    r"nothing but black keys": lambda lit: check.black(lit) == len(lit.notes),
    r"same notes as the \w+ hand": lambda lit: all(
        {n.pitch % 12 for n in a} == {n.pitch % 12 for n in b} for a, b in check.partners(lit)
    ),
    r"contrary motion against the \w+ hand": check.is_contrary,
    r"line that moves note for note with the \w+ hand": lambda lit: all(
        theirs for _, theirs in check.partners(lit)
    ),
    r"(change to|uneven metre of) (\d+)/(\d+) time": check.has_metre,
    r"mixture of long and short notes": lambda lit: (
        len({round(lit.next_gap(n), 3) for n in lit.line}) > 1
    ),
    r"its own part to fit with the \w+ hand": lambda lit: bool(lit.other),
    rf"^({COUNT}) notes? to learn": lambda lit, count: len(lit.notes) == check.count_of(count),
    r"the (left|right) hand": lambda lit, side: (side == "left") == (lit.hand == 0),
}
CLAIMS = [(re.compile(pattern), holds) for pattern, holds in RULES.items()]


def false_claims(score, reason):
    """The parts of the reason's observation that its notes do not bear out."""
    lit, text, false = Lit(score, reason), reason.observation.text, []
    if not lit.notes or {note.hand for note in lit.notes} != {lit.hand}:
        return ["its hand"]
    for pattern, holds in CLAIMS:
        false += [m[0] for m in pattern.finditer(text) if not holds(lit, *m.groups())]
    unread = set(range(len(text)))
    for pattern in (re.compile(FILLER), *(pattern for pattern, _ in CLAIMS)):
        for match in pattern.finditer(text):
            unread -= set(range(*match.span()))
    return false + ["unread: " + "".join(text[n] for n in sorted(unread))] * bool(unread)
