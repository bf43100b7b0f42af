"""Making PDFs with the real command line, and reading them back."""

import subprocess

from pypdf import PdfReader, PdfWriter

from tests.support import CASES, hardbars


def export(source, target, *options):
    result = hardbars("export", source, "-o", target, *options)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return PdfReader(target)


def engraved_pdf(folder):
    """A page of music that does not pass for ours, since another program has saved it again."""
    (ode,) = (CASES / "edits").glob("ode-v1.*")
    writer = PdfWriter()
    writer.append(export(ode, folder / "ours.pdf", "--no-summary", "--no-marks", "--no-heat"))
    writer.write(path := folder / "ode.pdf")
    return path


def text_of(*pages):
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def pixels_of(path):
    command = ["pdftoppm", "-r", "60", "-singlefile", path]
    return subprocess.run(command, capture_output=True, check=True).stdout.split(b"\n", 3)[3]
