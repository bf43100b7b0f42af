"""The parts of a MusicXML measure that are not notes: signatures, barlines and directions."""

import re

from core.readers.draft import Draft, Placed
from core.readers.dynamics import dynamics_in
from core.readers.route import Sign, sign_in
from core.readers.signature import Signature
from core.readers.tempo.mark import TempoMark, concerns_tempo
from core.readers.tempo.metronome import NOTE_QUARTERS, Metronome, rate
from core.support.markup import Element, number

_MOST_PASSES = 16
_NOTE_LETTER = re.compile(r"[whqex]\.? *(=|$)")
_HAIRPINS = {"crescendo": "<", "diminuendo": ">"}
_SIGNS = {  # as elements, and as attributes of a sound
    "segno": Sign.SEGNO, "coda": Sign.CODA, "tocoda": Sign.TO_CODA, "fine": Sign.FINE,
    "dacapo": Sign.DA_CAPO, "dalsegno": Sign.DAL_SEGNO,
}  # fmt: skip
_PEDAL_MARKS = {"start": [True], "resume": [True], "stop": [False], "change": [False, True]}
_PEDAL_WORDS = {"Ped.": [True], "Ped": [True], "\U0001d1ae": [True], "\ue650": [True]}
_PEDAL_WORDS |= {"*": [False], "\U0001d1af": [False], "\ue655": [False]}
_READ = {"words", "symbol", "dynamics", "wedge", "metronome", "sound", "pedal", "segno", "coda"}


def metre(time: Element) -> tuple[int, int] | None:
    """A time signature as one fraction, also where it is a sum such as 3+2/8 or 2/4 + 3/8.

    None where there is none, or an impossible one.
    """
    terms = [
        (sum(number(count, 0) for count in _counts(beats)), number(unit.text, 0))
        for beats, unit in zip(time.iterfind("beats"), time.iterfind("beat-type"), strict=False)
    ]
    if not terms or not all(0 < beats <= 1024 and 1 <= unit <= 1024 for beats, unit in terms):
        return None
    beat_type = max(unit for _, unit in terms)
    total = sum(beats * beat_type / unit for beats, unit in terms)
    if total % 1:
        total, beat_type = 2 * total, 2 * beat_type
    return max(1, round(total)), int(beat_type)


def _counts(beats: Element) -> list[str]:
    return re.sub("½| 1/2", "+.5", beats.text or "").split("+")


def signature(key: Element) -> Signature:
    if (fifths := key.findtext("fifths")) is not None:
        return Signature.usual(int(number(fifths, 0)))
    signs = zip(key.iterfind("key-step"), key.iterfind("key-alter"), strict=False)
    return Signature.of_signs(
        {(step.text or "").strip(): round(number(alter.text, 0)) for step, alter in signs}
    )


def transposition(transpose: Element) -> tuple[int, int]:
    """From written to sounding pitch, in semitones and along the line of fifths."""
    semitones = round(number(transpose.findtext("chromatic"), 0))
    steps = round(number(transpose.findtext("diatonic"), semitones * 7 / 12))
    octaves = round(number(transpose.findtext("octave-change"), 0))
    # Sibelius states a tenor's octave clef again as a transposition, of pitches that already sound.
    clef = next(transpose.iterancestors()).findtext("clef/clef-octave-change")
    if semitones == 0 and octaves == number(clef, 0):
        return 0, 0
    return semitones + 12 * octaves, 7 * semitones - 12 * steps


def read_barline(barline: Element, draft: Draft, index: int, passes: int, offset: float) -> int:
    """Note repeat signs and endings. Takes and gives the passes of the ending that is open."""
    bar, side = draft.bars[index], barline.get("location")
    for child in barline:
        if child.tag == "repeat":
            # A sign belongs to the barline, and some editors put it in the bar on the other side.
            if child.get("direction") == "backward":
                closed = draft.bars[index - 1] if side == "left" and index and not offset else bar
                closed.repeat_plays = int(min(max(number(child.get("times"), 2), 1), _MOST_PASSES))
                passes = passes if closed is bar or bar.ending_passes > 1 else 0
            elif side == "right" and offset:
                draft.repeats_opened_early.add(index + 1)
            else:
                bar.repeat_start = True
                passes = 0
        elif child.tag in ("segno", "coda"):
            draft.directions.signs.append((index, offset, _SIGNS[child.tag]))
        elif child.tag == "ending":
            if child.get("type") == "start":
                named = re.findall(r"\d{1,2}", child.get("number", "").strip() or child.text or "")
                passes = sum(
                    {1 << int(each) - 1 for each in named if 0 < int(each) <= _MOST_PASSES}
                )
                bar.ending_passes = passes
            else:
                passes = 0
    return 0 if bar.repeat_plays else passes


