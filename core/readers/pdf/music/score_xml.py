"""Timed and pitched bars as a MusicXML file."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from xml.sax.saxutils import escape

from core.model.metre import Metre
from core.readers.pdf.music.measure import Measure, piano_staff_count, role_of
from core.readers.pdf.music.note_xml import move, voice_xml
from core.readers.pdf.music.voices import voices_of
from core.readers.pdf.music.written import Note, WrittenClef
from core.readers.tempo.mark import concerns_tempo

_DIVISIONS = 96
_MOST_DIVISIONS = 1_000_000
_DYNAMIC = re.compile(r"p{1,4}|f{1,4}|m[pf]|[sr]?fz|sf|fp")
_DIRECTION = re.compile(
    r"(?i)(cresc|dim|decresc|dolce|legato|d\. ?[cs]\.|da capo|dal segno|fine\b|to coda)"
)
_NOT_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def score_xml(measures: list[Measure], title: str, composer: str) -> tuple[bytes, dict[Note, int]]:
    """The file, and each note's place among its note elements."""
    piano = range(piano_staff_count(measures))
    others = {
        role_of(system, staff)
        for system in dict.fromkeys(measure.system for measure in measures)
        for staff in system.staves
        if staff not in system.piano
    }
    parts = [_Part([role]) for role in sorted(others)] + [_Part(list(piano))]
    out = ['<?xml version="1.0" encoding="UTF-8"?>\n<score-partwise version="4.0">']
    if title:
        out.append(f"<work><work-title>{_text(title)}</work-title></work>")
    if composer:
        out.append(
            f'<identification><creator type="composer">{_text(composer)}</creator></identification>'
        )
    out.append("<part-list>")
    for number, part in enumerate(parts, 1):
        name = "Piano" if part is parts[-1] else "Voice" + f" {number}" * (len(parts) > 2)
        out.append(f'<score-part id="P{number}"><part-name>{name}</part-name></score-part>')
    out.append("</part-list>")
    written_ids: dict[Note, int] = {}
    count = 0
    for number, part in enumerate(parts, 1):
        out.append(f'\n<part id="P{number}">')
        for measure in measures:
            implicit = ' implicit="yes"' * measure.is_upbeat
            out.append(f'\n<measure number="{measure.number}"{implicit}>')
            for xml, note in part.elements(measure):
                out.append(xml)
                if note:
                    written_ids[note] = count
                count += xml.startswith("<note>")
            out.append("</measure>")
        out.append("</part>")
    return "".join([*out, "</score-partwise>\n"]).encode(), written_ids


def _text(words: str) -> str:
    return escape(_NOT_XML.sub("", words))


