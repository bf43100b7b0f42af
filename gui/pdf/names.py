"""What Hardbars calls the PDFs that it writes."""

from pathlib import Path


def pdf_name(score: Path, practice_sheet: bool) -> str:
    if practice_sheet:
        return f"{score.stem} - practice sheet.pdf"
    return f"{score.stem}{' - annotated' * (score.suffix.lower() == '.pdf')}.pdf"
