"""Scores with their editors' fingers, as a folder with a manifest lists them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from core.model.score import Score
from core.readers.read import read_score
from core.support.csv_records import listed_path, read_records
from core.support.errors import HardbarsError


@dataclass(frozen=True, eq=False)
class FingeredEdition:
    path: Path
    score: Score
    title: str
    work: str  # the same for all editions and parts of a work
    source: str  # the collection that it comes from
    is_exercise: bool


def read_editions(folder: Path) -> list[FingeredEdition]:
    """The scores in `manifest.csv` that print any finger. Only the column `path` is needed."""
    manifest = folder / "manifest.csv"
    editions = [
        FingeredEdition(
            listed_path(manifest, row["path"]),
            read_score(listed_path(manifest, row["path"])),
            title=row.get("title", ""),
            work=row.get("work_id") or row["path"],
            source=row.get("group", ""),
            is_exercise=row.get("kind") == "exercise",
        )
        for _, row in read_records(manifest, ("path",))
    ]
    editions = [each for each in editions if each.score.played.finger.any()]
    if all(each.is_exercise for each in editions):
        raise HardbarsError(f"Cannot learn from {manifest}: it lists no piece that prints fingers.")
    return editions


def listed_scores(manifest: Path) -> Iterator[Score]:
    """The scores in the column `path` of any manifest, read one at a time."""
    records = read_records(manifest, ("path",))
    return (read_score(listed_path(manifest, row["path"])) for _, row in records)
