"""The library's folders and their subfolders, as an indented list that drops down."""

from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from core.library.samples import samples
from core.library.subfolders import SAMPLES, Subfolder
from gui.common.widgets import Choice

_INDENT = "\u2003" * 2
_WIDEST_LIST = 480


class FolderChoice(Choice):
    def __init__(self) -> None:
        super().__init__("Folder")
        self.depths: list[int] = []
        self.setItemDelegate(_Indented(self))

    def show_tree(self, tree: list[Subfolder], also: Path | None) -> None:
        """`also` is a folder to offer, though it has, or as yet has, no pieces."""
        if also and all(each.path != also for each in tree):
            tree = [*tree, Subfolder(also, also.name or str(also), 0)]
        tree = [*tree, Subfolder(samples()[0].path.parent.parent, SAMPLES, 0)]
        self.depths = [0, *(each.depth for each in tree)]
        self.offer([("All folders", None), *((each.name, each.path) for each in tree)])

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, _WIDEST_LIST))
        super().showPopup()


class _Indented(QStyledItemDelegate):
    """Indents only as it paints, so that typing a folder's name still finds it."""

    def __init__(self, choice: FolderChoice) -> None:
        super().__init__(choice)
        self._choice = choice

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        option.text = _INDENT * self._choice.depths[index.row()] + option.text
