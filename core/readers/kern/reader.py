"""Reads Humdrum kern. A bar is a stretch between barlines that holds data, as Verovio draws it."""

import re
from dataclasses import replace

from core.model.score import Score
from core.readers.draft import MOST_VALUES, Draft, DraftBar, KeyChange, Placed
from core.readers.dynamics import dynamics_in
from core.readers.guesses import Guess
from core.readers.kern import header
from core.readers.kern.fingers import printed_fingers
from core.readers.kern.header import KernStaff, plain_text
from core.readers.kern.lines import kern_note_id
from core.readers.kern.spine import Spine
from core.readers.kern.tokens import Signs, read_token
from core.readers.kern.tremolos import write_out_tremolo
from core.readers.route import sign_in
from core.readers.signature import Signature
from core.readers.tempo.mark import TempoMark, concerns_tempo
from core.readers.tempo.metronome import rate
from core.readers.ties import HiddenTie
from core.support import limits
from core.support.errors import HardbarsError
from core.support.markup import number

_VOICES_A_STAFF = 8
_SAME_TIME = 1e-6
_MOST_FLAWS = 20
_LINE_STEP = kern_note_id(1, 0, 0)
_FIELD_STEP = kern_note_id(0, 1, 0)
_MOST_SPINES = 2 * limits.MAX_STAVES
_METRE = re.compile(r"\*M(\d{1,3}(?:\+\d{1,3})*)/(\d{1,3})(?:%(\d{1,2}))?")
_BAR_NUMBER = re.compile(r"\d+[a-z]?")
_SECTION = re.compile(r"\*>([^\[\]]*?)([1-9]?)")
_TEXT = re.compile(r"!+LO:TX(?::[^:]*?)*?:t=([^:]*)")
_LYRIC_SPINES = ("**text", "**silbe")
_HARMONY_SPINES = ("**harm", "**rhrm", "**dcml")


def read_kern(lines: list[str], chosen: tuple[int, ...]) -> Score:
    records = header.reference_records([line for line in lines if line.startswith("!!!")])
    draft = Draft(title=header.title(records), composer=header.composer(records))
    draft.headings = [records[key] for key in ("OTL", "OPR") if key in records]
    _KernReader(draft).read(lines)
    return draft.finish(draft.take_notes(), chosen)