class _Part:
    """Writes the bars of one part in turn, stating only what changes."""

    def __init__(self, roles: list[int]) -> None:
        self.roles = roles
        self.is_piano = roles[0] == 0
        self.divisions = 0
        self.key: int | None = None
        self.metre: Metre | None = None
        self.clefs: dict[int, WrittenClef] = {}
        self.ending = ""

    def elements(self, measure: Measure) -> list[tuple[str, Note | None]]:
        system = measure.system
        staves = (
            system.piano
            if self.is_piano
            else [s for s in system.staves if role_of(system, s) in self.roles]
        )
        shown = self._numbers(staves)
        # A staff for which the part has no room joins the hand that its clef suggests.
        numbers = {
            staff: shown.get(
                staff, 1 if measure.clefs[staff][0][1].sign == "G" else len(self.roles)
            )
            for staff in staves
        }
        opening = self._attributes(measure, shown) + self._left_barline(measure)
        length = max(round(measure.rhythm.length * self.divisions), 1)
        before, after = self._timed_marks(measure, shown)
        out: list[tuple[str, Note | None]] = [(opening + before, None)]
        voices = voices_of(measure, list(numbers))
        for number in range(1, len(self.roles) + 1):
            own = [voice for staff in staves if numbers[staff] == number for voice in voices[staff]]
            first = 4 * number - 3
            for place, chords in enumerate(own):
                voice = first + place + (12 + 20 * number) * (place > 3)
                out += voice_xml(measure, chords, voice, numbers, self.divisions)
            if not own:
                rest = (
                    f'<note><rest measure="yes"/><duration>{length}</duration>'
                    f"<voice>{first}</voice><staff>{number}</staff></note>"
                )
                out += [(rest, None), (move(-length), None)]
        # The last move back is joined with the move on to the barline.
        back = re.search(r"\d+", out.pop()[0])
        out.append(
            (
                self._placed(after, int(back[0]) if back else 0, length)
                + self._right_barline(measure),
                None,
            )
        )
        return out

    def _numbers(self, staves: Sequence[int]) -> dict[int, int]:
        """The part's number for each staff that it has room for. The left hand keeps the last."""
        numbers = {staff: number for number, staff in enumerate(staves[: len(self.roles)], 1)}
        if len(staves) > 1:
            numbers.popitem()
            numbers[staves[-1]] = len(self.roles)
        return numbers

    def _attributes(self, measure: Measure, numbers: dict[int, int]) -> str:
        xml = ""
        is_first = not self.divisions
        if (divisions := _divisions(measure)) != self.divisions:
            self.divisions = divisions
            xml += f"<divisions>{divisions}</divisions>"
        key = measure.keys[next(iter(numbers), measure.system.piano[0])]
        if key != self.key:
            self.key = key
            xml += f"<key><fifths>{key}</fifths></key>"
        if measure.metre != self.metre:
            beats, beat_type = self.metre = measure.metre
            xml += f"<time><beats>{beats}</beats><beat-type>{beat_type}</beat-type></time>"
        if is_first and len(self.roles) > 1:
            xml += f"<staves>{len(self.roles)}</staves>"
        xml += "".join(
            self._clef(number, measure.clefs[staff][0][1]) for staff, number in numbers.items()
        )
        return f"<attributes>{xml}</attributes>" if xml else ""

    def _clef(self, number: int, clef: WrittenClef) -> str:
        if self.clefs.get(number) == clef:
            return ""
        self.clefs[number] = clef
        octaves = f"<clef-octave-change>{clef.octaves}</clef-octave-change>" if clef.octaves else ""
        place = f"<sign>{clef.sign}</sign><line>{clef.line}</line>"
        return f'<clef number="{number}">{place}{octaves}</clef>'

    def _timed_marks(
        self, measure: Measure, numbers: dict[int, int]
    ) -> tuple[str, list[tuple[float, str]]]:
        """The XML that goes before the notes, and what must follow them, with its onsets."""
        marks = _directions(measure) if self.is_piano else []
        stops = []
        for staff, number in numbers.items():
            for onset, clef in measure.clefs[staff][1:]:
                if onset < measure.rhythm.length and (xml := self._clef(number, clef)):
                    marks.append((onset, f"<attributes>{xml}</attributes>"))
            shifted = [
                (timing.onset, timing.onset + timing.length, note.octaves)
                for chord, timing in measure.rhythm.timings.items()
                for note in chord.notes
                if note.octaves and note.staff == staff
            ]
            if shifted:
                octaves = shifted[0][2]
                shift = f'<octave-shift size="{7 * abs(octaves) + 1}" number="{number}" type='
                kind = "down" if octaves > 0 else "up"
                marks.append((min(shifted)[0], _direction(f'{shift}"{kind}"/>', number)))
                stops.append((max(shifted)[1], _direction(f'{shift}"stop"/>', number)))
        return self._placed(marks, 0, 0), stops

    def _placed(self, marks: list[tuple[float, str]], now: int, end: int) -> str:
        xml = ""
        for onset, mark in sorted(marks, key=lambda mark: mark[0]):
            ticks = round(onset * self.divisions)
            xml += move(ticks - now) + mark
            now = ticks
        return xml + move(end - now)

    def _left_barline(self, measure: Measure) -> str:
        bar, xml = measure.bar, ""
        if measure.ending:
            self.ending = measure.ending
            xml += f'<ending number="{measure.ending}" type="start"/>'
        if bar.starts_repeat:
            xml += '<repeat direction="forward"/>'
        return f'<barline location="left">{xml}</barline>' if xml else ""

    def _right_barline(self, measure: Measure) -> str:
        bar, xml = measure.bar, ""
        if bar.is_closed:
            style = "light-heavy" if bar.is_final or bar.ends_repeat else "light-light"
            xml += f"<bar-style>{style}</bar-style>"
        if self.ending and (bar.ends_repeat or bar.ends_ending):
            kind = "stop" if bar.ends_repeat else "discontinue"
            xml += f'<ending number="{self.ending}" type="{kind}"/>'
            self.ending = ""
        if bar.ends_repeat:
            xml += '<repeat direction="backward"/>'
        return f'<barline location="right">{xml}</barline>' if xml else ""


def _divisions(measure: Measure) -> int:
    divisions = _DIVISIONS
    for length in {timing.length for timing in measure.rhythm.timings.values()}:
        finer = math.lcm(divisions, Fraction(length).limit_denominator(2000).denominator)
        divisions = finer if finer < _MOST_DIVISIONS else divisions
    return divisions


def _direction(content: str, staff: int = 1, sound: str = "") -> str:
    shown = f"<direction-type>{content}</direction-type>"
    return f"<direction>{shown}<staff>{staff}</staff>{sound}</direction>"


def _directions(measure: Measure) -> list[tuple[float, str]]:
    """Tempo and dynamics, with their onsets."""
    given = [correction.qpm for _, correction in measure.corrections if correction.qpm]
    marks = []
    if given:
        rate = f"<beat-unit>quarter</beat-unit><per-minute>{given[-1]:g}</per-minute>"
        mark = f"<metronome>{rate}</metronome>"
        marks.append((0.0, _direction(mark, sound=f'<sound tempo="{given[-1]:g}"/>')))
    last = max((timing.onset for timing in measure.rhythm.timings.values()), default=0.0)
    for text in measure.bar.words:
        onset = min(measure.onset_at(text.left - 2 * measure.system.space), last)
        if _DYNAMIC.fullmatch(text.words):
            marks.append((onset, _direction(f"<dynamics><{text.words}/></dynamics>")))
        elif _DIRECTION.match(text.words) or (not given and concerns_tempo(text.words)):
            onset = (
                0.0
                if measure.title is not None and text.baseline < measure.system.top.top
                else onset
            )
            marks.append((onset, _direction(f"<words>{_text(text.words)}</words>")))
    return marks
