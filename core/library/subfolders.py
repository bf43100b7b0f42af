"""Where in the library's folders each piece lies, in words and as a tree."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.library.samples import samples
from core.support.text import natural_order, readable

SAMPLES = "Samples"
SEPARATOR = " / "


@dataclass(frozen=True)
class Subfolder:
    path: Path
    name: str
    depth: int  # 0 for one that the user added


def folder_names(paths: Iterable[str], roots: Sequence[Path]) -> list[str]:
    """For each file, its folder, such as "Bach / Inventions". `roots` are the user's folders.

    A root's own name is left out where it is the only one, since every piece would have it.
    """
    folders = [_folder_of(path) for path in paths]
    names = {_folder_of(str(sample.path)): SAMPLES for sample in samples()}
    for folder in set(folders) - names.keys():
        root = _root_of(Path(folder), roots)
        parts = Path(folder).parts[len(root.parts) - (len(roots) > 1) :] if root else ()
        names[folder] = SEPARATOR.join(map(readable, parts))
    return [names[folder] for folder in folders]


def folder_tree(paths: Iterable[str], roots: Sequence[Path]) -> list[Subfolder]:
    """Each root, followed by the folders in it that lead to one of these files."""
    root_of = {root: root for root in roots}
    for folder in map(Path, set(map(_folder_of, paths))):
        if root := _root_of(folder, roots):
            while folder not in root_of:
                root_of[folder], folder = root, folder.parent
    root_names = [root.name for root in roots]
    tree = []
    for folder in sorted(root_of, key=lambda f: [(natural_order(p), p) for p in f.parts]):
        depth = len(folder.parts) - len(root_of[folder].parts)
        is_clear = depth or (folder.name and root_names.count(folder.name) == 1)
        tree.append(Subfolder(folder, readable(folder.name if is_clear else str(folder)), depth))
    return tree


def _folder_of(path: str) -> str:
    return path[: path.rfind(os.sep)] or os.sep


def _root_of(folder: Path, roots: Sequence[Path]) -> Path | None:
    return next(filter(folder.is_relative_to, roots), None)
