"""A Score's played notes as a MusicXML grand staff."""

import re
from collections.abc import Sequence
from html import escape

import numpy as np

from core.model.metre import Metre
from core.model.score import Bars, Hand, Score, TempoOrigin
from core.notation.grid import QUARTER
from core.notation.note_values import Shape, bar_shapes
from core.notation.pedal import pedal_marks
from core.notation.staff import StaffWriter, backup, direction

_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_NEW_TEMPO = 1.15  # the ratio from which a change of tempo is printed


def to_musicxml(score: Score, others: Sequence[Score] = ()) -> bytes:
    """The right hand above the left, with one measure for each bar.

    Bar i has the id `m{i}`. The first written note of each struck note has the id `n{written_id}`.
    `others` are the same music with other parts as the played ones, to be written above the piano.
    """
    parts = [(each, _sounding_hands(each)) for each in others] + [(score, [Hand.RIGHT, Hand.LEFT])]
    entries = "".join(
        _part_entry(each, number, is_alone=not others) for number, (each, _) in enumerate(parts, 1)
    )
    music = "".join(
        f'<part id="P{number}">\n{_measures(each, hands, is_pianist=each is score)}</part>'
        for number, (each, hands) in enumerate(parts, 1)
    )
    return f"{_header(score)}<part-list>{entries}</part-list>{music}</score-partwise>\n".encode()


def _sounding_hands(score: Score) -> list[Hand]:
    return [Hand(hand) for hand in np.unique(score.played.hand).tolist()]


def _part_entry(score: Score, number: int, is_alone: bool) -> str:
    part = score.parts[score.played_parts[0]]
    name = "Piano" if is_alone else _text(part.name or part.instrument)
    sound = ""
    instrument, program = ("Piano", 0) if is_alone else (part.instrument, part.program_midi)
    if program is not None:
        sound = (
            f'<score-instrument id="I{number}"><instrument-name>{_text(instrument)}'
            f'</instrument-name></score-instrument><midi-instrument id="I{number}">'
            f"<midi-program>{program + 1}</midi-program></midi-instrument>"
        )
    return f'<score-part id="P{number}"><part-name>{name}</part-name>{sound}</score-part>'


def _measures(score: Score, hands: list[Hand], is_pianist: bool) -> str:
    bars = score.bars
    shapes = bar_shapes(bars)
    staves = [StaffWriter(score, hand, number, shapes) for number, hand in enumerate(hands, 1)]
    keys = np.clip(bars.key_fifths, -7, 7).tolist()
    tempos = _tempo_marks(score, shapes) if is_pianist else {}
    pedals = pedal_marks(score, shapes, len(staves)) if is_pianist else {}
    named: set[int] = set()
    text: list[str] = []
    for position, shape in enumerate(shapes):
        notes = backup(shape).join(staff.bar(position, keys[position], named) for staff in staves)
        opening, closing = _barlines(bars, position)
        name = f' id="m{position}"' if is_pianist else ""
        short = ' implicit="yes"' if shape.missing else ""
        text += (
            f'<measure{name} number="{_text(bars.label[position])}"{short}>{opening}',
            _attributes(position, keys, bars.metres, staves),
            tempos.get(position, ""),
            pedals.get(position, ""),
            f"{notes}{closing}</measure>\n",
        )
    return "".join(text)


def _header(score: Score) -> str:
    title, composer = _text(score.title), _text(score.composer)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<score-partwise version="4.0">'
        + f"<work><work-title>{title}</work-title></work>" * bool(title)
        + f'<identification><creator type="composer">{composer}</creator></identification>'
        * bool(composer)
    )


def _attributes(
    position: int, keys: list[int], metres: list[Metre], staves: list[StaffWriter]
) -> str:
    """What changes at this bar: everything, at the first."""
    is_first = position == 0
    text = f"<divisions>{QUARTER}</divisions>" * is_first
    if is_first or keys[position] != keys[position - 1]:
        text += f"<key><fifths>{keys[position]}</fifths></key>"
    if is_first or metres[position] != metres[position - 1]:
        beats, beat_type = metres[position]
        text += f"<time><beats>{beats}</beats><beat-type>{beat_type}</beat-type></time>"
    text += f"<staves>{len(staves)}</staves>" * is_first
    for number, staff in enumerate(staves, start=1):
        clef = staff.clefs[position]
        if is_first or clef.sign != staff.clefs[position - 1].sign:
            text += (
                f'<clef number="{number}"><sign>{clef.sign}</sign><line>{clef.line}</line></clef>'
            )
    return f"<attributes>{text}</attributes>" if text else ""


def _tempo_marks(score: Score, shapes: list[Shape]) -> dict[int, str]:
    """The opening tempo, and each clearly new one that lasts into the next bar."""
    tempo = score.tempo
    if score.is_live or tempo.origin is TempoOrigin.ASSUMED:
        return {}
    if tempo.origin is TempoOrigin.WORD:
        return {0: direction(f'<words font-weight="bold">{_text(tempo.words)}</words>', 1, "above")}
    qpm = tempo.qpm_at(score.bars.start_quarter).tolist()
    marks: dict[int, str] = {}
    printed = 0.0
    for position, (now, coming) in enumerate(zip(qpm, [*qpm[1:], qpm[-1]], strict=True)):
        is_new = max(now, printed) > _NEW_TEMPO * min(now, printed)
        if position == 0 or (is_new and abs(coming - now) < 0.03 * now):
            printed = now
            is_dotted = shapes[position].pulse == QUARTER * 3 // 2
            unit = "<beat-unit>quarter</beat-unit>" + "<beat-unit-dot/>" * is_dotted
            rate = f"<per-minute>{max(round(now / (1.5 if is_dotted else 1)), 1)}</per-minute>"
            marks[position] = direction(f"<metronome>{unit}{rate}</metronome>", 1, "above")
    return marks


def _barlines(bars: Bars, position: int) -> tuple[str, str]:
    """The repeat signs, ending brackets and final bar on the two sides of a bar."""
    opening = closing = ""
    is_last = position == len(bars.label) - 1
    if bars.repeat_plays[position] or is_last:
        closing = "<bar-style>light-heavy</bar-style>"
    if passes := int(bars.ending_passes[position]):
        numbers = ", ".join(str(n + 1) for n in range(passes.bit_length()) if passes >> n & 1)
        if position == 0 or bars.ending_passes[position - 1] != passes:
            opening += f'<ending number="{numbers}" type="start"/>'
        if is_last or bars.ending_passes[position + 1] != passes:
            closing += f'<ending number="{numbers}" type="stop"/>'
    opening += '<repeat direction="forward"/>' * bool(bars.repeat_start[position])
    closing += '<repeat direction="backward"/>' * bool(bars.repeat_plays[position])
    return (
        opening and f'<barline location="left">{opening}</barline>',
        closing and f'<barline location="right">{closing}</barline>',
    )


def _text(words: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", words))