class _KernReader:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.spines: list[Spine] = []
        self.opened: list[Spine] = []  # the spines before any split
        self.staves: list[KernStaff] = []
        self.keys: list[tuple[int, KernStaff, Signature]] = []
        self.bar: DraftBar | None = None  # None between a barline and the data after it
        self.now = 0.0
        self.opening = (1, "")  # the line and text of the barline that opens the next bar
        self.metre: tuple[int, int] | None = None
        self.passes = 0
        self.has_fingers = False
        self.flaws: list[str] = []

    def read(self, lines: list[str]) -> None:
        for line_number, line in enumerate(lines, 1):
            if line[0] == "!":
                if "LO:TX" in line or line.startswith("!!!OMD"):
                    self._read_comment(line)
            elif line.startswith("**"):
                self._open_spines(line.split("\t"))
            elif not self.spines:
                continue
            elif line[0] == "=":
                self._read_barline(line.partition("\t")[0], line_number)
            elif line[0] == "*":
                self._read_interpretations(line.split("\t"))
            else:
                self._read_data(line, line_number)
        if not self.staves:
            raise HardbarsError("it is not a kern score (it has no **kern line)")
        if self.spines:
            raise HardbarsError("it is cut short (its spines are never closed with *-)")
        self._close_bar()
        self.draft.keys = [KeyChange(bar, s.part, s.within_part, key) for bar, s, key in self.keys]
        if self.draft.bars and not self.draft.bars[0].label:
            self.draft.bars[0].label = "1"
        last = len(self.draft.bars) - 1
        self.draft.tempo_marks = [mark for mark in self.draft.tempo_marks if mark.bar <= last]

    @property
    def _bar_index(self) -> int:
        return len(self.draft.bars) - (self.bar is not None)

    def _read_data(self, line: str, line_number: int) -> None:
        if self.bar is None:
            self._open_bar()
        fields = line.split("\t")
        if len(fields) != len(self.spines):
            fields = self._mend(fields)
        notes, bar, now = self.draft.notes, len(self.draft.bars) - 1, self.now
        written_id = line_number * _LINE_STEP
        moves, following = False, float("inf")
        for text, spine in zip(fields, self.spines, strict=True):
            written_id += _FIELD_STEP
            if text != "." and (staff := spine.staff):
                if spine.kind != "**kern":
                    self._read_beside(spine.kind, Placed(bar, now, staff.part, text))
                    continue
                try:
                    length, struck, signs = read_token(text)
                except ValueError:
                    self._forgive(Guess.NOTE_LEFT_OUT, f"“{text[:20]}” is not a note")
                    continue
                if length:
                    spine.end, moves = now + length, True
                if spine.is_played:
                    for duration, pitch, spelling, flags, subtoken in struck:
                        notes += (
                            bar, now, duration, pitch, spelling, staff.part, staff.within_part,
                            spine.voice, flags, 0, written_id + subtoken, 0,
                        )  # fmt: skip
                    if signs:
                        self._read_signs(signs, spine, len(struck), length, staff.part)
            if now + _SAME_TIME < spine.end < following:
                following = spine.end
        if self.has_fingers:
            self.draft.fingers.update(printed_fingers(fields, self.spines, line_number))
        if moves and following != float("inf"):
            self.now = following
        if len(notes) > MOST_VALUES:
            self.draft.make_room(0)

    def _read_signs(self, signs: Signs, spine: Spine, size: int, length: float, part: int) -> None:
        """For the token just read, which has `size` notes."""
        draft, bar = self.draft, self._bar_index
        if signs.strike_quarter and size:
            write_out_tremolo(draft, spine, signs, size, self.now, length)
        if signs.has_fermata:
            draft.directions.fermatas.append((bar, self.now, length))
        draft.hidden_ties += [
            HiddenTie(bar, self.now, length, key, part) for key in signs.hidden_ties
        ]

    def _mend(self, fields: list[str]) -> list[str]:
        """Cope with a line that does not match the open spines, where its meaning is plain."""
        if len(fields) == len(self.opened):  # split spines were never joined again
            self.spines = list(self.opened)
            self._number_voices()
            return fields
        left_out = self.spines[len(fields) :]
        if left_out and all(s.kind != "**kern" or s.end > self.now + _SAME_TIME for s in left_out):
            return fields + ["."] * len(left_out)
        self._forgive(
            Guess.UNEVEN_LINE,
            f"the line “{' '.join(fields)[:40]}” has {len(fields)} fields between tabs, "
            f"but {len(self.spines)} spines are open",
        )
        spaced = " ".join(fields).split()
        fields = spaced if len(spaced) == len(self.spines) else fields
        return (fields + ["."] * len(left_out))[: len(self.spines)]

    def _forgive(self, guess: Guess, flaw: str) -> None:
        """A few flaws cost only themselves, but many show that the file is being misread."""
        self.flaws.append(flaw)
        if len(self.flaws) > _MOST_FLAWS:
            raise HardbarsError(f"it is damaged in many places, the first where {self.flaws[0]}")
        self.draft.guesses.add(guess, [self._bar_index])

    def _read_beside(self, kind: str, placed: Placed) -> None:
        if kind.startswith("**dyn"):
            signs = dynamics_in(placed.text.strip("<>()[]yX "))
            signs += tuple(hairpin for hairpin in "<>" if hairpin in placed.text)
            self.draft.dynamics += [placed._replace(text=sign) for sign in signs]
        elif kind in _LYRIC_SPINES:
            self.draft.lyrics.append(placed._replace(text=plain_text(placed.text).strip("-")))
        elif kind in _HARMONY_SPINES:
            self.draft.harmonies.append(placed)

    def _open_bar(self) -> None:
        draft = self.draft
        if not draft.parts:
            draft.parts = header.group_into_parts(self.staves)
            draft.headings += [staff.name for staff in self.staves]
        line_number, barline = self.opening
        if printed := _BAR_NUMBER.search(barline):
            label = printed[0]
        else:
            label = draft.bars[-1].label if draft.bars else ""
        if len(draft.bars) == 1 and not draft.bars[0].label:
            draft.bars[0].label = str(max(int(number(label, 1)) - 1, 0))
        self.bar = draft.add_bar(label, line_number if draft.bars else 1)
        self.bar.metre = self.metre
        self.bar.repeat_start = "|:" in barline or "!:" in barline
        self.bar.ending_passes = self.passes

    def _close_bar(self) -> None:
        if self.bar is None:
            return
        # A spine that lacks its last rest must not cut the others short.
        longest = max([0.0, *[spine.end for spine in self.spines]])
        full = 4 * self.bar.metre[0] / self.bar.metre[1] if self.bar.metre else longest
        self.bar.length_quarter = length = max(self.now, min(longest, full))
        for spine in self.spines:
            spine.end = spine.end - length if spine.end > length else 0.0
        self.bar, self.now = None, 0.0

    def _read_barline(self, barline: str, line_number: int) -> None:
        earlier = self.opening[1] if self.bar is None else ""
        self._close_bar()
        if self.draft.bars and (":|" in barline or ":!" in barline):
            self.draft.bars[-1].repeat_plays = 2
        self.opening = line_number, f"{barline} {earlier[:40]}"

    def _open_spines(self, kinds: list[str]) -> None:
        """A file may hold one movement after another, each with spines of its own."""
        limits.check_limit(len(kinds), limits.MAX_STAVES, "spines")
        count = kinds.count("**kern")
        self.has_fingers = "**fing" in kinds
        if not self.draft.parts:
            self.staves = [KernStaff() for _ in range(count)]
        elif count > len(self.staves):
            raise HardbarsError("its later movements have more staves than its first")
        self.spines = []
        place = -1
        for kind in kinds:
            place += kind == "**kern"
            staff = self.staves[max(place, 0)] if count else None
            if staff and kind in _LYRIC_SPINES:
                staff.instrument = staff.instrument or "vox"
                is_later_verse = self.spines and self.spines[-1].kind in (*_LYRIC_SPINES, "")
                kind = "" if is_later_verse else kind
            self.spines.append(Spine(kind, staff, kind == "**kern"))
        self.opened = list(self.spines)
        self._number_voices()

    def _read_interpretations(self, tokens: list[str]) -> None:
        if len(tokens) != len(self.spines) and len(tokens) == len(self.opened):
            self._mend(tokens)
        spines: list[Spine] = []
        exchanged = []
        joining = False
        for token, spine in zip(tokens, self.spines, strict=False):
            if token == "*v" and joining and spines[-1].staff is spine.staff:
                spines[-1].end = max(spines[-1].end, spine.end)
                spines[-1].is_played |= spine.is_played
                continue
            joining = token == "*v"
            if token == "*-":
                continue
            spines.append(spine)
            if token == "*^":
                spines.append(replace(spine))
            elif token == "*+":
                spines.append(Spine("", spine.staff, False))
            elif token.startswith("**"):  # a spine that was just added joins its neighbour's staff
                spine.kind, spine.is_played = token, token == "**kern"
                self._number_voices()
            elif token == "*x":
                exchanged.append(len(spines) - 1)
            elif token != "*" and spine.kind == "**kern" and spine.staff:
                self._interpret(token, spine, spine.staff)
        if len(exchanged) == 2:
            left, right = exchanged
            spines[left], spines[right] = spines[right], spines[left]
        spines += self.spines[len(tokens) :]
        if spines != self.spines:
            if not spines:
                self._close_bar()
            limits.check_limit(len(spines), _MOST_SPINES, "spines")
            self.spines = spines
            self._number_voices()

    def _number_voices(self) -> None:
        latest = {staff: _VOICES_A_STAFF * place for place, staff in enumerate(self.staves[::-1])}
        for spine in self.spines:
            if spine.kind == "**kern" and spine.staff:
                latest[spine.staff] += 1
                spine.voice = latest[spine.staff]

    def _interpret(self, token: str, spine: Spine, staff: KernStaff) -> None:
        directions = self.draft.directions
        if token.startswith(("*ped", "*Xped")):
            directions.pedal.append((self._bar_index, self.now, staff.part, token[1] == "p"))
        elif token.startswith("*MM"):
            words = token[3:].strip("[]") if rate(token) is None else ""
            mark = TempoMark(self._bar_index, self.now, words, None, rate(token), True)
            self.draft.tempo_marks.append(mark)
        elif match := _METRE.match(token):
            beats = sum(map(int, match[1].split("+"))) * int(match[3] or 1)
            self.metre = (beats, int(match[2])) if int(match[2]) else (2 * beats, 1)
            if not beats:
                self.metre = None
                self.draft.guesses.add(Guess.METRE, [self._bar_index])
        elif token.startswith("*k["):
            signs = re.findall("([A-G])(#*)(-*)", token.upper())
            signature = Signature.of_signs({step: len(up) - len(down) for step, up, down in signs})
            self.keys.append((self._bar_index + (self.now > 0), staff, signature))
        elif match := _SECTION.fullmatch(token):
            # Sections A1 and A2 that follow a section A are its first and second endings.
            is_ending = match[2] and match[1] in directions.sections
            self.passes = 1 << int(match[2]) - 1 if is_ending else 0
            directions.sections.setdefault(token[2:], (self._bar_index, self.now))
        elif token.startswith("*>["):
            directions.expansion = directions.expansion or re.split(r", ?", token[3:].rstrip("]"))
        elif token.startswith("*S/"):
            spine.is_played = not token.startswith("*S/ossia")
        elif not self.draft.parts:
            staff.describe(token)

    def _read_comment(self, line: str) -> None:
        if line.startswith("!!!OMD"):
            texts = [line.partition(":")[2]]
        else:
            texts = [match[1] for each in line.split("\t") if (match := _TEXT.match(each))]
        texts = list(map(plain_text, texts))
        for sign in filter(None, map(sign_in, texts)):
            self.draft.directions.signs.append((self._bar_index, self.now, sign))
        for text in filter(concerns_tempo, texts):
            if self.draft.bars and not self.spines:  # a record at the foot heads the whole piece
                self.draft.headings.insert(0, text)
            else:
                self.draft.tempo_marks.append(TempoMark(self._bar_index, self.now, text))
