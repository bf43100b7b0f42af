"""A Score's played notes as a MusicXML grand staff."""

import re
from html import escape

import numpy as np

from core.model.metre import Metre
from core.model.score import Bars, Hand, Score, TempoOrigin
from core.notation.grid import QUARTER
from core.notation.note_values import Shape, bar_shapes
from core.notation.staff import StaffWriter, backup, direction

_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_NEW_TEMPO = 1.15  # the ratio from which a change of tempo is printed


def to_musicxml(score: Score) -> bytes:
    """The right hand above the left, with one measure for each bar.

    Bar i has the id `m{i}`. The first written note of each struck note has the id `n{written_id}`.
    """
    bars = score.bars
    shapes = bar_shapes(bars)
    staves = [StaffWriter(score, hand, shapes) for hand in (Hand.RIGHT, Hand.LEFT)]
    keys = np.clip(bars.key_fifths, -7, 7).tolist()
    metres = bars.metres
    tempos = _tempo_marks(score, shapes)
    named: set[int] = set()
    text = [_header(score)]
    for position, shape in enumerate(shapes):
        right, left = (staff.bar(position, keys[position], named) for staff in staves)
        opening, closing = _barlines(bars, position)
        text += (
            f'<measure id="m{position}" number="{_text(bars.label[position])}">{opening}',
            _attributes(position, keys, metres, staves),
            tempos.get(position, ""),
            f"{right}{backup(shape)}{left}{closing}</measure>\n",
        )
    text.append("</part></score-partwise>\n")
    return "".join(text).encode()


def _header(score: Score) -> str:
    title, composer = _text(score.title), _text(score.composer)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<score-partwise version="4.0">'
        + f"<work><work-title>{title}</work-title></work>" * bool(title)
        + f'<identification><creator type="composer">{composer}</creator></identification>'
        * bool(composer)
        + '<part-list><score-part id="P1"><part-name/></score-part></part-list><part id="P1">\n'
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
    text += "<staves>2</staves>" * is_first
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
