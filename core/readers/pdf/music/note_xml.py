"""One voice of one bar as MusicXML notes."""

import math
from collections.abc import Iterator
from fractions import Fraction

from core.readers.pdf.music.measure import Measure
from core.readers.pdf.music.rhythm import Timing
from core.readers.pdf.music.written import Chord, Note
from core.readers.pdf.symbols import SignKind

_TYPES = ("breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th", "256th")
_ACCIDENTALS = {-2: "flat-flat", -1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}
_MARKS = {
    SignKind.TRILL: "<ornaments><trill-mark/></ornaments>",
    SignKind.ORNAMENT: "<ornaments><inverted-mordent/></ornaments>",
    SignKind.DOT: "<articulations><staccato/></articulations>",
}
_SAME = 1e-3


def move(ticks: int) -> str:
    tag = "forward" if ticks > 0 else "backup"
    return f"<{tag}><duration>{abs(ticks)}</duration></{tag}>" if ticks else ""


def voice_xml(
    measure: Measure, chords: list[Chord], voice: int, numbers: dict[int, int], divisions: int
) -> Iterator[tuple[str, Note | None]]:
    """Each element with the note that it stands for. It ends back at the start of the bar.

    `numbers` gives the part's own number for each of its staves.
    """
    timings, now = measure.rhythm.timings, 0
    tuplets = _tuplet_marks(chords, timings)
    for place, chord in enumerate(chords):
        timing = timings.get(chord)
        host = next((timings[later] for later in chords[place:] if later in timings), None)
        start = round(host.onset * divisions) if host else now
        yield move(start - now), None
        now = max(round((timing.onset + timing.length) * divisions), start + 1) if timing else start
        duration = f"<duration>{now - start}</duration>" if timing else ""
        value, dots = _shape(chord, timing)
        shape = (
            f"<voice>{voice}</voice><type>{_TYPES[3 - round(math.log2(value))]}</type>"
            + "<dot/>" * dots
        )
        ratio = _ratio_xml(chord, timing)
        if not chord.notes:
            notations = f"<notations>{tuplets[chord]}</notations>" if chord in tuplets else ""
            staff = f"<staff>{numbers[chord.staff]}</staff>"
            yield f"<note><rest/>{duration}{shape}{ratio}{staff}{notations}</note>", None
        stem = "" if chord.stem_up is None else f"<stem>{'up' if chord.stem_up else 'down'}</stem>"
        notes = [note for note in chord.notes if note in measure.pitches]
        for index, note in enumerate(notes):
            pitch = measure.pitches[note]
            ties = ["stop"] * pitch.is_tied + ["start"] * pitch.ties_on
            notations = "".join(f'<tied type="{tie}"/>' for tie in ties)
            if index == 0:
                notations += tuplets.get(chord, "") + _marks_xml(chord, chords)
            if SignKind.ARPEGGIO in chord.marks:
                notations += "<arpeggiate/>"
            if note.finger:
                notations += f"<technical><fingering>{note.finger}</fingering></technical>"
            parts = (
                "<note>" + "<grace/>" * (timing is None) + "<chord/>" * (index > 0),
                f"<pitch><step>{'CDEFGAB'[pitch.step % 7]}</step>",
                f"<alter>{pitch.alter}</alter>" if pitch.alter else "",
                f"<octave>{pitch.step // 7}</octave></pitch>{duration}",
                *(f'<tie type="{tie}"/>' for tie in ties),
                shape,
                ""
                if note.accidental is None
                else f"<accidental>{_ACCIDENTALS[note.accidental]}</accidental>",
                f"{ratio}{stem}<staff>{numbers.get(note.staff, numbers[chord.staff])}</staff>",
                "" if index else _beam_xml(chord, chords),
                f"<notations>{notations}</notations></note>" if notations else "</note>",
            )
            yield "".join(parts), note
    yield move(-now), None


def _shape(chord: Chord, timing: Timing | None) -> tuple[float, int]:
    """The value and the dots that show the chord's length, as it was finally read."""
    written = timing.length / timing.ratio if timing else chord.length
    if abs(written - chord.length) < _SAME:
        return chord.value, chord.dots
    value = 2.0 ** min(max(math.floor(math.log2(written) + _SAME), -6), 3)
    return value, int(written > 1.4 * value)


def _ratio_xml(chord: Chord, timing: Timing | None) -> str:
    ratio = (timing.ratio if timing else 1) / (2 if chord.alternates else 1)
    if ratio == 1:
        return ""
    normal, actual = Fraction(ratio).limit_denominator(200).as_integer_ratio()
    return (
        f"<time-modification><actual-notes>{actual}</actual-notes>"
        f"<normal-notes>{normal}</normal-notes></time-modification>"
    )


def _tuplet_marks(chords: list[Chord], timings: dict[Chord, Timing]) -> dict[Chord, str]:
    """A tuplet ends once its length is a plain one again."""
    runs: list[list[Chord]] = [[]]
    for chord in (chord for chord in chords if chord in timings):
        timing = timings[chord]
        if runs[-1] and timings[runs[-1][0]].ratio != timing.ratio:
            runs.append([])
        if timing.ratio != 1:
            runs[-1].append(chord)
            sixteenths = 16 * sum(timings[each].length for each in runs[-1])
            if len(runs[-1]) > 1 and abs(sixteenths - round(sixteenths)) < _SAME:
                runs.append([])
    marks = {run[0]: '<tuplet type="start"/>' for run in runs if len(run) > 1}
    return marks | {run[-1]: '<tuplet type="stop"/>' for run in runs if len(run) > 1}


def _beamed_with(chord: Chord, chords: list[Chord]) -> list[Chord]:
    return [c for c in chords if c.group == chord.group and c.notes and chord.group is not None]


def _beam_xml(chord: Chord, chords: list[Chord]) -> str:
    group = _beamed_with(chord, chords)
    if len(group) < 2 or chord.alternates:
        return ""
    place = "begin" if chord is group[0] else "end" if chord is group[-1] else "continue"
    return f'<beam number="1">{place}</beam>'


def _marks_xml(chord: Chord, chords: list[Chord]) -> str:
    marks = "".join(xml for kind, xml in _MARKS.items() if kind in chord.marks)
    pair = _beamed_with(chord, chords) if chord.alternates else []
    if chord.tremolo and (len(pair) == 2 or not chord.alternates):
        kind = "single" if not pair else "start" if chord is pair[0] else "stop"
        marks += f'<ornaments><tremolo type="{kind}">{min(chord.tremolo, 4)}</tremolo></ornaments>'
    return marks
