"""One-hand scores from note names, and their fingering as text."""

from core.model.score import Hand
from core.technique.fingering.suggest import suggest_fingering
from tests.core.playback.scores import score_of

_NAMES = ("c", "c#", "d", "e-", "e", "f", "f#", "g", "a-", "a", "b-", "b")


def kern_name(pitch):
    name, octave = _NAMES[pitch % 12], pitch // 12 - 1
    return (name[0] * (octave - 3) if octave > 3 else name[0].upper() * (4 - octave)) + name[1:]


def line(notes, hand=Hand.RIGHT, value=16, per_bar=16, **header):
    """`notes` is kern names parted by spaces, with "+" in a chord, or else MIDI pitches."""
    names = notes.split() if isinstance(notes, str) else map(kern_name, notes)
    rows = []
    for index, name in enumerate(names):
        if index and index % per_bar == 0:
            rows.append("=")
        sides = [f"{value}r", " ".join(f"{value}{each}" for each in name.split("+"))]
        rows.append(" | ".join(sides if hand is Hand.RIGHT else sides[::-1]))
    return score_of(";".join(rows), **header)


def fingers(score, **options):
    return "".join(map(str, suggest_fingering(score, **options).finger))


def write_fingered(folder, works=4):
    """A corpus whose editors all play C D E C with 2 3 4 2, and one exercise."""
    folder.mkdir()
    rows = ["path,title,work_id,group,kind"]
    for work in range(works + 1):
        bar = "".join(
            f"4r\t.\t4{name}\t{finger}\n" for name, finger in zip("cdec", "2342", strict=True)
        )
        head = "**kern\t**fing\t**kern\t**fing\n*clefF4\t*\t*clefG2\t*\n"
        text = head + (bar + "=\t=\t=\t=\n") * 120 + "*-\t*-\t*-\t*-\n"
        (folder / f"{work}.krn").write_text(text)
        kind = "exercise" if work == works else "piece"
        rows.append(f"{work}.krn,Scale {work},work {work},book {work % 2},{kind}")
    (folder / "manifest.csv").write_text("\n".join(rows))
    return folder / "manifest.csv"