def read_direction(
    direction: Element, draft: Draft, bar: int, offset: float, part: int, divisions: float
) -> None:
    """Note what a direction says, or a sound element that stands alone."""
    text = ""
    printed = playback = None
    pedal: list[bool] = []  # each move, True for down
    signs: list[Sign] = []
    dynamics: list[str] = []
    for element in direction.iter():
        tag = element.tag
        if tag not in _READ:
            continue
        if tag == "words":
            # A metronome mark's note is a letter in a music font, run on from the word before.
            run = element.text or ""
            text += f" {run}" if element.get("font-family") and _NOTE_LETTER.match(run) else run
        elif tag == "dynamics":
            dynamics += dynamic_signs(element)
        elif tag == "wedge":
            if hairpin := _HAIRPINS.get(element.get("type", "")):
                dynamics.append(hairpin)
        elif tag == "sound":
            playback = number(element.get("tempo"), 0) or playback
            signs += [
                _SIGNS[key] for key, value in element.items() if key in _SIGNS and value != "no"
            ]
            if not pedal and (damper := element.get("damper-pedal")):
                pedal = [damper == "yes" or number(damper, 0) >= 50]
        elif tag == "pedal":
            pedal += _PEDAL_MARKS.get(element.get("type", ""), [])
        elif tag in _SIGNS:
            signs.append(_SIGNS[tag])
        elif tag == "metronome":
            printed = _metronome(element)
            if printed and printed.unit_quarter and element.get("print-object") == "no":
                playback = printed.per_minute * printed.unit_quarter
                printed = None
        else:
            text += _SYMBOLS.get(element.text or "", "")
    if text:
        text = " ".join(text[:200].split())
        dynamics += dynamics_in(text)
        pedal = pedal or _PEDAL_WORDS.get(text, [])
        if Sign.DAL_SEGNO not in signs and (sign := sign_in(text)):
            signs.append(sign)
    if dynamics:
        at = max(offset + _offset(direction, only_heard=True) / divisions, 0.0)
        draft.dynamics += [Placed(bar, at, part, each) for each in dynamics]
    if pedal:
        at = max(offset + _offset(direction) / divisions, 0.0)
        draft.directions.pedal += [(bar, at, part, is_down) for is_down in pedal]
    if signs:
        # "To Coda" and "D.S. al Coda" may show the symbols of the places that they lead to.
        leaving = [each for each in signs if each not in (Sign.SEGNO, Sign.CODA)]
        draft.directions.signs += [(bar, offset, each) for each in leaving or signs]
    if printed or playback or (text and concerns_tempo(text)):
        delay = _offset(direction, only_heard=True) / divisions
        offset = max(offset + delay, 0.0)
        draft.tempo_marks.append(TempoMark(bar, offset, text, printed, playback))


def _offset(direction: Element, only_heard: bool = False) -> float:
    """In divisions. Unless the file says that it is heard, an offset only moves the ink.

    A sound element's own offset is always heard, and overrules its direction's.
    """
    if (
        own := direction.find("offset" if direction.tag == "sound" else "sound/offset")
    ) is not None:
        return number(own.text, 0)
    offset = next(direction.iterchildren("offset"), None)
    if offset is None or (only_heard and offset.get("sound") != "yes"):
        return 0.0
    return number(offset.text, 0)


def dynamic_signs(dynamics: Element) -> list[str]:
    signs: list[str] = []
    for sign in dynamics:
        signs += dynamics_in(sign.text or "") if sign.tag == "other-dynamics" else [sign.tag]
    return signs


def harmony_label(harmony: Element) -> str:
    """An analyst's label. MuseScore exports one as a chord symbol of no kind, with a text."""
    for child in harmony:
        if child.tag == "kind" and child.text == "none":
            label = child.get("text", "")
            return "" if label == "N.C." else label
        if child.tag == "function":
            return (child.text or "") + "".join(k.get("text", "") for k in harmony.iterfind("kind"))
    return ""


def first_verse_syllable(lyric: Element) -> str:
    if not lyric.get("number", "1").endswith("1"):
        return ""
    return " ".join(each.text or "" for each in lyric.iterfind("text")).strip()


_SYMBOLS = {
    "metNoteWhole": " whole",
    "metNoteHalfUp": " half",
    "metNoteQuarterUp": " quarter",
    "metNote8thUp": " eighth",
    "metNote16thUp": " 16th",
    "metAugmentationDot": ".",
}


def _metronome(metronome: Element) -> Metronome | None:
    beat = last = 0.0
    for child in metronome.iter():
        if child.tag == "beat-unit":
            last = NOTE_QUARTERS.get((child.text or "").strip(), 0.0)
            beat += last
        elif child.tag == "beat-unit-dot":
            last /= 2
            beat += last
        elif child.tag == "per-minute" and (per_minute := rate(child.text or "")):
            return Metronome(per_minute, beat or None)
    return None
