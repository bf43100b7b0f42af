import re

import pytest
from lxml import etree

from core.notation.accidentals import add_accidentals

SIGNS = {"sharp": "#", "flat": "b", "natural": "n", None: "."}


def signs(music, key="<fifths>0</fifths>"):
    """Music is such as "F#5 ~F#5 | F5 < F5/2": ~ ends a tie, < goes back, and /2 is staff 2."""
    text = f"<attributes><key>{key}</key></attributes>"
    for word in music.split():
        if word in "|<":
            text += {"|": "</measure><measure>", "<": "<backup><duration>2</duration></backup>"}[
                word
            ]
            continue
        lead, step, sign, octave, staff, printed = re.fullmatch(
            r"([~+?]?)([A-G])([#b]?)(\d)(?:/(\d))?(?:=(\w+))?", word
        ).groups()
        text += (
            f"<note print-object='{'no' if lead == '?' else 'yes'}'>{'<chord/>' * (lead == '+')}"
            f"<pitch><step>{step}</step><alter>{'b #'.index(sign or ' ') - 1}</alter>"
            f"<octave>{octave}</octave></pitch><duration>1</duration>"
            + f"<accidental>{printed}</accidental>" * bool(printed)
            + f"<staff>{staff or 1}</staff>"
            + "<notations><tied type='stop'/></notations>" * (lead == "~")
            + "</note>"
        )
    part = etree.fromstring(f"<part><measure>{text}</measure></part>")
    add_accidentals(part)
    assert all(sign.getnext().tag == "staff" for sign in part.iter("accidental"))
    return "".join(SIGNS[note.findtext("accidental")] for note in part.iter("note"))


@pytest.mark.parametrize(
    ("music", "expected"),
    [
        ("F#5 F#5 F5 F5 | F#5", "#.n.#"),
        ("F#5 F#4 F#5/2", "###"),
        ("C5 F5 < F#5 C5", ".n#."),
        ("F#5 | ~F#5 F#5", "#.#"),
        ("F#5 | ~F#5 F5", "#.n"),
        ("F5 +F#5 F5", "n#n"),
        ("?F#5 F#5", ".#"),
        ("F5=sharp Bb4=natural C5=natural", "nbn"),
    ],
)
def test_a_sign_holds_for_its_place_on_its_staff_to_the_end_of_the_bar(music, expected):
    assert signs(music) == expected


def test_the_signature_is_taken_as_read():
    assert signs("Db5 D5 Cb5 F5", "<fifths>-6</fifths>") == ".n.."
    assert signs("F#5 C#5 G#5", "<fifths>2</fifths>") == "..#"
    assert signs("Eb5 Bb4", "<key-step>E</key-step><key-alter>-1</key-alter>") == ".b"
