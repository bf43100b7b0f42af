"""`hardbars.features`."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from core.api.options import PathName
from core.features.tables.collection import describe
from core.features.tables.settings import load_settings
from core.support.errors import HardbarsError
from core.support.progress import Progress, show_progress

if TYPE_CHECKING:
    import pandas as pd


def features(
    paths: PathName | Iterable[PathName],
    *,
    settings: PathName | None = None,
    progress: Progress = show_progress,
    **options: object,
) -> "pd.DataFrame":
    """Describe score files and folders of them: a row for each file, or for each window.

    `settings` is a TOML file, and `options` are its keys, which win over it: for example
    `families=["melody", "rhythm"]`, `window=8` or `jobs=2`. A file that cannot be described gives
    a warning, and its reason is kept in the table's `attrs["skipped"]` under its path.
    """
    chosen = load_settings(Path(settings) if settings else None, options)
    names = [paths] if isinstance(paths, str | os.PathLike) else paths
    with describe([Path(name) for name in names], chosen, progress) as (table, report):
        if not report.described:
            raise HardbarsError(report.skipped[0].message)
        frame = table.frame()
    for message in report.messages:
        warnings.warn(message, stacklevel=2)
    frame.attrs["skipped"] = {str(failure.path): failure.message for failure in report.skipped}
    return frame
