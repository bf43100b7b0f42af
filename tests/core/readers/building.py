"""Small scores written in a line or two, and read through the real files."""

import io
import re
import zipfile

from core.readers.read import read_score

DIVISIONS = 12


def note(name, quarters=1, staff=1, voice=1, inside="", attributes="", before=""):
    """`name` is a pitch such as "F#4", or "r" for a rest."""
    sound = "<rest/>"
    if name != "r":
        step, signs, octave = re.fullmatch(r"([A-G])([#b]*)(\d)", name).groups()
        alter = f"<alter>{signs.count('#') - signs.count('b')}</alter>" if signs else ""
        sound = f"<pitch><step>{step}</step>{alter}<octave>{octave}</octave></pitch>"
    duration = f"<duration>{quarters * DIVISIONS:g}</duration>" if quarters else ""
    return (
        f"<note {attributes}>{before}{sound}{duration}<voice>{voice}</voice>"
        f"<staff>{staff}</staff>{inside}</note>"
    )


def back(quarters):
    return f"<backup><duration>{quarters * DIVISIONS:g}</duration></backup>"


def words(text, sound=""):
    sound = sound and f'<sound tempo="{sound}"/>'
    return f"<direction><direction-type><words>{text}</words></direction-type>{sound}</direction>"


def part(*bars, name="Piano", metre="4/4", staves=1, attributes="", entry=""):
    """A part's entry in the part list, and its measures."""
    if metre:
        beats, unit = metre.split("/")
        attributes += f"<time><beats>{beats}</beats><beat-type>{unit}</beat-type></time>"
    opening = (
        f"<attributes><divisions>{DIVISIONS}</divisions>{attributes}"
        f"<staves>{staves}</staves></attributes>"
    )
    measures = "".join(
        f'<measure number="{number}">{opening * (number == 1)}{bar}</measure>'
        for number, bar in enumerate(bars, 1)
    )
    return f"<part-name>{name}</part-name>{entry}", measures


def musicxml(*parts, header=""):
    entries = "".join(f'<score-part id="P{i}">{p[0]}</score-part>' for i, p in enumerate(parts))
    music = "".join(f'<part id="P{i}">{p[1]}</part>' for i, p in enumerate(parts))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f"<score-partwise>{header}<part-list>{entries}</part-list>{music}</score-partwise>"
    )


def kern(text):
    """Lines are parted by " / " and fields by " | "; the spines are closed for you."""
    lines = [line.replace(" | ", "\t") for line in text.split(" / ")]
    return "\n".join([*lines, "\t".join("*-" for _ in lines[-1].split("\t"))]) + "\n"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def read(folder, content, name=None, part=None):
    if isinstance(content, str):
        name = name or ("score.musicxml" if content.startswith("<") else "score.krn")
        content = content.encode()
    (folder / name).write_bytes(content)
    return read_score(folder / name, part)


SLOW_ABC = "X:1\nL:1/16\nK:C\n" + "CDEF GABc CDEF GABc|\n" * 9000
