"""Small scores written in place, and their rows, without a worker process."""

import tempfile
from pathlib import Path

from core.features.tables.extraction import describe_file
from core.features.tables.settings import load_settings

DUO = Path(__file__).with_name("duo.krn")


def kern(head, *lines):
    """`head` gives each spine's type, lowest staff first; a word in a line is a field."""
    spines = len(head.split())
    rows = [head, *lines, "*-"]
    fields = [row.split() * (spines if len(row.split()) == 1 else 1) for row in rows]
    return "".join("\t".join(row).replace("~", " ") + "\n" for row in fields)


def melody(text, metre="4/4"):
    """One violin, with | for a barline."""
    return kern("**kern", "*Ivioln", f"*M{metre}", *text.replace("|", "=").split())


def rows_of(source, **options):
    """A dictionary a row, for a path or for kern text."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(source, str):
            Path(folder, "piece.krn").write_text(source, encoding="utf-8")
            source = Path(folder, "piece.krn")
        rows = describe_file(source, load_settings(None, options).recipe)
    return [
        dict(zip(rows.number_columns, numbers, strict=True))
        | {name: texts[index] for name, texts in rows.texts.items()}
        for index, numbers in enumerate(rows.numbers.tolist())
    ]


def row_of(source, **options):
    (row,) = rows_of(source, **options)
    return row


def picked(row, prefix):
    """The values under a prefix that are not 0, by the rest of their names."""
    return {
        name.removeprefix(f"{prefix}."): value
        for name, value in row.items()
        if name.startswith(f"{prefix}.") and value
    }
